//! Overdraw, and one pixel's fragments.

use zview::frame::{Probe, Source};
use zview::{Colour, Draw, Frame};

use crate::support::*;

#[test]
fn every_fragment_is_counted_and_listed_in_order_with_its_fate() {
    let mut frame = Frame::new(70, 1);
    let (probe, shader) = (Probe::new(70, 1, Some((66, 0))), Plain::in_pixels(&frame));
    frame.probe = Some(probe.clone());
    let layers = [(60.0, 20.0, RED), (62.0, 30.0, GREEN), (65.0, 10.0, BLUE)];
    let meshes = layers.map(|(left, z, colour)| rectangle([left, 0.0, 68.0, 1.0], z, colour));
    let mut frame = drawn(frame, &flat_pass(), &meshes.each_ref().map(|mesh| Draw::new(mesh, &shader)));
    frame.set_pixel(66, 0, Colour::WHITE, 1.0);

    assert_eq!(probe.counts().skip(59).collect::<Vec<_>>(), [0, 1, 1, 2, 2, 2, 3, 4, 3, 0, 0]);
    let listed: Vec<_> = (probe.fragments().iter())
        .map(|f| (f.source, f.colour.to_rgba8(), frame.depth_scale.distance(f.nearness).round(), f.won))
        .collect();
    let expected = [
        (Source::Triangle, RED, 20.0, true),
        (Source::Triangle, GREEN, 30.0, false),
        (Source::Triangle, BLUE, 10.0, true),
        (Source::Point, [255; 4], 99.0, false),
    ];
    assert_eq!(listed, expected);
}
