//! glTF's cameras and punctual lights.

use std::f32::consts::FRAC_PI_4;

use glam::DVec3;
use serde_json::Value;

use super::document::Document;
use super::json::{float, name, numbers, whole};
use crate::model::rig::{Lamp, LampKind, Lens, Mount, Rig};

/// Adds the camera and the light that a node carries.
pub(super) fn mount(document: &Document, joint: usize, node: &Value, rig: &mut Rig) {
    let name =
        |source: &Value| Some(name(node)).filter(|name| !name.is_empty()).unwrap_or_else(|| name(source));
    if let Ok(camera) = document.get("cameras", &node["camera"]) {
        rig.cameras.extend(lens(camera).map(|fixture| Mount { name: name(camera), joint, fixture }));
    }
    let lights = &document.root["extensions"]["KHR_lights_punctual"]["lights"];
    if let Some(light) =
        whole(&node["extensions"]["KHR_lights_punctual"]["light"]).and_then(|light| lights.get(light))
    {
        rig.lamps.extend(lamp(light).map(|fixture| Mount { name: name(light), joint, fixture }));
    }
}

fn lens(camera: &Value) -> Option<Lens> {
    let angle = float(&camera["perspective"]["yfov"], 0.0).to_degrees();
    let height = 2.0 * float(&camera["orthographic"]["ymag"], 0.0).abs();
    let perspective = (angle > 0.0 && angle < 180.0).then_some(Lens::Perspective(angle));
    perspective.or(height.is_normal().then_some(Lens::Parallel(height)))
}

fn lamp(light: &Value) -> Option<Lamp> {
    let kind = match light["type"].as_str()? {
        "directional" => LampKind::Sun,
        "point" => LampKind::Bulb,
        "spot" => LampKind::Spot(
            float(&light["spot"]["innerConeAngle"], 0.0),
            float(&light["spot"]["outerConeAngle"], FRAC_PI_4),
        ),
        _ => return None,
    };
    let colour =
        DVec3::from_array(numbers(&light["color"], [1.0; 3])).as_vec3() * float(&light["intensity"], 1.0);
    let range = Some(float(&light["range"], 0.0)).filter(|&range| range > 0.0).unwrap_or(f32::INFINITY);
    (colour.is_finite() && colour.max_element() > 0.0).then_some(Lamp { kind, colour, range })
}
