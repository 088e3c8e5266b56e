//! Drawing one tile in one thread's cache. `worker` sends each cluster down one of the routes.

mod deferred;
mod fragments;
mod layers;
mod scene;
mod sheet;
mod solid;
mod stacks;
mod tile;
mod worker;

pub(super) use worker::Worker;
