//! An island of hills, lakes and mountains, on a grid of square plots. Lengths are metres, and the sea is at 0.

use glam::{DAffine3, DVec3, FloatExt, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};
use rayon::prelude::*;

use super::light::SUN_SLOPE;
use super::noise::Noise;
use super::stands::{Kind, MIXTURES};
use crate::mesh::Geometry;

/// The side of a plot.
pub(super) const PLOT: f32 = 125.0;
/// Heights are whole steps above this.
pub(super) const SEA_BED: f32 = -48.0;
pub(super) const HEIGHT_STEP: f32 = 0.125;
/// Where the woods give way to pasture and rock.
pub(super) const TREE_LINE: f32 = 760.0;
/// The same share of the grid is dry for every seed, so that each has about as many trees.
const DRY_SHARE: f32 = 0.47;

pub(super) struct Land {
    /// How many corners of plots there are along a side.
    pub side: usize,
    seed: u64,
    heights: Vec<f32>,
    is_wooded: Vec<bool>,
}

impl Land {
    pub fn new(seed: u64, kilometres: u32) -> Self {
        let side = (kilometres as f32 * 1000.0 / PLOT) as usize + 1;
        let mut land = Self { side, seed, heights: Vec::new(), is_wooded: Vec::new() };
        let relief = land.for_each_corner(|corner| land.relief(land.position(corner)));
        let mut sorted = relief.clone();
        let shore = ((1.0 - DRY_SHARE) * sorted.len() as f32) as usize;
        let sea = *sorted.select_nth_unstable_by(shore, f32::total_cmp).1;
        land.heights = land.for_each_corner(|corner| {
            let (point, above) = (land.position(corner), relief[land.index(corner)] - sea);
            let is_rim = corner.min_element() == 0 || corner.max_element() == side as i32 - 1;
            let height =
                if is_rim { SEA_BED } else { above + land.mountains(point) * above.smoothstep(20.0, 420.0) };
            (height.clamp(SEA_BED, 1990.0) / HEIGHT_STEP).round() * HEIGHT_STEP
        });
        land.is_wooded = land.for_each_corner(|corner| {
            let (point, height) = (land.position(corner), land.height(corner));
            let clearing = land.noise(4).layers(point / 1500.0, 4, 0.65, |value| value);
            height > 4.0
                && height < TREE_LINE - 170.0 * clearing
                && clearing < 0.62
                && land.normal(corner).y > 0.74
        });
        land
    }

    /// How far the land reaches from its middle.
    pub fn reach(&self) -> f32 {
        (self.side - 1) as f32 * PLOT / 2.0
    }

    fn noise(&self, field: u32) -> Noise {
        Noise::new(self.seed, field)
    }

    /// Hills that sink toward the rim, with winding valleys.
    fn relief(&self, point: Vec2) -> f32 {
        let bend =
            Vec2::new(self.noise(0).cloudy(point / 5000.0, 2), self.noise(1).cloudy(point / 5000.0, 2));
        let (bent, out) =
            (point + bend * 900.0, (point / self.reach()).abs().powf(2.6).element_sum().powf(1.0 / 2.6));
        let (broad, hills) = (
            self.noise(2).cloudy(bent / 9000.0, 2),
            self.noise(3).layers(bent / 2300.0, 4, 0.42, |value| value),
        );
        let valley = 1.0 - self.noise(5).at(bent / 7500.0).abs().smoothstep(0.0, 0.3);
        let relief = 130.0 * broad + 115.0 * hills - 165.0 * valley - 520.0 * out.smoothstep(0.62, 1.05);
        relief * (self.reach() / 6000.0).min(1.0)
    }

    fn mountains(&self, point: Vec2) -> f32 {
        let range = (self.noise(6).at(point / 11000.0) + 0.6 - 0.9 * point.length() / self.reach())
            .smoothstep(-0.05, 0.6);
        let ridges = self.noise(7).layers(point / 4200.0, 5, 0.52, |value| (1.0 - value.abs()).powi(2));
        800.0 * range * ridges
    }

    pub fn for_each_corner<T: Send>(&self, value: impl Fn(IVec2) -> T + Sync) -> Vec<T> {
        let corner = |index: usize| ivec2((index % self.side) as i32, (index / self.side) as i32);
        (0..self.side * self.side)
            .into_par_iter()
            .with_min_len(1024)
            .map(|index| value(corner(index)))
            .collect()
    }

    fn index(&self, corner: IVec2) -> usize {
        let corner = corner.clamp(IVec2::ZERO, IVec2::splat(self.side as i32 - 1));
        corner.y as usize * self.side + corner.x as usize
    }

    /// A corner's `x` and `z`.
    pub fn position(&self, corner: IVec2) -> Vec2 {
        corner.as_vec2() * PLOT - self.reach()
    }

    pub fn height(&self, corner: IVec2) -> f32 {
        self.heights[self.index(corner)]
    }

    pub fn is_wooded(&self, corner: IVec2) -> bool {
        self.is_wooded[self.index(corner)]
    }

    fn normal(&self, corner: IVec2) -> Vec3 {
        let fall = |step: IVec2| self.height(corner - step) - self.height(corner + step);
        Vec3::new(fall(IVec2::X), 2.0 * PLOT, fall(IVec2::Y)).normalize()
    }

    /// The height of the ground or the water.
    pub fn surface_under(&self, point: DVec3) -> f64 {
        let place = (point.xz() + f64::from(self.reach())).as_vec2() / PLOT;
        let place = place.clamp(Vec2::ZERO, Vec2::splat(self.side as f32));
        let (plot, within) = (place.as_ivec2(), place.fract());
        let tilt = self.tilt(plot, within.element_sum() > 1.0);
        tilt.transform_point3((within * PLOT).extend(0.0).xzy().into()).y.max(0.0)
    }

    /// Lays a flat plot on one of the two triangles of a plot of the land. It is sheared, so trees stay upright.
    pub fn tilt(&self, plot: IVec2, is_far_half: bool) -> DAffine3 {
        let [near, across, down, far] =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| f64::from(self.height(plot + step)));
        let (start, position) =
            (if is_far_half { across + down - far } else { near }, self.position(plot).as_dvec2());
        let [x, z] = [across - start, down - start].map(|rise| rise / f64::from(PLOT));
        DAffine3::from_cols(
            DVec3::X.with_y(x),
            DVec3::Y,
            DVec3::Z.with_y(z),
            DVec3::new(position.x, start, position.y),
        )
    }

    /// What grows on the plot that starts at a corner.
    pub fn kind(&self, plot: IVec2) -> Kind {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| plot + step);
        let (height, chance) = (self.height(plot), |field| self.noise(field).at_corner(plot));
        let is_mild = corners.iter().all(|&corner| (2.0..TREE_LINE + 60.0).contains(&self.height(corner)));
        let coldness =
            height / 420.0 + 0.75 * self.noise(8).cloudy(self.position(plot) / 2100.0, 3) + 0.5 * chance(9)
                - 0.3;
        let mixture = ((coldness * 2.4).max(0.0) as usize).min(MIXTURES - 1);
        Kind::new(corners.map(|corner| self.is_wooded(corner)), is_mild, mixture, chance(10))
    }

    /// How much sun reaches a corner past the hills and the clouds, from 0 to 1. It shines from -x.
    pub fn sunlight(&self, corner: IVec2) -> f32 {
        let rise = |steps: i32| {
            (self.height(corner - IVec2::X * steps).max(0.0) - self.height(corner).max(0.0))
                / (steps as f32 * PLOT)
        };
        let skyline = (1..32).map(rise).fold(0.0, f32::max);
        let cloud = self.noise(11).cloudy(self.position(corner) / 2600.0, 3).smoothstep(0.35, 0.75);
        let inland = (1.0 - self.position(corner).abs().max_element() / self.reach()).smoothstep(0.0, 0.2);
        // Trees shade one another less on a slope that faces the sun.
        let aspect =
            (0.82 - 1.3 * self.normal(corner).x * f32::from(self.height(corner) > 0.0)).clamp(0.45, 1.0);
        aspect * (1.0 - skyline.smoothstep(SUN_SLOPE - 0.14, SUN_SLOPE + 0.04)) * (1.0 - 0.6 * cloud * inland)
    }

    /// How far autumn has come at a corner, from 0 to 1.
    pub fn autumn(&self, corner: IVec2) -> f32 {
        let patches = self.noise(12).layers(self.position(corner) / 2400.0, 4, 0.6, |value| value);
        (patches + self.height(corner) / 900.0).smoothstep(-0.85, 1.25)
    }

    /// The ground, but for what lies deep under water.
    pub fn ground(&self) -> Geometry {
        let plots = (0..self.side as i32 - 1)
            .flat_map(|row| (0..self.side as i32 - 1).map(move |column| ivec2(column, row)));
        let corners = |plot| {
            [IVec2::ZERO, IVec2::Y, IVec2::X, IVec2::X, IVec2::Y, IVec2::ONE]
                .map(|step| self.index(plot + step) as u32)
        };
        let shows = |corners: &[u32; 6]| corners.iter().any(|&corner| self.heights[corner as usize] > 0.0);
        Geometry {
            positions: self.for_each_corner(|corner| self.position(corner).extend(self.height(corner)).xzy()),
            normals: self.for_each_corner(|corner| self.normal(corner)),
            indices: plots.map(corners).filter(shows).flatten().collect(),
            ..Geometry::default()
        }
    }
}
