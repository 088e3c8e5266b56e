//! The two lists to choose from: files to open, and a model's parts. Typing narrows them.

use std::path::{Path, PathBuf};

use super::slot::file_name;
use super::{Key, Session};
use crate::app::failure::Result;
use crate::app::folders;
use crate::import::printable;
use crate::scenes::Viewer;
use crate::scenes::catalogue::scene_for;

pub struct Dialog {
    /// The folder that is listed, and its entries. With none, the parts are.
    folder: Option<(PathBuf, Vec<(PathBuf, bool)>)>,
    filter: String,
    selected: usize,
}

/// What a dialog shows just now.
pub struct Listing {
    pub title: String,
    pub filter: String,
    pub rows: Vec<Row>,
    pub selected: usize,
    pub hints: [&'static str; 2],
}

pub struct Row {
    pub name: String,
    pub note: &'static str,
    /// Whether a part or a material shows.
    pub is_ticked: Option<bool>,
    choice: Choice,
}

enum Choice {
    Enter(PathBuf),
    Open(PathBuf),
    ShowAll,
    Part(usize),
}

impl Session {
    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub fn close_dialog(&mut self) {
        self.dialog = None;
    }

    /// Lists the folder of the file that is shown, or else the current one.
    pub fn choose_file(&mut self) {
        let beside = self.slots[self.current].shown.as_ref().map(|file| file.with_file_name("."));
        self.or_notify(|session| session.list_folder(&beside.unwrap_or(".".into())));
    }

    pub fn has_parts(&mut self) -> bool {
        Viewer::of(self.slots[self.current].scene.as_mut()).is_some()
    }

    pub fn choose_parts(&mut self) {
        if !self.has_parts() {
            return self.notify("Only a model has parts");
        }
        self.start_dialog(None);
    }

    fn start_dialog(&mut self, folder: Option<(PathBuf, Vec<(PathBuf, bool)>)>) {
        (self.dialog, self.shows_help) = (Some(Dialog { folder, filter: String::new(), selected: 0 }), false);
    }

    fn or_notify(&mut self, act: impl FnOnce(&mut Self) -> Result) {
        if let Err(failure) = act(self) {
            self.notify(failure.message());
        }
    }

    fn list_folder(&mut self, folder: &Path) -> Result {
        let folder = folder.canonicalize().unwrap_or(folder.into());
        let mut entries = folders::entries(&folder)?;
        entries.retain(|(path, is_folder)| *is_folder || scene_for(path).is_some());
        entries.sort_by_cached_key(|(path, is_folder)| (!is_folder, file_name(path).to_lowercase()));
        self.start_dialog(Some((folder, entries)));
        Ok(())
    }

    pub fn listing(&mut self) -> Option<Listing> {
        let Dialog { folder, filter, selected } = self.dialog.as_ref()?;
        let row = |name: &str, note, choice| Row { name: name.into(), note, is_ticked: None, choice };
        let of_path = |name: &str, path: &Path, is_folder| match is_folder {
            true => row(name, "folder", Choice::Enter(path.into())),
            false => row(name, "", Choice::Open(path.into())),
        };
        let (title, hints, first, named): (_, _, Vec<_>, Vec<_>) = if let Some((folder, entries)) = folder {
            let mut first = vec![row("Open all in this folder", "", Choice::Open(folder.clone()))];
            first.extend(folder.parent().map(|parent| of_path("..", parent, true)));
            let named = entries.iter().map(|(path, is_folder)| of_path(&file_name(path), path, *is_folder));
            let hints = ["Enter opens, Left goes up, Esc closes", "Type a name or a path"];
            (printable(&folder.to_string_lossy()), hints, first, named.collect())
        } else {
            let entries =
                Viewer::of(self.slots[self.current].scene.as_mut())?.parts().entries().iter().enumerate();
            let named = entries.map(|(place, entry)| Row {
                is_ticked: Some(!entry.is_hidden),
                ..row(&entry.name, if entry.is_material { "material" } else { "part" }, Choice::Part(place))
            });
            let hints = ["Enter hides or shows, Right isolates", "Left shows all, Esc closes"];
            ("Parts and materials".into(), hints, vec![row("Show all", "", Choice::ShowAll)], named.collect())
        };
        // The terminal reports letters as keys, so names are compared as keys too.
        let keys = |text: &str| text.chars().map(Key::typing).collect::<Vec<_>>();
        let wanted = keys(filter);
        let matches =
            |row: &Row| wanted.is_empty() || keys(&row.name).windows(wanted.len()).any(|part| part == wanted);
        let typed =
            folder.as_ref().filter(|_| filter.contains(std::path::is_separator)).map(|(folder, _)| {
                let at_home = filter.strip_prefix("~/").zip(std::env::home_dir());
                at_home.map_or(folder.join(filter), |(rest, home)| home.join(rest))
            });
        let typed = typed.filter(|path| path.exists()).map(|path| of_path(filter, &path, path.is_dir()));
        let first = first.into_iter().filter(|_| filter.is_empty()).chain(typed);
        let rows: Vec<_> = first.chain(named.into_iter().filter(matches)).collect();
        let selected = (*selected).min(rows.len().saturating_sub(1));
        Some(Listing { title, filter: filter.clone(), rows, selected, hints })
    }

    pub fn type_in_dialog(&mut self, letter: char) {
        if let Some(dialog) = self.dialog.as_mut().filter(|_| !letter.is_control()) {
            dialog.filter.push(letter);
            dialog.selected = 0;
        }
    }

    pub(super) fn key_in_dialog(&mut self, key: Key) {
        let (Some(listing), Some(dialog)) = (self.listing(), &mut self.dialog) else {
            return self.close_dialog();
        };
        let count = listing.rows.len().max(1);
        match key {
            Key::Char(letter) if self.held.is_down(Key::Shift) => {
                letter.to_uppercase().for_each(|letter| self.type_in_dialog(letter))
            }
            Key::Char(letter) => self.type_in_dialog(letter),
            Key::Backspace => _ = dialog.filter.pop(),
            Key::Up => dialog.selected = (listing.selected + count - 1) % count,
            Key::Down => dialog.selected = (listing.selected + 1) % count,
            Key::Enter | Key::Right => self.choose(listing.selected, key == Key::Right),
            Key::Left => {
                let above = dialog.folder.as_ref().map(|(folder, _)| Choice::Enter(folder.join("..")));
                self.obey(above.unwrap_or(Choice::ShowAll), false);
            }
            Key::Escape => self.close_dialog(),
            Key::Open | Key::Shift | Key::Tab => {}
        }
    }

    /// Acts on a row of the listing. A part is hidden or shown, or else shown `alone`.
    pub fn choose(&mut self, index: usize, alone: bool) {
        let row = self.listing().and_then(|listing| listing.rows.into_iter().nth(index));
        if let Some((row, dialog)) = row.zip(self.dialog.as_mut()) {
            dialog.selected = index;
            self.obey(row.choice, alone);
        }
    }

    fn obey(&mut self, choice: Choice, alone: bool) {
        let parts = Viewer::of(self.slots[self.current].scene.as_mut()).map(Viewer::parts);
        match (choice, parts) {
            (Choice::Enter(folder), _) => self.or_notify(|session| session.list_folder(&folder)),
            (Choice::Open(path), _) => self.or_notify(|session| session.open(&path)),
            (Choice::ShowAll, Some(parts)) => parts.isolate(&[]),
            (Choice::Part(place), Some(parts)) if alone => parts.isolate(&[place]),
            (Choice::Part(place), Some(parts)) => parts.set_hidden(place, !parts.entries()[place].is_hidden),
            (_, None) => {}
        }
        self.is_stale = true;
    }
}
