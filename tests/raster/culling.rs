//! The walk: what it drops never changes the picture, and it does drop things.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use proptest::prelude::*;
use zview::glam::{DAffine3, DQuat, DVec3, Mat4, Vec3 as Point};
use zview::model::{Change, Pose};
use zview::prelude::*;
use zview::{Camera, Cull, Draw, DrawList, Frame, Material, Mesh, Model, Pass, State, Style, shapes};

use crate::support::*;

fn painted_torus(segments: u32) -> Mesh {
    let mut torus = shapes::torus(1.0, 0.5, segments);
    torus.colours =
        torus.uvs.iter().map(|uv| [(uv.x * 255.0) as u8, (uv.y * 255.0) as u8, 99, 255]).collect();
    Mesh::new(&torus)
}

/// Rings in turned, stretched and mirrored places, and three copies of them all, far from the model's zero.
fn herd(places: &[([f64; 3], [f64; 3], [f64; 3])], far: f64) -> Model {
    let mut model = Model::default();
    let material = model.add_material(Material::default());
    let ring = model.add_mesh(painted_torus(16), material);
    let flock = model.add_node(places.iter().map(|&(scale, turn, place)| {
        let turn = DQuat::from_scaled_axis(DVec3::from(turn) * 3.0);
        ring.at(DAffine3::from_scale_rotation_translation(scale.into(), turn, DVec3::from(place) * 4.0))
    }));
    model.add_node([-7.0, 0.0, 7.0].map(|z| flock.at(DAffine3::from_translation(DVec3::new(far, 0.0, z)))));
    model
}

fn within_one() -> [std::ops::Range<f64>; 3] {
    [-1.0..1.0, -1.0..1.0, -1.0..1.0]
}

proptest! {
    #![proptest_config(seeded())]

    /// The shader that promises nothing is drawn with no boxes, cones or depth pyramid at all.
    #[test]
    fn culling_never_changes_the_picture(
        places in prop::collection::vec((within_one(), within_one(), within_one()), 1..20),
        (eye, far) in (within_one(), prop::sample::select(vec![0.0, 1e9])),
        (samples, parallel) in (samples(), any::<bool>()),
        cull in prop::sample::select(vec![Cull::None, Cull::Back, Cull::Front]),
    ) {
        let (model, state) = (herd(&places, far), State { cull, ..State::default() });
        let camera = Camera { parallel, ..Camera::new((DVec3::from(eye) * 9.0).as_vec3(), Point::X) };
        let view = camera.view(1.5, zview::Bounds { min: Point::splat(-14.0), max: Point::splat(14.0) });
        let (pose, back) = (Pose::rest(&model), DAffine3::from_translation(DVec3::X * -far));
        let (pass, unused) = (Pass { samples, depth: Some(view.depth), ..Pass::default() }, Plain::new(Mat4::ZERO));
        let walked = |skip_hidden| {
            drawn(Frame::new(150, 100), &Pass { skip_hidden, ..pass }, &[Draw::posed(&pose, back, &view, &unused).with(state.clone())])
        };
        let (culled, unculled) = (walked(true), walked(false));
        prop_assert!(culled.colours() == unculled.colours() && culled.depths() == unculled.depths());

        let view_from_model = DAffine3::from_mat4(view.view_from_world.as_dmat4()) * back;
        let shaders: Vec<_> = (pose.instances().map(|(_, place)| view_from_model * place))
            .map(|place| (Plain { matrix: view.clip_from_view * Mat4::from(place.as_affine3a()), promises: false }, place.matrix3.determinant() < 0.0))
            .collect();
        let draws: Vec<_> = (shaders.iter())
            .map(|(shader, mirrored)| Draw::new(pose.mesh(0), shader).with(State { mirrored: *mirrored, ..state.clone() }))
            .collect();
        let plain = drawn(Frame::new(150, 100), &Pass { skip_hidden: false, ..pass }, &draws);
        // A far offset rounds differently when it is taken off first, and can move a corner by a subpixel.
        let differing = plain.depths().iter().zip(culled.depths()).filter(|(a, b)| (*a - *b).abs() > 1e-2 * **a).count();
        prop_assert!(differing <= if far == 0.0 { 0 } else { 4 }, "{differing} pixels");
    }
}

/// Counts the vertex stage's runs.
struct Counting(Mat4, AtomicUsize);

impl Shader for Counting {
    type Varyings<S: Simd> = ();

    #[inline(always)]
    fn vertex<S: Simd>(&self, vertex: Vertex<S>) -> (Vec4<S>, ()) {
        self.1.fetch_add(1, Relaxed);
        (self.0 * vertex.position.extend(1.0), ())
    }

    #[inline(always)]
    fn pixel<S: Simd>(&self, pixel: &Pixel<S, ()>) -> Vec4<S> {
        pixel.splat(glam::Vec4::ONE)
    }
}

#[test]
fn what_is_hidden_is_not_looked_at_again() {
    let (frame, wall) = (Frame::new(100, 100), rectangle([0.0, 0.0, 100.0, 100.0], 10.0, RED));
    let (sheet, plain) =
        (Mesh::new(&shapes::surface(40, 40, |uv| (uv * 100.0).extend(50.0))), Plain::in_pixels(&frame));
    let runs = |skip_hidden| {
        let counting = Counting(plain.matrix, AtomicUsize::new(0));
        drawn(
            frame.clone(),
            &Pass { skip_hidden, ..flat_pass() },
            &[Draw::new(&sheet, &counting), Draw::new(&wall, &plain)],
        );
        counting.1.into_inner()
    };
    // With no promise, the vertices must be run once to find where they are.
    let once = sheet.positions().count() / zview::lanes::LANES;
    assert!(runs(true) == once && runs(false) >= 2 * once);
}

/// Each of these would take years if the walk went down it.
#[test]
fn a_graph_of_any_size_costs_nothing_out_of_view_or_behind_a_wall() {
    let mut model = Model::default();
    let material = model.add_material(Material::default());
    let ball = model.add_mesh(Mesh::new(&shapes::sphere(3)), material);
    let swarm = (0..50).fold(ball, |child, _| model.add_node([child.at(DAffine3::IDENTITY); 2]));
    let wall =
        model.add_mesh(Mesh::new(&shapes::surface(1, 1, |uv| (uv * 40.0 - 20.0).extend(-5.0))), material);
    let places =
        [DVec3::Z * 9.0, DVec3::new(90.0, 0.0, -9.0), DVec3::Z * -20.0].map(DAffine3::from_translation);
    model.add_node(places.map(|place| swarm.at(place)).into_iter().chain([wall.at(DAffine3::IDENTITY)]));
    assert_eq!(model.counts().instances, 3 * (1 << 50) + 1);

    let mut list = DrawList::new(Camera::new(Point::ZERO, Point::NEG_Z).view(1.0, model.bounds()));
    list.add(&model, Mat4::IDENTITY, &Style::default());
    let frame = drawn(Frame::new(100, 100), &Pass::default(), &list.draws());
    assert!(frame.depths().iter().all(|&nearness| (nearness - 0.2).abs() < 1e-5));
}

#[test]
fn a_pose_moves_and_hides_things_and_their_boxes_follow() {
    let mut model = Model::default();
    let material = model.add_material(Material::default());
    let ball = model.add_mesh(Mesh::new(&shapes::sphere(8)), material);
    let pair = model.add_node([0.0, 500.0].map(|x| ball.at(DAffine3::from_translation(DVec3::X * x))));
    model.add_node([pair.at(DAffine3::IDENTITY)]);
    let distance = |changes: &[(usize, Change)]| {
        let mut list = DrawList::new(Camera::new(Point::Z * 9.0, Point::ZERO).view(1.0, model.bounds()));
        let pose = Pose::new(&model, changes.iter().map(|&(index, change)| (pair, index, change)));
        list.add_posed(pose, DAffine3::IDENTITY, &Style::default());
        (1.0 / drawn(Frame::new(9, 9), &Pass::default(), &list.draws()).depths()[40]).round()
    };
    let nearer = Change::Move(DAffine3::from_translation(DVec3::Z * 3.0));
    assert_eq!(
        [distance(&[]), distance(&[(1, nearer)]), distance(&[(0, Change::Hide)])],
        [8.0, 5.0, f32::INFINITY]
    );
}
