//! The connected pieces of a surface, and which of them are inside out.

use glam::Vec3;

use crate::mesh::Bounds;

/// Triangles that are joined by edges.
pub(super) struct Shell {
    /// Which of the surface's meshes has its first triangle.
    pub mesh: usize,
    /// The sum of the signed pyramids from `apex` to each face.
    six_volumes: f64,
    apex: Vec3,
    bounds: Bounds,
}

impl Shell {
    pub fn new(mesh: usize, apex: Vec3) -> Self {
        Self { mesh, six_volumes: 0.0, apex, bounds: Bounds { min: apex, max: apex } }
    }

    #[inline]
    pub fn add(&mut self, corners: [Vec3; 3]) {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.apex.as_dvec3());
        self.six_volumes += a.dot(b.cross(c));
        self.bounds = self.bounds.union(Bounds::around(corners));
    }

    /// Signed, and of use only if it is closed.
    pub fn volume(&self) -> f64 {
        self.six_volumes / 6.0
    }

    /// A sheet with two sides has none, give or take rounding.
    fn has_volume(&self) -> bool {
        self.volume().abs() > 1e-9 * f64::from(self.bounds.size().max_element()).powi(3)
    }
}

/// Of closed shells, those that face inward and are no solid's hollow.
pub(super) fn inside_out(shells: &[Shell]) -> Vec<&Shell> {
    let (solids, mut hollows): (Vec<_>, Vec<_>) =
        shells.iter().filter(|shell| shell.has_volume()).partition(|shell| shell.volume() > 0.0);
    let strays = outside(&mut hollows, &solids);
    // Hollows that take away more than there is cannot all be hollows.
    let is_negative = hollows.iter().chain(&solids).map(|shell| shell.volume()).sum::<f64>() < 0.0;
    if strays.is_empty() && is_negative { hollows } else { strays }
}

/// The hollows that lie within no solid's bounds. Halving them spares trying every pair.
fn outside<'a>(hollows: &mut [&'a Shell], solids: &[&Shell]) -> Vec<&'a Shell> {
    let Some(Bounds { min, max }) = hollows.iter().map(|shell| shell.bounds).reduce(Bounds::union) else {
        return Vec::new();
    };
    let reaches =
        |solid: &Shell, low, high| solid.bounds.min.cmple(low).all() && solid.bounds.max.cmpge(high).all();
    if solids.iter().any(|solid| reaches(solid, min, max)) {
        return Vec::new();
    }
    // Whatever holds a hollow starts no later than the last of them, and ends no sooner than the first.
    let low = hollows.iter().fold(min, |low, shell| low.max(shell.bounds.min));
    let high = hollows.iter().fold(max, |high, shell| high.min(shell.bounds.max));
    let near: Vec<_> = solids.iter().copied().filter(|solid| reaches(solid, low, high)).collect();
    if near.is_empty() {
        return hollows.to_vec();
    }
    let (axis, half) = ((low - min).max(max - high).max_position(), hollows.len() / 2);
    hollows.select_nth_unstable_by(half, |a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
    let (lower, upper) = hollows.split_at_mut(half);
    [outside(lower, &near), outside(upper, &near)].concat()
}
