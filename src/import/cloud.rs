//! What the readers of point clouds share.

use rayon::prelude::*;

use super::builder::{Builder, Item, Paint, Trust};
use super::error::Cause;
use super::shape::Shape;
use crate::Topology;

pub(super) fn warn_of_degrees(builder: &mut Builder) {
    builder.warn("degrees", None, "its x and y are degrees, so it looks stretched; project it to metres");
}

/// Makes a point of each position. Scanners that measure no colour leave it black.
pub(super) fn add(mut shape: Shape, builder: &mut Builder) -> Result<Item, Cause> {
    if shape.colours.par_iter().all(|colour| colour.truncate().max_element() == 0.0) {
        shape.colours = Vec::new();
    }
    if shape.byte_colours.par_iter().all(|colour| colour[..3] == [0; 3]) {
        shape.byte_colours = Vec::new();
    }
    (shape.topology, shape.indices) = (Topology::Points, (0..shape.positions.len() as u32).collect());
    let paint = builder.paint(Paint::default());
    builder.object(vec![(shape, paint)], Trust::Mend)
}
