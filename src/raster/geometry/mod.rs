//! Finding which clusters may show, and where on the screen, with as little work on vertices as can be.

mod bin;
mod boxes;
mod clip;
mod detail;
mod instance;
mod walk;

pub(super) use bin::{Bins, Pieces};
pub(super) use detail::Scope;
pub(super) use instance::{Instance, Shown};
pub(super) use walk::{Contents, Entry, Walk};
