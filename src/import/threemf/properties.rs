//! Base materials, colours and textures, alone and in layers.

use foldhash::HashMap;
use glam::{Vec2, Vec3, Vec4};

use super::package::part_name;
use super::part::NONE;
use super::xml::Tag;
use crate::Wrap;
use crate::import::shape;

/// More layers than this are not looked at.
const MAX_LAYERS: usize = 16;

#[derive(Default)]
pub(super) struct Properties {
    groups: HashMap<u32, Group>,
    pub textures: HashMap<u32, Picture>,
    /// The group that is being read.
    open: u32,
}

pub(super) struct Picture {
    pub part: String,
    pub wrap: [Wrap; 2],
    pub is_sharp: bool,
}

enum Group {
    Bases(Vec<(String, Vec4)>),
    Colours(Vec<Vec4>),
    Uvs {
        texture: u32,
        uvs: Vec<Vec2>,
    },
    /// Each mix has a weight for each of the `members`, which are among the `bases`.
    Mixes {
        bases: u32,
        members: Vec<u32>,
        mixes: Vec<Vec<f32>>,
    },
    /// Each stack has an index into each of the `groups`. The first layer lies lowest.
    Layers {
        groups: Vec<u32>,
        multiplies: Vec<bool>,
        stacks: Vec<Vec<u32>>,
    },
}

/// What a corner looks like.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub coat: Coat,
    pub colour: Option<Vec4>,
    pub uv: Option<Vec2>,
}

/// What a whole triangle shares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Coat {
    Bare,
    Base {
        group: u32,
        index: u32,
    },
    /// `beneath` shows where the picture is clear.
    Texture {
        id: u32,
        beneath: Option<[u8; 3]>,
    },
}

impl Look {
    pub const BARE: Self = Self { coat: Coat::Bare, colour: None, uv: None };
}

impl Properties {
    pub fn add(&mut self, tag: &Tag) {
        let id = |name| tag.parsed([name])[0].unwrap_or(NONE);
        let indices = |name| tag.list(name, |word| word.parse().ok()).unwrap_or_default();
        let group = match (tag.name(), self.groups.get_mut(&self.open)) {
            ("base", Some(Group::Bases(bases))) => {
                return bases.push((tag.get("name").unwrap_or_default(), colour(tag, "displaycolor")));
            }
            ("color", Some(Group::Colours(colours))) => return colours.push(colour(tag, "color")),
            ("tex2coord", Some(Group::Uvs { uvs, .. })) => {
                return uvs.push(shape::uv(tag.numbers(["u", "v"])));
            }
            ("composite", Some(Group::Mixes { mixes, .. })) => {
                return mixes.push(tag.list("values", |word| word.parse().ok()).unwrap_or_default());
            }
            ("multi", Some(Group::Layers { stacks, .. })) => return stacks.push(indices("pindices")),
            ("texture2d", _) => return drop(self.textures.insert(id("id"), Picture::new(tag))),
            ("basematerials", _) => Group::Bases(Vec::new()),
            ("colorgroup", _) => Group::Colours(Vec::new()),
            ("texture2dgroup", _) => Group::Uvs { texture: id("texid"), uvs: Vec::new() },
            ("compositematerials", _) => {
                Group::Mixes { bases: id("matid"), members: indices("matindices"), mixes: Vec::new() }
            }
            ("multiproperties", _) => {
                let multiplies =
                    tag.list("blendmethods", |word| Some(word == "multiply")).unwrap_or_default();
                Group::Layers { groups: indices("pids"), multiplies, stacks: Vec::new() }
            }
            _ => return,
        };
        self.open = id("id");
        self.groups.insert(self.open, group);
    }

    pub fn add_bases(&mut self, group: u32, bases: Vec<(String, Vec4)>) {
        self.groups.insert(group, Group::Bases(bases));
    }

    /// A base material's name and colour.
    pub fn base(&self, group: u32, index: u32) -> Option<&(String, Vec4)> {
        if let Group::Bases(bases) = self.groups.get(&group)? { bases.get(index as usize) } else { None }
    }

    pub fn look(&self, group: u32, index: u32) -> Option<Look> {
        // A colour's alpha only says how it covers the layers beneath.
        let solid = |look: Look| Look { colour: look.colour.map(|colour| colour.with_w(1.0)), ..look };
        let Group::Layers { groups, multiplies, stacks } = self.groups.get(&group)? else {
            return self.layer(group, index).map(solid);
        };
        let stack = stacks.get(index as usize)?;
        let layer = |at: usize| self.layer(*groups.get(at)?, stack.get(at).copied().unwrap_or(0));
        (1..groups.len().min(MAX_LAYERS)).try_fold(solid(layer(0)?), |lower, at| {
            Some(self.cover(lower, layer(at)?, multiplies.get(at - 1) == Some(&true)))
        })
    }

    fn layer(&self, group: u32, index: u32) -> Option<Look> {
        let (at, coloured) = (index as usize, |colour| Look { colour: Some(colour), ..Look::BARE });
        Some(match self.groups.get(&group)? {
            Group::Bases(bases) => {
                bases.get(at).map(|_| Look { coat: Coat::Base { group, index }, ..Look::BARE })?
            }
            Group::Colours(colours) => coloured(*colours.get(at)?),
            Group::Uvs { texture, uvs } => Look {
                coat: Coat::Texture { id: *texture, beneath: None },
                colour: None,
                uv: Some(*uvs.get(at)?),
            },
            Group::Mixes { bases, members, mixes } => {
                let shares = members.iter().zip(mixes.get(at)?).take(MAX_LAYERS);
                let weighed =
                    shares.map(|(&member, &share)| Some(self.base(*bases, member)?.1.with_w(1.0) * share));
                let sum: Vec4 = weighed.sum::<Option<_>>()?;
                coloured(sum / sum.w)
            }
            Group::Layers { .. } => return None,
        })
    }

    /// Only the uppermost texture is kept.
    fn cover(&self, lower: Look, upper: Look, multiplies: bool) -> Look {
        let base = if let Coat::Base { group, index } = lower.coat { self.base(group, index) } else { None };
        let below = lower.colour.or(base.map(|base| base.1)).map_or(Vec3::ONE, Vec4::truncate);
        match (upper.coat, upper.colour) {
            (Coat::Texture { .. }, _) if multiplies => Look { colour: Some(below.extend(1.0)), ..upper },
            (Coat::Texture { id, .. }, _) => {
                let beneath = Some(below.to_array().map(|channel| (channel * 255.0 + 0.5) as u8));
                Look { coat: Coat::Texture { id, beneath }, ..upper }
            }
            (_, Some(above)) => {
                let mixed =
                    if multiplies { below * above.truncate() } else { below.lerp(above.truncate(), above.w) };
                let shows_texture = lower.uv.is_some() && (multiplies || above.w < 1.0);
                Look { colour: Some(mixed.extend(1.0)), ..if shows_texture { lower } else { Look::BARE } }
            }
            _ => upper,
        }
    }
}

impl Picture {
    fn new(tag: &Tag) -> Self {
        let wrap = tag.raw(["tilestyleu", "tilestylev"]).map(|style| match style.as_deref() {
            Some("mirror") => Wrap::Mirror,
            Some("clamp" | "none") => Wrap::Clamp,
            _ => Wrap::Repeat,
        });
        let is_sharp = tag.get("filter").is_some_and(|filter| filter == "nearest");
        Self { part: part_name(&tag.get("path").unwrap_or_default()), wrap, is_sharp }
    }
}

fn colour(tag: &Tag, name: &str) -> Vec4 {
    tag.get(name).as_deref().and_then(hex_colour).unwrap_or(Vec4::new(0.8, 0.8, 0.8, 1.0))
}

/// `#RRGGBB` or `#RRGGBBAA`.
pub(super) fn hex_colour(text: &str) -> Option<Vec4> {
    let digits = text.trim().trim_start_matches('#');
    let rgba = match (u32::from_str_radix(digits, 16).ok()?, digits.len()) {
        (rgb, 6) => rgb << 8 | 255,
        (rgba, 8) => rgba,
        _ => return None,
    };
    Some(Vec4::from(rgba.to_be_bytes().map(f32::from)) / 255.0)
}
