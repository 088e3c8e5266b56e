//! Sending each key and each move of the mouse to the panel or to the scene.

use egui::{Modifiers, PointerButton};
use glam::Vec2;
use minifb::Key as Physical;

use super::events::{Event, translate};
use super::opening::Opening;
use crate::app::session::{Key, Pointer, Session};

#[derive(Default)]
pub struct Router {
    /// What the panel has yet to hear of.
    pub for_panel: Vec<egui::Event>,
    pointer: Pointer,
    /// Whether the buttons that are down were pressed on the picture.
    drags_picture: bool,
    /// Whether the last key to go down has been acted on, so that what it types must not be.
    is_typing_known_key: bool,
    holds_control: bool,
}

impl Router {
    /// Whether this only carries on a drag across the picture, which is none of the panel's business.
    pub fn is_drag(&self, event: Event) -> bool {
        matches!(event, Event::Pointer(now) if self.drags_picture && (now.left || now.right))
    }

    pub fn key(&mut self, physical: Physical, is_down: bool, context: &egui::Context, session: &mut Session) {
        let key = translate(physical);
        let types = is_down && matches!(key, Some(Key::Char(_)));
        match physical {
            Physical::LeftCtrl | Physical::RightCtrl | Physical::LeftSuper | Physical::RightSuper => {
                self.holds_control = is_down
            }
            Physical::O if is_down && self.holds_control => session.tap(Key::Open),
            _ if context.text_edit_focused() => {
                session.held.release_all();
                let name = if key == Some(Key::Enter) { "Enter".into() } else { format!("{physical:?}") };
                self.for_panel.extend(egui::Key::from_name(&name).map(|key| egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed: is_down,
                    repeat: false,
                    modifiers: Modifiers::NONE,
                }));
            }
            Physical::Escape if is_down && egui::Popup::is_any_open(context) => {
                egui::Popup::close_all(context)
            }
            // A dialog goes by what is typed.
            _ if types && session.has_dialog() => {}
            _ => {
                self.is_typing_known_key = types;
                match key {
                    Some(key) if is_down => session.press(key),
                    Some(key) => session.held.release(key),
                    None => {}
                }
            }
        }
    }

    pub fn letter(&mut self, letter: char, context: &egui::Context, session: &mut Session) {
        match letter {
            'o' | 'O' if self.holds_control => {}
            _ if context.text_edit_focused() => self.for_panel.push(egui::Event::Text(letter.into())),
            _ if session.has_dialog() => session.type_in_dialog(letter),
            // Shift and a digit's key type brackets on some layouts, and must not do both.
            _ if std::mem::take(&mut self.is_typing_known_key) => {}
            _ => session.tap(Key::typing(letter)),
        }
    }

    /// `scale` is the pixels for each of egui's points.
    pub fn point(&mut self, pointer: Pointer, opening: &Opening, scale: f32, session: &mut Session) {
        let last = std::mem::replace(&mut self.pointer, pointer);
        if !last.left && !last.right {
            self.drags_picture = opening.contains(pointer.position);
        }
        if self.drags_picture {
            session.point(Pointer { position: pointer.position - Vec2::X * opening.left as f32, ..pointer });
        }
        let pos = (pointer.position / scale).to_array().into();
        self.for_panel.push(egui::Event::PointerMoved(pos));
        if pointer.left != last.left {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.for_panel.push(egui::Event::PointerButton { pos, button, pressed: pointer.left, modifiers });
        }
    }

    pub fn wheel(&mut self, notches: f32, opening: &Opening, session: &mut Session) {
        if opening.contains(self.pointer.position) {
            return session.zoom(notches);
        }
        self.for_panel.push(egui::Event::MouseWheel {
            unit: egui::MouseWheelUnit::Line,
            delta: egui::vec2(0.0, notches),
            phase: egui::TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            modifiers: Modifiers::NONE,
        });
    }

    pub fn let_go(&mut self, session: &mut Session) {
        self.holds_control = false;
        session.held.release_all();
    }
}
