//! Whether a model's triangles enclose a volume.

use glam::Vec3;
use rayon::prelude::*;

use super::edges::{Flaw, Joined};
use super::shells::{Shell, inside_out};
use super::surfaces;
use crate::model::{Child, Object, Pose};

/// Totals over all instances.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Health {
    pub shells: u64,
    pub open_edges: u64,
    pub nonmanifold_edges: u64,
    pub flipped_edges: u64,
    /// Shells of closed objects that face inward, and are no solid's hollow.
    pub inside_out: u64,
    signed_volume: f64,
}

impl Health {
    pub fn volume(&self) -> Option<f64> {
        (self.open_edges == 0 && self.flipped_edges == 0).then_some(self.signed_volume)
    }

    /// Each kind of fault that there is, in words, with the flaw of its edges if it is in those.
    pub fn faults(&self) -> Vec<(String, Option<Flaw>)> {
        let kinds = [
            (self.open_edges, "open edge", Some(Flaw::Open)),
            (self.nonmanifold_edges, "non-manifold edge", Some(Flaw::NonManifold)),
            (self.flipped_edges, "flipped edge", Some(Flaw::Flipped)),
            (self.inside_out, "inside-out shell", None),
        ];
        let present = kinds.into_iter().filter(|&(count, ..)| count > 0);
        present.map(|(count, noun, flaw)| (counted(count, noun), flaw)).collect()
    }

    /// The verdict, in a few words.
    pub fn verdict(&self) -> String {
        let faults: Vec<_> = self.faults().into_iter().map(|(words, _)| words).collect();
        match (self.shells, faults.is_empty()) {
            (0, _) => "no surface".into(),
            (shells, true) => format!("sound: {}, watertight", counted(shells, "shell")),
            (shells, false) => format!("unsound: {}, {}", counted(shells, "shell"), faults.join(", ")),
        }
    }

    fn plus(self, one: Self, Use { count, volume_scale }: Use) -> Self {
        let sum = |total: u64, each: u64| total.saturating_add(each.saturating_mul(count));
        Self {
            shells: sum(self.shells, one.shells),
            open_edges: sum(self.open_edges, one.open_edges),
            nonmanifold_edges: sum(self.nonmanifold_edges, one.nonmanifold_edges),
            flipped_edges: sum(self.flipped_edges, one.flipped_edges),
            inside_out: sum(self.inside_out, one.inside_out),
            signed_volume: self.signed_volume + one.signed_volume * volume_scale,
        }
    }
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How often a mesh is drawn, and the sum of what each instance multiplies its volume by.
#[derive(Clone, Copy, Default)]
pub struct Use {
    pub count: u64,
    volume_scale: f64,
}

/// Each mesh's use, from one sweep down the nodes.
pub fn uses(pose: &Pose) -> Vec<Use> {
    let Child::Node(root) = pose.model().root() else { unreachable!("the root is a node") };
    let mut of_nodes = vec![Use::default(); root as usize];
    of_nodes.push(Use { count: 1, volume_scale: 1.0 });
    let mut of_meshes = vec![Use::default(); pose.model().parts().len()];
    for number in (0..=root).rev() {
        let above = of_nodes[number as usize];
        for placement in &pose.node(number).placements {
            let below = match placement.child {
                Child::Mesh(number) => &mut of_meshes[number as usize],
                Child::Node(number) => &mut of_nodes[number as usize],
            };
            below.count = below.count.saturating_add(above.count);
            below.volume_scale +=
                above.volume_scale * placement.parent_from_child.matrix3.determinant().abs();
        }
    }
    of_meshes
}

/// A model's health, and where its faults are.
pub struct Checkup {
    pub health: Health,
    /// For each of the model's objects, whether it has a fault.
    pub is_unsound: Vec<bool>,
    /// Each flawed edge with its mesh's number, if they were asked for.
    pub flaws: Vec<(usize, Flaw, [Vec3; 2])>,
}

impl Checkup {
    /// Examines each object once, however many instances it has.
    pub fn new(pose: &Pose, lists_flaws: bool) -> Self {
        let uses = uses(pose);
        let examine = |pieces: &[Object]| {
            let numbers = pieces[0].meshes.start..pieces[pieces.len() - 1].meshes.end;
            let used =
                uses[numbers.clone()].iter().copied().max_by_key(|used| used.count).unwrap_or_default();
            let meshes: Vec<_> =
                numbers.clone().filter(|_| used.count > 0).map(|number| pose.mesh(number)).collect();
            let joined = Joined::new(&meshes, pieces.iter().flat_map(|piece| &piece.turned));
            let (mut health, mut flaws, mut is_unsound) =
                (Health::default(), Vec::new(), vec![false; pieces.len()]);
            let mut blame = |mesh: usize| {
                is_unsound[pieces.partition_point(|piece| piece.meshes.end <= numbers.start + mesh)] = true;
            };
            let report = |flaw, ends, mesh| {
                *match flaw {
                    Flaw::Open => &mut health.open_edges,
                    Flaw::NonManifold => &mut health.nonmanifold_edges,
                    Flaw::Flipped => &mut health.flipped_edges,
                } += 1;
                blame(mesh);
                flaws.extend(lists_flaws.then_some((numbers.start + mesh, flaw, ends)));
            };
            let shells = joined.examine(report);
            (health.shells, health.signed_volume) =
                (shells.len() as u64, shells.iter().map(Shell::volume).sum());
            if health.volume().is_some() {
                for shell in inside_out(&shells) {
                    health.inside_out += 1;
                    blame(shell.mesh);
                }
            }
            (Self { health, is_unsound, flaws }, used)
        };
        let examined: Vec<_> = surfaces(pose.model()).into_par_iter().map(examine).collect();
        let mut whole = Self { health: Health::default(), is_unsound: Vec::new(), flaws: Vec::new() };
        for (surface, used) in examined {
            whole.health = whole.health.plus(surface.health, used);
            whole.is_unsound.extend(surface.is_unsound);
            whole.flaws.extend(surface.flaws);
        }
        whole
    }
}
