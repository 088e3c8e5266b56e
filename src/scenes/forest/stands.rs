//! What grows on a plot. A few dozen stands are planted once, and each is then placed on thousands of plots.
//!
//! A plot's four corners are each wooded or open. There is a stand for every combination, so woods run on from
//! plot to plot and their edges curve.

use glam::{DAffine3, DQuat, DVec3, FloatExt, Vec2, Vec3Swizzles};
use rand::RngExt;

use super::land::PLOT;
use super::light::SUN_SLOPE;
use super::noise::Noise;
use super::plants::{Nursery, Plant, Plants};
use crate::model::{Child, Placement};

/// Broadleaf, mixed and conifer.
pub(super) const MIXTURES: usize = 3;
/// Each mixture has fourteen edges, five deep woods and two pastures.
const PER_MIXTURE: usize = 21;
/// The last is bare.
pub(super) const KINDS: usize = MIXTURES * PER_MIXTURE + 1;
/// How many trees stand along a side of a plot.
const TREES_ACROSS: usize = 15;
/// How many texels of a canopy's map do.
pub(super) const TEXELS: usize = 128;
/// Over so many metres, a canopy fades to what its neighbour has too,
const BORDER: f32 = 5.0;
/// which in a wood is leaves and shade of about the usual heights.
const BORDER_TOP: f32 = 15.0;
const BORDER_SHADE: f32 = 18.0;
/// Its character changes about so many times along a side.
const BORDER_TREES: i32 = 16;

/// Which stand a plot has.
#[derive(Clone, Copy)]
pub(super) struct Kind(pub usize);

impl Kind {
    /// A `chance` from 0 to 1 picks among stands that are alike.
    pub fn new(is_wooded: [bool; 4], is_mild: bool, mixture: usize, chance: f32) -> Self {
        let own = match is_wooded.iter().rev().fold(0, |bits, &is_wooded| bits << 1 | usize::from(is_wooded))
        {
            0 if !is_mild => return Self(KINDS - 1),
            0 => 19 + (chance * 2.0) as usize,
            15 => 14 + (chance * 5.0) as usize,
            edge => edge - 1,
        };
        Self(mixture * PER_MIXTURE + own)
    }

    /// From 0 in the open to 1 in the woods, at a place in the plot from 0 to 1.
    fn woodedness(self, place: Vec2) -> f32 {
        let bits = match self.0 % PER_MIXTURE {
            _ if self.0 == KINDS - 1 => 0,
            edge @ ..14 => edge + 1,
            14..19 => 15,
            _ => 0,
        };
        let row = |first: usize| {
            (bits >> first & 1) as f32 * (1.0 - place.x) + (bits >> (first + 1) & 1) as f32 * place.x
        };
        row(0) * (1.0 - place.y) + row(2) * place.y
    }
}

/// A stand as it is seen from above.
#[derive(Clone, Copy, Default)]
pub(super) struct Canopy {
    /// The height of the leaves.
    pub top: f32,
    /// Below this height, they keep off the sun.
    pub shade: f32,
    /// From 0 to 1, and the same all over one tree.
    pub character: f32,
}

pub(super) struct Stand {
    /// What stands on the plot's near triangle, and on its far one.
    pub halves: [Child; 2],
    pub canopy: Vec<Canopy>,
}

impl Stand {
    pub fn new(kind: Kind, plants: &Plants, nursery: &mut Nursery) -> Self {
        let mut canopy = vec![Canopy::default(); TEXELS * TEXELS];
        if kind.0 == KINDS - 1 {
            agree_at_border(&mut canopy, kind);
            return Self { halves: [Child::NOTHING; 2], canopy };
        }
        let (noise, mixture) = (Noise::new(nursery.random.random(), 0), kind.0 / PER_MIXTURE);
        let mut halves: [Vec<Placement>; 2] = Default::default();
        for spot in 0..TREES_ACROSS * TREES_ACROSS {
            let random = &mut nursery.random;
            let cell = Vec2::new((spot % TREES_ACROSS) as f32, (spot / TREES_ACROSS) as f32);
            let place = (cell + Vec2::new(random.random(), random.random())) / TREES_ACROSS as f32;
            let [gaps, age, grove] = [0.0, 40.0, 80.0].map(|apart| noise.at(place * 3.3 + apart));
            let woodedness = kind.woodedness(place);
            let depth = woodedness - 0.55 + 0.3 * gaps;
            let is_tree = if depth > 0.0 {
                random.random_bool(0.94)
            } else {
                woodedness == 0.0 && gaps > 0.3 && random.random_bool(0.14)
            };
            let (plant, size) = if is_tree {
                let size =
                    (0.97 + 0.22 * age + random.random_range(-0.2..0.2)) * (0.8 + depth.abs()).min(1.0);
                (plants.tree(mixture, grove + random.random_range(-0.55..0.55), random), size)
            } else if random.random_bool(if depth > -0.2 { 0.5 } else { 0.025 }) {
                (plants.shrub(random), random.random_range(0.7..1.7))
            } else {
                continue;
            };
            let lean = DQuat::from_rotation_x(random.random_range(0.0..0.06));
            let turn = DQuat::from_rotation_y(random.random_range(0.0..std::f64::consts::TAU)) * lean;
            let foot = (place * PLOT).extend(0.0).xzy().into();
            let half = &mut halves[usize::from(place.element_sum() > 1.0)];
            half.push(plant.child.at(DAffine3::from_scale_rotation_translation(
                DVec3::splat(size.into()),
                turn,
                foot,
            )));
            add_crown(&mut canopy, kind, plant, &half[half.len() - 1].parent_from_child, random.random());
        }
        for spot in 0..64 {
            let place = (Vec2::new((spot % 8) as f32, (spot / 8) as f32) + 0.5) / 8.0;
            let floor = plants.floor(kind.woodedness(place) > 0.5, &mut nursery.random);
            let turn = DQuat::from_rotation_y(nursery.random.random_range(0.0..std::f64::consts::TAU));
            let place_it = DAffine3::from_rotation_translation(turn, (place * PLOT).extend(0.0).xzy().into());
            halves[usize::from(place.element_sum() > 1.0)].push(floor.at(place_it));
        }
        cast_shade(&mut canopy, kind);
        agree_at_border(&mut canopy, kind);
        Self { halves: halves.map(|half| nursery.model.add_node(half)), canopy }
    }
}

/// The map wraps round, since within a wood what hangs over from a neighbour is much the same.
fn add_crown(canopy: &mut [Canopy], kind: Kind, plant: &Plant, plot_from_plant: &DAffine3, character: f32) {
    let (per_metre, size) = (TEXELS as f32 / PLOT, plot_from_plant.y_axis.length() as f32);
    for &(centre, radius) in &plant.crown {
        let (centre, radius) = (plot_from_plant.transform_point3(centre.into()).as_vec3(), radius * size);
        let [low, high] =
            [-radius, radius].map(|reach| ((centre.xz() + reach) * per_metre).floor().as_ivec2());
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let apart = ((Vec2::new(x as f32, y as f32) + 0.5) / per_metre).distance_squared(centre.xz());
            let top = centre.y + (radius * radius - apart).sqrt();
            let texel = &mut canopy[y as usize % TEXELS * TEXELS + x as usize % TEXELS];
            let place = Vec2::new(x as f32, y as f32) / TEXELS as f32;
            if top > texel.top && (place.floor() == Vec2::ZERO || kind.woodedness(place.fract_gl()) > 0.55) {
                (texel.top, texel.character) = (top, character);
            }
        }
    }
}

/// The sun shines along the rows.
fn cast_shade(canopy: &mut [Canopy], kind: Kind) {
    let fall = SUN_SLOPE * PLOT / TEXELS as f32;
    for (y, row) in canopy.chunks_mut(TEXELS).enumerate() {
        let from_beyond = row.iter().fold(0.0, |shade, texel| texel.top.max(shade - fall));
        let is_wood_beyond = kind.woodedness(Vec2::new(0.0, y as f32 / TEXELS as f32)) > 0.55;
        let (mut shade, mut character) = (if is_wood_beyond { from_beyond } else { 0.0 }, 0.5);
        for texel in row {
            shade = texel.top.max(shade - fall);
            character = if texel.top > 0.0 { texel.character } else { character };
            (texel.shade, texel.character) = (shade, character);
        }
    }
}

/// Crowns hang over a plot's border, and are lit there by the neighbour's map, so the two must not differ.
/// All that they both know is how wooded the border is.
fn agree_at_border(canopy: &mut [Canopy], kind: Kind) {
    let characters = Noise::new(0, 0).repeating(BORDER_TREES);
    for (index, texel) in canopy.iter_mut().enumerate() {
        let place = Vec2::new((index % TEXELS) as f32, (index / TEXELS) as f32) / (TEXELS - 1) as f32;
        let share = 1.0 - (place.min(1.0 - place).min_element() * PLOT).smoothstep(0.0, BORDER);
        if share > 0.0 {
            let wood = kind.woodedness(place).smoothstep(0.45, 0.65);
            let character = (0.5 + 0.4 * characters.at(place * BORDER_TREES as f32)).clamp(0.0, 1.0);
            texel.top += (wood * BORDER_TOP - texel.top) * share;
            texel.shade += (wood * BORDER_SHADE - texel.shade) * share;
            texel.character += (character - texel.character) * share;
        }
    }
}
