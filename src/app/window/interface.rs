//! Everything in the window: lays the panel out when it is due, and puts it on one screen with the picture.

use std::time::{Duration, Instant};

use egui::{Pos2, RawInput, Rect, ViewportId};

use super::events::Event;
use super::opening::Opening;
use super::painter::Painter;
use super::panel::{self, Panel};
use super::router::Router;
use crate::app::session::Session;
use crate::frame::Frame;

/// While the picture moves, the panel's figures and graph catch up after this many frames.
const FRAMES_A_REPORT: u32 = 8;

#[derive(Default)]
pub struct Interface {
    context: egui::Context,
    router: Router,
    panel: Panel,
    painter: Painter,
    opening: Opening,
    screen: Frame,
    /// Windows and macOS read the last buffer until the next one is presented.
    previous_screen: Frame,
    /// Pictures drawn since the panel last showed its figures.
    unreported: u32,
    status: String,
    opened: Option<Instant>,
    /// When the panel next needs laying out, for an event, an animation or a tooltip.
    due: Option<Instant>,
}

impl Interface {
    pub fn new() -> Self {
        let interface = Self::default();
        panel::set_style(&interface.context);
        interface
    }

    pub fn screen(&self) -> &Frame {
        &self.screen
    }

    pub fn handle(&mut self, event: Event, session: &mut Session) {
        if !self.router.is_drag(event) {
            self.due = Some(Instant::now());
        }
        match event {
            Event::Key(key, is_down) => self.router.key(key, is_down, &self.context, session),
            Event::Typed(letter) => self.router.letter(letter, &self.context, session),
            Event::Pointer(pointer) => self.router.point(pointer, &self.opening, self.panel.scale, session),
            Event::Wheel(notches) => self.router.wheel(notches, &self.opening, session),
            Event::FocusChanged => self.router.let_go(session),
        }
    }

    /// Brings the screen up to date, and says whether that changed it.
    pub fn draw(&mut self, session: &mut Session, (width, height): (usize, usize), is_stale: bool) -> bool {
        let is_resized = (width, height) != (self.screen.width(), self.screen.height());
        if is_resized {
            self.previous_screen = std::mem::replace(&mut self.screen, Frame::new(width, height));
            self.painter.resize(width, height);
        }
        let has_news = std::mem::replace(&mut self.status, session.status()) != self.status;
        let has_old_figures = self.unreported >= if is_stale { FRAMES_A_REPORT } else { 1 };
        let is_due =
            is_resized || has_news || has_old_figures || self.due.is_some_and(|due| due <= Instant::now());
        let has_painted = is_due && self.update_panel(session);
        let has_drawn = session.draw_pixels((width - self.opening.left, self.opening.bottom));
        self.unreported += u32::from(has_drawn);
        let has_changed = is_resized || has_painted || has_drawn;
        if has_changed {
            self.opening.compose(
                session.studio.picture(),
                is_due.then_some(&self.painter.layer),
                &mut self.screen,
            );
        }
        has_changed
    }

    /// Lays it out and paints it, and says whether it looks any different.
    fn update_panel(&mut self, session: &mut Session) -> bool {
        let (scale, size) = (self.panel.scale, self.screen.size());
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y) / scale)),
            time: Some(self.opened.get_or_insert_with(Instant::now).elapsed().as_secs_f64()),
            max_texture_side: Some(1024),
            events: std::mem::take(&mut self.router.for_panel),
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let mut free = Rect::ZERO;
        let output = self.context.run_ui(input, |ui| free = self.panel.show(ui, session));
        let wait =
            output.viewport_output.get(&ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay);
        (self.due, self.unreported) = (Instant::now().checked_add(wait), 0);
        let before = std::mem::replace(&mut self.opening, Opening::new(&self.context, free, scale, size));
        self.painter.paint(&self.context, output) || before != self.opening
    }
}
