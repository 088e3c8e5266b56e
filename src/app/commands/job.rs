//! What `render` and `bench` share: a scene that is ready to draw, and the files that it goes to.

use std::path::{Path, PathBuf};

use crate::app::cli::Common;
use crate::app::failure::{Failure, Result, tell};
use crate::app::options::{self, What};
use crate::app::output::{Destination, Format, Gif, write_depth, write_picture};
use crate::app::studio::Studio;
use crate::frame::{Cells, Colour};
use crate::import::Progress;
use crate::scenes::Scene;
use crate::scenes::catalogue::{Document, SCENES};

const DEFAULT_TEXT_SIZE: (usize, usize) = (120, 40);

pub struct Job {
    pub scene: Box<dyn Scene>,
    pub studio: Studio,
    pub size: (usize, usize),
    pub format: Format,
    /// The files that were read, which must not be written.
    inputs: Vec<PathBuf>,
    cells: Cells,
}

impl Job {
    /// Loads `what`, having first checked whatever can be checked of the outputs.
    pub fn new(
        what: &Path,
        common: &Common,
        [output, depth]: [Option<&Path>; 2],
        format: Option<Format>,
        own_scene: Option<Box<dyn Scene>>,
    ) -> Result<Self> {
        let format = format.map_or_else(|| output.map_or(Ok(Format::Png), Format::of), Ok)?;
        if let Some(depth) =
            depth.filter(|path| !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pfm")))
        {
            return Err(Failure::usage(format!("--depth writes only PFM; end {} in .pfm", depth.display())));
        }
        [output, depth].into_iter().flatten().try_for_each(|path| Destination::check(path, &[]))?;
        options::start_threads(common);
        let (mut scene, inputs) = open(what, common, own_scene)?;

        let mut studio = Studio::default();
        studio.controls.shot.time = common.time;
        options::apply(common, scene.as_mut(), &mut studio.controls)?;
        if format == Format::Jpeg && studio.controls.shot.background == Colour::TRANSPARENT {
            return Err(Failure::usage(
                "a JPEG cannot be transparent; write a .png, or give --background a colour",
            ));
        }
        let size = common.size.unwrap_or(if format == Format::Text {
            DEFAULT_TEXT_SIZE
        } else {
            options::DEFAULT_SIZE
        });
        Ok(Self { scene, studio, size, format, inputs, cells: Cells::default() })
    }

    /// Draws the scene with the eye `turn` of the way round it.
    pub fn draw(&mut self, turn: f64) {
        self.studio.controls.shot.turn = (360.0 * turn) as f32;
        if self.format == Format::Text {
            self.cells = self.studio.draw_cells(self.scene.as_mut(), self.size);
        } else {
            self.studio.draw_pixels(self.scene.as_mut(), self.size);
        }
    }

    pub fn create(&self, path: &Path) -> Result<Destination> {
        Destination::check(path, &self.inputs)?;
        Destination::create(path)
    }

    /// Saves what was last drawn. Neither file replaces an old one until both are written.
    pub fn save(&self, [output, depth]: [Option<&Path>; 2]) -> Result {
        let mut depth = depth.map(|path| self.create(path)).transpose()?;
        if let Some(depth) = &mut depth {
            depth.write(|out| write_depth(self.studio.scene_frame(), out))?;
        }
        if let Some(mut file) = output.map(|path| self.create(path)).transpose()? {
            if self.format == Format::Gif {
                let mut gif = Gif::new(file, self.size);
                gif.push(self.studio.picture(), 0, 1.0)?;
                gif.finish()?;
            } else {
                file.write(|out| match self.format {
                    Format::Text => out.write_all(self.cells.text().as_bytes()),
                    format => write_picture(self.studio.picture(), format, out),
                })?;
                file.finish()?;
            }
        }
        depth.map_or(Ok(()), Destination::finish)
    }
}

/// The scene for a name or a file, and the files that it read.
pub fn open(
    what: &Path,
    common: &Common,
    own_scene: Option<Box<dyn Scene>>,
) -> Result<(Box<dyn Scene>, Vec<PathBuf>)> {
    let names: Vec<_> =
        SCENES.iter().map(|(name, _)| *name).chain(own_scene.as_ref().map(|own| own.name())).collect();
    options::check_texture(common, &[what])?;
    match options::identify(what, &names)? {
        What::Scene(index) => {
            let own_scene = own_scene.filter(|own| own.name() == names[index]);
            Ok((own_scene.unwrap_or_else(|| SCENES[index].1(common.seed)), Vec::new()))
        }
        What::File => {
            let loaded = Document::load(what, common.texture.as_deref(), &Progress::default())?;
            loaded.warnings.iter().for_each(|warning| tell("warning", warning));
            Ok((loaded.value.into_scene(common.seed), loaded.files))
        }
    }
}
