//! Turns snippets and lowered closures into WGSL functions whose numbers are data, and has naga validate each once.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::sync::Arc;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::print::{self, Purpose};
use super::{Access, LIBRARY, SNIPPET_LIBRARY, Scope, Translated, Variable, program};
use crate::diagnostic::Diagnostic;
use crate::effect::Snippet;
use crate::tree::Program;

/// What every template declares for snippets, with bodies that only serve validation.
const TEMPLATE: &str = include_str!("../../../shaders/snippet_host.wgsl");

#[derive(Default)]
pub struct Translator {
    /// Each valid text with the declarations that it was given, and whether it was used since the last sweep.
    valid: HashMap<(Arc<str>, String), bool>,
}

impl Translator {
    /// Gives `fn NAME() -> T`.
    pub fn translate(&mut self, snippet: &Snippet, scope: &Scope, name: &str) -> Result<Translated, Vec<Diagnostic>> {
        let program::Linked { program, given, warnings } = program::link(snippet, scope)?;
        let translated = self.print(&program, scope.variables, name).map_err(|error| vec![error.at(&snippet.span)])?;
        Ok(Translated { ty: given, warnings, ..translated })
    }

    pub fn print(&mut self, program: &Program, variables: &[Variable], name: &str) -> Result<Translated, Diagnostic> {
        let (wgsl, uses) = print::wgsl(program, variables, name, Purpose::Template);
        let mut host = ["numbers", "nodes", "salt"].map(|first| format!("const {name}_{first} = 0u;\n")).concat();
        for index in 0..uses.images.len() {
            let _ = writeln!(host, "fn {name}_sample_{index}(uv: vec2f) -> vec4f {{ return uv.xyxy; }}");
        }
        for index in 0..uses.events.len() {
            let _ = writeln!(host, "fn {name}_since_{index}() -> f32 {{ return 0.0; }}");
        }
        for variable in variables.iter().filter(|variable| uses.reads.contains(&variable.name)) {
            if let Access::Read(place) | Access::Write(place) = &variable.access {
                let _ = writeln!(host, "var<private> {place}: {};", variable.ty.wgsl());
            }
        }
        let key = (Arc::from(wgsl), host);
        let wgsl = match self.valid.get_key_value(&key) {
            Some(((known, _), _)) => known.clone(),
            None => read_wgsl(&[LIBRARY, SNIPPET_LIBRARY, TEMPLATE, &key.1, &key.0].concat()).map(|_| key.0.clone())?,
        };
        self.valid.insert(key, true);
        Ok(Translated { wgsl, ty: None, uses, operations: program.operations, warnings: Vec::new() })
    }

    /// Forgets what was not used since the last sweep.
    pub fn sweep(&mut self) {
        self.valid.retain(|_, used| std::mem::take(used));
    }
}

/// naga speaks of generated text, so its words are not shown. The checker leaves it little to refuse but constants that
/// it folds to something impossible.
pub fn refusal(error: impl Error) -> Diagnostic {
    let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    let words = causes.map(|cause| format!("{cause}; ")).collect::<String>().to_lowercase();
    if ["zero", "range", "overflow", "shift", "infinite", "nan", "bounds", "clamp", "represent"]
        .iter()
        .any(|word| words.contains(word))
    {
        Diagnostic::error("a constant part of this snippet has no value")
            .hint("look for a division by 0, a shift past 31 bits, or a number too large for its type")
    } else {
        Diagnostic::error("this snippet uses GLSL in a way that cannot be translated")
            .hint("write it in simpler steps, with a variable for each")
    }
}

pub fn validate(module: &naga::Module) -> Result<ModuleInfo, Diagnostic> {
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).map_err(refusal)
}

/// Reads and validates whole WGSL text.
pub fn read_wgsl(wgsl: &str) -> Result<naga::Module, Diagnostic> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(refusal)?;
    validate(&module).map(|_| module)
}
