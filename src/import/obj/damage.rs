//! What was wrong with an OBJ file's geometry.

use foldhash::HashMap;

use crate::import::builder::Builder;
use crate::import::error::Cause;
use crate::import::{limits, text};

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
            Self::BadPosition => "skipped what uses this vertex, which ",
            Self::TooFewCorners => "skipped a face or line with too few corners",
            Self::TooManyCorners => "skipped a face with ",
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
    /// The faulty statements that elements refer to, by where they start.
    referred_to: HashMap<usize, Fault>,
}

impl Damage {
    pub fn note(&mut self, fault: Fault, offset: usize) {
        self.add(fault, (1, offset));
    }

    /// For a statement that may be met many times.
    pub fn note_once(&mut self, fault: Fault, offset: usize) {
        self.referred_to.insert(offset, fault);
    }

    fn add(&mut self, fault: Fault, (count, offset): (usize, usize)) {
        let (total, first) = self.faults[fault as usize].get_or_insert((0, offset));
        (*total, *first) = (*total + count, offset.min(*first));
    }

    pub fn merge(&mut self, other: &Self) {
        other.found().for_each(|(fault, tally)| self.add(fault, tally));
        self.referred_to.extend(&other.referred_to);
    }

    fn found(&self) -> impl Iterator<Item = (Fault, (usize, usize))> {
        Fault::ALL.into_iter().filter_map(|fault| Some((fault, self.faults[fault as usize]?)))
    }

    /// Warns of each fault, or fails if what is left would mislead.
    pub fn judge(
        mut self,
        text: &[u8],
        counts_from_zero: impl Fn() -> bool,
        builder: &mut Builder,
    ) -> Result<(), Cause> {
        std::mem::take(&mut self.referred_to)
            .into_iter()
            .for_each(|(offset, fault)| self.note(fault, offset));
        for (fault, (count, offset)) in self.found() {
            let (line, message) = (text::line_at(text, offset), fault.message());
            let limit = match fault {
                Fault::ZeroIndex if counts_from_zero() => {
                    return Err(format!(
                        "line {line}: vertex index 0, but OBJ counts from 1; add 1 to every index"
                    )
                    .into());
                }
                Fault::BadPosition => limits::UNSOUND.into(),
                Fault::TooManyCorners => limits::FACE_CORNERS.to_string(),
                _ => String::new(),
            };
            builder.warn_times(count, message, Some(line), format!("{message}{limit}"));
        }
        Ok(())
    }
}
