//! Cutting a column of pixels into spans, by following its ray from near to far.
//!
//! The rows that are still undecided form a window. Ceilings close it from above; floors and walls
//! close it from below. When nothing is left of it, nothing farther away can show.

use std::cmp::Reverse;
use std::ops::Range;

use super::paint::Paint;
use super::stage::{Stage, overlap};
use crate::lanes::LANES;
use crate::raycast::atlas::Slot;
use crate::raycast::dda::{Crossing, Dda};
use crate::raycast::eye::{NEAREST_WALL, Ray, pixel_after};
use crate::raycast::solid::Hit;
use crate::raycast::{Block, Shape};

/// Behind so many walls with holes, the next is taken to be solid.
const MOST_VEILS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Surface {
    Sky,
    Floor,
    Ceiling,
    Wall,
    Door,
    /// The top of a wall that is lower than the eye.
    Roof,
}

impl Surface {
    fn side_of(block: &Block) -> Self {
        if block.shape == Shape::Door { Self::Door } else { Self::Wall }
    }

    /// What the probe calls it. The sky is no fragment.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Sky => None,
            Self::Floor => Some("floor"),
            Self::Ceiling => Some("ceiling"),
            Self::Wall => Some("wall"),
            Self::Door => Some("door"),
            Self::Roof => Some("roof"),
        }
    }
}

/// Some rows of a column, from where the span before it ended. It is never empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub end: usize,
    pub surface: Surface,
    pub paint: Paint,
}

/// One column of a wall with holes. It closes no rows, and is drawn over the spans behind it.
pub(super) struct Veil {
    pub lane: usize,
    /// How many others are in front of it.
    pub layer: usize,
    pub rows: Range<usize>,
    pub surface: Surface,
    pub paint: Paint,
    pub stencil: Paint,
}

/// The spans of a few neighbouring columns, each column's from the top down.
pub(super) struct Columns {
    pub rays: Vec<Ray>,
    pub spans: Vec<Span>,
    /// The farthest layer first.
    pub veils: Vec<Veil>,
    pub has_roofs: bool,
    first_spans: [usize; LANES],
    /// The spans below the window, which are found from the bottom up.
    below: Vec<Span>,
    window: Range<usize>,
}

impl Columns {
    pub fn cast(stage: &Stage, columns: Range<usize>) -> Self {
        let (rays, spans) = (Vec::with_capacity(columns.len()), Vec::with_capacity(4 * columns.len()));
        let mut this = Self {
            rays,
            spans,
            veils: Vec::new(),
            has_roofs: false,
            first_spans: [0; LANES],
            below: Vec::with_capacity(4),
            window: 0..0,
        };
        for (lane, x) in columns.enumerate() {
            let ray = stage.lens.column_ray(x);
            this.first_spans[lane] = this.spans.len();
            this.rays.push(ray);
            this.window = 0..stage.lens.size.y as usize;
            this.follow(stage, &ray);
            this.close_above(f32::MAX, Surface::Sky, Paint::default);
            while let Some(span) = this.below.pop() {
                this.spans.push(span);
            }
        }
        this.veils.sort_by_key(|veil| Reverse(veil.layer));
        // Freed here, it serves the next group.
        Self { below: Vec::new(), ..this }
    }

    /// The index of the span that holds row `y` of a lane's column.
    #[inline]
    pub fn span_at(&self, lane: usize, y: usize) -> usize {
        let first = self.first_spans[lane];
        first + self.spans[first..].iter().take_while(|span| span.end <= y).count()
    }

    fn follow(&mut self, stage: &Stage, ray: &Ray) {
        let (level, origin) = (stage.level, stage.lens.origin);
        let (mut floor, mut ceiling, mut bare_tile) = (None, None, None);
        for crossing in Dda::new(origin, ray.direction) {
            let id = level.tile_id(crossing.cell);
            if id.is_some() && id == bare_tile {
                continue;
            }
            let tile = level.tile(crossing.cell);
            if tile.floor != floor {
                self.floor_until(stage, std::mem::replace(&mut floor, tile.floor), crossing.enter);
            }
            if tile.ceiling != ceiling {
                self.ceiling_until(stage, std::mem::replace(&mut ceiling, tile.ceiling), crossing.enter);
            }
            bare_tile = id.filter(|_| tile.block.is_none());
            if let Some(block) = &tile.block
                && let Some(hit) = level.hit(origin, ray.direction, &crossing, block)
            {
                self.floor_until(stage, floor, hit.near);
                self.ceiling_until(stage, ceiling, hit.near);
                let hit = Hit { near: hit.near.max(NEAREST_WALL), ..hit };
                if level.is_see_through(block, &hit) {
                    self.veil(stage, ray, block, hit, &crossing);
                } else {
                    self.block(stage, ray, block, hit);
                }
            }
            if id.is_none() || self.window.is_empty() {
                break;
            }
        }
    }

    fn floor_until(&mut self, stage: &Stage, texture: Option<Slot>, distance: f32) {
        let surface = texture.map_or(Surface::Sky, |_| Surface::Floor);
        self.close_below(stage.lens.y(0.0, distance.max(NEAREST_WALL)), surface, || {
            stage.plane_paint(texture)
        });
    }

    fn ceiling_until(&mut self, stage: &Stage, texture: Option<Slot>, distance: f32) {
        let surface = texture.map_or(Surface::Sky, |_| Surface::Ceiling);
        // From higher than every wall, the sky reaches down to the horizon and no further.
        let y = stage.lens.y(stage.level.top.max(stage.lens.height), distance.max(NEAREST_WALL));
        self.close_above(y, surface, || stage.plane_paint(texture));
    }

    fn block(&mut self, stage: &Stage, ray: &Ray, block: &Block, hit: Hit) {
        self.close_below(stage.lens.y(block.height, hit.near), Surface::side_of(block), || {
            stage.wall_paint(ray, block, &hit)
        });
        if block.height < stage.lens.height {
            let y = stage.lens.y(block.height, hit.far.max(NEAREST_WALL));
            self.close_below(y, Surface::Roof, || Paint {
                roof: block.height,
                ..stage.plane_paint(Some(block.top))
            });
            self.has_roofs = true;
        }
    }

    #[cold]
    fn veil(&mut self, stage: &Stage, ray: &Ray, block: &Block, hit: Hit, crossing: &Crossing) {
        let (level, lane) = (stage.level, self.rays.len() - 1);
        let layer = self.veils.last().filter(|last| last.lane == lane).map_or(0, |last| last.layer + 1);
        if layer == MOST_VEILS {
            return self.block(stage, ray, block, hit);
        }
        // A row of such cells is one wall, with no sides between them.
        let is_inner = block.shape == Shape::Square
            && level.tile_id(crossing.cell + crossing.normal.as_ivec2()) == level.tile_id(crossing.cell);
        let [top, bottom] = [block.height, 0.0].map(|height| pixel_after(stage.lens.y(height, hit.near)));
        let rows = overlap(&self.window, top..bottom);
        if !is_inner && !rows.is_empty() {
            let (paint, stencil) = (stage.wall_paint(ray, block, &hit), stage.stencil(ray, block, &hit));
            self.veils.push(Veil { lane, layer, rows, surface: Surface::side_of(block), paint, stencil });
        }
    }

    /// Gives the window's rows above `y` to a surface.
    #[inline]
    fn close_above(&mut self, y: f32, surface: Surface, paint: impl FnOnce() -> Paint) {
        let end = pixel_after(y).min(self.window.end);
        if end > self.window.start {
            self.spans.push(Span { end, surface, paint: paint() });
            self.window.start = end;
        }
    }

    /// Gives the window's rows below `y` to a surface.
    #[inline]
    fn close_below(&mut self, y: f32, surface: Surface, paint: impl FnOnce() -> Paint) {
        let start = pixel_after(y).max(self.window.start);
        if start < self.window.end {
            self.below.push(Span { end: self.window.end, surface, paint: paint() });
            self.window.end = start;
        }
    }
}
