//! Running zview in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
#[cfg(unix)]
use std::time::{Duration, Instant};

use image::RgbaImage;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_zview");
pub const TRIANGLE: &str = "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n";
pub const SCENES: [&str; 6] = ["donut", "cube", "pyramids", "raycaster", "viewer", "city"];
pub const LESSONS: u32 = 14;
pub const VIEWS: [&str; 7] = ["colour", "depth", "split", "overdraw", "wireframe", "normals", "ascii"];

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: &str) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with these space-separated arguments, and no display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .args(arguments.split(' ').filter(|word| !word.is_empty()))
            .current_dir(self.0.path())
            .env_remove("DISPLAY");
        command
    }

    /// A script for `sh`, in which `$0` is the program.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, PROGRAM]).current_dir(self.0.path()).env_remove("DISPLAY");
        command
    }

    /// Runs a command that must succeed in silence, and gives its standard output.
    pub fn run(&self, arguments: &str) -> Vec<u8> {
        succeeded(self.command(arguments).output().unwrap())
    }

    pub fn picture(&self, arguments: &str) -> RgbaImage {
        decode(&self.run(&format!("render {arguments} -o -")))
    }

    /// What `--depth` writes for a `render` or `bench` command.
    pub fn distances(&self, command: &str) -> Distances {
        self.run(&format!("{command} --depth distances.pfm"));
        self.depths("distances.pfm")
    }

    pub fn depths(&self, name: &str) -> Distances {
        let (width, values) = self.floats(name);
        Distances { width, values: values.rchunks(width).flatten().copied().collect() }
    }

    /// A PFM's width, and its numbers from the bottom row up.
    pub fn floats(&self, name: &str) -> (usize, Vec<f32>) {
        let file = self.read(name);
        let parts: Vec<_> = file.splitn(4, |&byte| byte == b'\n').collect();
        let width = str::from_utf8(parts[1]).unwrap().split(' ').next().unwrap().parse().unwrap();
        (width, parts[3].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
    }
}

/// Row by row from the top left.
#[derive(PartialEq)]
pub struct Distances {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Distances {
    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    /// The places in `values` at which something is drawn.
    pub fn drawn(&self) -> Vec<usize> {
        (0..self.values.len()).filter(|&index| self.values[index].is_finite()).collect()
    }

    /// How many pixels are farther than in `other`, by more than rounding.
    pub fn farther_than(&self, other: &Self) -> usize {
        self.values.iter().zip(&other.values).filter(|&(own, other)| *own > other * 1.0002).count()
    }

    pub fn at(&self, x: usize, y: usize) -> f32 {
        self.values[y * self.width + x]
    }
}

pub fn succeeded(output: Output) -> Vec<u8> {
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

#[track_caller]
pub fn assert_refuses(mut command: Command, code: i32, cause: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), message.lines().count()), (Some(code), 1), "{message}");
    assert!(message.contains(cause) && !message.contains('\x1b'), "{message}");
}

/// Sends a signal, such as `TERM`, if the process is still there.
#[cfg(unix)]
pub fn signal(process: u32, name: &str) {
    Command::new("sh").args(["-c", &format!("kill -s {name} {process} 2>&-")]).status().unwrap();
}

/// A process that does not outlive its test.
#[cfg(unix)]
pub struct Process(pub std::process::Child);

#[cfg(unix)]
impl Process {
    #[track_caller]
    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("it ended", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

#[cfg(unix)]
impl Drop for Process {
    fn drop(&mut self) {
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            // Asked politely, an X server removes its socket.
            signal(self.0.id(), "TERM");
            self.0.wait().ok();
        }
    }
}

pub fn decode(bytes: &[u8]) -> RgbaImage {
    image::load_from_memory(bytes).unwrap().into_rgba8()
}

pub fn open(path: &Path) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

/// The share of pixels that differ by more than rounding can explain.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let differing =
        a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 3));
    differing.count() as f64 / f64::from(a.width() * a.height())
}

/// Waits for something that another process should soon make true.
#[cfg(unix)]
#[track_caller]
pub fn eventually(what: &str, mut is_true: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !is_true() {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
