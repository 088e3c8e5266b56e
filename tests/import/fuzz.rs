//! Damages sound files at random, and draws what loads. Any outcome will do but a panic, a hang or an unsafe message.
//!
//! `ZVIEW_FUZZ_SECONDS=600 cargo test --test import fuzz` runs each test for that long, from new seeds.
//! On Linux, memory is capped. Passing the cap aborts, which leaves the damaged file in its temporary folder.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant, SystemTime};

use image::ImageFormat;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use zview::glam::DAffine3;
use zview::import::load_environment;
use zview::model::Pose;
use zview::stock::Shading;
use zview::{Camera, DrawList, Frame, Pass, Renderer, Samples, Style};

use crate::support::*;
use crate::{compressed, fbx, files, gltf, las, mtl, off, physical, ply, stl, threemf, xyz};

const QUICK_ROUNDS: u64 = 1000;
/// Room for the largest picture that a header may claim, beside the other tests.
#[cfg(target_os = "linux")]
const MOST_MEMORY: u64 = 4 << 30;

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
    fuzz_within(folder, model, damaged, samples, <[u8]>::to_vec);
}

/// The same for a model that names no other file.
fn fuzz_alone(model: &str, samples: &[Vec<u8>]) {
    fuzz(&Folder::new(), model, model, samples);
}

/// The same for a file that `wrap` makes of a sample, since a checksum would stop any damage to the whole.
fn fuzz_within(
    folder: &Folder,
    model: &str,
    damaged: &str,
    samples: &[Vec<u8>],
    wrap: impl Fn(&[u8]) -> Vec<u8>,
) {
    for sample in samples {
        clean(folder.write(damaged, wrap(sample)).load(model).unwrap());
    }
    for_each_mutation(samples, |bytes, seed| check(folder.write(damaged, wrap(bytes)), model, seed));
}

fn for_each_mutation(samples: &[Vec<u8>], try_out: impl Fn(&[u8], u64)) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let given = getrlimit(Resource::Data);
        let current = Some(given.current.unwrap_or(u64::MAX).min(MOST_MEMORY));
        setrlimit(Resource::Data, Rlimit { current, ..given }).unwrap();
    }
    let long =
        std::env::var("ZVIEW_FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let first = long.map_or(0, |_| SystemTime::UNIX_EPOCH.elapsed().unwrap().as_micros() as u64);
    let start = Instant::now();
    let seeds = (first..).take_while(|&seed| long.map_or(seed < QUICK_ROUNDS, |long| start.elapsed() < long));
    let mut rounds = 0;
    for seed in seeds {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut bytes = samples.choose(&mut rng).unwrap().clone();
        (0..rng.random_range(1..5)).for_each(|_| mutate(&mut bytes, &mut rng));
        let outcome = catch_unwind(AssertUnwindSafe(|| try_out(&bytes, seed)));
        assert!(outcome.is_ok(), "seed {seed}: b\"{}\"", bytes.escape_ascii());
        rounds += 1;
    }
    println!("{rounds} mutations");
}

fn check(folder: &Folder, model: &str, seed: u64) {
    let messages = match folder.load(model) {
        Ok(loaded) => {
            let bounds = loaded.value.bounds();
            assert!(
                bounds.min.is_finite() && bounds.max.is_finite() && loaded.value.origin.is_finite(),
                "{bounds:?}"
            );
            assert_ne!(loaded.value.counts().primitives(), 0);
            let pose = Pose::playing(&loaded.value, &loaded.value.rig.clips, 0.7 * (seed / 2 % 2) as f64);
            assert!(pose.counts().points == loaded.value.counts().points && loaded.value.area() >= 0.0);
            let shading = [Shading::Simple, Shading::Physical][seed as usize % 2];
            draw(pose, &Style { shading, ..Style::default() });
            let names = loaded.value.materials().iter().map(|material| material.name.clone());
            let names = names.chain(part_names(&loaded.value).into_iter().map(String::from));
            loaded.warnings.into_iter().chain(loaded.missing).chain(loaded.undefined).chain(names).collect()
        }
        Err(error) => vec![error.to_string()],
    };
    assert!(!messages.concat().contains(|c: char| c.is_control() || c == '\u{202e}'), "{messages:?}");
}

fn draw(pose: Pose, style: &Style) {
    let outline = pose.model().outline(Default::default());
    let mut list = DrawList::new(Camera::framing(&outline, 40.0, 1.0).view(1.0, outline.bounds));
    list.add_posed(pose, DAffine3::IDENTITY, style);
    let mut frame = Frame::new(40, 40);
    Renderer::new().render(&mut frame, &Pass { samples: Samples::Four, ..Pass::default() }, &list.draws());
    assert!(frame.depths().iter().all(|&nearness| nearness >= 0.0));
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
    let library = library.replace("Tr 0", "Tr 0\nKe 1 2 0\nPr 0.5\nPm 1\nbump -bm 2 a.tga\nmap_Pr a.tga");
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
    samples.extend([files::XPM.into(), compressed::ktx2()]);
    samples.push("!XPM42\n2 2 2 2 c\n.. #ff000080\n.x s a g4 light grey\n...x\n.x..\n".into());
    fuzz(&textured_obj(), "a.obj", "a.tga", &samples);
}

/// Blurring an environment is slow, so only a few of those that load are drawn.
#[test]
fn environments() {
    let (folder, model) = (Folder::new(), clean(gltf::Sample::square().load()));
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=1\n\n-Y 4 +X 8\n";
    let (plain, packed) =
        ([200, 90, 30, 129].repeat(8), [2, 2, 0, 8, 136, 200, 136, 90, 136, 30, 132, 129, 132, 255]);
    let samples = [&plain[..], &packed].map(|row| [&header[..], &row.repeat(4)].concat());
    let load = |bytes: &[u8]| load_environment(&folder.write("a.hdr", bytes).path("a.hdr"));
    assert!(samples.iter().all(|sample| load(sample).is_ok()));
    for_each_mutation(&samples, |bytes, seed| match load(bytes) {
        Ok(environment) if seed % 16 == 0 => {
            let environment = Some(environment.into());
            draw(Pose::rest(&model), &Style { shading: Shading::Physical, environment, ..Style::default() });
        }
        Ok(_) => {}
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    });
}

#[test]
fn stl() {
    fuzz_alone("a.stl", &[stl::TEXT.repeat(2).into(), stl::binary(b"solid ", 3, &[stl::FACET; 3])]);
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
    fuzz_alone("a.ply", &[varied.into(), painted.into(), ply::binary("little"), ply::binary("big")]);
}

#[test]
fn gltf() {
    let sample = gltf::Sample::textured(&flag()).skinned().morphed();
    fuzz_alone("a.glb", &[sample.text().into(), sample.glb(), gltf::Sample::square().text().into()]);
}

#[test]
fn gltf_in_motion() {
    let bent = physical::animated(
        gltf::Sample::square().skinned(),
        (1, "rotation"),
        "LINEAR",
        &[[0., 0., 0.6, 0.8]; 2],
    );
    let morphed =
        physical::animated(gltf::Sample::square().morphed(), (0, "weights"), "CUBICSPLINE", &[[0.5]; 6]);
    fuzz_alone("a.glb", &[bent.text().into(), morphed.text().into()]);
}

#[test]
fn draco_and_meshopt() {
    let meshopt = |version| compressed::meshopt("KHR_meshopt_compression", version);
    for sample in [compressed::draco(0), compressed::draco(10), meshopt(0), meshopt(1)] {
        let (folder, json) = (Folder::new(), sample.with_buffer(Some("a.bin")));
        fuzz(folder.write("a.bin", &sample.buffer), "a.gltf", "a.gltf", &[json.clone().into()]);
        fuzz(folder.write("a.gltf", json), "a.gltf", "a.bin", &[sample.buffer]);
    }
}

#[test]
fn threemf() {
    let square = threemf::square(
        "id='1' pid='10' pindex='0'",
        ["pid='8' p1='0' p2='1' p3='2'", "pid='9' p1='0' paint_color='44483'"],
    );
    let assembly = "<object id='2'><components><component objectid='1' transform='0 2 0 -1 0 0 0 0 1 5 0 3'/></components></object>";
    let (model, picture) =
        (threemf::model(&[threemf::PROPERTIES, &square, assembly].concat(), 2).into_bytes(), flag());
    let notes = threemf::PRUSA_NOTES.replace("NegativeVolume", "ModelPart").into_bytes();
    let settings = ("Metadata/Slic3r_PE.config", &b"; filament_colour = #FF0000;#00FF00"[..]);
    let pack = |model: &[u8], notes: &[u8]| {
        threemf::zip(&[
            (threemf::ROOT, model),
            ("3D/my flag.png", &picture),
            ("Metadata/Slic3r_PE_model.config", notes),
            settings,
        ])
    };
    fuzz_alone("a.3mf", &[pack(&model, &notes)]);
    fuzz_within(&Folder::new(), "a.3mf", "a.3mf", std::slice::from_ref(&model), |model| pack(model, b""));
    fuzz_within(&Folder::new(), "a.3mf", "a.3mf", &[notes], |notes| pack(&model, notes));
}

#[test]
fn off() {
    fuzz_alone("a.off", &[off::SQUARE.replace("2 3", "2 3 1 0 0 0.5").into(), off::VARIED.into()]);
}

#[test]
fn xyz() {
    fuzz_alone("a.xyz", &[xyz::NAMED, xyz::PTS, "0;0;0,5;0,6;0;0,8\n1;2;3;0;0;1\n"].map(Vec::from));
}

#[test]
fn las() {
    let samples = [(3, false), (3, true), (5, true), (6, true), (10, true)]
        .map(|(format, is_compressed)| las::file(format, is_compressed, 300));
    fuzz_alone("a.laz", &samples);
}

#[test]
fn fbx() {
    fuzz_alone("a.fbx", &fbx::Scene::varied().files());
}

#[test]
fn gltf_materials() {
    let mut sample = gltf::Sample::textured(&flag());
    let map = serde_json::json!({"index": 0, "scale": 2, "extensions": {
        "KHR_texture_transform": {"offset": [1, 2], "rotation": 1, "scale": [2, 3], "texCoord": 0}}});
    sample.json["materials"][0] = serde_json::json!({
        "pbrMetallicRoughness": {"baseColorTexture": map, "metallicFactor": 0, "roughnessFactor": 0.5},
        "normalTexture": map, "occlusionTexture": map, "emissiveTexture": map, "emissiveFactor": [1, 0, 1],
        "alphaMode": "MASK", "alphaCutoff": 0.5,
        "extensions": {
            "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0},
            "KHR_materials_emissive_strength": {"emissiveStrength": 2},
            "KHR_materials_ior": {"ior": 2},
            "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 1},
            "KHR_materials_specular": {"specularFactor": 1, "specularColorFactor": [1, 2, 1]},
            "KHR_materials_transmission": {"transmissionFactor": 1},
            "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0, 1]},
        },
    });
    fuzz_alone("a.gltf", &[sample.text().into()]);
}
