//! Turns an effect into WGSL: snippets, the templates in `shaders/`, and the data that goes with them.

pub mod abi;
pub mod data;
mod fields;
mod link;
mod names;
pub mod output;
mod particle;
mod prune;
pub mod rows;
pub mod simulation;
pub mod snippet;
pub mod template;

pub use link::Workshop;
