//! The statements of OBJ and MTL files: a keyword and its arguments, on one line or continued.

use std::borrow::Cow;
use std::ops::Range;

use crate::import::sections;
use crate::import::text::{self, split_line, trim};

pub(super) struct Statement<'a> {
    /// Where it starts in the text, and where the next one does.
    pub span: Range<usize>,
    /// How many lines of the file it takes.
    pub lines: usize,
    line: Cow<'a, [u8]>,
}

impl<'a> Statement<'a> {
    #[inline(always)]
    pub fn at(text: &'a [u8], start: usize) -> Self {
        let (line, rest) = split_line(&text[start..]);
        let line = trim(line);
        let statement = Self { span: start..text.len() - rest.len(), lines: 1, line: Cow::Borrowed(line) };
        if line.ends_with(b"\\") { statement.continued(text) } else { statement }
    }

    #[cold]
    fn continued(mut self, text: &[u8]) -> Self {
        let (mut last, mut rest) = split_line(&text[self.span.start..]);
        while is_continued(last) {
            self.lines += 1;
            (last, rest) = split_line(rest);
            let joined = self.line.to_mut();
            joined.pop();
            joined.push(b' ');
            joined.extend(trim(last));
        }
        Self { span: self.span.start..text.len() - rest.len(), ..self }
    }

    /// The keyword and the arguments. Those keep any comment, since a name may contain `#`.
    #[inline(always)]
    pub fn split(&self) -> (&[u8], &[u8]) {
        text::split_word(&self.line)
    }
}

pub(super) fn statements(
    text: &[u8],
    Range { mut start, end }: Range<usize>,
) -> impl Iterator<Item = Statement<'_>> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let statement = (start < end).then(|| Statement::at(text, start))?;
            start = statement.span.end;
            Some(statement)
        },
    )
}

/// A backslash that ends a name, as in `C:\maps\`, is part of that name.
fn is_continued(line: &[u8]) -> bool {
    trim(line).strip_suffix(b"\\").is_some_and(|before| {
        let word = before.rsplit(|&byte| text::is_blank(byte)).next().unwrap_or_default();
        let is_numbers = word.iter().any(u8::is_ascii_digit)
            && word.iter().all(|byte| b"0123456789.,/+-eE".contains(byte));
        (word.is_empty() || word == before || is_numbers) && !line.contains(&b'#')
    })
}

/// The start of some statement soon after `offset`, or the end of the text.
pub(super) fn boundary_after(text: &[u8], offset: usize) -> usize {
    // This line may continue the one before, but the statement that it is part of still ends there.
    Statement::at(text, sections::next_line(text, offset)).span.end
}

/// A material's or file's name, without quotes or a trailing `# comment`. `Material #25` stays whole.
pub(super) fn name(arguments: &[u8]) -> String {
    let name = text::to_string(arguments).replace('\t', " ");
    name.split(" # ").next().unwrap_or_default().trim().trim_matches('"').to_owned()
}
