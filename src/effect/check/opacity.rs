//! Warns of an opacity that is written in per cent, or from 0 to 255.

use crate::diagnostic::Diagnostic;
use crate::effect::grammar::number_text;
use crate::effect::*;

/// A little more than 1 may be meant, to hold a fade at full for a while.
const SUSPECT: f32 = 10.0;

pub(super) fn check(emitter: &Emitter) -> Option<Diagnostic> {
    let mut owners = std::iter::once(&emitter.props).chain(emitter.outputs.iter().map(|output| &output.props));
    owners.find_map(|props| {
        let (Value::Curve(curve), span) = (props.get(Prop::Opacity)?, props.span(Prop::Opacity)?) else { return None };
        let most = curve.keys.iter().flat_map(|key| &key.choices).flatten().map(|end| end.x).fold(0.0, f32::max);
        let full = if most <= 100.0 { 100.0 } else { most.max(255.0) };
        let hint = match span.text().parse::<f32>() {
            Ok(_) => format!("write `{}`", number_text(f64::from((most / full * 100.0).round()) / 100.0)),
            Err(_) => format!("divide its values by {full}"),
        };
        (most >= SUSPECT).then(|| Diagnostic::warning("`opacity` goes from 0 to 1").at(span).hint(hint))
    })
}
