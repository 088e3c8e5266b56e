//! A soft shadow under a model. Whatever is near the ground darkens it, and the higher, the more widely.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::depths::parallel_view;
use crate::frame::{Blend, Colour, Frame};
use crate::mesh::{Bounds, Geometry, Mesh};
use crate::model::{Material, Model, Part, View};
use crate::texture::{Texture, Wrap};

const SIDE: usize = 128;
/// For each layer of shadow: the height at which things stop casting it, as a share of the ground's
/// side; its blur, in texels; and its darkness.
const LAYERS: [(f32, usize, f32); 3] = [(0.02, 1, 0.5), (0.12, 3, 0.45), (0.8, 8, 0.55)];

/// A square just under a model's bounds, with room for the shadow to fade.
pub(super) fn bounds(model: Bounds) -> Bounds {
    let size = model.size();
    let half = Vec3::new(0.85, 0.0, 0.85) * size.x.max(size.z).max(0.4 * size.y);
    let centre = model.centre().with_y(model.min.y - 2e-3 * size.max_element());
    Bounds { min: centre - half, max: centre + half }
}

/// The camera that looks up through the ground, with +Z at the top of `frame`.
pub(super) fn from_below(model: Bounds, frame: &mut Frame) -> View {
    frame.resize(SIDE, SIDE);
    parallel_view(bounds(model).centre(), Vec3::Y, Vec3::Z, Vec3::splat(bounds(model).size().x))
}

/// The shadow, given the depths that are seen [`from_below`].
pub(super) fn shadow(model: Bounds, seen: &Frame) -> Texture {
    let (ground, mut light) = (bounds(model), vec![1.0; SIDE * SIDE]);
    for (height, blur, darkness) in LAYERS {
        let closeness = |&nearness: &f32| {
            (1.0 - seen.depth_scale.distance(nearness) / (height * ground.size().x)).max(0.0)
        };
        let cover = (0..4).fold(seen.depths().iter().map(closeness).collect(), |cover: Vec<_>, _| {
            smeared_and_turned(&cover, blur)
        });
        light.iter_mut().zip(cover).for_each(|(light, cover)| *light *= 1.0 - darkness * cover);
    }
    let texel =
        |x: usize, y: usize| Colour::from_rgba8([0, 0, 0, (255.5 - 255.0 * light[y * SIDE + x]) as u8]);
    Texture::from_fn(SIDE, SIDE, [Wrap::Clamp; 2], texel)
}

/// The ground, with a [`shadow`] on it.
pub(super) fn model(model: Bounds, shadow: Arc<Texture>) -> Model {
    let (ground, texture) = (bounds(model), Some(shadow));
    let uvs = vec![Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let positions = uvs.iter().map(|uv| ground.min + ground.size() * Vec3::new(uv.x, 0.0, uv.y)).collect();
    Model::new(vec![Part {
        mesh: Mesh::new(&Geometry { positions, uvs, indices: vec![0, 1, 2, 0, 2, 3], ..Geometry::default() }),
        material: Material {
            texture,
            blend: Blend::Alpha,
            unlit: true,
            single_sided: true,
            ..Material::default()
        },
    }])
}

/// Averages each column over `reach` texels either way, and makes the columns rows.
fn smeared_and_turned(square: &[f32], reach: usize) -> Vec<f32> {
    let (rows, mut sums, mut turned) = (square.as_chunks::<SIDE>().0, [0.0; SIDE], vec![0.0; SIDE * SIDE]);
    let row = |y: usize| rows.get(y).unwrap_or(&[0.0; SIDE]);
    for lead in 0..SIDE + reach {
        let (entering, leaving) = (row(lead), row(lead.wrapping_sub(2 * reach + 1)));
        (0..SIDE).for_each(|x| sums[x] += (entering[x] - leaving[x]) / (2 * reach + 1) as f32);
        if let Some(y) = lead.checked_sub(reach) {
            (0..SIDE).for_each(|x| turned[x * SIDE + y] = sums[x]);
        }
    }
    turned
}
