//! Works out the types of attributes, and which of them events have to carry.

use super::link::{LinkContext, Linker};
use super::names::{Field, SnippetStage, is_built_into_events, type_of};
use super::snippet::{Gives, Type, event_fields};
use crate::diagnostic::Diagnostic;
use crate::effect::{Named, Value};
use crate::limits;

impl LinkContext<'_> {
    pub fn find_fields(&mut self) {
        let effect = self.effect;
        let guess = |attribute: &crate::effect::Attribute| Field {
            name: attribute.name.name.clone(),
            ty: attribute.shape.map_or(Type::Float, type_of),
        };
        self.attributes =
            effect.emitters.iter().map(|emitter| emitter.attributes.iter().map(guess).collect()).collect();
        let snippets = effect.emitters.iter().flat_map(|emitter| emitter.snippets());
        let read: Vec<Named> =
            snippets.flat_map(event_fields).filter(|read| !is_built_into_events(&read.name)).collect();
        // A snippet's type may follow from an attribute of its event, whose emitter may come later in the script.
        for _ in 0..if read.is_empty() { 1 } else { 3 } {
            self.find_carried(&read);
            self.type_snippet_attributes();
        }
        self.find_carried(&read);
        if let Some(extra) = self.carried.get(limits::EVENT_ATTRIBUTES) {
            let span = read.iter().find(|read| read.name == extra.name).map(|read| &read.span);
            let message = format!("events can carry at most {} attributes", limits::EVENT_ATTRIBUTES);
            self.diagnostics
                .extend(span.map(|span| Diagnostic::error(message).at(span).hint("pack some into a vector")));
        }
    }

    fn find_carried(&mut self, read: &[Named]) {
        self.carried.clear();
        for Named { name, .. } in read {
            let of_particles = self.attributes.iter().flatten().map(|field| (&field.name, field.ty));
            let payloads = self.effect.sends.iter().flat_map(|send| &send.payload.attributes);
            let mut known = of_particles.chain(payloads.map(|(name, shape, _)| (name, type_of(*shape))));
            if !self.carried.iter().any(|field| field.name == *name) {
                self.carried
                    .extend(known.find(|known| known.0 == name).map(|(_, ty)| Field { name: name.clone(), ty }));
            }
        }
    }

    /// Errors are left for when the snippets are linked, by which time every type is known.
    fn type_snippet_attributes(&mut self) {
        let (effect, reported) = (self.effect, self.diagnostics.len());
        for (index, emitter) in effect.emitters.iter().enumerate() {
            for (number, attribute) in emitter.attributes.iter().enumerate() {
                let Value::Snippet(snippet) = &attribute.value else { continue };
                let name = format!("attribute{number}");
                let linked = Linker::new(self, index, Default::default()).snippet(
                    snippet,
                    &name,
                    Gives::Any,
                    SnippetStage::Birth,
                );
                if let Some(ty) = linked.and_then(|linked| linked.ty) {
                    self.attributes[index][number].ty = ty;
                }
            }
        }
        self.diagnostics.truncate(reported);
        self.loops.clear();
    }
}
