//! The groups of pixels that wait for a pixel stage.

use std::marker::PhantomData;
use std::ops::{Index, Range};

use super::interpolate::{Corners, Interpolator, Layout, STRETCH};
use super::jobs::{self, Group};
use super::pixel::Pixel;
use super::varyings::Varyings;
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Float, Vec4, pack};

/// Many groups of sixteen pixels, each of which needs an answer.
pub struct Pixels<'a, S: Simd, V> {
    /// The instruction set in use.
    pub simd: S,
    pub(super) corners: &'a Corners,
    pub(super) interpolator: &'a mut Interpolator,
    pub(super) layout: Layout,
    pub(super) mirrored: bool,
    pub(super) groups: (&'a [Group], &'a [Group], &'a mut [Group]),
    pub(super) varyings: PhantomData<V>,
}

/// A colour with straight alpha, or the alpha alone.
pub trait Shade<S: Simd> {
    #[doc(hidden)]
    fn packed(self) -> Bits<S>;
}

impl<S: Simd> Shade<S> for Vec4<S> {
    #[inline(always)]
    fn packed(self) -> Bits<S> {
        pack(self)
    }
}

impl<S: Simd> Shade<S> for Float<S> {
    #[inline(always)]
    fn packed(self) -> Bits<S> {
        pack(Vec4 { w: self, ..Vec4::splat(self.simd, glam::Vec4::ZERO) })
    }
}

impl<S: Simd, V: Varyings<S>> Pixels<'_, S, V> {
    /// The next few groups, until none is left.
    #[inline(always)]
    pub fn next_stretch(&mut self) -> Option<Stretch<'_, S, V>> {
        let (ids, places, answers) = &mut self.groups;
        let len = ids.len().min(STRETCH);
        let (ids, places, answers) =
            (ids.split_off(..len)?, places.split_off(..len)?, answers.split_off_mut(..len)?);
        if len == 0 {
            return None;
        }
        self.interpolator.weigh(self.corners, self.layout, ids, places);
        Some(Stretch {
            simd: self.simd,
            interpolator: self.interpolator,
            origin: self.corners.origin + 0.5,
            mirrored: self.mirrored,
            places,
            answers,
            varyings: PhantomData,
        })
    }

    /// Answers each group in one step. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn answer<A: Shade<S>>(mut self, mut shade: impl FnMut(&Pixel<S, V>) -> A) {
        while let Some(mut stretch) = self.next_stretch() {
            for group in stretch.groups() {
                stretch.answer(group, shade(&stretch.pixel(group)));
            }
        }
    }
}

/// A few groups of sixteen pixels.
///
/// Each step of a shader waits for the one before it, and a processor looks only a little way ahead for
/// other work. So a long shader is much faster as several short loops, each over all of a stretch.
///
/// ```
/// use zview::prelude::*;
/// use zview::raster::{Held, Pixels};
///
/// /// For a shader's [`Shader::colours`] to call.
/// #[inline(always)]
/// fn normals_as_colours<S: Simd>(mut pixels: Pixels<S, Vec3<S>>) {
///     let mut normals = Held::default();
///     while let Some(mut stretch) = pixels.next_stretch() {
///         for group in stretch.groups() {
///             normals.set(group, stretch.pixel(group).varyings.normalize());
///         }
///         for group in stretch.groups() {
///             stretch.answer(group, (normals[group] * 0.5 + 0.5).extend(1.0));
///         }
///     }
/// }
/// ```
pub struct Stretch<'a, S: Simd, V> {
    simd: S,
    interpolator: &'a Interpolator,
    origin: glam::Vec2,
    mirrored: bool,
    places: &'a [Group],
    answers: &'a mut [Group],
    varyings: PhantomData<V>,
}

impl<'a, S: Simd, V: Varyings<S>> Stretch<'a, S, V> {
    /// The numbers of its groups.
    #[inline(always)]
    pub fn groups(&self) -> Range<usize> {
        0..self.places.len().min(STRETCH)
    }

    /// One group's pixels. Asking again costs only what is read of them.
    #[inline(always)]
    pub fn pixel(&self, group: usize) -> Pixel<'a, S, V> {
        let position = jobs::pixels(self.simd, &self.places[group]) + self.origin;
        Pixel::new(self.interpolator.group(group), position, self.mirrored)
    }

    /// How many of the varyings' floats, from the first, are known to be just those of the group before, which
    /// may be the last of an earlier stretch. What follows from those alone need not be worked out again.
    #[inline(always)]
    pub fn repeated(&self, group: usize) -> usize {
        self.interpolator.repeated(group)
    }

    /// Gives one group its colour or alpha.
    #[inline(always)]
    pub fn answer(&mut self, group: usize, shade: impl Shade<S>) {
        shade.packed().store_array(&mut self.answers[group]);
    }
}

/// What one loop over a [`Stretch`] leaves for a later one, by the group's number.
pub struct Held<T>([Option<T>; STRETCH]);

impl<T> Default for Held<T> {
    #[inline(always)]
    fn default() -> Self {
        Self([const { None }; STRETCH])
    }
}

impl<T> Held<T> {
    /// Keeps one group's value.
    #[inline(always)]
    pub fn set(&mut self, group: usize, value: T) {
        self.0[group] = Some(value);
    }
}

impl<T> Index<usize> for Held<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, group: usize) -> &T {
        self.0[group].as_ref().expect("an earlier loop set it")
    }
}
