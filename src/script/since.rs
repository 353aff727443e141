//! `since("event")` in a track.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rhai::Module;

use super::calls::Handle;
use super::code::Code;
use super::engine::{ANY, bind};
use super::syntax::TokenKind;
use super::values;
use crate::diagnostic::Diagnostic;
use crate::effect::{NEVER_SENT, Named};

pub const MOST_EVENTS: usize = 64;

pub type Answers = BTreeMap<String, Result<f64, Diagnostic>>;

thread_local! {
    /// While a track runs: what it may be told, and what it has asked about.
    static CALL: RefCell<Option<(Answers, Vec<String>)>> = const { RefCell::new(None) };
}

/// Runs a track, and gives the events that it asked about too.
pub fn answering<T>(answers: &Answers, track: impl FnOnce() -> T) -> (T, Vec<String>) {
    CALL.set(Some((answers.clone(), Vec::new())));
    let value = track();
    (value, CALL.take().map(|(_, asked)| asked).unwrap_or_default())
}

pub fn too_many() -> Diagnostic {
    Diagnostic::error(format!("a track can ask about at most {MOST_EVENTS} events")).hint("send fewer kinds of event")
}

pub fn register(module: &mut Module) {
    bind(module, "since", &[ANY], |_, given| {
        let name = given[0].as_immutable_string_ref().map_err(|_| {
            let what = if given[0].is::<Handle>() { "a handle".into() } else { values::describe(given[0]) };
            Diagnostic::error(format!("`since` takes an event's name in quotes, not {what}"))
                .hint("write `since(\"fire\")`")
        })?;
        CALL.with_borrow_mut(|call| {
            let (answers, asked) = call.as_mut().ok_or_else(|| {
                Diagnostic::error("only tracks and snippets have `since`")
                    .hint("write a track such as `|t| since(\"fire\")`, or a snippet such as `\"=since('fire')\"`")
            })?;
            if !asked.iter().any(|known| known == name.as_str()) {
                asked.push(name.to_string());
            }
            let answer = if asked.len() > MOST_EVENTS {
                Err(too_many())
            } else {
                answers.get(name.as_str()).cloned().unwrap_or(Ok(NEVER_SENT))
            };
            answer.map(Into::into)
        })
    });
}

/// Whether any file may call it, and the events that are named in such calls.
pub fn calls(code: &Code) -> (bool, Vec<Named>) {
    let (mut is_called, mut events) = (false, Vec::new());
    for (file, library) in code.sources.0.iter().zip(&code.libraries) {
        let is_own = library.get_script_fn("since", 1).is_some();
        for token in (0..file.tokens.len()).filter(|token| !is_own && file.text(*token).trim_matches('"') == "since") {
            is_called = true;
            let is_named =
                file.text(token + 1) == "(" && file.is(token + 2, TokenKind::Text) && file.text(token + 3) == ")";
            let name = file.string(token + 2).filter(|_| is_named);
            events.extend(name.map(|(name, _)| Named { name, span: file.span(token + 2..token + 3) }));
        }
    }
    (is_called, events)
}
