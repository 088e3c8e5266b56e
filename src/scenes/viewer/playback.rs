//! Which of a model's clips the viewer plays.

use crate::model::Model;
use crate::model::rig::Clip;
use crate::scenes::List;

/// Lists a model's clips, then all of them together, then none. The choice stays if it is still there.
pub(super) fn relist(list: &mut List, model: &Model) {
    let clips = &model.rig.clips;
    list.relist(clips.iter().map(|clip| &*clip.name), &["all", "none"], usize::from(clips.is_empty()));
}

pub(super) fn chosen<'a>(list: &List, model: &'a Model) -> &'a [Clip] {
    let clips = &model.rig.clips;
    if list.index == clips.len() { clips } else { clips.get(list.index..=list.index).unwrap_or_default() }
}
