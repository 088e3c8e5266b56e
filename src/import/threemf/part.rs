//! What one model part of the archive says.

use std::ops::Range;

use foldhash::HashMap;
use glam::{DAffine3, DVec3};
use memchr::{memchr, memmem};

use super::package::part_name;
use super::properties::Properties;
use super::slicer;
use super::xml::{self, Tag, Tags};
use crate::import::error::Cause;
use crate::import::progress::Progress;
use crate::import::shape::extend_optional;
use crate::import::{limits, sections, text};

/// Stands for an index that is absent or no number.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Part {
    pub unit: Option<String>,
    /// The addresses of the extensions that it requires.
    pub required: Vec<String>,
    pub properties: Properties,
    pub objects: Vec<Object>,
    /// Where each id is among the `objects`.
    pub places: HashMap<u32, usize>,
    pub build: Vec<Component>,
}

#[derive(Default)]
pub(super) struct Object {
    pub id: u32,
    pub name: Option<String>,
    /// Of the type `other`, which is never printed. Slicers keep their modifiers so.
    pub is_aid: bool,
    pub mesh: Mesh,
    pub components: Vec<Component>,
}

#[derive(Default)]
pub(super) struct Mesh {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For the triangles that have none of their own.
    pub finish: Option<Finish>,
    /// May stop short of the last triangles, which then have none.
    pub finishes: Vec<Option<Finish>>,
    /// A slicer's filament, counted from 1, for the triangles whose entry in `filaments` is absent or 0.
    pub filament: u8,
    pub filaments: Vec<u8>,
    pub beams: Vec<[u32; 2]>,
}

/// A group of properties, and which of them each corner has.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Finish {
    pub group: u32,
    pub corners: [u32; 3],
}

pub(super) struct Component {
    /// The part that holds the object, if it is another.
    pub part: Option<String>,
    pub object: u32,
    pub transform: DAffine3,
}

impl Part {
    pub fn unit(&self) -> &str {
        self.unit.as_deref().unwrap_or("millimeter")
    }

    pub fn parse(xml: &str, name: &str, progress: &Progress) -> Result<Self, Cause> {
        let (mut part, mut tags) = (Self::default(), Tags::new(xml, name));
        let (mut placements, mut unsearched) = (0, xml.len());
        while let Some(tag) = tags.next()? {
            progress.check()?;
            let rest = tags.rest();
            match (tag.name(), part.objects.last_mut()) {
                ("object" | "component" | "item", _) => limits::PLACEMENTS.spend(&mut placements, 1)?,
                ("vertices" | "triangles", Some(object)) if rest.len() <= unsearched => {
                    let len = memmem::find(rest.as_bytes(), b"</").unwrap_or(rest.len());
                    unsearched = rest.len() - len;
                    tags.skip(object.mesh.add_long_list(&rest[..len], progress)?);
                }
                _ => {}
            }
            part.add(&tag)?;
        }
        Ok(part)
    }

    /// The other parts that it takes objects from.
    pub fn named_parts(&self) -> impl Iterator<Item = &String> {
        let components = self.objects.iter().flat_map(|object| &object.components).chain(&self.build);
        components.filter_map(|component| component.part.as_ref())
    }

    fn add(&mut self, tag: &Tag) -> Result<(), Cause> {
        match (tag.name(), self.objects.last_mut()) {
            ("vertex" | "triangle", Some(object)) => object.mesh.add(tag)?,
            ("beam", Some(object)) => {
                object.mesh.beams.push(tag.parsed(["v1", "v2"]).map(|end| end.unwrap_or(NONE)))
            }
            ("component", Some(object)) => object.components.push(Component::new(tag)),
            ("item", _) => self.build.push(Component::new(tag)),
            ("object", _) => {
                limits::MESHES.check(self.objects.len() + 1)?;
                let [id, group, index] = tag.parsed(["id", "pid", "pindex"]);
                let finish = group.map(|group| Finish { group, corners: [index.unwrap_or(0); 3] });
                let (id, is_aid) = (id.unwrap_or(NONE), tag.get("type").is_some_and(|kind| kind == "other"));
                self.places.insert(id, self.objects.len());
                let mesh = Mesh { finish, ..Mesh::default() };
                self.objects.push(Object { id, name: tag.get("name"), is_aid, mesh, components: Vec::new() });
            }
            ("model", _) => {
                self.unit = tag.get("unit");
                let prefixes = tag.get("requiredextensions").unwrap_or_default();
                let prefixes = prefixes.split_whitespace().take(32);
                self.required = prefixes.filter_map(|prefix| tag.get(prefix)).collect();
            }
            _ => self.properties.add(tag),
        }
        Ok(())
    }
}

impl Mesh {
    pub fn filament_of(&self, triangle: usize) -> u8 {
        self.filaments.get(triangle).copied().filter(|&own| own > 0).unwrap_or(self.filament).max(1)
    }

    /// Reads the start of a long list on all cores, for as far as it holds only vertices or triangles, and gives
    /// that length. The rest, and any fault, is left to be met tag by tag.
    fn add_long_list(&mut self, list: &str, progress: &Progress) -> Result<usize, Cause> {
        if list.len() < sections::BYTES {
            return Ok(0);
        }
        let next_tag =
            |text: &[u8], at: usize| memchr(b'<', &text[at..]).map_or(text.len(), |more| at + more);
        let (finish, mut len) = (self.finish, 0);
        let read = |span: &Range<usize>| {
            let mut tags = Tags::new(&list[span.clone()], "");
            let mut mesh = Self { finish, ..Self::default() };
            while let Some(tag) = tags.next().ok()? {
                matches!(tag.name(), "vertex" | "triangle").then(|| mesh.add(&tag).ok())??;
            }
            Some((mesh, span.clone()))
        };
        sections::read(&sections::cut(list.as_bytes(), next_tag), (progress, 0.0), read, |piece| {
            if let Some((mesh, span)) = piece.filter(|(_, span)| span.start == len) {
                self.append(mesh);
                len = span.end;
            }
            Ok(())
        })?;
        Ok(len)
    }

    fn append(&mut self, other: Self) {
        let triangles = [self.triangles.len(), other.triangles.len()];
        if self.triangles.is_empty() {
            self.positions.extend(other.positions);
        }
        extend_optional(&mut self.finishes, &other.finishes, triangles, None);
        extend_optional(&mut self.filaments, &other.filaments, triangles, 0);
        self.triangles.extend(other.triangles);
    }

    /// Adds a vertex or a triangle.
    fn add(&mut self, tag: &Tag) -> Result<(), Cause> {
        if tag.name() == "triangle" {
            return self.add_triangle(tag);
        }
        // The outlines of a stack of slices have vertices too, without a z.
        if self.triangles.is_empty() {
            self.positions.push(tag.numbers(["x", "y", "z"]).into());
        }
        limits::VERTICES.check(self.positions.len())
    }

    fn add_triangle(&mut self, tag: &Tag) -> Result<(), Cause> {
        limits::PRIMITIVES.check(self.triangles.len() + 1)?;
        let [numbers @ .., bambu, prusa] =
            tag.raw(["v1", "v2", "v3", "pid", "p1", "p2", "p3", "paint_color", "slic3rpe:mmu_segmentation"]);
        let [v1, v2, v3, group, p1, p2, p3] = numbers.map(xml::parse);
        if let Some(code) = bambu.or(prusa) {
            self.filaments.resize(self.triangles.len(), 0);
            self.filaments.push(slicer::painted_filament(&code));
        }
        if let (Some(group), Some(p1)) = (group.or(self.finish.map(|finish| finish.group)), p1) {
            self.finishes.resize(self.triangles.len(), None);
            self.finishes.push(Some(Finish { group, corners: [p1, p2.unwrap_or(p1), p3.unwrap_or(p1)] }));
        }
        self.triangles.push([v1, v2, v3].map(|corner| corner.unwrap_or(NONE)));
        Ok(())
    }
}

impl Component {
    fn new(tag: &Tag) -> Self {
        let transform = match tag.get("transform").filter(|numbers| !numbers.trim().is_empty()) {
            // 3MF multiplies rows by a matrix, so its rows are our columns.
            Some(_) => tag
                .list("transform", |word| text::number(word.as_bytes()))
                .and_then(|numbers| Some(DAffine3::from_cols_array(numbers.as_array()?)))
                .unwrap_or(DAffine3::NAN),
            None => DAffine3::IDENTITY,
        };
        let [object] = tag.parsed(["objectid"]);
        let part = tag.get("path").map(|path| part_name(&path)).filter(|name| !name.is_empty());
        Self { part, object: object.unwrap_or(NONE), transform }
    }
}
