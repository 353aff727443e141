//! Checks a snippet, and joins it with the parts of the library that it reaches.

use std::collections::{BTreeSet, HashMap};

use super::at::At;
use super::check::{Checked, CheckedSnippet, Checker, Needs, Setting, within_limit, within_room};
use super::error::{Outcome, SnippetError};
use super::library::{Global, ItemKind};
use super::read::{self, Storage, Token};
use super::{Access, Scope, Type};
use crate::diagnostic::Diagnostic;
use crate::effect::Snippet;
use crate::limits;
use crate::tree::{self, Base, Expr, FLOAT, Local, Op, Part, Program, Ty, Variable};

/// The uniforms that take the time, unless a param has the name.
const TIMES: [&str; 8] = ["iTime", "iGlobalTime", "u_time", "uTime", "u_Time", "time", "TIME", "t"];

pub struct Linked {
    pub program: Program,
    /// The type of the first result, before it widened.
    pub given: Option<Type>,
    pub warnings: Vec<Diagnostic>,
}

pub fn link(snippet: &Snippet, scope: &Scope) -> Result<Linked, Vec<Diagnostic>> {
    let place = |errors: Vec<SnippetError>| errors.into_iter().map(|error| error.place(Some(snippet))).collect();
    let CheckedSnippet { entry, needs, given, functions } =
        check(snippet, scope).map_err(|error| place(vec![error]))?;
    let mut reach = Reach { scope, own: &functions, weights: HashMap::new(), order: Vec::new(), errors: Vec::new() };
    let weight = reach.weigh(&needs, 0).map_err(|error| reach.errors.push(error));
    let (Ok(weight), true) = (weight, reach.errors.is_empty()) else { return Err(place(reach.errors)) };

    let all_needs = || reach.order.iter().map(|(_, reached)| reached.needs()).chain([&needs]);
    let written: BTreeSet<usize> = all_needs().flat_map(|needs| &needs.written).copied().collect();
    let warnings = place(all_needs().flat_map(|needs| needs.warnings.clone()).collect());
    // Each `rand()` keeps its values as long as this order holds: functions, then globals, then the snippet.
    let mut randoms = 0;
    let mut first_random = |needs: &Needs| {
        randoms += needs.randoms;
        randoms - needs.randoms
    };
    let (mut functions, mut globals, mut operations) = (Vec::new(), Vec::new(), weight.operations);
    for (item, reached) in &reach.order {
        if let Reached::Function(Checked { function, needs }) = reached {
            functions.push((*item, Part { code: function.clone(), first_random: first_random(needs) }));
        }
    }
    for (key, reached) in &reach.order {
        let Reached::Global(name, global) = reached else { continue };
        let own = reach.weights[key].map_or(0, |weight| weight.operations);
        let made = within_limit(operations + own, &name.at).and_then(|sum| {
            operations = sum;
            global_of(*key, name, global, written.contains(key), scope)
        });
        globals
            .push(Part { code: made.map_err(|error| place(vec![error]))?, first_random: first_random(&global.needs) });
    }
    let entry = Part { code: entry, first_random: first_random(&needs) };
    Ok(Linked {
        program: Program { entry, functions: functions.into_iter().collect(), globals, operations },
        given,
        warnings,
    })
}

fn check(snippet: &Snippet, scope: &Scope) -> Outcome<CheckedSnippet> {
    if snippet.code.len() > limits::SNIPPET_BYTES {
        let message = format!("this snippet is longer than {} KiB", limits::SNIPPET_BYTES >> 10);
        return Err(SnippetError::new(&At::default(), message)
            .hint("shorten it with loops, or with functions in a `glsl(\"file\")`"));
    }
    let statements = read::snippet(&snippet.code, &scope.library.macros)?;
    Checker::new(scope.library, usize::MAX, Some(Setting { snippet, scope })).snippet(scope.gives, &statements)
}

enum Reached<'a> {
    Function(&'a Checked),
    Global(&'a Token, &'a Global),
}

impl<'a> Reached<'a> {
    fn needs(&self) -> &'a Needs {
        match self {
            Self::Function(checked) => &checked.needs,
            Self::Global(_, global) => &global.needs,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Weight {
    /// With every call written out.
    operations: usize,
    /// The length of the longest chain of calls.
    chain: usize,
}

struct Reach<'a> {
    scope: &'a Scope<'a>,
    own: &'a [Outcome<Checked>],
    /// `None` while an item is being weighed.
    weights: HashMap<usize, Option<Weight>>,
    /// Each item after all that it uses.
    order: Vec<(usize, Reached<'a>)>,
    errors: Vec<SnippetError>,
}

impl<'a> Reach<'a> {
    fn find(&self, item: usize) -> Outcome<Reached<'a>> {
        let library = self.scope.library;
        match library.items.get(item).map(|item| (&item.name, &item.kind)) {
            Some((name, ItemKind::Global(global))) => global.as_ref().map(|global| Reached::Global(name, global)),
            _ => library
                .function(item)
                .unwrap_or_else(|| &self.own[item - library.items.len()])
                .as_ref()
                .map(Reached::Function),
        }
        .map_err(Clone::clone)
    }

    /// Takes in all that some code uses. A function with an error is noted, so that the others are found too.
    fn weigh(&mut self, needs: &Needs, depth: usize) -> Outcome<Weight> {
        needs.restricted.iter().try_for_each(|call| self.allow(call))?;
        let mut weight = Weight { operations: needs.operations, chain: 0 };
        for (item, at) in &needs.items {
            let too_deep = || {
                SnippetError::new(at, format!("calls are nested {} deep here", limits::SNIPPET_NESTING))
                    .hint("join some of the functions")
            };
            if !self.weights.contains_key(item) {
                if depth == limits::SNIPPET_NESTING {
                    return Err(too_deep());
                }
                self.visit(*item, depth + 1)?;
            }
            let recursion = || {
                SnippetError::new(at, "a function cannot call itself, even through others").hint("write a loop instead")
            };
            let used = self.weights[item].ok_or_else(recursion)?;
            weight.chain = weight.chain.max(used.chain + 1);
            if weight.chain > limits::SNIPPET_NESTING {
                return Err(too_deep());
            }
            // A global gets its value once.
            if !matches!(self.find(*item), Ok(Reached::Global(..))) {
                weight.operations = within_limit(weight.operations + used.operations, at)?;
            }
        }
        Ok(weight)
    }

    fn visit(&mut self, item: usize, depth: usize) -> Outcome<()> {
        self.weights.insert(item, None);
        let weight = match self.find(item) {
            Ok(reached) => {
                let weight = self.weigh(reached.needs(), depth)?;
                self.order.push((item, reached));
                weight
            }
            Err(error) if self.errors.len() + 1 == limits::GLSL_FILE_ERRORS => return Err(error),
            Err(error) => {
                self.errors.push(error);
                Weight::default()
            }
        };
        self.weights.insert(item, Some(weight));
        Ok(())
    }

    fn allow(&self, Token { text, at, .. }: &Token) -> Outcome<()> {
        match text.as_str() {
            "other" if self.scope.other => Ok(()),
            "other" => Err(SnippetError::new(at, "`other` is not available here")
                .hint("it works in the snippets of a simulated emitter, such as `force` and `update`")),
            _ if self.scope.has_pixels => Ok(()),
            _ => Err(SnippetError::new(
                at,
                format!("`{text}` cannot be used, because a snippet has no neighbouring pixels"),
            )
            .hint("only `shade` has them; use a small number in its place, such as `0.01`")),
        }
    }
}

fn global_of(key: usize, name: &Token, global: &Global, is_written: bool, scope: &Scope) -> Outcome<tree::Global> {
    let ty = &global.binding.ty;
    let value = match global.storage {
        Storage::Uniform => Some(uniform(name, ty, scope)?.or(global.value.clone()).ok_or_else(|| unset(name, ty))?),
        Storage::Plain | Storage::Stage => global.value.clone(),
    };
    if is_written || value.is_none() {
        within_room(ty.cells(), &name.at)?;
    }
    Ok(tree::Global { key, variable: Local { is_written, ..Local::new(&name.text, ty.clone()) }, value })
}

/// The value of the param that has a uniform's name, or the time.
fn uniform(name: &Token, ty: &Ty, scope: &Scope) -> Outcome<Option<Expr>> {
    let is_param =
        |variable: &&super::Variable| variable.name == name.text && matches!(variable.access, Access::Number(_));
    let Some(param) = scope.variables.iter().find(is_param) else {
        let is_time = *ty == FLOAT && TIMES.contains(&name.text.as_str());
        return Ok(is_time.then(|| Op::Variable(Variable::Input(tree::TIME.into())).of(FLOAT, [])));
    };
    let value = param.read();
    let parts = match (value.ty.cells(), ty.components(), &param.access) {
        _ if value.ty == *ty => return Ok(Some(value)),
        // A colour has its opacity there.
        (3, Some((Base::Float, 4)), Access::Number(all)) => vec![value, Op::Number(all.w.into()).of(FLOAT, [])],
        (1, Some((base, _)), _) => vec![Op::Construct.of(Ty::Components(base, 1), [value])],
        (3, Some((base, 2..=3)), _) => vec![Op::Construct.of(Ty::Components(base, 3), [value])],
        _ => {
            let message = format!("this uniform is {}, but its param is {}", ty.described(), value.ty.described());
            return Err(SnippetError::new(&name.at, message).hint(unset_hint(name, ty)));
        }
    };
    Ok(Some(Op::Construct.of(ty.clone(), parts)))
}

fn unset(name: &Token, ty: &Ty) -> SnippetError {
    SnippetError::new(&name.at, format!("nothing gives the uniform `{}` a value", name.text)).hint(unset_hint(name, ty))
}

fn unset_hint(Token { text, .. }: &Token, ty: &Ty) -> String {
    let value = match ty.components() {
        Some((Base::Bool, 1)) => "true",
        Some((_, 1)) => "1",
        Some((_, 4)) => "\"white\"",
        Some(_) => "[1, 1, 1]",
        None => return "make it a `const` with a value, or pass it from the snippet as an argument".into(),
    };
    format!("add `param(\"{text}\", {value});` to the script")
}
