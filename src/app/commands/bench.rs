//! `zview bench`: frame times.

use std::time::Instant;

use super::job::Job;
use crate::app::cli::Bench;
use crate::app::failure::{Failure, Result, print};
use crate::scenes::Scene;

/// Untimed frames, in which memory is allocated and threads start.
const WARM_UP: u32 = 3;

pub fn bench(args: &Bench, own_scene: Option<Box<dyn Scene>>) -> Result {
    let paths = [args.output.as_deref(), args.depth.as_deref()];
    if paths[0].is_some_and(|path| path == "-") {
        return Err(Failure::usage("bench prints its times on standard output; give -o a file"));
    }
    let mut job = Job::new(&args.what, &args.common, paths, own_scene)?;
    let mut time_frame = |index: u32| {
        let start = Instant::now();
        job.draw(f64::from(index) / f64::from(args.frames));
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..WARM_UP).chain(0..args.frames).map(&mut time_frame).collect();
    let times = &mut times[WARM_UP as usize..];
    times.sort_by(f64::total_cmp);
    job.save(paths)?;

    let median = (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2.0;
    let (least, most, (width, height)) = (times[0], times[times.len() - 1], job.size);
    let (frames, threads, simd) = (args.frames, rayon::current_num_threads(), crate::lanes::level_name());
    if args.json {
        let report = serde_json::json!({
            "median_ms": median, "min_ms": least, "max_ms": most, "frames": frames, "width": width, "height": height,
            "threads": threads, "simd": simd, "primitives": job.studio.primitives(),
        });
        return print(format!("{report}\n"));
    }
    print(format!(
        "{median:.3} ms a frame ({:.0} fps): the median of {frames}, from {least:.3} to {most:.3}; \
         {width}x{height}, threads {threads}, {simd}\n",
        1e3 / median
    ))
}
