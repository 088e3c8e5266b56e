//! The side panel: a dialog, the help, the inspected pixel or the settings.

use crate::app::session::{Listing, Session};
use crate::app::theme::{ACCENT, NOTICE, TEXT};
use crate::frame::{Cell, Colour};

use super::screen::text;

/// How a row of a list starts, and its colour.
fn marker(is_selected: bool) -> (char, Colour) {
    if is_selected { ('>', ACCENT) } else { (' ', TEXT) }
}

/// So many of a list's rows at most, with their places, scrolled so that the selected one is among them.
fn in_view<T>(rows: &[T], selected: usize, room: usize) -> impl Iterator<Item = (usize, &T)> {
    rows.iter().enumerate().skip((selected + 1).saturating_sub(room)).take(room)
}

fn dialog_lines(listing: Listing, room: usize) -> Vec<Vec<Cell>> {
    const WIDTH: usize = 40;
    let (title, Listing { filter, rows, selected, hints, .. }) = (listing.title(WIDTH - 1), listing);
    let room = room.saturating_sub(hints.len() + 3).max(1);
    let mut lines = vec![text(&format!(" {title}"), ACCENT), text(&format!(" find: {filter}_"), NOTICE)];
    for (index, row) in in_view(&rows, selected, room) {
        let (marker, colour) = marker(index == selected);
        let tick = row.is_ticked.map_or("", |is_ticked| if is_ticked { "[x] " } else { "[ ] " });
        let width = WIDTH - 2 - tick.len() - row.note.len();
        lines.push(text(&format!("{marker}{tick}{:<width$.width$} {}", row.name, row.note), colour));
    }
    lines.push(Vec::new());
    lines.extend(hints.iter().map(|hint| text(&format!(" {hint}"), ACCENT)));
    lines.iter_mut().for_each(|line| line.resize(WIDTH, Cell::EMPTY));
    lines
}

/// In as many columns as it takes to fit so many rows.
fn help_lines(help: &[(String, &str)], rows: usize) -> Vec<Vec<Cell>> {
    let mut lines = vec![Vec::new(); rows.min(help.len())];
    for column in help.chunks(rows) {
        let left = lines.iter().map(Vec::len).max().unwrap_or(0);
        let width = column.iter().map(|(keys, _)| keys.len() + 1).max().unwrap_or(0);
        for (line, (keys, effect)) in lines.iter_mut().zip(column) {
            line.resize(left, Cell::EMPTY);
            line.extend([text(&format!(" {keys:<width$}"), ACCENT), text(effect, TEXT)].concat());
        }
    }
    lines
}

/// Those of whichever is wanted first, for a panel of so many rows.
pub fn lines(session: &mut Session, rows: usize) -> Vec<Vec<Cell>> {
    if let Some(listing) = session.listing() {
        return dialog_lines(listing, rows);
    }
    if session.shows_help {
        return help_lines(&session.help(), rows);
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
        lines.push(Vec::new());
    }
    if session.shows_panel {
        let (selected, room) = (session.selected, rows.saturating_sub(lines.len() + 2));
        session.with_settings(|settings| {
            let selected = settings.iter().position(|setting| Some(setting.name) == selected).unwrap_or(0);
            lines.extend(in_view(settings, selected, room).map(|(index, setting)| {
                let (marker, colour) = marker(index == selected);
                text(&format!("{marker}{:<17}{:>12.12}", setting.name, setting.value.to_string()), colour)
            }));
        });
        lines.extend([Vec::new(), text(" [ ] choose    - + change", ACCENT)]);
    }
    lines
}
