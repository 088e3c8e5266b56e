//! From an object's mesh to shapes and their paints.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::package::Package;
use super::part::{Finish, Mesh};
use super::properties::{Coat, Look, Properties};
use crate::Topology;
use crate::import::builder::{Builder, Paint};
use crate::import::shape::{Painter, Shape};
use crate::import::textures::{Picture, Reading, Recipe};
use crate::import::{limits, printable};
use crate::texture::Filter;

/// Makes each paint, and unpacks each picture, when it is first used.
pub(super) struct Palette<'a> {
    package: &'a Package,
    /// By their part's number.
    paints: HashMap<(usize, Coat), usize>,
    pictures: HashMap<String, Option<Picture>>,
}

impl<'a> Palette<'a> {
    pub fn new(package: &'a Package) -> Self {
        Self { package, paints: HashMap::default(), pictures: HashMap::default() }
    }

    /// `properties` are those of the part with that number.
    pub fn shapes(
        &mut self,
        mesh: Mesh,
        part: usize,
        properties: &Properties,
        builder: &mut Builder,
    ) -> Vec<(Shape, usize)> {
        let Mesh { positions, triangles, finish, finishes, beams, .. } = mesh;
        let mut source = Shape { positions, ..Shape::default() };
        let is_sound =
            |&vertex: &u32| source.positions.get(vertex as usize).is_some_and(|&at| limits::is_sound(at));
        let looks_of = |finish: Option<Finish>, builder: &mut Builder| {
            let Some(Finish { group, corners }) = finish else { return [Look::BARE; 3] };
            let [Some(a), Some(b), Some(c)] = corners.map(|index| properties.look(group, index)) else {
                let message = format_args!("a colour or material of group {group} is used but not defined");
                builder.warn("property", None, message);
                return [Look::BARE; 3];
            };
            [a, b, c]
        };
        let usual = looks_of(finish, builder);
        let is_plain = finishes.is_empty() && beams.is_empty() && usual[0].uv.is_none();
        if is_plain
            && triangles.as_flattened().iter().all(is_sound)
            && source.positions.iter().all(|&at| limits::is_sound(at))
        {
            source.colours =
                usual[0].colour.map_or_else(Vec::new, |colour| vec![colour; source.positions.len()]);
            source.indices = triangles.into_flattened();
            return vec![(source, self.paint(part, usual[0].coat, properties, builder))];
        }
        let mut painters: BTreeMap<(bool, usize), Painter> = BTreeMap::new();
        let faces = triangles
            .iter()
            .enumerate()
            .map(|(at, corners)| (&corners[..], finishes.get(at).copied().flatten()));
        for (corners, own) in faces.chain(beams.iter().map(|ends| (&ends[..], None))) {
            if !corners.iter().all(is_sound) {
                let message = format_args!("skipped a face where a corner is absent or {}", limits::UNSOUND);
                builder.warn("face", None, message);
                continue;
            }
            let looks = if own.is_some() { looks_of(own, builder) } else { usual };
            let is_beam = corners.len() == 2;
            let painter =
                painters.entry((is_beam, self.paint(part, looks[0].coat, properties, builder))).or_default();
            painter.shape.topology = if is_beam { Topology::Lines } else { Topology::Triangles };
            for (&vertex, look) in corners.iter().zip(looks) {
                let corner = painter.corner(&source, vertex, look.uv, look.colour);
                painter.shape.indices.push(corner);
            }
        }
        painters.into_iter().map(|((_, paint), painter)| (painter.shape, paint)).collect()
    }

    fn paint(&mut self, part: usize, coat: Coat, properties: &Properties, builder: &mut Builder) -> usize {
        if let Some(&known) = self.paints.get(&(part, coat)) {
            return known;
        }
        let mut paint = Paint::default();
        match coat {
            Coat::Bare => {}
            Coat::Base { group, index } => {
                let (name, colour) = properties.base(group, index).expect("its look was found");
                // SolidWorks gives solid parts an alpha of 0.
                paint.material.colour = if colour.w == 0.0 { colour.with_w(1.0) } else { *colour };
                (paint.material.name, paint.has_colour) = (printable(name), true);
            }
            Coat::Texture { id, beneath } => paint.texture = self.recipe(id, beneath, properties, builder),
        }
        *self.paints.entry((part, coat)).or_insert(builder.paint(paint))
    }

    fn recipe(
        &mut self,
        id: u32,
        beneath: Option<[u8; 3]>,
        properties: &Properties,
        builder: &mut Builder,
    ) -> Option<Recipe> {
        let Some(texture) = properties.textures.get(&id) else {
            builder.warn("property", None, format_args!("texture {id} is used but not defined"));
            return None;
        };
        let picture = *self.pictures.entry(texture.part.clone()).or_insert_with_key(|name| {
            let bytes =
                self.package.bytes(name).map_err(|cause| builder.warn("texture", None, cause)).ok()?;
            let all = 0..bytes.len();
            Some(builder.pictures.embedded(name.clone(), Arc::new(bytes), all))
        });
        let filter = Filter { sharp_when_magnified: texture.is_sharp, ..Filter::default() };
        Some(Recipe {
            colour: Some(picture?),
            reading: beneath.map_or(Reading::Solid, Reading::Over),
            wrap: texture.wrap,
            filter,
            ..Recipe::default()
        })
    }
}
