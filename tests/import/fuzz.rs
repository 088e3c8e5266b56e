//! Damages sound files at random, and draws what loads. Any outcome will do but a panic, a hang or an unsafe message.
//!
//! `ZVIEW_FUZZ_SECONDS=600 cargo test --test import fuzz` runs each test for that long, from new seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant, SystemTime};

use image::ImageFormat;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use zview::glam::Mat4;
use zview::{Camera, DrawList, Frame, Model, Pass, Renderer, Samples, Style};

use crate::support::*;
use crate::{files, gltf, mtl, ply, stl};

const QUICK_ROUNDS: u64 = 1000;

const NUMBERS: &str = "0 1 2 3 4 5 7 -1 -0 0.5 255 16384 65536 5120 5123 5125 4294967295 9223372036854775807 \
    18446744073709551615 -9223372036854775808 9e17 3e38 1e300 1e-44 1e999 nan";
const MARKS: [&[u8]; 14] = [
    b"\n",
    b"\r",
    b"\\\n",
    b"/",
    b" ",
    b"#",
    b"\"",
    b"\0",
    b"\x1b",
    b"\xc2\xa0",
    b"\xe2\x80\xae",
    b"\xff\xff\xff\x7f",
    b"\0\0\x80\x7f",
    b"\0\0\0\0",
];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Xoshiro256PlusPlus) {
    let at = rng.random_range(0..=bytes.len());
    let span = at..bytes.len().min(at + rng.random_range(1..40));
    let mark = MARKS.choose(rng).unwrap();
    match rng.random_range(0..12) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(span)),
        2 => {
            let (copy, to) = (bytes[span].to_vec(), rng.random_range(0..=bytes.len()));
            bytes.splice(to..to, copy);
        }
        3 => drop(bytes.splice(at..at, mark.iter().copied())),
        4 => bytes[span].iter_mut().zip(*mark).for_each(|(byte, new)| *byte = *new),
        5 | 6 => bytes[span].iter_mut().take(1).for_each(|byte| *byte = rng.random()),
        // Swapping a number keeps the syntax sound, and so reaches deeper.
        _ => {
            let start = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(start..end, NUMBERS.split(' ').collect::<Vec<_>>().choose(rng).unwrap().bytes());
        }
    }
}

/// Loads `model` again and again, with a damaged copy of one of `samples` saved as `damaged`.
fn fuzz(folder: &Folder, model: &str, damaged: &str, samples: &[Vec<u8>]) {
    let long =
        std::env::var("ZVIEW_FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let first = long.map_or(0, |_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_micros() as u64);
    let start = Instant::now();
    for sample in samples {
        clean(folder.write(damaged, sample).load(model).unwrap());
    }
    for seed in (first..).take_while(|&seed| long.map_or(seed < QUICK_ROUNDS, |long| start.elapsed() < long))
    {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut bytes = samples.choose(&mut rng).unwrap().clone();
        (0..rng.random_range(1..5)).for_each(|_| mutate(&mut bytes, &mut rng));
        let outcome = catch_unwind(AssertUnwindSafe(|| check(folder.write(damaged, &bytes), model)));
        assert!(outcome.is_ok(), "seed {seed}, {damaged}: b\"{}\"", bytes.escape_ascii());
    }
}

fn check(folder: &Folder, model: &str) {
    let messages = match folder.load(model) {
        Ok(loaded) => {
            let bounds = loaded.value.bounds();
            assert!(
                bounds.min.is_finite() && bounds.max.is_finite() && loaded.value.origin.is_finite(),
                "{bounds:?}"
            );
            assert_ne!(counts(&loaded.value), [0; 3]);
            draw(&loaded.value);
            let names = loaded.value.materials().iter().map(|material| material.name.clone());
            loaded.warnings.into_iter().chain(loaded.missing).chain(loaded.undefined).chain(names).collect()
        }
        Err(error) => vec![error.to_string()],
    };
    assert!(!messages.concat().contains(|c: char| c.is_control() || c == '\u{202e}'), "{messages:?}");
}

fn draw(model: &Model) {
    let outline = model.outline(Mat4::IDENTITY);
    let mut list = DrawList::new(Camera::framing(&outline, 40.0, 1.0).view(1.0, outline.bounds));
    list.add(model, Mat4::IDENTITY, &Style::default());
    let mut frame = Frame::new(40, 40);
    Renderer::new().render(&mut frame, &Pass { samples: Samples::Four, ..Pass::default() }, &list.draws());
    assert!(frame.depths().iter().all(|&nearness| nearness >= 0.0) && model.area() >= 0.0);
}

fn textured_obj() -> Folder {
    let folder = Folder::new();
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", mtl::SQUARE));
    folder.write("a.mtl", "newmtl m\nmap_Kd a.tga").write("a.tga", flag());
    folder
}

#[test]
fn obj() {
    let varied = "mtllib a.mtl\nv 2 0 0 1 0 0\nv 2 1 0\nv 1 1 0.5\nv 1 2 0\nv 0 2 0 1\nv 0 0 0\nvt 0.5 1\nvn 0 0 1\n\
        usemtl m\ns 1\nf 1 2 3 4 5 6\nf 1/1/1 2//1 -1/-1\ns off\nf 6 5 4 3 2 1 6\ng two\nl 1 2 3\np 4 5\n";
    fuzz(&textured_obj(), "a.obj", "a.obj", &[varied, mtl::SQUARE, "v 0 0 0\nvn 0 1 0\n"].map(Vec::from));
}

#[test]
fn mtl() {
    let library = "newmtl m\nKd 1 0.5 0\nKs 1\nNs 9\nd 0.5\nTr 0\nmap_Kd -s 2 2 -o 1 -clamp on a.tga\nnewmtl n\nmap_d a.tga\n";
    fuzz(&textured_obj(), "a.obj", "a.mtl", &[library.into()]);
}

#[test]
fn pictures() {
    let formats = [
        ImageFormat::Png,
        ImageFormat::Jpeg,
        ImageFormat::Bmp,
        ImageFormat::Tga,
        ImageFormat::Gif,
        ImageFormat::Tiff,
        ImageFormat::WebP,
    ];
    let mut samples = formats.map(|format| quarters([RED, GREEN, BLUE, WHITE], format)).to_vec();
    samples.push(files::XPM.into());
    samples.push("!XPM42\n2 2 2 2 c\n.. #ff000080\n.x s a g4 light grey\n...x\n.x..\n".into());
    fuzz(&textured_obj(), "a.obj", "a.tga", &samples);
}

#[test]
fn stl() {
    fuzz(
        &Folder::new(),
        "a.stl",
        "a.stl",
        &[stl::TEXT.repeat(2).into(), stl::binary(b"solid ", 3, &[stl::FACET; 3])],
    );
}

#[test]
fn ply() {
    let properties =
        ["nx", "ny", "nz", "red", "green", "blue", "s", "t"].map(|name| format!("property float {name}\n"));
    let varied = ply::quad(&properties.concat(), "0 0 1 1 0.5 0 0 1");
    let more = "property list uchar float texcoord\nelement edge 1\nproperty int vertex1\nproperty int vertex2\n\
        element tristrips 1\nproperty list int int vertex_indices\nend_header";
    let painted =
        varied.replace("end_header", more).replace("4 0 1 2 3\n", "4 0 1 2 3 2 0 1\n0 1\n5 0 1 2 -1 3\n");
    fuzz(
        &Folder::new(),
        "a.ply",
        "a.ply",
        &[varied.into(), painted.into(), ply::binary("little"), ply::binary("big")],
    );
}

#[test]
fn gltf() {
    let sample = gltf::Sample::textured(&flag()).skinned().morphed();
    fuzz(
        &Folder::new(),
        "a.glb",
        "a.glb",
        &[sample.text().into(), sample.glb(), gltf::Sample::square().text().into()],
    );
}
