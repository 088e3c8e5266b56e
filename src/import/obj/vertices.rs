//! A file's positions, colours, uvs and normals, which tobj reads in batches on all cores.

use foldhash::HashSet;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::statement::Statement;
use super::survey::{NORMAL, POSITION, Survey, UV};
use super::tidy::Tidy;
use crate::import::error::Cause;
use crate::import::limits;
use crate::import::progress::{self, Progress};

/// So many of each attribute keep tobj's tables in the processor's cache.
const BATCH: usize = 1024;

/// Each attribute's values, in the file's order.
pub(super) struct Vertices {
    positions: Vec<[f64; 3]>,
    /// None at all, or one for each position, which is NaN where the file gives none.
    pub colours: Vec<Vec3>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    /// The attribute and number of each position or uv that could not be read, and is zero.
    pub unusable: HashSet<(usize, u32)>,
}

impl Vertices {
    pub fn read(survey: &Survey, progress: &Progress) -> Result<Self, Cause> {
        let counts = survey.attributes.each_ref().map(Vec::len);
        let most = counts.into_iter().fold(0, usize::max);
        limits::VERTICES.check(most)?;
        let mut positions = vec![[0.0; 3]; counts[POSITION]];
        let (mut uvs, mut normals) = (vec![[0.0; 2]; counts[UV]], vec![[0.0; 3]; counts[NORMAL]]);
        let places = (batches(&mut positions).zip(batches(&mut uvs)).zip(batches(&mut normals)))
            .zip((0..most).step_by(BATCH));
        let read = |(((positions, uvs), normals), first): (((&mut [_], &mut [_]), &mut [_]), usize)| {
            progress.advance(progress::PARSING / 2.0 / most.div_ceil(BATCH) as f32)?;
            let (mesh, unusable) =
                read_batch(survey, first, true).or_else(|_| read_batch(survey, first, false))?;
            let coordinates = positions.as_flattened_mut();
            coordinates.copy_from_slice(&mesh.positions[..coordinates.len()]);
            narrow(uvs.as_flattened_mut(), &mesh.texcoords);
            narrow(normals.as_flattened_mut(), &mesh.normals);
            let colours = mesh.vertex_color.as_chunks().0.iter().take(positions.len());
            Ok((colours.map(|&colour| DVec3::from(colour).as_vec3()).collect(), unusable))
        };
        let rest: Vec<(Vec<Vec3>, _)> =
            places.collect::<Vec<_>>().into_par_iter().map(read).collect::<Result<_, Cause>>()?;

        let mut this = Self { positions, colours: Vec::new(), uvs, normals, unusable: HashSet::default() };
        if rest.iter().any(|(colours, _)| !colours.is_empty()) {
            this.colours = vec![Vec3::NAN; counts[POSITION]];
        }
        for (place, (colours, unusable)) in batches(&mut this.colours).zip(rest) {
            place[..colours.len()].copy_from_slice(&colours);
            this.unusable.extend(unusable);
        }
        Ok(this)
    }

    #[inline]
    pub fn position(&self, number: u32) -> DVec3 {
        self.positions[number as usize].into()
    }
}

/// A list in batches, and then empty ones without end.
fn batches<T>(list: &mut [T]) -> impl Iterator<Item = &mut [T]> {
    list.chunks_mut(BATCH).chain(std::iter::repeat_with(Default::default))
}

fn narrow(place: &mut [f32], numbers: &[f64]) {
    place.iter_mut().zip(numbers).for_each(|(place, &number)| *place = number as f32);
}

/// The attributes from number `first` on, and which of them are unusable. If it is `trusting`, it tidies only
/// what plainly needs that, and fails on the rest.
fn read_batch(
    survey: &Survey,
    first: usize,
    trusting: bool,
) -> Result<(tobj::Mesh, Vec<(usize, u32)>), Cause> {
    let (mut tidy, mut unusable, text) = (Tidy::default(), Vec::new(), survey.text);
    for (attribute, offsets) in survey.attributes.iter().enumerate() {
        let Some(offsets) = offsets.chunks(BATCH).nth(first / BATCH) else { continue };
        let stretch = &text[offsets[0]..Statement::at(text, offsets[offsets.len() - 1]).span.end];
        if trusting && tidy.add_stretch(attribute, stretch, offsets.len()) {
            continue;
        }
        for (number, &offset) in (first as u32..).zip(offsets) {
            // A bad normal is computed instead, and nothing is lost.
            if !tidy.add(attribute, Statement::at(text, offset).split().1) && attribute != NORMAL {
                unusable.push((attribute, number));
            }
        }
    }
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let (mut models, _) =
        tobj::load_obj_buf(&mut &tidy.into_text()[..], &options, |_| Ok(Default::default()))
            .map_err(|error| error.to_string())?;
    let mesh = models.pop().map(|model| model.mesh).unwrap_or_default();
    let is_sound =
        |list: &Vec<f64>| list.iter().fold(true, |all, number| all & (number.abs() <= limits::COORDINATE));
    let are_sound = [&mesh.positions, &mesh.texcoords, &mesh.normals].into_iter().all(is_sound);
    if are_sound { Ok((mesh, unusable)) } else { Err(format!("a vertex {}", limits::UNSOUND).into()) }
}
