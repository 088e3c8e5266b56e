//! The `zview` program.

fn main() -> std::process::ExitCode {
    zview::app::main()
}
