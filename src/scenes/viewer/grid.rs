//! The ground grid and the axes.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

use super::stage::{AXIS_NAMES, Stage};
use crate::frame::{Blend, Colour};
use crate::mesh::{Bounds, Geometry, Mesh, Topology};
use crate::model::{Material, Model, Part};
use crate::scenes::survey::Units;
use crate::view::marks::Mark;

const AXIS_COLOURS: [[u8; 4]; 3] = [[235, 80, 80, 255], [110, 210, 90, 255], [80, 140, 250, 255]];

/// Lines under a subject, at round numbers of its file's coordinates. It lies in the upright world.
pub(super) struct Grid {
    pub lines: Model,
    pub spacing: f32,
    /// The box around both.
    pub bounds: Bounds,
    subject: Bounds,
    upright_from_file: DAffine3,
}

impl Grid {
    pub fn under(subject: Bounds, upright_from_file: DAffine3) -> Self {
        let size = Some(subject.size().max_element()).filter(|size| size.is_normal()).unwrap_or(1.0);
        let power = 10f32.powf((size / 8.0).log10().floor());
        let spacing = power * [5.0, 2.0].into_iter().find(|step| step * power <= size / 8.0).unwrap_or(1.0);
        let (origin, step) = (upright_from_file.translation, exactly(spacing));
        let middle = origin + ((subject.centre().as_dvec3() - origin) / step).round() * step;
        let middle = middle.as_vec3().with_y(subject.min.y - size * 1e-3);
        let lines = lines(middle, spacing, (1.1 * size / spacing).ceil() as i32, upright_from_file);
        Self { bounds: lines.bounds().union(subject), lines, spacing, subject, upright_from_file }
    }

    /// Writes the file's coordinates along the two sides of the subject that face the eye.
    pub fn mark(&self, stage: &Stage, units: &Units, marks: &mut Vec<Mark>) {
        let model_from_upright = stage.world_from_model.inverse() * stage.world_from_upright;
        let (origin, step) = (self.upright_from_file.translation, exactly(self.spacing));
        let [low, high] = [self.subject.min, self.subject.max].map(DVec3::from);
        let toward_eye = -stage.world_from_upright.translation - low.midpoint(high);
        for (along, across) in [(0, 2), (2, 0)] {
            let in_file = self.upright_from_file.matrix3.row(along);
            let axis = in_file.abs().max_position();
            let mut point = low;
            point[across] = if toward_eye[across] < 0.0 { low[across] - step } else { high[across] + step };
            let place = |line: i64| {
                let mut point = point;
                point[along] = origin[along] + line as f64 * step;
                model_from_upright.transform_point3(point)
            };
            let text = |line: i64| {
                format!("{} {}", AXIS_NAMES[axis], units.number(line as f64 * step * in_file[axis]))
            };
            let [first, last] = [low, high].map(|end| ((end[along] - origin[along]) / step).round() as i64);
            let Some((start, next)) = stage.pixel(place(first)).zip(stage.pixel(place(first + 1))) else {
                continue;
            };
            let room = Vec2::new(text(first).len().max(text(first + 1).len()) as f32 + 3.0, 3.5)
                * (stage.size.y / 64.0).max(7.0);
            let is_roomy = |&stride: &i64| ((next - start).abs() * stride as f32).cmpge(room).any();
            let Some(stride) =
                [1, 2, 5, 10].into_iter().filter(|&stride| stride <= last - first).find(is_roomy)
            else {
                continue;
            };
            let [red, green, blue, _] = AXIS_COLOURS[axis].map(|channel| channel / 2 + 128);
            let colour = Colour::from_rgba8([red, green, blue, 255]);
            let lines = (first..=last).filter(|line| line % stride == 0);
            marks.extend(lines.filter_map(|line| stage.label(place(line), Vec2::Y, text(line), colour)));
        }
    }
}

/// The decimal that a round `f32` stands for. Far from zero, its error would add up.
fn exactly(spacing: f32) -> f64 {
    let power = 10f64.powf((f64::from(spacing) * 1.5).log10().floor());
    (f64::from(spacing) / power).round() * power
}

/// So many cells each way from `middle`, and the file's X, Y and Z in red, green and blue.
fn lines(middle: Vec3, spacing: f32, cells: i32, upright_from_file: DAffine3) -> Model {
    let (origin, upright_from_file) =
        (upright_from_file.translation.as_vec3(), upright_from_file.as_affine3a());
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
        add(lift + upright_from_file.transform_vector3(axis) * (cells as f32 * 0.7), colour);
    }
    Model::new(vec![Part {
        mesh: Mesh::new(&lines),
        material: Material { colour: Vec4::ONE, blend: Blend::Alpha, ..Material::default() },
    }])
}
