//! The code of a run, which its closures go on using after it has ended.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rhai::{Dynamic, Module, ScriptFuncPayload};

use super::guard;
use super::sources::{File, Sources};
use crate::host::Host;

/// Data that is nested no deeper than this can be handled on any stack.
pub const SHALLOW_DEPTH: usize = 64;

/// The files of a run, and the functions of each.
#[derive(Default)]
pub struct Code {
    pub sources: Sources,
    pub libraries: Vec<Arc<Module>>,
    /// Whether a closure may reach data of any depth without building it: through `global::`, or an import's.
    pub shares_deep_data: bool,
}

impl Code {
    /// Takes note of what an import exports.
    pub fn note_exports(&mut self, module: &Module) {
        self.shares_deep_data |= !module.iter_var().all(|(_, value)| is_shallow(value, SHALLOW_DEPTH));
    }

    /// A hash of all that a closure may use beyond its body and its captures.
    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        if self.sources.0.iter().any(|file| uses_modules(file)) {
            self.sources.0.iter().for_each(|file| file.source.text.hash(&mut hasher));
        }
        let functions = self.libraries.iter().flat_map(|library| library.iter_script_fn_info());
        let named = functions.map(|info| info.4).filter(|function| !function.name.starts_with("anon$"));
        let hashes = named.map(|function| {
            let mut hasher = DefaultHasher::new();
            let ScriptFuncPayload::Statements(body) = &function.body;
            (&function.name, &function.params, body).hash(&mut hasher);
            hasher.finish()
        });
        hashes.fold(hasher.finish(), u64::wrapping_add)
    }
}

pub fn uses_modules(file: &File) -> bool {
    file.source.text.contains("::")
}

fn uses_globals(file: &File) -> bool {
    uses_modules(file) && (0..file.tokens.len()).any(|token| file.text(token) == "global")
}

/// A shared variable or a closure can come to hold anything.
fn is_shallow(value: &Dynamic, depth: usize) -> bool {
    if depth == 0 || value.is_shared() || value.is_fnptr() {
        return false;
    }
    if let Ok(list) = value.as_array_ref() {
        return list.iter().all(|item| is_shallow(item, depth - 1));
    }
    match value.as_map_ref() {
        Ok(map) => map.values().all(|item| is_shallow(item, depth - 1)),
        Err(_) => true,
    }
}

/// What the closures of one run share.
pub struct SharedCode {
    pub host: Host,
    /// The code and its digest, once the run has ended.
    finished: OnceLock<(Code, u64)>,
    /// What dropped closures held. It goes with the last of them, in one visit to the large stack.
    discarded: Mutex<Vec<Dynamic>>,
}

impl SharedCode {
    pub fn new(host: Host) -> Self {
        Self { host, finished: OnceLock::new(), discarded: Mutex::default() }
    }

    pub fn finish(&self, mut code: Code) {
        code.shares_deep_data |= code.sources.0.iter().any(|file| uses_globals(file));
        let digest = code.digest();
        self.finished.get_or_init(|| (code, digest));
    }

    pub fn code(&self) -> Option<&Code> {
        self.finished.get().map(|(code, _)| code)
    }

    pub fn digest(&self) -> u64 {
        self.finished.get().map_or(0, |(_, digest)| *digest)
    }

    /// Drops values that may be nested to any depth, now or later.
    pub fn discard(&self, values: Vec<Dynamic>) {
        if !guard::is_on_large_stack() {
            self.discarded.lock().unwrap_or_else(PoisonError::into_inner).extend(values);
        }
    }
}

impl Drop for SharedCode {
    fn drop(&mut self) {
        let discarded = std::mem::take(self.discarded.get_mut().unwrap_or_else(PoisonError::into_inner));
        let finished = self.finished.take();
        if !discarded.is_empty() {
            guard::on_large_stack(&self.host, || drop((discarded, finished)));
        }
    }
}
