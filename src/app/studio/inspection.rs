//! The fragments of one pixel, in words and as outlines.

use glam::IVec2;

use crate::app::theme::{ACCENT, TEXT};
use crate::frame::{Colour, DepthScale, Fragment, Primitive, Source};
use crate::view::marks::{Mark, Stroke};
use crate::view::text::Line;

/// How many of a pixel's fragments are listed, and how many outlined.
const MOST_LISTED: usize = 200;
const MOST_OUTLINED: usize = 8;
pub const MARKER: Colour = Colour::hex(0xff2d95);

pub struct Inspection {
    pub pixel: IVec2,
    pub fragments: Vec<Fragment>,
    pub scale: DepthScale,
    pub is_tested: bool,
}

impl Inspection {
    pub fn heading(&self) -> String {
        let (IVec2 { x, y }, count) = (self.pixel, self.fragments.len());
        format!("Pixel {x}, {y}: {count} fragment{}", if count == 1 { "" } else { "s" })
    }

    /// Each fragment's colour, and a line that says what it is, how it compared, and what became of it.
    pub fn lines(&self) -> impl Iterator<Item = (Colour, Line)> {
        let shown = self.shown();
        self.fragments.iter().enumerate().take(MOST_LISTED).map(move |(index, fragment)| {
            let [new, stored] = [fragment.nearness, fragment.stored].map(|depth| self.scale.distance(depth));
            let comparison = match (self.is_tested, fragment.won) {
                (false, _) => "replaces",
                (true, true) => "<",
                (true, false) if new == stored => "=",
                (true, false) => ">",
            };
            let stored = if stored.is_finite() { format!("stored {stored:.3}") } else { "empty".into() };
            let (fate, ink) = match fragment.won {
                true if shown == Some(index) => ("shows", ACCENT),
                true => ("painted over", TEXT),
                false => ("hidden", TEXT),
            };
            (
                fragment.colour,
                (format!("{}: {new:.3} {comparison} {stored}, {fate}", self.name(fragment)), ink),
            )
        })
    }

    /// The triangle that shows, over dashed outlines of the others.
    pub fn outlines(&self) -> Vec<Mark> {
        let outline = |fragment: &Fragment, colour, stroke| {
            fragment
                .primitive
                .map_or(Vec::new(), |primitive| Mark::outline(&primitive.corners, colour, stroke))
        };
        let shown = self.shown();
        let others = self.fragments.iter().enumerate().filter(|&(index, _)| Some(index) != shown);
        let others =
            others.take(MOST_OUTLINED).map(|(_, other)| outline(other, Colour::WHITE, Stroke::Dashed));
        others
            .chain(shown.map(|index| outline(&self.fragments[index], MARKER, Stroke::Solid)))
            .flatten()
            .collect()
    }

    fn shown(&self) -> Option<usize> {
        self.fragments.iter().rposition(|fragment| fragment.won)
    }

    /// Its mesh is named only where the fragments are not all of the first.
    fn name(&self, fragment: &Fragment) -> String {
        let kind = match fragment.source {
            Source::Triangle => "triangle",
            Source::Line => "line",
            Source::Point => "point",
            Source::Ray(what) => what,
        };
        let Some(Primitive { draw, instance, number, .. }) = fragment.primitive else { return kind.into() };
        let all = || self.fragments.iter().filter_map(|fragment| fragment.primitive);
        let mesh = match (all().any(|other| other.draw > 0), all().any(|other| other.instance > 0)) {
            (false, false) => String::new(),
            (true, false) => format!(" of mesh {}", draw + 1),
            (false, true) => format!(" of mesh {}", instance + 1),
            (true, true) => format!(" of mesh {}.{}", draw + 1, instance + 1),
        };
        format!("{kind} {}{mesh}", number + 1)
    }
}
