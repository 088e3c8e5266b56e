//! The rasterizer, through its public interface.

mod blending;
mod coverage;
mod culling;
mod library;
mod oracle;
mod order;
mod probe;
mod robustness;
mod sampling;
mod shading;
mod support;
