//! `zview info`: what a model holds.

use std::fmt::Write;

use glam::{DVec3, Mat4};
use rayon::prelude::*;
use serde_json::json;

use crate::app::cli::Info;
use crate::app::failure::{Failure, Result, print, tell};
use crate::import::{self, Format, Progress, printable};
use crate::model::{Material, Part};
use crate::raster::{Blend, Topology};

pub fn info(args: &Info) -> Result {
    if Format::of(&args.file).is_none() {
        let name = args.file.display();
        return Err(Failure::usage(format!(
            "info describes models (.obj .stl .ply .gltf .glb), and {name} is not one"
        )));
    }
    let loaded = import::load_model(&args.file, &Progress::default())?;
    loaded.warnings.iter().for_each(|warning| tell("warning", warning));
    let (model, instances) = (&loaded.value, loaded.value.instances());
    let meshes = |topology| {
        instances.iter().map(|(part, _)| &part.mesh).filter(move |mesh| mesh.topology() == topology)
    };
    let [triangles, lines, points] = [Topology::Triangles, Topology::Lines, Topology::Points]
        .map(|topology| meshes(topology).map(|mesh| mesh.primitive_count()).sum::<usize>());
    let area: f64 =
        instances.par_iter().map(|(part, matrix)| area(part, *matrix)).collect::<Vec<_>>().iter().sum();
    let bounds = model.bounds();
    let [min, max] = [bounds.min, bounds.max].map(|corner| corner.as_dvec3() + model.origin);
    let mut materials: Vec<_> = model.parts.iter().map(|part| describe(&part.material)).collect();
    let mut seen = std::collections::HashSet::new();
    materials.retain(|material| seen.insert(material.to_string()));

    if args.json {
        let report = json!({
            "triangles": triangles, "lines": lines, "points": points, "area": area, "instances": instances.len(),
            "bounds": { "min": min.to_array(), "max": max.to_array() },
            "materials": materials, "missing": loaded.missing, "warnings": loaded.warnings,
        });
        return print(format!("{report}\n"));
    }
    let mut text = String::new();
    let mut row = |label: &str, value: String| {
        writeln!(text, "{label:<10} {}", printable(&value)).expect("memory can be written")
    };
    let counts =
        [("triangles", triangles), ("lines", lines), ("points", points), ("instances", instances.len())];
    counts.into_iter().for_each(|(label, count)| row(label, count.to_string()));
    row("area", (area as f32).to_string());
    let decimals = (5.0 - (max - min).max_element().log10().floor()).clamp(0.0, 30.0) as usize;
    let spelled = |point: DVec3| point.to_array().map(|part| format!("{part:.decimals$}")).join(", ");
    [("least", min), ("greatest", max), ("size", max - min)]
        .into_iter()
        .for_each(|(label, point)| row(label, spelled(point)));
    for material in &materials {
        let [name, colour, alpha] =
            ["name", "colour", "alpha"].map(|key| material[key].as_str().unwrap_or_default());
        let texture = material["texture"]
            .as_array()
            .map_or(String::new(), |size| format!(", texture {}x{}", size[0], size[1]));
        row(
            "material",
            format!("{}: #{colour}, {alpha}{texture}", if name.is_empty() { "(unnamed)" } else { name }),
        );
    }
    loaded.missing.iter().for_each(|name| row("missing", name.clone()));
    print(text)
}

fn area(part: &Part, model_from_part: Mat4) -> f64 {
    let triangles = part.mesh.primitives().filter(|_| part.mesh.topology() == Topology::Triangles);
    let matrix = model_from_part.as_dmat4();
    let side = |from: glam::Vec3, to: glam::Vec3| matrix.transform_vector3(to.as_dvec3() - from.as_dvec3());
    triangles.fold(0.0, |sum, [a, b, c]| sum + side(a, b).cross(side(a, c)).length() / 2.0)
}

fn describe(material: &Material) -> serde_json::Value {
    json!({
        "name": material.name,
        "colour": crate::frame::Colour::from_rgb(material.colour.truncate()).to_string(),
        "alpha": match material.blend {
            Blend::Opaque => "opaque",
            Blend::CutOut(_) => "cut-out",
            Blend::Alpha => "blended",
        },
        "texture": material.texture.as_ref().map(|texture| texture.size()),
    })
}
