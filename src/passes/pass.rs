//! A declaration and a shader key make a shader. A shader and an entry point make a pass.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use super::binding::{Binding, Slot, Uniform};
use super::render_state::RenderState;
use crate::limits::SNIPPET_LOOP_ROUNDS;
use crate::shader::abi::PassConstants;
use crate::shader::template::ShaderKey;

/// A WGSL file with the bindings `B`.
pub struct Declaration<B> {
    source: Source,
    bindings: PhantomData<fn(B)>,
}

struct Source {
    name: &'static str,
    /// Its own file, then those that it includes.
    templates: &'static [&'static str],
    declare_bindings: fn(&str, &mut Vec<Slot>),
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl<B: Binding> Declaration<B> {
    pub const fn new(name: &'static str, templates: &'static [&'static str]) -> Self {
        Self { source: Source { name, templates, declare_bindings: B::declare }, bindings: PhantomData }
    }

    /// The kernel that has the declaration's name. A thread takes about so many operations besides its snippets.
    pub fn kernel(&'static self, key: ShaderKey, operations: f64) -> Pass<B> {
        self.entry(self.source.name, key, operations)
    }

    /// One of several kernels in the file.
    pub fn entry(&'static self, entry: &'static str, key: ShaderKey, operations: f64) -> Pass<B> {
        self.pass(entry, key, PassKind::Compute, operations)
    }

    /// The entry point `vertex` with a fragment stage. A pixel takes about so many operations besides its snippets.
    pub fn render(
        &'static self,
        fragment: &'static str,
        key: ShaderKey,
        state: RenderState,
        operations: f64,
    ) -> Pass<B> {
        self.pass(fragment, key, PassKind::Render(state), operations)
    }

    fn pass(&'static self, entry: &'static str, key: ShaderKey, kind: PassKind, operations: f64) -> Pass<B> {
        let rounds = if key.has_loops { SNIPPET_LOOP_ROUNDS } else { 1 };
        let snippet_operations = key.snippet_operations as f64 * f64::from(rounds);
        let shader = Shader { id: hash((self.source.name, &key)), source: &self.source, key };
        let id = hash((shader.id, entry, &kind));
        let varies = shader.key.has_loops;
        let parts = PassParts { id, shader, entry, kind, operations, snippet_operations, varies };
        Pass { pass: AnyPass(Arc::new(parts)), bindings: PhantomData }
    }
}

/// WGSL that is yet to be written out.
pub struct Shader {
    /// Equal for equal texts.
    pub id: u64,
    source: &'static Source,
    pub key: ShaderKey,
}

impl Shader {
    /// In the order of their binding numbers. Every pass has `constants` first.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        Uniform::<PassConstants>::declare("constants", &mut slots);
        (self.source.declare_bindings)("", &mut slots);
        slots
    }

    /// The whole text.
    pub fn wgsl(&self) -> String {
        self.wgsl_with(&self.slots().iter().enumerate().map(|(index, slot)| slot.wgsl(index)).collect::<String>())
    }

    /// The text with other declarations for its slots.
    pub fn wgsl_with(&self, bindings: &str) -> String {
        self.key.assemble(self.source.templates) + bindings
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PassKind {
    Compute,
    Render(RenderState),
}

pub struct PassParts {
    /// Equal for passes that can share a pipeline.
    pub id: u64,
    pub shader: Shader,
    /// A kernel, or a fragment stage.
    pub entry: &'static str,
    pub kind: PassKind,
    /// About the most that a thread or a pixel does besides its snippets, and in them. It sizes the first piece of
    /// work, until that has been measured.
    pub operations: f64,
    pub snippet_operations: f64,
    /// Whether a changed number may change its cost many times over.
    pub varies: bool,
}

/// A pass of any bindings.
#[derive(Clone)]
pub struct AnyPass(Arc<PassParts>);

impl Deref for AnyPass {
    type Target = PassParts;

    fn deref(&self) -> &PassParts {
        &self.0
    }
}

impl AnyPass {
    /// For debuggers and messages.
    pub fn label(&self) -> String {
        let name = self.shader.source.name;
        if name == self.entry { name.into() } else { format!("{name}: {}", self.entry) }
    }

    pub fn entry_points(&self) -> Vec<&'static str> {
        match self.kind {
            PassKind::Compute => vec![self.entry],
            PassKind::Render(_) => vec!["vertex", self.entry],
        }
    }
}

/// A pass that is run with the bindings `B`.
pub struct Pass<B> {
    pass: AnyPass,
    bindings: PhantomData<fn(B)>,
}

impl<B> Pass<B> {
    /// Says that a thread may call its snippets so many times.
    pub fn repeating_snippets(mut self, times: f64) -> Self {
        if let Some(parts) = Arc::get_mut(&mut self.pass.0) {
            parts.snippet_operations *= times;
        }
        self
    }

    /// Says that its cost rests on the script's numbers, as a search for neighbours does on their radius.
    pub fn varying(mut self, varies: bool) -> Self {
        if let Some(parts) = Arc::get_mut(&mut self.pass.0) {
            parts.varies |= varies;
        }
        self
    }
}

impl<B> Clone for Pass<B> {
    fn clone(&self) -> Self {
        Self { pass: self.pass.clone(), bindings: PhantomData }
    }
}

impl<B> Deref for Pass<B> {
    type Target = AnyPass;

    fn deref(&self) -> &AnyPass {
        &self.pass
    }
}
