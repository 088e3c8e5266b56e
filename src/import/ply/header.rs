//! A PLY file's header, tidied for ply-rs-bw.

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{DefaultElement, Header};

use crate::import::error::Cause;
use crate::import::text;

pub(super) struct Preamble<'a> {
    pub header: Header,
    /// The pictures that MeshLab's `comment TextureFile` names, each with its line.
    pub textures: Vec<(String, usize)>,
    pub lines: usize,
    pub body: &'a [u8],
}

/// Passes on only the lines that describe the data, since real headers hold much else.
pub(super) fn read(bytes: &[u8]) -> Result<Preamble<'_>, Cause> {
    if !text::split_word(bytes).0.eq_ignore_ascii_case(b"ply") {
        return Err("not a PLY file, since it does not start with \"ply\"; export it again".into());
    }
    let parser = Parser::<DefaultElement>::new();
    let (mut tidy, mut textures) = ("ply\n".to_owned(), Vec::new());
    let (mut body, mut lines) = (bytes, 0);
    loop {
        if body.is_empty() {
            return Err("the header has no \"end_header\" line; export or download the file again".into());
        }
        let line;
        (line, body) = text::split_line(body);
        lines += 1;
        let words: Vec<String> =
            text::words(line).take(5).map(|word| text::to_string(word).to_lowercase()).collect();
        let tidied = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["end_header", ..] => break,
            ["comment", "texturefile", ..] => {
                textures.push((text::to_string(text::split_word(text::split_word(line).1).1), lines));
                continue;
            }
            ["format", encoding, ..] => format!("format {encoding} 1.0\n"),
            ["element", name, count, ..] => format!("element {} {count}\n", identifier(name)),
            ["property", "list", count, item, name] => {
                format!("property list {count} {item} {}\n", identifier(name))
            }
            ["property", kind, name, ..] => format!("property {kind} {}\n", identifier(name)),
            ["format" | "element" | "property", ..] => String::new(),
            _ => continue,
        };
        if parser.read_header_line(&tidied).is_err() {
            return Err(format!(
                "line {lines}: \"{}\" is not valid in a PLY header; mend it",
                words.join(" ")
            )
            .into());
        }
        tidy.push_str(&tidied);
    }
    tidy.push_str("end_header\n");
    let header = (parser.read_header(&mut Reader::new(tidy.as_bytes()))).map_err(
        |_| "the header needs one \"format\" line, and an \"element\" line before any property; mend it",
    )?;
    Ok(Preamble { header, textures, lines, body })
}

/// Spells any name in the few characters that the parser allows, keeping different names apart.
fn identifier(name: &str) -> String {
    let spell = |(at, c): (usize, char)| match c {
        'a'..='z' | '_' => c.to_string(),
        '0'..='9' if at > 0 => c.to_string(),
        _ => format!("X{:x}", u32::from(c)),
    };
    name.char_indices().map(spell).collect()
}
