//! All the light of one picture, in view space.

use std::sync::Arc;

use glam::{DAffine3, Mat3, Mat4, Vec3};

use crate::lanes::prelude::*;
use crate::lanes::{self, Float, inverse_sqrt, saturate};
use crate::model::rig::{LampKind, Mount};
use crate::model::{Pose, View};
use crate::stock::earlier::Earlier;
use crate::stock::environment::Environment;
use crate::stock::style::Style;

pub(in crate::stock) struct Lights {
    pub environment: Arc<Environment>,
    pub world_from_view: Mat3,
    pub clip_from_view: Mat4,
    pub lamps: Vec<Lamp>,
    /// The way to the light that casts shadows.
    pub key: Vec3,
    /// What a white surface that faces that way owes to the environment's key, unless a lamp outshines it.
    pub key_light: Vec3,
    pub earlier: Arc<Earlier>,
}

pub(in crate::stock) struct Lamp {
    /// A sun has none.
    position: Option<Vec3>,
    /// Against the way that it shines.
    back: Vec3,
    colour: Vec3,
    range: f32,
    /// Takes the cosine from its axis to the root of its brightness.
    cone: (f32, f32),
    pub casts_shadows: bool,
}

impl Lights {
    pub fn new(style: &Style, pose: &Pose, world_from_model: DAffine3, view: &View) -> Self {
        let (environment, earlier) = (style.environment(), style.earlier.clone());
        let view_from_model = view.precise_view_from_world() * world_from_model;
        let mounts = &pose.model().rig.lamps;
        let joints = if mounts.is_empty() { Default::default() } else { pose.joints() };
        let place = |mount: &Mount<_>| view_from_model * joints.get(mount.joint).copied().unwrap_or_default();
        let mut lamps: Vec<_> = mounts.iter().map(|mount| Lamp::new(mount, place(mount))).collect();
        let view_from_world = Mat3::from_mat4(view.view_from_world);
        let (mut key, mut key_light) = (view_from_world * environment.key.0, environment.key.1);
        let strength = |lamp: &Lamp| lamp.colour.element_sum() / std::f32::consts::PI;
        let suns = lamps
            .iter_mut()
            .filter(|lamp| lamp.position.is_none() && strength(lamp) > key_light.element_sum());
        if let Some(sun) = suns.max_by(|a, b| strength(a).total_cmp(&strength(b))) {
            (sun.casts_shadows, key, key_light) = (true, sun.back, Vec3::ZERO);
        }
        Self {
            environment,
            world_from_view: view_from_world.inverse(),
            clip_from_view: view.clip_from_view,
            lamps,
            key,
            key_light,
            earlier,
        }
    }

    /// The way from a position to the eye.
    #[inline(always)]
    pub fn viewer<S: Simd>(&self, position: lanes::Vec3<S>) -> lanes::Vec3<S> {
        if self.clip_from_view.z_axis.w == 0.0 {
            lanes::Vec3::splat(position.x.simd, Vec3::Z)
        } else {
            -position.normalize()
        }
    }
}

impl Lamp {
    fn new(Mount { fixture: lamp, .. }: &Mount<crate::model::rig::Lamp>, view_from_lamp: DAffine3) -> Self {
        let cone = match lamp.kind {
            LampKind::Spot(inner, outer) => {
                let steepness = 1.0 / (inner.cos() - outer.cos()).max(1e-3);
                (steepness, -outer.cos() * steepness)
            }
            LampKind::Sun | LampKind::Bulb => (0.0, 1.0),
        };
        Self {
            position: (lamp.kind != LampKind::Sun).then(|| view_from_lamp.translation.as_vec3()),
            back: view_from_lamp.matrix3.z_axis.normalize_or_zero().as_vec3(),
            colour: lamp.colour,
            range: lamp.range,
            cone,
            casts_shadows: false,
        }
    }

    /// The way from a position to the lamp, and the light that arrives from there.
    #[inline(always)]
    pub fn on<S: Simd>(&self, position: lanes::Vec3<S>) -> (lanes::Vec3<S>, lanes::Vec3<S>) {
        let (simd, colour) = (position.x.simd, lanes::Vec3::splat(position.x.simd, self.colour));
        let Some(own) = self.position else { return (lanes::Vec3::splat(simd, self.back), colour) };
        let square: Float<S> = (own - position).dot(own - position).max(1e-20);
        let (toward, reach) = ((own - position) * inverse_sqrt(square), square * self.range.powi(-2));
        let in_cone = saturate(toward.dot(self.back).mul_add(self.cone.0, self.cone.1));
        (toward, colour * (in_cone * in_cone * saturate(1.0 - reach * reach) / square))
    }
}
