//! The commands that describe zview itself.

use std::path::Path;

use clap::CommandFactory;

use super::job;
use crate::app::cli::{Cli, Common};
use crate::app::failure::{Result, print};
use crate::app::studio::Controls;
use crate::scenes::{Scene, Setting};

pub fn settings(what: &Path, own_scene: Option<Box<dyn Scene>>) -> Result {
    let (mut scene, _) = job::open(what, &Common { seed: 1, ..Common::default() }, own_scene)?;
    let table = |settings: Vec<Setting>| -> String {
        let row = |Setting { name, help, value, .. }| {
            format!("  {:<24} {help}: {}\n", format!("{name}={value}"), value.allowed())
        };
        settings.into_iter().map(row).collect()
    };
    let (own, shared) = (table(scene.settings()), table(Controls::default().settings()));
    print(format!(
        "Settings of {}, with their defaults:\n{own}\nSettings of every scene:\n{shared}",
        scene.name()
    ))
}

pub fn completions(shell: clap_complete::Shell) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "zview", &mut script);
    print(script)
}

/// One page, with each command's options as a section of it.
pub fn manual() -> Result {
    let (mut page, command) = (Vec::new(), Cli::command());
    let render = |page: &mut Vec<u8>| -> std::io::Result<()> {
        let whole = clap_mangen::Man::new(command.clone());
        whole.render_title(page)?;
        whole.render_name_section(page)?;
        whole.render_synopsis_section(page)?;
        whole.render_options_section(page)?;
        for subcommand in command.get_subcommands() {
            // The drawing options are listed once, above.
            let own = subcommand.clone().disable_help_flag(true).mut_args(|arg| {
                let is_shared = arg.get_help_heading().is_some();
                arg.hide(is_shared)
            });
            let mut options = Vec::new();
            clap_mangen::Man::new(own).render_options_section(&mut options)?;
            let heading = format!(
                ".SH \"ZVIEW {}\"\n{}",
                subcommand.get_name().to_uppercase(),
                subcommand.get_about().unwrap_or_default()
            );
            page.extend(String::from_utf8_lossy(&options).replace(".SH OPTIONS", &heading).bytes());
        }
        page.extend(
            format!(".SH EXAMPLES\n.nf\n{}\n.fi\n", command.get_after_help().unwrap_or_default())
                .replace("Examples:\n", "")
                .bytes(),
        );
        Ok(())
    };
    render(&mut page).expect("memory can be written");
    print(page)
}
