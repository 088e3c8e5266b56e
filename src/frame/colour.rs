//! One pixel's colour.

use std::fmt;
use std::str::FromStr;

use glam::{Vec3, Vec4};

/// A colour as the frame stores it: `0xAARRGGBB`, as displayed, with the alpha multiplied in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    /// Nothing at all.
    pub const TRANSPARENT: Self = Self(0);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xff_ffff);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self(0xff00_0000 | rgb)
    }

    /// An opaque colour from red, green and blue, each 0 to 1.
    pub fn from_rgb(rgb: Vec3) -> Self {
        let [r, g, b] = (rgb * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        Self(u32::from_be_bytes([255, r, g, b]))
    }

    /// From red, green, blue and straight alpha, as image files hold them.
    #[inline]
    pub fn from_rgba8([r, g, b, a]: [u8; 4]) -> Self {
        let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
        Self(u32::from_be_bytes([a, scale(r), scale(g), scale(b)]))
    }

    /// To red, green, blue and straight alpha.
    #[inline]
    pub fn to_rgba8(self) -> [u8; 4] {
        let [a, r, g, b] = self.0.to_be_bytes();
        if a == 0 || a == 255 {
            return [r, g, b, a];
        }
        let scale =
            |channel: u8| ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8;
        [scale(r), scale(g), scale(b), a]
    }

    /// Red, green and blue, each 0 to 1, as they look over black.
    #[inline]
    pub fn rgb(self) -> Vec3 {
        let [_, r, g, b] = self.0.to_be_bytes().map(f32::from);
        Vec3::new(r, g, b) / 255.0
    }

    /// Red, green, blue and straight alpha, each 0 to 1.
    pub fn rgba(self) -> Vec4 {
        Vec4::from_array(self.to_rgba8().map(f32::from)) / 255.0
    }
}

/// From an sRGB colour to the light that it stands for.
pub(crate) fn linear(colour: Vec3) -> Vec3 {
    colour.map(|c| if c <= 0.040_45 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}

/// From light to the sRGB colour that displays it.
pub(crate) fn displayed(light: Vec3) -> Vec3 {
    light.map(|c| if c <= 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 })
}

/// The text is not a colour.
#[derive(Debug, thiserror::Error)]
#[error("expected six hex digits such as ff8040")]
pub struct NotAColour;

impl FromStr for Colour {
    type Err = NotAColour;

    /// Reads `RRGGBB` or `#RRGGBB`.
    fn from_str(text: &str) -> Result<Self, NotAColour> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        if digits.len() != 6 || digits.starts_with('+') {
            return Err(NotAColour);
        }
        u32::from_str_radix(digits, 16).map(Self::hex).map_err(|_| NotAColour)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:06x}", self.0 & 0xff_ffff)
    }
}
