//! Drawing egui's triangles with our own rasterizer.

use egui::epaint::{ImageData, Primitive};
use egui::{Color32, FullOutput};

use crate::frame::{Blend, Colour, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Int, Vec2, Vec4};
use crate::mesh::{Geometry, Mesh};
use crate::raster::{Draw, Interpolation, Pass, Pixel, Renderer, Shader, State, Vertex};
use crate::texture::{Texture, Wrap};

#[derive(Default)]
pub struct Painter {
    renderer: Renderer,
    /// egui's font atlas, which is the only texture that the panel uses.
    atlas: egui::ColorImage,
    texture: Option<Texture>,
}

impl Painter {
    pub fn paint(&mut self, context: &egui::Context, mut output: FullOutput, screen: &mut Frame) {
        self.update_atlas(&mut output.textures_delta);
        let (Some(texture), scale) = (&self.texture, output.pixels_per_point) else { return };
        let meshes: Vec<(Mesh, State)> = (context.tessellate(output.shapes, scale).into_iter())
            .filter_map(|clipped| {
                let (Primitive::Mesh(mesh), clip) = (clipped.primitive, clipped.clip_rect * scale) else {
                    return None;
                };
                let scissor = [clip.x_range(), clip.y_range()]
                    .map(|span| span.min.round() as usize..span.max.round() as usize);
                let state = State {
                    blend: Blend::Alpha,
                    depth_test: false,
                    depth_write: false,
                    scissor: Some(scissor),
                    ..State::default()
                };
                Some((convert(mesh), state))
            })
            .collect();
        let shader = Flat { texture, clip_per_point: glam::Vec2::new(2.0, -2.0) * scale / screen.size() };
        let draws: Vec<Draw> =
            meshes.iter().map(|(mesh, state)| Draw::new(mesh, &shader).with(state.clone())).collect();
        self.renderer.render(screen, &Pass { clear: None, ..Pass::default() }, &draws);
    }

    fn update_atlas(&mut self, deltas: &mut egui::TexturesDelta) {
        let Some(changes) = deltas.set.remove(&egui::TextureId::default()) else { return deltas.clear() };
        deltas.clear();
        for change in changes {
            let ImageData::Color(image) = change.image;
            let Some([left, top]) = change.pos else {
                self.atlas = (*image).clone();
                continue;
            };
            let width = self.atlas.width();
            let rows = self.atlas.pixels_mut().chunks_mut(width).skip(top);
            rows.zip(image.pixels().chunks(image.width()))
                .for_each(|(row, new)| row[left..][..new.len()].copy_from_slice(new));
        }
        let texel = |x, y| {
            let [r, g, b, a] = Color32::to_array(&self.atlas[(x, y)]);
            Colour(u32::from_be_bytes([a, r, g, b]))
        };
        self.texture =
            Some(Texture::from_fn(self.atlas.width(), self.atlas.height(), [Wrap::Clamp; 2], texel));
    }
}

fn convert(mesh: egui::Mesh) -> Mesh {
    Mesh::in_order(&Geometry {
        positions: mesh.vertices.iter().map(|vertex| glam::vec3(vertex.pos.x, vertex.pos.y, 0.0)).collect(),
        uvs: mesh.vertices.iter().map(|vertex| glam::vec2(vertex.uv.x, 1.0 - vertex.uv.y)).collect(),
        colours: mesh.vertices.iter().map(|vertex| vertex.color.to_array()).collect(),
        indices: mesh.indices,
        ..Geometry::default()
    })
}

struct Flat<'a> {
    texture: &'a Texture,
    clip_per_point: glam::Vec2,
}

impl Shader for Flat<'_> {
    type Varyings<S: Simd> = (Vec2<S>, Vec4<S>);
    const INTERPOLATION: Interpolation = Interpolation::Affine;

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, Self::Varyings<S>) {
        let clip = vertex.position * self.clip_per_point.extend(0.0) + glam::vec3(-1.0, 1.0, 0.0);
        (clip.extend(1.0), (vertex.uv, vertex.colour))
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, Self::Varyings<S>>) -> Vec4<S> {
        let (uv, tint) = pixel.varyings;
        // egui's colours have their alpha multiplied in, and a pixel stage's do not.
        let colour = tint * self.texture.mixture(uv, Int::splat(uv.x.simd, 0)).unpacked();
        (colour.xyz() * (1.0 / colour.w.max(1e-6))).extend(colour.w)
    }
}
