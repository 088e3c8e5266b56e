//! Geometry made from a few numbers.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::mesh::Geometry;

/// A pyramid over any convex base, whose corners run counter-clockwise when seen from the apex.
///
/// Faces share their corners, so no crack can open between them. There are no normals, which the
/// stock shader takes as flat shading.
pub fn pyramid(apex: Vec3, base: &[Vec3]) -> Geometry {
    let corners = base.len() as u32;
    let sides = (0..corners).flat_map(|corner| [corners, corner, (corner + 1) % corners]);
    let underside = (2..corners).flat_map(|corner| [0, corner, corner - 1]);
    Geometry {
        positions: base.iter().copied().chain([apex]).collect(),
        indices: sides.chain(underside).collect(),
        ..Geometry::default()
    }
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
