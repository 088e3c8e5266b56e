//! Two pyramids that cut through each other, which no ordering of faces could draw.

mod pair;

use glam::{DAffine3, Mat4, Quat, Vec2, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(super) use self::pair::Pair;
use self::pair::{BASE_RADIUS, Joints, REACH, Turns};
use super::technique::{Solid, Technique};
use super::{Canvas, Orbit, Scene, Setting, Shot, choice, named};
use crate::frame::Colour;
use crate::mesh::{Bounds, Geometry};
use crate::model::{Outline, View, shapes};
use crate::raster::{Cull, Samples};
use crate::view::marks::{Mark, Stroke, on_screen};

const AXES: [(Vec3, Colour); 3] =
    [(Vec3::X, Colour::hex(0xff4d4d)), (Vec3::Y, Colour::hex(0x40e060)), (Vec3::Z, Colour::hex(0x3d6dff))];

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Regular,
    Star,
    Horseshoe,
}
choice!(Base { Regular: "regular", Star: "star", Horseshoe: "horseshoe" });

impl Base {
    fn corners(self, sides: usize) -> Vec<Vec3> {
        let outer = shapes::polygon(sides, BASE_RADIUS);
        match self {
            Self::Regular => outer,
            Self::Star => {
                let to_notch = Quat::from_rotation_y(std::f32::consts::PI / sides as f32);
                outer.into_iter().flat_map(|tip| [tip, to_notch * tip * 0.4]).collect()
            }
            Self::Horseshoe => {
                outer.iter().copied().chain(outer.iter().rev().map(|&tip| tip * 0.5)).collect()
            }
        }
    }
}

/// Two pyramids that spin and orbit each other.
pub struct Pyramids {
    orbit: Orbit,
    seed: u64,
    base: Base,
    sides: u32,
    axes: bool,
    turns: Turns,
    depth_shading: bool,
    unshared: bool,
    technique: Technique,
    readout: Vec<String>,
}

impl Pyramids {
    /// `seed` decides how unshared points are displaced.
    pub fn new(seed: u64) -> Self {
        let swept = [(2.1, -0.6), (1.7, -1.0), (1.2, 1.1)]
            .map(|(radius, y)| [-radius, radius].map(|x| Vec3::new(x, y, 0.0)));
        Self {
            orbit: Orbit::new(Outline::around(|| swept.into_iter().flatten())),
            seed,
            base: Base::Regular,
            sides: 4,
            axes: false,
            turns: Turns::default(),
            depth_shading: false,
            unshared: false,
            technique: Technique::default(),
            readout: Vec::new(),
        }
    }

    fn solid(&self, child: usize, world_from_mesh: Mat4, view: &View, frame_size: Vec2) -> Solid {
        let mut geometry = pair::shape(&self.base.corners(self.sides as usize));
        let mut material = pair::material(child);
        if self.unshared {
            geometry = self.unshare(&geometry, view.clip_from_world() * world_from_mesh, frame_size);
        }
        if self.depth_shading {
            // Bright at the front of the orbit and dark at the back.
            let toward_eye = view.view_from_world.row(2).truncate() * (0.9 / REACH);
            let brightness = |&position| 0.5 + world_from_mesh.transform_point3(position).dot(toward_eye);
            let grey = |level: f32| Colour::from_rgb(Vec3::splat(level)).to_rgba8();
            (geometry.colours, material.unlit) =
                (geometry.positions.iter().map(brightness).map(grey).collect(), true);
        }
        Solid { geometry, material, world_from_mesh }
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
}

impl Scene for Pyramids {
    fn name(&self) -> &'static str {
        "pyramids"
    }

    fn about(&self) -> String {
        "Each pyramid is partly in front of the other, so no order of drawing is right: the depth buffer \
         decides pixel by pixel. Both are children of one turning parent; G shows their axes."
            .into()
    }

    fn hint(&self) -> &'static str {
        "drag orbits, wheel zooms"
    }

    fn settings(&mut self) -> Vec<Setting<'_>> {
        let (technique, turn) = (&mut self.technique, || -180.0..=180.0);
        let own = [
            Setting::whole("sides", &mut self.sides, 3..=32, "Outer corners of the base"),
            Setting::choice("base", &mut self.base, "The shape of the base"),
            Setting::switch("axes", &mut self.axes, "Show each node's X, Y and Z in red, green and blue")
                .key('g'),
            Setting::number("parent-turn", &mut self.turns.parent, turn(), "Carries both children round"),
            Setting::number("child-turn", &mut self.turns.child, turn(), "Turns each about its own axis"),
            Setting::number("child-lean", &mut self.turns.lean, -90.0..=90.0, "Tips each toward the other")
                .minor(),
            Setting::choice("order", &mut technique.order, "Which faces are drawn first").key('j').minor(),
            Setting::choice("interpolate", &mut technique.interpolated, "What goes evenly across a face")
                .minor(),
            Setting::switch(named::PARALLEL, &mut self.orbit.parallel, "Parallel projection")
                .key('o')
                .minor(),
            Setting::switch("depth-shading", &mut self.depth_shading, "Darken with distance, with no light")
                .key('k')
                .minor(),
            Setting::switch(
                "unshared",
                &mut self.unshared,
                "Give each face its own corners, which opens cracks",
            )
            .key('x')
            .minor(),
        ];
        own.into_iter().chain(technique.aids.settings()).collect()
    }

    fn orbit(&mut self) -> Option<&mut Orbit> {
        Some(&mut self.orbit)
    }

    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot) {
        // Multisampling would blur the cracks, and the far faces would fill them.
        let shot =
            &if self.unshared { Shot { samples: Samples::One, cull: Cull::Back, ..*shot } } else { *shot };
        let bounds = Bounds { min: Vec3::splat(-REACH), max: Vec3::splat(REACH) };
        let (view, size) = (self.orbit.view_of(bounds, &canvas.frame, shot), canvas.frame.size());
        let joints = Joints::at(shot.time, self.turns);
        let matrix = |transform: DAffine3| Mat4::from(transform.as_affine3a());
        let children = joints.parent_from_child.map(|child| matrix(joints.world_from_parent * child));
        let solids = [0, 1].map(|child| self.solid(child, children[child], &view, size));
        self.readout = self.technique.draw(canvas, shot, view, &solids);
        if self.unshared {
            (canvas.heeded.samples, canvas.heeded.cull) = (false, false);
        }
        if self.axes {
            mark_axes(canvas, view.clip_from_world() * matrix(joints.world_from_parent), "parent", 1.6);
            children
                .iter()
                .for_each(|&child| mark_axes(canvas, view.clip_from_world() * child, "child", 0.6));
        }
    }

    fn readout(&self) -> Vec<String> {
        self.readout.clone()
    }

    fn asks_for_readout(&self) -> bool {
        true
    }
}

/// Draws a node's axes, with its name at the end of Y.
fn mark_axes(canvas: &mut Canvas, clip_from_node: Mat4, name: &str, length: f32) {
    let size = canvas.frame.size();
    let place = |point: Vec3| on_screen(clip_from_node * (point * length).extend(1.0), size);
    for (axis, colour) in AXES {
        canvas.marks.extend(Mark::segment([Vec3::ZERO, axis].map(place), colour, Stroke::Bold));
    }
    let top = place(Vec3::Y);
    if top.z > 0.0 {
        let (at, text) = (top.truncate() / top.z, name.into());
        canvas.marks.push(Mark::Label { at, toward: Vec2::NEG_Y, text, colour: Colour::WHITE });
    }
}
