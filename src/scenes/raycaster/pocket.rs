//! Icons of what the player holds, along the bottom of the picture.

use glam::{IVec2, Vec2};

use super::symbol::{GROUND, Symbol};
use crate::frame::Frame;
use crate::raycast::{Level, Role};
use crate::view::pen::{Area, Pen};

/// Beyond so many, treasures are only counted.
const MOST_TREASURES: usize = 12;

pub(super) fn draw(frame: &mut Frame, level: &Level) {
    let side = (frame.size().min_element() / 16.0).floor();
    let held = |is_key| {
        level.things.held().map(|thing| thing.1).filter(move |it| matches!(it.role, Role::Key(_)) == is_key)
    };
    let mut treasures: Vec<_> = held(false).take(MOST_TREASURES).collect();
    treasures.sort_by_key(|treasure| treasure.texture.0);
    let (mut centre, mut placed) = (Vec2::new(0.3 * side, frame.size().y - side), Vec::new());
    for sprite in held(true).chain(treasures) {
        // Things of one kind overlap, like a heap.
        let is_first_of_kind = placed.last().is_none_or(|&(texture, _)| texture != sprite.texture);
        centre.x += side * if is_first_of_kind { 0.9 } else { 0.4 };
        placed.push((sprite.texture, centre));
    }
    if placed.is_empty() || side < 6.0 {
        return;
    }
    let (mut pen, reach) = (Pen::new(frame), 0.65 * side);
    let start = IVec2::new((placed[0].1.x - reach) as i32, (centre.y - reach) as i32);
    pen.fill(Area { start, end: (centre + reach).as_ivec2() }, GROUND, 0.7);
    for (texture, centre) in placed {
        Symbol::Icon(texture).draw(&mut pen, &level.atlas, centre, 0.9 * side);
    }
}
