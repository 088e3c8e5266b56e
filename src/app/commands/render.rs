//! `zview render`: one picture, or an animation.

use indicatif::{ProgressBar, ProgressStyle};

use super::job::Job;
use super::outputs::Outputs;
use crate::app::cli::Render;
use crate::app::failure::{Failure, Result};
use crate::app::output::{Format, Series};
use crate::app::signals::cleanups;
use crate::raster::Samples;
use crate::scenes::Scene;

/// Players show a frame that is briefer than two hundredths of a second for a tenth.
const MAX_GIF_FPS: f64 = 50.0;

pub fn render(args: &Render, own_scene: Option<Box<dyn Scene>>) -> Result {
    let mut outputs = Outputs::new(args.output.as_deref(), args.depth.as_deref(), args.format)?;
    let frames = args.frames.inspect(|&frames| outputs.number(frames)).unwrap_or(1);
    let range = args.range.clone().unwrap_or(0..=frames - 1);
    if *range.end() >= frames {
        return Err(Failure::usage(format!(
            "--range goes past the last of {frames} frames, which is {}",
            frames - 1
        )));
    }
    if outputs.format == Format::Gif && args.fps > MAX_GIF_FPS {
        return Err(Failure::usage(format!(
            "a GIF plays at most {MAX_GIF_FPS} frames a second; lower --fps"
        )));
    }
    let what = args.what.clone().or(args.common.lesson().map(|lesson| lesson.scene.into()));
    let mut job = Job::new(
        &what.expect("one of the two is required"),
        &args.common,
        outputs,
        *range.start(),
        own_scene,
    )?;
    if args.output.is_none() {
        // With no picture wanted, the depth need not be drawn apart.
        job.studio.controls.shot.samples = Samples::One;
    }

    let bar = args.frames.map_or_else(ProgressBar::hidden, |_| progress_bar(range.clone().count()));
    let shown = bar.clone();
    let _clearing = cleanups().add(move || shown.finish_and_clear());
    let turns = args.turntable || !job.scene.is_animated();
    for index in range.clone() {
        let turn = if turns { f64::from(index) / f64::from(frames) } else { 0.0 };
        job.draw(turn, args.common.start_time() + f64::from(index) / args.fps);
        job.save(index, args.fps, index == *range.end())?;
        if job.outputs.all().all(Series::is_abandoned) {
            break;
        }
        bar.inc(1);
    }
    Ok(())
}

fn progress_bar(frames: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
    ProgressBar::new(frames as u64).with_style(style.expect("the template is sound"))
}
