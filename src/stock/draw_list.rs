//! From models to draws.

use glam::{DAffine3, Mat4};

use super::diagnostic::Diagnostic;
use super::shader::{Stock, Style};
use super::surface::{Plain, VertexColours};
use crate::model::{Look, Material, Model, Pose, View};
use crate::raster::{Draw, Program, State};

struct Item<'a> {
    pose: Pose<'a>,
    world_from_model: DAffine3,
    /// One for each of the model's looks.
    shaders: Vec<Box<dyn Program + 'a>>,
    state: State,
}

/// Models placed before one camera, each material with the stock shader that suits it.
pub struct DrawList<'a> {
    view: View,
    items: Vec<Item<'a>>,
}

impl<'a> DrawList<'a> {
    /// An empty list.
    pub fn new(view: View) -> Self {
        Self { view, items: Vec::new() }
    }

    /// Adds a model as it was built.
    pub fn add(&mut self, model: &'a Model, world_from_model: Mat4, style: &Style) {
        self.add_posed(Pose::rest(model), DAffine3::from_mat4(world_from_model.as_dmat4()), style);
    }

    /// Adds a model in a pose. This takes time for each material, and none for each instance.
    pub fn add_posed(&mut self, pose: Pose<'a>, world_from_model: DAffine3, style: &Style) {
        let model = pose.model();
        let shaders = model
            .looks()
            .iter()
            .map(|look| self.shader(look, &model.materials()[look.material], style))
            .collect();
        self.items.push(Item { pose, world_from_model, shaders, state: style.state.clone() });
    }

    fn shader(&self, look: &Look, material: &'a Material, style: &Style) -> Box<dyn Program + 'a> {
        if let Some(diagnostic) = Diagnostic::of(style) {
            return diagnostic.shader(look, material, style, self.view.clip_from_view);
        }
        let (projection, texture) =
            (self.view.clip_from_view, material.texture.as_deref().filter(|_| look.has_uvs));
        let colours = VertexColours { texture, mixes_linearly: material.mixes_linearly };
        match (texture, look.has_colours) {
            (None, false) => Box::new(Stock::new(Plain, look, material, style, projection)),
            (Some(texture), false) => Box::new(Stock::new(texture, look, material, style, projection)),
            (_, true) => Box::new(Stock::new(colours, look, material, style, projection)),
        }
    }

    /// One draw for each model. With the usual depth test, what is see-through in any of them comes after
    /// what is solid in all.
    pub fn draws(&self) -> Vec<Draw<'_>> {
        let draws = self.items.iter().map(|item| {
            let programs = item.shaders.iter().map(|shader| &**shader as &dyn Program).collect();
            Draw::with_programs(&item.pose, item.world_from_model, &self.view, programs)
                .with(item.state.clone())
        });
        draws.collect()
    }
}
