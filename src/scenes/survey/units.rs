//! Lengths and places in words.

use glam::DVec3;

use crate::model::Model;

/// Spells a model's measures, to five digits of its size.
#[derive(Clone, Copy)]
pub struct Units {
    decimals: usize,
    symbol: Option<&'static str>,
    origin: DVec3,
}

impl Units {
    pub fn new(model: &Model, size: DVec3) -> Self {
        let magnitude =
            Some(size.max_element()).filter(|size| size.is_normal()).unwrap_or(1.0).log10().floor();
        Self {
            decimals: (4.0 - magnitude).clamp(0.0, 30.0) as usize,
            symbol: model.unit,
            origin: model.origin,
        }
    }

    pub fn number(&self, value: f64) -> String {
        let digits = format!("{value:.*}", self.decimals);
        let digits =
            if self.decimals > 0 { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits };
        if digits == "-0" { "0" } else { digits }.into()
    }

    pub fn length(&self, value: f64) -> String {
        self.number(value) + &self.suffix("")
    }

    pub fn size(&self, size: DVec3) -> String {
        size.to_array().map(|side| self.number(side)).join(" x ") + &self.suffix("")
    }

    /// A point of the model, in its file's coordinates.
    pub fn place(&self, point: DVec3) -> String {
        (point + self.origin).to_array().map(|part| self.number(part)).join(", ")
    }

    /// The unit after a space, if there is one, raised to a power such as `^2`.
    pub fn suffix(&self, power: &str) -> String {
        self.symbol.map_or(String::new(), |symbol| format!(" {symbol}{power}"))
    }
}
