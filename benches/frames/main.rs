//! Times zview on generated scenes, beside the system's Mesa llvmpipe where it is installed.
//!
//! `cargo bench -- hall coil` runs only the scenes whose names contain one of the words. `scale` plots
//! frame time against the size of a scene instead, and `library` times each of the library's features.

mod library;
#[cfg(target_os = "linux")]
mod llvmpipe;
mod scale;
mod scenes;

use std::time::Instant;

use zview::glam::{Mat4, Quat};
use zview::{Camera, DrawList, Frame, Mesh, Model, Part, Pass, Renderer, Style, View};

use self::scenes::Scene;

const FRAMES: usize = 12;
const ROUNDS: usize = 3;

/// Something that draws a scene.
trait Contestant {
    /// Draws one whole frame, from the clear to the last pixel.
    fn draw(&mut self, view: &View);

    /// The last frame, as `0xAARRGGBB` from the top left.
    fn picture(&mut self) -> Vec<u32>;
}

struct Zview<'a> {
    scene: &'a Scene,
    model: Model,
    renderer: Renderer,
    frame: Frame,
}

impl<'a> Zview<'a> {
    fn new(scene: &'a Scene) -> Self {
        let parts = scene
            .parts
            .iter()
            .map(|part| Part { mesh: Mesh::new(&part.geometry), material: part.material.clone() });
        let frame = Frame::new(scene.size.0, scene.size.1);
        Self { scene, model: Model::new(parts.collect()), renderer: Renderer::new(), frame }
    }
}

impl Contestant for Zview<'_> {
    fn draw(&mut self, view: &View) {
        let (mut list, mut style) = (DrawList::new(*view), Style::default());
        style.state.cull = self.scene.cull;
        list.add(&self.model, Mat4::IDENTITY, &style);
        self.renderer.render(
            &mut self.frame,
            &Pass { samples: self.scene.samples, ..Pass::default() },
            &list.draws(),
        );
    }

    fn picture(&mut self) -> Vec<u32> {
        self.frame.colours().into()
    }
}

/// The median time of some work on each input, in milliseconds. The first two are also done beforehand, untimed.
fn median_ms<T>(inputs: impl Iterator<Item = T> + Clone, mut work: impl FnMut(T)) -> f64 {
    inputs.clone().take(2).for_each(&mut work);
    let time = |input| {
        let start = Instant::now();
        work(input);
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = inputs.map(time).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// The per cent of drawn pixels that differ by more than 4/255.
fn mismatch(ours: &[u32], theirs: &[u32]) -> f64 {
    let is_off = |(a, b): &(&u32, &u32)| {
        a.to_le_bytes().iter().zip(b.to_le_bytes()).take(3).any(|(a, b)| a.abs_diff(b) > 4)
    };
    100.0 * ours.iter().zip(theirs).filter(is_off).count() as f64
        / ours.iter().filter(|&&pixel| pixel << 8 != 0).count() as f64
}

fn main() {
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global().expect("this is the first pool");
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if wanted == ["library"] {
        return library::run();
    }
    if wanted == ["scale"] {
        return scale::run();
    }
    #[cfg(target_os = "linux")]
    let mesa =
        llvmpipe::Mesa::open().inspect_err(|reason| println!("No comparison with llvmpipe: {reason}")).ok();
    println!("zview: {} threads, {}", rayon::current_num_threads(), zview::lanes::level_name());
    println!("llvmpipe's threads: {}", std::env::var("LP_NUM_THREADS").unwrap_or("one for each core".into()));
    println!(
        "{:14}{:>11}{:>12}{:>10}{:>13}{:>8}{:>12}",
        "scene", "triangles", "prepare ms", "zview ms", "llvmpipe ms", "ratio", "pixels off"
    );

    let mut ratios = Vec::new();
    for (name, make) in scenes::ALL
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| name.contains(word)))
    {
        let scene = make();
        let start = Instant::now();
        let mut zview = Zview::new(&scene);
        let preparation = start.elapsed().as_secs_f64() * 1e3;
        let (camera, bounds) = (scene.camera, zview.model.bounds());
        let views: Vec<View> = (0..FRAMES)
            .map(|frame| Quat::from_rotation_y(std::f32::consts::TAU * frame as f32 / FRAMES as f32))
            .map(|turn| Camera { eye: camera.target + turn * (camera.eye - camera.target), ..camera })
            .map(|camera| camera.view(scene.size.0 as f32 / scene.size.1 as f32, bounds))
            .collect();
        #[cfg(target_os = "linux")]
        let mut peer = mesa.as_ref().map(|mesa| mesa.load(&scene));
        #[cfg(not(target_os = "linux"))]
        let mut peer: Option<Zview> = None;

        // They take turns, and each keeps its best round, so that other work on the machine counts for little.
        let time = |contestant: &mut dyn Contestant| median_ms(views.iter(), |view| contestant.draw(view));
        let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..ROUNDS {
            ours = ours.min(time(&mut zview));
            theirs = peer.as_mut().map_or(theirs, |peer| theirs.min(time(peer)));
        }
        let triangles: usize = zview.model.parts().map(|(mesh, _)| mesh.primitive_count()).sum();
        print!("{name:14}{triangles:11}{preparation:12.1}{ours:10.2}");
        if let Some(peer) = &mut peer {
            let compare = |view| {
                zview.draw(view);
                peer.draw(view);
                mismatch(&zview.picture(), &peer.picture())
            };
            let worst = views.iter().step_by(3).map(compare).fold(0.0, f64::max);
            print!("{theirs:13.2}{:7.1}x{worst:11.2}%", theirs / ours);
            assert!(worst < 1.0, "the pictures differ, so the times cannot be compared");
            ratios.push(theirs / ours);
        }
        println!();
    }
    if !ratios.is_empty() {
        println!(
            "geometric mean: {:.1}x",
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
        );
    }
}
