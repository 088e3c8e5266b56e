//! Shapes that bend and morph.

use std::borrow::Cow;
use std::sync::Arc;

use super::limits;
use super::normals::Surface;
use crate::mesh::{Deformation, Deformer, Target};
use crate::model::rig::{Body, Bone, Stance};
use crate::{Mesh, Topology};

/// What moves a shape's vertices. A shape with bones must stand untransformed in the file's space.
pub(super) struct Flex {
    pub deformation: Deformation,
    pub bones: Arc<[Bone]>,
    /// The joint that holds its morph weights.
    pub joint: usize,
    /// Whether its bones mirror it, which would turn it inside out. The pipeline sees to a mirrored node.
    pub is_mirrored: bool,
}

/// The surface at rest and, if it moves, its body, which has yet to be given the mesh's number.
pub(super) fn mesh(surface: &Surface, flex: Option<Box<Flex>>, rest: &Stance) -> (Mesh, Option<Body>) {
    let Some(Flex { mut deformation, bones, joint, is_mirrored }) = flex.map(|flex| *flex) else {
        return (Mesh::new(&surface.geometry), None);
    };
    deformation.influences.iter_mut().for_each(|list| add_copies(list, surface));
    for Target { positions, normals, tangents } in &mut deformation.targets {
        [positions, normals, tangents].into_iter().for_each(|list| add_copies(list, surface));
    }
    let mut geometry = Cow::Borrowed(&surface.geometry);
    if is_mirrored && geometry.topology == Topology::Triangles {
        geometry.to_mut().indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
    }
    let deformer = Deformer::new(&geometry, &deformation).expect("the geometry is sound");
    let mesh = deformer.apply(&rest.matrices(&bones), rest.weights(joint));
    // Damaged bones or weights may send a vertex anywhere. The mesh then stays as it was bound.
    if !mesh.primitives().flatten().all(|corner| limits::is_sound(corner.into())) {
        return (Mesh::new(&surface.geometry), None);
    }
    (mesh, Some(Body { mesh: 0, bones, joint, deformer }))
}

/// Making normals may have copied some vertices.
fn add_copies<T: Copy>(list: &mut Vec<T>, surface: &Surface) {
    for &vertex in &surface.copies {
        list.extend(list.get(vertex as usize).copied());
    }
}
