//! The island and all that grows on it, as two models.

use glam::{IVec2, Vec3};
use rand::SeedableRng;

use super::land::Land;
use super::light::Maps;
use super::plants::{Nursery, Plants, Random};
use super::stands::{KINDS, Kind, Stand};
use crate::mesh::{Geometry, Mesh};
use crate::model::{Child, Material, Model, Part, shapes};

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
    let along = |t: f32| t * 40_000.0 + t.powi(15) * HORIZON;
    shapes::surface(48, 48, |uv| Vec3::new(along(2.0 * uv.x - 1.0), 0.0, along(1.0 - 2.0 * uv.y)))
}
