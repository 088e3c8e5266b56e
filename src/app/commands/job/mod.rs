//! What `render` and `bench` share: a scene that is ready to draw, and the files that it goes to.

mod save;

use std::path::Path;

use super::cameras::Camera;
use super::outputs::Outputs;
use super::page::Page;
use crate::app::cli::Common;
use crate::app::failure::{Failure, Result, tell};
use crate::app::lessons;
use crate::app::options::{self, What};
use crate::app::output::{Format, Gif, Press};
use crate::app::studio::Studio;
use crate::frame::{Cells, MAX_SIDE};
use crate::import::{Loaded, Loader, Progress, printable};
use crate::scenes::catalogue::{Document, SCENES};
use crate::scenes::{Scene, Viewer};
use crate::view::text::Line;

const DEFAULT_TEXT_SIZE: (usize, usize) = (120, 40);
/// A character is two pixels high.
const MOST_TEXT_ROWS: usize = MAX_SIDE / 2;

/// What the jobs of one run share.
pub struct Shared {
    pub press: Press,
    own_scene: Option<Box<dyn Scene>>,
    /// It keeps the environment, which is read once, and its memory.
    studio: Studio,
}

impl Shared {
    pub fn new(common: &Common, own_scene: Option<Box<dyn Scene>>) -> Result<Self> {
        let mut shared = Self { press: Press::default(), own_scene, studio: Studio::default() };
        shared.studio.light_with(common.environment.as_deref())?;
        shared.press.note_inputs(&common.environment);
        Ok(shared)
    }
}

pub struct Job<'a> {
    pub scene: Box<dyn Scene>,
    pub studio: &'a mut Studio,
    press: &'a mut Press,
    pub size: (usize, usize),
    pub outputs: Outputs,
    pub warnings: Vec<String>,
    /// A lesson's words, and the page that they share with the picture.
    pub caption: Vec<Line>,
    page: Option<Page>,
    cells: Cells,
    gif: Option<Gif>,
    /// The part that each material belongs to, if a mask is wanted.
    owners: Vec<u32>,
    cameras_used: Vec<serde_json::Value>,
}

impl<'a> Job<'a> {
    /// Loads `what`, having first checked whatever can be checked of the first frame to be saved.
    pub fn new(
        what: &Path,
        common: &Common,
        outputs: Outputs,
        first_frame: u32,
        Shared { press, own_scene, studio }: &'a mut Shared,
    ) -> Result<Self> {
        // In a batch even a model that cannot be saved is read, so that no other's picture replaces its textures.
        if !press.is_guarding() {
            outputs.all().try_for_each(|series| series.check(first_frame, press))?;
        }
        let Opened { mut scene, files, mut warnings } = open(what, common, own_scene)?;
        press.note_inputs(&files);

        (studio.controls, studio.audience) = Default::default();
        if let Some(lesson) = common.lesson() {
            options::apply_lesson(lesson, scene.as_mut(), &mut studio.controls);
        }
        options::apply(common, scene.as_mut(), &mut studio.controls)?;
        if let Some(loss) = options::loss(common, scene.as_mut()) {
            let warning = printable(&format!("{}: {loss}", what.display()));
            tell("warning", &warning);
            warnings.push(warning);
        }
        outputs.check_background(studio.controls.shot.background)?;
        let owners = if outputs.ids.is_some() { owners(scene.as_mut())? } else { Vec::new() };
        let size = common.size.unwrap_or(if outputs.format == Format::Text {
            DEFAULT_TEXT_SIZE
        } else {
            options::DEFAULT_SIZE
        });
        if outputs.format == Format::Text && size.1 > MOST_TEXT_ROWS {
            return Err(Failure::usage(format!(
                "text has at most {MOST_TEXT_ROWS} rows; give a smaller --size"
            )));
        }
        let caption = common.lesson.map_or(Vec::new(), |index| lessons::caption(index).into());
        let page = common.lesson.and_then(|_| Page::new(caption.clone(), size));
        let (cells, gif, cameras_used) = Default::default();
        Ok(Self {
            scene,
            studio,
            press,
            size,
            outputs,
            warnings,
            caption,
            page,
            cells,
            gif,
            owners,
            cameras_used,
        })
    }

    /// Looks through a camera from now on. Text keeps its own size.
    pub fn mount(&mut self, camera: Camera) -> Result {
        let name = self.scene.name();
        let refusal = || Failure::usage(format!("--cameras does not apply to {name}; name a model"));
        self.scene.orbit().ok_or_else(refusal)?.mount = Some(camera.mount);
        if self.outputs.format != Format::Text {
            (self.size, self.page) = (camera.size, None);
        }
        Ok(())
    }

    /// Draws the scene at a moment, with the eye `turn` of the way round it.
    pub fn draw(&mut self, turn: f64, time: f64) {
        self.studio.controls.go_to(turn, time);
        if self.outputs.format == Format::Text {
            self.cells = self.studio.draw_cells(self.scene.as_mut(), self.size);
        } else if let Some(page) = &mut self.page {
            self.studio.draw_pixels(self.scene.as_mut(), (self.size.0, page.picture_height));
            page.paste(self.studio.picture());
        } else {
            self.studio.draw_pixels(self.scene.as_mut(), self.size);
        }
    }

    /// As [`draw`](Self::draw), unless only maps are wanted, which are drawn as they are saved.
    pub fn draw_if_wanted(&mut self, turn: f64, time: f64) {
        if self.outputs.picture.is_some() || self.outputs.cameras.is_some() || self.page.is_some() {
            return self.draw(turn, time);
        }
        self.studio.controls.go_to(turn, time);
        self.studio.skip_pixels(self.scene.as_ref(), self.size);
    }
}

fn owners(scene: &mut dyn Scene) -> Result<Vec<u32>> {
    let viewer = Viewer::of(scene).ok_or(Failure::usage("--ids is for a model; name a model file"))?;
    let parts = viewer.parts().entries().iter().filter(|entry| !entry.is_material).count();
    if parts > u16::MAX.into() {
        return Err(Failure::fault(format!(
            "--ids tells {} parts apart, and the model has {parts}",
            u16::MAX
        )));
    }
    Ok(viewer.separate_parts())
}

pub struct Opened {
    pub scene: Box<dyn Scene>,
    files: Vec<std::path::PathBuf>,
    warnings: Vec<String>,
}

/// The scene for a name or a file, and the files that it read.
pub fn open(what: &Path, common: &Common, own_scene: &mut Option<Box<dyn Scene>>) -> Result<Opened> {
    let names = options::scene_names(own_scene.as_deref());
    options::check(common, &[what])?;
    match options::identify(what, &names)? {
        What::Scene(index) => {
            let own_scene = own_scene.take_if(|own| own.name() == names[index]);
            let scene = own_scene.unwrap_or_else(|| SCENES[index].1(common.seed));
            Ok(Opened { scene, files: Vec::new(), warnings: Vec::new() })
        }
        What::File => {
            let loader = Loader { progress: &Progress::default(), confine: common.confine };
            let Loaded { value, files, warnings, .. } =
                Document::load(what, common.texture.as_deref(), loader)?;
            warnings.iter().for_each(|warning| tell("warning", warning));
            Ok(Opened { scene: value.into_scene(common.seed), files, warnings })
        }
    }
}
