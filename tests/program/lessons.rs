//! What each lesson says is true of its picture.

use image::RgbaImage;
use zview::glam::{Vec2, Vec3, vec3};
use zview::{Bounds, Camera};

use crate::support::*;

const STRIPE: [u8; 4] = [0xf0, 0x20, 0x3c, 255];

struct Lesson(Folder, u32);

fn lesson(number: u32) -> Lesson {
    Lesson(Folder::new(), number)
}

impl Lesson {
    fn picture(&self, options: &str) -> RgbaImage {
        self.0.picture(&format!("--lesson {} {options}", self.1))
    }

    fn distances(&self, options: &str) -> Distances {
        self.0.distances(&format!("render --lesson {} {options}", self.1))
    }

    fn count(&self, options: &str, is_counted: impl Fn([u8; 4]) -> bool) -> usize {
        self.picture(options).pixels().filter(|pixel| is_counted(pixel.0)).count()
    }

    /// The picture as characters, with the readout and the lesson's words below it.
    fn text(&self, options: &str) -> String {
        String::from_utf8(self.0.run(&format!("render --lesson {} {options} --format txt -o -", self.1)))
            .unwrap()
    }
}

/// The numbers in the first line that has these words.
#[track_caller]
fn figures(text: &str, words: &str) -> Vec<f32> {
    let line = text.lines().find(|line| line.contains(words)).expect(text);
    line.split([' ', ',', ':']).filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn no_order_of_faces_that_cross_is_right_without_the_depth_test() {
    let lesson = lesson(1);
    let right = lesson.distances("--set depth-test=on");
    let wrong = |options| lesson.distances(options).farther_than(&right);
    let painted = wrong("");
    assert!(painted > 3000 && wrong("--set order=given") > 3000 && wrong("--set order=near-to-far") > 3000);
    let striped = |options| lesson.count(options, |pixel| pixel == STRIPE);
    assert!((painted / 4..painted / 2).contains(&striped("")));
    assert_eq!(striped("--set depth-test=on"), 0);
}

#[test]
fn a_pixel_keeps_the_distance_of_its_nearest_fragment_and_shows_it_as_a_number() {
    let lesson = lesson(2);
    let text = lesson.text("--depth a.pfm");
    let &[x, y, 2.0] = &figures(&text, "Pixel ")[..] else { panic!("{text}") };
    let (kept, hidden) = (figures(&text, "< empty, shows")[2], figures(&text, "> stored"));
    assert!(hidden[2] > kept && hidden[3] == kept, "{text}");
    assert!((lesson.distances("--format txt -o a.txt").at(x as usize, y as usize) - kept).abs() < 1e-3);

    let [numbered, bare] = ["", "--set numbers=off"].map(|options| lesson.picture(options));
    let distances = lesson.distances("");
    let has_number = |&index: &usize| {
        let [x, y] = [index % distances.width, index / distances.width].map(|place| 42 * place as u32);
        (4..38).any(|across| {
            numbered.get_pixel_checked(x + across, y + 21) != bare.get_pixel_checked(x + across, y + 21)
        })
    };
    assert_eq!((0..distances.values.len()).filter(has_number).collect::<Vec<_>>(), distances.drawn());
}

#[test]
fn near_to_far_gives_the_same_depths_with_fewer_writes() {
    let (lesson, reversed) = (lesson(3), "--set order=near-to-far");
    assert!(lesson.distances("") == lesson.distances(reversed));
    let writes = |options| figures(&lesson.text(options), "writes, or")[1];
    assert!(writes("") > 1.25 && writes(reversed) < 1.05);
    let striped = |options| lesson.count(options, |pixel| pixel == STRIPE);
    assert!(striped("") > 5 * striped(reversed).max(1000));
}

#[test]
fn along_a_scanline_one_over_z_is_straight_and_z_is_not() {
    let lesson = lesson(4);
    let (distances, picture) = (lesson.distances(""), lesson.picture(""));
    let row = (0.32 * distances.height() as f32) as usize;
    let [left, middle, right] = [450, 675, 900].map(|x| distances.at(x, row));
    assert!((1.0 / left + 1.0 / right - 2.0 / middle).abs() < 1e-4);
    assert!(left + right > 2.2 * middle);

    let sag = |colour: [u8; 4]| {
        let height = |x| (0..picture.height()).rev().find(|&y| picture[(x, y)].0 == colour).unwrap() as i32;
        (height(450) + height(900) - 2 * height(675)).abs()
    };
    assert!(sag([0x8a, 0xf0, 0x7a, 255]) <= 2 && sag([0xff, 0x8a, 0xd0, 255]) > 20);
}

#[test]
fn stepping_z_puts_faces_too_far_away_except_in_parallel_projection() {
    let lesson = lesson(5);
    let (stepped, right) = (lesson.distances(""), lesson.distances("--set interpolate=1/z"));
    assert!(stepped.farther_than(&right) > right.drawn().len() / 2 && right.farther_than(&stepped) == 0);
    let striped = |options| lesson.count(options, |pixel| pixel == STRIPE);
    assert!(striped("") > 1000);
    assert_eq!([striped("--set interpolate=1/z"), striped("--set parallel=on")], [0, 0]);
}

#[test]
fn affine_checks_go_evenly_across_the_screen_and_correct_ones_along_the_face() {
    let lesson = lesson(6);
    let size = Vec2::new(1280.0, lesson.distances("").height() as f32);
    let camera = Camera { fov: 62.0, ..Camera::new(vec3(1.5, 1.5, 2.7), vec3(0.0, -0.25, 0.0)) };
    let matrix =
        camera.view(size.x / size.y, Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE }).clip_from_world();
    let on_face = |uv: Vec2| {
        (matrix.project_point3((uv * 2.0 - 1.0).extend(1.0)).truncate() * Vec2::new(0.5, -0.5) + 0.5) * size
    };
    let on_screen = |uv: Vec2| {
        let [start, corner, end] =
            [Vec2::ZERO, if uv.x > uv.y { Vec2::X } else { Vec2::Y }, Vec2::ONE].map(on_face);
        start + (corner - start) * uv.max_element() + (end - corner) * uv.min_element()
    };
    let checks_in_place = |options: &str, place: &dyn Fn(Vec2) -> Vec2| {
        let picture = lesson.picture(options);
        let is_in_place = |check: &u32| {
            let pixel = place((Vec2::new((check % 8) as f32, (check / 8) as f32) + 0.5) / 8.0);
            (picture[(pixel.x as u32, pixel.y as u32)][0] > 110) == ((check % 8 + check / 8) % 2 == 1)
        };
        (0..64).filter(is_in_place).count()
    };
    assert_eq!(
        [checks_in_place("", &on_screen), checks_in_place("--set texture=perspective", &on_face)],
        [64; 2]
    );
    assert!(checks_in_place("", &on_face) < 48);
}

#[test]
fn few_bits_lose_the_decal_until_the_near_plane_moves_out() {
    let lesson = lesson(7);
    let blue = |options| lesson.count(options, |[red, _, blue, _]| red < 40 && blue > 70) as f32;
    let whole = blue("--set depth-bits=all");
    assert!(blue("") < 0.6 * whole && blue("--set far=20") < 0.6 * whole && blue("") > 0.1 * whole);
    assert!(blue("--set near=0.1") > 0.99 * whole);
}

#[test]
fn the_near_plane_cuts_off_a_corner_and_the_cut_is_drawn() {
    let lesson = lesson(8);
    let (cut, whole) = (lesson.distances(""), lesson.distances("--set near=0.01"));
    assert!((5.0..5.01).contains(&cut.values.iter().copied().fold(f32::INFINITY, f32::min)));
    let too_near = whole.values.iter().filter(|&&distance| distance < 5.0).count();
    assert!(too_near > 10_000 && cut.farther_than(&whole).abs_diff(too_near) < 100);
    assert_eq!(cut.drawn().len(), whole.drawn().len(), "the inside shows through the hole");
    assert!(lesson.count("", |pixel| pixel == [0x5a, 0xf0, 0xff, 255]) > 1000);
}

fn frame(number: usize) -> String {
    format!("--time {}", number as f64 / 60.0)
}

#[test]
fn scanlines_fill_a_pixel_a_frame_between_their_end_values() {
    let lesson = lesson(9);
    let whole = lesson.distances("--set trace=off --set fill=tiled --msaa 1");
    for count in [1, 2, 58, whole.drawn().len()] {
        assert_eq!(lesson.distances(&frame(count - 1)).drawn(), whole.drawn()[..count]);
    }
    let (text, distances) = (lesson.text("--time 9"), lesson.distances("--time 9 --format txt -o a.txt"));
    let &[row, first, _] = &figures(&text, "Row ")[..] else { panic!("{text}") };
    let &[column, nearness] = &figures(&text, "Column ")[..] else { panic!("{text}") };
    let [start, here] = [first, column].map(|x| 1.0 / distances.at(x as usize, row as usize));
    let step = figures(&text, "Each pixel adds")[0];
    assert!(
        column > first
            && (here - nearness).abs() < 1e-4
            && (start + step * (column - first) - here).abs() < 3e-4
    );
}

#[test]
fn a_pixel_of_the_box_is_filled_when_none_of_its_weights_is_negative() {
    let (lesson, mut verdicts) = (lesson(10), [0; 2]);
    for step in 100..140 {
        let options = format!("--size 40x12 {}", frame(step));
        let (text, distances) =
            (lesson.text(&options), lesson.distances(&(options + " --format txt -o a.txt")));
        let (pixel, weights) = (figures(&text, "Pixel "), figures(&text, "   B "));
        let is_filled = distances.at(pixel[0] as usize, pixel[1] as usize).is_finite();
        assert_eq!(is_filled, weights.iter().all(|weight| weight.is_sign_positive()), "{text}");
        assert!(
            (weights.iter().sum::<f32>() - 1.0).abs() < 0.02 && text.contains("is inside\n") == is_filled
        );
        verdicts[usize::from(is_filled)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 5));
}

#[test]
fn culling_back_faces_halves_the_fragments_and_changes_no_pixel() {
    let lesson = lesson(11);
    let bare =
        |cull: &str| lesson.picture(&format!("--cull {cull} --msaa 1 --set x-ray=off --set counts=off"));
    assert!(
        difference(&bare("back"), &bare("none")) < 1e-5 && difference(&bare("back"), &bare("front")) > 0.05
    );
    let (culled, all) = (lesson.text(""), lesson.text("--cull none"));
    assert_eq!([&culled, &all].map(|text| figures(text, "face away")), [[12.0, 6.0, 6.0], [12.0, 6.0, 0.0]]);
    assert_eq!(2.0 * figures(&culled, "fragments for")[0], figures(&all, "fragments for")[0]);
    assert!(lesson.count("", |pixel| pixel == [0x10, 0x30, 0x6a, 255]) > 300, "hidden edges show through");
}

#[test]
fn unshared_corners_open_cracks_and_shared_ones_none() {
    let cracks = |options: &str| {
        let distances = lesson(12).distances(options);
        let is_drawn = |x, y| distances.at(x, y).is_finite();
        let is_crack = |&index: &usize| {
            let (x, y) = (index % distances.width + 1, index / distances.width);
            !is_drawn(x, y) && is_drawn(x + 1, y) && (0..y).any(|above| is_drawn(x, above))
        };
        distances.drawn().into_iter().filter(is_crack).count()
    };
    assert!(cracks("") > 10);
    assert_eq!(cracks("--set unshared=off"), 0);
}

#[test]
fn a_wall_is_as_tall_as_one_over_its_distance_along_the_view_axis() {
    let lesson = lesson(13);
    let wall = |options: &str| {
        let options = format!("--size 300x100 {options}");
        let (text, distances) =
            (lesson.text(&options), lesson.distances(&(options + " --format txt -o a.txt")));
        let column = figures(&text, "The ray of column")[0] as usize;
        let distance = distances.at(column, 100);
        let height = (0..200).filter(|&row| distances.at(column, row) == distance).count() as f32;
        assert!((height - figures(&text, "Height:").last().unwrap()).abs() <= 2.0, "{height} in {text}");
        (text, height)
    };
    let ((text, height), (_, uncorrected)) = (wall(""), wall("--set fisheye=on"));
    let &[length, degrees, _] = &figures(&text, "Fisheye correction")[..] else { panic!("{text}") };
    assert!((height - 200.0 * 1.2 / (length * degrees.to_radians().cos())).abs() <= 2.0);
    assert!((uncorrected - 200.0 * 1.2 / length).abs() <= 2.0 && uncorrected < height - 4.0);
}

#[test]
fn samples_go_by_the_pixels_and_not_by_the_triangles() {
    let lesson = lesson(14);
    let counts = |options: &str| {
        let text = lesson.text(&format!("{options} --eye 0,2500,2000 --target 0,0,0")).replace(',', "");
        (figures(&text, "triangles in all")[0], figures(&text, "drawn and")[1])
    };
    let ((all, samples), (fewer, as_many)) = (counts("--size 200x50"), counts("--size 200x50 --set size=10"));
    assert!(all > 20.0 * fewer && samples < 4.0 * as_many, "{samples} and {as_many}");
    assert!(
        counts("--size 400x100").1 > 2.0 * samples
            && counts("--size 200x50 --set density=0.1").1 < samples / 2.0
    );
    let pink =
        |options| lesson.count(options, |[red, green, blue, _]| red.min(blue) > green.saturating_add(15));
    assert!(pink("--size 640x480") > 10_000 && pink("--size 640x480 --set tint=off") < 500);
    let [tinted, plain] =
        ["on", "off"].map(|tint| lesson.picture(&format!("--size 640x480 --set tint={tint}")));
    let is_leaf = |[_, green, blue, _]: [u8; 4]| green > blue.saturating_add(15);
    let exact = tinted.pixels().zip(plain.pixels()).filter(|(a, b)| a == b && is_leaf(a.0)).count();
    assert!(exact > 30_000, "{exact} pixels of leaves are exact");
}

#[test]
fn a_lesson_fits_any_frame_and_is_the_same_as_its_settings() {
    let folder = Folder::new();
    let manual = include_str!("../../docs/lessons.md");
    for number in 1..=LESSONS {
        for (size, bytes) in [("1x1", 4), ("300x2", 2400), ("400x300", 480_000)] {
            assert_eq!(lesson(number).picture(&format!("--size {size}")).len(), bytes);
        }
        let text = lesson(number).text("");
        let title = text.split_once(&format!("{number} of {LESSONS}: ")).unwrap().1.lines().next().unwrap();
        assert!(manual.contains(&format!("| {number} | {title} |")) && text.contains("Try: "), "{title}");
    }
    let size = format!("1280x{}", lesson(7).distances("").height());
    let settings = "--set decal=on --set depth-bits=16 --cull back --eye 4.8,3.6,6.9 --target 0,-0.1,0";
    let plain = folder.picture(&format!("cube {settings} --fov 24 --size {size}"));
    assert!(lesson(7).picture("").starts_with(&plain));
}
