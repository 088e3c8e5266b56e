//! A small OBJ text that stands alone, and what tobj makes of it.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use glam::{DVec2, DVec3};

use super::damage::{Damage, Fault};
use super::statement::Statement;
use super::survey::{NORMAL, POSITION, Survey, UV};
use super::vertex::Vertices;
use crate::Topology;
use crate::import::error::Cause;
use crate::import::shape::Shape;
use crate::import::{normals, polygon};

/// Which of the file's positions, uvs and normals, counted from 0.
pub(super) type Corner = [u32; 3];
pub(super) const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Face,
    Line,
    Points,
}

impl Kind {
    pub fn topology(self) -> Topology {
        match self {
            Self::Face => Topology::Triangles,
            Self::Line => Topology::Lines,
            Self::Points => Topology::Points,
        }
    }
}

/// Elements of one kind whose corners have one form.
pub(super) struct Piece {
    kind: Kind,
    /// Whether corners have each attribute.
    form: [bool; 3],
    vertices: Vertices,
    /// For each attribute, from its number in the file to its index here, or 0 if it is unusable.
    indices: [HashMap<u32, u32>; 3],
    counts: [u32; 3],
    /// All written as `f`, which tobj reads with any number of corners.
    elements: Vec<u8>,
    /// The file's vertex at each corner.
    joints: Vec<u32>,
    /// Each element's smoothing group.
    groups: Vec<u32>,
    pub primitives: usize,
}

impl Piece {
    pub fn new(kind: Kind, [has_uvs, has_normals]: [bool; 2]) -> Self {
        Self {
            kind,
            form: [true, has_uvs, has_normals],
            vertices: Vertices::default(),
            indices: Default::default(),
            counts: [0; 3],
            elements: Vec::new(),
            joints: Vec::new(),
            groups: Vec::new(),
            primitives: 0,
        }
    }

    /// Adds an element and the vertices that it needs, unless one of its positions is unusable.
    pub fn add(&mut self, corners: &[Corner], group: u32, survey: &Survey, damage: &mut Damage) {
        let start = self.elements.len();
        let fields = if self.form[NORMAL] { 3 } else { 1 + usize::from(self.form[UV]) };
        self.elements.push(b'f');
        for corner in corners {
            for (attribute, &number) in corner.iter().enumerate().take(fields) {
                self.elements.push(if attribute == POSITION { b' ' } else { b'/' });
                if self.form[attribute] {
                    match self.index_of(attribute, number, survey, damage) {
                        0 => return self.elements.truncate(start),
                        index => self.elements.extend(itoa::Buffer::new().format(index).as_bytes()),
                    }
                }
            }
        }
        self.elements.push(b'\n');
        self.joints.extend(corners.iter().map(|corner| corner[POSITION]));
        self.groups.push(group);
        self.primitives += corners.len() + 1 - self.kind.topology().corners();
    }

    /// Copies an attribute's statement from the file when it is first used.
    #[inline]
    fn index_of(&mut self, attribute: usize, number: u32, survey: &Survey, damage: &mut Damage) -> u32 {
        let slot = match self.indices[attribute].entry(number) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(slot) => slot,
        };
        if number == ABSENT {
            self.vertices.add(attribute, b"0 0 0");
        } else {
            let offset = survey.attributes[attribute][number as usize];
            match (self.vertices.add(attribute, Statement::at(survey.text, offset).split().1), attribute) {
                (false, POSITION) => {
                    damage.note(Fault::BadPosition, offset);
                    return *slot.insert(0);
                }
                (false, UV) => damage.note(Fault::BadUv, offset),
                // A bad normal is computed instead, and nothing is lost.
                _ => {}
            }
        }
        self.counts[attribute] += 1;
        *slot.insert(self.counts[attribute])
    }

    pub fn parse(self) -> Result<Shape, Cause> {
        let mut text = self.vertices.into_text();
        text.extend(self.elements);
        let options = tobj::LoadOptions { single_index: true, ..Default::default() };
        let (mut models, _) = tobj::load_obj_buf(&mut text.as_slice(), &options, |_| Ok(Default::default()))
            .map_err(|error| error.to_string())?;
        let mesh = models.pop().map(|model| model.mesh).unwrap_or_default();

        let vectors =
            |numbers: Vec<f64>| -> Vec<DVec3> { numbers.as_chunks().0.iter().map(|&v| v.into()).collect() };
        let mut shape = Shape {
            topology: self.kind.topology(),
            positions: vectors(mesh.positions),
            normals: vectors(mesh.normals).iter().map(|normal| normal.as_vec3()).collect(),
            uvs: mesh.texcoords.as_chunks().0.iter().map(|&uv| DVec2::from_array(uv).as_vec2()).collect(),
            colours: vectors(mesh.vertex_color).iter().map(|colour| colour.as_vec3().extend(1.0)).collect(),
            indices: Vec::with_capacity(self.primitives * self.kind.topology().corners()),
            ..Shape::default()
        };
        shape.joints.resize(shape.positions.len(), 0);
        mesh.indices
            .iter()
            .zip(self.joints)
            .for_each(|(&vertex, joint)| shape.joints[vertex as usize] = joint);

        let has_groups = self.groups.iter().any(|&group| group != normals::BY_ANGLE);
        let mut rest = mesh.indices.as_slice();
        for (element, group) in self.groups.into_iter().enumerate() {
            // tobj lists no sizes if all are 3.
            let corners;
            (corners, rest) = rest.split_at(mesh.face_arities.get(element).map_or(3, |&size| size as usize));
            match self.kind {
                Kind::Face => polygon::triangulate(corners, &shape.positions, &mut shape.indices),
                Kind::Line => shape.indices.extend(corners.windows(2).flatten()),
                Kind::Points => shape.indices.extend(corners),
            }
            if has_groups && self.kind == Kind::Face {
                shape.groups.resize(shape.indices.len() / 3, group);
            }
        }
        Ok(shape)
    }
}
