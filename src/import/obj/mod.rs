//! Wavefront OBJ.
//!
//! The file is read twice, each time in sections on all cores. The `survey` finds its vertices and names, and
//! then each `section`'s elements are checked and put together. The project is built on tobj, which reads on one
//! thread and gives up at the first flaw, so it is handed the positions and colours in small batches.

mod damage;
mod library;
mod materials;
mod parts;
mod piece;
mod section;
mod statement;
mod survey;
mod vertices;
mod weld;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::builder::{Builder, Item, Trust};
use super::error::Cause;
use super::progress::{self, Progress};
use super::{limits, sections, shape, text};
use damage::Damage;
use piece::{Kind, Piece};
use section::Class;
use survey::Survey;

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let text = text::with_plain_spaces(text::decode(bytes));
    if text::is_binary(&text) {
        return Err(
            "this is a binary file, such as a compiler's object file, and not a Wavefront OBJ model".into()
        );
    }
    let survey = Survey::new(&text, builder.progress)?;
    let paints = materials::load(&survey, builder);
    let (pieces, damage) = read_sections(&survey, builder.progress)?;
    damage.judge(&text, || counts_from_zero(&survey, &pieces), builder)?;
    if !survey.libraries.is_empty() && pieces.keys().all(|class| class.kind == Kind::Points) {
        builder.warn("no faces", None, "it has no faces; unless it is a point cloud, it was cut short");
    }
    let Survey { vertices, parts, .. } = survey;
    let mut parts: Vec<_> = parts.names.into_iter().map(|name| (name, Vec::new())).collect();
    let shape = |(class, piece): (Class, Piece)| (class, piece.into_shape(class.kind, &vertices));
    let ((), mut shapes): (_, Vec<_>) =
        rayon::join(|| drop(text), || pieces.into_par_iter().map(shape).collect());
    drop(vertices);
    let mut colours: Vec<_> = shapes.iter_mut().map(|(_, shape)| &mut shape.colours).collect();
    shape::scale_colours(&mut colours, [false; 2]);
    for (class, shape) in shapes {
        parts[class.part].1.push((shape, paints[class.material]));
    }
    builder.object_in_pieces(parts, Trust::Mend)
}

fn read_sections(survey: &Survey, progress: &Progress) -> Result<(BTreeMap<Class, Piece>, Damage), Cause> {
    let (mut all, mut total, mut primitives) = (BTreeMap::<Class, Piece>::new(), Damage::default(), 0);
    let read = |section: &_| section::read(survey, section);
    sections::read(&survey.sections, (progress, progress::PARSING / 2.0), read, |(pieces, damage)| {
        total.merge(&damage);
        for (class, piece) in pieces {
            limits::PRIMITIVES
                .spend(&mut primitives, piece.indices.len() / class.kind.topology().corners())?;
            all.entry(class).or_default().append(piece);
        }
        Ok(())
    })?;
    Ok((all, total))
}

/// Whether a file that has an index of 0 also leaves its last vertex, a sound one, unused.
fn counts_from_zero(survey: &Survey, pieces: &BTreeMap<Class, Piece>) -> bool {
    let mut corners = pieces.values().flat_map(|piece| &piece.welder.vertices);
    let last = survey.vertices.positions.len().checked_sub(1);
    let last = last.filter(|&last| !survey.vertices.unusable.contains_key(&(vertices::POSITION, last)));
    last.is_some_and(|last| corners.all(|corner| corner[vertices::POSITION] as usize != last))
}
