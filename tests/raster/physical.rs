//! Physically based shading, under light whose effect can be worked out by hand.

use std::f32::consts::PI;
use std::sync::Arc;

use zview::glam::{Affine2, DAffine3, DQuat, DVec3, Mat4, Vec2, Vec3, Vec4};
use zview::model::rig::{Joint, Lamp, LampKind, Mount, Skeleton};
use zview::model::{Map, Mapping, Physical, Slot, Workflow};
use zview::stock::{Channel, Environment, Shading};
use zview::texture::Mixing;
use zview::{
    Camera, Colour, DrawList, Frame, Geometry, Material, Mesh, Model, Part, Pass, Style, Texture, Wrap,
    shapes,
};

use crate::support::*;

pub fn square() -> Geometry {
    shapes::surface(1, 1, |uv| (uv * 2.0 - 1.0).extend(0.0))
}

pub fn matt() -> Physical {
    Physical { workflow: Workflow::MetallicRoughness, specular: 0.0, ..Physical::default() }
}

pub fn white(physical: Physical) -> Material {
    Material { colour: Vec4::ONE, physical, ..Material::default() }
}

pub fn lit_by(light: fn(Vec3) -> Vec3) -> Style {
    Style {
        shading: Shading::Physical,
        environment: Some(Arc::new(Environment::from_fn(light))),
        ..Style::default()
    }
}

fn one(geometry: &Geometry, material: Material) -> Model {
    Model::new(vec![Part { mesh: Mesh::new(geometry), material }])
}

fn seen_from(eye: Vec3, model: &Model, style: &Style) -> Frame {
    let mut list =
        DrawList::new(Camera { parallel: true, ..Camera::new(eye, Vec3::ZERO) }.view(1.0, model.bounds()));
    list.add(model, Mat4::IDENTITY, style);
    drawn(Frame::new(65, 65), &Pass::default(), &list.draws())
}

fn middle(model: &Model, style: &Style) -> [u8; 4] {
    colour_at(&seen_from(Vec3::Z * 3.0, model, style), 32, 32)
}

/// Khronos's PBR Neutral, and then sRGB.
fn shown(light: Vec3) -> Vec3 {
    let least = light.min_element();
    let light = light - if least < 0.08 { least - 6.25 * least * least } else { 0.04 };
    let (peak, top) = (light.max_element(), 1.0 - 0.0576 / (light.max_element() - 0.52));
    let light = if peak < 0.76 {
        light
    } else {
        Vec3::splat(top).lerp(light * top / peak, 1.0 / (0.15 * (peak - top) + 1.0))
    };
    light.map(|c| if c < 0.003_130_8 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 })
}

#[track_caller]
fn assert_shows(got: [u8; 4], colour: Vec3) {
    let off = (Vec3::new(got[0].into(), got[1].into(), got[2].into()) - colour * 255.0).abs().max_element();
    assert!(off < 2.6, "{got:?} is not {}", colour * 255.0);
}

#[track_caller]
pub fn assert_light(got: [u8; 4], light: Vec3) {
    assert_shows(got, shown(light));
}

pub fn map(slot: Slot, colour: u32) -> Map {
    let texture = Texture::from_fn(1, 1, [Wrap::Repeat; 2], |_, _| Colour::hex(colour)).into();
    Map { slot, texture, mapping: Mapping::default() }
}

#[test]
fn white_things_in_even_light_neither_make_nor_lose_any() {
    let (style, ball) = (lit_by(|_| Vec3::splat(0.4)), shapes::sphere(24));
    for roughness in [0.0, 0.3, 0.7, 1.0] {
        let plain = Physical { roughness, specular: 1.0, ..matt() };
        let layered = [
            Physical { metallic: 1.0, ..plain },
            Physical { clearcoat: 1.0, ..plain },
            Physical { sheen_colour: Vec3::ONE, sheen_roughness: roughness, ..plain },
            Physical { transmission: 1.0, ..plain },
        ];
        for physical in layered.into_iter().chain([plain]) {
            let frame = seen_from(Vec3::Z * 3.0, &one(&ball, white(physical)), &style);
            [32, 42, 50].into_iter().for_each(|x| assert_light(colour_at(&frame, x, 32), Vec3::splat(0.4)));
        }
    }
}

#[test]
fn emission_is_tone_mapped_from_near_black_to_far_past_white() {
    let style = lit_by(|_| Vec3::ZERO);
    for emission in [0.02, 0.2, 0.9, 3.0, 40.0].map(|strength| Vec3::new(1.0, 0.5, 0.2) * strength) {
        assert_light(middle(&one(&square(), white(Physical { emission, ..matt() })), &style), emission);
    }
}

#[test]
fn a_mirror_shows_each_direction_and_a_matt_surface_the_cosine_of_it() {
    let style = lit_by(|toward| 0.35 + 0.3 * toward);
    let [mirror, chalk] = [Physical { metallic: 1.0, roughness: 0.0, ..matt() }, matt()]
        .map(|physical| one(&shapes::sphere(48), white(physical)));
    for eye in [Vec3::X, Vec3::NEG_Z, Vec3::new(-0.6, -0.64, 0.48), Vec3::new(0.0, 0.8, 0.6)] {
        assert_light(colour_at(&seen_from(eye * 3.0, &mirror, &style), 32, 32), 0.35 + 0.3 * eye);
        assert_light(colour_at(&seen_from(eye * 3.0, &chalk, &style), 32, 32), 0.35 + 0.2 * eye);
    }
}

#[test]
fn a_panorama_has_x_in_its_middle_z_to_the_right_and_y_at_its_top() {
    let texel =
        |index: usize| Vec3::new((index % 64) as f32 + 0.5, 2.0 * (index / 64) as f32 + 1.0, 32.0) / 100.0;
    let environment =
        Some(Arc::new(Environment::from_panorama(64, &(0..64 * 32).map(texel).collect::<Vec<_>>())));
    let style = Style { shading: Shading::Physical, environment, ..Style::default() };
    let mirror = one(&shapes::sphere(48), white(Physical { metallic: 1.0, roughness: 0.0, ..matt() }));
    for (eye, u, v) in [(Vec3::X, 0.5, 0.5), (Vec3::Z, 0.75, 0.5), (Vec3::new(0.0, 1.0, -1.0), 0.25, 0.25)] {
        assert_light(colour_at(&seen_from(eye * 3.0, &mirror, &style), 32, 32), Vec3::new(u, v, 0.5) * 0.64);
    }
}

#[test]
fn a_tiny_sun_is_neither_missed_nor_counted_twice() {
    // It is 3 degrees across, and gives a surface that faces it half of white.
    let style =
        lit_by(|toward| Vec3::splat(if toward.z > 0.999_657_3 { 0.5 / 0.026_177f32.powi(2) } else { 0.0 }));
    let got = middle(&one(&square(), white(Physical { metallic: 1.0, ..matt() })), &style);
    assert!(
        f32::from(got[0]).round() > shown(Vec3::splat(0.44)).x * 255.0
            && f32::from(got[0]) < shown(Vec3::splat(0.56)).x * 255.0,
        "{got:?}"
    );
}

#[test]
fn lamps_fade_with_the_square_of_distance_and_keep_to_their_cone_and_range() {
    let style = lit_by(|_| Vec3::ZERO);
    let lit = |kind, range, x: f64| {
        let mut model = one(&square(), white(matt()));
        model.rig.skeleton =
            Skeleton::new(vec![Joint::new(DVec3::ONE, DQuat::IDENTITY, DVec3::new(x, 0.0, 2.0))]);
        model.rig.lamps.push(Mount {
            name: String::new(),
            joint: 0,
            fixture: Lamp { kind, colour: Vec3::splat(2.0), range },
        });
        middle(&model, &style)
    };
    assert_light(lit(LampKind::Sun, f32::INFINITY, 5.0), Vec3::splat(2.0 / PI));
    assert_light(lit(LampKind::Bulb, f32::INFINITY, 0.0), Vec3::splat(0.5 / PI));
    assert_light(lit(LampKind::Bulb, f32::INFINITY, 1.5), Vec3::splat(2.0 / 6.25 * 0.8 / PI));
    assert_light(lit(LampKind::Bulb, 1.9, 0.0), Vec3::ZERO);
    assert_light(lit(LampKind::Spot(0.2, 0.4), f32::INFINITY, 0.0), Vec3::splat(0.5 / PI));
    assert_light(lit(LampKind::Spot(0.2, 0.4), f32::INFINITY, 1.5), Vec3::ZERO);
}

#[test]
fn a_normal_map_tilts_the_same_way_with_tangents_without_and_in_a_mirror() {
    let (style, tilt) = (Style { channel: Channel::Normal, ..Style::default() }, Vec3::new(0.48, 0.36, 0.8));
    let material =
        Material { maps: vec![map(Slot::Normal, Colour::from_rgb(tilt * 0.5 + 0.5).0)], ..white(matt()) };
    for tangents in [Vec::new(), vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 4]] {
        for mirror in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0)] {
            let mut model = one(&Geometry { tangents: tangents.clone(), ..square() }, material.clone());
            model.add_node([model.root().at(DAffine3::from_scale(mirror.into()))]);
            assert_shows(middle(&model, &style), tilt * mirror * 0.5 + 0.5);
            // From behind the normal is reversed, and the view turns x and z back.
            let behind = colour_at(&seen_from(Vec3::NEG_Z * 3.0, &model, &style), 32, 32);
            assert_shows(behind, tilt * mirror * Vec3::new(0.5, -0.5, 0.5) + 0.5);
        }
    }
}

#[test]
fn each_map_reads_its_own_channel_set_and_transform() {
    let halves =
        Texture::from_fn(4, 1, [Wrap::Clamp; 2], |x, _| Colour::hex(if x < 2 { 0x204060 } else { 0x80a0c0 }))
            .into();
    let on_halves = |slot, uv_set, x| Map {
        slot,
        texture: Arc::clone(&halves),
        mapping: Mapping { uv_set, texture_from_uv: Affine2::from_translation(Vec2::X * x) },
    };
    let maps = vec![
        on_halves(Slot::Metallic, 0, -0.4),
        on_halves(Slot::Roughness, 0, 0.4),
        on_halves(Slot::Occlusion, 1, -0.4),
    ];
    let geometry = Geometry { more_uvs: vec![vec![Vec2::splat(2.0); 4]], ..square() };
    let model = one(&geometry, Material { maps, ..white(Physical { metallic: 0.5, ..matt() }) });
    let channel = |channel| middle(&model, &Style { channel, ..Style::default() })[0];
    assert_eq!([Channel::Metallic, Channel::Roughness, Channel::Occlusion].map(channel), [0x30, 0xa0, 0x80]);
}

#[test]
fn black_and_white_texels_mix_as_light_near_and_far() {
    for side in [2, 1024] {
        let checks = Texture::mixed_from_fn((side, side), [Wrap::Repeat; 2], Mixing::AsLight, |x, y| {
            [Colour::BLACK, Colour::WHITE][(x + y) % 2]
        });
        let got = middle(
            &one(&square(), Material::textured(checks.into())),
            &Style { channel: Channel::Base, ..Style::default() },
        );
        assert!((178..190).contains(&got[0]), "{got:?}");
    }
}
