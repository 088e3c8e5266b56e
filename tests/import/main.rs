//! Reading model files. Every input is made here.

#![cfg(feature = "import")]

mod files;
mod fuzz;
mod gltf;
mod mtl;
mod named;
mod obj;
mod ply;
mod stl;
mod support;
