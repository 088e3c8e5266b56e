//! Smooth random fields, after Perlin's gradient noise.

use glam::{IVec2, Vec2};

#[derive(Clone, Copy)]
pub(super) struct Noise {
    seed: u32,
    /// It repeats after this many units: a power of two.
    period: i32,
}

impl Noise {
    /// One of a seed's many fields.
    pub fn new(seed: u64, field: u32) -> Self {
        let seed =
            (seed.wrapping_add(u64::from(field) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        Self { seed, period: 1 << 20 }
    }

    pub fn repeating(self, period: i32) -> Self {
        Self { period, ..self }
    }

    /// From 0 to 1, and unlike its neighbours.
    pub fn at_corner(self, corner: IVec2) -> f32 {
        (self.hash(corner) >> 8) as f32 / (1 << 24) as f32
    }

    /// From about -1 to 1, with features about a unit wide.
    pub fn at(self, point: Vec2) -> f32 {
        let (corner, within) = (point.floor().as_ivec2(), point - point.floor());
        let slope = |x, y| {
            let [a, b, ..] = self.hash(corner + IVec2::new(x, y)).to_be_bytes();
            (Vec2::new(a.into(), b.into()) / 64.0 - 2.0).dot(within - IVec2::new(x, y).as_vec2())
        };
        let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
        let row = |y| slope(0, y) + (slope(1, y) - slope(0, y)) * ease.x;
        let (near, far) = (row(0), row(1));
        near + (far - near) * ease.y
    }

    /// Ever finer noise, each `roughness` times as strong as the last, and each bent by `shape`.
    pub fn layers(self, point: Vec2, count: u32, roughness: f32, shape: impl Fn(f32) -> f32) -> f32 {
        let layer = |layer: u32| {
            let finer = Self { seed: self.seed.wrapping_add(layer), period: self.period << layer };
            shape(finer.at(point * (1 << layer) as f32 + 0.37 * layer as f32)) * roughness.powi(layer as i32)
        };
        (0..count).map(layer).sum()
    }

    /// The usual sum of layers.
    pub fn cloudy(self, point: Vec2, count: u32) -> f32 {
        self.layers(point, count, 0.5, |value| value)
    }

    fn hash(self, corner: IVec2) -> u32 {
        let [x, y] = (corner & (self.period - 1)).as_uvec2().to_array();
        let bits =
            x.wrapping_mul(0x85eb_ca6b) ^ y.wrapping_mul(0xc2b2_ae35) ^ self.seed.wrapping_mul(0x27d4_eb2f);
        let bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        (bits ^ bits >> 13).wrapping_mul(0x297a_2d39)
    }
}
