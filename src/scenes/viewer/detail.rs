//! How much of a heavy model is drawn, and how clouds of points are shown.

use crate::model::{Model, View};
use crate::scenes::{Canvas, Setting, Shot};
use crate::stock::Style;

#[derive(Default)]
pub(super) struct Detail {}

impl Detail {
    /// A person is at the controls.
    pub fn welcome(&mut self) {}

    pub fn settings(&mut self, _model: &Model) -> Vec<Setting<'_>> {
        Vec::new()
    }

    /// Whether the last picture was rough, so that another is due.
    pub fn is_refining(&self) -> bool {
        false
    }

    /// `model_in_view` changes whenever the camera moves.
    pub fn prepare(
        &mut self,
        _model: &Model,
        _model_in_view: glam::DAffine3,
        _shot: &Shot,
        style: &mut Style,
    ) {
        if let Ok(g) = std::env::var("GRAIN") {
            style.state.sampling =
                Some(crate::raster::Sampling { grain: g.parse().unwrap(), patience: None });
        }
    }

    pub fn finish(&mut self, _model: &Model, _view: &View, _shot: &Shot, _canvas: &mut Canvas) {}

    pub fn overlay(&mut self, _canvas: &mut Canvas) {}
}
