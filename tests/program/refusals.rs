//! Bad input gets one clear line, and harms nothing.

use crate::support::*;

#[test]
fn bad_usage_names_the_option_and_the_way_out() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("dount", "donut"),
        ("donut --set mayor=3", "major"),
        ("donut --set major=777", "0 to 100"),
        ("donut --set major", "NAME=VALUE"),
        ("raycaster --set fov=nan", "fov must be a number"),
        ("raycaster --eye 1,1,1", "--set"),
        ("cube --size 0x10", "--size"),
        ("cube --size 99999x9", "16384"),
        ("cube --size 4x9000 --format txt", "8192 rows"),
        ("cube --eye 0,0,0", "--eye"),
        ("cube --msaa 2", "1, 4"),
        ("cube --view \x1b[2J", "wireframe"),
        ("cube --depth a.png", ".pfm"),
        ("cube --frames 4 --range 2-4", "--range"),
        ("--lesson 99", "a lesson from 1 to"),
        ("viewer --lesson 1", "pyramids"),
        ("cube --up z", "model"),
        ("viewer --up x", "y, z"),
        ("cube --texture a.png", "model"),
    ] {
        assert_refuses(folder.command(&format!("render {arguments} -o a.png")), 2, cause);
    }
    assert_refuses(folder.command("render cube -o a.abc"), 2, ".png");
    assert_refuses(folder.command("render cube --background none -o a.jpg"), 2, "transparent");
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_bad_environment_is_named() {
    let folder = Folder::new();
    assert_refuses(folder.command("--terminal"), 1, "zview render");
    assert_refuses(folder.command("render cube -o gone/a.png"), 1, "no folder gone");
    let mut command = folder.command("render cube -o a.png");
    command.env("ZVIEW_SIMD", "mmx");
    assert_refuses(command, 1, "ZVIEW_SIMD");
}

#[test]
fn a_failed_render_keeps_the_old_file_and_no_input_is_overwritten() {
    let folder = Folder::new();
    folder.write("old.png", "precious");
    assert_refuses(folder.command("render absent.obj -o old.png"), 1, "absent.obj");
    assert_eq!(folder.read("old.png"), b"precious");

    folder.write("level.txt", "###\n#E#\n###\n");
    assert_refuses(folder.command("render level.txt -o ./level.txt"), 1, "being drawn");
    folder.run("render cube --size 8x8 -o skin.png");
    folder.write_textured("a", "skin.png");
    assert_refuses(folder.command("render a.obj -o skin.png"), 1, "being drawn");
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_and_a_full_disk_are_told_plainly() {
    let folder = Folder::new();
    assert_refuses(folder.command(""), 1, "zview render");
    for name in ["a.png", "a.jpg", "a.gif", "a.txt"] {
        std::os::unix::fs::symlink("/dev/full", folder.path(name)).unwrap();
        assert_refuses(folder.command(&format!("render cube --size 64x64 -o {name}")), 1, "No space left");
    }
}
