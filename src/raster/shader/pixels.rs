//! The groups of pixels that wait for a pixel stage.

use std::marker::PhantomData;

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
    /// Answers each group in two steps. Several groups take the first before any takes the second, so the
    /// loads that one starts arrive meanwhile. Mark both closures `#[inline(always)]`.
    #[inline(always)]
    pub fn answer<T, A: Shade<S>>(
        self,
        first: impl Fn(&Pixel<S, V>) -> T,
        mut second: impl FnMut(&Pixel<S, V>, &T) -> A,
    ) {
        let Self { simd, corners, interpolator, layout, mirrored, groups: (ids, places, answers), .. } = self;
        let (mut held, origin) = ([const { None }; STRETCH], corners.origin + 0.5);
        for ((ids, places), answers) in
            ids.chunks(STRETCH).zip(places.chunks(STRETCH)).zip(answers.chunks_mut(STRETCH))
        {
            interpolator.weigh(corners, layout, ids, places);
            for (index, (places, held)) in places.iter().zip(&mut held).enumerate() {
                *held = Some(first(&Pixel::new(
                    interpolator.group(index),
                    jobs::pixels(simd, places) + origin,
                    mirrored,
                )));
            }
            for (index, ((places, held), answer)) in places.iter().zip(&held).zip(answers).enumerate() {
                let Some(held) = held else { break };
                let pixel =
                    Pixel::new(interpolator.group(index), jobs::pixels(simd, places) + origin, mirrored);
                second(&pixel, held).packed().store_array(answer);
            }
        }
    }
}
