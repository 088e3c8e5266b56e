//! Walls with holes, laid over what the rays found behind them, from far to near.

use super::column::{Columns, Veil};
use super::fill::shade;
use super::group::{Group, Row};
use super::sprites::is_solid;
use super::stage::{Stage, Surfaces, overlap};
use crate::frame::{Colour, Fragment, Region, Source, WIRE};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, LANES, Stored, load_some, look_up, mix_packed, store_some};

#[inline(always)]
pub(super) fn draw<S: Simd>(simd: S, stage: &Stage, columns: &[Columns], band: &mut Region) {
    let rows: Vec<Row> = band.rows().map(|y| Row::new(stage, y, 0.0)).collect();
    for (index, columns) in columns.iter().enumerate() {
        for veils in columns.veils.chunk_by(|a, b| a.layer == b.layer) {
            draw_layer(simd, stage, veils, index * LANES, &rows, band);
        }
    }
}

/// Draws veils of which no two share a lane, in the sixteen columns from `x` on.
#[inline(always)]
fn draw_layer<S: Simd>(simd: S, stage: &Stage, veils: &[Veil], x: usize, rows: &[Row], band: &mut Region) {
    let (mut starts, mut ends) = (Stored::splat(0), Stored::splat(0));
    let (mut top, mut bottom) = (usize::MAX, 0);
    for Veil { lane, rows, .. } in veils {
        (starts.0[*lane], ends.0[*lane]) = (rows.start as i32, rows.end as i32);
        (top, bottom) = (top.min(rows.start), bottom.max(rows.end));
    }
    let covered = overlap(&(top..bottom), band.rows());
    if covered.is_empty() {
        return;
    }
    let walls = Group::of_walls(veils.iter().map(|veil| (veil.lane, &veil.paint)));
    let stencils = Group::of_walls(veils.iter().map(|veil| (veil.lane, &veil.stencil)));
    for y in covered {
        let row = &rows[y - band.rows().start];
        let inside = starts.load(simd).simd_le(y as i32) & ends.load(simd).simd_gt(y as i32);
        let texels = look_up(row.texels, stencils.walls(simd, row).texel);
        let (solid, alpha) = (inside & is_solid(texels), texels >> 24);
        // Blending keeps thin bars from breaking up in the distance, where mip-maps make them faint.
        let weight = match stage.look.surfaces {
            Surfaces::Textured | Surfaces::Flat => inside.select(alpha + (alpha >> 7), Bits::splat(simd, 0)),
            _ => solid.select(Bits::splat(simd, 256), Bits::splat(simd, 0)),
        };
        if weight.simd_eq(0).all_true() {
            continue;
        }
        let (mut colour, nearness) = shade(simd, stage, &walls, row);
        if stage.look.surfaces == Surfaces::Wireframe {
            // Untinted, bars would only show as gaps in the lines behind them.
            colour = mix_packed(colour, Bits::splat(simd, WIRE.0), Bits::splat(simd, 48));
        }
        let (colours, depths) = band.row(y);
        let (colours, depths) = (&mut colours[x..], &mut depths[x..]);
        let behind = Float::load_array(simd, load_some(depths));
        store_some(
            colours,
            mix_packed(Bits::load_array(simd, load_some(colours)), colour, weight).to_array(),
        );
        store_some(depths, solid.select(nearness, behind).to_array());

        let Some(probe) = stage.probe else { continue };
        for &Veil { lane, surface, .. } in
            veils.iter().filter(|veil| solid.to_bitmask() >> veil.lane & 1 == 1)
        {
            let source = Source::Ray(surface.name().expect("a veil is no sky"));
            let (colour, nearness, stored) = (Colour(colour[lane]), nearness[lane], behind[lane]);
            probe.report(
                x + lane,
                y,
                Fragment { source, colour, nearness, stored, primitive: None, won: true },
            );
        }
    }
}
