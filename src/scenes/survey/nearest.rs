//! The primitive that is nearest to a point.

use glam::DVec3;

use super::search::{Cuboid, Search};
use crate::model::Pose;

/// A point on a triangle, a line or a point, in the model's space.
#[derive(Clone, Copy)]
pub struct Hit {
    pub point: DVec3,
    pub mesh: usize,
    /// In the order of [`Mesh::primitives`](crate::Mesh::primitives).
    pub number: usize,
    pub corners: [DVec3; 3],
}

/// The nearest place on anything that is drawn, if that is within `reach`.
pub fn nearest(pose: &Pose, to: DVec3, reach: f64) -> Option<Hit> {
    let gap = |Cuboid { centre, halves }| {
        Some(((to - centre).abs() - halves.abs() * DVec3::ONE).max(DVec3::ZERO).length())
            .filter(|&gap| gap <= reach)
    };
    let (mut best, mut least) = (None, reach);
    for patch in Search::new(pose, gap) {
        if patch.distance > least {
            break;
        }
        for (number, corners) in patch.primitives() {
            let point = on_triangle(corners, to);
            if point.distance(to) < least {
                (best, least) =
                    (Some(Hit { point, mesh: patch.mesh_number, number, corners }), point.distance(to));
            }
        }
    }
    best
}

/// Lines and points, which repeat a corner, have only edges.
fn on_triangle([a, b, c]: [DVec3; 3], to: DVec3) -> DVec3 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, end)| (end - from).cross(to - from).dot(normal) > 0.0) {
        return to - normal * (to - a).dot(normal);
    }
    let on_edges = edges.map(|(from, end)| {
        let (along, length) = ((end - from).normalize_or_zero(), from.distance(end));
        from + along * (to - from).dot(along).clamp(0.0, length)
    });
    on_edges
        .into_iter()
        .fold(a, |best, point| if point.distance(to) < best.distance(to) { point } else { best })
}
