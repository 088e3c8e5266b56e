//! A widget for each kind of setting, and the frame-time graph.

use egui::{Color32, ComboBox, DragValue, Response, RichText, Sense, Slider, SliderClamping, Ui, vec2};

use crate::app::session::TIMES_KEPT;
use crate::app::theme;
use crate::frame::Colour;
use crate::scenes::{Setting, Value};

pub const ACCENT: Color32 = to_egui(theme::ACCENT);
pub const NOTICE: Color32 = to_egui(theme::NOTICE);
const LABEL_WIDTH: f32 = 92.0;
const KEY_WIDTH: f32 = 16.0;
const NUMBER_WIDTH: f32 = 50.0;

pub const fn to_egui(colour: Colour) -> Color32 {
    let [_, r, g, b] = colour.0.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

/// A panel of one size, with no frame or line around it.
pub fn fixed(panel: egui::Panel, size: f32, margin: egui::Margin) -> egui::Panel {
    panel
        .frame(egui::Frame::NONE.inner_margin(margin))
        .exact_size(size)
        .resizable(false)
        .show_separator_line(false)
}

/// One row: the setting's name, and whatever changes it.
pub fn setting(ui: &mut Ui, setting: &mut Setting, colour: Option<Color32>) {
    ui.horizontal(|ui| {
        let name = RichText::new(setting.name);
        let label = ui.label(if let Some(colour) = colour { name.color(colour) } else { name });
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        let beside = NUMBER_WIDTH + ui.spacing().item_spacing.x + setting.key.map_or(0.0, |_| KEY_WIDTH);
        ui.spacing_mut().slider_width = (ui.available_width() - beside).max(20.0);
        let control = control(ui, setting);
        (label | control).on_hover_text(setting.help);
        if let Some(key) = setting.key {
            ui.weak(key.to_uppercase().to_string());
        }
    });
}

fn control(ui: &mut Ui, Setting { name, value, logarithmic, .. }: &mut Setting) -> Response {
    let number_size = vec2(NUMBER_WIDTH, ui.spacing().interact_size.y);
    match value {
        Value::Number(field, range) => {
            let span = range.end() - range.start();
            let slider = Slider::new(*field, range.clone()).show_value(false).logarithmic(*logarithmic);
            let slider = ui.add(slider.clamping(SliderClamping::Edits));
            let decimals = usize::from(span < 900.0) + usize::from(span <= 100.0);
            let number = DragValue::new(*field)
                .range(range.clone())
                .clamp_existing_to_range(false)
                .speed(span / 400.0);
            slider | ui.add_sized(number_size, number.fixed_decimals(decimals).update_while_editing(false))
        }
        Value::Whole(field, range, has_all) => {
            let slider = Slider::new(*field, range.clone())
                .show_value(false)
                .smart_aim(false)
                .logarithmic(*logarithmic);
            let slider = ui.add_enabled(range.start() < range.end(), slider.clamping(SliderClamping::Edits));
            let all = has_all.then_some(f64::from(*range.end()));
            let spell = |value: f64, _| if Some(value) == all { "all".into() } else { value.to_string() };
            let number = DragValue::new(*field)
                .range(range.clone())
                .clamp_existing_to_range(false)
                .custom_formatter(spell);
            slider | ui.add_sized(number_size, number.update_while_editing(false))
        }
        Value::Switch(field) => ui.checkbox(field, ""),
        Value::Choice(field) => {
            let (names, mut index) = (field.names(), field.index());
            let response = if names.concat().len() <= 14 {
                let buttons = names
                    .iter()
                    .enumerate()
                    .map(|(option, &name)| ui.selectable_value(&mut index, option, name));
                buttons.reduce(|a, b| a | b).expect("a choice has alternatives")
            } else {
                ComboBox::from_id_salt(name).show_index(ui, &mut index, names.len(), |option| names[option])
            };
            field.choose(index);
            response
        }
        Value::List(field) => {
            let (names, width) = (field.names().to_vec(), ui.spacing().slider_width + NUMBER_WIDTH);
            let list = ComboBox::from_id_salt(name).width(width).truncate();
            list.show_index(ui, &mut field.index, names.len(), |option| &*names[option])
        }
        Value::Colour(field, _) => {
            let [r, g, b, _] = field.to_rgba8();
            let mut rgb = [r, g, b];
            swatch(ui, **field);
            let channels = rgb
                .iter_mut()
                .map(|channel| ui.add_sized(number_size - vec2(12.0, 0.0), DragValue::new(channel)));
            let response = channels.reduce(|a, b| a | b).expect("a colour has channels");
            if response.changed() {
                **field = Colour::from_rgba8([rgb[0], rgb[1], rgb[2], 255]);
            }
            response
        }
    }
}

pub fn swatch(ui: &mut Ui, colour: Colour) {
    let (rect, _) = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover());
    ui.painter().rect(rect, 2.0, to_egui(colour), ui.visuals().window_stroke, egui::StrokeKind::Outside);
}

/// Frame times as bars, the latest on the right.
pub fn graph(ui: &mut Ui, times: &std::collections::VecDeque<f32>) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 28.0), Sense::hover());
    let (slowest, bar_width) = (times.iter().copied().fold(0.0, f32::max), rect.width() / TIMES_KEPT as f32);
    let mut bars = egui::Mesh::default();
    bars.add_colored_rect(rect, ui.visuals().extreme_bg_color);
    for (age, time) in times.iter().enumerate() {
        let corner = rect.right_bottom() - vec2(age as f32 * bar_width, 0.0);
        let size = vec2(bar_width, rect.height() * 0.55 * time / slowest.max(1e-6));
        bars.add_colored_rect(
            egui::Rect::from_min_max(corner - size, corner),
            Color32::from_rgb(0x2c, 0x62, 0x86),
        );
    }
    ui.painter().add(bars);
    let (font, ink) = (egui::TextStyle::Small.resolve(ui.style()), ui.visuals().text_color());
    ui.painter().text(
        rect.left_top() + vec2(3.0, 1.0),
        egui::Align2::LEFT_TOP,
        format!("slowest {slowest:.2} ms"),
        font,
        ink,
    );
}
