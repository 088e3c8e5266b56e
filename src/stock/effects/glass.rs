//! The picture that glass shows, bent and blurred.

use std::sync::Arc;

use super::Setup;
use crate::frame::{self, Blend, Colour, Frame};
use crate::model::{Material, Slot};
use crate::raster::{Pass, Renderer, Samples, State};
use crate::stock::draw_list::Shaders;
use crate::stock::earlier::{Behind, Earlier};
use crate::stock::style::Style;
use crate::texture::{Texture, Wrap};

/// Once it is bent, more rows than this would not show.
pub(super) const MOST_ROWS: f32 = 720.0;

/// Draws all but the glass in `frame`, and adds that to the other earlier passes.
pub(super) fn add_behind(
    mut earlier: Earlier,
    renderer: &mut Renderer,
    setup: &Setup,
    (pass, style): (&Pass, &Style),
    frame: &mut Frame,
) -> Earlier {
    let shaders = |style: &Style| Shaders::new(setup.pose, setup.world_from_model, &setup.view, style);
    let clear = Pass { clear: Some(Colour::TRANSPARENT), ..*pass };
    // What is blended in front of glass would otherwise be blended twice.
    if setup.pose.model().parts().any(|(_, material)| material.blend.is_see_through()) {
        let depths = shaders(&Style {
            state: State { colour_write: false, ..style.state.clone() },
            ..Style::default()
        });
        let draw = depths
            .draw(setup.pose)
            .blending(|material| (material.physical.transmission > 0.0).then_some(Blend::Opaque));
        let glass = earlier.glass.insert(Frame::new(frame.width(), frame.height()));
        renderer.render(glass, &Pass { samples: Samples::One, ..clear }, &[draw]);
    }
    let shared = Arc::new(Earlier { omits_glass: true, ..earlier });
    let colours = shaders(&Style { earlier: shared.clone(), ..style.clone() });
    renderer.render(&mut *frame, &clear, &[colours.draw(setup.pose).blending(without_glass)]);
    drop(colours);

    let (width, colours) = (frame.width(), frame.colours());
    let behind = Behind {
        picture: Texture::from_fn(width, frame.height(), [Wrap::Clamp; 2], |x, y| {
            Colour(colours[y * width + x])
        }),
        background: pass
            .clear
            .filter(|&colour| colour != Colour::TRANSPARENT)
            .map(|colour| frame::linear(colour.rgb())),
    };
    let earlier = Arc::into_inner(shared).expect("the shaders have let go of it");
    Earlier { behind: Some(behind), omits_glass: false, glass: None, ..earlier }
}

fn without_glass(material: &Material) -> Option<Blend> {
    if material.physical.transmission == 0.0 {
        return Some(material.blend);
    }
    material.map(Slot::Transmission).map(|_| Blend::CutOut(0.5))
}
