//! A choice among things that a file names.

/// Names that are known only once a file is read, and then a few words of our own, such as `none`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    /// Which is chosen.
    pub index: usize,
    names: Vec<String>,
    /// How many are the file's. These can also be chosen by number, from 0.
    named: usize,
    usual: usize,
}

impl List {
    /// Takes new names. One that is empty or taken gives way to its number. A choice other than the usual
    /// one stays if it is still there.
    pub fn relist<'a>(&mut self, names: impl Iterator<Item = &'a str>, words: &[&'a str], usual: usize) {
        let kept = self.names.get(self.index).filter(|_| self.index != self.usual).cloned();
        let mut taken: std::collections::HashSet<_> = words.iter().copied().collect();
        let spelled = |(number, name): (usize, &'a str)| {
            let is_clear =
                !name.trim().is_empty() && name.trim().parse::<usize>().is_err() && taken.insert(name.trim());
            if is_clear { name.trim().to_owned() } else { number.to_string() }
        };
        self.names = names.enumerate().map(spelled).collect();
        (self.named, self.usual) = (self.names.len(), usual);
        self.names.extend(words.iter().map(|&word| word.to_owned()));
        self.index = self.names.iter().position(|name| Some(name) == kept.as_ref()).unwrap_or(usual);
    }

    /// Every alternative.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether the file names any.
    pub fn has_any(&self) -> bool {
        self.named > 0
    }

    /// The place of a name, in any letter case, or of a number.
    pub fn find(&self, text: &str) -> Option<usize> {
        let exact = self.names.iter().position(|name| name == text);
        let loose = || self.names.iter().position(|name| name.to_lowercase() == text.to_lowercase());
        exact.or_else(loose).or(text.parse().ok().filter(|&number| number < self.named))
    }
}
