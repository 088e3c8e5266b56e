//! Trees, as nodes that each place the one below a dozen times: leaf, twig, spray, clump and crown.

use glam::{Vec3, vec3};
use rand::RngExt;

use super::parts::{Part, scatter};
use super::{Nursery, Plant, pointing};
use crate::model::Child;

/// The golden angle, which spreads things evenly round an axis.
const TURN: f32 = 2.399_963;
const CLUMP_RADIUS: f32 = 1.55;

/// The build of a tree whose crown is made of clumps.
#[derive(Clone, Copy)]
pub struct Build {
    pub height: f32,
    /// Half of the crown's width, and of its height.
    pub crown: [f32; 2],
    pub clumps: u32,
    pub clump_size: f32,
    pub trunk_radius: f32,
    pub bark: u32,
}

impl Nursery<'_> {
    /// A stem along +Z with `count` of something on alternate sides, smaller by `taper` toward the tip.
    pub fn shoot(&mut self, on_it: Child, count: u32, length: f32, taper: f32, ruffle: f32) -> Child {
        let curve = [Vec3::ZERO, vec3(0.0, 0.06, 0.5) * length, vec3(0.0, -0.08, 1.0) * length];
        let mut stem = Part::default();
        stem.add_limb(curve, [0.008 * length, 0.003 * length], 0x5c4a36, &mut self.random);
        let mut parts = vec![self.mesh(stem)];
        for number in 1..=count {
            let t = 0.12 + 0.88 * number as f32 / count as f32;
            let side = if number == count { 0.0 } else { (number % 2) as f32 * 2.0 - 1.0 };
            let way = vec3(side * (1.3 - 0.6 * t), 0.0, 1.0).normalize() + ruffle * scatter(&mut self.random);
            let face = Vec3::Y + 1.3 * ruffle * scatter(&mut self.random);
            let size = (1.0 - taper * t) * self.random.random_range(0.85..1.15);
            parts.push(on_it.at(pointing(
                curve[0].lerp(curve[1], t).lerp(curve[1].lerp(curve[2], t), t),
                way,
                face,
                size,
            )));
        }
        self.model.add_node(parts)
    }

    /// A dome of sprays that faces +Y.
    pub fn clump(&mut self, spray: Child, count: u32) -> Child {
        let place = |number: u32| {
            let (rise, round) = (0.05 + 0.9 * (number as f32 / count as f32).powf(1.3), number as f32 * TURN);
            let way = vec3(round.cos(), 0.0, round.sin()) * (1.0 - rise * rise).sqrt() + Vec3::Y * rise;
            let way = (way + 0.15 * scatter(&mut self.random)).normalize();
            spray.at(pointing(
                way * 0.2,
                way.with_y(way.y * 0.8),
                Vec3::Y,
                self.random.random_range(0.85..1.15),
            ))
        };
        let sprays: Vec<_> = (0..count).map(place).collect();
        self.model.add_node(sprays)
    }

    /// A trunk, and a limb to each clump.
    pub fn crowned_tree(&mut self, clump: Child, build: Build) -> Plant {
        let Build { height, crown: [wide, tall], clumps, clump_size, trunk_radius, bark } = build;
        let (middle, mut wood) = (Vec3::Y * (height - tall), Part::default());
        let [pull, top] =
            [0.45, 0.9].map(|share| Vec3::Y * share * height + 0.03 * height * scatter(&mut self.random));
        let trunk = [Vec3::Y * -0.5, pull, top];
        wood.add_limb(trunk, [trunk_radius, 0.1 * trunk_radius], bark, &mut self.random);
        let (mut parts, mut crown) = (Vec::new(), Vec::new());
        for number in 0..clumps {
            let (rise, round) = (1.0 - 1.6 * (number as f32 + 0.3) / clumps as f32, number as f32 * TURN);
            let out = vec3(round.cos(), 0.0, round.sin()) * (1.0 - rise * rise).sqrt() + Vec3::Y * rise;
            let out = out + 0.16 * scatter(&mut self.random);
            let size = clump_size * self.random.random_range(0.85..1.2);
            let place = middle + out * (vec3(wide, tall, wide) - 0.9 * size * CLUMP_RADIUS);
            let face = (out + 0.75 * Vec3::Y).normalize();
            parts.push(clump.at(pointing(place, face.cross(scatter(&mut self.random)), face, size)));
            crown.push((place - 0.15 * face * size, size * CLUMP_RADIUS * 0.92));

            let t = ((place.y - 0.9 * place.with_y(0.0).length() - 0.5) / top.y).clamp(0.2, 0.9);
            let fork = trunk[0].lerp(pull, t).lerp(pull.lerp(top, t), t);
            let elbow = fork.lerp(place, 0.55) - 0.15 * face * fork.distance(place)
                + 0.03 * height * scatter(&mut self.random);
            wood.add_limb(
                [fork, elbow, place],
                [(0.36 * trunk_radius * (1.1 - t)).min(0.14), 0.02],
                bark,
                &mut self.random,
            );
        }
        parts.push(self.mesh(wood));
        Plant { child: self.model.add_node(parts), crown }
    }

    /// A spire of drooping boughs, each `bough_length` long before it is scaled.
    pub fn spruce(&mut self, bough: Child, bough_length: f32, height: f32, radius: f32) -> Plant {
        const BOUGHS: u32 = 84;
        let mut trunk = Part::default();
        trunk.add_limb(
            [-0.5, height / 2.0, height].map(|y| Vec3::Y * y),
            [0.3, 0.01],
            0x5a4638,
            &mut self.random,
        );
        let mut parts = vec![self.mesh(trunk)];
        let reach = |down: f32| radius * (0.06 + 0.94 * down.powf(0.9));
        for number in 0..BOUGHS {
            let (down, round) = ((number as f32 / BOUGHS as f32).powf(1.25), number as f32 * TURN);
            let way =
                vec3(round.cos(), 0.25 - 0.85 * down.sqrt(), round.sin()) + 0.12 * scatter(&mut self.random);
            let size = reach(down) / bough_length * self.random.random_range(0.85..1.2);
            let face = Vec3::Y + 0.3 * scatter(&mut self.random);
            parts.push(bough.at(pointing(Vec3::Y * height * (0.99 - 0.76 * down), way, face, size)));
        }
        let tier = |tier: u8| {
            let down = f32::from(tier) / 9.0;
            (Vec3::Y * (height * (0.97 - 0.76 * down) - reach(down)), 0.95 * reach(down) + 0.3)
        };
        Plant { child: self.model.add_node(parts), crown: (0..10).map(tier).collect() }
    }
}
