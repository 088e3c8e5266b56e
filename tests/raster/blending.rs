//! The switches of a draw.

use proptest::prelude::*;
use zview::{Blend, Colour, Draw, Frame, Geometry, Mesh, Pass, Samples, State};

use crate::support::*;

const WHOLE: [f32; 4] = [0.0, 0.0, 8.0, 8.0];

fn picture(pass: Pass, layers: &[(&Mesh, &State)]) -> Frame {
    let (frame, shader) = (Frame::new(8, 8), Plain::in_pixels(&Frame::new(8, 8)));
    drawn(
        frame,
        &pass,
        &layers.iter().map(|&(mesh, state)| Draw::new(mesh, &shader).with(state.clone())).collect::<Vec<_>>(),
    )
}

#[test]
fn see_through_layers_are_sorted_and_hidden_by_opaque_ones() {
    let (glass, solid) = (State { blend: Blend::Alpha, ..State::default() }, State::default());
    let (near, far) = (rectangle(WHOLE, 10.0, [255, 0, 0, 128]), rectangle(WHOLE, 30.0, [0, 0, 255, 128]));
    let wall = rectangle([0.0, 0.0, 4.0, 8.0], 20.0, GREEN);
    for layers in [[&near, &far], [&far, &near]] {
        let frame = picture(flat_pass(), &[(&wall, &solid), (layers[0], &glass), (layers[1], &glass)]);
        assert_eq!([1, 6].map(|x| colour_at(&frame, x, 3)), [[128, 127, 0, 255], [128, 0, 64, 255]]);
    }
}

#[test]
fn a_see_through_layer_never_erases_another_and_the_nearest_depth_is_kept() {
    // The slanted pane's middle is the nearer, but here it lies behind the label.
    let pane =
        Mesh::new(&triangles(&[[0.0, 0.0, 60.0], [0.0, 99.0, 1.0], [99.0, 0.0, 1.0]], [0, 0, 255, 128]));
    let (label, glass) =
        (rectangle(WHOLE, 50.0, [255, 0, 0, 128]), State { blend: Blend::Alpha, ..State::default() });
    let frame = picture(flat_pass(), &[(&pane, &glass), (&label, &glass)]);
    let [red, _, blue, _] = colour_at(&frame, 1, 1);
    assert!(red >= 64 && blue >= 64);
    assert_eq!(frame.pixel(1, 1).unwrap().1.round(), 50.0);
}

#[test]
fn solid_fragments_of_a_see_through_draw_hide_what_is_behind_them() {
    let pane = Mesh::new(&triangles(&[[0.0, 0.0, 60.0], [0.0, 99.0, 1.0], [99.0, 0.0, 1.0]], BLUE));
    let (label, glass) = (rectangle(WHOLE, 50.0, RED), State { blend: Blend::Alpha, ..State::default() });
    assert_eq!(colour_at(&picture(flat_pass(), &[(&pane, &glass), (&label, &glass)]), 1, 1), RED);
}

#[test]
fn a_cut_out_leaves_no_colour_or_depth_in_its_holes() {
    let state = State { blend: Blend::CutOut(0.5), ..State::default() };
    let [hole, leaf] = [120, 135]
        .map(|alpha| picture(flat_pass(), &[(&rectangle(WHOLE, 10.0, [0, 255, 0, alpha]), &state)]));
    assert_eq!(hole.pixel(3, 3), Some((Colour::BLACK, 0.0)));
    assert_eq!(leaf.pixel(3, 3), Some((Colour::hex(0x00ff00), 90.0)));
}

#[test]
fn edges_over_a_transparent_background_keep_their_colour() {
    let pass = Pass { clear: Some(Colour::TRANSPARENT), samples: Samples::Four, ..flat_pass() };
    let frame = picture(pass, &[(&rectangle([0.0, 0.0, 3.5, 8.0], 1.0, RED), &State::default())]);
    assert_eq!([2, 3, 4].map(|x| colour_at(&frame, x, 3)), [RED, [255, 0, 0, 128], [0; 4]]);
}

#[test]
fn without_the_depth_test_the_last_drawn_wins() {
    let (near, far) = (rectangle(WHOLE, 10.0, RED), rectangle(WHOLE, 30.0, BLUE));
    let winner = |state: State| colour_at(&picture(flat_pass(), &[(&near, &state), (&far, &state)]), 3, 3);
    assert_eq!(winner(State::default()), RED);
    assert_eq!(winner(State { depth_test: false, ..State::default() }), BLUE);
    assert_eq!(winner(State { depth_write: false, ..State::default() }), BLUE);
}

#[test]
fn the_default_pass_tests_depth_under_a_parallel_projection_too() {
    let (near, far, state) = (rectangle(WHOLE, 10.0, RED), rectangle(WHOLE, 90.0, BLUE), State::default());
    for [first, second] in [[&near, &far], [&far, &near]] {
        assert_eq!(colour_at(&picture(Pass::default(), &[(first, &state), (second, &state)]), 3, 3), RED);
    }
}

#[test]
fn a_scissor_and_a_limit_each_keep_part() {
    let (mesh, state) =
        (rectangle(WHOLE, 1.0, RED), State { scissor: Some([1..6, 5..99]), ..State::default() });
    assert_eq!(covered(&picture(flat_pass(), &[(&mesh, &state)])), 5 * 3);
    let first = |limit| covered(&picture(Pass { limit, ..flat_pass() }, &[(&mesh, &State::default())]));
    assert_eq!([0, 1, 2].map(first), [0, 28, 64]);
}

#[test]
fn a_later_pass_is_hidden_by_pixels_set_before_it() {
    let mut frame = Frame::new(7, 7);
    frame.set_pixel(5, 6, Colour::WHITE, 95.0);
    frame.set_pixel(6, 6, Colour::WHITE, 5.0);
    let (mesh, shader) = (rectangle(WHOLE, 50.0, RED), Plain::in_pixels(&frame));
    let frame = drawn(
        frame,
        &Pass { clear: None, samples: Samples::Four, ..flat_pass() },
        &[Draw::new(&mesh, &shader)],
    );
    assert_eq!([5, 6].map(|x| colour_at(&frame, x, 6)), [[255; 4], RED]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    /// Each triangle is level and has a depth of its own, so one order is right for every pixel.
    #[test]
    fn tangled_meshes_of_every_blend_mix_as_a_painter_would(mut soup in soup(), samples in samples(), limit in 0..2) {
        let count = soup.indices.len() / 3;
        let rank = |triangle: usize| triangle * 151 % count;
        soup.positions.iter_mut().enumerate().for_each(|(corner, position)| position.z = 1.0 + rank(corner / 3) as f32 / 2.0);
        soup.colours.iter_mut().for_each(|colour| colour[3] = 30 + colour[1] / 2);

        let frame = Frame::new(150, 100);
        let (shader, pass) = (Plain::in_pixels(&frame), Pass { samples, ..flat_pass() });
        let mesh_of = |triangles: &[usize]| {
            let indices = triangles.iter().flat_map(|triangle| &soup.indices[3 * triangle..][..3]).copied().collect();
            Mesh::new(&Geometry { indices, ..soup.clone() })
        };
        let picture = |groups: Vec<Vec<usize>>, depth_test| {
            let meshes: Vec<_> = groups.iter().map(|group| mesh_of(group)).collect();
            let draws = meshes.iter().zip(&groups).map(|(mesh, group)| {
                let (blend, scissor) = ([Blend::Alpha, Blend::Add, Blend::Multiply][group[0] % 3], (limit == 1).then_some([9..99, 30..70]));
                Draw::new(mesh, &shader).with(State { blend, depth_test, scissor, ..State::default() })
            });
            drawn(frame.clone(), &pass, &draws.collect::<Vec<_>>())
        };
        let mut far_to_near: Vec<_> = (0..count).map(|triangle| vec![triangle]).collect();
        far_to_near.sort_by_key(|group| std::cmp::Reverse(rank(group[0])));
        let tangled = (0..count.min(3)).map(|first| (first..count).step_by(3).collect()).collect();
        prop_assert!(picture(tangled, true).colours() == picture(far_to_near, false).colours());
    }
}
