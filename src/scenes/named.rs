//! The settings that the program treats specially. Scenes declare them by these names.

use super::Value;

pub const SHADING: &str = "shading";
pub const UP: &str = "up";
pub const CAMERA: &str = "camera";
pub const SIDE: &str = "from";
pub const PARALLEL: &str = "parallel";

/// Those that place the camera or change its lens.
pub const OF_CAMERA: [&str; 3] = [CAMERA, SIDE, PARALLEL];

/// Whether a value moves one of those off its default.
pub fn moves_camera(name: &str, value: &str) -> bool {
    if name == PARALLEL {
        let mut is_on = false;
        return Value::Switch(&mut is_on).parse(value).is_some() && is_on;
    }
    !["none", "corner"].iter().any(|usual| value.trim().eq_ignore_ascii_case(usual))
}
