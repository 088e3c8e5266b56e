//! The health view: fronts and backs in two colours, and flawed edges as lines.

use glam::{DAffine3, DVec3, Vec4};

use super::stage::Stage;
use crate::frame::{Colour, DrawMode};
use crate::mesh::{Geometry, Mesh, Topology};
use crate::model::{Child, Material, Model, Pose};
use crate::raster::{Cull, State};
use crate::scenes::survey::{Checkup, Flaw, Health};
use crate::stock::{Diagnostic, DrawList, Style};

const FRONT: Colour = Colour::hex(0xc4c9d2);
const BACK: Colour = Colour::hex(0xe8483c);
/// More marks than this, over all instances, would take seconds to draw.
const MOST_MARKS: u64 = 20_000_000;

fn ink(flaw: Flaw) -> (Colour, &'static str) {
    match flaw {
        Flaw::Open => (Colour::hex(0xffe030), "yellow"),
        Flaw::NonManifold => (Colour::hex(0xff30e0), "pink"),
        Flaw::Flipped => (Colour::hex(0x20d8ff), "blue"),
    }
}

/// Each marks the model's mesh of that number.
type Markers = Vec<(usize, Mesh)>;

pub(super) struct Flaws {
    health: Health,
    /// The flawed edges, and the triangles that were turned over on reading, as the file has them.
    markers: [Markers; 2],
    /// The same, wherever their meshes are.
    edges: Option<Model>,
    turned: Option<Model>,
}

impl Flaws {
    /// They show once they have been placed.
    pub fn find(pose: &Pose) -> Self {
        let Checkup { health, mut flaws, .. } = Checkup::new(pose, true);
        flaws.sort_by_key(|&(mesh, ..)| mesh);
        let edges = flaws.chunk_by(|a, b| a.0 == b.0).map(|own| {
            let positions = own.iter().flat_map(|&(.., ends)| ends).collect();
            let colours = own.iter().flat_map(|&(_, flaw, _)| [ink(flaw).0.to_rgba8(); 2]).collect();
            let lines = Geometry { topology: Topology::Lines, positions, colours, ..Geometry::default() };
            (own[0].0, Mesh::new(&lines))
        });
        let turned = pose.model().objects.iter().filter(|object| !object.turned.is_empty()).map(|object| {
            let triangles = Geometry { positions: object.turned.concat(), ..Geometry::default() };
            (object.meshes.start, Mesh::new(&triangles))
        });
        Self { health, markers: [edges.collect(), turned.collect()], edges: None, turned: None }
    }

    pub fn place(&mut self, pose: &Pose) {
        [self.edges, self.turned] = self.markers.each_ref().map(|markers| in_places_of(pose, markers));
    }

    pub fn readout(&self) -> Vec<String> {
        let faults = self.health.faults();
        if faults.is_empty() {
            return vec![self.health.verdict()];
        }
        let line = |(words, flaw): (String, Option<Flaw>)| match (flaw, &self.edges) {
            (Some(flaw), Some(_)) => format!("{words}, in {}", ink(flaw).1),
            (Some(_), None) => format!("{words}, too many to mark"),
            (None, _) => words,
        };
        faults.into_iter().map(line).chain(["back faces are red".into()]).collect()
    }

    pub fn add_to<'a>(
        &'a self,
        list: &mut DrawList<'a>,
        pose: &Pose<'a>,
        stage: &Stage,
        size: f32,
        style: &Style,
    ) {
        // The eye is at zero, so shrinking toward it brings things forward and changes no pixel.
        let forward = |share: f64| {
            let back = stage.view.view_from_world.row(2).truncate().as_dvec3();
            let nudge = if stage.is_parallel() {
                DAffine3::from_translation(back * 2.0 * share * f64::from(size))
            } else {
                DAffine3::from_scale(DVec3::splat(1.0 - share))
            };
            nudge * stage.world_from_model
        };
        for (cull, colour) in [(Cull::Back, FRONT), (Cull::Front, BACK)] {
            let state = State { cull, ..style.state.clone() };
            let style = Style { diagnostic: Some(Diagnostic::Clay(colour)), state, ..style.clone() };
            list.add_posed(pose.clone(), stage.world_from_model, &style);
            if let Some(turned) = &self.turned {
                list.add_posed(Pose::rest(turned), forward(1e-4), &style);
            }
        }
        if let Some(edges) = &self.edges {
            let state = State { thickness: 2.2 * style.state.thickness, ..style.state.clone() };
            list.add_posed(
                Pose::rest(edges),
                forward(3e-3),
                &Style { mode: DrawMode::Shaded, state, ..Style::default() },
            );
        }
    }
}

/// A model with the pose's nodes, in which each marker stands wherever the mesh of its number does.
fn in_places_of(pose: &Pose, markers: &Markers) -> Option<Model> {
    let (mut model, mut meshes) = (Model::default(), vec![Child::NOTHING; pose.model().parts().len()]);
    let white = model.add_material(Material { colour: Vec4::ONE, ..Material::default() });
    for (number, marker) in markers {
        meshes[*number] = model.add_mesh(marker.clone(), white);
    }
    if let Child::Node(root) = pose.model().root()
        && !markers.is_empty()
    {
        for node in 1..=root {
            let placements = pose.node(node).placements.iter().map(|placement| match placement.child {
                Child::Mesh(number) => meshes[number as usize].at(placement.parent_from_child),
                Child::Node(_) => *placement,
            });
            let kept: Vec<_> =
                placements.filter(|placement| model.summary(placement.child).counts.instances > 0).collect();
            model.add_node(kept);
        }
    }
    Some(model).filter(|model| model.counts().primitives() <= MOST_MARKS)
}
