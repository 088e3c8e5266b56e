//! Where everything around the picture goes, with the status line and the boxes over the picture.

use egui::{Align, Align2, Color32, Frame, Layout, Margin, Rect, RichText, ScrollArea, Ui, vec2};

use super::sidebar::Sidebar;
use super::widgets::{self, ACCENT, NOTICE, to_egui};
use super::{band, dialog};
use crate::app::session::Session;
use crate::app::studio::Inspection;
use crate::app::theme::{self, GROUND};
use crate::view::text::Font;

const WIDTH: f32 = 272.0;

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // It goes by shapes' hard edges, and would drop a soft one that just reaches into what is being painted.
    context.tessellation_options_mut(|options| options.coarse_tessellation_culling = false);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 2.0);
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) =
            (to_egui(GROUND), Color32::from_rgb(0x0c, 0x0e, 0x12));
        (visuals.window_shadow, visuals.popup_shadow) = (egui::Shadow::NONE, egui::Shadow::NONE);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = Default::default();
        visuals.slider_trailing_fill = true;
        visuals.widgets.noninteractive.fg_stroke.color = to_egui(theme::TEXT);
        let idle = &mut visuals.widgets.inactive;
        (idle.fg_stroke.color, idle.bg_fill) = (Color32::from_gray(220), Color32::from_rgb(0x39, 0x40, 0x4f));
        idle.weak_bg_fill = Color32::from_rgb(0x2e, 0x34, 0x41);
    });
}

pub struct Panel {
    /// Pixels for each of egui's points.
    pub scale: f32,
    sidebar: Sidebar,
    followed_row: Option<usize>,
}

impl Default for Panel {
    fn default() -> Self {
        Self { scale: 1.0, sidebar: Sidebar::default(), followed_row: None }
    }
}

impl Panel {
    /// Lays everything out, and gives the room that is left for the picture.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Rect {
        let room = ui.available_size();
        if room.y >= 120.0 {
            let line = widgets::fixed(egui::Panel::bottom("status"), 16.0, Margin::symmetric(10, 0));
            line.show(ui, |ui| status_line(ui, session));
        }
        // The picture comes first in a small window, unless only the panel's own scale has made it small.
        if session.shows_panel && room.x * self.scale >= 2.0 * WIDTH {
            let side = widgets::fixed(egui::Panel::left("panel"), WIDTH, Margin::same(10));
            side.show(ui, |ui| self.sidebar.show(ui, session, &mut self.scale));
        }
        session.studio.font.least_width = (Font::SMALL as f32 * self.scale) as i32;
        band::show(ui, session);
        let free = ui.available_rect_before_wrap();
        if let Some(fraction) = session.progress() {
            let bar = egui::ProgressBar::new(fraction)
                .desired_width(free.width() / 3.0)
                .desired_height(8.0)
                .fill(ACCENT);
            card(ui, "progress", Align2::CENTER_CENTER, free, |ui| _ = ui.add(bar));
        }
        if let Some(inspection) = &session.studio.inspection {
            // A long list scrolls, or it would hide the pixel that it is about.
            let foot = free.with_min_y(free.bottom() - (0.4 * free.height()).max(140.0).min(free.height()));
            card(ui, "fragments", Align2::LEFT_BOTTOM, foot, |ui| fragments(ui, inspection));
        }
        match session.listing() {
            Some(listing) => card(ui, "dialog", Align2::RIGHT_TOP, free, |ui| {
                dialog::show(ui, session, listing, &mut self.followed_row, free.height());
            }),
            None => self.followed_row = None,
        }
        if session.shows_help {
            card(ui, "help", Align2::RIGHT_BOTTOM, free, |ui| help(ui, session));
        }
        free
    }
}

fn status_line(ui: &mut Ui, session: &Session) {
    ui.spacing_mut().interact_size.y = 0.0;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.label(RichText::new(session.timing()).size(12.0).color(ACCENT));
        ui.label(RichText::new(session.reminder()).size(12.0).color(NOTICE));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(session.status()).size(12.0)).truncate());
        });
    });
}

/// A box over the picture.
fn card(ui: &Ui, name: &str, corner: Align2, picture: Rect, contents: impl FnOnce(&mut Ui)) {
    let area = egui::Area::new(egui::Id::unique(name))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&picture.shrink(10.0)));
    let frame =
        Frame::NONE.fill(ui.visuals().window_fill).stroke(ui.visuals().window_stroke).inner_margin(10);
    let room = picture.size() - vec2(44.0, 44.0);
    let scrolling = ScrollArea::both()
        .max_width(room.x)
        .max_height(room.y)
        .min_scrolled_height(room.y)
        .min_scrolled_width(room.x);
    area.fade_in(false).show(ui, |ui| {
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        frame.show(ui, |ui| scrolling.show(ui, contents))
    });
}

fn fragments(ui: &mut Ui, inspection: &Inspection) {
    ui.strong(inspection.heading());
    for (colour, (words, ink)) in inspection.lines() {
        ui.horizontal(|ui| {
            widgets::swatch(ui, colour);
            ui.label(RichText::new(words).color(to_egui(ink)));
        });
    }
}

fn help(ui: &mut Ui, session: &mut Session) {
    egui::Grid::new("keys").min_row_height(0.0).spacing(vec2(14.0, 2.0)).show(ui, |ui| {
        for (keys, effect) in session.help() {
            ui.label(RichText::new(keys).color(ACCENT));
            ui.label(effect);
            ui.end_row();
        }
    });
}
