//! Passes that draw nothing but depths, and the cameras for them.

use glam::Vec3;

use super::Setup;
use crate::frame::{Blend, DepthScale, Frame};
use crate::model::{Material, Slot, View};
use crate::raster::{Pass, Renderer, State};
use crate::stock::draw_list::Shaders;
use crate::stock::earlier::Earlier;
use crate::stock::style::Style;

/// What a pass is to find the nearest of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Solid,
    Glass,
}

pub(super) fn draw(renderer: &mut Renderer, setup: &Setup, state: &State, wanted: Wanted, frame: &mut Frame) {
    let style = Style {
        state: State { colour_write: false, depth_test: true, ..state.clone() },
        earlier: Earlier { omits_glass: wanted == Wanted::Solid, ..Earlier::default() }.into(),
        ..Style::default()
    };
    let shaders = Shaders::new(setup.pose, setup.world_from_model, &setup.view, &style);
    let draw = shaders.draw(setup.pose).blending(if wanted == Wanted::Solid { as_solid } else { as_glass });
    renderer.render(frame, &Pass { depth: Some(setup.view.depth), ..Pass::default() }, &[draw]);
}

fn as_glass(material: &Material) -> Option<Blend> {
    (material.physical.transmission > 0.0).then_some(Blend::Opaque)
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

/// A camera that sees a box of this width, height and depth before it.
pub(super) fn parallel_view(eye: Vec3, forward: Vec3, up: Vec3, size: Vec3) -> View {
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
