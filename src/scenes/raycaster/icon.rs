//! A level's pictures, drawn flat on the map and in the pocket.

use glam::Vec2;

use crate::frame::Colour;
use crate::raycast::atlas::{Atlas, Slot};
use crate::view::pen::{Area, Pen};

impl Pen<'_> {
    /// A picture whose longer side is `side`.
    pub(super) fn icon(&mut self, atlas: &Atlas, picture: Slot, centre: Vec2, side: f32) {
        let size = atlas.outline(picture).proportions * side;
        self.paint(Area::around(centre, side / 2.0), |pixel| {
            let point = (pixel - centre) / size;
            let texel = atlas.texel(picture, point + 0.5, 1.0 / side).0;
            let alpha = if point.abs().max_element() < 0.5 { texel >> 24 } else { 0 };
            (Colour::hex(texel & 0xff_ffff), alpha as f32 / 255.0)
        });
    }
}
