//! Reading model files. Every input is made here.

#![cfg(feature = "import")]

mod compressed;
mod fbx;
mod files;
mod fuzz;
mod gltf;
mod las;
mod mtl;
mod named;
mod obj;
mod off;
mod parts;
mod physical;
mod ply;
mod stl;
mod support;
mod threemf;
mod xyz;
