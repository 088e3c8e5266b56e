//! The settings that the program treats specially. Scenes declare them by these names.

use super::Value;
use super::orbit::Side;

pub const SHADING: &str = "shading";
pub const UP: &str = "up";
pub const CAMERA: &str = "camera";
pub const SIDE: &str = "from";
pub const PARALLEL: &str = "parallel";

/// Those that place the camera or change its lens.
pub const OF_CAMERA: [&str; 3] = [CAMERA, SIDE, PARALLEL];

/// The value of [`CAMERA`] that picks none of the file's.
pub(super) const NO_CAMERA: &str = "none";

/// Whether a value moves one of those off its default.
pub fn moves_camera(name: &str, value: &str) -> bool {
    let (mut side, mut is_parallel) = (Side::default(), false);
    match name {
        SIDE => Value::Choice(&mut side).parse(value).is_some() && side != Side::default(),
        PARALLEL => Value::Switch(&mut is_parallel).parse(value).is_some() && is_parallel,
        _ => !value.trim().eq_ignore_ascii_case(NO_CAMERA),
    }
}
