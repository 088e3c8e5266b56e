//! How the viewer lights its model, and which of the model's materials it shows.

use glam::Vec3;

use super::Parts;
use crate::model::{Material, Model, Workflow};
use crate::scenes::{List, Setting, choice, named};
use crate::stock::{Effects, Shading, Style};

choice!(Shading { Simple: "simple", Physical: "pbr" });

/// Shadows and occlusion draw a model three more times, so a heavier one starts without them.
const MOST_TRIANGLES_FOR_EFFECTS: u64 = 300_000;

#[derive(Default)]
pub(super) struct Looks {
    pub effects: Effects,
    shading: Shading,
    variant: List,
    /// Pairs of a mesh and the material that the variant took from it.
    replaced: Vec<(usize, usize)>,
    /// Whether a person is at the controls. Only then is anything kept from one picture to the next.
    is_live: bool,
    /// The time and the parts' version in the last picture, unless a setting has changed since.
    last: Option<(f64, u64)>,
}

impl Looks {
    pub fn new(model: &Model) -> Self {
        let is_physical =
            model.materials().iter().any(|material| material.physical.workflow != Workflow::Highlight);
        Self { shading: if is_physical { Shading::Physical } else { Shading::Simple }, ..Self::default() }
    }

    pub fn welcome(&mut self, model: &Model) {
        self.is_live = true;
        let is_light = (1..=MOST_TRIANGLES_FOR_EFFECTS).contains(&model.counts().triangles);
        [self.effects.shadows, self.effects.occlusion] = [self.shading == Shading::Physical && is_light; 2];
    }

    /// Takes on a model, or a new version of it.
    pub fn adopt(&mut self, model: &mut Model) {
        self.variant.relist(
            model.variants.iter().map(|variant| &*variant.name),
            &["none"],
            model.variants.len(),
        );
        self.replaced.clear();
        self.dress(model);
    }

    /// What the simple light passes over.
    pub fn losses(&self, model: &Model, has_environment: bool) -> Option<&'static str> {
        let is_rich = |material: &Material| {
            material.physical.workflow == Workflow::Highlight
                && (!material.maps.is_empty() || material.physical.emission != Vec3::ZERO)
        };
        match self.shading {
            Shading::Physical => None,
            _ if has_environment && !self.effects.backdrop => {
                Some("--environment lights it only with --set shading=pbr")
            }
            _ => model
                .parts()
                .any(|(_, material)| is_rich(material))
                .then_some("its bumps and glow show in full only with --set shading=pbr"),
        }
    }

    /// Gives the model the materials of the chosen variant.
    pub fn dress(&mut self, model: &mut Model) {
        self.last = None;
        self.replaced.drain(..).rev().for_each(|(mesh, material)| model.set_material(mesh, material));
        for (mesh, material) in model
            .variants
            .get(self.variant.index)
            .map(|variant| variant.materials.clone())
            .unwrap_or_default()
        {
            self.replaced.push((mesh, model.material_of(mesh)));
            model.set_material(mesh, material);
        }
    }

    /// Keeps the last picture's shadows if only the camera has moved since.
    pub fn follow(&mut self, time: f64, parts: &Parts) {
        let now = (time, parts.version());
        if self.last.replace(now) == Some(now) && self.is_live {
            self.effects.hold_still();
        }
    }

    pub fn settings(&mut self) -> [Setting<'_>; 5] {
        let effects = &mut self.effects;
        [
            Setting::choice(named::SHADING, &mut self.shading, "How surfaces are lit: pbr is as glTF says"),
            Setting::list("variant", &mut self.variant, "Which of the file's choices of materials to show"),
            Setting::switch("shadows", &mut effects.shadows, "Cast shadows, and a soft one on the ground")
                .minor(),
            Setting::switch("occlusion", &mut effects.occlusion, "Darken creases and corners").minor(),
            Setting::switch("backdrop", &mut effects.backdrop, "Show the environment behind the model")
                .minor(),
        ]
    }

    pub fn style(&self, style: Style) -> Style {
        Style { shading: self.shading, ..style }
    }
}
