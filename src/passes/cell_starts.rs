//! Finds where each cell of the neighbour grid starts among the sorted keys.

use super::Declaration;
use super::binding::*;

use crate::shader::layout::shared;

pub static CELL_STARTS: Declaration<CellStartsBindings> =
    Declaration::new("cell_starts", &[include_str!("cell_starts.wgsl")]);

shared! {
    struct CellStartsParams {
        sorted_keys_at: u32,
        starts_at: u32,
    }
}

bindings! {
    struct CellStartsBindings {
        params: Uniform<CellStartsParams>,
        pool: Write<U32>,
    }
}
