//! Levels as the first release and its manual had them. People have stored such files, so these never change.

use zview::glam::IVec2;

use super::*;

#[test]
fn the_releases_levels_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let copy = |from: &str, to: &str| std::fs::copy(sample(from), folder.path().join(to)).unwrap();
    for picture in ["halves", "north", "south", "west", "east"] {
        copy("halves.xpm", &format!("{picture}.xpm"));
    }
    copy("flag.obj", "flag.obj");
    copy("flag.obj", "my bunny.obj");
    let levels = [
        ("release/castle.txt", (26, 19), (7, 8), 2, 206),
        ("release/room.txt", (9, 5), (2, 2), 0, 27),
        ("release/legend.txt", (3, 3), (1, 2), 1, 6),
        ("release/manual.cub", (5, 3), (2, 1), 0, 12),
        ("everything.txt", (12, 6), (1, 2), 3, 38),
        ("small.cub", (10, 5), (4, 2), 0, 25),
    ];
    for (name, size, start, models, walls) in levels {
        let file = Path::new(name).file_name().unwrap().to_str().unwrap();
        copy(name, file);
        let Loaded { value, warnings, .. } =
            load_level(&folder.path().join(file), &Progress::default()).unwrap();
        assert_eq!(warnings, [""; 0]);
        let level = &value.level;
        assert_eq!(
            (level.size(), level.start().position.as_ivec2()),
            (IVec2::from(size), IVec2::from(start)),
            "{name}"
        );
        let middles =
            (0..size.0 * size.1).map(|index| IVec2::new(index % size.0, index / size.0).as_vec2() + 0.5);
        let blocks = middles.filter(|&middle| level.distance(middle, Vec2::X) == Some(0.0)).count();
        assert_eq!((value.stands.len(), blocks), (models, walls), "{name}");

        let mut scene = Raycaster::new(value, 0);
        scene.update(&walking(0.0, 1.0), 0.1);
        assert!(distance_ahead(&picture(&mut scene, "")).is_finite(), "{name}");
        assert_eq!(scene.readout(), [""; 0], "{name} is no game");
    }
}
