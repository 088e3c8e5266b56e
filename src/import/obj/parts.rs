//! The named parts of an OBJ file: its objects, or its groups if those tell more apart.

use foldhash::HashMap;

use super::statement;
use crate::import::limits;

const KEYWORDS: [&[u8]; 2] = [b"o", b"g"];

pub(super) struct Parts {
    /// The first is empty, and is for faces that come before any name.
    pub names: Vec<String>,
    numbers: HashMap<String, usize>,
    /// Which of the [`KEYWORDS`] starts a part.
    kind: usize,
}

impl Parts {
    /// `mentions` gives the names after one of the [`KEYWORDS`].
    pub fn new<'a, I: Iterator<Item = &'a String>>(mentions: impl Fn(usize) -> I) -> Self {
        let [objects, groups] = [0, 1].map(|kind| Self::of_kind(kind, mentions(kind)));
        if objects.names.len() <= 2 && groups.names.len() > objects.names.len() { groups } else { objects }
    }

    fn of_kind<'a>(kind: usize, mentions: impl Iterator<Item = &'a String>) -> Self {
        let unnamed = || Self { names: vec![String::new()], numbers: HashMap::default(), kind };
        let mut parts = unnamed();
        for name in mentions {
            if !parts.numbers.contains_key(name) {
                if limits::NAMED_PARTS.check(parts.names.len()).is_err() {
                    return unnamed();
                }
                parts.numbers.insert(name.clone(), parts.names.len());
                parts.names.push(name.clone());
            }
        }
        parts
    }

    /// The part that a statement starts, if it starts one.
    pub fn number(&self, keyword: &[u8], arguments: &[u8]) -> Option<usize> {
        let starts_one = keyword == KEYWORDS[self.kind] && !self.numbers.is_empty();
        starts_one.then(|| self.numbers[&statement::name(arguments)])
    }

    /// The part that is in force after these names of each kind.
    pub fn last_of(&self, mentions: &[Vec<String>; 2]) -> Option<usize> {
        self.numbers.get(mentions[self.kind].last()?).copied()
    }
}
