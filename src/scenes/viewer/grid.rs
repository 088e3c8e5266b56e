//! The ground grid and the axes.

use glam::{Mat4, Vec3, Vec4};

use crate::frame::Blend;
use crate::mesh::{Bounds, Geometry, Mesh, Topology};
use crate::model::{Material, Model, Part};

const AXIS_COLOURS: [[u8; 4]; 3] = [[235, 80, 80, 255], [110, 210, 90, 255], [80, 140, 250, 255]];

/// Lines under `subject`, a round number of units apart, with the file's X, Y and Z in red, green and blue.
pub(super) fn under(subject: Bounds, origin: Vec3, world_from_model: Mat4) -> Model {
    let size = Some(subject.size().max_element()).filter(|size| size.is_normal()).unwrap_or(1.0);
    let power = 10f32.powf((size / 8.0).log10().floor());
    let spacing = power * [5.0, 2.0].into_iter().find(|step| step * power <= size / 8.0).unwrap_or(1.0);
    let cells = (1.1 * size / spacing).ceil() as i32;
    let middle = ((subject.centre() / spacing).round() * spacing).with_y(subject.min.y - size * 1e-3);

    let mut lines = Geometry { topology: Topology::Lines, ..Geometry::default() };
    let mut add = |point: Vec3, colour: [u8; 4]| {
        lines.indices.push(lines.positions.len() as u32);
        lines.positions.push(middle + point * spacing);
        lines.colours.push(colour);
    };
    for line in -cells..=cells {
        for (along, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for end in (-cells..cells).flat_map(|cell| [cell, cell + 1]) {
                let point = along * end as f32 + across * line as f32;
                let fade = 1.0 - (point.length() / cells as f32).powi(2);
                add(point, [140, 150, 170, (130.0 * fade) as u8]);
            }
        }
    }
    for (axis, colour) in Vec3::AXES.into_iter().zip(AXIS_COLOURS) {
        // They start at the file's origin if that is on the grid, and otherwise only show direction.
        let start = Some((origin - middle) / spacing).filter(|start| start.length() < cells as f32);
        let lift = start.unwrap_or(Vec3::ZERO) + Vec3::Y * 2e-3;
        add(lift, colour);
        add(lift + world_from_model.transform_vector3(axis) * (cells as f32 * 0.7), colour);
    }
    Model::new(vec![Part {
        mesh: Mesh::new(&lines),
        material: Material { colour: Vec4::ONE, blend: Blend::Alpha, ..Material::default() },
    }])
}
