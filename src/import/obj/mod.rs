//! Wavefront OBJ.
//!
//! tobj reads on one thread and gives up at the first flaw. So the file is first surveyed, and tobj is handed
//! its vertices in small, tidy batches. Every index has to be checked before tobj could be trusted with it,
//! so the elements are put together as they are checked, a section at a time.

mod damage;
mod library;
mod materials;
mod parts;
mod piece;
mod section;
mod statement;
mod survey;
mod tidy;
mod vertices;
mod weld;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::builder::{Builder, Item, Trust};
use super::error::Cause;
use super::progress::{self, Progress};
use super::{limits, shape, text};
use damage::Damage;
use piece::{Kind, Piece};
use section::Class;
use survey::Survey;
use vertices::Vertices;

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let text = text::with_plain_spaces(text::decode(bytes));
    if text::is_binary(&text) {
        return Err(
            "this is a binary file, such as a compiler's object file, and not a Wavefront OBJ model".into()
        );
    }
    let survey = Survey::new(&text);
    let paints = materials::load(&survey, builder);
    let vertices = Vertices::read(&survey, builder.progress)?;
    let (pieces, damage) = read_sections(&survey, &vertices, builder.progress)?;
    damage.judge(&survey, builder)?;
    if !survey.libraries.is_empty() && pieces.keys().all(|class| class.kind == Kind::Points) {
        builder.warn("no faces", None, "it has no faces; unless it is a point cloud, it was cut short");
    }
    let mut parts: Vec<_> = survey.parts.names.iter().map(|name| (name.clone(), Vec::new())).collect();
    drop(survey);

    let join = |(class, pieces): (Class, _)| (class, piece::join(class.kind, pieces, &vertices));
    let ((), mut shapes): (_, Vec<_>) =
        rayon::join(|| drop(text), || pieces.into_par_iter().map(join).collect());
    drop(vertices);
    let mut colours: Vec<_> = shapes.iter_mut().map(|(_, shape)| &mut shape.colours).collect();
    shape::scale_colours(&mut colours, [false; 2]);
    for (class, shape) in shapes {
        parts[class.part].1.push((shape, paints[class.material]));
    }
    builder.object_in_pieces(parts, Trust::Mend)
}

fn read_sections(
    survey: &Survey,
    vertices: &Vertices,
    progress: &Progress,
) -> Result<(BTreeMap<Class, Vec<Piece>>, Damage), Cause> {
    let primitives = AtomicUsize::new(0);
    let read = |section| {
        progress.advance(progress::PARSING / 2.0 / survey.sections.len() as f32)?;
        let (pieces, damage) = section::read(survey, vertices, section);
        let more =
            pieces.iter().map(|(class, piece)| piece.indices.len() / class.kind.topology().corners()).sum();
        limits::PRIMITIVES
            .check(primitives.fetch_add(more, Ordering::Relaxed) + more)
            .map(|()| (pieces, damage))
    };
    let (mut sorted, mut total) = (BTreeMap::<_, Vec<_>>::new(), Damage::default());
    for (pieces, damage) in
        survey.sections.par_iter().with_max_len(1).map(read).collect::<Result<Vec<_>, _>>()?
    {
        total.merge(&damage);
        pieces.into_iter().for_each(|(class, piece)| sorted.entry(class).or_default().push(piece));
    }
    Ok((sorted, total))
}
