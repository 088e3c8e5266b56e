//! How much some pieces hide, when they also hide one another.

use glam::{Vec3, Vec4, Vec4Swizzles, vec3};

/// Four ways to look, spread as a cube's diagonals are, but askew to the rows that things are set in.
pub(super) const SIGHTS: [Vec3; 4] =
    [vec3(0.66, 0.58, 0.48), vec3(-0.48, 0.58, 0.66), vec3(-0.66, 0.58, -0.48), vec3(0.48, 0.58, -0.66)];
/// About so many of each picture's points fall on a piece.
const HITS: f32 = 300.0;
/// A picture has at most so many points a side.
const SIDE: usize = u128::BITS as usize;

/// The triangle or the parallelogram on three corners.
#[derive(Clone, Copy)]
pub(super) struct Shard {
    pub corners: [Vec3; 3],
    pub is_triangle: bool,
    /// What shows from one side only hides half as much.
    pub is_one_sided: bool,
}

impl Shard {
    fn area(&self, unit: f32) -> f32 {
        let [a, b, c] = self.corners;
        let halvings = u8::from(self.is_triangle) + u8::from(self.is_one_sided);
        ((b - a) / unit).cross((c - a) / unit).length() / f32::from(1u8 << halvings)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cover {
    /// The area that would hide as much if none of it overlapped, in square units.
    pub area: f32,
    /// That, as a share of the pieces' own.
    pub share: f32,
}

/// Draws the pieces in small pictures, and counts the points that are covered more than once.
/// `unit` is a length of about their size.
pub(super) fn cover(shards: &[Shard], unit: f32, sights: &[Vec3]) -> Cover {
    let area: f32 = shards.iter().map(|shard| shard.area(unit)).sum();
    let reach = shards.iter().map(|shard| (shard.corners[0] / unit).length_squared()).fold(0.0, f32::max);
    let pitch = unit * (area / 2.0 / HITS).sqrt().max(2.0 * (reach.sqrt() + 1.0) / SIDE as f32);
    let picture = |sight: &Vec3| {
        let (across, down) = sight.normalize().any_orthonormal_pair();
        (Picture { rows: [[0; 2]; SIDE], hits: 0 }, [across / pitch, down / pitch])
    };
    let mut pictures: Vec<_> = sights.iter().map(picture).collect();
    for &Shard { corners: [a, b, c], is_triangle, is_one_sided } in shards {
        let outline = [a, b, if is_triangle { b } else { b + c - a }, c];
        let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(outline.map(|corner| corner[axis])));
        for (picture, axes) in &mut pictures {
            let [across, down] =
                axes.map(|axis| x * axis.x + y * axis.y + z * axis.z + (SIDE as f32 / 2.0 - 0.37));
            picture.draw(across, down, is_one_sided);
        }
    }
    let rows = pictures.iter().flat_map(|(picture, _)| picture.rows.as_flattened());
    let covered: u32 = rows.filter(|&&points| points != 0).map(|points| points.count_ones()).sum();
    let hits: u32 = pictures.iter().map(|(picture, _)| picture.hits).sum();
    let share = (covered + 1) as f32 / (hits + 1) as f32;
    Cover { area: area * share, share }
}

struct Picture {
    /// A bit for each point, from the front and from behind.
    rows: [[u128; 2]; SIDE],
    hits: u32,
}

impl Picture {
    /// `x` and `y` go round a convex outline.
    fn draw(&mut self, x: Vec4, y: Vec4, is_one_sided: bool) {
        let after = |along: f32| ((along + 1.0) as u8).min(SIDE as u8 - 1);
        let (top, bottom) = (after(y.min_element()), after(y.max_element()));
        if top == bottom {
            return;
        }
        let (next_y, run) = (y.yzwx(), x.yzwx() - x);
        let (slope, is_front) = (run / (next_y - y), run.dot(next_y + y) > 0.0);
        let sides = if is_one_sided { usize::from(is_front)..usize::from(is_front) + 1 } else { 0..2 };
        for row in top..bottom {
            let height = Vec4::splat(row.into());
            let (crosses, at) = (y.cmplt(height) ^ next_y.cmplt(height), x + (height - y) * slope);
            let left = after(Vec4::select(crosses, at, Vec4::MAX).min_element());
            let right = after(Vec4::select(crosses, at, Vec4::MIN).max_element()).max(left);
            for points in &mut self.rows[usize::from(row)][sides.clone()] {
                *points |= (1 << right) - (1 << left);
            }
            self.hits += u32::from(right - left) * sides.len() as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_hides_as_much_as_half_of_its_faces_whether_or_not_their_backs_show() {
        for is_one_sided in [false, true] {
            let face = |number: usize| {
                let [x, y, z] = [0, 1, 2].map(|step| Vec3::AXES[(number + step) % 3]);
                let corners = if number < 3 { [z, z + x, z + y] } else { [Vec3::ZERO, y, x] };
                Shard { corners, is_triangle: false, is_one_sided }
            };
            let Cover { area, .. } = cover(&std::array::from_fn::<_, 6, _>(face), 1.0, &SIGHTS);
            assert!((area - 3.0).abs() < 0.02, "{area}");
        }
    }
}
