//! The island and all that grows on it, as two models.

use glam::{IVec2, Vec3};
use rand::SeedableRng;

use super::land::Land;
use super::light::Maps;
use super::plants::{Nursery, Plants, Random};
use super::stands::{KINDS, Kind, Stand};
use crate::mesh::{Geometry, Mesh};
use crate::model::{Child, Material, Model, Part};

/// How far the sea reaches, which is past where the haze hides it.
pub(super) const HORIZON: f32 = 4e6;

pub(super) struct World {
    pub land: Land,
    pub ground: Model,
    pub woods: Model,
    pub maps: Maps,
}

impl World {
    pub fn new(seed: u64, kilometres: u32) -> Self {
        let mut woods = Model::default();
        let material = woods.add_material(Material { colour: glam::Vec4::ONE, ..Material::default() });
        let plant = || {
            let mut nursery = Nursery { model: &mut woods, material, random: Random::seed_from_u64(seed) };
            let plants = Plants::new(&mut nursery);
            (0..KINDS).map(|kind| Stand::new(Kind(kind), &plants, &mut nursery)).collect::<Vec<_>>()
        };
        let (land, stands) = rayon::join(|| Land::new(seed, kilometres), plant);
        let place = || {
            let halves = |plot: IVec2| {
                let stand = &stands[land.kind(plot).0];
                [false, true].map(|is_far| stand.halves[usize::from(is_far)].at(land.tilt(plot, is_far)))
            };
            let placements = land.for_each_corner(halves).into_iter().flatten();
            woods.add_node(placements.filter(|placement| placement.child != Child::NOTHING));
        };
        let ground = || {
            let part = |geometry| Part { mesh: Mesh::new(&geometry), material: Material::default() };
            (Model::new(vec![part(land.ground()), part(sea())]), Maps::new(seed, &land, &stands))
        };
        let ((), (ground, maps)) = rayon::join(place, ground);
        Self { land, ground, woods, maps }
    }

    pub fn triangles(&self) -> u64 {
        self.ground.counts().triangles + self.woods.counts().triangles
    }
}

/// Squares that grow outward, since one vast triangle would have coarse depths near the eye.
fn sea() -> Geometry {
    const STEPS: u32 = 48;
    let along = |step: u32| {
        let t = 2.0 * step as f32 / STEPS as f32 - 1.0;
        t * 40_000.0 + t.powi(15) * HORIZON
    };
    let corners =
        (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| Vec3::new(along(column), 0.0, along(row))));
    let squares = (0..STEPS).flat_map(|row| (0..STEPS).map(move |column| row * (STEPS + 1) + column));
    let positions: Vec<_> = corners.collect();
    Geometry {
        normals: vec![Vec3::Y; positions.len()],
        indices: squares
            .flat_map(|first| [0, STEPS + 1, 1, 1, STEPS + 1, STEPS + 2].map(|step| first + step))
            .collect(),
        positions,
        ..Geometry::default()
    }
}
