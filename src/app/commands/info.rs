//! `zview info`: what a model holds.

use std::fmt::Write;

use glam::DVec3;
use serde_json::json;

use crate::app::cli::Info;
use crate::app::failure::{Failure, Result, print, tell};
use crate::frame::Blend;
use crate::import::{Format, Loader, Progress, printable};
use crate::model::{Counts, Material};

pub fn info(args: &Info) -> Result {
    if Format::of(&args.file).is_none() {
        let (name, extensions) = (args.file.display(), Format::all_extensions());
        return Err(Failure::usage(format!("info describes models ({extensions}), and {name} is not one")));
    }
    let loaded = Loader { progress: &Progress::default(), confine: args.confine }.model(&args.file)?;
    loaded.warnings.iter().for_each(|warning| tell("warning", warning));
    let model = &loaded.value;
    let (Counts { triangles, lines, points, instances, .. }, (area, extent)) =
        (model.counts(), rayon::join(|| model.area(), || model.extent()));
    let [min, max] = [extent.min, extent.max].map(|corner| corner + model.origin);
    let mut materials: Vec<_> = model.parts().map(|(_, material)| describe(material)).collect();
    let mut seen = std::collections::HashSet::new();
    materials.retain(|material| seen.insert(material.to_string()));

    if args.json {
        let report = json!({
            "triangles": triangles, "lines": lines, "points": points, "area": area, "instances": instances,
            "bounds": { "min": min.to_array(), "max": max.to_array() },
            "materials": materials, "missing": ([loaded.missing, loaded.undefined].concat()), "warnings": loaded.warnings,
        });
        return print(format!("{report}\n"));
    }
    let mut text = String::new();
    let mut row = |label: &str, value: String| {
        writeln!(text, "{label:<10} {}", printable(&value)).expect("memory can be written")
    };
    let counts = [("triangles", triangles), ("lines", lines), ("points", points), ("instances", instances)];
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
    loaded.undefined.iter().for_each(|name| row("undefined", name.clone()));
    print(text)
}

fn describe(material: &Material) -> serde_json::Value {
    json!({
        "name": material.name,
        "colour": crate::frame::Colour::from_rgb(material.colour.truncate()).to_string(),
        "alpha": match material.blend {
            Blend::Opaque => "opaque",
            Blend::CutOut(_) => "cut-out",
            Blend::Alpha | Blend::Add | Blend::Multiply => "blended",
        },
        "texture": material.texture.as_ref().map(|texture| texture.size()),
    })
}
