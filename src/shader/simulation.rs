//! The shader keys that step a simulated emitter: its forces, colliders, pins, `update` and events.

use std::ops::Range;

use glam::{DVec2, Vec3, vec3};

use super::abi::{CHAIN_DAMPING, CHAIN_RADIANS, FLAG_LASTING};
use super::data::Data;
use super::link::{LinkContext, Linker, SampledImage};
use super::names::SnippetStage;
use super::rows::{EventRule, RecordLayout};
use super::snippet::Gives;
use super::template::{ShaderKey, defs};
use crate::diagnostic::Diagnostic;
use crate::effect::*;

/// Marks below this bit say what `update` owns. Those above say which conditions held.
const FIRST_CONDITION_MARK: usize = 8;
/// Substeps a second at which a heap of balls ten deep is pressed by a few millimetres.
const CONTACT_RATE: f64 = 300.0;
const MOST_CONTACT_SUBSTEPS: f64 = 32.0;
const MOST_CHAIN_SUBSTEPS: f64 = 128.0;

pub struct LinkedSimulation {
    /// For the kernels that move particles, or only load them.
    pub motion: ShaderKey,
    /// The same with `update` and the conditions of events.
    pub step: ShaderKey,
    pub emit_events: ShaderKey,
    pub data: Data,
    pub images: Vec<SampledImage>,
    pub rules: StepRules,
}

/// What the CPU must know of an emitter's step.
#[derive(Clone, Debug)]
pub struct StepRules {
    /// For each event that it raises, the bits of a particle's flags that say how often that fell in a step.
    pub flag_bits: Vec<Range<u32>>,
    /// The distances for `separate`, `align` and `cohere`.
    pub flock_radii: Vec3,
    /// The distance at which its particles touch, if they collide with each other.
    pub ball_diameter: f32,
    /// Whether particles look each other up by id.
    pub linked: bool,
    /// Whether no particle outlives its `life_time`, unless a closure sets its age.
    pub mortal: bool,
    /// The parts into which its motion cuts a step, if it has contacts, a chain or stages.
    pub substeps: Option<u32>,
    /// The passes of a substep: those of a Runge-Kutta method whose forces act between particles, or 1.
    pub stages: u32,
}

impl StepRules {
    /// The side of a cell of the neighbour grid; 0 if there is none.
    pub fn cell_metres(&self) -> f32 {
        self.flock_radii.max_element().max(self.ball_diameter)
    }

    pub fn has_contacts(&self) -> bool {
        self.ball_diameter > 0.0
    }

    /// Whether particles read each other's state.
    pub fn has_neighbours(&self) -> bool {
        self.linked || self.cell_metres() > 0.0
    }
}

fn chains(emitter: &Emitter) -> impl Iterator<Item = &Force> {
    emitter.forces.iter().filter(|force| force.name() == "chain")
}

/// The substeps a second that its chains need.
fn chain_rate(emitter: &Emitter) -> Option<f64> {
    let links = chains(emitter).filter_map(|force| match force.law {
        ForceLaw::Builtin { first: Point::Fixed(link), second, .. } => {
            Some(DVec2::new(second.abs().into(), link.y.into()))
        }
        _ => None,
    });
    let link = links.reduce(|a, b| a + b)? / f64::from(emitter.lightest_mass());
    Some((2.0 * link.x.sqrt() / f64::from(CHAIN_RADIANS)).max(link.y / f64::from(CHAIN_DAMPING)))
}

/// A warning, if its chains need more substeps than a step has.
fn softened_chain(emitter: &Emitter, dt: f64) -> Option<Diagnostic> {
    let step_rate = (chain_rate(emitter)? / MOST_CHAIN_SUBSTEPS).ceil();
    let message = format!("this chain is too stiff for {:.0} steps a second, and is made softer", 1.0 / dt);
    let warning = Diagnostic::warning(message).at(&chains(emitter).next()?.span);
    (step_rate * dt > 1.0 + 1e-9)
        .then(|| warning.hint(format!("it is as stiff as written from `step_rate({step_rate})` up")))
}

fn substeps(emitter: &Emitter, dt: f64) -> Option<u32> {
    let chain = chain_rate(emitter).map(|rate| (rate * dt).ceil().clamp(1.0, MOST_CHAIN_SUBSTEPS) as u32);
    let contacts = whole_above(CONTACT_RATE * dt).clamp(1.0, MOST_CONTACT_SUBSTEPS) as u32;
    chain.max(emitter.props.has(Prop::CollideSelf).then_some(contacts))
}

impl LinkContext<'_> {
    /// `is_moved_by_host` says that the program around the player may move any node.
    pub fn simulation(
        &mut self,
        index: usize,
        record: &RecordLayout,
        dt: f64,
        is_moved_by_host: bool,
    ) -> Result<LinkedSimulation, Diagnostic> {
        let effect = self.effect;
        let emitter = &effect.emitters[index];
        let (props, output) = (&emitter.props, &emitter.outputs[0]);
        let radius =
            |name| emitter.forces.iter().find(|force| force.name() == name).and_then(Force::radius).unwrap_or(0.0);
        let flock_radii = vec3(radius("separate"), radius("align"), radius("cohere"));
        let ball_diameter = 2.0 * props.number(Prop::CollideSelf) as f32;
        let node = &effect.nodes[emitter.node].props;

        self.diagnostics.extend(softened_chain(emitter, dt));
        let mut linker = Linker::new(self, index, ShaderKey::default());
        linker.link_particle(output, record);
        linker.group(&output.props, &[Prop::Angles, Prop::Spin]);
        linker.group(props, &[Prop::Mass]);
        linker.properties(props, &[Prop::Bounce, Prop::Friction]);
        linker.property(Prop::CollideRadius, props, Prop::CollideRadius);
        let is_limited = linker.group(props, &[Prop::MaxSpeed]);
        linker.link_forces(emitter);
        let has_force = |name| emitter.forces.iter().any(|force| force.name() == name);
        let acts_between = linker.uses_other || has_force("chain") || flock_radii.max_element() > 0.0;
        let stages = if acts_between { props.word::<Integrator>(Prop::Integrator).stages() } else { 1 };
        let substeps = substeps(emitter, dt).or((stages > 1).then_some(1));
        let resistance = emitter.forces.iter().filter_map(Force::resistance).reduce(|a, b| a + b);
        let resistance_row = linker.data.push_point(&Point::Fixed(resistance.unwrap_or_default()), 0.0, effect) as u32;
        let is_distance_moving = linker.link_colliders(emitter);
        let first_pin = linker.data.rows.len() as u32;
        for pin in &emitter.pins {
            linker.data.push_point(&pin.point, pin.id as f32, effect);
        }
        defs!(
            linker.key,
            INTEGRATOR = props.word::<Integrator>(Prop::Integrator),
            STAGED = stages > 1,
            RESISTED = resistance.is_some(),
            ROW_RESISTANCE = resistance_row,
            FIELDS = emitter.forces.iter().any(|force| force.resistance().is_none() && force.name() != "gravity"),
            QUADRATIC_DRAG = has_force("quadratic_drag"),
            SPRUNG = has_force("spring"),
            MOVING_DISTANCE = is_distance_moving,
            SPEED_LIMITED = is_limited,
            ON_GRID = flock_radii.max_element().max(ball_diameter) > 0.0,
            FLOCKS = flock_radii.max_element() > 0.0,
            COLLIDES_SELF = props.has(Prop::CollideSelf),
            COLLIDES = !emitter.colliders.is_empty(),
            DISTANCE_COLLIDER = emitter.colliders.iter().any(|collider| matches!(collider, Collider::Distance(_))),
            PINNED = !emitter.pins.is_empty(),
            ROW_PINS = first_pin,
            ATTACHED = is_moved_by_host || node.has(Prop::Attach) || node.0.keys().any(|prop| node.is_track(*prop)),
        );
        let motion = linker.finished_key();
        let mut emit_events = motion.clone();
        linker.carry_attributes(&mut emit_events);

        if let Some(Update::Snippet(snippet)) = &emitter.update
            && linker.snippet(snippet, "update", Gives::Nothing, SnippetStage::Update).is_some()
        {
            linker.key.line("update", "call_update(particle, &after);".into());
        }
        if let Some(Update::Lowered(program, span)) = &emitter.update {
            linker.closure(program).map_err(|error| error.at(span))?;
            linker
                .key
                .line("update", "if alive_at(particle, particle.elapsed) { call_update(particle, &after); }".into());
        }
        let flag_bits = linker.link_events(emitter, dt)?;
        let hears_events = effect.parents(emitter).next().is_some();
        if linker.uses_other && hears_events {
            let message = "`other` finds particles by their birth numbers, which those born of other particles lack";
            return Err(Diagnostic::error(message)
                .at(&emitter.spawn_on[0].span)
                .hint("use `burst` or `spawn_rate` here, or leave `other` out"));
        }
        let mortal = props.flag(Prop::Aging) && props.flag(Prop::Reap) && !linker.writes.contains("age");
        let is_scripted = matches!(emitter.update, Some(Update::Closure(..)));
        defs!(
            linker.key,
            REAP = props.flag(Prop::Reap),
            LOWERED = matches!(emitter.update, Some(Update::Lowered(..))),
            SUBSTEPPED = substeps.is_some(),
            ENDS_ON_TIME = mortal && !is_scripted,
            KEEPS_DEAD = is_scripted || emitter.outputs.iter().any(Output::may_have_trail),
            HEARS_EVENTS = hears_events,
        );
        let linked = linker.uses_other || has_force("chain");
        let rules = StepRules { flag_bits, flock_radii, ball_diameter, linked, mortal, substeps, stages };
        Ok(LinkedSimulation {
            motion,
            step: linker.finished_key(),
            emit_events,
            data: linker.finish_data(output),
            images: linker.images,
            rules,
        })
    }
}

impl Linker<'_, '_> {
    fn link_forces(&mut self, emitter: &Emitter) {
        for (index, force) in emitter.forces.iter().enumerate() {
            let call = match &force.law {
                ForceLaw::Builtin { row, first, second } => {
                    let at = self.data.push_point(first, *second, self.context.effect);
                    format!("force_{}(particle, flock, data[{at}].xyz, data[{at}].w)", row.name)
                }
                ForceLaw::Snippet(snippet) => {
                    if self.snippet(snippet, &format!("force{index}"), Gives::Vector, SnippetStage::Step).is_none() {
                        continue;
                    }
                    format!("call_force{index}(particle)")
                }
            };
            self.key.line("forces", format!("total = add_force(total, wanted, {index}u, {call});"));
        }
    }

    /// Gives whether a distance depends on the time or on a node.
    fn link_colliders(&mut self, emitter: &Emitter) -> bool {
        let mut is_moving = false;
        for (index, collider) in emitter.colliders.iter().enumerate() {
            match collider {
                Collider::Mesh(name) => {
                    let Some(mesh) = self.context.effect.mesh(&name.name) else { continue };
                    let Some(MeshSource::Builtin(shape)) = mesh.outputs[0].mesh() else { continue };
                    let row = self.data.push_collider(mesh.node, shape);
                    let is_ball = shape == BuiltinShape::Sphere;
                    let hit = format!("hit_shape({row}u, {is_ball}, radius, path)");
                    self.key.line("colliders", format!("hit = earlier(hit, {hit});"));
                }
                Collider::Distance(snippet) => {
                    if let Some(code) =
                        self.snippet(snippet, &format!("distance{index}"), Gives::Number, SnippetStage::Step)
                    {
                        let code = code.uses;
                        is_moving |= code.reads.contains("t") || !code.nodes.is_empty() || !code.events.is_empty();
                        for node in code.nodes.iter().filter_map(|node| self.context.effect.node(&node.name)) {
                            self.data.push_earlier_place(node);
                        }
                        self.key.line("distances", format!("in_node_count = {}u;", code.nodes.len()));
                        self.key.line(
                            "distances",
                            format!("nearest = nearer(nearest, wanted, {index}u, call_distance{index}(particle));"),
                        );
                    }
                }
            }
        }
        is_moving
    }

    /// Gives the bits of the flags that each event takes.
    fn link_events(&mut self, emitter: &Emitter, dt: f64) -> Result<Vec<Range<u32>>, Diagnostic> {
        let mut flag_bits = Vec::new();
        let mut bit = FLAG_LASTING.ilog2() + 1;
        for (index, emission) in emitter.emissions.iter().enumerate() {
            let interval = if let Trigger::Interval { seconds } = emission.trigger { seconds } else { f64::INFINITY };
            // A particle's first step is up to twice as long as the others.
            let repeats = (2.0 * dt / interval).floor() + 1.0;
            if f64::from(bit) + repeats > f64::from(u32::BITS) {
                return Err(Diagnostic::error("a particle would raise too many events in one step")
                    .at(&emission.event.span)
                    .hint("use a longer interval with a higher count, or a higher `step_rate`"));
            }
            let rule = EventRule { first_bit: bit as f32, bits: repeats as f32, interval: interval as f32 };
            let rule = format!("load_event_rule({}u)", self.data.push_struct(&rule));
            flag_bits.push(bit..bit + repeats as u32);
            bit += repeats as u32;
            let flags = match &emission.trigger {
                Trigger::Birth => format!("flag_if({rule}, step.is_newborn)"),
                Trigger::Death => format!("flag_if({rule}, died)"),
                Trigger::Collision => format!("flag_if({rule}, collided)"),
                Trigger::Interval { .. } => format!("interval_flags(particle, step, {rule})"),
                Trigger::Condition(snippet) => {
                    if self.snippet(snippet, &format!("condition{index}"), Gives::Flag, SnippetStage::Step).is_none() {
                        continue;
                    }
                    let mark = 1u32 << (FIRST_CONDITION_MARK + index);
                    format!("flag_if({rule}, turned_true(particle, {mark}u, call_condition{index}(particle)))")
                }
            };
            self.key.line("flag_events", format!("flags |= {flags};"));
        }
        Ok(flag_bits)
    }

    /// An emitter's events carry its own attributes. For one that it lacks, they hand on what its own event carried.
    fn carry_attributes(&self, key: &mut ShaderKey) {
        for (index, carried) in self.context.carried.iter().enumerate() {
            if let Some(own) = self.context.attributes[self.emitter].iter().position(|own| own.name == carried.name) {
                key.line("carry_attributes", format!("carried[{index}] = particle.attributes[{own}];"));
            }
        }
    }
}
