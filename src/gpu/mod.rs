//! The graphics device, and everything that runs on it.

mod adapters;
pub(crate) mod buffers;
pub(crate) mod commands;
pub(crate) mod context;
mod course;
mod device;
pub(crate) mod emitter_frame;
pub(crate) mod formats;
mod lists;
mod llvmpipe;
mod pipelines;
mod prepare;
pub(crate) mod probe;
pub(crate) mod render;
pub(crate) mod ribbon_mesh;
pub(crate) mod simulate;
mod spawn_batches;
pub(crate) mod statistics;
pub(crate) mod ticket;
pub(crate) mod uploads;

#[cfg(feature = "cli")]
pub(crate) use adapters::describe_adapters;
pub use device::{DevicePath, Gpu, GpuOptions};
pub(crate) use prepare::Preparation;
