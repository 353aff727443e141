//! A checked snippet together with the parts of the library that it reaches, as GLSL with its numbers still marked.

use std::collections::BTreeSet;

use super::check::{Body, Checker, Uses};
use super::error::{Outcome, SnippetError};
use super::{Library, Scope, marks, read};
use crate::limits;

pub struct CheckedSnippet {
    /// All that stands before the snippet's function, but for the scope's variables.
    surroundings: String,
    pub body: Body,
    pub uses: Uses,
    pub has_loops: bool,
    pub is_random: bool,
    /// With every call written out.
    pub operations: usize,
}

impl CheckedSnippet {
    pub fn new(code: &str, scope: &Scope) -> Outcome<Self> {
        if code.len() > limits::SNIPPET_BYTES {
            return Err(SnippetError::new(
                &(0..0),
                format!("this snippet is longer than {} KiB", limits::SNIPPET_BYTES >> 10),
            )
            .hint("shorten it with loops, or with functions in a `glsl(\"file\")`"));
        }
        let library = scope.library;
        let statements = read::snippet(code, &library.macros)?;
        let mut checker = Checker::new(library, Some(scope));
        let mut body = checker.snippet(scope.gives, &statements)?;
        let Checker { mut needs, uses, .. } = checker;

        let (mut seen, mut items, mut starts) = (BTreeSet::new(), String::new(), String::new());
        for (used, at) in &needs.items {
            let mut order = Vec::new();
            reach(library, *used, &mut seen, &mut order);
            if library.items[*used].start.is_none() {
                needs.weight.add(library.items[*used].needs.weight, at)?;
            }
            for item in order.into_iter().map(|item| &library.items[item]) {
                if let Some(start) = &item.start {
                    needs.weight.add(item.needs.weight, at)?;
                    starts += start;
                }
                items += &item.glsl;
                needs.definitions.extend(item.needs.definitions.iter().cloned());
                needs.has_loops |= item.needs.has_loops;
                needs.is_random |= item.needs.is_random;
            }
        }
        let rounds = if needs.has_loops { Body::fresh_rounds() } else { String::new() };
        body.glsl = [rounds, starts, body.glsl].concat();
        let definitions: String = needs.definitions.iter().map(|definition| format!("{definition}\n")).collect();
        Ok(Self {
            surroundings: [definitions, library.structs.clone(), items].concat(),
            body,
            uses,
            has_loops: needs.has_loops,
            is_random: needs.is_random,
            operations: needs.weight.operations,
        })
    }

    /// The whole text, with the snippet as a function of these parameters.
    pub fn glsl(&self, parameters: &str) -> String {
        let Self { surroundings, body, .. } = self;
        let text = format!("{surroundings}{} {}({parameters}) {{\n{}}}\n", body.result, marks::ENTRY, body.glsl);
        let site = |(index, piece): (usize, &str)| match piece.strip_suffix(marks::SITE) {
            Some(before) => format!("{before}{index}u"),
            None => piece.into(),
        };
        text.split_inclusive(marks::SITE).enumerate().map(site).collect()
    }
}

/// Lists an item after all that it uses, leaving out what is `seen` already.
fn reach(library: &Library, item: usize, seen: &mut BTreeSet<usize>, order: &mut Vec<usize>) {
    if seen.insert(item) {
        library.items[item].needs.items.iter().for_each(|(used, _)| reach(library, *used, seen, order));
        order.push(item);
    }
}
