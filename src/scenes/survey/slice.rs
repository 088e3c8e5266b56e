//! The lines along which a plane cuts a model's triangles.

use std::collections::BTreeMap;

use glam::DVec3;

use super::search::{Cuboid, Search};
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
    pub points: Vec<DVec3>,
    length: f64,
}

impl Contour {
    /// Whether it has an inside.
    pub fn is_closed(&self) -> bool {
        self.points[0].distance(self.points[self.points.len() - 1]) <= SMALL_GAP * self.length
    }
}

/// A point exactly, and the surface that it is on.
type Joint = (usize, [u64; 3]);

/// Cuts where the coordinate along `axis` is `level`. `surface_of` tells which meshes meet without
/// cracks. Gives nothing if the plane meets too many triangles.
pub fn slice(
    pose: &Pose,
    axis: usize,
    level: f64,
    surface_of: impl Fn(usize) -> usize,
) -> Option<Vec<Contour>> {
    let crosses = |Cuboid { centre, halves }| {
        ((centre[axis] - level).abs() <= halves.row(axis).abs().element_sum()).then_some(0.0)
    };
    let (mut search, mut onward) =
        (Search::new(pose, crosses), BTreeMap::<Joint, Vec<(Joint, usize)>>::new());
    let mut arrivals = BTreeMap::<Joint, usize>::new();
    for patch in
        search.by_ref().filter(|patch| pose.mesh(patch.mesh_number).topology() == Topology::Triangles)
    {
        let (surface, is_mirrored) =
            (surface_of(patch.mesh_number), patch.model_from_mesh.matrix3.determinant() < 0.0);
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
    if search.gave_up() {
        return None;
    }
    // Lines with ends are followed from their starts, and what is left is rings.
    let surplus = |(joint, ways): (&Joint, &Vec<_>)| {
        std::iter::repeat_n(*joint, ways.len().saturating_sub(arrivals.get(joint).copied().unwrap_or(0)))
    };
    let starts: Vec<Joint> = onward.iter().flat_map(surplus).chain(onward.keys().copied()).collect();
    let lines = starts.into_iter().filter_map(|start| follow(start, &mut onward));
    let (mut contours, mut open): (Vec<_>, Vec<_>) = lines.partition(Contour::is_closed);
    if open.len() > MOST_TO_MEND {
        contours.append(&mut open);
    }
    // A ring that crosses several cracks has come in as many pieces.
    while let Some(mut line) = open.pop() {
        while !line.is_closed() {
            let gap = |other: &Contour| line.points[line.points.len() - 1].distance(other.points[0]);
            let fits = |other: &Contour| {
                surface_of(other.mesh) == surface_of(line.mesh)
                    && gap(other) <= SMALL_GAP * other.length.min(line.length)
            };
            let nearest = (0..open.len())
                .filter(|&index| fits(&open[index]))
                .min_by(|&a, &b| gap(&open[a]).total_cmp(&gap(&open[b])));
            let Some(next) = nearest.map(|index| open.swap_remove(index)) else { break };
            line.points.extend(next.points);
            line.length += next.length;
        }
        contours.push(line);
    }
    Some(contours)
}

fn follow(start: Joint, onward: &mut BTreeMap<Joint, Vec<(Joint, usize)>>) -> Option<Contour> {
    let mesh = onward.get(&start)?.last()?.1;
    let joints = std::iter::successors(Some(start), |joint| Some(onward.get_mut(joint)?.pop()?.0));
    let points: Vec<_> = joints.map(|(_, bits)| DVec3::from_array(bits.map(f64::from_bits))).collect();
    let length: f64 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    Some(Contour { mesh, points, length })
}
