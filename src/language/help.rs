//! Help on the name under a pointer, and on the call that is being typed.

use std::ops::Range;

use super::{ENTRIES, Outline, SNIPPET_NAMES};
use crate::script::reference::Entry;
use crate::script::syntax::TokenKind;
use crate::shader::snippet::builtin_functions;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Help {
    pub signature: String,
    /// Prose in which backticks hold code: what it does, what it takes in which unit, and its default.
    pub text: String,
    /// A whole script, or nothing.
    pub example: String,
}

impl From<&Entry> for Help {
    fn from(entry: &Entry) -> Self {
        let mut text = entry.help.to_owned();
        if !entry.takes.is_empty() {
            text = format!("{text}\n\nTakes: {}.", entry.takes);
        }
        if !entry.default.is_empty() {
            text = format!("{text} Default: `{}`.", entry.default);
        }
        Self { signature: entry.signature.clone(), text, example: entry.example() }
    }
}

pub struct Signature {
    pub help: Help,
    /// The bytes of each parameter in the signature.
    pub parameters: Vec<Range<usize>>,
    /// The one that is being typed. It may be past the last.
    pub active: usize,
}

fn in_snippet(name: &str) -> Option<Help> {
    let entry = ENTRIES.iter().find(|entry| entry.name == name && entry.group == SNIPPET_NAMES);
    entry.map(Help::from).or_else(|| {
        let (_, parameters) = builtin_functions().find(|(known, _)| *known == name)?;
        Some(Help { signature: format!("{name}({parameters})"), text: "Built in.".into(), ..Help::default() })
    })
}

impl Outline<'_> {
    fn help_on(&self, name: usize) -> Option<Help> {
        let own = || {
            let function = self.function(self.text_of(name))?;
            let heading = self.tokens[function].range.start..self.tokens[self.partner(function + 1)?].range.end;
            Some(Help {
                signature: self.text[heading].into(),
                text: "A function of this script.".into(),
                ..Help::default()
            })
        };
        let is_called = self.text_of(name + 1) == "(";
        let entry = self.entry(name).filter(|entry| is_called || entry.group == "Constants");
        entry.map(Help::from).or_else(|| own().filter(|_| is_called))
    }

    /// With the bytes of the name.
    pub fn help(&self, at: usize) -> Option<(Range<usize>, Help)> {
        let word = self.word(at);
        if self.snippet_at(at).is_some() {
            return in_snippet(&self.text[word.clone()]).map(|help| (word, help));
        }
        let token =
            self.before(word.start + 1).filter(|it| self.is(*it, TokenKind::Name) && self.tokens[*it].range == word)?;
        Some((word, self.help_on(token)?))
    }

    pub fn signature(&self, at: usize) -> Option<Signature> {
        let of_snippet = self.snippet_at(at).and_then(|snippet| {
            let (name, argument) = snippet.call_at(at)?;
            Some((in_snippet(name)?, argument))
        });
        let (help, active) = of_snippet.or_else(|| {
            let call = self.call_around(self.before(at)?)?;
            Some((self.help_on(call.name)?, call.argument))
        })?;
        let mut start = help.signature.find('(')? + 1;
        let inside = &help.signature[start..help.signature.rfind(')')?];
        let place = |part: &str| {
            let end = start + part.len();
            start = end + 1;
            end - part.trim_start().len()..end
        };
        let parameters = inside.split_terminator(',').map(place).collect();
        Some(Signature { help, parameters, active })
    }
}
