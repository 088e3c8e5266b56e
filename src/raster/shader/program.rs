//! Running a shader, with its type erased so that one pass can mix shaders.

use std::marker::PhantomData;

use glam::{DAffine3, Mat4};

use super::interpolate::{Corners, Interpolator, Layout, MAX_FLOATS, POSITION_FLOATS};
use super::jobs::Jobs;
use super::pixels::Pixels;
use super::stages::Shader;
use super::varyings::{MAX_VARYINGS, Varyings};
use super::vertex::{self, InView, Vertex};
use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES, Stored, Table, Vec4, vectorized};
use crate::mesh::{Cluster, MAX_GROUPS, MAX_VERTICES, Mesh, Topology};
use crate::raster::screen::Viewport;

/// A cluster of one instance of a mesh.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub cluster: &'a Cluster,
    pub view_from_mesh: &'a DAffine3,
    /// Without it, only the vertex stage knows where a vertex goes.
    pub clip_from_mesh: Option<&'a Mat4>,
}

/// The clip position of each of a cluster's vertices.
#[derive(Default)]
pub(crate) struct ClipPositions([[Stored<f32>; 4]; MAX_GROUPS]);

impl ClipPositions {
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, placed: Placed, program: &dyn Program) {
        let Some(&matrix) = placed.clip_from_mesh else { return program.positions(placed, self) };
        for (index, group) in placed.cluster.groups().enumerate() {
            self.set(index, matrix * vertex::position(simd, placed.mesh, group).extend(1.0));
        }
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, group: usize, clip: Vec4<S>) {
        for (stored, value) in self.0[group % MAX_GROUPS].iter_mut().zip([clip.x, clip.y, clip.z, clip.w]) {
            stored.store(value);
        }
    }

    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, group: usize) -> Vec4<S> {
        let [x, y, z, w] = &self.0[group % MAX_GROUPS];
        Vec4::new(x.load(simd), y.load(simd), z.load(simd), w.load(simd))
    }

    pub fn vertex(&self, index: u8) -> glam::Vec4 {
        let index = usize::from(index);
        glam::Vec4::from_array(self.0[index / LANES].each_ref().map(|part| part.0[index % LANES]))
    }
}

/// What the pixel stage works in.
#[derive(Default)]
pub(crate) struct Shading {
    pub corners: Corners,
    interpolator: Interpolator,
}

/// What primitives are, and whether clockwise is their front.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub topology: Topology,
    pub mirrored: bool,
}

/// What is wanted of the pixel stage.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Output {
    Colour,
    Alpha,
}

pub(crate) trait Program: Sync {
    /// How many floats the varyings hold.
    fn varyings(&self) -> usize;

    /// See [`Shader::uses_only_varyings`].
    fn is_pure(&self) -> bool;

    /// See [`Shader::matrix`].
    fn promised_matrix(&self) -> Option<Mat4>;

    /// Whether the vertex stage gives the same `w` wherever a vertex is.
    fn is_parallel(&self) -> bool;

    /// Runs the vertex stage for its positions alone.
    fn positions(&self, placed: Placed, positions: &mut ClipPositions);

    /// Runs the whole vertex stage, and stores what shading needs in `slot`.
    fn keep_corners(&self, placed: Placed, viewport: &Viewport, corners: &mut Corners, slot: usize);

    /// Runs the pixel stage.
    fn shade(&self, output: Output, side: Side, shading: &mut Shading, jobs: &mut Jobs);
}

impl<T: Shader> Program for T {
    fn varyings(&self) -> usize {
        vectorized!(simd => floats_of(self, simd))
    }

    fn is_pure(&self) -> bool {
        self.uses_only_varyings()
    }

    fn promised_matrix(&self) -> Option<Mat4> {
        self.matrix()
    }

    fn is_parallel(&self) -> bool {
        vectorized!(simd => {
            let w = self.vertex(Vertex::scattered(simd, &InView::default())).0.w;
            w.simd_eq(w[0]).all_true()
        })
    }

    fn positions(&self, placed: Placed, positions: &mut ClipPositions) {
        vectorized!(simd => {
            for (index, group) in placed.cluster.groups().enumerate() {
                positions.set(index, self.vertex(Vertex::load(simd, placed.mesh, group, &InView::default())).0);
            }
        });
    }

    fn keep_corners(&self, placed: Placed, viewport: &Viewport, corners: &mut Corners, slot: usize) {
        vectorized!(simd => {
            let in_view = InView::new(placed.view_from_mesh);
            for (index, group) in placed.cluster.groups().enumerate() {
                let vertex = Vertex::load(simd, placed.mesh, group, &in_view);
                let (mut clip, varyings) = self.vertex(vertex);
                if let Some(&matrix) = placed.clip_from_mesh {
                    clip = matrix * vertex.position.extend(1.0);
                }
                let position = viewport.homogeneous(clip, corners.origin);
                store_corners(position, (varyings, floats_of(self, simd)), &mut corners.table, slot * MAX_VERTICES + index * LANES);
            }
        });
    }

    fn shade(&self, output: Output, side: Side, shading: &mut Shading, jobs: &mut Jobs) {
        let (Shading { corners, interpolator }, groups) = (shading, jobs.groups());
        let (topology, mirrored) = (side.topology, side.mirrored && side.topology == Topology::Triangles);
        interpolator.restart();
        vectorized!(simd => {
            let layout = Layout { topology, interpolation: T::INTERPOLATION, varyings: floats_of(self, simd) };
            let pixels = Pixels { simd, corners, interpolator, layout, mirrored, groups, varyings: PhantomData };
            match output {
                Output::Colour => self.colours(pixels),
                Output::Alpha => self.alphas(pixels),
            }
        });
    }
}

#[inline(always)]
fn floats_of<S: Simd, T: Shader>(shader: &T, _: S) -> usize {
    const { assert!(T::Varyings::<S>::FLOATS <= MAX_VARYINGS, "a shader has too many varyings") };
    T::Varyings::<S>::FLOATS.min(shader.varyings_in_use())
}

#[inline(always)]
fn store_corners<S: Simd, V: Varyings<S>>(
    position: [Float<S>; 3],
    (varyings, in_use): (V, usize),
    table: &mut Table,
    first: usize,
) {
    let mut floats = [[position[2]; 4]; MAX_FLOATS / 4];
    (floats[0][0], floats[0][1]) = (position[0], position[1]);
    varyings.write(&mut floats.as_flattened_mut()[POSITION_FLOATS..]);
    for (row, columns) in floats.iter().enumerate().take((POSITION_FLOATS + V::FLOATS).div_ceil(4)) {
        if 4 * row < POSITION_FLOATS + in_use {
            table.store(first, row, *columns);
        }
    }
}
