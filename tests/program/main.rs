//! The built program, as its users run it.

#![cfg(feature = "app")]

mod animation;
mod golden;
mod refusals;
mod render;
mod settings;
mod support;
#[cfg(unix)]
mod terminal;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;
