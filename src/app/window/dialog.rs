//! The list of files or of parts, as a box over the picture.

use egui::{Align, Button, Layout, RichText, ScrollArea, Ui, vec2};

use super::widgets::{ACCENT, NOTICE};
use crate::app::session::{Listing, Row, Session};

const WIDTH: f32 = 300.0;
const ROW: f32 = 20.0;

/// `followed` is the row that was last scrolled to, and `room` the height that the box may have.
pub fn show(ui: &mut Ui, session: &mut Session, listing: Listing, followed: &mut Option<usize>, room: f32) {
    let title = listing.title(36);
    let Listing { filter, rows, selected, hints, .. } = listing;
    ui.set_width(WIDTH);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    from_right(ui, |ui| {
        if ui.button("Close").clicked() {
            session.close_dialog();
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.strong(title));
    });
    ui.label(if filter.is_empty() {
        RichText::new("Type to find").weak()
    } else {
        RichText::new(filter).color(NOTICE)
    });
    ui.separator();

    let (pitch, height) = (ROW + ui.spacing().item_spacing.y, (room - 130.0).clamp(ROW, 440.0));
    let mut list = ScrollArea::vertical()
        .id_salt("rows")
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true]);
    if followed.replace(selected) != Some(selected) {
        list = list.vertical_scroll_offset(((selected + 1) as f32 * pitch - height).max(0.0));
    }
    list.show_rows(ui, ROW, rows.len(), |ui, shown| {
        for index in shown {
            if let Some(alone) = from_right(ui, |ui| row(ui, &rows[index], index == selected)) {
                *followed = Some(index).filter(|_| rows[index].is_ticked.is_some());
                session.choose(index, alone);
            }
        }
    });
    ui.separator();
    hints.into_iter().for_each(|hint| _ = ui.label(RichText::new(hint).size(12.0).color(ACCENT)));
}

fn from_right<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), ROW),
        Layout::right_to_left(Align::Center),
        contents,
    )
    .inner
}

/// If it was clicked, says whether that was on the button that shows it alone.
fn row(ui: &mut Ui, row: &Row, is_selected: bool) -> Option<bool> {
    let is_alone = row.is_ticked.is_some() && ui.button("only").clicked();
    ui.label(RichText::new(row.note).size(11.0).weak());
    let is_clicked = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let is_toggled = row.is_ticked.is_some_and(|mut is_ticked| ui.checkbox(&mut is_ticked, "").clicked());
        let name = Button::selectable(is_selected, row.name.as_str())
            .right_text("")
            .min_size(vec2(ui.available_width(), ROW));
        is_toggled | ui.add(name).clicked()
    });
    (is_alone || is_clicked.inner).then_some(is_alone)
}
