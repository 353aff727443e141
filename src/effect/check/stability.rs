//! Warns of a named integrator whose steps are too long for the emitter's drags and springs.

use glam::Vec3;

use crate::diagnostic::Diagnostic;
use crate::effect::*;

/// `step_rate` is that of the emitter's simulation group.
pub fn unstable_integrator(emitter: &Emitter, step_rate: f64) -> Option<Diagnostic> {
    let props = &emitter.props;
    let integrator: Integrator = props.word(Prop::Integrator);
    let lightest = emitter.lightest_mass();
    let fastest = props.extent(Prop::Velocity).map_or(0.0, |[low, high]| low.abs().max(high.abs()).truncate().length());
    let (mut drag, mut stiffness) = (0.0, 0.0);
    for force in &emitter.forces {
        let Vec3 { x: linear, y: quadratic, z: spring } = force.resistance().unwrap_or_default();
        drag += f64::from((linear + quadratic * fastest) / lightest).max(0.0);
        stiffness += f64::from(spring / lightest).max(0.0);
    }
    // The step rate at the edge of each method's region of stability. The two that gain energy on any undamped spring
    // are held to two radians a step, past which they gain it at once.
    let least_rate = match integrator {
        Integrator::Auto | Integrator::None => return None,
        Integrator::Euler => (drag + (drag * drag + 4.0 * stiffness).sqrt()) / 4.0,
        Integrator::ExplicitEuler | Integrator::Midpoint => drag.max(stiffness.sqrt()) / 2.0,
        Integrator::Rk4 => drag.max(stiffness.sqrt()) / 2.78,
    };
    if step_rate > least_rate {
        return None;
    }
    let message = format!("`{}` blows up on these forces at {step_rate} steps a second", integrator.word());
    let holding = (least_rate + 1.0).floor();
    let hint = format!("it holds from `step_rate({holding})` up; with no `integrator` named, any rate holds");
    Some(Diagnostic::warning(message).at(props.span(Prop::Integrator)?).hint(hint))
}
