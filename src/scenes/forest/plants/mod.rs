//! The kinds of plant. Each stores a few thousand triangles, and stands for millions.

mod parts;
mod trees;

use glam::{DAffine3, Mat3, Vec3};
use rand::RngExt;
use rand::seq::IndexedRandom;

use self::parts::{Leaf, Part, scatter};
use self::trees::Build;
use crate::mesh::Mesh;
use crate::model::{Child, Model, Placement};

pub(super) type Random = rand::rngs::Xoshiro256PlusPlus;

const OAK: (Leaf, Build) = (
    Leaf { length: 0.17, width: 0.115, lobes: (7.0, 0.42), taper: 1.25, colour: 0x507832 },
    Build {
        height: 18.0,
        crown: [6.3, 5.4],
        clumps: 17,
        clump_size: 1.25,
        trunk_radius: 0.45,
        bark: 0x66543f,
    },
);
const BEECH: (Leaf, Build) = (
    Leaf { length: 0.16, width: 0.105, lobes: (7.0, 0.06), taper: 0.9, colour: 0x628a34 },
    Build {
        height: 23.0,
        crown: [5.2, 7.2],
        clumps: 19,
        clump_size: 1.15,
        trunk_radius: 0.38,
        bark: 0x807a6c,
    },
);
const BIRCH: (Leaf, Build) = (
    Leaf { length: 0.15, width: 0.115, lobes: (28.0, 0.14), taper: 0.62, colour: 0x8aa63a },
    Build {
        height: 19.0,
        crown: [3.3, 6.2],
        clumps: 20,
        clump_size: 0.8,
        trunk_radius: 0.19,
        bark: 0xe6e2d4,
    },
);
const PINE: Build = Build {
    height: 24.0,
    crown: [4.4, 3.8],
    clumps: 13,
    clump_size: 1.05,
    trunk_radius: 0.33,
    bark: 0x96603c,
};
const SHRUB: Build =
    Build { height: 2.9, crown: [1.9, 1.9], clumps: 5, clump_size: 0.7, trunk_radius: 0.05, bark: 0x66543f };
/// How many trees of each kind are grown. Turning and scaling them does the rest.
const INDIVIDUALS: usize = 3;
/// Undergrowth comes in rounds of this radius.
const FLOOR_RADIUS: f32 = 9.5;

/// Where plants are grown.
pub(super) struct Nursery<'a> {
    pub model: &'a mut Model,
    pub material: usize,
    pub random: Random,
}

pub(super) struct Plant {
    pub child: Child,
    /// Balls that make up its crown, each as a centre and a radius.
    pub crown: Vec<(Vec3, f32)>,
}

pub(super) struct Plants {
    /// Oak, beech, birch, pine and spruce.
    trees: [[Plant; INDIVIDUALS]; 5],
    shrubs: [Plant; 3],
    meadows: [Child; 4],
    ferns: [Child; 2],
}

impl Plants {
    pub fn new(nursery: &mut Nursery) -> Self {
        let clumps = [OAK, BEECH, BIRCH].map(|(leaf, _)| {
            let leaf = nursery.mesh(Part::leaf(leaf)).child;
            let twig = nursery.shoot(leaf, 8, 0.5, 0.1, 0.42);
            let spray = nursery.shoot(twig, 9, 1.05, 0.15, 0.42);
            nursery.clump(spray, 11)
        });
        let [long, short] = [(0.2, 0.1, 0.0, 0x47703c), (0.24, 0.05, 0.55, 0x2f5a38)].map(
            |(length, needle, flatness, colour)| {
                let sprig = Part::sprig(length, needle, flatness, colour, &mut nursery.random);
                nursery.mesh(sprig).child
            },
        );
        let twig = nursery.shoot(long, 3, 0.3, 0.0, 0.45);
        let spray = nursery.shoot(twig, 7, 1.0, 0.1, 0.4);
        let needles = nursery.clump(spray, 9);
        let frond = nursery.shoot(short, 13, 0.95, 0.2, 0.22);
        let bough = nursery.shoot(frond, 13, 2.6, 0.45, 0.25);

        let mut grow = |clump, build| std::array::from_fn(|_| nursery.crowned_tree(clump, build));
        let [oak, beech, birch, pine] =
            [(clumps[0], OAK.1), (clumps[1], BEECH.1), (clumps[2], BIRCH.1), (needles, PINE)]
                .map(|(clump, build)| grow(clump, build));
        let spruce = [(23.0, 4.3), (27.0, 4.7), (30.0, 4.6)]
            .map(|(height, radius)| nursery.spruce(bough, 3.0, height, radius));
        Self {
            trees: [oak, beech, birch, pine, spruce],
            shrubs: clumps.map(|clump| nursery.crowned_tree(clump, SHRUB)),
            meadows: [0xf4f0e4, 0xf0cc30, 0x9070d0, 0xf4f0e4].map(|petals| {
                let [plain, flowering] =
                    [None, Some(petals)].map(|flower| Part::tuft(flower, &mut nursery.random));
                let tufts = [plain, flowering].map(|tuft| nursery.mesh(tuft).child);
                let sward = nursery.strewn(&[tufts[0], tufts[0], tufts[1]], 14, 1.9);
                nursery.strewn(&[sward], 22, FLOOR_RADIUS)
            }),
            ferns: [0; 2].map(|_| {
                let fern = Part::fern(&mut nursery.random);
                let fern = nursery.mesh(fern).child;
                let bed = nursery.strewn(&[fern], 6, 1.8);
                nursery.strewn(&[bed], 6, FLOOR_RADIUS)
            }),
        }
    }

    /// A tree of a mixture. Places with a like `grove`, from about -1 to 1, have like trees.
    pub fn tree(&self, mixture: usize, grove: f32, random: &mut Random) -> &Plant {
        const KINDS: [[usize; 7]; 3] = [[2, 0, 0, 0, 1, 1, 2], [4, 4, 3, 1, 0, 2, 2], [3, 3, 4, 4, 4, 4, 2]];
        let kind = KINDS[mixture][((grove * 3.6 + 3.5).max(0.0) as usize).min(6)];
        one_of(&self.trees[kind], random)
    }

    pub fn shrub(&self, random: &mut Random) -> &Plant {
        one_of(&self.shrubs, random)
    }

    pub fn floor(&self, is_wooded: bool, random: &mut Random) -> Child {
        *one_of(if is_wooded { &self.ferns } else { &self.meadows }, random)
    }
}

fn one_of<'a, T>(all: &'a [T], random: &mut Random) -> &'a T {
    all.choose(random).expect("there are some")
}

impl Nursery<'_> {
    fn mesh(&mut self, part: Part) -> Placement {
        self.model.add_mesh(Mesh::new(&part.finished()), self.material).at(DAffine3::IDENTITY)
    }

    /// So many things, spread over a round of the ground.
    fn strewn(&mut self, things: &[Child], count: u32, radius: f32) -> Child {
        let place = |number: u32| {
            let (out, round) = (((number as f32 + 0.5) / count as f32).sqrt(), number as f32 * 2.4);
            let foot =
                Vec3::new(round.cos(), 0.0, round.sin()) * out + 0.15 * scatter(&mut self.random).with_y(0.0);
            let (way, size) = (scatter(&mut self.random).with_y(0.0), self.random.random_range(0.75..1.3));
            one_of(things, &mut self.random).at(pointing(foot * radius, way, Vec3::Y, size))
        };
        let placements: Vec<_> = (0..count).map(place).collect();
        self.model.add_node(placements)
    }
}

/// Puts a part at `foot`, growing along `way` and facing as nearly toward `face` as it then can.
fn pointing(foot: Vec3, way: Vec3, face: Vec3, size: f32) -> DAffine3 {
    let along = way.normalize_or(Vec3::Z);
    let side = face.cross(along).normalize_or(along.any_orthonormal_vector());
    DAffine3::from_mat3_translation(
        (Mat3::from_cols(side, along.cross(side), along) * size).as_dmat3(),
        foot.into(),
    )
}
