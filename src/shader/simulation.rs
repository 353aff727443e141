//! The shader that steps a simulated emitter: its forces, colliders, pins, `update` and events.

use glam::{Vec4, vec4};

use super::abi::FLAG_LASTING;
use super::data::Data;
use super::link::{Linker, Workshop};
use super::names::{Moment, as_row};
use super::output::Scenery;
use super::rows::{EVENT_ROWS, RecordLayout};
use super::snippet::Gives;
use super::template::{Shader, Template, switches};
use crate::diagnostic::Diagnostic;
use crate::effect::*;

/// Marks below this bit say what `update` owns. Those above say which conditions held.
const FIRST_CONDITION_MARK: usize = 8;
/// Substeps a second at which a heap of balls ten deep is pressed by a few millimetres.
const CONTACT_RATE: f64 = 300.0;
/// The radians of its quickest swing that a chain may go through in a substep. Past 1.6 it is unstable.
const CHAIN_RADIANS: f64 = 1.2;
const MOST_SUBSTEPS: f64 = 32.0;

#[derive(Clone, Debug)]
pub struct SimulationShader {
    pub shader: Shader,
    pub data: Data,
    /// For each raise, the bits of a particle's flags that say how often it fell in a step.
    pub flag_bits: Vec<std::ops::Range<u32>>,
    /// The distances for `separate`, `align`, `cohere` and touching.
    pub reach: Vec4,
    /// Whether particles look each other up by id.
    pub linked: bool,
    /// Whether no particle outlives its `life_time`, unless a closure sets its age.
    pub mortal: bool,
    /// The parts into which its motion cuts a step, if it has contacts or a chain.
    pub substeps: Option<u32>,
}

fn substeps(emitter: &Emitter, dt: f64) -> Option<u32> {
    let lightest = emitter.props.extent(Prop::Mass).map_or(1.0, |[low, _]| f64::from(low.x));
    let stiffness = emitter.forces.iter().filter_map(|force| match force.law {
        ForceLaw::Builtin { second, .. } if force.name() == "chain" => Some(f64::from(second.abs())),
        _ => None,
    });
    let chain = stiffness.reduce(|a, b| a + b).map(|k| 2.0 * (k / lightest).sqrt() / CHAIN_RADIANS);
    let rate =
        chain.into_iter().chain(emitter.props.has(Prop::CollideSelf).then_some(CONTACT_RATE)).reduce(f64::max)?;
    Some(whole_above(rate * dt).clamp(1.0, MOST_SUBSTEPS) as u32)
}

impl Workshop<'_> {
    pub fn simulation(&mut self, index: usize, record: &RecordLayout, dt: f64) -> Result<SimulationShader, Diagnostic> {
        let effect = self.effect;
        let emitter = &effect.emitters[index];
        let (props, output) = (&emitter.props, &emitter.outputs[0]);
        let mut linker = Linker::new(self, index);
        linker.recipe = Scenery::default().recipe();
        linker.link_particle(output, record);
        linker.group(&output.props, &[Prop::Angles, Prop::Spin]);
        linker.group(props, &[Prop::Mass]);
        linker.properties(props, &[Prop::Bounce, Prop::Friction]);
        linker.property(Prop::CollideRadius, props, Prop::CollideRadius);
        let limited = linker.group(props, &[Prop::MaxSpeed]);
        linker.link_forces(emitter);
        linker.link_colliders(emitter);
        if let Some(Update::Snippet(snippet)) = &emitter.update
            && linker.snippet(snippet, "update", Gives::Nothing, Moment::Update).is_some()
        {
            linker.recipe.line("update", "snippet_update();".into());
        }
        let flag_bits = linker.link_raises(emitter, dt)?;
        let pins = linker.data.rows.len() as u32;
        for pin in &emitter.pins {
            linker.data.push_point(&pin.point, 0.0, effect);
            linker.data.push(Vec4::splat(pin.id as f32));
        }

        let radius =
            |name| emitter.forces.iter().find(|force| force.name() == name).and_then(Force::radius).unwrap_or(0.0);
        let reach =
            vec4(radius("separate"), radius("align"), radius("cohere"), 2.0 * props.number(Prop::CollideSelf) as f32);
        let hears_events = effect.parents(emitter).next().is_some();
        if linker.uses_other && hears_events {
            let fault = Diagnostic::error(
                "`other` finds particles by their birth numbers, which those born of other particles lack",
            );
            return Err(fault
                .at(&emitter.spawn_on[0].span)
                .hint("use `burst` or `spawn_rate` here, or leave `other` out"));
        }
        let mortal = props.flag(Prop::Aging) && props.flag(Prop::Reap) && !linker.writes.contains("age");
        let scripted = matches!(emitter.update, Some(Update::Closure(..)));
        let substeps = substeps(emitter, dt);
        let node = &effect.nodes[emitter.node].props;
        switches!(
            linker.recipe,
            INTEGRATOR = props.word::<Integrator>(Prop::Integrator),
            REAP = props.flag(Prop::Reap),
            SPEED_LIMITED = limited,
            CROWDED = reach.max_element() > 0.0,
            FLOCKS = reach.truncate().max_element() > 0.0,
            SUBSTEPPED = substeps.is_some(),
            ENDS_ON_TIME = mortal && !scripted,
            KEEPS_DEAD = scripted || emitter.trail_seconds() > 0.0,
            COLLIDES_SELF = props.has(Prop::CollideSelf),
            COLLIDES = !emitter.colliders.is_empty(),
            DISTANCE_COLLIDER = emitter.colliders.iter().any(|collider| matches!(collider, Collider::Distance(_))),
            PINNED = !emitter.pins.is_empty(),
            ROW_PINS = pins,
            HEARS_EVENTS = hears_events,
            ATTACHED = node.has(Prop::Attach) || node.0.keys().any(|prop| node.is_track(*prop)),
            LOOPS = linker.has_loops,
        );
        let data = linker.finish_data(output);
        let linked = linker.uses_other || emitter.forces.iter().any(|force| force.name() == "chain");
        let recipe = linker.take_recipe();
        let shader = self.shaders.get(Template::Simulate, recipe)?;
        Ok(SimulationShader { shader, data, flag_bits, reach, linked, mortal, substeps })
    }
}

impl Linker<'_, '_> {
    fn link_forces(&mut self, emitter: &Emitter) {
        for (index, force) in emitter.forces.iter().enumerate() {
            let call = match &force.law {
                ForceLaw::Builtin { row, first, second } => {
                    let at = self.data.push_point(first, *second, self.shop.effect);
                    Some(format!("force_{}(data[{at}].xyz, data[{at}].w)", row.name))
                }
                ForceLaw::Snippet(snippet) => {
                    let linked = self.snippet(snippet, &format!("force{index}"), Gives::Vector, Moment::Step);
                    linked.map(|_| format!("snippet_force{index}()"))
                }
            };
            self.recipe.lines.extend(call.map(|call| ("forces", format!("total += noted({index}u, {call});"))));
        }
    }

    fn link_colliders(&mut self, emitter: &Emitter) {
        for (index, collider) in emitter.colliders.iter().enumerate() {
            match collider {
                Collider::Mesh(name) => {
                    let Some(mesh) = self.shop.effect.mesh(&name.name) else { continue };
                    let Some(MeshSource::Builtin(shape)) = mesh.outputs[0].mesh() else { continue };
                    let (row, ball) = (self.data.push_collider(mesh.node, shape), shape == BuiltinShape::Sphere);
                    self.recipe.line(
                        "colliders",
                        format!("hit = earlier(hit, hit_shape({row}u, {ball}, start, end, first));"),
                    );
                }
                Collider::Distance(snippet) => {
                    if self.snippet(snippet, &format!("distance{index}"), Gives::Number, Moment::Step).is_some() {
                        self.recipe.line("distances", format!("nearest = min(nearest, snippet_distance{index}());"));
                    }
                }
            }
        }
    }

    fn link_raises(&mut self, emitter: &Emitter, dt: f64) -> Result<Vec<std::ops::Range<u32>>, Diagnostic> {
        let mut flag_bits = Vec::new();
        let mut bit = FLAG_LASTING.ilog2() + 1;
        for (index, raise) in emitter.raises.iter().enumerate() {
            let interval = if let Trigger::Interval { seconds } = raise.trigger { seconds } else { f64::INFINITY };
            // A particle's first step is up to twice as long as the others.
            let repeats = (2.0 * dt / interval).floor() + 1.0;
            if f64::from(bit) + repeats > f64::from(u32::BITS) {
                let fault = Diagnostic::error("a particle would raise too many events in one step");
                return Err(fault
                    .at(&raise.event.span)
                    .hint("use a longer interval with a higher count, or a higher `step_rate`"));
            }
            let row = self.data.push(vec4(bit as f32, interval as f32, repeats as f32, 0.0));
            flag_bits.push(bit..bit + repeats as u32);
            bit += repeats as u32;
            let flags = match &raise.trigger {
                Trigger::Birth => format!("flag_if({row}u, newborn)"),
                Trigger::Death => format!("flag_if({row}u, died)"),
                Trigger::Collision => format!("flag_if({row}u, collided)"),
                Trigger::Interval { .. } => format!("interval_flags({row}u)"),
                Trigger::Condition(snippet) => {
                    let Some(_) = self.snippet(snippet, &format!("condition{index}"), Gives::Flag, Moment::Step) else {
                        continue;
                    };
                    let mark = 1u32 << (FIRST_CONDITION_MARK + index);
                    format!("flag_if({row}u, turned_true({mark}u, snippet_condition{index}()))")
                }
            };
            self.recipe.line("flag_events", format!("flags |= {flags};"));
        }
        // An emitter that lacks an attribute hands on the one that its own event carried.
        for (index, field) in self.shop.carried.iter().enumerate() {
            let own = self.shop.attributes[self.emitter].iter().enumerate().find(|(_, own)| own.name == field.name);
            let value = match own {
                Some((number, own)) => as_row(own.ty, &format!("in_attribute_{number}")),
                None => as_row(field.ty, &format!("in_carried_{index}")),
            };
            let row = 1 + EVENT_ROWS as usize + index;
            self.recipe.line("post_attributes", format!("inbox[entry + {row}u] = bitcast<vec4u>({value});"));
        }
        Ok(flag_bits)
    }
}
