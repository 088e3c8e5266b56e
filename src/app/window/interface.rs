//! Everything in the window: sends events to the panel or the scene, and puts the two on one screen.

use std::time::{Duration, Instant};

use egui::{Modifiers, PointerButton, Pos2, RawInput, Rect, ViewportId};
use glam::Vec2;
use minifb::Key as Physical;
use rayon::prelude::*;

use super::events::{Event, translate};
use super::painter::Painter;
use super::panel::{self, Panel};
use crate::app::session::{Key, Pointer, Session};
use crate::app::theme::GROUND;
use crate::frame::Frame;

/// While the picture moves, the panel's figures and graph catch up after this many frames.
const FRAMES_A_REPORT: u32 = 8;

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
    holds_control: bool,
    /// Where the picture's left edge and bottom are.
    picture_corner: Vec2,
    /// The help, tooltips and the like, in pixels, from left to right.
    boxes: Vec<Rect>,
    /// Pictures drawn since the panel last showed its figures.
    unreported: u32,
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
            holds_control: false,
            picture_corner: Vec2::ZERO,
            boxes: Vec::new(),
            unreported: 0,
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
        // A drag across the picture is none of the panel's business.
        let is_drag = matches!(event, Event::Pointer(now) if self.drags_picture && (now.left || now.right));
        self.due = if is_drag { self.due } else { Some(Instant::now()) };
        let (is_editing, modifiers) = (self.context.text_edit_focused(), Modifiers::NONE);
        match event {
            Event::Key(
                Physical::LeftCtrl | Physical::RightCtrl | Physical::LeftSuper | Physical::RightSuper,
                is_down,
            ) => self.holds_control = is_down,
            Event::Key(Physical::O, true) if self.holds_control => session.tap(Key::Open),
            Event::Typed('o' | 'O') if self.holds_control => {}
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
            Event::Key(Physical::Escape, true) if egui::Popup::is_any_open(&self.context) => {
                egui::Popup::close_all(&self.context)
            }
            Event::Typed(letter) if is_editing => self.events.push(egui::Event::Text(letter.into())),
            // A dialog goes by what is typed.
            Event::Key(physical, true)
                if session.has_dialog() && matches!(translate(physical), Some(Key::Char(_))) => {}
            Event::Typed(letter) if session.has_dialog() => session.type_in_dialog(letter),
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
            Event::FocusChanged => {
                self.holds_control = false;
                session.held.release_all();
            }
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
        let is_covered = self.boxes.iter().any(|rect| rect.contains(position.to_array().into()));
        position.x >= self.picture_corner.x && position.y < self.picture_corner.y && !is_covered
    }

    /// Brings the screen up to date, and says whether that changed it.
    ///
    /// The panel and the boxes over the picture are opaque, so they stay on the screen while the
    /// picture changes around them, until they have something new to show.
    pub fn draw(&mut self, session: &mut Session, (width, height): (usize, usize), is_stale: bool) -> bool {
        let is_resized = (width, height) != (self.screen.width(), self.screen.height());
        if is_resized {
            self.previous_screen = std::mem::replace(&mut self.screen, Frame::new(width, height));
        }
        let has_news = std::mem::replace(&mut self.status, session.status()) != self.status;
        let has_old_figures = self.unreported >= if is_stale { FRAMES_A_REPORT } else { 1 };
        let is_due =
            is_resized || has_news || has_old_figures || self.due.is_some_and(|due| due <= Instant::now());
        let output = is_due.then(|| self.lay_out(session));
        let [left, bottom] = self.picture_corner.to_array().map(|pixels| pixels as usize);
        let has_drawn = session.draw_pixels((width - left, bottom));
        self.unreported += u32::from(has_drawn);
        if has_drawn || is_due {
            self.place_picture(session.studio.picture(), is_due);
        }
        if let Some(output) = output {
            self.painter.paint(&self.context, output, &mut self.screen);
        }
        has_drawn || is_due
    }

    fn lay_out(&mut self, session: &mut Session) -> egui::FullOutput {
        let (scale, size) = (self.panel.scale, self.screen.size());
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y) / scale)),
            time: Some(self.opened.elapsed().as_secs_f64()),
            max_texture_side: Some(1024),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let mut free = Rect::ZERO;
        let output = self.context.run_ui(input, |ui| free = self.panel.show(ui, session) * scale);
        let wait =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        (self.due, self.unreported) = (Instant::now().checked_add(wait), 0);
        self.picture_corner = Vec2::new(free.left(), free.bottom()).round().clamp(Vec2::Y, size - Vec2::X);
        self.boxes = self.context.memory(|memory| {
            let layers = memory
                .areas()
                .visible_layer_ids()
                .into_iter()
                .filter(|layer| layer.order != egui::Order::Background);
            layers.filter_map(|layer| Some(memory.area_rect(layer.id)? * scale)).collect()
        });
        self.boxes.sort_by(|a, b| a.left().total_cmp(&b.left()));
        output
    }

    /// Copies the picture to where nothing covers it and, if `wipes`, blanks the rest for the panel.
    fn place_picture(&mut self, picture: &Frame, wipes: bool) {
        let (width, left, boxes) = (self.screen.width(), self.picture_corner.x as usize, &self.boxes);
        self.screen.colours_mut().par_chunks_mut(width).enumerate().with_min_len(128).for_each(|(y, row)| {
            let pixels = picture.colours().chunks(picture.width()).nth(y).unwrap_or_default();
            let crossing = boxes.iter().filter(|rect| rect.y_range().contains(y as f32 + 0.5));
            let covered =
                crossing.map(|rect| [rect.left(), rect.right()].map(|x| (x.round() as usize).min(width)));
            let mut done = 0;
            for [start, end] in [[0, width - pixels.len()]].into_iter().chain(covered).chain([[width; 2]]) {
                if done < start {
                    row[done..start].copy_from_slice(&pixels[done - left..start - left]);
                }
                if wipes {
                    row[start..end].fill(GROUND.0);
                }
                done = done.max(end);
            }
        });
    }
}
