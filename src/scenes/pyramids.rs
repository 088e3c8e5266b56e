//! Two pyramids that cut through each other, which no ordering of whole shapes could draw.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3, Mat4, Vec2, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Canvas, Orbit, Scene, Setting, Shot, choice};
use crate::frame::{Colour, DrawMode};
use crate::lanes::{self, Simd, saturate};
use crate::mesh::{Bounds, Geometry, Mesh};
use crate::model::{Change, Child, Material, Model, Outline, Part, Pose, View, shapes};
use crate::raster::{Cull, Draw, Pixel, Samples, Shader, Vertex};
use crate::stock::DrawList;

const COLOURS: [Colour; 2] = [Colour::hex(0xffb838), Colour::hex(0x38c0f0)];
/// Nothing gets farther than this from the middle.
const REACH: f32 = 2.4;

fn shape(sides: u32) -> Geometry {
    let base: Vec<Vec3> =
        shapes::polygon(sides as usize, 1.15).iter().map(|&corner| corner - Vec3::Y * 0.65).collect();
    shapes::pyramid(Vec3::Y * 1.1, &base)
}

fn part(geometry: &Geometry, colour: Colour) -> Part {
    let material = Material {
        colour: colour.rgba(),
        specular: Vec3::splat(0.3),
        shininess: 16.0,
        ..Material::default()
    };
    Part { mesh: Mesh::in_order(geometry), material }
}

/// A hub with two arms, and a pyramid on each.
pub(super) struct Pair {
    model: Model,
    hub: Child,
    arms: [Child; 2],
}

impl Pair {
    pub fn new(sides: u32) -> Self {
        let (mut model, at_rest) = (Model::default(), |child: Child| child.at(DAffine3::IDENTITY));
        let arms = COLOURS.map(|colour| {
            let Part { mesh, material } = part(&shape(sides), colour);
            let material = model.add_material(material);
            let pyramid = model.add_mesh(mesh, material);
            model.add_node([at_rest(pyramid)])
        });
        let hub = model.add_node(arms.map(at_rest));
        model.add_node([at_rest(hub)]);
        Self { model, hub, arms }
    }

    /// The hub turns, the arms reach in and out, and the pyramids spin.
    pub fn at(&self, time: f64) -> Pose<'_> {
        let angle = |turns_a_second: f64| (time * turns_a_second).fract() * TAU;
        let mut moves = vec![(self.model.root(), 0, DAffine3::from_rotation_y(angle(0.08) + 0.4))];
        for (index, side) in [(0, -1.0), (1, 1.0)] {
            let reach = DAffine3::from_translation(DVec3::X * side * (0.8 - 0.3 * angle(0.11).cos()));
            moves.push((self.hub, index, reach * DAffine3::from_rotation_z(side * 0.3 * angle(0.07).cos())));
            moves.push((
                self.arms[index],
                0,
                DAffine3::from_rotation_y(side * angle(0.16) + 0.5 * index as f64),
            ));
        }
        Pose::new(&self.model, moves.into_iter().map(|(node, index, to)| (node, index, Change::Move(to))))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Given,
    NearToFar,
    FarToNear,
}
choice!(Order { Given: "given", NearToFar: "near-to-far", FarToNear: "far-to-near" });

/// Two pyramids that spin and orbit each other.
pub struct Pyramids {
    orbit: Orbit,
    seed: u64,
    sides: u32,
    depth_shading: bool,
    order: Order,
    unshared: bool,
}

impl Pyramids {
    /// `seed` decides how unshared points are displaced.
    pub fn new(seed: u64) -> Self {
        let swept = [(2.1, -0.6), (1.7, -1.0), (1.2, 1.1)]
            .map(|(radius, y)| [-radius, radius].map(|x| Vec3::new(x, y, 0.0)));
        let orbit = Orbit::new(Outline::around(|| swept.into_iter().flatten()));
        Self { orbit, seed, sides: 4, depth_shading: false, order: Order::Given, unshared: false }
    }

    /// Gives each face its own corners, and moves each by up to half a pixel across the screen.
    fn unshare(&self, shared: &Geometry, clip_from_mesh: Mat4, frame_size: Vec2) -> Geometry {
        let (mut random, mesh_from_clip) =
            (Xoshiro256PlusPlus::seed_from_u64(self.seed), clip_from_mesh.inverse());
        let displaced = |&index: &u32| {
            let clip = clip_from_mesh * shared.positions[index as usize].extend(1.0);
            let pixels = Vec2::from_array([(); 2].map(|()| random.random_range(-0.5..=0.5)));
            let moved =
                mesh_from_clip * (clip + (pixels * 2.0 / frame_size * clip.w).extend(0.0).extend(0.0));
            moved.truncate() / moved.w
        };
        let positions: Vec<Vec3> = shared.indices.iter().map(displaced).collect();
        Geometry { indices: (0..positions.len() as u32).collect(), positions, ..Geometry::default() }
    }

    /// Each pyramid and its matrix, in the order in which they are drawn.
    fn placed(&self, view: &View, frame_size: Vec2, time: f64) -> Vec<(Part, Mat4)> {
        let (shared, mut placed) = (shape(self.sides), Vec::new());
        for (index, transform) in Pair::new(self.sides).at(time).instances() {
            let matrix = Mat4::from(transform.as_affine3a());
            let unshared =
                self.unshared.then(|| self.unshare(&shared, view.clip_from_world() * matrix, frame_size));
            placed.push((part(unshared.as_ref().unwrap_or(&shared), COLOURS[index]), matrix));
        }
        let distance = |(_, matrix): &(Part, Mat4)| -(view.view_from_world * matrix.w_axis).z;
        match self.order {
            Order::Given => {}
            Order::NearToFar => placed.sort_by(|a, b| distance(a).total_cmp(&distance(b))),
            Order::FarToNear => placed.sort_by(|a, b| distance(b).total_cmp(&distance(a))),
        }
        placed
    }
}

impl Scene for Pyramids {
    fn name(&self) -> &'static str {
        "pyramids"
    }

    fn about(&self) -> String {
        "Each pyramid is partly in front of the other, so no order of drawing is right: the depth buffer \
         decides pixel by pixel. Drawing near to far only saves work."
            .into()
    }

    fn hint(&self) -> &'static str {
        "drag orbits, wheel zooms"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        vec![
            Setting::whole("sides", &mut self.sides, 3..=32, "Corners of the base"),
            Setting::switch("depth-shading", &mut self.depth_shading, "Darken with distance, with no light")
                .key('k'),
            Setting::switch("parallel", &mut self.orbit.parallel, "Parallel projection").key('o'),
            Setting::choice("order", &mut self.order, "Which pyramid is drawn first").key('l'),
            Setting::switch(
                "unshared",
                &mut self.unshared,
                "Give each face its own corners, which opens cracks",
            )
            .key('x'),
        ]
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        // Multisampling would blur the cracks, and the far faces would fill them.
        let shot =
            &if self.unshared { Shot { samples: Samples::One, cull: Cull::Back, ..*shot } } else { *shot };
        let view = self.orbit.view_of(
            Bounds { min: Vec3::splat(-REACH), max: Vec3::splat(REACH) },
            &canvas.frame,
            shot,
        );
        let (placed, style, pass) =
            (self.placed(&view, canvas.frame.size(), shot.time), shot.style(), shot.pass(view.depth));
        if self.depth_shading && shot.mode == DrawMode::Shaded {
            let shaders: Vec<_> =
                placed.iter().map(|(part, matrix)| DepthShading::new(part, *matrix, &view)).collect();
            let draws = placed.iter().zip(&shaders).map(|((part, _), shader)| Draw::new(&part.mesh, shader));
            return canvas
                .render(&pass, &draws.map(|draw| draw.with(style.state.clone())).collect::<Vec<_>>());
        }
        let models: Vec<_> =
            placed.into_iter().map(|(part, matrix)| (Model::new(vec![part]), matrix)).collect();
        let mut list = DrawList::new(view);
        models.iter().for_each(|(model, matrix)| list.add(model, *matrix, &style));
        canvas.render(&pass, &list.draws());
    }
}

/// Bright at the front of the orbit and dark at the back.
struct DepthShading {
    clip_from_mesh: Mat4,
    /// A position's dot product with this is its brightness.
    brightness: glam::Vec4,
    colour: Vec3,
}

impl DepthShading {
    fn new(part: &Part, world_from_mesh: Mat4, view: &View) -> Self {
        let toward_eye = view.view_from_world.row(2).truncate() * (0.9 / REACH);
        Self {
            clip_from_mesh: view.clip_from_world() * world_from_mesh,
            brightness: world_from_mesh.transpose() * toward_eye.extend(0.5),
            colour: part.material.colour.truncate(),
        }
    }
}

impl Shader for DepthShading {
    type Varyings<S: Simd> = lanes::Float<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (lanes::Vec4<S>, lanes::Float<S>) {
        let position = vertex.position.extend(1.0);
        (self.clip_from_mesh * position, position.dot(self.brightness))
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, lanes::Float<S>>) -> lanes::Vec4<S> {
        (lanes::Vec3::splat(pixel.varyings.simd, self.colour) * saturate(pixel.varyings)).extend(1.0)
    }
}
