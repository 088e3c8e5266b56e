//! Point clouds in the viewer, and the forest.

use std::fmt::Write;

use image::RgbaImage;

use crate::support::*;

/// A square of ground with a hill on it, as `cloud.pts`. Its points reflect more strongly toward +x.
fn write_cloud(folder: &Folder, side: usize, strays: &[&str]) {
    let mut text = format!("{}\n", side * side + strays.len());
    for point in 0..side * side {
        let [x, z] = [point % side, point / side].map(|step| step as f32 / side as f32 * 2.0 - 1.0);
        writeln!(text, "{x} {} {z} {}", 0.6 * (-8.0 * (x * x + z * z)).exp(), 500.0 + 400.0 * x).unwrap();
    }
    strays.iter().for_each(|stray| writeln!(text, "{stray} 0").unwrap());
    folder.write("cloud.pts", &text);
}

fn brightness(picture: &RgbaImage, x: u32, y: u32) -> u32 {
    picture.get_pixel(x, y).0[..3].iter().map(|&channel| u32::from(channel)).sum()
}

#[test]
fn a_bare_cloud_is_shaded_by_its_depths() {
    let folder = Folder::new();
    write_cloud(&folder, 150, &[]);
    let greys = |options: &str| {
        let picture =
            folder.picture(&format!("cloud.pts --up y --size 160x120 --msaa 1 --background none {options}"));
        picture
            .pixels()
            .filter(|pixel| pixel[3] > 0)
            .map(|pixel| pixel[0])
            .collect::<std::collections::BTreeSet<_>>()
            .len()
    };
    assert!(greys("") > 20 && greys("--set eye-dome=off") == 1);
}

#[test]
fn a_cloud_is_coloured_by_height_or_intensity_with_a_legend() {
    let folder = Folder::new();
    write_cloud(&folder, 150, &[]);
    let from_above =
        "cloud.pts --up y --size 400x400 --eye 0,4,0.01 --target 0,0,0 --set eye-dome=off --set colour-by";
    let [file, height, intensity] =
        ["file", "height", "intensity"].map(|by| folder.picture(&format!("{from_above}={by}")));
    assert!(brightness(&height, 200, 200) > brightness(&height, 90, 200) + 250);
    assert_eq!(brightness(&height, 90, 200), brightness(&height, 310, 200));
    assert!(brightness(&intensity, 310, 200) > brightness(&intensity, 90, 200) + 200);
    let has_legend = |picture: &RgbaImage| (0..400).any(|x| brightness(picture, x, 386) > 400);
    assert_eq!([&file, &height, &intensity].map(has_legend), [false, true, true]);
}

#[test]
fn stray_points_do_not_change_the_framing() {
    let folder = Folder::new();
    let [clean, strayed] = [&[][..], &["9000 0 0", "0 -400 0", "-70 50 3000"]].map(|strays| {
        write_cloud(&folder, 60, strays);
        folder.picture("cloud.pts --up y --size 160x120")
    });
    assert!(difference(&clean, &strayed) < 0.02);
}

#[test]
fn a_small_model_is_exact_unless_sampling_is_asked_for() {
    let folder = Folder::new();
    write_cloud(&folder, 300, &[]);
    let [auto, off, on] = ["auto", "off", "on"]
        .map(|when| folder.picture(&format!("cloud.pts --up y --size 40x30 --set sampling={when}")));
    assert!(auto == off && auto != on);
}

#[test]
fn every_seed_grows_another_forest_of_a_hundred_trillion_triangles() {
    let folder = Folder::new();
    let triangles = [1, 2, 77].map(|seed| {
        let text = folder
            .run(&format!("render forest --seed {seed} --set counts=on --size 100x20 --format txt -o -"));
        let text = String::from_utf8(text).unwrap().replace(',', "");
        text.lines()
            .find_map(|line| line.trim().strip_suffix(" triangles in all")?.parse::<u64>().ok())
            .expect(&text)
    });
    assert!(
        triangles.iter().all(|&count| count >= 10u64.pow(14)) && triangles[0] != triangles[1],
        "{triangles:?}"
    );
}

#[test]
fn the_forest_is_the_same_on_any_threads_and_does_not_jitter_far_from_its_middle() {
    let folder = Folder::new();
    // An eye in the ground is lifted to just above it. A tenth of a millimetre is below what an `f32` tells apart here.
    let picture = |x: f64, threads: u32| {
        folder.picture(&format!(
            "forest --size 160x90 --eye {x},-9,9000 --target {x},-9,9002 --threads {threads}"
        ))
    };
    let first = picture(9000.0, 1);
    assert!(first == picture(9000.0, 3));
    let [slight, more] = [9000.0001, 9000.1].map(|x| difference(&first, &picture(x, 2)));
    assert!(slight > 0.0 && slight < more / 4.0, "{slight} and {more}");
}
