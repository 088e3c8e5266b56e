//! Which samples a primitive covers, and which primitive wins.

use proptest::prelude::*;
use zview::frame::Compare;
use zview::glam::{Quat, Vec3};
use zview::{
    Blend, Camera, Colour, Cull, Draw, Frame, Geometry, Mesh, Pass, Samples, State, Topology, shapes,
};

use crate::support::*;

/// Pixels that differ, among those where the depths do not tie to within rounding.
fn disagreements(a: &Frame, b: &Frame) -> usize {
    let colours = a.colours().iter().zip(b.colours()).filter(|(a, b)| a != b).count();
    assert!(
        a.depths().iter().zip(b.depths()).all(|(a, b)| (*a == 0.0) == (*b == 0.0) && (a - b).abs() < 0.05)
    );
    colours
}

#[test]
fn a_sample_on_an_edge_belongs_to_the_triangle_below_or_to_the_right() {
    let (frame, mesh) = (Frame::new(4, 4), rectangle([0.5, 0.5, 2.5, 2.5], 1.0, RED));
    let frame = drawn(frame.clone(), &flat_pass(), &[Draw::new(&mesh, &Plain::in_pixels(&frame))]);
    let got: Vec<_> = frame.depths().iter().map(|&nearness| u8::from(nearness > 0.0)).collect();
    assert_eq!(got, [1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn four_samples_lie_where_the_standard_pattern_puts_them() {
    let (frame, pass) = (Frame::new(1, 1), Pass { samples: Samples::Four, ..flat_pass() });
    let red_within = |[x, y]: [f32; 2]| {
        let mesh =
            rectangle([x - 0.5, y - 0.5, x + 0.5, y + 0.5].map(|sixteenths| sixteenths / 16.0), 1.0, RED);
        colour_at(&drawn(frame.clone(), &pass, &[Draw::new(&mesh, &Plain::in_pixels(&frame))]), 0, 0)[0]
    };
    assert_eq!(
        [[6.0, 2.0], [14.0, 6.0], [2.0, 10.0], [10.0, 14.0], [8.0, 8.0]].map(red_within),
        [64, 64, 64, 64, 0]
    );
}

#[test]
fn culling_goes_by_winding_and_a_mirror_reverses_it() {
    let (frame, front) = (Frame::new(8, 8), rectangle([0.0, 0.0, 8.0, 8.0], 1.0, RED));
    let shows = |cull, mirrored| {
        let state = State { cull, mirrored, ..State::default() };
        covered(&drawn(
            frame.clone(),
            &flat_pass(),
            &[Draw::new(&front, &Plain::in_pixels(&frame)).with(state)],
        )) > 0
    };
    assert_eq!([Cull::None, Cull::Back, Cull::Front].map(|cull| shows(cull, false)), [true, true, false]);
    assert_eq!([Cull::None, Cull::Back, Cull::Front].map(|cull| shows(cull, true)), [true, false, true]);
}

#[test]
fn lines_and_points_are_as_thick_as_asked_and_keep_their_colours() {
    let frame = Frame::new(140, 20);
    let draw = |topology, thickness| {
        let ends = triangles(&[[10.0, 10.0, 1.0], [110.0, 10.0, 1.0]], RED);
        let mesh = Mesh::new(&Geometry { topology, colours: vec![RED, BLUE], ..ends });
        let state = State { thickness, cull: Cull::Front, ..State::default() };
        drawn(frame.clone(), &flat_pass(), &[Draw::new(&mesh, &Plain::in_pixels(&frame)).with(state)])
    };
    assert_eq!([1.0, 4.0].map(|thickness| covered(&draw(Topology::Lines, thickness))), [100, 400]);
    assert_eq!(colour_at(&draw(Topology::Lines, 4.0), 84, 11), [65, 0, 190, 255]);
    assert_eq!(covered(&draw(Topology::Points, 6.0)), 72);
    assert_eq!(colour_at(&draw(Topology::Points, 6.0), 112, 8), BLUE);
}

/// Only whole cache lines of a large frame are written past the cache.
#[test]
fn a_large_frame_is_the_same_wherever_its_buffers_start() {
    let (frame, mut corners) = (
        Frame::new(2048, 1000),
        triangles(&[[0.0, 0.0, 9.0], [0.0, 1500.0, 50.0], [3000.0, 0.0, 90.0]], RED),
    );
    corners.colours = vec![RED, GREEN, BLUE];
    let (mesh, shader, len) = (Mesh::new(&corners), Plain::in_pixels(&frame), frame.colours().len());
    let aligned = drawn(frame, &flat_pass(), &[Draw::new(&mesh, &shader)]);

    let (mut colours, mut depths) = (vec![0; len + 1], vec![0.0; len + 1]);
    let target = zview::frame::Target::new(2048, 1000, &mut colours[1..], &mut depths[1..]);
    zview::Renderer::new().render(target, &flat_pass(), &[Draw::new(&mesh, &shader)]);
    assert!(
        covered(&aligned) > len / 2 && aligned.colours() == &colours[1..] && aligned.depths() == &depths[1..]
    );
}

proptest! {
    #![proptest_config(seeded())]

    /// A draw that keeps its order takes its triangles one by one, and others walk their spans together.
    #[test]
    fn slivers_have_the_same_samples_and_depths_either_way(mut soup in soup(), samples in samples(), width in 0.001..0.2f32, turn in 0..3usize) {
        for [a, b, c] in soup.positions.as_chunks_mut().0 {
            // Nearly level and nearly upright edges are the hardest for a span.
            *b = a.lerp(*b, 4.0) * [Vec3::ONE, Vec3::X, Vec3::Y][turn] + a.lerp(*b, 0.001) * [Vec3::ZERO, Vec3::Y, Vec3::X][turn];
            (b.z, *c) = (c.z, a.lerp(*c, width));
        }
        let (frame, mesh) = (Frame::new(150, 100), Mesh::new(&soup));
        let [together, singly] = [Compare::Nearer, Compare::NearerOrEqual].map(|depth_compare| {
            let (shader, state) = (Plain::in_pixels(&frame), State { depth_compare, ..State::default() });
            drawn(frame.clone(), &Pass { samples, ..flat_pass() }, &[Draw::new(&mesh, &shader).with(state)])
        });
        prop_assert!(together.depths() == singly.depths());
    }

    #[test]
    fn draw_order_does_not_change_an_opaque_picture(soup in soup(), samples in samples()) {
        let frame = Frame::new(150, 100);
        let (shader, pass) = (Plain::in_pixels(&frame), Pass { samples, ..flat_pass() });
        let whole = drawn(frame.clone(), &pass, &[Draw::new(&Mesh::new(&soup), &shader)]);
        let singles: Vec<Mesh> =
            soup.indices.chunks(3).rev().map(|indices| Mesh::new(&Geometry { indices: indices.into(), ..soup.clone() })).collect();
        let draws: Vec<Draw> = singles.iter().map(|mesh| Draw::new(mesh, &shader)).collect();
        prop_assert!(disagreements(&whole, &drawn(frame, &pass, &draws)) <= 2);
    }

    /// Solid points that are tiny go sample by sample, and all others block by block.
    #[test]
    fn points_cover_what_squares_of_their_size_do(soup in soup(), samples in samples(), quarters in 1..24) {
        let (frame, half) = (Frame::new(128, 128), quarters as f32 / 8.0);
        let centres: Vec<Vec3> = soup.positions.iter().map(|&position| (position * 16.0).round() / 16.0).collect();
        let square = |centre: &Vec3| {
            let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0]];
            corners.map(|[x, y]| [centre.x + x * half, centre.y + y * half, centre.z])
        };
        let squares = Mesh::new(&triangles(&centres.iter().flat_map(square).collect::<Vec<_>>(), [255; 4]));
        let points = Mesh::new(&Geometry { topology: Topology::Points, positions: centres, ..Geometry::default() });
        let (shader, state) = (Plain::in_pixels(&frame), State { thickness: 2.0 * half, ..State::default() });
        let [points, squares] = [points, squares]
            .map(|mesh| drawn(frame.clone(), &Pass { samples, ..flat_pass() }, &[Draw::new(&mesh, &shader).with(state.clone())]));
        prop_assert_eq!(disagreements(&points, &squares), 0);
    }

    #[test]
    fn skipping_what_is_hidden_changes_no_mix_of_draws(
        layers in prop::collection::vec((soup(), 0..3usize, 0..4usize, any::<[bool; 3]>()), 1..5),
        (samples, clears) in (samples(), any::<bool>()),
    ) {
        let mut frame = Frame::new(150, 100);
        (0..150 * 50).for_each(|index| _ = frame.set_pixel(index % 150, index / 150, Colour::WHITE, 60.0));
        let (shader, mut meshes, mut states) = (Plain::in_pixels(&frame), Vec::new(), Vec::new());
        for (soup, topology, blend, [depth_test, depth_write, has_scissor]) in layers {
            let topology = [Topology::Triangles, Topology::Lines, Topology::Points][topology];
            let blend = [Blend::Opaque, Blend::Opaque, Blend::CutOut(0.5), Blend::Alpha][blend];
            let colours = soup.colours.iter().map(|&[r, g, b, _]| [r, g, b, g]).collect();
            meshes.push(Mesh::new(&Geometry { topology, colours, ..soup }));
            let scissor = has_scissor.then_some([9..99, 30..70]);
            states.push(State { blend, depth_test, depth_write, scissor, thickness: 5.0, ..State::default() });
        }
        let draws: Vec<_> = meshes.iter().zip(states).map(|(mesh, s)| Draw::new(mesh, &shader).with(s)).collect();
        let pass = Pass { samples, clear: clears.then_some(Colour::BLACK), ..flat_pass() };
        let [with, without] =
            [true, false].map(|skip_hidden| drawn(frame.clone(), &Pass { skip_hidden, ..pass }, &draws));
        prop_assert!(with.colours() == without.colours() && with.depths() == without.depths());
    }

    /// From inside, every hole shows, and most triangles are clipped.
    #[test]
    fn a_closed_mesh_has_no_holes_at_any_angle(
        axis in [-1.0..1.0f32, -1.0..1.0, -1.0..1.0],
        eye in [-0.3..0.3f32, -0.3..0.3, -0.3..0.3],
        sides in 3..200usize,
        fov in 1.0..150.0f32,
    ) {
        let base: Vec<Vec3> = shapes::polygon(sides, 4.0).iter().map(|&corner| corner - Vec3::Y).collect();
        let (mesh, eye) = (Mesh::new(&shapes::pyramid(Vec3::Y * 3.0, &base)), Vec3::from(eye));
        let target = eye + Quat::from_scaled_axis(Vec3::from(axis) * 3.0) * Vec3::Z;
        let view = Camera { fov, ..Camera::new(eye, target) }.view(1.3, zview::Bounds::around(mesh.positions()));
        let (frame, shader) = (Frame::new(130, 100), Plain::new(view.clip_from_world()));
        let draws = [Draw::new(&mesh, &shader)];
        prop_assert_eq!(covered(&drawn(frame.clone(), &Pass::default(), &draws)), 130 * 100);
        prop_assert!(counts(&frame, &Pass::default(), &draws).iter().all(|&count| count >= 1));
    }
}
