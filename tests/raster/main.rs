//! The rasterizer, through its public interface.

mod blending;
mod coverage;
mod probe;
mod robustness;
mod shading;
mod support;
