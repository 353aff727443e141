//! Where a ribbon's shape is written in its script, and shapes to start from.

use crate::app::session::Session;
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::{Output, Prop};
use crate::script::syntax::{self, TokenKind};

pub const SHELF: [(&str, &str); 11] = [
    ("Flat", r#""flat""#),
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

pub enum ShapeText {
    /// The argument of `ribbon_shape`.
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
        Self::Argument(span.clone())
    }

    /// As an argument of `ribbon_shape`.
    pub fn literal(&self) -> String {
        match self {
            Self::Argument(span) => span.text().into(),
            Self::Attribute(span) => format!("\"{}\"", span.text()),
            Self::Missing(_) => SHELF[0].1.into(),
        }
    }

    pub fn write(&self, literal: &str, session: &mut Session) {
        let (place, text) = match self {
            Self::Argument(span) => (Some(span), literal.into()),
            Self::Attribute(span) => (Some(span), literal.trim_matches(['"', '`', '[', ']']).into()),
            Self::Missing(place) => (place.as_ref(), format!(".ribbon_shape({literal})")),
        };
        match place.filter(|place| session.document.can_tweak(place)) {
            Some(place) => session.document.tweak(place, |_| text),
            None => session
                .report
                .conclude(Err(Diagnostic::error("the shape cannot be changed here now").hint("mend the script first"))),
        }
    }
}
