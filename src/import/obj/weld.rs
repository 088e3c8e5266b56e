//! Making one vertex of the corners that are alike.

/// Which of the file's positions, uvs and normals, counted from 0.
pub(super) type Corner = [u32; 3];
pub(super) const ABSENT: u32 = u32::MAX;

/// How many vertices a corner is compared with. Missing its twin costs only a little memory, while a
/// full search would take the square of the flat faces that meet at a point.
const REACH: usize = 12;

/// A hash table whose hash is the position's number, so that it is walked in nearly the file's order.
#[derive(Default)]
pub(super) struct Welder {
    pub vertices: Vec<Corner>,
    /// The last vertex in each slot, and for each vertex the one before it there.
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl Welder {
    fn with_capacity(vertices: usize) -> Self {
        Self {
            vertices: Vec::with_capacity(vertices),
            latest: vec![ABSENT; vertices.next_power_of_two()],
            earlier: Vec::with_capacity(vertices),
        }
    }

    /// The number of a corner's vertex, which is added if it is new.
    #[inline(always)]
    pub fn vertex(&mut self, corner: Corner) -> u32 {
        let mut vertex = self.latest.get(self.slot(corner)).copied().unwrap_or(ABSENT);
        for _ in 0..REACH {
            match self.vertices.get(vertex as usize) {
                Some(&known) if known == corner => return vertex,
                Some(_) => vertex = self.earlier[vertex as usize],
                None => break,
            }
        }
        if self.vertices.len() == self.latest.len() {
            self.grow();
        }
        self.add(corner)
    }

    #[inline]
    fn slot(&self, [position, ..]: Corner) -> usize {
        position as usize & self.latest.len().wrapping_sub(1)
    }

    #[inline]
    fn add(&mut self, corner: Corner) -> u32 {
        let (slot, vertex) = (self.slot(corner), self.vertices.len() as u32);
        self.earlier.push(std::mem::replace(&mut self.latest[slot], vertex));
        self.vertices.push(corner);
        vertex
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_capacity(4 * self.vertices.len().max(1)));
        old.vertices.into_iter().for_each(|corner| _ = self.add(corner));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_keep_their_values_and_twins_share_a_vertex() {
        let corners: Vec<Corner> = (0..6000).map(|n| [n * 7 % 1000, n % 3, ABSENT]).collect();
        let mut welder = Welder::default();
        let numbers: Vec<u32> = corners.iter().map(|&corner| welder.vertex(corner)).collect();
        let vertices = welder.vertices;
        assert_eq!(vertices.len(), 3000);
        assert!(numbers.iter().map(|&number| vertices[number as usize]).eq(corners));
    }
}
