//! `zview info`: what models hold, and whether they are sound.

use std::path::Path;

use super::batch::Batch;
use super::description::Description;
use crate::app::cli::Info;
use crate::app::failure::{Failure, Result, print, tell};
use crate::app::folders;
use crate::import::{Format, Loader, Progress, printable};

pub fn info(args: &Info) -> Result {
    let batch = Batch::new(&args.files, folders::expand(&args.files, None)?, args.json);
    let mut flawed = 0;
    let outcome = batch.run(|index, file| {
        let format = format_of(file)?;
        let loaded = Loader { progress: &Progress::default(), confine: args.confine }.model(file)?;
        loaded.warnings.iter().for_each(|warning| tell("warning", warning));
        let description = Description::new(&loaded, format);
        if let Some(objection) = description.objection().filter(|_| args.strict) {
            tell("error", &format!("{}: {objection}", file.display()));
            flawed += 1;
        }
        print(match (args.json, batch.is_many) {
            (true, _) => format!("{}\n", description.json(file)),
            (false, false) => description.text(),
            (false, true) => {
                let gap = if index > 0 { "\n" } else { "" };
                format!("{gap}{}\n{}", printable(&file.to_string_lossy()), description.text())
            }
        })
    });
    match outcome {
        Ok(()) | Err(Failure::Quiet(0)) if flawed > 0 => Err(Failure::Quiet(1)),
        outcome => outcome,
    }
}

fn format_of(file: &Path) -> Result<&'static Format> {
    let (name, extensions) = (file.display(), Format::all_extensions());
    let refusal = || Failure::usage(format!("info describes models ({extensions}), and {name} is not one"));
    Format::of(file).ok_or_else(refusal)
}
