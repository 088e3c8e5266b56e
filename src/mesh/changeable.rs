//! Meshes whose vertices change between frames.

use std::ops::Deref;

use super::cluster::Order;
use super::clustered::Mesh;
use super::geometry::{Geometry, GeometryError};
use crate::lanes::LANES;

/// A [`Mesh`] that takes new values for its vertices, far faster than a new one is made. It is used
/// wherever a mesh is borrowed.
///
/// ```
/// use zview::mesh::ChangeableMesh;
///
/// let mut ball = zview::shapes::sphere(8);
/// let mut mesh = ChangeableMesh::new(&ball)?;
/// ball.positions.iter_mut().for_each(|position| position.y *= 3.0);
/// mesh.update(&ball)?;
/// assert_eq!(mesh.bounds().max.y, 3.0);
/// # Ok::<(), zview::mesh::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChangeableMesh {
    mesh: Mesh,
    sources: Vec<[u32; LANES]>,
    vertices: usize,
    /// How many of them the indices reach.
    reached: usize,
}

impl ChangeableMesh {
    /// Prepares geometry, as [`Mesh::try_new`] does.
    pub fn new(geometry: &Geometry) -> Result<Self, GeometryError> {
        let (mesh, sources) = Mesh::with_sources(geometry, Order::Spatial)?;
        Ok(Self { mesh, sources, vertices: geometry.positions.len(), reached: geometry.check_indices()? })
    }

    /// Takes all but the indices and the topology anew. There must be as many positions as before.
    /// From then on, faces that are culled are dropped one by one, and no longer a cluster at a time.
    pub fn update(&mut self, geometry: &Geometry) -> Result<(), GeometryError> {
        let (found, needed) = (geometry.positions.len(), self.vertices);
        if found != needed {
            return Err(GeometryError::WrongLength { list: "positions", found, needed });
        }
        geometry.check_lists(self.reached)?;
        self.mesh.fill(&self.sources, geometry);
        self.mesh.refit();
        Ok(())
    }
}

impl Deref for ChangeableMesh {
    type Target = Mesh;

    fn deref(&self) -> &Mesh {
        &self.mesh
    }
}
