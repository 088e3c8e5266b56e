//! From models to draws.

use glam::{DAffine3, Mat4};

use super::lit::{Lit, Plain, VertexColours};
use super::{Material, Model, Pose, Style, View};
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
        self.add_posed(Pose::rest(model), DAffine3::from_mat4(world_from_model.as_dmat4()), style);
    }

    /// Adds a model in a pose.
    pub fn add_posed(&mut self, pose: Pose<'a>, world_from_model: DAffine3, style: &Style) {
        for (number, model_from_mesh) in pose.instances() {
            let (mesh, look) = pose.model().mesh(number as u32);
            let material = &pose.model().materials()[pose.model().looks()[look].material];
            self.add_part((mesh, material), (world_from_model * model_from_mesh).as_affine3a().into(), style);
        }
    }

    fn add_part(&mut self, part: (&'a Mesh, &'a Material), world_from_mesh: Mat4, style: &Style) {
        let (mesh, material) = part;
        let (view, texture) = (&self.view, material.texture.as_deref().filter(|_| mesh.has_uvs()));
        let colours = VertexColours { texture, mixes_linearly: material.mixes_linearly };
        let shader = match (texture, mesh.has_colours()) {
            (None, false) => Stock::Plain(Lit::new(part, Plain, world_from_mesh, view, style)),
            (Some(texture), false) => Stock::Textured(Lit::new(part, texture, world_from_mesh, view, style)),
            (_, true) => Stock::Coloured(Lit::new(part, colours, world_from_mesh, view, style)),
        };
        let mirrored = world_from_mesh.as_dmat4().determinant() < 0.0;
        self.items.push((mesh, shader, State { mirrored, ..style.state_for(material, mesh.topology()) }));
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
