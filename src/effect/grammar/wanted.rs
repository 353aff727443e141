//! What a property or an argument takes, and how to say so when it gets something else.

use glam::DVec4;

use crate::diagnostic::Diagnostic;
use crate::effect::{Form, Prop, Row, Shape};

/// The greatest finite value of something that may also be `FOREVER`.
const LARGEST: f64 = 1e9;

#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    pub name: &'a str,
    pub prop: Option<Prop>,
    pub form: Form,
    pub default: DVec4,
    pub limits: (f64, f64),
}

impl From<Prop> for Wanted<'static> {
    fn from(prop: Prop) -> Self {
        let row @ &Row { name, form, limits, .. } = prop.row();
        Self { name, prop: Some(prop), form, default: row.default_components(), limits }
    }
}

impl<'a> Wanted<'a> {
    /// An argument that is not a row of the table.
    pub fn new(name: &'a str, form: Form) -> Self {
        Self { name, prop: None, form, default: DVec4::ZERO, limits: (-LARGEST, LARGEST) }
    }

    pub fn within(self, least: f64, greatest: f64) -> Self {
        Self { limits: (least, greatest), ..self }
    }

    pub fn shape(&self) -> Shape {
        match self.form {
            Form::Fixed(shape)
            | Form::Interval(shape)
            | Form::Track(shape)
            | Form::Random(shape)
            | Form::Birth(shape)
            | Form::OverLife(shape)
            | Form::Snippet(shape) => shape,
            _ => Shape::Number,
        }
    }

    pub fn components(&self) -> usize {
        self.shape().components()
    }

    /// Whether one number stands for all components.
    pub fn widens(&self) -> bool {
        self.shape() == Shape::Scale || self.form == Form::OverLife(Shape::Pair)
    }

    pub fn takes_snippet(&self) -> bool {
        matches!(self.form, Form::Birth(_) | Form::OverLife(_) | Form::Snippet(_))
    }

    /// The same value in each component that is used.
    pub fn splat(&self, number: f64) -> DVec4 {
        DVec4::from_array(std::array::from_fn(|component| if component < self.components() { number } else { 0.0 }))
    }

    /// The nearest value that is allowed.
    pub fn clamp(&self, components: DVec4) -> DVec4 {
        let (least, greatest) = self.limits;
        let components = if self.form == Form::Whole { components.trunc() } else { components };
        let greatest = if greatest.is_infinite() && components.x.is_finite() { LARGEST } else { greatest };
        components.clamp(self.splat(least), self.splat(greatest))
    }

    /// Refuses a value that is not finite or lies outside the limits.
    pub fn admit(&self, components: DVec4) -> Result<DVec4, Diagnostic> {
        let name = self.name;
        if components.is_nan() {
            return Err(Diagnostic::error(format!("`{name}` is given something that is not a number"))
                .hint("look for 0 / 0, or the root or logarithm of a negative number"));
        }
        let Some((given, allowed)) = components
            .to_array()
            .into_iter()
            .zip(self.clamp(components).to_array())
            .find(|(given, allowed)| given != allowed)
        else {
            return Ok(components);
        };
        let (shown, limit) = (number_text(given), number_text(allowed));
        Err(if given.is_infinite() {
            Diagnostic::error(format!("`{name}` must be finite"))
                .hint("look for a division by 0; only `life_time` and `duration` take `FOREVER`")
        } else if (self.limits.0..=self.limits.1).contains(&given) && self.form == Form::Whole {
            Diagnostic::error(format!("`{name}` takes a whole number, not {shown}"))
                .hint(format!("write `{limit}`, or use `round(…)`"))
        } else if given < allowed {
            Diagnostic::error(format!("`{name}` cannot be as low as {shown}")).hint(format!("use {limit} or more"))
        } else {
            Diagnostic::error(format!("`{name}` cannot be as high as {shown}")).hint(format!("use {limit} or less"))
        })
    }

    /// What it takes, in words, and an example.
    pub fn described(&self) -> (&'static str, String) {
        let (noun, example) = match (self.form, self.shape()) {
            (Form::Word(spellings), _) => return ("a word in quotes", format!("\"{}\"", spellings[0][0])),
            (Form::Whole, _) => ("a whole number", "100"),
            (Form::Node, _) => ("a name in quotes", "\"hand\""),
            (Form::Texture, _) => ("a name or a file in quotes", "\"blob\""),
            (Form::Mesh, _) => ("a name or a file in quotes", "\"cube\""),
            (Form::Text, _) => ("text in quotes", "\"text\""),
            (Form::Snippet(_), _) => ("a snippet", "\"=…\""),
            (Form::Interval(Shape::Number), _) => ("a range", "5..30"),
            (Form::Interval(_), _) => ("a range between two corners", "[-5, 0, -5]..[5, 10, 5]"),
            (_, Shape::Number) => ("a number", "1.5"),
            (_, Shape::Pair) => ("two numbers", "[4, 4]"),
            (_, Shape::Vector) => ("a vector of three numbers", "[0, 1, 0]"),
            (_, Shape::Scale) => ("one number or three", "[1, 2, 1]"),
            (_, Shape::Color) => ("a colour", "\"orange\""),
            (_, Shape::Flag) => ("`true` or `false`", "true"),
        };
        (noun, example.into())
    }

    /// The error for a value of the wrong kind, which `given` names.
    pub fn refuse(&self, given: &str) -> Diagnostic {
        let (noun, example) = self.described();
        Diagnostic::error(format!("`{}` takes {noun}, not {given}", self.name))
            .hint(format!("write something like `{example}`"))
    }
}

/// A number as a script would write it.
pub fn number_text(number: f64) -> String {
    if number != 0.0 && !(1e-4..1e9).contains(&number.abs()) { format!("{number:e}") } else { number.to_string() }
}
