//! Shadows, occlusion and glass, each from a pass that is drawn before the picture.

mod backdrop;
mod glass;
mod ground;
mod occlusion;

use std::sync::Arc;

use glam::{DAffine3, Mat4, Vec2, Vec3};

use super::draw_list::{DrawList, Shaders};
use super::earlier::{Earlier, Shadows};
use super::light::LIGHT;
use super::physical::Lights;
use super::style::{Channel, Shading, Style};
use crate::frame::{Blend, DepthScale, DrawMode, Frame};
use crate::mesh::Bounds;
use crate::model::{Material, Model, Pose, Slot, View};
use crate::raster::{Cull, Pass, Renderer, State};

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
    from_below: Frame,
    occluders: Frame,
    behind_glass: Frame,
    ground: Option<Model>,
}

impl Effects {
    /// A box around all that is drawn, for a model within `bounds`.
    pub fn reach(&self, bounds: Bounds) -> Bounds {
        if self.shadows { bounds.union(ground::bounds(bounds)) } else { bounds }
    }

    /// Draws the earlier passes for a picture in `frame`, and has `style` read them. If it paints a
    /// backdrop there, it takes the background out of `pass`.
    pub fn prepare(&mut self, setup: &Setup, frame: &mut Frame, pass: &mut Pass, style: &mut Style) {
        let last = Arc::into_inner(std::mem::take(&mut self.earlier)).unwrap_or_default();
        self.ground = None;
        if style.mode != DrawMode::Shaded || style.channel != Channel::All {
            return;
        }
        let (mut earlier, is_physical) = (Earlier::default(), style.shading == Shading::Physical);
        let darkens = !setup.is_cut && setup.bounds.size().length().is_normal();
        if self.shadows && darkens {
            let map = last.shadows.map(|shadows| shadows.map).unwrap_or_default();
            earlier.shadows = Some(self.cast(setup, map, frame.height(), style));
            let view = ground::from_below(setup.bounds, &mut self.from_below);
            draw_depths(
                &mut self.renderer,
                &Setup { view, ..*setup },
                style,
                Cull::None,
                &mut self.from_below,
            );
            self.ground = Some(ground::model(setup.bounds, &self.from_below));
        }
        if self.occlusion && darkens {
            fit(&mut self.occluders, frame.size(), MOST_ROWS_OF_OCCLUSION);
            draw_depths(&mut self.renderer, setup, style, style.state.cull, &mut self.occluders);
            earlier.occlusion = Some(occlusion::find(&self.occluders, setup, frame.size()));
        }
        if self.backdrop {
            backdrop::paint(&style.environment(), &setup.view, frame);
            pass.clear = None;
        }
        if is_physical && setup.pose.model().parts().any(|(_, material)| material.physical.transmission > 0.0)
        {
            fit(&mut self.behind_glass, frame.size(), glass::MOST_ROWS);
            earlier =
                glass::add_behind(earlier, &mut self.renderer, setup, (pass, style), &mut self.behind_glass);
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

    fn cast(&mut self, setup: &Setup, mut map: Frame, rows: usize, style: &Style) -> Shadows {
        let world_from_view = setup.view.view_from_world.inverse();
        let key = match style.shading {
            Shading::Simple => LIGHT,
            Shading::Physical => Lights::new(style, setup.pose, setup.world_from_model, &setup.view).key,
        };
        let (key, side) =
            (world_from_view.transform_vector3(key).normalize_or(Vec3::Y), rows.clamp(256, 2048));
        let radius = 0.51 * setup.bounds.size().length();
        let view = parallel_view(
            setup.bounds.centre() + key * radius,
            -key,
            key.any_orthonormal_vector(),
            Vec3::splat(2.0 * radius),
        );
        map.resize(side, side);
        draw_depths(&mut self.renderer, &Setup { view, ..*setup }, style, Cull::None, &mut map);
        let scale = Vec3::new(side as f32 / 2.0, -(side as f32) / 2.0, -2.0 * radius);
        let map_from_clip = Mat4::from_translation(scale.abs()) * Mat4::from_scale(scale);
        Shadows {
            map,
            map_from_view: map_from_clip * view.clip_from_world() * world_from_view,
            pixel: 2.0 * radius / side as f32,
        }
    }
}

/// Gives a frame the shape of `size`, and at most so many rows.
fn fit(frame: &mut Frame, size: Vec2, most_rows: f32) {
    let size = (size * (most_rows / size.y).min(1.0)).max(Vec2::splat(8.0));
    frame.resize(size.x as usize, size.y as usize);
}

/// A camera that sees a box of this width, height and depth before it.
fn parallel_view(eye: Vec3, forward: Vec3, up: Vec3, size: Vec3) -> View {
    use glam::camera::rh::{proj::directx, view::look_to_mat4};
    View {
        view_from_world: look_to_mat4(eye, forward, up),
        clip_from_view: directx::orthographic(
            -size.x / 2.0,
            size.x / 2.0,
            -size.y / 2.0,
            size.y / 2.0,
            0.0,
            size.z,
        ),
        depth: DepthScale::Parallel { near: 0.0, far: size.z },
    }
}

/// The depths of what is solid.
fn draw_depths(renderer: &mut Renderer, setup: &Setup, style: &Style, cull: Cull, frame: &mut Frame) {
    let state = State { colour_write: false, depth_test: true, cull, ..style.state.clone() };
    let shaders = Shaders::new(
        setup.pose,
        setup.world_from_model,
        &setup.view,
        &Style {
            state,
            earlier: Earlier { omits_glass: true, ..Earlier::default() }.into(),
            ..Style::default()
        },
    );
    let pass = Pass { depth: Some(setup.view.depth), ..Pass::default() };
    renderer.render(frame, &pass, &[shaders.draw(setup.pose).blending(as_solid)]);
}

/// A material casts shadows wherever it stops most of the light.
fn as_solid(material: &Material) -> Option<Blend> {
    match material.blend {
        Blend::Add | Blend::Multiply => None,
        _ if material.map(Slot::Transmission).is_some() => Some(Blend::CutOut(0.5)),
        _ if material.physical.transmission > 0.5 => None,
        Blend::Alpha => Some(Blend::CutOut(0.7)),
        solid => Some(solid),
    }
}
