//! What `render` and `bench` share: a scene that is ready to draw, and the files that it goes to.

use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use super::page::Page;
use crate::app::cli::Common;
use crate::app::failure::{Failure, Result, tell};
use crate::app::lessons;
use crate::app::options::{self, What};
use crate::app::output::{Destination, Format, Gif, write_depth, write_picture};
use crate::app::studio::Studio;
use crate::frame::{Cells, Colour};
use crate::import::{Loader, Progress};
use crate::raster::Samples;
use crate::scenes::Scene;
use crate::scenes::catalogue::{Document, SCENES};
use crate::view::text::{self, Line};

const DEFAULT_TEXT_SIZE: (usize, usize) = (120, 40);

pub struct Job {
    pub scene: Box<dyn Scene>,
    pub studio: Studio,
    pub size: (usize, usize),
    pub outputs: Outputs,
    /// The real names of the files that were read, which must not be written.
    inputs: Vec<PathBuf>,
    /// A lesson's words, and the page that they share with the picture.
    caption: Vec<Line>,
    page: Option<Page>,
    cells: Cells,
    gif: Option<Gif>,
}

impl Job {
    /// Loads `what`, having first checked whatever can be checked of the first frame to be saved.
    pub fn new(
        what: &Path,
        common: &Common,
        outputs: Outputs,
        first_frame: u32,
        own_scene: Option<Box<dyn Scene>>,
    ) -> Result<Self> {
        outputs.all().try_for_each(|series| series.check(first_frame, &[]))?;
        options::start_threads(common);
        let (mut scene, inputs) = open(what, common, own_scene)?;
        let inputs = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();

        let mut studio = Studio::default();
        studio.light_with(common.environment.as_deref())?;
        if let Some(lesson) = common.lesson() {
            options::apply_lesson(lesson, scene.as_mut(), &mut studio.controls);
        }
        options::apply(common, scene.as_mut(), &mut studio.controls)?;
        if outputs.format == Format::Jpeg && studio.controls.shot.background == Colour::TRANSPARENT {
            return Err(Failure::usage(
                "a JPEG cannot be transparent; write a .png, or give --background a colour",
            ));
        }
        let size = common.size.unwrap_or(if outputs.format == Format::Text {
            DEFAULT_TEXT_SIZE
        } else {
            options::DEFAULT_SIZE
        });
        let caption = common.lesson.map_or(Vec::new(), |index| lessons::caption(index).into());
        let page = common.lesson.and_then(|_| Page::new(caption.clone(), size));
        Ok(Self { scene, studio, size, outputs, inputs, caption, page, cells: Cells::default(), gif: None })
    }

    /// Draws the scene at a moment, with the eye `turn` of the way round it.
    pub fn draw(&mut self, turn: f64, time: f64) {
        self.studio.controls.go_to(turn, time);
        self.redraw();
    }

    fn redraw(&mut self) {
        if self.outputs.format == Format::Text {
            self.cells = self.studio.draw_cells(self.scene.as_mut(), self.size);
        } else if let Some(page) = &mut self.page {
            self.studio.draw_pixels(self.scene.as_mut(), (self.size.0, page.picture_height));
            page.paste(self.studio.picture());
        } else {
            self.studio.draw_pixels(self.scene.as_mut(), self.size);
        }
    }

    /// Saves what was last drawn, as frame `index` of an animation at `fps`. Neither file replaces an old
    /// one until both are written.
    pub fn save(&mut self, index: u32, fps: f64, is_last: bool) -> Result {
        self.save_picture(index, fps, is_last)?;
        self.save_depth(index)?;
        self.outputs.end_frame(is_last)
    }

    fn save_picture(&mut self, index: u32, fps: f64, is_last: bool) -> Result {
        let Some(series) = self.outputs.picture.as_mut().filter(|series| !series.is_abandoned()) else {
            return Ok(());
        };
        let (format, ends_file) = (self.outputs.format, is_last || !series.is_joined());
        let destination = series.destination(index, &self.inputs)?;
        if format != Format::Text {
            refuse_terminal(destination, "-o")?;
        }
        let picture = self.page.as_ref().map_or(self.studio.picture(), |page| &page.frame);
        destination.write(|out| match format {
            Format::Text => {
                let words = [self.studio.readout(self.scene.as_ref()), self.caption.clone()].concat();
                out.write_all(self.cells.text().as_bytes())?;
                text::wrap(words, self.size.0).iter().try_for_each(|(line, _)| writeln!(out, "{line}"))
            }
            Format::Gif => {
                self.gif.get_or_insert_with(|| Gif::new(self.size)).push(picture, index, fps, out)?;
                self.gif.take_if(|_| ends_file).map_or(Ok(()), |gif| gif.finish(out))
            }
            Format::Png | Format::Jpeg => write_picture(picture, format, out),
        })
    }

    fn save_depth(&mut self, index: u32) -> Result {
        if self.outputs.depth.as_ref().is_none_or(|series| series.is_abandoned()) {
            return Ok(());
        }
        // None of four samples lies at the pixel's centre, so the frame is drawn again with one that does.
        let samples = std::mem::replace(&mut self.studio.controls.shot.samples, Samples::One);
        if samples != Samples::One {
            self.redraw();
        }
        self.studio.controls.shot.samples = samples;
        let series = self.outputs.depth.as_mut().expect("it was asked for");
        let destination = series.destination(index, &self.inputs)?;
        refuse_terminal(destination, "--depth")?;
        destination.write(|out| write_depth(self.studio.scene_frame(), out))
    }
}

fn refuse_terminal(destination: &Destination, option: &str) -> Result {
    if destination.is_terminal() {
        return Err(Failure::usage(format!(
            "{option} writes bytes that a terminal cannot show; redirect it or name a file"
        )));
    }
    Ok(())
}

/// The scene for a name or a file, and the files that it read.
pub fn open(
    what: &Path,
    common: &Common,
    own_scene: Option<Box<dyn Scene>>,
) -> Result<(Box<dyn Scene>, Vec<PathBuf>)> {
    let names: Vec<_> =
        SCENES.iter().map(|(name, _)| *name).chain(own_scene.as_ref().map(|own| own.name())).collect();
    options::check(common, &[what])?;
    match options::identify(what, &names)? {
        What::Scene(index) => {
            let own_scene = own_scene.filter(|own| own.name() == names[index]);
            Ok((own_scene.unwrap_or_else(|| SCENES[index].1(common.seed)), Vec::new()))
        }
        What::File => {
            let loaded = Document::load(
                what,
                common.texture.as_deref(),
                Loader { progress: &Progress::default(), confine: common.confine },
            )?;
            loaded.warnings.iter().for_each(|warning| tell("warning", warning));
            Ok((loaded.value.into_scene(common.seed), loaded.files))
        }
    }
}
