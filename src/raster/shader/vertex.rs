//! What a vertex stage can ask about its vertices.

use std::sync::LazyLock;

use glam::{DAffine3, DMat3, Mat3, Mat4};

use super::varyings::{MAX_VARYINGS, Varyings};
use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES, Stored, Vec2, Vec3, Vec4, lane_numbers, unpack};
use crate::mesh::Mesh;

const ZERO: Stored<f32> = Stored::splat(0.0);
static NO_MESH: LazyLock<Mesh> = LazyLock::new(Mesh::default);

/// Where one instance of a model's mesh stands before the camera. For a mesh alone, these change nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct InView {
    /// Takes positions to view space.
    pub positions: Mat4,
    /// Takes offsets along the surface there, but for their length.
    pub offsets: Mat3,
    /// Takes normals there, but for their length.
    pub normals: Mat3,
}

impl InView {
    #[inline(always)]
    pub(crate) fn new(view_from_mesh: &DAffine3) -> Self {
        // Only directions matter, and a tiny scale would underflow.
        let DMat3 { x_axis, y_axis, z_axis } = view_from_mesh.matrix3;
        let scale = 1.0 / x_axis.abs().max(y_axis.abs()).max(z_axis.abs()).max_element();
        let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| (axis * scale).as_vec3());
        Self {
            positions: view_from_mesh.as_affine3a().into(),
            offsets: Mat3::from_cols(x, y, z),
            normals: Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * x.dot(y.cross(z)).signum(),
        }
    }
}

/// Sixteen vertices, as a vertex stage receives them. Only what a shader asks for is loaded.
#[derive(Clone, Copy, Debug)]
pub struct Vertex<'a, S: Simd> {
    /// The position, in the mesh's own space.
    pub position: Vec3<S>,
    /// The normal, or zero if the mesh has none.
    pub normal: Vec3<S>,
    /// The texture coordinate, or zero.
    pub uv: Vec2<S>,
    /// The colour with straight alpha, or white.
    pub colour: Vec4<S>,
    /// The instance's matrices, in a [`Draw::posed`](crate::Draw::posed).
    pub in_view: &'a InView,
    mesh: &'a Mesh,
    group: usize,
}

impl<'a, S: Simd> Vertex<'a, S> {
    /// The float or vector that [`Geometry::add_attribute`](crate::Geometry::add_attribute) gave this
    /// number. What the mesh lacks is zero.
    #[inline(always)]
    pub fn attribute<V: Varyings<S>>(&self, number: usize) -> V {
        let mut floats = [self.position.x; MAX_VARYINGS];
        for (index, float) in floats.iter_mut().enumerate().take(V::FLOATS) {
            *float = self
                .mesh
                .attributes
                .get(number + index)
                .map_or(&ZERO, |values| &values[self.group])
                .load(float.simd);
        }
        V::read(&floats)
    }

    /// The tangent, or zero if the mesh has none.
    #[inline(always)]
    pub fn tangent(&self) -> Vec4<S> {
        let ([x, y, z, w], simd) = (self.mesh.tangents.get(self.group).unwrap_or(&[ZERO; 4]), self.uv.x.simd);
        Vec4::new(x.load(simd), y.load(simd), z.load(simd), w.load(simd))
    }

    /// The texture coordinate of a set, counted from 0. A set that the mesh lacks gives the first.
    #[inline(always)]
    pub fn uv_of(&self, set: usize) -> Vec2<S> {
        match self.mesh.more_uvs.get(set.wrapping_sub(1)).and_then(|uvs| uvs.get(self.group)) {
            Some([u, v]) => Vec2::new(u.load(self.uv.x.simd), v.load(self.uv.x.simd)),
            None => self.uv,
        }
    }

    /// Whether these are corners of [samples](crate::raster::Sampling). Their space is then that of the node
    /// or mesh that was sampled, from the middle of the part that they stand for.
    #[inline(always)]
    pub fn is_sampled(&self) -> bool {
        self.mesh.role.is_sampled()
    }

    /// How strongly a scan's point reflected, from 0 to 1.
    #[inline(always)]
    pub fn intensity(&self) -> Float<S> {
        let bytes = self.mesh.intensities.get(self.group).unwrap_or(&[0; LANES]);
        Float::load_array(self.position.x.simd, bytes.map(f32::from)) * (1.0 / 255.0)
    }

    #[inline(always)]
    pub(super) fn load(simd: S, mesh: &'a Mesh, group: usize, in_view: &'a InView) -> Self {
        let [normal_x, normal_y, normal_z] = mesh.normals.get(group).unwrap_or(&[ZERO; 3]);
        let [u, v] = mesh.uvs.get(group).unwrap_or(&[ZERO; 2]);
        Self {
            position: position(simd, mesh, group),
            normal: Vec3::new(normal_x.load(simd), normal_y.load(simd), normal_z.load(simd)),
            uv: Vec2::new(u.load(simd), v.load(simd)),
            colour: unpack(mesh.colours.get(group).unwrap_or(&Stored([u32::MAX; LANES])).load(simd)),
            in_view,
            mesh,
            group,
        }
    }

    /// Vertices spread far along every axis, to find out what a vertex stage does with them.
    #[inline(always)]
    pub(super) fn scattered(simd: S, in_view: &'a InView) -> Self {
        let lane: Float<S> = lane_numbers(simd).to_float();
        Self {
            position: Vec3::new(lane, lane * lane, lane * lane * lane),
            normal: Vec3::splat(simd, glam::Vec3::Z),
            uv: Vec2::splat(simd, glam::Vec2::ZERO),
            colour: Vec4::splat(simd, glam::Vec4::ONE),
            in_view,
            mesh: &NO_MESH,
            group: 0,
        }
    }
}

#[inline(always)]
pub(super) fn position<S: Simd>(simd: S, mesh: &Mesh, group: usize) -> Vec3<S> {
    let [x, y, z] = &mesh.positions[group];
    Vec3::new(x.load(simd), y.load(simd), z.load(simd))
}
