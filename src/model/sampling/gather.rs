//! A branch's samples, taken from those of what is below it.

use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::offer::{List, Move, Offer, accept};
use super::room::Room;
use super::sample::{Place, Random, Sample, Shape};
use super::store::Store;
use super::thin::{Flakes, cell_of, thin};
use super::{Level, Purpose, Request};
use crate::lanes::set_bits;
use crate::mesh::{Branch, Bulk, Cluster, Mesh, Topology};
use crate::model::node::stretch;
use crate::model::{Child, Placement, Pose};

/// So many of a cluster's primitives are gathered for each cell that it spans.
const TRIANGLES_OFFERED: f32 = 24.0;
const POINTS_OFFERED: f32 = 3.0;
/// A cluster offers at least so many triangles, or all if its mesh is this small. A few would lose a thin thing's girth.
const LEAST_OFFERED: u8 = 6;
const WHOLLY_OFFERED: usize = 4000;

struct Gatherer<'a> {
    pose: &'a Pose<'a>,
    store: &'a Store,
    request: Request,
    /// The middle of the branch. Samples are measured from here, which keeps them precise.
    origin: Vec3,
    random: Random,
    samples: Vec<Sample>,
    offers: Vec<Offer>,
}

/// The same request always gives the same samples.
pub(super) fn samples(pose: &Pose, store: &Store, request: Request, purpose: Purpose) -> (List, Room) {
    let Request { child, branch, level, layers, is_foliage } = request;
    let (bulk, Child::Mesh(number) | Child::Node(number)) = (pose.tree(child).bulk(branch), child);
    let mut gatherer = Gatherer {
        pose,
        store,
        request,
        origin: bulk.centre,
        random: Random(u64::from(number) << 32 | branch.first() as u64),
        samples: Vec::new(),
        offers: Vec::new(),
    };
    gatherer.add_branch(branch);
    let Gatherer { mut random, mut samples, offers, .. } = gatherer;
    let mut flakes = Flakes::new(level, layers, bulk.amount.area, purpose);
    let flake_area = flakes.area_among(offers.iter().map(Offer::flake_area).sum());
    flakes.owed = accept(&offers, flake_area, &mut random, &mut samples);
    let half = if purpose == Purpose::Drawing { bulk.half } else { Vec3::INFINITY };
    let room = Room::new(level.side(), half, flakes.area_among(bulk.amount.area));
    (thin(pose.model(), samples, room, flakes, is_foliage, &mut random), room)
}

/// The coarsest level at which something is sampled for those above it. Any coarser would lose its shape.
fn coarsest(bulk: &Bulk) -> Level {
    Level::within((bulk.size() / 4.0).powi(2))
}

impl Gatherer<'_> {
    fn add_branch(&mut self, branch: Branch) {
        let (child, tree) = (self.request.child, self.pose.tree(self.request.child));
        for lane in set_bits(branch.lanes()) {
            match (tree.inside(branch, lane), child) {
                (Ok(cluster), Child::Mesh(mesh)) => self.add_cluster(mesh, cluster, tree.size(branch, lane)),
                (Ok(index), Child::Node(node)) => {
                    self.add_placement(&self.pose.node(node).placements[index as usize])
                }
                (Err(below), _) => {
                    // The lowest branches are too many to remember.
                    let (bulk, level) = (tree.bulk(below), coarsest(tree.bulk(below)));
                    if level <= self.request.level && tree.inside(below, 0).is_err() {
                        let list = self.samples_of(Request { branch: below, level, ..self.request });
                        self.offers.push(Offer {
                            list,
                            way: Move::Shift(bulk.centre - self.origin),
                            stretch: 1.0,
                        });
                    } else {
                        self.add_branch(below);
                    }
                }
            }
        }
    }

    fn add_cluster(&mut self, number: u32, cluster: u32, size: f32) {
        let (mesh, look) = (self.pose.mesh(number as usize), self.pose.model().mesh(number).1);
        let (cluster, has_faces) = (&mesh.clusters[cluster as usize], mesh.topology() == Topology::Triangles);
        if mesh.topology() == Topology::Points && size > self.request.level.side() {
            for point in self.one_in_each_cell(mesh, cluster) {
                self.add(Sample::of((mesh, number, look), cluster, point, self.origin));
            }
            return;
        }
        let (per_cell, least) = match (has_faces, mesh.primitive_count()) {
            (false, _) => (POINTS_OFFERED, 1),
            (true, ..=WHOLLY_OFFERED) => (TRIANGLES_OFFERED, cluster.primitives),
            (true, _) => (TRIANGLES_OFFERED, LEAST_OFFERED),
        };
        let wanted = (per_cell * size * size / self.request.level.area()).ceil() as u8;
        let taken = wanted.max(least).min(cluster.primitives);
        let stride = f32::from(cluster.primitives) / f32::from(taken);
        for step in 0..taken {
            let primitive = ((f32::from(step) + self.random.next()) * stride) as u8;
            let primitive = if stride > 1.0 { primitive.min(cluster.primitives - 1) } else { step };
            let mut sample = Sample::of((mesh, number, look), cluster, primitive, self.origin);
            if has_faces && stride > 1.0 {
                (sample.shape, sample.area) = (Shape::Delegate, sample.area * stride);
                sample.slack = sample.area.sqrt();
            }
            self.add(sample);
        }
    }

    /// The points of a cluster that are nearest to their cells' middles. A random choice would leave cells empty.
    fn one_in_each_cell(&self, mesh: &Mesh, cluster: &Cluster) -> impl Iterator<Item = u8> + use<> {
        let (side, mut best) = (self.request.level.side(), Vec::with_capacity(cluster.primitives.into()));
        for point in 0..cluster.primitives {
            let position = mesh.position(cluster.vertex(mesh.corners(cluster, point)[0]));
            let (cell, off_centre) = cell_of((position - self.origin) / side);
            match best.iter_mut().rfind(|(other, _)| *other == cell) {
                Some((_, nearest)) => *nearest = (off_centre, point).min(*nearest),
                None => best.push((cell, (off_centre, point))),
            }
        }
        best.into_iter().map(|(_, (_, point))| point)
    }

    fn add_placement(&mut self, &Placement { child, parent_from_child }: &Placement) {
        let Some(branch) = self.pose.tree(child).root() else { return };
        let (bulk, stretch) = (self.pose.tree(child).bulk(branch), stretch(&parent_from_child));
        let nearest = Level::within(self.request.level.area() / stretch * std::f32::consts::SQRT_2);
        let list =
            self.samples_of(Request { child, branch, level: nearest.min(coarsest(bulk)), ..self.request });
        let [from, to] = [bulk.centre, -self.origin].map(|shift| DAffine3::from_translation(shift.into()));
        let place = Place::new((to * parent_from_child * from).as_affine3a());
        self.offers.push(Offer { list, way: Move::Place(place), stretch });
    }

    fn add(&mut self, sample: Sample) {
        self.samples.extend(sample.if_sound());
    }

    fn samples_of(&self, request: Request) -> Arc<List> {
        self.store.samples(self.pose, request)
    }
}
