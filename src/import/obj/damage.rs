//! What was wrong with an OBJ file's geometry.

use std::path::Path;

use super::survey::{POSITION, Survey};
use crate::import::error::Cause;
use crate::import::report::Report;
use crate::import::text;

#[derive(Clone, Copy)]
pub(super) enum Fault {
    ZeroIndex,
    NoSuchVertex,
    BadIndex,
    BadPosition,
    TooFewCorners,
    TooManyCorners,
    BadUv,
    NoSuchAttribute,
    Curve,
}

impl Fault {
    const ALL: [Self; 9] = [
        Self::ZeroIndex,
        Self::NoSuchVertex,
        Self::BadIndex,
        Self::BadPosition,
        Self::TooFewCorners,
        Self::TooManyCorners,
        Self::BadUv,
        Self::NoSuchAttribute,
        Self::Curve,
    ];

    fn message(self) -> &'static str {
        match self {
            Self::ZeroIndex => "skipped a face with vertex index 0, since OBJ counts from 1",
            Self::NoSuchVertex => "skipped a face whose vertex index is out of range",
            Self::BadIndex => "skipped a face with an index that is not a whole number",
            Self::BadPosition => "skipped what uses this vertex, which is not three finite numbers",
            Self::TooFewCorners => "skipped a face or line with too few corners",
            Self::TooManyCorners => "skipped a face with more corners than the limit",
            Self::BadUv => "used 0 for a texture coordinate that is not a finite number",
            Self::NoSuchAttribute => "ignored a texture or normal index that is out of range",
            Self::Curve => "skipped a free-form curve or surface; export it as a mesh",
        }
    }
}

#[derive(Default)]
pub(super) struct Damage {
    /// For each fault, how often it occurs and where in the text it first does.
    faults: [Option<(usize, usize)>; Fault::ALL.len()],
    pub uses_last_vertex: bool,
}

impl Damage {
    pub fn note(&mut self, fault: Fault, offset: usize) {
        self.add(fault, (1, offset));
    }

    fn add(&mut self, fault: Fault, (count, offset): (usize, usize)) {
        let (total, first) = self.faults[fault as usize].get_or_insert((0, offset));
        (*total, *first) = (*total + count, offset.min(*first));
    }

    pub fn merge(&mut self, other: &Self) {
        other.found().for_each(|(fault, tally)| self.add(fault, tally));
        self.uses_last_vertex |= other.uses_last_vertex;
    }

    fn found(&self) -> impl Iterator<Item = (Fault, (usize, usize))> {
        Fault::ALL.into_iter().filter_map(|fault| Some((fault, self.faults[fault as usize]?)))
    }

    /// Warns of each fault, or fails if what is left would mislead.
    pub fn judge(
        &self,
        survey: &Survey,
        has_shapes: bool,
        path: &Path,
        report: &mut Report,
    ) -> Result<(), Cause> {
        for (fault, (count, offset)) in self.found() {
            let line = 1 + text::lines(&survey.text[..offset]).count();
            if matches!(fault, Fault::ZeroIndex)
                && !self.uses_last_vertex
                && !survey.attributes[POSITION].is_empty()
            {
                return Err(format!(
                    "line {line}: vertex index 0, but OBJ counts from 1; add 1 to every index"
                )
                .into());
            }
            if !has_shapes {
                return Err(format!(
                    "no geometry is sound (line {line}: {}); export it again",
                    fault.message()
                )
                .into());
            }
            report.warn_times(count, fault.message(), path, Some(line), fault.message());
        }
        Ok(())
    }
}
