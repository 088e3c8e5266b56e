//! glTF 2 and GLB.

mod accessor;
mod animation;
mod compression;
mod document;
mod fixtures;
mod json;
mod material;
mod nodes;
mod primitive;
mod texture;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::DAffine3;
use rayon::prelude::*;
use serde_json::Value;

use super::builder::{Builder, Item, Trust};
use super::error::{Cause, ErrorKind};
use super::textures::Picture;
use super::{limits, progress, text};
use document::Document;
use json::{list, whole};
use material::Look;
use primitive::Carrier;

use crate::model::rig::{Property, Skeleton};

type Member = (Item, DAffine3);

/// Nodes are read once, after their children, however many parents they have.
#[derive(Clone, Copy)]
enum Visit {
    Unseen,
    Open,
    Done(Option<Member>),
}

struct Reader<'a, 'b> {
    document: &'a Document<'a>,
    builder: &'a mut Builder<'b>,
    images: Vec<Result<Picture, Cause>>,
    /// Where each node is at rest, if the file needs a skeleton.
    rest: Vec<DAffine3>,
    /// The nodes that clips move, each with whether it is their morph weights.
    animated: HashSet<(usize, bool)>,
    looks: HashMap<Option<usize>, Look>,
    /// The meshes that nodes use as they are.
    meshes: HashMap<usize, Item>,
    /// Only its joints place a skinned mesh, so these stand directly in the scene.
    skinned: Vec<Member>,
    meshes_and_joints: usize,
    copies: usize,
}

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let bytes = Arc::new(text::decode(bytes));
    let (json, embedded) = document::chunks(&bytes)?;
    let json = String::from_utf8_lossy(text::trim(&bytes[json]));
    let json = json::without_non_numbers(json.trim_start_matches('\u{feff}'));
    let document = &Document::new(&json, embedded.map(|chunk| (bytes.clone(), chunk)), builder)?;
    // The scene that the file asks for, else its first with any nodes, else all its nodes.
    let scenes =
        document.get("scenes", &document.root["scene"]).into_iter().chain(list(&document.root["scenes"]));
    let shown = scenes.map(|scene| nodes::indices(&scene["nodes"])).find(|nodes| !nodes.is_empty());
    let (root, extensions) = (&document.root, &document.root["extensions"]);
    let has_weights = list(&root["meshes"]).iter().any(|mesh| mesh["primitives"][0]["targets"].is_array());
    let rigged =
        [&root["skins"], &root["animations"], &root["cameras"], &extensions["KHR_lights_punctual"]["lights"]];
    let needs_joints = shown.is_none() || has_weights || rigged.iter().any(|kind| !list(kind).is_empty());
    let joints = if needs_joints { nodes::joints(document)? } else { Vec::new() };
    let shown =
        shown.unwrap_or_else(|| (0..joints.len()).filter(|&node| joints[node].parent.is_none()).collect());
    (builder.rig.clips, builder.rig.skeleton) = (animation::clips(document, builder)?, Skeleton::new(joints));
    let channels = builder.rig.clips.iter().flat_map(|clip| &clip.channels);
    let animated =
        channels.map(|channel| (channel.joint, matches!(channel.property, Property::Weights(_)))).collect();
    let rest = builder.rig.skeleton.stance(&[], 0.0).model_from_joint;
    builder.variants =
        list(&extensions["KHR_materials_variants"]["variants"]).iter().map(json::name).collect();
    let images = texture::locate_images(document, builder);
    let (looks, meshes, skinned, meshes_and_joints, copies) = Default::default();
    builder.unit = Some("m");
    Reader { document, builder, images, rest, animated, looks, meshes, skinned, meshes_and_joints, copies }
        .scene(&shown)
}

impl Reader<'_, '_> {
    /// Keeps its own stack, so that depth costs nothing.
    fn scene(mut self, tops: &[usize]) -> Result<Item, Cause> {
        limits::PLACEMENTS.check(self.document.nodes.len())?;
        let mut visits = vec![Visit::Unseen; self.document.nodes.len()];
        let members = |visits: &[Visit], nodes: &[usize]| -> Vec<Member> {
            let done =
                |&node: &usize| if let Visit::Done(member) = visits.get(node)? { *member } else { None };
            nodes.iter().filter_map(done).collect()
        };
        // A node comes up twice: to have its children read, and then with its JSON to be finished.
        let mut stack: Vec<(usize, Option<Box<Value>>)> = tops.iter().rev().map(|&top| (top, None)).collect();
        let mut depth = 0;
        while let Some((index, opened)) = stack.pop() {
            match (opened, visits.get(index)) {
                (Some(node), _) => {
                    depth -= 1;
                    let children = members(&visits, &nodes::indices(&node["children"]));
                    visits[index] = Visit::Done(self.node(index, &node, children)?);
                }
                (None, Some(Visit::Done(_))) => {}
                (None, Some(Visit::Open)) => {
                    let message =
                        format!("node {index} is its own ancestor; export the file again without that cycle");
                    return Err(message.into());
                }
                (None, None) => {
                    self.builder.warn(
                        "absent node",
                        None,
                        format_args!("skipped node {index}, which does not exist"),
                    );
                }
                (None, Some(Visit::Unseen)) => {
                    let node = self.document.node(index)?;
                    if node["extensions"]["KHR_node_visibility"]["visible"] == false {
                        visits[index] = Visit::Done(None);
                    } else {
                        self.builder.note_node(&json::name(&node), depth);
                        (visits[index], depth) = (Visit::Open, depth + 1);
                        let children = nodes::indices(&node["children"]);
                        stack.push((index, Some(node.into())));
                        stack.extend(children.into_iter().rev().map(|child| (child, None)));
                    }
                }
            }
        }
        self.skinned.extend(members(&visits, tops));
        Ok(self.builder.group(self.skinned))
    }

    fn node(
        &mut self,
        index: usize,
        node: &Value,
        mut members: Vec<Member>,
    ) -> Result<Option<Member>, Cause> {
        self.builder.progress.check()?;
        match self.place_mesh(index, node, &mut members) {
            Err(cause) if cause.kind == ErrorKind::Damaged => {
                self.builder.warn(
                    "node's mesh",
                    None,
                    format_args!("skipped the mesh of node {index}, since {cause}"),
                );
            }
            outcome => outcome?,
        }
        fixtures::mount(self.document, index, node, &mut self.builder.rig);
        if self.animated.contains(&(index, false)) {
            let item = self.builder.group(members);
            self.builder.attach(index, item, DAffine3::IDENTITY);
            return Ok(None);
        }
        let parent_from_node = nodes::joint(node).parent_from_joint();
        Ok(match members[..] {
            [] => None,
            [(only, node_from_only)] => Some((only, parent_from_node * node_from_only)),
            _ => Some((self.builder.group(members), parent_from_node)),
        })
    }

    /// Adds the node's mesh, or each copy of it, to its members.
    fn place_mesh(&mut self, index: usize, node: &Value, members: &mut Vec<Member>) -> Result<(), Cause> {
        let Some(number) = whole(&node["mesh"]) else { return Ok(()) };
        let is_deformed = whole(&node["skin"]).is_some() || self.morphs(index);
        let mesh = if is_deformed {
            self.mesh(index, node)?
        } else if let Some(&known) = self.meshes.get(&number) {
            known
        } else {
            let mesh = self.mesh(index, node)?;
            self.meshes.insert(number, mesh);
            mesh
        };
        match nodes::copies(self.document, node)? {
            Some(copies) => {
                limits::PLACEMENTS.spend(&mut self.copies, copies.len())?;
                members.extend(copies.map(|copy| (mesh, copy)));
            }
            None => members.insert(0, (mesh, DAffine3::IDENTITY)),
        }
        Ok(())
    }

    fn morphs(&self, node: usize) -> bool {
        let weights = self.builder.rig.skeleton.joints().get(node).map_or(&[][..], |joint| &joint.weights);
        self.animated.contains(&(node, true)) || weights.iter().any(|&weight| weight != 0.0)
    }

    /// A primitive's look, widened to what its variants need, and each of those with its paint.
    fn look(&mut self, primitive: &Value) -> (Look, Vec<(usize, usize)>) {
        let count = self.builder.variants.len();
        let mut look_of = |material: &Value| {
            *self
                .looks
                .entry(whole(material))
                .or_insert_with(|| Look::new(self.document, material, &self.images, self.builder))
        };
        let (mut look, mut variants) = (look_of(&primitive["material"]), Vec::new());
        for mapping in list(&primitive["extensions"]["KHR_materials_variants"]["mappings"]) {
            let other = look_of(&mapping["material"]);
            look = look.or(other);
            variants.extend(
                nodes::indices(&mapping["variants"])
                    .into_iter()
                    .filter(|&variant| variant < count)
                    .map(|variant| (variant, other.paint)),
            );
        }
        (look, variants)
    }

    /// The primitives of a node's mesh that the node places.
    fn mesh(&mut self, index: usize, node: &Value) -> Result<Item, Cause> {
        let (document, number) = (self.document, &node["mesh"]);
        let mesh = document.get("meshes", number)?;
        let bones = match whole(&node["skin"]) {
            Some(_) => nodes::bones(document, &node["skin"], &mut self.meshes_and_joints)?,
            None => Arc::default(),
        };
        let is_mirrored = self.rest.get(index).is_some_and(|place| place.matrix3.determinant() < 0.0);
        let carrier = Carrier { node: index, bones, morphs: self.morphs(index), is_mirrored };
        let primitives = list(&mesh["primitives"]);
        limits::MESHES.spend(&mut self.meshes_and_joints, primitives.len())?;
        self.builder
            .check_room(primitives.iter().map(|primitive| primitive::size(document, primitive)).sum())?;
        let looks: Vec<_> = primitives.iter().map(|primitive| self.look(primitive)).collect();
        let read =
            |(primitive, (look, _)): (_, &(Look, _))| primitive::read(document, primitive, &carrier, *look);
        let results: Vec<_> = primitives.par_iter().zip(&looks).map(read).collect();
        let meshes = list(&document.root["meshes"]).len().max(self.meshes_and_joints);
        self.builder.progress.advance(progress::PARSING / meshes as f32)?;

        let (mut rigid, mut skinned) = (Vec::new(), Vec::new());
        for ((primitive, (look, variants)), result) in primitives.iter().zip(looks).zip(results) {
            match result {
                Ok((mut shape, skipped)) => {
                    shape.extras.variants = variants;
                    let message = format_args!(
                        "skipped a face of mesh {number} whose vertex is out of range or {}",
                        limits::UNSOUND
                    );
                    self.builder.warn_times(skipped, "vertex", None, message);
                    let shapes = if carrier.skins(primitive) { &mut skinned } else { &mut rigid };
                    shapes.push((shape, look.paint));
                }
                Err(cause) => {
                    let message = format_args!("skipped a primitive of mesh {number}, since {cause}");
                    self.builder.warn("primitive", None, message);
                }
            }
        }
        if !skinned.is_empty() {
            let object = self.builder.object(skinned, Trust::AsGiven)?;
            self.name(object, node, mesh);
            self.skinned.push((object, DAffine3::IDENTITY));
        }
        let object = self.builder.object(rigid, Trust::AsGiven)?;
        self.name(object, node, mesh);
        Ok(object)
    }

    fn name(&mut self, object: Item, node: &Value, mesh: &Value) {
        for source in [node, mesh] {
            self.builder.name(object, &json::name(source));
        }
    }
}
