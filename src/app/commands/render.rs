//! `zview render`: one picture, or an animation.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::job::Job;
use crate::app::cli::Render;
use crate::app::failure::{Failure, Result};
use crate::app::output::{Format, Gif, check_interrupt};
use crate::scenes::Scene;

/// Players show a frame that is briefer than two hundredths of a second for a tenth.
const MAX_GIF_FPS: f64 = 50.0;

pub fn render(args: &Render, own_scene: Option<Box<dyn Scene>>) -> Result {
    let paths = [args.output.as_deref(), args.depth.as_deref()];
    if paths[0].is_some_and(|path| path == "-")
        && args.format != Some(Format::Text)
        && std::io::stdout().is_terminal()
    {
        return Err(Failure::usage(
            "-o - writes a PNG, which a terminal cannot show; redirect it or name a file",
        ));
    }
    let mut job = Job::new(&args.what, &args.common, paths, args.format, own_scene)?;
    let Some(frames) = args.frames else {
        job.draw(0.0);
        return job.save(paths);
    };

    let range = args.range.clone().unwrap_or(0..=frames - 1);
    if *range.end() >= frames {
        return Err(Failure::usage(format!(
            "--range goes past the last of {frames} frames, which is {}",
            frames - 1
        )));
    }
    let mut gif = match paths[0].filter(|_| job.format == Format::Gif) {
        Some(_) if args.fps > MAX_GIF_FPS => {
            return Err(Failure::usage(format!(
                "a GIF plays at most {MAX_GIF_FPS} frames a second; lower --fps"
            )));
        }
        Some(path) => Some(Gif::new(job.create(path)?, job.size)),
        None => None,
    };
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")
        .expect("the template is sound");
    let bar = ProgressBar::new(range.clone().count() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let turns = args.turntable || !job.scene.is_animated();
    for index in range {
        check_interrupt()?;
        job.studio.controls.shot.time = args.common.time + f64::from(index) / args.fps;
        job.draw(if turns { f64::from(index) / f64::from(frames) } else { 0.0 });
        let [picture, depth] = paths.map(|path| path.map(|path| numbered(path, index, frames)));
        match &mut gif {
            Some(gif) => gif
                .push(job.studio.picture(), index, args.fps)
                .and_then(|()| job.save([None, depth.as_deref()]))?,
            None => job.save([picture.as_deref(), depth.as_deref()])?,
        }
        bar.inc(1);
    }
    gif.map_or(Ok(()), Gif::finish)
}

/// `spin.png` becomes `spin-0007.png`, and `%02d.png` becomes `07.png`.
/// Standard output takes one picture after another.
fn numbered(path: &Path, index: u32, frames: u32) -> PathBuf {
    if let Some((before, rest)) = path.file_name().and_then(|name| name.to_str()?.split_once('%'))
        && let Some((width, after)) = rest.split_once('d')
        && let Ok(width @ 0..=20) = format!("0{width}").parse::<usize>()
    {
        return path.with_file_name(format!("{before}{index:0width$}{after}"));
    }
    let (Some(stem), Some(extension)) = (path.file_stem(), path.extension()) else { return path.into() };
    let mut name = stem.to_owned();
    name.push(format!("-{index:0digits$}.", digits = (frames - 1).to_string().len().max(4)));
    name.push(extension);
    path.with_file_name(name)
}
