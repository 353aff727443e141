//! Finds an `update` that adds velocity to position, as a textbook's step does, when the integrator has done so already.
//!
//! Snippets and closures write assignments alike, so one reading of the words serves both.

use std::collections::HashMap;
use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, Prop, Update};

/// A bit for each of x, y and z.
type Axes = u8;
const ALL_AXES: Axes = 0b111;

/// The axes in which a value has the particle's position, and its velocity, as a term with a plus sign.
#[derive(Clone, Copy, Default)]
struct Terms {
    position: Axes,
    velocity: Axes,
}

pub(super) fn check(emitter: &Emitter) -> Option<Diagnostic> {
    let Some(Update::Snippet(snippet)) = &emitter.update else { return None };
    if emitter.props.has(Prop::Integrator) {
        return None;
    }
    let place = adds_velocity_to_position(&snippet.code)?;
    Some(moves_twice().at(&snippet.locate(place)))
}

/// The error for such an `update`.
pub fn moves_twice() -> Diagnostic {
    Diagnostic::error("this adds velocity to position, but each step has done so already, so it would move twice")
        .hint("add `.integrator(\"none\")` to do the whole step yourself, or remove this move; `.integrator(\"euler\")` keeps both")
}

/// The place of the target of the first assignment that does so.
pub fn adds_velocity_to_position(code: &str) -> Option<Range<usize>> {
    let places = tokens(code);
    let words: Vec<&str> = places.iter().map(|place| &code[place.clone()]).collect();
    let position = Terms { position: ALL_AXES, velocity: 0 };
    let velocity = Terms { position: 0, velocity: ALL_AXES };
    let mut variables = HashMap::from([("position", position), ("velocity", velocity)]);
    for (at, operator) in words.iter().enumerate().filter(|(at, word)| *at > 0 && ["=", "+="].contains(word)) {
        let (target, axes) = match at.checked_sub(3).and_then(|name| Some((name, swizzle(&words[name + 1..at])?))) {
            Some(found) => found,
            None => (at - 1, ALL_AXES),
        };
        let mut terms = terms_of(&words[at + 1..], &variables);
        if *operator == "+=" {
            let before = variables.get(words[target]).copied().unwrap_or_default();
            terms = Terms { position: terms.position | before.position, velocity: terms.velocity | before.velocity };
        }
        match words[target] {
            "position" if terms.position & terms.velocity & axes != 0 => return Some(places[target].clone()),
            "position" | "velocity" => {}
            name => _ = variables.insert(name, terms),
        }
    }
    None
}

/// Reads the expression that `words` start with. What goes into a function or a comparison is no term.
fn terms_of(words: &[&str], variables: &HashMap<&str, Terms>) -> Terms {
    let mut terms = Terms::default();
    // 1 or −1 for each open bracket, or 0 inside a call.
    let mut outer_signs = Vec::new();
    let mut outer_sign = 1;
    let mut sign = 1;
    for (at, word) in words.iter().enumerate() {
        let back = |count| at.checked_sub(count).map_or("", |at| words[at]);
        match *word {
            ";" | "{" | "}" | "=" | "+=" => break,
            "," | ")" if outer_signs.is_empty() => break,
            "(" | "[" => {
                outer_signs.push((outer_sign, sign));
                let is_call = is_name(back(1)) && !["vec2", "vec3"].contains(&back(1));
                outer_sign = if is_call { 0 } else { outer_sign * sign };
                sign = 1;
            }
            ")" | "]" => (outer_sign, sign) = outer_signs.pop().unwrap_or((1, 1)),
            "+" | "," | ":" => sign = 1,
            "-" if ["*", "/"].contains(&back(1)) => sign = -sign,
            "-" => sign = -1,
            name if outer_sign * sign > 0 => {
                let Some(variable) = variables.get(name) else { continue };
                let axes = swizzle(&words[at + 1..]);
                let next = words.get(at + if axes.is_some() { 3 } else { 1 }).copied().unwrap_or("");
                let is_another_particles = back(1) == "." && ["event", ")"].contains(&back(2));
                let is_compared = [back(1), next].iter().any(|word| word.starts_with(['<', '>']));
                if !is_another_particles && !is_compared && next != "." {
                    terms.position |= variable.position & axes.unwrap_or(ALL_AXES);
                    terms.velocity |= variable.velocity & axes.unwrap_or(ALL_AXES);
                }
            }
            _ => {}
        }
    }
    terms
}

/// The axes of the `.x` or `.xz` that `words` start with.
fn swizzle(words: &[&str]) -> Option<Axes> {
    let [".", letters, ..] = words else { return None };
    letters.chars().try_fold(0, |axes, letter| Some(axes | 1 << "xyz".find(letter)?))
}

fn is_name(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

/// Names, numbers and signs, without comments and strings.
fn tokens(code: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let through = |start: usize, end: &str| rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len());
        let run_of = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
        let (length, is_token) = match first {
            '/' if rest.starts_with("//") => (through(2, "\n"), false),
            '/' if rest.starts_with("/*") => (through(2, "*/"), false),
            '"' => (through(1, "\""), false),
            '0'..='9' => (run_of(|letter| letter.is_alphanumeric() || letter == '.'), true),
            _ if is_name(rest) => (run_of(|letter| letter.is_alphanumeric() || letter == '_'), true),
            '+' | '-' | '*' | '/' | '<' | '>' | '=' | '!' if rest[1..].starts_with('=') => (2, true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if is_token {
            tokens.push(at..at + length);
        }
        at += length;
    }
    tokens
}
