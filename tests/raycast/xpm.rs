//! XPM pictures, as their tools write them.

use zview::import::load_texture;

use super::*;

const PLAIN: &str =
    "/* XPM */\nstatic char *a[] = {\n\"2 1 2 1\",\n\"r c #FF0000\",\n\"  c #0000FF\",\n\"r \"\n};\n";
const RED_AND_BLUE: [[u8; 4]; 2] = [[255, 0, 0, 255], [0, 0, 255, 255]];

fn texels(text: &str) -> Result<[[u8; 4]; 2], String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let texture = load_texture(file.path()).map_err(|error| error.to_string())?;
    Ok([0.25, 0.75]
        .map(|u| texture.at(Vec2::new(u, 0.5)).to_array().map(|level| (level * 255.0).round() as u8)))
}

#[test]
fn whatever_surrounds_the_strings_makes_no_difference() {
    for text in [
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', ""),
        PLAIN.replace("char *", "const char * const "),
        PLAIN.replace("a[]", "/home/me/1 (2).xpm[4]"),
        PLAIN.replace("/* XPM */\n", ""),
        format!("\u{feff}\n// \"mine\"\n{PLAIN}"),
        PLAIN.replace(",\n", ", /* a \"note\" */\n"),
        PLAIN.replace("2 1\"", "2 1 0 0 XPMEXT\"").replace("\n}", ",\n\"XPMEXT by me\",\n\"XPMENDEXT\"}"),
        PLAIN.replace("\"r", "\"\\"),
        PLAIN
            .replace("2 1\"", "2 2\"")
            .replace("\"r \"", "\"/*//\"")
            .replace("r c", "/* c")
            .replace("  c", "//\tc"),
        "! XPM2\n2 1 2 1\n! c red\n  c blue\n! \n".into(),
        "!XPM42\n2 1 2 1 c\nr #FF0000FF\nb #0000FFFF\nrb\n".into(),
    ] {
        assert_eq!(texels(&text), Ok(RED_AND_BLUE), "{text}");
    }
}

#[test]
fn colours_are_spelled_in_many_ways() {
    for (values, want) in [
        ("c #f80", [255, 136, 0, 255]),
        ("c #FFFF80800000", [255, 128, 0, 255]),
        ("c Light Goldenrod", [238, 221, 130, 255]),
        ("c gray66", [168, 168, 168, 255]),
        ("c green", [0, 255, 0, 255]),
        ("c opaque", [0, 0, 0, 255]),
        ("s dark-brick m white c DarkSlateGray4 g black", [82, 139, 139, 255]),
        ("s c c red", [255, 0, 0, 255]),
        ("m white g #303030", [48, 48, 48, 255]),
        ("m white", [255; 4]),
        ("s mask c NONE", [0; 4]),
    ] {
        let text = PLAIN.replace("c #FF0000", values).replace("\"r \"", "\"rr\"");
        assert_eq!(texels(&text), Ok([want; 2]), "{values}");
    }
}

#[test]
fn damage_is_named_and_never_quoted() {
    for (from, to, want) in [
        ("2 1 2 1", "secret", "does not start with its size"),
        ("2 1 2 1", "2 1 2 0", "does not start with its size"),
        ("2 1 2 1", "99999 99999 2 1", "16384 pixels a side"),
        ("2 1 2 1", "2 1 4000000000 1", "over 16777216 colours"),
        ("2 1 2 1", "2 2 2 1", "row 2 is cut short"),
        ("\"r \"", "\"secret\"", "row 1 is cut short or has an undefined pixel"),
        ("#0000FF", "secret", "entry 2 is missing or an unknown colour"),
    ] {
        let error = texels(&PLAIN.replace(from, to)).unwrap_err();
        assert!(error.contains(want) && !error.contains("secret"), "{error}");
    }
}
