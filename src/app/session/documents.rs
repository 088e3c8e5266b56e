//! Putting files into their scenes as they arrive.

use std::path::Path;
use std::time::Duration;

use super::Session;
use super::loading::Loading;
use super::slot::file_name;
use super::watch::Watch;
use crate::app::failure::{Failure, Result};
use crate::app::{folders, options};
use crate::import::{Loaded, Search};
use crate::scenes::catalogue::{Document, scene_for};

impl Session {
    /// Starts on the first file that was named for each scene.
    pub(super) fn open_named_files(&mut self) {
        for index in 0..self.slots.len() {
            let name = Some(self.slots[index].scene.name());
            if let Some(file) = self.named_files.iter().find(|file| scene_for(file) == name).cloned() {
                self.load(index, &file);
            }
        }
    }

    pub(super) fn browse(&mut self, steps: isize) {
        let current = self.slots[self.current].wanted.as_ref();
        let Some(file) = current.and_then(|current| folders::neighbour(&self.named_files, current, steps))
        else {
            return self.notify("There is no other file to show");
        };
        self.go_to(&file);
    }

    /// Shows a file, or the first of a folder, in place of all that the command line named.
    pub(super) fn open(&mut self, path: &Path) -> Result {
        let files = if path.is_dir() { folders::contents(path)? } else { vec![path.to_owned()] };
        options::identify(&files[0], &[])?;
        (self.awaited, self.common.texture) = (None, None);
        self.go_to(&files[0]);
        self.named_files = files;
        Ok(())
    }

    fn go_to(&mut self, file: &Path) {
        if let Some(index) = self.scene_names().iter().position(|&name| Some(name) == scene_for(file)) {
            self.load(index, file);
            self.switch_to(index);
        }
    }

    fn load(&mut self, index: usize, file: &Path) {
        let slot = &mut self.slots[index];
        (slot.loading, slot.wanted) = (Some(Loading::start(file, &self.common)), Some(file.into()));
    }

    /// Takes in finished loads, and starts new ones for files that have changed.
    pub(super) fn receive_files(&mut self, patience: Duration) -> Result {
        for index in 0..self.slots.len() {
            let slot = &mut self.slots[index];
            if slot.watch.as_mut().is_some_and(Watch::has_changed)
                && let Some(file) = slot.wanted.clone()
            {
                self.load(index, &file);
            }
            let slot = &mut self.slots[index];
            let Some(outcome) = slot.loading.as_ref().and_then(|loading| loading.outcome(patience)) else {
                continue;
            };
            let loading = slot.loading.take().expect("it gave an outcome");
            let Err(failure) = outcome.and_then(|loaded| self.show(index, &loading, loaded)) else {
                continue;
            };
            // A file that was caught halfway through a save gets another chance.
            if self.awaited == Some(index) && self.named_files.len() == 1 && !loading.is_outdated() {
                return Err(failure);
            }
            let slot = &mut self.slots[index];
            if slot.shown.as_ref() != Some(&loading.path) {
                slot.watch = Some(loading.watch(&[], Search::default()));
            }
            (slot.trouble, self.notice) = (Some(failure.message().into()), None);
            self.notes.warn(failure.message().into());
        }
        let is_ready = |index: &mut usize| self.slots[*index].maker.is_none();
        let Some(index) = self.awaited.take_if(is_ready) else { return Ok(()) };
        self.is_stale = true;
        self.studio.controls.lift_limit();
        let slot = &mut self.slots[index];
        options::apply(&self.common, slot.scene.as_mut(), &mut self.studio.controls)?;
        slot.note_choices(&self.common.set);
        self.refresh_dialog();
        self.mention_losses(index);
        Ok(())
    }

    fn mention_losses(&mut self, index: usize) {
        if let Some(loss) = options::loss(&self.common, self.slots[index].scene.as_mut())
            .filter(|_| self.awaited != Some(index))
        {
            self.notify(format!("Warning: {loss}"));
        }
    }

    fn show(&mut self, index: usize, loading: &Loading, loaded: Loaded<Document>) -> Result {
        let (slot, file) = (&mut self.slots[index], loading.path.clone());
        let is_same_file = slot.shown.as_ref() == Some(&file);
        slot.note_choices(&[]);
        let fov = slot.scene.orbit().and_then(|orbit| orbit.viewpoint.fov);
        let replaced = loaded.value.replace_in(&mut slot.scene, is_same_file, self.common.seed);
        replaced.map_err(|cause| Failure::fault(format!("{}: {cause}", file.display())))?;
        slot.watch = Some(loading.watch(&loaded.files, loaded.search));
        if !is_same_file {
            slot.welcome();
            for (name, value) in &slot.chosen {
                // This model may have no clip or variant of that name.
                options::set(slot.scene.as_mut(), &mut self.studio.controls, name, value).ok();
            }
            if let Some(orbit) = slot.scene.orbit() {
                orbit.viewpoint.fov = fov;
            }
            options::stand_up(&self.common, slot.scene.as_mut());
        }
        slot.settle();
        (slot.shown, slot.trouble, self.is_stale) = (Some(file.clone()), None, true);
        self.refresh_dialog();
        match loaded.warnings.first() {
            Some(warning) => self.notify(format!("Warning: {warning}")),
            None if is_same_file => self.notify(format!("Reloaded {}", file_name(&file))),
            None => self.notice = None,
        }
        loaded.warnings.into_iter().for_each(|warning| self.notes.warn(warning));
        self.mention_losses(index);
        Ok(())
    }
}
