//! What goes where in the terminal: the picture, a side panel and the status line.

use super::graphics::Graphics;
use super::palette::Palette;
use super::screen::{Screen, text};
use super::side;
use crate::app::lessons::{self, LESSONS};
use crate::app::session::Session;
use crate::app::studio::Studio;
use crate::app::theme::{ACCENT, GROUND, NOTICE, TEXT};
use crate::frame::{Cell, Cells};
use crate::scenes::Scene;
use crate::view::ascii;
use crate::view::glyphs::Paper;
use crate::view::text::{Line, wrap};

const PANEL_WIDTH: usize = 32;

/// Where the picture is.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Plan {
    pub left: usize,
    /// Its columns and rows, if those were left blank for real pixels.
    pub blank: Option<(usize, usize)>,
}

/// Fills the screen. Also says whether the studio has a new picture of pixels.
pub fn compose(session: &mut Session, screen: &mut Screen, graphics: &Graphics) -> (Plan, bool) {
    let (columns, rows) = screen.size();
    let mut caption = wrap(caption(session), columns.saturating_sub(2));
    caption.truncate((rows - 1) / 2);
    let picture_rows = (rows - 1 - caption.len()).max(1);
    let mut side = side::lines(session, picture_rows);
    let widest = side.iter().map(|line| line.len() + 1).max();
    let left = widest.map_or(0, |widest| widest.max(PANEL_WIDTH)).min(columns - 1);

    let (room, mut blank, mut is_new) = ((columns - left, picture_rows), None, false);
    if screen.palette() == Palette::None || session.studio.wants_cells(session.scene()) {
        let cells = session.draw_cells(room);
        write_cells(cells, &session.studio, session.scene(), screen, left, room);
    } else if graphics.has_pixels() {
        (blank, is_new) = (Some(room), session.draw_pixels(graphics.room(room)));
        (0..picture_rows).for_each(|row| screen.write((left, row), std::iter::repeat(Cell::EMPTY), GROUND));
    } else {
        session.draw_pixels((columns - left, 2 * picture_rows));
        screen.write_pixels(left, session.studio.picture());
    }
    // Real pixels carry their own words.
    if blank.is_none() {
        annotate(session, screen, left, room);
    }
    side.resize(picture_rows, Vec::new());
    for (row, line) in side.into_iter().enumerate() {
        screen.write((0, row), padded(line, left), GROUND);
    }
    for (row, (words, colour)) in (picture_rows..).zip(caption) {
        screen.write((0, row), padded(text(&format!(" {words}"), colour), columns), GROUND);
    }
    if rows > 1 {
        status_line(session, screen);
    }
    (Plan { left, blank }, is_new)
}

fn padded(line: Vec<Cell>, width: usize) -> impl Iterator<Item = Cell> {
    line.into_iter().chain(std::iter::repeat(Cell::EMPTY)).take(width)
}

/// Writes the readout and the legend over a picture of so many columns and rows.
fn annotate(session: &Session, screen: &mut Screen, left: usize, (columns, rows): (usize, usize)) {
    let readout = wrap(session.studio.readout(session.scene()), columns.saturating_sub(2));
    for (row, (words, colour)) in readout.into_iter().enumerate().take(rows / 2) {
        screen.write((left, row), text(&format!(" {words} "), colour), GROUND);
    }
    if let Some(legend) = session.studio.legend.as_ref().filter(|_| screen.palette() != Palette::None) {
        let cells = legend.cells();
        screen.write((left + columns.saturating_sub(cells.len()), rows - 1), cells, GROUND);
    }
}

fn status_line(session: &Session, screen: &mut Screen) {
    let (columns, rows) = screen.size();
    let status =
        [text(&format!(" {}  ", session.scene().name()), ACCENT), text(&session.status(), TEXT)].concat();
    let mut reminder = text(&session.reminder(), NOTICE);
    reminder.truncate(columns / 3);
    let timing = [reminder, text(&format!("  {} ", session.timing()), ACCENT)].concat();
    screen.write((0, rows - 1), padded(status, columns), GROUND);
    screen.write((columns.saturating_sub(timing.len()), rows - 1), timing, GROUND);
}

pub fn write_cells(
    cells: Cells,
    studio: &Studio,
    scene: &dyn Scene,
    screen: &mut Screen,
    left: usize,
    (columns, rows): (usize, usize),
) {
    let paper = if scene.grid().is_some() { Paper::shining } else { Paper::plain };
    screen.write_cells(
        left,
        &ascii::fitted(cells, columns, rows, scene.zoom()),
        paper(studio.controls.shot.paper()),
    );
}

/// The words below the picture: a lesson's, or a newcomer's way in.
fn caption(session: &Session) -> Vec<Line> {
    if session.is_newcomer {
        let scenes = (1..).zip(session.scene_names()).skip(1).map(|(key, name)| format!("{key} {name}, "));
        let words = format!("Press {}or L for {} lessons", scenes.collect::<String>(), LESSONS.len());
        return vec![(words, NOTICE)];
    }
    session.lesson().map_or(Vec::new(), |index| lessons::caption(index).into())
}
