//! Replaces a literal in a script, and writes the script back with every other byte as it was.

use std::ops::Range;
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::effect::ParamValue;
use crate::files::{self, Files, encode_like};
use crate::host::{Host, Replace};
use crate::limits;

/// `text` with the bytes in `range` replaced.
pub fn replace(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// A value written in the style of the number that it replaces, to six significant digits.
///
/// ```
/// use sparkloom::edit::number;
/// assert_eq!(number("2.50", 3.0), "3.00");
/// assert_eq!(number("2", 2.25), "2.25");
/// assert_eq!(number(".5", -0.25), "-.25");
/// assert_eq!(number("1.", 4.0), "4.");
/// ```
pub fn number(literal: &str, value: f64) -> String {
    let digits = literal.trim_start_matches(['-', '+', ' ']);
    let decimals = digits.split_once('.').map(|(_, rest)| rest.bytes().take_while(u8::is_ascii_digit).count());
    // Adding zero turns −0 into 0.
    let value = if value.fract() == 0.0 { value } else { format!("{value:.5e}").parse().unwrap_or(value) } + 0.0;
    let mut written = value.to_string();
    // Rhai has no integers this large.
    let decimals = decimals.or((value.abs() >= 1e18).then_some(1));
    if let Some(decimals) = decimals {
        if !written.contains('.') {
            written.push('.');
        }
        let present = written.rsplit('.').next().map_or(0, str::len);
        written += &"0".repeat(decimals.saturating_sub(present));
    }
    if digits.starts_with('.') && value.abs() < 1.0 {
        written = written.replacen("0.", ".", 1);
    }
    if written == "." { "0.".into() } else { written }
}

/// A parameter's value, written in the style of the literal that it replaces.
pub fn param(literal: &str, value: ParamValue) -> String {
    let rounded = |component: f32| (f64::from(component) * 1000.0).round() / 1000.0;
    match value {
        ParamValue::Number(value) => number(literal, value),
        ParamValue::Flag(on) => on.to_string(),
        ParamValue::Vector(vector) => {
            let components = vector.to_array().map(f64::from);
            relist(literal, &components)
                .unwrap_or_else(|| format!("[{}]", components.map(|component| number("", component)).join(", ")))
        }
        ParamValue::Color(color) => {
            let components = color.to_array().map(rounded);
            let components = &components[..if components[3] == 1.0 { 3 } else { 4 }];
            if literal.starts_with('"') && color.max_element() <= 1.0 {
                let byte = |component: &f64| format!("{:02x}", (component * 255.0).round() as u8);
                return format!("\"#{}\"", components.iter().map(byte).collect::<String>());
            }
            let fresh = || components.iter().map(|component| number("", *component)).collect::<Vec<_>>().join(", ");
            let kept = relist(literal, components).filter(|_| literal.starts_with("rgb"));
            kept.unwrap_or_else(|| format!("rgb({})", fresh()))
        }
    }
}

/// A list or a call with its numbers changed and its spacing kept, if it holds just as many plain numbers.
fn relist(literal: &str, values: &[f64]) -> Option<String> {
    let inside = literal.find(['[', '('])? + 1..literal.rfind([']', ')'])?;
    let items: Vec<&str> = literal.get(inside.clone())?.split(',').collect();
    if items.len() != values.len() || items.iter().any(|item| item.trim().parse::<f64>().is_err()) {
        return None;
    }
    let change = |(item, value): (&&str, &f64)| item.replace(item.trim(), &number(item.trim(), *value));
    Some(replace(literal, inside, &items.iter().zip(values).map(change).collect::<Vec<_>>().join(",")))
}

/// Saves `new_text` in the file's own encoding, unless the file holds something other than `expected_text`.
///
/// In a file whose lines all end in CRLF, new lines do too. Gives the text as it was saved.
pub fn save(host: &Host, path: &Path, expected_text: &str, new_text: &str) -> Result<String, Diagnostic> {
    if !host.files.exists(path) {
        files::write_on(host, path, new_text.as_bytes(), Replace::Nothing)?;
        return Ok(new_text.to_owned());
    }
    let old = Files::new(host.clone()).bytes(path, limits::SCRIPT_BYTES)?;
    if files::decode(&old) != expected_text {
        return Err(files::changed_on_disk(path));
    }
    if encode_like(&old, expected_text) != old {
        let message = format!("`{}` is not UTF-8 or UTF-16, so saving would spoil some letters", path.display());
        return Err(Diagnostic::error(message).hint("save it as UTF-8 in your editor"));
    }
    let line_ends = expected_text.matches('\n').count();
    let text = match line_ends > 0 && expected_text.matches("\r\n").count() == line_ends {
        true => new_text.replace("\r\n", "\n").replace('\n', "\r\n"),
        false => new_text.to_owned(),
    };
    files::write_on(host, path, &encode_like(&old, &text), Replace::Content(&old))?;
    Ok(text)
}
