//! Running a shader, with its type erased so that one pass can mix shaders.

use super::cluster::{Cluster, MAX_GROUPS};
use super::interpolate::{Corners, GROUP, Interpolator, Layout, MAX_ROWS, POSITION_FLOATS, rows_for};
use super::mesh::{Mesh, Topology, Vertex};
use super::pixel::Pixel;
use super::shader::{MAX_VARYINGS, Shader, Varyings};
use super::tile::{Block, block_pixels};
use super::viewport::Viewport;
use crate::lanes::prelude::*;
use crate::lanes::{Float, LANES, Row, Stored, Vec4, pack, store_rows, vectorized};

/// The clip position of each of a cluster's vertices.
#[derive(Default)]
pub(super) struct ClipPositions([[Stored<f32>; 4]; MAX_GROUPS]);

impl ClipPositions {
    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, group: usize) -> Vec4<S> {
        let [x, y, z, w] = &self.0[group];
        Vec4::new(x.load(simd), y.load(simd), z.load(simd), w.load(simd))
    }

    pub fn vertex(&self, index: u8) -> glam::Vec4 {
        let index = usize::from(index);
        glam::Vec4::from_array(self.0[index / LANES].each_ref().map(|part| part.0[index % LANES]))
    }
}

/// Blocks of pixels to shade, with the primitive that each pixel shows.
#[derive(Default)]
pub(super) struct Jobs {
    pub blocks: Vec<Block>,
    pub ids: Vec<Stored<u32>>,
    /// The answers: packed colours with straight alpha.
    pub colours: Vec<Stored<u32>>,
}

impl Jobs {
    #[inline(always)]
    pub fn push(&mut self, block: Block, ids: [u32; LANES]) {
        self.blocks.push(block);
        self.ids.push(Stored(ids));
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.ids.clear();
    }
}

pub(super) trait Program: Sync {
    /// How many floats the varyings hold.
    fn varyings(&self) -> usize;

    /// See [`Shader::uses_only_varyings`].
    fn is_pure(&self) -> bool;

    /// Whether the vertex stage gives the same `w` wherever a vertex is.
    fn is_parallel(&self) -> bool;

    /// Runs the vertex stage for its positions alone.
    fn positions(&self, mesh: &Mesh, cluster: &Cluster, positions: &mut ClipPositions);

    /// Runs the whole vertex stage, and stores what shading needs in `slot`.
    fn corners(
        &self,
        mesh: &Mesh,
        cluster: &Cluster,
        viewport: &Viewport,
        corners: &mut Corners,
        slot: usize,
    );

    /// Runs the pixel stage.
    fn shade(
        &self,
        topology: Topology,
        mirrored: bool,
        corners: &Corners,
        interpolator: &mut Interpolator,
        jobs: &mut Jobs,
    );
}

impl<T: Shader> Program for T {
    fn varyings(&self) -> usize {
        vectorized!(simd => floats_of(self, simd))
    }

    fn is_pure(&self) -> bool {
        self.uses_only_varyings()
    }

    fn is_parallel(&self) -> bool {
        vectorized!(simd => {
            let w = self.vertex(Vertex::scattered(simd)).0.w;
            w.simd_eq(w[0]).all_true()
        })
    }

    fn positions(&self, mesh: &Mesh, cluster: &Cluster, positions: &mut ClipPositions) {
        vectorized!(simd => {
            for (group, [x, y, z, w]) in cluster.groups().zip(&mut positions.0) {
                let clip = self.vertex(mesh.vertices(simd, group)).0;
                x.store(clip.x);
                y.store(clip.y);
                z.store(clip.z);
                w.store(clip.w);
            }
        });
    }

    fn corners(
        &self,
        mesh: &Mesh,
        cluster: &Cluster,
        viewport: &Viewport,
        corners: &mut Corners,
        slot: usize,
    ) {
        let (origin, stride) = (corners.origin, corners.stride);
        let groups = cluster.groups().zip(corners.slot_mut(slot).chunks_mut(LANES * stride));
        vectorized!(simd => {
            for (group, rows) in groups {
                let (clip, varyings) = self.vertex(mesh.vertices(simd, group));
                store_corners(viewport.homogeneous(clip, origin), varyings, rows, stride);
            }
        });
    }

    fn shade(
        &self,
        topology: Topology,
        mirrored: bool,
        corners: &Corners,
        interpolator: &mut Interpolator,
        jobs: &mut Jobs,
    ) {
        let Jobs { blocks, ids, colours } = jobs;
        if colours.len() < ids.len() {
            colours.resize(ids.len(), Stored::default());
        }
        let mirrored = mirrored && topology == Topology::Triangles;
        interpolator.restart();
        vectorized!(simd => {
            let layout = Layout { topology, interpolation: T::INTERPOLATION, varyings: floats_of(self, simd) };
            let groups = blocks.chunks(GROUP).zip(ids.chunks(GROUP)).zip(colours.chunks_mut(GROUP));
            for ((blocks, ids), colours) in groups {
                interpolator.weigh(corners, layout, blocks, ids);
                for (index, (&block, colour)) in blocks.iter().zip(colours).enumerate() {
                    let position = block_pixels(simd, block) + (corners.origin + 0.5);
                    colour.store(pack(self.pixel(&Pixel::new(interpolator.block(index), position, mirrored))));
                }
            }
        });
    }
}

#[inline(always)]
fn floats_of<S: Simd, T: Shader>(_: &T, _: S) -> usize {
    const { assert!(T::Varyings::<S>::FLOATS <= MAX_VARYINGS, "a shader has too many varyings") };
    T::Varyings::<S>::FLOATS
}

#[inline(always)]
fn store_corners<S: Simd, V: Varyings<S>>(
    position: [Float<S>; 3],
    varyings: V,
    rows: &mut [Row],
    stride: usize,
) {
    let mut floats = [[position[2]; 4]; MAX_ROWS];
    (floats[0][0], floats[0][1]) = (position[0], position[1]);
    varyings.write(&mut floats.as_flattened_mut()[POSITION_FLOATS..]);
    for (row, columns) in floats.iter().enumerate().take(rows_for(V::FLOATS)) {
        store_rows(*columns, &mut rows[row..], stride);
    }
}
