//! From models to draws.

use glam::Mat4;

use super::lit::{Lit, Plain, VertexColours};
use super::{Model, Part, Style, View};
use crate::raster::{Blend, Draw, Mesh, State};
use crate::texture::Texture;

enum Stock<'a> {
    Plain(Lit<Plain>),
    Textured(Lit<&'a Texture>),
    Coloured(Lit<VertexColours<'a>>),
}

/// Models placed before one camera, each part with the stock shader that suits it.
pub struct DrawList<'a> {
    view: View,
    items: Vec<(&'a Mesh, Stock<'a>, State)>,
}

impl<'a> DrawList<'a> {
    /// An empty list.
    pub fn new(view: View) -> Self {
        Self { view, items: Vec::new() }
    }

    /// Adds every part of a model.
    pub fn add(&mut self, model: &'a Model, world_from_model: Mat4, style: &Style) {
        model
            .root
            .walk(world_from_model, &mut |part, matrix| self.add_part(&model.parts[part], matrix, style));
    }

    /// Adds one part.
    pub fn add_part(&mut self, part: &'a Part, world_from_mesh: Mat4, style: &Style) {
        let (view, texture) = (&self.view, part.material.texture.as_deref().filter(|_| part.mesh.has_uvs()));
        let shader = match (texture, part.mesh.has_colours()) {
            (None, false) => Stock::Plain(Lit::new(part, Plain, world_from_mesh, view, style)),
            (Some(texture), false) => Stock::Textured(Lit::new(part, texture, world_from_mesh, view, style)),
            (_, true) => {
                Stock::Coloured(Lit::new(part, VertexColours(texture), world_from_mesh, view, style))
            }
        };
        let mirrored = world_from_mesh.as_dmat4().determinant() < 0.0;
        self.items.push((
            &part.mesh,
            shader,
            State { blend: part.material.blend, mirrored, ..style.state.clone() },
        ));
    }

    /// The draws, with see-through ones after all that could be seen through them.
    pub fn draws(&self) -> Vec<Draw<'_>> {
        let mut draws: Vec<Draw> = (self.items.iter())
            .map(|(mesh, shader, state)| {
                let draw = match shader {
                    Stock::Plain(shader) => Draw::new(mesh, shader),
                    Stock::Textured(shader) => Draw::new(mesh, shader),
                    Stock::Coloured(shader) => Draw::new(mesh, shader),
                };
                draw.with(state.clone())
            })
            .collect();
        draws.sort_by_key(|draw| match draw.state.blend {
            Blend::Opaque => 0,
            Blend::CutOut(_) => 1,
            Blend::Alpha => 2,
        });
        draws
    }
}
