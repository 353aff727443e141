//! A script's tokens with their brackets paired, and the calls and handles that they make.

use std::ops::Range;

use super::{ENTRIES, SNIPPET_NAMES};
use crate::script::reference::Entry;
use crate::script::syntax::{self, Token, TokenKind};

/// Variables and functions that are followed to find what a handle is.
const MOST_HOPS: usize = 8;

pub struct Outline<'a> {
    pub(super) text: &'a str,
    /// Without the comments.
    pub(super) tokens: Vec<Token>,
    comments: Vec<Range<usize>>,
    /// For each token, the innermost bracket that is open after it.
    open: Vec<Option<usize>>,
    /// For a bracket, the other of its pair.
    partners: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub(super) struct Call {
    /// The token of its name.
    pub name: usize,
    pub is_method: bool,
    /// The number of the argument at hand.
    pub argument: usize,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let (comments, tokens): (Vec<_>, Vec<_>) =
            syntax::tokens(text).into_iter().partition(|token| token.kind == TokenKind::Comment);
        let (mut stack, mut open, mut partners) = (Vec::new(), Vec::new(), vec![None; tokens.len()]);
        let sign = |token: usize| &text[tokens[token].range.clone()];
        for token in 0..tokens.len() {
            let closes = sign(token);
            // What was left open in a statement ends with it.
            if [";", "}"].contains(&closes) {
                while stack.pop_if(|opener| sign(*opener) != "{").is_some() {}
            }
            if ["(", "[", "{"].contains(&closes) {
                stack.push(token);
            } else if let Some(opener) =
                stack.pop_if(|it| matches!((sign(*it), closes), ("(", ")") | ("[", "]") | ("{", "}")))
            {
                (partners[opener], partners[token]) = (Some(token), Some(opener));
            }
            open.push(stack.last().copied());
        }
        Self { text, tokens, comments: comments.into_iter().map(|token| token.range).collect(), open, partners }
    }

    /// Empty past either end.
    pub(super) fn text_of(&self, token: usize) -> &'a str {
        self.tokens.get(token).map_or("", |token| &self.text[token.range.clone()])
    }

    pub(super) fn is(&self, token: usize, kind: TokenKind) -> bool {
        self.tokens.get(token).is_some_and(|token| token.kind == kind)
    }

    pub(super) fn partner(&self, bracket: usize) -> Option<usize> {
        *self.partners.get(bracket)?
    }

    /// What stands between a closed string's quotes.
    pub(super) fn string(&self, token: usize) -> Option<&'a str> {
        ['"', '`'].into_iter().find_map(|quote| self.text_of(token).strip_prefix(quote)?.strip_suffix(quote))
    }

    /// The last token that starts before a byte.
    pub(super) fn before(&self, at: usize) -> Option<usize> {
        self.tokens.partition_point(|token| token.range.start < at).checked_sub(1)
    }

    /// The string that a cursor is in.
    pub(super) fn string_at(&self, at: usize) -> Option<usize> {
        let token = self.before(at).filter(|token| self.is(*token, TokenKind::Text))?;
        let is_closed =
            self.string(token).is_some() || self.text_of(token).starts_with('}') || self.text_of(token).ends_with("${");
        (at < self.tokens[token].range.end + usize::from(!is_closed)).then_some(token)
    }

    pub(super) fn is_in_comment(&self, at: usize) -> bool {
        let is_line = |comment: &Range<usize>| self.text[comment.start..].starts_with("//");
        self.comments.iter().any(|comment| comment.start < at && at < comment.end + usize::from(is_line(comment)))
    }

    /// The name that a cursor is in or beside, which may be empty.
    pub(super) fn word(&self, at: usize) -> Range<usize> {
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        self.text[..at].trim_end_matches(is_letter).len()
            ..self.text.len() - self.text[at..].trim_start_matches(is_letter).len()
    }

    /// The bracket beside a cursor, and the other of its pair, as bytes.
    pub fn brackets_at(&self, at: usize) -> Option<[usize; 2]> {
        [at, at + 1].into_iter().find_map(|end| {
            let bracket = self.before(end).filter(|token| self.tokens[*token].range.end == end)?;
            Some([bracket, self.partner(bracket)?].map(|token| self.tokens[token].range.start))
        })
    }

    /// The brackets that are open after a token, the innermost first.
    pub(super) fn openers(&self, token: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.open[token], |opener| self.open[opener.checked_sub(1)?])
    }

    /// The innermost call of the statement that is open after a token.
    pub(super) fn call_around(&self, token: usize) -> Option<Call> {
        let is_call = |opener: &usize| self.text_of(*opener) == "(" && self.is(opener.wrapping_sub(1), TokenKind::Name);
        let opener = self.openers(token).take_while(|opener| self.text_of(*opener) != "{").find(is_call)?;
        let commas = (opener..=token).filter(|it| self.text_of(*it) == "," && self.open[*it] == Some(opener));
        Some(Call {
            name: opener - 1,
            is_method: self.text_of(opener.wrapping_sub(2)) == ".",
            argument: commas.count(),
        })
    }

    /// The reference's entry for the name at a token.
    pub(super) fn entry(&self, name: usize) -> Option<&'static Entry> {
        let is_method = self.text_of(name.wrapping_sub(1)) == ".";
        let handle = if is_method { self.handle(self.chain_start(name), MOST_HOPS) } else { None };
        let named = || ENTRIES.iter().filter(|it| it.name == self.text_of(name) && it.group != SNIPPET_NAMES);
        let fitting = named().find(|it| handle.map_or(it.on.is_empty() != is_method, |handle| it.on.contains(&handle)));
        fitting.filter(|_| is_method || self.function(self.text_of(name)).is_none())
    }

    /// The first name of the chain in which a token lies, as `emitter` of `emitter("a").size`.
    pub(super) fn chain_start(&self, mut token: usize) -> usize {
        while token > 1 && [".", "::"].contains(&self.text_of(token - 1)) {
            token -= 2;
            if let Some(opener) = self.partner(token).filter(|opener| (1..token).contains(opener)) {
                token = opener - 1;
            }
        }
        token
    }

    /// The constructor of the handle on which a chain starts.
    pub(super) fn handle_at(&self, start: usize) -> Option<&'static str> {
        self.handle(start, MOST_HOPS)
    }

    fn handle(&self, start: usize, hops: usize) -> Option<&'static str> {
        let made = self.constructor_of(start, hops)?;
        ENTRIES.iter().flat_map(|entry| &entry.on).find(|handle| **handle == self.text_of(made)).copied()
    }

    /// The token of the call that makes a chain's handle.
    fn constructor_of(&self, start: usize, hops: usize) -> Option<usize> {
        let (name, hops) = (self.text_of(start), hops.checked_sub(1)?);
        if self.text_of(start + 1) != "(" {
            let declared = self.variable(name, start).filter(|token| self.text_of(token + 1) == "=")?;
            return self.constructor_of(declared + 2, hops);
        }
        let Some(function) = self.function(name) else { return Some(start) };
        let end = self.partner(self.partner(function + 1)? + 1)?;
        let last = end - 1 - usize::from(self.text_of(end - 1) == ";");
        let last_name = self.partner(last).map_or(last, |opener| opener.saturating_sub(1));
        self.constructor_of(self.chain_start(last_name), hops)
    }

    /// The bytes of the call that makes the handle which the statement at a cursor works on.
    pub fn constructor_at(&self, at: usize) -> Option<Range<usize>> {
        let token = self.before(at + 1)?;
        let calls = self.openers(token).filter_map(|opener| opener.checked_sub(1));
        let name = self.partner(token).map_or(token, |other| other.min(token).saturating_sub(1));
        let starts = [name, token + 1].into_iter().chain(calls).map(|name| self.chain_start(name));
        let made = starts
            .filter(|start| self.handle_at(*start).is_some())
            .find_map(|it| self.constructor_of(it, MOST_HOPS))?;
        Some(self.tokens[made].range.start..self.tokens[self.partner(made + 1)?].range.end)
    }
}
