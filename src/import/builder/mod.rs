//! What every reader fills: materials, objects, and groups that place them.

mod finish;

use std::fmt::Display;
use std::path::Path;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::error::Cause;
use super::normals::Surface;
use super::progress::Progress;
use super::report::{FileNode, Report};
use super::resolver::Kind;
use super::rigging::Flex;
use super::shape::Shape;
use super::textures::{Picture, Pictures, Recipe};
use super::{limits, text};
use crate::Material;
use crate::model::rig::Rig;
use crate::model::{self, Extent, Mapping, Slot};

/// An object or a group. Any number of groups may hold it.
#[derive(Clone, Copy)]
pub(super) struct Item(usize);

/// A material whose texture has yet to be made. A `blend` of `Alpha` is kept only if some alpha needs it.
#[derive(Clone, Default)]
pub(super) struct Paint {
    pub material: Material,
    pub texture: Option<Recipe>,
    pub maps: Vec<(Slot, Recipe, Mapping)>,
    /// Whether the file gave the colour. If not, it is white under a texture or vertex colours.
    pub has_colour: bool,
    /// Whether the file says what alpha does. If not, what alpha there is decides.
    pub has_blend: bool,
}

/// How far a format's winding and normals are believed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trust {
    /// Absent normals are computed, and faces are turned to agree with given ones.
    Mend,
    /// The winding says what is front, and a shape without normals is flat.
    AsGiven,
}

enum Content {
    Object(Object),
    Group(Vec<(Item, DAffine3)>),
}

struct Object {
    /// Its named pieces, whose `meshes` count its own surfaces.
    pieces: Vec<model::Object>,
    /// The point that the surfaces are measured from.
    origin: DVec3,
    surfaces: Vec<Surface>,
    /// The number of each surface's paint.
    paints: Vec<usize>,
    /// What the surfaces have for variants, and for bending.
    variants: Vec<Vec<(usize, usize)>>,
    flexes: Vec<Option<Box<Flex>>>,
    trust: Trust,
}

pub(super) struct Builder<'a> {
    pub path: &'a Path,
    pub report: &'a mut Report,
    pub progress: &'a Progress,
    pub pictures: Pictures,
    /// What the file's lengths are measured in, as a symbol such as `mm`.
    pub unit: Option<&'static str>,
    /// The reader gives the skeleton, clips, lamps and cameras. Its shapes and attachments give the rest.
    pub rig: Rig,
    /// The names of the variants that shapes give by number.
    pub variants: Vec<String>,
    attached: Vec<(usize, Item, DAffine3)>,
    /// Each with the least alpha of the vertex colours that it is used with, if it is.
    paints: Vec<(Paint, Option<u8>)>,
    items: Vec<Content>,
    primitives: usize,
}

impl<'a> Builder<'a> {
    pub fn new(path: &'a Path, report: &'a mut Report, progress: &'a Progress) -> Self {
        let (pictures, rig, variants, attached, paints, items, primitives) = Default::default();
        Self {
            path,
            report,
            progress,
            pictures,
            unit: None,
            rig,
            variants,
            attached,
            paints,
            items,
            primitives,
        }
    }

    /// Later warnings of the same `kind` are only counted.
    pub fn warn(&mut self, kind: &'static str, line: Option<usize>, message: impl Display) {
        self.report.warn(kind, self.path, line, message);
    }

    /// As [`warn`](Self::warn), for the first of `count` faults, if there are any.
    pub fn warn_times(
        &mut self,
        count: usize,
        kind: &'static str,
        line: Option<usize>,
        message: impl Display,
    ) {
        self.report.warn_times(count, kind, self.path, line, message);
    }

    /// The picture that `named_in` names, with a warning if it is missing.
    pub fn find_picture(&mut self, name: &str, named_in: &Path, line: Option<usize>) -> Option<Picture> {
        self.report.find(Kind::Texture, name, named_in, line).map(|file| self.pictures.file(file))
    }

    /// Adds a material, and gives its number.
    pub fn paint(&mut self, paint: Paint) -> usize {
        self.paints.push((paint, None));
        self.paints.len() - 1
    }

    /// Refuses so many more primitives, before they are read, if they would pass the limit.
    pub fn check_room(&self, primitives: usize) -> Result<(), Cause> {
        limits::PRIMITIVES.check(self.primitives.saturating_add(primitives))
    }

    /// Adds shapes that meet without cracks, each with its paint's number.
    pub fn object(&mut self, shapes: Vec<(Shape, usize)>, trust: Trust) -> Result<Item, Cause> {
        self.object_in_pieces(vec![(String::new(), shapes)], trust)
    }

    /// As [`object`](Self::object), for one surface whose pieces have names of their own.
    pub fn object_in_pieces(
        &mut self,
        named: Vec<(String, Vec<(Shape, usize)>)>,
        trust: Trust,
    ) -> Result<Item, Cause> {
        let (mut shapes, mut pieces) = (Vec::new(), Vec::new());
        for (name, own) in named {
            let first = shapes.len();
            shapes.extend(own.into_iter().filter(|(shape, _)| !shape.indices.is_empty()));
            if shapes.len() > first {
                let (name, meshes) = (text::printable(&name), first..shapes.len());
                pieces.push(model::Object { name, meshes, continues: first > 0, turned: Vec::new() });
            }
        }
        let origin = if shapes.iter().any(|(shape, _)| shape.extras.flex.is_some()) {
            DVec3::ZERO
        } else {
            let stretches = shapes.par_iter().flat_map(|(shape, _)| shape.positions.par_chunks(1 << 16));
            let extents: Vec<_> = stretches.map(|stretch| Extent::around(stretch.iter().copied())).collect();
            let filled = extents.into_iter().filter(|extent| !extent.is_empty());
            origin_for(Extent::around(filled.flat_map(|extent| [extent.min, extent.max])))
        };
        let has_colours = shapes.iter().any(|(shape, _)| !shape.colours.is_empty());
        let (mut surfaces, mut paints, mut variants, mut flexes) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (mut shape, paint) in shapes {
            variants.push(std::mem::take(&mut shape.extras.variants));
            flexes.push(shape.extras.flex.take());
            limits::PRIMITIVES.spend(&mut self.primitives, shape.indices.len() / shape.topology.corners())?;
            let (surface, least_alpha) = (shape.narrow(origin), &mut self.paints[paint].1);
            let alphas = surface.geometry.colours.iter().map(|colour| colour[3]);
            *least_alpha = alphas.chain(*least_alpha).chain(has_colours.then_some(255)).min();
            surfaces.push(surface);
            paints.push(paint);
        }
        Ok(self.add(Content::Object(Object { pieces, origin, surfaces, paints, variants, flexes, trust })))
    }

    /// Adds a group of earlier items, each with where it stands in the group.
    pub fn group(&mut self, members: Vec<(Item, DAffine3)>) -> Item {
        self.add(Content::Group(members))
    }

    /// Shows an item on one of the rig's joints, which it then follows. It needs no group.
    pub fn attach(&mut self, joint: usize, item: Item, joint_from_item: DAffine3) {
        self.attached.push((joint, item, joint_from_item));
    }

    /// Names an object, unless it has a name.
    pub fn name(&mut self, Item(item): Item, name: &str) {
        if let Content::Object(object) = &mut self.items[item] {
            let unnamed = object.pieces.iter_mut().filter(|piece| piece.name.is_empty());
            unnamed.for_each(|piece| piece.name = text::printable(name));
        }
    }

    /// Records triangles of an object whose last two corners the reader swapped, as the file has them.
    pub fn note_turned(&mut self, Item(item): Item, triangles: &[[DVec3; 3]]) {
        if let Content::Object(Object { origin, pieces, .. }) = &mut self.items[item]
            && let Some(piece) = pieces.first_mut()
        {
            let narrow = |corners: &[DVec3; 3]| corners.map(|corner| (corner - *origin).as_vec3());
            piece.turned.extend(triangles.iter().map(narrow));
        }
    }

    /// Lists one of the file's nodes. Each comes after its parent, and before that one's next child.
    pub fn note_node(&mut self, name: &str, depth: usize) {
        self.report.nodes.push(FileNode { name: text::printable(name), depth });
    }

    fn add(&mut self, content: Content) -> Item {
        self.items.push(content);
        Item(self.items.len() - 1)
    }
}

/// The point to measure from: zero, unless `f32` would blur what is in the box.
fn origin_for(extent: Extent) -> DVec3 {
    let is_far = extent.centre().abs().max_element() > 100.0 * (extent.max - extent.min).max_element();
    if is_far { extent.centre() } else { DVec3::ZERO }
}
