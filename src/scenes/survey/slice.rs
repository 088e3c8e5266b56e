//! The lines along which a plane cuts a model's triangles.

use std::collections::BTreeMap;

use glam::DVec3;

use super::search::{Cuboid, Search};
use super::surfaces;
use crate::mesh::Topology;
use crate::model::Pose;

/// A line whose ends are nearer than this share of its length is taken for a ring around a damaged solid.
const SMALL_GAP: f64 = 0.15;
/// Joining open lines takes the square of their number.
const MOST_TO_MEND: usize = 2000;

/// One connected line, in the model's space. Those around holes run the other way.
pub struct Contour {
    /// The mesh that it starts on.
    pub mesh: usize,
    /// The number of that mesh's surface.
    pub surface: usize,
    pub points: Vec<DVec3>,
    length: f64,
}

impl Contour {
    /// Whether it has an inside.
    pub fn is_closed(&self) -> bool {
        self.gap() <= SMALL_GAP * self.length
    }

    fn end(&self) -> DVec3 {
        self.points[self.points.len() - 1]
    }

    fn gap(&self) -> f64 {
        self.points[0].distance(self.end())
    }

    /// How far its end is from where `other` would carry it on, and whether that is backward.
    fn step_to(&self, other: &Self) -> Option<(f64, bool)> {
        let [forward, backward] = [other.points[0], other.end()].map(|end| self.end().distance(end));
        let step = forward.min(backward);
        let fits = other.surface == self.surface
            && step <= SMALL_GAP * other.length.min(self.length)
            && step < other.gap().min(self.gap())
            && !(self.is_closed() && other.is_closed());
        fits.then_some((step, backward < forward))
    }

    /// Takes in the lines that continue it at either end. It then runs as most of its length did.
    fn mend(&mut self, open: &mut Vec<Self>) {
        let mut against = 0.0;
        for _ in 0..2 {
            while let Some((index, (_, is_backward))) = (open.iter().enumerate())
                .filter_map(|(index, other)| Some((index, self.step_to(other)?)))
                .min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))
            {
                let mut next = open.swap_remove(index);
                if is_backward {
                    next.points.reverse();
                    against += next.length;
                }
                self.points.append(&mut next.points);
                self.length += next.length;
            }
            self.points.reverse();
            against = self.length - against;
        }
        if against > self.length / 2.0 {
            self.points.reverse();
        }
    }
}

/// A point exactly, and the surface that it is on.
type Joint = (usize, [u64; 3]);

/// Cuts where the coordinate along `axis` is `level`. Gives nothing if the plane meets too many triangles.
pub fn slice(pose: &Pose, axis: usize, level: f64) -> Option<Vec<Contour>> {
    let crosses = |Cuboid { centre, halves }| {
        ((centre[axis] - level).abs() <= halves.row(axis).abs().element_sum()).then_some(0.0)
    };
    let mut search = Search::new(pose, crosses);
    let patches: Vec<_> = search
        .by_ref()
        .filter(|patch| pose.mesh(patch.mesh_number).topology() == Topology::Triangles)
        .collect();
    if search.gave_up() {
        return None;
    }
    let mut surface_of = vec![0; pose.model().parts().len()];
    for (number, pieces) in surfaces(pose.model()).into_iter().enumerate() {
        pieces.iter().for_each(|piece| surface_of[piece.meshes.clone()].fill(number));
    }
    let mut onward = BTreeMap::<Joint, Vec<(Joint, usize)>>::new();
    let mut arrivals = BTreeMap::<Joint, usize>::new();
    for patch in patches {
        let (surface, is_mirrored) =
            (surface_of[patch.mesh_number], patch.model_from_mesh.matrix3.determinant() < 0.0);
        for (_, [a, b, c]) in patch.primitives() {
            // Going from the lower end gives both triangles of an edge the same bits.
            let rising = |edges: [(DVec3, DVec3); 3]| {
                let (low, high) =
                    edges.into_iter().find(|(from, to)| from[axis] < level && to[axis] >= level)?;
                let point = high + (low - high) * ((high[axis] - level) / (high[axis] - low[axis]));
                Some((surface, (point + DVec3::ZERO).to_array().map(f64::to_bits)))
            };
            if let Some((up, down)) = rising([(a, b), (b, c), (c, a)]).zip(rising([(b, a), (c, b), (a, c)])) {
                let (from, to) = if is_mirrored { (down, up) } else { (up, down) };
                onward.entry(from).or_default().push((to, patch.mesh_number));
                *arrivals.entry(to).or_default() += 1;
            }
        }
    }
    // Lines with ends are followed from their starts, and what is left is rings.
    let surplus = |(joint, ways): (&Joint, &Vec<_>)| {
        std::iter::repeat_n(*joint, ways.len().saturating_sub(arrivals.get(joint).copied().unwrap_or(0)))
    };
    let starts: Vec<Joint> = onward.iter().flat_map(surplus).chain(onward.keys().copied()).collect();
    let lines = starts.into_iter().filter_map(|start| follow(start, &mut onward));
    let (mut contours, mut open): (Vec<_>, Vec<_>) = lines.partition(|line| line.gap() == 0.0);
    if open.len() > MOST_TO_MEND {
        contours.extend(open.extract_if(.., |line| line.is_closed()));
    }
    if open.len() > MOST_TO_MEND {
        contours.append(&mut open);
    }
    // A ring that crosses cracks or flipped triangles has come in pieces.
    while let Some(mut line) = open.pop() {
        line.mend(&mut open);
        contours.push(line);
    }
    Some(contours)
}

fn follow(start: Joint, onward: &mut BTreeMap<Joint, Vec<(Joint, usize)>>) -> Option<Contour> {
    let mesh = onward.get(&start)?.last()?.1;
    let joints = std::iter::successors(Some(start), |joint| Some(onward.get_mut(joint)?.pop()?.0));
    let points: Vec<_> = joints.map(|(_, bits)| DVec3::from_array(bits.map(f64::from_bits))).collect();
    let length: f64 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    Some(Contour { mesh, surface: start.0, points, length })
}
