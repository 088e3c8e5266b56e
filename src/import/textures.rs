//! Making all of a model's textures at once: each picture is decoded once, and only after all have been measured.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use image::{Pixel, Rgba, RgbaImage, imageops};
use rayon::prelude::*;

use super::error::Cause;
use super::progress::Progress;
use super::report::{Report, distinct};
use super::{bumps, file, limits, picture};
use crate::texture::{Filter, Mixing};
use crate::{Colour, Texture, Wrap};

/// Textures that pass the limit together are all shrunk, by a factor of up to this a side.
const MAX_SHRINK: usize = 4;

enum Source {
    File(PathBuf),
    /// What messages call it, and where it is among the bytes.
    Embedded(String, Arc<Vec<u8>>, Range<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Picture(usize);

/// What a texture is made from. Materials with the same recipe share one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub colour: Option<Picture>,
    /// Gives its alpha if it has any, and otherwise its brightness, in place of the colour's own alpha.
    pub mask: Option<Picture>,
    pub reading: Reading,
    pub mixing: Mixing,
    pub wrap: [Wrap; 2],
    pub filter: Filter,
}

/// What a texture takes from its picture.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Reading {
    #[default]
    Whole,
    /// All but the alpha, as every map of a physical factor must.
    Solid,
    /// The alpha, as grey.
    Alpha,
    /// Its negative, which makes roughness of glossiness.
    Inverse,
    /// The picture, laid over a colour.
    Over([u8; 3]),
    /// Normals. Programs give these and heights under the same names, so only the picture tells which it holds.
    Bumps,
}

/// The pictures that a model names.
#[derive(Default)]
pub(super) struct Pictures {
    sources: Vec<Source>,
    /// By a file's real name, or by where embedded bytes lie in memory.
    known: HashMap<(PathBuf, Range<usize>), Picture>,
}

/// A picture that is decoded for its first use and dropped after its last.
#[derive(Default)]
struct Shared {
    uses: usize,
    decoded: Option<Result<Arc<RgbaImage>, Cause>>,
}

impl Pictures {
    pub fn file(&mut self, path: PathBuf) -> Picture {
        self.add((path.canonicalize().unwrap_or_else(|_| path.clone()), 0..0), Source::File(path))
    }

    pub fn embedded(&mut self, name: String, bytes: Arc<Vec<u8>>, range: Range<usize>) -> Picture {
        let place = bytes[range.clone()].as_ptr_range();
        self.add((PathBuf::new(), place.start.addr()..place.end.addr()), Source::Embedded(name, bytes, range))
    }

    fn add(&mut self, key: (PathBuf, Range<usize>), source: Source) -> Picture {
        *self.known.entry(key).or_insert_with(|| {
            self.sources.push(source);
            Picture(self.sources.len() - 1)
        })
    }

    /// The textures of those recipes that have a sound picture. `path` is the model's.
    pub fn make(
        &self,
        recipes: Vec<Recipe>,
        path: &Path,
        report: &mut Report,
        progress: &Progress,
    ) -> HashMap<Recipe, Arc<Texture>> {
        let mut recipes = distinct(recipes);
        recipes.sort_by_key(|recipe| recipe.colour);
        let shrink = self.fit_to_limit(&mut recipes, path, report);
        let mut shared: Vec<Mutex<Shared>> = self.sources.iter().map(|_| Mutex::default()).collect();
        for picture in recipes.iter().flat_map(Recipe::pictures) {
            shared[picture.0].get_mut().expect("it is new").uses += 1;
        }
        let take = |Picture(number)| {
            let mut shared = shared[number].lock().expect("no holder panics");
            let decode = || progress.check().and_then(|()| self.sources[number].with(picture::decode));
            let decoded = shared.decoded.take().unwrap_or_else(|| decode().map(Arc::new));
            shared.uses -= 1;
            shared.decoded = Some(decoded.clone()).filter(|decoded| shared.uses > 0 || decoded.is_err());
            decoded.ok()
        };
        let textures = recipes.into_par_iter().with_max_len(1).filter_map(|recipe| {
            let [colour, mask] = [recipe.colour, recipe.mask].map(|picture| picture.and_then(take));
            let picture = mask.map(|mask| Arc::new(masked(colour.as_deref(), &mask))).or(colour)?;
            Some((recipe, Arc::new(recipe.texture(&picture, shrink))))
        });
        let textures = textures.collect();
        for (source, shared) in self.sources.iter().zip(shared) {
            if let Some(Err(cause)) = shared.into_inner().expect("no holder panics").decoded {
                match source {
                    Source::File(file) => report.warn("unread texture", file, None, cause),
                    Source::Embedded(name, ..) => {
                        report.warn("unread texture", path, None, format!("{name}: {cause}"))
                    }
                }
            }
        }
        textures
    }

    /// Says by how much to shrink each side, and drops the recipes for which even that is not enough.
    fn fit_to_limit(&self, recipes: &mut Vec<Recipe>, path: &Path, report: &mut Report) -> usize {
        let limit = limits::TEXELS;
        let used = distinct(recipes.iter().flat_map(Recipe::pictures).collect());
        let measure =
            |picture: Picture| (picture, self.sources[picture.0].with(picture::texels).unwrap_or(0));
        let sizes: HashMap<Picture, usize> = used.into_par_iter().map(measure).collect();
        let size = |recipe: &Recipe| recipe.pictures().map(|picture| sizes[&picture]).max().unwrap_or(0);
        let total: usize = recipes.iter().map(size).sum();
        let mut shrink = 1;
        while shrink < MAX_SHRINK && limit.check(total / shrink.pow(2)).is_err() {
            shrink *= 2;
        }
        if shrink > 1 {
            let message =
                format_args!("its textures have {limit}, so they are shown at 1/{shrink} of their width");
            report.warn("shrunk", path, None, message);
        }
        let (wanted, mut spent) = (recipes.len(), 0);
        recipes.retain(|recipe| limit.spend(&mut spent, size(recipe) / shrink.pow(2)).is_ok());
        let message = format_args!("left out a texture, since even shrunk they have {limit}");
        report.warn_times(wanted - recipes.len(), "texels", path, None, message);
        shrink
    }
}

impl Source {
    fn with<T>(&self, read: fn(&[u8], &Path) -> Result<T, Cause>) -> Result<T, Cause> {
        match self {
            Self::File(path) => read(&file::read(path, limits::SIDE_FILE_BYTES)?, path),
            Self::Embedded(name, bytes, range) => read(&bytes[range.clone()], Path::new(name)),
        }
    }
}

impl Recipe {
    fn pictures(&self) -> impl Iterator<Item = Picture> {
        self.colour.into_iter().chain(self.mask)
    }

    pub fn texture(&self, picture: &RgbaImage, shrink: usize) -> Texture {
        let [width, height] = [picture.width(), picture.height()].map(|side| side.div_ceil(shrink as u32));
        let picture = if shrink > 1 {
            Cow::Owned(imageops::thumbnail(picture, width, height))
        } else {
            Cow::Borrowed(picture)
        };
        let texels = picture.as_chunks::<4>().0;
        let is_heights = self.reading == Reading::Bumps && !bumps::holds_normals(&picture);
        let texture =
            Texture::mixed_from_fn((width as usize, height as usize), self.wrap, self.mixing, |x, y| {
                let [r, g, b, a] = texels[y * width as usize + x];
                Colour::from_rgba8(match self.reading {
                    Reading::Whole => [r, g, b, a],
                    Reading::Bumps if is_heights => bumps::normal_at(&picture, [x, y], self.wrap),
                    Reading::Solid | Reading::Bumps => [r, g, b, 255],
                    Reading::Inverse => [!r, !g, !b, 255],
                    Reading::Over(beneath) => over([r, g, b], a, beneath),
                    Reading::Alpha => [a, a, a, 255],
                })
            });
        texture.with_filter(self.filter)
    }
}

fn over(colour: [u8; 3], alpha: u8, beneath: [u8; 3]) -> [u8; 4] {
    let share = |channel: u8, weight: u8| u32::from(channel) * u32::from(weight);
    let mixed = |at: usize| ((share(colour[at], alpha) + share(beneath[at], !alpha) + 127) / 255) as u8;
    [mixed(0), mixed(1), mixed(2), 255]
}

fn masked(colour: Option<&RgbaImage>, mask: &RgbaImage) -> RgbaImage {
    let (width, height) = colour.filter(|colour| colour.len() >= mask.len()).unwrap_or(mask).dimensions();
    let has_alpha = mask.pixels().any(|texel| texel[3] < 255);
    RgbaImage::from_fn(width, height, |x, y| {
        let at = |picture: &RgbaImage| picture[(x * picture.width() / width, y * picture.height() / height)];
        let Rgba([r, g, b, _]) = colour.map_or(Rgba([255; 4]), at);
        Rgba([r, g, b, if has_alpha { at(mask)[3] } else { at(mask).to_luma()[0] }])
    })
}
