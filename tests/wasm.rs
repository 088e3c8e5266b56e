//! A drawing in WebAssembly, which has no threads, clock or files. `.ci/cross` runs it under Node.js.

#![cfg(target_family = "wasm")]

use std::sync::Arc;

use zview::glam::{Mat4, Vec3};
use zview::stock::Shading;
use zview::{Camera, Colour, DrawList, Frame, Material, Mesh, Model, Part, Pass, Renderer, Samples};
use zview::{Style, Texture, Wrap, shapes};

#[test]
fn a_textured_sphere_is_drawn_in_both_shadings() {
    let red = Texture::from_rgba8(2, 2, [Wrap::Repeat; 2], &[255, 0, 0, 255].repeat(4));
    let model = Model::new(vec![Part {
        mesh: Mesh::new(&shapes::sphere(24)),
        material: Material::textured(Arc::new(red)),
    }]);
    let pass = Pass { clear: Some(Colour::WHITE), samples: Samples::Four, ..Pass::default() };
    for shading in [Shading::Simple, Shading::Physical] {
        let mut list = DrawList::new(Camera::new(Vec3::Z * 5.0, Vec3::ZERO).view(1.0, model.bounds()));
        list.add(&model, Mat4::IDENTITY, &Style { shading, ..Style::default() });
        let mut frame = Frame::new(200, 200);
        Renderer::new().render(&mut frame, &pass, &list.draws());
        let (colour, nearness) = frame.pixel(100, 100).unwrap();
        assert!(colour.rgb().x > colour.rgb().y + 0.2 && (1.0 / nearness - 4.0).abs() < 0.05);
        assert_eq!(frame.pixel(3, 3), Some((Colour::WHITE, 0.0)));
    }
}
