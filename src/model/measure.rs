//! Measuring a model in a time that goes by what it stores, not by how often it uses it.

use std::cell::Cell;
use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DVec3, Mat4, Vec3};
use rayon::prelude::*;

use super::extent::Extent;
use super::graph::Model;
use super::node::Child;
use super::outline::Outline;
use super::pose::Pose;
use super::rig::Clip;
use crate::mesh::{Bounds, Mesh, Topology};

/// So many more primitives than a model stores can be visited in a moment.
const CHEAP_PRIMITIVES: u64 = 5_000_000;
/// The same for boxes.
const CHEAP_BOXES: usize = 250_000;

/// The ways in which a child is stretched, each with a matrix that does so and the sum of its squared scales.
type Stretches = BTreeMap<[i64; 6], (DMat3, f64)>;

impl Model {
    /// The box around everything that is drawn. It may be loose where many millions of instanced
    /// primitives are turned off the axes.
    pub fn extent(&self) -> Extent {
        let extent = Cell::new(Extent::EMPTY);
        let widens =
            |part: Extent| !(part.min.cmpge(extent.get().min) & part.max.cmple(extent.get().max)).all();
        Pose::rest(self)
            .visit_hull(DAffine3::IDENTITY, &widens, &mut |point| extent.set(extent.get().with(point)));
        extent.get().with_ball_around_box()
    }

    /// The [`extent`](Self::extent), in `f32`.
    pub fn bounds(&self) -> Bounds {
        self.extent().into()
    }

    /// The outline of everything that is drawn, once placed in the world. A cloud's few stray points are left out.
    pub fn outline(&self, world_from_model: Mat4) -> Outline {
        self.outline_playing(world_from_model, &[])
    }

    /// The outline of all that is drawn at any moment of some clips.
    pub fn outline_playing(&self, world_from_model: Mat4, clips: &[Clip]) -> Outline {
        let world_from_model = DAffine3::from_mat4(world_from_model.as_dmat4());
        let moments = moments(
            clips,
            (CHEAP_PRIMITIVES / 4 / self.counts().primitives().max(1)).clamp(12, 400) as usize,
        );
        let crowd = self.crowd(world_from_model);
        Outline::around_visited(&|matters, visit| {
            let matters = |part: Extent| matters(part.into());
            for &time in &moments {
                Pose::playing(self, clips, time).visit_hull(world_from_model, &matters, &mut |point| {
                    if crowd.is_none_or(|[min, max]| point.clamp(min, max) == point) {
                        visit(point.as_vec3());
                    }
                });
            }
        })
    }

    /// For a cloud, the box outside which a point is a stray: that of nearly all points, with its length to
    /// spare on every side.
    fn crowd(&self, world_from_model: DAffine3) -> Option<[DVec3; 2]> {
        let counts = self.counts();
        if counts.points < counts.primitives() || counts.points < 200 {
            return None;
        }
        let (stride, mut passed, mut some) =
            (counts.points.min(CHEAP_PRIMITIVES * 40) / 20_000, 0, Vec::new());
        Pose::rest(self).visit_hull(world_from_model, &|_| true, &mut |point| {
            passed = if passed == stride { 0 } else { passed + 1 };
            some.extend((passed == 0 && point.is_finite()).then_some(point));
        });
        let [mut min, mut max] = [DVec3::ZERO; 2];
        for axis in 0..3 {
            some.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
            let kept = &some[some.len() / 100..some.len() - some.len() / 100];
            (min[axis], max[axis]) = (kept.first()?[axis], kept.last()?[axis]);
        }
        let spare = (max - min).max_element();
        (spare > 0.0).then_some([min - spare, max + spare])
    }

    /// The area of all the triangles that are drawn. A mesh is measured once for each way in which it
    /// is stretched, however often it is moved, turned or evenly scaled.
    pub fn area(&self) -> f64 {
        let mut of_nodes = vec![Stretches::new(); self.nodes.len()];
        let mut of_meshes = vec![Stretches::new(); self.parts().len()];
        add_stretch(&mut of_nodes[self.nodes.len() - 1], DMat3::IDENTITY, 1.0);
        for (number, node) in self.nodes.iter().enumerate().rev() {
            for (matrix, weight) in std::mem::take(&mut of_nodes[number]).into_values() {
                for placement in &node.placements {
                    let stretches = match placement.child {
                        Child::Mesh(number) => &mut of_meshes[number as usize],
                        Child::Node(number) => &mut of_nodes[number as usize],
                    };
                    add_stretch(stretches, matrix * placement.parent_from_child.matrix3, weight);
                }
            }
        }
        let uses: Vec<_> = (self.parts().zip(of_meshes))
            .flat_map(|((mesh, _), stretches)| stretches.into_values().map(move |stretch| (mesh, stretch)))
            .collect();
        let areas: Vec<_> =
            uses.par_iter().map(|(mesh, (matrix, weight))| area(mesh, matrix) * weight).collect();
        areas.iter().fold(0.0, |sum, area| sum + area)
    }
}

impl Pose<'_> {
    /// A bent mesh's summary has a looser one.
    fn close_extent(&self, child: Child) -> Extent {
        match child {
            Child::Mesh(number) => self.mesh(number as usize).bounds().into(),
            Child::Node(_) => self.summary(child).extent,
        }
    }

    /// Visits points whose convex hull holds the model: its vertices if that is cheap, or else corners of boxes.
    /// Vertices in a box that no longer `matters` are passed over.
    fn visit_hull(
        &self,
        world_from_model: DAffine3,
        matters: &dyn Fn(Extent) -> bool,
        visit: &mut impl FnMut(DVec3),
    ) {
        let stored: u64 = self.model().parts().map(|(mesh, _)| mesh.primitive_count() as u64).sum();
        let is_cheap = self.counts().primitives() <= stored + CHEAP_PRIMITIVES;
        self.bend();
        let mut stack = Vec::new();
        let mut next =
            Some((self.model().root(), world_from_model, if is_cheap { usize::MAX } else { CHEAP_BOXES }));
        while let Some((child, transform, allowance)) = next {
            match child {
                Child::Mesh(number) if is_cheap => (self.mesh(number as usize))
                    .positions_in(|bounds| matters(Extent::from(bounds).transformed(&transform)))
                    .for_each(|position| visit(transform.transform_point3(position.into()))),
                Child::Node(number) if allowance > 0 => {
                    let placements = &self.node(number).placements;
                    let share = if is_cheap { allowance } else { allowance / placements.len().max(1) };
                    stack.push((placements.iter(), transform, share));
                }
                _ => (Some(self.close_extent(child)).filter(|extent| !extent.is_empty()).iter())
                    .flat_map(Extent::corners)
                    .for_each(|corner| visit(transform.transform_point3(corner))),
            }
            while stack.pop_if(|(rest, ..)| rest.len() == 0).is_some() {}
            next = stack.last_mut().and_then(|(rest, above, share)| {
                rest.next().map(|below| (below.child, *above * below.parent_from_child, *share))
            });
        }
    }
}

/// About so many moments that show what some clips do: their keys, and a few evenly spaced ones for what lies between.
fn moments(clips: &[Clip], count: usize) -> Vec<f64> {
    let duration = clips.iter().map(Clip::duration).fold(0.0, f64::max);
    let mut keys: Vec<f32> = clips
        .iter()
        .flat_map(|clip| &clip.channels)
        .flat_map(|channel| channel.times.iter().copied())
        .collect();
    keys.sort_unstable_by(f32::total_cmp);
    keys.dedup();
    let even = if duration > 0.0 { (count / 2).min(32) } else { 1 };
    // At its very end, a clip is back at its start.
    let keys = keys
        .iter()
        .rev()
        .step_by(keys.len().div_ceil(count).max(1))
        .map(|&key| f64::from(key) * (1.0 - 1e-6));
    (0..even).map(|step| duration * step as f64 / even as f64).chain(keys).collect()
}

/// Matrices that differ only in rotation and size have the same angles and proportions among their axes.
fn add_stretch(stretches: &mut Stretches, matrix: DMat3, weight: f64) {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let size = x.length().max(y.length()).max(z.length());
    if size > 0.0 {
        let proportion = |axis: DVec3| (axis.length() / size).ln();
        let cosine = |a: DVec3, b: DVec3| a.normalize_or_zero().dot(b.normalize_or_zero());
        let shape = [proportion(x), proportion(y), proportion(z), cosine(x, y), cosine(y, z), cosine(z, x)];
        let key = shape.map(|part| (part * 1e5).round() as i64);
        stretches.entry(key).or_insert((matrix / size, 0.0)).1 += weight * size * size;
    }
}

fn area(mesh: &Mesh, matrix: &DMat3) -> f64 {
    let triangles = mesh.primitives().take_while(|_| mesh.topology() == Topology::Triangles);
    let side = |from: Vec3, to: Vec3| *matrix * (to.as_dvec3() - from.as_dvec3());
    triangles.fold(0.0, |sum, [a, b, c]| sum + side(a, b).cross(side(a, c)).length() / 2.0)
}
