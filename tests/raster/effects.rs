//! Shadows, occlusion, glass and the backdrop.

use zview::glam::{DAffine3, Vec3};
use zview::model::{Physical, Pose, Slot};
use zview::stock::{Effects, Setup};
use zview::{Blend, Camera, Colour, DrawList, Frame, Geometry, Material, Mesh, Model, Part, Pass, Style};

use crate::physical::{assert_light, lit_by, map, matt, square, white};
use crate::support::*;

fn panel(material: Material, place: fn(Vec3) -> Vec3) -> Part {
    let positions = square().positions.into_iter().map(place).collect();
    Part { mesh: Mesh::new(&Geometry { positions, normals: Vec::new(), ..square() }), material }
}

struct Picture(Frame, zview::View);

impl Picture {
    fn new(model: &Model, camera: Camera, style: Style, choose: fn(&mut Effects)) -> Self {
        let mut effects = Effects::default();
        choose(&mut effects);
        Self::with(&mut effects, model, camera, style)
    }

    fn with(effects: &mut Effects, model: &Model, camera: Camera, mut style: Style) -> Self {
        let mut frame = Frame::new(200, 200);
        let (pose, bounds) = (Pose::rest(model), model.bounds());
        let view = camera.view(1.0, effects.reach(bounds));
        let mut pass = Pass { clear: Some(Colour::hex(0xbcbcbc)), ..Pass::default() };
        effects.prepare(
            &Setup { pose: &pose, world_from_model: DAffine3::IDENTITY, bounds, view, is_cut: false },
            &mut frame,
            &mut pass,
            &mut style,
        );
        let mut list = DrawList::new(view);
        list.add_posed(pose, DAffine3::IDENTITY, &style);
        effects.add_ground(&mut list);
        Self(drawn(frame, &pass, &list.draws()), view)
    }

    /// How many pixels differ by more than a little.
    fn differences(&self, other: &Self) -> usize {
        let differ = |(a, b): &(&u32, &u32)| {
            a.to_le_bytes().into_iter().zip(b.to_le_bytes()).any(|(a, b)| a.abs_diff(b) > 3)
        };
        self.0.colours().iter().zip(other.0.colours()).filter(differ).count()
    }

    fn at(&self, x: f32, y: f32, z: f32) -> [u8; 4] {
        let place = self.1.clip_from_world().project_point3(Vec3::new(x, y, z)) * 100.0;
        colour_at(&self.0, (100.0 + place.x) as i32, (100.0 - place.y) as i32)
    }
}

fn front() -> Camera {
    Camera::new(Vec3::Z * 4.0, Vec3::ZERO)
}

fn sunny() -> Style {
    lit_by(|toward| Vec3::splat(if toward.dot(Vec3::new(-1.0, 2.0, 2.0) / 3.0) > 0.98 { 18.0 } else { 0.2 }))
}

#[test]
fn a_shadow_falls_away_from_the_key_light_and_nowhere_else() {
    let model =
        Model::new(vec![panel(white(matt()), |p| p), panel(white(matt()), |p| p * 0.2 + Vec3::Z * 0.6)]);
    for style in [Style::default(), sunny()] {
        let plain = Picture::new(&model, front(), style.clone(), |_| {});
        let shadowed = Picture::new(&model, front(), style, |effects| effects.shadows = true);
        assert!(plain.at(0.3, -0.6, 0.0)[0] > shadowed.at(0.3, -0.6, 0.0)[0] + 50);
        for (x, y, z) in [(-0.3, -0.6, 0.0), (0.3, 0.6, 0.0), (0.8, -0.6, 0.0), (0.0, 0.0, 0.6)] {
            assert!(plain.at(x, y, z)[0].abs_diff(shadowed.at(x, y, z)[0]) <= 1, "{x}, {y}");
        }
    }
}

#[test]
fn shadows_are_kept_only_while_a_model_is_said_to_be_still() {
    let model =
        |shade: fn(Vec3) -> Vec3| Model::new(vec![panel(white(matt()), |p| p), panel(white(matt()), shade)]);
    let (left, right) =
        (model(|p| p * 0.2 + Vec3::new(-0.5, 0.5, 0.6)), model(|p| p * 0.2 + Vec3::new(0.3, 0.5, 0.6)));
    let aside = Camera::new(Vec3::new(2.0, 1.0, 4.0), Vec3::ZERO);
    // The simple light moves with the camera, and the environment's does not.
    for style in [Style::default(), sunny()] {
        let fresh =
            |model: &Model| Picture::new(model, aside, style.clone(), |effects| effects.shadows = true);
        let mut effects = Effects::default();
        effects.shadows = true;
        Picture::with(&mut effects, &left, front(), style.clone());
        effects.hold_still();
        assert_eq!(Picture::with(&mut effects, &left, aside, style.clone()).differences(&fresh(&left)), 0);
        effects.hold_still();
        assert!(Picture::with(&mut effects, &right, aside, style.clone()).differences(&fresh(&right)) > 50);
        assert_eq!(Picture::with(&mut effects, &right, aside, style.clone()).differences(&fresh(&right)), 0);
    }
}

#[test]
fn a_small_pane_shows_what_it_would_if_glass_were_everywhere() {
    let glass = white(Physical { transmission: 1.0, roughness: 0.0, thickness: 0.3, ..matt() });
    let lamp = |emission: Vec3, place| panel(white(Physical { emission, ..matt() }), place);
    let picture = |has_specks: bool| {
        let specks =
            [|p: Vec3| p * 1e-5 + Vec3::new(2.0, 2.0, 0.0), |p: Vec3| p * 1e-5 - Vec3::new(2.0, 2.0, 0.0)];
        let mut parts = vec![
            panel(glass.clone(), |p| Vec3::new(0.1 * p.x + 0.7, 0.1 * p.y + 0.6, 0.15 * p.x)),
            lamp(Vec3::X, |p| Vec3::new(p.x, 0.1 * p.y + 0.9, -1.0)),
            lamp(Vec3::Y, |p| Vec3::new(0.1 * p.x + 1.3, p.y, -1.1)),
            lamp(Vec3::Z, |p| Vec3::new(3.0 * p.x, 0.4 * p.y + 0.3, -1.2)),
        ];
        parts
            .extend(specks.map(|place| panel(if has_specks { glass.clone() } else { white(matt()) }, place)));
        Picture::new(&Model::new(parts), front(), lit_by(|_| Vec3::splat(0.2)), |effects| {
            effects.occlusion = true
        })
    };
    assert_eq!(picture(false).differences(&picture(true)), 0);
}

#[test]
fn the_ground_darkens_under_a_model_and_leaves_no_depth() {
    let stand = |place| panel(Material::default(), place);
    let model = Model::new(vec![
        stand(|p| Vec3::new(0.5 * p.x + 0.5, 0.1 * p.y, -0.8)),
        stand(|p| Vec3::new(0.3 * p.x + 0.7, 0.0, 0.3 * p.y - 0.7)),
        stand(|p| p * 0.01 - Vec3::new(1.0, 0.0, -1.0)),
    ]);
    let camera = Camera::new(Vec3::new(0.0, 2.0, 5.0), Vec3::ZERO);
    let picture = Picture::new(&model, camera, Style::default(), |effects| effects.shadows = true);
    assert!(picture.at(0.7, -0.1, -0.35)[0] < 160, "{:?}", picture.at(0.7, -0.1, -0.35));
    assert_eq!([picture.at(-0.7, -0.1, -0.7)[0], picture.at(0.7, -0.1, 0.7)[0]], [0xbc; 2]);
    let drawn = |picture: Picture| picture.0.depths().iter().filter(|&&nearness| nearness > 0.0).count();
    assert_eq!(drawn(picture), drawn(Picture::new(&model, camera, Style::default(), |_| {})));
}

#[test]
fn occlusion_darkens_a_crease_and_no_open_face_under_either_projection() {
    let wings = [
        |p: Vec3| Vec3::new(p.x + 1.0, 2.0 * p.y, p.x + 1.0) / 2.0,
        |p: Vec3| Vec3::new(p.x - 1.0, 2.0 * p.y, 1.0 - p.x) / 2.0,
    ];
    let model = Model::new(wings.map(|place| panel(Material::default(), place)).into());
    for camera in [front(), Camera { parallel: true, ..front() }] {
        let plain = Picture::new(&model, camera, Style::default(), |_| {});
        let occluded = Picture::new(&model, camera, Style::default(), |effects| effects.occlusion = true);
        assert!(plain.at(0.02, 0.0, 0.02)[0] > occluded.at(0.02, 0.0, 0.02)[0] + 12);
        assert!(plain.at(0.6, 0.0, 0.6)[0].abs_diff(occluded.at(0.6, 0.0, 0.6)[0]) <= 1);
    }
}

#[test]
fn glass_shows_what_is_behind_it_and_the_background_as_light() {
    let glow = Vec3::new(1.5, 0.6, 0.2);
    let glass = Physical { transmission: 1.0, roughness: 0.0, ..matt() };
    let tinted = Physical {
        thickness: 0.2,
        attenuation_colour: Vec3::new(0.5, 1.0, 1.0),
        attenuation_distance: 0.1,
        ..glass
    };
    for (physical, tint) in [(glass, Vec3::ONE), (tinted, Vec3::new(0.25, 1.0, 1.0))] {
        let lamp = panel(white(Physical { emission: glow, ..matt() }), |p| p * 0.3 - Vec3::Z);
        let picture = Picture::new(
            &Model::new(vec![panel(white(physical), |p| p), lamp]),
            front(),
            lit_by(|_| Vec3::ZERO),
            |_| {},
        );
        assert_light(picture.at(0.0, 0.0, 0.0), glow * tint);
        assert_light(picture.at(0.7, 0.7, 0.0), 0.503 * tint);
        assert_eq!(picture.at(1.3, 1.3, 0.0)[0], 0xbc);
    }
}

#[test]
fn what_is_blended_in_front_of_glass_is_blended_once_and_a_map_can_keep_glass_solid() {
    let (dark, clear) = (lit_by(|_| Vec3::ZERO), Physical { transmission: 1.0, roughness: 0.0, ..matt() });
    let glowing = |physical| white(Physical { emission: Vec3::X * 0.5, ..physical });
    let veil = Material { colour: Vec3::ONE.extend(0.5), blend: Blend::Alpha, ..glowing(matt()) };
    let stopped = Material { maps: vec![map(Slot::Transmission, 0)], ..glowing(clear) };
    let seen = |other: Part| {
        Picture::new(&Model::new(vec![panel(white(clear), |p| p), other]), front(), dark.clone(), |_| {})
            .at(0.0, 0.0, 0.0)
    };
    // Half of the background's green, as glass shows it.
    assert!(seen(panel(veil.clone(), |p| p * 0.3 + Vec3::Z))[1].abs_diff(91) <= 2);
    assert_light(seen(panel(veil, |p| p * 0.3 - Vec3::Z)), (Vec3::X * 0.5 + 0.503) / 2.0);
    assert_light(seen(panel(stopped, |p| p * 0.3 - Vec3::Z)), Vec3::X * 0.5);
}

#[test]
fn the_backdrop_shows_the_light_from_each_pixel_s_direction() {
    let (model, camera) = (
        Model::new(vec![panel(Material::default(), |p| p * 0.1)]),
        Camera::new(Vec3::new(3.0, 1.0, 2.0), Vec3::ZERO),
    );
    let picture =
        Picture::new(&model, camera, lit_by(|toward| 0.4 + 0.3 * toward), |effects| effects.backdrop = true);
    for [x, y, z] in [[0.0, 1.0, 0.0], [0.6, -0.5, -0.7]] {
        assert_light(picture.at(x, y, z), 0.4 + 0.3 * (Vec3::new(x, y, z) - camera.eye).normalize());
    }
}
