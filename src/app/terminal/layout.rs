//! What goes where in the terminal: the picture, a side panel and the status line.

use super::graphics::Graphics;
use super::screen::{Palette, Screen};
use crate::app::lessons::{self, LESSONS};
use crate::app::session::{Listing, Session};
use crate::app::studio::Studio;
use crate::app::theme::{ACCENT, GROUND, NOTICE, TEXT};
use crate::frame::{Cell, Cells, Colour};
use crate::scenes::Scene;
use crate::view::ascii;
use crate::view::glyphs::Paper;
use crate::view::text::wrap;

const PANEL_WIDTH: usize = 32;

type Line = Vec<Cell>;

/// Characters of uncertain width would shift the rest of their row, so they are replaced.
fn text(words: &str, colour: Colour) -> Line {
    words
        .chars()
        .map(|letter| Cell { glyph: if letter < '\u{300}' { letter } else { '?' }, colour })
        .collect()
}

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
    let side = side_lines(session, picture_rows);
    let left = side
        .iter()
        .map(|line| line.len() + 1)
        .max()
        .map_or(0, |widest| widest.max(PANEL_WIDTH))
        .min(columns - 1);

    let (room, mut blank, mut is_new) = ((columns - left, picture_rows), None, false);
    if screen.palette() == Palette::None || session.studio.wants_cells(session.scene()) {
        let cells = session.draw_cells(room);
        write_cells(&cells, &session.studio, session.scene(), screen, left, room);
    } else if graphics.has_pixels() {
        (blank, is_new) = (Some(room), session.draw_pixels(graphics.room(room)));
        (0..picture_rows).for_each(|row| screen.write((left, row), std::iter::repeat(Cell::EMPTY), GROUND));
    } else {
        session.draw_pixels((columns - left, 2 * picture_rows));
        screen.write_pixels(left, session.studio.picture());
    }
    let padded = |line: Line, width| line.into_iter().chain(std::iter::repeat(Cell::EMPTY)).take(width);
    for (row, line) in side.into_iter().chain(std::iter::repeat(Line::new())).enumerate().take(picture_rows) {
        screen.write((0, row), padded(line, left), GROUND);
    }
    let readout = wrap(session.studio.readout(session.scene()), (columns - left).saturating_sub(2));
    // Real pixels carry their own words.
    for (row, (words, colour)) in
        readout.into_iter().enumerate().take(picture_rows / 2).filter(|_| blank.is_none())
    {
        screen.write((left, row), text(&format!(" {words} "), colour), GROUND);
    }
    for (row, (words, colour)) in (picture_rows..).zip(caption) {
        screen.write((0, row), padded(text(&format!(" {words}"), colour), columns), GROUND);
    }
    if let Some(legend) =
        session.studio.legend.as_ref().filter(|_| screen.palette() != Palette::None && blank.is_none())
    {
        screen.write(
            (columns.saturating_sub(legend.cells().count()), picture_rows - 1),
            legend.cells(),
            GROUND,
        );
    }
    if rows > 1 {
        let status =
            [text(&format!(" {}  ", session.scene().name()), ACCENT), text(&session.status(), TEXT)].concat();
        let mut reminder = text(&session.reminder(), NOTICE);
        reminder.truncate(columns / 3);
        let timing = [reminder, text(&format!("  {} ", session.timing()), ACCENT)].concat();
        screen.write((0, rows - 1), padded(status, columns), GROUND);
        screen.write((columns.saturating_sub(timing.len()), rows - 1), timing, GROUND);
    }
    (Plan { left, blank }, is_new)
}

pub fn write_cells(
    cells: &Cells,
    studio: &Studio,
    scene: &dyn Scene,
    screen: &mut Screen,
    left: usize,
    (columns, rows): (usize, usize),
) {
    let cells = ascii::fitted(cells, columns, rows, scene.zoom());
    let paper = if scene.grid().is_some() { Paper::shining } else { Paper::plain };
    let paper = paper(studio.controls.shot.paper());
    for (row, cells) in cells.rows().enumerate() {
        for (column, &cell) in (left..).zip(cells) {
            let [ground, colour] = paper.colours(cell);
            screen.write((column, row), [Cell { colour, ..cell }], ground);
        }
    }
}

/// The words below the picture: a lesson's, or a newcomer's way in.
fn caption(session: &Session) -> Vec<(String, Colour)> {
    if session.is_newcomer {
        let scenes = (1..).zip(session.scene_names()).skip(1).map(|(key, name)| format!("{key} {name}, "));
        let words = format!("Press {}or L for {} lessons", scenes.collect::<String>(), LESSONS.len());
        return vec![(words, NOTICE)];
    }
    session.lesson().map_or(Vec::new(), |index| lessons::caption(index).into())
}

fn dialog_lines(Listing { title, filter, rows, selected, hints }: Listing, room: usize) -> Vec<Line> {
    const WIDTH: usize = 40;
    let room = room.saturating_sub(hints.len() + 3).max(1);
    let title: String = title.chars().skip(title.chars().count().saturating_sub(WIDTH - 1)).collect();
    let mut lines = vec![text(&format!(" {title}"), ACCENT), text(&format!(" find: {filter}_"), NOTICE)];
    for (index, row) in rows.iter().enumerate().skip((selected + 1).saturating_sub(room)).take(room) {
        let (marker, colour) = if index == selected { ('>', ACCENT) } else { (' ', TEXT) };
        let tick = row.is_ticked.map_or("", |is_ticked| if is_ticked { "[x] " } else { "[ ] " });
        let width = WIDTH - 2 - tick.len() - row.note.len();
        lines.push(text(&format!("{marker}{tick}{:<width$.width$} {}", row.name, row.note), colour));
    }
    lines.push(Line::new());
    lines.extend(hints.iter().map(|hint| text(&format!(" {hint}"), ACCENT)));
    lines.iter_mut().for_each(|line| line.resize(WIDTH, Cell::EMPTY));
    lines
}

/// A dialog, the help, the inspected pixel or the settings, whichever is wanted first.
fn side_lines(session: &mut Session, rows: usize) -> Vec<Line> {
    if let Some(listing) = session.listing() {
        return dialog_lines(listing, rows);
    }
    if session.shows_help {
        let line = |(keys, effect): (String, &str)| {
            [text(&format!(" {keys:<13}"), ACCENT), text(effect, TEXT)].concat()
        };
        return session.help().into_iter().map(line).collect();
    }
    let mut lines = Vec::new();
    if let Some(inspection) = &session.studio.inspection {
        lines.push(text(&format!(" {}", inspection.heading()), ACCENT));
        // In two lines each, which leaves room for the picture.
        for (colour, (words, ink)) in inspection.lines() {
            let (name, fate) = words.split_once(": ").unwrap_or((&words, ""));
            let swatch = vec![Cell::EMPTY, Cell { glyph: '█', colour }, Cell::EMPTY];
            lines.extend([[swatch, text(name, ink)].concat(), text(&format!("   {fate}"), ink)]);
        }
        lines.truncate(if session.shows_panel { rows / 2 } else { rows });
        lines.push(Line::new());
    }
    if session.shows_panel {
        let (selected, room) = (session.selected, rows.saturating_sub(lines.len() + 2));
        session.with_settings(|settings| {
            let selected = settings.iter().position(|setting| Some(setting.name) == selected).unwrap_or(0);
            let shown = settings.iter().enumerate().skip((selected + 1).saturating_sub(room)).take(room);
            lines.extend(shown.map(|(index, setting)| {
                let (marker, colour) = if index == selected { ('>', ACCENT) } else { (' ', TEXT) };
                text(&format!("{marker}{:<17}{:>12.12}", setting.name, setting.value.to_string()), colour)
            }));
        });
        lines.extend([Line::new(), text(" [ ] choose    - + change", ACCENT)]);
    }
    lines
}
