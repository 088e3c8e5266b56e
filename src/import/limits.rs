//! How much a file may ask for. `docs/formats.md` lists these.

use std::fmt;

use glam::DVec3;

use super::error::{Cause, ErrorKind};

/// The most that there may be of something, and what that is called.
#[derive(Clone, Copy)]
pub(super) struct Limit(pub u64, pub &'static str);

/// A model, or its buffers together.
pub(super) const FILE_BYTES: Limit = Limit(8 << 30, "bytes");
/// A picture or a material library.
pub(super) const SIDE_FILE_BYTES: Limit = Limit(1 << 30, "bytes");
/// Room for the largest grid in any encoding.
pub(super) const LEVEL_BYTES: Limit = Limit(128 << 20, "bytes");
pub(super) const PRIMITIVES: Limit = Limit(200_000_000, "triangles, lines and points");
pub(super) const VERTICES: Limit = Limit(200_000_000, "vertices");
pub(super) const DRAWN_PRIMITIVES: Limit =
    Limit(10u64.pow(18), "triangles, lines and points over all instances");
/// Like [`DRAWN_PRIMITIVES`], this only keeps a count within its integer.
pub(super) const INSTANCES: Limit = Limit(10u64.pow(19), "nodes and meshes over all instances");
/// Those that the file lists, each of which takes memory.
pub(super) const PLACEMENTS: Limit = Limit(50_000_000, "nodes and instances");
pub(super) const MESHES: Limit = Limit(2_000_000, "meshes and joints");
/// In one mesh.
pub(super) const MORPHED_VERTICES: Limit = Limit(200_000_000, "vertices over all morph targets");
pub(super) const KEYS: Limit = Limit(500_000_000, "numbers in its animations");
/// Past this, an OBJ or STL file is one part, which draws faster.
pub(super) const NAMED_PARTS: Limit = Limit(1000, "parts");
/// Cutting up a concave face can take the square of this.
pub(super) const FACE_CORNERS: Limit = Limit(20_000, "corners");
pub(super) const TEXELS: Limit = Limit(1 << 30, "texels in all");

/// Interpolation multiplies two such distances and two pixel offsets, which must fit in an `f32`.
pub(super) const COORDINATE: f64 = 1e15;
/// What is wrong with a position that is not [sound](is_sound).
pub(super) const UNSOUND: &str = "is not three numbers within the limit of ±1e15";

/// What a file of so many bytes may unpack to. Real files stay far below it.
pub(super) fn unpacked(packed: usize) -> Limit {
    Limit((packed as u64 * 200).clamp(256 << 20, FILE_BYTES.0), "bytes once unpacked")
}

/// Whether a position is finite and within [`COORDINATE`].
pub(super) fn is_sound(position: DVec3) -> bool {
    position.abs().cmple(DVec3::splat(COORDINATE)).all()
}

impl Limit {
    pub fn check(self, amount: impl TryInto<u64>) -> Result<(), Cause> {
        match amount.try_into() {
            Ok(amount) if amount <= self.0 => Ok(()),
            _ => Err(self.passed()),
        }
    }

    pub fn passed(self) -> Cause {
        ErrorKind::TooLarge.because(format_args!("it has {self}; simplify or split it"))
    }

    /// Adds to a running total, which must stay within the limit.
    pub fn spend(self, total: &mut usize, amount: usize) -> Result<(), Cause> {
        self.check(total.saturating_add(amount))?;
        *total += amount;
        Ok(())
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "more than the limit of {} {}", self.0, self.1)
    }
}
