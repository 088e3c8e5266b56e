//! Printing one picture among a terminal's lines.

use super::graphics::Graphics;
use super::layout::write_cells;
use super::palette::Palette;
use super::screen::Screen;
use crate::app::studio::{Audience, Studio};
use crate::scenes::Scene;
use crate::view::text::{Line, wrap};

pub struct Printer {
    graphics: Graphics,
    /// The columns and rows that leave room for the command and the next prompt.
    room: (usize, usize),
}

impl Printer {
    pub fn open() -> Self {
        let (columns, rows) = super::size().unwrap_or(super::ASSUMED_SIZE);
        let graphics = cfg_select! {
            unix => ask().unwrap_or_default(),
            _ => Graphics::default(),
        };
        Self { graphics, room: (columns.into(), usize::from(rows).saturating_sub(3).max(1)) }
    }

    /// `size` is in pixels, and is shrunk to fit.
    pub fn codes(
        &self,
        studio: &mut Studio,
        scene: &mut dyn Scene,
        size: Option<(usize, usize)>,
        caption: &[Line],
    ) -> Vec<u8> {
        let (palette, mut codes, mut words) = (Palette::from_environment(), Vec::new(), Vec::new());
        let is_lettered = palette == Palette::None || studio.wants_cells(scene);
        if self.graphics.has_pixels() && !is_lettered {
            studio.draw_pixels(scene, fitted(size, self.graphics.room(self.room)));
            codes.extend(self.graphics.codes(studio.picture(), "").bytes().chain(*b"\n"));
        } else {
            let (width, height) = fitted(size, (self.room.0, 2 * self.room.1));
            let mut screen = Screen::new(palette, width, height.div_ceil(2));
            let (columns, rows) = screen.size();
            studio.audience = Audience::Terminal;
            if is_lettered {
                let cells = studio.draw_cells(scene, (columns, rows));
                write_cells(cells, studio, scene, &mut screen, 0, (columns, rows));
            } else {
                studio.draw_pixels(scene, (columns, 2 * rows));
                screen.write_pixels(0, studio.picture());
            }
            screen.print(&mut codes);
            words = studio.readout(scene);
        }
        let lines = wrap(words.into_iter().chain(caption.iter().cloned()), self.room.0);
        codes.extend(lines.into_iter().flat_map(|(line, _)| (line + "\n").into_bytes()));
        codes
    }
}

/// With no size, it takes all the room, short of being over twice as wide as tall, or taller than wide.
fn fitted(size: Option<(usize, usize)>, room: (usize, usize)) -> (usize, usize) {
    let (width, height) = size.unwrap_or((room.0.min(2 * room.1), room.1.min(room.0)));
    let scale = (room.0 as f64 / width as f64).min(room.1 as f64 / height as f64).min(1.0);
    [width, height].map(|side| ((side as f64 * scale).round() as usize).max(1)).into()
}

/// Gives nothing where the terminal is not ours to ask, as in a background job.
#[cfg(unix)]
fn ask() -> Option<Graphics> {
    use std::io::{Read, Write};
    use std::time::{Duration, Instant};

    use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcgetpgrp, tcsetattr};

    use super::decoder::Decoder;
    use super::event::{Answer, Event};
    use crate::app::signals::cleanups;

    /// Enough for a slow link. Only a terminal that answers nothing takes so long.
    const PATIENCE: Duration = Duration::from_secs(2);

    let questions = super::graphics::questions()?;
    let mut terminal = std::fs::File::options().read(true).write(true).open("/dev/tty").ok()?;
    tcgetpgrp(&terminal).ok().filter(|&group| group == rustix::process::getpgrp())?;
    let (usual, same) = (tcgetattr(&terminal).ok()?, terminal.try_clone().ok()?);
    let mut quiet = usual.clone();
    quiet.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
    (quiet.special_codes[SpecialCodeIndex::VMIN], quiet.special_codes[SpecialCodeIndex::VTIME]) = (0, 1);
    let _restoring = cleanups().add(move || _ = tcsetattr(&same, OptionalActions::Now, &usual));
    tcsetattr(&terminal, OptionalActions::Now, &quiet).ok()?;
    // A terminal that does not know a question may print it, so the line is wiped.
    write!(terminal, "{questions}\r\x1b[K").ok()?;

    let (mut graphics, mut decoder, start) = (Graphics::default(), Decoder::default(), Instant::now());
    while start.elapsed() < PATIENCE {
        let mut bytes = [0; 256];
        let count = terminal.read(&mut bytes).ok()?;
        decoder.feed(&bytes[..count], Instant::now());
        for event in decoder.take() {
            let Event::Answer(answer) = event else { continue };
            graphics.note(answer);
            if let Answer::Attributes { .. } = answer {
                return Some(graphics);
            }
        }
    }
    None
}
