//! Drawing a few flat-faced solids in the ways that the lessons compare, right and wrong.
//!
//! The fast rasterizer knows only the right way, in any order. Any other runs on the plain ones, `reference` and
//! `scanline`, so that it gains no branches.

mod counts;
mod diagram;
mod face;
mod plain;
mod precision;
mod trace;

use glam::Mat4;

use self::counts::Stripes;
use self::face::Face;
use self::plain::Plain;
pub(super) use self::precision::Precision;
use self::trace::Trace;
use super::{Canvas, Fill, Setting, Shot, choice};
use crate::mesh::{Geometry, Mesh};
use crate::model::{Material, Model, Part, View};
use crate::raster::Samples;
use crate::stock::DrawList;

/// Indexed triangles with no normals, and where they stand.
pub(super) struct Solid {
    pub geometry: Geometry,
    pub material: Material,
    pub world_from_mesh: Mat4,
}

impl Solid {
    fn triangle(&self, number: usize) -> Self {
        let indices = self.geometry.indices[3 * number..][..3].to_vec();
        let geometry = Geometry { indices, ..self.geometry.clone() };
        Self { geometry, material: self.material.clone(), world_from_mesh: self.world_from_mesh }
    }
}

/// The order of the triangles, by the distance of their middles.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    Given,
    FarToNear,
    NearToFar,
}
choice!(Order { Given: "given", FarToNear: "far-to-near", NearToFar: "near-to-far" });

/// What is taken to change evenly across a triangle on the screen.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Interpolated {
    #[default]
    Nearness,
    Distance,
}
choice!(Interpolated { Nearness: "1/z", Distance: "z" });

/// Ways to see what the rasterizer is doing.
#[derive(Clone, Copy, Default)]
pub(super) struct Aids {
    x_ray: bool,
    stripes: Stripes,
    counts: bool,
    trace: bool,
}

impl Aids {
    pub fn settings(&mut self) -> [Setting<'_>; 4] {
        [
            Setting::switch("x-ray", &mut self.x_ray, "Show every edge, and dash those of back faces"),
            Setting::choice("stripes", &mut self.stripes, "Mark pixels of the wrong face, or written twice"),
            Setting::switch("counts", &mut self.counts, "Count fragments, and writes to the frame"),
            Setting::switch("trace", &mut self.trace, "Fill the last triangle as time passes"),
        ]
        .map(Setting::minor)
    }

    fn needs_counts(self) -> bool {
        self.counts || self.stripes != Stripes::Off
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Technique {
    pub order: Order,
    pub interpolated: Interpolated,
    /// Whether texture coordinates go evenly across the screen, rather than along the surface.
    pub is_affine: bool,
    pub precision: Precision,
    pub aids: Aids,
}

impl Technique {
    /// Draws the whole frame, and gives the lines of the readout.
    pub fn draw(&self, canvas: &mut Canvas, shot: &Shot, view: View, solids: &[Solid]) -> Vec<String> {
        let (view, size) = (self.precision.narrow(view), canvas.frame.size());
        let mut faces = Face::all(solids, &view, size, shot.mode);
        let offered = faces.len();
        match self.order {
            Order::Given => {}
            Order::NearToFar => faces.sort_by(|a, b| a.distance().total_cmp(&b.distance())),
            Order::FarToNear => faces.sort_by(|a, b| b.distance().total_cmp(&a.distance())),
        }
        // A probe must be told each face's own number, which the fast rasterizer loses in another order.
        let (is_usual, is_probed) = (self.is_usual_but_for_order(), canvas.frame.probe.is_some());
        let is_fast = is_usual && shot.fill == Fill::Tiled && (self.order == Order::Given || !is_probed);
        if is_fast && self.order == Order::Given {
            draw_fast(canvas, shot, view, solids);
        } else if is_fast {
            let alone = |face: &Face| solids[face.primitive.draw].triangle(face.primitive.number);
            draw_fast(canvas, shot, view, &faces.iter().map(alone).collect::<Vec<_>>());
        }
        faces.truncate(shot.limit);

        let mut readout = Vec::new();
        if self.aids.x_ray {
            readout.push(diagram::x_ray(&faces, shot.cull, &mut canvas.marks));
        }
        faces.retain(|face| !face.is_culled(shot.cull));
        readout.extend(diagram::near_cut(&faces, &self.precision, size, &mut canvas.marks));
        readout.extend(self.precision.describe(&faces));

        canvas.heeded.fill = true;
        if is_fast {
            return readout;
        }
        // Counts and steps are of whole pixels, and four samples would take four times as long.
        let is_by_pixel = !is_usual || is_probed;
        (canvas.heeded.samples, canvas.heeded.cull) = (!is_by_pixel, true);
        canvas.primitives += offered;
        canvas.frame.depth_scale = view.depth;

        let traced = faces.last().filter(|_| self.aids.trace);
        let trace = traced.and_then(|face| Trace::new(face, &canvas.frame, shot));
        let plain = Plain { technique: self, shot, faces: &faces, trace: trace.as_ref() };
        if shot.samples == Samples::Four && !is_by_pixel {
            plain.draw_multisampled(&mut canvas.frame);
            return readout;
        }
        let counts = plain.draw_centres(&mut canvas.frame);
        if self.aids.counts {
            readout.extend(counts.describe());
        }
        readout.extend(counts.describe_stripes(self.aids.stripes));
        readout.extend(trace.into_iter().flat_map(|trace| trace.show(canvas)));
        readout
    }

    fn is_usual_but_for_order(&self) -> bool {
        self.interpolated == Interpolated::Nearness
            && self.precision == Precision::default()
            && !(self.is_affine || self.aids.needs_counts() || self.aids.trace)
    }
}

fn draw_fast(canvas: &mut Canvas, shot: &Shot, view: View, solids: &[Solid]) {
    let model = |solid: &Solid| {
        Model::new(vec![Part { mesh: Mesh::in_order(&solid.geometry), material: solid.material.clone() }])
    };
    let (models, mut list) = (solids.iter().map(model).collect::<Vec<_>>(), DrawList::new(view));
    for (model, solid) in models.iter().zip(solids) {
        list.add(model, solid.world_from_mesh, &shot.style());
    }
    canvas.render(&shot.pass(view.depth), &list.draws());
}
