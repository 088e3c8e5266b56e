//! GIFs and numbered files.

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;

use crate::support::*;

#[test]
fn a_gif_has_each_frame_at_the_right_speed() {
    let folder = Folder::new();
    folder.run("render cube --size 80x60 --frames 6 --fps 30 -o a.gif");
    let frames = GifDecoder::new(std::io::Cursor::new(folder.read("a.gif")))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    let lengths: Vec<_> =
        frames.iter().map(|frame| std::time::Duration::from(frame.delay()).as_millis()).collect();
    assert_eq!(lengths, [30, 40, 30, 30, 40, 30]);
    assert!(difference(frames[3].buffer(), &folder.picture("cube --size 80x60 --time 0.1")) < 0.05);
}

#[test]
fn a_range_of_frames_comes_out_as_it_does_in_the_whole() {
    for scene in SCENES {
        let (whole, part) = (Folder::new(), Folder::new());
        let command = format!("render {scene} --size 120x120 --frames 4 --fps 2 -o a.png");
        whole.run(&command);
        part.run(&format!("{command} --range 2-3"));
        assert_eq!(part.names(), ["a-0002.png", "a-0003.png"]);
        assert!(part.read("a-0003.png") == whole.read("a-0003.png"), "{scene}");
        assert!(part.read("a-0003.png") != part.read("a-0002.png"), "{scene} stands still");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_export_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("a.gif", "precious");
    let mut export = folder.command("render cube --size 64x64 --frames 1000000 -o a.gif").spawn().unwrap();
    eventually("the export began", || folder.names().len() == 2);
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", export.id())]).status().unwrap();
    assert_eq!(export.wait().unwrap().code(), Some(130));
    assert_eq!((folder.names(), folder.read("a.gif")), (vec!["a.gif".into()], b"precious".into()));
}
