//! The particles and trail points that an emitter is known to need, against the limits.

use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{number_text, quoted};
use crate::effect::*;
use crate::limits;

pub(super) fn check(emitter: &Emitter) -> Result<(), Diagnostic> {
    if emitter.role == Role::Spawner {
        return Ok(());
    }
    let props = &emitter.props;
    let name = quoted(&emitter.name.name);
    let particles =
        if props.has(Prop::Capacity) { living(emitter).min(props.number(Prop::Capacity)) } else { living(emitter) };
    let (limit, whose) = match emitter.update {
        Some(Update::Closure(..)) => (limits::SCRIPTED_PARTICLES, " with an `update` closure on the CPU"),
        _ => (limits::PARTICLES, ""),
    };
    if particles > limit as f64 {
        let causes =
            [emitter.burst.as_ref().map(|burst| &burst.span), props.span(Prop::SpawnRate), props.span(Prop::LifeTime)];
        let count = number_text(particles);
        return Err(Diagnostic::error(format!(
            "{name} would have {count} particles at once; the limit{whose} is {limit}"
        ))
        .at(causes.into_iter().flatten().next().unwrap_or(&emitter.name.span))
        .hint("make fewer, shorten `life_time`, or give a `capacity`"));
    }
    for output in &emitter.outputs {
        if let Some(Setting { value: Value::Curve(curve), span }) = output.props.0.get(&Prop::RibbonSection)
            && !(3..=limits::SECTION_POINTS).contains(&curve.keys.len())
        {
            let message = format!("a cross-section has from 3 to {} points", limits::SECTION_POINTS);
            return Err(Diagnostic::error(message)
                .at(span)
                .hint("write something like `[[0, 0.5], [-0.5, -0.3], [0.5, -0.3]]`"));
        }
        let Some(Trail { points, .. }) = emitter.trail(output) else { continue };
        let total = particles * points as f64;
        let message = if points > limits::POINTS_PER_TRAIL {
            format!("each trail would have {points} points; the limit is {}", limits::POINTS_PER_TRAIL)
        } else if total > limits::TRAIL_POINTS as f64 {
            format!("{name} would have {} trail points; the limit is {}", number_text(total), limits::TRAIL_POINTS)
        } else {
            continue;
        };
        let cause = [Prop::RibbonSegments, Prop::TrailInterval].iter().find_map(|prop| output.props.span(*prop));
        return Err(Diagnostic::error(message)
            .at(cause.unwrap_or(&output.span))
            .hint("use a longer `trail_interval`, a shorter `trail_life_time`, or fewer particles"));
    }
    Ok(())
}

/// The most particles alive at once, as far as that is known without playing.
fn living(emitter: &Emitter) -> f64 {
    let props = &emitter.props;
    if emitter.role.is_static_instance() || !emitter.spawn_on.is_empty() {
        return 1.0;
    }
    let duration = props.number(Prop::Duration);
    let cut_short = duration >= 0.0 && props.word::<SpawnType>(Prop::SpawnType) == SpawnType::Continuous;
    let seconds = if cut_short { emitter.span_seconds().min(duration) } else { emitter.span_seconds() };
    // Endless births stop at a capacity of their own.
    let seconds = if seconds.is_finite() { seconds } else { 0.0 };
    let bursts = emitter.burst.as_ref().map_or(0.0, |burst| {
        burst.count as f64 * burst.every_seconds.map_or(1.0, |every| whole_above(seconds / every).max(1.0))
    });
    let steady = !props.is_track(Prop::SpawnRate) && (emitter.burst.is_none() || props.has(Prop::SpawnRate));
    bursts + if steady { (props.number(Prop::SpawnRate) * seconds).round() } else { 0.0 }
}
