//! From models to draws.

use std::cell::LazyCell;
use std::sync::Arc;

use glam::{DAffine3, Mat4, Vec3};

use super::diagnostic::Diagnostic;
use super::physical::{Full, Lights};
use super::shader::Stock;
use super::style::{Channel, Shading, Style};
use super::surface::{Mapped, Plain, VertexColours};
use crate::frame::{DrawMode, displayed};
use crate::mesh::Topology;
use crate::model::{Look, Material, Model, Pose, Slot, View};
use crate::raster::{Draw, Program, State};

/// Models placed before one camera, each material with the stock shader that suits it.
pub struct DrawList<'a> {
    view: View,
    items: Vec<(Pose<'a>, Shaders<'a>)>,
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
        let shaders = Shaders::new(&pose, world_from_model, &self.view, style);
        self.items.push((pose, shaders));
    }

    /// One draw for each model. With the usual depth test, what is see-through in any of them comes after
    /// what is solid in all.
    pub fn draws(&self) -> Vec<Draw<'_>> {
        self.items.iter().map(|(pose, shaders)| shaders.draw(pose)).collect()
    }
}

/// All that draws one model.
pub(super) struct Shaders<'a> {
    /// One for each of the model's looks.
    programs: Vec<Box<dyn Program + 'a>>,
    world_from_model: DAffine3,
    view: View,
    state: State,
}

impl<'a> Shaders<'a> {
    pub fn new(pose: &Pose<'a>, world_from_model: DAffine3, view: &View, style: &Style) -> Self {
        let (model, lights) =
            (pose.model(), LazyCell::new(|| Arc::new(Lights::new(style, pose, world_from_model, view))));
        let program = |look: &Look| {
            let material = &model.materials()[look.material];
            if let Some(diagnostic) = Diagnostic::of(style) {
                return diagnostic.shader(look, material, style, view.clip_from_view);
            }
            if needs_full_shader(look, material, style) {
                return Box::new(Full::new(look, material, style, lights.clone())) as Box<dyn Program>;
            }
            simple_shader(look, material, style, view.clip_from_view)
        };
        Self {
            programs: model.looks().iter().map(program).collect(),
            world_from_model,
            view: *view,
            state: style.state.clone(),
        }
    }

    pub fn draw<'b>(&'b self, pose: &'b Pose<'b>) -> Draw<'b> {
        let programs = self.programs.iter().map(|program| &**program as &dyn Program).collect();
        Draw::with_programs(pose, self.world_from_model, &self.view, programs).with(self.state.clone())
    }
}

/// Lines and points without normals take no light, and keep their exact colours.
fn needs_full_shader(look: &Look, material: &Material, style: &Style) -> bool {
    let is_darkened = style.earlier.shadows.is_some() || style.earlier.occlusion.is_some();
    let is_needed = style.shading == Shading::Physical
        || style.channel != Channel::All
        || is_darkened && !material.unlit && as_glow(material).is_none()
        || style.earlier.omits_glass && material.map(Slot::Transmission).is_some();
    is_needed && style.mode == DrawMode::Shaded && (look.topology == Topology::Triangles || look.has_normals)
}

/// The simple light knows no emission, so black that glows would not show at all. It is drawn unlit instead.
fn as_glow(material: &Material) -> Option<Material> {
    let (colour, glow) = (material.colour, material.physical.emission);
    (colour.truncate() == Vec3::ZERO && glow != Vec3::ZERO).then(|| Material {
        colour: displayed(glow.min(Vec3::ONE)).extend(colour.w),
        unlit: true,
        ..material.clone()
    })
}

fn simple_shader<'a>(
    look: &Look,
    material: &'a Material,
    style: &Style,
    projection: Mat4,
) -> Box<dyn Program + 'a> {
    let glowing = as_glow(material);
    let (texture, mapping) = match &glowing {
        Some(_) => material.map(Slot::Emission).map(|map| (&*map.texture, map.mapping)).unzip(),
        None => (material.texture.as_deref(), Some(material.mapping)),
    };
    let material = glowing.as_ref().unwrap_or(material);
    let texture =
        texture.zip(mapping).filter(|_| look.has_uvs).map(|(texture, mapping)| Mapped(texture, mapping));
    let colours = VertexColours { texture, mixes_linearly: material.mixes_linearly };
    match (texture, look.has_colours) {
        (None, false) => Box::new(Stock::new(Plain, look, material, style, projection)),
        (Some(texture), false) => Box::new(Stock::new(texture, look, material, style, projection)),
        (_, true) => Box::new(Stock::new(colours, look, material, style, projection)),
    }
}
