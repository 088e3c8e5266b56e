//! Animations: values at key moments, and what lies between.

use std::sync::Arc;

use glam::{Quat, Vec4};

/// One animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// What its file calls it.
    pub name: String,
    /// What it moves.
    pub channels: Vec<Channel>,
}

impl Clip {
    /// The time of its last key, in seconds. It then starts again from 0.
    pub fn duration(&self) -> f64 {
        self.channels
            .iter()
            .filter_map(|channel| channel.times.last())
            .fold(0.0, |end, &time| end.max(time.into()))
    }
}

/// What a channel moves of its joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// A quaternion, as x, y, z and w.
    Rotation,
    /// Three numbers.
    Scale,
    /// Any number of morph weights, from this one on.
    Weights(usize),
}

/// How a value gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Easing {
    /// It jumps on arrival.
    Step,
    /// At a steady rate.
    Linear,
    /// Along a Hermite spline. Each key is three values: the slope in, the value, and the slope out.
    Cubic,
}

/// One property of one joint, over time.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The joint's number.
    pub joint: usize,
    /// What it moves.
    pub property: Property,
    /// What lies between the keys.
    pub easing: Easing,
    /// The keys' times in seconds, ascending.
    pub times: Arc<[f32]>,
    /// The keys' numbers, one key after another.
    pub values: Arc<[f32]>,
}

impl Channel {
    /// Replaces `value` with the numbers at a moment. Beyond its keys, it holds the first or the last.
    pub(super) fn sample(&self, time: f32, value: &mut Vec<f32>) {
        let parts = if self.easing == Easing::Cubic { 3 } else { 1 };
        let width = self.values.len().checked_div(parts * self.times.len()).unwrap_or(0);
        value.clear();
        if width == 0 {
            return;
        }
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let part = |key: usize, part: usize| &self.values[(key * parts + part) * width..][..width];
        let (start, end, span) =
            (part(from, parts / 2), part(to, parts / 2), self.times[to] - self.times[from]);
        let t = (time - self.times[from]) / span;
        match self.easing {
            _ if !(0.0..=1.0).contains(&t) => value.extend(start),
            Easing::Step => value.extend(start),
            Easing::Linear if self.property == Property::Rotation && width == 4 => {
                let [start, end] =
                    [start, end].map(|key| Quat::from_vec4(Vec4::from_slice(key).normalize_or(Vec4::W)));
                value.extend(start.slerp(end, t).to_array());
            }
            Easing::Linear => {
                value.extend(start.iter().zip(end).map(|(start, end)| start + (end - start) * t))
            }
            Easing::Cubic => value.extend((0..width).map(|index| {
                let slopes = part(from, 2)[index] * (1.0 - t) - part(to, 0)[index] * t;
                start[index]
                    + (end[index] - start[index]) * t * t * (3.0 - 2.0 * t)
                    + slopes * span * t * (1.0 - t)
            })),
        }
    }
}
