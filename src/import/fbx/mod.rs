//! FBX, text and binary, through ufbx.

mod animation;
mod convert;
mod deformers;
mod material;
mod mesh;

use foldhash::HashMap;
use glam::DAffine3;
use ufbx::{CoordinateAxes, ElementType, ErrorType, Node, ProgressResult, SceneRoot, WarningType};

use super::builder::{Builder, Item, Trust};
use super::error::{Cause, ErrorKind};
use super::limits::{self, Limit};
use super::{progress, text};
use crate::model::rig::{Lens, Mount, Property, Skeleton};
use convert::{number, transform};
use material::Palette;

/// Each unit's length in metres.
const UNITS: [(f64, &str); 7] =
    [(0.001, "mm"), (0.01, "cm"), (0.0254, "in"), (0.1, "dm"), (0.3048, "ft"), (1.0, "m"), (1000.0, "km")];

struct Reader<'a, 'b> {
    builder: &'a mut Builder<'b>,
    palette: Palette,
    /// For each node, whether a clip moves it or one above it.
    moves: Vec<bool>,
    /// For each node, whether its morph weights are ever other than 0.
    morphs: Vec<bool>,
    /// The meshes that nodes use as they are, by their number and those of their materials.
    rigid: HashMap<(usize, Vec<usize>), Item>,
    members: Vec<(Item, DAffine3)>,
    spent: deformers::Spent,
}

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let limit = limits::unpacked(bytes.len());
    let scene = open(&tidy(bytes), limit, builder)?;
    limits::PLACEMENTS.check(scene.nodes.len())?;
    let channels =
        scene.nodes.iter().flat_map(|node| node.mesh.iter().flat_map(|mesh| deformers::channels(mesh)));
    let mut targets = 0;
    for channel in channels {
        limits::MESHES.spend(&mut targets, channel.keyframes.len().max(1))?;
    }
    builder.unit =
        UNITS.iter().find(|unit| (scene.settings.unit_meters / unit.0 - 1.0).abs() < 1e-4).map(|unit| unit.1);
    builder.rig.skeleton = Skeleton::new(scene.nodes.iter().map(|node| animation::joint(node)).collect());
    builder.rig.clips = animation::clips(&scene, limit, builder)?;
    let mut moves = vec![false; scene.nodes.len()];
    let mut morphs: Vec<bool> = builder
        .rig
        .skeleton
        .joints()
        .iter()
        .map(|joint| joint.weights.iter().any(|&weight| weight != 0.0))
        .collect();
    for channel in builder.rig.clips.iter().flat_map(|clip| &clip.channels) {
        let flags = if matches!(channel.property, Property::Weights(_)) { &mut morphs } else { &mut moves };
        flags[channel.joint] = true;
    }
    let (palette, rigid, members, spent) = Default::default();
    Reader { builder, palette, moves, morphs, rigid, members, spent }.scene(&scene)
}

/// ufbx takes text only as plain UTF-8 with line feeds.
fn tidy(bytes: Vec<u8>) -> Vec<u8> {
    let bytes = text::decode(bytes);
    if text::is_binary(&bytes) {
        return bytes;
    }
    let mut text = text::with_plain_spaces(bytes);
    text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    text.truncate(text.iter().rposition(|&byte| !text::is_blank(byte)).map_or(0, |last| last + 1));
    text
}

/// ufbx turns the scene so that Y is up, and keeps to the `limit` on memory.
fn open(bytes: &[u8], limit: Limit, builder: &mut Builder) -> Result<SceneRoot, Cause> {
    let progress = builder.progress;
    let go_on =
        |_: &ufbx::Progress| progress.check().map_or(ProgressResult::Cancel, |()| ProgressResult::Continue);
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(limit),
        result_allocator: allocator(limit),
        progress_cb: ufbx::ProgressCb::Ref(&go_on),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        clean_skin_weights: true,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => limit.passed(),
        ErrorType::Cancelled => progress.check().expect_err("only that stops it"),
        ErrorType::UnsupportedVersion => {
            ErrorKind::Unsupported.because("this version of FBX is not supported; export it as FBX 2020")
        }
        ErrorType::TruncatedFile => "the file is cut short; export or download it again".into(),
        _ => "not an FBX file, or a damaged one; export it again".into(),
    })?;
    progress.advance(progress::PARSING / 2.0)?;
    for warning in &scene.metadata.warnings {
        use WarningType::*;
        if matches!(warning.type_, TruncatedArray | MissingGeometryData | IndexClamped | BadBase64Content) {
            builder.warn("damage", None, format_args!("part of it is damaged ({})", warning.description));
        }
    }
    let curves = scene.nurbs_surfaces.len() + scene.nurbs_curves.len() + scene.line_curves.len();
    builder.warn_times(curves, "curve", None, "skipped a curve or a NURBS surface; export it as polygons");
    Ok(scene)
}

fn allocator(limit: Limit) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: limit.0.try_into().unwrap_or(usize::MAX), ..Default::default() }
}

impl Reader<'_, '_> {
    fn scene(mut self, scene: &ufbx::Scene) -> Result<Item, Cause> {
        let (mut stack, mut hidden) = (vec![(&*scene.root_node, 0, true)], Vec::new());
        let share = progress::PARSING / 2.0 / scene.nodes.len() as f32;
        let mut shows_any = false;
        while let Some((node, depth, is_shown)) = stack.pop() {
            self.builder.progress.advance(share)?;
            let (is_listed, is_shown) = (!node.is_root && !node.is_scale_helper, is_shown && node.visible);
            if is_listed {
                self.builder.note_node(&node.element.name, depth);
            }
            if let Some(camera) = &node.camera {
                self.mount(node, camera);
            }
            match &node.mesh {
                Some(mesh) if is_shown => self.place(node, mesh).map(|()| shows_any = true)?,
                Some(mesh) => hidden.push((node, mesh)),
                None => {}
            }
            for (index, child) in node.children.iter().enumerate().rev() {
                self.moves[number(&child.element)] |= self.moves[number(&node.element)];
                // Of several levels of detail, the first is the finest.
                let is_coarser = node.attrib_type == ElementType::LodGroup && index > 0;
                stack.push((child, depth + usize::from(is_listed), is_shown && !is_coarser));
            }
        }
        if !shows_any && !hidden.is_empty() {
            self.builder.warn("hidden", None, "every mesh is hidden, so all are shown");
            hidden.into_iter().try_for_each(|(node, mesh)| self.place(node, mesh))?;
        } else if !shows_any && !scene.bones.is_empty() {
            return Err("it holds a skeleton but no mesh; export it again with its skin".into());
        }
        Ok(self.builder.group(self.members))
    }

    fn mount(&mut self, node: &Node, camera: &ufbx::Camera) {
        let (angle, height) = (camera.field_of_view_deg.y as f32, camera.orthographic_size.y as f32);
        let lens = match camera.projection_mode {
            ufbx::ProjectionMode::Perspective => {
                (angle > 0.0 && angle < 180.0).then_some(Lens::Perspective(angle))
            }
            ufbx::ProjectionMode::Orthographic => height.is_normal().then_some(Lens::Parallel(height.abs())),
        };
        let (name, joint) = (text::printable(&node.element.name), number(&node.element));
        self.builder.rig.cameras.extend(lens.map(|fixture| Mount { name, joint, fixture }));
    }

    fn place(&mut self, node: &Node, mesh: &ufbx::Mesh) -> Result<(), Cause> {
        let (joint, is_skinned) = (number(&node.element), deformers::skin(mesh).is_some());
        let key = (
            number(&mesh.element),
            node.materials.iter().map(|material| number(&material.element)).collect(),
        );
        let item = match self.rigid.get(&key) {
            _ if is_skinned || self.morphs[joint] => self.object(node, mesh)?,
            Some(&known) => known,
            None => {
                let item = self.object(node, mesh)?;
                *self.rigid.entry(key).or_insert(item)
            }
        };
        if is_skinned {
            self.members.push((item, DAffine3::IDENTITY));
        } else if self.moves[joint] {
            self.builder.attach(joint, item, transform(&node.geometry_to_node));
        } else {
            self.members.push((item, transform(&node.geometry_to_world)));
        }
        Ok(())
    }

    fn object(&mut self, node: &Node, mesh: &ufbx::Mesh) -> Result<Item, Cause> {
        self.builder.check_room(mesh.num_triangles + mesh.num_line_faces + mesh.num_point_faces)?;
        let mut shapes = mesh::shapes(node, mesh, &mut self.palette, self.builder);
        let morphs = self.morphs[number(&node.element)];
        deformers::attach(&mut shapes, node, mesh, morphs, &mut self.spent)?;
        let item = self.builder.object(shapes, Trust::Mend)?;
        self.builder.name(item, &node.element.name);
        Ok(item)
    }
}
