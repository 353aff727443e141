//! What a script describes: emitters, nodes, events and the scene, each value with its span.

pub mod check;
mod emitter;
mod force;
pub mod grammar;
pub mod notes;
mod path;
mod property;
mod ribbon;
mod table;
mod timing;
mod value;
mod words;

use std::collections::HashMap;

use glam::{Vec3, Vec4};

pub use emitter::*;
pub use force::*;
pub use path::*;
pub use property::*;
pub use table::*;
pub use timing::*;
pub use value::*;
pub use words::*;

use crate::diagnostic::Span;

/// The event that is sent at time 0 and by the Play button.
pub const ON_PLAY: &str = "OnPlay";
/// The event that the Stop button sends.
pub const ON_STOP: &str = "OnStop";
/// The built-in node that follows the pointer.
pub const MOUSE: &str = "mouse";

/// Everything that one run of a script declared.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    pub scene: Props,
    pub camera: Props,
    /// Declared nodes and lights, the mouse, and the place of every emitter.
    pub nodes: Vec<Node>,
    /// Indices into `nodes`. A declared node wins over an emitter of the same name.
    pub node_names: HashMap<String, usize>,
    /// In script order. Meshes, labels and lone ribbons are emitters of one endless particle.
    pub emitters: Vec<Emitter>,
    pub sends: Vec<Sender>,
    pub params: Vec<Param>,
    /// Pictures named by `image(name, file)`.
    pub images: Vec<(String, AssetPath)>,
    /// Files lent to snippets by `glsl(file)`.
    pub glsl: Vec<AssetPath>,
    /// Whether a track may call `since`, and so depend on the events.
    pub tracks_hear_events: bool,
}

impl Effect {
    pub fn node(&self, name: &str) -> Option<usize> {
        self.node_names.get(name).copied()
    }

    /// The node that a property of the form [`Form::Node`] names.
    pub fn node_in(&self, props: &Props, prop: Prop) -> Option<usize> {
        self.node(&props.name(prop)?.name)
    }

    /// The emitter that draws the `mesh(…)` of this name.
    pub fn mesh(&self, name: &str) -> Option<&Emitter> {
        self.emitters.iter().find(|mesh| mesh.role == Role::Mesh && mesh.name.name == name)
    }
}

/// A place in the scene. It holds the properties of [`Owner::Node`] and [`Owner::Light`].
#[derive(Clone, Debug)]
pub struct Node {
    pub name: Named,
    pub kind: NodeKind,
    pub props: Props,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Plain,
    Light,
    Mouse,
}

/// One `send(…)` chain.
#[derive(Clone, Debug)]
pub struct Sender {
    pub event: Named,
    /// The times given to `at`. With `every`, each starts a series; with none, the series starts at 0.
    pub at_seconds: Vec<f64>,
    pub every_seconds: Option<f64>,
    /// Key names as egui spells them: `L`, `Space`, `1`, `Up`.
    pub keys: Vec<String>,
    pub on_click: bool,
    /// Particles that `spawn_on` makes for each event.
    pub count: u64,
    pub payload: Payload,
}

/// What an event carries. Snippets read it as `event.…`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Payload {
    /// In the world.
    pub position: Option<Vec3>,
    pub velocity: Vec3,
    /// In sRGB, then opacity.
    pub color: Option<Vec4>,
    pub size: Option<f32>,
    pub age: f32,
    pub life: f32,
    pub attributes: Vec<(String, Shape, Vec4)>,
}

/// One `param(…)`: a value with a slider, a colour picker or a tick box.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: Named,
    pub value: ParamValue,
    /// The value's literal, sign included, if it was written as one. A slider replaces these bytes.
    pub literal: Option<Span>,
    pub range: Option<(f64, f64)>,
    pub step: Option<f64>,
    pub label: Option<String>,
    pub unit: Option<String>,
}

impl Param {
    /// Its label, or `launch_speed` as "Launch speed". A short name is a symbol, whose case has a meaning.
    pub fn caption(&self) -> String {
        let mut caption = self.name.name.replace('_', " ");
        if let Some(first) = caption.get_mut(..1).filter(|_| self.name.name.len() > 2) {
            first.make_ascii_uppercase();
        }
        self.label.clone().unwrap_or(caption)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParamValue {
    Number(f64),
    Flag(bool),
    Vector(Vec3),
    /// In sRGB, then opacity.
    Color(Vec4),
}
