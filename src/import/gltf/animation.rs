//! glTF's animations.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value;

use super::accessor::Accessor;
use super::document::Document;
use super::json::{list, name, whole};
use crate::import::builder::Builder;
use crate::import::error::{Cause, ErrorKind};
use crate::import::limits;
use crate::model::rig::{Channel, Clip, Easing, Property};

/// A channel that is damaged, or that moves anything but a node, is passed over with a warning.
pub(super) fn clips(document: &Document, builder: &mut Builder) -> Result<Vec<Clip>, Cause> {
    let (mut keys, mut clips) = (Keys { document, known: HashMap::default(), spent: 0 }, Vec::new());
    for (number, animation) in list(&document.root["animations"]).iter().enumerate() {
        let mut clip = Clip { name: name(animation), channels: Vec::new() };
        for channel in list(&animation["channels"]) {
            match keys.channel(animation, channel) {
                Ok(channel) => clip.channels.push(channel),
                Err(cause) if cause.kind == ErrorKind::TooLarge => return Err(cause),
                Err(cause) => builder.warn(
                    "channel",
                    None,
                    format_args!("skipped a channel of animation {number}, since {cause}"),
                ),
            }
        }
        clips.push(clip);
    }
    Ok(clips)
}

/// Many channels may share their keys.
struct Keys<'a> {
    document: &'a Document<'a>,
    known: HashMap<(Option<usize>, usize), Arc<[f32]>>,
    spent: usize,
}

impl Keys<'_> {
    fn channel(&mut self, animation: &Value, channel: &Value) -> Result<Channel, Cause> {
        let (property, width) = match channel["target"]["path"].as_str() {
            Some("translation") => (Property::Translation, 3),
            Some("rotation") => (Property::Rotation, 4),
            Some("scale") => (Property::Scale, 3),
            Some("weights") => (Property::Weights(0), 1),
            _ => return Err("only nodes and morph weights can be animated".into()),
        };
        let joint = whole(&channel["target"]["node"]).filter(|&node| node < self.document.nodes.len());
        let sampler = whole(&channel["sampler"]).and_then(|sampler| animation["samplers"].get(sampler));
        let (joint, sampler) = joint.zip(sampler).ok_or("its node or its sampler does not exist")?;
        let (easing, parts) = match sampler["interpolation"].as_str() {
            Some("STEP") => (Easing::Step, 1),
            Some("CUBICSPLINE") => (Easing::Cubic, 3),
            _ => (Easing::Linear, 1),
        };
        let (times, values) = (self.numbers(&sampler["input"], 1)?, self.numbers(&sampler["output"], width)?);
        let least = times.len() * parts * width;
        if least == 0 || !(values.len() == least || width == 1 && values.len().is_multiple_of(least)) {
            return Err("it has not one value for each time".into());
        }
        Ok(Channel { joint, property, easing, times, values })
    }

    fn numbers(&mut self, index: &Value, width: usize) -> Result<Arc<[f32]>, Cause> {
        if let Some(known) = self.known.get(&(whole(index), width)) {
            return Ok(known.clone());
        }
        let accessor = Accessor::new(self.document, index)?;
        limits::KEYS.spend(&mut self.spent, accessor.count * width)?;
        let items = (0..accessor.count).flat_map(|item| accessor.get(item, [0.0; 4]).into_iter().take(width));
        let numbers: Arc<[f32]> = items.map(|number| number as f32).collect();
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err("one of its keys is not a number".into());
        }
        self.known.insert((whole(index), width), numbers.clone());
        Ok(numbers)
    }
}
