//! Splices snippets and properties into a shader key, and lays their numbers out in the data buffer.

use std::collections::BTreeSet;

use super::birth_values::BirthValue;
use super::data::{Data, attribute_header};
use super::names::{AlongRibbon, CAMERA, Field, Input, SnippetStage, as_row, inputs};
use super::snippet::{
    Access, Gives, Library, SNIPPET_LIBRARY, Scope, Translated, Translator, Type, Variable, reads_birth,
};
use super::template::{ShaderKey, defs};
use crate::diagnostic::{Diagnostic, Span};
use crate::effect::*;
use crate::limits;
use crate::tree::Program;

/// What all the shaders of one compile share.
pub struct LinkContext<'a> {
    pub effect: &'a Effect,
    pub library: &'a Library,
    pub translator: &'a mut Translator,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The attributes of each emitter.
    pub attributes: Vec<Vec<Field>>,
    /// The attributes that some snippet reads from an event.
    pub carried: Vec<Field>,
    /// Of the emitter that is being linked.
    pub birth_values: Vec<BirthValue>,
    /// The snippets that have loops, since this was last emptied.
    pub loops: Vec<Span>,
}

/// A shader key in the making, and the data that goes with it.
pub struct Linker<'a, 'c> {
    pub context: &'a mut LinkContext<'c>,
    pub emitter: usize,
    pub key: ShaderKey,
    unset: Vec<Prop>,
    /// The global variables of snippets that the key has declared.
    declared: BTreeSet<String>,
    pub data: Data,
    /// The pictures that snippets `sample`, in the order of their bindings.
    pub images: Vec<SampledImage>,
    /// What the snippets so far have used.
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub uses_other: bool,
    pub is_random: bool,
    /// The names of a ribbon that the next snippets have.
    pub along: &'static [AlongRibbon],
}

#[derive(Clone)]
pub struct SampledImage {
    pub file: AssetPath,
    /// Whether its stored values are blended, and not the light that they stand for.
    pub is_data: bool,
}

/// A number that follows from a name alone.
fn hash_name(name: &str) -> u32 {
    name.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(0x0100_0193) ^ u32::from(byte)) >> 1
}

impl<'a, 'c> Linker<'a, 'c> {
    pub fn new(context: &'a mut LinkContext<'c>, emitter: usize, key: ShaderKey) -> Self {
        Self {
            context,
            emitter,
            key,
            unset: Vec::new(),
            declared: BTreeSet::new(),
            data: Data::default(),
            images: Vec::new(),
            reads: BTreeSet::new(),
            writes: BTreeSet::new(),
            uses_other: false,
            is_random: false,
            along: &[],
        }
    }

    /// Goes on with another shader, which shares the data.
    pub fn restart(&mut self, key: ShaderKey) {
        self.key = key;
        self.unset.clear();
        self.declared.clear();
    }

    /// Adds the function `call_NAME(particle)`. Gives what it is, or nothing if the snippet has an error.
    pub fn snippet(&mut self, snippet: &Snippet, name: &str, gives: Gives, stage: SnippetStage) -> Option<Translated> {
        // By its name, so that each `rand()` keeps its values while other snippets come and go.
        self.salted_snippet(snippet, name, hash_name(&format!("snippet_{name}")), gives, stage)
    }

    fn salted_snippet(
        &mut self,
        snippet: &Snippet,
        name: &str,
        salt: u32,
        gives: Gives,
        stage: SnippetStage,
    ) -> Option<Translated> {
        let LinkContext { effect, library, translator, diagnostics, attributes, carried, loops, .. } = self.context;
        let inputs =
            inputs(stage, &effect.params, &attributes[self.emitter], carried, reads_birth(snippet), self.along);
        let variables: Vec<Variable> = inputs.iter().map(|input| input.variable.clone()).collect();
        let other = matches!(stage, SnippetStage::Step | SnippetStage::Update);
        let scope = Scope { gives, variables: &variables, other, has_pixels: name == Prop::Shade.row().name, library };
        let translated = translator.translate(snippet, &scope, &format!("snippet_{name}"));
        let translated = translated.map_err(|errors| diagnostics.extend(errors)).ok()?;
        diagnostics.extend(translated.warnings.iter().cloned());
        loops.extend(translated.uses.has_loops.then(|| snippet.span.clone()));
        let caller = self.caller(name, gives, stage, &inputs, &translated, "");
        self.splice(name, salt, stage, &translated, caller);
        Some(translated)
    }

    /// Adds the function `call_update(particle, appearance)` for a closure, which knows attributes by their numbers.
    pub fn closure(&mut self, program: &Program) -> Result<(), Diagnostic> {
        let numbered = |(index, field): (usize, &Field)| Field { name: index.to_string(), ty: field.ty };
        let attributes: Vec<Field> = self.context.attributes[self.emitter].iter().enumerate().map(numbered).collect();
        let inputs = inputs(SnippetStage::Update, &[], &attributes, &[], false, &[]);
        let variables: Vec<Variable> = inputs.iter().map(|input| input.variable.clone()).collect();
        let mut translated = self.context.translator.print(program, &variables, "snippet_update")?;
        translated.uses.reads.insert("t".into());
        let opening = "    in_birth_number = particle.id;\n";
        let caller = self.caller("update", Gives::Nothing, SnippetStage::Update, &inputs, &translated, opening);
        self.splice("update", 0, SnippetStage::Update, &translated, caller);
        Ok(())
    }

    /// Adds translated code to the key, with its caller, and what it reads to the data.
    fn splice(&mut self, name: &str, salt: u32, stage: SnippetStage, translated: &Translated, caller: String) {
        let (effect, uses, function) = (self.context.effect, &translated.uses, format!("snippet_{name}"));
        let numbers = self.data.push_numbers(&uses.numbers);
        let mut glue = format!("const {function}_numbers = {numbers}u;\nconst {function}_salt = {salt}u;\n");
        for (index, image) in uses.images.iter().enumerate() {
            let call = self.image(image, stage != SnippetStage::Surface).unwrap_or_else(|error| {
                self.context.diagnostics.push(error.at(&image.span));
                "vec4f()".into()
            });
            glue += &format!("fn {function}_sample_{index}(uv: vec2f) -> vec4f {{ return {call}; }}\n");
        }
        for (index, event) in uses.events.iter().enumerate() {
            self.context.diagnostics.extend(effect.check_since(&event.name).map(|problem| problem.at(&event.span)));
            let emitter = &effect.emitters[self.emitter];
            // Births, trails and speeds are worked out for earlier times.
            let back =
                1.0 + if stage == SnippetStage::Birth { emitter.period_seconds() } else { emitter.trail_seconds() };
            let row = self.data.push_event(&event.name, back);
            let value =
                if stage == SnippetStage::Surface { format!("fixed({row}u).z") } else { format!("since_sent({row}u)") };
            glue += &format!("fn {function}_since_{index}() -> f32 {{ return {value}; }}\n");
        }
        // Last, since a collider adds their earlier places.
        glue += &format!("const {function}_nodes = {}u;\n", self.data.rows.len());
        for node in &uses.nodes {
            if effect.node(&node.name).is_none() {
                let unknown = Diagnostic::error(format!("there is no node `{}`", node.name)).at(&node.span);
                let unknown = unknown.hint(format!("declare it with `node(\"{}\")`", node.name));
                self.context
                    .diagnostics
                    .push(unknown.suggest(&node.name, effect.node_names.keys().map(String::as_str)));
            }
            match effect.node(&node.name) {
                Some(node) if stage == SnippetStage::Birth => self.push_birth_place(node),
                _ => _ = self.data.push_point(&Point::Node(node.clone()), 0.0, effect),
            }
        }

        if self.key.snippets.is_empty() {
            self.key.snippets.push(SNIPPET_LIBRARY.into());
        }
        self.key.snippets.extend([translated.wgsl.clone(), format!("{glue}{caller}").into()]);
        self.key.snippet_operations += translated.operations;
        self.key.has_loops |= uses.has_loops;
        self.reads.extend(uses.reads.iter().cloned());
        self.writes.extend(uses.writes.iter().cloned());
        self.uses_other |= uses.other;
        self.is_random |= uses.is_random;
    }

    /// The function that gives a snippet its inputs, calls it, and stores what it assigned.
    fn caller(
        &mut self,
        name: &str,
        gives: Gives,
        stage: SnippetStage,
        inputs: &[Input],
        translated: &Translated,
        opening: &str,
    ) -> String {
        let uses = &translated.uses;
        let (mut declarations, mut before, mut after) = (String::new(), opening.to_owned(), String::new());
        for Input { variable, value, store } in inputs.iter().filter(|input| uses.reads.contains(&input.variable.name))
        {
            let (Access::Read(global) | Access::Write(global)) = &variable.access else { continue };
            if self.declared.insert(global.clone()) {
                declarations += &format!("var<private> {global}: {};\n", variable.ty.wgsl());
            }
            let value =
                if value == CAMERA { format!("fixed({}u).xyz", self.data.push_camera()) } else { value.clone() };
            before += &format!("    {global} = {value};\n");
            if uses.writes.contains(&variable.name) {
                after += &format!("    {store}\n");
            }
        }
        if uses.reads.contains("t") || !uses.events.is_empty() {
            before += match stage {
                SnippetStage::Birth => "    set_time(particle.born_epochs, particle.born);\n",
                _ => "    set_time(emitter.epochs, particle.t);\n",
            };
        }
        if uses.is_random {
            before += "    in_seed = particle.seed;\n";
        }
        if stage == SnippetStage::Birth && !uses.nodes.is_empty() {
            before += "    in_birth_values = particle.birth_values;\n";
        }
        if stage == SnippetStage::Surface && !uses.images.is_empty() {
            // The size of a pixel in `uv` says nothing about a look-up by anything else, as in a palette.
            let footprint = if uses.reads.contains("uv") { "surface.footprint" } else { "FULL_DETAIL" };
            before += &format!("    in_footprint = {footprint};\n");
        }
        let parameters = match stage {
            SnippetStage::Surface => "particle: ParticleRef, surface: SurfacePoint",
            SnippetStage::Update => "particle: ParticleRef, appearance: ptr<function, Appearance>",
            SnippetStage::Birth | SnippetStage::Path | SnippetStage::Look | SnippetStage::Step => {
                "particle: ParticleRef"
            }
        };
        match gives.ty().map(Type::wgsl) {
            Some(result) => format!(
                "{declarations}fn call_{name}({parameters}) -> {result} {{\n{before}    return snippet_{name}();\n}}\n"
            ),
            None => {
                format!("{declarations}fn call_{name}({parameters}) {{\n{before}    snippet_{name}();\n{after}}}\n")
            }
        }
    }

    /// The WGSL call that samples a named picture.
    fn image(&mut self, image: &Named, is_data: bool) -> Result<String, Diagnostic> {
        let images = &self.context.effect.images;
        let Some((_, file)) = images.iter().find(|(name, _)| *name == image.name) else {
            let unknown = Diagnostic::error(format!("there is no image `{}`", image.name))
                .hint(format!("name one with `image(\"{}\", \"file.png\")`", image.name))
                .suggest(&image.name, images.iter().map(|(name, _)| name.as_str()));
            let builtin = BuiltinTexture::parse(&image.name).ok_or(unknown)?;
            return Ok(match is_data {
                true => format!("builtin_texel({}u, repeated_uv(uv), FULL_DETAIL)", builtin.index()),
                false => format!("sample_builtin({}u, uv, in_footprint)", builtin.index()),
            });
        };
        let is_same = |known: &SampledImage| known.file.path == file.path && known.is_data == is_data;
        let binding = self.images.iter().position(is_same).unwrap_or(self.images.len());
        if binding == limits::SAMPLED_IMAGES {
            return Err(Diagnostic::error(format!("an output can sample at most {binding} images"))
                .hint("put several side by side in one picture"));
        } else if binding == self.images.len() {
            self.images.push(SampledImage { file: file.clone(), is_data });
        }
        Ok(if is_data {
            format!("sample_values(images_{binding}, uv)")
        } else {
            format!("sample_image(images_{binding}, uv, in_footprint)")
        })
    }

    /// Gives the templates `prop` from the setting `from`: its snippet if it is one, or else the data buffer.
    pub fn property(&mut self, prop: Prop, props: &Props, from: Prop) {
        let Some(snippet) = props.snippet(from) else {
            return self.key.read.push(prop);
        };
        let (shape, stage) = match prop.row().form {
            Form::Birth(shape) => (shape, SnippetStage::Birth),
            Form::OverLife(shape) if prop == Prop::Offset => (shape, SnippetStage::Path),
            Form::OverLife(shape) => (shape, SnippetStage::Look),
            Form::Snippet(shape) => (shape, SnippetStage::Surface),
            _ => return,
        };
        let (gives, ty) = match shape {
            Shape::Number | Shape::Flag => (Gives::Number, Type::Float),
            Shape::Pair => (Gives::Pair, Type::Vec2),
            Shape::Vector | Shape::Scale => (Gives::Vector, Type::Vec3),
            Shape::Color => (Gives::Color, Type::Vec4),
        };
        let name = prop.row().name;
        let Some(translated) = self.snippet(snippet, name, gives, stage) else { return };
        let arguments = if stage == SnippetStage::Surface { "particle, surface" } else { "particle" };
        let is_along_normal = prop == Prop::Displace && translated.ty == Some(Type::Float);
        let direction = if is_along_normal { " * surface.normal" } else { "" };
        self.key.computed.push((prop, as_row(ty, &format!("call_{name}({arguments}){direction}"))));
    }

    pub fn properties(&mut self, props: &Props, list: &[Prop]) {
        for prop in list {
            self.property(*prop, props, *prop);
            if !props.has(*prop) {
                self.unset.push(*prop);
            }
        }
    }

    /// Links a group of properties if any is set, and says so. Emitters that use parts of one group share a shader.
    pub fn group(&mut self, props: &Props, list: &[Prop]) -> bool {
        let used = props.has_any(list);
        if used {
            self.properties(props, list);
        }
        used
    }

    /// The key of what has been linked so far.
    ///
    /// Unset properties are read like the others, so that emitters share shaders and a new setter compiles nothing.
    /// A shader with snippets is rarely shared and often compiled again, so it is better off without them.
    pub fn finished_key(&self) -> ShaderKey {
        let mut key = self.key.clone();
        if !key.snippets.is_empty() {
            key.read.retain(|prop| !self.unset.contains(prop));
        }
        let has_loops = key.has_loops;
        defs!(key, LOOPS = has_loops);
        key
    }

    /// Gives the attributes their values at birth. Their random values follow from their names, so that adding or
    /// moving one changes no other.
    pub fn initialise_attributes(&mut self) {
        for (index, attribute) in self.context.effect.emitters[self.emitter].attributes.iter().enumerate() {
            let stream = hash_name(&format!("attribute {}", attribute.name.name));
            let row = match &attribute.value {
                Value::Snippet(snippet) => {
                    let name = format!("attribute{index}");
                    let linked = self.salted_snippet(snippet, &name, stream, Gives::Any, SnippetStage::Birth);
                    linked.map_or("vec4f()".into(), |_| format!("call_{name}(particle)"))
                }
                _ => format!("random_value(particle.seed, {}u, {stream}u)", attribute_header(index)),
            };
            let field = &self.context.attributes[self.emitter][index];
            let value = as_row(field.ty, &field.unpack(&row));
            self.key.line("initialise_attributes", format!("particle.attributes[{index}] = {value};"));
        }
    }
}
