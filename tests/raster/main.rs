//! The rasterizer, through its public interface.

mod animation;
mod blending;
mod coverage;
mod culling;
mod effects;
mod library;
mod oracle;
mod order;
mod physical;
mod probe;
mod robustness;
mod sampling;
mod shading;
mod support;
