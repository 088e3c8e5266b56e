//! `zview render`: one picture or an animation, of each thing that is named.

use std::ffi::OsStr;
use std::io::IsTerminal;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::batch::Batch;
use super::cameras::{self, Camera};
use super::job::{Job, Shared};
use super::outputs::Request;
use super::sheet::Sheet;
use crate::app::cli::Render;
use crate::app::failure::{Failure, Result, print, tell};
use crate::app::output::{Format, Series, names};
use crate::app::progress::Bar;
use crate::app::terminal::Printer;
use crate::app::{folders, options};
use crate::import::{self, printable};
use crate::scenes::{Scene, named};

/// Players show a frame that is briefer than two hundredths of a second for a tenth.
const MAX_GIF_FPS: f64 = 50.0;

/// What stays the same from one input to the next.
struct Run<'a> {
    args: &'a Render,
    request: Request<'a>,
    cameras: Vec<Camera>,
    /// How many frames there are, if they are numbered, and which of them to draw.
    frames: Option<u32>,
    range: RangeInclusive<u32>,
    shared: Shared,
    sheet: Option<Sheet>,
    printer: Option<Printer>,
}

pub fn render(args: &Render, own_scene: Option<Box<dyn Scene>>) -> Result {
    let lesson = args.common.lesson().filter(|_| args.what.is_empty());
    let words = lesson.map_or(args.what.clone(), |lesson| vec![PathBuf::from(lesson.scene)]);
    let batch = Batch::new(&words, folders::expand(&words, own_scene.as_deref())?, args.json);
    options::start_threads(&args.common);
    let (mut run, names) = (Run::new(args, &batch, own_scene)?, names::distinct(&batch.files));

    let outcome = batch.run(|place, file| run.take_on(place, file, &names[place], batch.is_many));
    let has_pictures = outcome.is_ok() || batch.is_many && matches!(outcome, Err(Failure::Fault(_)));
    let saved = run.sheet.filter(|_| has_pictures).map_or(Ok(()), |sheet| sheet.save(&mut run.shared.press));
    let mut failures: Vec<_> =
        saved.err().into_iter().chain(run.shared.press.finish()).chain(outcome.err()).collect();
    let last = failures.pop();
    failures.iter().for_each(|failure| tell("error", failure.message()));
    last.map_or(Ok(()), Err)
}

impl<'a> Run<'a> {
    fn new(args: &'a Render, batch: &Batch, own_scene: Option<Box<dyn Scene>>) -> Result<Self> {
        let request = Request {
            picture: &args.output,
            format: args.format,
            maps: &args.maps,
            cameras: &args.save_cameras,
        };
        let mut shared = Shared::new(&args.common, own_scene)?;
        let press = &mut shared.press;
        press.note_inputs(&args.cameras);
        if batch.is_many {
            request.check_shared()?;
            press.guard(&batch.files);
        }
        let size = args.common.size.unwrap_or(options::DEFAULT_SIZE);
        let cameras = args.cameras.as_ref().map_or(Ok(Vec::new()), |path| cameras::read(path, size))?;
        if args.common.size.is_some() && cameras.iter().any(|camera| camera.size != size) {
            tell("warning", "--size is not used where a camera has a size of its own");
        }
        let frames = args.frames.or(args.cameras.as_ref().map(|_| cameras.len() as u32));
        let last = frames.unwrap_or(1) - 1;
        let range = args.range.clone().unwrap_or(0..=last);
        if *range.end() > last {
            return Err(Failure::usage(format!(
                "--range goes past the last of {} frames, which is {last}",
                last + 1
            )));
        }
        let sheet = args.sheet.as_ref().map(|name| Sheet::new(name, batch.files.len(), args.tile, press));
        let sheet = sheet.transpose()?;
        let is_printed = request.is_empty() && sheet.is_none();
        let is_one_picture = range.start() == range.end() && !args.json && args.format.is_none();
        if is_printed && !(is_one_picture && std::io::stdout().is_terminal()) {
            return Err(Failure::usage(
                "name a file with -o FILE; without one, render prints a single picture, and only to a terminal",
            ));
        }
        let printer = is_printed.then(Printer::open);
        let run = Self { args, request, cameras, frames, range, shared, sheet, printer };
        run.check_usage(batch).map(|()| run)
    }

    /// Refuses, once, whatever would suit no input.
    fn check_usage(&self, batch: &Batch) -> Result {
        let (args, outputs) = (self.args, self.request.outputs("{name}".as_ref())?);
        if outputs.format == Format::Gif {
            self.check_gif()?;
        }
        if args.json
            && (outputs.all().any(Series::is_standard_output)
                || self.sheet.iter().any(Sheet::is_standard_output))
        {
            return Err(Failure::usage("--json prints on standard output; give each output a file"));
        }
        let sets = |name: &&str| options::moves_camera(&args.common, name);
        if let Some(name) = named::OF_CAMERA.into_iter().find(sets)
            && args.cameras.is_some()
        {
            return Err(Failure::usage(format!(
                "--cameras gives each frame its place and lens; leave out --set {name}"
            )));
        }
        if args.save_cameras.is_some() && sets(&named::PARALLEL) {
            return Err(Failure::usage(
                "--save-cameras is for views in perspective; leave out --set parallel",
            ));
        }
        options::check(&args.common, &batch.files)?;
        if batch.is_many && batch.files.iter().all(|file| import::Format::of(file).is_some()) {
            outputs.check_background(options::try_on_any_model(&args.common)?.shot.background)?;
        }
        Ok(())
    }

    /// Draws, writes and reports the input at this place.
    fn take_on(&mut self, place: usize, file: &Path, name: &OsStr, is_one_of_many: bool) -> Result {
        if self.printer.is_some() && is_one_of_many {
            print(printable(&file.to_string_lossy()) + "\n")?;
        }
        let drawn = self.draw(place, file, name);
        if let Some(sheet) = &mut self.sheet {
            sheet.label(place, &printable(&name.to_string_lossy()), drawn.is_err());
        }
        // The frames before a failure are kept.
        let flushed = self.shared.press.flush();
        let written = std::mem::take(&mut self.shared.press.written);
        let warnings = drawn?;
        flushed?;
        if !self.args.json {
            return Ok(());
        }
        let outputs: Vec<_> = written.iter().map(|path| path.to_string_lossy()).collect();
        let (file, name) = (file.to_string_lossy(), name.to_string_lossy());
        let line = json!({ "file": file, "name": name, "outputs": outputs, "warnings": warnings });
        match print(format!("{line}\n")) {
            // The files matter more than whoever was reading about them.
            Err(Failure::Quiet(_)) => Ok(()),
            printed => printed,
        }
    }

    /// Draws all that is wanted of one input, and gives its warnings.
    fn draw(&mut self, place: usize, file: &Path, name: &OsStr) -> Result<Vec<String>> {
        let (args, first, last) = (self.args, *self.range.start(), *self.range.end());
        let mut outputs = self.request.outputs(name)?;
        self.frames.inspect(|&frames| outputs.number(frames));
        let mut job = Job::new(file, &args.common, outputs, first, &mut self.shared)?;
        let (bar, turns) =
            (Bar::new(self.range.clone().count(), "frames"), args.turntable || !job.scene.is_animated());
        for index in first..=last {
            let (turn, time) = match (self.cameras.get(index as usize), args.frames) {
                (Some(&camera), _) => job.mount(camera).map(|()| (0.0, 0.0))?,
                (None, Some(frames)) if turns => {
                    (f64::from(index) / f64::from(frames), f64::from(index) / args.fps)
                }
                (None, _) => (0.0, f64::from(index) / args.fps),
            };
            let time = args.common.start_time() + time;
            job.studio.controls.go_to(turn, time);
            if let Some(printer) = &self.printer {
                print(printer.codes(job.studio, job.scene.as_mut(), args.common.size, &job.caption))?;
            }
            if let Some(sheet) = self.sheet.as_mut().filter(|_| index == first) {
                job.studio.draw_pixels(job.scene.as_mut(), args.tile);
                sheet.paste(place, job.studio.picture());
            }
            if job.outputs.all().all(Series::is_abandoned) {
                break;
            }
            job.draw_if_wanted(turn, time);
            job.save(index, args.fps, index == last)?;
            bar.advance();
        }
        Ok(job.warnings)
    }

    fn check_gif(&self) -> Result {
        if self.args.fps > MAX_GIF_FPS {
            return Err(Failure::usage(format!(
                "a GIF plays at most {MAX_GIF_FPS} frames a second; lower --fps"
            )));
        }
        if self.cameras.windows(2).any(|pair| pair[0].size != pair[1].size) {
            return Err(Failure::usage(
                "the cameras differ in size, which a GIF's frames cannot; write .png",
            ));
        }
        Ok(())
    }
}
