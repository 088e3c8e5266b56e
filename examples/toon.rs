//! A shader of your own: bands of light and an inked rim, saved as `toon.png`.

use zview::prelude::*;
use zview::{Camera, Colour, Draw, Frame, Mesh, Pass, Renderer, Samples, shapes};

struct Toon {
    clip_from_mesh: glam::Mat4,
    eye: glam::Vec3,
    light: glam::Vec3,
    colour: glam::Vec3,
}

impl Shader for Toon {
    /// The position and the normal.
    type Varyings<S: Simd> = (Vec3<S>, Vec3<S>);

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        (self.clip_from_mesh * vertex.position.extend(1.0), (vertex.position, vertex.normal))
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        let (position, normal) = pixel.varyings;
        let (normal, to_eye) = (normal.normalize(), (self.eye - position).normalize());
        let bands = (saturate(normal.dot(self.light)) * 3.0).ceil() / 3.0;
        let ink = smoothstep(0.25, 0.28, normal.dot(to_eye));
        (pixel.splat(self.colour) * (0.35 + 0.65 * bands) * ink).extend(1.0)
    }
}

fn main() -> image::ImageResult<()> {
    let mesh = Mesh::new(&shapes::torus(1.0, 0.45, 48));
    let camera = Camera::new(glam::vec3(0.0, 2.6, 3.0), glam::vec3(0.0, -0.15, 0.0));
    let toon = Toon {
        clip_from_mesh: camera.view(640.0 / 480.0, mesh.bounds()).clip_from_world(),
        eye: camera.eye,
        light: glam::vec3(-1.0, 1.2, 0.6).normalize(),
        colour: glam::vec3(1.0, 0.55, 0.25),
    };

    let mut frame = Frame::new(640, 480);
    let pass = Pass { clear: Some(Colour::hex(0xf4ecd8)), samples: Samples::Four, ..Pass::default() };
    Renderer::new().render(&mut frame, &pass, &[Draw::new(&mesh, &toon)]);
    image::save_buffer("toon.png", &frame.to_rgba8(), 640, 480, image::ColorType::Rgba8)
}
