//! The choices of how a level is shown, and what they mean for its surfaces and characters.

use rayon::prelude::*;

use crate::frame::{Colour, DrawMode, Frame, Lettering};
use crate::raycast::Surfaces;
use crate::scenes::{Shot, choice};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MapSize {
    Off,
    Small,
    Large,
}
choice!(MapSize { Off: "off", Small: "on", Large: "large" });

/// When to show the clock and what the player holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Auto,
    On,
    Off,
}
choice!(Status { Auto: "auto", On: "on", Off: "off" });

/// What picks the city's characters.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Characters {
    Brightness,
    Distance,
}
choice!(Characters { Brightness: "brightness", Distance: "distance" });

pub(super) struct Looks {
    pub textures: bool,
    pub map: MapSize,
    pub status: Status,
    /// Only the city has the choice.
    pub characters: Option<Characters>,
}

impl Looks {
    pub const USUAL: Self =
        Self { textures: true, map: MapSize::Off, status: Status::Auto, characters: None };

    pub fn surfaces(&self, shot: &Shot) -> Surfaces {
        match (shot.mode, self.characters) {
            (DrawMode::Wireframe, _) => Surfaces::Wireframe,
            (DrawMode::Normals, _) => Surfaces::Normals,
            (_, None) if shot.for_ascii => Surfaces::Hues,
            (_, Some(Characters::Distance)) if shot.for_ascii => Surfaces::Compass,
            _ if !self.textures => Surfaces::Flat,
            _ if shot.for_ascii => Surfaces::Stark,
            _ => Surfaces::Textured,
        }
    }

    pub fn lettering(&self) -> Lettering {
        match self.characters {
            None => Lettering::Distance(12.0),
            Some(Characters::Distance) => Lettering::Distance(50.0),
            Some(Characters::Brightness) => Lettering::Brightness,
        }
    }
}

/// Darkens walls and brightens windows, so that they get characters from opposite ends of the ramp.
pub(super) fn raise_contrast(frame: &mut Frame) {
    frame.colours_mut().par_iter_mut().with_min_len(2048).for_each(|pixel| {
        let rgb = Colour(*pixel).rgb();
        let (level, gain) = (rgb.max_element(), 0.25 + 1.6 * rgb.max_element());
        *pixel = Colour::from_rgb(rgb * gain.min(1.0 / level)).0;
    });
}
