//! A cube from an OBJ file: the whole pipeline on twelve triangles.

use std::sync::{Arc, LazyLock};

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};

use super::technique::{Solid, Technique};
use super::{Canvas, Orbit, Scene, Setting, Shot, choice};
use crate::frame::Colour;
use crate::import;
use crate::mesh::{Bounds, Geometry};
use crate::model::{Material, Model, Outline};
use crate::texture::{Texture, Wrap};

const CORAL: Colour = Colour::hex(0xff8050);
const DECAL: Colour = Colour::hex(0x1c3f94);
/// How far a decal floats above its face.
const DECAL_LIFT: f32 = 0.02;

/// Eight squares a side, since straight lines show best how a texture bends.
static CHECKS: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let texel = |x: usize, y: usize| {
        if (x / 64 + y / 64).is_multiple_of(2) { Colour::WHITE } else { Colour::hex(0x505868) }
    };
    Arc::new(Texture::from_fn(512, 512, [Wrap::Clamp; 2], texel))
});

#[derive(Clone, Copy, PartialEq)]
enum Texturing {
    Off,
    Affine,
    Perspective,
}
choice!(Texturing { Off: "off", Affine: "affine", Perspective: "perspective" });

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

/// The turn that makes the face with this `normal` look along +Z.
fn face_from_model(normal: Vec3) -> Quat {
    Quat::from_rotation_arc(normal, Vec3::Z)
}

/// The model's triangles, with a whole texture on each face.
fn faces(model: &Model) -> Geometry {
    let triangles: Vec<[Vec3; 3]> = model.parts().flat_map(|(mesh, _)| mesh.primitives()).collect();
    let uvs = triangles.iter().flat_map(|&[a, b, c]| {
        let flat = face_from_model((b - a).cross(c - a).normalize());
        [a, b, c].map(|corner| (flat * corner).truncate() * 0.5 + 0.5)
    });
    let indices = (0..3 * triangles.len() as u32).collect();
    Geometry { uvs: uvs.collect(), positions: triangles.into_flattened(), indices, ..Geometry::default() }
}

/// A diamond just above each face.
fn decals() -> Geometry {
    let normals = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let positions = normals.flat_map(|normal| {
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
            .map(|corner| face_from_model(normal).inverse() * (corner * 0.9).extend(1.0 + DECAL_LIFT))
    });
    let indices = (0..6).flat_map(|face| [0, 1, 2, 0, 2, 3].map(|corner| 4 * face + corner));
    Geometry { positions: positions.collect(), indices: indices.collect(), ..Geometry::default() }
}

/// A turning cube.
pub struct Cube {
    model: Model,
    orbit: Orbit,
    position: Vec3,
    degrees: Vec3,
    scale: f32,
    stretch: Vec3,
    speed: f32,
    colour: Colour,
    is_lit: bool,
    texturing: Texturing,
    has_decals: bool,
    technique: Technique,
    readout: Vec<String>,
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
            stretch: Vec3::ONE,
            colour: CORAL,
            is_lit: true,
            texturing: Texturing::Off,
            has_decals: false,
            technique: Technique::default(),
            readout: Vec::new(),
        }
    }
}

impl Cube {
    fn solids(&self, world_from_mesh: Mat4) -> Vec<Solid> {
        let painted = |colour: Colour| Material {
            colour: colour.rgba(),
            unlit: !self.is_lit,
            ..self.model.parts().next().expect("the cube has faces").1.clone()
        };
        let texture = (self.texturing != Texturing::Off).then(|| CHECKS.clone());
        let body = (faces(&self.model), Material { texture, ..painted(self.colour) });
        let parts = [body].into_iter().chain(self.has_decals.then(|| (decals(), painted(DECAL))));
        parts.map(|(geometry, material)| Solid { geometry, material, world_from_mesh }).collect()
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
        let (position, degrees, stretch) = (&mut self.position, &mut self.degrees, &mut self.stretch);
        let leading = [
            Setting::number("speed", &mut self.speed, -180.0..=180.0, "Degrees of turn a second"),
            Setting::number("scale", &mut self.scale, 0.1..=4.0, "Size"),
            Setting::switch("lit", &mut self.is_lit, "Off, every face has the same colour").key('k'),
            Setting::choice("texture", &mut self.texturing, "Checks, and how they are laid on").key('t'),
            Setting::colour("colour", &mut self.colour, "The faces' colour"),
        ];
        let minor = [
            Setting::number("x", &mut position.x, -5.0..=5.0, "Position to the right"),
            Setting::number("y", &mut position.y, -5.0..=5.0, "Position upward"),
            Setting::number("z", &mut position.z, -5.0..=5.0, "Position forward"),
            Setting::number("pitch", &mut degrees.x, -360.0..=360.0, "Rotation about X at time 0"),
            Setting::number("yaw", &mut degrees.y, -360.0..=360.0, "Rotation about Y at time 0"),
            Setting::number("roll", &mut degrees.z, -360.0..=360.0, "Rotation about Z at time 0"),
            Setting::number("scale-x", &mut stretch.x, 0.1..=4.0, "Stretch along its own X"),
            Setting::number("scale-y", &mut stretch.y, 0.1..=4.0, "Stretch along its own Y"),
            Setting::number("scale-z", &mut stretch.z, 0.1..=4.0, "Stretch along its own Z"),
            Setting::switch("decal", &mut self.has_decals, "A diamond 0.02 above each face"),
        ];
        let Technique { precision, aids, .. } = &mut self.technique;
        let own = leading.into_iter().chain(minor.map(Setting::minor));
        own.chain(precision.settings()).chain(aids.settings()).collect()
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        let turned = |rate: f64| (shot.time * f64::from(self.speed) * rate % 360.0) as f32;
        let radians = (self.degrees + Vec3::new(turned(0.5), turned(1.0), 0.0)).map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z);
        let world_from_model =
            Mat4::from_scale_rotation_translation(self.stretch * self.scale, rotation, self.position);
        let bounds =
            Bounds::around(self.model.bounds().corners().map(|c| world_from_model.transform_point3(c)));
        let view = self.orbit.view_of(bounds, &canvas.frame, shot);
        let technique = Technique { is_affine: self.texturing == Texturing::Affine, ..self.technique };
        self.readout = technique.draw(canvas, shot, view, &self.solids(world_from_model));
    }

    fn readout(&self) -> Vec<String> {
        self.readout.clone()
    }

    fn asks_for_readout(&self) -> bool {
        true
    }
}
