//! Sampled pictures against exact ones.

mod levels;
mod poses;

use std::ops::Range;
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use zview::glam::{DAffine3, DQuat, DVec3, Vec2, Vec3, vec3};
use zview::model::{Change, Child, Pose, View};
use zview::raster::{Sampling, Tally};
use zview::*;

use crate::support::{GREEN, RED};

const SKY: Colour = Colour::hex(0x0000ff);
const AROUND: Bounds = Bounds { min: Vec3::splat(-1e9), max: Vec3::splat(1e9) };

fn sampled() -> Style {
    let state = State { sampling: Some(Sampling::default()), ..State::default() };
    Style { state, ..Style::default() }
}

fn draw_with(
    renderer: &mut Renderer,
    pose: Pose,
    (eye, target): (Vec3, Vec3),
    style: &Style,
) -> (Frame, Tally) {
    draw_through(renderer, Camera::new(Vec3::ZERO, target - eye).view(1.0, AROUND), pose, eye, style, 128)
}

fn draw_through(
    renderer: &mut Renderer,
    view: View,
    pose: Pose,
    eye: Vec3,
    style: &Style,
    side: usize,
) -> (Frame, Tally) {
    let (mut list, mut frame) = (DrawList::new(view), Frame::new(side, side));
    list.add_posed(pose, DAffine3::from_translation((-eye).into()), style);
    renderer.render(
        &mut frame,
        &Pass { clear: Some(SKY), samples: Samples::Four, ..Pass::default() },
        &list.draws(),
    );
    (frame, renderer.tally())
}

fn draw(model: &Model, camera: (Vec3, Vec3), style: &Style) -> (Frame, Tally) {
    draw_with(&mut Renderer::new(), Pose::rest(model), camera, style)
}

/// How far the mean colours of squares of 16 pixels are apart, out of 255: on average, and at worst.
fn errors(a: &Frame, b: &Frame) -> (f32, f32) {
    let error = |square: i32| {
        let pixels = (0..256).map(|pixel| (square % 8 * 16 + pixel % 16, square / 8 * 16 + pixel / 16));
        let difference = |(x, y)| a.pixel(x, y).unwrap().0.rgb() - b.pixel(x, y).unwrap().0.rgb();
        pixels.map(difference).sum::<Vec3>().abs().max_element()
    };
    ((0..64).map(error).sum::<f32>() / 64.0, (0..64).map(error).fold(0.0, f32::max))
}

/// The share of the middle of a picture that is sky, where nothing else has any blue.
fn holes(frame: &Frame) -> f32 {
    (0..64 * 64).map(|pixel| frame.pixel(32 + pixel % 64, 32 + pixel / 64).unwrap().0.rgb().z).sum::<f32>()
        / 4096.0
}

/// How many pixels have some sky that have none within two pixels in the exact picture.
fn pinholes(exact: &Frame, got: &Frame) -> usize {
    let has_sky = |frame: &Frame, x, y| frame.pixel(x, y).is_none_or(|(colour, _)| colour.rgb().z > 0.1);
    let is_inside = |x: i32, y: i32| !(0..25).any(|near| has_sky(exact, x + near % 5 - 2, y + near / 5 - 2));
    (0..128 * 128)
        .filter(|pixel| has_sky(got, pixel % 128, pixel / 128) && is_inside(pixel % 128, pixel / 128))
        .count()
}

fn paint(red: f32, green: f32) -> Material {
    Material { colour: vec3(red, green, 0.0).extend(1.0), ..Material::default() }
}

/// Squares of ground under bushes of loose leaves, `4^levels` a side, with one corner at zero.
fn thicket(levels: u32) -> Model {
    let (mut model, mut random) = (Model::default(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut scatter = |reach: f32| Vec3::from([0; 3].map(|_| random.random_range(-reach..reach)));
    let leaf = |_| [scatter(0.25) + 0.5; 3].map(|centre| centre + scatter(0.03));
    let leaves = (0..1000).flat_map(leaf).collect();
    let ground = vec![Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
    let parts = [(ground, paint(0.8, 0.5)), (leaves, paint(0.1, 0.8))].map(|(positions, material)| {
        let material = model.add_material(material);
        model
            .add_mesh(Mesh::new(&Geometry { positions, ..Geometry::default() }), material)
            .at(DAffine3::IDENTITY)
    });
    let plot = model.add_node(parts);
    repeat(&mut model, plot, 0..levels);
    model
}

/// Sets out sixteen of a square, and then sixteen of that, for each of these powers of 4 that its side is.
fn repeat(model: &mut Model, mut below: Child, levels: Range<u32>) {
    for side in levels.map(|level| f64::from(1 << (2 * level))) {
        let corner = |n: u32| DVec3::new((n % 4).into(), 0.0, (n / 4).into()) * side;
        below = model.add_node((0..16).map(|n| below.at(DAffine3::from_translation(corner(n)))));
    }
}

fn over(middle: f32, height: f32) -> (Vec3, Vec3) {
    (vec3(middle, height, middle - 0.4 * height), vec3(middle, 0.0, middle))
}

#[test]
fn foliage_hides_as_much_as_it_does_exactly_and_the_ground_has_no_holes() {
    let model = thicket(3);
    for height in [12.0, 25.0, 50.0] {
        let ((exact, _), (got, tally)) = (
            draw(&model, over(32.0, height), &Style::default()),
            draw(&model, over(32.0, height), &sampled()),
        );
        assert!(errors(&exact, &got).0 < 10.0, "{:?} from {height}", errors(&exact, &got));
        assert!(tally.samples > 1000 && tally.primitives < 30_000 && holes(&got) < 0.002, "{tally:?}");
    }
}

#[test]
fn the_work_and_the_memory_go_by_the_picture_and_not_by_the_model() {
    let model = thicket(10);
    assert!(model.counts().triangles > 10u64.pow(15));
    for height in [40.0, 400.0, 7000.0, 300_000.0] {
        let (frame, tally) = draw(&model, over(524_288.0, height), &sampled());
        assert!(tally.samples + tally.primitives < 6 * 128 * 128 && tally.kept_bytes < 8 << 20, "{tally:?}");
        assert!(holes(&frame) < 0.002, "{} from {height}", holes(&frame));
    }
}

#[test]
fn what_is_near_is_exact() {
    let (model, camera) = (thicket(3), (vec3(32.1, 1.0, 32.0), vec3(32.6, 0.8, 32.5)));
    let [exact, got] = [Style::default(), sampled()].map(|style| draw(&model, camera, &style).0);
    let near = || exact.depths().iter().zip(got.depths()).filter(|&(&nearness, _)| nearness > 0.45);
    assert!(
        near().count() > 1000 && near().all(|(exact, got)| exact == got) && exact.depths() != got.depths()
    );
}

/// A square of `side` by `side` unit squares that faces +Z, with its middle at zero.
fn tiles(side: u32) -> Mesh {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::Y, Vec2::X, Vec2::ONE];
    let first = |tile: u32| Vec2::new((tile % side) as f32, (tile / side) as f32) - side as f32 / 2.0;
    let positions =
        (0..side * side).flat_map(|tile| corners.map(|corner| (first(tile) + corner).extend(0.0)));
    Mesh::new(&Geometry { positions: positions.collect(), ..Geometry::default() })
}

/// The camera on the Z axis from which a unit at zero is so many pixels long.
fn facing(pixels: f32) -> (Vec3, Vec3) {
    let fov = Camera::new(Vec3::Z, Vec3::ZERO).fov.to_radians();
    (Vec3::Z * 64.0 / (fov / 2.0).tan() / pixels, Vec3::ZERO)
}

#[test]
fn triangles_of_three_pixels_are_exact_and_those_of_half_of_one_are_sampled_and_between_instances_differ() {
    let mut model = Model::default();
    let material = model.add_material(paint(1.0, 1.0));
    let square = model.add_mesh(tiles(16), material);
    let place = |n: u32| (DVec3::new((n % 4).into(), (n / 4).into(), 1.5) - 1.5) * 20.0;
    model.add_node((0..16).map(|n| square.at(DAffine3::from_translation(place(n)))));
    let tally = |area: f32| draw(&model, facing((2.0 * area).sqrt()), &sampled()).1;
    let [large, between, small] = [3.0, 2.0, 0.45].map(tally);
    assert!(large.samples == 0 && large.primitives >= 4 * 512, "{large:?}");
    assert!(between.samples > 0 && between.primitives >= 3 * 512, "{between:?}");
    assert!(small.samples > 0 && small.primitives < 2 * 512, "{small:?}");
}

#[test]
fn a_flat_surface_has_next_to_no_pinholes() {
    let model = Model::new(vec![Part { mesh: tiles(448), material: paint(1.0, 1.0) }]);
    let count = |pixels: f32| {
        let [(exact, _), (got, tally)] =
            [Style::default(), sampled()].map(|style| draw(&model, facing(pixels), &style));
        assert!(tally.samples > 1000);
        pinholes(&exact, &got)
    };
    let counts = [0.3, 0.36, 0.44, 0.53, 0.62].map(count);
    assert!(counts.iter().sum::<usize>() <= 3, "{counts:?}");
}

#[test]
fn what_stands_just_behind_a_wall_does_not_show_through_it() {
    let (mut model, mut random) = (Model::default(), Xoshiro256PlusPlus::seed_from_u64(3));
    let mut scatter = |reach: f32| Vec3::from([0; 3].map(|_| random.random_range(-reach..reach)));
    let leaves = (0..20_000).flat_map(|_| [scatter(19.7); 3].map(|centre| centre + scatter(0.3))).collect();
    let [red, green] = [paint(1.0, 0.0), paint(0.0, 1.0)].map(|material| model.add_material(material));
    let bush = model.add_mesh(Mesh::new(&Geometry { positions: leaves, ..Geometry::default() }), red);
    let wall = model.add_mesh(tiles(1), green);
    model.add_node([
        bush.at(DAffine3::from_translation(DVec3::Z * -20.01)),
        wall.at(DAffine3::from_scale(DVec3::splat(30.0))),
    ]);
    // The bush reaches past the wall, or it would be skipped whole.
    let (frame, tally) = draw(&model, facing(0.5), &sampled());
    let red = |pixel: i32| frame.pixel(58 + pixel % 12, 58 + pixel / 12).unwrap().0.rgb().x;
    assert!(tally.samples > 100 && (0..144).map(red).sum::<f32>() == 0.0, "{tally:?}");
}

#[test]
fn the_picture_goes_neither_by_the_threads_nor_by_what_was_drawn_before() {
    let (model, mut used) = (thicket(6), Renderer::new());
    let camera = (vec3(2000.0, 9.0, 2000.0), vec3(2040.0, 0.0, 2030.0));
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| draw(&model, camera, &sampled()).0)
    };
    draw_with(&mut used, Pose::rest(&model), over(2000.0, 90.0), &sampled());
    let later = draw_with(&mut used, Pose::rest(&model), camera, &sampled()).0;
    assert!(on(1).colours() == on(5).colours() && on(1).colours() == later.colours());
}

#[test]
fn without_patience_a_pass_is_rough_and_those_that_follow_finish_it() {
    let (model, mut renderer, mut hasty) = (thicket(6), Renderer::new(), sampled());
    hasty.state.sampling = Some(Sampling { patience: Some(Duration::ZERO), ..Sampling::default() });
    let camera = (vec3(2000.0, 9.0, 2000.0), vec3(2040.0, 0.0, 2030.0));
    let mut passes = (0..500).map(|_| draw_with(&mut renderer, Pose::rest(&model), camera, &hasty));
    assert!(passes.next().unwrap().1.is_rough);
    let (finished, _) = passes.find(|(_, tally)| !tally.is_rough).expect("each pass makes some");
    assert!(finished.colours() == draw(&model, camera, &sampled()).0.colours());
}

#[test]
fn a_fine_surface_keeps_its_look_however_it_is_placed_and_culled() {
    let halves = Texture::from_fn(64, 64, [Wrap::Repeat; 2], |x, y| {
        Colour::from_rgba8(if (x / 8 + y / 16) % 2 == 0 { RED } else { GREEN })
    });
    let textured = Material::textured(halves.into());
    let glass =
        Material { colour: vec3(1.0, 0.5, 0.0).extend(0.5), blend: Blend::Alpha, ..Material::default() };
    let stretches = [DVec3::ONE, DVec3::new(-1.0, 1.4, 0.8), DVec3::splat(1e-9)];
    for (material, stretch) in [paint(1.0, 0.6), textured, glass]
        .iter()
        .flat_map(|material| stretches.map(|stretch| (material, stretch)))
    {
        let mut model = Model::default();
        let number = model.add_material(Material { single_sided: true, ..material.clone() });
        let ball = model.add_mesh(Mesh::new(&shapes::sphere(200)), number);
        // Many small things beside it make the node be sampled, and not only the mesh.
        let place = |n: u32| {
            let (size, apart) = (if n == 0 { 1.0 } else { 0.01 }, DVec3::X * f64::from(n) * 0.01 * stretch.y);
            ball.at(DAffine3::from_scale_rotation_translation(
                stretch * size,
                DQuat::from_rotation_z(0.7),
                apart,
            ))
        };
        model.add_node((0..20).map(place));
        for distance in [3.2, 12.0] {
            let camera = (Vec3::Z * distance * stretch.y as f32, Vec3::ZERO);
            let ((exact, _), (got, tally)) =
                (draw(&model, camera, &Style::default()), draw(&model, camera, &sampled()));
            let (mean, worst) = errors(&exact, &got);
            assert!(
                mean < if material.blend == Blend::Opaque { 6.0 } else { 12.0 }
                    && worst < 30.0
                    && tally.samples > 200,
                "{mean}, {worst}, {tally:?}: {stretch} at {distance}"
            );
            assert!(
                material.blend != Blend::Opaque || holes(&got) - holes(&exact) < 0.002,
                "{stretch} at {distance}"
            );
        }
    }
}

#[test]
fn a_dense_cloud_and_a_mesh_of_lines_stay_solid() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let points: Vec<_> =
        (0..400_000).map(|_| (Vec2::new(random.random(), random.random()) - 0.5).extend(0.0)).collect();
    let lines = points.iter().flat_map(|&point| [point, point + 0.002]).collect();
    for (topology, positions) in [(Topology::Points, points), (Topology::Lines, lines)] {
        let mesh = Mesh::new(&Geometry { topology, positions, ..Geometry::default() });
        let state = State {
            thickness: 1.5,
            sampling: Some(Sampling { grain: 1.0, ..Sampling::default() }),
            ..State::default()
        };
        let model = Model::new(vec![Part { mesh, material: paint(1.0, 1.0) }]);
        let (frame, tally) = draw(&model, (Vec3::Z * 2.0, Vec3::ZERO), &Style { state, ..Style::default() });
        assert!(
            holes(&frame) < 0.1 && tally.samples + tally.primitives < 30_000,
            "{} and {tally:?}",
            holes(&frame)
        );
    }
}

#[test]
fn samples_follow_a_pose_and_a_change_of_material() {
    let (mut model, mut renderer, camera) = (thicket(4), Renderer::new(), over(128.0, 2000.0));
    let before = draw_with(&mut renderer, Pose::rest(&model), camera, &sampled()).0;
    let hidden = Pose::new(&model, (0..16).map(|index| (model.root(), index, Change::Hide)));
    assert!(holes(&before) < 0.92 && holes(&draw_with(&mut renderer, hidden, camera, &sampled()).0) == 1.0);
    model.set_material(0, 1);
    let after = draw_with(&mut renderer, Pose::rest(&model), camera, &sampled()).0;
    assert!(
        errors(&before, &after).1 > 30.0 && after.colours() == draw(&model, camera, &sampled()).0.colours()
    );
}

#[test]
fn a_trillion_copies_in_one_place_and_a_long_chain_of_nodes_are_drawn() {
    let ball = Part { mesh: Mesh::new(&shapes::sphere(6)), material: paint(1.0, 0.0) };
    for (nodes, copies) in [(12, 10), (20_000, 1)] {
        let (mut model, mut below) = (Model::new(vec![ball.clone()]), Child::Mesh(0));
        (0..nodes).for_each(|_| below = model.add_node(vec![below.at(DAffine3::IDENTITY); copies]));
        let (frame, _) = draw(&model, (Vec3::Z * 40.0, Vec3::ZERO), &sampled());
        assert_ne!(frame.pixel(64, 64).unwrap().0, SKY);
    }
}
