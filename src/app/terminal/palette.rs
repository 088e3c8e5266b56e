//! The colours that a terminal has, and the codes for them.

use crate::frame::Colour;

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
    pub fn reduce(self, colour: Colour) -> u32 {
        match self {
            Self::None => 0,
            Self::Indexed => nearest_indexed(colour).into(),
            Self::True => colour.0 & 0xff_ffff,
        }
    }

    /// Adds the code that sets the ink or the paper, as `start` says, to a colour from [`reduce`](Self::reduce).
    pub fn write_code(self, start: &[u8; 4], colour: u32, out: &mut Vec<u8>) {
        let [_, r, g, b] = colour.to_be_bytes();
        let numbers: &[u8] = match self {
            Self::None => return,
            Self::Indexed => &[5, b],
            Self::True => &[2, r, g, b],
        };
        out.extend_from_slice(start);
        for &number in numbers {
            let digits = [b';', b'0' + number / 100, b'0' + number / 10 % 10, b'0' + number % 10];
            let zeros = usize::from(number < 100) + usize::from(number < 10);
            // Shifting out the leading zeros is quick, where `write!` would take most of a frame's time.
            let packed = u32::from_le_bytes(digits) >> 8 >> (8 * zeros) << 8 | u32::from(b';');
            out.extend_from_slice(&packed.to_le_bytes());
            out.truncate(out.len() - zeros);
        }
        out.push(b'm');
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dark_colours_keep_their_hue_and_dark_greys_stay_grey() {
        let index = |hex| nearest_indexed(Colour::hex(hex));
        assert_eq!([0x0c2a0c, 0x1e3c1e, 0x2f4f2f, 0x345a38].map(index), [22; 4]);
        assert_eq!([0x301010, 0x101838].map(index), [52, 17]);
        assert!([0x22262f, 0x15181e, 0x0a0c10, 0x404040].map(index).iter().all(|&index| index >= 232));
    }
}
