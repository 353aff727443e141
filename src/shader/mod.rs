//! Turns an effect into WGSL: snippets, the shader keys that fill the templates, and the data that goes with them.

pub mod abi;
pub mod birth_values;
pub mod data;
mod fields;
pub mod layout;
mod link;
mod names;
pub mod output;
mod particle;
pub mod prune;
pub mod rows;
pub mod scene;
pub mod simulation;
pub mod snippet;
pub mod template;

pub use link::{LinkContext, SampledImage};
