//! Sampling alpha alone, as a cut-out does for every fragment.

use super::Texture;
use super::sample::{Lookup, Spot, part};
use crate::lanes::prelude::*;
use crate::lanes::{Bits, Entries, Float, Int, Share, Vec2, share};

impl Texture {
    /// The alpha of [`sample`](Self::sample), at a fraction of its cost. The first call copies the alphas
    /// so that four neighbours take one load, which doubles the texture's memory.
    #[inline(always)]
    pub fn sample_alpha<S: Simd>(&self, uv: Vec2<S>, ddx: Vec2<S>, ddy: Vec2<S>) -> Float<S> {
        self.locate_alpha(&self.look_up(uv, ddx, ddy)).read()
    }

    #[inline(always)]
    pub(crate) fn locate_alpha<S: Simd>(&self, &Lookup { uv, level, sharp }: &Lookup<S>) -> Alphas<'_, S> {
        let squares = self.alpha_squares();
        let (finer, coarser) =
            (self.in_level(uv, level >> 8, sharp), self.in_level(uv, (level >> 8) + 1, sharp));
        let blend = share((level & 255).bitcast());
        Alphas([finer.alphas(squares, 256 - blend), coarser.alphas(squares, blend)])
    }
}

/// An alpha that has yet to be read. For each level: its squares of four bytes, and the shares of their left and right halves.
pub(crate) struct Alphas<'a, S: Simd>([(Entries<'a, S>, [Share<S>; 2]); 2]);

impl<S: Simd> Alphas<'_, S> {
    #[inline(always)]
    pub fn read(&self) -> Float<S> {
        let mut rows = Share::splat(self.0[0].1[0].simd, 0);
        for (squares, [left, right]) in &self.0 {
            let pairs: Share<S> = squares.load().bitcast();
            rows += (pairs & 255) * *left + (pairs >> 8) * *right;
        }
        let rows: Bits<S> = rows.bitcast();
        ((rows & 0xffff) + (rows >> 16)).bitcast::<Int<S>>().to_float::<Float<S>>() * (1.0 / (255.0 * 256.0))
    }
}

impl<S: Simd> Spot<S> {
    /// The four texels divide `whole` among them.
    #[inline(always)]
    fn alphas<'a>(&self, squares: &'a [u32], whole: Share<S>) -> (Entries<'a, S>, [Share<S>; 2]) {
        let above: Bits<S> = part(whole, self.up.bitcast()).bitcast();
        let rows: Share<S> = (((whole.bitcast::<Bits<S>>() & 0xffff) - above) | above << 16).bitcast();
        let right = part(rows, share(self.across));
        (Entries::new(squares, self.index), [rows - right, right])
    }
}
