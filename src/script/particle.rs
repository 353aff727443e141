//! The `p` of an `update` closure, and the step that runs the closure.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::Arc;

use glam::{DVec4, Vec3};
use rhai::{Dynamic, Module};

use super::closure::Closure;
use super::engine::{ANY, bind};
use super::random::Sequence;
use super::{lint, math, values};
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::grammar::Wanted;
use crate::effect::{Attribute, Form, ScriptedParticle, Shape, Step, Update};
use crate::limits;

/// Stands for the particle that this thread is stepping, so that a copy passed to a `fn` changes it too.
#[derive(Clone, Copy)]
pub struct Particle;

pub type Attributes = Arc<[(String, Option<Shape>)]>;

thread_local! {
    static CURRENT: RefCell<ScriptedParticle> = RefCell::default();
    static ATTRIBUTES: RefCell<Attributes> = RefCell::default();
}

pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub get: fn(&ScriptedParticle) -> DVec4,
    pub set: Option<fn(&mut ScriptedParticle, DVec4)>,
}

macro_rules! field {
    ($name:literal, Number, $member:ident) => {
        Field {
            set: Some(|p, components| p.$member = components.x as f32),
            ..field!($name, Number, $member, read_only)
        }
    };
    ($name:literal, $shape:ident, $member:ident) => {
        Field {
            name: $name,
            shape: Shape::$shape,
            get: |p| p.$member.extend(1.0).as_dvec4(),
            set: Some(|p, components| p.$member = components.truncate().as_vec3()),
        }
    };
    ($name:literal, $shape:ident, $member:ident, read_only) => {
        Field { name: $name, shape: Shape::$shape, get: |p| DVec4::splat(p.$member.into()), set: None }
    };
}

pub static FIELDS: [Field; 11] = [
    field!("position", Vector, position),
    field!("velocity", Vector, velocity),
    field!("angles", Vector, angles_degrees),
    field!("spin", Vector, spin_degrees),
    field!("color", Color, color),
    field!("opacity", Number, opacity),
    field!("size", Number, size),
    field!("age", Number, age),
    Field { set: Some(|p, components| p.alive = components.x != 0.0), ..field!("alive", Flag, alive, read_only) },
    field!("life", Number, life, read_only),
    field!("id", Number, id, read_only),
];

/// Lets scripts read and write `p.name`.
pub fn bind_field(module: &mut Module, name: &str) {
    const PARTICLE: TypeId = TypeId::of::<Particle>();
    let (getter, setter) = (format!("get${name}"), format!("set${name}"));
    let read = |name: &str, shape, value: &Dynamic| values::components(value, &Wanted::new(name, Form::Fixed(shape)));
    if let Some(field) = FIELDS.iter().find(|field| field.name == name) {
        bind(module, &getter, &[PARTICLE], |_, _| {
            let components = CURRENT.with_borrow(field.get);
            Ok(if field.name == "id" {
                Dynamic::from_int(components.x as i64)
            } else {
                math::shaped(field.shape, components)
            })
        });
        bind(module, &setter, &[PARTICLE, ANY], move |_, given| {
            let set = field.set.ok_or_else(|| {
                Diagnostic::error(format!("`{}` cannot be changed", field.name))
                    .hint("to end a particle, write `p.alive = false`")
            })?;
            let components = read(field.name, field.shape, given[1])?;
            CURRENT.with_borrow_mut(|particle| set(particle, components));
            Ok(Dynamic::UNIT)
        });
        return;
    }
    let (getter_name, name) = (name.to_owned(), name.to_owned());
    bind(module, &getter, &[PARTICLE], move |_, _| {
        let (index, shape) = attribute(&getter_name)?;
        Ok(math::shaped(shape, CURRENT.with_borrow(|particle| particle.attributes[index].as_dvec4())))
    });
    bind(module, &setter, &[PARTICLE, ANY], move |_, given| {
        let (index, shape) = attribute(&name)?;
        let components = read(&name, shape, given[1])?;
        CURRENT.with_borrow_mut(|particle| particle.attributes[index] = components.as_vec4());
        Ok(Dynamic::UNIT)
    });
}

const NO_FIELD: &str = "a particle has no";

fn attribute(name: &str) -> Result<(usize, Shape), Diagnostic> {
    ATTRIBUTES.with_borrow(|attributes| match attributes.iter().position(|(known, _)| known == name) {
        Some(index) => attributes[index].1.map(|shape| (index, shape)).ok_or_else(|| {
            Diagnostic::error(format!("{NO_FIELD} `{name}` that a closure can use, because a snippet sets it"))
                .hint("give the attribute a number, a vector, a colour or a range of them")
        }),
        None => Err(Diagnostic::error(format!("{NO_FIELD} `{name}`"))
            .hint(format!("give it one with `.attribute(\"{name}\", 0)`"))
            .suggest(
                name,
                FIELDS.iter().map(|field| field.name).chain(attributes.iter().map(|(name, _)| name.as_str())),
            )),
    })
}

#[derive(Debug)]
pub struct ScriptStep {
    closure: Closure,
    attributes: Attributes,
    reason: (Span, String),
}

impl ScriptStep {
    pub fn new(closure: Closure, attributes: &[Attribute]) -> Self {
        let attributes = attributes.iter().map(|it| (it.name.name.clone(), it.shape)).collect();
        Self { reason: (closure.span.clone(), String::new()), closure, attributes }
    }

    /// On the GPU if it can be. `on_cpu` is the place at which the script asks for the CPU.
    pub fn into_update(self, on_cpu: Option<Span>) -> Update {
        let span = self.closure.span.clone();
        match on_cpu.map_or_else(|| self.closure.lower(&self.attributes), |place| Err((place, "is told to".into()))) {
            Ok(program) => Update::Lowered(Arc::new(program), span),
            Err(reason) => Update::Closure(Arc::new(Self { reason, ..self }), span),
        }
    }

    /// A wrong name, found by one step of a made-up particle. Other errors may come of its made-up values.
    pub fn dry_run(&self) -> Option<Diagnostic> {
        let error = self.run(&mut [made_up_particle()], 0.0, MADE_UP_DT).err()?;
        let certain = [NO_FIELD, "there is no", "this closure does not", "the scene cannot", lint::CARET];
        certain.iter().any(|start| error.message.starts_with(start)).then_some(error)
    }

    /// Whether a step adds a multiple of a made-up particle's velocity to its position, along some axis.
    pub fn adds_velocity_to_position(&self) -> bool {
        let particle = |position, speed| ScriptedParticle {
            position: Vec3::splat(position),
            velocity: Vec3::splat(speed),
            ..made_up_particle()
        };
        // Small and above the ground, so that they meet no wall.
        let start = 0.25;
        (0..3).any(|axis| {
            let mut particles =
                [particle(start, 0.0), particle(start, 0.0), particle(start, 0.0), particle(start, 0.0)];
            particles[1].velocity[axis] = 0.5;
            particles[2].velocity[axis] = 1.0;
            particles[3].position[axis] += 0.125;
            if self.run(&mut particles, 0.0, MADE_UP_DT).is_err() {
                return false;
            }
            let [rest, slow, fast, shifted] = particles.map(|particle| particle.position[axis]);
            let is_near = |a: f32, b: f32| (a - b).abs() <= 0.05 * b.abs();
            slow > rest && is_near(fast - rest, 2.0 * (slow - rest)) && is_near(shifted - rest, 0.125)
        })
    }
}

const MADE_UP_DT: f64 = 1.0 / 60.0;

fn made_up_particle() -> ScriptedParticle {
    ScriptedParticle { life: 1.0, alive: true, opacity: 1.0, size: 1.0, ..Default::default() }
}

impl Step for ScriptStep {
    fn run(&self, particles: &mut [ScriptedParticle], seconds: f64, dt: f64) -> Result<(), Diagnostic> {
        let allowed = limits::SCRIPT_SECONDS * (1.0 + particles.len() as f64 / limits::SCRIPTED_PARTICLES as f64);
        let mut done = 0;
        self.closure.with(&["p", "dt", "t"], allowed, |call| {
            ATTRIBUTES.set(self.attributes.clone());
            let mut arguments = [Dynamic::from(Particle), dt.into(), seconds.into()];
            for particle in &mut particles[done..] {
                CURRENT.with_borrow_mut(|current| current.clone_from(particle));
                arguments[1] = (dt * (1.0 - particle.before_birth)).into();
                drop(call(&arguments, Sequence::of_step(self.closure.salt as u32, seconds, particle.id))?);
                CURRENT.with_borrow(|current| particle.clone_from(current));
                done += 1;
            }
            Ok(())
        })
    }

    fn reason(&self) -> &(Span, String) {
        &self.reason
    }
}
