//! The box around each cluster, and the cone around its normals.

use glam::{DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::bounds::Bounds;
use super::cluster::{Cluster, MAX_PRIMITIVES};
use super::clustered::Mesh;
use super::geometry::Topology;
use super::tree::{Amount, Volume};
use crate::lanes::LANES;

impl Mesh {
    /// Sets the mesh's own box, and gives each cluster's volume.
    pub(super) fn volumes(&mut self) -> Vec<Volume> {
        self.measure(Self::volume)
    }

    /// Fits the boxes to vertices that have moved. Cones would cost more than they save in one frame.
    pub(super) fn refit(&mut self) {
        let volumes = self.measure(|mesh, cluster| by_box_alone(mesh.box_around(cluster), cluster));
        self.tree = self.tree.refitted(&volumes);
    }

    fn measure(&mut self, volume: fn(&Self, &Cluster) -> Volume) -> Vec<Volume> {
        let volumes: Vec<_> =
            self.clusters.par_iter().with_min_len(64).map(|cluster| volume(self, cluster)).collect();
        self.bounds = volumes.iter().fold(Bounds::EMPTY, |bounds, volume| bounds.union(volume.bounds));
        volumes
    }

    /// Passes over coordinates that are not finite.
    fn box_around(&self, cluster: &Cluster) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for axis in 0..3 {
            let (mut least, mut most) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
            for group in &self.positions[cluster.groups()] {
                for ((least, most), value) in least.iter_mut().zip(&mut most).zip(group[axis].0) {
                    *least = if value < *least && value >= f32::MIN { value } else { *least };
                    *most = if value > *most && value <= f32::MAX { value } else { *most };
                }
            }
            bounds.min[axis] = least.into_iter().fold(f32::INFINITY, f32::min);
            bounds.max[axis] = most.into_iter().fold(f32::NEG_INFINITY, f32::max);
        }
        if bounds.min.cmple(bounds.max).all() { bounds } else { Bounds::EMPTY }
    }

    fn volume(&self, cluster: &Cluster) -> Volume {
        let mut bounds = self.box_around(cluster);
        if self.is_of_patches() {
            bounds = bounds.union(Bounds::around(self.primitives_of(cluster).map(|[a, b, c]| b + c - a)));
        }
        if self.topology() != Topology::Triangles {
            return by_box_alone(bounds, cluster);
        }
        let normals = &mut [DVec3::ZERO; MAX_PRIMITIVES][..usize::from(cluster.primitives)];
        for (normal, [a, b, c]) in normals.iter_mut().zip(self.primitives_of(cluster)) {
            *normal = DVec3::from(b - a).cross((c - a).into());
        }
        // In a loop of their own, the roots and divisions overlap.
        let (mut sum, mut area) = (DVec3::ZERO, 0.0);
        for normal in &mut *normals {
            let across = std::mem::replace(normal, normal.normalize_or_zero());
            if *normal != DVec3::ZERO {
                (sum, area) = (sum + *normal, area + normal.dot(across) / 2.0);
            }
        }
        let axis = sum.normalize_or(DVec3::Z);
        let cosines = normals.iter().filter(|&&normal| normal != DVec3::ZERO).map(|normal| normal.dot(axis));
        let least_cosine = cosines.fold(1f64, |least, cosine| if cosine < least { cosine } else { least });
        let amount = Amount { count: cluster.primitives.into(), area: area as f32 };
        Volume { bounds, axis: axis.as_vec3(), angle: least_cosine.max(-1.0).acos() as f32, amount }
    }
}

/// Takes the primitives to lie on a surface as large as the box's largest side.
fn by_box_alone(bounds: Bounds, cluster: &Cluster) -> Volume {
    let size = bounds.size().max(Vec3::ZERO);
    Volume::new(bounds, Amount { count: cluster.primitives.into(), area: (size * size.yzx()).max_element() })
}
