//! The one Rhai engine, with its limits and what every script may call.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rhai::packages::{Package, StandardPackage};
use rhai::{Dynamic, Engine, EvalAltResult, FuncRegistration, Module, OptimizationLevel, Position, RhaiFunc, Token};

use super::{calls, guard, math, run, values};
use crate::diagnostic::Diagnostic;
use crate::limits;

pub type Outcome<T> = Result<T, Box<EvalAltResult>>;

pub const CONSTANTS: [(&str, f64); 3] =
    [("PI", std::f64::consts::PI), ("TAU", std::f64::consts::TAU), ("FOREVER", f64::INFINITY)];

const PRINTED_LINES: usize = 200;

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::new_raw();
    let mut module = Module::new();
    values::register(&mut module);
    math::register(&mut module);
    calls::register(&mut module);
    // These hide Rhai's own, which no budget could interrupt.
    for number in NUMBERS {
        bind(&mut module, "sleep", &[number], |_, _| {
            Err(Diagnostic::error("a script describes the scene at once, and cannot sleep")
                .hint("to start later, use `delay(seconds)` or `send(\"name\").at(seconds)`"))
        });
    }
    engine
        .register_global_module(StandardPackage::new().as_shared_module())
        .register_global_module(module.into())
        .set_module_resolver(run::Importer)
        .disable_symbol("eval")
        // What it binds escapes the limits on sizes, and can double with each call.
        .disable_symbol("curry")
        .set_optimization_level(OptimizationLevel::None)
        // The built-in operators would make `1 / 2` zero.
        .set_fast_operators(false)
        .set_max_expr_depths(limits::SCRIPT_NESTING, limits::SCRIPT_NESTING)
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
        let constant = if index == 0 { constant(name) } else { None };
        Ok(constant.filter(|_| !context.scope().contains(name)).map(Dynamic::from_float))
    });
    engine
});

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
pub fn thrown(fault: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(fault), Position::NONE).into()
}

thread_local! {
    static GATHERED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

static PRINTED_WHILE_PLAYING: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn print(text: &str) {
    let add = |lines: &mut Vec<String>| match lines.len() {
        ..PRINTED_LINES => lines.push(text.chars().take(limits::NAME_CHARACTERS).collect()),
        PRINTED_LINES => lines.push("… (later lines are left out)".into()),
        _ => {}
    };
    GATHERED.with_borrow_mut(|gathered| match gathered {
        Some(lines) => add(lines),
        None => add(&mut PRINTED_WHILE_PLAYING.lock().unwrap_or_else(PoisonError::into_inner)),
    });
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
