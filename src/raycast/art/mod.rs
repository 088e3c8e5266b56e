//! The stock textures and sprites, each a function from a texel's column and row to its colour.

mod city;
mod floors;
mod sprites;
mod walls;

use glam::{FloatExt, Vec3};

use crate::frame::Colour;
use crate::texture::{Texture, Wrap};

/// The side of most pictures, in texels.
const SIDE: i32 = 64;

#[derive(Clone, Copy)]
enum Painter {
    Tiling(fn(i32, i32) -> Vec3),
    /// Twice the usual side, to cover several cells.
    Facade(fn(i32, i32) -> Vec3),
    /// `None` is a hole.
    CutOut(fn(i32, i32) -> Option<Vec3>),
}

const STOCK: &[(&str, Painter)] = &[
    ("stone", Painter::Tiling(walls::stone)),
    ("brick", Painter::Tiling(walls::brick)),
    ("blue", Painter::Tiling(walls::blue)),
    ("wood", Painter::Tiling(walls::wood)),
    ("moss", Painter::Tiling(walls::moss)),
    ("metal", Painter::Tiling(walls::metal)),
    ("sandstone", Painter::Tiling(walls::sandstone)),
    ("banner", Painter::Tiling(walls::banner)),
    ("sign", Painter::Tiling(walls::sign)),
    ("door", Painter::Tiling(walls::door)),
    ("flagstones", Painter::Tiling(floors::flagstones)),
    ("marble", Painter::Tiling(floors::marble)),
    ("carpet", Painter::Tiling(floors::carpet)),
    ("grass", Painter::Tiling(floors::grass)),
    ("beams", Painter::Tiling(floors::beams)),
    ("road", Painter::Tiling(city::road)),
    ("lane-x", Painter::Tiling(city::lane)),
    ("lane-y", Painter::Tiling(|x, y| city::lane(y, x))),
    ("crossing-x", Painter::Tiling(city::crossing)),
    ("crossing-y", Painter::Tiling(|x, y| city::crossing(y, x))),
    ("pavement", Painter::Tiling(city::pavement)),
    ("lamplight", Painter::Tiling(city::lamplight)),
    ("flats", Painter::Facade(city::flats)),
    ("offices", Painter::Facade(city::offices)),
    ("hotel", Painter::Facade(city::hotel)),
    ("neon", Painter::Facade(city::neon)),
    ("shops", Painter::Facade(city::shops)),
    ("barrel", Painter::CutOut(sprites::barrel)),
    ("plant", Painter::CutOut(sprites::plant)),
    ("lamp", Painter::CutOut(sprites::lamp)),
    ("brazier", Painter::CutOut(sprites::brazier)),
    ("tree", Painter::CutOut(sprites::tree)),
    ("streetlight", Painter::CutOut(sprites::streetlight)),
];

/// The textures of the walls `1` to `9`.
pub(crate) const NUMBERED_WALLS: [&str; 9] =
    ["stone", "brick", "blue", "wood", "moss", "metal", "sandstone", "banner", "sign"];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    STOCK.iter().map(|entry| entry.0)
}

/// Paints the stock picture of this name.
pub(crate) fn stock(name: &str) -> Option<Texture> {
    let painter = STOCK.iter().find(|entry| entry.0.eq_ignore_ascii_case(name))?.1;
    let (side, wrap) = match painter {
        Painter::Tiling(_) => (SIDE, Wrap::Repeat),
        Painter::Facade(_) => (2 * SIDE, Wrap::Repeat),
        Painter::CutOut(_) => (SIDE, Wrap::Clamp),
    };
    Some(Texture::from_fn(side as usize, side as usize, [wrap; 2], |x, y| match painter {
        Painter::Tiling(paint) | Painter::Facade(paint) => Colour::from_rgb(paint(x as i32, y as i32)),
        Painter::CutOut(paint) => paint(x as i32, y as i32).map_or(Colour::TRANSPARENT, Colour::from_rgb),
    }))
}

fn rgb(hex: u32) -> Vec3 {
    Colour::hex(hex).rgb()
}

/// A number from 0 to 1 that depends only on its arguments.
#[inline]
pub(super) fn random(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77) ^ seed << 20;
    for multiplier in [0x7feb_352d_u32, 0x846c_a68b] {
        bits = (bits ^ bits >> 15).wrapping_add(0x632b_e5ab).wrapping_mul(multiplier);
    }
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth blotches from 0 to 1, `size` texels across, that tile. The size is a power of two.
#[inline]
fn blotches(x: i32, y: i32, size: i32, seed: u32) -> f32 {
    let corner =
        |x: i32, y: i32| random((x & (SIDE - 1)) >> size.ilog2(), (y & (SIDE - 1)) >> size.ilog2(), seed);
    let (across, down) = ((x & (size - 1)) as f32 / size as f32, (y & (size - 1)) as f32 / size as f32);
    let row = |y| FloatExt::lerp(corner(x, y), corner(x + size, y), across);
    FloatExt::lerp(row(y), row(y + size), down)
}

/// A brightness near 1 that roughens a surface by `amount`.
fn grain(x: i32, y: i32, amount: f32) -> f32 {
    1.0 + amount * (0.6 * random(x, y, 2) + 0.7 * blotches(x, y, 4, 3) + 0.7 * blotches(x, y, 16, 4) - 1.0)
}

/// The brightness that makes a `width` by `height` rectangle look raised, lit from the top left.
fn bevel(x: i32, y: i32, width: i32, height: i32) -> f32 {
    match (x.min(y), (width - 1 - x).min(height - 1 - y)) {
        (_, 0) => 0.66,
        (0, _) => 1.24,
        (_, 1) => 0.9,
        (1, _) => 1.07,
        _ => 1.0,
    }
}

/// Rows of blocks, each row shifted by `stagger`, with a joint of mortar around each block.
struct Masonry {
    width: i32,
    height: i32,
    stagger: i32,
    /// Each block is somewhere between these two.
    colours: [u32; 2],
    mortar: u32,
    roughness: f32,
}

impl Masonry {
    #[inline]
    fn paint(&self, x: i32, y: i32) -> Vec3 {
        let Self { width, height, .. } = *self;
        let shifted = (x + y / height * self.stagger) % SIDE;
        let (across, down) = (shifted % width, y % height);
        if across == width - 1 || down == height - 1 {
            return rgb(self.mortar) * grain(x, y, 0.3);
        }
        let [dark, light] = self.colours;
        let colour = rgb(dark).lerp(rgb(light), random(shifted / width, y / height, light));
        colour * bevel(across, down, width - 1, height - 1) * grain(x, y, self.roughness)
    }
}
