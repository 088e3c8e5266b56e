//! Everything in the window: sends events to the panel or the scene, and puts the two on one screen.

use std::time::{Duration, Instant};

use egui::{Modifiers, PointerButton, Pos2, RawInput, Rect, ViewportId};
use glam::Vec2;
use minifb::Key as Physical;

use super::events::{Event, translate};
use super::painter::Painter;
use super::panel::{self, Panel};
use crate::app::session::{Key, Pointer, Session};
use crate::frame::Frame;

pub struct Interface {
    context: egui::Context,
    panel: Panel,
    painter: Painter,
    screen: Frame,
    /// Windows and macOS read the last buffer until the next one is presented.
    previous_screen: Frame,
    events: Vec<egui::Event>,
    pointer: Pointer,
    /// Whether the buttons that are down were pressed on the picture.
    drags_picture: bool,
    /// Whether the last key to go down has been acted on, so that what it types must not be.
    is_typing_known_key: bool,
    /// Where the picture's left edge and bottom are.
    picture_corner: Vec2,
    status: String,
    opened: Instant,
    /// When the panel next needs drawing, for an animation or a tooltip.
    due: Option<Instant>,
}

impl Default for Interface {
    fn default() -> Self {
        let context = egui::Context::default();
        panel::set_style(&context);
        Self {
            context,
            panel: Panel::default(),
            painter: Painter::default(),
            screen: Frame::default(),
            previous_screen: Frame::default(),
            events: Vec::new(),
            pointer: Pointer::default(),
            drags_picture: false,
            is_typing_known_key: false,
            picture_corner: Vec2::ZERO,
            status: String::new(),
            opened: Instant::now(),
            due: None,
        }
    }
}

impl Interface {
    pub fn screen(&self) -> &Frame {
        &self.screen
    }

    pub fn handle(&mut self, event: Event, session: &mut Session) {
        self.due = Some(Instant::now());
        let (is_editing, modifiers) = (self.context.text_edit_focused(), Modifiers::NONE);
        match event {
            Event::Key(physical, pressed) if is_editing => {
                session.held.release_all();
                let key = egui::Key::from_name(
                    if physical == Physical::NumPadEnter { "Enter".into() } else { format!("{physical:?}") }
                        .as_str(),
                );
                self.events.extend(key.map(|key| egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers,
                }));
            }
            Event::Typed(letter) if is_editing => self.events.push(egui::Event::Text(letter.into())),
            Event::Key(physical, is_down) => {
                let key = translate(physical);
                self.is_typing_known_key = is_down && matches!(key, Some(Key::Char(_)));
                key.into_iter()
                    .for_each(|key| if is_down { session.press(key) } else { session.held.release(key) });
            }
            Event::Typed(letter) => {
                // Shift and a digit's key type brackets on some layouts, and must not do both.
                if !std::mem::take(&mut self.is_typing_known_key) {
                    session.tap(Key::typing(letter));
                }
            }
            Event::Pointer(pointer) => self.point(pointer, session),
            Event::Wheel(notches) if self.is_over_picture() => session.zoom(notches),
            Event::Wheel(notches) => {
                let (unit, delta) = (egui::MouseWheelUnit::Line, egui::vec2(0.0, notches));
                let (phase, source) = (egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
                self.events.push(egui::Event::MouseWheel { unit, delta, phase, source, modifiers });
            }
            Event::FocusChanged => session.held.release_all(),
        }
    }

    fn point(&mut self, pointer: Pointer, session: &mut Session) {
        let last = std::mem::replace(&mut self.pointer, pointer);
        if !last.left && !last.right {
            self.drags_picture = self.is_over_picture();
        }
        if self.drags_picture {
            session
                .point(Pointer { position: pointer.position - self.picture_corner.with_y(0.0), ..pointer });
        }
        let pos = self.pointer_in_points();
        self.events.push(egui::Event::PointerMoved(pos));
        if pointer.left != last.left {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            self.events.push(egui::Event::PointerButton { pos, button, pressed: pointer.left, modifiers });
        }
    }

    fn pointer_in_points(&self) -> Pos2 {
        Pos2::from((self.pointer.position / self.panel.scale).to_array())
    }

    fn is_over_picture(&self) -> bool {
        let position = self.pointer.position;
        let is_covered = self
            .context
            .layer_id_at(self.pointer_in_points())
            .is_some_and(|layer| layer.order != egui::Order::Background);
        position.x >= self.picture_corner.x && position.y < self.picture_corner.y && !is_covered
    }

    /// Brings the screen up to date, and says whether that changed it.
    pub fn draw(&mut self, session: &mut Session, (width, height): (usize, usize), is_stale: bool) -> bool {
        let is_resized = (width, height) != (self.screen.width(), self.screen.height());
        let has_news = std::mem::replace(&mut self.status, session.status()) != self.status;
        if !(is_stale || is_resized || has_news || self.due.is_some_and(|due| due <= Instant::now())) {
            return false;
        }
        if is_resized {
            self.previous_screen = std::mem::replace(&mut self.screen, Frame::new(width, height));
        }

        let scale = self.panel.scale;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(
                Pos2::ZERO,
                egui::vec2(width as f32, height as f32) / scale,
            )),
            time: Some(self.opened.elapsed().as_secs_f64()),
            max_texture_side: Some(1024),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let mut free = Rect::ZERO;
        let output = self.context.run_ui(input, |ui| free = self.panel.show(ui, session));
        let wait =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        // The panel was laid out before this picture was drawn, so it shows that picture's figures next time.
        self.due = Instant::now().checked_add(if is_stale || is_resized { Duration::ZERO } else { wait });

        let left = ((free.left() * scale).round() as usize).min(width - 1);
        let bottom = ((free.bottom() * scale).round() as usize).clamp(1, height);
        self.picture_corner = Vec2::new(left as f32, bottom as f32);
        session.draw_pixels((width - left, bottom));
        let mut picture = session.studio.picture().colours().chunks(width - left);
        for row in self.screen.colours_mut().chunks_mut(width) {
            let pixels = picture.next().unwrap_or_default();
            let (margin, rest) = row.split_at_mut(width - pixels.len());
            margin.fill(panel::GROUND.0);
            rest.copy_from_slice(pixels);
        }
        self.painter.paint(&self.context, output, &mut self.screen);
        true
    }
}
