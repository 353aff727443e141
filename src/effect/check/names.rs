//! Names of nodes and meshes resolve, nodes do not carry each other, and new names are free in snippets.

use crate::diagnostic::Diagnostic;
use crate::effect::grammar::{listed, looks_like_code, quoted};
use crate::effect::*;
use crate::limits;

const SNIPPET_NAMES: &str = "p t age life id position velocity event other node_position dt uv normal color sample \
    PI TAU rand noise curl hsv size opacity angles spin alive";

const GLSL_NAMES: &str = "break case const continue default discard do else false for highp if in inout lowp mediump \
    out precision return struct switch true uniform void while bool float int uint double vec2 vec3 vec4 ivec2 ivec3 \
    ivec4 bvec2 bvec3 bvec4 uvec2 uvec3 uvec4 mat2 mat3 mat4 abs acos all any asin atan ceil clamp cos cosh cross \
    degrees distance dot exp exp2 floor fract inverse inversesqrt length log log2 max min mix mod normalize not pow \
    radians reflect refract round sign sin sinh smoothstep sqrt step tan tanh transpose trunc";

/// Refuses a name for a parameter or an attribute that snippets could not use.
pub fn free_name(Named { name, span }: &Named) -> Result<(), Diagnostic> {
    let among = |names: &str| names.split_whitespace().any(|known| known == name);
    let plain: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let error = if plain != *name || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        let words: Vec<_> = plain.trim_start_matches(|c: char| !c.is_alphabetic()).split_terminator('_').collect();
        let example = if words.is_empty() { "amount".into() } else { words.join("_") };
        Diagnostic::error(format!("{} cannot be a name in snippets", quoted(name)))
            .hint(format!("start with a letter and use only a to z, digits and `_`, as in {}", quoted(&example)))
    } else if among(SNIPPET_NAMES) || among(GLSL_NAMES) || name.starts_with("gl_") {
        Diagnostic::error(format!("`{name}` already has a meaning in snippets"))
            .hint(format!("choose another name, such as `my_{name}`"))
    } else {
        return Ok(());
    };
    Err(error.at(span))
}

pub(super) fn check(effect: &Effect, found: &mut Vec<Diagnostic>) {
    let mut errors = Vec::new();
    let attached = effect.nodes.iter().filter_map(|node| node.props.name(Prop::Attach));
    let unknown =
        attached.chain(effect.emitters.iter().flat_map(named_nodes)).filter(|it| effect.node(&it.name).is_none());
    errors.extend(unknown.take(limits::DIAGNOSTICS).map(|name| unknown_node(effect, name)));
    for emitter in &effect.emitters {
        if errors.len() < limits::DIAGNOSTICS {
            errors.extend(emitter.props.name(Prop::Model).and_then(|model| mesh(effect, model).err()));
            errors.extend(emitter.colliders.iter().filter_map(|it| collider(effect, it).err()));
        }
        for Attribute { name, .. } in &emitter.attributes {
            if effect.params.iter().any(|param| param.name.name == name.name) {
                let clash = Diagnostic::error(format!("`{}` is already the name of a parameter", name.name));
                errors.push(clash.at(&name.span).hint("rename one of the two"));
            }
        }
    }
    errors.extend((0..effect.nodes.len()).find_map(|node| ancestry(effect, node).err()));
    if let Some(light) = effect.nodes.iter().filter(|node| node.kind == NodeKind::Light).nth(limits::POINT_LIGHTS) {
        let many = Diagnostic::error(format!("a scene has at most {} point lights", limits::POINT_LIGHTS));
        errors.push(many.at(&light.name.span).hint("remove some"));
    }
    found.append(&mut errors);
}

fn named_nodes(emitter: &Emitter) -> Vec<&Named> {
    let mut names: Vec<_> = [Prop::Source, Prop::Destination].iter().filter_map(|it| emitter.props.name(*it)).collect();
    names.extend(emitter.outputs.iter().filter_map(|output| output.props.name(Prop::Target)));
    let mut points: Vec<_> = emitter.pins.iter().map(|pin| &pin.point).collect();
    for force in &emitter.forces {
        if let ForceLaw::Builtin { first, .. } = &force.law {
            points.push(first);
        }
    }
    match &emitter.course {
        Course::Path => {}
        Course::Follow(first, second) => names.extend([first].into_iter().chain(second)),
        Course::Between(first, second) => points.extend([first, second]),
    }
    names.extend(points.into_iter().filter_map(|point| match point {
        Point::Node(name) => Some(name),
        Point::Fixed(_) => None,
    }));
    names
}

fn unknown_node(effect: &Effect, Named { name, span }: &Named) -> Diagnostic {
    let known = effect.nodes.iter().map(|node| node.name.name.as_str()).filter(|name| effect.node(name).is_some());
    Diagnostic::error(format!("there is no node named {}", quoted(name)))
        .at(span)
        .hint(format!("declare it: {}", quoted(&format!("node(\"{name}\").position([0, 1, 0]);"))))
        .suggest(name, known)
}

fn mesh<'a>(effect: &'a Effect, Named { name, span }: &Named) -> Result<&'a Emitter, Diagnostic> {
    effect.mesh(name).ok_or_else(|| {
        let meshes = effect.emitters.iter().filter(|it| it.role == Role::Mesh).map(|it| it.name.name.as_str());
        let hint = if looks_like_code(name) {
            "a snippet starts with `=`".into()
        } else {
            format!("declare it: {}", quoted(&format!("mesh(\"{name}\", \"cube\");")))
        };
        Diagnostic::error(format!("there is no mesh named {}", quoted(name))).at(span).hint(hint).suggest(name, meshes)
    })
}

fn collider(effect: &Effect, collider: &Collider) -> Result<(), Diagnostic> {
    let Collider::Mesh(name) = collider else { return Ok(()) };
    match mesh(effect, name)?.outputs.first().and_then(Output::mesh) {
        Some(MeshSource::Builtin(BuiltinShape::Torus) | MeshSource::File(_)) => {
            Err(Diagnostic::error(format!("{} is not a built-in plane, cube or sphere", quoted(&name.name)))
                .at(&name.span)
                .hint("collide with one of those, made `.visible(false)`, or with a distance: `collide(\"=…\")`"))
        }
        _ => Ok(()),
    }
}

fn ancestry(effect: &Effect, start: usize) -> Result<(), Diagnostic> {
    let parent = |node: &usize| effect.node_in(&effect.nodes[*node].props, Prop::Attach);
    let Some(span) = effect.nodes[start].props.span(Prop::Attach) else { return Ok(()) };
    let line: Vec<_> = std::iter::successors(parent(&start), parent).take(limits::NODE_DEPTH + 1).collect();
    if let Some(end) = line.iter().position(|node| *node == start) {
        let name = |node: &usize| effect.nodes[*node].name.name.as_str();
        let through =
            if end == 0 { String::new() } else { format!(" through {}", listed(line[..end].iter().map(name), "and")) };
        Err(Diagnostic::error(format!("{} is attached to itself{through}", quoted(name(&start))))
            .at(span)
            .hint("remove one `attach`, to break the cycle"))
    } else if line.len() > limits::NODE_DEPTH && !line[..limits::NODE_DEPTH].contains(&line[limits::NODE_DEPTH]) {
        Err(Diagnostic::error(format!("nodes are attached more than {} deep", limits::NODE_DEPTH))
            .at(span)
            .hint("attach this one nearer to the root"))
    } else {
        Ok(())
    }
}
