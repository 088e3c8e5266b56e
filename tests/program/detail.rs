//! Point clouds in the viewer, and the forest.

use std::fmt::Write;

use image::RgbaImage;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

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
fn what_has_no_such_values_keeps_its_own_colours() {
    let folder = Folder::new();
    folder.write("mesh.obj", "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n");
    let mesh = |options| folder.picture(&format!("mesh.obj --size 160x120 {options}"));
    for options in ["--set colour-by=height", "--set colour-by=intensity", "--set eye-dome=on"] {
        assert!(mesh(options) == mesh(""), "{options}");
    }
    folder.write("cloud.xyz", "0 0 0 255 0 0\n1 0 0 0 255 0\n0 1 1 0 0 255\n");
    let [file, intensity] = ["file", "intensity"]
        .map(|by| folder.picture(&format!("cloud.xyz --size 400x400 --set colour-by={by}")));
    let above_legend = ..4 * 400 * 350;
    assert!(file.as_raw()[above_legend] == intensity.as_raw()[above_legend] && file != intensity);
}

#[test]
fn a_sampled_cloud_has_no_holes() {
    let (folder, mut random) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut anywhere = || random.random_range(-1.0..1.0f32);
    let points: String = (0..300_000).map(|_| format!("{:.4} 0 {:.4}\n", anywhere(), anywhere())).collect();
    folder.write("cloud.xyz", &points);
    for size in [50, 60, 70, 85, 100] {
        let view = format!("--up y --eye 0.3,1.7,0.4 --target 0,0,0 --size {size}x{size} --background none");
        let picture = folder.picture(&format!("cloud.xyz {view} --fov 35 --set sampling=on"));
        assert_eq!(picture.pixels().filter(|pixel| pixel[3] < 255).count(), 0, "at {size}");
    }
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

#[test]
fn the_light_has_no_seam_where_two_plots_meet() {
    // The eye is on a border and looks along it, so the border runs down the middle of the picture.
    let picture =
        Folder::new().picture("forest --size 320x180 --eye -16750,187,-5500 --target -16750,186.4,-5490");
    let step = |x: u32| {
        (0..180).map(|y| brightness(&picture, x - 1, y).abs_diff(brightness(&picture, x, y))).sum::<u32>()
    };
    let usual = (150..160).chain(161..171).map(step).sum::<u32>() / 20;
    assert!(2 * step(160) < 3 * usual, "{} against {usual}", step(160));
}

#[test]
fn a_far_target_leaves_the_nearest_trees_in_the_picture() {
    let nearest = |target: &str| {
        let folder = Folder::new();
        folder.run(&format!(
            "render forest --size 64x36 --eye -16750,0,-5500 --target {target} -o a.png --depth a.pfm"
        ));
        folder.floats("a.pfm").1.into_iter().fold(f32::INFINITY, f32::min)
    };
    let (near, far) = (nearest("-16740,174,-5490"), nearest("-6750,174,4500"));
    assert!(near < 10.0 && far < 10.0, "{near} and {far}");
}
