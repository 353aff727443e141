//! Turns snippets into WGSL functions whose numbers are data, and remembers the results.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::checked::CheckedSnippet;
use super::link::{self, NagaError};
use super::ty::Ty;
use super::{Access, LIBRARY, Scope, Translated, Type, marks};
use crate::diagnostic::Diagnostic;
use crate::effect::{Named, Snippet};

/// What every template declares for snippets, with bodies that only serve validation.
const TEMPLATE: &str = include_str!("../../../shaders/snippet_host.wgsl");

/// Caches by a snippet's text less its numbers, so a changed number never runs naga.
#[derive(Default)]
pub struct Translator {
    /// With whether each was used since the last sweep.
    cache: HashMap<Job, (Arc<str>, bool)>,
}

/// All that a snippet's WGSL depends on.
#[derive(PartialEq, Eq, Hash)]
struct Job {
    glsl: String,
    name: String,
    /// Each variable's stand-in, its name in the template, and its type.
    variables: Vec<(String, String, Type)>,
    images: usize,
}

impl Translator {
    /// Gives `fn NAME() -> T`, valid in every shader stage.
    pub fn translate(&mut self, snippet: &Snippet, scope: &Scope, name: &str) -> Result<Translated, Vec<Diagnostic>> {
        let checked = CheckedSnippet::new(&snippet.code, scope)
            .map_err(|error| vec![error.place(|part| snippet.locate(part))])?;
        let mut numbers = Vec::new();
        let read_number = marks::outer("number");
        let lifted = marks::replace_numbers(&checked.glsl(""), |value| {
            numbers.push(value);
            format!("{read_number}({}u)", numbers.len() - 1)
        });

        let uses = checked.uses;
        let stored = |index: &usize| match &scope.variables[*index].access {
            Access::Read(name) | Access::Write(name) => {
                Some((marks::variable(*index), name.clone(), scope.variables[*index].ty))
            }
            Access::Number(_) | Access::Unavailable(_) => None,
        };
        let variables: Vec<_> = uses.variables.keys().filter_map(stored).collect();
        let declared: String =
            variables.iter().map(|(stand_in, _, ty)| format!("{} {stand_in};\n", Ty::from(*ty))).collect();
        let glsl = format!("float {read_number}(uint i) {{ return 0.0; }}\n{declared}{lifted}");
        let wgsl = self.run(Job { glsl, name: name.into(), variables, images: uses.images.len() });

        let name_of = |index: &usize| scope.variables[*index].name.clone();
        let named = |(name, at): (String, Range<usize>)| Named { name, span: snippet.locate(at) };
        Ok(Translated {
            wgsl: wgsl.map_err(|refusal| vec![refusal.diagnostic().at(&snippet.span)])?,
            ty: uses.ty,
            numbers,
            reads: uses.variables.keys().map(name_of).collect(),
            writes: uses.variables.iter().filter(|(_, assigned)| **assigned).map(|(index, _)| name_of(index)).collect(),
            nodes: uses.nodes.into_iter().map(named).collect(),
            images: uses.images.into_iter().map(named).collect(),
            uses_other: uses.other,
            has_loops: checked.has_loops,
            is_random: checked.is_random,
            operations: checked.operations,
        })
    }

    /// Forgets what was not used since the last sweep.
    pub fn sweep(&mut self) {
        self.cache.retain(|_, (_, used)| std::mem::take(used));
    }

    fn run(&mut self, job: Job) -> Result<Arc<str>, NagaError> {
        let wgsl = match self.cache.get(&job) {
            Some((wgsl, _)) => wgsl.clone(),
            None => link::guarded(|| job.run())?.into(),
        };
        self.cache.insert(job, (wgsl.clone(), true));
        Ok(wgsl)
    }
}

impl Job {
    fn run(&self) -> Result<String, NagaError> {
        let name = &self.name;
        let mut wgsl = link::to_wgsl(&self.glsl)?;
        for (function, first) in [("number", "numbers"), ("node_place", "nodes"), ("steady_random", "salt")] {
            let call = format!("{}(", marks::outer(function));
            wgsl = wgsl.replace(&call, &format!("{call}{} + ", marks::own("", first)));
        }
        let wgsl = marks::replace_names(&wgsl, |word| self.rename(word));

        // WGSL folds constants by stricter rules than GLSL, so only the text itself shows that it is valid.
        let mut host: Vec<String> =
            ["numbers", "nodes", "salt"].map(|first| format!("const {name}_{first} = 0u;\n")).into();
        host.extend(
            (0..self.images)
                .map(|index| format!("fn {name}_sample_{index}(uv: vec2f) -> vec4f {{ return uv.xyxy; }}\n")),
        );
        host.extend(self.variables.iter().map(|(_, name, ty)| format!("var<private> {name}: {};\n", ty.wgsl())));
        host.sort_unstable();
        host.dedup();
        link::read_wgsl(&format!("{LIBRARY}{TEMPLATE}{}{wgsl}", host.concat()))?;
        Ok(wgsl)
    }

    fn rename(&self, word: &str) -> Option<String> {
        let name = &self.name;
        match marks::inner(word) {
            Some(sample) if sample.starts_with("sample_") => Some(format!("{name}_{sample}")),
            Some(outer) => {
                let variable = self.variables.iter().find(|(stand_in, ..)| stand_in == word);
                Some(variable.map_or(outer, |(_, name, _)| name).into())
            }
            None if word == marks::ENTRY => Some(name.clone()),
            None if ["own_numbers", "own_nodes", "own_salt"].contains(&word) => {
                Some(word.replacen(marks::OWN, name, 1))
            }
            None => link::is_own(word).then(|| format!("{name}_{word}")),
        }
    }
}
