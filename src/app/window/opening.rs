//! Where the picture shows through the panel and the boxes.

use egui::Rect;
use glam::Vec2;
use rayon::prelude::*;

use crate::frame::Frame;

/// It reaches the window's top and its right edge. Everything is in pixels.
#[derive(Default, PartialEq)]
pub struct Opening {
    pub left: usize,
    pub bottom: usize,
    /// The help, tooltips and the like, from left to right.
    boxes: Vec<Rect>,
}

impl Opening {
    /// `free` is what the panel has just left of a window of this size, in points of `scale` pixels.
    pub fn new(context: &egui::Context, free: Rect, scale: f32, size: Vec2) -> Self {
        let corner = (Vec2::new(free.left(), free.bottom()) * scale).round().clamp(Vec2::Y, size - Vec2::X);
        let mut boxes: Vec<Rect> = context.memory(|memory| {
            let layers = memory.areas().visible_layer_ids().into_iter();
            let floating = layers.filter(|layer| layer.order != egui::Order::Background);
            floating.filter_map(|layer| Some(memory.area_rect(layer.id)? * scale)).collect()
        });
        boxes.sort_by(|a, b| a.left().total_cmp(&b.left()));
        Self { left: corner.x as usize, bottom: corner.y as usize, boxes }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        let is_covered = self.boxes.iter().any(|rect| rect.contains(point.to_array().into()));
        point.x >= self.left as f32 && point.y < self.bottom as f32 && !is_covered
    }

    /// Fills the screen from `picture` within the opening, and elsewhere from `around`, if that is given.
    pub fn compose(&self, picture: &Frame, around: Option<&Frame>, screen: &mut Frame) {
        let width = screen.width();
        screen.colours_mut().par_chunks_mut(width).enumerate().with_min_len(32).for_each(|(y, row)| {
            let pixels = picture.colours().chunks(picture.width()).nth(y).unwrap_or_default();
            let crossing = self.boxes.iter().filter(|rect| rect.y_range().contains(y as f32 + 0.5));
            let covered =
                crossing.map(|rect| [rect.left(), rect.right()].map(|x| (x.round() as usize).min(width)));
            let mut done = 0;
            for [start, end] in [[0, width - pixels.len()]].into_iter().chain(covered).chain([[width; 2]]) {
                if done < start {
                    row[done..start].copy_from_slice(&pixels[done - self.left..start - self.left]);
                }
                if let Some(around) = around {
                    row[start..end].copy_from_slice(&around.colours()[y * width..][start..end]);
                }
                done = done.max(end);
            }
        });
    }
}
