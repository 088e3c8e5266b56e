//! The band below the picture: a lesson's words, or a newcomer's way in.

use egui::{Align, Button, Color32, FontId, Layout, Margin, RichText, ScrollArea, Ui, vec2};

use super::widgets::{ACCENT, fixed, to_egui};
use crate::app::lessons::{self, LESSONS};
use crate::app::session::Session;

const MARGIN: Margin = Margin::symmetric(16, 8);
const BUTTON: egui::Vec2 = vec2(84.0, 22.0);

pub fn show(ui: &mut Ui, session: &mut Session) {
    match session.lesson() {
        Some(index) => lesson(ui, session, index),
        None if session.is_newcomer => band(ui, 34.0, |ui| welcome(ui, session)),
        None => {}
    }
}

/// It leaves the picture at least a third of the room, and is left out of a tiny window.
fn band(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    let height = (height + MARGIN.sum().y).min(ui.available_height() * 2.0 / 3.0);
    if ui.available_height() >= 150.0 {
        fixed(egui::Panel::bottom("band"), height, MARGIN).show(ui, contents);
    }
}

fn lesson(ui: &mut Ui, session: &mut Session, index: usize) {
    let width = ui.available_width() - MARGIN.sum().x;
    let lay_out = |((words, colour), size)| {
        ui.painter().layout(words, FontId::proportional(size), to_egui(colour), width)
    };
    let paragraphs: Vec<_> =
        lessons::caption(index).into_iter().zip([19.0, 15.0, 15.0]).map(lay_out).collect();
    let height: f32 = paragraphs.iter().map(|paragraph| paragraph.size().y + 4.0).sum();
    band(ui, height + BUTTON.y, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let words = ScrollArea::vertical()
            .min_scrolled_height(0.0)
            .max_height(ui.available_height() - BUTTON.y - 4.0);
        words.show(ui, |ui| paragraphs.into_iter().for_each(|paragraph| _ = ui.label(paragraph)));
        // From the corner, so that they stay put however long the words are.
        ui.with_layout(Layout::right_to_left(Align::Max), |ui| {
            if ui.add_sized(BUTTON, Button::new("Next (L)")).clicked() {
                session.turn_page(true);
            }
            if ui.add_sized(BUTTON, Button::new("Back")).clicked() {
                session.turn_page(false);
            }
            if ui.add_sized(BUTTON, Button::new("Close (Esc)")).clicked() {
                session.close_lesson();
            }
        });
    });
}

fn welcome(ui: &mut Ui, session: &mut Session) {
    ui.horizontal_centered(|ui| {
        ui.label(RichText::new("Press a key for more:").size(16.0));
        for (index, name) in session.scene_names().into_iter().enumerate() {
            if index != session.current() && key_cap(ui, &(index + 1).to_string(), name) {
                session.switch_to(index);
            }
        }
        if key_cap(ui, "L", &format!("{} lessons", LESSONS.len())) {
            session.turn_page(true);
        }
    });
}

/// A key and what it leads to. Says whether it was clicked.
fn key_cap(ui: &mut Ui, key: &str, name: &str) -> bool {
    ui.add_space(10.0);
    let cap = Button::new(RichText::new(key).size(17.0).color(Color32::BLACK)).fill(ACCENT).corner_radius(5);
    let is_clicked = ui.add_sized(vec2(28.0, 28.0), cap).clicked();
    ui.label(RichText::new(name).size(16.0).color(Color32::WHITE));
    is_clicked
}
