//! What a particle keeps of the scene as it was at its birth, since a formula works its start out again for each frame.

use super::link::{LinkContext, Linker};
use super::names::SnippetStage;
use super::snippet::Gives;
use super::template::{ShaderKey, defs};
use crate::effect::{Effect, Emitter, Form, Prop, Value};

/// A vector that follows a node. Spawn batches and records hold a row for each, in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BirthValue {
    /// One of the three axes of an emitter that is `relative("world")`, with its length.
    Axis { node: usize, axis: usize },
    /// Of a model whose scale changes.
    ModelScale { node: usize },
    /// Of a node that a birth snippet reads.
    Place { node: usize },
}

impl BirthValue {
    pub fn node(self) -> usize {
        match self {
            Self::Axis { node, .. } | Self::ModelScale { node } | Self::Place { node } => node,
        }
    }
}

/// The node of an emitter's model, if it or an ancestor has a track for its scale.
fn resizing_model(effect: &Effect, emitter: &Emitter) -> Option<usize> {
    let model = effect.mesh(&emitter.props.name(Prop::Model)?.name)?.node;
    let line = std::iter::successors(Some(model), |node| effect.node_in(&effect.nodes[*node].props, Prop::Attach));
    let resizes = line.take(effect.nodes.len()).any(|node| effect.nodes[node].props.is_track(Prop::NodeScale));
    resizes.then_some(model)
}

impl LinkContext<'_> {
    /// Lists an emitter's birth values in `birth_values`, before any of its shaders is linked.
    pub fn find_birth_values(&mut self, index: usize) {
        let emitter = &self.effect.emitters[index];
        self.birth_values.clear();
        if emitter.role.is_static_instance() {
            return;
        }
        if !emitter.props.has(Prop::Source) {
            if emitter.has_source() {
                self.birth_values.extend((0..3).map(|axis| BirthValue::Axis { node: emitter.node, axis }));
            }
            self.birth_values.extend(resizing_model(self.effect, emitter).map(|node| BirthValue::ModelScale { node }));
        }

        // Linking a birth snippet adds its nodes. Its errors are left for when it is linked into a shader.
        let reported = self.diagnostics.len();
        let mut linker = Linker::new(self, index, ShaderKey::default());
        for attribute in &emitter.attributes {
            if let Value::Snippet(snippet) = &attribute.value {
                linker.snippet(snippet, "attribute", Gives::Any, SnippetStage::Birth);
            }
        }
        for props in std::iter::once(&emitter.props).chain(emitter.outputs.iter().map(|output| &output.props)) {
            for prop in props.0.keys().filter(|prop| matches!(prop.row().form, Form::Birth(_))) {
                linker.property(*prop, props, *prop);
            }
        }
        self.diagnostics.truncate(reported);
    }
}

impl Linker<'_, '_> {
    /// Adds the data row through which a birth snippet reads a node. Its w is the number of the birth value, from 1.
    pub(super) fn push_birth_place(&mut self, node: usize) {
        if self.context.effect.emitters[self.emitter].role.is_static_instance() {
            return self.data.push_first_place(node);
        }
        let values = &mut self.context.birth_values;
        let place = BirthValue::Place { node };
        if !values.contains(&place) {
            values.push(place);
        }
        let number = values.iter().take_while(|value| **value != place).count() + 1;
        self.data.rows.push(glam::Vec4::W * number as f32);
    }

    pub(super) fn link_birth_values(&mut self) {
        let effect = self.context.effect;
        let values = &self.context.birth_values;
        let first_row = self.data.rows.len() as u32;
        if effect.parents(&effect.emitters[self.emitter]).next().is_some() {
            for value in values {
                self.data.push_birth_value(*value);
            }
        }
        defs!(
            self.key,
            ROW_LIVE_BIRTH_VALUES = first_row,
            TAKES_AXES = values.iter().any(|value| matches!(value, BirthValue::Axis { .. })),
            MODEL_RESIZES = values.iter().any(|value| matches!(value, BirthValue::ModelScale { .. })),
        );
    }
}
