//! Plain lists of vertices and indices.

use glam::{Vec2, Vec3, Vec4};

/// What a mesh's indices describe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Three indices each. Counter-clockwise is the front.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// How many indices one primitive takes.
    pub const fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Plain indexed geometry, to fill in and turn into a [`Mesh`](crate::Mesh).
///
/// Every list of values is either empty or has a value for every vertex that is used.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    /// What `indices` describe.
    pub topology: Topology,
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Which way the surface faces at each vertex.
    pub normals: Vec<Vec3>,
    /// Texture coordinates.
    pub uvs: Vec<Vec2>,
    /// Red, green, blue and straight alpha, as displayed.
    pub colours: Vec<[u8; 4]>,
    /// How strongly each of a scan's points reflected, from 0 to 255. What is missing is 0.
    pub intensities: Vec<u8>,
    /// Further sets of texture coordinates, for maps that are laid out another way.
    pub more_uvs: Vec<Vec<Vec2>>,
    /// The way that `u` grows along the surface, for normal maps. `w` is -1 where the map is mirrored, and otherwise 1.
    pub tangents: Vec<Vec4>,
    /// Floats of your own, each as a list with one for every vertex. See [`add_attribute`](Self::add_attribute).
    pub attributes: Vec<Vec<f32>>,
    /// The vertices of each primitive in turn. If there are none, the vertices are taken in order.
    /// Any left over at the end are ignored.
    pub indices: Vec<u32>,
}

/// Why geometry cannot become a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// An index is past the end of the positions.
    #[error("index {index} is past the last of {positions} positions")]
    NoSuchVertex {
        /// The greatest index.
        index: u32,
        /// How many positions there are.
        positions: usize,
    },
    /// A list has too few values, or a different number than a changeable mesh was made with.
    #[error("there are {found} {list}, where {needed} are needed")]
    WrongLength {
        /// The field's name.
        list: &'static str,
        /// How long it is.
        found: usize,
        /// How long it should be.
        needed: usize,
    },
}

impl Geometry {
    /// Adds a value of your own to each vertex, and gives the number that a shader reads it by.
    ///
    /// ```
    /// let mut ball = zview::shapes::sphere(8);
    /// let heat = ball.add_attribute(ball.positions.clone().iter().map(|position| [position.y]));
    /// let wind = ball.add_attribute(ball.normals.clone());
    /// assert_eq!((heat, wind, ball.attributes.len()), (0, 1, 4));
    /// ```
    pub fn add_attribute<const N: usize>(
        &mut self,
        values: impl IntoIterator<Item: Into<[f32; N]>>,
    ) -> usize {
        let (first, values): (_, Vec<[f32; N]>) =
            (self.attributes.len(), values.into_iter().map(Into::into).collect());
        self.attributes.extend((0..N).map(|part| values.iter().map(|value| value[part]).collect()));
        first
    }

    /// Adds a copy of a vertex, and gives its number.
    #[cfg(feature = "import")]
    pub(crate) fn copy_vertex(&mut self, vertex: usize) -> u32 {
        fn copy<T: Copy>(list: &mut Vec<T>, vertex: usize) {
            list.extend(list.get(vertex).copied());
        }
        copy(&mut self.positions, vertex);
        copy(&mut self.normals, vertex);
        copy(&mut self.uvs, vertex);
        copy(&mut self.colours, vertex);
        copy(&mut self.intensities, vertex);
        copy(&mut self.tangents, vertex);
        self.more_uvs.iter_mut().for_each(|uvs| copy(uvs, vertex));
        self.attributes.iter_mut().for_each(|values| copy(values, vertex));
        self.positions.len() as u32 - 1
    }

    /// A primitive's vertices. Lines and points repeat their first.
    #[inline(always)]
    pub(super) fn corners(&self, primitive: u32) -> [u32; 3] {
        let count = self.topology.corners();
        let vertex = |corner: usize| {
            let place = primitive as usize * count + if corner < count { corner } else { 0 };
            if self.indices.is_empty() { place as u32 } else { self.indices[place] }
        };
        [vertex(0), vertex(1), vertex(2)]
    }

    pub(super) fn primitive_count(&self) -> usize {
        (if self.indices.is_empty() { self.positions.len() } else { self.indices.len() })
            / self.topology.corners()
    }

    /// How many vertices the indices reach.
    pub(super) fn check_indices(&self) -> Result<usize, GeometryError> {
        let positions = self.positions.len();
        match self.indices.iter().copied().reduce(u32::max) {
            Some(index) if index as usize >= positions => {
                Err(GeometryError::NoSuchVertex { index, positions })
            }
            greatest => Ok(greatest.map_or(positions, |index| index as usize + 1)),
        }
    }

    /// Checks that each list is either empty or has so many values.
    pub(super) fn check_lists(&self, needed: usize) -> Result<(), GeometryError> {
        let lists = [
            ("normals", self.normals.len()),
            ("uvs", self.uvs.len()),
            ("colours", self.colours.len()),
            ("tangents", self.tangents.len()),
        ];
        let attributes = self.attributes.iter().map(|values| ("attributes", values.len()));
        let short = lists
            .into_iter()
            .chain(self.more_uvs.iter().map(|uvs| ("more_uvs", uvs.len())))
            .filter(|&(_, found)| found > 0)
            .chain(attributes)
            .find(|&(_, found)| found < needed);
        short.map_or(Ok(()), |(list, found)| Err(GeometryError::WrongLength { list, found, needed }))
    }
}
