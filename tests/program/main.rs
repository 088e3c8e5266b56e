//! The built program, as its users run it.

#![cfg(feature = "app")]

mod animation;
mod batch;
mod detail;
mod fixtures;
mod golden;
#[cfg(unix)]
mod graphics;
mod health;
mod lessons;
mod maps;
#[cfg(unix)]
mod materials;
mod outputs;
#[cfg(unix)]
mod pty;
#[cfg(unix)]
mod recipes;
mod refusals;
mod render;
mod scenes;
mod settings;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod soak;
mod support;
#[cfg(unix)]
mod teaching;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod tools;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;
