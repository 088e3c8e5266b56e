//! Going through the lessons. Each has a scene of its own, so the user's scenes stay as they were left.

use super::Session;
use super::slot::Slot;
use crate::app::lessons::LESSONS;
use crate::app::options;
use crate::app::studio::Controls;
use crate::scenes::catalogue::SCENES;

/// About how many of a window's pixels there are to one of a terminal's.
const TERMINAL_PIXEL: u32 = 10;

/// The open lesson, whose slot is the last, and what to go back to.
pub struct Course {
    lesson: usize,
    slot_before: usize,
    controls_before: Controls,
    was_paused: bool,
}

impl Session {
    /// The open lesson's place in [`LESSONS`].
    pub fn lesson(&self) -> Option<usize> {
        self.course.as_ref().map(|course| course.lesson)
    }

    /// Goes to the next lesson or the one before. Beyond either end there is none.
    pub fn turn_page(&mut self, is_forward: bool) {
        let next = match (self.lesson(), is_forward) {
            (None, true) => Some(0),
            (None, false) => Some(LESSONS.len() - 1),
            (Some(index), true) => Some(index + 1).filter(|&next| next < LESSONS.len()),
            (Some(index), false) => index.checked_sub(1),
        };
        match next {
            Some(index) => self.open_lesson(index),
            None => self.close_lesson(),
        }
    }

    pub fn open_lesson(&mut self, index: usize) {
        self.close_lesson();
        let lesson = &LESSONS[index];
        let mut slot = Slot::of(SCENES[lesson.scene_index()].1(self.common.seed));
        let controls_before = std::mem::replace(&mut self.studio.controls, Controls::for_a_person());
        options::apply_lesson(lesson, slot.scene.as_mut(), &mut self.studio.controls);
        let was_paused = std::mem::replace(&mut self.is_paused, true);
        self.course = Some(Course { lesson: index, slot_before: self.current, controls_before, was_paused });
        self.slots.push(slot);
        self.arrive_at(self.slots.len() - 1);
        self.fit_lesson();
    }

    pub fn close_lesson(&mut self) {
        let Some(course) = self.course.take() else { return };
        self.slots.pop();
        (self.studio.controls, self.is_paused) = (course.controls_before, course.was_paused);
        self.arrive_at(course.slot_before);
    }

    /// A lesson's large pixels would fill a terminal.
    pub(super) fn fit_lesson(&mut self) {
        if self.course.is_some() && self.studio.is_coarse() {
            self.studio.controls.pixel_scale = self.studio.controls.pixel_scale.div_ceil(TERMINAL_PIXEL);
        }
    }
}
