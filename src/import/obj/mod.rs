//! Wavefront OBJ, through tobj.
//!
//! tobj reads on one thread and gives up at the first flaw. So the file is first surveyed, then cut
//! into small, tidy OBJ texts that each carry the vertices they use, and tobj reads those in parallel.

mod damage;
mod library;
mod materials;
mod parts;
mod piece;
mod section;
mod statement;
mod survey;
mod vertex;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::builder::{Builder, Item, Trust};
use super::error::Cause;
use super::shape::{self, Shape};
use super::{progress, text};
use crate::Topology;
use damage::Damage;
use section::Owners;
use survey::Survey;

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let text = text::with_plain_spaces(text::decode(bytes));
    if text::is_binary(&text) {
        return Err(
            "this is a binary file, such as a compiler's object file, and not a Wavefront OBJ model".into()
        );
    }
    let survey = Survey::new(&text);
    let paints = materials::load(&survey, builder);
    let (mut shapes, damage) = read_sections(&survey, builder)?;
    damage.judge(&survey, builder)?;
    if !survey.libraries.is_empty() && shapes.iter().all(|(shape, _)| shape.topology == Topology::Points) {
        builder.warn("no faces", None, "it has no faces; unless it is a point cloud, it was cut short");
    }
    let mut parts: Vec<_> = survey.parts.names.iter().map(|name| (name.clone(), Vec::new())).collect();
    drop(survey);
    drop(text);

    let mut colours: Vec<_> = shapes.iter_mut().map(|(shape, _)| &mut shape.colours).collect();
    shape::scale_colours(&mut colours, [false; 2]);
    for (shape, (part, material)) in shapes {
        parts[part].1.push((shape, paints[material]));
    }
    builder.object_in_pieces(parts, Trust::Mend)
}

/// As few shapes as can be drawn alike, each with its owners.
fn read_sections(survey: &Survey, builder: &Builder) -> Result<(Vec<(Shape, Owners)>, Damage), Cause> {
    let read = |section| {
        builder.progress.advance(progress::PARSING / survey.sections.len() as f32)?;
        section::read(survey, section)
    };
    let (mut merged, mut damage, mut primitives) = (BTreeMap::new(), Damage::default(), 0);
    // Each batch reuses the memory of the one before, which the allocator would not give back.
    for batch in survey.sections.chunks(16 * rayon::current_num_threads()) {
        for contents in batch.par_iter().with_max_len(1).map(read).collect::<Result<Vec<_>, _>>()? {
            damage.merge(&contents.damage);
            for (piece, owners) in contents.shapes {
                primitives += piece.indices.len() / piece.topology.corners();
                builder.check_room(primitives)?;
                let key = (owners, piece.topology.corners(), piece.uvs.is_empty());
                merged.entry(key).or_insert_with(Shape::default).append(piece);
            }
        }
    }
    Ok((merged.into_iter().map(|((owners, ..), shape)| (shape, owners)).collect(), damage))
}
