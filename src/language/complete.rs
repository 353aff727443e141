//! What may be typed at a cursor.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use super::declared::{MESHES, PICTURES, Role, SCRIPTS};
use super::snippet::{self, Snippet};
use super::{ENTRIES, Help, Outline, SNIPPET_NAMES};
use crate::effect::{BuiltinShape, BuiltinTexture, ON_PLAY, ON_STOP, OutputKind, Word};
use crate::files::{self, Files};
use crate::script::particle_fields;
use crate::script::reference::Entry;
use crate::script::syntax::{KEYWORDS, TokenKind};
use crate::shader::snippet::builtin_functions;

/// Of a folder's files.
const MOST_LISTED: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Method,
    Function,
    Variable,
    Field,
    Keyword,
    /// Something between quotes.
    Word,
    Color,
    File,
}

#[derive(Clone, Debug)]
pub struct Completion {
    /// What replaces the word.
    pub text: String,
    pub kind: Kind,
    entry: Option<&'static Entry>,
}

impl Completion {
    pub fn help(&self) -> Option<Help> {
        self.entry.map(Help::from)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Completions {
    /// The bytes that one of them replaces.
    pub range: Range<usize>,
    /// Those that fit what is typed, the likeliest first.
    pub items: Vec<Completion>,
}

fn each<T: Into<String>>(texts: impl IntoIterator<Item = T>, kind: Kind) -> Vec<Completion> {
    texts.into_iter().map(|text| Completion { text: text.into(), kind, entry: None }).collect()
}

fn entries(is_wanted: impl Fn(&Entry) -> bool) -> Vec<Completion> {
    let completion = |entry: &'static Entry| {
        let function = if entry.signature.contains('(') { Kind::Function } else { Kind::Variable };
        Completion {
            text: entry.name.into(),
            kind: if entry.on.is_empty() { function } else { Kind::Method },
            entry: Some(entry),
        }
    };
    ENTRIES.iter().filter(|entry| is_wanted(entry)).map(completion).collect()
}

fn words<W: Word>() -> Vec<Completion> {
    each(W::ALL.iter().map(|word| word.word()), Kind::Word)
}

/// Lower is better: the name itself, its start, the start of one of its words, any part.
fn rank(name: &str, typed: &str) -> Option<usize> {
    let name = name.to_lowercase();
    [name == typed, name.starts_with(typed), name.contains(&format!("_{typed}")), name.contains(typed)]
        .iter()
        .position(|fits| *fits)
}

struct Completer<'a> {
    outline: &'a Outline<'a>,
    files: &'a Files,
    path: &'a Path,
    at: usize,
}

impl Outline<'_> {
    /// The script is at `path`.
    pub fn completions(&self, at: usize, files: &Files, path: &Path) -> Completions {
        let Completions { range, items } = Completer { outline: self, files, path, at }.all().unwrap_or_default();
        let typed = self.text.get(range.start..at).unwrap_or_default().trim_start_matches('"').to_lowercase();
        let mut seen = HashSet::new();
        let fresh = items.into_iter().filter(|item| seen.insert(item.text.clone()));
        let mut ranked: Vec<_> =
            fresh.filter_map(|item| Some((rank(item.text.trim_matches('"'), &typed)?, item))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        Completions { range, items: ranked.into_iter().map(|(_, item)| item).collect() }
    }
}

impl Completer<'_> {
    fn all(&self) -> Option<Completions> {
        let Self { outline, at, .. } = *self;
        let range = outline.word(at);
        if let Some(snippet) = outline.snippet_at(at) {
            return Some(match snippet.quoted_at(at) {
                Some((role, range)) => Completions { range, items: self.strings(role, "") },
                None => Completions { items: self.in_snippet(&snippet, range.start), range },
            });
        }
        if let Some(token) = outline.string_at(at) {
            let start = outline.tokens[token].range.start + 1;
            let range = start..outline.string(token).map_or(at, |text| start + text.len());
            return Some(Completions {
                range,
                items: self.strings(outline.role(token.checked_sub(1)?)?, &outline.text[start..at]),
            });
        }
        let previous = outline.before(range.start);
        let is_in_number = outline
            .before(at)
            .is_some_and(|it| outline.is(it, TokenKind::Number) && outline.tokens[it].range.end >= at);
        let items = match previous.map(|token| (token, outline.text_of(token))) {
            _ if is_in_number || outline.is_in_comment(at) => return None,
            Some((_, "let" | "const" | "fn" | "for" | "as")) => return None,
            Some((dot, ".")) => self.members(dot),
            Some((colons, "::")) => self.of_module(outline.text_of(colons.wrapping_sub(1)))?,
            _ => self.values(previous),
        };
        Some(Completions { range, items })
    }

    fn names(&self, tokens: impl IntoIterator<Item = usize>, kind: Kind) -> Vec<Completion> {
        each(tokens.into_iter().map(|token| self.outline.text_of(token)), kind)
    }

    fn declared(&self, role: Role, kind: Kind) -> Vec<Completion> {
        let is_at_hand = |token| self.outline.string_at(self.at) == Some(token);
        each(self.outline.declared(role).filter(|(token, _)| !is_at_hand(*token)).map(|(_, name)| name), kind)
    }

    fn members(&self, dot: usize) -> Vec<Completion> {
        let (outline, start) = (self.outline, self.outline.chain_start(dot + 1));
        if let Some(handle) = outline.handle_at(start) {
            return entries(|entry| entry.on.contains(&handle));
        }
        let declared = outline.variable(outline.text_of(start), start);
        let is_particle = declared
            .is_some_and(|it| outline.text_of(it.wrapping_sub(3)) == "update" && outline.text_of(it - 1) == "|");
        match outline.text_of(dot.wrapping_sub(1)) {
            _ if is_particle && start + 1 == dot => {
                [each(particle_fields(), Kind::Field), self.declared(Role::Attribute, Kind::Field)].concat()
            }
            "color" => each(["r", "g", "b", "a"], Kind::Field),
            _ if is_particle => each(["x", "y", "z"], Kind::Field),
            // It may be anything that a function is given.
            _ => [each(["x", "y", "z"], Kind::Field), entries(|entry| !entry.on.is_empty())].concat(),
        }
    }

    fn of_module(&self, alias: &str) -> Option<Vec<Completion>> {
        let source = self.outline.module(alias, self.files, self.path)?;
        let module = Outline::new(&source.text);
        let exported =
            module.variables(usize::MAX).into_iter().filter(|it| module.text_of(it.wrapping_sub(2)) == "export");
        let functions = each(module.functions().map(|token| module.text_of(token)), Kind::Function);
        Some([functions, each(exported.map(|token| module.text_of(token)), Kind::Variable)].concat())
    }

    /// Where a value or a statement starts.
    fn values(&self, previous: Option<usize>) -> Vec<Completion> {
        let outline = self.outline;
        let call = previous.and_then(|token| outline.call_around(token));
        let is_force = call.is_some_and(|call| outline.text_of(call.name) == "force");
        let role = previous
            .filter(|token| ["(", ",", "import"].contains(&outline.text_of(*token)))
            .and_then(|it| outline.role(it));
        let mut strings =
            role.filter(|role| *role != Role::Color).map(|role| self.strings(role, "")).unwrap_or_default();
        strings.iter_mut().for_each(|string| string.text = format!("{:?}", string.text));
        [
            strings,
            entries(|entry| is_force && entry.group == "Forces"),
            self.names(outline.variables(previous.map_or(0, |token| token + 1)), Kind::Variable),
            self.names(outline.functions(), Kind::Function),
            entries(|entry| entry.on.is_empty() && entry.group != SNIPPET_NAMES),
            each(KEYWORDS, Kind::Keyword),
        ]
        .concat()
    }

    fn strings(&self, role: Role, typed: &str) -> Vec<Completion> {
        let declared = |role| self.declared(role, Kind::Word);
        match role {
            Role::Node => [declared(role), each(["mouse"], Kind::Word)].concat(),
            Role::Event => [declared(role), each([ON_PLAY, ON_STOP], Kind::Word)].concat(),
            Role::Image | Role::Param | Role::Attribute => declared(role),
            Role::Texture => [declared(Role::Image), words::<BuiltinTexture>(), self.files(PICTURES, typed)].concat(),
            Role::Shape => [words::<BuiltinShape>(), self.files(MESHES, typed)].concat(),
            Role::Output => words::<OutputKind>(),
            Role::Color => {
                let mut names: Vec<_> = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str()).collect();
                names.sort_by_key(|name| (name.len(), *name));
                each(names, Kind::Color)
            }
            Role::Word(spellings) => each(spellings.iter().flat_map(|words| words.iter().copied()), Kind::Word),
            Role::File(endings) => self.files(endings, typed),
        }
    }

    /// Those in the folder that has been typed so far.
    fn files(&self, endings: &[&str], typed: &str) -> Vec<Completion> {
        let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
        if files::is_remote(folder) {
            return Vec::new();
        }
        let place = files::beside(self.path, &format!("{folder}file"));
        let mut names = self.files.host().files.list(files::folder_of(&place), MOST_LISTED);
        names.retain(|name| {
            endings.contains(&files::ending(name.as_ref()).as_str()) && place.with_file_name(name) != self.path
        });
        names.sort();
        let ending = if endings == SCRIPTS { ".rhai" } else { "" };
        each(names.iter().map(|name| format!("{folder}{}", name.strip_suffix(ending).unwrap_or(name))), Kind::File)
    }

    fn in_snippet(&self, snippet: &Snippet, word_start: usize) -> Vec<Completion> {
        let text = self.outline.text;
        if text[word_start..self.at].starts_with(|first: char| first.is_ascii_digit()) {
            return Vec::new();
        }
        if let Some(owner) = text[..word_start].strip_suffix('.') {
            return match &text[self.outline.word(owner.len())] {
                "event" => each(["position", "velocity", "color", "size", "age", "life", "id"], Kind::Field),
                name if name.starts_with(char::is_alphabetic) => {
                    each(["x", "y", "z", "w", "xy", "xz", "xyz", "rgb", "a"], Kind::Field)
                }
                _ => Vec::new(),
            };
        }
        let lent = self.outline.glsl_files(self.files, self.path).into_iter().flat_map(|source| {
            each(snippet::globals(&source.text).into_iter().map(|range| &source.text[range]), Kind::Function)
        });
        let locals = snippet.locals().into_iter().filter(|local| local.end < word_start);
        [
            each(locals.map(|local| &text[local]), Kind::Variable),
            self.declared(Role::Param, Kind::Variable),
            self.declared(Role::Attribute, Kind::Variable),
            lent.collect(),
            entries(|entry| entry.group == SNIPPET_NAMES && snippet.knows(entry.name)),
            each(snippet::TYPES.into_iter().chain(["return"]), Kind::Keyword),
            each(builtin_functions().map(|(name, _)| name).filter(|name| snippet.knows(name)), Kind::Function),
        ]
        .concat()
    }
}
