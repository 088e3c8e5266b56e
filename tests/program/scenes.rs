//! The donut's look, the cube's and the pyramids' settings, and the orbit and the scanline fill behind them.

use proptest::prelude::*;
use zview::frame::DepthScale;
use zview::glam::{DVec3, Vec2, Vec3, Vec4};
use zview::model::Outline;
use zview::scanline::{Span, spans};
use zview::scenes::{Input, Orbit};
use zview::{reference, shapes};

use crate::support::*;

/// Mostly on a coarse grid, so that edges often run exactly through samples.
fn corner() -> impl Strategy<Value = Vec4> {
    let place = || prop_oneof![(-24..24).prop_map(|step| step as f32 / 16.0), -1.5f32..1.5];
    let w = prop_oneof![Just(1.0f32), Just(4.0), -1.0f32..5.0];
    (place(), place(), w).prop_map(|(x, y, w)| Vec4::new(x * w, y * w, w - 0.25, w))
}

proptest! {
    #[test]
    fn scanlines_find_the_reference_s_fragments(
        corners in [corner(), corner(), corner()],
        sample in prop_oneof![Just(Vec2::splat(0.5)), Just(Vec2::new(0.875, 0.375))],
    ) {
        let (size, depth) = (Vec2::new(32.0, 16.0), DepthScale::Perspective);
        let found: Vec<_> = spans(corners, size, depth, sample).into_iter().flat_map(Span::fragments).collect();
        let due = reference::fragments(corners, size, depth, sample);
        prop_assert_eq!(found.len(), due.len());
        for (found, due) in found.iter().zip(due) {
            prop_assert_eq!((found.pixel, found.is_front), (due.pixel, due.is_front));
            prop_assert!((found.nearness - due.nearness).abs() < 1e-4);
            prop_assert!(found.weights.abs_diff_eq(due.weights, 1e-4));
            prop_assert!(found.affine_weights.abs_diff_eq(due.affine_weights, 1e-4));
        }
    }
}

#[test]
fn the_scanline_fill_gives_the_same_picture_in_every_scene() {
    let folder = Folder::new();
    let meshes = [
        "cube --msaa 1 --set depth-test=off",
        "cube --cull front --set triangles=9 --background none",
        "cube --view wireframe --eye 1.2,0.3,0.5 --fov 100",
        "cube --view overdraw",
        "cube --set lit=off --set decal=on",
        "pyramids --view normals --set base=star",
        "pyramids --view split --set parallel=on",
        "pyramids --set depth-shading=on",
        "pyramids --set unshared=on",
        "pyramids --set order=far-to-near --set depth-test=off --set base=horseshoe --set sides=9",
        "pyramids --set order=near-to-far --set triangles=7 --set depth-shading=on",
    ];
    for arguments in SCENES.into_iter().chain(meshes) {
        let picture =
            |fill| folder.picture(&format!("{arguments} --size 240x160 --time 0.7 --set fill={fill}"));
        let share = difference(&picture("tiled"), &picture("scanline"));
        assert!(share < 0.001, "{arguments}: {share}");
    }
}

#[test]
fn a_concave_base_is_covered_exactly_once() {
    let outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3), (0, 2)];
    for first in 0..outline.len() {
        let mut base = outline.map(|(x, z)| Vec3::new(x as f32, 0.0, -z as f32));
        base.rotate_left(first);
        let pyramid = shapes::pyramid(Vec3::Y, &base);
        let triangles =
            pyramid.indices.as_chunks().0.iter().map(|ends| ends.map(|end| pyramid.positions[end as usize]));
        let underside = triangles.filter(|corners: &[Vec3; 3]| !corners.contains(&Vec3::Y));
        let areas: Vec<f32> = underside.map(|[a, b, c]| -(b - a).cross(c - a).y / 2.0).collect();
        assert!(areas.iter().all(|&area| area >= 0.0) && areas.iter().sum::<f32>() == 7.0, "{areas:?}");
    }
}

#[test]
fn the_parent_carries_the_children_and_each_child_turns_in_its_place() {
    let folder = Folder::new();
    let picture =
        |options: &str| folder.picture(&format!("pyramids --size 200x200 --view normals {options}"));
    let front = picture("--eye 0,2,6 --target 0,0,0");
    let moved = |options: &str| difference(&front, &picture(&format!("--target 0,0,0 {options}")));
    assert!(moved("--eye 6,2,0 --set parent-turn=90") < 0.002);
    assert!(moved("--eye 0,2,6 --set child-turn=90") < 0.002, "a square base looks the same again");
    assert!(moved("--eye 0,2,6 --set child-turn=45") > 0.05 && moved("--eye 0,2,6 --set axes=on") > 0.02);
}

#[test]
fn the_cube_stretches_along_each_axis_and_unlit_has_one_colour() {
    let folder = Folder::new();
    let front = |axis: &str| {
        let view = "--size 99x99 --eye 0,0,50 --fov 8";
        let distances = folder.distances(&format!("render cube {view} --set scale-{axis}=3"));
        let count = |pixel: &dyn Fn(usize) -> f32| (0..99).filter(|&place| pixel(place).is_finite()).count();
        let [width, height] = [count(&|x| distances.at(x, 49)), count(&|y| distances.at(49, y))];
        (width / 28, height / 28, distances.at(49, 49).round())
    };
    assert_eq!(["x", "y", "z"].map(front), [(3, 1, 49.0), (1, 3, 49.0), (1, 1, 47.0)]);
    let unlit = folder.picture("cube --size 60x60 --msaa 1 --background none --set lit=off");
    assert!(unlit.pixels().all(|pixel| [[0; 4], [0xff, 0x80, 0x50, 255]].contains(&pixel.0)));
}

#[test]
fn a_drag_keeps_the_target_and_the_distance_far_from_the_middle_of_a_large_model() {
    let mut orbit = Orbit::new(Outline::around(|| [-1e7, 1e7].map(Vec3::splat).into_iter()));
    let target = DVec3::splat(9_000_000.3);
    (orbit.viewpoint.eye, orbit.viewpoint.target) = (Some(target + DVec3::Z * 0.1), Some(target));
    orbit.update(&Input { drag: Vec2::X * std::f32::consts::FRAC_PI_8, ..Input::default() }, 0.02);
    let [eye, aimed] = [orbit.viewpoint.eye, orbit.viewpoint.target].map(|point| point.unwrap() - target);
    assert!(aimed.length() < 1e-6 && eye.abs_diff_eq(DVec3::X * -0.1, 1e-6), "from {eye} to {aimed}");
}

#[test]
fn the_donut_s_winners_are_those_of_a_depth_test_of_every_sample() {
    let folder = Folder::new();
    for settings in ["", "--set major=50 --set minor=9", "--set depth-test=off", "--set triangles=30001"] {
        let depths = |inspect: &str| {
            let line = format!("donut --view depth --size 600x600 --set inspect={inspect} {settings}");
            folder.picture(&line)
        };
        let (quick, watched) = (depths("off"), depths("on"));
        // The inspector writes above the donut, and marks one cell.
        let differing = quick.pixels().zip(watched.pixels()).skip(40 * 600).filter(|(a, b)| a != b).count();
        assert!(differing < 200, "{settings}: {differing}");
    }
}

#[test]
fn the_donut_keeps_clear_of_the_edge() {
    let picture = Folder::new().picture("donut --size 440x440 --set tilt=0");
    let paper = picture.get_pixel(0, 0);
    assert!(
        (0..440).all(|along| picture.get_pixel(along, 9) == paper && picture.get_pixel(9, along) == paper)
    );
}

#[test]
fn the_donut_is_bright_and_zooms() {
    let folder = Folder::new();
    let bright = |zoom| {
        let picture = folder.picture(&format!("donut --size 1000x650 --set zoom={zoom}"));
        picture.pixels().filter(|pixel| pixel[0] > 150).count()
    };
    assert!(bright(1.0) > 150_000 && bright(0.5) < 70_000 && bright(2.0) > 350_000);
}
