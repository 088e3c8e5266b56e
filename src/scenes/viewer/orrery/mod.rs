//! The model that the viewer shows when it has no file: a clockwork of planets, each of another material.

mod materials;

use std::f32::consts::TAU;

use glam::{DAffine3, DQuat, DVec3, Quat, Vec2, Vec3, vec2};

use crate::mesh::{Geometry, Mesh};
use crate::model::rig::{
    Attachment, Channel, Clip, Easing, Joint, Lamp, LampKind, Mount, Property, Skeleton,
};
use crate::model::{Child, Material, Model, Object, Placement, shapes};

/// The clip's length. Everything goes round a whole number of times in it.
const SECONDS: f32 = 24.0;
const SUN_HEIGHT: f64 = 1.18;

#[derive(Default)]
struct Workshop {
    model: Model,
    joints: Vec<Joint>,
    channels: Vec<Channel>,
    /// What each joint carries.
    loads: Vec<Child>,
}

pub(super) fn model() -> Model {
    let mut shop = Workshop::default();
    let (ball, rod) = (shapes::sphere(24), lathe(16, &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]));
    let plinth = [
        (0.0, 0.0),
        (1.0, 0.0),
        (1.03, 0.03),
        (1.03, 0.08),
        (0.98, 0.11),
        (0.96, 0.17),
        (0.92, 0.2),
        (0.8, 0.2),
    ];
    let column =
        [(0.3, 0.2), (0.28, 0.24), (0.1, 0.28), (0.045, 0.36), (0.035, 0.86), (0.09, 0.93), (0.0, 0.93)];
    let still = [
        shop.part("plinth", &lathe(96, &plinth), materials::walnut()),
        shop.part("cloth", &lathe(96, &[(0.8, 0.2), (0.7, 0.215), (0.0, 0.22)]), materials::velvet()),
        shop.part(
            "rim",
            &lathe(96, &[(0.84, 0.2), (0.83, 0.22), (0.8, 0.225), (0.78, 0.2)]),
            materials::brass(),
        ),
        shop.part("column", &lathe(32, &column), materials::brass()),
    ];
    let sun = shop.part("sun", &ball, materials::sun());
    let sun = shop.spinner(
        None,
        DVec3::Y * SUN_HEIGHT,
        (0.0, 1),
        vec![sun.at(DAffine3::from_scale(DVec3::splat(0.27)))],
    );

    let gear_shape = gear();
    let (rod, gear) =
        (shop.part("rod", &rod, materials::steel()), shop.part("gear", &gear_shape, materials::brass()));
    let planets = [
        ("hammered planet", materials::copper(), 0.11, 0.44, (3.6, 5)),
        ("lacquered planet", materials::lacquer(), 0.13, 0.71, (4.6, 3)),
        ("glass planet", materials::glass(), 0.17, 1.03, (5.6, 2)),
        ("ringed planet", materials::clouds(), 0.17, 1.45, (0.6, 1)),
    ];
    for (index, (name, material, size, reach, motion)) in planets.into_iter().enumerate() {
        let (height, top) = (0.74 - 0.11 * index as f64, SUN_HEIGHT + [0.0, 0.0, -0.2, 0.12][index]);
        let sized =
            |size: DVec3, rotation, place| DAffine3::from_scale_rotation_translation(size, rotation, place);
        let arm = vec![
            gear.at(sized(
                DVec3::new(0.13, 0.3, 0.13) * (1.0 + 0.4 * index as f64),
                DQuat::IDENTITY,
                DVec3::Y * (height - 0.035),
            )),
            rod.at(sized(
                DVec3::new(0.014, reach, 0.014),
                DQuat::from_rotation_arc(DVec3::Y, DVec3::X),
                DVec3::Y * height,
            )),
            rod.at(sized(
                DVec3::new(0.014, top - size - height + 0.02, 0.014),
                DQuat::IDENTITY,
                DVec3::new(reach, height - 0.014, 0.0),
            )),
        ];
        let (arm, mut globe) =
            (shop.spinner(None, DVec3::ZERO, motion, arm), vec![shop.part(name, &ball, material)]);
        if index == 2 {
            let mut seed = gear_shape.clone();
            seed.positions.iter_mut().for_each(|position| {
                *position = Vec3::new(position.x, position.z, 3.0 * position.y - 0.09) * 0.38
            });
            seed.indices.reverse();
            globe.push(shop.part("cog in the glass", &seed, materials::brass()));
        }
        if index == 3 {
            globe.push(shop.part("rings", &lathe(96, &[(1.95, 0.0), (1.25, 0.0)]), materials::rings()));
        }
        let tilted = sized(DVec3::splat(size), DQuat::from_rotation_z(0.35), DVec3::ZERO);
        shop.spinner(
            Some(arm),
            DVec3::new(reach, top, 0.0),
            (0.0, 3),
            globe.into_iter().map(|part| part.at(tilted)).collect(),
        );
    }
    shop.finish(&still, sun)
}

impl Workshop {
    fn part(&mut self, name: &str, geometry: &Geometry, material: Material) -> Child {
        let first = self.model.parts().len();
        let material = self.model.add_material(material);
        self.model.objects.push(Object {
            name: name.into(),
            meshes: first..first + 1,
            continues: false,
            turned: Vec::new(),
        });
        self.model.add_mesh(Mesh::new(geometry), material)
    }

    /// Adds a joint that goes round the vertical so many times from an angle, and gives its number.
    fn spinner(
        &mut self,
        parent: Option<usize>,
        place: DVec3,
        (angle, turns): (f32, u32),
        load: Vec<Placement>,
    ) -> usize {
        let (joint, keys) = (self.joints.len(), 0..=4 * turns);
        self.channels.push(Channel {
            joint,
            property: Property::Rotation,
            easing: Easing::Linear,
            times: keys.clone().map(|key| SECONDS * key as f32 / (4 * turns) as f32).collect(),
            values: keys
                .flat_map(|key| Quat::from_rotation_y(angle + TAU * key as f32 / 4.0).to_array())
                .collect(),
        });
        self.joints.push(Joint::new(DVec3::ONE, DQuat::from_rotation_y(angle.into()), place));
        self.joints[joint].parent = parent;
        self.loads.push(self.model.add_node(load));
        joint
    }

    fn finish(self, still: &[Child], sun: usize) -> Model {
        let Self { mut model, joints, channels, loads } = self;
        model.rig.skeleton = Skeleton::new(joints);
        let places = model.rig.skeleton.stance(&[], 0.0).model_from_joint;
        let moving = loads.iter().zip(places).map(|(load, place)| load.at(place));
        let node = model.add_node(moving.chain(still.iter().map(|part| part.at(DAffine3::IDENTITY))));
        let attachment =
            |joint| Attachment { node, placement: joint, joint, joint_from_child: DAffine3::IDENTITY };
        let fixture = Lamp { kind: LampKind::Bulb, colour: Vec3::new(1.0, 0.62, 0.3), range: f32::INFINITY };
        model.rig.attachments = (0..loads.len()).map(attachment).collect();
        model.rig.clips = vec![Clip { name: "orbits".into(), channels }];
        model.rig.lamps = vec![Mount { name: "sun".into(), joint: sun, fixture }];
        model
    }
}

/// Turns pairs of a radius and a height about the vertical. Going up, the outside is the front.
fn lathe(sides: usize, profile: &[(f32, f32)]) -> Geometry {
    let mut whole = Geometry::default();
    for (index, pair) in profile.windows(2).enumerate() {
        let ([from, to], first) = ([pair[0], pair[1]].map(Vec2::from), whole.positions.len() as u32);
        for side in 0..=sides {
            let (around, u) =
                (Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32), side as f32 / sides as f32);
            let turned = |flat: Vec2| Vec3::new(around.y * flat.x, flat.y, around.x * flat.x);
            whole.positions.extend([from, to].map(turned));
            whole.normals.extend([turned((from - to).perp().normalize()); 2]);
            whole
                .uvs
                .extend([index, index + 1].map(|ring| vec2(u, ring as f32 / (profile.len() - 1) as f32)));
        }
        whole.indices.extend(
            (0..sides as u32).flat_map(|side| [0, 2, 3, 0, 3, 1].map(|corner| first + 2 * side + corner)),
        );
    }
    whole
}

/// A wheel whose rim is pushed out into teeth. It has no normals, so its faces are flat.
fn gear() -> Geometry {
    const TEETH: usize = 24;
    let mut wheel = lathe(4 * TEETH, &[(0.0, 0.0), (0.9, 0.0), (0.9, 0.06), (0.0, 0.06)]);
    for (position, uv) in wheel.positions.iter_mut().zip(&wheel.uvs) {
        if (uv.x * (4 * TEETH) as f32).round() as usize % 4 < 2 {
            *position *= Vec3::new(1.12, 1.0, 1.12);
        }
    }
    Geometry { normals: Vec::new(), ..wheel }
}
