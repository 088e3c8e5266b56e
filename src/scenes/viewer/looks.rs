//! How the viewer lights its model, and which of the model's materials it shows.

use crate::model::{Model, Workflow};
use crate::scenes::{List, Setting, choice};
use crate::stock::{Effects, Shading, Style};

choice!(Shading { Simple: "simple", Physical: "pbr" });

/// Shadows and occlusion draw a model three more times, so a heavier one starts without them.
const MOST_TRIANGLES_FOR_EFFECTS: u64 = 300_000;

#[derive(Default)]
pub(super) struct Looks {
    pub effects: Effects,
    shading: Shading,
    /// What the model would have if nobody chose.
    usual: (Shading, bool),
    is_for_a_person: bool,
    variant: List,
    /// Pairs of a mesh and the material that the variant took from it.
    replaced: Vec<(usize, usize)>,
}

impl Looks {
    pub fn welcome(&mut self, model: &Model) {
        self.is_for_a_person = true;
        self.usual.1 = false;
        self.follow(model);
    }

    /// Takes on a new model, or a new version of one. What the user has chosen stays.
    pub fn adopt(&mut self, model: &mut Model) {
        self.follow(model);
        self.variant.relist(
            model.variants.iter().map(|variant| &*variant.name),
            &["none"],
            model.variants.len(),
        );
        self.replaced.clear();
        self.dress(model);
    }

    fn follow(&mut self, model: &Model) {
        let is_physical =
            model.materials().iter().any(|material| material.physical.workflow != Workflow::Highlight);
        let is_light = (1..=MOST_TRIANGLES_FOR_EFFECTS).contains(&model.counts().triangles);
        let usual = (
            if is_physical { Shading::Physical } else { Shading::Simple },
            is_physical && is_light && self.is_for_a_person,
        );
        if self.shading == self.usual.0 {
            self.shading = usual.0;
        }
        for switch in [&mut self.effects.shadows, &mut self.effects.occlusion] {
            *switch = if *switch == self.usual.1 { usual.1 } else { *switch };
        }
        self.usual = usual;
    }

    /// Gives the model the materials of the chosen variant.
    pub fn dress(&mut self, model: &mut Model) {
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

    pub fn settings(&mut self) -> [Setting<'_>; 5] {
        let (is_physical, effects) = (self.shading == Shading::Physical, &mut self.effects);
        [
            Setting::choice("shading", &mut self.shading, "How surfaces are lit: pbr is as glTF says"),
            Setting::list("variant", &mut self.variant, "Which of the file's choices of materials to show"),
            Setting::switch("shadows", &mut effects.shadows, "Cast shadows, and a soft one on the ground")
                .minor(),
            Setting::switch("occlusion", &mut effects.occlusion, "Darken creases and corners").minor(),
            Setting::switch("backdrop", &mut effects.backdrop, "Show the environment behind the model")
                .minor()
                .shown_if(is_physical),
        ]
    }

    pub fn style(&self, style: Style) -> Style {
        Style { shading: self.shading, ..style }
    }
}
