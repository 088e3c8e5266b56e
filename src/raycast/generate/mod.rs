//! Levels made from a seed.

mod city;
mod maze;

use super::{Plan, art};
use crate::raycast::atlas::Slot;

fn stock(plan: &mut Plan, name: &str) -> Slot {
    plan.texture(art::stock(name).expect("generators use stock pictures"))
}
