//! LAS and LAZ.

use std::io::Cursor;

use laz::{LazItemRecordBuilder, LazVlrBuilder};
use zview::Model;
use zview::glam::DVec3;

use crate::support::*;

const COUNT: usize = 250;
const CHUNK: u32 = 100;

/// Points 1 apart along x from 500,000, each with two extra bytes. The colour is red, of this strength.
pub fn file(format: u8, is_compressed: bool, red: u16) -> Vec<u8> {
    file_with(format, is_compressed, red, |_, _| ())
}

/// The same, once `change` has had each point and its number.
fn file_with(format: u8, is_compressed: bool, red: u16, change: fn(&mut [u8], usize)) -> Vec<u8> {
    let size = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67][usize::from(format)] + 2;
    let colour_at =
        [(2, 20), (3, 28), (5, 28), (7, 30), (8, 30), (10, 30)].into_iter().find(|entry| entry.0 == format);
    let point = |index: usize| {
        let mut point = vec![0; size];
        put(&mut point, 0, &(100 * index as i32).to_le_bytes());
        put(&mut point, 8, &(index as i32 % 2 * -300).to_le_bytes());
        put(&mut point, 12, &(index as u16).to_le_bytes());
        colour_at.inspect(|&(_, at)| put(&mut point, at, &red.to_le_bytes()));
        change(&mut point, index);
        point
    };
    let points: Vec<u8> = (0..COUNT).flat_map(point).collect();
    let items = LazItemRecordBuilder::default_for_point_format_id(format, 2).unwrap();
    let (scheme, mut described) =
        (LazVlrBuilder::new(items).with_fixed_chunk_size(CHUNK).build(), Vec::new());
    scheme.write_to(&mut described).unwrap();
    let keys = [1u16, 1, 0, 1, 3076, 0, 1, 9002].map(u16::to_le_bytes).concat();

    let mut bytes = vec![0; if format < 6 { 227 } else { 375 }];
    let header_bytes = bytes.len() as u16;
    for (user, number, contents) in
        [("LASF_Projection", 34735u16, keys), ("laszip encoded", 22204, described)]
    {
        let mut head = [0; 54];
        put(&mut head, 2, user.as_bytes());
        put(&mut head, 18, &[number, contents.len() as u16].map(u16::to_le_bytes).concat());
        bytes.extend(head.into_iter().chain(contents));
    }
    let start = bytes.len() as u32;
    put(&mut bytes, 0, b"LASF");
    put(&mut bytes, 24, &[1, if format < 6 { 2 } else { 4 }]);
    put(&mut bytes, 94, &header_bytes.to_le_bytes());
    put(&mut bytes, 96, &[start, 2].map(u32::to_le_bytes).concat());
    put(&mut bytes, 104, &[format | u8::from(is_compressed) << 7, size as u8]);
    put(&mut bytes, if format < 6 { 107 } else { 247 }, &[COUNT as u8]);
    put(&mut bytes, 131, &[0.01, 0.01, 0.01, 5e5, 0.0, 0.0].map(f64::to_le_bytes).concat());
    if !is_compressed {
        return [bytes, points].concat();
    }
    let mut file = Cursor::new(bytes);
    file.set_position(start.into());
    laz::compress_buffer(&mut file, &points, scheme).unwrap();
    file.into_inner()
}

fn put(bytes: &mut [u8], at: usize, new: &[u8]) {
    bytes[at..at + new.len()].copy_from_slice(new);
}

fn corners(model: &Model) -> [DVec3; 2] {
    [model.bounds().min, model.bounds().max].map(|corner| corner.as_dvec3() + model.origin)
}

#[test]
fn every_point_format_is_read_with_and_without_compression() {
    for (format, is_compressed) in (0..=10).flat_map(|format| [(format, false), (format, true)]) {
        let model = load_clean("a.las", file(format, is_compressed, 65535));
        assert_eq!((counts(&model), model.unit), ([0, 0, COUNT], Some("ft")));
        assert!(model.parts().all(|(mesh, _)| mesh.has_intensities()));
        assert_eq!(corners(&model), [DVec3::new(5e5, 0.0, -3.0), DVec3::new(5e5 + 249.0, 0.0, 0.0)]);
    }
}

#[test]
fn colours_have_8_or_16_bits_and_black_throughout_is_none() {
    for (format, red, seen) in
        [(2, 255, RED), (3, 65535, RED), (7, 32896, [128, 0, 0, 255]), (8, 0, [204, 204, 204, 255])]
    {
        let model = load_clean("a.laz", file(format, true, red));
        assert_colour(&model, [(5e5 - model.origin.x) as f32, 0.0], seen);
    }
}

#[test]
fn a_file_that_is_cut_short_keeps_its_first_points() {
    for (format, is_compressed) in [(3, false), (3, true), (7, true)] {
        let whole = file(format, is_compressed, 255);
        let loaded = load("a.laz", &whole[..whole.len() - 40]);
        assert_warns(&loaded, &["of its 250 points"]);
        let count = counts(&loaded.value)[2];
        assert!(
            (200..COUNT).contains(&count) && corners(&loaded.value)[1].x == 5e5 + count as f64 - 1.0,
            "{count}"
        );
    }
}

#[test]
fn a_waveform_whose_offset_overflows_costs_at_most_the_rest_of_its_chunk() {
    let file = file_with(4, true, 0, |point, index| {
        put(point, 29, &(8 * (index as i64 - 240)).to_le_bytes());
        put(point, 37, &[8]);
    });
    assert!(counts(&load("a.laz", file).value)[2] >= 240);
}

#[test]
fn what_cannot_be_shown_is_refused_by_its_cause() {
    let changed = |at, new: &[u8]| {
        let mut bytes = file(3, true, 255);
        put(&mut bytes, at, new);
        bytes.truncate(bytes.len() - 30);
        bytes
    };
    assert_refused("a.laz", changed(107, &[0xff; 4]), "limit");
    assert_refused("a.laz", changed(107, &100_000_000u32.to_le_bytes()), "once unpacked");
    assert_refused("a.laz", changed(104, &[11]), "point format 11");
    assert_refused("a.laz", changed(105, &[37]), "compression");
    assert_refused("a.laz", changed(131, &f64::NAN.to_le_bytes()), "scale");
    assert_refused("a.las", "~Version Information\n", "well log");
}
