//! Pixels to characters.

use glam::Vec3;
use rayon::prelude::*;

use super::tone::luma;
use crate::frame::{Cell, Cells, Colour, Frame, Lettering};

const BY_BRIGHTNESS: &[char] = &['.', ':', '-', '=', '+', '*', 'o', '%', '#', '@'];
const BY_NEARNESS: &[char] = &['█', '#', '@', '%', '*', '+', '=', ':', '-', '.'];

/// Makes a character of every two pixels, one above the other.
pub fn cells(frame: &Frame, lettering: Lettering, background: Colour) -> Cells {
    let columns = frame.width();
    let mut cells = vec![Cell::EMPTY; columns * (frame.height() / 2)];
    cells.par_chunks_mut(columns.max(1)).enumerate().with_min_len(4).for_each(|(row, cells)| {
        for (column, cell) in cells.iter_mut().enumerate() {
            let [upper, lower] = [0, 1].map(|half| (2 * row + half) * columns + column);
            let colour = (Colour(frame.colours()[upper]).rgb() + Colour(frame.colours()[lower]).rgb()) / 2.0;
            let [above, below, beside] =
                [upper, lower, upper + usize::from(column + 1 < columns)].map(|index| frame.depths()[index]);
            let (nearness, is_level) =
                (above.max(below), (above - beside).abs() < 0.2 * (above - below).abs());
            if nearness > 0.0 || frame.colours()[upper] != background.0 {
                *cell = letter(colour, frame.depth_scale.distance(nearness), is_level, lettering);
            }
        }
    });
    Cells { columns, cells }
}

/// `is_level` says that the surface recedes only up or down the picture, as floors and ceilings do.
fn letter(colour: Vec3, distance: f32, is_level: bool, lettering: Lettering) -> Cell {
    let pick = |ramp: &[char], t: f32| ramp[((t * ramp.len() as f32) as usize).min(ramp.len() - 1)];
    let strongest = colour.max_element();
    match lettering {
        Lettering::Distance(farthest) if distance.is_finite() => {
            // Walls would be lost among floors as dense as themselves.
            let ramp = if is_level { &BY_NEARNESS[BY_NEARNESS.len() - 3..] } else { BY_NEARNESS };
            Cell { glyph: pick(ramp, distance / farthest), colour: Colour::from_rgb(colour) }
        }
        // Only what stands out from a night sky, such as a star, gets a character.
        _ if distance.is_infinite() && strongest < 0.25 => Cell::EMPTY,
        _ => {
            let brightness = 0.5 * strongest + 0.5 * luma(colour);
            // The character carries the brightness, so its colour mostly carries the hue.
            let colour = Colour::from_rgb(colour * (0.3 + 0.7 * strongest.sqrt()) / strongest.max(0.02));
            Cell { glyph: pick(BY_BRIGHTNESS, brightness * 1.1), colour }
        }
    }
}

/// Centres `cells` in a grid of another size, shrunk evenly if they do not fit and then enlarged by `zoom`.
pub fn fitted(cells: Cells, columns: usize, rows: usize, zoom: f32) -> Cells {
    let shrink = (cells.columns as f32 / columns as f32).max(cells.rows().len() as f32 / rows as f32);
    resampled(cells, columns, rows, shrink.max(1.0) / zoom)
}

/// Centres `cells` in a grid of another size, taking one in every `shrink` rows and columns.
pub fn resampled(cells: Cells, columns: usize, rows: usize, shrink: f32) -> Cells {
    let (from_columns, from_rows) = (cells.columns, cells.rows().len());
    if (columns, rows, shrink) == (from_columns, from_rows, 1.0) {
        return cells;
    }
    let source = |index: usize, len: usize, from: usize| {
        let place = (index as f32 + 0.5 - (len / 2) as f32) * shrink + (from / 2) as f32;
        (0.0..from as f32).contains(&place).then_some(place as usize)
    };
    let sources: Vec<_> = (0..columns).map(|column| source(column, columns, from_columns)).collect();
    let mut resampled = vec![Cell::EMPTY; columns * rows];
    resampled.par_chunks_mut(columns.max(1)).enumerate().with_min_len(8).for_each(|(row, resampled)| {
        let Some(row) = source(row, rows, from_rows) else { return };
        for (cell, column) in resampled.iter_mut().zip(&sources) {
            *cell = column.map_or(Cell::EMPTY, |column| cells.cells[row * from_columns + column]);
        }
    });
    Cells { columns, cells: resampled }
}
