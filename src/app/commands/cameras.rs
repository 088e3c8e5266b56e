//! The `transforms.json` of NeRF and Nerfstudio.

use std::path::Path;

use glam::{DAffine3, DMat3, DMat4, DVec2, DVec4};
use serde_json::{Value, json};

use crate::app::failure::{Failure, Result};
use crate::frame::MAX_SIDE;
use crate::import::read_text;
use crate::scenes::{Lens, Mount};

/// Those of COLMAP's camera models that are a pinhole while their distortion is 0.
const PINHOLES: [&str; 6] = ["PINHOLE", "SIMPLE_PINHOLE", "OPENCV", "FULL_OPENCV", "RADIAL", "SIMPLE_RADIAL"];
const DISTORTIONS: [&str; 9] = ["k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "distortion_params"];

#[derive(Clone, Copy)]
pub struct Camera {
    pub mount: Mount,
    pub size: (usize, usize),
}

/// `size` is for the cameras that have none.
pub fn read(path: &Path, size: (usize, usize)) -> Result<Vec<Camera>> {
    let refuse = |cause: String| Failure::fault(format!("{}: {cause}", path.display()));
    let document: Value = serde_json::from_slice(&read_text(path)?)
        .map_err(|error| refuse(format!("it is not JSON: {error}")))?;
    let frames = document["frames"].as_array().filter(|frames| !frames.is_empty());
    let frames = frames
        .ok_or_else(|| refuse("it has no list of \"frames\"; --save-cameras writes an example".into()))?;
    let read = |(index, frame)| {
        camera(frame, &document, size).map_err(|cause| refuse(format!("frame {index}: {cause}")))
    };
    frames.iter().enumerate().map(read).collect()
}

fn camera(
    frame: &Value,
    document: &Value,
    usual_size: (usize, usize),
) -> std::result::Result<Camera, String> {
    let field = |key: &str| [&frame[key], &document[key]].into_iter().find(|value| !value.is_null());
    let number = |key: &str| {
        field(key).map(|value| value.as_f64().ok_or(format!("{key} must be a number"))).transpose()
    };
    let is_zero = |value: &Value| {
        value
            .as_array()
            .map_or(std::slice::from_ref(value), |all| all)
            .iter()
            .all(|value| value.as_f64() == Some(0.0))
    };
    if let Some(key) = DISTORTIONS.into_iter().find(|key| !field(key).is_none_or(is_zero)) {
        return Err(format!(
            "{key} is not 0, and zview draws no lens distortion; undistort the cameras first"
        ));
    }
    let is_fisheye = field("is_fisheye").is_some_and(|value| value == true);
    let model = if is_fisheye {
        "a fisheye"
    } else {
        field("camera_model").and_then(Value::as_str).unwrap_or("PINHOLE")
    };
    if !PINHOLES.iter().any(|name| name.eq_ignore_ascii_case(model.trim())) {
        return Err(format!("its camera is {model}, and zview draws only a pinhole's picture"));
    }

    let side = |key: &str, usual: usize| match number(key)? {
        Some(side) if side.fract() == 0.0 && (1.0..=MAX_SIDE as f64).contains(&side) => Ok(side),
        Some(_) => Err(format!("{key} must be a whole number from 1 to {MAX_SIDE}")),
        None => Ok(usual as f64),
    };
    let size = DVec2::new(side("w", usual_size.0)?, side("h", usual_size.1)?);
    let focal = |key: &str, angle_key: &str, side: f64| -> std::result::Result<_, String> {
        let angle = number(angle_key)?;
        if angle.is_some_and(|angle| angle <= 0.0 || angle >= std::f64::consts::PI) {
            return Err(format!("{angle_key} must be in radians, between 0 and pi"));
        }
        Ok(number(key)?.or(angle.map(|angle| side / 2.0 / (angle / 2.0).tan())))
    };
    let (across, down) = (focal("fl_x", "camera_angle_x", size.x)?, focal("fl_y", "camera_angle_y", size.y)?);
    let focal = across
        .or(down)
        .zip(down.or(across))
        .map(DVec2::from)
        .ok_or("it has neither fl_x nor camera_angle_x")?;
    if (focal / size).min_element() < 1e-3 || (focal / size).max_element() > 1e6 {
        return Err(
            "fl_x and fl_y must be in pixels, from a thousandth of the picture's size to a million times it"
                .into(),
        );
    }
    let centre =
        DVec2::new(number("cx")?.unwrap_or(size.x / 2.0), number("cy")?.unwrap_or(size.y / 2.0)) / size;
    if centre.abs().max_element() > 1e3 {
        return Err("cx and cy must be in pixels, within a thousand times the picture's size".into());
    }
    let lens = Lens { height: size.y / focal.y, pixel_aspect: focal.y / focal.x, centre, parallel: false };
    let mount = Mount { file_from_camera: stand(&frame["transform_matrix"])?, lens };
    Ok(Camera { mount, size: (size.x as usize, size.y as usize) })
}

/// Blender's cameras may be scaled, which changes nothing that they see.
fn stand(matrix: &Value) -> std::result::Result<DAffine3, &'static str> {
    let mut rows: Vec<[f64; 4]> = serde_json::from_value(matrix.clone()).unwrap_or_default();
    rows.extend((rows.len() == 3).then_some(DVec4::W.to_array()));
    let rows = rows.try_into().map_err(|_| "transform_matrix must be four rows of four numbers")?;
    let matrix = DMat4::from_cols_array_2d(&rows).transpose();
    if !matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) {
        return Err("the last row of transform_matrix must be 0, 0, 0, 1; it may be given by columns");
    }
    let [x, y, z] = [0, 1, 2].map(|column| matrix.col(column).truncate().normalize_or_zero());
    let (turn, place) = (DMat3::from_cols(x, y, z), matrix.w_axis.truncate());
    if !(turn.transpose() * turn).abs_diff_eq(DMat3::IDENTITY, 0.02)
        || turn.determinant() < 0.0
        || place.abs().max_element() > 1e15
    {
        return Err(
            "transform_matrix must only turn the camera and move it within ±1e15, and not mirror or shear it",
        );
    }
    Ok(DAffine3::from_mat3_translation(turn, place))
}

impl Camera {
    /// One of `frames`. `picture` is what it drew, and `document` is where it will be written.
    pub fn to_json(self, picture: Option<&Path>, document: &Path) -> Value {
        let (Mount { file_from_camera, lens }, (width, height)) = (self.mount, self.size);
        let (fl_y, centre) =
            (height as f64 / lens.height, lens.centre * DVec2::new(width as f64, height as f64));
        let mut frame = json!({
            "transform_matrix": DMat4::from(file_from_camera).transpose().to_cols_array_2d(),
            "fl_x": fl_y / lens.pixel_aspect, "fl_y": fl_y, "cx": centre.x, "cy": centre.y, "w": width, "h": height,
        });
        if let Some(path) = picture.and_then(|picture| seen_from(document, picture)) {
            frame["file_path"] = path.into();
        }
        frame
    }
}

/// The lens goes at the top level too if all frames share it, since some readers look only there.
pub fn document(frames: Vec<Value>) -> Value {
    let mut document = json!({ "camera_model": "OPENCV" });
    let is_shared = |key: &&str| frames.iter().all(|frame| frame[key] == frames[0][key]);
    let keys = ["fl_x", "fl_y", "cx", "cy", "w", "h"];
    if keys.iter().all(is_shared) {
        keys.into_iter().for_each(|key| document[key] = frames[0][key].clone());
        let [width, focal] = ["w", "fl_x"].map(|key| frames[0][key].as_f64().unwrap_or_default());
        document["camera_angle_x"] = (2.0 * (width / 2.0 / focal).atan()).into();
    }
    document["frames"] = frames.into();
    document
}

/// The way to `file` from the folder of `document`.
fn seen_from(document: &Path, file: &Path) -> Option<String> {
    let folder = |path: &Path| path.with_file_name(".").canonicalize().ok();
    let (from, to) = (folder(document)?, folder(file)?.join(file.file_name()?));
    let (ups, rest) =
        from.ancestors().enumerate().find_map(|(ups, above)| Some((ups, to.strip_prefix(above).ok()?)))?;
    Some("../".repeat(ups) + &rest.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}
