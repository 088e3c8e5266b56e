//! The demos, and the trait that lets the program show one of your own.
//!
//! A scene never sees a window or a terminal: it takes [`Input`] and draws on a [`Canvas`].

mod canvas;
pub(crate) mod catalogue;
mod cube;
mod donut;
mod forest;
mod input;
mod list;
mod mount;
pub(crate) mod named;
mod orbit;
mod pace;
mod pyramids;
mod raycaster;
mod setting;
pub(crate) mod survey;
mod technique;
mod value;
mod viewer;

pub(crate) use canvas::Heeded;
pub use canvas::{Canvas, Fill, Shot};
pub use input::{Input, Spot};
pub use list::List;
pub use mount::{Lens, Mount};
pub use orbit::{Orbit, Viewpoint};
pub use raycaster::Raycaster;
pub use setting::{Prominence, Setting};
pub(crate) use value::choice;
pub use value::{Choice, Value};
pub use viewer::Up;
pub(crate) use viewer::{CUT_FLAG, Parts, Viewer};

use glam::Vec2;

use crate::frame::Frame;
pub use crate::frame::{Cell, Cells, Lettering};

/// How long a frame lasts where time is stepped rather than measured.
pub const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// Something to look at. Only `name` and `draw` are required.
pub trait Scene: std::any::Any {
    /// One lower-case word, as the command line spells it.
    fn name(&self) -> &'static str;

    /// Draws the whole of `canvas.frame`, colour and depth.
    fn draw(&mut self, canvas: &mut Canvas, shot: &Shot);

    /// Two or three sentences on what it shows.
    fn about(&self) -> String {
        String::new()
    }

    /// Its controls in a few words, for the status line.
    fn hint(&self) -> &'static str {
        ""
    }

    /// Its sliders and switches.
    fn settings(&mut self) -> Vec<Setting<'_>> {
        Vec::new()
    }

    /// Called after each change to a setting, to rebuild whatever depends on it.
    fn settings_changed(&mut self) {}

    /// Responds to the user over `dt` seconds. Animation goes by [`Shot::time`] instead.
    fn update(&mut self, input: &Input, dt: f32) {
        if let Some(orbit) = self.orbit() {
            orbit.update(input, dt);
        }
    }

    /// Whether the picture changes with time. One that does not is drawn only when something happens.
    fn is_animated(&self) -> bool {
        true
    }

    /// After how many seconds its animation starts again, if it does.
    fn period(&self) -> Option<f64> {
        None
    }

    /// Whether the last picture was drawn roughly to save time, so that a better one is due.
    fn is_refining(&self) -> bool {
        false
    }

    /// Its camera, if that is one that `--eye`, `--target` and `--fov` describe.
    fn orbit(&mut self) -> Option<&mut Orbit> {
        None
    }

    /// Which axis of its model points up, if it shows a model that `--up` can stand upright.
    fn up(&mut self) -> Option<&mut Up> {
        None
    }

    /// Switches on what suits a person at the controls, and not `render`: a map, say.
    fn welcome(&mut self) {}

    /// The side of the square frame that it draws into, if it does not take the size of the window.
    fn grid(&self) -> Option<usize> {
        None
    }

    /// How much to enlarge its [`grid`](Self::grid), from the size at which that just fits.
    fn zoom(&self) -> f32 {
        1.0
    }

    /// Its own characters for the frame that it just drew, if it is made of characters.
    fn cells(&self, _frame: &Frame) -> Option<Cells> {
        None
    }

    /// What picks its characters in the ASCII view.
    fn lettering(&self) -> Lettering {
        Lettering::Brightness
    }

    /// Whether it opens in the ASCII view.
    fn opens_in_ascii(&self) -> bool {
        false
    }

    /// A few short lines to show over the picture: counts, a score, what the player holds.
    fn readout(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether a setting has asked for the readout, so that `render` shows it too.
    fn asks_for_readout(&self) -> bool {
        false
    }

    /// Whether the readout is an announcement, which takes the middle of the picture under its first line.
    fn announces(&self) -> bool {
        false
    }

    /// Draws over the finished picture, at the window's resolution and with no depth: a map, say.
    fn overlay(&mut self, _canvas: &mut Canvas, _shot: &Shot) {}

    /// Offers a click at `position` in an overlay of `size`, both in pixels. Says whether it took it.
    /// One that it takes is offered again on every frame, wherever the pointer goes, until the button is let go.
    fn click(&mut self, _position: Vec2, _size: Vec2) -> bool {
        false
    }
}
