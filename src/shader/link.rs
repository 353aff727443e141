//! Splices snippets and properties into a recipe, and lays their numbers out in the data buffer.

use std::collections::BTreeSet;

use super::data::{Data, attribute_header};
use super::names::{Field, Moment, as_row, variables};
use super::snippet::{Gives, Library, Scope, Translated, Translator, Type};
use super::template::{Recipe, Shaders, switches};
use crate::diagnostic::Diagnostic;
use crate::effect::*;
use crate::limits;

/// What all the shaders of one compile share.
pub struct Workshop<'a> {
    pub effect: &'a Effect,
    pub library: &'a Library,
    pub translator: &'a mut Translator,
    pub shaders: &'a mut Shaders,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The attributes of each emitter.
    pub attributes: Vec<Vec<Field>>,
    /// The attributes that some snippet reads from an event.
    pub carried: Vec<Field>,
}

/// A shader in the making, and the data that goes with it.
pub struct Linker<'a, 'w> {
    pub shop: &'a mut Workshop<'w>,
    pub emitter: usize,
    pub recipe: Recipe,
    unset: Vec<Prop>,
    pub data: Data,
    /// The pictures that snippets `sample`, in the order of their bindings.
    pub images: Vec<AssetPath>,
    /// What the snippets so far have used.
    pub reads: BTreeSet<String>,
    pub writes: BTreeSet<String>,
    pub uses_other: bool,
    pub has_loops: bool,
}

impl<'a, 'w> Linker<'a, 'w> {
    pub fn new(shop: &'a mut Workshop<'w>, emitter: usize) -> Self {
        let (reads, writes) = Default::default();
        let (recipe, unset, data, images) = Default::default();
        Self { shop, emitter, recipe, unset, data, images, reads, writes, uses_other: false, has_loops: false }
    }

    /// Adds the function `snippet_NAME`. Gives what it is, or nothing if the snippet is at fault.
    pub fn snippet(&mut self, snippet: &Snippet, name: &str, gives: Gives, moment: Moment) -> Option<Translated> {
        let Workshop { effect, library, translator, diagnostics, attributes, carried, .. } = self.shop;
        let variables = variables(moment, effect, &attributes[self.emitter], carried);
        let other = matches!(moment, Moment::Step | Moment::Update);
        let scope = Scope { gives, variables: &variables, other, sample: moment == Moment::Surface, library };
        let name = format!("snippet_{name}");
        let translated =
            translator.translate(snippet, &scope, &name).map_err(|faults| diagnostics.extend(faults)).ok()?;

        let numbers = self.data.push_numbers(&translated.numbers);
        let nodes = self.data.rows.len();
        for node in &translated.nodes {
            if effect.node(&node.name).is_none() {
                let unknown = Diagnostic::error(format!("there is no node `{}`", node.name)).at(&node.span);
                let unknown = unknown.hint(format!("declare it with `node(\"{}\")`", node.name));
                diagnostics.push(unknown.suggest(&node.name, effect.node_names.keys().map(String::as_str)));
            }
            self.data.push_point(&Point::Node(node.clone()), 0.0, effect);
        }
        // By its name, so that each `rand()` keeps its values while other snippets come and go.
        let salt = name.bytes().fold(0u32, |salt, byte| salt.wrapping_mul(0x0100_0193) ^ u32::from(byte)) >> 1;
        let places =
            format!("const {name}_numbers = {numbers}u; const {name}_nodes = {nodes}u; const {name}_salt = {salt}u;");
        self.recipe.line("declarations", places);
        for (index, image) in translated.images.iter().enumerate() {
            let call = self.image(image).unwrap_or_else(|fault| {
                self.shop.diagnostics.push(fault.at(&image.span));
                "vec4f()".into()
            });
            // The size of a pixel in `uv` says nothing about a look-up by anything else, as in a palette.
            let detail = if translated.reads.contains("uv") { "" } else { "footprint = 1e-6;" };
            let sample = format!("fn {name}_sample_{index}(uv: vec2f) -> vec4f {{ {detail} return {call}; }}");
            self.recipe.line("declarations", sample);
        }
        self.recipe.snippets.push(translated.wgsl.clone());
        self.reads.extend(translated.reads.iter().cloned());
        self.writes.extend(translated.writes.iter().cloned());
        self.uses_other |= translated.uses_other;
        self.has_loops |= translated.has_loops;
        Some(translated)
    }

    /// The WGSL call that samples a named picture.
    fn image(&mut self, image: &Named) -> Result<String, Diagnostic> {
        let images = &self.shop.effect.images;
        let Some((_, file)) = images.iter().find(|(name, _)| *name == image.name) else {
            let unknown = Diagnostic::error(format!("there is no image `{}`", image.name))
                .hint(format!("name one with `image(\"{}\", \"file.png\")`", image.name))
                .suggest(&image.name, images.iter().map(|(name, _)| name.as_str()));
            let builtin = BuiltinTexture::parse(&image.name).ok_or(unknown)?;
            return Ok(format!("sample_builtin({}u, uv)", builtin.index()));
        };
        let binding = self.images.iter().position(|known| known.path == file.path).unwrap_or(self.images.len());
        if binding == limits::SAMPLED_IMAGES {
            return Err(Diagnostic::error(format!("an output can sample at most {binding} images"))
                .hint("put several side by side in one picture"));
        } else if binding == self.images.len() {
            self.images.push(file.clone());
        }
        Ok(format!("sample_image(image_{binding}, uv)"))
    }

    /// Gives the templates `prop` from the setting `from`: its snippet if it is one, or else the data buffer.
    pub fn property(&mut self, prop: Prop, props: &Props, from: Prop) {
        let Some(snippet) = props.snippet(from) else {
            return self.recipe.read.push(prop);
        };
        let (shape, moment) = match prop.row().form {
            Form::Birth(shape) => (shape, Moment::Birth),
            Form::OverLife(shape) if prop == Prop::Offset => (shape, Moment::Path),
            Form::OverLife(shape) => (shape, Moment::Look),
            Form::Snippet(shape) => (shape, Moment::Surface),
            _ => return,
        };
        let (gives, ty) = match shape {
            Shape::Number | Shape::Flag => (Gives::Number, Type::Float),
            Shape::Pair => (Gives::Pair, Type::Vec2),
            Shape::Vector | Shape::Scale => (Gives::Vector, Type::Vec3),
            Shape::Color => (Gives::Color, Type::Vec4),
        };
        let name = prop.row().name;
        let Some(translated) = self.snippet(snippet, name, gives, moment) else { return };
        let along_normal =
            if prop == Prop::Displace && translated.ty == Some(Type::Float) { " * in_normal" } else { "" };
        let value = as_row(ty, &format!("snippet_{name}(){along_normal}"));
        let code = match moment {
            Moment::Birth => format!("let now = enter_birth(); return leave(now, {value});"),
            _ => format!("return {value};"),
        };
        self.recipe.computed.push((prop, code));
    }

    pub fn properties(&mut self, props: &Props, list: &[Prop]) {
        for prop in list {
            self.property(*prop, props, *prop);
            self.unset.extend((!props.has(*prop)).then_some(*prop));
        }
    }

    /// Unset properties are read like the others, so that emitters share shaders and a new setter compiles nothing.
    /// A shader with snippets is rarely shared and often compiled again, so it is better off without them.
    pub fn take_recipe(&mut self) -> Recipe {
        let (mut recipe, unset) = (std::mem::take(&mut self.recipe), std::mem::take(&mut self.unset));
        if !recipe.snippets.is_empty() {
            recipe.read.retain(|prop| !unset.contains(prop));
        }
        recipe
    }

    /// Links a group of properties if any is set, and says so. Emitters that use parts of one group share a shader.
    pub fn group(&mut self, props: &Props, list: &[Prop]) -> bool {
        let used = props.has_any(list);
        if used {
            self.properties(props, list);
        }
        used
    }

    /// Declares the emitter's attributes, and how they go into rows and back.
    pub fn declare_attributes(&mut self) {
        let fields = &self.shop.attributes[self.emitter];
        for (index, field) in fields.iter().enumerate() {
            let (global, row) = (format!("in_attribute_{index}"), format!("rows[{index}]"));
            self.recipe.line("declarations", format!("var<private> {global}: {};", field.ty.wgsl()));
            self.recipe.line("get_attributes", format!("{row} = {};", as_row(field.ty, &global)));
            self.recipe.line("set_attributes", format!("{global} = {};", field.unpack(&row)));
        }
        switches!(self.recipe, ATTRIBUTES = fields.len() as u32);
    }

    /// Gives the attributes their values at birth, and reads the attributes that the event carries.
    pub fn bear_attributes(&mut self) {
        for (index, attribute) in self.shop.effect.emitters[self.emitter].attributes.iter().enumerate() {
            let row = match &attribute.value {
                Value::Snippet(snippet) => {
                    let linked = self.snippet(snippet, &format!("attribute{index}"), Gives::Any, Moment::Birth);
                    linked.map_or("vec4f()".into(), |_| format!("snippet_attribute{index}()"))
                }
                _ => format!("drawn({}u)", attribute_header(index)),
            };
            let value = self.shop.attributes[self.emitter][index].unpack(&row);
            self.recipe.line("draw_attributes", format!("in_attribute_{index} = {value};"));
        }
        for (index, field) in self.shop.carried.iter().enumerate() {
            self.recipe.line("declarations", format!("var<private> in_carried_{index}: {};", field.ty.wgsl()));
            let value = field.unpack(&format!("unpack(event_rows[{}])", super::rows::EVENT_ROWS as usize + index));
            self.recipe.line("open_event", format!("in_carried_{index} = {value};"));
        }
    }
}
