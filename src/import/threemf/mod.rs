//! 3MF, with its materials and production extensions. Each object is read once, however often it is used.

mod mesh;
mod package;
mod part;
mod properties;
mod slicer;
mod xml;

use foldhash::HashMap;
use glam::DAffine3;
use rayon::prelude::*;

use super::builder::{Builder, Item, Trust};
use super::error::{Cause, ErrorKind};
use super::report::distinct;
use super::{limits, progress};
use mesh::Palette;
use package::Package;
use part::{Component, Part};

/// Pieces of the addresses of the extensions that are read, or that change nothing in a picture.
const KNOWN_EXTENSIONS: [&str; 5] = ["/core/", "/material/", "/production/", "/slice/", "/trianglesets/"];

const SKIPPED_AID: &str = "skipped a modifier or other volume that is not printed";

/// A part's number, and an object's place in it.
type Key = (usize, usize);

struct Reader<'a, 'b> {
    builder: &'a mut Builder<'b>,
    palette: Palette<'a>,
    /// The first holds the build.
    parts: Vec<Part>,
    numbers: HashMap<String, usize>,
    /// `None` while an object's components are being read.
    items: HashMap<Key, Option<Item>>,
    placements: usize,
}

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let package = Package::open(bytes)?;
    let (mut parts, mut numbers) = (Vec::new(), HashMap::default());
    let (mut wanted, progress) = (vec![package.root()?], builder.progress);
    while !wanted.is_empty() {
        let parse = |name: &String| Part::parse(&package.text(name)?, name, progress);
        let spare = |outcome: Result<Part, Cause>| match outcome {
            // The rest of the plate is still worth showing.
            Err(cause)
                if !parts.is_empty() && matches!(cause.kind, ErrorKind::Damaged | ErrorKind::NotFound) =>
            {
                builder.warn("part", None, format_args!("skipped some objects: {cause}"));
                Ok(Part::default())
            }
            outcome => outcome,
        };
        let found = wanted
            .par_iter()
            .map(parse)
            .collect::<Vec<_>>()
            .into_iter()
            .map(spare)
            .collect::<Result<Vec<_>, _>>()?;
        numbers.extend(wanted.into_iter().zip(parts.len()..));
        let named = found.iter().flat_map(Part::named_parts);
        wanted = distinct(named.filter(|&name| !numbers.contains_key(name)).cloned().collect());
        parts.extend(found);
    }
    progress.advance(progress::PARSING)?;
    let aids = slicer::apply(&package, &mut parts, &numbers);
    builder.warn_times(aids, "aid", None, SKIPPED_AID);
    builder.unit = match parts[0].unit() {
        "micron" => Some("µm"),
        "millimeter" => Some("mm"),
        "centimeter" => Some("cm"),
        "inch" => Some("in"),
        "foot" => Some("ft"),
        "meter" => Some("m"),
        _ => None,
    };
    if parts.iter().any(|part| part.unit.is_some() && part.unit() != parts[0].unit()) {
        builder.warn(
            "units",
            None,
            "its parts name different units, and all are taken to be in the first one's",
        );
    }
    for address in &parts[0].required {
        if address.contains("/beamlattice/") {
            builder.warn("beams", None, "its beams are shown as lines, without their thickness");
        } else if !KNOWN_EXTENSIONS.iter().any(|known| address.contains(known)) {
            builder.warn(
                "extension",
                None,
                format_args!("passed over the extension {address}, which it requires"),
            );
        }
    }
    Reader {
        builder,
        palette: Palette::new(&package),
        parts,
        numbers,
        items: HashMap::default(),
        placements: 0,
    }
    .build()
}

impl Reader<'_, '_> {
    fn build(mut self) -> Result<Item, Cause> {
        let build = std::mem::take(&mut self.parts[0].build);
        if build.is_empty() {
            return Err(
                "its build is empty; save the project with its models, not only the sliced plate".into()
            );
        }
        // An object comes up twice: to have its components read, and then to be finished.
        let mut stack: Vec<(Key, bool)> = self.unread(0, &build).collect();
        while let Some((key, is_open)) = stack.pop() {
            let object = &self.parts[key.0].objects[key.1];
            match (is_open, self.items.get(&key)) {
                (true, _) => {
                    let item = self.object(key)?;
                    self.items.insert(key, Some(item));
                }
                (false, Some(Some(_))) => {}
                (false, Some(None)) => {
                    let id = object.id;
                    return Err(format!(
                        "object {id} is a component of itself; export the file again without that cycle"
                    )
                    .into());
                }
                (false, None) => {
                    self.items.insert(key, None);
                    stack.push((key, true));
                    stack.extend(self.unread(key.0, &object.components));
                }
            }
        }
        let members = self.members(0, &build)?;
        Ok(self.builder.group(members))
    }

    fn unread(&self, part: usize, components: &[Component]) -> impl Iterator<Item = (Key, bool)> {
        components.iter().rev().filter_map(move |component| Some((self.find(part, component)?, false)))
    }

    /// The object that a component in `part` names.
    fn find(&self, part: usize, component: &Component) -> Option<Key> {
        let part = component.part.as_ref().map_or(part, |name| self.numbers[name]);
        Some((part, *self.parts[part].places.get(&component.object)?))
    }

    fn members(&mut self, part: usize, components: &[Component]) -> Result<Vec<(Item, DAffine3)>, Cause> {
        limits::PLACEMENTS.spend(&mut self.placements, components.len())?;
        let mut members = Vec::new();
        for component in components {
            match self.find(part, component).and_then(|key| self.items[&key]) {
                Some(item) => members.push((item, component.transform)),
                None => {
                    let message = format_args!("skipped object {}, which does not exist", component.object);
                    self.builder.warn("absent object", None, message);
                }
            }
        }
        Ok(members)
    }

    fn object(&mut self, (part, place): Key) -> Result<Item, Cause> {
        self.builder.progress.check()?;
        let object = std::mem::take(&mut self.parts[part].objects[place]);
        if object.is_aid {
            self.builder.warn("aid", None, SKIPPED_AID);
            return Ok(self.builder.group(Vec::new()));
        }
        let item = if object.components.is_empty() {
            limits::VERTICES.check(object.mesh.positions.len())?;
            self.builder.check_room(object.mesh.triangles.len() + object.mesh.beams.len())?;
            let shapes = self.palette.shapes(object.mesh, part, &self.parts[part].properties, self.builder);
            self.builder.object(shapes, Trust::Mend)?
        } else {
            let members = self.members(part, &object.components)?;
            self.builder.group(members)
        };
        self.builder.name(item, &object.name.unwrap_or_else(|| format!("object {}", object.id)));
        Ok(item)
    }
}
