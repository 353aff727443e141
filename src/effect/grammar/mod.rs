//! The text form of values, such as `"0 1 0..0 2 0"` and `"red,yellow"`, and A-Frame's attribute strings.

mod attributes;
mod excerpt;
mod numbers;
mod wanted;

use glam::{DVec4, Vec4};

pub use attributes::{Item, attribute_string};
pub use excerpt::Excerpt;
pub use numbers::{color, number_length};
pub use wanted::{Wanted, number_text};

use super::{AssetPath, BuiltinShape, Curve, Form, MeshSource, Named, Prop, RibbonShape, Snippet, Spellings, Value};
use super::{Word, find_word};
use crate::diagnostic::{Diagnostic, nearest};
use crate::{files, limits};

/// Reads the text of one value.
pub struct Reader<'a> {
    pub wanted: Wanted<'a>,
    /// In an attribute string a slip is a warning, and reading goes on. In a setter it is an error.
    pub lenient: bool,
    pub warnings: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    /// The value, or `None` for the default. A texture is left as a `Name`, for the script's `image` names to resolve.
    pub fn value(&mut self, text: Excerpt) -> Result<Option<Value>, Diagnostic> {
        let Wanted { form, prop, .. } = self.wanted;
        let wordy = text.text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '#');
        let value = match form {
            Form::Text => Some(Value::Text(text.text.into())),
            _ if text.text.is_empty() => None,
            _ if text.text.starts_with('=') || matches!(form, Form::Snippet(_)) => {
                Some(Value::Snippet(self.snippet(text)?))
            }
            _ if self.wanted.takes_snippet() && looks_like_code(text.text) => {
                self.slip(forgotten_equals(text), text)?;
                None
            }
            Form::Word(spellings) => self.word(spellings, text)?.map(Value::Word),
            Form::Node => Some(Value::Name(selector(text))),
            Form::Texture => texture(text)?.map(Value::Name),
            Form::Mesh => Some(Value::Mesh(mesh(text)?)),
            _ if wordy && prop == Some(Prop::Target) => Some(Value::Name(selector(text))),
            _ if wordy && prop == Some(Prop::RibbonShape) => self.word(RibbonShape::SPELLINGS, text)?.map(|shape| {
                Value::Curve(Curve::even(RibbonShape::ALL[shape].keys().iter().map(|key| [Vec4::X * *key; 2])))
            }),
            _ if matches!(prop, Some(Prop::Seed | Prop::SceneSeed)) && text.text.eq_ignore_ascii_case("random") => {
                Some(Value::Fixed(DVec4::NEG_X))
            }
            Form::Fixed(_) | Form::Whole | Form::Track(_) => Some(Value::Fixed(self.single(text)?)),
            Form::Interval(_) if !text.text.contains("..") => {
                return Err(self.wanted.refuse("a single value").at(&text.span()));
            }
            Form::Interval(_) => {
                let [first, second] = self.range(text)?;
                Some(Value::Interval(first.min(second), first.max(second)))
            }
            _ => Some(Value::Curve(self.curve(text)?)),
        };
        Ok(value)
    }

    /// The code of a snippet, which follows its `=`.
    pub fn snippet(&self, text: Excerpt) -> Result<Snippet, Diagnostic> {
        let name = self.wanted.name;
        if !text.text.starts_with('=') {
            Err(forgotten_equals(text).at(&text.span()))
        } else if self.wanted.takes_snippet() {
            Ok(text.from(1).snippet())
        } else {
            let hint = match self.wanted.form {
                Form::Random(_) => "it must be known before the particles exist: use a range, such as `1..2`".into(),
                Form::Track(_) => format!("to change it over time, use a closure: `{name}(|t| …)`"),
                _ => format!("write something like `{}`", self.wanted.described().1),
            };
            Err(Diagnostic::error(format!("`{name}` does not take a snippet")).at(&text.span()).hint(hint))
        }
    }

    fn curve(&mut self, text: Excerpt) -> Result<Curve, Diagnostic> {
        let mut keys = text.split(b',', "(");
        if keys.len() > 1 && !matches!(self.wanted.form, Form::OverLife(_)) {
            keys = vec![self.before_comma(text)?];
        }
        if keys.len() > limits::KEYS {
            return Err(too_many_keys().at(&text.span()));
        }
        let ranges: Result<Vec<_>, _> = keys.into_iter().map(|key| self.range(key)).collect();
        Ok(Curve::even(ranges?.into_iter().map(|ends| ends.map(|end| end.as_vec4()))))
    }

    fn word(&mut self, spellings: Spellings, text: Excerpt) -> Result<Option<usize>, Diagnostic> {
        let found = find_word(spellings, text.text);
        if found.is_none() {
            let hint = match nearest(text.text, spellings.iter().flat_map(|words| words.iter().copied())) {
                Some(word) => format!("did you mean `{word}`?"),
                None => format!("use {}", listed(spellings.iter().map(|words| words[0]), "or")),
            };
            let message = format!("`{}` does not know the word {}", self.wanted.name, quoted(text.text));
            self.slip(Diagnostic::error(message).hint(hint), text)?;
        }
        Ok(found)
    }

    fn slip(&mut self, error: Diagnostic, at: Excerpt) -> Result<(), Diagnostic> {
        let error = error.at(&at.span());
        if !self.lenient {
            return Err(error);
        }
        self.warnings.push(Diagnostic { severity: crate::diagnostic::Severity::Warning, ..error });
        Ok(())
    }
}

pub fn too_many_keys() -> Diagnostic {
    Diagnostic::error(format!("a value has more than {} keys and choices", limits::KEYS))
        .hint("use fewer, or describe the curve with a snippet")
}

/// Whether text that lacks an `=` was nonetheless meant as GLSL.
pub fn looks_like_code(text: &str) -> bool {
    let is_css = ["rgb", "hsl", "hwb", "lab", "lch", "ok"].iter().any(|name| text.to_ascii_lowercase().contains(name));
    let mut words = text.split(|c: char| !c.is_alphanumeric());
    !is_css && (text.contains(['*', '(', '/', '?']) || words.any(|word| ["p", "t", "age", "id"].contains(&word)))
}

fn forgotten_equals(text: Excerpt) -> Diagnostic {
    Diagnostic::error("a snippet starts with `=`").hint(format!("write {}", quoted(&format!("\"={}\"", text.text))))
}

/// A node's name, with or without the `#` of a CSS selector.
pub fn selector(text: Excerpt) -> Named {
    Named { name: text.text.strip_prefix('#').unwrap_or(text.text).into(), span: text.span() }
}

fn texture(text: Excerpt) -> Result<Option<Named>, Diagnostic> {
    let inner = unwrap_url(text)?;
    Ok((!["", "none"].contains(&inner.text)).then(|| selector(inner)))
}

fn mesh(text: Excerpt) -> Result<MeshSource, Diagnostic> {
    let text = unwrap_url(text)?;
    match BuiltinShape::parse(text.text) {
        Some(shape) => Ok(MeshSource::Builtin(shape)),
        None if is_path(text.text) => Ok(MeshSource::File(beside(&text.named()))),
        None => {
            let shapes = BuiltinShape::ALL.iter().map(|shape| shape.word());
            Err(Diagnostic::error(format!("there is no built-in shape {}", quoted(text.text)))
                .at(&text.span())
                .hint(format!("use {}, or a file such as `statue.glb`", listed(shapes.clone(), "or")))
                .suggest(text.text, shapes))
        }
    }
}

/// A file's name, less any `url(…)` around it. An address on the web is refused.
pub fn unwrap_url(text: Excerpt) -> Result<Excerpt, Diagnostic> {
    let mut inner = text;
    for (open, close) in [("url(", ")"), ("'", "'"), ("\"", "\"")] {
        if let Some(rest) = inner.text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)) {
            inner = inner.part(open.len()..open.len() + rest.len()).trim();
        }
    }
    if files::is_remote(inner.text) || inner.text.starts_with("data:") {
        return Err(Diagnostic::error("nothing is downloaded, so an address cannot be used")
            .at(&inner.span())
            .hint("save the file beside the script, and give its name"));
    }
    Ok(inner)
}

pub fn is_path(name: &str) -> bool {
    name.contains(['.', '/', '\\'])
}

/// The file of this name in the folder of the script that wrote the name.
pub fn beside(name: &Named) -> AssetPath {
    AssetPath { path: files::beside(&name.span.source.path, &name.name), span: name.span.clone() }
}

/// A user's text in backticks, cut to fit in a message.
pub fn quoted(text: &str) -> String {
    let short: String = text.chars().take_while(|c| !c.is_control()).take(60).collect();
    format!("`{short}{}`", if short.len() < text.len() { "…" } else { "" })
}

/// Names in backticks, as in "`a`, `b` or `c`".
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>, conjunction: &str) -> String {
    let mut names: Vec<_> = names.into_iter().map(quoted).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} {conjunction} {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
