//! The two lists to choose from: files to open, and a model's parts. Typing narrows them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::slot::file_name;
use super::{Key, Session};
use crate::app::failure::Result;
use crate::app::folders;
use crate::import::printable;
use crate::scenes::catalogue::scene_for;
use crate::scenes::{Parts, Viewer};

pub struct Dialog {
    /// The folder that is listed, and its entries. With none, the parts are.
    folder: Option<(PathBuf, Vec<Row>)>,
    listing: Listing,
}

/// What a dialog shows just now.
#[derive(Clone)]
pub struct Listing {
    title: String,
    pub filter: String,
    pub rows: Rc<[Row]>,
    pub selected: usize,
    pub hints: [&'static str; 2],
}

impl Listing {
    /// In so many letters at most. The end of a long path says the most.
    pub fn title(&self, room: usize) -> String {
        self.title.chars().skip(self.title.chars().count().saturating_sub(room)).collect()
    }
}

#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub note: &'static str,
    /// Whether a part or a material shows.
    pub is_ticked: Option<bool>,
    choice: Choice,
}

#[derive(Clone)]
enum Choice {
    Enter(PathBuf),
    Open(PathBuf),
    ShowAll,
    Part(usize),
}

impl Row {
    fn new(name: &str, note: &'static str, choice: Choice) -> Self {
        Self { name: name.into(), note, is_ticked: None, choice }
    }

    fn of_path(name: &str, path: PathBuf, is_folder: bool) -> Self {
        if is_folder {
            Self::new(name, "folder", Choice::Enter(path))
        } else {
            Self::new(name, "", Choice::Open(path))
        }
    }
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

    pub fn choose_parts(&mut self) {
        if !self.is_in_viewer() {
            return self.notify("Only a model has parts");
        }
        let hints = ["Enter hides or shows, Right isolates", "Left shows all, Esc closes"];
        self.start_dialog(None, "Parts and materials".into(), hints);
    }

    fn list_folder(&mut self, folder: &Path) -> Result {
        let folder = folder.canonicalize().unwrap_or(folder.into());
        let mut entries = folders::entries(&folder)?;
        entries.retain(|(path, is_folder)| *is_folder || scene_for(path).is_some());
        entries.sort_by_cached_key(|(path, is_folder)| (!is_folder, file_name(path).to_lowercase()));
        let rows =
            entries.into_iter().map(|(path, is_folder)| Row::of_path(&file_name(&path), path, is_folder));
        let (title, hints) = (
            printable(&folder.to_string_lossy()),
            ["Enter opens, Left goes up, Esc closes", "Type a name or a path"],
        );
        self.start_dialog(Some((folder, rows.collect())), title, hints);
        Ok(())
    }

    fn start_dialog(&mut self, folder: Option<(PathBuf, Vec<Row>)>, title: String, hints: [&'static str; 2]) {
        let listing = Listing { title, filter: String::new(), rows: Rc::default(), selected: 0, hints };
        (self.dialog, self.shows_help) = (Some(Dialog { folder, listing }), false);
        self.refresh_dialog();
    }

    pub fn listing(&self) -> Option<Listing> {
        self.dialog.as_ref().map(|dialog| dialog.listing.clone())
    }

    /// Makes the rows anew. There may be very many, so this is done only when the filter or the parts change.
    pub(super) fn refresh_dialog(&mut self) {
        let Some(Dialog { folder, listing }) = &mut self.dialog else { return };
        listing.rows = match (folder, Viewer::of(self.slots[self.current].scene.as_mut())) {
            (Some((folder, entries)), _) => file_rows(folder, entries, &listing.filter),
            (None, Some(viewer)) => part_rows(viewer.parts(), &listing.filter),
            (None, None) => Rc::default(),
        };
        listing.selected = listing.selected.min(listing.rows.len().saturating_sub(1));
    }

    pub fn type_in_dialog(&mut self, letter: char) {
        if let Some(Dialog { listing, .. }) = self.dialog.as_mut().filter(|_| !letter.is_control()) {
            listing.filter.push(letter);
            listing.selected = 0;
            self.refresh_dialog();
        }
    }

    pub(super) fn key_in_dialog(&mut self, key: Key) {
        let Some(Dialog { folder, listing }) = &mut self.dialog else { return };
        let (selected, count) = (listing.selected, listing.rows.len().max(1));
        match key {
            Key::Char(letter) if self.held.is_down(Key::Shift) => {
                letter.to_uppercase().for_each(|letter| self.type_in_dialog(letter))
            }
            Key::Char(letter) => self.type_in_dialog(letter),
            Key::Backspace => {
                listing.filter.pop();
                self.refresh_dialog();
            }
            Key::Up => listing.selected = (selected + count - 1) % count,
            Key::Down => listing.selected = (selected + 1) % count,
            Key::Enter | Key::Right => self.choose(selected, key == Key::Right),
            Key::Left => {
                let above = folder.as_ref().map(|(folder, _)| Choice::Enter(folder.join("..")));
                self.obey(above.unwrap_or(Choice::ShowAll), false);
            }
            Key::Escape => self.close_dialog(),
            Key::Open | Key::Shift | Key::Tab => {}
        }
    }

    /// Acts on a row of the listing. A part is hidden or shown, or else shown `alone`.
    pub fn choose(&mut self, index: usize, alone: bool) {
        if let Some(Dialog { listing, .. }) = &mut self.dialog
            && let Some(choice) = listing.rows.get(index).map(|row| row.choice.clone())
        {
            listing.selected = index;
            self.obey(choice, alone);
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
        self.refresh_dialog();
    }
}

fn file_rows(folder: &Path, entries: &[Row], filter: &str) -> Rc<[Row]> {
    let mut first = Vec::new();
    if filter.is_empty() {
        first.push(Row::new("Open all in this folder", "", Choice::Open(folder.into())));
        first.extend(folder.parent().map(|parent| Row::of_path("..", parent.into(), true)));
    } else if filter.contains(std::path::is_separator) {
        let at_home = filter.strip_prefix("~/").zip(std::env::home_dir());
        let typed = at_home.map_or(folder.join(filter), |(rest, home)| home.join(rest));
        first.extend(typed.metadata().ok().map(|found| Row::of_path(filter, typed, found.is_dir())));
    }
    let matches = matcher(filter);
    first.into_iter().chain(entries.iter().filter(|row| matches(&row.name)).cloned()).collect()
}

fn part_rows(parts: &Parts, filter: &str) -> Rc<[Row]> {
    let (first, matches) =
        (filter.is_empty().then(|| Row::new("Show all", "", Choice::ShowAll)), matcher(filter));
    let named =
        parts.entries().iter().enumerate().filter(|(_, entry)| matches(&entry.name)).map(|(place, entry)| {
            Row {
                is_ticked: Some(!entry.is_hidden),
                ..Row::new(
                    &entry.name,
                    if entry.is_material { "material" } else { "part" },
                    Choice::Part(place),
                )
            }
        });
    first.into_iter().chain(named).collect()
}

/// Says whether a name holds `filter`. The terminal reports letters as keys, so names are compared as keys too.
fn matcher(filter: &str) -> impl Fn(&str) -> bool {
    let keys = |text: &str| text.chars().map(Key::typing).collect::<Vec<_>>();
    let wanted = keys(filter);
    move |name| wanted.is_empty() || keys(name).windows(wanted.len()).any(|part| part == wanted)
}
