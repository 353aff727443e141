//! Warns of a light that is meant to ride a particle, but is attached to its emitter.

use crate::diagnostic::Diagnostic;
use crate::effect::grammar::quoted;
use crate::effect::*;
use crate::limits;

/// What moves a formula's particles.
const MOVES: [Prop; 11] = [
    Prop::Velocity,
    Prop::Acceleration,
    Prop::ConeSpeed,
    Prop::RadialVelocity,
    Prop::RadialAcceleration,
    Prop::DestinationWeight,
    Prop::Offset,
    Prop::AngularVelocity,
    Prop::AngularAcceleration,
    Prop::OrbitalVelocity,
    Prop::OrbitalAcceleration,
];

pub(super) fn check(effect: &Effect, found: &mut Vec<Diagnostic>) {
    let parent = |node: &usize| effect.node_in(&effect.nodes[*node].props, Prop::Attach);
    let lights = effect.nodes.iter().enumerate().filter(|(_, node)| node.kind == NodeKind::Light);
    for (index, light) in lights.take(limits::POINT_LIGHTS) {
        let Some(span) = light.props.span(Prop::Attach) else { continue };
        let mut ancestors = std::iter::successors(parent(&index), parent).take(limits::NODE_DEPTH);
        let emitter_at = |node| effect.emitters.iter().find(|emitter| emitter.node == node && particles_leave(emitter));
        if let Some(emitter) = ancestors.find_map(emitter_at) {
            let name = quoted(&emitter.name.name);
            let warning =
                Diagnostic::warning(format!("this light stays at the emitter {name} while its particles move away"));
            found.push(warning.at(span).hint(
                "to move it, give it a track, as in `.at(|t| [3 * t, 0, 0])`; to keep it there, attach both to one `node`",
            ));
        }
    }
}

fn particles_leave(emitter: &Emitter) -> bool {
    let props = &emitter.props;
    let is_set = |prop: &Prop| props.has(*prop) && props.extent(*prop) != Some([glam::Vec4::ZERO; 2]);
    let is_pushed = !emitter.forces.is_empty() || emitter.update.is_some();
    let is_born_elsewhere = !emitter.spawn_on.is_empty() || props.has(Prop::Source);
    emitter.role == Role::Emitter && (is_pushed || is_born_elsewhere || MOVES.iter().any(is_set))
}
