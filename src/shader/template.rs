//! Puts a shader together from templates, switches and filled slots, and has naga validate it.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use super::abi;
use super::data::header;
use crate::diagnostic::Diagnostic;
use crate::effect::{self, Form, Owner, Prop, TABLE, Word};

macro_rules! files {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl")), "\n"),+) };
}

const BASE: &str = files!("library", "frame");
const VALUES: &str = files!("particle/values");
const PARTICLE: &str = files!("particle/record", "particle/birth", "particle/motion", "particle/style");
const SPRITE: &str = files!("look/sprite");
const MAKING: &str = files!("look/sprite", "look/making");
const SURVEY: &str = files!("look/survey");
const LOOK: &str = files!("look/item", "look/look", "look/probe");
const SURFACE: &str = files!("draw/textures", "draw/surface");
const SPLAT: &str = files!("fast/screen", "fast/packed", "fast/splat");
const PIECE: &str = files!("draw/piece");
const DRAW: &str = files!("draw/draw");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Template {
    Simulate,
    Look,
    SplatSprite,
    SplatRibbon,
    Layer,
    Join,
    Survey,
    Ration,
    Quad,
    Sphere,
    Solid,
    Ribbon,
    Merge,
    Grid,
    Post,
    Order,
    Ledger,
}

impl Template {
    fn parts(self) -> &'static [&'static str] {
        const SIMULATE: &str = files!(
            "simulate/step",
            "simulate/travel",
            "simulate/forces",
            "simulate/crowd",
            "simulate/collide",
            "simulate/raise"
        );
        match self {
            Self::Simulate => &[BASE, VALUES, PARTICLE, SIMULATE],
            Self::Look => &[BASE, VALUES, PARTICLE, MAKING, LOOK, files!("fast/no_splat")],
            Self::SplatSprite => {
                &[BASE, VALUES, PARTICLE, MAKING, LOOK, SURVEY, SURFACE, SPLAT, files!("fast/splat_sprite")]
            }
            Self::SplatRibbon => &[BASE, VALUES, MAKING, SURFACE, SPLAT, PIECE, files!("fast/splat_ribbon")],
            Self::Layer => &[BASE, VALUES, MAKING, SURFACE, files!("fast/screen", "fast/layer")],
            Self::Join => &[files!("frame"), MAKING, files!("look/join")],
            Self::Ration => &[files!("frame", "look/making", "look/ration")],
            Self::Survey => &[files!("frame"), MAKING, SURVEY],
            Self::Quad => &[BASE, VALUES, SPRITE, SURFACE, DRAW, files!("draw/quad")],
            Self::Sphere => &[BASE, VALUES, SPRITE, SURFACE, DRAW, files!("draw/sphere")],
            Self::Solid => &[BASE, VALUES, SPRITE, SURFACE, DRAW, files!("draw/solid")],
            Self::Ribbon => &[BASE, VALUES, SPRITE, SURFACE, DRAW, PIECE, files!("draw/ribbon")],
            Self::Merge => &[files!("frame", "fast/packed", "fast/merge")],
            Self::Grid => &[files!("frame", "draw/grid")],
            Self::Post => &[files!("frame", "post/post")],
            Self::Order => &[files!("order")],
            Self::Ledger => &[files!("ledger")],
        }
    }
}

/// WGSL text, and a key that is equal for equal texts.
#[derive(Clone, Debug)]
pub struct Shader {
    pub text: Arc<str>,
    pub key: u64,
}

impl Shader {
    /// What a driver is given. Nothing if the text is not WGSL.
    pub fn module(&self) -> Option<naga::Module> {
        let parsed = naga::front::wgsl::parse_str(&self.text);
        debug_assert!(parsed.is_ok(), "{}", parsed.unwrap_err().emit_to_string(&self.text));
        let mut module = parsed.ok()?;
        super::prune::prune(&mut module);
        Some(module)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    Flag(bool),
    Number(u32),
}

impl From<bool> for Switch {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<u32> for Switch {
    fn from(number: u32) -> Self {
        Self::Number(number)
    }
}

impl<W: Word> From<W> for Switch {
    fn from(word: W) -> Self {
        Self::Number(word.index() as u32)
    }
}

/// Adds switches to a recipe: `switches!(recipe, LIT = true, KIND = kind)`.
macro_rules! switches {
    ($recipe:expr, $($name:ident = $value:expr),+ $(,)?) => {
        $recipe.switches.extend([$((stringify!($name), $crate::shader::template::Switch::from($value))),+])
    };
}
pub(crate) use switches;

/// The structure of a shader: all that its text depends on, and no value that a user would tune.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub switches: Vec<(&'static str, Switch)>,
    /// The properties that are read from the data buffer. The others are their defaults, which costs nothing.
    pub read: Vec<Prop>,
    /// The properties that snippets give, each with the body of its function.
    pub computed: Vec<(Prop, String)>,
    pub snippets: Vec<Arc<str>>,
    /// Lines for the slots, which stand in templates as `// {name}`.
    pub lines: Vec<(&'static str, String)>,
}

impl Recipe {
    pub fn line(&mut self, slot: &'static str, line: String) {
        self.lines.push((slot, line));
    }

    pub fn assemble(&self, template: Template) -> Shader {
        let mut body = String::new();
        for line in template.parts().iter().flat_map(|part| part.lines()) {
            let Some(slot) = line.trim_start().strip_prefix("// {").and_then(|rest| rest.strip_suffix('}')) else {
                body.extend([line, "\n"]);
                continue;
            };
            let indent = &line[..line.len() - line.trim_start().len()];
            for (_, filling) in self.lines.iter().filter(|(name, _)| *name == slot) {
                body.extend([indent, filling, "\n"]);
            }
        }
        // Only what the templates name is declared, so that a switch they ignore makes no new shader.
        let named: HashSet<&str> = body.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
        let mut text = String::new();
        let draws = ("DRAWS", Switch::Flag(template.parts().contains(&DRAW)));
        for (name, switch) in self.switches.iter().chain([&draws]).filter(|(name, _)| named.contains(name)) {
            let _ = match switch {
                Switch::Flag(flag) => writeln!(text, "const {name} = {flag};"),
                Switch::Number(number) => writeln!(text, "const {name} = {number}u;"),
            };
        }
        text.extend(self.snippets.iter().map(|snippet| format!("\n{snippet}\n")));
        if template.parts().contains(&VALUES) {
            self.write_readers(&mut text, &body);
        }
        text.extend(PRELUDE.iter().filter(|(name, _)| named.contains(name.as_str())).map(|(_, line)| line.as_str()));
        text.extend(["\n", &body]);
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Shader { text: text.into(), key: hasher.finish() }
    }

    /// Writes a function for each per-particle property that the templates call.
    fn write_readers(&self, text: &mut String, body: &str) {
        for row in TABLE {
            let from_data = match row.form {
                Form::Random(_) | Form::Birth(_) => format!("drawn({}u)", header(row.prop)),
                Form::OverLife(shape) | Form::Snippet(shape) => {
                    format!("curve({}u, {}u)", header(row.prop), shape.lanes())
                }
                _ => continue,
            };
            // `target` is a reserved word in WGSL.
            let name = if row.prop == Prop::Target { "target_point" } else { row.name };
            if !body.contains(&format!("{name}()")) {
                continue;
            }
            let code = match self.computed.iter().find(|(prop, _)| *prop == row.prop) {
                Some((_, code)) => code.clone(),
                None if self.read.contains(&row.prop) => format!("return {from_data};"),
                None => {
                    let [x, y, z, w] = row.default_lanes().to_array();
                    format!("return vec4f({x:?}, {y:?}, {z:?}, {w:?});")
                }
            };
            let _ = writeln!(text, "fn {name}() -> vec4f {{ {code} }}");
        }
    }
}

/// The declarations that any template may name: shared structs and constants, words, and property headers.
static PRELUDE: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    fn numbered(name: String, number: usize) -> (String, String) {
        let name = name.to_uppercase();
        let line = format!("const {name} = {number}u;\n");
        (name, line)
    }
    fn words<W: Word>(prefix: &str) -> Vec<(String, String)> {
        W::ALL.iter().map(|word| numbered(format!("{prefix}_{}", word.word()), word.index())).collect()
    }
    let shared = abi::constants().into_iter().chain(abi::structs()).map(|(name, line)| (name.to_owned(), line));
    let of_emitters = TABLE.iter().take_while(|row| row.owner != Owner::Node);
    let headers = of_emitters.map(|row| numbered(format!("P_{}", row.name), header(row.prop)));
    let words = [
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
        words::<effect::Side>("SIDE"),
        words::<effect::ToneMapping>("TONE"),
    ];
    shared.chain(words.into_iter().flatten()).chain(headers).collect()
});

/// The shaders of the last two compiles, so that a save which changes no structure writes no text.
#[derive(Default)]
pub struct Shaders {
    used: HashMap<(Template, Recipe), Shader>,
    earlier: HashMap<(Template, Recipe), Shader>,
}

impl Shaders {
    pub fn get(&mut self, template: Template, recipe: Recipe) -> Result<Shader, Diagnostic> {
        let key = (template, recipe);
        if let Some(shader) = self.used.get(&key) {
            return Ok(shader.clone());
        }
        let shader = match self.earlier.remove(&key) {
            Some(shader) => shader,
            None if key.1.snippets.is_empty() => key.1.assemble(template),
            None => validated(key.1.assemble(template))?,
        };
        self.used.insert(key, shader.clone());
        Ok(shader)
    }

    pub fn sweep(&mut self) {
        self.earlier = std::mem::take(&mut self.used);
    }
}

fn validated(shader: Shader) -> Result<Shader, Diagnostic> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let fault = match naga::front::wgsl::parse_str(&shader.text) {
        Ok(module) => validator.validate(&module).err().map(|error| error.emit_to_string(&shader.text)),
        Err(error) => Some(error.emit_to_string(&shader.text)),
    };
    debug_assert!(fault.is_none(), "{}", fault.clone().unwrap_or_default());
    match fault {
        None => Ok(shader),
        Some(_) => Err(Diagnostic::error("these snippets do not make a valid shader together")
            .hint("this is a fault in Sparkloom; try writing the snippet last changed another way")),
    }
}
