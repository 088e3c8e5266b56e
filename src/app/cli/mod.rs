//! The command line.

mod values;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use glam::DVec3;

use self::values::{assignment, axis, lesson, number, point, range, size};
use super::lessons::{LESSONS, Lesson};
use super::output::Format;
use crate::scenes::Up;
use crate::scenes::catalogue::{SCENES, file_kinds};

const EXAMPLES: &str = "\
Examples:
  zview                                  Open the window; keys 1 to 7 switch scenes
  zview --lesson 1                       Learn how a picture is drawn; L goes on
  zview model.glb                        Look at a model
  zview models/                          Go through a folder with B and N
  zview info part.stl --strict           Fail unless it is watertight
  zview render models/ -o {name}.png     Draw every model in a folder
  zview --terminal raycaster             Walk a level over SSH
  zview render model.obj -o model.png    Draw a picture without a display
  zview render donut -o donut.txt        Draw ASCII art
  zview render cube --frames 50 -o a.gif Draw an animation
  zview settings pyramids                List what --set takes";

/// In seconds.
pub const LAST_MOMENT: f64 = 1e7;

const CONFINE_HELP: &str = "Read no file outside the folder of the model or level";

/// Shows a CPU framebuffer and its depth buffer: demos, models and levels, in a window, a terminal or a file.
#[derive(Parser)]
#[command(name = "zview", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[arg(help = what_help())]
    pub what: Vec<PathBuf>,
    /// Draw in the terminal rather than a window
    #[arg(short, long)]
    pub terminal: bool,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Draw a picture or an animation, without a display
    Render(Render),
    /// Time frames
    Bench(Bench),
    /// Describe models, and say whether they are sound
    Info(Info),
    /// List the settings of a scene or file
    Settings {
        /// A scene, a model or a level
        what: PathBuf,
    },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Manual,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("sequence").args(["frames", "cameras"]))]
pub struct Render {
    /// Scenes, models, levels or folders. With several, {name} in an output's name stands for each
    #[arg(required_unless_present = "lesson")]
    pub what: Vec<PathBuf>,
    /// The picture: .png, .jpg, .gif or .txt, or - for PNG on standard output [default: the terminal]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The picture's format, whatever its name
    #[arg(long)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub maps: Maps,
    /// Draw a frame for each camera of a NeRF or Nerfstudio transforms.json
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["eye", "target", "fov"])]
    pub cameras: Option<PathBuf>,
    /// Write the cameras that were used, in the same format
    #[arg(long, value_name = "FILE.json")]
    pub save_cameras: Option<PathBuf>,
    /// Draw one labelled picture of all that is named: .png or .jpg
    #[arg(long, value_name = "FILE")]
    pub sheet: Option<PathBuf>,
    /// The size of each picture on the sheet
    #[arg(long, value_name = "WxH", default_value = "256x192", requires = "sheet", value_parser = size)]
    pub tile: (usize, usize),
    /// Print a line of JSON for each file: what was written, or what went wrong
    #[arg(long)]
    pub json: bool,
    /// Draw an animation of this many frames: one GIF, or numbered files
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub frames: Option<u32>,
    /// Frames a second
    #[arg(long, value_name = "F", default_value = "25", requires = "frames", value_parser = number(0.01..=1000.0))]
    pub fps: f64,
    /// Draw only these frames, counted from 0
    #[arg(long, value_name = "FIRST-LAST", requires = "sequence", value_parser = range)]
    pub range: Option<RangeInclusive<u32>>,
    /// Go once round the subject, as a still scene does anyway
    #[arg(long, requires = "frames")]
    pub turntable: bool,
    #[command(flatten)]
    pub common: Common,
}

/// Pictures that are data, with a value for the centre of each pixel.
#[derive(Args)]
pub struct Maps {
    /// Write the distance along the view axis
    #[arg(long, value_name = "FILE.pfm")]
    pub depth: Option<PathBuf>,
    /// Write the nearest surface's normal, in view space
    #[arg(long, value_name = "FILE.pfm")]
    pub normals: Option<PathBuf>,
    /// Write a 16-bit mask of a model's parts, numbered as `zview info` lists them
    #[arg(long, value_name = "FILE.png")]
    pub ids: Option<PathBuf>,
}

#[derive(Args)]
pub struct Bench {
    /// A scene, a model or a level
    pub what: PathBuf,
    /// How many frames to time, going once round the subject
    #[arg(long, value_name = "N", default_value = "60", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Include the cost of the window's panel and help while in use, or of making a terminal's frame of --size cells
    #[arg(long = "in", value_name = "PLACE", conflicts_with_all = ["output", "depth", "normals", "ids"])]
    pub place: Option<Place>,
    /// Save the last frame
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub maps: Maps,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Place {
    Window,
    Terminal,
}

#[derive(Args)]
pub struct Info {
    /// Models, or folders of them
    #[arg(required = true)]
    pub files: Vec<PathBuf>,
    /// Print a line of JSON for each
    #[arg(long)]
    pub json: bool,
    /// Exit with 1 if any has a warning, or is not watertight
    #[arg(long)]
    pub strict: bool,
    #[arg(long, help = CONFINE_HELP)]
    pub confine: bool,
}

/// The options of every command that draws.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Drawing")]
pub struct Common {
    /// Width and height in pixels [default: 1280x720], or in characters for .txt [default: 120x40]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(usize, usize)>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Change a slider or switch; `zview settings WHAT` lists them
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Start from the scene and settings of a lesson
    #[arg(long, value_name = "N", value_parser = lesson)]
    pub lesson: Option<usize>,
    /// The moment of the animation [default: 0]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true, value_parser = number(0.0..=LAST_MOMENT))]
    pub time: Option<f64>,
    /// The seed of everything random
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// Where to look from, in the file's coordinates
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub eye: Option<DVec3>,
    /// What to look at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub target: Option<DVec3>,
    /// The vertical field of view [default: 40]
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true, value_parser = number(0.1..=179.0))]
    pub fov: Option<f64>,
    /// Skip one side of triangles; auto skips the backs of single-sided materials [default: auto]
    #[arg(long, value_name = "auto|none|back|front")]
    pub cull: Option<String>,
    /// Samples a pixel [default: 4]
    #[arg(long, value_name = "1|4")]
    pub msaa: Option<String>,
    /// The colour behind everything; none is transparent
    #[arg(long, value_name = "RRGGBB|none")]
    pub background: Option<String>,
    /// What to show: colour, depth, split, overdraw, wireframe, normals or ascii
    #[arg(long, value_name = "NAME")]
    pub view: Option<String>,
    /// Draw chunky pixels, N to a side
    #[arg(long, value_name = "N")]
    pub pixel_scale: Option<String>,
    /// The model's axis that points up [default: as is usual for its format]
    #[arg(long, value_name = "y|z", value_parser = axis)]
    pub up: Option<Up>,
    /// A texture for the parts that lack one or, if none does, in place of the model's own
    #[arg(long, value_name = "[MATERIAL=]FILE")]
    pub texture: Option<PathBuf>,
    /// Leave out a model's part or material; repeatable
    #[arg(long, value_name = "NAME")]
    pub hide: Vec<String>,
    /// Show only this part or material; repeatable
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// An equirectangular picture to light pbr shading, in place of the studio
    #[arg(long, value_name = "FILE.hdr")]
    pub environment: Option<PathBuf>,
    #[arg(long, help = CONFINE_HELP)]
    pub confine: bool,
}

impl Common {
    pub fn lesson(&self) -> Option<&'static Lesson> {
        self.lesson.map(|index| &LESSONS[index])
    }

    /// The first moment to show.
    pub fn start_time(&self) -> f64 {
        self.time.or(self.lesson().map(|lesson| lesson.time)).unwrap_or(0.0)
    }

    /// The options that are a setting under a shorter spelling.
    pub fn shorthands(&self) -> [(&'static str, Option<&String>); 5] {
        [
            ("cull", self.cull.as_ref()),
            ("msaa", self.msaa.as_ref()),
            ("background", self.background.as_ref()),
            ("view", self.view.as_ref()),
            ("pixel-scale", self.pixel_scale.as_ref()),
        ]
    }
}

fn what_help() -> String {
    let scenes = SCENES.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    format!("A scene ({scenes}), a folder, {}", file_kinds())
}
