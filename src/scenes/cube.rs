//! A cube from an OBJ file: the whole pipeline on twelve triangles.

use glam::{EulerRot, Mat4, Quat, Vec3};

use super::{Canvas, Orbit, Scene, Setting, Shot};
use crate::frame::Colour;
use crate::import;
use crate::mesh::Bounds;
use crate::model::{Model, Outline};
use crate::stock::DrawList;

const CORAL: Colour = Colour::hex(0xff8050);

/// The cube of `assets/cube.obj`, two units wide.
pub(super) fn model() -> Model {
    let mut model = import::parse_model("cube.obj", include_bytes!("../../assets/cube.obj"))
        .expect("our own cube is sound")
        .value;
    for material in model.materials_mut() {
        (material.colour, material.specular, material.shininess) = (CORAL.rgba(), Vec3::splat(0.45), 24.0);
    }
    model
}

/// A lit, turning cube.
pub struct Cube {
    model: Model,
    orbit: Orbit,
    position: Vec3,
    degrees: Vec3,
    scale: f32,
    speed: f32,
    colour: Colour,
}

impl Default for Cube {
    fn default() -> Self {
        let model = model();
        // It tumbles, so the camera frames the ball that its corners sweep.
        let reach = model.bounds().max.length();
        let ball = crate::model::shapes::sphere(12).positions;
        let orbit = Orbit::new(Outline::around(|| ball.iter().map(|&point| point * reach)));
        Self {
            model,
            orbit,
            position: Vec3::ZERO,
            degrees: Vec3::ZERO,
            scale: 1.0,
            speed: 30.0,
            colour: CORAL,
        }
    }
}

impl Scene for Cube {
    fn name(&self) -> &'static str {
        "cube"
    }

    fn about(&self) -> String {
        "Twelve triangles from an OBJ file. A model, a view and a projection matrix place their corners, and \
         each face's normal decides its light. Switch the depth test off to see the far faces paint over the near."
            .into()
    }

    fn hint(&self) -> &'static str {
        "drag orbits, wheel zooms"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        let (position, degrees) = (&mut self.position, &mut self.degrees);
        vec![
            Setting::number("x", &mut position.x, -5.0..=5.0, "Position to the right"),
            Setting::number("y", &mut position.y, -5.0..=5.0, "Position upward"),
            Setting::number("z", &mut position.z, -5.0..=5.0, "Position forward"),
            Setting::number("pitch", &mut degrees.x, -360.0..=360.0, "Rotation about X at time 0"),
            Setting::number("yaw", &mut degrees.y, -360.0..=360.0, "Rotation about Y at time 0"),
            Setting::number("roll", &mut degrees.z, -360.0..=360.0, "Rotation about Z at time 0"),
            Setting::number("scale", &mut self.scale, 0.1..=4.0, "Size"),
            Setting::number("speed", &mut self.speed, -180.0..=180.0, "Degrees of turn a second"),
            Setting::colour("colour", &mut self.colour, "The faces' colour"),
        ]
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let turned = |rate: f64| (shot.time * f64::from(self.speed) * rate % 360.0) as f32;
        let radians = (self.degrees + Vec3::new(turned(0.5), turned(1.0), 0.0)).map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z);
        let world_from_model =
            Mat4::from_scale_rotation_translation(Vec3::splat(self.scale), rotation, self.position);
        self.model.materials_mut().iter_mut().for_each(|material| material.colour = self.colour.rgba());

        let bounds =
            Bounds::around(self.model.bounds().corners().map(|c| world_from_model.transform_point3(c)));
        let view = self.orbit.view_of(bounds, &canvas.frame, shot);
        let mut list = DrawList::new(view);
        list.add(&self.model, world_from_model, &shot.style());
        canvas.render(&shot.pass(view.depth), &list.draws());
    }
}
