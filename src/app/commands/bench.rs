//! `zview bench`: frame times.

use std::time::{Duration, Instant};

use super::job::{Job, Shared};
use super::outputs::Request;
use crate::app::cli::{Bench, Place};
use crate::app::failure::{Failure, Result, print};
use crate::app::output::{Series, names};
use crate::app::session::Session;
use crate::app::{options, terminal, window};
use crate::scenes::{FRAME_SECONDS, Input, Scene};

/// Untimed frames, in which memory is allocated and threads start.
const WARM_UP: u32 = 3;
const DEFAULT_TERMINAL_SIZE: (usize, usize) = (200, 50);

pub fn bench(args: &Bench, own_scene: Option<Box<dyn Scene>>) -> Result {
    options::start_threads(&args.common);
    if let Some(place) = args.place {
        return bench_in(place, args, own_scene);
    }
    let request = Request { picture: &args.output, format: None, maps: &args.maps, cameras: &None };
    let outputs = request.outputs(&names::distinct(std::slice::from_ref(&args.what))[0])?;
    if outputs.all().any(Series::is_standard_output) {
        return Err(Failure::usage("bench prints its times on standard output; give each output a file"));
    }
    let (last, mut shared) = (args.frames - 1, Shared::new(&args.common, own_scene)?);
    let mut job = Job::new(&args.what, &args.common, outputs, last, &mut shared)?;
    let times = time_frames(args, |turn, time| {
        job.scene.update(&Input::default(), FRAME_SECONDS as f32);
        job.draw(turn, time);
    });
    job.save(last, 1.0, true)?;
    let size = job.size;
    shared.press.flush()?;
    report(args, times, None, size)
}

/// Times all that the window or the terminal does for a frame, short of showing it.
fn bench_in(place: Place, args: &Bench, own_scene: Option<Box<dyn Scene>>) -> Result {
    let mut session = Session::new(std::slice::from_ref(&args.what), args.common.clone(), own_scene)?;
    while session.progress().is_some() {
        std::thread::sleep(Duration::from_millis(10));
        session.update()?;
    }
    let size = args.common.size.unwrap_or(if place == Place::Window {
        options::DEFAULT_SIZE
    } else {
        DEFAULT_TERMINAL_SIZE
    });
    let mut draw: Box<dyn FnMut(&mut Session)> = match place {
        Place::Window => Box::new(window::rehearsal(&mut session, size)),
        Place::Terminal => Box::new(terminal::rehearsal(&mut session, size)),
    };
    let mut scene_times = Vec::new();
    let times = time_frames(args, |turn, time| {
        session.rehearse(turn, time);
        draw(&mut session);
        scene_times.push(f64::from(session.times[0]));
    });
    // The mean, since some frames change more of the interface than others.
    let around = (times.iter().sum::<f64>() - scene_times[WARM_UP as usize..].iter().sum::<f64>())
        / times.len() as f64;
    report(args, times, Some(around), size)
}

/// Each frame's milliseconds. `draw` is told how far round the subject to go, from 0 to 1, and the moment.
fn time_frames(args: &Bench, mut draw: impl FnMut(f64, f64)) -> Vec<f64> {
    let frames = args.frames;
    let time = |index: u32| {
        let start = Instant::now();
        draw(
            f64::from(index) / f64::from(frames),
            args.common.start_time() + f64::from(index) * FRAME_SECONDS,
        );
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..WARM_UP).chain(0..frames).map(time).collect::<Vec<_>>().split_off(WARM_UP as usize)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2.0
}

/// `interface` is the mean part of a frame that is not the scene.
fn report(args: &Bench, times: Vec<f64>, interface: Option<f64>, (width, height): (usize, usize)) -> Result {
    let (least, most) =
        times.iter().fold((f64::INFINITY, 0.0), |(least, most), &time| (time.min(least), time.max(most)));
    let (median, frames, threads, simd) =
        (median(times), args.frames, rayon::current_num_threads(), crate::lanes::level_name());
    if args.json {
        let report = serde_json::json!({
            "median_ms": median, "min_ms": least, "max_ms": most, "interface_ms": interface, "frames": frames,
            "width": width, "height": height, "threads": threads, "simd": simd,
        });
        return print(format!("{report}\n"));
    }
    let interface =
        interface.map_or(String::new(), |time| format!(", and on average {time:.3} for the interface"));
    print(format!(
        "{median:.3} ms a frame{interface}: the median of {frames}, from {least:.3} to {most:.3}; \
         {width}x{height}, threads {threads}, {simd}\n"
    ))
}
