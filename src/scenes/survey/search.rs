//! Finding primitives through a pose's trees of boxes.

use std::collections::BinaryHeap;

use glam::{DAffine3, DMat3, DVec3};

use crate::lanes::{set_bits, vectorized};
use crate::mesh::{Branch, Mesh};
use crate::model::{Child, Pose};

/// A search gives up after opening so many boxes, which takes a fraction of a second.
const MOST_STEPS: usize = 100_000;

/// A box in the model's space: its centre, and half of each of its three sides.
pub(super) struct Cuboid {
    pub centre: DVec3,
    pub halves: DMat3,
}

/// One instance of a cluster.
pub(super) struct Patch<'a> {
    /// That of its box.
    pub distance: f64,
    pub mesh_number: usize,
    pub model_from_mesh: DAffine3,
    mesh: &'a Mesh,
    cluster: usize,
}

impl Patch<'_> {
    /// Each primitive's number in its mesh, and its corners in the model's space.
    pub fn primitives(&self) -> impl Iterator<Item = (usize, [DVec3; 3])> {
        let cluster = &self.mesh.clusters[self.cluster];
        let placed = |corners: [glam::Vec3; 3]| {
            corners.map(|corner| self.model_from_mesh.transform_point3(corner.into()))
        };
        (cluster.first_primitive as usize..).zip(self.mesh.primitives_of(cluster).map(placed))
    }
}

/// Yields the clusters whose boxes have a distance, from the nearest.
pub(super) struct Search<'a, F> {
    pose: &'a Pose<'a>,
    distance: F,
    instances: Vec<(Child, DAffine3)>,
    /// Each box that was met: its instance, and the item or the branch that it holds.
    boxes: Vec<(usize, Result<u32, Branch>)>,
    /// Places in `boxes`, the nearest on top and of those the latest. The bits of a distance sort as it does.
    queue: BinaryHeap<(std::cmp::Reverse<u64>, usize)>,
    steps: usize,
}

impl<'a, F: Fn(Cuboid) -> Option<f64>> Search<'a, F> {
    pub fn new(pose: &'a Pose<'a>, distance: F) -> Self {
        let instances = vec![(pose.model().root(), DAffine3::IDENTITY)];
        let mut search =
            Self { pose, distance, instances, boxes: Vec::new(), queue: BinaryHeap::new(), steps: 0 };
        search.open(0, None);
        search
    }

    /// Whether it ended with boxes left unopened.
    pub fn gave_up(&self) -> bool {
        self.steps >= MOST_STEPS
    }

    /// Queues the boxes of a branch, or else of the instance's root.
    fn open(&mut self, instance: usize, branch: Option<Branch>) {
        let (child, transform) = self.instances[instance];
        let tree = match child {
            Child::Mesh(number) => &self.pose.mesh(number as usize).tree,
            Child::Node(number) => &self.pose.node(number).tree,
        };
        let Some(branch) = branch.or(tree.root()) else { return };
        let [centres, halves] = vectorized!(simd => {
            let (centre, half) = tree.boxes(simd, branch);
            [[*centre.x, *centre.y, *centre.z], [*half.x, *half.y, *half.z]]
        });
        for lane in set_bits(branch.lanes()) {
            let [centre, half] = [&centres, &halves]
                .map(|axes| DVec3::from_array(axes.each_ref().map(|axis| axis[lane].into())));
            let halves = transform.matrix3 * DMat3::from_diagonal(half);
            if let Some(distance) =
                (self.distance)(Cuboid { centre: transform.transform_point3(centre), halves })
            {
                self.queue.push((std::cmp::Reverse(distance.abs().to_bits()), self.boxes.len()));
                self.boxes.push((instance, tree.inside(branch, lane)));
            }
        }
    }
}

impl<'a, F: Fn(Cuboid) -> Option<f64>> Iterator for Search<'a, F> {
    type Item = Patch<'a>;

    fn next(&mut self) -> Option<Patch<'a>> {
        while !self.gave_up() {
            let (distance, place) = self.queue.pop()?;
            let (instance, contents) = self.boxes[place];
            self.steps += 1;
            match (contents, self.instances[instance]) {
                (Err(branch), _) => self.open(instance, Some(branch)),
                (Ok(index), (Child::Node(node), transform)) => {
                    let placement = self.pose.node(node).placements[index as usize];
                    self.instances.push((placement.child, transform * placement.parent_from_child));
                    self.open(self.instances.len() - 1, None);
                }
                (Ok(cluster), (Child::Mesh(number), model_from_mesh)) => {
                    let (distance, mesh_number, cluster) =
                        (f64::from_bits(distance.0), number as usize, cluster as usize);
                    return Some(Patch {
                        distance,
                        mesh_number,
                        model_from_mesh,
                        mesh: self.pose.mesh(mesh_number),
                        cluster,
                    });
                }
            }
        }
        None
    }
}
