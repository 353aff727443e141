//! Shaders: snippets and the templates that they fill.

pub mod snippet;
