//! The statistics of a player's frames, and what they show to be wrong.

use super::{Player, Statistics, context};
use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, Prop};
use crate::gpu::context::FrameContext;
use crate::gpu::simulate::capacity_at;
use crate::gpu::statistics::{self, Counting, NotFinite};
use crate::gpu::ticket::{Arrival, Ticket};
use crate::shader::abi::{HIDDEN_BY_COLOR, HIDDEN_BY_PATH, HIDDEN_BY_POSITION, HIDDEN_BY_SHAPE, HIDDEN_BY_VELOCITY};

const DIVISION: &str =
    "look for a division by 0, `normalize` of a zero vector, or `sqrt` or `log` of a negative number";

/// It points at the first snippet that may be the cause.
fn hidden_warning(emitter: &Emitter, code: u32) -> Option<Diagnostic> {
    use Prop::*;
    let (what, props): (_, &[Prop]) = match code {
        HIDDEN_BY_POSITION => ("position", &[Position, RadialPosition]),
        HIDDEN_BY_VELOCITY => ("velocity", &[Velocity, RadialVelocity, ConeSpeed, ConeAngle]),
        HIDDEN_BY_PATH => ("position", &[Offset, Acceleration, RadialAcceleration]),
        HIDDEN_BY_SHAPE => ("size or rotation", &[Size, ParticleSize, Scale, ScaleXyz, Rotation, Angles, Stretch]),
        HIDDEN_BY_COLOR => ("colour or opacity", &[Color, Opacity]),
        _ => return None,
    };
    let owners = || std::iter::once(&emitter.props).chain(emitter.outputs.iter().map(|output| &output.props));
    let likely = props.iter().find_map(|prop| owners().find_map(|owner| owner.snippet(*prop)));
    let place = likely.or(emitter.snippets().next()).map_or(&emitter.name.span, |snippet| &snippet.span);
    let message = format!("a particle of `{}` is hidden, because its {what} is not finite", emitter.name.name);
    Some(Diagnostic::warning(message).at(place).hint(DIVISION))
}

fn not_finite_warning(emitter: &Emitter, cause: NotFinite) -> Diagnostic {
    const OVERFLOW: &str = "its motion has blown up: use a higher `step_rate`, or weaker forces";
    let mut births = [Prop::Position, Prop::Velocity].into_iter().filter_map(|prop| emitter.props.snippet(prop));
    let (source, place, hint) = match (cause, &emitter.update) {
        (NotFinite::Force(index), _) if index < emitter.forces.len() => {
            let force = &emitter.forces[index];
            match force.name() {
                "snippet" => ("this force".into(), Some(&force.span), DIVISION),
                name => (format!("`{name}`"), Some(&force.span), OVERFLOW),
            }
        }
        (NotFinite::Update, Some(update)) => ("`update`".into(), Some(update.span()), DIVISION),
        (NotFinite::Birth, _) => ("its birth".into(), births.next().map(|snippet| &snippet.span), DIVISION),
        _ => ("a step".into(), emitter.props.span(Prop::Integrator), OVERFLOW),
    };
    let message =
        format!("a particle of `{}` ended, because {source} gave a value that is not finite", emitter.name.name);
    Diagnostic::warning(message).at(place.unwrap_or(&emitter.name.span)).hint(hint)
}

impl Player {
    /// The errors that came up while playing, and warnings from the last statistics.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = self.timeline.problems();
        problems.extend(self.errors.iter().chain(&self.steps.errors).chain(&self.drawing.errors).cloned());
        problems.extend(self.driver_error.clone());
        // Nothing was counted if a pass could not run.
        let counted =
            if self.driver_error.is_none() && self.drawing.errors.is_empty() { self.statistics() } else { &[] };
        for (index, statistics) in counted.iter().enumerate() {
            let emitter = &self.program.effect.emitters[index];
            let name = &emitter.name.name;
            if statistics.dropped > 0 {
                let dropped =
                    Diagnostic::warning(format!("`{name}` is full: {} births were dropped", statistics.dropped));
                let place = emitter.props.span(Prop::Capacity).unwrap_or(&emitter.name.span);
                problems.push(dropped.at(place).hint("give it a higher `capacity(…)` to keep them"));
            }
            if statistics.over_budget {
                let heavy = Diagnostic::warning(format!("there is too much to draw, so part of `{name}` is left out"));
                problems.push(heavy.at(&emitter.name.span).hint("use fewer or smaller particles; `render` draws all"));
            }
            problems.extend(statistics.not_finite.map(|cause| not_finite_warning(emitter, cause)));
            problems.extend(hidden_warning(emitter, statistics.hidden_by));
            if statistics.loop_capped {
                let capped =
                    Diagnostic::warning(format!("a loop in a snippet of `{name}` reached its cap, and was cut short"));
                let place = self.program.emitters[index].loop_span.as_ref().unwrap_or(&emitter.name.span);
                problems.push(capped.at(place).hint("make sure that the loop ends"));
            }
        }
        problems
    }

    /// One for each emitter, as of the last that arrived.
    pub fn statistics(&self) -> &[Statistics] {
        &self.statistics.latest
    }

    /// Has the next frame count the particles and see if any show. That arrives at a later frame, or at [`Self::settle`].
    pub fn request_statistics(&mut self) {
        self.statistics.wanted = Counting { living: true, sight: true };
    }

    /// Rises each time that statistics arrive.
    pub(crate) fn statistics_arrivals(&self) -> u64 {
        self.statistics.arrivals
    }

    /// Whether a frame should be drawn for the statistics' sake.
    pub(crate) fn wants_statistics(&self) -> bool {
        self.statistics.wanted.is_any() && self.statistics.arriving.is_none()
    }

    pub(crate) fn awaits_statistics(&self) -> bool {
        self.statistics.arriving.is_some()
    }

    /// Takes in what the device has finished and what it has refused. It does not wait.
    pub(crate) fn collect(&mut self) {
        self.gpu().poll();
        if let Arrival::Ready(latest) = Ticket::collect(&mut self.statistics.arriving) {
            self.statistics.latest = latest;
            self.statistics.arrivals += 1;
        }
        // The first error of the driver's is the cause of those that follow on every frame.
        if let Some(error) = self.gpu().take_error() {
            self.driver_error.get_or_insert(error);
        }
    }

    /// Asks for what the frame that has just been recorded counts.
    pub(super) fn read_statistics(&mut self, seconds: f64) {
        let program = &self.program;
        let mut cx = context!(self, drawing, program);
        let mut pools = Vec::new();
        let mut known = Vec::new();
        for (index, earlier) in self.statistics.latest.iter().enumerate() {
            let emitter = cx.emitter(index);
            let mut statistics = Statistics { loop_capped: earlier.loop_capped, ..Statistics::default() };
            let worked_out = match program.group_of(index) {
                Some((number, member)) => {
                    let group = &program.groups[number];
                    pools.extend(self.groups[number].member(group, member).map(|stepped| (index, stepped.pool)));
                    capacity_at(&mut cx, group, member, seconds)
                }
                None => {
                    statistics.dropped = cx.timeline.dropped(index, seconds);
                    cx.timeline.count(index, seconds - emitter.period_seconds(), seconds)
                }
            };
            statistics.capacity = match emitter.props.has(Prop::Capacity) {
                true => emitter.props.number(Prop::Capacity) as u64,
                false => worked_out.max(emitter.estimated_particles()),
            };
            known.push(statistics);
        }
        self.statistics.arriving = Some(statistics::read(&mut cx, known, &pools));
        self.statistics.wanted = Counting::default();
    }
}
