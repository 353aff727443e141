//! Draws the window's floor grid.

use super::Declaration;
use super::binding::*;
use super::templates::{MATH, VIEW};

use crate::shader::abi::ViewUniforms;

pub static GRID: Declaration<GridBindings> = Declaration::new("grid", &[include_str!("grid.wgsl"), MATH, VIEW]);

bindings! {
    struct GridBindings {
        view: Uniform<ViewUniforms>,
    }
}
