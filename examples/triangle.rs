//! A first triangle, saved as `triangle.png`.

use zview::glam::{Mat4, vec3};
use zview::{Draw, Frame, Geometry, Mesh, Pass, PerPixel, Renderer};

fn main() -> image::ImageResult<()> {
    let mesh = Mesh::new(&Geometry {
        positions: vec![vec3(-0.8, -0.8, 0.0), vec3(0.8, -0.8, 0.0), vec3(0.0, 0.8, 0.0)],
        colours: vec![[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]],
        indices: vec![0, 1, 2],
        ..Geometry::default()
    });
    let shader = PerPixel::new(Mat4::IDENTITY, |surface| surface.colour);

    let mut frame = Frame::new(640, 480);
    Renderer::new().render(&mut frame, &Pass::default(), &[Draw::new(&mesh, &shader)]);
    image::save_buffer("triangle.png", &frame.to_rgba8(), 640, 480, image::ColorType::Rgba8)
}
