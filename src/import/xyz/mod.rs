//! Points as rows of text: XYZ, PTS and CSV.

mod columns;
mod separator;

use std::ops::Range;

use glam::DVec3;

use super::builder::{Builder, Item};
use super::error::Cause;
use super::shape::{self, Shape};
use super::{cloud, limits, progress, sections, text};
use columns::Columns;
use separator::Separator;

/// The layout is told from so many lines.
const SAMPLE_LINES: usize = 1000;
/// Later columns are not looked at.
const MAX_COLUMNS: usize = 256;

struct Layout<'a> {
    separator: Separator,
    columns: Columns,
    /// The line of names, which recurs where files were joined.
    header: &'a [u8],
    /// Where the first row of numbers starts.
    start: usize,
}

#[derive(Default)]
struct Section {
    points: Shape,
    skipped: usize,
    /// Where the first skipped row starts.
    first_skipped: Option<usize>,
}

pub(super) fn read(bytes: Vec<u8>, builder: &mut Builder) -> Result<Item, Cause> {
    let text = text::with_plain_spaces(text::decode(bytes));
    if text::is_binary(&text) {
        return Err("this is a binary file, and not rows of numbers; export it as text".into());
    }
    let is_pts = builder.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pts"));
    let layout = Layout::find(&text, is_pts)?;
    let (body, mut all) = (&text[layout.start..], Section::default());
    let (spans, parsing) = (sections::cut(body, sections::next_line), (builder.progress, progress::PARSING));
    let read = |span: &Range<usize>| layout.read(&body[span.clone()], &text);
    sections::read(&spans, parsing, read, |section| {
        all.append(section);
        limits::PRIMITIVES.check(all.points.positions.len())
    })?;
    let line = all.first_skipped.map(|offset| text::line_at(&text, offset));
    let message = format_args!("skipped a row whose position {}", limits::UNSOUND);
    builder.warn_times(all.skipped, "row", line, message);
    if layout.columns.is_in_degrees {
        cloud::warn_of_degrees(builder);
    }
    drop(text);
    shape::scale_colours(&mut [&mut all.points.colours], [false; 2]);
    cloud::add(all.points, builder)
}

fn is_comment(row: &[u8]) -> bool {
    matches!(row, [b'#' | b'%', ..] | [b'/', b'/', ..])
}

/// The columns that a line names, for rows of `width` fields. It may set them apart otherwise than those do.
fn named_in(line: &[u8], of_rows: Separator, width: usize) -> Option<Columns> {
    let line = &line[line.iter().take_while(|byte| b"#%/ ".contains(byte)).count()..];
    [of_rows].into_iter().chain(Separator::ALL).find_map(|separator| {
        // Between blanks, `Columns:` and `(m)` name nothing, and a name of two words would shift the rest.
        let is_name =
            |word: &&[u8]| !(separator.is_blank() && matches!(word, [b'(' | b'[', ..] | [.., b':']));
        let names = || separator.fields(line).filter(is_name).take(MAX_COLUMNS);
        Columns::named(names()).filter(|_| !separator.is_blank() || names().count() <= width)
    })
}

impl<'a> Layout<'a> {
    fn find(text: &'a [u8], is_pts: bool) -> Result<Self, Cause> {
        let no_rows = "no row has three numbers; give each point a line with its x, y and z";
        let lines: Vec<&[u8]> =
            text::lines(text).filter(|line| !text::trim(line).is_empty()).take(SAMPLE_LINES).collect();
        let numbers_in = |line: &[u8], separator: Separator| {
            let numbers = separator.numbers(line).take(MAX_COLUMNS).filter(|number| !number.is_nan());
            Some(numbers.count()).filter(|&count| count >= 3 && !is_comment(text::trim(line)))
        };
        let yield_of = |&separator: &Separator| {
            lines.iter().filter_map(|line| numbers_in(line, separator)).sum::<usize>()
        };
        let separator = Separator::ALL.into_iter().rev().max_by_key(yield_of).expect("there are some");
        let is_row = |line: &&[u8]| numbers_in(line, separator).is_some();
        // A title or two may pass for rows, so the names are looked for up to the third.
        let sure = (0..lines.len()).filter(|&at| is_row(&lines[at])).take(3).last().ok_or(no_rows)?;
        let width = separator.fields(lines[sure]).count();
        let named = (0..sure).find_map(|at| Some((at, named_in(lines[at], separator, width)?)));
        let after_names = named.map_or(0, |(at, _)| at + 1);
        let first = after_names + lines[after_names..].iter().position(is_row).ok_or(no_rows)?;
        // A first row with a damaged field must not pass for a title.
        let is_nearly_row = |line: &&&[u8]| {
            let numbers = separator.numbers(line).filter(|number| !number.is_nan());
            // In a file without names, a word and two numbers are a title, such as `size 640 480`.
            let is_title = named.is_none() && separator.numbers(line).next().is_some_and(f64::is_nan);
            separator.fields(line).count() == width
                && numbers.count() == 2
                && !is_title
                && !is_comment(text::trim(line))
        };
        let damaged = lines[after_names..first].iter().rev().take_while(is_nearly_row).count();
        let start = text::offset_of(lines[first - damaged], text);
        if let Some((at, columns)) = named {
            return Ok(Self { separator, columns, header: lines[at], start });
        }
        let rows: Vec<Vec<f64>> = lines
            .iter()
            .copied()
            .filter(is_row)
            .map(|row| separator.numbers(row).take(MAX_COLUMNS).collect())
            .collect();
        let has_other_names = lines[..first].last().is_some_and(|&line| {
            let names = separator.fields(line).filter(|name| !name.is_empty()).count();
            !separator.is_blank() && !is_comment(line) && rows[0].len() > 3 && names == rows[0].len()
        });
        if has_other_names {
            return Err(
                "its header does not say which columns are the position; name three of them x, y and z"
                    .into(),
            );
        }
        Ok(Self { separator, columns: Columns::guessed(&rows, is_pts).ok_or(no_rows)?, header: &[], start })
    }

    fn read(&self, section: &[u8], text: &[u8]) -> Section {
        let Columns { position, colour, normal, intensity, .. } = self.columns;
        let (mut read, mut numbers) = (Section::default(), Vec::new());
        for row in text::lines(section).filter(|row| !is_comment(text::trim(row))) {
            numbers.clear();
            numbers.extend(self.separator.numbers(row).take(MAX_COLUMNS));
            let number = |column: usize| numbers.get(column).copied().unwrap_or(f64::NAN);
            let vector = |columns: [usize; 3]| DVec3::from(columns.map(number));
            if numbers.first().is_some_and(|first| first.is_nan()) && self.is_total(row) {
                continue;
            } else if limits::is_sound(vector(position)) {
                read.points.positions.push(vector(position));
                read.points.colours.extend(colour.map(|columns| vector(columns).as_vec3().extend(1.0)));
                read.points.normals.extend(normal.map(|columns| vector(columns).as_vec3()));
                let finite = |value: f32| if value.is_finite() { value } else { 0.0 };
                read.points.intensities.extend(intensity.map(|column| finite(number(column) as f32)));
            } else if !self.is_filler(row) {
                read.skipped += 1;
                read.first_skipped.get_or_insert(text::offset_of(row, text));
            }
        }
        read
    }

    /// A spreadsheet's sums would pass for a point.
    fn is_total(&self, row: &[u8]) -> bool {
        let label = self.separator.fields(row).next().unwrap_or_default();
        ["total", "totals", "sum"].iter().any(|word| label.eq_ignore_ascii_case(word.as_bytes()))
    }

    /// An empty row, the names again, or the count that starts each scan of a PTS file.
    fn is_filler(&self, row: &[u8]) -> bool {
        let mut fields = self.separator.fields(row).filter(|field| !field.is_empty());
        row == self.header
            || fields
                .next()
                .is_none_or(|first| first.iter().all(u8::is_ascii_digit) && fields.next().is_none())
    }
}

impl Section {
    fn append(&mut self, Self { points, skipped, first_skipped }: Self) {
        self.points.append(points);
        self.skipped += skipped;
        self.first_skipped = self.first_skipped.or(first_skipped);
    }
}
