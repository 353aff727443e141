//! The files of one run, and the way from Rhai's positions back to their text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rhai::Position;

use super::syntax::{self, Token, TokenKind};
use crate::diagnostic::{Source, Span};
use crate::effect::Snippet;

/// The strings with `${…}` in them among which a snippet that came through a variable is looked for.
const MOST_TEMPLATES: usize = 200;

/// Rhai does not say which file a closure's code is in, so each file is parsed as if it began on the line after
/// the last one's end. A position then names its file.
#[derive(Default)]
pub struct Sources(pub Vec<Arc<File>>);

pub struct File {
    pub source: Arc<Source>,
    pub lines_before: usize,
    line_starts: Vec<usize>,
    /// Without comments.
    pub tokens: Vec<Token>,
    /// For each opening bracket, the index of the one that closes it.
    closers: Vec<Option<usize>>,
    /// The tokens that spell each string.
    strings: OnceLock<HashMap<String, Vec<usize>>>,
    /// The first token of each string that has a `${…}`.
    templates: OnceLock<Vec<usize>>,
}

impl Sources {
    pub fn add(&mut self, source: Arc<Source>) -> Arc<File> {
        let file = Arc::new(File::new(source, self.lines()));
        self.0.push(file.clone());
        file
    }

    pub fn lines(&self) -> usize {
        self.0.last().map_or(0, |file| file.lines_before + file.line_starts.len())
    }

    /// The file of a position, and the token that is at it or follows it.
    pub fn find(&self, position: Position) -> Option<(&File, usize)> {
        let line = position.line()? - 1;
        let file = self.0.iter().rfind(|file| file.lines_before <= line)?;
        let text = &file.source.text;
        let start = file.line_starts.get(line - file.lines_before).copied().unwrap_or(text.len());
        let column = position.position().unwrap_or(1) - 1;
        let offset = text[start..].char_indices().nth(column).map_or(text.len(), |(at, _)| start + at);
        Some((file, file.tokens.partition_point(|token| token.range.end <= offset)))
    }

    /// A string with the place of each of its bytes. `tokens` are the argument that gave it. If they do not spell
    /// it, it came through a variable, and is looked for before them, after them, and in the other files.
    pub fn locate(&self, value: &str, file: &File, tokens: &Range<usize>) -> Snippet {
        let spelt = |file: &File, token: usize| {
            let (code, offsets) = file.string(token).filter(|(code, _)| code == value)?;
            Some(Snippet { code: code.into(), span: file.span(token..token + 1), offsets: offsets.into() })
        };
        let elsewhere = || {
            [file].into_iter().chain(self.0.iter().map(Arc::as_ref)).find_map(|file| {
                let places = file.strings().get(value)?;
                spelt(file, places[places.partition_point(|token| *token < tokens.end).saturating_sub(1)])
            })
        };
        let filled = || {
            let others = self.0.iter().flat_map(|file| file.templates().iter().map(move |start| (&**file, *start)));
            let fillings = [(file, tokens.start)].into_iter().chain(others.take(MOST_TEMPLATES));
            let mut fitting = fillings.filter_map(|(file, start)| file.filled(start, value));
            // Of templates elsewhere, the one that spells most of it.
            let first = fitting.next()?;
            let is_here = first.1.span == file.span(tokens.clone());
            Some(if is_here {
                first.1
            } else {
                fitting.fold(first, |best, next| if next.0 > best.0 { next } else { best }).1
            })
        };
        spelt(file, tokens.start)
            .or_else(elsewhere)
            .or_else(|| value.trim_start().starts_with('=').then(filled)?)
            .unwrap_or_else(|| Snippet { code: value.into(), span: file.span(tokens.clone()), offsets: Arc::default() })
    }
}

impl File {
    fn new(source: Arc<Source>, lines_before: usize) -> Self {
        let text = &source.text;
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut tokens = syntax::tokens(text);
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let (mut closers, mut open) = (vec![None; tokens.len()], Vec::new());
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Symbol) {
            match text.as_bytes()[token.range.start] {
                b'(' => open.push((index, b')')),
                b'[' => open.push((index, b']')),
                b'{' => open.push((index, b'}')),
                byte => {
                    if let Some((opener, _)) = open.pop_if(|(_, closer)| *closer == byte) {
                        closers[opener] = Some(index);
                    }
                }
            }
        }
        Self {
            source,
            lines_before,
            line_starts,
            tokens,
            closers,
            strings: OnceLock::new(),
            templates: OnceLock::new(),
        }
    }

    /// The text of a token, or nothing past either end.
    pub fn text(&self, token: usize) -> &str {
        self.tokens.get(token).map_or("", |token| &self.source.text[token.range.clone()])
    }

    pub fn is(&self, token: usize, kind: TokenKind) -> bool {
        self.tokens.get(token).is_some_and(|token| token.kind == kind)
    }

    /// Whether a token follows the one before it with no space between.
    pub fn is_joined(&self, token: usize) -> bool {
        let pair = token.checked_sub(1).and_then(|before| self.tokens.get(before..=token));
        pair.is_some_and(|pair| pair[0].range.end == pair[1].range.start)
    }

    pub fn line(&self, token: usize) -> usize {
        let start = self.span(token..token + 1).range.start;
        self.line_starts.partition_point(|line| *line <= start)
    }

    pub fn span(&self, tokens: Range<usize>) -> Span {
        let last = self.tokens.last().map_or(0, |token| token.range.end);
        let start = self.tokens.get(tokens.start).map_or(last, |token| token.range.start);
        let end = self.tokens.get(tokens.end.wrapping_sub(1)).map_or(last, |token| token.range.end);
        Span::new(&self.source, start..end.max(start))
    }

    pub fn closer(&self, opener: usize) -> Option<usize> {
        self.closers.get(opener).copied().flatten()
    }

    /// The tokens of each item between a bracket and its partner.
    pub fn items(&self, opener: usize) -> Vec<Range<usize>> {
        let Some(end) = self.closer(opener) else { return Vec::new() };
        let (mut items, mut start, mut at) = (Vec::new(), opener + 1, opener + 1);
        while at < end {
            if at == start && self.text(at) == "|" {
                // The commas between a closure's parameters do not end an item.
                at = (at + 1..end).find(|token| self.text(*token) == "|").unwrap_or(at);
            } else if self.text(at) == "," {
                items.push(start..at);
                start = at + 1;
            }
            at = self.closer(at).unwrap_or(at) + 1;
        }
        items.extend((start < end).then_some(start..end));
        items
    }

    /// The first of three tokens such as `0,5`, if the rest of `tokens` has no more of them than a slip would.
    pub fn decimal_comma(&self, tokens: Range<usize>) -> Option<usize> {
        let digits = |token: usize| self.is(token, TokenKind::Number) && !self.text(token).contains('.');
        let tight = |comma: usize| self.text(comma) == "," && self.is_joined(comma) && self.is_joined(comma + 1);
        let is_decimal = |at: &usize| digits(*at) && tight(at + 1) && digits(at + 2);
        // In `[0,1,0,2]` and `[0,1]` the commas are a list's.
        let is_pair = |at: usize| self.text(at.wrapping_sub(1)) == "[" && self.text(at + 3) == "]";
        tokens.filter(is_decimal).find(|at| !tight(at + 3) && !tight(at.saturating_sub(1)) && !is_pair(*at))
    }

    pub fn string(&self, token: usize) -> Option<(String, Vec<u32>)> {
        let token = self.tokens.get(token).filter(|_| {
            self.is(token, TokenKind::Text) && !self.opens_hole(token) && !self.text(token).starts_with('}')
        })?;
        syntax::string_value(&self.source.text, token.range.clone())
    }

    fn opens_hole(&self, token: usize) -> bool {
        self.is(token, TokenKind::Text) && self.text(token).ends_with("${") && self.text(token).starts_with(['`', '}'])
    }

    fn templates(&self) -> &[usize] {
        let starts = |token: &usize| self.opens_hole(*token) && self.text(*token).starts_with('`');
        self.templates.get_or_init(|| (0..self.tokens.len()).filter(starts).collect())
    }

    /// The piece of a string that follows the `${…}` which a piece opens.
    fn next_piece(&self, piece: usize) -> Option<usize> {
        let mut depth = 1;
        (piece + 1..self.tokens.len()).filter(|token| self.is(*token, TokenKind::Text)).find(|token| {
            depth -= i32::from(self.text(*token).starts_with('}'));
            let is_next = depth == 0;
            depth += i32::from(self.opens_hole(*token));
            is_next
        })
    }

    /// A value as the string with `${…}` that starts at a token would give it, and how many of its bytes that spells.
    /// What a `${…}` gave lies at that.
    fn filled(&self, start: usize, value: &str) -> Option<(usize, Snippet)> {
        let (mut token, mut offsets, mut spelt) = (Some(start).filter(|start| self.opens_hole(*start))?, Vec::new(), 0);
        let mut hole = None;
        loop {
            let (text, places) = syntax::string_value(&self.source.text, self.tokens[token].range.clone())?;
            let (rest, is_last) = (&value[offsets.len()..], !self.opens_hole(token));
            let skipped = match hole {
                None => rest.starts_with(&text).then_some(0)?,
                Some(_) if is_last => rest.strip_suffix(&text)?.len(),
                Some(_) => rest.find(&text)?,
            };
            offsets.resize(offsets.len() + skipped, hole.unwrap_or(0));
            offsets.extend(&places[..text.len() + usize::from(is_last)]);
            spelt += text.len();
            if is_last {
                return Some((
                    spelt,
                    Snippet { code: value.into(), span: self.span(start..token + 1), offsets: offsets.into() },
                ));
            }
            (hole, token) = (places.last().copied(), self.next_piece(token)?);
        }
    }

    fn strings(&self) -> &HashMap<String, Vec<usize>> {
        self.strings.get_or_init(|| {
            let mut strings: HashMap<_, Vec<_>> = HashMap::new();
            for (token, (value, _)) in (0..self.tokens.len()).filter_map(|token| Some((token, self.string(token)?))) {
                strings.entry(value).or_default().push(token);
            }
            strings
        })
    }
}
