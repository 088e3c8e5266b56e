//! Shadows, occlusion and glass, each from a pass that is drawn before the picture.

mod backdrop;
mod depths;
mod glass;
mod ground;
mod occlusion;
mod shadows;

use std::sync::Arc;

use glam::{DAffine3, Mat4, Vec2};

use self::depths::Wanted;
use super::draw_list::DrawList;
use super::earlier::Earlier;
use super::style::{Channel, Shading, Style};
use crate::frame::{DrawMode, Frame};
use crate::mesh::Bounds;
use crate::model::{Model, Pose, View};
use crate::raster::{Pass, Renderer, State};

const MOST_ROWS_OF_OCCLUSION: f32 = 400.0;

/// A model before a camera.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The model.
    pub pose: &'a Pose<'a>,
    /// Where it stands.
    pub world_from_model: DAffine3,
    /// A box around it, in the world.
    pub bounds: Bounds,
    /// The camera.
    pub view: View,
    /// Whether the camera cuts some of the model away. What is gone must darken nothing, so nothing does.
    pub is_cut: bool,
}

/// Draws the passes that a picture needs first. Keep one: it reuses its working memory.
#[derive(Default)]
pub struct Effects {
    /// The key light casts shadows, and the model a soft one on the ground.
    pub shadows: bool,
    /// Creases and corners are darker.
    pub occlusion: bool,
    /// The environment shows behind the model.
    pub backdrop: bool,
    renderer: Renderer,
    earlier: Arc<Earlier>,
    caster: shadows::Caster,
    is_still: bool,
    occluders: Frame,
    glass: glass::Frames,
    ground: Option<Model>,
}

impl Effects {
    /// A box around all that is drawn, for a model within `bounds`.
    pub fn reach(&self, bounds: Bounds) -> Bounds {
        if self.shadows { bounds.union(ground::bounds(bounds)) } else { bounds }
    }

    /// Promises that the next [`prepare`](Self::prepare) is of the same model, pose, materials, bounds and culling as
    /// the last, turned the same way, so that their shadows need not be drawn again.
    pub fn hold_still(&mut self) {
        self.is_still = true;
    }

    /// Draws the earlier passes for a picture in `frame`, and has `style` read them. If it paints a
    /// backdrop there, it takes the background out of `pass`.
    pub fn prepare(&mut self, setup: &Setup, frame: &mut Frame, pass: &mut Pass, style: &mut Style) {
        let last = Arc::into_inner(std::mem::take(&mut self.earlier)).unwrap_or_default();
        self.ground = None;
        if !std::mem::take(&mut self.is_still) || last.shadows.is_none() {
            self.caster.forget();
        }
        if style.mode != DrawMode::Shaded || style.channel != Channel::All {
            return;
        }
        let (mut earlier, is_physical) = (Earlier::default(), style.shading == Shading::Physical);
        let darkens = !setup.is_cut && setup.bounds.size().length().is_normal();
        if self.shadows && darkens {
            let map = last.shadows.map(|shadows| shadows.map).unwrap_or_default();
            let cast = self.caster.cast(&mut self.renderer, (setup, style), map, frame.height());
            (earlier.shadows, self.ground) = Some(cast).unzip();
        }
        if self.occlusion && darkens {
            let size = fit(frame.size(), MOST_ROWS_OF_OCCLUSION);
            self.occluders.resize(size.x as usize, size.y as usize);
            depths::draw(&mut self.renderer, setup, &style.state, Wanted::Solid, &mut self.occluders);
            earlier.occlusion = Some(occlusion::find(&self.occluders, setup, frame.size()));
        }
        if self.backdrop {
            backdrop::paint(&style.environment(), &setup.view, frame);
            pass.clear = None;
        }
        if is_physical && setup.pose.model().parts().any(|(_, material)| material.physical.transmission > 0.0)
        {
            earlier = self.glass.add_behind(earlier, &mut self.renderer, (setup, pass, style), frame.size());
        }
        self.earlier = Arc::new(earlier);
        style.earlier = self.earlier.clone();
    }

    /// Adds the shadow on the ground, if there is one.
    pub fn add_ground<'a>(&'a self, list: &mut DrawList<'a>) {
        if let Some(ground) = &self.ground {
            list.add(
                ground,
                Mat4::IDENTITY,
                &Style { state: State { depth_write: false, ..State::default() }, ..Style::default() },
            );
        }
    }
}

/// A size of the same shape, with at most so many rows.
fn fit(size: Vec2, most_rows: f32) -> Vec2 {
    (size * (most_rows / size.y).min(1.0)).max(Vec2::splat(8.0)).floor()
}
