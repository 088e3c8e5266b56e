//! Takes, which ufbx bakes into keys with straight lines between them.

use foldhash::HashMap;
use glam::{DVec3, DVec4};
use ufbx::{BakedAnim, BakedVec3, BlendChannel, Node, Scene};

use super::convert::{number, rotation, vector};
use super::deformers;
use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::limits::{self, Limit};
use crate::import::text;
use crate::model::rig::{Channel, Clip, Easing, Joint, Property};

/// A channel that passes through several shapes bends between its keys, so each span is cut into so many.
const STEPS_THROUGH_SHAPES: u32 = 16;

/// A time in seconds, and up to four numbers.
type Key = (f64, DVec4);

pub(super) fn joint(node: &Node) -> Joint {
    let local = &node.local_transform;
    let mut joint = Joint::new(vector(local.scale), rotation(local.rotation), vector(local.translation));
    joint.parent = node.parent.as_ref().map(|parent| number(&parent.element));
    let channels = node.mesh.iter().flat_map(|mesh| deformers::channels(mesh));
    joint.weights = channels.flat_map(|channel| weights(channel, channel.weight)).collect();
    joint
}

/// A take that moves nothing is left out, since most programs write one unasked.
pub(super) fn clips(scene: &Scene, limit: Limit, builder: &mut Builder) -> Result<Vec<Clip>, Cause> {
    // For each blend channel, the joints that it drives and where its weights start among theirs.
    let mut users: HashMap<u32, Vec<(usize, usize, &BlendChannel)>> = HashMap::default();
    for (joint, node) in scene.nodes.iter().enumerate() {
        let mut first = 0;
        for channel in node.mesh.iter().flat_map(|mesh| deformers::channels(mesh)) {
            users.entry(channel.element.element_id).or_default().push((joint, first, channel));
            first += channel.keyframes.len();
        }
    }
    let (mut clips, mut spent) = (Vec::new(), 0);
    for take in &scene.anim_stacks {
        builder.progress.check()?;
        let options = ufbx::BakeOpts {
            temp_allocator: super::allocator(limit),
            result_allocator: super::allocator(limit),
            trim_start_time: true,
            key_reduction_enabled: true,
            ..Default::default()
        };
        let name = text::printable(&take.element.name);
        let Ok(baked) = ufbx::bake_anim(scene, &take.anim, options) else {
            builder.warn(
                "take",
                None,
                format_args!("skipped the animation \"{name}\", which is damaged or too long"),
            );
            continue;
        };
        let mut channels = Vec::new();
        let driven = baked.elements.iter().filter_map(|element| {
            let property = element.props.iter().find(|property| property.name == "DeformPercent")?;
            Some(
                users
                    .get(&element.element_id)?
                    .iter()
                    .map(|&user| morph_channel(user, &property.keys, &baked)),
            )
        });
        for channel in node_channels(scene, &baked).chain(driven.flatten()).flatten() {
            limits::KEYS.spend(&mut spent, channel.values.len())?;
            channels.push(channel);
        }
        if !channels.is_empty() {
            clips.push(Clip { name, channels });
        }
    }
    Ok(clips)
}

fn node_channels(scene: &Scene, baked: &BakedAnim) -> impl Iterator<Item = Option<Channel>> {
    baked.nodes.iter().flat_map(move |node| {
        let joint = node.typed_id as usize;
        let rest = &scene.nodes[joint].local_transform;
        let (widen, turn) = (|value| vector(value).extend(0.0), |value| DVec4::from(rotation(value)));
        let vectors = |keys: &[BakedVec3]| keys.iter().map(|key| (key.time, widen(key.value))).collect();
        let turns = node.rotation_keys.iter().map(|key| (key.time, turn(key.value))).collect();
        [
            (Property::Translation, 3, vectors(&node.translation_keys), widen(rest.translation)),
            (Property::Rotation, 4, turns, turn(rest.rotation)),
            (Property::Scale, 3, vectors(&node.scale_keys), widen(rest.scale)),
        ]
        .map(|(property, width, keys, rest)| {
            let keys = within_take(keys, rest, baked)?;
            Some(channel(joint, property, &keys, |value| value.as_vec4().to_array().into_iter().take(width)))
        })
    })
}

fn morph_channel(
    (joint, first, blend): (usize, usize, &BlendChannel),
    keys: &[BakedVec3],
    baked: &BakedAnim,
) -> Option<Channel> {
    let keys = keys.iter().map(|key| (key.time, DVec4::splat(key.value.x / 100.0)));
    let mut keys = within_take(keys.collect(), DVec4::splat(blend.weight), baked)?;
    if blend.keyframes.len() > 1 {
        let steps = |&[from, to]: &[Key; 2]| {
            (0..STEPS_THROUGH_SHAPES).map(move |step| {
                between(
                    from,
                    to,
                    from.0 + (to.0 - from.0) * f64::from(step) / f64::from(STEPS_THROUGH_SHAPES),
                )
            })
        };
        keys = keys.array_windows().flat_map(steps).chain(keys.last().copied()).collect();
    }
    Some(channel(joint, Property::Weights(first), &keys, |value| weights(blend, value.x)))
}

fn channel<I: IntoIterator<Item = f32>>(
    joint: usize,
    property: Property,
    keys: &[Key],
    numbers: impl Fn(DVec4) -> I,
) -> Channel {
    let (times, values) = (keys.iter().map(|key| key.0 as f32), keys.iter().flat_map(|key| numbers(key.1)));
    Channel { joint, property, easing: Easing::Linear, times: times.collect(), values: values.collect() }
}

/// Curves may run on before and after their take, or stop short of its end. `None` if they stay at `rest`.
fn within_take(keys: Vec<Key>, rest: DVec4, baked: &BakedAnim) -> Option<Vec<Key>> {
    let end = if baked.playback_duration > 0.0 { baked.playback_duration } else { keys.last()?.0.max(0.0) };
    let at = |time: f64| {
        let next = keys.partition_point(|key| key.0 <= time);
        Some(between(*keys.get(next.saturating_sub(1))?, *keys.get(next).or(keys.last())?, time))
    };
    let inside = keys.iter().copied().filter(|key| key.0 > 0.0 && key.0 < end);
    let keys: Vec<Key> = [at(0.0)?].into_iter().chain(inside).chain([at(end)?]).collect();
    let is_sound =
        |key: &Key| limits::is_sound(key.1.truncate()) && limits::is_sound(DVec3::new(key.0, key.1.w, 0.0));
    (keys.iter().all(is_sound) && !keys.iter().all(|key| key.1.abs_diff_eq(rest, 1e-6))).then_some(keys)
}

fn between(from: Key, to: Key, time: f64) -> Key {
    (time, if to.0 > from.0 { from.1.lerp(to.1, (time - from.0) / (to.0 - from.0)) } else { from.1 })
}

/// How much of each of its shapes a channel shows. Each is whole at its own weight, and fades toward its neighbours'.
fn weights(channel: &BlendChannel, weight: f64) -> Vec<f32> {
    let shapes = &channel.keyframes;
    let mut shares = vec![0.0; shapes.len()];
    let next = shapes
        .iter()
        .position(|shape| shape.target_weight >= weight)
        .unwrap_or(shapes.len().saturating_sub(1));
    let before = next.checked_sub(1);
    if let Some(to) = shapes.get(next) {
        let from = before.map_or(0.0, |before| shapes[before].target_weight);
        let share =
            Some(((weight - from) / (to.target_weight - from)) as f32).filter(|share| share.abs() < 1e6);
        shares[next] = share.unwrap_or(0.0);
        if let Some(before) = before {
            shares[before] = 1.0 - shares[next];
        }
    }
    shares
}
