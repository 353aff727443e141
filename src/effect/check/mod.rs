//! What can only be judged once the whole script has run: names, cycles, settings that clash, and sizes.

mod counts;
mod double_step;
mod events;
mod idle;
mod lights;
mod motion;
mod names;
mod opacity;
mod stability;

pub use double_step::{adds_velocity_to_position, moves_twice};
pub use idle::{Idle, idle_settings};
pub use names::free_name;
pub use stability::unstable_integrator;

use super::Effect;
use crate::diagnostic::Diagnostic;

/// The errors and warnings of an effect, but for its [`idle_settings`] and each [`unstable_integrator`].
pub fn check(effect: &Effect) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    names::check(effect, &mut found);
    let emitted = events::check(effect, &mut found);
    for emitter in &effect.emitters {
        let born_of_particles = emitter.spawn_on.iter().any(|event| emitted.contains_key(event.name.as_str()));
        motion::check(effect, emitter, born_of_particles, &mut found);
        found.extend(counts::check(emitter).err());
        found.extend(double_step::check(emitter));
        found.extend(opacity::check(emitter));
    }
    lights::check(effect, &mut found);
    found
}
