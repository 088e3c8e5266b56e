//! Cutting faces into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3};

/// Ear clipping takes cubic time on an outline that overlaps itself, so longer ones are checked first.
const FEW_CORNERS: usize = 32;

/// Appends the triangles of a face, which wind as it does. `corners` index `positions`.
pub(super) fn triangulate(corners: &[u32], positions: &[DVec3], triangles: &mut Vec<u32>) {
    triangulate_with(corners, |corner| positions[corner as usize], triangles);
}

/// As [`triangulate`], for corners whose positions are in no list.
#[inline]
pub(super) fn triangulate_with(corners: &[u32], position: impl Fn(u32) -> DVec3, triangles: &mut Vec<u32>) {
    let corners = match corners {
        [first, .., last] if corners.len() > 3 && first == last => &corners[..corners.len() - 1],
        _ => corners,
    };
    let offset = |corner: u32| position(corner) - position(corners[0]);
    let blade = |b: u32, c: u32| offset(b).cross(offset(c));
    let folds_about = match *corners {
        [] | [_] | [_, _] | [_, _, _] => None,
        [_, b, c, d] => fold([blade(b, c), blade(c, d)].into_iter()),
        [_, ref rim @ ..] => fold(rim.array_windows().map(|&[b, c]| blade(b, c))),
    };
    if !folds_about.is_some_and(|normal| clip_ears(corners, &offset, normal, triangles)) {
        triangles.extend(fan(corners));
    }
}

/// A face's normal, if some blade of its fan faces the other way.
#[inline]
fn fold(mut blades: impl Iterator<Item = DVec3> + Clone) -> Option<DVec3> {
    let sum: DVec3 = blades.clone().sum();
    blades.any(|blade| blade.dot(sum) < 0.0).then(|| sum.try_normalize())?
}

pub(super) fn fan(corners: &[u32]) -> impl Iterator<Item = u32> {
    corners.windows(2).skip(1).flat_map(|edge| [corners[0], edge[0], edge[1]])
}

/// The triangles of a strip, all wound alike, less those that only join one run to the next.
pub(super) fn strip(corners: &[u32]) -> impl Iterator<Item = u32> {
    let triangles = corners.windows(3).enumerate().map(|(n, c)| [c[0], c[1 + n % 2], c[2 - n % 2]]);
    triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten()
}

/// Cuts up a concave face if it can, and says whether it did.
fn clip_ears(
    corners: &[u32],
    offset: &dyn Fn(u32) -> DVec3,
    normal: DVec3,
    triangles: &mut Vec<u32>,
) -> bool {
    let across = normal.any_orthonormal_vector();
    let up = normal.cross(across);
    let outline: Vec<[f64; 2]> =
        corners.iter().map(|&c| [offset(c).dot(across), offset(c).dot(up)]).collect();
    if outline.len() > FEW_CORNERS && overlaps_itself(&outline) {
        return false;
    }
    let mut ears: Vec<u32> = Vec::new();
    Earcut::new().earcut_slice(&outline, &[], &mut ears);
    // A twisted face crosses itself when flattened, and ear clipping would leave a hole in it.
    let covers_outline = earcut::deviation(outline.iter().copied(), &[], &ears) < 1e-6;
    if covers_outline {
        for ear in ears.as_chunks::<3>().0 {
            let [a, b, c] = ear.map(|corner| corners[corner as usize]);
            let is_turned = (offset(b) - offset(a)).cross(offset(c) - offset(a)).dot(normal) < 0.0;
            triangles.extend(if is_turned { [a, c, b] } else { [a, b, c] });
        }
    }
    covers_outline
}

/// Whether two edges cross or retrace each other. Only those that are side by side are compared.
fn overlaps_itself(outline: &[[f64; 2]]) -> bool {
    let corners = outline.iter().copied().map(DVec2::from);
    let ends = corners.clone().zip(corners.cycle().skip(1)).filter(|(from, to)| from != to);
    let mut edges: Vec<_> = ends.map(|(from, to)| (from.min(to), from.max(to), [from, to])).collect();
    edges.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
    edges.iter().enumerate().any(|(n, &(low, high, edge))| {
        let beside = edges[n + 1..].iter().take_while(|other| other.0.x <= high.x);
        beside.filter(|other| other.0.y <= high.y && other.1.y >= low.y).any(|other| clash(edge, other.2))
    })
}

/// Edges may touch, and may lie along each other if they run opposite ways, as a bridge to a hole does.
fn clash([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    let (first, second) = (b - a, d - c);
    let noise = 1e-9 * (first.length_squared() + second.length_squared());
    let straddles = |[left, right]: [f64; 2]| left.min(right) < -noise && left.max(right) > noise;
    let sides = [c, d].map(|end| first.perp_dot(end - a));
    if sides.iter().all(|side| side.abs() <= noise) {
        first.dot(second) > 0.0 && first.dot(d - a) > noise && first.dot(b - c) > noise
    } else {
        straddles(sides) && straddles([a, b].map(|end| second.perp_dot(end - c)))
    }
}
