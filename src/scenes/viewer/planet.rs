//! The model that the viewer shows when it has no file.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};

use crate::frame::Colour;
use crate::mesh::Mesh;
use crate::model::{Material, Model, Object, shapes};
use crate::texture::{Texture, Wrap};

/// A banded planet with see-through rings and two moons.
pub(super) fn model() -> Model {
    let ring = shapes::surface(128, 1, |uv| {
        let around = Vec2::from_angle(TAU * uv.x.fract()) * (2.15 - 0.85 * uv.y);
        Vec3::new(around.y, 0.0, around.x)
    });
    let glossy = Material { specular: Vec3::splat(0.25), shininess: 12.0, ..painted(512, 256, clouds) };
    let mut model = Model::default();
    let parts = [
        ("planet", shapes::sphere(40), "clouds", glossy),
        ("rings", ring, "ice", painted(1, 512, rings)),
        ("moons", shapes::sphere(16), "rock", painted(64, 32, moon)),
    ];
    let [planet, ring, moon] = parts.map(|(name, geometry, substance, material)| {
        let material = model.add_material(Material { name: substance.into(), ..material });
        let mesh = model.parts().len();
        model.objects.push(Object { name: name.into(), meshes: mesh..mesh + 1, ..Object::default() });
        model.add_mesh(Mesh::new(&geometry), material)
    });
    let moon = |size: f64, position: [f64; 3]| {
        moon.at(DAffine3::from_scale_rotation_translation(
            DVec3::splat(size),
            DQuat::IDENTITY,
            position.into(),
        ))
    };
    let [planet, ring] = [planet, ring].map(|child| child.at(DAffine3::IDENTITY));
    let system = model.add_node([planet, ring, moon(0.17, [-1.5, 0.95, 0.9]), moon(0.1, [1.7, 0.5, -0.6])]);
    model.add_node([system.at(DAffine3::from_rotation_z(0.22))]);
    model
}

fn painted(width: usize, height: usize, paint: fn(Vec2) -> Colour) -> Material {
    let size = Vec2::new(width as f32, height as f32);
    let texel = |x, y| paint((Vec2::new(x as f32, y as f32) + 0.5) / size);
    let texture = Texture::from_fn(width, height, [Wrap::Repeat, Wrap::Clamp], texel);
    Material::textured(Arc::new(texture))
}

fn clouds(uv: Vec2) -> Colour {
    const BANDS: [u32; 9] =
        [0x6f86a8, 0xd9c7a0, 0xf6e7c4, 0xd2793f, 0xf9d9a0, 0xb9552f, 0xf3dfb8, 0xcf9c68, 0x6f86a8];
    let storm = (1.0 - ((uv - Vec2::new(0.16, 0.36)) / Vec2::new(0.06, 0.06)).length_squared()).max(0.0);
    let swirl = 0.007 * (TAU * 9.0 * uv.x + 3.0 * (50.0 * uv.y).sin()).sin() + 0.14 * storm * storm;
    let latitude = uv.y + swirl;
    let place = (latitude + 0.03 * (47.0 * latitude).sin()).clamp(0.0, 0.999) * (BANDS.len() - 1) as f32;
    let band = |index: usize| Colour::hex(BANDS[index]).rgb();
    Colour::from_rgb(band(place as usize).lerp(band(place as usize + 1), place.fract()))
}

fn rings(uv: Vec2) -> Colour {
    let grooves = 0.68 + 0.17 * (41.0 * uv.y).sin() + 0.1 * (137.0 * uv.y).sin();
    let clear_of_gaps = [0.0, 0.66, 1.0].map(|gap: f32| ((uv.y - gap).abs() * 28.0 - 0.4).clamp(0.0, 1.0));
    let [r, g, b, _] =
        Colour::from_rgb(Vec3::new(0.75, 0.62, 0.5).lerp(Vec3::new(0.95, 0.92, 0.85), uv.y)).to_rgba8();
    Colour::from_rgba8([r, g, b, (255.0 * grooves * clear_of_gaps.iter().product::<f32>()) as u8])
}

fn moon(uv: Vec2) -> Colour {
    let patches = (TAU * 3.0 * uv.x + 2.0 * (11.0 * uv.y).sin()).sin() * (13.0 * uv.y).cos();
    Colour::from_rgb(Vec3::new(0.78, 0.82, 0.9) * (0.88 + 0.12 * patches))
}
