//! Attribute strings of A-Frame's `sprite-particles` component: `velocity: 0 1 0; color: red,yellow`.

use super::{Excerpt, Reader, quoted};
use crate::diagnostic::{Diagnostic, Span, nearest};
use crate::effect::{Owner, Prop, Row, Snippet, TABLE, Value};

/// One `name: value`. No value means the default.
#[derive(Debug)]
pub struct Item {
    pub prop: Prop,
    pub value: Option<Value>,
    pub span: Span,
}

/// The items that could be read, in order. What could not is added to `diagnostics`.
pub fn attribute_string(text: Excerpt, diagnostics: &mut Vec<Diagnostic>) -> Vec<Item> {
    let items = text.split(b';', "url(").into_iter().filter(|item| !item.text.is_empty());
    items.filter_map(|text| item(text, diagnostics).map_err(|error| diagnostics.push(error)).ok()).collect()
}

fn item(text: Excerpt, warnings: &mut Vec<Diagnostic>) -> Result<Item, Diagnostic> {
    let span = text.span();
    let Some((name, value)) = text.split_once(":") else {
        return Err(Diagnostic::warning(format!("{} has no colon, and is left out", quoted(text.text)))
            .at(&span)
            .hint("write `name: value`"));
    };
    let prop = property(name, warnings)?;
    let mut value = Reader { wanted: prop.into(), lenient: true, warnings }.value(value)?;
    if let (Prop::RibbonShape, Some(Value::Snippet(snippet))) = (prop, &mut value) {
        lower_case(snippet);
    }
    Ok(Item { prop, value, span })
}

fn property(name: Excerpt, warnings: &mut Vec<Diagnostic>) -> Result<Prop, Diagnostic> {
    let letters = |name: &'_ str| -> Vec<u8> {
        name.bytes().filter(|byte| !b"_-".contains(byte)).map(|byte| byte.to_ascii_lowercase()).collect()
    };
    let written = letters(name.text);
    let spelt = |row: &&Row| row.name.bytes().filter(|byte| *byte != b'_').eq(written.iter().copied());
    match (emitter_rows().find(spelt), written.as_slice()) {
        (Some(row), _) => Ok(row.prop),
        (None, b"ribbonuvmultipler") => Ok(Prop::RibbonUvMultiplier),
        (None, b"radialspeed") => {
            let retired = Diagnostic::warning("`radialSpeed` is an old name").hint("write `radialVelocity`");
            warnings.push(retired.at(&name.span()));
            Ok(Prop::RadialVelocity)
        }
        (None, _) => {
            let hint = match nearest(name.text, emitter_rows().map(|row| row.name)) {
                Some(known) => format!("did you mean `{}`?", camel_case(known)),
                None => "delete it; the reference lists the properties".into(),
            };
            Err(Diagnostic::warning(format!("there is no property {}, so it is left out", quoted(name.text)))
                .at(&name.span())
                .hint(hint))
        }
    }
}

fn emitter_rows() -> impl Iterator<Item = &'static Row> {
    use Owner::{Birth, Look, Motion, Simulation, Spawn};
    TABLE.iter().filter(|row| matches!(row.owner, Spawn | Birth | Motion | Simulation | Look))
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| format!("{name}{}{}", word[..1].to_uppercase(), &word[1..]))
}

/// The component lower-cases a shape's expression, so strings that say `SIN(P)` exist.
fn lower_case(snippet: &mut Snippet) {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let pieces = snippet.code.split_inclusive(|c| !in_name(c)).map(|piece| {
        let is_constant = ["PI", "TAU"].contains(&piece.trim_end_matches(|c| !in_name(c)));
        if is_constant { piece.to_owned() } else { piece.to_ascii_lowercase() }
    });
    snippet.code = pieces.collect::<String>().into();
}
