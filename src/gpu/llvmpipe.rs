//! Work-rounds for two habits of Mesa's software driver. No other driver's shaders see any of this.
//!
//! It reads a uniform once for each component, unless the read is outside all branches. And it may compile a shader again at
//! every use, with the uniforms that its branches test written in, unless they seem to vary. So every entry point starts
//! by copying its uniforms into private variables, in a way that depends on a condition which is never true.

use naga::{Binding, BuiltIn, Expression, Function, FunctionArgument, Module, ShaderStage, Span, Statement, TypeInner};

use crate::passes::binding::{Slot, SlotKind};
use crate::passes::{AnyPass, PassKind, Shader};

/// Mesa 22 may crash while it writes the uniforms into a kernel that has three or more buffers of them. Such a kernel gets
/// the work-rounds even on a forced GPU path.
pub fn may_crash_on(pass: &AnyPass) -> bool {
    let is_uniform = |slot: &&Slot| matches!(slot.kind, SlotKind::Uniform(_) | SlotKind::UniformRows(_));
    matches!(pass.kind, PassKind::Compute) && pass.shader.slots().iter().filter(is_uniform).count() >= 3
}

/// The shader's text, with the functions that [`copy_uniforms_first`] calls.
pub fn wgsl(shader: &Shader) -> String {
    let mut text = String::from("var<private> never: bool;\n");
    let (mut copies, mut blanks) = (String::new(), String::new());
    for (index, slot) in shader.slots().iter().enumerate() {
        let name = &slot.name;
        match slot.kind {
            SlotKind::Uniform(layout) => {
                let layout = layout();
                text += &slot.variable(index, &format!("bound_{name}"));
                text += &format!("{}var<private> {name}: {};\n", layout.declaration(), layout.name);
                copies += &format!("{name} = bound_{name}; ");
                blanks += &format!("{name} = {}(); ", layout.name);
            }
            SlotKind::UniformRows(_) => {
                text += &slot.variable(index, name);
                text +=
                    &format!("fn {name}_row(row: u32) -> vec4f {{ return select({name}[row], vec4f(), never); }}\n");
            }
            _ => text += &slot.wgsl(index),
        }
    }
    text += &format!(
        "fn copy_uniforms(impossible: bool) {{ never = impossible; {copies} if never {{ {blanks} }} }}
        fn start_kernel(invocation: vec3u) {{ copy_uniforms(invocation.z > 0u); }}
        fn start_vertex(index: u32) {{ copy_uniforms(index == 0xffffffffu); }}
        fn start_fragment(position: vec4f) {{ copy_uniforms(position.x < 0.0); }}\n"
    );
    shader.wgsl_with(&text)
}

/// Makes every entry point of a module from [`wgsl`] start with the copy.
pub fn copy_uniforms_first(module: &mut Module) {
    for entry in &mut module.entry_points {
        let (name, built_in) = match entry.stage {
            ShaderStage::Vertex => ("start_vertex", BuiltIn::VertexIndex),
            ShaderStage::Fragment => ("start_fragment", BuiltIn::Position { invariant: false }),
            _ => ("start_kernel", BuiltIn::GlobalInvocationId),
        };
        let is_start = |(_, function): &(_, &Function)| function.name.as_deref() == Some(name);
        let Some((start, declared)) = module.functions.iter().find(is_start) else { continue };
        let function = &mut entry.function;
        let binding = Some(Binding::BuiltIn(built_in));
        // The argument that has the built-in value, and the member of it, if it is a struct.
        let found = function.arguments.iter().enumerate().find_map(|(index, argument)| {
            match &module.types[argument.ty].inner {
                TypeInner::Struct { members, .. } => {
                    members.iter().position(|member| member.binding == binding).map(|member| (index, Some(member)))
                }
                _ => (argument.binding == binding).then_some((index, None)),
            }
        });
        let (index, member) = found.unwrap_or_else(|| {
            function.arguments.push(FunctionArgument { name: None, ty: declared.arguments[0].ty, binding });
            (function.arguments.len() - 1, None)
        });
        let mut opening = naga::Block::new();
        let mut value = function.expressions.append(Expression::FunctionArgument(index as u32), Span::UNDEFINED);
        if let Some(member) = member {
            let access = Expression::AccessIndex { base: value, index: member as u32 };
            value = function.expressions.append(access, Span::UNDEFINED);
            opening.push(Statement::Emit(naga::Range::new_from_bounds(value, value)), Span::UNDEFINED);
        }
        opening.push(Statement::Call { function: start, arguments: vec![value], result: None }, Span::UNDEFINED);
        function.body.splice(0..0, opening);
    }
}
