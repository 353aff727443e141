//! A whole sort of a few items.

use super::Declaration;
use super::groups::SortBindings;
use super::templates::RADIX;

pub static RANK_SORT: Declaration<SortBindings> =
    Declaration::new("rank_sort", &[include_str!("rank_sort.wgsl"), RADIX]);
