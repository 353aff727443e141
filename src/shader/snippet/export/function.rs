//! A shape as a function in a shading language, with the built-in functions that it calls.

use naga::back::{glsl, hlsl};
use naga::compact::{KeepUnused, compact};
use naga::{Module, ShaderStage};

use super::Language;
use crate::effect::Snippet;
use crate::shader::snippet::checked::CheckedSnippet;
use crate::shader::snippet::link::{self, NagaError};
use crate::shader::snippet::ty::Ty;
use crate::shader::snippet::{Access, LIBRARY, Variable, marks};

const HOST: &str = include_str!("../../../../shaders/snippet_export.wgsl");
const NAME: &str = "ribbon_shape";

pub fn definition(
    mut checked: CheckedSnippet,
    variables: &[Variable],
    snippet: &Snippet,
    language: Language,
) -> Result<String, NagaError> {
    // `rand()` is steady for a particle, so the function must be told which one it is.
    let is_random = checked.is_random;
    let is_taken = |(index, variable): &(usize, &Variable)| {
        let is_read = checked.uses.variables.contains_key(index) && matches!(variable.access, Access::Read(_));
        *index < 2 || is_read || is_random && variable.name == "id"
    };
    let taken: Vec<(usize, &Variable)> = variables.iter().enumerate().filter(is_taken).collect();
    let particle = marks::outer("particle");
    if let Some((id, _)) = taken.iter().find(|(_, variable)| is_random && variable.name == "id") {
        checked.body.glsl.insert_str(0, &format!("{particle} = {};\n", marks::variable(*id)));
    }
    let list = |item: &dyn Fn(usize, &Variable) -> String| {
        taken.iter().map(|(index, variable)| item(*index, variable)).collect::<Vec<_>>().join(", ")
    };
    let parameters = list(&|index, variable| format!("const {} {}", Ty::from(variable.ty), marks::variable(index)));
    let glsl = marks::replace_names(&marks::inline_numbers(&checked.glsl(&parameters)), |name| {
        let (_, variable) = taken.iter().find(|(index, _)| marks::variable(*index) == name)?;
        Some(marks::own("p", &variable.name))
    });
    let zeros = list(&|_, variable| format!("{}()", variable.ty.wgsl()));

    let code = link::guarded(|| {
        let wgsl = link::to_wgsl(&format!("float {particle};\n{glsl}"))?;
        let wgsl = marks::replace_names(&wgsl, |name| marks::inner(name).map(String::from));
        // Compaction keeps what an entry point reaches, and constants that have names.
        let entry = format!("@fragment fn main() {{ _ = {}({zeros}); }}", marks::ENTRY);
        let mut module = link::read_wgsl(&format!("{LIBRARY}{HOST}{wgsl}{entry}"))?;
        module.constants.iter_mut().for_each(|(_, constant)| constant.name = None);
        compact(&mut module, KeepUnused::No);
        restore_names(&mut module, &taken.iter().map(|(_, variable)| variable.name.as_str()).collect::<Vec<_>>());
        write(module, language)
    })?;
    Ok(format!("{}\n{}\n", heading(snippet), code.trim()))
}

/// Quotes the snippet in plain ASCII, so that nothing in it can end the comment.
fn heading(snippet: &Snippet) -> String {
    let quote = |line: &str| {
        let plain = line.replace(|character: char| !character.is_ascii_graphic() || character == '\\', " ");
        format!("//     {}\n", plain.trim())
    };
    let quoted: String = snippet.code.trim().lines().map(quote).collect();
    let purpose = "is a factor on a ribbon's width. p is 0 at the head and 1 at the tail; t is in seconds.";
    format!("// `{NAME}` {purpose}\n// Sparkloom wrote it from:\n{quoted}")
}

/// Gives the user's names back. Those at the top level get a prefix, to keep clear of the shader that they join.
fn restore_names(module: &mut Module, inputs: &[&str]) {
    let restore = |name: &mut Option<String>, dress: &dyn Fn(&str) -> String| {
        if let Some(name) = name {
            let bare = marks::disown(name).or(name.strip_prefix("library_")).unwrap_or(name);
            // Each writer numbers namesakes anew.
            let is_count = |count: &str| count.bytes().all(|byte| byte.is_ascii_digit());
            *name = dress(bare.rsplit_once('_').filter(|(_, count)| is_count(count)).map_or(bare, |(stem, _)| stem));
        }
    };
    module
        .global_variables
        .iter_mut()
        .for_each(|(_, global)| restore(&mut global.name, &|name| format!("shape_{name}")));
    for (_, function) in module.functions.iter_mut() {
        let is_shape = function.name.as_deref() == Some(marks::ENTRY);
        restore(&mut function.name, &|name| if is_shape { NAME.into() } else { format!("shape_{name}") });
        // The writers keep names apart across functions, and the shape's inputs come last.
        let local = |name: &str| if !is_shape && inputs.contains(&name) { format!("own_{name}") } else { name.into() };
        function.arguments.iter_mut().for_each(|argument| restore(&mut argument.name, &local));
        function.local_variables.iter_mut().for_each(|(_, variable)| restore(&mut variable.name, &local));
        function.named_expressions.retain(|_, name| !name.starts_with("_e"));
    }
}

fn write(mut module: Module, language: Language) -> Result<String, NagaError> {
    let mut code = String::new();
    if language == Language::Glsl {
        let options =
            glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
        let stage =
            glsl::PipelineOptions { shader_stage: ShaderStage::Fragment, entry_point: "main".into(), multiview: None };
        glsl::Writer::new(&mut code, &module, &link::validate(&module)?, &options, &stage, Default::default())?
            .write()?;
        // This writer needs the entry point, and opens with lines that belong to the user's own shader.
        let is_heading = |line: &&str| line.starts_with("#version") || line.starts_with("precision ");
        let lines = code.split_inclusive('\n').take_while(|line| !line.starts_with("void main("));
        return Ok(lines.filter(|line| !is_heading(line)).collect());
    }
    module.entry_points.clear();
    if language == Language::Wgsl {
        return link::write_wgsl(&module);
    }
    // Loops are capped and subscripts clamped already.
    let options = hlsl::Options { force_loop_bounding: false, restrict_indexing: false, ..Default::default() };
    hlsl::Writer::new(&mut code, &options, &Default::default()).write(&module, &link::validate(&module)?, None)?;
    // Not every HLSL reader can cast 0 to an array, and GLSL leaves an array without a value undefined anyway.
    let declare = |line: &str| match line.split_once(" = (").filter(|_| line.ends_with("])0;")) {
        Some((declaration, _)) => format!("{declaration};\n"),
        None => format!("{line}\n"),
    };
    Ok(code.lines().map(declare).collect())
}
