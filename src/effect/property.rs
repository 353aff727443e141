//! What a row of the property table says, and the set of properties that one thing holds.

use std::collections::BTreeMap;

use glam::{DVec4, Vec3, Vec4};

use super::{Named, OutputKind, Path, Prop, Shape, Snippet, Spellings, Value, Word};
use crate::diagnostic::{Diagnostic, Span};

/// Which handles take a property, and where it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Emitters and spawners; in `Emitter::props`.
    Spawn,
    /// Emitters; in `Emitter::props`.
    Birth,
    /// Emitters; in `Emitter::props`. Positions that follow from a particle's age.
    Motion,
    /// Emitters; in `Emitter::props`. Any of these makes the emitter simulated.
    Simulation,
    /// Emitters, ribbons, meshes and labels; in `Output::props`.
    Look,
    /// Nodes, meshes and lights, and `at` and `attach` on anything; in `Node::props`.
    Node,
    /// Lights; in `Node::props`.
    Light,
    Camera,
    Scene,
}

/// The kinds of value that a property takes, and the [`Value`] that it stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `Fixed`.
    Fixed(Shape),
    /// `Fixed`, a whole number.
    Whole,
    /// `Interval`.
    Interval(Shape),
    /// `Fixed` or `Track`.
    Track(Shape),
    /// `Curve` of one key: a value, a range or a choice, drawn once for each particle.
    Random(Shape),
    /// As `Random`, or a `Snippet` that runs at birth.
    Birth(Shape),
    /// `Curve`, or a `Snippet` that runs on every frame.
    OverLife(Shape),
    /// `Snippet` only.
    Snippet(Shape),
    /// `Word`.
    Word(Spellings),
    /// `Name` of a node.
    Node,
    Texture,
    Mesh,
    Text,
}

/// A consequence of setting a property, which rules a shortcut out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affects {
    /// It moves or stretches what is drawn in a way that the worked-out bounds do not cover, so nothing is culled.
    Bounds,
    /// A pixel's colour depends on more than its place on screen, so no kernel takes the rasteriser's place.
    Shading,
    /// It may tilt a sprite out of the picture's plane.
    Tilt,
    /// A pixel may come out brighter than white, which an 8-bit target cuts off.
    Brightness,
    /// It needs a pass over the whole HDR target, so outputs cannot be drawn straight into 8 bits.
    PostProcessing,
    /// It makes a lone mesh or label change with time, so the last frame's sprite cannot be used again.
    Animation,
}

/// One property: the script binding, the checks, the shaders and the reference all read this.
#[derive(Debug)]
pub struct Row {
    pub prop: Prop,
    pub name: &'static str,
    pub owner: Owner,
    pub form: Form,
    /// The leading components of the default. Empty if the property does nothing until it is set.
    pub default: &'static [f64],
    /// The least and the greatest value of each component.
    pub limits: (f64, f64),
    pub unit: &'static str,
    /// Picks its random values. A new row takes a number that no row has had, and a number never changes: that would
    /// reshuffle every user's scene.
    pub stream: u32,
    pub affects: &'static [Affects],
    /// For a look property, the outputs that can use it.
    pub outputs: &'static [OutputKind],
    pub help: &'static str,
}

impl Row {
    pub fn default_components(&self) -> DVec4 {
        DVec4::from_array(std::array::from_fn(|component| self.default.get(component).copied().unwrap_or(0.0)))
    }
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub value: Value,
    /// The setter's argument, or the item of an attribute string.
    pub span: Span,
}

/// The properties that a script set on one thing. Readers fall back on the table's defaults.
#[derive(Clone, Debug, Default)]
pub struct Props(pub BTreeMap<Prop, Setting>);

impl Props {
    pub fn set(&mut self, prop: Prop, value: Value, span: &Span) {
        self.0.insert(prop, Setting { value, span: span.clone() });
    }

    pub fn has(&self, prop: Prop) -> bool {
        self.0.contains_key(&prop)
    }

    pub fn has_any(&self, props: &[Prop]) -> bool {
        props.iter().any(|prop| self.has(*prop))
    }

    /// Whether a property that is set has this consequence. A flag has its consequences only while it is true.
    pub fn affect(&self, consequence: Affects) -> bool {
        let is_on = |prop: &Prop| prop.row().form != Form::Fixed(Shape::Flag) || self.flag(*prop);
        self.0.keys().any(|prop| prop.row().affects.contains(&consequence) && is_on(prop))
    }

    pub fn get(&self, prop: Prop) -> Option<&Value> {
        self.0.get(&prop).map(|setting| &setting.value)
    }

    pub fn span(&self, prop: Prop) -> Option<&Span> {
        self.0.get(&prop).map(|setting| &setting.span)
    }

    pub fn components(&self, prop: Prop) -> DVec4 {
        match self.get(prop) {
            Some(Value::Fixed(components)) => *components,
            _ => prop.row().default_components(),
        }
    }

    /// A property of the form [`Form::Track`], at a time.
    pub fn components_at(&self, prop: Prop, seconds: f64) -> Result<DVec4, Diagnostic> {
        match self.get(prop) {
            Some(Value::Track(track)) => track.at(seconds, &|_| Ok(super::NEVER_SENT)),
            _ => Ok(self.components(prop)),
        }
    }

    pub fn number(&self, prop: Prop) -> f64 {
        self.components(prop).x
    }

    pub fn flag(&self, prop: Prop) -> bool {
        self.number(prop) != 0.0
    }

    pub fn vector(&self, prop: Prop) -> Vec3 {
        self.components(prop).truncate().as_vec3()
    }

    pub fn word<W: Word>(&self, prop: Prop) -> W {
        match self.get(prop) {
            Some(Value::Word(index)) => W::ALL[*index],
            _ => W::ALL[0],
        }
    }

    pub fn name(&self, prop: Prop) -> Option<&Named> {
        match self.get(prop)? {
            Value::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn text(&self, prop: Prop) -> Option<&str> {
        match self.get(prop)? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn path(&self, prop: Prop) -> Option<&Path> {
        match self.get(prop)? {
            Value::Path(path) => Some(path),
            _ => None,
        }
    }

    pub fn snippet(&self, prop: Prop) -> Option<&Snippet> {
        match self.get(prop)? {
            Value::Snippet(snippet) => Some(snippet),
            _ => None,
        }
    }

    pub fn is_track(&self, prop: Prop) -> bool {
        matches!(self.get(prop), Some(Value::Track(_)))
    }

    /// The least and the greatest value in each component, unless a snippet or a track hides them.
    pub fn extent(&self, prop: Prop) -> Option<[Vec4; 2]> {
        match self.get(prop) {
            Some(Value::Curve(curve)) => Some(curve.extent()),
            Some(Value::Interval(low, high)) => Some([low.as_vec4(), high.as_vec4()]),
            Some(Value::Snippet(_) | Value::Track(_)) => None,
            _ => Some([self.components(prop).as_vec4(); 2]),
        }
    }
}
