//! Clips, skins and morphs.

use proptest::prelude::*;
use zview::glam::{DAffine3, DQuat, DVec3, Mat4, Quat, Vec3};
use zview::mesh::{Deformation, Deformer, Target};
use zview::model::rig::{Attachment, Body, Bone, Channel, Clip, Easing, Joint, Property, Skeleton};
use zview::model::{Change, Child, Pose};
use zview::{Camera, DrawList, Frame, Geometry, Material, Mesh, Model, Part, Pass, Style, shapes};

use crate::support::*;

fn joint(parent: Option<usize>, place: DVec3) -> Joint {
    let mut joint = Joint::new(DVec3::ONE, DQuat::IDENTITY, place);
    joint.parent = parent;
    joint
}

fn clip(joint: usize, property: Property, easing: Easing, times: &[f32], values: &[f32]) -> Clip {
    Clip {
        name: String::new(),
        channels: vec![Channel { joint, property, easing, times: times.into(), values: values.into() }],
    }
}

/// A ball on the second joint, which is listed before its parent.
fn arm() -> Model {
    let mut model =
        Model::new(vec![Part { mesh: Mesh::new(&shapes::sphere(6)), material: Material::default() }]);
    model.rig.skeleton = Skeleton::new(vec![joint(Some(1), DVec3::X * 2.0), joint(None, DVec3::ZERO)]);
    model.rig.attachments =
        vec![Attachment { node: model.root(), placement: 0, joint: 0, joint_from_child: DAffine3::IDENTITY }];
    model
}

fn place(model: &Model, clips: &[Clip], time: f64) -> DVec3 {
    Pose::playing(model, clips, time).instances().next().unwrap().1.translation
}

fn picture(pose: Pose, skip_hidden: bool) -> Frame {
    let mut list = DrawList::new(
        Camera::new(Vec3::new(1.0, 1.0, 6.0), Vec3::ZERO)
            .view(1.0, pose.model().bounds().union(zview::Bounds::around([Vec3::splat(9.0)]))),
    );
    list.add_posed(pose, DAffine3::IDENTITY, &Style::default());
    drawn(Frame::new(150, 150), &Pass { skip_hidden, ..Pass::default() }, &list.draws())
}

#[test]
fn keys_are_held_joined_or_eased_and_the_clip_loops() {
    let height = |easing, values: &[f32], time| {
        let values: Vec<_> = values.iter().flat_map(|&y| [0.0, y, 0.0]).collect();
        place(&arm(), &[clip(1, Property::Translation, easing, &[1.0, 3.0], &values)], time).y
    };
    assert_eq!([0.5, 1.5, 2.9, 4.5].map(|time| height(Easing::Step, &[2.0, 6.0], time)), [2.0; 4]);
    assert_eq!(
        [0.5, 1.5, 2.0, 4.5].map(|time| height(Easing::Linear, &[2.0, 6.0], time)),
        [2.0, 3.0, 4.0, 3.0]
    );
    // The cube of the time since the first key, whose slopes are 0 and 12.
    assert_eq!(
        [1.5, 2.0, 2.5].map(|time| height(Easing::Cubic, &[9.0, 0.0, 0.0, 12.0, 8.0, 9.0], time)),
        [0.125, 1.0, 3.375]
    );
}

#[test]
fn a_turn_takes_the_short_way_at_a_steady_rate_and_carries_its_children() {
    let keys = [Quat::IDENTITY, -Quat::from_rotation_z(2.0)].map(|key| key.to_array());
    let turned =
        place(&arm(), &[clip(1, Property::Rotation, Easing::Linear, &[0.0, 4.0], keys.as_flattened())], 1.0);
    assert!(turned.abs_diff_eq(DQuat::from_rotation_z(0.5) * DVec3::X * 2.0, 1e-5), "{turned}");
}

#[test]
fn framing_holds_the_whole_clip() {
    let clips = [clip(
        1,
        Property::Translation,
        Easing::Linear,
        &[10.0, 10.01, 10.02, 60.0],
        [0.0, 10.0, 0.0, 0.0].map(|y| [0.0, y, 0.0]).as_flattened(),
    )];
    let bounds = arm().outline_playing(Mat4::IDENTITY, &clips).bounds;
    assert!(bounds.min.y == -1.0 && (bounds.max.y - 11.0).abs() < 0.05, "{bounds:?}");
}

#[test]
fn moving_one_of_many_instances_far_from_its_neighbours_draws_it_there() {
    let swarm = |first: DAffine3| {
        let mut model =
            Model::new(vec![Part { mesh: Mesh::new(&shapes::sphere(4)), material: Material::default() }]);
        let place = |n: u32| {
            DAffine3::from_scale(DVec3::splat(0.02))
                * DAffine3::from_translation(DVec3::new((n % 60).into(), (n / 60).into(), 0.0))
        };
        model.add_node((0..3000).map(|n| Child::Mesh(0).at(if n == 0 { first } else { place(n) })));
        model
    };
    let there = DAffine3::from_translation(DVec3::new(-1.2, -1.0, 0.0));
    let (model, twin) = (swarm(DAffine3::from_scale(DVec3::splat(0.02))), swarm(there));
    let moved = picture(Pose::new(&model, [(model.root(), 0, Change::Move(there))]), true);
    assert!(moved.depths() == picture(Pose::rest(&twin), false).depths());
    assert!(covered(&moved) > covered(&picture(Pose::rest(&model), true)) + 100);
}

#[test]
fn a_cycle_of_joints_is_cut_rather_than_followed() {
    let skeleton =
        Skeleton::new([Some(1), Some(2), Some(0), Some(9)].map(|parent| joint(parent, DVec3::X)).into());
    assert_eq!(
        skeleton.joints().iter().map(|joint| joint.parent).collect::<Vec<_>>(),
        [Some(1), Some(2), None, None]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..seeded() })]

    /// The twin is bent a vertex at a time, and drawn with nothing culled.
    #[test]
    fn a_morphed_and_bent_mesh_is_drawn_like_its_slow_twin(
        rings in 2..70u32, angle in -3.0..3.0f32, weight in -1.0..2.0f32, shift in -2.0..2.0f32,
    ) {
        let ball = Geometry { normals: Vec::new(), ..shapes::sphere(rings) };
        let (bulge, hold) = (|position: &Vec3| Vec3::X * position.y.max(0.0), |position: &Vec3| position.z * 0.5 + 0.5);
        let deformation = Deformation {
            // The weights add up to 2, and one bone does not exist.
            influences: [(0, 2.0, -2.0), (1, 0.0, 2.0), (7, 1.0, 0.0)]
                .map(|(bone, base, slope)| ball.positions.iter().map(|position| (bone, base + slope * hold(position))).collect())
                .into(),
            targets: vec![Target { positions: ball.positions.iter().map(bulge).collect(), ..Target::default() }],
        };
        let mut model = Model::new(vec![Part { mesh: Mesh::new(&ball), material: Material::default() }]);
        let mut joints = vec![joint(None, DVec3::ZERO), joint(Some(0), DVec3::Y * f64::from(shift))];
        joints[0].weights = vec![0.0];
        let bones = [0, 1].map(|joint| Bone { joint, joint_from_mesh: DAffine3::IDENTITY }).into();
        model.rig.skeleton = Skeleton::new(joints);
        model.rig.bodies = vec![Body { mesh: 0, bones, joint: 0, deformer: Deformer::new(&ball, &deformation).unwrap() }];
        let turn = Quat::from_rotation_x(angle);
        let clips = [
            clip(1, Property::Rotation, Easing::Step, &[0.0], &turn.to_array()),
            clip(0, Property::Weights(0), Easing::Step, &[0.0], &[weight]),
        ];

        let moved = |position: &Vec3| {
            let morphed = position + bulge(position) * weight;
            morphed.lerp(turn * morphed + Vec3::Y * shift, hold(position))
        };
        let mesh = Mesh::new(&Geometry { positions: ball.positions.iter().map(moved).collect(), ..ball.clone() });
        let twin = Model::new(vec![Part { mesh, material: Material::default() }]);
        let (got, want) = (picture(Pose::playing(&model, &clips, 0.0), true), picture(Pose::rest(&twin), false));
        let wrong = got.depths().iter().zip(want.depths()).filter(|(got, want)| (*got - *want).abs() > 1e-4).count();
        prop_assert!(covered(&want) > 300 && wrong < 5, "{wrong} pixels differ");
    }
}
