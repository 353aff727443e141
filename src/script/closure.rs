//! Closures that outlive their script's run, and tracks.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use glam::DVec4;
use rhai::{Caches, Dynamic, EvalContext, FnPtr, Module, NativeCallContext, Position, Scope};
use rhai::{ScriptFuncDef, ScriptFuncPayload};

use super::argument::Argument;
use super::engine::{ENGINE, Outcome};
use super::plan::{Frame, Plan, Purpose};
use super::sources::{File, Sources};
use super::{guard, random, values, wording};
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::Track;
use crate::effect::grammar::Wanted;
use crate::limits;

const CAPTURE_DEPTH: usize = 64;

/// The files of a run, and the functions of each.
#[derive(Default)]
pub struct Code {
    pub sources: Sources,
    pub libraries: Vec<Arc<Module>>,
}

/// Filled when the run ends: its code, and a hash of all that a closure may use beyond its body and its captures.
pub type Finished = Arc<OnceLock<(Code, u64)>>;

impl Code {
    pub fn finished(self) -> (Self, u64) {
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
        let digest = hashes.fold(hasher.finish(), u64::wrapping_add);
        (self, digest)
    }
}

fn uses_modules(file: &File) -> bool {
    file.source.text.contains("::")
}

pub struct Closure {
    /// With no captures. Only `drop` takes it.
    function: Option<FnPtr>,
    captured: Vec<Dynamic>,
    /// Of its body and its captures.
    hash: u64,
    /// Sets its `rand()` apart from other closures'.
    salt: u64,
    pub span: Span,
    code: Finished,
    definition: OnceLock<Option<Definition>>,
    plan: OnceLock<Option<Plan>>,
}

struct Definition {
    library: Arc<Module>,
    body: Arc<ScriptFuncDef>,
    parameters: usize,
    /// Whether its file's functions are all that it needs.
    stands_alone: bool,
}

/// Calls a closure with the leading arguments that it has parameters for, and a seed for its `rand()`.
pub type Caller<'a> = dyn FnMut(&[Dynamic], u64) -> Outcome<Dynamic> + 'a;

impl Closure {
    /// Keeps a closure, with copies of the variables that it uses as they are now.
    pub fn capture(argument: &Argument, code: &Finished, salt: u64) -> Result<Self, Diagnostic> {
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
            definition: OnceLock::new(),
            plan: OnceLock::new(),
        })
    }

    fn definition(&self) -> Option<(&FnPtr, &Code, &Definition)> {
        let (function, (code, _)) = self.function.as_ref().zip(self.code.get())?;
        let define = |(library, file): (&Arc<Module>, &Arc<File>)| {
            let body =
                (0..=3).find_map(|count| library.get_script_fn(function.fn_name(), self.captured.len() + count))?;
            let parameters = body.params.len() - self.captured.len();
            Some(Definition {
                library: library.clone(),
                body: body.clone(),
                parameters,
                stands_alone: !uses_modules(file),
            })
        };
        let definition = self.definition.get_or_init(|| code.libraries.iter().zip(&code.sources.0).find_map(define));
        Some((function, code, definition.as_ref()?))
    }

    /// The quick way to run it, if there is one.
    pub fn plan(&self, purpose: Purpose) -> Option<&Plan> {
        let plan = || {
            let (.., Definition { library, body, .. }) = self.definition()?;
            Plan::new(library, body, &self.captured, purpose)
        };
        self.plan.get_or_init(|| guard::on_large_stack(plan)).as_ref()
    }

    pub fn seed(&self, seed: u64) {
        random::restart(random::mix(self.salt, seed));
    }

    /// Lends `job` a way to call it, on the large stack. `parameters` are the most that it may have.
    pub fn with<T>(
        &self,
        parameters: &[&str],
        seconds: f64,
        job: impl FnOnce(&mut Caller) -> Outcome<T>,
    ) -> Result<T, Diagnostic> {
        let parts = self.definition().filter(|(.., definition)| definition.parameters <= parameters.len());
        let Some((function, code, definition)) = parts else {
            return Err(Diagnostic::error("this closure does not have the right parameters")
                .at(&self.span)
                .hint(format!("write `|{}| …`", parameters.join(", "))));
        };
        guard::on_large_stack(|| {
            guard::set_deadline(seconds, None);
            let (mut global, mut caches, mut scope) = (ENGINE.new_global_runtime_state(), Caches::new(), Scope::new());
            global.lib.push(definition.library.clone());
            // Sharing saves a copy of each list for each call.
            let share = |value: &Dynamic| {
                if value.is_array() || value.is_map() {
                    value.clone().into_read_only().into_shared()
                } else {
                    value.clone()
                }
            };
            let captured: Vec<_> = self.captured.iter().map(share).collect();
            let mut values = Vec::new();
            let outcome = job(&mut |arguments, seed| {
                guard::allow(limits::CLOSURE_OPERATIONS);
                self.seed(seed);
                values.clear();
                values.extend(captured.iter().chain(&arguments[..definition.parameters]).cloned());
                let name = function.fn_name();
                if definition.stands_alone {
                    // Unlike a call through the pointer, this keeps what Rhai has looked up from call to call.
                    let mut context = EvalContext::new(&ENGINE, &mut global, &mut caches, &mut scope, None);
                    context.call_fn_raw(name, false, false, &mut values.iter_mut().collect::<Vec<_>>())
                } else {
                    let context = NativeCallContext::from((&*ENGINE, name, None, &global, Position::NONE));
                    function.call_raw(&context, None, &mut values)
                }
            });
            outcome.map_err(|error| wording::failure(*error, &code.sources).at(&self.span))
        })
    }
}

/// Replaces shared variables by copies, and hashes the whole. Fails on a cycle.
fn freeze(value: &mut Dynamic, depth: usize, items: &mut usize, hasher: &mut DefaultHasher) -> Option<()> {
    *value = value.take().flatten();
    *items += 1;
    if depth > CAPTURE_DEPTH || *items > 8 * limits::ARRAY_ITEMS || value.is_shared() {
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
        guard::on_large_stack(|| drop((self.function.take(), std::mem::take(&mut self.captured))));
    }
}

impl fmt::Debug for Closure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "closure at {:?}", self.span)
    }
}

#[derive(Debug)]
pub struct ScriptTrack {
    closure: Closure,
    wanted: Wanted<'static>,
}

impl ScriptTrack {
    pub fn new(closure: Closure, wanted: Wanted) -> Self {
        Self { closure, wanted: Wanted { name: wanted.prop.map_or("", |prop| prop.row().name), ..wanted } }
    }
}

impl Track for ScriptTrack {
    fn at(&self, seconds: f64) -> Result<DVec4, Diagnostic> {
        self.closure.seed(seconds.to_bits());
        let plan = self.closure.plan(Purpose::Track(self.wanted.shape()));
        let lanes = match plan.and_then(|plan| plan.run(&mut Frame::default(), seconds, 0.0)) {
            Some(value) => value.extend(0.0),
            None => {
                let lanes = self.closure.with(&["t"], limits::SCRIPT_SECONDS, |call| {
                    Ok(values::lanes(&call(&[seconds.into()], seconds.to_bits())?, &self.wanted))
                })?;
                lanes.map_err(|fault| fault.at(&self.closure.span))?
            }
        };
        if !lanes.is_finite() {
            return Err(Diagnostic::error(format!("this track gives a value that is not finite, at {seconds:.3} s"))
                .at(&self.closure.span)
                .hint("look for a division by 0, or the root or logarithm of a negative number"));
        }
        Ok(self.wanted.clamp(lanes))
    }

    fn fingerprint(&self) -> u64 {
        let Closure { hash, salt, code, .. } = &self.closure;
        [*salt, code.get().map_or(0, |(_, digest)| *digest)].into_iter().fold(*hash, random::mix)
    }
}
