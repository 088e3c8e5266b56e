//! The fast renderer, held to the plain one in `zview::reference`.

use proptest::prelude::*;
use zview::frame::DepthScale;
use zview::glam::camera::rh::proj::directx::perspective_infinite;
use zview::glam::{Mat4, Vec2, Vec3, Vec4};
use zview::{Blend, Colour, Cull, Draw, Frame, Geometry, Mesh, Pass, Samples, State, reference, shapes};

use crate::support::*;

const FOUR: [[f32; 2]; 4] = [[6.0, 2.0], [14.0, 6.0], [2.0, 10.0], [10.0, 14.0]];

fn places(samples: Samples) -> Vec<Vec2> {
    if samples == Samples::One {
        vec![Vec2::splat(0.5)]
    } else {
        FOUR.map(|place| Vec2::from(place) / 16.0).into()
    }
}

/// What the reference draws over black: each sample's fragments are sorted, and mixed by their alpha.
fn expected(
    geometry: &Geometry,
    matrix: Mat4,
    frame: &Frame,
    pass: &Pass,
    state: &State,
) -> Vec<(Vec3, f32)> {
    let (places, mut pixels) = (places(pass.samples), vec![(Vec3::ZERO, 0f32); frame.colours().len()]);
    for &place in &places {
        let mut stacks = vec![Vec::new(); pixels.len()];
        for triangle in geometry.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|vertex| matrix * geometry.positions[vertex as usize].extend(1.0));
            let colours =
                triangle.map(|vertex| Vec4::from(geometry.colours[vertex as usize].map(f32::from)) / 255.0);
            for fragment in reference::fragments(corners, frame.size(), pass.depth.unwrap(), place) {
                let mut colour: Vec4 = (0..3).map(|corner| colours[corner] * fragment.weights[corner]).sum();
                colour.w = match state.blend {
                    Blend::Alpha => colour.w,
                    Blend::CutOut(cutoff) => f32::from(colour.w >= cutoff),
                    _ => 1.0,
                };
                if colour.w > 0.0 && (fragment.is_front || state.cull != Cull::Back) {
                    let index = fragment.pixel.y as usize * frame.width() + fragment.pixel.x as usize;
                    stacks[index].push((fragment.nearness, colour));
                }
            }
        }
        for (pixel, mut stack) in pixels.iter_mut().zip(stacks) {
            stack.sort_by(|a, b| a.0.total_cmp(&b.0));
            let colour =
                stack.iter().fold(Vec3::ZERO, |behind, (_, colour)| behind.lerp(colour.truncate(), colour.w));
            *pixel =
                (pixel.0 + colour / places.len() as f32, pixel.1.max(stack.last().map_or(0.0, |top| top.0)));
        }
    }
    pixels
}

/// How many pixels differ in whether they are covered, and how many in their colour or depth.
fn differences(geometry: &Geometry, shader: &Plain, pass: &Pass, state: State) -> [usize; 2] {
    let (frame, mesh) = (Frame::new(150, 100), Mesh::new(geometry));
    let expected = expected(geometry, shader.matrix, &frame, pass, &state);
    let frame = drawn(frame, pass, &[Draw::new(&mesh, shader).with(state)]);
    let pixels = || frame.colours().iter().zip(frame.depths()).zip(&expected);
    let is_off = |colour: u32, depth: f32, expected: (Vec3, f32)| {
        !Colour(colour).rgb().abs_diff_eq(expected.0, 3.0 / 255.0)
            || (depth - expected.1).abs() > 2e-3 * expected.1
    };
    [
        pixels().filter(|((_, depth), expected)| (**depth > 0.0) != (expected.1 > 0.0)).count(),
        pixels().filter(|((colour, depth), expected)| is_off(**colour, **depth, **expected)).count(),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    /// Only where two triangles cross can rounding pick another winner.
    #[test]
    fn solid_and_cut_out_triangles_of_every_size_match(
        mut soup in soup(),
        (samples, promises, is_culled, is_cut_out) in (samples(), any::<bool>(), any::<bool>(), any::<bool>()),
    ) {
        soup.colours.iter_mut().for_each(|colour| colour[3] = if colour[0] % 3 == 0 { 0 } else { 255 });
        let shader = Plain { promises, ..Plain::in_pixels(&Frame::new(150, 100)) };
        let blend = if is_cut_out { Blend::CutOut(0.5) } else { Blend::Opaque };
        let state = State { blend, cull: if is_culled { Cull::Back } else { Cull::None }, ..State::default() };
        let [coverage, values] = differences(&soup, &shader, &Pass { samples, ..flat_pass() }, state);
        prop_assert!(coverage == 0 && values <= 2, "{coverage} and {values} pixels");
    }

    #[test]
    fn see_through_triangles_mix_in_each_sample_s_own_order(mut soup in soup(), samples in samples()) {
        soup.indices.truncate(3 * 15);
        soup.colours.iter_mut().for_each(|colour| colour[3] = 128);
        let (shader, state) = (Plain::in_pixels(&Frame::new(150, 100)), State { blend: Blend::Alpha, ..State::default() });
        let [coverage, values] = differences(&soup, &shader, &Pass { samples, ..flat_pass() }, state);
        prop_assert!(coverage == 0 && values <= 2, "{coverage} and {values} pixels");
    }

    /// A cut edge is rounded a little differently by each, which can move a few pixels along it.
    #[test]
    fn perspective_and_near_clipping_match(
        corners in prop::collection::vec([-1.0..1.0f32, -1.0..1.0, -2.0..0.5], 12),
        colours in prop::collection::vec(any::<[u8; 4]>(), 12),
        promises in any::<bool>(),
    ) {
        let geometry = Geometry { colours, ..triangles(&corners, RED) };
        let shader = Plain { matrix: perspective_infinite(1.5, 1.5, 0.2), promises };
        let pass = Pass { depth: Some(DepthScale::Perspective), ..Pass::default() };
        let [coverage, values] = differences(&geometry, &shader, &pass, State::default());
        prop_assert!(coverage <= 3 && values <= 8, "{coverage} and {values} pixels");
    }

    /// A hole would show black, and a sample that is covered twice would be mixed twice.
    #[test]
    fn shared_edges_cover_each_sample_exactly_once(
        // Eighths of a pixel put many corners and edges exactly on samples.
        nudges in prop::collection::vec((-3..=3, -3..=3), 41 * 41),
        (samples, spacing) in (samples(), prop::sample::select(vec![2.0, 3.0, 16.0])),
    ) {
        let mut sheet = shapes::surface(40, 40, |uv| (uv * 40.0 * spacing - 4.0).extend(1.0));
        for (position, (x, y)) in sheet.positions.iter_mut().zip(nudges) {
            *position = position.round() + Vec3::new(x as f32, y as f32, 0.0) / 8.0;
        }
        sheet.colours = vec![[255, 0, 0, 128]; sheet.positions.len()];
        let (frame, mesh) = (Frame::new(70, 70), Mesh::new(&sheet));
        for (blend, red) in [(Blend::Opaque, 255), (Blend::CutOut(0.3), 255), (Blend::Alpha, 128), (Blend::Add, 128)] {
            let (shader, state) = (Plain::in_pixels(&frame), State { blend, depth_write: blend != Blend::Add, ..State::default() });
            let frame = drawn(frame.clone(), &Pass { samples, ..flat_pass() }, &[Draw::new(&mesh, &shader).with(state)]);
            prop_assert!(frame.colours().iter().all(|&colour| colour == Colour::hex(red << 16).0), "{blend:?}");
        }
    }
}
