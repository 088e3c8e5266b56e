//! Solid and see-through things together, in any order.

use zview::frame::Compare;
use zview::glam::{DAffine3, Mat4};
use zview::model::Pose;
use zview::{Blend, Draw, Frame, Geometry, Material, Mesh, Model, Part, State, View};

use crate::support::*;

const WHOLE: [f32; 4] = [0.0, 0.0, 8.0, 8.0];
const HALF_GREEN: [u8; 4] = [0, 255, 0, 128];
const HALF_BLUE: [u8; 4] = [0, 0, 255, 128];

/// A part's distance, colour and blend.
type Sheet = (f32, [u8; 4], Blend);

/// The colour where each list of sheets is a model, drawn with its state.
fn seen(models: &[(&[Sheet], State)]) -> [u8; 4] {
    let (frame, shader) = (Frame::new(8, 8), Plain::in_pixels(&Frame::new(8, 8)));
    let depth = flat_pass().depth.expect("it has a scale");
    let view = View { view_from_world: Mat4::IDENTITY, clip_from_view: shader.matrix, depth };
    let part = |&(z, colour, blend): &Sheet| Part {
        mesh: rectangle(WHOLE, z, colour),
        material: Material { blend, ..Material::default() },
    };
    let built: Vec<_> =
        models.iter().map(|(sheets, _)| Model::new(sheets.iter().map(part).collect())).collect();
    let poses: Vec<_> = built.iter().map(Pose::rest).collect();
    let draws: Vec<_> = (poses.iter().zip(models))
        .map(|(pose, (_, state))| Draw::posed(pose, DAffine3::IDENTITY, &view, &shader).with(state.clone()))
        .collect();
    colour_at(&drawn(frame, &flat_pass(), &draws), 3, 3)
}

#[test]
fn a_hidden_part_changes_nothing_whatever_its_blend() {
    let (usual, untested) =
        (State::default(), State { depth_test: false, depth_write: false, ..State::default() });
    for blend in [Blend::Opaque, Blend::Alpha, Blend::Add, Blend::Multiply] {
        let wall = (&[(50.0, RED, Blend::Opaque), (80.0, BLUE, blend)][..], usual.clone());
        let (glass, sky) = ([(20.0, HALF_GREEN, Blend::Alpha)], [(90.0, BLUE, Blend::Opaque)]);
        assert_eq!(seen(&[(&glass, usual.clone()), wall.clone()]), [127, 128, 0, 255], "{blend:?}");
        assert_eq!(seen(&[(&sky, untested.clone()), wall]), RED, "{blend:?}");
    }
}

#[test]
fn added_light_hides_nothing_and_is_sorted_with_glass() {
    let fire = (20.0, RED, Blend::Add);
    let behind = [(50.0, GREEN, Blend::Opaque), (50.0, GREEN, Blend::Add), (50.0, HALF_BLUE, Blend::Alpha)];
    for (sheet, expected) in
        behind.into_iter().zip([[255, 255, 0, 255], [255, 255, 0, 255], [255, 0, 128, 255]])
    {
        assert_eq!(seen(&[(&[fire, sheet], State::default())]), expected);
        assert_eq!(seen(&[(&[fire], State::default()), (&[sheet], State::default())]), expected);
    }
}

#[test]
fn a_models_solid_parts_come_first_under_any_state() {
    let parts = [(20.0, HALF_GREEN, Blend::Alpha), (50.0, RED, Blend::Opaque)];
    for state in [
        State { depth_compare: Compare::NearerOrEqual, ..State::default() },
        State { depth_test: false, ..State::default() },
        State { depth_write: false, ..State::default() },
        State { scissor: Some([0..8, 0..8]), ..State::default() },
    ] {
        assert_eq!(seen(&[(&parts, state.clone())]), [127, 128, 0, 255], "{state:?}");
    }
}

#[test]
fn a_hundred_and_twenty_sheets_that_cross_are_sorted_on_both_sides() {
    let sheet = |number: u8| {
        let (left, right) = (10.0 + f32::from(number) / 8.0, 90.0 - f32::from(number) / 8.0);
        let corners = [[0.0, 0.0, left], [0.0, 64.0, left], [64.0, 64.0, right], [64.0, 0.0, right]];
        let colour = if number < 15 { [255, 0, 0, 230] } else { [0, 0, 255, 230] };
        Mesh::new(&Geometry { indices: vec![0, 1, 2, 0, 2, 3], ..triangles(&corners, colour) })
    };
    let (sheets, shader): (Vec<_>, _) =
        ((0..120).map(sheet).collect(), Plain::in_pixels(&Frame::new(64, 64)));
    let glass = State { blend: Blend::Alpha, ..State::default() };
    let draws: Vec<_> = sheets.iter().map(|mesh| Draw::new(mesh, &shader).with(glass.clone())).collect();
    let frame = drawn(Frame::new(64, 64), &flat_pass(), &draws);
    assert_eq!([0, 63].map(|x| colour_at(&frame, x, 3)), [RED, BLUE]);
}

/// The limit is on a sample's layers, and not on how many primitives share its block.
#[test]
fn a_fragment_sinks_below_hundreds_of_strands_that_miss_it() {
    let strand = |number: u16| {
        let (x, y, z) = (f32::from(number % 4), f32::from(number / 4 % 4), 60.0 - f32::from(number) / 40.0);
        let corners = [[x + 0.2, y + 0.2, z], [x + 0.5, y + 0.9, z], [x + 0.8, y + 0.2, z]];
        Mesh::new(&triangles(&corners, [255, 0, 0, 10]))
    };
    // Its near corner makes it the last to be drawn, but here it is the farthest.
    let pane = Mesh::new(&triangles(&[[0.0, 0.0, 95.0], [0.0, 60.0, 1.0], [60.0, 0.0, 1.0]], BLUE));
    let (meshes, shader): (Vec<_>, _) =
        ((0..1600).map(strand).chain([pane]).collect(), Plain::in_pixels(&Frame::new(64, 64)));
    let glass = State { blend: Blend::Alpha, ..State::default() };
    let draws: Vec<_> = meshes.iter().map(|mesh| Draw::new(mesh, &shader).with(glass.clone())).collect();
    let [red, _, blue, _] = colour_at(&drawn(Frame::new(64, 64), &flat_pass(), &draws), 1, 1);
    assert!(red > 235 && blue < 20, "{red} and {blue}");
}
