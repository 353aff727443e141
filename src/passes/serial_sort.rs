//! A round of the radix sort, for a driver that runs on a few cores.

use super::Declaration;
use super::groups::SortBindings;
use super::templates::RADIX;

pub static SERIAL_SORT: Declaration<SortBindings> =
    Declaration::new("serial_sort", &[include_str!("serial_sort.wgsl"), RADIX]);
