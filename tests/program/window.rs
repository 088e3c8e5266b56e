//! The real window. These need Xvfb, so they run only with `cargo test -- --ignored`.

use std::ops::Range;
use std::time::Duration;

use crate::support::*;
use crate::x11::*;

/// The colours of the chosen setting's name, of a changed one's, of a button, and of a slider's filled part.
const CHOSEN: [u8; 3] = [0x5a, 0xb8, 0xf0];
const CHANGED: [u8; 3] = [0xff, 0xc8, 0x57];
const BUTTON: [u8; 3] = [0x2e, 0x34, 0x41];
const SLIDER: [u8; 3] = [0, 92, 128];
/// Columns of the panel: the settings' names, their controls, and their numbers.
const NAMES: Range<i16> = 10..100;
const CONTROL: i16 = 130;
const NUMBER: i16 = 240;

/// The first row, from `top` down, that has about this colour in these columns.
fn find_row(desktop: &Desktop, colour: [u8; 3], columns: Range<i16>, top: i16) -> Option<i16> {
    let picture = desktop.picture();
    let is_it = |x: i16, y: i16| {
        picture[(x as u32, y as u32)].0.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= b / 8)
    };
    (top..picture.height() as i16).find(|&y| columns.clone().any(|x| is_it(x, y)))
}

/// Waits for something of this colour among the settings' names, and gives a row that is well inside it.
fn await_row(desktop: &Desktop, colour: [u8; 3], top: i16) -> i16 {
    eventually("the panel showed it", || find_row(desktop, colour, NAMES, top).is_some());
    find_row(desktop, colour, NAMES, top).unwrap() + 3
}

#[test]
#[ignore = "needs Xvfb"]
fn number_keys_switch_scenes_wasd_walks_and_escape_quits() {
    let mut desktop = Desktop::open(&Folder::new(), "");
    desktop.assert_changes("time", 0.005, || ());
    desktop.tap(' ');
    for key in ['2', '3', '5', '6', '1', '4'] {
        desktop.assert_changes("a number key", 0.05, || desktop.tap(key));
        assert_eq!(desktop.title(), format!("zview - {}", SCENES[key as usize - '1' as usize]));
    }
    for key in ['w', 's', 'a', 'd'].into_iter().chain(ARROWS) {
        desktop.assert_changes("a held key", 0.1, || desktop.hold(key, true));
        desktop.hold(key, false);
    }
    desktop.tap(ESCAPE);
    assert!(desktop.program.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_slider_changes_the_donut_and_only_a_text_field_takes_the_number_keys() {
    let desktop = Desktop::open(&Folder::new(), "donut");
    desktop.tap(' ');
    desktop.tap(']');
    let row = await_row(&desktop, CHOSEN, 0);
    desktop.assert_changes("the slider", 0.05, || desktop.drag((CONTROL, row), (CONTROL + 20, row)));
    desktop.drag((NUMBER, row), (NUMBER, row));
    desktop.assert_changes("typing a radius", 0.05, || {
        ['4', ENTER].into_iter().for_each(|key| desktop.tap(key))
    });
    assert_eq!(desktop.title(), "zview - donut");
    desktop.drag((CONTROL, row), (CONTROL, row));
    desktop.tap('2');
    eventually("the key reached the scenes", || desktop.title() == "zview - cube");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_list_covers_the_panel_and_escape_closes_it_without_quitting() {
    let mut desktop = Desktop::open(&Folder::new(), "viewer --view depth");
    let views = await_row(&desktop, CHANGED, 0);
    // The list of views is about this long, and its own choice, which has that colour too, is near its top.
    let shows_sliders = |desktop: &Desktop| {
        find_row(desktop, SLIDER, 112..200, views + 66).is_some_and(|row| row < views + 150)
    };
    desktop.click((CONTROL, await_row(&desktop, BUTTON, views + 12) + 5));
    eventually("more settings were unfolded", || shows_sliders(&desktop));
    desktop.drag((CONTROL, views), (CONTROL, views));
    eventually("the list hid the sliders", || !shows_sliders(&desktop));
    desktop.tap(ESCAPE);
    eventually("the sliders came back", || shows_sliders(&desktop));
    assert_eq!(desktop.program.0.try_wait().unwrap(), None);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_briefest_clicks_count_and_the_buttons_that_scale_the_panel_stay_put() {
    let desktop = Desktop::open(&Folder::new(), "viewer --background ff0000");
    let panel_width = || desktop.picture().pixels().position(|pixel| pixel.0 == [255, 0, 0, 255]);
    eventually("the panel came", || panel_width() == Some(272));
    for width in [340, 408, 476, 544] {
        desktop.click((62, 20));
        eventually("the panel grew", || panel_width() == Some(width));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn v_goes_through_the_views_and_back_to_the_first() {
    let desktop = Desktop::open(&Folder::new(), "viewer --set animation=none");
    std::thread::sleep(Duration::from_millis(300));
    let first = desktop.scene();
    VIEWS
        .iter()
        .for_each(|view| desktop.assert_changes(&format!("leaving {view}"), 0.02, || desktop.tap('v')));
    assert!(desktop.scene() == first);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_open_button_lists_files_and_typing_there_is_no_command() {
    let folder = Folder::new();
    folder.write("q2.obj", TRIANGLE);
    let desktop = Desktop::open(&folder, "cube --set speed=0");
    desktop.assert_changes("the list", 0.02, || desktop.click((136, 20)));
    ['q', '2', ENTER].into_iter().for_each(|key| desktop.tap(key));
    eventually("the file opened", || desktop.title() == "zview - viewer - q2.obj");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_viewer_orbits_zooms_resets_and_browses() {
    let folder = Folder::new();
    folder.write("a.obj", TRIANGLE);
    folder.write("b.obj", "v 0 0 0\nv 2 0 0\nv 1 2 0\nv 1 1 2\nf 1 2 3\nf 1 2 4\n");
    let desktop = Desktop::open(&folder, "a.obj");
    eventually("the model came", || desktop.scene()[(400, 450)][0] > 100);
    let framed = desktop.scene();
    desktop.assert_changes("a drag", 0.02, || desktop.drag((700, 300), (850, 340)));
    desktop.assert_changes("the wheel", 0.005, || {
        [true, false].into_iter().for_each(|is_down| desktop.button(4, is_down))
    });
    desktop.tap('r');
    eventually("the camera was reset", || desktop.scene() == framed);
    desktop.assert_changes("the next file", 0.02, || desktop.tap('n'));
    assert_eq!(desktop.title(), "zview - viewer - b.obj");
}

#[test]
#[ignore = "needs Xvfb"]
fn colours_are_right_on_displays_of_16_24_and_30_bits_and_others_are_refused() {
    let folder = Folder::new();
    for depth in [30, 24, 16] {
        let desktop = Desktop::open_with_depth(&folder, "viewer --background e08020", depth);
        eventually(&format!("{depth} bits showed the background"), || {
            desktop
                .shown_at(1270, 10)
                .iter()
                .zip([0xe0, 0x80, 0x20])
                .all(|(shown, due)| shown.abs_diff(due) < 9)
        });
        assert!(desktop.property("_MOTIF_WM_HINTS").is_empty(), "it asks for no border");
    }
    let (_server, display) = start_server("-screen 0 640x480x16 -extension Composite");
    let mut command = folder.command("");
    command.env("DISPLAY", display);
    assert_refuses(command, 1, "16-bit colour");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_window_has_the_class_that_the_launcher_looks_for() {
    let desktop = Desktop::open(&Folder::new(), "");
    assert_eq!(desktop.property("WM_CLASS"), b"zview\0zview\0");
    assert!(include_str!("../../assets/desktop/zview.desktop").contains("\nStartupWMClass=zview\n"));
}
