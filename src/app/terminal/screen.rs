//! A grid of terminal cells, and the escape codes that turn one grid into the next.

use std::io::Write;

use crate::frame::{Cell, Colour, Frame, MAX_SIDE};

/// How many colours the terminal is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Palette {
    None,
    Indexed,
    True,
}

impl Palette {
    pub fn from_environment() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let is_true = matches!(variable("COLORTERM").as_str(), "truecolor" | "24bit")
            || ["direct", "kitty", "alacritty", "foot", "wezterm", "ghostty"]
                .iter()
                .any(|name| variable("TERM").contains(name))
            || !variable("WT_SESSION").is_empty();
        match (variable("NO_COLOR").is_empty(), is_true) {
            (false, _) => Self::None,
            (true, false) => Self::Indexed,
            (true, true) => Self::True,
        }
    }

    /// The colour as the terminal will be told it, so that cells compare equal when they look equal.
    fn reduce(self, colour: Colour) -> u32 {
        match self {
            Self::None => 0,
            Self::Indexed => nearest_indexed(colour).into(),
            Self::True => colour.0 & 0xff_ffff,
        }
    }
}

/// The nearer of xterm's 6x6x6 colour cube and its 24 greys, unless that would lose a clear hue.
fn nearest_indexed(colour: Colour) -> u8 {
    let [_, r, g, b] = colour.0.to_be_bytes().map(i32::from);
    let step = |value: i32| if value < 48 { 0 } else { ((value - 35) / 40).max(1) };
    let (mut steps, grey) = ([r, g, b].map(step), (((r + g + b) / 3 - 3) / 10).clamp(0, 23));
    let error = |[x, y, z]: [i32; 3]| {
        let [x, y, z] = [x - r, y - g, z - b];
        (x + y + z).pow(2) / 3 + (x - y).pow(2) + (y - z).pow(2) + (z - x).pow(2)
    };
    let is_grey_nearer =
        error([8 + 10 * grey; 3]) < error(steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step }));
    let (least, most) = (r.min(g).min(b), r.max(g).max(b));
    let has_hue = most - least >= 18 && 10 * (most - least) >= 3 * most;
    if has_hue && (is_grey_nearer || step(least) == step(most)) {
        // The cube has nothing between 0 and 95, so a dark colour gets the darkest of its hue.
        let high = step(most).max(1);
        steps =
            [r, g, b].map(|value| if 2 * value > least + most { high } else { step(least).min(high - 1) });
    } else if is_grey_nearer {
        return 232 + grey as u8;
    }
    (16 + 36 * steps[0] + 6 * steps[1] + steps[2]) as u8
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Glyph {
    letter: char,
    ink: u32,
    paper: u32,
}

pub struct Screen {
    palette: Palette,
    columns: usize,
    next: Vec<Glyph>,
    /// What the terminal shows, if that is known.
    shown: Vec<Glyph>,
}

impl Screen {
    pub fn new(palette: Palette, columns: usize, rows: usize) -> Self {
        let [columns, rows] = [columns, rows].map(|cells| cells.clamp(1, MAX_SIDE / 2));
        Self {
            palette,
            columns,
            next: vec![Glyph { letter: ' ', ink: 0, paper: 0 }; columns * rows],
            shown: Vec::new(),
        }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.columns, self.next.len() / self.columns)
    }

    pub fn palette(&self) -> Palette {
        self.palette
    }

    /// Writes cells along a row, as far as they fit.
    pub fn write(
        &mut self,
        (column, row): (usize, usize),
        cells: impl IntoIterator<Item = Cell>,
        paper: Colour,
    ) {
        let (palette, paper) = (self.palette, self.palette.reduce(paper));
        let row = self.next.chunks_mut(self.columns).nth(row).unwrap_or_default();
        for (glyph, cell) in row.iter_mut().skip(column).zip(cells) {
            *glyph = Glyph {
                letter: cell.glyph,
                ink: if cell.glyph == ' ' { 0 } else { palette.reduce(cell.colour) },
                paper,
            };
        }
    }

    /// Shows two pixels in each cell, as the ink and paper of a half block, which makes them square.
    pub fn write_pixels(&mut self, left: usize, picture: &Frame) {
        let pairs =
            picture.colours().chunks_exact(2 * picture.width()).map(|rows| rows.split_at(picture.width()));
        for (row, (upper, lower)) in self.next.chunks_mut(self.columns).zip(pairs) {
            for (glyph, (&upper, &lower)) in row[left..].iter_mut().zip(upper.iter().zip(lower)) {
                let (ink, paper) = (self.palette.reduce(Colour(upper)), self.palette.reduce(Colour(lower)));
                *glyph = if ink == paper {
                    Glyph { letter: ' ', ink: 0, paper }
                } else {
                    Glyph { letter: '▀', ink, paper }
                };
            }
        }
    }

    /// Makes the next [`flush`](Self::flush) write every cell, which wipes any picture off them.
    pub fn forget(&mut self) {
        self.shown.clear();
    }

    /// Fills `out` with the codes that redraw the cells that have changed.
    pub fn flush(&mut self, out: &mut Vec<u8>) {
        out.clear();
        let (mut cursor, mut colours) = (None, [None; 2]);
        for (index, glyph) in
            self.next.iter().enumerate().filter(|&(index, glyph)| self.shown.get(index) != Some(glyph))
        {
            if cursor != Some(index) || index % self.columns == 0 {
                write!(out, "\x1b[{};{}H", index / self.columns + 1, index % self.columns + 1)
                    .expect("memory can be written");
            }
            self.glyph_codes(glyph, &mut colours, out);
            cursor = Some(index + 1);
        }
        self.shown.clone_from(&self.next);
    }

    /// Adds every row to `out` as a line of text, for wherever the cursor is.
    pub fn print(&self, out: &mut Vec<u8>) {
        for row in self.next.chunks(self.columns) {
            let mut colours = [None; 2];
            row.iter().for_each(|glyph| self.glyph_codes(glyph, &mut colours, out));
            out.extend(if self.palette == Palette::None { &b"\n"[..] } else { b"\x1b[m\n" });
        }
    }

    /// `ink` and `paper` are those that the terminal was last told.
    #[inline]
    fn glyph_codes(&self, glyph: &Glyph, [ink, paper]: &mut [Option<u32>; 2], out: &mut Vec<u8>) {
        if glyph.letter != ' ' && ink.replace(glyph.ink) != Some(glyph.ink) {
            self.colour_code(b"\x1b[38", glyph.ink, out);
        }
        if paper.replace(glyph.paper) != Some(glyph.paper) {
            self.colour_code(b"\x1b[48", glyph.paper, out);
        }
        out.extend(glyph.letter.encode_utf8(&mut [0; 4]).bytes());
    }

    /// Spelled by hand, since `format!` would take most of a frame's time.
    fn colour_code(&self, start: &[u8; 4], colour: u32, out: &mut Vec<u8>) {
        let [_, r, g, b] = colour.to_be_bytes();
        let numbers: &[u8] = match self.palette {
            Palette::None => return,
            Palette::Indexed => &[5, b],
            Palette::True => &[2, r, g, b],
        };
        out.extend_from_slice(start);
        for &number in numbers {
            let digits = [b';', b'0' + number / 100, b'0' + number / 10 % 10, b'0' + number % 10];
            let zeros = usize::from(number < 100) + usize::from(number < 10);
            // Shifting out the leading zeros, rather than branching on them, keeps this quick.
            let packed = u32::from_le_bytes(digits) >> 8 >> (8 * zeros) << 8 | u32::from(b';');
            out.extend_from_slice(&packed.to_le_bytes());
            out.truncate(out.len() - zeros);
        }
        out.push(b'm');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flushed(screen: &mut Screen) -> String {
        let mut out = Vec::new();
        screen.flush(&mut out);
        String::from_utf8(out).unwrap()
    }

    fn after_one_change(palette: Palette) -> String {
        let mut screen = Screen::new(palette, 4, 3);
        flushed(&mut screen);
        assert_eq!(flushed(&mut screen), "");
        screen.write((2, 1), [Cell { glyph: '@', colour: Colour::hex(0xff0a00) }], Colour::hex(0x767676));
        flushed(&mut screen)
    }

    #[test]
    fn dark_colours_keep_their_hue_and_dark_greys_stay_grey() {
        let index = |hex| nearest_indexed(Colour::hex(hex));
        assert_eq!([0x0c2a0c, 0x1e3c1e, 0x2f4f2f, 0x345a38].map(index), [22; 4]);
        assert_eq!([0x301010, 0x101838].map(index), [52, 17]);
        assert!([0x22262f, 0x15181e, 0x0a0c10, 0x404040].map(index).iter().all(|&index| index >= 232));
    }

    #[test]
    fn only_changed_cells_are_written_in_the_colours_that_the_terminal_has() {
        assert_eq!(after_one_change(Palette::True), "\x1b[2;3H\x1b[38;2;255;10;0m\x1b[48;2;118;118;118m@");
        assert_eq!(after_one_change(Palette::Indexed), "\x1b[2;3H\x1b[38;5;196m\x1b[48;5;243m@");
        assert_eq!(after_one_change(Palette::None), "\x1b[2;3H@");
    }
}
