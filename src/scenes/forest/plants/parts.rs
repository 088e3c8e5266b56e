//! The meshes that plants are made of. Each grows along +Z and faces +Y, unless it stands on the ground.
//!
//! A colour's alpha says how much it turns in autumn.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3, vec3};
use rand::RngExt;

use super::Random;
use crate::frame::Colour;
use crate::mesh::Geometry;

/// Geometry in the making.
#[derive(Default)]
pub(super) struct Part(Geometry);

/// The shape and colour of a broad leaf.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub length: f32,
    pub width: f32,
    /// How many lobes or teeth a side has, and how deep they are cut.
    pub lobes: (f32, f32),
    /// Below 1 it is widest near the stalk, and above near the tip.
    pub taper: f32,
    pub colour: u32,
}

fn rgb(hex: u32) -> Vec3 {
    Colour::hex(hex).rgb()
}

impl Part {
    /// A grid whose `vertex` gives a position and a colour for each row and column.
    fn add_sheet(
        &mut self,
        [rows, columns]: [u32; 2],
        turns: bool,
        mut vertex: impl FnMut(u32, u32) -> (Vec3, Vec3),
    ) {
        let first = self.0.positions.len() as u32;
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let (position, colour) = vertex(row, column);
            let [red, green, blue, _] = Colour::from_rgb(colour).to_rgba8();
            self.0.positions.push(position);
            self.0.colours.push([red, green, blue, if turns { 255 } else { 0 }]);
            if row > 0 && column > 0 {
                let here = first + row * columns + column;
                self.0.indices.extend([
                    here - columns - 1,
                    here - 1,
                    here,
                    here - columns - 1,
                    here,
                    here - columns,
                ]);
            }
        }
    }

    /// A blade with a midrib, and side veins that run out to its lobes.
    pub fn leaf(Leaf { length, width, lobes: (lobes, cut), taper, colour }: Leaf) -> Self {
        const ACROSS: [f32; 9] = [-1.0, -0.7, -0.09, -0.03, 0.0, 0.03, 0.09, 0.7, 1.0];
        const ROWS: u32 = 57;
        let (mut leaf, blade) = (Self::default(), rgb(colour));
        leaf.add_sheet([ROWS, 9], true, |row, column| {
            let (along, across) = (row as f32 / (ROWS - 1) as f32, ACROSS[column as usize]);
            let lobe = (along * lobes * PI).sin().abs();
            let half =
                width / 2.0 * (PI * ((along - 0.1) / 0.9).max(0.0).powf(taper)).sin().max(0.0).powf(0.7);
            let out =
                (half * (1.0 - cut * (1.0 - lobe) * across.abs()) + 0.012 * length * (1.0 - along)) * across;
            let is_vein = across.abs() < 0.05 || (row % 8 == 4 && across.abs() < 1.0);
            let lift =
                0.3 * out.abs() - 0.22 * length * along * along - if is_vein { 0.004 * length } else { 0.0 };
            let colour =
                if is_vein { blade.lerp(rgb(0xc8d878), 0.4) } else { blade * (0.9 + 0.14 * across.abs()) };
            (vec3(out, lift, length * along + 0.55 * out.abs()), colour)
        });
        leaf
    }

    /// A shoot with needles all round, `flatness` of the way to lying in a plane.
    pub fn sprig(length: f32, needle: f32, flatness: f32, colour: u32, random: &mut Random) -> Self {
        const NEEDLES: u32 = 130;
        let mut sprig = Self::default();
        for number in 0..NEEDLES {
            let (along, round) = (number as f32 / NEEDLES as f32, number as f32 * 2.4);
            let way = vec3(round.cos(), round.sin() * (1.0 - flatness), 0.55 + along * along).normalize();
            let side = way.cross(Vec3::Y + 0.6 * scatter(random)).normalize() * 0.055 * needle;
            let colour =
                rgb(colour).lerp(rgb(0x86a84c), 0.45 * along * along) * random.random_range(0.9..1.1);
            sprig.add_sheet([3, 3], false, |row, column| {
                let (out, wide) = [(0.0, 0.7), (0.7, 1.0), (1.0, 0.15)][row as usize];
                (Vec3::Z * length * along + way * needle * out + side * wide * (column as f32 - 1.0), colour)
            });
        }
        sprig.add_limb(
            [Vec3::ZERO, Vec3::Z * length / 2.0, Vec3::Z * length],
            [0.003, 0.001],
            0x6a5238,
            random,
        );
        sprig
    }

    /// A tapering limb along a curve from the first point to the last, drawn toward the one between.
    pub fn add_limb(
        &mut self,
        [from, pull, to]: [Vec3; 3],
        [thick, thin]: [f32; 2],
        bark: u32,
        random: &mut Random,
    ) {
        let (rings, sides) = if thick > 0.15 {
            (48, 18)
        } else if thick > 0.025 {
            (8, 7)
        } else {
            (3, 4)
        };
        let grooves: Vec<f32> = (0..sides).map(|_| random.random_range(-1.0..1.0)).collect();
        let (mut ring, is_pale) = (Vec::new(), rgb(bark).min_element() > 0.6);
        let start = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize());
        self.add_sheet([rings + 1, sides + 1], false, |row, column| {
            if column == 0 {
                ring = grooves.iter().map(|groove| 0.6 * groove + random.random_range(-0.5..0.5)).collect();
            }
            let (t, rough) = (row as f32 / rings as f32, ring[(column % sides) as usize]);
            let way = (pull - from).lerp(to - pull, t).normalize();
            let angle = -TAU * column as f32 / sides as f32;
            let out =
                Quat::from_rotation_arc(start * Vec3::Z, way) * start * vec3(angle.cos(), angle.sin(), 0.0);
            let radius =
                (thick + (thin - thick) * t + 0.6 * thick * (1.0 - t).powi(24)) * (1.0 + 0.07 * rough);
            let shade = if is_pale && rough < -0.55 {
                0.3
            } else if is_pale {
                1.0
            } else {
                1.0 + 0.28 * rough
            };
            (from.lerp(pull, t).lerp(pull.lerp(to, t), t) + out * radius, rgb(bark) * shade)
        });
    }

    /// Blades of grass that stand round a point, some with a flower.
    pub fn tuft(flower: Option<u32>, random: &mut Random) -> Self {
        let mut tuft = Self::default();
        for number in 0..44 {
            let (foot, height) = (scatter(random).with_y(0.0) * 0.3, random.random_range(0.22..0.5));
            let (bend, side) =
                (foot * 0.9 + scatter(random).with_y(0.0) * 0.15, scatter(random).with_y(0.0).normalize());
            let tip = rgb(0x7c9c3c).lerp(rgb(0xb8b060), random.random());
            tuft.add_sheet([5, 2], false, |row, column| {
                let t = row as f32 / 4.0;
                let across = side * (column as f32 - 0.5) * 0.016 * (1.05 - t * t);
                (foot + Vec3::Y * height * t + bend * t * t + across, rgb(0x5c8030).lerp(tip, t))
            });
            if let Some(petals) = flower.filter(|_| number < 7) {
                tuft.add_sheet([3, 15], false, |row, column| {
                    let (angle, reach) = (
                        TAU * column as f32 / 14.0,
                        [0.0, 0.008, 0.02 + 0.014 * (column % 2) as f32][row as usize],
                    );
                    let place = foot + bend + Vec3::Y * height + vec3(angle.cos(), 0.3, angle.sin()) * reach;
                    (place, rgb(if row == 0 { 0xe0a820 } else { petals }))
                });
            }
        }
        tuft
    }

    /// Arching fronds round a point.
    pub fn fern(random: &mut Random) -> Self {
        let mut fern = Self::default();
        for frond in 0..8 {
            let (turn, length) = (Quat::from_rotation_y(frond as f32 * 2.4), random.random_range(0.6..1.0));
            let colour = rgb(0x5c9438) * random.random_range(0.85..1.15);
            fern.add_sheet([41, 3], true, |row, column| {
                let t = row as f32 / 40.0;
                let half = 0.15 * (PI * t.powf(0.75)).sin().max(0.0) * if row % 2 == 0 { 0.1 } else { 1.0 };
                let out = half * (column as f32 - 1.0);
                (
                    turn * vec3(out, 1.6 * t - 1.15 * t * t - 0.2 * out.abs(), t * (0.5 + 0.5 * t)) * length,
                    colour,
                )
            });
        }
        fern
    }

    /// The geometry, with smooth normals.
    pub fn finished(self) -> Geometry {
        let mut normals = vec![Vec3::ZERO; self.0.positions.len()];
        for corners in self.0.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| self.0.positions[corner as usize]);
            corners.iter().for_each(|&corner| normals[corner as usize] += (b - a).cross(c - a));
        }
        Geometry { normals: normals.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect(), ..self.0 }
    }
}

/// A point of the cube from -1 to 1.
pub(super) fn scatter(random: &mut Random) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.random_range(-1.0..1.0)))
}
