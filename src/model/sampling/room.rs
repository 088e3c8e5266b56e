//! The shapes that samples are drawn as. They keep to their branch's box, so as not to poke through a neighbour.

use glam::Vec3;

use super::sample::Sample;

/// By this share of a cell a surface's patch grows, to overlap neighbours that do not lie in quite its plane.
const OVERLAP: f32 = 0.25;
/// One that is truly flat needs only enough to cover rounding.
const LEAST_OVERLAP: f32 = 0.02;
/// A narrow one grows by at most so many times that share of its own width.
const MOST_GROWTH: f32 = 1.5;
/// A wire's back lies wholly behind its front, and flat patches do not. Where backs show, the roundest are drawn at
/// this share of their area.
const ROUNDEST: f32 = 0.7;
/// A patch is cut off at a wall only if it meets it this steeply.
const LEAST_SLOPE: f32 = 0.3;
/// One that faces the wall by this cosine is moved in.
const ALONG_WALL: f32 = 0.9;
/// A box is flat if it is thinner than this, in sides of a flake.
const FLAT_BELOW: f32 = 1.2;

/// Where a branch's samples are drawn.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// Of a cell.
    pub side: f32,
    /// Half of each side of the branch's box, whose middle is at zero.
    half: Vec3,
    /// The axis on which flakes do not fit. Flattened, they would hide less at a slant and catch other light, so they
    /// stick out, and are [given depths](crate::mesh::Role::Layer) that do not.
    pub flat: Option<usize>,
}

impl Room {
    pub fn new(side: f32, half: Vec3, flake_area: f32) -> Self {
        let is_flat = 2.0 * half.min_element() < FLAT_BELOW * flake_area.sqrt();
        Self { side, half, flat: is_flat.then(|| half.min_position()) }
    }

    /// Whether a flake needs the room that [`flat`](Self::flat) gives it.
    pub fn is_too_flat_for(&self, flake: &Sample) -> bool {
        self.flat.is_some_and(|axis| reach(flake.square())[axis] > self.half[axis] + 0.05 * self.side)
    }

    /// Three corners of a square, which is moved into the box, and squashed if it does not fit.
    pub fn flake(&self, flake: &Sample) -> [Vec3; 3] {
        let (sides @ [along, across], mut half) = (flake.square(), self.half);
        if let Some(axis) = self.flat {
            half[axis] = f32::INFINITY;
        }
        let reach = reach(sides);
        let squash = Vec3::select(reach.cmpgt(half), half / reach, Vec3::ONE);
        let play = (half - reach).max(Vec3::ZERO);
        around(flake.centre().max(-play).min(play), [along * squash, across * squash])
    }

    /// Three corners of a parallelogram that overlaps its neighbours.
    pub fn patch(&self, patch: &Sample, shows_back: bool) -> [Vec3; 3] {
        let [a, b, c] = patch.corners;
        let overlap =
            (OVERLAP * (1.0 - patch.bulge.max(0.0))).min(LEAST_OVERLAP + 2.0 * patch.slack / self.side);
        let grown = |edge: Vec3| edge * (1.0 + overlap * (self.side / edge.length()).min(MOST_GROWTH));
        let [along, across] = [b - a, c - a].map(grown);
        let roundness = if shows_back { patch.bulge.max(0.0).powi(4) } else { 0.0 };
        let fit = (ROUNDEST * patch.area / (along.length() * across.length())).min(1.0).powf(roundness / 2.0);
        let sides @ [along, across] = [along * fit, across * fit];
        // On a bulge, all that a patch has beyond its own area would stand out from the surface. It sinks to make up.
        let spare = (along.length() * across.length()).sqrt() - patch.area.sqrt();
        let sunk = patch.centre() - patch.facing() * (spare.max(0.0) * patch.bulge);
        let (centre, [along, across]) = self.squared_to_wall(sunk, sides, patch.bulge.abs());
        let (centre, along) = self.trimmed(centre, along, across);
        let (centre, across) = self.trimmed(centre, across, along);
        // What is left outside lies along its wall.
        let play = (self.half - reach([along, across])).max(Vec3::ZERO);
        let is_along = patch.facing().abs().cmpgt(Vec3::splat(ALONG_WALL));
        around(Vec3::select(is_along, centre.max(-play).min(play), centre), [along, across])
    }

    /// Shears a parallelogram until one side runs along the wall that it crosses most, where it can then be cut.
    fn squared_to_wall(&self, centre: Vec3, mut sides: [Vec3; 2], bulge: f32) -> (Vec3, [Vec3; 2]) {
        let is_steep = steep(sides[0]) | steep(sides[1]);
        let outside = Vec3::select(is_steep, centre.abs() + reach(sides) - self.half, Vec3::ZERO);
        let axis = outside.max_position();
        if outside[axis] > 0.0 {
            let first = usize::from(sides[1][axis].abs() > sides[0][axis].abs());
            let shear = sides[1 - first][axis] / sides[first][axis];
            sides[1 - first] -= sides[first] * shear;
            sides[first] *= 1.0 + shear.abs() * (1.0 - bulge);
        }
        (centre, sides)
    }

    /// A parallelogram's centre and its side `along`, without the ends that lie wholly outside the box.
    fn trimmed(&self, centre: Vec3, along: Vec3, across: Vec3) -> (Vec3, Vec3) {
        let (room, ahead) = (self.half + across.abs() / 2.0, centre * along.signum());
        let share = |room: Vec3| {
            Vec3::select(steep(along), room / along.abs(), Vec3::ONE).min_element().clamp(0.0, 0.5)
        };
        let (back, forth) = (share(room + ahead), share(room - ahead));
        (centre + along * (forth - back) / 2.0, along * (back + forth))
    }
}

/// The axes whose walls a side meets steeply.
fn steep(side: Vec3) -> glam::BVec3 {
    side.abs().cmpgt(Vec3::splat(LEAST_SLOPE * side.length()))
}

/// How far a parallelogram reaches from its centre along each axis.
fn reach([along, across]: [Vec3; 2]) -> Vec3 {
    (along.abs() + across.abs()) / 2.0
}

pub(super) fn around(centre: Vec3, [along, across]: [Vec3; 2]) -> [Vec3; 3] {
    let corner = centre - (along + across) / 2.0;
    [corner, corner + along, corner + across]
}
