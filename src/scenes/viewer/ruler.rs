//! What a click lands on, the distance between two, and the model's dimensions.

use glam::{DVec3, IVec2, Vec2};

use super::parts::{Entry, Parts};
use super::section::CUT_FLAG;
use super::stage::{AXIS_NAMES, Stage};
use crate::frame::{Colour, Frame};
use crate::mesh::{Bounds, Topology};
use crate::model::Pose;
use crate::scenes::survey::{Hit, Units, nearest};
use crate::view::marks::{Mark, Stroke};
use crate::view::pen::Area;

const INK: Colour = Colour::hex(0xffc857);
const BOX: Colour = Colour::hex(0xaab4c8);
/// How far a click may be from a thin thing, or from a corner that it snaps to, as a share of the picture's height.
const LEEWAY: f32 = 0.012;

#[derive(Clone, Copy)]
struct Pick {
    point: DVec3,
    /// A section's cut is no primitive.
    hit: Option<(Hit, Topology)>,
    time: f64,
}

#[derive(Default)]
pub(super) struct Ruler {
    pub is_measuring: bool,
    /// A click that has yet to be looked into, from 0 to 1 across and down.
    pub click: Option<Vec2>,
    start: Option<DVec3>,
    last: Option<Pick>,
}

impl Ruler {
    pub fn clear(&mut self) {
        *self = Self { is_measuring: self.is_measuring, ..Self::default() };
    }

    /// Looks into the click, in a frame of materials' numbers.
    pub fn pick(&mut self, pose: &Pose, stage: &Stage, frame: &Frame, time: f64) {
        let Some(click) = self.click.take().map(|share| share * stage.size) else { return };
        let leeway = (LEEWAY * stage.size.y).max(1.0);
        let drawn = Area::around(click, leeway).points().filter_map(|pixel: IVec2| {
            let (colour, nearness) = frame.pixel(pixel.x, pixel.y).filter(|&(_, nearness)| nearness > 0.0)?;
            Some((pixel.as_vec2() + 0.5, colour, frame.depth_scale.distance(nearness)))
        });
        let found = drawn.min_by(|a, b| a.0.distance(click).total_cmp(&b.0.distance(click)));
        let pick = found.map(|(pixel, colour, distance)| {
            let in_view = stage.unproject(pixel, distance);
            let seen = stage.view_from_model.inverse().transform_point3(in_view.into());
            // Lines and points are drawn wider than they are.
            let reach = in_view.distance(stage.unproject(pixel + 64.0, distance));
            let hit = nearest(pose, seen, reach.into()).filter(|_| colour.0 as usize & CUT_FLAG == 0);
            let gap =
                |corner: &DVec3| stage.pixel(*corner).map_or(f32::INFINITY, |place| place.distance(click));
            let corner = hit.and_then(|hit| hit.corners.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b))));
            let snapped = corner.filter(|corner| self.is_measuring && gap(corner) <= leeway);
            let point = snapped.or(hit.map(|hit| hit.point)).unwrap_or(seen);
            Pick { point, hit: hit.map(|hit| (hit, pose.mesh(hit.mesh).topology())), time }
        });
        let is_second = self.is_measuring && self.start.is_none() && pick.is_some();
        self.start = std::mem::replace(&mut self.last, pick).filter(|_| is_second).map(|first| first.point);
    }

    fn span(&self) -> Option<[DVec3; 2]> {
        Some([self.start.filter(|_| self.is_measuring)?, self.last?.point])
    }

    pub fn readout(&self, parts: &Parts, units: &Units) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(Pick { point, hit, .. }) = self.last {
            lines.push(hit.map_or("the cut".into(), |(hit, topology)| {
                let [part, material] = parts.of_mesh(hit.mesh).map(Entry::title);
                let primitive = ["point", "line", "triangle"][topology.corners() - 1];
                format!("{part}, {material}, {primitive} {}", hit.number + 1)
            }));
            lines.push(format!("at {}", units.place(point)));
        }
        match self.span() {
            Some([from, to]) => lines.push(format!(
                "distance {} ({})",
                units.length(from.distance(to)),
                units.size((to - from).abs())
            )),
            None if self.is_measuring => lines
                .push(format!("click the {} point", if self.last.is_some() { "second" } else { "first" })),
            None => {}
        }
        lines
    }

    pub fn mark(&self, stage: &Stage, units: &Units, time: f64, marks: &mut Vec<Mark>) {
        let Some(pick) = self.last else { return };
        // An animation has carried the triangle elsewhere.
        if let Some((Hit { corners: [a, b, c], .. }, _)) =
            pick.hit.filter(|_| pick.time == time && !self.is_measuring)
        {
            marks.extend(
                [[a, b], [b, c], [c, a]].into_iter().filter_map(|ends| stage.line(ends, INK, Stroke::Thin)),
            );
        }
        for at in self.span().unwrap_or([pick.point; 2]).into_iter().filter_map(|point| stage.pixel(point)) {
            let arms = [Vec2::X, Vec2::Y].map(|arm| arm * (LEEWAY * stage.size.y).max(1.5));
            marks.extend(arms.map(|arm| Mark::Line {
                ends: [at - arm, at + arm],
                colour: INK,
                stroke: Stroke::Solid,
            }));
        }
        if let Some(ends @ [from, to]) = self.span() {
            marks.extend(stage.line(ends, INK, Stroke::Solid));
            marks.extend(stage.label(from.midpoint(to), Vec2::NEG_Y, units.length(from.distance(to)), INK));
        }
    }
}

/// The box around the model, with each length on the edge that stands out most, toward the bottom left.
pub(super) fn mark_dimensions(bounds: Bounds, stage: &Stage, units: &Units, marks: &mut Vec<Mark>) {
    let (corners, middle) = (bounds.corners().map(DVec3::from), stage.pixel(bounds.centre().into()));
    for (axis, name) in AXIS_NAMES.into_iter().enumerate() {
        let edges: Vec<_> = (0..8)
            .filter(|corner| corner >> axis & 1 == 0)
            .map(|corner| [corners[corner], corners[corner | 1 << axis]])
            .collect();
        marks.extend(edges.iter().filter_map(|&ends| stage.line(ends, BOX, Stroke::Thin)));
        let outward = |&[from, to]: &[DVec3; 2]| {
            let along = (stage.pixel(to)? - stage.pixel(from)?).try_normalize()?;
            Some(([from, to], (stage.pixel(from.midpoint(to))? - middle?).reject_from_normalized(along)))
        };
        let prominence = |aside: &Vec2| aside.dot(Vec2::new(-0.5, 1.0));
        if let Some(([from, to], aside)) =
            edges.iter().filter_map(outward).max_by(|a, b| prominence(&a.1).total_cmp(&prominence(&b.1)))
        {
            marks.extend(stage.label(
                from.midpoint(to),
                aside,
                format!("{name} {}", units.length(from.distance(to))),
                Colour::WHITE,
            ));
        }
    }
}
