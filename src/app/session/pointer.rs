//! Turning the mouse into drags and clicks.

use std::time::{Duration, Instant};

use glam::Vec2;

use super::{Key, Session};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

/// The mouse, in pixels of the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    pub position: Vec2,
    pub left: bool,
    pub right: bool,
}

#[derive(Default)]
pub(super) struct Mouse {
    pointer: Pointer,
    /// Where the button went down, for as long as this may still be a click.
    pressed_at: Option<Vec2>,
    last_click: Option<(Vec2, Instant)>,
    /// Whether the button went down on the scene's overlay, and is still held.
    pub holds_overlay: bool,
}

impl Session {
    /// Takes the mouse's new state.
    pub fn point(&mut self, pointer: Pointer) {
        let (last, size) = (std::mem::replace(&mut self.mouse.pointer, pointer), self.picture_extent());
        if pointer.left && !last.left {
            self.mouse.holds_overlay = self.has_overlay && self.click_overlay();
            self.mouse.pressed_at = Some(pointer.position).filter(|_| !self.mouse.holds_overlay);
        } else if self.mouse.holds_overlay && !pointer.left {
            self.click_overlay();
            self.mouse.holds_overlay = false;
        }
        let moved = (pointer.position - last.position) / size.y;
        let is_dragging = pointer.left && last.left && !self.mouse.holds_overlay;
        if pointer.right && last.right || is_dragging && self.held.is_down(Key::Shift) {
            self.input.pan += moved;
        } else if is_dragging {
            self.input.drag += moved;
        }
        self.mouse.pressed_at.take_if(|start| start.distance(pointer.position) > size.y / 200.0);
        if let Some(position) = self.mouse.pressed_at.take_if(|_| !pointer.left) {
            let is_second = |(place, time): (Vec2, Instant)| {
                place.distance(position) <= size.y / 100.0 && time.elapsed() < DOUBLE_CLICK
            };
            if self.studio.controls.pick((position + 0.5) / size) {
                self.is_stale = true;
                return;
            }
            self.input.double_click = self.mouse.last_click.take().is_some_and(is_second);
            if !self.input.double_click {
                (self.input.click, self.mouse.last_click) = (true, Some((position, Instant::now())));
            }
            self.note_spot(position);
        }
    }

    /// Turns the wheel, where the pointer last was.
    pub fn zoom(&mut self, notches: f32) {
        self.input.zoom += notches;
        self.note_spot(self.mouse.pointer.position);
    }

    fn note_spot(&mut self, position: Vec2) {
        let share = (position + 0.5) / self.picture_extent();
        self.input.pointer =
            (share.min_element() >= 0.0 && share.max_element() < 1.0).then(|| self.studio.spot(share));
    }

    /// Offers the scene a click where the pointer is, and says whether it took it.
    pub(super) fn click_overlay(&mut self) -> bool {
        let size = self.picture_extent();
        let is_taken = self.slots[self.current].scene.click(self.mouse.pointer.position, size);
        self.is_stale |= is_taken;
        is_taken
    }

    fn picture_extent(&self) -> Vec2 {
        Vec2::new(self.picture_size.0 as f32, self.picture_size.1 as f32)
    }
}
