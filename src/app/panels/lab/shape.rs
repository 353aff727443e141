//! Where a ribbon's shape is written in its script, and shapes to start from.

use crate::app::session::Session;
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::{Output, Prop, RibbonShape, Value, Word};
use crate::script::syntax::{self, TokenKind};

pub const SHELF: [(&str, &str); 11] = [
    ("Flat", r#""=1.""#),
    ("Taper", r#""=1. - p""#),
    ("Leaf", r#""=sin(p * PI)""#),
    ("Comet", r#""=sqrt(min(p * 10., 1.)) * pow(1. - p, 2.)""#),
    ("Drop", r#""=2.6 * sqrt(p) * (1. - p)""#),
    ("Arrow", r#""=p < .2 ? p * 5. : .3""#),
    ("Beads", r#""=sqrt(abs(sin(p * PI * 6.)))""#),
    ("Ripple", r#""=sin(p * PI) * (.7 + .3 * sin(p * 30. - t * 5.))""#),
    ("Saw", r#""=(1. - p) * (.3 + .7 * fract(p * 8.))""#),
    ("Dashes", r#""=step(.4, fract(p * 8. - t))""#),
    ("Flame", r#""=sin(p * PI) * (.7 + .3 * noise(p * 12. - t * 4.))""#),
];

/// What is typed, as an argument of `ribbon_shape`: a word gets its quotes, and a bare expression becomes a snippet.
pub fn as_argument(typed: &str) -> String {
    let text = typed.trim();
    if ["\"", "`", "[", "keys(", "smooth(", "one_of("].iter().any(|start| text.starts_with(start))
        || text.contains("..")
    {
        typed.into()
    } else if RibbonShape::parse(text).is_some() {
        format!("\"{text}\"")
    } else {
        format!("\"={}\"", text.trim_start_matches('=').replace('"', "'").replace(['\\', '\n'], " "))
    }
}

#[derive(Clone)]
pub enum ShapeText {
    /// The argument of `ribbon_shape`, or the string that a variable brought there.
    Argument(Span),
    /// The value of `ribbonShape` in an attribute string.
    Attribute(Span),
    /// There is none, and a call can go at this place.
    Missing(Option<Span>),
}

impl ShapeText {
    pub fn of(output: &Output) -> Self {
        let around = |span: &Span| {
            syntax::tokens(&span.source.text).into_iter().skip_while({
                let start = span.range.start;
                move |token| token.range.end <= start
            })
        };
        let Some(span) = output.props.span(Prop::RibbonShape) else {
            // The output's own span is an argument of its constructor or of `output`.
            let (text, mut depth) = (&output.span.source.text, 1);
            let close = around(&output.span).filter(|token| token.kind == TokenKind::Symbol).find(|token| {
                depth += i32::from(&text[token.range.clone()] == "(") - i32::from(&text[token.range.clone()] == ")");
                depth == 0
            });
            return Self::Missing(close.map(|close| Span::new(&output.span.source, close.range.end..close.range.end)));
        };
        if around(span).next().is_some_and(|token| token.range.start < span.range.start) {
            let name = span.text().split_once(':').filter(|(name, _)| name.to_lowercase().trim().ends_with("shape"));
            let value = name.map_or(span.text(), |(_, value)| value.trim_start());
            return Self::Attribute(Span::new(&span.source, span.range.end - value.len()..span.range.end));
        }
        Self::Argument(snippet_string(output).unwrap_or_else(|| span.clone()))
    }

    /// As an argument of `ribbon_shape`.
    pub fn literal(&self) -> String {
        match self {
            Self::Argument(span) => span.text().into(),
            Self::Attribute(span) => format!("\"{}\"", span.text()),
            Self::Missing(_) => SHELF[0].1.into(),
        }
    }

    /// Where it would be written, unless the text has moved on since.
    pub fn place(&self, session: &Session) -> Option<&Span> {
        let place = match self {
            Self::Argument(span) | Self::Attribute(span) => Some(span),
            Self::Missing(place) => place.as_ref(),
        };
        place.filter(|place| session.document.can_tweak(place))
    }

    pub fn write(&self, literal: &str, session: &mut Session) {
        let text = match self {
            Self::Argument(_) => literal.into(),
            Self::Attribute(_) if literal.starts_with(char::is_alphabetic) => {
                let error = Diagnostic::error("an attribute string cannot hold such keys");
                return session.report.conclude(Err(error.hint("add `.ribbon_shape(1)` after it, and try again")));
            }
            Self::Attribute(_) => literal.trim_matches(['"', '`', '[', ']']).into(),
            Self::Missing(_) => format!(".ribbon_shape({literal})"),
        };
        match self.place(session) {
            Some(place) => session.document.tweak(place, |_| text),
            None => session
                .report
                .conclude(Err(Diagnostic::error("the shape cannot be changed here now").hint("mend the script first"))),
        }
    }
}

/// The string that holds a shape's snippet and nothing else, wherever in the script that is.
fn snippet_string(output: &Output) -> Option<Span> {
    let Value::Snippet(snippet) = &output.props.0.get(&Prop::RibbonShape)?.value else { return None };
    let (source, start) = (&snippet.span.source, *snippet.offsets.first()? as usize);
    let token = syntax::tokens(&source.text).into_iter().find(|token| token.range.contains(&start))?;
    let string = Span::new(source, token.range);
    (string.text().trim_matches(['"', '`']).trim().strip_prefix('=')?.trim() == snippet.code.trim()).then_some(string)
}
