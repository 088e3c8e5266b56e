//! Shaders and scenes whose pictures can be worked out by hand.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zview::frame::{DepthScale, Probe};
use zview::glam::{Mat4, Vec3 as Point};
use zview::prelude::*;
use zview::{Colour, Draw, Frame, Geometry, Mesh, Pass, Renderer};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The same cases every run. `PROPTEST_CASES` asks for more.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

/// Shows the vertex colours.
pub struct Plain {
    pub matrix: Mat4,
    /// Whether it lets the renderer cull by boxes.
    pub promises: bool,
}

impl Plain {
    pub fn new(matrix: Mat4) -> Self {
        Self { matrix, promises: true }
    }

    /// Takes `x` and `y` as pixels from the top left, and `z` as a distance from 0 to 100.
    pub fn in_pixels(frame: &Frame) -> Self {
        let scale = Point::new(2.0 / frame.size().x, -2.0 / frame.size().y, 0.01);
        Self::new(Mat4::from_translation(Point::new(-1.0, 1.0, 0.0)) * Mat4::from_scale(scale))
    }
}

impl Shader for Plain {
    type Varyings<S: Simd> = Vec4<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Vec4<S>) {
        (self.matrix * vertex.position.extend(1.0), vertex.colour)
    }

    fn matrix(&self) -> Option<Mat4> {
        self.promises.then_some(self.matrix)
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Vec4<S>>) -> Vec4<S> {
        pixel.varyings
    }
}

/// The pass that goes with [`Plain::in_pixels`].
pub fn flat_pass() -> Pass {
    Pass { depth: Some(DepthScale::Parallel { near: 0.0, far: 100.0 }), ..Pass::default() }
}

pub fn triangles(corners: &[[f32; 3]], colour: [u8; 4]) -> Geometry {
    Geometry {
        positions: corners.iter().map(|&corner| corner.into()).collect(),
        colours: vec![colour; corners.len()],
        indices: (0..corners.len() as u32).collect(),
        ..Geometry::default()
    }
}

/// Counter-clockwise on the screen.
pub fn rectangle([left, top, right, bottom]: [f32; 4], z: f32, colour: [u8; 4]) -> Mesh {
    let corners = [[left, top], [left, bottom], [right, bottom], [left, top], [right, bottom], [right, top]];
    Mesh::new(&triangles(&corners.map(|[x, y]| [x, y, z]), colour))
}

pub fn drawn(mut frame: Frame, pass: &Pass, draws: &[Draw]) -> Frame {
    Renderer::new().render(&mut frame, pass, draws);
    frame
}

/// How many fragments land on each pixel.
pub fn counts(frame: &Frame, pass: &Pass, draws: &[Draw]) -> Vec<u32> {
    let (mut frame, probe) = (frame.clone(), Probe::new(frame.width(), frame.height(), None));
    frame.probe = Some(probe.clone());
    drawn(frame, pass, draws);
    probe.counts().collect()
}

pub fn colour_at(frame: &Frame, x: i32, y: i32) -> [u8; 4] {
    frame.pixel(x, y).expect("it is inside").0.to_rgba8()
}

pub fn covered(frame: &Frame) -> usize {
    frame.colours().iter().filter(|&&colour| colour != Colour::BLACK.0).count()
}

pub fn samples() -> impl Strategy<Value = zview::Samples> {
    prop_oneof![Just(zview::Samples::One), Just(zview::Samples::Four)]
}

/// Triangles of every size, each in a colour of its own, in and around a frame of 150x100.
pub fn soup() -> impl Strategy<Value = Geometry> {
    let corner = (-1.0..1.0f32, -1.0..1.0f32, 1.0..99.0f32);
    let size = prop_oneof![0.5..4.0f32, 4.0..30.0f32, 30.0..400.0f32];
    let triangle = (0.0..150.0f32, 0.0..100.0f32, size, [corner.clone(), corner.clone(), corner]);
    prop::collection::vec(triangle, 1..150).prop_map(|all| {
        let corners: Vec<_> = all
            .iter()
            .flat_map(|&(x, y, size, corners)| corners.map(|(dx, dy, z)| [x + dx * size, y + dy * size, z]))
            .collect();
        let colours = (0..corners.len())
            .map(|corner| [(corner / 3) as u8, (corner / 3 * 37) as u8, 200, 255])
            .collect();
        Geometry { colours, ..triangles(&corners, RED) }
    })
}
