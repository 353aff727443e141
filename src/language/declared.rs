//! What a script declares, and where.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Outline;
use super::outline::Call;
use crate::diagnostic::{Source, Span};
use crate::effect::grammar::Wanted;
use crate::effect::{Form, Shape};
use crate::files::{self, Files};
use crate::script::syntax::TokenKind::{Name, Text};

/// What a string stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Node,
    Event,
    Image,
    Param,
    Attribute,
    Texture,
    Shape,
    Output,
    Color,
    Word(&'static [&'static [&'static str]]),
    /// A file with one of these endings.
    File(&'static [&'static str]),
}

pub(super) const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp"];
pub(super) const MESHES: &[&str] = &["obj", "gltf", "glb"];
pub(super) const SCRIPTS: &[&str] = &["rhai"];
const GLSL: &[&str] = &["glsl"];

/// The calls whose string declares a name, with the number of that argument.
const DECLARING: [(Role, usize, &str); 6] = [
    (Role::Node, 0, "node mesh light emitter ribbon"),
    (Role::Event, 0, "send spawner on_birth on_death on_collision"),
    (Role::Event, 1, "on_interval on_condition"),
    (Role::Image, 0, "image"),
    (Role::Param, 0, "param"),
    (Role::Attribute, 0, "attribute"),
];

impl<'a> Outline<'a> {
    /// The tokens that name the script's own functions.
    pub(super) fn functions(&self) -> impl Iterator<Item = usize> {
        (1..self.tokens.len()).filter(|token| self.is(*token, Name) && self.text_of(token - 1) == "fn")
    }

    pub(super) fn function(&self, name: &str) -> Option<usize> {
        self.functions().find(|token| self.text_of(*token) == name)
    }

    /// The tokens that declare the variables in sight of a token, the nearest first.
    pub(super) fn variables(&self, token: usize) -> Vec<usize> {
        let (mut found, mut at) = (Vec::new(), token.min(self.tokens.len()));
        while let Some(earlier) = at.checked_sub(1) {
            at = earlier;
            match (self.text_of(at), self.partner(at)) {
                ("}", Some(opener)) => at = self.heading_start(opener),
                (")", Some(opener)) if self.text_of(opener.wrapping_sub(2)) == "fn" => {
                    // A function sees only its parameters.
                    found.extend((opener..at).filter(|it| self.is(*it, Name)));
                    break;
                }
                (")", Some(opener)) if self.text_of(opener.wrapping_sub(1)) != "for" => at = opener,
                _ if self.is(at, Name) && self.declares_variable(at) => found.push(at),
                _ => {}
            }
        }
        found
    }

    /// Where the `fn` or the `for` of a block starts, or else the block.
    fn heading_start(&self, block: usize) -> usize {
        let heading = (0..block).rev().take_while(|token| ![";", "{", "}"].contains(&self.text_of(*token)));
        heading.take(64).find(|token| ["fn", "for"].contains(&self.text_of(*token))).unwrap_or(block)
    }

    fn declares_variable(&self, name: usize) -> bool {
        let is_listed = |token: &usize| self.is(*token, Name) || self.text_of(*token) == ",";
        let start = (0..name).rev().take(16).find(|token| !is_listed(token)).unwrap_or(name);
        let is_in_list = start + 1 == name || self.text_of(name.wrapping_sub(1)) == ",";
        let opens_list = match (self.text_of(start.wrapping_sub(1)), self.text_of(start)) {
            ("(" | "," | "=", "|") | ("for", "(") => true,
            (_, keyword) => start + 1 == name && ["let", "const", "for", "as"].contains(&keyword),
        };
        is_in_list && opens_list
    }

    pub(super) fn variable(&self, name: &str, token: usize) -> Option<usize> {
        self.variables(token).into_iter().find(|declared| self.text_of(*declared) == name)
    }

    /// The strings that declare names of a kind, with their tokens.
    pub(super) fn declared(&self, wanted: Role) -> impl Iterator<Item = (usize, &'a str)> {
        let declares = move |token: &usize| {
            let is_whole = ["(", ","].contains(&self.text_of(token.wrapping_sub(1)))
                && [")", ","].contains(&self.text_of(token + 1));
            let call = if is_whole { self.call_around(*token) } else { None };
            call.is_some_and(|call| self.declaring(call) == Some(wanted))
        };
        let strings = (0..self.tokens.len()).filter(|token| self.is(*token, Text));
        strings.filter(declares).filter_map(|token| Some((token, self.string(token)?)))
    }

    fn declaring(&self, call: Call) -> Option<Role> {
        let name = self.text_of(call.name);
        let is_method = name.starts_with("on_") || name == "attribute";
        let fits = |(_, argument, names): &&(Role, usize, &str)| {
            *argument == call.argument && names.split(' ').any(|it| it == name)
        };
        DECLARING.iter().find(fits).map(|(role, ..)| *role).filter(|_| call.is_method == is_method)
    }

    /// What a string after this token would stand for.
    pub(super) fn role(&self, token: usize) -> Option<Role> {
        if self.text_of(token) == "import" {
            return Some(Role::File(SCRIPTS));
        }
        let call = self.call_around(token)?;
        let entry = self.entry(call.name)?;
        if let Some(row) = entry.row {
            return match row.form {
                Form::Word(spellings) => Some(Role::Word(spellings)),
                Form::Node => Some(Role::Node),
                Form::Texture => Some(Role::Texture),
                Form::Mesh => Some(Role::Shape),
                _ if row.name == "target" => Some(Role::Node),
                _ if row.name == "ribbon_shape" => Some(Role::Word(&[&["flat", "taper", "taperin", "taperout"]])),
                _ => (Wanted::from(row.prop).shape() == Shape::Color).then_some(Role::Color),
            };
        }
        Some(match entry.parameters().nth(call.argument)?.trim_end_matches('?') {
            "event" => Role::Event,
            "node" | "second_node" | "surface" => Role::Node,
            "point" | "from" | "to" if entry.group != "Functions" => Role::Node,
            "shape" => Role::Shape,
            "kind" => Role::Output,
            "color" | "red" => Role::Color,
            "file" => Role::File(if entry.name == "image" { PICTURES } else { GLSL }),
            _ => return None,
        })
    }

    /// The GLSL files that the script names.
    pub(super) fn glsl_files(&self, files: &Files, path: &Path) -> Vec<Arc<Source>> {
        let named = (0..self.tokens.len()).filter(|token| self.text_of(*token) == "glsl");
        named.filter_map(|token| files.text(&files::beside(path, self.string(token + 2)?)).ok()).collect()
    }

    fn import(&self, name: &str, files: &Files, path: &Path) -> Option<Arc<Source>> {
        let name = if name.ends_with(".rhai") { name.into() } else { format!("{name}.rhai") };
        files.text(&files::beside(path, &name)).ok()
    }

    /// The script behind the name before a `::`.
    pub(super) fn module(&self, alias: &str, files: &Files, path: &Path) -> Option<Arc<Source>> {
        let named =
            (2..self.tokens.len()).find(|token| self.text_of(*token) == alias && self.text_of(token - 1) == "as")?;
        self.import(self.string(named - 2)?, files, path)
    }

    /// Where the name or the file at a cursor is declared. The script is at `path`.
    pub fn definition(&self, at: usize, files: &Files, path: &Path) -> Option<Span> {
        let here =
            |range: Range<usize>| Span::new(&Arc::new(Source { path: path.into(), text: self.text.into() }), range);
        let token_here = |token: usize| here(self.tokens[token].range.clone());
        let named =
            |role, name: &str| self.declared(role).find(|(_, it)| *it == name).map(|(token, _)| token_here(token));
        let (word, whole) = (self.word(at), |source: Arc<Source>| Span::new(&source, 0..0));
        let name = &self.text[word.clone()];
        if let Some(snippet) = self.snippet_at(at) {
            if let Some((role, quoted)) = snippet.quoted_at(at) {
                return named(role, &self.text[quoted]);
            }
            let in_file = |source: Arc<Source>| {
                let range = super::snippet::globals(&source.text)
                    .into_iter()
                    .find(|range| source.text[range.clone()] == *name)?;
                Some(Span::new(&source, range))
            };
            let own =
                snippet.locals().into_iter().rfind(|local| local.start <= at && self.text[local.clone()] == *name);
            let lent = || self.glsl_files(files, path).into_iter().rev().find_map(in_file);
            return own
                .map(here)
                .or_else(|| named(Role::Param, name))
                .or_else(|| named(Role::Attribute, name))
                .or_else(lent);
        }
        if let Some(token) = self.string_at(at) {
            let text = self.string(token)?;
            return match self.role(token.checked_sub(1)?)? {
                Role::File(SCRIPTS) => self.import(text, files, path).map(whole),
                Role::File(GLSL) => files.text(&files::beside(path, text)).ok().map(whole),
                Role::Texture => named(Role::Image, text),
                role => named(role, text),
            };
        }
        let token = self.before(word.start + 1).filter(|token| self.is(*token, Name) && !word.is_empty())?;
        match (self.text_of(token.wrapping_sub(1)), self.text_of(token + 1)) {
            ("::", _) => {
                let source = self.module(self.text_of(token.wrapping_sub(2)), files, path)?;
                let outline = Outline::new(&source.text);
                let found = outline.function(name).or(outline.variable(name, usize::MAX))?;
                Some(Span::new(&source, outline.tokens[found].range.clone()))
            }
            (_, "(") => self.function(name).map(token_here),
            (".", _) => named(Role::Attribute, name),
            _ => self.variable(name, token + 1).map(token_here),
        }
    }
}
