//! What every reader fills: materials, objects, and groups that place them.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::error::Cause;
use super::normals::{self, Surface};
use super::progress::{self, Progress};
use super::report::{FileNode, Report};
use super::rigging::{self, Flex};
use super::shape::Shape;
use super::textures::{Pictures, Recipe};
use super::{limits, text};
use crate::model::rig::{Attachment, Body, Rig, Stance};
use crate::model::{self, Child, Extent, Map, Mapping, Placement, Slot, Variant};
use crate::{Blend, Material, Mesh, Model, Texture, Topology};

/// An object or a group. Any number of groups may hold it.
#[derive(Clone, Copy)]
pub(super) struct Item(usize);

/// A material whose texture has yet to be made. A `blend` of [`Blend::Alpha`] is kept only if some alpha needs it.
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
    /// The reader gives the skeleton, clips, lamps and cameras. The rest comes from its shapes and from [`attach`](Self::attach).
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
            origin_for(Extent::around(shapes.iter().flat_map(|(shape, _)| shape.positions.iter().copied())))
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

    pub fn finish(mut self, root: Item) -> Result<Model, Cause> {
        let recipes = self
            .paints
            .iter()
            .flat_map(|(paint, _)| paint.maps.iter().map(|map| map.1).chain(paint.texture))
            .collect();
        let rest = self.rig.skeleton.stance(&[], 0.0);
        let (progress, share) = (self.progress, progress::BUILDING / self.primitives.max(1) as f32);
        let mut items = std::mem::take(&mut self.items);
        let meshes_of = |item: &mut Content| match item {
            Content::Object(object) => object.take_meshes(&rest, progress, share),
            Content::Group(_) => Ok(Vec::new()),
        };
        let (textures, meshes) = rayon::join(
            || self.pictures.make(recipes, self.path, self.report, progress),
            || items.par_iter_mut().map(meshes_of).collect::<Result<Vec<_>, _>>(),
        );
        progress.check()?;
        let mut model = Model::default();
        model.unit = self.unit;
        model.variants =
            self.variants.drain(..).map(|name| Variant { name, materials: Vec::new() }).collect();
        for (paint, least_alpha) in self.paints.drain(..) {
            model.add_material(paint.into_material(&textures, least_alpha));
        }
        let mut placed: Vec<Placement> = Vec::with_capacity(items.len());
        for (content, meshes) in items.into_iter().zip(meshes?) {
            let members: Vec<Placement> = match content {
                Content::Object(Object { pieces, origin, paints, variants, .. }) => {
                    let first = model.parts().len();
                    model.objects.extend(pieces.into_iter().map(|piece| model::Object {
                        meshes: first + piece.meshes.start..first + piece.meshes.end,
                        ..piece
                    }));
                    for (mesh, variants) in (first..).zip(variants) {
                        for (variant, paint) in variants {
                            model.variants[variant].materials.push((mesh, paint));
                        }
                    }
                    let add = |((mesh, body), paint): ((Mesh, Option<Body>), usize)| {
                        self.rig.bodies.extend(body.map(|body| Body { mesh: model.parts().len(), ..body }));
                        model.add_mesh(mesh, paint).at(DAffine3::from_translation(origin))
                    };
                    meshes.into_iter().zip(paints).map(add).collect()
                }
                Content::Group(members) => {
                    let place = |(Item(item), group_from_item): (Item, DAffine3)| {
                        placed[item].child.at(group_from_item * placed[item].parent_from_child)
                    };
                    members.into_iter().map(place).collect()
                }
            };
            placed.push(self.join(members, &mut model));
        }
        let attached = self.attached.iter().map(|&(joint, Item(item), joint_from_item)| {
            (joint, placed[item].child.at(joint_from_item * placed[item].parent_from_child))
        });
        let attached: Vec<_> = attached.collect();
        self.set_root(placed[root.0], &attached, &rest, &mut model)?;
        self.explain_blanks(&mut model);
        Ok(model)
    }

    /// One placement that stands for all the sound ones.
    fn join(&mut self, mut members: Vec<Placement>, model: &mut Model) -> Placement {
        members.retain(|member| member.child != Child::NOTHING);
        let listed = members.len();
        members.retain(|member| is_sound(member, model));
        let message = format_args!("skipped a node that moves a vertex to where it {}", limits::UNSOUND);
        self.report.warn_times(listed - members.len(), "node", self.path, None, message);
        match members[..] {
            [] => Child::NOTHING.at(DAffine3::IDENTITY),
            [only] => only,
            _ => model.add_node(members).at(DAffine3::IDENTITY),
        }
    }

    fn set_root(
        &mut self,
        still: Placement,
        attached: &[(usize, Placement)],
        rest: &Stance,
        model: &mut Model,
    ) -> Result<(), Cause> {
        let (mut members, mut hung) = (Vec::new(), Vec::new());
        for &(joint, Placement { child, parent_from_child }) in attached {
            let member = child.at(rest.place(joint) * parent_from_child);
            if child != Child::NOTHING && is_sound(&member, model) {
                hung.push((joint, parent_from_child));
                members.push(member);
            }
        }
        members.extend(Some(still).filter(|still| still.child != Child::NOTHING));
        if members.is_empty() {
            return Err(self.report.first_loss(self.path).map_or_else(
                || "there is no geometry in it; export it again with a mesh selected".into(),
                |loss| format!("no geometry is sound ({loss}); export it again").into(),
            ));
        }
        let extents = members
            .iter()
            .map(|member| model.summary(member.child).extent.transformed(&member.parent_from_child));
        // Bones bend a mesh in the model's own space, which must then be the file's.
        if self.rig.bodies.iter().all(|body| body.bones.is_empty()) {
            model.origin = origin_for(Extent::around(extents.flat_map(|extent| [extent.min, extent.max])));
        }
        let model_from_file = DAffine3::from_translation(-model.origin);
        let node = model.add_node(
            members.iter().map(|member| member.child.at(model_from_file * member.parent_from_child)),
        );
        let attachment =
            |(placement, (joint, joint_from_child))| Attachment { node, placement, joint, joint_from_child };
        model.rig = Rig {
            attachments: hung.into_iter().enumerate().map(attachment).collect(),
            ..std::mem::take(&mut self.rig)
        };
        model.rig.skeleton.model_from_skeleton = model_from_file;
        limits::DRAWN_PRIMITIVES.check(model.counts().primitives())?;
        limits::INSTANCES.check(model.counts().instances.saturating_add(model.counts().nodes))
    }

    /// A blank or bare picture must never go unexplained.
    fn explain_blanks(&mut self, model: &mut Model) {
        if model.parts().all(|(_, material)| material.blend != Blend::Opaque && material.colour.w == 0.0) {
            self.warn("invisible", None, "every material is fully transparent, so all are shown solid");
            for material in model.materials_mut() {
                (material.blend, material.colour.w) = (Blend::Opaque, 1.0);
            }
        }
        let has_faces = |mesh: &Mesh| mesh.topology() == Topology::Triangles;
        let has_area = |[a, b, c]: [Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()) != DVec3::ZERO;
        if model.parts().all(|(mesh, _)| has_faces(mesh) && !mesh.primitives().any(has_area)) {
            self.warn("no area", None, "none of its faces has any area, so there is nothing to see");
        }
        let textured =
            || model.parts().filter(|(mesh, material)| has_faces(mesh) && material.texture.is_some());
        if textured().next().is_some() && textured().all(|(mesh, _)| !mesh.has_uvs()) {
            self.warn("no uvs", None, "it has no texture coordinates, so its textures are left out");
        }
    }
}

impl Paint {
    /// `least_alpha` is that of the vertex colours that it is used with, if there are any.
    fn into_material(self, textures: &HashMap<Recipe, Arc<Texture>>, least_alpha: Option<u8>) -> Material {
        let texture = self.texture.and_then(|recipe| textures.get(&recipe).cloned());
        let map =
            |(slot, recipe, mapping)| Some(Map { slot, texture: textures.get(&recipe)?.clone(), mapping });
        let mut material =
            Material { texture, maps: self.maps.into_iter().filter_map(map).collect(), ..self.material };
        if !self.has_colour && (material.texture.is_some() || least_alpha.is_some()) {
            material.colour = Vec3::ONE.extend(material.colour.w);
        }
        let alpha = material.colour.w * f32::from(least_alpha.unwrap_or(255)) / 255.0;
        let needed = Blend::needed_for(alpha, material.texture.as_deref());
        if !self.has_blend || (material.blend, needed) == (Blend::Alpha, Blend::Opaque) {
            material.blend = needed;
        }
        material
    }
}

impl Object {
    /// Uses up the surfaces. Each primitive is a `share` of the progress.
    fn take_meshes(
        &mut self,
        rest: &Stance,
        progress: &Progress,
        share: f32,
    ) -> Result<Vec<(Mesh, Option<Body>)>, Cause> {
        let Self { surfaces, flexes, trust, pieces, .. } = self;
        if *trust == Trust::Mend {
            for piece in pieces {
                let own = surfaces[piece.meshes.clone()].iter_mut();
                piece.turned.extend(own.flat_map(|surface| normals::turn_to_normals(&mut surface.geometry)));
            }
            normals::complete(surfaces, progress)?;
        }
        let meshes = std::mem::take(surfaces).into_par_iter().zip(std::mem::take(flexes)).map(
            |(mut surface, flex)| {
                if *trust == Trust::AsGiven && !surface.geometry.normals.is_empty() {
                    normals::complete(std::slice::from_mut(&mut surface), progress)?;
                }
                let (mesh, body) = rigging::mesh(&surface, flex, rest);
                progress.advance(share * mesh.primitive_count() as f32).map(|()| (mesh, body))
            },
        );
        meshes.collect()
    }
}

fn is_sound(Placement { child, parent_from_child }: &Placement, model: &Model) -> bool {
    let extent = model.summary(*child).extent.transformed(parent_from_child);
    parent_from_child.as_affine3a().is_finite() && limits::is_sound(extent.min.abs().max(extent.max.abs()))
}

/// The point to measure from: zero, unless `f32` would blur what is in the box.
fn origin_for(extent: Extent) -> DVec3 {
    let is_far = extent.centre().abs().max_element() > 100.0 * (extent.max - extent.min).max_element();
    if is_far { extent.centre() } else { DVec3::ZERO }
}
