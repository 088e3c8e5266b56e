//! The built program, as its users run it.

#![cfg(feature = "app")]

mod animation;
mod detail;
mod golden;
mod lessons;
#[cfg(unix)]
mod outputs;
#[cfg(unix)]
mod pty;
mod refusals;
mod render;
mod scenes;
mod settings;
#[cfg(unix)]
mod signals;
mod support;
#[cfg(unix)]
mod teaching;
#[cfg(unix)]
mod terminal;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;
