//! Light from all around, prepared so that a pixel needs only a few loads of it.
//!
//! This is the split sum of Karis, "Real Shading in Unreal Engine 4" (2013), with the diffuse light as
//! the nine spherical harmonics of Ramamoorthi and Hanrahan (2001).

mod blur;
mod octahedron;
mod sources;

use std::f32::consts::PI;
use std::ops::{Mul, Sub};
use std::sync::{Arc, LazyLock, OnceLock};

use self::blur::{Patch, Patches};
use self::sources::Panorama;
use crate::lanes::prelude::*;
use crate::lanes::{Float, Int, Vec2, Vec3, apart_if_narrow, mix};
use crate::texture::Glow;

/// The side of the square that a mirror reads. Each eighth of roughness halves it, down to the least.
const SIDE: usize = 512;
const LEAST_SIDE: usize = 32;
const STEPS: usize = 8;
const BACKDROP_SIDE: usize = 2048;

type Source = dyn Fn(glam::Vec3) -> glam::Vec3 + Send + Sync;

/// The light that falls on a model from every direction, in the world's axes.
pub struct Environment {
    /// A square for each step of roughness, one below the other.
    reflections: Glow,
    harmonics: [glam::Vec3; 9],
    /// The direction of the strongest light above the horizon, and what it gives a white surface that faces it.
    pub(super) key: (glam::Vec3, glam::Vec3),
    mean: f32,
    source: Box<Source>,
    backdrop: OnceLock<Glow>,
}

impl Environment {
    /// A neutral photo studio. It is made once.
    pub fn studio() -> Arc<Self> {
        static STUDIO: LazyLock<Arc<Environment>> =
            LazyLock::new(|| Environment::from_fn(sources::studio).into());
        STUDIO.clone()
    }

    /// `light` gives the linear colour that comes from a direction.
    pub fn from_fn(light: impl Fn(glam::Vec3) -> glam::Vec3 + Send + Sync + 'static) -> Self {
        Self::new(&octahedron::paint(SIDE, &light), Box::new(light))
    }

    /// From an equirectangular picture in linear colour, whose top row comes first and is +Y.
    ///
    /// # Panics
    /// If there is not at least one whole row.
    pub fn from_panorama(width: usize, texels: &[glam::Vec3]) -> Self {
        assert!((1..=texels.len()).contains(&width), "a panorama has at least one row");
        let fine = Panorama { width, texels: texels.into() }.shrunk(2 * BACKDROP_SIDE);
        let coarse = fine.shrunk(2 * SIDE);
        Self::new(
            &octahedron::paint(SIDE, &|toward| coarse.light(toward)),
            Box::new(move |toward| fine.light(toward)),
        )
    }

    fn new(sharp: &[glam::Vec3], source: Box<Source>) -> Self {
        let patches = Patches::new(sharp);
        let mean = patches.at_depth(0)[0].light.max_element() / (4.0 * PI);
        let side = |step: usize| (SIDE >> step).max(LEAST_SIDE);
        let top = |step: usize| (0..step).map(side).sum();
        let mut reflections = Glow::new(SIDE, top(STEPS + 1), mean);
        reflections.paste(0, sharp);
        for step in 1..=STEPS {
            reflections.paste(top(step), &patches.blurred(side(step), step as f32 / STEPS as f32));
        }
        let (harmonics, key) = (harmonics(patches.at_depth(6)), key(patches.at_depth(4)));
        Self { reflections, harmonics, key, mean, source, backdrop: OnceLock::new() }
    }

    /// What a surface of some roughness, from 0 to 1, reflects from around a direction.
    #[inline(always)]
    pub(super) fn reflected<S: Simd>(&self, direction: Vec3<S>, roughness: Float<S>) -> Vec3<S> {
        apart_if_narrow!(roughness.simd, {
            let (place, step) =
                (octahedron::place(direction), (roughness * STEPS as f32).min(STEPS as f32 - 1e-3));
            let sharper = step.floor();
            mix(self.at_step(place, sharper), self.at_step(place, sharper + 1.0), step - sharper)
        })
    }

    #[inline(always)]
    fn at_step<S: Simd>(&self, place: Vec2<S>, step: Float<S>) -> Vec3<S> {
        let halvings = step.min((SIDE / LEAST_SIDE).ilog2() as f32);
        let side: Float<S> = ((127 + SIDE.ilog2() as i32 - halvings.to_int::<Int<S>>()) << 23).bitcast();
        let top = (step - halvings).mul_add(LEAST_SIDE as f32, (SIDE as f32 - side) * 2.0);
        self.reflections.sample(Vec2::new(place.x * (side - 1.0), place.y.mul_add(side - 1.0, top)))
    }

    /// The colour of a white, matt surface with this normal.
    #[inline(always)]
    pub(super) fn diffused<S: Simd>(&self, normal: Vec3<S>) -> Vec3<S> {
        let mut light = Vec3::splat(normal.x.simd, self.harmonics[0]);
        for (term, factor) in basis(normal.x, normal.y, normal.z).into_iter().zip(&self.harmonics[1..]) {
            light = Vec3::splat(term.simd, *factor).mul_add(term, light);
        }
        light.max(0.0)
    }

    /// The environment itself, to be seen behind a model. The first call makes it.
    pub(super) fn backdrop(&self) -> Backdrop<'_> {
        Backdrop(self.backdrop.get().unwrap_or_else(|| {
            let mut glow = Glow::new(BACKDROP_SIDE, BACKDROP_SIDE, self.mean);
            glow.paste(0, &octahedron::paint(BACKDROP_SIDE, &self.source));
            self.backdrop.get_or_init(|| glow)
        }))
    }
}

impl std::fmt::Debug for Environment {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Environment").field("mean", &self.mean).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Backdrop<'a>(&'a Glow);

impl Backdrop<'_> {
    #[inline(always)]
    pub fn light<S: Simd>(self, direction: Vec3<S>) -> Vec3<S> {
        self.0.sample(octahedron::place(direction) * (BACKDROP_SIDE - 1) as f32)
    }
}

/// The spherical harmonics after the constant one, unscaled, for one direction or for lanes.
#[inline(always)]
fn basis<T: Copy + Mul<Output = T> + Sub<Output = T> + Sub<f32, Output = T>>(x: T, y: T, z: T) -> [T; 8] {
    [x, y, z, x * y, y * z, z * x, x * x - y * y, z * z - 1.0 / 3.0]
}

fn harmonics(patches: &[Patch]) -> [glam::Vec3; 9] {
    // Each harmonic's scale squared, times what a cosine lobe keeps of it, times 4 pi.
    const WEIGHTS: [f32; 9] =
        [1.0, 2.0, 2.0, 2.0, 15.0 / 4.0, 15.0 / 4.0, 15.0 / 4.0, 15.0 / 16.0, 45.0 / 16.0];
    let mut sums = [glam::Vec3::ZERO; 9];
    for Patch { direction, light, .. } in patches {
        let terms = std::iter::once(1.0).chain(basis(direction.x, direction.y, direction.z));
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += light * term);
    }
    std::array::from_fn(|index| sums[index] * WEIGHTS[index] / (4.0 * PI))
}

fn key(patches: &[Patch]) -> (glam::Vec3, glam::Vec3) {
    const CONE: f32 = 0.88;
    let near = |middle: glam::Vec3| patches.iter().filter(move |patch| patch.direction.dot(middle) > CONE);
    let pull =
        |middle| near(middle).map(|patch| patch.direction * patch.light.element_sum()).sum::<glam::Vec3>();
    let pulls = patches.iter().filter(|patch| patch.direction.y > 0.1).map(|patch| pull(patch.direction));
    let direction = pulls
        .max_by(|a, b| a.length().total_cmp(&b.length()))
        .unwrap_or_default()
        .normalize_or(glam::Vec3::Y);
    (direction, near(direction).map(|patch| patch.light).sum::<glam::Vec3>() / PI)
}
