//! PLY meshes and point clouds, through ply-rs-bw.

mod builder;
mod header;
mod row;

use std::path::Path;
use std::sync::Arc;

use ply_rs_bw::ply::ElementDef;
use rayon::prelude::*;

use super::error::{Cause, Error};
use super::limits::Budget;
use super::progress::{self, Progress};
use super::report::Report;
use super::{picture, shape};
use crate::{Blend, Material, Model, Texture, Wrap};
use builder::Builder;
use row::{Body, Layout};

const BATCH_ROWS: usize = 1 << 13;

pub(super) fn read(
    bytes: Vec<u8>,
    path: &Path,
    report: &mut Report,
    progress: &Progress,
) -> Result<Model, Cause> {
    let header::Preamble { header, textures, lines, body } = header::read(&bytes)?;
    let mut body = Body { rest: body, encoding: header.encoding, lines };
    let mut builder = Builder::new(textures.len());
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        let layout = Layout::new(element, header.encoding);
        builder.begin(element, &layout)?;
        let mut done = 0;
        while done < element.count {
            let (wanted, before) = ((element.count - done).min(BATCH_ROWS), body.rest.len());
            let rows = body.take(wanted, &layout);
            progress.advance(progress::PARSING * (before - body.rest.len()) as f32 / bytes.len() as f32)?;
            for (row, line) in &rows {
                done += 1;
                if let Err(fault) = builder.add(&element.name, row.as_ref(), &layout) {
                    report.warn(fault, path, *line, format_args!("skipped {} {done}, {fault}", element.name));
                }
            }
            builder.check_limit()?;
            if rows.len() < wanted {
                body.rest = &[];
                warn_of_early_end(element, done, path, report);
                break;
            }
        }
    }
    drop(bytes);
    let textures = read_textures(&textures, path, report);
    let mut shapes = builder.finish();
    shape::mend_colours(&mut shapes);
    let shapes = shapes.into_iter().map(|(shape, texture)| {
        let texture = textures.get(texture).cloned().flatten().filter(|_| !shape.uvs.is_empty());
        let least_alpha = shape.colours.iter().map(|colour| colour.w).fold(1.0, f32::min);
        let blend = Blend::needed_for(least_alpha, texture.as_deref());
        (shape, Material { texture, blend, ..Material::default() })
    });
    shape::build_model(shapes.collect(), progress)
}

fn warn_of_early_end(
    ElementDef { name, count, .. }: &ElementDef,
    done: usize,
    path: &Path,
    report: &mut Report,
) {
    report.warn("end", path, None, format_args!("the data ends after {done} of {count} \"{name}\" rows"));
}

fn read_textures(names: &[(String, usize)], path: &Path, report: &mut Report) -> Vec<Option<Arc<Texture>>> {
    let found: Vec<_> =
        names.iter().map(|(name, line)| report.find("texture", name, path, Some(*line))).collect();
    let texels = Budget::texels();
    let read = |file: &Path| match picture::read(file, &texels) {
        Ok(picture) => Ok(Arc::new(picture::to_texture(&picture, [Wrap::Repeat; 2]))),
        Err(cause) => Err(Error::new(file, cause)),
    };
    let textures: Vec<_> = found.par_iter().map(|file| file.as_deref().map(read)).collect();
    textures
        .into_iter()
        .map(|texture| texture?.map_err(|error| report.warn_unread("unread texture", &error)).ok())
        .collect()
}
