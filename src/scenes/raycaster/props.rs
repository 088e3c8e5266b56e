//! The models that stand in a level: real triangles, in the depth buffer that the rays filled.

use std::sync::OnceLock;

use glam::{DAffine3, Mat4, Vec3};

use crate::frame::{DepthScale, DrawMode};
use crate::import::{LevelFile, Prop, Stand};
use crate::mesh::Bounds;
use crate::model::{Model, Pose, View};
use crate::raster::Pass;
use crate::raycast::Eye;
use crate::scenes::pyramids::Pair;
use crate::scenes::{Canvas, Shot, cube};
use crate::stock::{DrawList, Style};

#[derive(Default)]
pub(super) struct Props {
    cube: OnceLock<Model>,
    pyramids: OnceLock<Pair>,
}

pub(super) fn moves(stand: &Stand) -> bool {
    stand.spin != 0.0 || matches!(stand.prop, Prop::Pyramids)
}

impl Props {
    pub fn draw(&self, canvas: &mut Canvas, shot: &Shot, file: &LevelFile, eye: &Eye) {
        if file.stands.is_empty() {
            return;
        }
        let (view_from_world, clip_from_view) =
            (eye.view_from_world(), eye.clip_from_view(canvas.frame.size()));
        let mut list =
            DrawList::new(View { view_from_world, clip_from_view, depth: DepthScale::Perspective });
        let style = Style { fog: (shot.mode == DrawMode::Shaded).then(|| file.level.fog()), ..shot.style() };
        for stand in &file.stands {
            let (pose, bounds) = match &stand.prop {
                Prop::Cube => {
                    let cube = self.cube.get_or_init(cube::model);
                    (Pose::rest(cube), cube.bounds())
                }
                Prop::Pyramids => (self.pyramids.get_or_init(|| Pair::new(4)).at(shot.time), Pair::BOUNDS),
                Prop::File(model, bounds) => (Pose::rest(model), *bounds),
            };
            list.add_posed(
                pose,
                DAffine3::from_mat4(world_from_model(stand, bounds, shot.time).as_dmat4()),
                &style,
            );
        }
        canvas.render(&Pass { clear: None, ..shot.pass(DepthScale::Perspective) }, &list.draws());
    }
}

/// Scales a model to its size, and stands the middle of its base on its spot.
fn world_from_model(stand: &Stand, bounds: Bounds, time: f64) -> Mat4 {
    let degrees = (f64::from(stand.turn) + f64::from(stand.spin) * time) % 360.0;
    Mat4::from_translation(Vec3::new(stand.position.x, stand.lift, stand.position.y))
        * Mat4::from_rotation_y(degrees.to_radians() as f32)
        * Mat4::from_scale(Vec3::splat(stand.size / bounds.size().max_element().max(f32::MIN_POSITIVE)))
        * Mat4::from_translation(-bounds.centre().with_y(bounds.min.y))
}
