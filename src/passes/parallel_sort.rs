//! A round of the radix sort, for a GPU.

use super::Declaration;
use super::groups::SortBindings;
use super::templates::RADIX;

pub static PARALLEL_SORT: Declaration<SortBindings> =
    Declaration::new("parallel_sort", &[include_str!("parallel_sort.wgsl"), RADIX]);
