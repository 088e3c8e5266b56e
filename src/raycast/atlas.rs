//! Textures filtered ahead of time, so that sampling one is a single load.
//!
//! Each texture becomes a stack of square *sheets*. The first is the picture itself, with crisp
//! texels for close up. The others are what trilinear filtering gives at every half mip level, stored
//! at twice that level's resolution: the nearest texel in such a sheet is nearly the filtered colour,
//! so the distance does not shimmer.

use rayon::prelude::*;

use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES, Vec2, lane_numbers, pack, vectorized};
use crate::texture::Texture;

/// Larger textures are scaled down to this.
const MAX_SIDE: usize = 512;

/// A texture's place in an [`Atlas`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot(pub u16);

/// Where one sheet lies in each stack. Texels run down each column from the top left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sheet {
    pub start: i32,
    /// A power of two.
    pub side: i32,
}

/// The shape of a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// Its width and height, as shares of the longer.
    pub proportions: glam::Vec2,
    /// The share of its width at either side that is all holes.
    pub margins: [f32; 2],
    /// Whether any alpha is under a half.
    pub has_holes: bool,
}

/// Stacks of sheets, all laid out alike, in one table of colours with straight alpha.
#[derive(Clone)]
pub(crate) struct Atlas {
    texels: Vec<u32>,
    sheets: Vec<Sheet>,
    stack_len: usize,
    outlines: Vec<Outline>,
}

impl Atlas {
    pub fn new(textures: &[Texture]) -> Self {
        let largest = textures.iter().map(|texture| texture.size().0.max(texture.size().1)).max();
        let side = largest.unwrap_or(1).next_power_of_two().clamp(LANES, MAX_SIDE);
        let filtered = (0..=2 * side.ilog2()).map(|step| ((2 * side) >> (step / 2)).min(MAX_SIDE));
        let (mut sheets, mut stack_len) = (Vec::new(), 0);
        for side in [side].into_iter().chain(filtered) {
            sheets.push(Sheet { start: stack_len as i32, side: side as i32 });
            stack_len += (side * side).max(LANES);
        }
        let mut texels = vec![0; stack_len * textures.len().max(1)];
        texels.par_chunks_mut(stack_len).zip(textures).for_each(|(stack, texture)| {
            let scale = (texture.size().0.max(texture.size().1) as f32 / side as f32).log2();
            for (index, sheet) in sheets.iter().enumerate() {
                let level = index.saturating_sub(1) as f32 / 2.0 + scale;
                let crisp = level <= -1.0 || (index == 0 && level <= 0.0);
                vectorized!(simd => bake(simd, texture, level, crisp, *sheet, stack));
            }
        });
        let stacks = texels.chunks(stack_len).zip(textures);
        let outlines = stacks.map(|(stack, texture)| outline(texture, &stack[..side * side], side)).collect();
        Self { texels, sheets, stack_len, outlines }
    }

    pub fn texels(&self) -> &[u32] {
        &self.texels
    }

    /// Where a texture's stack starts.
    #[inline(always)]
    pub fn start(&self, slot: Slot) -> i32 {
        i32::from(slot.0) * self.stack_len as i32
    }

    /// The sheet for pixels that each cover `footprint` of the texture's width.
    #[inline(always)]
    pub fn sheet(&self, footprint: f32) -> Sheet {
        // The exponent of the square counts half mip levels. Filtering starts at 0.7 texels a pixel.
        let texels = footprint * self.sheets[0].side as f32;
        let index = ((texels * texels).abs().to_bits() >> 23).saturating_sub(125);
        self.sheets[(index as usize).min(self.sheets.len() - 1)]
    }

    #[inline]
    pub fn outline(&self, slot: Slot) -> &Outline {
        &self.outlines[usize::from(slot.0)]
    }

    /// The colour, with straight alpha, of a pixel `footprint` wide at `point` from a texture's top left.
    #[cfg(feature = "app")]
    pub fn texel(&self, slot: Slot, point: glam::Vec2, footprint: f32) -> crate::Colour {
        let Sheet { start, side } = self.sheet(footprint);
        let [column, row] = point.to_array().map(|share| ((share * side as f32) as i32).clamp(0, side - 1));
        crate::Colour(self.texels[(self.start(slot) + start + column * side + row) as usize])
    }
}

fn outline(texture: &Texture, sheet: &[u32], side: usize) -> Outline {
    let size = glam::Vec2::new(texture.size().0 as f32, texture.size().1 as f32);
    let is_empty = |column: &&[u32]| column.iter().all(|texel| texel >> 24 == 0);
    let columns = sheet.chunks(side);
    let empty = [columns.clone().take_while(is_empty).count(), columns.rev().take_while(is_empty).count()];
    Outline {
        proportions: size / size.max_element(),
        margins: empty.map(|count| count as f32 / side as f32),
        has_holes: sheet.iter().any(|texel| texel >> 24 < 128),
    }
}

#[inline(always)]
fn bake<S: Simd>(simd: S, texture: &Texture, level: f32, crisp: bool, sheet: Sheet, stack: &mut [u32]) {
    let size = glam::Vec2::new(texture.size().0 as f32, texture.size().1 as f32);
    let texels = &mut stack[sheet.start as usize..][..((sheet.side * sheet.side) as usize).max(LANES)];
    for (chunk, texels) in texels.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let index = lane_numbers(simd) + (chunk * LANES) as i32;
        let (column, rows_below) = (index >> sheet.side.ilog2(), !index & (sheet.side - 1));
        let mut uv = (Vec2::new(column.to_float(), rows_below.to_float()) + 0.5) / sheet.side as f32;
        if crisp {
            let texel = uv * size;
            uv = (Vec2::new(texel.x.floor(), texel.y.floor()) + 0.5) / size;
        }
        pack(texture.sample_level(uv, Float::splat(simd, level))).store_array(texels);
    }
}
