//! The pixels inside a section's contours.

use glam::DVec3;

use super::stage::Stage;
use crate::scenes::survey::Contour;

/// The runs of pixels that the closed contours wind around.
pub(super) fn spans(contours: &[Contour], stage: &Stage) -> Vec<(usize, std::ops::Range<usize>)> {
    let mut crossings = Vec::new();
    for contour in contours.iter().filter(|contour| contour.is_closed()) {
        let corners =
            before_eye(contour.points.iter().map(|&point| stage.project(point).as_dvec3()).collect());
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let first_past = |edge: f64, size: f32| (edge - 0.5).ceil().clamp(0.0, size.into()) as usize;
            for y in first_past(from.y.min(to.y), stage.size.y)..first_past(from.y.max(to.y), stage.size.y) {
                let x = from.x + (to.x - from.x) * (y as f64 + 0.5 - from.y) / (to.y - from.y);
                crossings.push((y, first_past(x, stage.size.x), if to.y > from.y { 1 } else { -1 }));
            }
        }
    }
    crossings.sort_unstable();
    let mut winding = 0i32;
    let inside = crossings.windows(2).filter(|pair| {
        winding += pair[0].2;
        winding != 0 && pair[0].0 == pair[1].0
    });
    inside.map(|pair| (pair[0].0, pair[0].1..pair[1].1)).collect()
}

/// The pixels of a polygon's corners, once what is behind the eye has been cut off.
fn before_eye(corners: Vec<DVec3>) -> Vec<glam::DVec2> {
    let least = 1e-6 * corners.iter().map(|corner| corner.z).fold(f64::MIN_POSITIVE, f64::max);
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        kept.extend((from.z >= least).then_some(from));
        kept.extend(
            ((from.z >= least) != (to.z >= least)).then(|| from.lerp(to, (least - from.z) / (to.z - from.z))),
        );
    }
    kept.into_iter().map(|corner| corner.truncate() / corner.z).collect()
}
