//! Checks on a whole model, so that a blank or bare picture never goes unexplained.

use std::path::Path;

use super::report::Report;
use crate::{Blend, Model, Part, Topology};

pub(super) fn check(model: &mut Model, path: &Path, report: &mut Report) {
    let mut warn = |kind, message| report.warn(kind, path, None, message);
    if model.parts.iter().all(|part| part.material.blend != Blend::Opaque && part.material.colour.w == 0.0) {
        warn("invisible", "every material is fully transparent, so all are shown solid");
        for material in model.parts.iter_mut().map(|part| &mut part.material) {
            (material.blend, material.colour.w) = (Blend::Opaque, 1.0);
        }
    }
    if !model.parts.iter().any(has_extent) {
        warn("no area", "none of its faces has any area, so there is nothing to see");
    }
    let mut textured =
        model.parts.iter().filter(|part| is_solid(part) && part.material.texture.is_some()).peekable();
    if textured.peek().is_some() && !textured.any(|part| part.mesh.has_uvs()) {
        warn("no uvs", "it has no texture coordinates, so its textures are left out");
    }
}

fn is_solid(part: &Part) -> bool {
    part.mesh.topology() == Topology::Triangles
}

fn has_extent(part: &Part) -> bool {
    let has_area =
        |[a, b, c]: [glam::Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()) != glam::DVec3::ZERO;
    !is_solid(part) || part.mesh.primitives().any(has_area)
}
