//! Lists an output's flagged items.

use super::Declaration;
use super::groups::CompactionBindings;
use super::templates::COMPACTION;

pub static COMPACT: Declaration<CompactionBindings> =
    Declaration::new("compact", &[include_str!("compact.wgsl"), COMPACTION]);
