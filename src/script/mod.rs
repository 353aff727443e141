//! Runs a Rhai script and gives the effect that it describes.

mod argument;
mod calls;
mod closure;
mod code;
mod draft;
mod engine;
mod flat;
mod guard;
mod keys;
mod lint;
mod lower;
mod math;
mod noise;
mod particle;
mod paths;
mod random;
mod reading;
pub mod reference;
mod run;
mod since;
mod sources;
pub mod syntax;
mod track;
mod values;
mod wording;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use engine::take_printed;

use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, ParamValue};
use crate::files::Files;

/// What an `update` closure can read of a particle, but for its attributes.
pub fn particle_fields() -> impl Iterator<Item = &'static str> {
    particle::FIELDS.iter().map(|field| field.name)
}

/// What came of running a script.
#[derive(Debug, Default)]
pub struct Ran {
    /// There even if setters were refused, so that errors in snippets and assets show with them. `None` if the
    /// script did not run to its end.
    pub effect: Option<Effect>,
    /// Errors first, each kind in the order of the script.
    pub diagnostics: Vec<Diagnostic>,
    pub printed: Vec<String>,
}

/// Runs the script at `path`. It stops soon after `cancel` is set.
pub fn run(files: &Files, path: &Path, cancel: &Arc<AtomicBool>) -> Ran {
    run_with(files, path, cancel, &BTreeMap::new())
}

/// Like [`run()`], but each `param` that is named in `overrides` has that value in place of the script's.
///
/// An override of another kind than the script's value is an error at that value. One that names no `param` is ignored,
/// since a save may have removed it.
pub fn run_with(files: &Files, path: &Path, cancel: &Arc<AtomicBool>, overrides: &BTreeMap<String, ParamValue>) -> Ran {
    match files.text(path) {
        Ok(source) => guard::on_large_stack(files.host(), || run::script(files, source, cancel, overrides)),
        Err(error) => Ran { diagnostics: vec![error], ..Ran::default() },
    }
}
