//! The `zview` program.

#[cfg(target_os = "linux")]
mod allocator;

fn main() -> std::process::ExitCode {
    zview::app::main()
}
