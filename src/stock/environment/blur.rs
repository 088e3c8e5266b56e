//! What a rough mirror shows: the light from all around, weighed by its GGX lobe.
//!
//! Random samples would miss a small sun or speckle it. So all light is summed, as Barnes and Hut sum
//! gravity: patches of sky are merged into ever larger ones, and the farther a patch lies from the
//! lobe's middle, the larger it may be.

use glam::Vec3;
use rayon::prelude::*;

use super::octahedron;
use crate::lanes::prelude::*;
use crate::lanes::{self, Float, LANES, Stored, vectorized};

/// A patch may be this wide for its distance.
const COARSENESS: f32 = 0.45;
/// About how many radians the square's side spans.
const SPAN: f32 = 3.6;

/// A piece of the sphere, and the light from it.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    /// Toward the middle of its light.
    pub direction: Vec3,
    pub solid_angle: f32,
    /// Radiance times solid angle.
    pub light: Vec3,
}

impl Patch {
    fn merged(parts: [Self; 4]) -> Self {
        let pull = |part: &Self| part.direction * (part.light.element_sum() + 1e-6 * part.solid_angle);
        Self {
            direction: parts.iter().map(pull).sum::<Vec3>().normalize_or(parts[0].direction),
            solid_angle: parts.iter().map(|part| part.solid_angle).sum(),
            light: parts.iter().map(|part| part.light).sum(),
        }
    }
}

/// Squares of patches. That of depth `d` has `2^d` to a side.
pub(super) struct Patches(Vec<Vec<Patch>>);

impl Patches {
    /// `sharp` is a square whose side is a power of two.
    pub fn new(sharp: &[Vec3]) -> Self {
        let side = sharp.len().isqrt();
        let texel = |x: usize, y: usize| {
            let (direction, length) = octahedron::point(x, y, side).normalize_and_length();
            let solid_angle = 4.0 / (side * side) as f32 / length.powi(3);
            Patch { direction, solid_angle, light: sharp[y * side + x] * solid_angle }
        };
        let mut squares = vec![halved(side, texel)];
        for side in (1..side.ilog2()).rev().map(|depth| 1 << depth) {
            squares.insert(0, halved(side, |x, y| squares[0][y * side + x]));
        }
        Self(squares)
    }

    pub fn at_depth(&self, depth: usize) -> &[Patch] {
        &self.0[depth]
    }

    /// A square of what a surface of this roughness reflects, face on.
    pub fn blurred(&self, side: usize, roughness: f32) -> Vec<Vec3> {
        let (alpha, mut square) = (roughness * roughness, vec![Vec3::ZERO; side * side]);
        square.par_chunks_mut(4 * side).enumerate().for_each_init(Vec::new, |patches, (band, rows)| {
            for left in (0..side).step_by(4) {
                let directions: [Vec3; LANES] = std::array::from_fn(|lane| {
                    octahedron::point(left + lane % 4, 4 * band + lane / 4, side).normalize()
                });
                let middle = directions.iter().sum::<Vec3>().normalize();
                let radius =
                    directions.iter().map(|direction| direction.distance(middle)).fold(0.0, f32::max);
                patches.clear();
                self.choose((0, 0, 0), &Lobe { middle, radius, width: (2.0 * alpha).min(0.4) }, patches);
                for (lane, light) in weigh(&directions, patches, alpha).into_iter().enumerate() {
                    rows[lane / 4 * side + left + lane % 4] = light;
                }
            }
        });
        square
    }

    fn choose(&self, (depth, x, y): (usize, usize, usize), lobe: &Lobe, chosen: &mut Vec<Patch>) {
        let patch = self.0[depth][(y << depth) + x];
        let least_distance = SPAN / COARSENESS / (1 << depth) as f32;
        let is_far = patch.direction.distance_squared(lobe.middle) > (least_distance + lobe.radius).powi(2);
        if is_far || least_distance < lobe.width || depth + 1 == self.0.len() {
            return chosen.push(patch);
        }
        (0..4).for_each(|part| self.choose((depth + 1, 2 * x + part % 2, 2 * y + part / 2), lobe, chosen));
    }
}

/// The lobes of a block of texels.
struct Lobe {
    middle: Vec3,
    /// How far from that their own middles lie.
    radius: f32,
    width: f32,
}

fn halved(side: usize, patch: impl Fn(usize, usize) -> Patch + Sync) -> Vec<Patch> {
    let corners = (0..side * side / 4)
        .into_par_iter()
        .with_min_len(1024)
        .map(|index| (2 * index % side, 2 * index / side * 2));
    corners
        .map(|(x, y)| Patch::merged([patch(x, y), patch(x + 1, y), patch(x, y + 1), patch(x + 1, y + 1)]))
        .collect()
}

fn weigh(directions: &[Vec3; LANES], patches: &[Patch], alpha: f32) -> [Vec3; LANES] {
    let [x, y, z] = [0, 1, 2].map(|axis| Stored(directions.map(|direction| direction[axis])));
    let [r, g, b] = vectorized!(simd => {
        let directions = lanes::Vec3::new(x.load(simd), y.load(simd), z.load(simd));
        let (mut light, mut total) = (lanes::Vec3::splat(simd, Vec3::ZERO), Float::splat(simd, 0.0));
        for patch in patches {
            let cosine = directions.dot(patch.direction);
            let spread = (1.0 - cosine).max(0.0).mul_add((1.0 - alpha * alpha) / 2.0, alpha * alpha);
            let weight = cosine.max(0.0) / (spread * spread);
            light = lanes::Vec3::splat(simd, patch.light).mul_add(weight, light);
            total = weight.mul_add(patch.solid_angle, total);
        }
        let light = light / total;
        [light.x.to_array(), light.y.to_array(), light.z.to_array()]
    });
    std::array::from_fn(|lane| Vec3::new(r[lane], g[lane], b[lane]))
}
