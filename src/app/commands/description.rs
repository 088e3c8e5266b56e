//! What `info` says of one model, as JSON and in words.

use std::collections::HashSet;
use std::path::Path;

use glam::DVec3;
use serde_json::{Value, json};

use crate::frame::{Blend, Colour};
use crate::import::{FileNode, Format, Loaded, printable};
use crate::model::rig::Mount;
use crate::model::{Child, Counts, Extent, Material, Model, Object, Pose, Slot};
use crate::scenes::Parts;
use crate::scenes::survey::{Checkup, Units, uses};

/// The text gives no more rows of one kind.
const MOST_ROWS: usize = 40;
/// Files of these formats are whole with nothing but points.
const CLOUD_FORMATS: [&str; 3] = ["PLY", "XYZ", "LAS"];

pub struct Description<'a> {
    loaded: &'a Loaded<Model>,
    area: f64,
    extent: Extent,
    checkup: Checkup,
    is_sound: bool,
}

impl<'a> Description<'a> {
    pub fn new(loaded: &'a Loaded<Model>, format: &Format) -> Self {
        let model = &loaded.value;
        let measure = || rayon::join(|| model.area(), || model.extent());
        let (checkup, (area, extent)) = rayon::join(|| Checkup::new(&Pose::rest(model), false), measure);
        let is_cloud = CLOUD_FORMATS.contains(&format.name) && model.counts().points > 0;
        let is_sound = checkup.health.faults().is_empty() && (checkup.health.shells > 0 || is_cloud);
        Self { loaded, area, extent, checkup, is_sound }
    }

    /// Why `--strict` fails, if it does.
    pub fn objection(&self) -> Option<String> {
        let unsound = (!self.is_sound).then(|| self.checkup.health.verdict());
        unsound.or((!self.loaded.warnings.is_empty()).then(|| "--strict allows no warnings".into()))
    }

    pub fn json(&self, file: &Path) -> Value {
        let (loaded, model, health) = (self.loaded, &self.loaded.value, &self.checkup.health);
        let Counts { triangles, lines, points, instances, .. } = model.counts();
        let [min, max] = [self.extent.min, self.extent.max].map(|corner| (corner + model.origin).to_array());
        let nodes: Vec<_> =
            loaded.nodes.iter().map(|node| json!({ "name": node.name, "depth": node.depth })).collect();
        json!({
            "file": file.to_string_lossy(), "triangles": triangles, "lines": lines, "points": points,
            "area": self.area, "instances": instances, "bounds": { "min": min, "max": max }, "unit": model.unit,
            "health": {
                "shells": health.shells, "open_edges": health.open_edges, "nonmanifold_edges": health.nonmanifold_edges,
                "flipped_edges": health.flipped_edges, "inside_out": health.inside_out, "volume": health.volume(),
                "sound": self.is_sound,
            },
            "parts": self.parts(), "nodes": nodes, "materials": self.materials(), "clips": self.clips(),
            "variants": self.variants(), "cameras": names(&model.rig.cameras), "lights": names(&model.rig.lamps),
            "missing": ([&loaded.missing[..], &loaded.undefined].concat()), "warnings": loaded.warnings,
        })
    }

    pub fn text(&self) -> String {
        let (loaded, model, health) = (self.loaded, &self.loaded.value, &self.checkup.health);
        let Counts { triangles, lines, points, instances, .. } = model.counts();
        let (size, mut text) = (self.extent.max - self.extent.min, String::new());
        let mut rows = |label: &str, values: Vec<String>| {
            let more = values
                .len()
                .checked_sub(MOST_ROWS + 1)
                .map(|more| format!("and {} more, which --json lists", more + 1));
            for value in values.into_iter().take(MOST_ROWS).chain(more) {
                text += &format!("{label:<10} {}\n", printable(&value));
            }
        };
        let counts =
            [("triangles", triangles), ("lines", lines), ("points", points), ("instances", instances)];
        counts.into_iter().for_each(|(label, count)| rows(label, vec![count.to_string()]));
        let units = Units::new(model, size);
        let place = |point: DVec3| vec![units.place(point)];
        rows("unit", vec![model.unit.unwrap_or("not stated").into()]);
        rows("least", place(self.extent.min));
        rows("greatest", place(self.extent.max));
        rows("size", vec![units.size(size)]);
        rows("area", vec![format!("{}{}", self.area as f32, units.suffix("^2"))]);
        let volume = health.volume().filter(|_| triangles > 0);
        rows(
            "volume",
            volume.iter().map(|&volume| format!("{}{}", volume as f32, units.suffix("^3"))).collect(),
        );
        rows("health", vec![health.verdict()]);
        rows("part", self.parts().iter().map(part_in_words).collect());
        rows("material", self.materials().iter().map(material_in_words).collect());
        let node = |node: &FileNode| "  ".repeat(node.depth.min(20)) + named(&node.name);
        rows("node", loaded.nodes.iter().map(node).collect());
        let clip = |clip: &Value| format!("{}: {} s", named(word(&clip["name"])), clip["seconds"]);
        rows("clip", self.clips().iter().map(clip).collect());
        for (label, names) in [
            ("variant", self.variants()),
            ("camera", names(&model.rig.cameras)),
            ("light", names(&model.rig.lamps)),
        ] {
            rows(label, names.into_iter().map(|name| named(name).into()).collect());
        }
        rows("missing", loaded.missing.clone());
        rows("undefined", loaded.undefined.clone());
        text
    }

    fn parts(&self) -> Vec<Value> {
        let model = &self.loaded.value;
        let (uses, parts) = (uses(&Pose::rest(model)), Parts::new(model));
        let describe = |(index, object): (usize, &Object)| {
            let meshes = || object.meshes.clone();
            let triangles: u64 =
                meshes().map(|mesh| model.summary(Child::Mesh(mesh as u32)).counts.triangles).sum();
            let mut seen = HashSet::new();
            let materials: Vec<_> =
                meshes().map(|mesh| &parts.of_mesh(mesh)[1].name).filter(|name| seen.insert(*name)).collect();
            json!({
                "id": index + 1, "name": parts.entries()[index].name, "triangles": triangles,
                "instances": uses[object.meshes.start].count, "materials": materials, "sound": !self.checkup.is_unsound[index],
            })
        };
        model.objects.iter().enumerate().map(describe).collect()
    }

    fn materials(&self) -> Vec<Value> {
        let (model, mut seen) = (&self.loaded.value, HashSet::new());
        let materials = model.looks().iter().map(|look| material(&model.materials()[look.material]));
        materials.filter(|material| seen.insert(material.to_string())).collect()
    }

    fn variants(&self) -> Vec<&str> {
        self.loaded.value.variants.iter().map(|variant| &*variant.name).collect()
    }

    fn clips(&self) -> Vec<Value> {
        let clips = self.loaded.value.rig.clips.iter();
        clips
            .map(|clip| json!({ "name": clip.name, "seconds": (clip.duration() * 1e4).round() / 1e4 }))
            .collect()
    }
}

fn names<T>(mounts: &[Mount<T>]) -> Vec<&str> {
    mounts.iter().map(|mount| &*mount.name).collect()
}

fn material(material: &Material) -> Value {
    let maps: Value =
        material.maps.iter().map(|map| (slot_name(map.slot), json!(map.texture.size()))).collect();
    json!({
        "name": material.name,
        "colour": Colour::from_rgb(material.colour.truncate()).to_string(),
        "alpha": match material.blend {
            Blend::Opaque => "opaque",
            Blend::CutOut(_) => "cut-out",
            Blend::Alpha | Blend::Add | Blend::Multiply => "blended",
        },
        "transmission": material.physical.transmission,
        "texture": material.texture.as_ref().map(|texture| texture.size()),
        "maps": maps,
    })
}

/// `ClearcoatNormal` becomes `clearcoat_normal`.
fn slot_name(slot: Slot) -> String {
    let spell = |letter: char| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase());
    format!("{slot:?}").chars().flat_map(spell).skip(1).collect()
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn named(name: &str) -> &str {
    if name.is_empty() { "(unnamed)" } else { name }
}

fn part_in_words(part: &Value) -> String {
    let notes = [
        (part["triangles"] != 0).then(|| format!("{} triangles", part["triangles"])),
        (part["instances"] != 1).then(|| format!("{} instances", part["instances"])),
        (part["sound"] == false).then(|| "unsound".into()),
    ];
    let name = format!("{}: {}", part["id"], word(&part["name"]));
    [name].into_iter().chain(notes.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

fn material_in_words(material: &Value) -> String {
    let [name, colour, alpha] = ["name", "colour", "alpha"].map(|key| word(&material[key]));
    let texture = [("texture", &material["texture"])].into_iter().filter(|(_, size)| size.is_array());
    let maps = material["maps"].as_object().into_iter().flatten().map(|(name, size)| (name.as_str(), size));
    let maps = texture.chain(maps).map(|(name, size)| format!(", {name} {}x{}", size[0], size[1]));
    let alpha = if material["transmission"] == 0.0 { alpha } else { "glass" };
    format!("{}: #{colour}, {alpha}{}", named(name), maps.collect::<String>())
}
