//! Pictures that have been looked at and found right. `ZVIEW_BLESS=1 cargo test` draws them anew.

use std::path::Path;

use crate::support::*;

const PICTURES: &[(&str, &str)] = &[
    ("donut", "donut --set major=8 --set minor=4 --set shading=lit --time 0.3"),
    ("cube", "cube --time 0.7"),
    ("cube-untested", "cube --time 0.7 --set depth-test=off --msaa 1"),
    ("pyramids", "pyramids --time 1"),
    ("pyramids-depth", "pyramids --time 1 --view split --set sides=7 --set parallel=on"),
    ("viewer", "viewer --set grid=on"),
    ("viewer-close", "viewer --eye 0.6,1.0,0.7 --fov 100 --set edges=on --set shading=simple"),
    (
        "viewer-effects",
        "viewer --time 3 --eye 1.5,1.8,2.2 --set shadows=on --set occlusion=on --set backdrop=on",
    ),
    ("raycaster", "raycaster"),
    ("city", "city --view colour"),
];

const LEVELS: &[&str] =
    if cfg!(target_arch = "x86_64") { &["avx512", "avx2", "sse4.2", "sse2"] } else { &[""] };

#[test]
fn every_instruction_set_and_thread_count_draws_the_golden_pictures() {
    let folder = Folder::new();
    for (name, arguments) in PICTURES {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/{name}.png"));
        let draw = |level: &str, threads: usize| {
            let mut command =
                folder.command(&format!("render {arguments} --size 320x200 --threads {threads} -o -"));
            decode(&succeeded(command.env("ZVIEW_SIMD", level).output().unwrap()))
        };
        if std::env::var_os("ZVIEW_BLESS").is_some() {
            draw("", 1).save(&path).unwrap();
        }
        for level in LEVELS {
            let alone = draw(level, 1);
            assert!(difference(&alone, &open(&path)) < 0.001, "{name} is wrong with {level}");
            for threads in [2, 7] {
                assert!(draw(level, threads) == alone, "{name} changes with {threads} threads and {level}");
            }
        }
    }
}
