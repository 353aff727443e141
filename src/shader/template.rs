//! Fills WGSL templates from a shader key.
//!
//! A template is plain WGSL with two kinds of comment that stand alone on a line:
//!
//! - `// {name}` is a slot, which takes the key's lines of that name.
//! - `// {fn NAME: load STRUCT from ARRAY}` and `// {fn NAME: store STRUCT in ARRAY}` generate a function that moves one
//!   of the structs in `rows/mod.rs`. `FUNCTION()` may stand for the array, and `STRUCT.field` stores one field.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use super::data::header;
use super::layout::{RowStore, StructLayout};
use super::{abi, rows};
use crate::effect::{self, Form, Owner, Prop, Row, TABLE, Word};

/// A constant that the templates branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderDef {
    Flag(bool),
    Number(u32),
}

impl From<bool> for ShaderDef {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<u32> for ShaderDef {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl<W: Word> From<W> for ShaderDef {
    fn from(word: W) -> Self {
        Self::Number(word.index() as u32)
    }
}

/// Adds shader defs to a key: `defs!(key, LIT = true, KIND = kind)`.
macro_rules! defs {
    ($key:expr, $($name:ident = $value:expr),+ $(,)?) => {
        $key.defs.extend([$((stringify!($name), $crate::shader::template::ShaderDef::from($value))),+])
    };
}
pub(crate) use defs;

/// The structure of a shader: all that its text depends on, and no value that a user would tune.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderKey {
    pub defs: Vec<(&'static str, ShaderDef)>,
    /// The properties that are read from the data buffer. The others are their defaults, which costs nothing.
    pub read: Vec<Prop>,
    /// The properties that snippets give, each with its WGSL expression.
    pub computed: Vec<(Prop, String)>,
    /// Translated snippets, and the functions that call them.
    pub snippets: Vec<Arc<str>>,
    /// Lines for the slots.
    pub lines: Vec<(&'static str, String)>,
    /// Of all the snippets, with every call written out and each loop counted once.
    pub snippet_operations: usize,
    pub has_loops: bool,
}

impl ShaderKey {
    pub fn line(&mut self, slot: &'static str, line: String) {
        self.lines.push((slot, line));
    }

    /// The WGSL of some templates. It lacks only the bindings.
    ///
    /// # Panics
    /// If a template's directive is misspelt, or if the key has lines for a slot that no template has.
    pub fn assemble(&self, templates: &[&str]) -> String {
        let mut text = String::new();
        for (name, def) in &self.defs {
            let _ = match def {
                ShaderDef::Flag(flag) => writeln!(text, "const {name} = {flag};"),
                ShaderDef::Number(number) => writeln!(text, "const {name} = {number}u;"),
            };
        }
        let mut unplaced: BTreeSet<&str> = self.lines.iter().map(|(slot, _)| *slot).collect();
        for line in templates.iter().flat_map(|template| std::iter::once("").chain(template.lines())) {
            let code = line.trim_start();
            match code.strip_prefix("// {").and_then(|rest| rest.strip_suffix('}')) {
                None => text.extend([line, "\n"]),
                Some("properties") => self.write_properties(&mut text),
                Some("snippets") => text.extend(self.snippets.iter().flat_map(|snippet| [snippet, "\n"])),
                Some(directive) if directive.starts_with("fn ") => {
                    text += &accessor(directive).unwrap_or_else(|| panic!("`{code}` is not a directive"));
                }
                Some(slot) => {
                    unplaced.remove(slot);
                    let indent = &line[..line.len() - code.len()];
                    for (_, filling) in self.lines.iter().filter(|(name, _)| *name == slot) {
                        text.extend([indent, filling, "\n"]);
                    }
                }
            }
        }
        assert!(unplaced.is_empty(), "the templates have no slots named {unplaced:?}");
        text + "\n" + PRELUDE.as_str()
    }

    /// Writes a function for each per-particle property.
    fn write_properties(&self, text: &mut String) {
        for row in of_emitters() {
            let (header, stream) = (header(row.prop), stream(row));
            let from_data = match row.form {
                Form::Random(_) | Form::Birth(_) => format!("random_value(particle.seed, {header}u, {stream}u)"),
                Form::OverLife(shape) | Form::Snippet(shape) => {
                    format!("curve(particle.seed, particle.p, {header}u, {stream}u, {}u)", shape.components())
                }
                _ => continue,
            };
            let value = match self.computed.iter().find(|(prop, _)| *prop == row.prop) {
                Some((_, value)) => value.clone(),
                None if self.read.contains(&row.prop) => from_data,
                None => {
                    let [x, y, z, w] = row.default_components().to_array();
                    format!("vec4f({x:?}, {y:?}, {z:?}, {w:?})")
                }
            };
            // `target` is a reserved word in WGSL.
            let name = if row.prop == Prop::Target { "target_point" } else { row.name };
            let surface = if matches!(row.form, Form::Snippet(_)) { ", surface: SurfacePoint" } else { "" };
            let _ = writeln!(text, "fn {name}(particle: ParticleRef{surface}) -> vec4f {{ return {value}; }}");
        }
    }
}

fn of_emitters() -> impl Iterator<Item = &'static Row> {
    TABLE.iter().take_while(|row| row.owner != Owner::Node)
}

/// What `random4` is given for a property. The number after it picks among the property's choices.
fn stream(row: &Row) -> u32 {
    3 * row.stream
}

static ROW_STRUCTS: LazyLock<Vec<StructLayout>> = LazyLock::new(rows::layouts);

fn accessor(directive: &str) -> Option<String> {
    let ["fn", name, verb, subject, _, store] = directive.split(' ').collect::<Vec<_>>()[..] else { return None };
    let name = name.strip_suffix(':')?;
    let (struct_name, field) = subject.split_once('.').map_or((subject, None), |(name, field)| (name, Some(field)));
    let layout = ROW_STRUCTS.iter().find(|layout| layout.name == struct_name)?;
    match (verb, field) {
        ("load", None) => Some(layout.loader(name, RowStore(store))),
        ("store", None) => Some(layout.storer(name, RowStore(store))),
        ("store", Some(field)) => layout.field_storer(name, field, store),
        _ => None,
    }
}

/// The declarations that any template may name: shared constants and structs, words, and each property's header and
/// random stream.
static PRELUDE: LazyLock<String> = LazyLock::new(|| {
    fn constant(prefix: &str, name: &str, number: usize) -> String {
        format!("const {prefix}_{} = {number}u;\n", name.to_uppercase())
    }
    fn words<W: Word>(prefix: &str) -> String {
        W::ALL.iter().map(|word| constant(prefix, word.word(), word.index())).collect()
    }
    let mut text = abi::constants();
    text.extend(ROW_STRUCTS.iter().map(StructLayout::declaration));
    text.extend([
        words::<effect::OutputKind>("KIND"),
        words::<effect::Orient>("ORIENT"),
        words::<effect::Blending>("BLENDING"),
        words::<effect::BuiltinTexture>("TEXTURE"),
        words::<effect::Integrator>("INTEGRATOR"),
        words::<effect::RadialType>("RADIAL"),
        words::<effect::ModelFill>("FILL"),
        words::<effect::Direction>("DIRECTION"),
        words::<effect::ParticleOrder>("ORDER"),
        words::<effect::RibbonUv>("RIBBON_UV"),
        words::<effect::RibbonJoin>("JOIN"),
        words::<effect::RibbonCap>("CAP"),
        words::<effect::Side>("SIDE"),
        words::<effect::ToneMapping>("TONE"),
    ]);
    for row in of_emitters() {
        text += &constant("P", row.name, header(row.prop));
        text += &constant("STREAM", row.name, stream(row) as usize);
    }
    text
});
