//! Everything that runs on the GPU: `simulate` writes records, `draw` makes pictures of them, `probe` reads them back.

mod bindings;
pub(crate) mod census;
pub(crate) mod commands;
mod device;
pub(crate) mod draw;
mod encoding;
pub(crate) mod job;
mod order;
mod pipelines;
mod post;
pub(crate) mod probe;
pub(crate) mod simulate;
pub(crate) mod store;
pub(crate) mod uploads;

pub use device::Gpu;
