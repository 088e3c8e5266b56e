//! Attributes, varyings, depth rules, blends and meshes that change.

use zview::frame::Compare;
use zview::glam::Vec3 as Point;
use zview::mesh::{ChangeableMesh, GeometryError};
use zview::prelude::*;
use zview::raster::DepthBias;
use zview::{Blend, Colour, Draw, Frame, Geometry, Mesh, Pass, State, shapes};

use crate::support::*;

const WHOLE: [f32; 4] = [0.0, 0.0, 8.0, 8.0];

fn over(first: (&Mesh, State), second: (&Mesh, State)) -> Frame {
    let (frame, shader) = (Frame::new(8, 8), Plain::in_pixels(&Frame::new(8, 8)));
    drawn(frame, &flat_pass(), &[first, second].map(|(mesh, state)| Draw::new(mesh, &shader).with(state)))
}

#[test]
fn attributes_of_your_own_reach_the_pixels_through_many_varyings() {
    struct Wide(glam::Mat4);

    impl Shader for Wide {
        type Varyings<S: Simd> = ([Vec4<S>; 10], Vec2<S>, Float<S>);

        #[inline(always)]
        fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
            (
                self.0 * vertex.position.extend(1.0),
                ([vertex.colour; 10], vertex.attribute(1), vertex.attribute(0)),
            )
        }

        #[inline(always)]
        fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
            let (colours, pair, single) = pixel.varyings;
            pair.extend(single).extend(1.0) * colours[9]
        }
    }

    let (frame, mut square) = (Frame::new(8, 8), shapes::surface(1, 1, |uv| (uv * 8.0).extend(1.0)));
    assert_eq!([square.add_attribute([[0.2]; 4]), square.add_attribute(square.uvs.clone())], [0, 1]);
    let shader = Wide(Plain::in_pixels(&frame).matrix);
    assert_eq!(
        colour_at(&drawn(frame, &flat_pass(), &[Draw::new(&Mesh::new(&square), &shader)]), 1, 6),
        [48, 207, 51, 255]
    );
}

#[test]
fn colours_can_be_added_and_multiplied() {
    let (base, tint) =
        (rectangle(WHOLE, 50.0, [200, 100, 40, 255]), rectangle(WHOLE, 10.0, [255, 0, 100, 102]));
    let mixed = |blend| {
        colour_at(&over((&base, State::default()), (&tint, State { blend, ..State::default() })), 3, 3)
    };
    assert_eq!([Blend::Add, Blend::Multiply].map(mixed), [[255, 100, 80, 255], [200, 60, 30, 255]]);
}

#[test]
fn each_comparison_keeps_its_own_side() {
    let passes = |depth_compare| {
        [10.0, 50.0, 90.0].map(|z| {
            let second = (&rectangle(WHOLE, z, BLUE), State { depth_compare, ..State::default() });
            u8::from(colour_at(&over((&rectangle(WHOLE, 50.0, RED), State::default()), second), 3, 3) == BLUE)
        })
    };
    use Compare::*;
    assert_eq!(
        [Nearer, NearerOrEqual, Equal, FartherOrEqual, Farther, NotEqual].map(passes),
        [[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 1, 1], [0, 0, 1], [1, 0, 1]]
    );
}

#[test]
fn a_bias_settles_a_tie_either_way() {
    let slanted =
        |colour| Mesh::new(&triangles(&[[0.0, 0.0, 10.0], [0.0, 20.0, 50.0], [20.0, 0.0, 90.0]], colour));
    let winner = |share, pixels| {
        let decal = (&slanted(BLUE), State { depth_bias: DepthBias { share, pixels }, ..State::default() });
        colour_at(&over((&slanted(RED), State::default()), decal), 3, 3)
    };
    assert_eq!(
        [winner(1e-4, 0.0), winner(-1e-4, 0.0), winner(-1e-4, 0.5), winner(1e-4, -0.5)],
        [BLUE, RED, BLUE, RED]
    );
}

#[test]
fn a_depth_only_draw_leaves_exactly_the_depths_that_the_same_mesh_has_again() {
    let (frame, mut ball) = (Frame::new(100, 100), shapes::sphere(40));
    ball.positions.iter_mut().for_each(|position| *position = *position * 45.0 + 50.0);
    let (mesh, shader) = (Mesh::new(&ball), Plain::in_pixels(&frame));
    let plain = drawn(frame.clone(), &flat_pass(), &[Draw::new(&mesh, &shader)]);
    let depths = drawn(
        frame,
        &flat_pass(),
        &[Draw::new(&mesh, &shader).with(State { colour_write: false, ..State::default() })],
    );
    assert!(depths.depths() == plain.depths() && covered(&depths) == 0);
    let again = Draw::new(&mesh, &shader).with(State { depth_compare: Compare::Equal, ..State::default() });
    assert_eq!(drawn(depths, &Pass { clear: None, ..flat_pass() }, &[again]).colours(), plain.colours());
}

#[test]
fn a_changed_mesh_is_drawn_where_it_is_now() {
    let (frame, mut sheet) =
        (Frame::new(64, 64), shapes::surface(40, 40, |uv| (uv * 32.0 - 500.0).extend(1.0)));
    let mut mesh = ChangeableMesh::new(&sheet).unwrap();
    sheet.positions.iter_mut().for_each(|position| *position += Point::new(510.0, 500.0, 0.0));
    sheet.colours = vec![GREEN; sheet.positions.len()];
    mesh.update(&sheet).unwrap();
    let frame = drawn(frame.clone(), &flat_pass(), &[Draw::new(&mesh, &Plain::in_pixels(&frame))]);
    assert_eq!((covered(&frame), frame.pixel(41, 31).unwrap().0), (32 * 32, Colour::hex(0x00ff00)));
}

#[test]
fn unsound_geometry_is_an_error_that_says_why() {
    let sound = triangles(&[[0.0; 3]; 3], RED);
    let error = |geometry: Geometry| Mesh::try_new(&geometry).unwrap_err();
    assert_eq!(
        error(Geometry { indices: vec![0, 1, 7], ..sound.clone() }),
        GeometryError::NoSuchVertex { index: 7, positions: 3 }
    );
    assert_eq!(
        error(Geometry { colours: vec![RED], ..sound }),
        GeometryError::WrongLength { list: "colours", found: 1, needed: 3 }
    );
}

#[test]
fn a_changeable_mesh_takes_again_what_it_was_made_from() {
    let mut geometry = triangles(&[[0.0; 3]; 3], RED);
    geometry.positions.push(Point::ONE);
    assert_eq!(ChangeableMesh::new(&geometry).unwrap().update(&geometry), Ok(()));
}
