//! Obeys directives, and gives the tokens that are left, with their macros replaced.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::macros::{Expansion, Macros};
use super::{Kind, Token, conditions, tokens};
use crate::diagnostic::{Diagnostic, Source};
use crate::files::{self, Files};
use crate::host::normalized;
use crate::limits;
use crate::shader::snippet::at::{At, Origin};
use crate::shader::snippet::error::{Outcome, SnippetError};

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "include",
    "error",
    "version",
    "extension",
    "pragma",
    "line",
];
/// Precision means nothing in WGSL.
const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];

/// The files that have been read.
pub struct Includes<'a> {
    files: &'a Files,
    pub sources: HashMap<PathBuf, Arc<Source>>,
    /// Those that say `#pragma once`.
    finished: HashSet<PathBuf>,
}

impl<'a> Includes<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, sources: HashMap::new(), finished: HashSet::new() }
    }

    pub fn read(&mut self, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        if let Some(source) = self.sources.get(&normalized(path)) {
            return Ok(source.clone());
        }
        if self.sources.len() == limits::GLSL_FILES {
            return Err(
                Diagnostic::error(format!("a script has at most {} GLSL files", limits::GLSL_FILES)).hint("join some")
            );
        }
        let source = self.files.text(path)?;
        self.sources.insert(normalized(path), source.clone());
        Ok(source)
    }
}

/// An `#if` whose `#endif` has not come.
struct Condition {
    at: At,
    is_live: bool,
    /// Whether no later branch can be taken.
    is_decided: bool,
    has_else: bool,
}

pub struct Preprocessor<'a, 'f> {
    pub macros: Cow<'a, Macros>,
    /// A snippet has none.
    includes: Option<&'a mut Includes<'f>>,
    expansion: Expansion,
    /// Lines wait until the macros are about to change, since one call may span several.
    waiting: Vec<Token>,
    output: Vec<Token>,
}

impl<'a, 'f> Preprocessor<'a, 'f> {
    pub fn new(macros: &'a Macros, includes: Option<&'a mut Includes<'f>>) -> Self {
        let (macros, expansion) = (Cow::Borrowed(macros), Expansion::default());
        Self { macros, includes, expansion, waiting: Vec::new(), output: Vec::new() }
    }

    pub fn snippet(&mut self, text: &str) -> Outcome<Vec<Token>> {
        self.text(text, &Origin::default())?;
        self.finish()
    }

    pub fn file(&mut self, source: &Arc<Source>) -> Outcome<Vec<Token>> {
        self.include(source, None)?;
        self.finish()
    }

    fn finish(&mut self) -> Outcome<Vec<Token>> {
        self.flush()?;
        self.output.retain(|token| !PRECISIONS.contains(&token.text.as_str()));
        Ok(std::mem::take(&mut self.output))
    }

    fn flush(&mut self) -> Outcome<()> {
        self.output.append(&mut self.expansion.expand(&self.macros, std::mem::take(&mut self.waiting))?);
        Ok(())
    }

    fn include(&mut self, source: &Arc<Source>, by: Option<&At>) -> Outcome<()> {
        let origin = Origin::of_file(source, by);
        if source.text.len() > limits::GLSL_FILE_BYTES {
            let message = format!("this file is longer than {} KiB", limits::GLSL_FILE_BYTES >> 10);
            return Err(
                SnippetError::new(&origin.at(0..0), message).hint("keep only the functions that the snippets use")
            );
        }
        if let Some(by) = by.filter(|_| origin.depth() > limits::SNIPPET_NESTING) {
            return Err(SnippetError::new(
                by,
                format!("includes are nested more than {} deep", limits::SNIPPET_NESTING),
            )
            .hint("if files include each other, start each with `#pragma once`"));
        }
        // Comments give no token, and take time to read too.
        if let Some(by) = by.filter(|_| !self.expansion.spend_on(&source.text)) {
            return Err(includes_too_large(by));
        }
        let is_finished = self.includes.as_ref().is_some_and(|includes| includes.finished.contains(&source.path));
        if is_finished { Ok(()) } else { self.text(&source.text, &origin) }
    }

    fn text(&mut self, text: &str, origin: &Origin) -> Outcome<()> {
        let mut conditions: Vec<Condition> = Vec::new();
        for line in tokens(text, origin)?.chunk_by(|_, next| !next.starts_line) {
            let is_live = conditions.last().is_none_or(|condition| condition.is_live);
            if !line.iter().all(|token| self.expansion.spend(token)) {
                return Err(includes_too_large(&line[0].at));
            }
            let is_directive = |word: &Token| origin.file().is_some() || DIRECTIVES.contains(&word.text.as_str());
            match line {
                [hash] if hash.text == "#" && origin.file().is_some() => {}
                [hash, word, rest @ ..] if hash.text == "#" && is_directive(word) => match word.text.as_str() {
                    "if" | "ifdef" | "ifndef" => {
                        let holds = is_live && self.holds(word, rest)?;
                        let at = word.at.clone();
                        conditions.push(Condition {
                            at,
                            is_live: holds,
                            is_decided: holds || !is_live,
                            has_else: false,
                        });
                    }
                    "elif" | "else" | "endif" => self.branch(&mut conditions, word, rest)?,
                    _ if is_live => self.obey(word, rest)?,
                    _ => {}
                },
                _ if is_live => self.waiting.extend_from_slice(line),
                _ => {}
            }
        }
        match conditions.last() {
            Some(open) => Err(SnippetError::new(&open.at, "this condition is never closed").hint("add `#endif`")),
            None => Ok(()),
        }
    }

    fn holds(&mut self, word: &Token, rest: &[Token]) -> Outcome<bool> {
        match word.text.as_str() {
            "if" | "elif" => conditions::holds(word, rest, &self.macros, &mut self.expansion),
            asked => Ok(self.macros.has(&name_after(word, rest)?.text) == (asked == "ifdef")),
        }
    }

    fn branch(&mut self, conditions: &mut Vec<Condition>, word: &Token, rest: &[Token]) -> Outcome<()> {
        let open = conditions.pop().filter(|open| !open.has_else || word.text == "endif");
        let lone = || SnippetError::new(&word.at, format!("this `#{}` has no `#if`", word.text)).hint("remove it");
        let mut open = open.ok_or_else(lone)?;
        if word.text != "endif" {
            open.has_else = word.text == "else";
            open.is_live = !open.is_decided && (open.has_else || self.holds(word, rest)?);
            open.is_decided |= open.is_live;
            conditions.push(open);
        }
        Ok(())
    }

    fn obey(&mut self, word: &Token, rest: &[Token]) -> Outcome<()> {
        self.flush()?;
        match (word.text.as_str(), rest) {
            ("define", _) => self.macros.to_mut().define(name_after(word, rest)?, &rest[1..])?,
            ("undef", _) => self.macros.to_mut().remove(&name_after(word, rest)?.text),
            ("include", _) => self.obey_include(word, rest)?,
            ("version", [number, ..]) => self.macros.to_mut().version = Some(number.text.clone()),
            ("pragma", [once]) if once.text == "once" => {
                if let (Some(includes), Some(file)) = (&mut self.includes, word.at.origin.file()) {
                    includes.finished.insert(file.path.clone());
                }
            }
            ("version" | "extension" | "pragma" | "line", _) => {}
            ("error", _) => {
                let at = word.at.to(&rest.last().unwrap_or(word).at);
                return Err(
                    SnippetError::new(&at, "this `#error` is reached").hint("`#define` what it asks for before it")
                );
            }
            (other, _) => {
                return Err(SnippetError::new(&word.at, format!("`#{other}` is not supported"))
                    .hint("use `#define`, `#undef`, `#include`, `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`")
                    .suggest(other, DIRECTIVES));
            }
        }
        Ok(())
    }

    fn obey_include(&mut self, word: &Token, rest: &[Token]) -> Outcome<()> {
        let (Some(includes), Some(file)) = (&mut self.includes, word.at.origin.file()) else {
            return Err(SnippetError::new(&word.at, "a snippet cannot include a file")
                .hint("name the file in the script with `glsl(\"file\");`"));
        };
        let at = match rest {
            [name] if name.kind == Kind::Text => name.at.clone(),
            [open, _, .., close] if open.text == "<" && close.text == ">" => open.at.to(&close.at),
            _ => {
                return Err(SnippetError::new(&word.at, "a file's name is needed after this")
                    .hint("write `#include \"noise.glsl\"`"));
            }
        };
        let name = &file.text[at.range.start + 1..at.range.end - 1];
        if files::is_remote(name) {
            return Err(
                SnippetError::new(&at, "nothing is downloaded").hint("save the file beside this one, and name that")
            );
        }
        let source = includes.read(&normalized(&files::beside(&file.path, name)));
        self.include(&source.map_err(|error| SnippetError::of(&at, error))?, Some(&at))
    }
}

fn includes_too_large(at: &At) -> SnippetError {
    SnippetError::new(at, "the includes grow too large here")
        .hint("start each file that is included often with `#pragma once`")
}

fn name_after<'t>(word: &Token, rest: &'t [Token]) -> Outcome<&'t Token> {
    let example = if word.text == "define" { "#define SIZE 2.".into() } else { format!("#{} SIZE", word.text) };
    let missing = || SnippetError::new(&word.at, "a name is needed after this").hint(format!("write `{example}`"));
    rest.first().filter(|name| name.kind == Kind::Name).ok_or_else(missing)
}
