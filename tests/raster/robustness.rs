//! Input that no sensible model has.

use proptest::prelude::*;
use zview::glam::camera::rh::proj::directx::perspective_infinite;
use zview::glam::{DAffine3, DVec3, Mat4, Vec3};
use zview::model::Pose;
use zview::{Blend, Draw, Frame, Geometry, Mesh, Pass, Renderer, Samples, State, Target, Topology};
use zview::{Material, Model, View};

use crate::support::*;

fn seen(corners: &[[f32; 3]]) -> Frame {
    let shader = Plain::new(perspective_infinite(90f32.to_radians(), 1.0, 0.1));
    drawn(Frame::new(100, 100), &Pass::default(), &[Draw::new(&Mesh::new(&triangles(corners, RED)), &shader)])
}

#[test]
fn triangles_behind_the_eye_degenerate_or_not_numbers_draw_nothing() {
    for corners in [
        [[-1.0, -1.0, 2.0], [1.0, -1.0, 2.0], [0.0, 1.0, 2.0]],
        [[-1.0, -1.0, -2.0], [0.0, 0.0, -2.0], [1.0, 1.0, -2.0]],
        [[0.0, 0.0, -2.0]; 3],
        [[f32::NAN, -1.0, -2.0], [1.0, -1.0, -2.0], [0.0, 1.0, -2.0]],
        [[-1.0, -1.0, f32::NEG_INFINITY], [1.0, -1.0, -2.0], [0.0, 1.0, -2.0]],
    ] {
        assert_eq!(covered(&seen(&corners)), 0, "{corners:?}");
    }
}

#[test]
fn a_bad_triangle_does_not_harm_its_neighbour() {
    let good = [[-1.0, -1.0, -2.0], [1.0, -1.0, -2.0], [0.0, 1.0, -2.0]];
    assert_eq!(seen(&[good, [[f32::NAN; 3]; 3]].concat()).colours(), seen(&good).colours());
}

#[test]
fn a_huge_triangle_fills_the_frame_at_its_own_depth() {
    let frame = seen(&[[-1e7, -1e7, -2.0], [1e7, -1e7, -2.0], [0.0, 1e7, -2.0]]);
    assert_eq!(covered(&frame), 100 * 100);
    assert!(frame.depths().iter().all(|&nearness| (nearness - 0.5).abs() < 1e-5));
}

#[test]
fn a_floor_that_passes_behind_the_eye_is_at_the_right_distances() {
    let frame = seen(&[[-1e3, -1.0, 500.0], [1e3, -1.0, 500.0], [0.0, -1.0, -1e3]]);
    assert_eq!(covered(&frame), 100 * 50);
    for y in 52..100 {
        let (distance, expected) = (1.0 / frame.pixel(7, y).unwrap().1, 50.0 / (y as f32 + 0.5 - 50.0));
        assert!((distance / expected - 1.0).abs() < 2e-3, "row {y} is at {distance}, not {expected}");
    }
}

#[test]
fn the_longest_frames_are_covered_to_their_last_pixel() {
    for frame in [Frame::new(zview::frame::MAX_SIDE, 3), Frame::new(3, zview::frame::MAX_SIDE)] {
        let mesh = rectangle([-700.0, -700.0, frame.size().x + 700.0, frame.size().y + 700.0], 1.0, RED);
        let got = counts(&frame, &flat_pass(), &[Draw::new(&mesh, &Plain::in_pixels(&frame))]);
        assert!(got.iter().all(|&count| count == 1));
    }
}

/// One brush and thousands of clusters in a tile, so that it is the slots that run out.
#[test]
fn a_pixel_can_show_any_of_thousands_of_instances() {
    let (frame, mut model) = (Frame::new(64, 64), Model::default());
    let material = model.add_material(Material::default());
    let colours = [RED, GREEN, BLUE];
    let squares =
        colours.map(|colour| model.add_mesh(rectangle([0.0, 0.0, 1.0, 1.0], 0.0, colour), material));
    let place = |n: u32| {
        DAffine3::from_translation(DVec3::new((n % 64).into(), (n / 64).into(), (1 + n * 7 % 90).into()))
    };
    model.add_node((0..64 * 64).map(|n| squares[n as usize % 3].at(place(n))));
    let shader = Plain::in_pixels(&frame);
    let view = View {
        view_from_world: Mat4::IDENTITY,
        clip_from_view: shader.matrix,
        depth: flat_pass().depth.unwrap(),
    };
    for blend in [Blend::Opaque, Blend::CutOut(0.5), Blend::Alpha] {
        model.materials_mut()[material].blend = blend;
        let frame = drawn(
            frame.clone(),
            &flat_pass(),
            &[Draw::posed(&Pose::rest(&model), DAffine3::IDENTITY, &view, &shader)],
        );
        assert!(
            (0..64 * 64).all(|n| colour_at(&frame, n % 64, n / 64) == colours[n as usize % 3]),
            "{blend:?}"
        );
    }
}

#[test]
fn a_pixel_can_show_any_of_thousands_of_clusters_and_draws() {
    let (frame, colour) = (Frame::new(64, 64), |x: usize, y: usize| [4 * x as u8, 4 * y as u8, 9, 255]);
    let square = |index: usize| {
        let (x, y) = ((index % 64) as f32, (index / 64) as f32);
        rectangle([x, y, x + 1.0, y + 1.0], 1.0 + (index * 7 % 90) as f32, colour(index % 64, index / 64))
    };
    let (meshes, shader): (Vec<Mesh>, _) = ((0..64 * 64).map(square).collect(), Plain::in_pixels(&frame));
    let frame =
        drawn(frame, &flat_pass(), &meshes.iter().map(|mesh| Draw::new(mesh, &shader)).collect::<Vec<_>>());
    assert!((0..64 * 64).all(
        |index| colour_at(&frame, index as i32 % 64, index as i32 / 64) == colour(index % 64, index / 64)
    ));
}

fn wild() -> impl Strategy<Value = f32> {
    prop_oneof![8 => -2.0..2.0f32, 2 => -1e4..1e4f32, 1 => Just(0.0), 1 => any::<u32>().prop_map(f32::from_bits)]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_panics_or_writes_outside_the_frame(
        corners in prop::collection::vec([wild(), wild(), wild()], 0..120),
        matrix in prop::array::uniform16(wild()),
        (width, height) in (0..140usize, 0..140usize),
        topology in prop::sample::select(vec![Topology::Triangles, Topology::Lines, Topology::Points]),
        blend in prop::sample::select(vec![Blend::Opaque, Blend::CutOut(0.5), Blend::Alpha]),
        (thickness, switches) in (wild(), any::<[bool; 5]>()),
    ) {
        const GUARD: usize = 300;
        let mesh = Mesh::new(&Geometry { topology, ..triangles(&corners, RED) });
        let matrix = if switches[0] { Mat4::from_cols_array(&matrix) } else { Mat4::from_translation(Vec3::Z) };
        let shader = Plain { matrix, promises: switches[2] };
        let pass = Pass {
            samples: if switches[1] { Samples::Four } else { Samples::One },
            clear: switches[3].then_some(zview::Colour::WHITE),
            ..Pass::default()
        };
        let draw = Draw::new(&mesh, &shader).with(State { blend, thickness, depth_test: switches[4], ..State::default() });
        let inside = GUARD..GUARD + width * height;
        let (mut colours, mut depths) = (vec![7; inside.end + GUARD], vec![0.0; inside.end + GUARD]);
        Renderer::new().render(Target::new(width, height, &mut colours[inside.clone()], &mut depths[inside.clone()]), &pass, &[draw]);
        prop_assert!(depths.iter().all(|&nearness| nearness >= 0.0));
        prop_assert!((0..colours.len()).all(|index| inside.contains(&index) || (colours[index], depths[index]) == (7, 0.0)));
    }
}
