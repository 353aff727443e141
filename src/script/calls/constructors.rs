//! What each constructor and each built-in force adds to the draft.

use glam::{DVec4, Vec3, Vec4};
use rhai::Dynamic;

use super::{Handle, Kind, count_arguments, methods};
use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{Excerpt, Wanted, beside, quoted, unwrap_url};
use crate::effect::*;
use crate::limits;
use crate::script::argument::{Argument, Call};
use crate::script::draft::{Draft, room};
use crate::script::reading::{scalar, single};
use crate::script::values::{describe, number};

type Made = Result<Dynamic, Diagnostic>;

const LABEL_LINE_METRES: f32 = 0.3;

impl From<Handle> for Dynamic {
    fn from(handle: Handle) -> Self {
        Dynamic::from(handle)
    }
}

pub fn emitter(draft: &mut Draft, call: &Call, kind: Kind, role: Role) -> Made {
    let name = draft.name(&call.arguments[0], call.name)?;
    draft.subject = Handle { kind, index: draft.add_emitter(name, role)? };
    Ok(draft.subject.into())
}

pub fn node(draft: &mut Draft, call: &Call, kind: Kind, node_kind: NodeKind) -> Made {
    let name = draft.node_name(&call.arguments[0], call.name)?;
    Ok(Handle { kind, index: draft.add_node(&name, node_kind)? }.into())
}

pub fn mesh(draft: &mut Draft, call: &Call) -> Made {
    let handle = emitter(draft, call, Kind::Mesh, Role::Mesh)?;
    let span = call.name_span();
    draft.store(Prop::Size, Some(Value::Curve(Curve::constant(Vec4::X))), &span);
    draft.store(Prop::Lit, Some(Value::Fixed(DVec4::X)), &span);
    let error = methods::set(draft, Prop::Shape, &call.arguments[1]).err();
    draft.report.extend(error);
    Ok(handle)
}

pub fn label(draft: &mut Draft, call: &Call) -> Made {
    let given = &call.arguments[0];
    let text = number(&given.value).map_or_else(|| given.clone(), |_| given.with(given.value.to_string().into()));
    let name = draft.name(&text, call.name)?;
    let (lettering, span) = (TextureSource::Lettering(name.name.clone()), call.name_span());
    draft.subject = Handle { kind: Kind::Label, index: draft.add_emitter(name, Role::Label)? };
    draft.store(Prop::Texture, Some(Value::Texture(lettering)), &span);
    draft.store(Prop::Size, Some(Value::Curve(Curve::constant(Vec4::X * LABEL_LINE_METRES))), &span);
    Ok(draft.subject.into())
}

pub fn send(draft: &mut Draft, call: &Call) -> Made {
    let event = draft.name(&call.arguments[0], call.name)?;
    let sends = &mut draft.effect.sends;
    room(sends.len(), limits::DECLARATIONS, "sends", &event.span)?;
    let (at_seconds, keys, payload) = Default::default();
    sends.push(Sender { event, at_seconds, every_seconds: None, keys, on_click: false, count: 1, payload });
    Ok(Handle { kind: Kind::Send, index: sends.len() - 1 }.into())
}

fn file(argument: &Argument, taker: &str) -> Result<AssetPath, Diagnostic> {
    let text = argument.text().ok_or_else(|| {
        Diagnostic::error(format!("`{taker}` takes a file's name, not {}", describe(&argument.value)))
            .at(&argument.span())
            .hint("write the name in quotes")
    })?;
    Ok(beside(&unwrap_url(Excerpt::new(&text))?.named()))
}

/// It gives the name, so that `texture(image("a", "a.png"))` works.
pub fn image(draft: &mut Draft, call: &Call) -> Made {
    let Named { name, span } = draft.node_name(&call.arguments[0], call.name)?;
    let (path, images) = (file(&call.arguments[1], call.name)?, &mut draft.effect.images);
    match images.iter().find(|(known, _)| *known == name) {
        Some((_, known)) if known.path == path.path => {}
        Some(_) => {
            let taken = Diagnostic::error(format!("the name {} is taken by another image", quoted(&name)));
            return Err(taken.at(&span).hint("choose another"));
        }
        None => {
            room(images.len(), limits::DECLARATIONS, "images", &span)?;
            images.push((name.clone(), path));
        }
    }
    Ok(name.into())
}

pub fn glsl(draft: &mut Draft, call: &Call) -> Made {
    let (path, files) = (file(&call.arguments[0], call.name)?, &mut draft.effect.glsl);
    if files.iter().all(|known| known.path != path.path) {
        room(files.len(), limits::IMPORTS, "GLSL files", &path.span)?;
        files.push(path);
    }
    Ok(Dynamic::UNIT)
}

pub fn force(draft: &mut Draft, call: &Call, row: &'static ForceRow) -> Made {
    let (name, kind) = row.first;
    count_arguments(call, &row.parameters())?;
    let given = &call.arguments[0];
    let along = |axis: Vec3, least| Ok(Point::Fixed(axis * scalar(given, name, least, 1e9)? as f32));
    let mut first = match kind {
        ForceArgument::Number => along(Vec3::X, -1e9),
        ForceArgument::Radius => along(Vec3::X, 1e-6),
        ForceArgument::Downward if number(&given.value).is_some() => along(Vec3::NEG_Y, -1e9),
        ForceArgument::Downward | ForceArgument::Vector => {
            single(given, Wanted::new(name, Form::Fixed(Shape::Vector))).map(|it| Point::Fixed(it.truncate().as_vec3()))
        }
        ForceArgument::Point => draft.point(given, name),
    }?;
    let second = row.second.map_or(Ok(0.0), |name| scalar(&call.arguments[1], name, -1e9, 1e9))? as f32;
    if let (Some(name), Some(given), Point::Fixed(numbers)) = (row.third, call.arguments.get(2), &mut first) {
        numbers.y = scalar(given, name, 0.0, 1e9)? as f32;
    }
    Ok(Dynamic::from(Some(Force { law: ForceLaw::Builtin { row, first, second }, span: call.span() })))
}
