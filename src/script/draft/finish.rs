//! Turns a draft into an effect: outputs are made, names resolved, closures tried, and the whole checked.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use glam::{DVec4, Vec4};

use super::{Draft, OutputSettings, Pending};
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::check::{self, Idle};
use crate::effect::grammar::{beside, is_path, listed, quoted};
use crate::effect::*;
use crate::script::code::Code;
use crate::script::particle::ScriptStep;
use crate::script::{random, since};

/// Each closure is called once, so that `check` finds its errors. Those that this leaves out show when they play.
const TRIAL_TIME: Duration = Duration::from_millis(500);

impl Draft {
    pub fn finish(&mut self, code: Code) -> Effect {
        let (tracks_hear_events, heard) = since::calls(&code);
        self.code.finish(code);
        let clock = self.code.host.clock.clone();
        let trials_end = clock.now() + TRIAL_TIME;
        let has_time = || clock.now() < trials_end;
        let mut effect = std::mem::take(&mut self.effect);
        effect.tracks_hear_events = tracks_hear_events;
        self.report.extend(heard.iter().filter_map(|event| Some(effect.check_since(&event.name)?.at(&event.span))));
        for (name, node) in self.emitter_names.drain() {
            effect.node_names.entry(name).or_insert(node);
        }
        for (emitter, pending) in effect.emitters.iter_mut().zip(&mut self.pending) {
            emitter.seed = random::emitter_seed(emitter, &effect.scene);
            emitter.outputs = outputs(emitter, pending);
            for output in &mut emitter.outputs {
                self.report.extend(resolve_texture(&mut output.props, &effect.images).err());
            }
            if let Some((closure, on_cpu)) = pending.update.take() {
                let span = closure.span.clone();
                let step = ScriptStep::new(closure, &emitter.attributes);
                self.report.extend(has_time().then(|| step.dry_run()).flatten());
                // The text shows a move under any condition, and a trial shows one in any function.
                let moves = || check::adds_velocity_to_position(span.text()).is_some();
                if !emitter.props.has(Prop::Integrator) && (moves() || (has_time() && step.adds_velocity_to_position()))
                {
                    self.report.add(check::moves_twice().at(&span));
                }
                emitter.update = Some(step.into_update(on_cpu));
            }
        }
        let holders = effect.nodes.iter().map(|node| &node.props).chain(effect.emitters.iter().map(|it| &it.props));
        for Setting { value, .. } in holders.chain([&effect.camera, &effect.scene]).flat_map(|props| props.0.values()) {
            if let (Value::Track(track), true) = (value, has_time()) {
                self.report.extend(trial(&**track));
            }
        }
        self.report.extend(check::check(&effect));
        // A setter that was refused would make others look idle.
        if !self.report.has_errors() {
            for (emitter, pending) in effect.emitters.iter().zip(&self.pending) {
                self.report.extend(idle_warnings(check::idle_settings(emitter), &pending.attribute_strings));
            }
        }
        effect
    }
}

/// A track's error at time 0. Events may have been sent by then or not, so it must fail both ways.
fn trial(track: &dyn Track) -> Option<Diagnostic> {
    let hears = Cell::new(false);
    let error = track
        .at(0.0, &|_| {
            hears.set(true);
            Ok(NEVER_SENT)
        })
        .err()?;
    (!hears.get() || track.at(0.0, &|_| Ok(0.0)).is_err()).then_some(error)
}

fn outputs(emitter: &Emitter, pending: &Pending) -> Vec<Output> {
    let shared = &pending.shared;
    let default = [(default_kind(emitter.role, shared), emitter.name.span.clone(), OutputSettings::default())];
    let declared = match emitter.role {
        Role::Spawner => &[],
        _ if pending.outputs.is_empty() => default.as_slice(),
        _ => &pending.outputs,
    };
    let output = |(kind, span, own): &(OutputKind, Span, OutputSettings)| {
        let mut look = shared.clone();
        look.pasted.retain(|prop| !own.props.has(*prop));
        look.pasted.extend(&own.pasted);
        look.props.0.extend(own.props.0.clone());
        if let Some(string) = pending.attribute_strings.first() {
            follow_component(&mut look, *kind, string);
        }
        drop_keys(&mut look.props);
        settle_path(emitter, &mut look.props);
        emitter.inherit_trail_ends(&mut look.props);
        Output { kind: *kind, span: span.clone(), props: look.props }
    };
    declared.iter().map(output).collect()
}

fn default_kind(role: Role, look: &OutputSettings) -> OutputKind {
    let props = &look.props;
    // The component draws no trail without an interval. A setter's ribbon picks its own.
    let bare = look.pasted.contains(&Prop::TrailType)
        && props.number(Prop::TrailInterval) <= 0.0
        && !props.has(Prop::RibbonSegments);
    match (role, props.word(Prop::TrailType)) {
        (Role::Mesh, _) => OutputKind::Mesh,
        (Role::Label, _) => OutputKind::Quad,
        (_, TrailType::Ribbon3d) if !bare => OutputKind::Ribbon3d,
        (_, TrailType::Ribbon) if !bare => OutputKind::Ribbon,
        (Role::Ribbon, _) => OutputKind::Ribbon,
        _ => OutputKind::Quad,
    }
}

/// What an attribute string means without saying it.
fn follow_component(OutputSettings { props, pasted }: &mut OutputSettings, kind: OutputKind, string: &Span) {
    if kind != OutputKind::Strip && !props.has(Prop::ParticleOrder) {
        props.set(Prop::ParticleOrder, Value::Word(ParticleOrder::Newest.index()), string);
    }
    if !props.has(Prop::DepthWrite) && (pasted.contains(&Prop::Blending) || pasted.contains(&Prop::Transparent)) {
        props.set(Prop::DepthWrite, Value::Fixed(DVec4::ZERO), string);
    }
    if kind != OutputKind::Ribbon {
        return;
    }
    if pasted.contains(&Prop::TrailType) && !props.has(Prop::RibbonWidth) {
        props.set(Prop::RibbonWidth, Value::Curve(Curve::constant(Vec4::X)), string);
        pasted.insert(Prop::RibbonWidth);
    }
    // The component's width of 1, seen at 10 m through A-Frame's 80° camera.
    let metres = 40f32.to_radians().tan() / if props.flag(Prop::UsePerspective) { 10.0 } else { 1.0 };
    if let Some(Setting { value: Value::Curve(curve), .. }) = props.0.get_mut(&Prop::RibbonWidth)
        && pasted.contains(&Prop::RibbonWidth)
    {
        curve.keys.iter_mut().flat_map(|key| &mut key.choices).flatten().for_each(|width| *width *= metres);
    }
}

/// Closes a drawn path and cuts it into pieces, as the output says. Only a lone ribbon keeps it as a path.
fn settle_path(emitter: &Emitter, props: &mut Props) {
    let (Some(path), Some(span)) = (props.path(Prop::RibbonPath), props.span(Prop::RibbonPath).cloned()) else {
        return;
    };
    let closed = props.flag(Prop::RibbonClosed).then(|| path.closed()).flatten();
    let value = match closed.as_ref().unwrap_or(path) {
        path if !emitter.lies_along_path() => Value::Curve(path.as_curve()),
        path if props.has(Prop::RibbonSegments) => {
            Value::Path(path.in_pieces(props.number(Prop::RibbonSegments) as usize).into())
        }
        path => Value::Path(path.clone().into()),
    };
    props.set(Prop::RibbonPath, value, &span);
}

/// Applies `over_time_slots`.
fn drop_keys(props: &mut Props) {
    if !props.has(Prop::OverTimeSlots) {
        return;
    }
    let slots = props.number(Prop::OverTimeSlots) as usize;
    for (_, setting) in props.0.iter_mut().filter(|(prop, _)| ![Prop::RibbonShape, Prop::RibbonSection].contains(prop))
    {
        if let Value::Curve(Curve { keys, placed, .. }) = &mut setting.value {
            keys.truncate(slots);
            let gaps = (keys.len() - 1).max(1) as f32;
            keys.iter_mut().enumerate().filter(|_| !*placed).for_each(|(index, key)| key.at = index as f32 / gaps);
        }
    }
}

fn resolve_texture(props: &mut Props, images: &[(String, AssetPath)]) -> Result<(), Diagnostic> {
    let Some(named) = props.name(Prop::Texture).cloned() else { return Ok(()) };
    let Named { name, span } = &named;
    props.0.remove(&Prop::Texture);
    let source = match (images.iter().find(|(known, _)| known == name), BuiltinTexture::parse(name)) {
        (Some((_, path)), _) => TextureSource::File(path.clone()),
        (_, Some(builtin)) => TextureSource::Builtin(builtin),
        _ if is_path(name) => TextureSource::File(beside(&named)),
        _ => {
            let builtins = BuiltinTexture::ALL.iter().map(|texture| texture.word());
            return Err(Diagnostic::error(format!("there is no texture or image named {}", quoted(name)))
                .at(span)
                .hint(format!(
                    "use {}, a file, or a name from `image(\"name\", \"file.png\")`",
                    listed(builtins.clone(), "or")
                ))
                .suggest(name, builtins.chain(images.iter().map(|(name, _)| name.as_str()))));
        }
    };
    props.set(Prop::Texture, Value::Texture(source), span);
    Ok(())
}

/// One warning for each idle setter, and one for each attribute string, which often carry several such items.
fn idle_warnings(mut idle: Vec<Idle>, attribute_strings: &[Span]) -> Vec<Diagnostic> {
    let string_of = |Idle { span, .. }: &Idle| {
        attribute_strings
            .iter()
            .position(|it| Arc::ptr_eq(&it.source, &span.source) && it.range.contains(&span.range.start))
    };
    let mut warnings = Vec::new();
    while !idle.is_empty() {
        let first = idle.remove(0);
        let string = string_of(&first);
        let others: Vec<_> = idle.extract_if(.., |other| string.is_some() && string_of(other) == string).collect();
        let mut message = format!("`{}` does nothing {}", first.name, first.reason);
        if !others.is_empty() {
            message += &format!("; also unused: {}", listed(others.iter().map(|other| other.name), "and"));
        }
        warnings.push(Diagnostic::warning(message).at(&first.span).hint(first.hint));
    }
    warnings
}
