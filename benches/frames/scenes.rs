//! The scenes: each stresses another part of the pipeline.

use std::f32::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use zview::glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use zview::{Camera, Colour, Cull, Geometry, Material, Samples, Texture, Wrap, shapes};

pub const TEXTURE_SIDE: usize = 1024;

pub struct Surface {
    pub geometry: Geometry,
    pub material: Material,
    /// The texture's texels from the top left, for a contestant with its own textures.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    pub texels: Vec<u32>,
}

pub struct Scene {
    pub parts: Vec<Surface>,
    pub camera: Camera,
    pub size: (usize, usize),
    pub cull: Cull,
    pub samples: Samples,
}

type Maker = fn() -> Scene;

pub const ALL: &[(&str, Maker)] = &[
    ("cube-small", || Scene { size: (640, 480), ..cube() }),
    ("cube", cube),
    ("pebble", pebble),
    ("pebble-culled", || Scene { cull: Cull::Back, ..pebble() }),
    ("pebble-msaa", || Scene { samples: Samples::Four, ..pebble() }),
    ("coil", coil),
    ("crowd", crowd),
    ("hall", hall),
    ("hall-4k", || Scene { size: (3840, 2160), ..hall() }),
    ("hall-msaa", || Scene { samples: Samples::Four, ..hall() }),
    ("thumbnail", || Scene { size: (256, 256), samples: Samples::Four, ..pebble() }),
    ("hills", hills),
    ("town", town),
    ("straw", straw),
];

fn scene(parts: Vec<Surface>, eye: Vec3, target: Vec3) -> Scene {
    let camera = Camera { fov: 45.0, ..Camera::new(eye, target) };
    Scene { parts, camera, size: (1920, 1080), cull: Cull::None, samples: Samples::One }
}

fn random() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(1)
}

fn point(random: &mut Xoshiro256PlusPlus) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)))
}

fn plain(geometry: Geometry, colour: Vec3) -> Surface {
    let material = Material {
        colour: colour.extend(1.0),
        specular: Vec3::splat(0.4),
        shininess: 32.0,
        ..Material::default()
    };
    Surface { geometry, material, texels: Vec::new() }
}

fn tiled(mut geometry: Geometry, repeats: Vec2, colour: Vec3) -> Surface {
    let texel = |index: usize| {
        let (x, y) = (index % TEXTURE_SIDE, index / TEXTURE_SIDE);
        let grain = 0.8 + 0.2 * ((x / 8 * 7919 + y / 8 * 104_729) as f32).sin();
        Colour::from_rgb(if x % 128 < 8 || y % 128 < 8 { Vec3::splat(0.25) } else { colour * grain }).0
    };
    let texels: Vec<u32> = (0..TEXTURE_SIDE * TEXTURE_SIDE).map(texel).collect();
    let texture = Texture::from_fn(TEXTURE_SIDE, TEXTURE_SIDE, [Wrap::Repeat; 2], |x, y| {
        Colour(texels[y * TEXTURE_SIDE + x])
    });
    geometry.uvs.iter_mut().for_each(|uv| *uv *= repeats);
    let surface = plain(geometry, Vec3::ONE);
    Surface { material: Material { texture: Some(texture.into()), ..surface.material }, texels, ..surface }
}

/// Copies of a shape, as one geometry.
fn copies(shape: &Geometry, places: impl IntoIterator<Item = Mat4>) -> Geometry {
    let mut all = Geometry::default();
    for place in places {
        let (first, for_normals) = (all.positions.len() as u32, place.inverse().transpose());
        all.indices.extend(shape.indices.iter().map(|index| first + index));
        all.positions.extend(shape.positions.iter().map(|&position| place.transform_point3(position)));
        all.normals
            .extend(shape.normals.iter().map(|&normal| for_normals.transform_vector3(normal).normalize()));
        all.uvs.extend(&shape.uvs);
    }
    all
}

/// A box two units wide, facing outward, or inward if `side` is -1.
fn cuboid(side: f32) -> Geometry {
    let quarter = TAU / 4.0;
    let turns = (0..4)
        .map(|turn| Mat4::from_rotation_y(quarter * turn as f32))
        .chain([quarter, -quarter].map(Mat4::from_rotation_x));
    copies(&shapes::surface(1, 1, |uv| (uv * 2.0 - 1.0).extend(side)), turns)
}

/// Large triangles: mostly the cost of writing memory.
fn cube() -> Scene {
    scene(vec![plain(cuboid(1.0), vec3(1.0, 0.5, 0.3))], vec3(2.6, 2.1, 3.3), Vec3::ZERO)
}

/// A smooth model of the size that people scan or sculpt.
fn pebble() -> Scene {
    let lumpy = shapes::surface(260, 135, |uv| {
        let (around, up) = (Vec2::from_angle(TAU * uv.x), Vec2::from_angle(TAU / 2.0 * uv.y));
        let unit = vec3(around.y * up.y, -up.x, around.x * up.y);
        unit * (0.9 + 0.2 * (unit * 5.0).map(f32::sin).element_product())
    });
    scene(vec![plain(lumpy, vec3(0.85, 0.8, 0.7))], vec3(0.3, 0.6, 3.0), Vec3::ZERO)
}

/// A million triangles of about a pixel.
fn coil() -> Scene {
    let spring = shapes::surface(5000, 100, |uv| {
        let (along, around) = (Vec2::from_angle(4.0 * TAU * uv.x), Vec2::from_angle(TAU * uv.y) * 0.14);
        vec3((0.8 + around.x) * along.y, 1.7 * uv.x - 0.85 + around.y, (0.8 + around.x) * along.x)
    });
    scene(vec![plain(spring, vec3(0.4, 0.65, 0.9))], vec3(0.4, 0.7, 3.2), Vec3::ZERO)
}

/// Balls that hide one another many times over.
fn crowd() -> Scene {
    let mut random = random();
    let mut group = |_| {
        let places: Vec<_> = (0..100)
            .map(|_| Mat4::from_translation(point(&mut random)) * Mat4::from_scale(Vec3::splat(0.18)))
            .collect();
        plain(copies(&shapes::sphere(8), places), point(&mut random) * 0.35 + 0.65)
    };
    scene((0..6).map(&mut group).collect(), vec3(0.8, 1.0, 3.2), Vec3::ZERO)
}

/// A textured interior: clipping and mip-maps over the whole frame.
fn hall() -> Scene {
    let column = shapes::surface(72, 24, |uv| {
        let around = Vec2::from_angle(TAU * uv.x) * (0.45 + 0.03 * (10.0 * TAU * uv.x).cos());
        vec3(around.y, 6.0 * uv.y, around.x)
    });
    let spots = (0..64).map(|spot| {
        Mat4::from_translation(vec3((spot % 8) as f32, 0.0, (spot / 8) as f32) * 4.0 - vec3(14.0, 0.0, 14.0))
    });
    let room = copies(
        &cuboid(-1.0),
        [Mat4::from_translation(Vec3::Y * 3.0) * Mat4::from_scale(vec3(16.0, 3.0, 16.0))],
    );
    let parts = vec![
        tiled(room, vec2(6.0, 4.0), vec3(0.8, 0.7, 0.6)),
        tiled(copies(&column, spots), vec2(1.0, 2.0), vec3(0.6, 0.7, 0.9)),
    ];
    let hall = scene(parts, vec3(0.3, 1.7, 1.0), Vec3::Y * 1.6);
    Scene { camera: Camera { fov: 65.0, ..hall.camera }, cull: Cull::Back, ..hall }
}

/// A textured landscape seen at a grazing angle, in a frame of odd size.
fn hills() -> Scene {
    let land = shapes::surface(300, 300, |uv| {
        let ground = uv * 60.0 - 30.0;
        vec3(
            ground.x,
            1.5 * (ground.x * 0.4).sin() * (ground.y * 0.3).cos() + 0.2 * (ground.x + ground.y * 2.0).sin(),
            -ground.y,
        )
    });
    Scene {
        size: (1367, 769),
        ..scene(vec![tiled(land, Vec2::splat(12.0), vec3(0.5, 0.8, 0.4))], vec3(0.0, 4.0, 14.0), Vec3::ZERO)
    }
}

/// A thousand materials, each on one box.
fn town() -> Scene {
    let mut random = random();
    let mut house = |_| {
        let (place, size) = (
            point(&mut random) * vec3(20.0, 0.0, 20.0),
            point(&mut random).abs() * vec3(0.6, 3.0, 0.6) + 0.2,
        );
        plain(
            copies(&cuboid(1.0), [Mat4::from_translation(place + Vec3::Y * size.y) * Mat4::from_scale(size)]),
            point(&mut random) * 0.3 + 0.7,
        )
    };
    scene((0..1000).map(&mut house).collect(), vec3(0.0, 14.0, 28.0), Vec3::ZERO)
}

/// Long, thin triangles at every angle, as CAD programs make.
fn straw() -> Scene {
    let mut random = random();
    let tube =
        shapes::surface(8, 1, |uv| Vec2::from_angle(TAU * uv.x).extend(uv.y - 0.5) * vec3(0.008, 0.008, 1.2));
    let places = (0..1500).map(|_| {
        Mat4::from_rotation_translation(
            Quat::from_scaled_axis(point(&mut random) * 3.0),
            point(&mut random) * 0.8,
        )
    });
    Scene {
        size: (1280, 720),
        ..scene(vec![plain(copies(&tube, places), vec3(0.9, 0.8, 0.4))], vec3(0.3, 0.6, 3.0), Vec3::ZERO)
    }
}
