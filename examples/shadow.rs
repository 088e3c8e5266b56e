//! A shadow map, saved as `shadow.png`: the depth seen from the light is the second pass's texture.

use zview::prelude::*;
use zview::{Bounds, Camera, Colour, DepthTexture, Draw, Frame, Mesh, Pass, Renderer, Samples, shapes};

const LIGHT: glam::Vec3 = glam::vec3(-3.0, 7.0, 2.0);

/// Only places the mesh, for its depth.
struct DepthOnly(glam::Mat4);

impl Shader for DepthOnly {
    type Varyings<S: Simd> = ();

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, ()) {
        (self.0 * vertex.position.extend(1.0), ())
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, ()>) -> Vec4<S> {
        pixel.splat(glam::Vec4::ONE)
    }
}

#[derive(Clone, Copy)]
struct Shadowed<'a> {
    clip_from_world: glam::Mat4,
    light_from_world: glam::Mat4,
    shadow_map: DepthTexture<'a>,
    colour: glam::Vec3,
}

impl Shader for Shadowed<'_> {
    /// The clip position as the light sees it, and the normal.
    type Varyings<S: Simd> = (Vec4<S>, Vec3<S>);

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        // Looking up a point a little off the surface keeps the surface from shading itself.
        let lifted = vertex.position + vertex.normal * 0.02;
        (
            self.clip_from_world * vertex.position.extend(1.0),
            (self.light_from_world * lifted.extend(1.0), vertex.normal),
        )
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        let (seen, normal) = pixel.varyings;
        let direct = saturate(normal.normalize().dot(LIGHT.normalize()));
        let light = 0.3 + 0.7 * select(self.shadow_map.sees(seen), direct, 0.0);
        (pixel.splat(self.colour) * light).extend(1.0)
    }
}

fn main() -> image::ImageResult<()> {
    let ring = Mesh::new(&shapes::torus(1.0, 0.35, 48));
    let ground = Mesh::new(&shapes::surface(1, 1, |uv| glam::vec3(6.0 * uv.x - 3.0, -1.1, 3.0 - 6.0 * uv.y)));
    let bounds: Bounds = ring.bounds().union(ground.bounds());
    let light_from_world = Camera::new(LIGHT, glam::Vec3::ZERO).view(1.0, bounds).clip_from_world();
    let camera = Camera::new(glam::vec3(2.0, 3.0, 5.0), glam::vec3(0.0, -0.6, 0.0));
    let clip_from_world = camera.view(640.0 / 480.0, bounds).clip_from_world();

    let (mut renderer, mut from_light) = (Renderer::new(), Frame::new(2048, 2048));
    renderer.render(&mut from_light, &Pass::default(), &[Draw::new(&ring, &DepthOnly(light_from_world))]);

    let grey = Shadowed {
        clip_from_world,
        light_from_world,
        shadow_map: DepthTexture(&from_light),
        colour: glam::Vec3::splat(0.9),
    };
    let blue = Shadowed { colour: glam::vec3(0.3, 0.7, 1.0), ..grey };
    let mut frame = Frame::new(640, 480);
    let pass = Pass { clear: Some(Colour::hex(0x14171f)), samples: Samples::Four, ..Pass::default() };
    renderer.render(&mut frame, &pass, &[Draw::new(&ring, &blue), Draw::new(&ground, &grey)]);
    image::save_buffer("shadow.png", &frame.to_rgba8(), 640, 480, image::ColorType::Rgba8)
}
