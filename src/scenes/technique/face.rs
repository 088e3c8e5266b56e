//! One triangle before the camera, and its colours: the stock shader's plain twin, for flat faces.

use glam::{Vec2, Vec3, Vec4};

use super::Solid;
use crate::frame::{Colour, DrawMode, Primitive, WIRE, WIRE_GROUND, normal_colour};
use crate::model::{Material, View};
use crate::raster::Cull;
use crate::view::marks::on_screen;

pub(super) struct Face<'a> {
    pub primitive: Primitive,
    pub clip: [Vec4; 3],
    /// Each corner's, along the view axis.
    pub distances: Vec3,
    pub is_front: bool,
    /// That of all its pixels, if they are alike. Shading each would take most of a frame.
    pub only_colour: Option<Colour>,
    mode: DrawMode,
    material: &'a Material,
    uvs: [Vec2; 3],
    tints: [Vec3; 3],
    /// In view space, on the side that the eye sees.
    normal: Vec3,
    diffuse: f32,
    highlight: Vec3,
    /// A point's dot product with one of these is how many pixels it is inside that edge.
    edges: [Vec3; 3],
}

impl<'a> Face<'a> {
    /// Every triangle of every solid, in the order given.
    pub fn all(solids: &'a [Solid], view: &View, size: Vec2, mode: DrawMode) -> Vec<Self> {
        let numbers = |(draw, solid): (usize, &'a Solid)| {
            (0..solid.geometry.indices.len() / 3)
                .map(move |number| Self::new(solid, draw, number, view, size, mode))
        };
        solids.iter().enumerate().flat_map(numbers).collect()
    }

    fn new(solid: &'a Solid, draw: usize, number: usize, view: &View, size: Vec2, mode: DrawMode) -> Self {
        let Solid { geometry, material, world_from_mesh } = solid;
        let vertices = [0, 1, 2].map(|corner| geometry.indices[3 * number + corner] as usize);
        let view_from_mesh = view.view_from_world * *world_from_mesh;
        let positions = vertices.map(|vertex| geometry.positions[vertex].extend(1.0));
        let clip = positions.map(|position| view.clip_from_view * view_from_mesh * position);
        let [a, b, c] = positions.map(|position| (view_from_mesh * position).truncate());

        let corners = clip.map(|clip| on_screen(clip, size));
        let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| corners[from].cross(corners[to]));
        // With y running down, a counter-clockwise triangle has a negative area.
        let is_front = edges[0].dot(corners[0]) < 0.0;
        let side = if is_front { 1.0 } else { -1.0 };
        let normal = (b - a).cross(c - a).normalize_or_zero() * side;
        let light = Vec3::new(-1.0, 2.0, 2.0) / 3.0;
        let glint = normal.dot((light + Vec3::Z).normalize()).max(0.0).powf(material.shininess);
        let tint = |vertex: usize| geometry.colours.get(vertex).map(|&rgba| Colour::from_rgba8(rgba).rgb());
        let face = Self {
            primitive: Primitive { draw, instance: 0, number, corners },
            clip,
            distances: -Vec3::new(a.z, b.z, c.z),
            is_front,
            only_colour: None,
            mode,
            material,
            uvs: vertices.map(|vertex| geometry.uvs.get(vertex).copied().unwrap_or_default()),
            tints: vertices.map(|vertex| tint(vertex).unwrap_or(Vec3::ONE) * material.colour.truncate()),
            normal,
            diffuse: 0.06 + 0.64 * normal.dot(light).max(0.0) + 0.30 * normal.z.abs(),
            highlight: material.specular * material.specular * glint,
            edges: edges.map(|edge| edge * -side / edge.truncate().length()),
        };
        let is_even =
            mode != DrawMode::Wireframe && material.texture.is_none() && geometry.colours.is_empty();
        Self { only_colour: is_even.then(|| face.colour(Vec2::ZERO, Vec3::X)), ..face }
    }

    /// That of its middle.
    pub fn distance(&self) -> f32 {
        self.distances.element_sum() / 3.0
    }

    pub fn is_culled(&self, cull: Cull) -> bool {
        cull == if self.is_front { Cull::Front } else { Cull::Back }
    }

    /// The colour of the pixel with this `centre`, where the corners have these weights.
    pub fn colour(&self, centre: Vec2, weights: Vec3) -> Colour {
        Colour::from_rgb(match self.mode {
            DrawMode::Shaded => self.lit(weights),
            DrawMode::Normals => normal_colour(self.normal),
            DrawMode::Wireframe => {
                let inside = Vec3::from(self.edges.map(|edge| edge.dot(centre.extend(1.0)))).min_element();
                WIRE.rgb().lerp(WIRE_GROUND.rgb(), (inside.abs() - 0.1).clamp(0.0, 1.0))
            }
        })
    }

    fn lit(&self, weights: Vec3) -> Vec3 {
        let mut base: Vec3 = (0..3).map(|corner| self.tints[corner] * weights[corner]).sum();
        if let Some(texture) = &self.material.texture {
            base *= texture.at((0..3).map(|corner| self.uvs[corner] * weights[corner]).sum()).truncate();
        }
        if self.material.unlit { base } else { (base * base * self.diffuse + self.highlight).map(f32::sqrt) }
    }
}
