//! From samples to meshes.
//!
//! A sample is drawn as a small piece of the plane that it was taken from, with the texture coordinates of
//! that plane. So culling, mip-maps, cut-outs, blending and every shader treat it as they would its source.

use glam::{Vec2, Vec3};

use super::room::Room;
use super::sample::{Sample, Shape, Source};
use crate::mesh::{Geometry, Mesh, Role};
use crate::model::Pose;

/// Up to this share of the area of flakes or of patches, the other kind goes with them, and needs no mesh.
const FEW: f32 = 0.4;

/// Flakes that are too large for a flat box are squashed, up to this share of all the area.
const SQUASHED: f32 = 0.02;

/// A mesh for each look and role, with that look's number.
pub(super) fn meshes(
    pose: &Pose,
    samples: &[Sample],
    mut room: Room,
    is_foliage: bool,
) -> Vec<(Mesh, usize)> {
    let model = pose.model();
    let area = |counts: &dyn Fn(&&Sample) -> bool| {
        samples.iter().filter(counts).map(|sample| sample.area).sum::<f32>()
    };
    let [flakes, patches] = [Shape::Flake, Shape::Patch].map(|shape| area(&|sample| sample.shape == shape));
    if area(&|sample| sample.shape == Shape::Flake && room.is_too_flat_for(sample))
        <= SQUASHED * (flakes + patches)
    {
        room.flat = None;
    }
    let loose = room.flat.map_or(Role::Flakes, |axis| Role::Layer(axis as u8));
    let role = |sample: &Sample| match sample.shape {
        Shape::Triangle => Role::Survivors,
        Shape::Patch if patches < FEW * flakes && is_foliage => loose,
        Shape::Flake if flakes >= FEW * patches || room.flat.is_some() => loose,
        _ => Role::Samples,
    };
    let (mut sorted, kind): (Vec<&Sample>, _) =
        (samples.iter().collect(), |sample: &&Sample| (sample.look, role(sample)));
    sorted.sort_by_key(kind);
    let mesh = |alike: &[&Sample]| {
        let look = alike[0].look as usize;
        let mut geometry = Geometry { topology: model.looks()[look].topology, ..Geometry::default() };
        let vertices = alike.len() * geometry.topology.corners();
        geometry.positions.reserve(vertices);
        geometry.normals.reserve(vertices);
        let sources = || alike.iter().map(|sample| pose.mesh(sample.source.mesh as usize));
        let most = |count: fn(&Mesh) -> usize| sources().map(count).max().unwrap_or(0);
        geometry.more_uvs.resize(most(|mesh| mesh.more_uvs.len()), Vec::new());
        geometry.attributes.resize(most(|mesh| mesh.attributes.len()), Vec::new());
        let material = &model.materials()[model.looks()[look].material];
        let needs = Needs {
            has_tangents: most(|mesh| mesh.tangents.len()) > 0,
            has_intensities: most(|mesh| mesh.intensities.len()) > 0,
            overlaps: role(alike[0]) == Role::Samples && !material.blend.is_see_through(),
            shows_back: !material.single_sided,
        };
        sources().zip(alike).for_each(|(mesh, sample)| add(&mut geometry, needs, mesh, sample, room));
        (Mesh::standing_in(&geometry, role(alike[0])), look)
    };
    sorted.chunk_by(|a, b| kind(a) == kind(b)).map(mesh).collect()
}

/// What holds for all the samples of a look.
#[derive(Clone, Copy)]
struct Needs {
    has_tangents: bool,
    has_intensities: bool,
    /// Leaves keep their area, and so does glass, which would be denser where it overlapped.
    overlaps: bool,
    shows_back: bool,
}

fn add(
    geometry: &mut Geometry,
    needs @ Needs { has_tangents, has_intensities, .. }: Needs,
    mesh: &Mesh,
    sample: &Sample,
    room: Room,
) {
    let corners = drawn_as(sample, room, needs);
    let vertices = sample.source.vertices.map(|vertex| vertex as usize);
    let has_uvs = mesh.has_uvs() || !geometry.more_uvs.is_empty();
    let plane = (has_uvs && matches!(sample.shape, Shape::Patch | Shape::Flake))
        .then(|| Plane::new(mesh, &sample.source));
    let turn = sample.source.turn.as_dmat3();
    for (corner, &position) in corners[..geometry.topology.corners()].iter().enumerate() {
        // Only a triangle that is still itself has corners that differ.
        let own = (sample.shape == Shape::Triangle).then(|| vertices[corner]);
        let vertex = own.unwrap_or(vertices[0]);
        let uv = |set| match &plane {
            Some(plane) => plane.at(position, vertices.map(|vertex| mesh.uv(set, vertex))),
            None => mesh.uv(set, vertex),
        };
        geometry.positions.push(position);
        geometry.uvs.extend(mesh.has_uvs().then(|| uv(0)));
        (1..).zip(&mut geometry.more_uvs).for_each(|(set, uvs)| uvs.push(uv(set)));
        if mesh.has_normals() {
            let turned =
                |vertex| (turn.inverse().transpose() * mesh.normal(vertex).as_dvec3()).try_normalize();
            geometry.normals.push(own.and_then(turned).map_or(sample.normal, |normal| normal.as_vec3()));
        }
        if mesh.has_colours() {
            let colour = own.map_or(sample.colour, |vertex| mesh.colour(vertex));
            geometry.colours.push((colour + 0.5).to_array().map(|channel| channel as u8));
        }
        if has_tangents {
            let tangent = mesh.tangent(vertex).as_dvec4();
            let along = (turn * tangent.truncate()).normalize_or_zero();
            geometry.tangents.push(along.extend(tangent.w * turn.determinant().signum()).as_vec4());
        }
        geometry.intensities.extend(has_intensities.then(|| mesh.intensity(vertex)));
        (0..)
            .zip(&mut geometry.attributes)
            .for_each(|(number, values)| values.push(mesh.attribute(number, vertex)));
    }
}

/// A sample's vertices. Those of a patch or a flake are three corners of a parallelogram.
fn drawn_as(sample: &Sample, room: Room, needs: Needs) -> [Vec3; 3] {
    let corners @ [a, b, _] = sample.corners;
    match sample.shape {
        Shape::Triangle | Shape::Delegate | Shape::Point => corners,
        Shape::Line => {
            let reach = (b - a).normalize_or(Vec3::X) * a.distance(b).max(room.side) / 2.0;
            [a.midpoint(b) - reach, a.midpoint(b) + reach, a]
        }
        Shape::Patch if needs.overlaps => room.patch(sample, needs.shows_back),
        Shape::Patch => sample.true_to_area(1.0),
        Shape::Flake => room.flake(sample),
    }
}

/// The plane of a sample's source, as the weights of its second and third corners.
struct Plane {
    middle: Vec3,
    slopes: [Vec3; 2],
}

impl Plane {
    fn new(mesh: &Mesh, source: &Source) -> Self {
        let [a, b, c] = source.vertices.map(|vertex| mesh.position(vertex as usize));
        let [second, third] = [b - a, c - a].map(|side| (source.turn * side).as_dvec3());
        let normal = second.cross(third);
        let slopes = [third.cross(normal), normal.cross(second)]
            .map(|slope| (slope / normal.length_squared()).as_vec3());
        Self {
            middle: source.middle,
            slopes: slopes.map(|slope| if slope.is_finite() { slope } else { Vec3::ZERO }),
        }
    }

    /// Carries the corners' values on to any point.
    fn at(&self, point: Vec3, [a, b, c]: [Vec2; 3]) -> Vec2 {
        let [second, third] = self.slopes.map(|slope| slope.dot(point - self.middle) + 1.0 / 3.0);
        a + (b - a) * second + (c - a) * third
    }
}
