//! Geometry made from a few numbers.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::mesh::Geometry;

/// A pyramid over any flat base that does not cross itself, whose corners run counter-clockwise when seen from the apex.
///
/// Faces share their corners, so no crack can open between them. There are no normals, which the
/// stock shader takes as flat shading.
pub fn pyramid(apex: Vec3, base: &[Vec3]) -> Geometry {
    let corners = base.len() as u32;
    let sides = (0..corners).flat_map(|corner| [corners, corner, (corner + 1) % corners]);
    let underside = ears(base).into_iter().flat_map(|[a, b, c]| [a, c, b]);
    Geometry {
        positions: base.iter().copied().chain([apex]).collect(),
        indices: sides.chain(underside).collect(),
        ..Geometry::default()
    }
}

/// Cuts a flat polygon into triangles, by taking off one corner at a time that has no other inside it.
fn ears(polygon: &[Vec3]) -> Vec<[u32; 3]> {
    let blade = |edge: &[Vec3]| (edge[0] - polygon[0]).cross(edge[1] - polygon[0]);
    let normal: Vec3 = polygon.windows(2).map(blade).sum();
    let turn = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|corner| polygon[corner as usize]);
        (b - a).cross(c - a).dot(normal)
    };
    let (mut left, mut ears) = ((0..polygon.len() as u32).collect::<Vec<_>>(), Vec::new());
    while left.len() >= 3 {
        let ear = |tip: usize| [tip + left.len() - 1, tip, tip + 1].map(|place| left[place % left.len()]);
        let is_free = |&tip: &usize| {
            let [a, b, c] = ear(tip);
            let is_inside = |&other: &u32| {
                ![a, b, c].contains(&other)
                    && [[a, b, other], [b, c, other], [c, a, other]].map(turn).iter().all(|&turn| turn >= 0.0)
            };
            turn([a, b, c]) > 0.0 && !left.iter().any(is_inside)
        };
        // Only a polygon that crosses itself, or has no area, lacks a free corner.
        let tip = (1..left.len()).chain([0]).find(is_free).unwrap_or(1);
        ears.push(ear(tip));
        left.remove(tip);
    }
    ears
}

/// The corners of a regular polygon at `y = 0`, counter-clockwise from above.
pub fn polygon(sides: usize, radius: f32) -> Vec<Vec3> {
    let angles = (0..sides).map(|corner| Vec2::from_angle(TAU * (corner as f32 + 0.5) / sides as f32));
    angles.map(|corner| Vec3::new(corner.x, 0.0, -corner.y) * radius).collect()
}

/// A grid of `columns` by `rows` quads, bent into `point(uv)` for `uv` from 0 to 1, with normals and
/// texture coordinates. It faces the side from which `u` runs right and `v` up.
pub fn surface(columns: u32, rows: u32, point: impl Fn(Vec2) -> Vec3) -> Geometry {
    let size = Vec2::new(columns as f32, rows as f32);
    let uvs: Vec<Vec2> = (0..=rows)
        .flat_map(|row| (0..=columns).map(move |column| Vec2::new(column as f32, row as f32) / size))
        .collect();
    let normal = |uv: Vec2| {
        // A little way in, since a pole has no tangent of its own.
        let (uv, step) = (uv.clamp(Vec2::splat(1e-3), Vec2::splat(0.999)), 5e-4);
        let tangent = |axis: Vec2| (point(uv + axis * step) - point(uv - axis * step)).normalize_or_zero();
        tangent(Vec2::X).cross(tangent(Vec2::Y)).normalize_or(Vec3::Y)
    };
    let corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * (columns + 1) + column));
    Geometry {
        positions: uvs.iter().map(|&uv| point(uv)).collect(),
        normals: uvs.iter().map(|&uv| normal(uv)).collect(),
        indices: corners
            .flat_map(|i| [i, i + 1, i + columns + 2, i, i + columns + 2, i + columns + 1])
            .collect(),
        uvs,
        ..Geometry::default()
    }
}

/// A ball of radius 1, with `rings` rows of quads from pole to pole.
pub fn sphere(rings: u32) -> Geometry {
    surface(2 * rings, rings, |uv| {
        let (around, up) = (Vec2::from_angle(TAU * uv.x.fract()), Vec2::from_angle(PI * uv.y));
        Vec3::new(around.y * up.y.max(0.0), -up.x, around.x * up.y.max(0.0))
    })
}

/// A ring around the Y axis, whose tube of radius `minor` follows a circle of radius `major`.
pub fn torus(major: f32, minor: f32, segments: u32) -> Geometry {
    surface(2 * segments, segments, |uv| {
        let (outer, inner) = (Vec2::from_angle(TAU * uv.x.fract()), Vec2::from_angle(TAU * uv.y.fract()));
        let radius = major + minor * inner.x;
        Vec3::new(radius * outer.y, minor * inner.y, radius * outer.x)
    })
}
