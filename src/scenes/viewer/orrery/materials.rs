//! What the orrery is made of.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::frame::{Colour, normal_colour};
use crate::model::{Map, Mapping, Material, Physical, Slot, Workflow};
use crate::texture::{Texture, Wrap};

pub(super) fn brass() -> Material {
    plain("brass", 0xf2cb7c, Physical { metallic: 1.0, ..rough(0.27) })
}

pub(super) fn steel() -> Material {
    plain("steel", 0xdfe2e8, Physical { metallic: 1.0, ..rough(0.2) })
}

pub(super) fn copper() -> Material {
    let dents = |uv: Vec2| {
        let row = (uv.y * 9.0).floor();
        let within = (uv * Vec2::new(14.0, 9.0) + Vec2::X * row * 0.5).fract() - 0.5;
        Colour::from_rgb(normal_colour((within * -0.45).extend(1.0).normalize()))
    };
    let maps =
        vec![Map { slot: Slot::Normal, texture: painted(256, 128, dents), mapping: Mapping::default() }];
    Material { maps, ..plain("copper", 0xf5a07c, Physical { metallic: 1.0, ..rough(0.22) }) }
}

pub(super) fn lacquer() -> Material {
    plain("lacquer", 0x1560d0, Physical { metallic: 0.6, clearcoat: 1.0, ..rough(0.45) })
}

pub(super) fn glass() -> Material {
    let (attenuation_colour, attenuation_distance) = (Vec3::new(0.7, 0.95, 0.9), 0.4);
    plain(
        "glass",
        0xffffff,
        Physical {
            transmission: 1.0,
            thickness: 1.0,
            attenuation_colour,
            attenuation_distance,
            ..rough(0.0)
        },
    )
}

pub(super) fn velvet() -> Material {
    plain(
        "velvet",
        0x101c48,
        Physical {
            sheen_colour: Vec3::new(0.05, 0.12, 0.5),
            sheen_roughness: 0.5,
            specular: 0.1,
            ..rough(1.0)
        },
    )
}

pub(super) fn walnut() -> Material {
    let grain = |uv: Vec2| {
        let drift = (TAU * 3.0 * uv.x).sin() + 0.4 * (TAU * 7.0 * uv.x + 9.0 * uv.y).sin();
        let ring = 0.5 + 0.3 * (90.0 * uv.y + 2.5 * drift).sin() + 0.2 * (290.0 * uv.y + 6.0 * drift).sin();
        Colour::from_rgb(Colour::hex(0x5a3018).rgb().lerp(Colour::hex(0x8f5a30).rgb(), ring))
    };
    textured(
        "walnut",
        painted(256, 256, grain),
        Physical { clearcoat: 1.0, clearcoat_roughness: 0.08, ..rough(0.6) },
    )
}

pub(super) fn sun() -> Material {
    let cells = |uv: Vec2| {
        let swirl = (TAU * 7.0 * uv.x + 2.5 * (23.0 * uv.y).sin()).sin()
            * (31.0 * uv.y + 2.0 * (TAU * 5.0 * uv.x).sin()).cos();
        Colour::from_rgb(Vec3::new(1.0, 0.78 + 0.05 * swirl, 0.2))
    };
    let texture = painted(256, 128, cells);
    let maps = vec![Map { slot: Slot::Emission, texture, mapping: Mapping::default() }];
    Material { maps, ..plain("sun", 0xe07010, Physical { emission: Vec3::splat(0.75), ..rough(0.4) }) }
}

pub(super) fn clouds() -> Material {
    textured("clouds", painted(256, 128, bands), rough(0.55))
}

pub(super) fn rings() -> Material {
    Material { single_sided: false, ..textured("rings", painted(1, 256, grooves), rough(0.8)) }
}

fn rough(roughness: f32) -> Physical {
    Physical { workflow: Workflow::MetallicRoughness, roughness, ..Physical::default() }
}

fn plain(name: &str, colour: u32, physical: Physical) -> Material {
    Material {
        name: name.into(),
        colour: Colour::hex(colour).rgba(),
        single_sided: true,
        physical,
        ..Material::default()
    }
}

fn textured(name: &str, texture: Arc<Texture>, physical: Physical) -> Material {
    Material { name: name.into(), single_sided: true, physical, ..Material::textured(texture) }
}

fn painted(width: usize, height: usize, paint: fn(Vec2) -> Colour) -> Arc<Texture> {
    let size = Vec2::new(width as f32, height as f32);
    let texel = |x, y| paint((Vec2::new(x as f32, y as f32) + 0.5) / size);
    Texture::from_fn(width, height, [Wrap::Repeat, Wrap::Clamp], texel).into()
}

fn bands(uv: Vec2) -> Colour {
    const BANDS: [u32; 9] =
        [0x6f86a8, 0xd9c7a0, 0xf6e7c4, 0xd2793f, 0xf9d9a0, 0xb9552f, 0xf3dfb8, 0xcf9c68, 0x6f86a8];
    let storm = (1.0 - ((uv - Vec2::new(0.16, 0.36)) / Vec2::new(0.06, 0.06)).length_squared()).max(0.0);
    let swirl = 0.007 * (TAU * 9.0 * uv.x + 3.0 * (50.0 * uv.y).sin()).sin() + 0.14 * storm * storm;
    let latitude = uv.y + swirl;
    let place = (latitude + 0.03 * (47.0 * latitude).sin()).clamp(0.0, 0.999) * (BANDS.len() - 1) as f32;
    let band = |index: usize| Colour::hex(BANDS[index]).rgb();
    Colour::from_rgb(band(place as usize).lerp(band(place as usize + 1), place.fract()))
}

fn grooves(uv: Vec2) -> Colour {
    let grooves = 0.68 + 0.17 * (41.0 * uv.y).sin() + 0.1 * (137.0 * uv.y).sin();
    let clear_of_gaps = [0.0, 0.66, 1.0].map(|gap: f32| ((uv.y - gap).abs() * 28.0 - 0.4).clamp(0.0, 1.0));
    let [r, g, b, _] =
        Colour::from_rgb(Vec3::new(0.75, 0.62, 0.5).lerp(Vec3::new(0.95, 0.92, 0.85), uv.y)).to_rgba8();
    Colour::from_rgba8([r, g, b, (255.0 * grooves * clear_of_gaps.iter().product::<f32>()) as u8])
}
