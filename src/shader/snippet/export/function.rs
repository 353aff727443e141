//! A shape as a function in a shading language, with the built-in functions that it calls.

use naga::back::{glsl, hlsl, wgsl};
use naga::compact::{KeepUnused, compact};
use naga::{Module, ShaderStage};

use super::Language;
use crate::diagnostic::Diagnostic;
use crate::effect::Snippet;
use crate::shader::snippet::print::{self, Purpose, Uses, user_name};
use crate::shader::snippet::translator::{read_wgsl, refusal, validate};
use crate::shader::snippet::{LIBRARY, SNIPPET_LIBRARY, Variable};
use crate::tree::Program;

const HOST: &str = include_str!("../../../../shaders/snippet_export.wgsl");
const NAME: &str = "ribbon_shape";

pub fn definition(
    program: &Program,
    variables: &[Variable],
    uses: &Uses,
    snippet: &Snippet,
    purpose: &str,
    language: Language,
) -> Result<String, Diagnostic> {
    // `rand()` is steady for a particle, so the function must be told which one it is.
    let is_taken = |(index, variable): &(usize, &Variable)| {
        *index < 2 || uses.reads.contains(&variable.name) || uses.is_random && variable.name == "id"
    };
    let taken: Vec<&Variable> = variables.iter().enumerate().filter(is_taken).map(|(_, variable)| variable).collect();
    let (wgsl, _) = print::wgsl(program, variables, NAME, Purpose::Export(&taken));
    let zeros: Vec<_> = taken.iter().map(|variable| format!("{}()", variable.ty.wgsl())).collect();
    // Compaction keeps what an entry point reaches, and constants that have names.
    let entry = format!("@fragment fn main() {{ _ = {NAME}({}); }}", zeros.join(", "));
    let mut module = read_wgsl(&[LIBRARY, SNIPPET_LIBRARY, HOST, &wgsl, &entry].concat())?;
    module.constants.iter_mut().for_each(|(_, constant)| constant.name = None);
    compact(&mut module, KeepUnused::No);
    restore_names(&mut module, &taken.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>());
    Ok(format!("{}\n{}\n", heading(snippet, purpose), write(module, language)?.trim()))
}

/// Quotes the snippet in plain ASCII, so that nothing in it can end the comment.
fn heading(snippet: &Snippet, purpose: &str) -> String {
    let quote = |line: &str| {
        let plain = line.replace(|character: char| !character.is_ascii_graphic() || character == '\\', " ");
        format!("//     {}\n", plain.trim())
    };
    let quoted: String = snippet.code.trim().lines().map(quote).collect();
    let inputs = "p is 0 at the head and 1 at the tail; t is in seconds.";
    format!("// `{NAME}` {purpose}. {inputs}\n// Sparkloom wrote it from:\n{quoted}")
}

/// Gives the user's names back. Those at the top level get a prefix, to keep clear of the shader that they join.
fn restore_names(module: &mut Module, inputs: &[&str]) {
    let restore = |name: &mut Option<String>, dress: &dyn Fn(&str) -> String| {
        if let Some(name) = name {
            *name = dress(
                user_name(name)
                    .or(name.strip_prefix("library_"))
                    .or(name.strip_prefix("ribbon_shape_"))
                    .unwrap_or(name),
            );
        }
    };
    module
        .global_variables
        .iter_mut()
        .for_each(|(_, global)| restore(&mut global.name, &|name| format!("shape_{name}")));
    for (_, function) in module.functions.iter_mut() {
        let is_shape = function.name.as_deref() == Some(NAME);
        restore(&mut function.name, &|name| if is_shape { NAME.into() } else { format!("shape_{name}") });
        // The writers keep names apart across functions, and the shape's inputs come last.
        let local = |name: &str| if !is_shape && inputs.contains(&name) { format!("own_{name}") } else { name.into() };
        function.arguments.iter_mut().for_each(|argument| restore(&mut argument.name, &local));
        function.local_variables.iter_mut().for_each(|(_, variable)| restore(&mut variable.name, &local));
        function.named_expressions.retain(|_, name| user_name(name).is_some());
        function.named_expressions.values_mut().for_each(|name| *name = local(user_name(name).unwrap_or(name)));
    }
}

fn write(mut module: Module, language: Language) -> Result<String, Diagnostic> {
    let mut code = String::new();
    if language == Language::Glsl {
        let options =
            glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
        let stage =
            glsl::PipelineOptions { shader_stage: ShaderStage::Fragment, entry_point: "main".into(), multiview: None };
        glsl::Writer::new(&mut code, &module, &validate(&module)?, &options, &stage, Default::default())
            .and_then(|mut writer| writer.write())
            .map_err(refusal)?;
        // This writer needs the entry point, and opens with lines that belong to the user's own shader.
        let is_heading = |line: &&str| line.starts_with("#version") || line.starts_with("precision ");
        let lines = code.split_inclusive('\n').take_while(|line| !line.starts_with("void main("));
        return Ok(lines.filter(|line| !is_heading(line)).collect());
    }
    module.entry_points.clear();
    if language == Language::Wgsl {
        return wgsl::write_string(&module, &validate(&module)?, wgsl::WriterFlags::empty()).map_err(refusal);
    }
    // Loops are capped and subscripts clamped already.
    let options = hlsl::Options { force_loop_bounding: false, restrict_indexing: false, ..Default::default() };
    hlsl::Writer::new(&mut code, &options, &Default::default())
        .write(&module, &validate(&module)?, None)
        .map_err(refusal)?;
    // Not every HLSL reader can cast 0 to an array, and GLSL leaves an array without a value undefined anyway.
    let declare = |line: &str| match line.split_once(" = (").filter(|_| line.ends_with("])0;")) {
        Some((declaration, _)) => format!("{declaration};\n"),
        None => format!("{line}\n"),
    };
    Ok(code.lines().map(declare).collect())
}
