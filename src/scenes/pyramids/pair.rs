//! The pyramids' hierarchy: a parent that turns, and two children that it carries round.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3, Vec3};

use crate::frame::Colour;
use crate::mesh::{Bounds, Geometry, Mesh};
use crate::model::{Change, Child, Material, Model, Pose, shapes};

const COLOURS: [Colour; 2] = [Colour::hex(0xffb838), Colour::hex(0x38c0f0)];
pub(super) const BASE_RADIUS: f32 = 1.15;
/// Nothing gets farther than this from the middle.
pub(super) const REACH: f32 = 2.4;

/// A pyramid over corners at `y = 0`, moved so that it turns about its middle.
pub(super) fn shape(base: &[Vec3]) -> Geometry {
    shapes::pyramid(Vec3::Y * 1.1, &base.iter().map(|&corner| corner - Vec3::Y * 0.65).collect::<Vec<_>>())
}

pub(super) fn material(child: usize) -> Material {
    Material {
        colour: COLOURS[child].rgba(),
        specular: Vec3::splat(0.3),
        shininess: 16.0,
        ..Material::default()
    }
}

/// Degrees that are added to the animation's own.
#[derive(Clone, Copy, Default)]
pub(super) struct Turns {
    pub parent: f32,
    pub child: f32,
    /// Of each child toward the other.
    pub lean: f32,
}

/// Where each node stands in the one above it.
pub(super) struct Joints {
    pub world_from_parent: DAffine3,
    pub parent_from_child: [DAffine3; 2],
}

impl Joints {
    /// The parent turns, and the children reach in and out and spin.
    pub fn at(time: f64, turns: Turns) -> Self {
        let angle = |turns_a_second: f64| (time * turns_a_second).fract() * TAU;
        let [parent_turn, child_turn, lean] =
            [turns.parent, turns.child, turns.lean].map(|turn| f64::from(turn).to_radians());
        let child = |(side, start): (f64, f64)| {
            DAffine3::from_translation(DVec3::X * side * (0.8 - 0.3 * angle(0.11).cos()))
                * DAffine3::from_rotation_z(side * (0.3 * angle(0.07).cos() + lean))
                * DAffine3::from_rotation_y(side * angle(0.16) + start + child_turn)
        };
        Self {
            world_from_parent: DAffine3::from_rotation_y(angle(0.08) + 0.4 + parent_turn),
            parent_from_child: [(-1.0, 0.0), (1.0, 0.5)].map(child),
        }
    }
}

/// The two as one model, to stand in a level.
pub struct Pair {
    model: Model,
    parent: Child,
}

impl Pair {
    /// The box that they stay in as they orbit.
    pub const BOUNDS: Bounds =
        Bounds { min: Vec3::new(-REACH, -1.0, -REACH), max: Vec3::new(REACH, 1.1, REACH) };

    pub fn new(sides: usize) -> Self {
        let (mut model, geometry) = (Model::default(), shape(&shapes::polygon(sides, BASE_RADIUS)));
        let children = [0, 1].map(|child| {
            let material = model.add_material(material(child));
            model.add_mesh(Mesh::in_order(&geometry), material).at(DAffine3::IDENTITY)
        });
        let parent = model.add_node(children);
        model.add_node([parent.at(DAffine3::IDENTITY)]);
        Self { model, parent }
    }

    pub fn at(&self, time: f64) -> Pose<'_> {
        let Joints { world_from_parent, parent_from_child: [first, second] } =
            Joints::at(time, Turns::default());
        let moves =
            [(self.model.root(), 0, world_from_parent), (self.parent, 0, first), (self.parent, 1, second)];
        Pose::new(&self.model, moves.map(|(node, index, to)| (node, index, Change::Move(to))))
    }
}
