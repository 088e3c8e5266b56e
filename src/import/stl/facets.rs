//! Joining the corners that coincide, which STL lists afresh for each facet.

use foldhash::HashMap;
use glam::{DVec3, Vec3};

use crate::import::shape::Shape;

/// Beyond this, text may tell corners apart that `f32` would join.
const FAR: f64 = 1e4;

/// What one section holds, or several in turn.
#[derive(Default)]
pub(super) struct Facets {
    pub shape: Shape,
    vertices: HashMap<[u32; 3], u32>,
    /// Corners are compared in `f32`, from here. If there is none, the first corner settles it.
    anchor: Option<DVec3>,
    /// The facets that were reversed, as the file has them.
    pub turned: Vec<[DVec3; 3]>,
    /// Each solid's name, and where its indices start.
    pub solids: Vec<(String, usize)>,
    /// The two spare bytes of each facet of a binary file.
    pub attributes: Vec<u16>,
    pub unsound: usize,
    /// Where in the file the first of those starts.
    pub first_unsound: Option<usize>,
}

impl Facets {
    /// For corners that are `f32` already.
    pub fn of_binary() -> Self {
        Self { anchor: Some(DVec3::ZERO), ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, stated_normal: DVec3, [a, b, c]: [DVec3; 3]) {
        // Stated normals are often junk, so only one that is squarely opposite turns a facet.
        let front = (b - a).cross(c - a);
        let along = stated_normal.dot(front);
        let is_turned = along < 0.0 && along < -0.9 * stated_normal.length() * front.length();
        self.turned.extend(is_turned.then_some([a, b, c]));
        for corner in if is_turned { [a, c, b] } else { [a, b, c] } {
            let vertex = self.vertex(corner);
            self.shape.indices.push(vertex);
        }
    }

    pub fn skip(&mut self, offset: usize) {
        self.unsound += 1;
        self.first_unsound.get_or_insert(offset);
    }

    pub fn append(&mut self, other: Self) {
        let before = self.shape.indices.len();
        let numbers: Vec<u32> = other.shape.positions.iter().map(|&corner| self.vertex(corner)).collect();
        self.shape.indices.extend(other.shape.indices.iter().map(|&index| numbers[index as usize]));
        self.solids.extend(other.solids.into_iter().map(|(name, start)| (name, before + start)));
        self.turned.extend(other.turned);
        self.attributes.extend(other.attributes);
        self.unsound += other.unsound;
        self.first_unsound = self.first_unsound.or(other.first_unsound);
    }

    #[inline]
    fn vertex(&mut self, corner: DVec3) -> u32 {
        let is_far = || corner.abs().max_element() > FAR;
        let anchor = *self.anchor.get_or_insert_with(|| if is_far() { corner } else { DVec3::ZERO });
        // Adding zero makes -0 into 0.
        let key = ((corner - anchor).as_vec3() + Vec3::ZERO).to_array().map(f32::to_bits);
        *self.vertices.entry(key).or_insert_with(|| {
            self.shape.positions.push(corner);
            self.shape.positions.len() as u32 - 1
        })
    }
}
