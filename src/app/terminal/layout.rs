//! What goes where in the terminal: the picture, a side panel and the status line.

use super::screen::{Palette, Screen};
use crate::app::session::{FragmentLine, Session};
use crate::app::theme::{ACCENT, GROUND, TEXT};
use crate::frame::{Cell, Colour};
use crate::view::ascii;

const PANEL_WIDTH: usize = 32;

type Line = Vec<Cell>;

/// Characters of uncertain width would shift the rest of their row, so they are replaced.
fn text(words: &str, colour: Colour) -> Line {
    words
        .chars()
        .map(|letter| Cell { glyph: if letter < '\u{300}' { letter } else { '?' }, colour })
        .collect()
}

/// Fills the screen, and says in which column the picture starts.
pub fn compose(session: &mut Session, screen: &mut Screen) -> usize {
    let (columns, rows) = screen.size();
    let picture_rows = (rows - 1).max(1);
    let side = side_lines(session, picture_rows);
    let left = side
        .iter()
        .map(|line| line.len() + 1)
        .max()
        .map_or(0, |widest| widest.max(PANEL_WIDTH))
        .min(columns - 1);

    if screen.palette() == Palette::None || session.studio.wants_cells(session.scene()) {
        let cells =
            ascii::fitted(&session.draw_cells((columns - left, picture_rows)), columns - left, picture_rows);
        for (row, cells) in cells.rows().enumerate() {
            screen.write((left, row), cells.iter().copied(), session.studio.controls.shot.paper());
        }
    } else {
        session.draw_pixels((columns - left, 2 * picture_rows));
        screen.write_pixels(left, session.studio.picture());
    }
    let padded = |line: Line, width| line.into_iter().chain(std::iter::repeat(Cell::EMPTY)).take(width);
    for (row, line) in side.into_iter().chain(std::iter::repeat(Line::new())).enumerate().take(picture_rows) {
        screen.write((0, row), padded(line, left), GROUND);
    }
    if let Some(legend) = session.studio.legend.as_ref().filter(|_| screen.palette() != Palette::None) {
        screen.write(
            (columns.saturating_sub(legend.cells().count()), picture_rows - 1),
            legend.cells(),
            GROUND,
        );
    }
    if rows > 1 {
        let status =
            [text(&format!(" {}  ", session.scene().name()), ACCENT), text(&session.status(), TEXT)].concat();
        let timing = text(&format!("  {} ", session.timing()), ACCENT);
        screen.write((0, rows - 1), padded(status, columns), GROUND);
        screen.write((columns.saturating_sub(timing.len()), rows - 1), timing, GROUND);
    }
    left
}

/// The help, the inspected pixel or the settings, whichever is wanted first.
fn side_lines(session: &mut Session, rows: usize) -> Vec<Line> {
    if session.shows_help {
        let line = |(keys, effect): (String, &str)| {
            [text(&format!(" {keys:<13}"), ACCENT), text(effect, TEXT)].concat()
        };
        return session.help().into_iter().map(line).collect();
    }
    let mut lines = Vec::new();
    if let Some((heading, fragments)) = session.fragments() {
        lines.push(text(&format!(" {heading}"), ACCENT));
        lines.extend(fragments.into_iter().map(|FragmentLine { colour, description, wins }| {
            let swatch = vec![Cell::EMPTY, Cell { glyph: '█', colour }, Cell::EMPTY];
            [swatch, text(&description, if wins { ACCENT } else { TEXT })].concat()
        }));
        lines.truncate(if session.shows_panel { rows / 2 } else { rows });
        lines.push(Line::new());
    }
    if session.shows_panel {
        let (selected, room) = (session.selected.unwrap_or(0), rows.saturating_sub(lines.len() + 2));
        session.with_settings(|settings, _| {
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
