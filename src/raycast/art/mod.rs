//! The stock textures and sprites, each a function from a texel's column and row to its colour.

mod brushes;
mod city;
mod floors;
mod prizes;
mod sprites;
mod walls;

use glam::Vec3;

use self::brushes::SIDE;
pub(super) use self::brushes::random;
use crate::frame::Colour;
use crate::texture::{Texture, Wrap};

#[derive(Clone, Copy)]
enum Painter {
    Tiling(fn(i32, i32) -> Vec3),
    /// Twice the usual side, to cover several cells.
    Facade(fn(i32, i32) -> Vec3),
    /// `None` is a hole.
    CutOut(fn(i32, i32) -> Option<Vec3>),
    /// A cut-out that tiles.
    Grille(fn(i32, i32) -> Option<Vec3>),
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
    ("gold-door", Painter::Tiling(|x, y| prizes::door(x, y, prizes::GOLD))),
    ("silver-door", Painter::Tiling(|x, y| prizes::door(x, y, prizes::SILVER))),
    ("red-door", Painter::Tiling(|x, y| prizes::door(x, y, prizes::RED))),
    ("blue-door", Painter::Tiling(|x, y| prizes::door(x, y, prizes::BLUE))),
    ("bars", Painter::Grille(walls::bars)),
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
    ("coins", Painter::CutOut(prizes::coins)),
    ("gem", Painter::CutOut(prizes::gem)),
    ("portal", Painter::CutOut(prizes::portal)),
    ("gold-key", Painter::CutOut(|x, y| prizes::key(x, y, prizes::GOLD))),
    ("silver-key", Painter::CutOut(|x, y| prizes::key(x, y, prizes::SILVER))),
    ("red-key", Painter::CutOut(|x, y| prizes::key(x, y, prizes::RED))),
    ("blue-key", Painter::CutOut(|x, y| prizes::key(x, y, prizes::BLUE))),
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
        Painter::Tiling(_) | Painter::Grille(_) => (SIDE, Wrap::Repeat),
        Painter::Facade(_) => (2 * SIDE, Wrap::Repeat),
        Painter::CutOut(_) => (SIDE, Wrap::Clamp),
    };
    Some(Texture::from_fn(side as usize, side as usize, [wrap; 2], |x, y| match painter {
        Painter::Tiling(paint) | Painter::Facade(paint) => Colour::from_rgb(paint(x as i32, y as i32)),
        Painter::CutOut(paint) | Painter::Grille(paint) => {
            paint(x as i32, y as i32).map_or(Colour::TRANSPARENT, Colour::from_rgb)
        }
    }))
}
