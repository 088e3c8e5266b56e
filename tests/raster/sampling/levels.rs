//! Each level of samples against the exact picture, so that nothing changes where two meet.

use std::f32::consts::TAU;

use super::*;

/// Looks down at a slant through a narrow lens, so that one level fills a picture of 64 pixels that is so wide.
fn survey(model: &Model, middle: Vec3, (degrees, width): (f32, f32), style: &Style) -> (Vec3, Tally) {
    let (rise, run) = degrees.to_radians().sin_cos();
    let back = vec3(0.48 * run, rise, 0.88 * run) * 20.0 * width;
    let camera = Camera { fov: 2.0 * 0.025f32.atan().to_degrees(), ..Camera::new(Vec3::ZERO, -back) };
    let (frame, tally) = draw_through(
        &mut Renderer::new(),
        camera.view(1.0, AROUND),
        Pose::rest(model),
        middle + back,
        style,
        64,
    );
    (mean(&frame), tally)
}

fn mean(frame: &Frame) -> Vec3 {
    let sum: Vec3 = frame.colours().iter().map(|&colour| Colour::hex(colour).rgb()).sum();
    sum * 255.0 / frame.colours().len() as f32
}

/// How far the mean colour of a field is from the exact one, at each level from ten pixels for a unit to ten units for a pixel.
fn biases(field: &Model, degrees: f32) -> Vec<Vec3> {
    let middle = vec3(2048.0, 0.3, 2048.0);
    let exact = survey(field, middle, (degrees, 8.0), &Style::default()).0;
    let bias = |step: u8| {
        let (got, tally) = survey(field, middle, (degrees, 8.0 * (f32::from(step) / 2.0).exp2()), &sampled());
        assert!(tally.samples > 0 || step < 2, "only large faces are exact");
        (got - exact).round()
    };
    (0..14).map(bias).collect()
}

#[test]
fn bushes_on_the_ground_keep_their_tone_at_every_level_and_slant() {
    for degrees in [85.0, 50.0, 22.0] {
        let biases = biases(&thicket(6), degrees);
        // Only holes in the ground are blue.
        assert!(
            biases.iter().all(|bias| bias.abs().max_element() <= 9.0 && bias.z <= 1.0),
            "{degrees}: {biases:?}"
        );
    }
}

#[test]
fn thin_solids_keep_most_of_their_girth_at_every_level() {
    for (single_sided, allowed) in [(false, -15.0..=15.0), (true, -10.0..=23.0)] {
        let mut model = Model::default();
        let material = model.add_material(Material { single_sided, ..paint(1.0, 1.0) });
        let ring = model.add_mesh(Mesh::new(&shapes::torus(0.3, 0.08, 40)), material);
        let turned = |n: u32| {
            let (turn, place) = (DQuat::from_scaled_axis(DVec3::new(1.0, 2.3, 4.1) * f64::from(n)), n as i32);
            let turn = turn * DQuat::from_rotation_x(f64::from(n) * 2.4);
            ring.at(DAffine3::from_rotation_translation(
                turn,
                zview::glam::ivec3(place % 4, 0, place / 4).as_dvec3(),
            ))
        };
        let sixteen = model.add_node((0..16).map(turned));
        repeat(&mut model, sixteen, 1..6);
        let biases = biases(&model, 50.0);
        // The rings hide about 80 of the sky's 255.
        assert!(biases.iter().all(|bias| allowed.contains(&bias.z)), "{biases:?}");
    }
}

#[test]
fn a_flared_column_does_not_show_through_the_roof_that_it_holds_up() {
    let mut model = Model::default();
    let [red, green] = [paint(1.0, 0.0), paint(0.0, 1.0)].map(|material| model.add_material(material));
    let column = shapes::surface(72, 24, |uv| {
        let radius = 4.0 + 0.3 * (12.0 * TAU * uv.x).cos() + 2.5 * (2.0 * uv.y - 1.0).powi(8);
        (Vec2::from_angle(TAU * uv.x) * radius).extend(40.0 * (uv.y - 1.0))
    });
    let (column, roof) = (model.add_mesh(Mesh::new(&column), red), model.add_mesh(tiles(1), green));
    model.add_node([column.at(DAffine3::IDENTITY), roof.at(DAffine3::from_scale(DVec3::splat(90.0)))]);
    for distance in [200.0, 280.0, 400.0, 560.0] {
        let (frame, tally) = draw(&model, (vec3(0.5, 0.3, 0.8) * distance, Vec3::ZERO), &sampled());
        assert!(tally.samples > 0 && mean(&frame).x < 0.002, "{} from {distance}: {tally:?}", mean(&frame));
    }
}

#[test]
fn what_a_far_off_near_plane_cuts_is_sampled_too() {
    let (model, eye) = (thicket(8), vec3(32_768.0, 60_000.0, 90_000.0));
    let mut view = Camera::new(Vec3::ZERO, vec3(0.0, -60_000.0, -57_232.0)).view(1.0, AROUND);
    // As a section does, this keeps what is beyond the middle of the field.
    let (normal, mut rows) =
        (view.view_from_world.transform_vector3(Vec3::NEG_Z), view.clip_from_view.transpose());
    rows.z_axis = normal.extend(-57_232.5);
    view.clip_from_view = rows.transpose();
    let (frame, tally) = draw_through(&mut Renderer::new(), view, Pose::rest(&model), eye, &sampled(), 128);
    let is_sky = |y| frame.pixel(64, y).unwrap().0 == SKY;
    assert!(tally.primitives < 1000 && !(45..62).any(is_sky) && (66..128).all(is_sky), "{tally:?}");
}

#[test]
fn leaving_the_chinks_of_foliage_unfilled_saves_work_and_looks_much_the_same() {
    let (mut model, mut random) = (Model::default(), Xoshiro256PlusPlus::seed_from_u64(5));
    let mut scatter = |reach: f32| Vec3::from([0; 3].map(|_| random.random_range(-reach..reach)));
    let leaves = (0..4000).flat_map(|_| [scatter(0.5); 3].map(|centre| centre + scatter(0.02))).collect();
    let material = model.add_material(paint(0.1, 0.8));
    let bush = model.add_mesh(Mesh::new(&Geometry { positions: leaves, ..Geometry::default() }), material);
    let place = |n: u32| DVec3::new((n % 8).into(), (n / 8 % 8).into(), (n / 64).into()) - 3.5;
    model.add_node((0..1024).map(|n| bush.at(DAffine3::from_translation(place(n)))));
    let [(plain, all), (loose, fewer)] = [false, true].map(|is_foliage| {
        let mut style = sampled();
        style.state.sampling = Some(Sampling { is_foliage, ..Sampling::default() });
        draw(&model, (Vec3::Z * 18.0, Vec3::ZERO), &style)
    });
    assert!(
        fewer.samples < all.samples
            && fewer.primitives < all.primitives
            && mean(&plain).abs_diff_eq(mean(&loose), 25.0),
        "{all:?} {fewer:?}"
    );
}

/// A box between two corners.
fn block(min: Vec3, max: Vec3) -> Mesh {
    let indices = [[0, 2, 1, 3], [4, 5, 6, 7], [0, 1, 4, 5], [2, 6, 3, 7], [0, 4, 2, 6], [1, 3, 5, 7]]
        .into_iter()
        .flat_map(|[a, b, c, d]| [a, b, c, c, b, d]);
    let positions = Bounds { min, max }.corners().into();
    Mesh::new(&Geometry { positions, indices: indices.collect(), ..Geometry::default() })
}

/// Squares that each hold these single-sided meshes.
fn field(parts: impl IntoIterator<Item = (Mesh, Material)>) -> Model {
    let part = |(mesh, material)| Part { mesh, material: Material { single_sided: true, ..material } };
    let mut model = Model::new(parts.into_iter().map(part).collect());
    let square = model.root();
    repeat(&mut model, square, 0..6);
    model
}

#[test]
fn houses_a_grille_and_poles_keep_their_tone_at_every_level() {
    let town = field([
        (block(vec3(0.2, 0.0, 0.2), vec3(0.8, 0.5, 0.8)), paint(1.0, 1.0)),
        (block(vec3(0.15, 0.5, 0.15), vec3(0.85, 0.6, 0.85)), paint(0.8, 0.1)),
        (block(Vec3::Y * -0.05, vec3(1.0, 0.0, 1.0)), paint(0.1, 0.4)),
    ]);
    let bars = [(Vec3::ZERO, vec3(1.0, 0.1, 0.25)), (Vec3::Z * 0.25, vec3(0.25, 0.1, 1.0))];
    let grille = field(bars.map(|(min, max)| (block(min, max), paint(1.0, 1.0))));
    let pole = shapes::surface(16, 30, |uv| {
        let around = Vec2::from_angle(TAU * uv.x) * 0.06;
        vec3(around.y, 3.0 * uv.y, around.x)
    });
    let poles = field([(Mesh::new(&pole), paint(1.0, 1.0))]);
    for (name, model) in [("town", town), ("grille", grille), ("poles", poles)] {
        let biases = biases(&model, 40.0);
        let is_within = |biases: &[Vec3], most| biases.iter().all(|bias| bias.abs().max_element() <= most);
        // In the first six, each thing is still a pixel wide or more.
        assert!(is_within(&biases[..6], 8.0) && is_within(&biases, 25.0), "{name}: {biases:?}");
    }
}
