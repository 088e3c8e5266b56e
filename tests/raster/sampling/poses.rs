//! Sampling a model that a pose hides parts of, or bends.

use zview::mesh::{Deformation, Deformer, Target};
use zview::model::rig::{Body, Bone, Channel, Clip, Easing, Joint, Property, Skeleton};

use super::*;

/// A model of one mesh that two bones hold and one target morphs, and a clip that sets the second bone and the weight.
fn rigged(geometry: &Geometry, deformation: &Deformation, shift: Vec3, weight: f32) -> (Model, [Clip; 1]) {
    let deformer = Deformer::new(geometry, deformation).unwrap();
    let mut model = Model::new(vec![Part { mesh: deformer.apply(&[], &[]), material: paint(1.0, 0.6) }]);
    let mut joint = Joint::from_transform(DAffine3::IDENTITY);
    joint.weights = vec![0.0];
    model.rig.skeleton = Skeleton::new(vec![joint; 2]);
    let bones = [0, 1].map(|joint| Bone { joint, joint_from_mesh: DAffine3::IDENTITY }).into();
    model.rig.bodies = vec![Body { mesh: 0, bones, joint: 0, deformer }];
    let channel = |joint, property, values: &[f32]| Channel {
        joint,
        property,
        easing: Easing::Step,
        times: [0.0].into(),
        values: values.into(),
    };
    let channels = vec![
        channel(1, Property::Translation, &shift.to_array()),
        channel(0, Property::Weights(0), &[weight]),
    ];
    (model, [Clip { name: String::new(), channels }])
}

/// The exact picture and the sampled one.
fn both(pose: &Pose, camera: (Vec3, Vec3)) -> [(Frame, Tally); 2] {
    [Style::default(), sampled()].map(|style| draw_with(&mut Renderer::new(), pose.clone(), camera, &style))
}

#[test]
fn a_huge_model_with_a_part_hidden_is_still_sampled_and_without_that_part() {
    let (model, mut renderer, camera) = (thicket(5), Renderer::new(), over(512.0, 400.0));
    let mut without = |placement| {
        let pose = Pose::new(&model, [(Child::Node(1), placement, Change::Hide)]);
        draw_with(&mut renderer, pose, camera, &sampled())
    };
    let [(leaves, few), (ground, fewer)] = [0, 1].map(&mut without);
    assert!(few.samples.max(fewer.samples) < 6 * 128 * 128, "{few:?} {fewer:?}");
    assert!(holes(&leaves) > 0.3 && holes(&ground) < 0.002, "{} {}", holes(&leaves), holes(&ground));
}

#[test]
fn a_bent_mesh_is_drawn_from_fewer_triangles_and_stays_closed_and_is_sampled_at_rest() {
    let ball = shapes::sphere(200);
    let each = |value: fn(Vec3) -> f32| ball.positions.iter().copied().map(value);
    let deformation = Deformation {
        influences: vec![
            each(|at| 0.5 - at.y / 2.0).map(|weight| (0, weight)).collect(),
            each(|at| 0.5 + at.y / 2.0).map(|weight| (1, weight)).collect(),
        ],
        targets: vec![Target {
            positions: each(|at| at.x / 4.0).map(|x| Vec3::X * x).collect(),
            ..Target::default()
        }],
    };
    let (model, clips) = rigged(&ball, &deformation, Vec3::new(0.3, 0.2, 0.0), 1.0);
    for distance in [6.0, 12.0] {
        let camera = (Vec3::Z * distance, Vec3::ZERO);
        let [(exact, all), (got, fewer)] = both(&Pose::playing(&model, &clips, 0.0), camera);
        assert!(fewer.primitives < all.primitives * 2 / 3, "{fewer:?} {all:?}");
        assert!(errors(&exact, &got).1 < 12.0 && pinholes(&exact, &got) == 0, "from {distance}");
        assert!(draw(&model, camera, &sampled()).1.samples > 100);
    }
}

/// Two halves of a square, which meet along a line that runs through cells. Each has its own part of a texture.
fn halves() -> (Geometry, Vec<u32>) {
    let half =
        |side: f32| shapes::surface(100, 200, move |uv| vec3(side * uv.x + 0.004, 2.0 * uv.y - 1.0, 0.0));
    let [left, right] = [-1.0, 1.0].map(half);
    let count = left.positions.len() as u32;
    let indices =
        left.indices.iter().copied().chain(right.indices.iter().map(|index| index + count)).collect();
    let is_right: Vec<_> = (0..2 * count).map(|vertex| u32::from(vertex >= count)).collect();
    let uvs = is_right.iter().map(|&side| Vec2::splat(0.5 + 1.0 / 128.0 + side as f32 / 32.0)).collect();
    (
        Geometry {
            positions: [left.positions, right.positions].concat(),
            uvs,
            indices,
            ..Geometry::default()
        },
        is_right,
    )
}

#[test]
fn charts_that_touch_neither_crack_nor_smear_nor_are_webbed_when_they_part() {
    let (halves, is_right) = halves();
    let apart = |way: f32| Target {
        positions: is_right.iter().map(|&is_right| Vec3::X * way * is_right as f32).collect(),
        ..Target::default()
    };
    let held = Deformation {
        influences: vec![is_right.iter().map(|&bone| (bone, 1.0)).collect()],
        targets: Vec::new(),
    };
    let morphed = Deformation { targets: vec![apart(1.0), apart(-1.0)], influences: Vec::new() };
    // Between the two green texels lies a red one.
    let stripes = Texture::from_fn(64, 64, [Wrap::Repeat; 2], |x, _| Colour::from_rgba8([GREEN, RED][x % 2]));
    for (deformation, gap) in [(&held, 0.0), (&held, 1.0), (&morphed, 1.0)] {
        let (mut model, clips) = rigged(&halves, deformation, Vec3::X * gap, gap);
        model.materials_mut()[0] = Material::textured(stripes.clone().into());
        let [(exact, all), (got, fewer)] =
            both(&Pose::playing(&model, &clips, 0.0), (Vec3::Z * 8.0, Vec3::ZERO));
        assert!(fewer.primitives < all.primitives / 2, "{fewer:?}");
        assert!(
            errors(&exact, &got).1 < 1.0 && pinholes(&exact, &got) == 0,
            "{:?} at {gap}",
            errors(&exact, &got)
        );
    }
}

#[test]
fn the_two_sides_of_a_fold_are_not_webbed_when_it_opens() {
    let fold =
        shapes::surface(200, 100, |uv| vec3(2.0 * (2.0 * uv.x - 1.0).abs() - 1.0, uv.y - 0.5, 0.002 * uv.x));
    let opening = |way: f32| Target {
        positions: fold.uvs.iter().map(|uv| Vec3::Y * way * (2.0 * uv.x - 1.0)).collect(),
        ..Target::default()
    };
    let deformation = Deformation { targets: vec![opening(1.5), opening(-1.5)], influences: Vec::new() };
    let (model, clips) = rigged(&fold, &deformation, Vec3::ZERO, 1.0);
    let [(exact, all), (got, fewer)] = both(&Pose::playing(&model, &clips, 0.0), (Vec3::Z * 8.0, Vec3::ZERO));
    assert!(fewer.primitives < all.primitives && errors(&exact, &got).1 < 25.0, "{:?}", errors(&exact, &got));
}

#[test]
fn a_thin_bent_thing_keeps_its_girth_however_many_there_are() {
    let mut reed = shapes::surface(24, 100, |uv| {
        let around = Vec2::from_angle(std::f32::consts::TAU * uv.x.fract()) * 0.05;
        vec3(around.y, uv.y, around.x)
    });
    reed.uvs.clear();
    let lean =
        Target { positions: reed.positions.iter().map(|at| Vec3::X * at.y).collect(), ..Target::default() };
    let (mut model, clips) =
        rigged(&reed, &Deformation { targets: vec![lean], influences: Vec::new() }, Vec3::ZERO, 1.0);
    repeat(&mut model, Child::Mesh(0), 0..3);
    let [(exact, _), (got, _)] = both(&Pose::playing(&model, &clips, 0.0), over(32.0, 60.0));
    assert!(
        (holes(&got) - holes(&exact)).abs() < 0.2 * (1.0 - holes(&exact)),
        "{} {}",
        holes(&got),
        holes(&exact)
    );

    let field = model.root();
    repeat(&mut model, field, 3..6);
    let (far, tally) =
        draw_with(&mut Renderer::new(), Pose::playing(&model, &clips, 0.0), over(2048.0, 300.0), &sampled());
    assert!(tally.primitives == 0 && (holes(&far) - holes(&exact)).abs() < 0.04, "{} {tally:?}", holes(&far));
}
