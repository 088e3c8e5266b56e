//! Trilinear filtering, sixteen pixels at a time.

use super::mipmap::GAP;
use super::{Filter, Mipmaps, Opacity, Texture, Wrap};
use crate::lanes::prelude::*;
use crate::lanes::{
    Bits, Float, Int, Mask, Mixture, Share, Squares, Vec2, Vec4, saturate, select, share, vectorized,
};

impl Texture {
    /// The colour at `uv`, with straight alpha. `ddx` and `ddy` say how far `uv` moves from one pixel
    /// to the next, which picks the mip level.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, uv: Vec2<S>, ddx: Vec2<S>, ddy: Vec2<S>) -> Vec4<S> {
        self.straight(self.mixture(uv, self.level(ddx, ddy)))
    }

    /// The first step of [`sample`](Self::sample), for a shader that takes them one at a time.
    #[inline(always)]
    pub(crate) fn look_up<S: Simd>(&self, uv: Vec2<S>, ddx: Vec2<S>, ddy: Vec2<S>) -> Lookup<S> {
        self.prepared(uv, self.level(ddx, ddy))
    }

    /// The second step finds the texels.
    #[inline(always)]
    pub(crate) fn locate<S: Simd>(&self, &Lookup { uv, level, sharp }: &Lookup<S>) -> Located<'_, S> {
        if level.simd_eq(0).all_true() {
            return Located { finer: self.footprint(self.spot(uv * self.size, level, sharp)), coarser: None };
        }
        let finer = self.footprint(self.in_level(uv, level >> 8, sharp));
        let coarser = self.footprint(self.in_level(uv, (level >> 8) + 1, sharp));
        Located { finer, coarser: Some((coarser, share((level & 255).bitcast()))) }
    }

    /// In 256ths.
    #[inline(always)]
    pub(super) fn level<S: Simd>(&self, ddx: Vec2<S>, ddy: Vec2<S>) -> Int<S> {
        let (ddx, ddy) = (ddx * self.size, ddy * self.size);
        // A float's bits are nearly its logarithm, and the level is half that of this square.
        (ddx.dot(ddx).max(ddy.dot(ddy)).bitcast::<Int<S>>() >> 16) - (127 << 7)
    }

    /// The colour at `uv` in mip level `level`, with straight alpha. Level 0 is the full size.
    #[inline(always)]
    pub fn sample_level<S: Simd>(&self, uv: Vec2<S>, level: impl SimdInto<Float<S>, S>) -> Vec4<S> {
        self.straight(self.mixture(uv, (level.simd_into(uv.x.simd) * 256.0).to_int()))
    }

    /// The colour at one `uv`, at full size: for a [`PerPixel`](crate::PerPixel) closure.
    pub fn at(&self, uv: glam::Vec2) -> glam::Vec4 {
        vectorized!(simd => {
            let colour = self.sample_level(Vec2::splat(simd, uv), 0.0);
            glam::Vec4::new(colour.x[0], colour.y[0], colour.z[0], colour.w[0])
        })
    }

    #[inline(always)]
    pub(crate) fn straight<S: Simd>(&self, mixture: Mixture<S>) -> Vec4<S> {
        let colour = mixture.unpacked();
        if self.opacity == Opacity::Opaque {
            return colour;
        }
        (colour.xyz() * (1.0 / colour.w.max(1e-6))).extend(colour.w)
    }

    /// The colour at `uv` with alpha multiplied in. `level` is in 256ths.
    #[inline(always)]
    pub(crate) fn mixture<S: Simd>(&self, uv: Vec2<S>, level: Int<S>) -> Mixture<S> {
        self.locate(&self.prepared(uv, level)).mixture()
    }

    #[inline(always)]
    fn prepared<S: Simd>(&self, uv: Vec2<S>, level: Int<S>) -> Lookup<S> {
        let (uv, (level, sharp)) =
            (Vec2::new(wrapped(uv.x, self.wrap[0]), wrapped(uv.y, self.wrap[1])), self.filtered(level));
        Lookup { uv, level: level.max(0).min(256 * self.layout.last_level as i32), sharp }
    }

    /// The level that the filter reads, and unless that is trilinear, the lanes that take one texel of it.
    #[inline(always)]
    fn filtered<S: Simd>(&self, level: Int<S>) -> (Int<S>, Option<Mask<S>>) {
        if self.filter == Filter::default() {
            return (level, None);
        }
        let (simd, Filter { sharp_when_magnified, sharp_when_minified, mipmaps }) = (level.simd, self.filter);
        let sharp = level.simd_gt(0) & Mask::splat(simd, sharp_when_minified)
            | level.simd_le(0) & Mask::splat(simd, sharp_when_magnified);
        let level = match mipmaps {
            Mipmaps::Blended => level,
            Mipmaps::Nearest => (level + 127) & !255,
            Mipmaps::Unused => Int::splat(simd, 0),
        };
        (level, Some(sharp))
    }

    #[inline(always)]
    pub(super) fn in_level<S: Simd>(&self, uv: Vec2<S>, level: Int<S>, sharp: Option<Mask<S>>) -> Spot<S> {
        // Shifting by a different amount in each lane is slow on SSE, so this scales floats instead.
        let scale: Float<S> = ((127 - level) << 23).bitcast();
        let (width, height) = (scale * self.size.x, scale * self.size.y);
        let size = Vec2::new(width.floor().max(1.0), height.floor().max(1.0));
        let base = (self.layout.second_level() + self.layout.width - GAP) as i32;
        let start = level * GAP as i32 + base - (width + width).to_int::<Int<S>>();
        self.spot(uv * size, start & level.simd_gt(0).to_vector(), sharp)
    }

    /// The four texels around `texel` in the level that begins at `start`.
    #[inline(always)]
    fn spot<S: Simd>(&self, texel: Vec2<S>, start: Int<S>, sharp: Option<Mask<S>>) -> Spot<S> {
        let texel = match sharp {
            Some(sharp) => select(sharp, texel.floor() + 0.5, texel),
            None => texel,
        };
        // Centres are half a texel in, and the border adds a whole one.
        let x = texel.x.mul_add(256.0, 128.5).to_int::<Int<S>>();
        let y = texel.y.mul_add(256.0, 128.5).to_int::<Int<S>>();
        let index = start + (y >> 8) * self.layout.stride as i32 + (x >> 8);
        Spot { index, across: (x & 255).bitcast(), up: (y & 255).bitcast() }
    }

    #[inline(always)]
    pub(super) fn footprint<S: Simd>(&self, Spot { index, across, up }: Spot<S>) -> Footprint<'_, S> {
        let squares = Squares::new(&self.texels, self.layout.stride, index.bitcast());
        Footprint { squares, across: share(across), up: share(up) }
    }
}

/// Where a group of pixels reads a texture.
pub(crate) struct Lookup<S: Simd> {
    /// Wrapped.
    pub(super) uv: Vec2<S>,
    /// A level that there is, in 256ths.
    pub(super) level: Int<S>,
    /// Unless the filter is trilinear, the lanes that take one texel of it.
    pub(super) sharp: Option<Mask<S>>,
}

/// The texels of a sample that has yet to be read.
pub(crate) struct Located<'a, S: Simd> {
    finer: Footprint<'a, S>,
    /// With its share, unless the texture is magnified.
    coarser: Option<(Footprint<'a, S>, Share<S>)>,
}

impl<S: Simd> Located<'_, S> {
    /// Reads the texels, and starts loading those that the block below is likely to need.
    #[inline(always)]
    pub fn mixture(&self) -> Mixture<S> {
        let nothing = Mixture::new(self.finer.up.simd);
        match &self.coarser {
            None => self.finer.add_to(nothing, None),
            Some((coarser, blend)) => {
                coarser.add_to(self.finer.add_to(nothing, Some(256 - *blend)), Some(*blend))
            }
        }
    }
}

/// The first of four texels for each lane, and how many 256ths of the way to the others it lies.
pub(super) struct Spot<S: Simd> {
    pub index: Int<S>,
    pub across: Bits<S>,
    pub up: Bits<S>,
}

/// Four texels for each lane, and where among them it lies.
pub(super) struct Footprint<'a, S: Simd> {
    pub squares: Squares<'a, S>,
    across: Share<S>,
    up: Share<S>,
}

impl<S: Simd> Footprint<'_, S> {
    /// The texels divide `whole` among them, or else everything.
    #[inline(always)]
    fn add_to(&self, mut mixture: Mixture<S>, whole: Option<Share<S>>) -> Mixture<S> {
        let shares = match whole {
            Some(whole) => [whole - part(whole, self.up), part(whole, self.up)],
            None => [256 - self.up, self.up],
        };
        self.squares.prefetch_below();
        let [[a, b], [c, d]] = [self.squares.row(0), self.squares.row(1)];
        for (share, left, right) in [(shares[0], a, b), (shares[1], c, d)] {
            mixture =
                mixture.plus(left, share - part(share, self.across)).plus(right, part(share, self.across));
        }
        mixture
    }
}

#[inline(always)]
pub(super) fn fraction<S: Simd>(of_256: Int<S>) -> Float<S> {
    of_256.to_float::<Float<S>>() * (1.0 / 256.0)
}

#[inline(always)]
pub(super) fn part<S: Simd>(whole: Share<S>, fraction: Share<S>) -> Share<S> {
    (whole * fraction + 128) >> 8
}

#[inline(always)]
fn wrapped<S: Simd>(t: Float<S>, wrap: Wrap) -> Float<S> {
    match wrap {
        Wrap::Repeat => t - t.floor(),
        Wrap::Mirror => (t - (t * 0.5).round_ties_even() * 2.0).abs(),
        Wrap::Clamp => saturate(t),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::Colour;

    fn red_at(texture: &Texture, u: f32, v: f32, level: f32) -> u32 {
        let uv = glam::Vec2::new(u, v);
        vectorized!(simd => texture.mixture(Vec2::splat(simd, uv), Int::splat(simd, (level * 256.0) as i32)).packed()[0])
            >> 16
            & 255
    }

    fn white_top_left(wrap: Wrap) -> Texture {
        Texture::from_fn(2, 2, [wrap; 2], |x, y| if x + y == 0 { Colour::WHITE } else { Colour::BLACK })
    }

    #[test]
    fn v_runs_upward_and_levels_blend() {
        let texture = white_top_left(Wrap::Repeat);
        assert_eq!([0.75, 0.25].map(|v| red_at(&texture, 0.25, v, 0.0)), [255, 0]);
        assert_eq!([0.5, 1.0, 9.0].map(|level| red_at(&texture, 0.25, 0.75, level)), [160, 64, 64]);
    }

    #[test]
    fn each_wrap_continues_past_the_edge_in_its_own_way() {
        let row = |wrap| [0.0, -0.25, -0.75].map(|u| red_at(&white_top_left(wrap), u, 0.75, 0.0));
        assert_eq!(row(Wrap::Repeat), [128, 0, 255]);
        assert_eq!(row(Wrap::Mirror), [255, 255, 0]);
        assert_eq!(row(Wrap::Clamp), [255, 255, 255]);
    }

    #[test]
    fn no_level_of_any_size_reads_its_neighbours() {
        for (width, height) in [(1, 1), (1, 37), (37, 1), (5, 3), (255, 257), (64, 64)] {
            let texture = Texture::from_fn(width, height, [Wrap::Repeat; 2], |_, _| Colour::hex(0xc80000));
            for level in (0..20).map(|half| half as f32 / 2.0) {
                for (u, v) in [(0.0, 0.0), (0.999, 0.999), (-1e-9, 0.5), (0.5, -1e-9)] {
                    assert_eq!(red_at(&texture, u, v, level), 200, "{width}x{height}, level {level}");
                }
            }
        }
    }
}
