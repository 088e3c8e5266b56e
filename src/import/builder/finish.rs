//! From what a reader gave to a model: its textures, its meshes, and the nodes that place them.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::{Builder, Content, Item, Object, Paint, Trust, origin_for};
use crate::import::error::Cause;
use crate::import::progress::{self, Progress};
use crate::import::textures::Recipe;
use crate::import::{limits, normals, rigging};
use crate::model::rig::{Attachment, Body, Rig, Stance};
use crate::model::{self, Child, Extent, Map, Placement, Variant};
use crate::{Blend, Material, Mesh, Model, Texture, Topology};

impl Builder<'_> {
    pub fn finish(mut self, root: Item) -> Result<Model, Cause> {
        let recipes = self
            .paints
            .iter()
            .flat_map(|(paint, _)| paint.maps.iter().map(|map| map.1).chain(paint.texture))
            .collect();
        let (rest, skin_origin) = self.centre_skeleton();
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
                        let origin = skin_origin
                            .filter(|_| body.as_ref().is_some_and(|body| !body.bones.is_empty()))
                            .unwrap_or(origin);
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
        self.set_root(placed[root.0], &attached, skin_origin, &mut model)?;
        self.explain_blanks(&mut model);
        Ok(model)
    }

    /// The skeleton at rest and, if it bends any mesh, the point that it is measured from. Bones work in `f32`
    /// in the model's own space, so that point must be near them, and become the model's origin.
    fn centre_skeleton(&self) -> (Stance, Option<DVec3>) {
        let mut rest = self.rig.skeleton.stance(&[], 0.0);
        let objects = self
            .items
            .iter()
            .filter_map(|item| if let Content::Object(object) = item { Some(object) } else { None });
        let bones =
            objects.flat_map(|object| object.flexes.iter().flatten()).flat_map(|flex| flex.bones.iter());
        let extent = Extent::around(bones.map(|bone| rest.place(bone.joint).translation));
        let origin = Some(origin_for(extent))
            .filter(|origin| limits::is_sound(*origin) && origin.length() > 1e3)
            .unwrap_or_default();
        rest.model_from_joint.iter_mut().for_each(|place| place.translation -= origin);
        (rest, (!extent.is_empty()).then_some(origin))
    }

    /// One placement that stands for all the sound ones.
    fn join(&mut self, mut members: Vec<Placement>, model: &mut Model) -> Placement {
        members.retain(|member| member.child != Child::NOTHING);
        let listed = members.len();
        members.retain(|member| is_sound(member, model));
        let message = format_args!("skipped a node that moves a vertex to where it {}", limits::UNSOUND);
        self.warn_times(listed - members.len(), "node", None, message);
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
        skin_origin: Option<DVec3>,
        model: &mut Model,
    ) -> Result<(), Cause> {
        let (mut members, mut hung, rest) = (Vec::new(), Vec::new(), self.rig.skeleton.stance(&[], 0.0));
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
        model.origin = skin_origin.unwrap_or_else(|| {
            origin_for(Extent::around(extents.flat_map(|extent| [extent.min, extent.max])))
        });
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
