//! The picture that glass shows, bent and blurred.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec4Swizzles};

use super::depths::{self, Wanted};
use super::{Setup, fit};
use crate::frame::{self, Blend, Colour, Frame};
use crate::mesh::Bounds;
use crate::model::{Material, Slot, View};
use crate::raster::{Pass, Renderer};
use crate::stock::draw_list::Shaders;
use crate::stock::earlier::{Behind, Earlier, Occlusion};
use crate::stock::style::Style;
use crate::texture::{Texture, Wrap};

/// Once it is bent, more rows than this would not show.
const MOST_ROWS: f32 = 720.0;
/// Finding the glass among more would cost what it saves.
const MOST_INSTANCES: u64 = 10_000;
/// Glass that curves looks rougher than it is. Past this, its blur stops at the edge of what was drawn.
const SPARE_ROUGHNESS: f32 = 0.2;

/// Working memory.
#[derive(Default)]
pub(super) struct Frames {
    behind: Frame,
    glass: Frame,
}

impl Frames {
    /// Draws all but the glass, as far as that can show it, and adds this to the other earlier passes.
    pub fn add_behind(
        &mut self,
        mut earlier: Earlier,
        renderer: &mut Renderer,
        (setup, pass, style): (&Setup, &Pass, &Style),
        picture: Vec2,
    ) -> Earlier {
        let whole = fit(picture, MOST_ROWS);
        let [corner, end] = reach(setup, whole).unwrap_or([Vec2::ZERO, whole]);
        let (size, frame) = (end - corner, &mut self.behind);
        if size.min_element() < 1.0 {
            return earlier;
        }
        frame.resize(size.x as usize, size.y as usize);
        let shift = (whole - corner - end) / size;
        let part_from_whole =
            Mat4::from_translation(shift.extend(0.0)) * Mat4::from_scale((whole / size).extend(1.0));
        let view = View { clip_from_view: part_from_whole * setup.view.clip_from_view, ..setup.view };

        // What is blended in front of glass would otherwise be blended twice.
        if setup.pose.model().parts().any(|(_, material)| material.blend.is_see_through()) {
            let glass = earlier.glass.insert(std::mem::take(&mut self.glass));
            glass.resize(frame.width(), frame.height());
            depths::draw(renderer, &Setup { view, ..*setup }, &style.state, Wanted::Glass, glass);
        }
        let placed = |occlusion: Option<Occlusion>, scale: Vec2, corner: Vec2| {
            occlusion.map(|old| Occlusion { scale: old.scale * scale, corner, ..old })
        };
        let occlusion = placed(earlier.occlusion, picture / whole, corner.with_y(whole.y - end.y));
        let shared = Arc::new(Earlier { omits_glass: true, occlusion, ..earlier });
        let style = Style { earlier: shared.clone(), ..style.clone() };
        let shaders = Shaders::new(setup.pose, setup.world_from_model, &view, &style);
        let clear = Pass { clear: Some(Colour::TRANSPARENT), ..*pass };
        renderer.render(&mut *frame, &clear, &[shaders.draw(setup.pose).blending(without_glass)]);
        drop((shaders, style));

        let (width, colours) = (frame.width(), frame.colours());
        let behind = Behind {
            picture: Texture::from_fn(width, frame.height(), [Wrap::Clamp; 2], |x, y| {
                Colour(colours[y * width + x])
            }),
            uv_from_clip: [whole / size / 2.0, (shift + 1.0) / 2.0],
            levels: whole.x.log2(),
            background: (pass.clear.filter(|&colour| colour != Colour::TRANSPARENT))
                .map(|colour| frame::linear(colour.rgb())),
        };
        let Earlier { shadows, occlusion, glass, .. } =
            Arc::into_inner(shared).expect("the shaders have let go of it");
        self.glass = glass.unwrap_or_default();
        let occlusion = placed(occlusion, whole / picture, Vec2::ZERO);
        Earlier { shadows, occlusion, behind: Some(behind), ..Earlier::default() }
    }
}

/// The corners of the part of a picture that glass can show, from its bottom left, unless that may be all of it.
fn reach(setup: &Setup, size: Vec2) -> Option<[Vec2; 2]> {
    let (pose, model) = (setup.pose, setup.pose.model());
    if pose.counts().instances.saturating_add(pose.counts().nodes) > MOST_INSTANCES {
        return None;
    }
    let view_from_model = setup.view.precise_view_from_world() * setup.world_from_model;
    let (mut low, mut high, mut blur) = (Vec2::MAX, Vec2::MIN, 0f32);
    for (mesh, model_from_mesh) in pose.instances() {
        let glass = &model.materials()[model.material_of(mesh)].physical;
        if glass.transmission > 0.0 {
            let view_from_mesh = view_from_model * model_from_mesh;
            let corners = pose.mesh(mesh).bounds().corners();
            let Bounds { min, max } = Bounds::around(
                corners.map(|corner| view_from_mesh.transform_point3(corner.into()).as_vec3()),
            );
            let scale = [0, 1, 2]
                .map(|axis| view_from_mesh.matrix3.col(axis).length())
                .into_iter()
                .fold(0.0, f64::max);
            let inside = glass.thickness.abs() * scale as f32;
            for corner in (Bounds { min: min - inside, max: max + inside }).corners() {
                let clip =
                    Some(setup.view.clip_from_view * corner.extend(1.0)).filter(|clip| clip.w > 0.0)?;
                let pixel = (clip.xy() / clip.w * 0.5 + 0.5) * size;
                (low, high) = (low.min(pixel), high.max(pixel));
            }
            blur = blur.max((glass.roughness + SPARE_ROUGHNESS) * (2.0 * glass.ior - 2.0).min(1.0));
        }
    }
    // On the grid of the coarsest texels that are read, mip-maps stay put while the part moves.
    let texel = (blur * size.x.log2()).ceil().exp2();
    let grid = texel.max(32.0);
    let corners = [((low - 2.0 * texel) / grid).floor(), ((high + 2.0 * texel) / grid).ceil()];
    Some(corners.map(|corner| (corner * grid).max(Vec2::ZERO).min(size)))
}

fn without_glass(material: &Material) -> Option<Blend> {
    if material.physical.transmission == 0.0 {
        return Some(material.blend);
    }
    material.map(Slot::Transmission).map(|_| Blend::CutOut(0.5))
}
