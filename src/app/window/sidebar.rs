//! The panel at the left: the scenes, a few settings with the rest folded away, and the clock.

use egui::{Button, Color32, Margin, Rect, RichText, ScrollArea, Slider, SliderClamping, Ui, pos2, vec2};

use super::widgets::{self, ACCENT, NOTICE};
use crate::app::session::Session;
use crate::scenes::Prominence;

const ROW: f32 = 22.0;
/// The time slider grows by this many seconds whenever time runs off its end.
const TIME_SPAN: f64 = 15.0;

#[derive(Default)]
pub struct Sidebar {
    is_unfolded: bool,
    /// Minor settings that are in view because they were changed. They stay when changed back, or a
    /// slider would vanish from under the pointer.
    surfaced: Vec<&'static str>,
    last_second: f64,
    /// The scene and the lesson that those two are for.
    subject: (usize, Option<usize>),
}

impl Sidebar {
    /// `scale` is the pixels for each of egui's points, which its first two buttons change.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, scale: &mut f32) {
        let subject = (session.current(), session.lesson());
        if subject != self.subject {
            *self = Self { subject, is_unfolded: self.is_unfolded, ..Self::default() };
        }
        top_row(ui, session, scale);
        scene_buttons(ui, session);
        ui.separator();
        let rows = if session.has_clock() { 2.0 } else { 1.0 };
        widgets::fixed(egui::Panel::bottom("foot"), rows * ROW + 10.0, Margin::ZERO).show(ui, |ui| {
            ui.add_space(4.0);
            if session.has_clock() {
                ui.add_enabled_ui(session.scene().is_animated(), |ui| self.clock(ui, session));
            }
            if wide_button(ui, Button::new("Reset all settings (0)")) {
                session.reset();
                self.surfaced.clear();
            }
        });
        ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| self.settings(ui, session));
    }

    fn settings(&mut self, ui: &mut Ui, session: &mut Session) {
        if session.lesson().is_none() {
            ui.label(RichText::new(session.scene().about()).size(12.0).color(Color32::from_gray(175)));
            ui.separator();
        }
        if session.is_in_viewer() {
            if wide_button(ui, Button::new("Parts and materials (/)")) {
                session.choose_parts();
            }
            ui.add_space(4.0);
        }
        let (selected, carried) = (session.selected, session.carried());
        let carried: Vec<_> = carried.into_iter().map(|(name, _)| name).collect();
        self.surfaced.retain(|name| !carried.contains(name));
        self.surfaced.extend(&carried);
        session.with_settings(|settings| {
            let leading = settings.partition_point(|setting| setting.prominence == Prominence::Leading);
            for (index, setting) in settings.iter_mut().enumerate() {
                if index == leading {
                    ui.add_space(4.0);
                    let words = if self.is_unfolded { "Fewer settings" } else { "More settings" };
                    self.is_unfolded ^= wide_button(ui, Button::new(words));
                }
                let is_selected = selected == Some(setting.name);
                if index < leading || self.is_unfolded || is_selected || self.surfaced.contains(&setting.name)
                {
                    let colour =
                        is_selected.then_some(ACCENT).or(carried.contains(&setting.name).then_some(NOTICE));
                    ui.push_id(setting.name, |ui| widgets::setting(ui, setting, colour));
                }
            }
        });
        if self.is_unfolded {
            ui.separator();
            widgets::graph(ui, &session.times);
            let (frame, primitives) = (session.studio.scene_frame(), session.studio.primitives());
            let counts = format!("{} x {} pixels, {primitives} primitives", frame.width(), frame.height());
            ui.label(RichText::new(counts).size(12.0));
        }
    }

    fn clock(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let pause = Button::new(if session.is_paused { "Play" } else { "Pause" });
            session.is_paused ^= ui.add_sized(vec2(48.0, ROW), pause).on_hover_text("Space").clicked();
            for (label, frames, help) in [("<", -1, "A frame back (,)"), (">", 1, "A frame on (.)")] {
                if ui.add_sized(vec2(ROW, ROW), Button::new(label)).on_hover_text(help).clicked() {
                    session.step_frames(frames);
                }
            }
            let period = session.scene().period();
            let mut time = session.time_in_period();
            self.last_second = self.last_second.max((time / TIME_SPAN).ceil().max(1.0) * TIME_SPAN);
            // At its very end, a clip is back at its start.
            let end = period.map_or(self.last_second, |period| period * (1.0 - 1e-6));
            ui.spacing_mut().slider_width = ui.available_width() - 48.0;
            let slider = Slider::new(&mut time, 0.0..=end).show_value(false);
            if ui.add(slider.smart_aim(false).clamping(SliderClamping::Edits)).changed() {
                session.pause_at(time);
            }
            ui.label(RichText::new(format!("{time:.2} s")).size(12.0));
        });
    }
}

/// It takes the rest of its row. Says whether it was clicked.
fn wide_button(ui: &mut Ui, button: Button) -> bool {
    ui.add_sized(vec2(ui.available_width(), ROW), button).clicked()
}

/// The two buttons that scale the panel are placed in pixels, so that they stay under the pointer.
fn top_row(ui: &mut Ui, session: &mut Session, scale: &mut f32) {
    let (row, points) = (ui.available_rect_before_wrap(), 1.0 / *scale);
    for (left, label, step, help) in [(10.0, "A-", -0.25, "Smaller text"), (46.0, "A+", 0.25, "Larger text")]
    {
        let rect = Rect::from_min_size(pos2(left, 10.0), vec2(32.0, ROW)) * points;
        let response = ui.interact(rect, egui::Id::unique(label), egui::Sense::click()).on_hover_text(help);
        let (look, font) = (ui.style().interact(&response), egui::FontId::proportional(13.0 * points));
        let painter = ui.ctx().layer_painter(ui.layer_id());
        painter.rect_filled(rect, look.corner_radius, look.weak_bg_fill);
        painter.text(rect.center(), egui::Align2::CENTER_CENTER, label, font, look.text_color());
        if response.clicked() {
            *scale = (*scale + step).clamp(0.75, 3.0);
        }
    }
    ui.horizontal(|ui| {
        let width = (row.width() - 2.0 * ui.spacing().item_spacing.x) / 3.0;
        ui.add_space((width + ui.spacing().item_spacing.x).max(82.0 * points - row.left()));
        let half = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        let open = ui.add_sized(vec2(half, ROW), Button::new("Open..."));
        if open.on_hover_text("A file or a folder (Ctrl-O)").clicked() {
            session.choose_file();
        }
        let button = Button::new("Lessons (L)").selected(session.lesson().is_some());
        if wide_button(ui, button) {
            if session.lesson().is_some() { session.close_lesson() } else { session.open_lesson(0) }
        }
    });
}

fn scene_buttons(ui: &mut Ui, session: &mut Session) {
    let size = vec2((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0, ROW);
    for (row, names) in session.scene_names().chunks(3).enumerate() {
        ui.horizontal(|ui| {
            for (index, name) in (3 * row..).zip(names) {
                let button =
                    Button::new(format!("{} {name}", index + 1)).selected(index == session.current());
                if ui.add_sized(size, button).clicked() {
                    session.switch_to(index);
                }
            }
        });
    }
}
