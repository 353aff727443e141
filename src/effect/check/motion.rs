//! The settings that cannot go with the way that an emitter runs.

use crate::diagnostic::{Diagnostic, Span};
use crate::effect::*;

pub(super) fn check(effect: &Effect, emitter: &Emitter, born_of_particles: bool, found: &mut Vec<Diagnostic>) {
    let props = &emitter.props;
    let mut refuse =
        |message: String, span: &Span, hint: &str| found.push(Diagnostic::error(message).at(span).hint(hint));

    if let Some(Setting { value: Value::Curve(curve), span }) = props.0.get(&Prop::LifeTime) {
        if curve.extent()[1].x <= 0.0 {
            refuse("with a life of 0, no particle is ever seen".into(), span, "use a `life_time` above 0");
        }
        if curve.keys[0].choices.iter().any(|[from, to]| from.x.is_finite() != to.x.is_finite()) {
            refuse("a range cannot end at `FOREVER`".into(), span, "write `life_time(FOREVER)`, or two numbers");
        }
    }
    if let Some((cause, _)) = emitter.integrated_because() {
        for (prop, setting) in &props.0 {
            if let Some(hint) = replacement(*prop).filter(|_| is_in_use(props, *prop)) {
                let name = prop.row().name;
                let message =
                    format!("`{name}` is a formula of age, but `{cause}` makes this emitter move step by step");
                refuse(message, &setting.span, hint);
            }
        }
    }
    if let (Direction::Backward, Some(span)) = (props.word(Prop::Direction), props.span(Prop::Direction)) {
        let (way, why) = effect.simulation_target(emitter);
        if way != SimulationTarget::Formula {
            let message = format!("this emitter is simulated because {why}, so it cannot play backward");
            refuse(message, span, "remove `direction`, or move it with `velocity` and `acceleration` alone");
        } else if emitter.life_seconds().is_infinite() {
            refuse("an endless life has no end to play backward from".into(), span, "give a finite `life_time`");
        }
    }
    let mut on_cpu = Vec::new();
    if let Some(Update::Closure(step, _)) = &emitter.update {
        let (place, reason) = step.reason();
        let others = [
            emitter.forces.first().map(|force| ("a force", &force.span)),
            emitter.colliders.first().map(|collider| ("a collider", collider.span())),
            props.span(Prop::CollideSelf).map(|span| ("`collide_self`", span)),
            emitter.pins.first().map(|pin| ("a pin", &pin.span)),
            emitter.emissions.first().map(|emission| ("raising events", &emission.event.span)),
            emitter.spawn_on.first().filter(|_| born_of_particles).map(|event| ("births from particles", &event.span)),
        ];
        for (what, span) in others.into_iter().flatten() {
            let message = format!("an `update` closure runs on the CPU, so it cannot go with {what}");
            let hint = "do this in the closure, or write `update` as a snippet: `update(\"=…\")`";
            let related = [(place.clone(), format!("it runs there because it {reason}"))].into();
            on_cpu.push(Diagnostic { related, ..Diagnostic::error(message).at(span).hint(hint) });
        }
    }
    for name in ["separate", "align", "cohere"] {
        if let Some(second) = emitter.forces.iter().filter(|force| force.name() == name).nth(1) {
            refuse(format!("an emitter has at most one `{name}`"), &second.span, "keep one, and change its strength");
        }
    }
    let chains = emitter.forces.iter().filter(|force| force.name() == "chain").map(|force| ("chain", &force.span));
    for (name, span) in chains.chain(emitter.pins.iter().map(|pin| ("pin", &pin.span))).filter(|_| born_of_particles) {
        let message = format!("`{name}` needs ids that count up, which particles born of other particles lack");
        refuse(message, span, "make these particles with `burst` or `spawn_rate`");
    }
    found.extend(on_cpu);
}

/// Whether a setting differs from its default, which is the same as not giving it.
fn is_in_use(props: &Props, prop: Prop) -> bool {
    props.name(prop).is_some() || props.extent(prop) != Some([prop.row().default_components().as_vec4(); 2])
}

/// What to use on a simulated emitter in place of a setting that only a formula has.
fn replacement(prop: Prop) -> Option<&'static str> {
    Some(match prop {
        Prop::AngularVelocity | Prop::AngularAcceleration => "swirl it with `force(vortex([0, 1, 0], 5))`",
        Prop::OrbitalVelocity | Prop::OrbitalAcceleration => "make it orbit with `force(attract([0, 0, 0], 5))`",
        Prop::Drag => "slow it with `force(linear_drag(1))`",
        Prop::Destination | Prop::DestinationOffset | Prop::DestinationWeight => {
            "steer it with `force(seek(point, 5))`"
        }
        Prop::Recycle => "remove `recycle`; to send particles back, use `wrap` or `update`",
        _ => return None,
    })
}
