//! The manual's recipes, run as they are written.

use std::os::unix::fs::{PermissionsExt, symlink};

use zview::glam::Vec3;

use crate::fixtures::*;
use crate::pty::Terminal;
use crate::support::*;

/// Runs each command under a heading in a terminal, and quits those that stay. Gives what each left there.
fn follow(heading: &str, folder: &Folder) -> Vec<String> {
    let recipe =
        include_str!("../../docs/recipes.md").split("\n## ").find(|part| part.starts_with(heading)).unwrap();
    std::fs::create_dir(folder.path("bin")).unwrap();
    symlink(PROGRAM, folder.path("bin/zview")).unwrap();
    // This stand-in runs the command here.
    folder.write("bin/ssh", "#!/bin/sh\nshift 2\nexec \"$@\"\n");
    std::fs::set_permissions(folder.path("bin/ssh"), PermissionsExt::from_mode(0o755)).unwrap();

    let blocks = recipe.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    let run = |line: &str| {
        let mut command = folder.shell(&format!("PATH=$PWD/bin:$PATH; {line}\necho \"ended with $?\""));
        command.env("ZVIEW_GRAPHICS", "off");
        let mut terminal = Terminal::start(command);
        let shows = |terminal: &Terminal, text| terminal.screen().contents().contains(text);
        eventually(line, || shows(&terminal, "ended with") || shows(&terminal, "H help"));
        if terminal.screen().alternate_screen() {
            terminal.send("\x03");
        }
        terminal.wait_for("ended with");
        assert!(shows(&terminal, "ended with 0"), "{line}: {}", terminal.screen().contents());
        terminal.screen().contents()
    };
    blocks.flat_map(str::lines).map(run).collect()
}

#[test]
fn a_game_asset_is_checked() {
    let folder = Folder::new();
    folder.write_crate("crate.gltf");
    folder.run("render cube --size 8x8 -o rust.png");
    assert!(follow("Check a game asset", &folder)[0].contains("1: lid"));
    let pictures = ["uvs.png", "roughness.png", "lid.png"].map(|name| open(&folder.path(name)));
    assert!(pictures.windows(2).all(|pair| difference(&pair[0], &pair[1]) > 0.01));
}

#[test]
fn parts_are_checked_before_printing() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("parts")).unwrap();
    for (name, side) in [("parts/bracket.stl", 20.0), ("parts/knob.stl", 5.0)] {
        folder.write(name, &stl(&cube(Vec3::ZERO, side), |_| Vec3::ZERO));
    }
    assert!(follow("Check parts before printing", &folder)[0].contains("volume     125\n"));
    assert!(open(&folder.path("parts.png")).width() > 500 && folder.path("cut.png").exists());
}

#[test]
fn a_scan_is_seen_from_afar() {
    let folder = Folder::new();
    let points = (0..2500).map(|point| format!("{} {} {} 20 70 20\n", point % 50, point % 7, point / 50));
    let header = "ply\nformat ascii 1.0\nelement vertex 2500\nproperty float x\nproperty float y\nproperty float z\n\
                  property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";
    folder.write("scan.ply", &(header.to_owned() + &points.collect::<String>()));
    let screens = follow("Look at a scan over SSH", &folder);
    assert!(screens[0].contains("points     2500") && screens[1].contains('▀'));
}

#[test]
fn maps_are_made_without_a_display() {
    let folder = Folder::new();
    folder.write_crate("crate.gltf");
    follow("Make depth and normal maps", &folder);
    assert_eq!(folder.path("maps").read_dir().unwrap().count(), 4 * 8);
    let (depths, ids) = (folder.depths("maps/depth007.pfm"), folder.ids("maps/ids007.png"));
    assert!(
        depths.width == 400
            && depths.values.iter().zip(ids.iter()).all(|(depth, &id)| depth.is_finite() == (id > 0))
    );
    assert!(String::from_utf8(folder.read("crate.json")).unwrap().contains("\"pane\""));
}
