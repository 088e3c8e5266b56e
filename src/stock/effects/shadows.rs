//! The key light's shadow map and the shadow on the ground, kept for as long as they hold.

use std::sync::Arc;

use glam::{DMat4, Mat4, Vec3};

use super::depths::{self, Wanted};
use super::{Setup, ground};
use crate::frame::Frame;
use crate::model::Model;
use crate::raster::{Cull, Renderer, State};
use crate::stock::earlier::Shadows;
use crate::stock::light::LIGHT;
use crate::stock::physical::Lights;
use crate::stock::style::{Shading, Style};
use crate::texture::Texture;

#[derive(Default)]
pub(super) struct Caster {
    from_below: Frame,
    on_ground: Option<Arc<Texture>>,
    /// The way to the light that the last map was drawn for, and where that has the model.
    last_map: Option<(Vec3, DMat4)>,
    /// How far apart the samples were that those were drawn from, if any, and whether some were still lacking.
    grain: Option<f32>,
    is_rough: bool,
}

impl Caster {
    /// For when the model may have changed.
    pub fn forget(&mut self) {
        (self.on_ground, self.last_map) = (None, None);
    }

    /// The shadows for a picture of so many rows, and the ground. `map` is that of the last picture.
    pub fn cast(
        &mut self,
        renderer: &mut Renderer,
        (setup, style): (&Setup, &Style),
        mut map: Frame,
        rows: usize,
    ) -> (Shadows, Model) {
        let grain = style.state.sampling.map(|sampling| sampling.grain);
        if std::mem::take(&mut self.is_rough) | (std::mem::replace(&mut self.grain, grain) != grain) {
            self.forget();
        }
        let state = State { cull: Cull::None, ..style.state.clone() };
        let mut draw = |view, frame: &mut Frame| {
            depths::draw(renderer, &Setup { view, ..*setup }, &state, Wanted::Solid, frame);
            self.is_rough |= renderer.tally().is_rough;
        };
        let on_ground = self.on_ground.get_or_insert_with(|| {
            draw(ground::from_below(setup.bounds, &mut self.from_below), &mut self.from_below);
            ground::shadow(setup.bounds, &self.from_below).into()
        });

        let (key, side) = (key(setup, style), rows.clamp(256, 2048));
        let (radius, world_from_model) =
            (0.51 * setup.bounds.size().length(), DMat4::from(setup.world_from_model));
        self.last_map.take_if(|(last, _)| map.height() != side || !last.abs_diff_eq(key, 1e-5));
        let &mut (_, map_from_model) = self.last_map.get_or_insert_with(|| {
            let (eye, up) = (setup.bounds.centre() + key * radius, key.any_orthonormal_vector());
            let view = depths::parallel_view(eye, -key, up, Vec3::splat(2.0 * radius));
            map.resize(side, side);
            draw(view, &mut map);
            let scale = Vec3::new(side as f32 / 2.0, -(side as f32) / 2.0, -2.0 * radius);
            let map_from_clip = Mat4::from_translation(scale.abs()) * Mat4::from_scale(scale);
            (key, (map_from_clip * view.clip_from_world()).as_dmat4() * world_from_model)
        });
        let model_from_view = (setup.view.precise_view_from_world() * setup.world_from_model).inverse();
        let map_from_view = (map_from_model * DMat4::from(model_from_view)).as_mat4();
        let shadows = Shadows { map, map_from_view, pixel: 2.0 * radius / side as f32 };
        (shadows, ground::model(setup.bounds, on_ground.clone()))
    }
}

/// The way to the light that casts shadows, in the world.
fn key(setup: &Setup, style: &Style) -> Vec3 {
    let key = match style.shading {
        Shading::Simple => LIGHT,
        Shading::Physical => Lights::new(style, setup.pose, setup.world_from_model, &setup.view).key,
    };
    setup.view.view_from_world.inverse().transform_vector3(key).normalize_or(Vec3::Y)
}
