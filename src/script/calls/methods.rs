//! What each method does to the draft.

use std::sync::Arc;

use glam::Vec4;

use super::Kind;
use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{self, Excerpt, Wanted, listed, quoted};
use crate::effect::*;
use crate::limits;
use crate::script::argument::{Argument, Call};
use crate::script::closure::Closure;
use crate::script::draft::{Draft, OutputSettings, room};
use crate::script::keys;
use crate::script::paths::Journey;
use crate::script::reading::{scalar, single, snippet, whole};
use crate::script::values::{describe, own, range_ends, shape_of};

type Done = Result<(), Diagnostic>;

/// The shortest time between repeats.
const LEAST_SECONDS: f64 = 1e-4;

/// A colour value from here up was most likely meant out of 255.
const BYTE_LIKE: f32 = 50.0;

/// The one way in which a property is set.
pub fn set(draft: &mut Draft, prop: Prop, argument: &Argument) -> Done {
    let span = argument.span();
    if let Some(axis) = (prop == Prop::Orient).then(|| axis(argument)).flatten() {
        set(draft, Prop::Axis, &axis)?;
        draft.store(prop, Some(Value::Word(Orient::Axis.index())), &span);
        return Ok(());
    }
    if matches!(prop, Prop::Position | Prop::Model)
        && let Some(path) = own::<Arc<Path>>(&argument.value)
    {
        draft.store(Prop::Model, Some(Value::Path(path)), &span);
        draft.store(Prop::ModelFill, Some(Value::Word(ModelFill::Edge.index())), &span);
        return Ok(());
    }
    let mut value = draft.read(argument, prop.into())?;
    if let (Prop::Note, Some(Value::Text(note))) = (prop, &mut value)
        && let Some(before) = draft.effect.scene.text(prop)
    {
        room(before.len() + note.len(), limits::STRING_BYTES, "bytes of notes", &span)?;
        *note = format!("{before}\n\n{note}");
    }
    draft.store(prop, value, &span);
    let is_color = Wanted::from(prop).shape() == Shape::Color;
    if is_color && draft.props(prop).extent(prop).is_some_and(|[_, high]| high.max_element() >= BYTE_LIKE) {
        let hint = "1 is full strength; for values up to 255, write the colour in quotes, as `\"rgb(255, 128, 0)\"`";
        draft.report.add(Diagnostic::warning("this colour is far brighter than white").at(&span).hint(hint));
    }
    Ok(())
}

/// The axis that an argument of `orient` stands for, unless it is a word.
fn axis<'a>(argument: &Argument<'a>) -> Option<Argument<'a>> {
    let Ok(text) = argument.value.as_immutable_string_ref() else { return Some(argument.clone()) };
    match ["x", "y", "z"].iter().position(|name| text.eq_ignore_ascii_case(name)) {
        Some(component) => Some(argument.with(rhai::Dynamic::from(glam::DVec3::AXES[component]))),
        None => (!text.trim_start().starts_with(char::is_alphabetic)).then(|| argument.clone()),
    }
}

pub fn set_each(draft: &mut Draft, call: &Call, props: &[Prop]) -> Done {
    for (prop, argument) in props.iter().zip(&call.arguments) {
        let error = set(draft, *prop, argument).err();
        draft.report.extend(error);
    }
    Ok(())
}

pub fn aframe(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    let text = given.text().ok_or_else(|| wrong(call, given, "text", "\"velocity: 0 1 0; color: red\""))?;
    let mut diagnostics = Vec::new();
    for grammar::Item { prop, value, span } in grammar::attribute_string(Excerpt::new(&text), &mut diagnostics) {
        draft.store(prop, value, &span);
        draft.pending().look().pasted.insert(prop);
    }
    draft.report.extend(diagnostics);
    let strings = &mut draft.pending().attribute_strings;
    if !strings.iter().any(|known| Arc::ptr_eq(&known.source, &text.span.source) && known.range == text.span.range) {
        strings.push(text.span);
    }
    Ok(())
}

fn wrong(call: &Call, given: &Argument, wanted: &str, example: &str) -> Diagnostic {
    Diagnostic::error(format!("`{}` takes {wanted}, not {}", call.name, describe(&given.value)))
        .at(&given.span())
        .hint(format!("write something like `{}({example})`", call.name))
}

pub fn burst(draft: &mut Draft, call: &Call) -> Done {
    let count = whole(&call.arguments[0], call.name, limits::PARTICLES)?;
    let every = call.arguments.get(1).map(|every| scalar(every, "every_seconds", LEAST_SECONDS, limits::TIME));
    draft.emitter().burst = Some(Burst { count, every_seconds: every.transpose()?, span: call.arguments[0].span() });
    Ok(())
}

pub fn listen(draft: &mut Draft, call: &Call, events: fn(&mut Emitter) -> &mut Vec<Named>) -> Done {
    let event = draft.name(&call.arguments[0], call.name)?;
    let events = events(draft.emitter());
    if events.iter().all(|known| known.name != event.name) {
        room(events.len(), limits::RULES, "events of one kind for one emitter", &event.span)?;
        events.push(event);
    }
    Ok(())
}

pub fn inherit(draft: &mut Draft, call: &Call) -> Done {
    const NAMES: [&str; 4] = ["position", "velocity", "color", "size"];
    let given = &call.arguments[0];
    let whole_fraction = |item: Argument<'_>| -> Result<_, Diagnostic> {
        let name = item.text().ok_or_else(|| wrong(call, &item, "names", "[\"velocity\", \"color\"]"))?;
        Ok((name.code.to_string(), 1.0, item.span()))
    };
    let fractions: Result<Vec<_>, Diagnostic> = match given.entries() {
        Some(entries) => entries
            .into_iter()
            .map(|(name, fraction)| Ok((name.clone(), scalar(&fraction, &name, -1e3, 1e3)?, fraction.span())))
            .collect(),
        None => given.items().unwrap_or_else(|| vec![given.clone()]).into_iter().map(whole_fraction).collect(),
    };
    let mut inherit = Inherit::default();
    for (name, fraction, span) in fractions? {
        match name.to_lowercase().as_str() {
            "position" => inherit.position = fraction != 0.0,
            "velocity" => inherit.velocity = fraction as f32,
            "color" => inherit.color = fraction as f32,
            "size" => inherit.size = fraction as f32,
            _ => {
                return Err(Diagnostic::error(format!("{} cannot be inherited", quoted(&name)))
                    .at(&span)
                    .hint(format!("use {}; a snippet reads other values as `event.name`", listed(NAMES, "or")))
                    .suggest(&name, NAMES));
            }
        }
    }
    draft.emitter().inherit = inherit;
    Ok(())
}

pub fn attribute(draft: &mut Draft, call: &Call) -> Done {
    let (name, given) = (draft.name(&call.arguments[0], call.name)?, &call.arguments[1]);
    check::free_name(&name)?;
    let given = given.value.as_bool().map_or_else(|_| given.clone(), |flag| given.with(f64::from(flag).into()));
    let shape = shape_of(&given.value);
    let value = draft.read(&given, Wanted::new(call.name, Form::Birth(shape)))?;
    let value = value.unwrap_or(Value::Curve(Curve::constant(Vec4::ZERO)));
    let attributes = &mut draft.emitter().attributes;
    attributes.retain(|known| known.name.name != name.name);
    room(attributes.len(), limits::ATTRIBUTES, "attributes on one emitter", &name.span)?;
    attributes.push(Attribute { name, shape: matches!(value, Value::Curve(_)).then_some(shape), value });
    Ok(())
}

pub fn force(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    let force = match own::<Option<Force>>(&given.value) {
        Some(Some(force)) => force,
        // Its own error has been recorded.
        Some(None) => return Ok(()),
        None if given.value.is_string() => {
            let text = given.value.to_string();
            if let Some(row) = FORCES.iter().find(|row| text.starts_with(row.name)) {
                return Err(wrong(call, given, "a force", &format!("{}({})", row.name, row.parameters())));
            }
            Force { law: ForceLaw::Snippet(snippet(given, call.name)?), span: given.span() }
        }
        None => return Err(wrong(call, given, "a force or a snippet", "gravity([0, -9.8, 0])")),
    };
    let forces = &mut draft.emitter().forces;
    room(forces.len(), limits::RULES, "forces on one emitter", &force.span)?;
    forces.push(force);
    Ok(())
}

pub fn collide(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    let collider = if given.value.as_immutable_string_ref().is_ok_and(|text| text.trim_start().starts_with('=')) {
        Collider::Distance(snippet(given, call.name)?)
    } else {
        Collider::Mesh(draft.node_name(given, call.name)?)
    };
    let colliders = &mut draft.emitter().colliders;
    room(colliders.len(), limits::RULES, "colliders on one emitter", collider.span())?;
    colliders.push(collider);
    Ok(())
}

pub fn pin(draft: &mut Draft, call: &Call) -> Done {
    let id = whole(&call.arguments[0], "id", limits::PARTICLES)? as u32;
    let pin = Pin { id, point: draft.point(&call.arguments[1], call.name)?, span: call.span() };
    let pins = &mut draft.emitter().pins;
    pins.retain(|known| known.id != id);
    room(pins.len(), limits::RULES, "pins on one emitter", &pin.span)?;
    pins.push(pin);
    Ok(())
}

pub fn update(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    let on_cpu = call.arguments.get(1);
    if let Some(odd) =
        on_cpu.filter(|word| !given.value.is_fnptr() || word.text().is_none_or(|word| &*word.code != "cpu"))
    {
        let error = Diagnostic::error("after a closure, `update` takes only the word \"cpu\"").at(&odd.span());
        return Err(error.hint("remove it, or write `update(|p, dt| …, \"cpu\")`"));
    }
    let (closure, update) = if given.value.is_fnptr() {
        (Some((Closure::capture(given, &draft.code, draft.salt(call.name))?, on_cpu.map(Argument::span))), None)
    } else {
        (None, Some(Update::Snippet(snippet(given, call.name)?)))
    };
    draft.pending().update = closure;
    draft.emitter().update = update;
    Ok(())
}

/// `arguments` are the event and perhaps a count.
pub fn emit_event(draft: &mut Draft, arguments: &[Argument], trigger: Trigger) -> Done {
    let event = draft.name(&arguments[0], "event")?;
    let count = arguments.get(1).map_or(Ok(1), |count| whole(count, "count", limits::PARTICLES))? as u32;
    let emissions = &mut draft.emitter().emissions;
    room(emissions.len(), limits::EMITTED_EVENTS, "events raised by one emitter", &event.span)?;
    emissions.push(EventEmission { trigger, event, count });
    Ok(())
}

pub fn interval(draft: &mut Draft, call: &Call) -> Done {
    let seconds = scalar(&call.arguments[0], call.name, LEAST_SECONDS, limits::TIME)?;
    emit_event(draft, &call.arguments[1..], Trigger::Interval { seconds })
}

pub fn condition(draft: &mut Draft, call: &Call) -> Done {
    emit_event(draft, &call.arguments[1..], Trigger::Condition(snippet(&call.arguments[0], call.name)?))
}

pub fn output(draft: &mut Draft, call: &Call) -> Done {
    let (given, span) = (&call.arguments[0], call.arguments[0].span());
    let kind = match draft.read(given, Wanted::new(call.name, Form::Word(OutputKind::SPELLINGS)))? {
        Some(Value::Word(index)) => OutputKind::ALL[index],
        _ => OutputKind::Quad,
    };
    if draft.subject.kind == Kind::Ribbon && (!kind.is_ribbon() || kind == OutputKind::Strip) {
        let error = Diagnostic::error(format!("a `ribbon` cannot be drawn as a {}", kind.word()));
        return Err(error.at(&span).hint("use `ribbon`, `ribbon3d` or `tube`"));
    }
    let outputs = &mut draft.pending().outputs;
    room(outputs.len(), limits::OUTPUTS_PER_EMITTER, "outputs on one emitter", &span)?;
    outputs.push((kind, span, OutputSettings::default()));
    Ok(())
}

pub fn follow(draft: &mut Draft, call: &Call) -> Done {
    let second = call.arguments.get(1).map(|second| draft.node_name(second, call.name)).transpose()?;
    draft.emitter().course = Course::Follow(draft.node_name(&call.arguments[0], call.name)?, second);
    Ok(())
}

pub fn follow_path(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    let path = own::<Arc<Path>>(&given.value)
        .ok_or_else(|| wrong(call, given, "a path", "spline([[0, 0, 0], [3, 2, 0]]), 4"))?;
    let seconds = call
        .arguments
        .get(1)
        .map_or(Ok(path.metres.into()), |it| scalar(it, "seconds", LEAST_SECONDS, limits::TIME))?;
    draft.store(Prop::NodePosition, Some(Value::Track(Arc::new(Journey { path, seconds }))), &given.span());
    Ok(())
}

pub fn between(draft: &mut Draft, call: &Call) -> Done {
    let [from, to] = [0, 1].map(|index| draft.point(&call.arguments[index], call.name));
    draft.emitter().course = Course::Between(from?, to?);
    Ok(())
}

pub fn fog(draft: &mut Draft, call: &Call) -> Done {
    let reach = &call.arguments[1].value;
    let is_range = range_ends(reach).is_some() || reach.as_immutable_string_ref().is_ok_and(|text| text.contains(".."));
    let (used, unused) = if is_range { (Prop::FogRange, Prop::FogDensity) } else { (Prop::FogDensity, Prop::FogRange) };
    draft.store(unused, None, &call.span());
    set_each(draft, call, &[Prop::FogColor, used])
}

pub fn light(draft: &mut Draft, call: &Call) -> Done {
    let color_first = shape_of(&call.arguments[0].value) == Shape::Color;
    let order = [Prop::LightDirection, Prop::LightColor, Prop::LightDirection];
    set_each(draft, call, &order[usize::from(color_first)..])
}

pub fn at(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    for time in given.items().unwrap_or_else(|| vec![given.clone()]) {
        let (seconds, times) = (scalar(&time, call.name, 0.0, limits::TIME)?, &mut draft.sender().at_seconds);
        room(times.len(), limits::DECLARATIONS, "times for one `send`", &time.span())?;
        times.push(seconds);
    }
    Ok(())
}

pub fn every(draft: &mut Draft, call: &Call) -> Done {
    draft.sender().every_seconds = Some(scalar(&call.arguments[0], call.name, LEAST_SECONDS, limits::TIME)?);
    Ok(())
}

pub fn key(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    if !(given.value.is_string() || given.value.is_char() || given.value.is_int()) {
        return Err(wrong(call, given, "a key's name", "\"Space\""));
    }
    let written = given.value.to_string();
    let key = keys::find(&written).ok_or_else(|| {
        Diagnostic::error(format!("there is no key named {}", quoted(&written)))
            .at(&given.span())
            .hint("use a letter, a digit, or a name such as `Space`, `Enter` or `Up`")
            .suggest(&written, keys::names())
    })?;
    let keys = &mut draft.sender().keys;
    keys.retain(|known| known != key);
    keys.push(key.into());
    Ok(())
}

pub fn click(draft: &mut Draft) -> Done {
    draft.sender().on_click = true;
    Ok(())
}

pub fn count(draft: &mut Draft, call: &Call) -> Done {
    draft.sender().count = whole(&call.arguments[0], call.name, limits::PARTICLES)?;
    Ok(())
}

pub fn payload(draft: &mut Draft, call: &Call) -> Done {
    let given = &call.arguments[0];
    let mut payload = Payload::default();
    for (name, item) in given.entries().ok_or_else(|| wrong(call, given, "a map", "#{ position: [0, 1, 0] }"))? {
        let read = |shape| single(&item, Wanted::new(&name, Form::Fixed(shape))).map(|components| components.as_vec4());
        match name.as_str() {
            "position" => payload.position = Some(read(Shape::Vector)?.truncate()),
            "velocity" => payload.velocity = read(Shape::Vector)?.truncate(),
            "color" => payload.color = Some(read(Shape::Color)?),
            "size" => payload.size = Some(read(Shape::Number)?.x),
            "age" => payload.age = read(Shape::Number)?.x,
            "life" => payload.life = read(Shape::Number)?.x,
            _ => {
                let span = item.span();
                check::free_name(&Named { name: name.clone(), span: span.clone() })?;
                room(payload.attributes.len(), limits::EVENT_ATTRIBUTES, "values of your own in a payload", &span)?;
                let shape = shape_of(&item.value);
                payload.attributes.push((name.clone(), shape, read(shape)?));
            }
        }
    }
    draft.sender().payload = payload;
    Ok(())
}
