//! What each surface looks like, boiled down to the few numbers that filling needs.
//!
//! A wall's column has one distance, and so one mip level, one column of texels and one shade. A
//! floor's row has one distance too. Nearly all the work is therefore done here, once for many pixels.

use glam::{Vec2, Vec3};

use super::stage::{Look, Stage, Surfaces};
use crate::frame::{Colour, Fog, WIRE_GROUND, normal_colour};
use crate::raycast::Block;
use crate::raycast::atlas::{Sheet, Slot};
use crate::raycast::eye::Ray;
use crate::raycast::solid::Hit;

/// How bright surfaces are that face along x, along y, and up or down.
const SIDE_LIGHT: Vec3 = Vec3::new(1.0, 0.7, 0.88);
/// For walls that face north, south, west and east.
const WALL_HUES: [Colour; 4] =
    [Colour::hex(0xff5f8f), Colour::hex(0xffb347), Colour::hex(0x4fc3ff), Colour::hex(0x6fe07a)];
const FLOOR_HUE: Colour = Colour::hex(0x465240);
const CEILING_HUE: Colour = Colour::hex(0x2a2c3c);

/// Light and fog together: a pixel is `texel * light / 256 + haze`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shade {
    /// In both halves, as [`dim`](crate::lanes::dim) takes it.
    pub light: u32,
    pub haze: u32,
}

impl Shade {
    fn new(light: f32, haze: Vec3) -> Self {
        // Both round down, so that their sum cannot carry into the next channel.
        let [r, g, b] = (haze * 255.0).to_array().map(|channel| channel as u8);
        Self { light: (light * 256.0) as u32 * 0x1_0001, haze: u32::from_be_bytes([255, r, g, b]) }
    }

    fn textured(light: f32, fog: Fog, distance: f32) -> Self {
        let clarity = fog.clarity(distance);
        Self::new(light * clarity, fog.colour * (1.0 - clarity))
    }

    fn plain(colour: Vec3, fog: Fog, distance: f32) -> Self {
        Self::new(0.0, fog.colour.lerp(colour, fog.clarity(distance)))
    }
}

/// A value that changes steadily down a column.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ramp {
    pub at_horizon: f32,
    pub per_row: f32,
}

/// How to fill a span. Level surfaces use only `texels` and `roof`, and take the rest from their [`PlaneRow`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Paint {
    /// Where its texels start in the atlas.
    pub texels: i32,
    /// Wraps `v` around the column of texels.
    pub mask: i32,
    /// In texels from the top, or in cells for the wireframe.
    pub v: Ramp,
    pub nearness: f32,
    /// The height of the top of a low wall, and 0 for all else.
    pub roof: f32,
    pub shade: Shade,
    /// For the wireframe: pixels to the nearest upright edge, and the slope of a level edge that is
    /// one row from the horizon.
    pub edge: f32,
    pub lean: f32,
}

/// What the floor or ceiling looks like along one row.
pub(super) struct PlaneRow {
    pub distance: f32,
    pub sheet: Sheet,
    pub shade: Shade,
}

impl Stage<'_> {
    pub fn plane_paint(&self, texture: Option<Slot>) -> Paint {
        Paint { texels: texture.map_or(0, |slot| self.level.atlas.start(slot)), ..Paint::default() }
    }

    /// The ceiling, or a floor of this `height`, for a row this far `below` the horizon.
    pub fn plane_row(&self, below: f32, height: f32) -> PlaneRow {
        let eye = self.lens.height;
        let (rise, normal) =
            if below > 0.0 { (eye - height, Vec3::Z) } else { ((self.level.top - eye).max(0.01), -Vec3::Z) };
        let rows = below.abs().max(0.01);
        let distance = rise * self.lens.focal.y / rows;
        // A pixel covers far more depth than width. Filtering for all of it would blur the floor away.
        let footprint = (distance / self.lens.focal.x).max(0.6 * distance / rows);
        PlaneRow { distance, sheet: self.sheet(footprint), shade: self.shade(normal, distance) }
    }

    pub fn wall_paint(&self, ray: &Ray, block: &Block, hit: &Hit) -> Paint {
        let (lens, normal, distance) = (&self.lens, hit.normal, hit.near);
        let point = lens.origin + ray.direction * distance - hit.slide;
        // Seen from outside, `u` must grow to the right, or lettering would be mirrored.
        let (u, backward) =
            if normal.y == 0.0 { (point.y, normal.x > 0.0) } else { (point.x, normal.y < 0.0) };
        let facing = ray.direction.dot(normal).abs().max(1e-6);
        let cells_per_pixel = distance / (lens.focal * Vec2::new(facing, 1.0));
        let nearness = ray.stretch / distance;
        let paint = Paint { nearness, shade: self.shade(normal.extend(0.0), distance), ..Paint::default() };
        if self.look.surfaces == Surfaces::Wireframe {
            return Paint {
                v: Ramp { at_horizon: block.height - lens.height, per_row: cells_per_pixel.y },
                edge: (u - u.round()).abs() / cells_per_pixel.x,
                lean: lens.forward.perp_dot(normal) / (facing * lens.focal.x),
                ..paint
            };
        }
        let sheet = self.sheet(cells_per_pixel.y.max(0.8 * cells_per_pixel.x) / block.scale);
        let (texels_per_cell, mask) = (sheet.side as f32 / block.scale, sheet.side - 1);
        let column = (u * texels_per_cell) as i32;
        let column = if backward { !column } else { column } & mask;
        // Textures stand on the floor. Counting from whole copies above the wall keeps `v` positive.
        let copies = (block.height / block.scale) as i32 + 1;
        let at_horizon = (copies * sheet.side) as f32 - lens.height * texels_per_cell;
        Paint {
            texels: self.level.atlas.start(block.faces[hit.face()]) + sheet.start + column * sheet.side,
            mask,
            v: Ramp { at_horizon, per_row: cells_per_pixel.y * texels_per_cell },
            ..paint
        }
    }

    /// Finds a wall's own texels whatever surfaces show, for their alpha.
    pub fn stencil(&self, ray: &Ray, block: &Block, hit: &Hit) -> Paint {
        let look = Look { surfaces: Surfaces::Textured, ..self.look };
        Stage { look, ..*self }.wall_paint(ray, block, hit)
    }

    /// The smallest sheet is a texture's mean colour, which is all that flat shading takes.
    fn sheet(&self, footprint: f32) -> Sheet {
        self.level.atlas.sheet(match self.look.surfaces {
            Surfaces::Textured => footprint,
            Surfaces::Stark => 0.4 * footprint,
            _ => f32::MAX,
        })
    }

    /// For a surface whose `normal` is in the level's axes, with `z` upward.
    fn shade(&self, normal: Vec3, distance: f32) -> Shade {
        let (fog, by_side) = (self.level.fog(), (normal * normal).dot(SIDE_LIGHT));
        // Characters thin out with distance by themselves, so text needs less fog.
        let dark = Fog { colour: Vec3::ZERO, density: 0.4 * fog.density };
        match self.look.surfaces {
            Surfaces::Textured => Shade::textured(by_side, fog, distance),
            Surfaces::Stark => Shade::textured(by_side.sqrt(), dark, distance),
            Surfaces::Flat => Shade::textured(by_side * (0.5 + 0.5 / (1.0 + 0.25 * distance)), fog, distance),
            Surfaces::Hues | Surfaces::Compass => {
                let ([north, south, west, east], is_compass) =
                    (WALL_HUES, self.look.surfaces == Surfaces::Compass);
                let north_south = if is_compass && normal.y <= 0.0 { north } else { south };
                let west_east = if is_compass && normal.x > 0.0 { east } else { west };
                let hue = match normal.z {
                    0.0 => west_east.rgb().lerp(north_south.rgb(), normal.y * normal.y),
                    1.0 => FLOOR_HUE.rgb(),
                    _ => CEILING_HUE.rgb(),
                };
                Shade::plain(hue, dark, distance)
            }
            Surfaces::Wireframe => Shade::textured(1.0, Fog { colour: WIRE_GROUND.rgb(), ..fog }, distance),
            Surfaces::Normals => Shade::new(0.0, normal_colour(self.lens.view_normal(normal))),
        }
    }

    /// Sprites face the camera plane, and keep their own colours in text.
    pub fn sprite_shade(&self, distance: f32) -> Shade {
        match self.look.surfaces {
            Surfaces::Wireframe | Surfaces::Normals => self.shade(-self.lens.forward.extend(0.0), distance),
            _ => Shade::textured(1.0, self.level.fog(), distance),
        }
    }
}
