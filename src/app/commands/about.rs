//! The commands that describe zview itself.

use std::path::Path;

use clap::CommandFactory;

use super::job;
use crate::app::cli::{Cli, Common};
use crate::app::failure::{Result, print};
use crate::app::studio::Controls;
use crate::scenes::{Scene, Setting};

const MANUAL_OPENING: &str = r".SH SYNOPSIS
.nf
\fBzview\fR [\fIOPTIONS\fR] [\fIWHAT\fR...]
\fBzview render\fR [\fIOPTIONS\fR] \fIWHAT\fR... [\fB\-o\fR \fIFILE\fR]
\fBzview bench\fR [\fIOPTIONS\fR] \fIWHAT\fR
\fBzview info\fR [\fB\-\-json\fR] [\fB\-\-strict\fR] \fIFILE\fR...
\fBzview settings\fR \fIWHAT\fR
.fi
.SH DESCRIPTION
zview draws demos, 3D models and raycaster levels without a GPU. It opens a window, or uses the terminal
where there is no display. In either, 1 to 7 switch scenes, L opens the lessons, H lists the other keys, and Esc quits.
";

const MANUAL_CLOSING: &str = r".SH ENVIRONMENT
.TP
.B ZVIEW_SIMD
Caps the instruction set: avx512, avx2, sse4.2 or sse2.
.TP
.B COLORTERM
If it is truecolor, the terminal gets 24-bit colour rather than 256 shades.
.TP
.B ZVIEW_GRAPHICS
If it is off, the terminal gets half blocks even where it has kitty or sixel graphics.
.TP
.B NO_COLOR
If it is set, the terminal gets plain characters.
.SH EXIT STATUS
0 when done, 1 for a bad file or environment, 2 for bad usage, and 130 after a signal.
";

pub fn settings(what: &Path, mut own_scene: Option<Box<dyn Scene>>) -> Result {
    let mut scene = job::open(what, &Common { seed: 1, ..Common::default() }, &mut own_scene)?.scene;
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
        page.extend(MANUAL_OPENING.bytes());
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
        page.extend(MANUAL_CLOSING.bytes());
        Ok(())
    };
    render(&mut page).expect("memory can be written");
    print(page)
}
