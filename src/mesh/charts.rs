//! The pieces of a mesh that hang together without a seam, and the vertices on their borders.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use glam::Vec3;

use super::clustered::Mesh;
use super::geometry::Topology;

pub(super) struct Charts {
    /// For each vertex, the first that differs from it in nothing but its normal.
    firsts: Vec<u32>,
    /// For each of those, another of its chart, which leads on to the one that names the chart.
    links: Vec<u32>,
    /// For each of those, the neighbours that it leads to, less those that lead to it. Within a surface they cancel.
    loose_ends: Vec<u32>,
}

impl Charts {
    /// Vertices with different `drifts` are never joined.
    pub fn new(mesh: &Mesh, drifts: &[Vec3]) -> Self {
        let mut known = HashMap::default();
        let first = |(vertex, drift): (usize, &Vec3)| {
            let uvs = [0, 1].map(|set| mesh.uv(set, vertex).to_array().map(f32::to_bits));
            let places = [mesh.position(vertex), *drift].map(|place| place.to_array().map(f32::to_bits));
            let print = FixedState::default().hash_one((places, uvs, mesh.colour(vertex).as_uvec4()));
            *known.entry(print).or_insert(vertex as u32)
        };
        let firsts: Vec<u32> = drifts.iter().enumerate().map(first).collect();
        let mut charts = Self { firsts, links: vec![0; drifts.len()], loose_ends: vec![0; drifts.len()] };
        if mesh.topology() == Topology::Triangles {
            charts.links = charts.firsts.clone();
            mesh.indices().for_each(|corners| charts.add(corners.map(|vertex| charts.firsts[vertex])));
            // Every link leads to a lower number.
            (0..drifts.len())
                .for_each(|vertex| charts.links[vertex] = charts.links[charts.links[vertex] as usize]);
        }
        charts
    }

    /// A vertex's chart or else, if it is on a border, the first vertex that is like it.
    pub fn of(&self, vertex: usize) -> Result<u32, usize> {
        let first = self.firsts[vertex] as usize;
        if self.loose_ends[first] == 0 { Ok(self.links[first]) } else { Err(first) }
    }

    fn add(&mut self, [a, b, c]: [u32; 3]) {
        for [before, vertex, after] in [[a, b, c], [b, c, a], [c, a, b]] {
            let ends = &mut self.loose_ends[vertex as usize];
            *ends = ends.wrapping_add(after).wrapping_sub(before);
        }
        let names = [a, b, c].map(|vertex| self.name(vertex));
        names.iter().for_each(|&name| self.links[name as usize] = names[0].min(names[1]).min(names[2]));
    }

    /// Tarjan's search, which shortens the way as it goes.
    fn name(&mut self, mut vertex: u32) -> u32 {
        while self.links[vertex as usize] != vertex {
            let next = self.links[self.links[vertex as usize] as usize];
            (self.links[vertex as usize], vertex) = (next, next);
        }
        vertex
    }
}
