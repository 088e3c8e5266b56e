//! Interpolation, textures and the stock lighting.

use zview::glam::camera::rh::proj::directx::perspective_infinite;
use zview::glam::{Mat4, Vec3 as Point};
use zview::prelude::*;
use zview::{
    Camera, Colour, DepthTexture, Draw, DrawList, Frame, Interpolation, Material, Mesh, Model, Part, Pass,
    PerPixel, Style, Texture, Wrap, shapes,
};

use crate::support::*;

/// Shows `v` in red, its change down the screen in green, and `w` in blue.
struct Ruler<const MODE: usize>;

impl<const MODE: usize> Shader for Ruler<MODE> {
    type Varyings<S: Simd> = Float<S>;
    const INTERPOLATION: Interpolation =
        [Interpolation::Perspective, Interpolation::Affine, Interpolation::Flat][MODE];

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Float<S>) {
        (projection() * vertex.position.extend(1.0), vertex.uv.y)
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Float<S>>) -> Vec4<S> {
        Vec3::new(pixel.varyings, pixel.ddy() * -10.0, pixel.w() / 5.0).extend(1.0)
    }
}

fn projection() -> Mat4 {
    perspective_infinite(90f32.to_radians(), 1.0, 0.1)
}

/// One unit below the eye, from 1 to 5 units ahead: rows 100 up to 60 of a frame of 100x100.
fn floor() -> Mesh {
    Mesh::new(&shapes::surface(1, 1, |uv| Point::new(10.0 * uv.x - 5.0, -1.0, -1.0 - 4.0 * uv.y)))
}

fn assert_close(got: [u8; 4], expected: Point) {
    let error = Colour::from_rgba8(got).rgb() - expected;
    assert!(error.abs().max_element() < 1.5 / 255.0, "{got:?} is not {}", expected * 255.0);
}

#[test]
fn varyings_follow_the_surface_the_screen_or_the_first_corner() {
    let (floor, distance) = (floor(), 50.0 / 25.5);
    let at_row_75 = |draw: Draw| colour_at(&drawn(Frame::new(100, 100), &Pass::default(), &[draw]), 50, 75);
    let slope = distance * distance / 50.0 / 4.0;
    assert_close(
        at_row_75(Draw::new(&floor, &Ruler::<0>)),
        Point::new((distance - 1.0) / 4.0, 10.0 * slope, distance / 5.0),
    );
    assert_eq!(at_row_75(Draw::new(&floor, &Ruler::<1>))[..2], [(255.0 * 24.5 / 40.0) as u8, 64]);
    assert_eq!(at_row_75(Draw::new(&floor, &Ruler::<2>))[..2], [0, 0]);
}

#[test]
fn a_closure_sees_the_surface_point_of_each_pixel() {
    let shader = PerPixel::new(projection(), |surface| (surface.position.abs() / 5.0).extend(1.0));
    let (frame, distance) =
        (drawn(Frame::new(100, 100), &Pass::default(), &[Draw::new(&floor(), &shader)]), 50.0 / 25.5);
    assert_close(colour_at(&frame, 90, 75), Point::new(distance * 40.5 / 50.0, 1.0, distance) / 5.0);
}

#[test]
fn a_closure_is_never_asked_about_a_point_off_the_surface() {
    let shader = PerPixel::new(projection(), |surface| {
        assert!(surface.uv.min_element() > -1e-5 && surface.uv.max_element() < 1.00001, "{}", surface.uv);
        glam::Vec4::ONE
    });
    assert!(covered(&drawn(Frame::new(97, 97), &Pass::default(), &[Draw::new(&floor(), &shader)])) > 1000);
}

fn stock_picture(part: Part, eye: Point) -> Frame {
    let model = Model::new(vec![part]);
    let mut list = DrawList::new(Camera::new(eye, Point::ZERO).view(1.0, model.bounds()));
    list.add(&model, Mat4::IDENTITY, &Style::default());
    drawn(Frame::new(101, 101), &Pass::default(), &list.draws())
}

#[test]
fn the_stock_light_follows_its_formula_on_both_sides_with_or_without_normals() {
    let (base, light) = (Point::new(0.9, 0.5, 0.2), Point::new(-1.0, 2.0, 2.0).normalize());
    let material = Material {
        colour: base.extend(1.0),
        specular: Point::splat(0.5),
        shininess: 8.0,
        ..Material::default()
    };
    let (diffuse, highlight) = (0.06 + 0.64 * light.z + 0.30, (light + Point::Z).normalize().z.powf(8.0));
    let smooth = shapes::surface(1, 1, |uv| (uv - 0.5).extend(0.0));
    for geometry in [zview::Geometry { normals: Vec::new(), ..smooth.clone() }, smooth] {
        for eye in [Point::Z, Point::NEG_Z] {
            let frame =
                stock_picture(Part { mesh: Mesh::new(&geometry), material: material.clone() }, eye * 3.0);
            assert_close(
                colour_at(&frame, 40, 55),
                (base * base * diffuse + 0.25 * highlight).map(f32::sqrt),
            );
        }
    }
}

/// A face whose normal is constant is lit once, and its twin's normals differ just enough to prevent that.
#[test]
fn large_textured_faces_each_get_their_own_light() {
    let texture = Texture::from_fn(2, 2, [Wrap::Repeat; 2], |x, _| [Colour::WHITE, Colour::hex(0xc08040)][x]);
    let material = Material::textured(texture.into());
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let picture = |normals: [Point; 6], wobble: f32| {
        let geometry = zview::Geometry {
            positions: corners.map(|[x, y]| Point::new(x, y, 0.0)).into(),
            uvs: corners.map(Into::into).into(),
            normals: (0..6u8)
                .map(|corner| normals[usize::from(corner)] + wobble * f32::from(corner))
                .collect(),
            ..zview::Geometry::default()
        };
        stock_picture(Part { mesh: Mesh::new(&geometry), material: material.clone() }, Point::Z * 3.0)
    };
    let (tilted, turned) = (Point::new(0.0, 0.6, 0.8), Point::new(0.0, 0.6, -0.8));
    for normals in [
        [tilted, tilted, tilted, Point::X, Point::X, Point::X],
        [tilted, tilted, turned, tilted, turned, tilted],
    ] {
        let (once, each) = (picture(normals, 0.0), picture(normals, 1e-5));
        assert!(covered(&once) > 5000);
        for (x, y) in (0..101 * 101).map(|index| (index % 101, index / 101)) {
            assert_close(colour_at(&once, x, y), Colour::from_rgba8(colour_at(&each, x, y)).rgb());
        }
    }
}

#[test]
fn a_fine_checkerboard_turns_grey_in_the_distance_rather_than_shimmering() {
    let checks =
        Texture::from_fn(512, 512, [Wrap::Repeat; 2], |x, y| [Colour::BLACK, Colour::WHITE][(x + y) % 2]);
    let material = Material { unlit: true, ..Material::textured(checks.into()) };
    let frame = stock_picture(
        Part { mesh: Mesh::new(&shapes::surface(1, 1, |uv| (uv - 0.5).extend(0.0))), material },
        Point::Z * 2.0,
    );
    (30..70).for_each(|x| assert_close(colour_at(&frame, x, x), Point::splat(0.5)));
}

#[test]
fn one_pass_s_depth_is_the_next_one_s_texture() {
    struct Nearness<'a>(DepthTexture<'a>);

    impl Shader for Nearness<'_> {
        type Varyings<S: Simd> = Vec2<S>;

        #[inline(always)]
        fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Vec2<S>) {
            (vertex.position.extend(1.0), vertex.uv)
        }

        #[inline(always)]
        fn pixel<S: Simd>(&self, pixel: &Pixel<S, Vec2<S>>) -> Vec4<S> {
            let nearness = self.0.nearness(pixel.varyings);
            Vec3::new(nearness, nearness, nearness).extend(1.0)
        }
    }

    let first = drawn(Frame::new(100, 100), &Pass::default(), &[Draw::new(&floor(), &Ruler::<0>)]);
    let screen = Mesh::new(&shapes::surface(1, 1, |uv| (uv * 2.0 - 1.0).extend(0.0)));
    let second =
        drawn(Frame::new(100, 100), &Pass::default(), &[Draw::new(&screen, &Nearness(DepthTexture(&first)))]);
    assert_close(colour_at(&second, 50, 75), Point::splat(25.5 / 50.0));
    assert_close(colour_at(&second, 50, 25), Point::ZERO);
}
