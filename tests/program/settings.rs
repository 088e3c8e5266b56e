//! Every setting at both ends of its range, in every scene and view.

use rayon::prelude::*;

use crate::support::*;

/// The extreme values of each setting that `zview settings` lists, as `name=value`.
fn extremes(folder: &Folder, scene: &str) -> Vec<String> {
    let listing = String::from_utf8(folder.run(&format!("settings {scene}"))).unwrap();
    let mut assignments = Vec::new();
    for line in listing.lines().filter_map(|line| line.strip_prefix("  ")) {
        let (name, allowed) = (line.split_once('=').unwrap().0, line.rsplit_once(": ").unwrap().1);
        let values: Vec<&str> = match (allowed.split_once(" from "), allowed.strip_prefix("one of ")) {
            _ if name == "view" => Vec::new(),
            (Some((_, range)), _) => range.split(" to ").collect(),
            (_, Some(names)) => names.split(", ").collect(),
            _ if allowed.contains("RRGGBB") => vec!["000000", "ffffff"],
            _ => vec!["on", "off"],
        };
        assignments.extend(values.iter().map(|value| format!("{name}={value}")));
    }
    assignments
}

#[test]
fn every_setting_works_at_both_ends_in_every_scene_and_view() {
    let folder = Folder::new();
    for scene in SCENES {
        let assignments = extremes(&folder, scene);
        assert!(assignments.len() > 20, "{scene} lists its settings");
        assignments.par_iter().for_each(|assignment| {
            for view in VIEWS {
                let picture = folder
                    .picture(&format!("{scene} --size 45x31 --threads 1 --view {view} --set {assignment}"));
                assert_eq!(picture.dimensions(), (45, 31));
            }
        });
    }
}

#[test]
fn every_view_of_every_scene_is_its_own_and_fits_any_frame() {
    let folder = Folder::new();
    for scene in SCENES {
        let picture =
            |view: &str, size: &str| folder.picture(&format!("{scene} --view {view} --size {size}"));
        // The donut is already made of characters.
        let views = &VIEWS[..if scene == "donut" { 6 } else { 7 }];
        let pictures: Vec<_> = views.iter().map(|view| picture(view, "320x200")).collect();
        for (index, view) in views.iter().enumerate() {
            assert!(
                pictures[..index].iter().all(|other| difference(other, &pictures[index]) > 0.01),
                "{scene} in {view}"
            );
            assert_eq!(["1x1", "1x70", "700x1"].map(|size| picture(view, size).len()), [4, 280, 2800]);
        }
    }
}
