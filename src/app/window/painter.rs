//! Drawing egui's triangles with our own rasterizer.

use egui::epaint::{ClippedPrimitive, ClippedShape, ImageData, Primitive};
use egui::{Color32, FullOutput, Rect};

use super::damage::{self, Piece};
use crate::app::theme::GROUND;
use crate::frame::{Blend, Colour, Frame};
use crate::lanes::prelude::*;
use crate::lanes::{Int, Vec2, Vec4};
use crate::mesh::{Geometry, Mesh};
use crate::raster::{Draw, Interpolation, Pass, Pixel, Renderer, Shader, State, Vertex};
use crate::texture::{Texture, Wrap};
use crate::view::pen::{Area, Pen};

#[derive(Default)]
pub struct Painter {
    /// All of the window but the picture, and the pieces that it shows.
    pub layer: Frame,
    pieces: Vec<Piece>,
    renderer: Renderer,
    /// egui's font atlas, which is the only texture that the panel uses.
    atlas: egui::ColorImage,
    texture: Option<Texture>,
}

impl Painter {
    pub fn resize(&mut self, width: usize, height: usize) {
        self.layer.resize(width, height);
        self.layer.colours_mut().fill(GROUND.0);
        self.pieces.clear();
    }

    /// Brings the layer up to date, and says whether that changed it.
    pub fn paint(&mut self, context: &egui::Context, mut output: FullOutput) -> bool {
        self.update_atlas(&mut output.textures_delta);
        let scale = output.pixels_per_point;
        let pieces: Vec<_> = output.shapes.into_iter().map(|shape| Piece::new(shape, scale)).collect();
        let areas = damage::between(&self.pieces, &pieces, self.layer.size().to_array().into());
        self.pieces = pieces;
        if !areas.is_empty() {
            self.repaint(context, &areas, scale);
        }
        !areas.is_empty()
    }

    fn repaint(&mut self, context: &egui::Context, areas: &[Rect], scale: f32) {
        let Some(texture) = &self.texture else { return };
        let mut shapes = Vec::new();
        for &area in areas {
            let [start, end] =
                [area.min, area.max].map(|corner| glam::ivec2(corner.x as i32, corner.y as i32));
            Pen::new(&mut self.layer).fill(Area { start, end }, GROUND, 1.0);
            shapes.extend(damage::touching(&self.pieces, area).map(|Piece { shape, .. }| ClippedShape {
                clip_rect: shape.clip_rect.intersect(area / scale),
                ..shape.clone()
            }));
        }
        let meshes = context.tessellate(shapes, scale).into_iter();
        let meshes: Vec<_> = meshes.filter_map(|clipped| convert(clipped, scale)).collect();
        let shader = Flat { texture, clip_per_point: glam::Vec2::new(2.0, -2.0) * scale / self.layer.size() };
        let draws: Vec<Draw> =
            meshes.iter().map(|(mesh, state)| Draw::new(mesh, &shader).with(state.clone())).collect();
        self.renderer.render(&mut self.layer, &Pass { clear: None, ..Pass::default() }, &draws);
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

fn convert(ClippedPrimitive { primitive, clip_rect }: ClippedPrimitive, scale: f32) -> Option<(Mesh, State)> {
    let (Primitive::Mesh(mesh), clip) = (primitive, clip_rect * scale) else { return None };
    let geometry = Geometry {
        positions: mesh.vertices.iter().map(|vertex| glam::vec3(vertex.pos.x, vertex.pos.y, 0.0)).collect(),
        uvs: mesh.vertices.iter().map(|vertex| glam::vec2(vertex.uv.x, 1.0 - vertex.uv.y)).collect(),
        colours: mesh.vertices.iter().map(|vertex| vertex.color.to_array()).collect(),
        indices: mesh.indices,
        ..Geometry::default()
    };
    let scissor =
        [clip.x_range(), clip.y_range()].map(|span| span.min.round() as usize..span.max.round() as usize);
    let state = State {
        blend: Blend::Alpha,
        depth_test: false,
        depth_write: false,
        scissor: Some(scissor),
        ..State::default()
    };
    Some((Mesh::in_order(&geometry), state))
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

#[cfg(test)]
mod tests {
    use egui::{Event, PointerButton, Pos2, RawInput, ViewportId, pos2};
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::app::cli::Common;
    use crate::app::session::Session;
    use crate::app::window::panel::{self, Panel};

    #[test]
    fn painting_only_the_changes_gives_what_painting_everything_does() {
        let mut session = Session::new(&["cube".into()], Common::default(), None).unwrap();
        let (context, mut panel, mut painter) =
            (egui::Context::default(), Panel::default(), Painter::default());
        let (mut random, screen) =
            (Xoshiro256PlusPlus::seed_from_u64(1), Rect::from_min_max(Pos2::ZERO, pos2(700.0, 610.0)));
        panel::set_style(&context);
        painter.resize(700, 610);
        for step in 0..300 {
            let scale = [1.0, 1.25, 0.75][step / 100];
            session.shows_help = step % 20 < 10;
            // Below the buttons that lead to other scenes.
            let pos = pos2(random.random_range(0.0..280.0), random.random_range(110.0..610.0 / scale));
            let (button, modifiers) = (PointerButton::Primary, egui::Modifiers::NONE);
            let clicks =
                [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
            let events = [Event::PointerMoved(pos)].into_iter().chain(clicks).take(1 + step % 3).collect();
            let mut input = RawInput { screen_rect: Some(screen / scale), events, ..RawInput::default() };
            input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
            painter.paint(&context, context.run_ui(input, |ui| _ = panel.show(ui, &mut session)));

            let patched = painter.layer.colours().to_vec();
            painter.repaint(&context, &[screen], scale);
            assert!(patched == painter.layer.colours(), "step {step}");
            assert!(patched.iter().any(|&colour| colour != GROUND.0));
        }
    }
}
