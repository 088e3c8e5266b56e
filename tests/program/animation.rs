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
    for scene in SCENES.into_iter().chain(["viewer --set health=on", "viewer --set section=y --set cut=0.8"])
    {
        let (whole, part) = (Folder::new(), Folder::new());
        let command = format!("render {scene} --size 120x120 --frames 4 --fps 2 -o a.png");
        whole.run(&command);
        part.run(&format!("{command} --range 2-3"));
        assert_eq!(part.names(), ["a-0002.png", "a-0003.png"]);
        assert!(part.read("a-0003.png") == whole.read("a-0003.png"), "{scene}");
        assert!(part.read("a-0003.png") != part.read("a-0002.png"), "{scene} stands still");
    }
}

#[test]
fn every_frame_of_every_output_has_a_name_of_its_own() {
    for (outputs, names) in [
        ("--frames 2 --format png -o spin", &["spin-0000", "spin-0001"][..]),
        ("--frames 2 -o 100%done.png", &["100%done-0000.png", "100%done-0001.png"]),
        ("--frames 2 -o 5%-%d-%03d.png", &["5%-0-000.png", "5%-1-001.png"]),
        ("--frames 2 -o %dé%d.gif --depth %02d.pfm", &["%dé0.gif", "%dé1.gif", "00.pfm", "01.pfm"]),
        ("--frames 2 -o a.gif --depth 9%deep.pfm", &["9%deep-0000.pfm", "9%deep-0001.pfm", "a.gif"]),
        ("-o %04d.txt --depth %d.pfm", &["0.pfm", "0000.txt"]),
    ] {
        let folder = Folder::new();
        folder.run(&format!("render cube --size 16x16 {outputs}"));
        assert_eq!(folder.names(), names);
    }
    let folder = Folder::new();
    folder.run("bench cube --size 16x16 --frames 3 -o %d.png");
    assert_eq!(folder.names(), ["2.png"]);
}
