//! The one Rhai engine, with its limits and what every script may call.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, FuncRegistration, Module, Position, RhaiFunc, Token};

use super::{calls, guard, math, paths, run, since, values};
use crate::diagnostic::Diagnostic;
use crate::limits;

pub type Outcome<T> = Result<T, Box<EvalAltResult>>;

pub const CONSTANTS: [(&str, f64); 3] =
    [("PI", std::f64::consts::PI), ("TAU", std::f64::consts::TAU), ("FOREVER", f64::INFINITY)];

const PRINTED_LINES: usize = 200;
/// Rhai counts several levels for one bracket, so the limit on nesting is checked apart, and this only backs it up.
const PARSER_LEVELS: usize = 8 * limits::SCRIPT_NESTING;

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    engine
        .register_global_module(StandardPackage::new().as_shared_module())
        .register_global_module(own_functions().into())
        .set_module_resolver(run::Importer)
        .disable_symbol("eval")
        // What it binds escapes the limits on sizes, and can double with each call.
        .disable_symbol("curry")
        // The built-in operators would make `1 / 2` zero.
        .set_fast_operators(false)
        .set_max_expr_depths(PARSER_LEVELS, PARSER_LEVELS)
        .set_max_call_levels(limits::CALL_DEPTH)
        .set_max_array_size(limits::ARRAY_ITEMS)
        .set_max_map_size(limits::ARRAY_ITEMS)
        .set_max_string_size(limits::STRING_BYTES)
        .on_progress(|_| guard::spend().map(Dynamic::from))
        .on_print(print)
        .on_debug(|text, _, _| print(text));
    // Rhai's parser takes quadratic time over some texts, such as thousands of variables.
    #[expect(deprecated, reason = "Rhai marks its unstable functions so")]
    engine.on_parse_token(|token, _, _| if guard::interruption().is_some() { Token::EOF } else { token });
    // A closure inside a `fn` can see no other kind of constant.
    engine.on_var(|name, index, context| {
        guard::look_at(context.scope());
        let constant = if index == 0 { constant(name) } else { None };
        Ok(constant.filter(|_| !context.scope().contains(name)).map(Dynamic::from_float))
    });
    engine
});

fn own_functions() -> Module {
    let mut module = Module::new();
    values::register(&mut module);
    math::register(&mut module);
    calls::register(&mut module);
    paths::register(&mut module);
    since::register(&mut module);
    // These hide Rhai's own, which no budget could interrupt.
    for number in NUMBERS {
        bind(&mut module, "sleep", &[number], |_, _| {
            Err(Diagnostic::error("a script describes the scene at once, and cannot sleep")
                .hint("to start later, use `delay(seconds)` or `send(\"name\").at(seconds)`"))
        });
    }
    // This hides Rhai's own, which nests data hundreds deep in one operation.
    FuncRegistration::new("parse_json").set_into_module(&mut module, |json: &str| -> Outcome<rhai::Map> {
        if !guard::is_on_large_stack() {
            return Err(thrown(guard::halt(guard::Stop::NeedsLargeStack).into()));
        }
        ENGINE.parse_json(json, true)
    });
    module
}

pub fn constant(name: &str) -> Option<f64> {
    CONSTANTS.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

/// The type of a parameter that takes anything.
pub const ANY: TypeId = TypeId::of::<Dynamic>();
pub const NUMBERS: [TypeId; 2] = [TypeId::of::<i64>(), TypeId::of::<f64>()];

/// Adds a function. It is given the position of its name in the script, and its arguments.
pub fn bind(
    module: &mut Module,
    name: &str,
    parameters: &[TypeId],
    function: impl Fn(Position, &mut [&mut Dynamic]) -> Result<Dynamic, Diagnostic> + Send + Sync + 'static,
) {
    let assigns = name.starts_with("set$") || (name.ends_with('=') && !["==", "!="].contains(&name));
    let function = RhaiFunc::Method {
        func: Arc::new(move |context, arguments| {
            function(context.map_or(Position::NONE, |context| context.call_position()), arguments).map_err(thrown)
        }),
        has_context: true,
        is_pure: !assigns,
        const_compat: !assigns,
        is_volatile: true,
    };
    FuncRegistration::new(name).set_into_module_raw(module, parameters, function);
}

/// Carries one of our own errors out through Rhai.
pub fn thrown(error: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE).into()
}

thread_local! {
    /// What the run on this thread has printed.
    static GATHERED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
    /// What the call of a closure has printed while playing.
    static PENDING: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

static PRINTED_WHILE_PLAYING: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn print(text: &str) {
    GATHERED.with_borrow_mut(|gathered| match gathered {
        Some(lines) => add_line(lines, text),
        None => PENDING.with_borrow_mut(|lines| add_line(lines, text)),
    });
}

fn add_line(lines: &mut Vec<String>, text: &str) {
    match lines.len() {
        ..PRINTED_LINES => lines.push(text.chars().take(limits::NAME_CHARACTERS).collect()),
        PRINTED_LINES => lines.push("… (later lines are left out)".into()),
        _ => {}
    }
}

/// Passes on what the call of a closure printed, unless the call will be made again.
pub fn end_call(will_repeat: bool) {
    let printed = PENDING.take();
    if !will_repeat && !printed.is_empty() {
        let mut lines = PRINTED_WHILE_PLAYING.lock().unwrap_or_else(PoisonError::into_inner);
        printed.iter().for_each(|text| add_line(&mut lines, text));
    }
}

/// Keeps what this thread prints from now on apart, and gives what it has kept so far.
pub fn gather_printed() -> Vec<String> {
    GATHERED.replace(Some(Vec::new())).unwrap_or_default()
}

pub fn stop_gathering() {
    GATHERED.set(None);
}

/// What tracks and `update` closures have printed, on any thread, since the last call: at most 200 lines.
/// Whatever plays a scene calls this once a frame, for the overlay and standard error.
pub fn take_printed() -> Vec<String> {
    std::mem::take(&mut PRINTED_WHILE_PLAYING.lock().unwrap_or_else(PoisonError::into_inner))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn names(engine: &Engine) -> BTreeSet<String> {
        engine
            .collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true)
            .into_iter()
            .collect()
    }

    /// Each listed function only computes. One that a new version or feature of Rhai brings fails this test until it
    /// is known to reach no file, program or network.
    #[test]
    fn rhai_lends_scripts_only_the_listed_functions() {
        let mut ours = Engine::new_raw();
        ours.register_global_module(own_functions().into());
        let listed =
            include_str!("../../tests/samples/rhai-functions.txt").split_whitespace().map(String::from).collect();
        let unknown = &(&names(&ENGINE) - &names(&ours)) - &listed;
        assert!(unknown.is_empty(), "{}", Vec::from_iter(unknown).join(" "));
        assert_eq!(&listed - &names(&ENGINE), BTreeSet::new());
    }
}
