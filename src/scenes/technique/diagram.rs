//! Lines over the picture that show what became of each triangle before it was filled.

use glam::Vec2;

use super::Precision;
use super::face::Face;
use crate::frame::Colour;
use crate::raster::Cull;
use crate::reference::clip_to_near_plane;
use crate::view::marks::{Mark, Stroke, on_screen};

const BACK: Colour = Colour::hex(0x10306a);
const CUT: Colour = Colour::hex(0x5af0ff);

/// Outlines every face, hidden or not, and counts those that are culled.
pub(super) fn x_ray(faces: &[Face], cull: Cull, marks: &mut Vec<Mark>) -> String {
    for (is_front, colour, stroke) in [(false, BACK, Stroke::Dashed), (true, Colour::WHITE, Stroke::Solid)] {
        for face in faces.iter().filter(|face| face.is_front == is_front) {
            marks.extend(Mark::outline(&face.primitive.corners, colour, stroke));
        }
    }
    let backs = faces.iter().filter(|face| !face.is_front).count();
    let culled = faces.iter().filter(|face| face.is_culled(cull)).count();
    format!("{} triangles: {backs} face away (dashed), {culled} are culled", faces.len())
}

/// Outlines what is left of the front faces that the near plane cuts, and the cut itself.
pub(super) fn near_cut(
    faces: &[Face],
    precision: &Precision,
    size: Vec2,
    marks: &mut Vec<Mark>,
) -> Option<String> {
    let (near, mut cuts, mut pieces) = (precision.near()?, Vec::new(), 0);
    for face in faces.iter().filter(|face| face.clip.iter().any(|corner| corner.z < 0.0)) {
        let polygon = clip_to_near_plane(face.clip);
        for last in 2..polygon.len() {
            let piece = [0, last - 1, last].map(|corner| on_screen(polygon[corner].0, size));
            if face.is_front {
                marks.extend(Mark::outline(&piece, Colour::WHITE, Stroke::Thin));
            }
            pieces += 1;
        }
        // A new corner is a mixture of two old ones.
        let mut new = polygon.iter().filter(|(_, weights)| weights.max_element() < 1.0);
        let ends =
            new.next().zip(new.next()).map(|(from, to)| [from.0, to.0].map(|end| on_screen(end, size)));
        cuts.extend(ends.and_then(|ends| Mark::segment(ends, CUT, Stroke::Bold)));
    }
    let count = cuts.len();
    marks.extend(cuts);
    (count > 0).then(|| format!("The near plane at {near:.2} cuts {count} triangles, which leaves {pieces}"))
}
