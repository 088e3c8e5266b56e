//! Wavefront OBJ, through tobj.
//!
//! tobj reads on one thread and gives up at the first flaw. So the file is first surveyed, then cut
//! into small, tidy OBJ texts that each carry the vertices they use, and tobj reads those in parallel.

mod damage;
mod library;
mod materials;
mod piece;
mod section;
mod statement;
mod survey;
mod vertex;

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::error::Cause;
use super::limits::Budget;
use super::progress::{self, Progress};
use super::report::Report;
use super::shape::{self, Shape};
use super::text;
use crate::{Model, Topology};
use damage::Damage;
use materials::Look;

use survey::Survey;

/// Without a `path`, no material libraries are looked for.
pub(super) fn read(
    text: Vec<u8>,
    path: Option<&Path>,
    report: &mut Report,
    progress: &Progress,
) -> Result<Model, Cause> {
    if text::is_binary(&text) {
        return Err(
            "this is a binary file, such as a compiler's object file, and not a Wavefront OBJ model".into()
        );
    }
    let survey = Survey::new(&text);
    let (contents, looks) = rayon::join(
        || read_sections(&survey, progress),
        || match path {
            Some(path) => materials::load(&survey, path, report, progress),
            None => vec![Look::default(); survey.materials.len()],
        },
    );
    let (mut shapes, damage) = contents?;
    damage.judge(&survey, !shapes.is_empty(), path.unwrap_or(Path::new("")), report)?;
    if let Some(path) = path.filter(|_| !survey.libraries.is_empty())
        && shapes.iter().all(|(shape, _)| shape.topology == Topology::Points)
    {
        report.warn("no faces", path, None, "it has no faces; unless it is a point cloud, it was cut short");
    }
    drop(survey);
    drop(text);

    shape::mend_colours(&mut shapes);
    let shapes = shapes.into_iter().map(|(mut shape, material)| {
        let look: &Look = &looks[material];
        shape.uvs.iter_mut().for_each(|uv| *uv = look.texture_from_uv.transform_point2(*uv));
        (shape, look.material.clone())
    });
    shape::build_model(shapes.collect(), progress)
}

/// As few shapes as can be drawn alike, each with its material's number.
fn read_sections(survey: &Survey, progress: &Progress) -> Result<(Vec<(Shape, usize)>, Damage), Cause> {
    let budget = Budget::primitives();
    let read = |section| {
        progress.advance(progress::PARSING / survey.sections.len() as f32)?;
        section::read(survey, section, &budget)
    };
    let (mut merged, mut damage) = (BTreeMap::new(), Damage::default());
    // Each batch reuses the memory of the one before, which the allocator would not give back.
    for batch in survey.sections.chunks(16 * rayon::current_num_threads()) {
        for contents in batch.par_iter().with_max_len(1).map(read).collect::<Result<Vec<_>, _>>()? {
            damage.merge(&contents.damage);
            for (piece, material) in contents.shapes {
                let key = (material, piece.topology.corners(), piece.uvs.is_empty());
                merged
                    .entry(key)
                    .or_insert_with(|| Shape { topology: piece.topology, ..Shape::default() })
                    .append(piece);
            }
        }
    }
    Ok((merged.into_iter().map(|((material, ..), shape)| (shape, material)).collect(), damage))
}
