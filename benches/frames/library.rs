//! Times each feature of the library by itself, on a small and a large input.

use std::hint::black_box;

use zview::glam::{DAffine3, DVec3, Mat4, vec3, vec4};
use zview::mesh::ChangeableMesh;
use zview::model::{Change, Pose};
use zview::prelude::*;
use zview::raster::Surface;
use zview::{
    Blend, Camera, Colour, Draw, DrawList, Frame, Geometry, Material, Mesh, Model, Pass, PerPixel, Renderer,
    State, Style, Texture, Topology, View, Wrap, shapes,
};

use crate::median_ms;

/// A shader as a user would write one, which may promise its matrix.
struct Textured<'a>(Mat4, &'a Texture, bool);

impl Shader for Textured<'_> {
    type Varyings<S: Simd> = Vec2<S>;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Vec2<S>) {
        (self.0 * vertex.position.extend(1.0), vertex.uv)
    }

    fn matrix(&self) -> Option<Mat4> {
        self.2.then_some(self.0)
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Vec2<S>>) -> Vec4<S> {
        self.1.sample(pixel.varyings, pixel.ddx(), pixel.ddy())
    }
}

struct Bench {
    renderer: Renderer,
    frame: Frame,
    view: View,
    times: Vec<(&'static str, f64)>,
}

impl Bench {
    fn time<T>(&mut self, name: &'static str, mut work: impl FnMut(&mut Self) -> T) {
        let time = median_ms(0..9, |_| _ = black_box(work(self)));
        self.times.push((name, time));
    }

    fn draw(&mut self, name: &'static str, draws: &[Draw]) {
        self.time(name, |bench| bench.renderer.render(&mut bench.frame, &Pass::default(), draws));
    }

    /// A ball of so many rings, made and drawn in every way.
    fn ball(&mut self, rings: u32, texture: &Texture) {
        let (ball, matrix) = (shapes::sphere(rings), self.view.clip_from_world());
        self.time("Mesh::new", |_| Mesh::new(&ball));
        let mut mesh = ChangeableMesh::new(&ball).expect("a ball is sound");
        self.time("ChangeableMesh::update", |_| mesh.update(&ball));

        let shader = Textured(matrix, texture, true);
        self.draw("A textured shader", &[Draw::new(&mesh, &shader)]);
        self.draw("  with no matrix", &[Draw::new(&mesh, &Textured(matrix, texture, false))]);
        for (name, state) in [
            ("  cut out", State { blend: Blend::CutOut(0.5), ..State::default() }),
            ("  blended", State { blend: Blend::Alpha, ..State::default() }),
            ("  with no depth test", State { depth_test: false, ..State::default() }),
            ("  depth alone", State { colour_write: false, ..State::default() }),
        ] {
            self.draw(name, &[Draw::new(&mesh, &shader).with(state)]);
        }
        for (name, topology) in [("  as lines", Topology::Lines), ("  as points", Topology::Points)] {
            self.draw(name, &[Draw::new(&Mesh::new(&Geometry { topology, ..ball.clone() }), &shader)]);
        }
        let by_normal = PerPixel::new(matrix, |surface: Surface| surface.normal.extend(1.0));
        self.draw("A closure", &[Draw::new(&mesh, &by_normal)]);
        let by_texel = PerPixel::new(matrix, |surface: Surface| texture.at(surface.uv));
        self.draw("  with Texture::at", &[Draw::new(&mesh, &by_texel)]);
    }

    /// A square of small balls, with so many to a side.
    fn swarm(&mut self, side: u32) {
        let place = |number: u32| {
            let spot =
                DVec3::new((number % side).into(), (number / side).into(), 0.0) * 2.0 / f64::from(side);
            DAffine3::from_translation(spot - 1.0) * DAffine3::from_scale(DVec3::splat(0.8 / f64::from(side)))
        };
        let (ball, count) = (Mesh::new(&shapes::sphere(3)), side * side);
        let white = |_| vec4(1.0, 1.0, 1.0, 1.0);
        let matrix = |number| self.view.clip_from_world() * Mat4::from(place(number).as_affine3a());
        let shaders: Vec<_> = (0..count).map(|number| PerPixel::new(matrix(number), white)).collect();
        self.draw(
            "A draw for each ball",
            &shaders.iter().map(|shader| Draw::new(&ball, shader)).collect::<Vec<_>>(),
        );

        let mut model = Model::default();
        let material = model.add_material(Material::default());
        let ball = model.add_mesh(ball, material);
        let root = model.add_node((0..count).map(|number| ball.at(place(number))));
        for (name, moved) in [("Instances", 0), ("  with one moved", 1), ("  with all moved", count)] {
            self.time(name, |bench| {
                let changes = (0..moved).map(|number| (root, number as usize, Change::Move(place(number))));
                let mut list = DrawList::new(bench.view);
                list.add_posed(Pose::new(&model, changes), DAffine3::IDENTITY, &Style::default());
                bench.renderer.render(&mut bench.frame, &Pass::default(), &list.draws());
            });
        }
    }
}

fn column(
    (width, height): (usize, usize),
    rings: u32,
    swarm: u32,
    texels: usize,
) -> Vec<(&'static str, f64)> {
    let around = zview::Bounds { min: glam::Vec3::NEG_ONE, max: glam::Vec3::ONE };
    let view = Camera::new(vec3(0.4, 0.5, 3.0), glam::Vec3::ZERO).view(width as f32 / height as f32, around);
    let mut bench =
        Bench { renderer: Renderer::new(), frame: Frame::new(width, height), view, times: Vec::new() };
    let texel = |x: usize, y: usize| Colour::from_rgba8([x as u8, y as u8, 128, (x ^ y) as u8]);
    let texture = || Texture::from_fn(texels, texels, [Wrap::Repeat; 2], texel);
    bench.time("Texture::from_fn", |_| texture());
    bench.ball(rings, &texture());
    bench.swarm(swarm);
    bench.time("Frame::to_rgba8", |bench| bench.frame.to_rgba8());
    bench.times
}

pub fn run() {
    println!("small: 320x240, a ball of 1,024 triangles, 100 balls, a texture of 128x128");
    println!("large: 1920x1080, a ball of a million triangles, 90,000 balls, a texture of 4096x4096");
    println!("{:26}{:>10}{:>10}", "", "small ms", "large ms");
    let (small, large) = (column((320, 240), 16, 10, 128), column((1920, 1080), 500, 300, 4096));
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        println!("{name:26}{small:10.3}{large:10.2}");
    }
}
