//! Frame time against the size of a scene, sampled and exact: a table, and a plot of it.

use std::fmt::Write;
use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use zview::glam::{DAffine3, DVec3, Mat4, Vec3, vec3};
use zview::raster::Sampling;
use zview::{Camera, DrawList, Frame, Geometry, Material, Mesh, Model, Pass, Renderer, Samples, Style};

/// An exact frame that takes longer than this, in milliseconds, is the last.
const TOO_LONG: f64 = 500.0;

/// A square of ground under a bush of 1,000 triangles, and then four of what there is so far, again and again.
fn scenes() -> impl Iterator<Item = Model> {
    let (mut model, mut random) = (Model::default(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut scatter = |reach: f32| Vec3::from([0; 3].map(|_| random.random_range(-reach..reach)));
    let mut positions = vec![Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
    positions.extend((0..998).flat_map(|_| [scatter(0.25) + 0.5; 3].map(|centre| centre + scatter(0.03))));
    let material = model.add_material(Material::default());
    let plot = model.add_mesh(Mesh::new(&Geometry { positions, ..Geometry::default() }), material);
    model.add_node([plot.at(DAffine3::IDENTITY)]);
    (0..=20).map(move |doublings| {
        let (scene, below) = (model.clone(), model.root());
        let corner = |n: u32| DVec3::new((n % 2).into(), 0.0, (n / 2).into()) * f64::from(1 << doublings);
        model.add_node((0..4).map(|n| below.at(DAffine3::from_translation(corner(n)))));
        scene
    })
}

/// The best of a few frames that each show the whole of the model.
fn time(model: &Model, sampling: Option<Sampling>) -> f64 {
    let (bounds, mut style) = (model.bounds(), Style::default());
    let camera = Camera::new(bounds.centre() + vec3(0.5, 1.0, 1.1) * bounds.size().x, bounds.centre());
    style.state.sampling = sampling;
    let mut list = DrawList::new(camera.view(16.0 / 9.0, bounds));
    list.add(model, Mat4::IDENTITY, &style);
    let (mut renderer, mut frame, start) = (Renderer::new(), Frame::new(1280, 720), Instant::now());
    let times = (0..8).take_while(|_| start.elapsed().as_secs_f64() * 1e3 < TOO_LONG).map(|_| {
        let start = Instant::now();
        renderer.render(&mut frame, &Pass { samples: Samples::Four, ..Pass::default() }, &list.draws());
        start.elapsed().as_secs_f64() * 1e3
    });
    times.fold(f64::INFINITY, f64::min)
}

pub fn run() {
    println!("{:>18}{:>12}{:>12}", "triangles", "sampled ms", "exact ms");
    let [mut sampled, mut exact] = [Vec::new(), Vec::<(f64, f64)>::new()];
    for model in scenes() {
        let triangles = model.counts().triangles;
        sampled.push((triangles as f64, time(&model, Some(Sampling::default()))));
        print!("{triangles:18}{:12.1}", sampled[sampled.len() - 1].1);
        if exact.last().is_none_or(|&(_, time)| time < TOO_LONG) {
            exact.push((triangles as f64, time(&model, None)));
            print!("{:12.1}", exact[exact.len() - 1].1);
        }
        println!();
    }
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/scale.svg");
    std::fs::write(path, plot(&[("exact", "#c8442c", exact), ("sampled", "#1f7a4d", sampled)]))
        .expect("the folder is ours");
    println!("The plot is in {path}");
}

/// A name, a colour, and the milliseconds for each number of triangles.
type Curve = (&'static str, &'static str, Vec<(f64, f64)>);

/// Both axes are logarithmic.
fn plot(curves: &[Curve]) -> String {
    let (x, y) = (
        |triangles: f64| 80.0 + 44.0 * (triangles.log10() - 3.0),
        |time: f64| 280.0 - 76.0 * time.max(0.7).log10(),
    );
    let mut svg = String::from(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 340" width="640" font-family="sans-serif" font-size="13">"#,
    );
    let mut add = |element: String| write!(svg, "\n{element}").expect("memory can be written");
    add(r#"<rect width="640" height="340" fill="white"/><text x="344" y="332" text-anchor="middle">triangles</text>"#.into());
    for time in [1.0, 10.0, 100.0, 1000.0] {
        let y = y(time);
        add(format!(
            r##"<path d="M80 {y}H610" stroke="#ddd"/><text x="72" y="{y}" dy="4" text-anchor="end">{time} ms</text>"##
        ));
    }
    for power in (3..=15).step_by(3) {
        let x = x(10f64.powi(power)).round();
        add(format!(
            r##"<path d="M{x} 12V294" stroke="#ddd"/><text x="{x}" y="312" text-anchor="middle">10<tspan dy="-5" font-size="10">{power}</tspan></text>"##
        ));
    }
    for (name, colour, points) in curves {
        let places: Vec<_> =
            points.iter().map(|&(triangles, time)| format!("{:.0} {:.0}", x(triangles), y(time))).collect();
        add(format!(r#"<path d="M{}" fill="none" stroke="{colour}" stroke-width="2.5"/>"#, places.join("L")));
        add(format!(
            r#"<text transform="translate({})" x="-8" y="-8" text-anchor="end" fill="{colour}">{name}</text>"#,
            places[places.len() - 1]
        ));
    }
    svg + "\n</svg>\n"
}
