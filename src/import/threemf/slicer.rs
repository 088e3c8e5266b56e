//! What Bambu Studio, OrcaSlicer and PrusaSlicer keep beside the model: names, modifiers and filaments.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use glam::Vec4;

use super::package::Package;
use super::part::{Finish, NONE, Object, Part};
use super::properties::hex_colour;
use super::xml::{Tag, Tags};

/// The group of base materials that the filaments become. A file's own ids stay below 2^31.
const FILAMENTS: u32 = NONE - 1;

/// What is said of an object, or of one of its volumes.
#[derive(Default)]
struct Note {
    name: Option<String>,
    /// Counted from 1. At 0 the object's is taken, or else the first.
    filament: u8,
    is_aid: bool,
    /// The id of the object, or of the volume's component.
    id: u32,
    /// PrusaSlicer keeps all volumes in one mesh.
    triangles: Option<Range<usize>>,
    volumes: Vec<Note>,
}

/// Changes the `parts` as the slicer's notes say, and gives how many volumes it took out as not printed.
pub(super) fn apply(package: &Package, parts: &mut [Part], numbers: &HashMap<String, usize>) -> usize {
    let (mut removed, mut seen) = (0, HashSet::default());
    for note in notes(package).into_iter().filter(|note| seen.insert(note.id)) {
        let Some(&place) = parts[0].places.get(&note.id) else { continue };
        let object = &mut parts[0].objects[place];
        object.name = note.name.clone().or(object.name.take());
        removed += note.apply_to_mesh(object);
        let homes: HashMap<u32, usize> = object
            .components
            .iter()
            .map(|component| (component.object, component.part.as_ref().map_or(0, |name| numbers[name])))
            .collect();
        for volume in note.volumes.iter().filter(|volume| volume.triangles.is_none()) {
            let Some(part) = homes.get(&volume.id).map(|&home| &mut parts[home]) else { continue };
            let Some(object) = part.places.get(&volume.id).map(|&place| &mut part.objects[place]) else {
                continue;
            };
            (object.name, object.is_aid) = (volume.name.clone().or(note.name.clone()), volume.is_aid);
            object.mesh.filament = volume.filament_in(&note);
        }
    }
    colour(parts, &colours(package));
    removed
}

fn notes(package: &Package) -> Vec<Note> {
    let names = ["metadata/model_settings.config", "metadata/slic3r_pe_model.config"];
    let text = names.into_iter().find_map(|name| package.text(name).ok()).unwrap_or_default();
    let (mut tags, mut notes, mut is_open) = (Tags::new(&text, ""), Vec::<Note>::new(), false);
    // The model is whole without these notes, so damage only ends them.
    while let Ok(Some(ref tag)) = tags.next() {
        match (tag.name(), notes.last_mut().filter(|_| is_open)) {
            ("object", _) => notes.push(Note::new(tag)),
            ("part" | "volume", Some(object)) => object.volumes.push(Note::new(tag)),
            ("metadata", Some(object)) => match object.volumes.last_mut() {
                Some(volume) => volume.add(tag),
                None => object.add(tag),
            },
            _ => {}
        }
        is_open = tag.name() == "object" || is_open && !matches!(tag.name(), "plate" | "assemble");
    }
    notes
}

impl Note {
    fn new(tag: &Tag) -> Self {
        let [id, first, last]: [Option<u32>; 3] = tag.parsed(["id", "firstid", "lastid"]);
        let triangles = first.zip(last).map(|(first, last)| first as usize..last as usize + 1);
        let is_aid = tag.get("subtype").is_some_and(|kind| kind != "normal_part");
        Self { id: id.unwrap_or(NONE), triangles, is_aid, ..Self::default() }
    }

    fn add(&mut self, tag: &Tag) {
        let value = tag.get("value").unwrap_or_default();
        match tag.get("key").as_deref() {
            Some("name") => self.name = Some(value),
            Some("extruder") => self.filament = value.parse().unwrap_or(0),
            Some("volume_type") => self.is_aid = value != "ModelPart",
            _ => {}
        }
    }

    fn filament_in(&self, object: &Self) -> u8 {
        if self.filament > 0 { self.filament } else { object.filament }
    }

    /// Gives how many volumes it took out.
    fn apply_to_mesh(&self, Object { mesh, .. }: &mut Object) -> usize {
        mesh.filament = self.filament;
        let (mut is_kept, mut done, mut removed) = (vec![true; mesh.triangles.len()], 0, 0);
        for (volume, span) in
            self.volumes.iter().filter_map(|volume| Some((volume, volume.triangles.clone()?)))
        {
            mesh.filaments.resize(mesh.triangles.len(), 0);
            for triangle in span.start.max(done)..span.end.min(is_kept.len()) {
                if mesh.filaments[triangle] == 0 {
                    mesh.filaments[triangle] = volume.filament;
                }
                (is_kept[triangle], done) = (!volume.is_aid, triangle);
            }
            removed += usize::from(volume.is_aid);
        }
        keep(&mut mesh.triangles, &is_kept);
        keep(&mut mesh.finishes, &is_kept);
        keep(&mut mesh.filaments, &is_kept);
        removed
    }
}

fn keep<T>(list: &mut Vec<T>, is_kept: &[bool]) {
    let mut flags = is_kept.iter();
    list.retain(|_| flags.next() == Some(&true));
}

/// PrusaSlicer shows an extruder's colour, or its filament's where it has none.
fn colours(package: &Package) -> Vec<Option<Vec4>> {
    if let Ok(text) = package.text("metadata/project_settings.config") {
        let settings: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        let listed = settings["filament_colour"].as_array().into_iter().flatten();
        return listed.map(|colour| hex_colour(colour.as_str()?)).collect();
    }
    let text = package.text("metadata/slic3r_pe.config").unwrap_or_default();
    let list = |key: &str| {
        let value = text.lines().find_map(|line| line.strip_prefix(key));
        value.unwrap_or_default().split(';').map(|colour| hex_colour(colour.trim_matches([' ', '"'])))
    };
    let extruders = list("; extruder_colour =").chain(std::iter::repeat(None));
    list("; filament_colour =").zip(extruders).map(|(filament, extruder)| extruder.or(filament)).collect()
}

/// A print in one filament stays plain, since that one's colour is merely what was in the printer.
fn colour(parts: &mut [Part], colours: &[Option<Vec4>]) {
    let printed = |object: &&Object| !object.is_aid;
    let meshes = parts.iter().flat_map(|part| &part.objects).filter(printed).map(|object| &object.mesh);
    let mut used =
        meshes.flat_map(|mesh| (0..mesh.triangles.len()).map(|triangle| mesh.filament_of(triangle)));
    if colours.len() < 2 || used.next().is_none_or(|first| used.all(|other| other == first)) {
        return;
    }
    let base = |(index, colour): (usize, &Option<Vec4>)| {
        (format!("filament {}", index + 1), colour.unwrap_or(Vec4::ONE).with_w(1.0))
    };
    for part in parts {
        part.properties
            .add_bases(FILAMENTS, colours.iter().take(u8::MAX.into()).enumerate().map(base).collect());
        for mesh in part.objects.iter_mut().map(|object| &mut object.mesh) {
            let finish = |triangle| {
                let index = Some(u32::from(mesh.filament_of(triangle)) - 1)
                    .filter(|&index| (index as usize) < colours.len());
                Some(Finish { group: FILAMENTS, corners: [index.unwrap_or(0); 3] })
            };
            mesh.finishes = (0..mesh.triangles.len()).map(finish).collect();
        }
    }
}

/// The filament that covers most of a painted triangle. Its hex digits, from the last back, walk a tree of
/// smaller triangles: the low two bits say how many sides are split, or else the high two give a filament.
pub(super) fn painted_filament(code: &str) -> u8 {
    let mut digits = code.chars().rev().map_while(|digit| digit.to_digit(16));
    let (mut waiting, mut covered) = (vec![1.0f32], [0.0; 19]);
    while let Some((share, digit)) = waiting.pop().zip(digits.next()) {
        match (digit & 3, digit >> 2) {
            (0, 3) => covered[3 + digits.next().unwrap_or(0) as usize] += share,
            (0, filament) => covered[filament as usize] += share,
            (sides, _) => waiting.extend((0..=sides).map(|_| share / (sides + 1) as f32)),
        }
    }
    (0..covered.len()).rev().max_by(|&a, &b| covered[a].total_cmp(&covered[b])).unwrap_or(0) as u8
}
