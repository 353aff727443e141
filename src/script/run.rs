//! One run of a script and its imports. The engine is shared, so what a run gathers is kept by its thread.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rhai::{AST, Engine, GlobalRuntimeState, Module, ModuleResolver, Position, Scope};

use super::code::Code;
use super::draft::Draft;
use super::engine::{self, ENGINE, Outcome, thrown};
use super::{Ran, calls, guard, lint, random, wording};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::effect::ParamValue;
use crate::effect::grammar::{Excerpt, beside, quoted, unwrap_url};
use crate::files::Files;
use crate::host::normalized;
use crate::limits;

pub struct Run {
    pub files: Files,
    /// Of all the paths that it has made.
    pub path_points: usize,
    pub code: Code,
    pub draft: Draft,
    /// `None` while that file is running.
    modules: HashMap<PathBuf, Option<Arc<Module>>>,
}

thread_local! {
    static RUN: RefCell<Option<Run>> = const { RefCell::new(None) };
}

/// Lends the run in progress. There is none when a closure is called while playing.
pub fn with<T>(job: impl FnOnce(&mut Run) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
    RUN.with_borrow_mut(|run| match run {
        Some(run) => job(run),
        None => Err(Diagnostic::error("the scene cannot be changed from a track or an `update` closure")
            .hint("move this out of the closure; a closure only gives a value or changes `p`")),
    })
}

pub fn script(
    files: &Files,
    source: Arc<Source>,
    cancel: &Arc<AtomicBool>,
    overrides: &BTreeMap<String, ParamValue>,
) -> Ran {
    let start = Span::new(&source, 0..0);
    let modules = HashMap::from([(normalized(&source.path), None)]);
    let draft = Draft::new(files.host(), &start, overrides.clone());
    RUN.set(Some(Run { files: files.clone(), path_points: 0, code: Code::default(), draft, modules }));
    engine::gather_printed();
    guard::set_deadline(files.host(), limits::SCRIPT_SECONDS, Some(cancel.clone()));
    let outcome = parse(source).map_err(thrown).and_then(|ast| {
        random::restart(random::Sequence::Wide(0));
        guard::set_deadline(files.host(), limits::SCRIPT_SECONDS, Some(cancel.clone()));
        guard::allow(limits::SCRIPT_OPERATIONS, false);
        ENGINE.run_ast(&ast)
    });
    let printed = engine::gather_printed();
    let Some(Run { code, mut draft, .. }) = RUN.take() else { return Ran::default() };
    let effect = match outcome {
        Ok(()) => Some(draft.finish(code)),
        Err(error) => {
            draft.report.add(wording::runtime_error(*error, &code.sources).at(&start));
            None
        }
    };
    engine::stop_gathering();
    Ran { effect, diagnostics: draft.report.sorted(), printed }
}

fn parse(source: Arc<Source>) -> Result<AST, Diagnostic> {
    with(|run| {
        let file = run.code.sources.add(source);
        if run.code.sources.lines() > limits::SCRIPT_LINES {
            let line = limits::SCRIPT_LINES - file.lines_before;
            let at = file.source.text.split_inclusive('\n').take(line).map(str::len).sum();
            return Err(Diagnostic::error(format!(
                "a script and its imports have at most {} lines",
                limits::SCRIPT_LINES
            ))
            .at(&Span::new(&file.source, at..at))
            .hint("use loops and functions for what repeats"));
        }
        wording::refuse_wrapping(&file)?;
        lint::check_nesting(&file)?;
        run.draft.report.extend(wording::garbled_text(&file));
        let parts = [&"\n".repeat(file.lines_before), &file.source.text];
        let parsed = ENGINE.compile_scripts_with_scope(&Scope::new(), parts);
        if let Some(stop) = guard::interruption() {
            let reached = parsed.err().and_then(|error| run.code.sources.find(error.position()));
            let token = reached.filter(|_| stop == guard::Stop::Nesting).map_or(0, |(_, token)| token);
            return Err(Diagnostic::from(stop).at(&file.span(token..token + 1)));
        }
        let mut ast = AST::new_from_module(calls::members(&file));
        ast.combine(parsed.map_err(|error| wording::syntax_error(&error, &run.code.sources, &file))?);
        run.draft.report.extend(lint::check_carets(&ast, &run.code.sources));
        run.code.libraries.push(ast.shared_lib().clone());
        Ok(ast)
    })
}

/// Loads `import "name"` from beside the file that says so.
pub struct Importer;

enum Import {
    Known(Arc<Module>),
    New(PathBuf, Arc<Source>),
}

impl Run {
    fn import(&mut self, name: &str, position: Position) -> Result<Import, Diagnostic> {
        let (file, token) = self.code.sources.find(position).unwrap_or((&self.code.sources.0[0], 0));
        let text = self.code.sources.locate(name, file, &(token..token + 1));
        let mut path = beside(&unwrap_url(Excerpt::new(&text))?.named()).path;
        if path.extension().is_none_or(|extension| extension != "rhai") {
            path.as_mut_os_string().push(".rhai");
        }
        let key = normalized(&path);
        match self.modules.get(&key) {
            Some(Some(module)) => Ok(Import::Known(module.clone())),
            Some(None) => {
                Err(Diagnostic::error(format!("{} imports itself, directly or through others", quoted(name)))
                    .hint("move what the files share into a third one"))
            }
            None if self.modules.len() > limits::IMPORTS => {
                Err(Diagnostic::error(format!("a script imports at most {} files", limits::IMPORTS)).hint("join some"))
            }
            None => {
                self.modules.insert(key.clone(), None);
                self.files.text(&path).map(|source| Import::New(key, source))
            }
        }
        .map_err(|error| error.at(&text.span))
    }
}

impl ModuleResolver for Importer {
    fn resolve(&self, engine: &Engine, _: Option<&str>, name: &str, position: Position) -> Outcome<Arc<Module>> {
        let global: &mut GlobalRuntimeState = &mut engine.new_global_runtime_state();
        match with(|run| run.import(name, position)).map_err(thrown)? {
            Import::Known(module) => Ok(module),
            Import::New(key, source) => {
                let ast = parse(source).map_err(thrown)?;
                let mut module = Module::eval_ast_as_new_raw(engine, &mut Scope::new(), global, &ast)?;
                module.build_index();
                let module = Arc::new(module);
                let keep = |run: &mut Run| {
                    run.code.note_exports(&module);
                    run.modules.insert(key, Some(module.clone()));
                    Ok(())
                };
                with(keep).map_err(thrown)?;
                Ok(module)
            }
        }
    }
}
