//! How much a file may ask for. `docs/formats.md` lists these.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec3;

use super::error::Cause;

/// A model, or one of its buffers.
pub(super) const FILE_BYTES: u64 = 8 << 30;
/// A picture or a material library.
pub(super) const SIDE_FILE_BYTES: u64 = 1 << 30;
/// Triangles, lines and points together.
pub(super) const PRIMITIVES: usize = 200_000_000;
/// The same, with a mesh counted once for each place where it is drawn.
pub(super) const DRAWN_PRIMITIVES: usize = 2_000_000_000;
/// Each of a scene's nodes, placements of parts, and joints.
pub(super) const INSTANCES: usize = 1_000_000;
/// Cutting up a concave face can take the square of this.
pub(super) const FACE_CORNERS: usize = 20_000;
/// Interpolation multiplies two such distances and two pixel offsets, which must fit in an `f32`.
pub(super) const COORDINATE: f64 = 1e15;
/// Over all of a model's textures.
const TEXELS: usize = 1 << 30;

/// Whether a position is finite and within [`COORDINATE`].
pub(super) fn is_sound(position: DVec3) -> bool {
    position.abs().cmplt(DVec3::splat(COORDINATE)).all()
}

/// An allowance that several threads draw on before they allocate.
pub(super) struct Budget {
    spent: AtomicUsize,
    limit: usize,
    unit: &'static str,
}

impl Budget {
    pub fn new(limit: usize, unit: &'static str) -> Self {
        Self { spent: AtomicUsize::new(0), limit, unit }
    }

    pub fn primitives() -> Self {
        Self::new(PRIMITIVES, "triangles, lines and points")
    }

    pub fn texels() -> Self {
        Self::new(TEXELS, "texels")
    }

    pub fn spend(&self, amount: usize) -> Result<(), Cause> {
        let Self { spent, limit, unit } = self;
        if amount > *limit || spent.fetch_add(amount, Relaxed) + amount > *limit {
            return Err(format!(
                "the model has over {limit} {unit}, which is the limit; simplify or split it"
            )
            .into());
        }
        Ok(())
    }
}
