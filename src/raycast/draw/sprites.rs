//! Sprites: pictures that face the eye, with holes, tested against the depth buffer pixel by pixel.

use std::ops::Range;

use glam::Vec2;

use super::paint::Shade;
use super::stage::{Stage, Surfaces, overlap};
use crate::frame::{Colour, Fragment, Region, Source, WIRE, WIRE_GROUND};
use crate::lanes::prelude::*;
use crate::lanes::{
    Bits, Float, Int, LANES, Mask, dim, lane_numbers, lanes_of, load_some, look_up, store_some,
};
use crate::raycast::Sprite;
use crate::raycast::atlas::Sheet;
use crate::raycast::eye::pixel_after;

/// A sprite's rectangle on screen.
pub(super) struct Billboard {
    corner: Vec2,
    size: Vec2,
    columns: Range<usize>,
    rows: Range<usize>,
    nearness: f32,
    /// Its start counts from the beginning of the atlas.
    sheet: Sheet,
    shade: Shade,
}

impl Billboard {
    fn new(stage: &Stage, position: Vec2, sprite: &Sprite) -> Option<Self> {
        let (lens, atlas, offset) = (&stage.lens, &stage.level.atlas, position - stage.lens.origin);
        let (x, depth) = lens.x_and_depth(offset)?;
        let distance = depth * lens.stretch(offset / depth);
        let (outline, scale) =
            (atlas.outline(sprite.texture), sprite.size * lens.focal / Vec2::new(depth, distance));
        let (size, top) = (scale * outline.proportions, sprite.lift + sprite.size * outline.proportions.y);
        let corner = Vec2::new(x - size.x / 2.0, lens.y(top, distance));
        let [left, right] = outline.margins.map(|share| share * size.x);
        let (start, end) = (corner + Vec2::X * left, corner + size - Vec2::X * right);
        let [columns, rows] =
            [0, 1].map(|axis| pixel_after(start[axis])..pixel_after(end[axis].min(lens.size[axis])));
        (!columns.is_empty() && !rows.is_empty()).then(|| {
            let sheet = atlas.sheet(0.7 / scale.min_element());
            let sheet = Sheet { start: atlas.start(sprite.texture) + sheet.start, ..sheet };
            Self {
                corner,
                size,
                columns,
                rows,
                nearness: 1.0 / depth,
                sheet,
                shade: stage.sprite_shade(depth),
            }
        })
    }

    /// The texels at `x` and `y` pixels from the corner.
    #[inline(always)]
    fn texels<S: Simd>(&self, stage: &Stage, x: Float<S>, y: f32) -> Bits<S> {
        let (Sheet { start, side }, scale) = (self.sheet, self.sheet.side as f32 / self.size);
        let column = (x * scale.x).to_int::<Int<S>>().min(side - 1).max(0);
        let row = ((y * scale.y) as i32).clamp(0, side - 1);
        look_up(stage.level.atlas.texels(), (column << side.trailing_zeros()) + (start + row))
    }
}

/// The sprites that are in the frame, nearest first so that hidden ones cost little.
pub(super) fn project(stage: &Stage) -> Vec<Billboard> {
    let sprites = stage.level.things.standing();
    let mut billboards: Vec<_> =
        sprites.filter_map(|(at, sprite)| Billboard::new(stage, at, sprite)).collect();
    billboards.sort_by(|a, b| b.nearness.total_cmp(&a.nearness));
    billboards
}

#[inline(always)]
pub(super) fn draw<S: Simd>(simd: S, stage: &Stage, billboards: &[Billboard], band: &mut Region) {
    for billboard in billboards {
        for y in overlap(&billboard.rows, band.rows()) {
            let (colours, depths) = band.row(y);
            for x in billboard.columns.clone().step_by(LANES) {
                draw_lanes(
                    simd,
                    stage,
                    billboard,
                    (x..billboard.columns.end, y),
                    (&mut colours[x..], &mut depths[x..]),
                );
            }
        }
    }
}

/// Draws up to sixteen pixels, from the start of `columns`.
#[inline(always)]
fn draw_lanes<S: Simd>(
    simd: S,
    stage: &Stage,
    billboard: &Billboard,
    (columns, y): (Range<usize>, usize),
    (colours, depths): (&mut [u32], &mut [f32]),
) {
    let Billboard { corner, nearness, shade, .. } = *billboard;
    let (inside, behind) =
        (lane_numbers(simd).simd_lt(columns.len() as i32), Float::load_array(simd, load_some(depths)));
    let passes = if stage.look.depth_test { inside & behind.simd_lt(nearness) } else { inside };
    if !passes.any_true() && stage.probe.is_none() {
        return;
    }
    let across = lane_numbers(simd).to_float::<Float<S>>() + (columns.start as f32 + 0.5 - corner.x);
    let down = y as f32 + 0.5 - corner.y;
    let mut texels = billboard.texels(stage, across, down);
    let covered = is_solid(texels);
    if stage.look.surfaces == Surfaces::Wireframe {
        // The outline: wherever a hole is one pixel away.
        let mut inner = covered;
        for (right, below) in [(-1.0, 0.0), (1.0, 0.0), (0.0, -1.0), (0.0, 1.0)] {
            inner &= is_solid(billboard.texels(stage, across + right, down + below));
        }
        texels = inner.select(Bits::splat(simd, WIRE_GROUND.0), Bits::splat(simd, WIRE.0));
    }
    let (colour, won) = (dim(texels, Bits::splat(simd, shade.light)) + shade.haze, covered & passes);
    if won.any_true() {
        store_some(colours, won.select(colour, Bits::load_array(simd, load_some(colours))).to_array());
        store_some(depths, won.select(Float::splat(simd, nearness), behind).to_array());
    }
    if let Some(probe) = stage.probe {
        for lane in lanes_of(inside & covered) {
            let (source, won) = (Source::Ray("sprite"), won.to_bitmask() >> lane & 1 == 1);
            probe.report(
                columns.start + lane,
                y,
                Fragment {
                    source,
                    colour: Colour(colour[lane]),
                    nearness,
                    stored: behind[lane],
                    primitive: None,
                    won,
                },
            );
        }
    }
}

/// Whether alpha is at least a half.
#[inline(always)]
pub(super) fn is_solid<S: Simd>(texels: Bits<S>) -> Mask<S> {
    texels.bitcast::<Int<S>>().simd_lt(0)
}
