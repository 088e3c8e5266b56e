//! Levels made from a seed.

mod city;
mod maze;
