//! The effect while its script is still running.

mod finish;
mod report;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::calls::{Handle, Kind};
use super::closure::Closure;
use super::code::SharedCode;
use super::random;
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::grammar::quoted;
use crate::effect::*;
use crate::host::Host;
use crate::limits;
use report::Report;

pub struct Draft {
    pub effect: Effect,
    /// One for each of the effect's emitters.
    pub pending: Vec<Pending>,
    pub report: Report,
    pub code: Arc<SharedCode>,
    /// Values for `param` to give in place of the script's.
    pub overrides: BTreeMap<String, ParamValue>,
    /// The handle of the call in progress.
    pub subject: Handle,
    /// The nodes of emitters, spawners and lone ribbons.
    emitter_names: HashMap<String, usize>,
}

/// What an emitter gets only when the script has ended.
#[derive(Default)]
pub struct Pending {
    shared: OutputSettings,
    pub outputs: Vec<(OutputKind, Span, OutputSettings)>,
    pub update: Option<(Closure, Option<Span>)>,
    pub attribute_strings: Vec<Span>,
}

#[derive(Clone, Default)]
pub struct OutputSettings {
    props: Props,
    /// The properties that an attribute string set. A few mean something else there.
    pub pasted: BTreeSet<Prop>,
}

impl Pending {
    /// The look that setters now act on.
    pub fn look(&mut self) -> &mut OutputSettings {
        self.outputs.last_mut().map_or(&mut self.shared, |(.., look)| look)
    }
}

impl Draft {
    pub fn new(host: &Host, start: &Span, overrides: BTreeMap<String, ParamValue>) -> Self {
        let mouse = Node {
            name: Named { name: MOUSE.into(), span: start.clone() },
            kind: NodeKind::Mouse,
            props: Props::default(),
        };
        Self {
            effect: Effect { nodes: vec![mouse], node_names: HashMap::from([(MOUSE.into(), 0)]), ..Effect::default() },
            pending: Vec::new(),
            report: Report::default(),
            code: Arc::new(SharedCode::new(host.clone())),
            overrides,
            subject: Handle::NONE,
            emitter_names: HashMap::new(),
        }
    }

    /// The emitter that the call in progress is on.
    pub fn emitter(&mut self) -> &mut Emitter {
        &mut self.effect.emitters[self.subject.index]
    }

    pub fn pending(&mut self) -> &mut Pending {
        &mut self.pending[self.subject.index]
    }

    pub fn sender(&mut self) -> &mut Sender {
        &mut self.effect.sends[self.subject.index]
    }

    pub fn name_of(&self, Handle { kind, index }: Handle) -> Option<&Named> {
        match kind {
            Kind::Node | Kind::Light => Some(&self.effect.nodes[index].name),
            Kind::Send => Some(&self.effect.sends[index].event),
            Kind::Camera | Kind::Scene | Kind::Invalid => None,
            _ => Some(&self.effect.emitters[index].name),
        }
    }

    /// A number that differs from setter to setter, and stays the same when the script is edited.
    pub fn salt(&self, setter: &str) -> u64 {
        random::mix_text(random::mix_text(0, setter), self.name_of(self.subject).map_or("", |name| &name.name))
    }

    /// Where the subject keeps a property.
    pub fn props(&mut self, prop: Prop) -> &mut Props {
        match prop.row().owner {
            Owner::Spawn | Owner::Birth | Owner::Motion | Owner::Simulation => &mut self.emitter().props,
            Owner::Look => &mut self.pending().look().props,
            Owner::Node | Owner::Light => {
                let is_node = matches!(self.subject.kind, Kind::Node | Kind::Light);
                let node = if is_node { self.subject.index } else { self.emitter().node };
                &mut self.effect.nodes[node].props
            }
            Owner::Camera => &mut self.effect.camera,
            Owner::Scene => &mut self.effect.scene,
        }
    }

    /// Sets a property of the subject. No value brings back the default.
    pub fn store(&mut self, prop: Prop, value: Option<Value>, span: &Span) {
        if prop.row().owner == Owner::Look {
            self.pending().look().pasted.remove(&prop);
        }
        match value {
            Some(value) => self.props(prop).set(prop, value, span),
            None => drop(self.props(prop).0.remove(&prop)),
        }
    }

    fn add_place(&mut self, name: &Named, kind: NodeKind) -> Result<usize, Diagnostic> {
        let declared = self.effect.nodes.len() - 1; // Less the built-in `mouse`.
        room(declared, limits::DECLARATIONS, "nodes, lights, emitters and the like together", &name.span)?;
        self.effect.nodes.push(Node { name: name.clone(), kind, props: Props::default() });
        Ok(self.effect.nodes.len() - 1)
    }

    pub fn add_node(&mut self, name: &Named, kind: NodeKind) -> Result<usize, Diagnostic> {
        let node = self.add_place(name, kind)?;
        let first = *self.effect.node_names.entry(name.name.clone()).or_insert(node);
        self.refuse_second(first, node);
        Ok(node)
    }

    pub fn add_emitter(&mut self, name: Named, role: Role) -> Result<usize, Diagnostic> {
        room(self.pending.len(), limits::EMITTERS, "emitters, ribbons, meshes and labels", &name.span)?;
        let node = if role == Role::Mesh {
            self.add_node(&name, NodeKind::Plain)?
        } else {
            self.add_place(&name, NodeKind::Plain)?
        };
        if !matches!(role, Role::Mesh | Role::Label) {
            let first = *self.emitter_names.entry(name.name.clone()).or_insert(node);
            self.refuse_second(first, node);
        }
        self.effect.emitters.push(Emitter::new(name, role, node));
        self.pending.push(Pending::default());
        Ok(self.pending.len() - 1)
    }

    fn refuse_second(&mut self, first: usize, second: usize) {
        if first == second {
            return;
        }
        let (first, second) = (&self.effect.nodes[first], &self.effect.nodes[second].name);
        let hint = if first.kind == NodeKind::Mouse {
            "`mouse` is the built-in node that follows the pointer; choose another name"
        } else if first.name.span.range == second.span.range {
            "give each its own, as in `\"name\" + i`"
        } else {
            "choose another; to go on setting the first, keep it in a variable with `let`"
        };
        self.report
            .add(Diagnostic::error(format!("the name {} is taken", quoted(&second.name))).at(&second.span).hint(hint));
    }
}

/// Refuses one more of something that has reached its limit.
pub fn room(count: usize, limit: usize, things: &str, span: &Span) -> Result<(), Diagnostic> {
    if count < limit {
        return Ok(());
    }
    Err(Diagnostic::error(format!("there can be at most {limit} {things}")).at(span).hint("use fewer"))
}
