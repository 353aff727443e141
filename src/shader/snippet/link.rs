//! Has naga turn prepared GLSL into WGSL, and joins that to the names of the shader around it.

use std::error::Error;
use std::panic::catch_unwind;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage, back, front};

use super::marks;
use crate::diagnostic::Diagnostic;

/// Why naga refused some code. It speaks of generated text, so a user sees [`NagaError::diagnostic`] instead.
#[derive(Debug)]
pub struct NagaError(String);

impl<E: Error> From<E> for NagaError {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
        Self(causes.map(|cause| format!("{cause}; ")).collect::<String>().to_lowercase())
    }
}

impl NagaError {
    /// The checker leaves naga little to refuse but constants that it folds to something impossible.
    pub fn diagnostic(&self) -> Diagnostic {
        if ["zero", "range", "overflow", "shift", "infinite", "nan", "bounds", "clamp", "represent"]
            .iter()
            .any(|word| self.0.contains(word))
        {
            Diagnostic::error("a constant part of this snippet has no value")
                .hint("look for a division by 0, a shift past 31 bits, or a number too large for its type")
        } else {
            Diagnostic::error("this snippet uses GLSL in a way that cannot be translated")
                .hint("write it in simpler steps, with a variable for each")
        }
    }
}

pub fn validate(module: &Module) -> Result<ModuleInfo, NagaError> {
    Ok(Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module)?)
}

/// Reads and validates whole WGSL text.
pub fn read_wgsl(wgsl: &str) -> Result<Module, NagaError> {
    let module = front::wgsl::parse_str(wgsl)?;
    validate(&module)?;
    Ok(module)
}

/// The module is not held to naga's rules, which its GLSL front end breaks in ways that the text does not show.
pub fn write_wgsl(module: &Module) -> Result<String, NagaError> {
    let types = Validator::new(ValidationFlags::empty(), Capabilities::empty()).validate(module)?;
    Ok(back::wgsl::write_string(module, &types, back::wgsl::WriterFlags::empty())?)
}

/// Runs naga, whose GLSL front end has been known to panic.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, NagaError> + std::panic::UnwindSafe) -> Result<T, NagaError> {
    catch_unwind(work).unwrap_or_else(|_| Err(NagaError(String::new())))
}

/// The WGSL for a checked snippet's GLSL, without the stand-ins that were there only to be called.
pub fn to_wgsl(glsl: &str) -> Result<String, NagaError> {
    let text = format!("#version 450\n{glsl}void main() {{}}\n");
    let mut module = front::glsl::Frontend::default().parse(&ShaderStage::Compute.into(), &text)?;
    module.entry_points.clear();
    // naga would call these `local`, which could hide a variable of the surrounding shader.
    for (_, function) in module.functions.iter_mut() {
        for (_, local) in function.local_variables.iter_mut() {
            local.name.get_or_insert_with(|| marks::own("", "value"));
        }
    }
    let mut is_kept = true;
    let keep = |line: &&str| {
        if let Some(rest) = ["fn ", "struct ", "var<private> "].iter().find_map(|opening| line.strip_prefix(opening)) {
            is_kept = is_own(rest);
        }
        is_kept && !line.trim().is_empty()
    };
    Ok(write_wgsl(&module)?.split_inclusive('\n').filter(keep).collect())
}

/// Whether a name is defined by the translated code. naga adds helpers of its own, such as a matrix's inverse.
pub fn is_own(name: &str) -> bool {
    name.starts_with(marks::OWN) || name.starts_with("_naga")
}
