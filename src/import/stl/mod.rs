//! STL, text and binary.

mod ascii;
mod binary;
mod facets;

use rayon::prelude::*;

use super::builder::{Builder, Item, Paint, Trust};
use super::error::Cause;
use super::shape::{Painter, Shape};
use super::{limits, text};
use facets::Facets;

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let Facets { shape, turned, solids, .. } = if binary::is_binary(&bytes) {
        binary::read(&{ bytes }, builder)?
    } else {
        ascii::read(&text::with_plain_spaces(text::decode(bytes)), builder)?
    };
    let paint = builder.paint(Paint::default());
    let parts = split_solids(shape, solids).into_iter().map(|(name, shape)| (name, vec![(shape, paint)]));
    let item = builder.object_in_pieces(parts.collect(), Trust::Mend)?;
    builder.note_turned(item, &turned);
    Ok(item)
}

fn split_solids(shape: Shape, mut solids: Vec<(String, usize)>) -> Vec<(String, Shape)> {
    if solids.len() < 2 || limits::NAMED_PARTS.check(solids.len()).is_err() {
        return vec![(solids.pop().filter(|_| solids.is_empty()).unwrap_or_default().0, shape)];
    }
    solids[0].1 = 0;
    let ends: Vec<usize> = solids[1..].iter().map(|solid| solid.1).chain([shape.indices.len()]).collect();
    let copy = |((name, start), end)| {
        let mut painter = Painter::default();
        let indices = shape.indices[start..end]
            .iter()
            .map(|&vertex| painter.corner(&shape, vertex, None, None))
            .collect();
        (name, Shape { indices, ..painter.shape })
    };
    solids.into_par_iter().zip(ends).map(copy).collect()
}
