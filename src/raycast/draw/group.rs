//! Sixteen neighbouring columns on their way down the frame, and the texels that they show in a row.

use super::column::{Columns, Span, Surface};
use super::paint::{Paint, PlaneRow};
use super::stage::Stage;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Int, LANES, Mask, Stored, Vec2, lanes_of};

/// The three ways to fill a pixel, as bits.
const WALL: i32 = 1;
const PLANE: i32 = 2;
const SKY: i32 = 4;

/// The spans that sixteen neighbouring columns are in, with a lane for each.
#[derive(Default)]
pub(super) struct Group {
    /// The first row in which a column moves on to another span.
    pub next_change: usize,
    kinds_present: i32,
    kind: Stored<i32>,
    texels: Stored<i32>,
    mask: Stored<i32>,
    v: Stored<f32>,
    pub v_per_row: Stored<f32>,
    nearness: Stored<f32>,
    pub roof: Stored<f32>,
    light: Stored<u32>,
    haze: Stored<u32>,
    pub edge: Stored<f32>,
    pub lean: Stored<f32>,
    ray_x: Stored<f32>,
    ray_y: Stored<f32>,
    stretch: Stored<f32>,
    end: Stored<i32>,
    next_span: [usize; LANES],
}

/// Sixteen pixels, before their texels are fetched.
#[derive(Clone, Copy)]
pub(super) struct Pixels<S: Simd> {
    pub texel: Int<S>,
    pub light: Bits<S>,
    pub haze: Bits<S>,
    pub nearness: Float<S>,
}

impl<S: Simd> Pixels<S> {
    #[inline(always)]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self {
            texel: mask.select(yes.texel, no.texel),
            light: mask.select(yes.light, no.light),
            haze: mask.select(yes.haze, no.haze),
            nearness: mask.select(yes.nearness, no.nearness),
        }
    }
}

/// What all the pixels of a row have in common.
pub(super) struct Row<'a> {
    /// How far its centres are below the horizon.
    pub below: f32,
    pub plane: PlaneRow,
    /// The eye's place within its cell. Floor textures repeat every cell, so the rest does not matter.
    pub origin: glam::Vec2,
    pub sky: u32,
    /// The atlas.
    pub texels: &'a [u32],
}

impl<'a> Row<'a> {
    /// Row `y`, in which the floor has this height.
    #[inline(always)]
    pub fn new(stage: &Stage<'a>, y: usize, floor: f32) -> Self {
        let below = y as f32 + 0.5 - stage.lens.horizon;
        Self {
            below,
            plane: stage.plane_row(below, floor),
            origin: stage.lens.origin.fract_gl(),
            sky: stage.sky_colour(below).0,
            texels: stage.level.atlas.texels(),
        }
    }
}

impl Group {
    /// A group with walls in some of its lanes, and nothing of use in the others.
    #[inline(always)]
    pub fn of_walls<'a>(walls: impl Iterator<Item = (usize, &'a Paint)>) -> Self {
        let mut group = Self { kinds_present: WALL, ..Self::default() };
        walls.for_each(|(lane, paint)| group.set(lane, Surface::Wall, paint));
        group
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, surface: Surface, paint: &Paint) {
        self.kind.0[lane] = match surface {
            Surface::Wall | Surface::Door => WALL,
            Surface::Floor | Surface::Ceiling | Surface::Roof => PLANE,
            Surface::Sky => SKY,
        };
        (self.texels.0[lane], self.mask.0[lane]) = (paint.texels, paint.mask);
        (self.v.0[lane], self.v_per_row.0[lane]) = (paint.v.at_horizon, paint.v.per_row);
        (self.nearness.0[lane], self.roof.0[lane]) = (paint.nearness, paint.roof);
        (self.light.0[lane], self.haze.0[lane]) = (paint.shade.light, paint.shade.haze);
        (self.edge.0[lane], self.lean.0[lane]) = (paint.edge, paint.lean);
    }

    /// Makes every column due to enter the span that holds row `y`.
    #[inline(always)]
    pub fn start(&mut self, columns: &Columns, y: usize) {
        for lane in 0..LANES {
            let column = lane.min(columns.rays.len() - 1);
            let ray = &columns.rays[column];
            (self.ray_x.0[lane], self.ray_y.0[lane]) = ray.direction.into();
            (self.stretch.0[lane], self.next_span[lane]) = (ray.stretch, columns.span_at(column, y));
        }
        (self.next_change, self.end) = (y, Stored::splat(y as i32));
    }

    /// Moves each column whose span ends at row `y` on to its next.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, y: usize, spans: &[Span]) {
        for lane in lanes_of(self.end.load(simd).simd_eq(y as i32)) {
            let Span { end, surface, paint } = spans[self.next_span[lane]];
            self.next_span[lane] += 1;
            self.end.0[lane] = end as i32;
            self.set(lane, surface, &paint);
        }
        self.next_change = self.end.load(simd).reduce_min() as usize;
        self.kinds_present = self.kind.0.iter().fold(0, |kinds, kind| kinds | kind);
    }

    #[inline(always)]
    pub fn rays<S: Simd>(&self, simd: S) -> Vec2<S> {
        Vec2::new(self.ray_x.load(simd), self.ray_y.load(simd))
    }

    /// How far down their textures the walls are.
    #[inline(always)]
    pub fn v<S: Simd>(&self, simd: S, row: &Row) -> Float<S> {
        self.v_per_row.load(simd) * row.below + self.v.load(simd)
    }

    #[inline(always)]
    pub fn walls<S: Simd>(&self, simd: S, row: &Row) -> Pixels<S> {
        Pixels {
            texel: self.texels.load(simd) + (self.v(simd, row).to_int::<Int<S>>() & self.mask.load(simd)),
            light: self.light.load(simd),
            haze: self.haze.load(simd),
            nearness: self.nearness.load(simd),
        }
    }

    #[inline(always)]
    pub fn planes<S: Simd>(&self, simd: S, row: &Row) -> Pixels<S> {
        let PlaneRow { distance, sheet, shade } = row.plane;
        let point = self.rays(simd) * (distance * sheet.side as f32) + row.origin * sheet.side as f32;
        let u = point.x.floor().to_int::<Int<S>>() & (sheet.side - 1);
        let v = point.y.floor().to_int::<Int<S>>() & (sheet.side - 1);
        Pixels {
            texel: self.texels.load(simd) + sheet.start + (u << sheet.side.trailing_zeros()) + v,
            light: Bits::splat(simd, shade.light),
            haze: Bits::splat(simd, shade.haze),
            nearness: self.stretch.load(simd) * (1.0 / distance),
        }
    }

    #[inline(always)]
    pub fn is_all_wall(&self) -> bool {
        self.kinds_present == WALL
    }

    #[inline(always)]
    pub fn is_all_plane(&self) -> bool {
        self.kinds_present == PLANE
    }

    #[inline(always)]
    pub fn is_all_sky(&self) -> bool {
        self.kinds_present == SKY
    }

    #[inline(always)]
    pub fn is_wall<S: Simd>(&self, simd: S) -> Mask<S> {
        self.kind.load(simd).simd_eq(WALL)
    }

    #[inline(always)]
    pub fn pixels<S: Simd>(&self, simd: S, row: &Row) -> Pixels<S> {
        let sky = Pixels {
            texel: Int::splat(simd, 0),
            light: Bits::splat(simd, 0),
            haze: Bits::splat(simd, row.sky),
            nearness: Float::splat(simd, 0.0),
        };
        match self.kinds_present {
            WALL => self.walls(simd, row),
            PLANE => self.planes(simd, row),
            SKY => sky,
            _ => {
                let others = Pixels::select(self.kind.load(simd).simd_eq(PLANE), self.planes(simd, row), sky);
                Pixels::select(self.is_wall(simd), self.walls(simd, row), others)
            }
        }
    }
}
