//! Overdraw, and one pixel's fragments.

use zview::frame::{Probe, Source};
use zview::glam::{DAffine3, DVec3, Mat4};
use zview::model::Pose;
use zview::{Blend, Colour, Draw, Frame, Material, Mesh, Model, State, View, shapes};

use crate::support::*;

#[test]
fn every_fragment_is_counted_and_listed_in_order_with_its_fate() {
    let mut frame = Frame::new(70, 1);
    let (probe, shader) = (Probe::new(70, 1, Some((66, 0))), Plain::in_pixels(&frame));
    frame.probe = Some(probe.clone());
    let layers = [(60.0, 20.0, RED), (62.0, 30.0, GREEN), (65.0, 10.0, BLUE)];
    let meshes = layers.map(|(left, z, colour)| rectangle([left, 0.0, 68.0, 1.0], z, colour));
    let mut frame = drawn(frame, &flat_pass(), &meshes.each_ref().map(|mesh| Draw::new(mesh, &shader)));
    frame.set_pixel(66, 0, Colour::WHITE, 1.0);

    assert_eq!(probe.counts().skip(59).collect::<Vec<_>>(), [0, 1, 1, 2, 2, 2, 3, 4, 3, 0, 0]);
    let listed: Vec<_> = (probe.fragments().iter())
        .map(|f| (f.source, f.colour.to_rgba8(), frame.depth_scale.distance(f.nearness).round(), f.won))
        .collect();
    let expected = [
        (Source::Triangle, RED, 20.0, true),
        (Source::Triangle, GREEN, 30.0, false),
        (Source::Triangle, BLUE, 10.0, true),
        (Source::Point, [255; 4], 99.0, false),
    ];
    assert_eq!(listed, expected);
}

#[test]
fn see_through_fragments_are_listed_as_they_are_mixed() {
    let mut frame = Frame::new(70, 70);
    let (probe, shader) = (Probe::new(70, 70, Some((66, 2))), Plain::in_pixels(&frame));
    frame.probe = Some(probe.clone());
    let panes = [20.0, 40.0, 30.0].map(|z| [[0.0, 0.0, z], [70.0, 70.0, z], [70.0, 0.0, z]]);
    let (panes, wall) = (
        Mesh::new(&triangles(panes.as_flattened(), [255, 0, 0, 128])),
        rectangle([0.0, 0.0, 70.0, 70.0], 35.0, BLUE),
    );
    let glass = State { blend: Blend::Alpha, ..State::default() };
    let frame =
        drawn(frame, &flat_pass(), &[Draw::new(&wall, &shader), Draw::new(&panes, &shader).with(glass)]);
    let listed: Vec<_> =
        probe.fragments().iter().map(|f| (frame.depth_scale.distance(f.nearness).round(), f.won)).collect();
    assert_eq!(listed, [(35.0, true), (40.0, false), (30.0, true), (20.0, true)]);
}

#[test]
fn a_fragment_names_its_instance_and_its_triangle() {
    let (mut frame, mut model) = (Frame::new(100, 20), Model::default());
    let material = model.add_material(Material::default());
    let sheet = model.add_mesh(Mesh::new(&shapes::surface(10, 10, |uv| (uv * 20.0).extend(5.0))), material);
    let pair = model.add_node([0.0, 20.0].map(|x| sheet.at(DAffine3::from_translation(DVec3::X * x))));
    model.add_node([0.0, 50.0].map(|x| pair.at(DAffine3::from_translation(DVec3::X * x))));
    let (probe, shader, pose) =
        (Probe::new(100, 20, Some((83, 14))), Plain::in_pixels(&frame), Pose::rest(&model));
    frame.probe = Some(probe.clone());
    let view = View {
        view_from_world: Mat4::IDENTITY,
        clip_from_view: shader.matrix,
        depth: flat_pass().depth.unwrap(),
    };
    drawn(frame, &flat_pass(), &[Draw::posed(&pose, DAffine3::IDENTITY, &view, &shader)]);

    let primitive = probe.fragments()[0].primitive.unwrap();
    let expected = [[82.0, 14.0], [84.0, 14.0], [84.0, 16.0]];
    assert_eq!((primitive.instance, primitive.corners.map(|corner| [corner.x, corner.y])), (3, expected));
    let in_mesh = pose.mesh(0).primitives().nth(primitive.number).unwrap();
    assert_eq!(in_mesh.map(|corner| [corner.x.round() + 70.0, corner.y.round()]), expected);
}
