//! Closures that outlive their script's run.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rhai::{Caches, Dynamic, EvalContext, FnPtr, Module, NativeCallContext, Position, Scope, ScriptFuncDef};

use super::argument::Argument;
use super::code::{Code, SHALLOW_DEPTH, SharedCode, uses_modules};
use super::engine::{self, ENGINE, Outcome, thrown};
use super::lower::{self, Refusal};
use super::particle::Attributes;
use super::random::Sequence;
use super::sources::File;
use super::{flat, guard, random, values, wording};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::tree::Program;

pub struct Closure {
    /// With no captures. Only `drop` takes it.
    function: Option<FnPtr>,
    captured: Vec<Dynamic>,
    /// Of its body and its captures.
    hash: u64,
    /// Sets its `rand()` apart from other closures'.
    pub salt: u64,
    pub span: Span,
    /// Whether a call has outgrown the caller's stack. Later ones then go straight to the large one.
    needs_large_stack: AtomicBool,
    definition: OnceLock<Option<Definition>>,
    /// Last, so that it outlives the parts of it that `definition` holds, and drops them on the large stack.
    code: Arc<SharedCode>,
}

struct Definition {
    library: Arc<Module>,
    body: Arc<ScriptFuncDef>,
    parameters: usize,
    /// Whether its file's functions are all that it needs.
    stands_alone: bool,
    keeps_data_flat: bool,
}

/// Calls a closure with the leading arguments that it has parameters for, and the sequence of its `rand()`.
pub type Caller<'a> = dyn FnMut(&[Dynamic], Sequence) -> Outcome<Dynamic> + 'a;

impl Closure {
    /// Keeps a closure, with copies of the variables that it uses as they are now.
    pub fn capture(argument: &Argument, code: &Arc<SharedCode>, salt: u64) -> Result<Self, Diagnostic> {
        let (mut hasher, mut value, mut items) = (DefaultHasher::new(), argument.value.clone(), 0);
        let span = argument.span();
        let function = freeze(&mut value, 0, &mut items, &mut hasher).and_then(|()| value.try_cast::<FnPtr>());
        let mut function = function.ok_or_else(|| {
            Diagnostic::error("this closure uses itself, or data that is too large or too deeply nested")
                .at(&span)
                .hint("to repeat or recurse, use a `fn`")
        })?;
        let captured = function.curry().to_vec();
        function.set_curry([]);
        let (function, hash) = (Some(function), hasher.finish());
        Ok(Self {
            function,
            captured,
            hash,
            salt,
            span,
            code: code.clone(),
            needs_large_stack: AtomicBool::new(false),
            definition: OnceLock::new(),
        })
    }

    fn definition(&self) -> Option<(&FnPtr, &Code, &Definition)> {
        let function = self.function.as_ref()?;
        let code = self.code.code()?;
        let define = |(library, file): (&Arc<Module>, &Arc<File>)| {
            let body =
                (0..=3).find_map(|count| library.get_script_fn(function.fn_name(), self.captured.len() + count))?;
            let parameters = body.params.len() - self.captured.len();
            Some(Definition {
                library: library.clone(),
                body: body.clone(),
                parameters,
                stands_alone: !uses_modules(file),
                keeps_data_flat: flat::keeps_data_flat(library, body),
            })
        };
        let find = || code.libraries.iter().zip(&code.sources.0).find_map(define);
        let definition = self.definition.get_or_init(|| guard::on_large_stack(&self.code.host, find));
        Some((function, code, definition.as_ref()?))
    }

    /// An `update` closure as code for the GPU; or else the place that keeps it from that, and what it does there.
    pub fn lower(&self, attributes: &Attributes) -> Result<Program, (Span, String)> {
        let (_, code, Definition { library, body, .. }) =
            self.definition().ok_or_else(|| (self.span.clone(), "has too many parameters".to_owned()))?;
        lower::update(library, body, &self.captured, attributes, self.salt as u32).map_err(
            |Refusal(position, reason)| {
                let place = code.sources.find(position).map(|(file, token)| file.span(token..token + 1));
                (place.unwrap_or_else(|| self.span.clone()), reason)
            },
        )
    }

    /// Equal for two closures, across reloads too, only if they do the same.
    pub fn fingerprint(&self) -> u64 {
        [self.salt, self.code.digest()].into_iter().fold(self.hash, random::mix)
    }

    /// Lends `job` a way to call it. `parameters` are the most that it may have.
    ///
    /// If a call outgrows the caller's stack, it fails, and `job` is run again on the large stack, perhaps by another
    /// thread. So `job` must pass a failure on, and be able to go on from there.
    pub fn with<T: Send>(
        &self,
        parameters: &[&str],
        seconds: f64,
        mut job: impl FnMut(&mut Caller) -> Outcome<T> + Send,
    ) -> Result<T, Diagnostic> {
        let parts = self.definition().filter(|(.., definition)| definition.parameters <= parameters.len());
        let Some((function, code, definition)) = parts else {
            return Err(Diagnostic::error("this closure does not have the right parameters")
                .at(&self.span)
                .hint(format!("write `|{}| …`", parameters.join(", "))));
        };
        let mut attempt = || {
            guard::set_deadline(&self.code.host, seconds, None);
            let outcome = self.lend(function, definition, &mut job);
            outcome.map_err(|error| wording::runtime_error(*error, &code.sources).at(&self.span))
        };
        if !code.shares_deep_data && !self.needs_large_stack.load(Ordering::Relaxed) {
            let result = attempt();
            if result.is_ok() || !guard::needs_large_stack() {
                return result;
            }
            self.needs_large_stack.store(true, Ordering::Relaxed);
        }
        guard::on_large_stack(&self.code.host, attempt)
    }

    fn lend<T>(
        &self,
        function: &FnPtr,
        definition: &Definition,
        job: &mut impl FnMut(&mut Caller) -> Outcome<T>,
    ) -> Outcome<T> {
        let mut global = ENGINE.new_global_runtime_state();
        global.lib.push(definition.library.clone());
        let mut caches = Caches::new();
        let mut scope = Scope::new();
        // Sharing saves a copy of each list for each call.
        let fraction = |value: &Dynamic| {
            if value.is_array() || value.is_map() {
                value.clone().into_read_only().into_shared()
            } else {
                value.clone()
            }
        };
        let captured: Vec<_> = self.captured.iter().map(fraction).collect();
        let mut values = Vec::new();
        job(&mut |arguments, sequence| {
            guard::allow(limits::CLOSURE_OPERATIONS, definition.keeps_data_flat);
            random::restart(sequence);
            values.clear();
            values.extend(captured.iter().chain(&arguments[..definition.parameters]).cloned());
            let name = function.fn_name();
            let outcome = if definition.stands_alone {
                // Unlike a call through the pointer, this keeps what Rhai has looked up from call to call.
                let mut context = EvalContext::new(&ENGINE, &mut global, &mut caches, &mut scope, None);
                context.call_fn_raw(name, false, false, &mut values.iter_mut().collect::<Vec<_>>())
            } else {
                let context = NativeCallContext::from((&*ENGINE, name, None, &global, Position::NONE));
                function.call_raw(&context, None, &mut values)
            };
            let will_repeat = guard::needs_large_stack();
            engine::end_call(will_repeat);
            if will_repeat { Err(thrown(guard::Stop::NeedsLargeStack.into())) } else { outcome }
        })
    }
}

/// Replaces shared variables by copies, and hashes the whole. Fails on a cycle.
fn freeze(value: &mut Dynamic, depth: usize, items: &mut usize, hasher: &mut DefaultHasher) -> Option<()> {
    *value = value.take().flatten();
    *items += 1;
    if depth > SHALLOW_DEPTH || *items > 8 * limits::ARRAY_ITEMS || value.is_shared() {
        return None;
    }
    value.type_name().hash(hasher);
    if let Ok(mut list) = value.as_array_mut() {
        list.len().hash(hasher);
        return list.iter_mut().try_for_each(|item| freeze(item, depth + 1, items, hasher));
    }
    if let Ok(mut map) = value.as_map_mut() {
        map.keys().collect::<Vec<_>>().hash(hasher);
        return map.values_mut().try_for_each(|item| freeze(item, depth + 1, items, hasher));
    }
    if let Some(mut function) = value.write_lock::<FnPtr>() {
        // A closure's name is a hash of its body.
        (function.fn_name(), function.curry().len()).hash(hasher);
        return function.iter_curry_mut().try_for_each(|item| freeze(item, depth + 1, items, hasher));
    }
    values::text(value).hash(hasher);
    Some(())
}

impl Drop for Closure {
    /// The pointer holds its script's constants, which may be nested to any depth.
    fn drop(&mut self) {
        let mut values = std::mem::take(&mut self.captured);
        values.extend(self.function.take().map(Dynamic::from));
        self.code.discard(values);
    }
}

impl fmt::Debug for Closure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "closure at {:?}", self.span)
    }
}
