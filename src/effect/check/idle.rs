//! Settings that are valid but change nothing, because what they act on is not there.

use crate::diagnostic::Span;
use crate::effect::grammar::listed;
use crate::effect::*;

pub struct Idle {
    pub name: &'static str,
    pub span: Span,
    /// The end of a sentence that starts "`name` does nothing".
    pub reason: String,
    pub hint: String,
}

type Why = (&'static str, &'static str);

pub fn idle_settings(emitter: &Emitter) -> Vec<Idle> {
    let idle = |name, span: &Span, (reason, hint): Why| Idle {
        name,
        span: span.clone(),
        reason: reason.into(),
        hint: hint.into(),
    };
    let mut found = Vec::new();
    for (prop, setting) in &emitter.props.0 {
        found.extend(idle_in_emitter(emitter, *prop).map(|why| idle(prop.row().name, &setting.span, why)));
    }
    if let (Some(burst), false) = (&emitter.burst, emitter.spawn_on.is_empty()) {
        found.push(idle("burst", &burst.span, BORN_OF_EVENTS));
    }
    if emitter.inherit != Inherit::default() && emitter.spawn_on.is_empty() && emitter.start_on.is_empty() {
        found.push(idle("inherit", &emitter.name.span, ("without an event", "add `spawn_on(\"event\")`")));
    }
    for emission in emitter.emissions.iter().filter(|emission| matches!(emission.trigger, Trigger::Collision)) {
        found.extend((!collides(emitter)).then(|| idle("on_collision", &emission.event.span, NO_COLLIDER)));
    }
    // A shared setting is in every output, with one span. It is idle only if all of them say so.
    for output in &emitter.outputs {
        for (&prop, Setting { span, .. }) in &output.props.0 {
            // `orient` with a vector sets the axis too. It is one setting, and acts wherever the axis does.
            let is_axis_of_orient = output.props.span(Prop::Axis) == output.props.span(Prop::Orient);
            let name = match prop {
                Prop::Orient if is_axis_of_orient => continue,
                Prop::Axis if is_axis_of_orient => Prop::Orient.row().name,
                _ => prop.row().name,
            };
            let Some((reason, hint)) = idle_in_output(emitter, output, prop) else { continue };
            let mut sharers =
                emitter.outputs.iter().filter(|other| other.props.span(prop).is_some_and(|it| it.range == span.range));
            if sharers.all(|other| idle_in_output(emitter, other, prop).is_some()) {
                found.push(Idle { name, span: span.clone(), reason, hint });
            }
        }
    }
    found.sort_by_key(|idle| (idle.span.range.start, idle.name));
    found.dedup_by_key(|idle| (idle.span.range.start, idle.name));
    found
}

const BORN_OF_EVENTS: Why = ("beside `spawn_on`", "give the event a count, or use `start_on` in place of `spawn_on`");
const NO_COLLIDER: Why = ("without a collider", "add `collide(\"floor\")`, naming a mesh");

fn collides(emitter: &Emitter) -> bool {
    !emitter.colliders.is_empty() || emitter.props.has(Prop::CollideSelf)
}

fn idle_in_emitter(emitter: &Emitter, prop: Prop) -> Option<Why> {
    let props = &emitter.props;
    let weighs = props.has(Prop::CollideSelf) || !emitter.forces.is_empty();
    Some(match prop {
        Prop::SpawnRate | Prop::SpawnType if !emitter.spawn_on.is_empty() => BORN_OF_EVENTS,
        Prop::Mass if !weighs => ("without a force", "add one, such as `force(linear_drag(1))`"),
        Prop::Bounce | Prop::Friction | Prop::CollideRadius if !collides(emitter) => NO_COLLIDER,
        Prop::ModelFill if !props.has(Prop::Model) => ("without a model", "add `model(\"name\")`, naming a mesh"),
        Prop::Model if props.has(Prop::Source) => {
            ("beside `source`", "remove one of them, or use `attach` to move the emitter")
        }
        Prop::ConeAngle if !props.has(Prop::ConeSpeed) => ("without a speed", "write `cone(angle, speed)`"),
        Prop::Destination | Prop::DestinationOffset if !props.has(Prop::DestinationWeight) => {
            ("while `destination_weight` is 0", "add `destination_weight(1)`")
        }
        _ => return None,
    })
}

fn idle_in_output(emitter: &Emitter, output: &Output, prop: Prop) -> Option<(String, String)> {
    let users = prop.row().outputs;
    if users.contains(&output.kind) {
        return lacking(emitter, output, prop).map(|(reason, hint)| (reason.into(), hint.into()));
    }
    let hint = match (emitter.role, prop) {
        (_, Prop::Size | Prop::Scale | Prop::ParticleSize) if output.kind.is_ribbon() => "use `ribbon_width`".into(),
        (Role::Emitter, _) => format!(
            "remove it, or add `.output(\"{}\")`; it acts on {}",
            users[0].word(),
            listed(users.iter().map(|kind| kind.word()), "and")
        ),
        _ => "remove it".into(),
    };
    Some((format!("on a {} output", output.kind.word()), hint))
}

/// What a look setting needs, beyond the right kind of output, and does not have.
fn lacking(emitter: &Emitter, output: &Output, prop: Prop) -> Option<Why> {
    use Prop::*;
    let props = &output.props;
    let flipbook = matches!(output.uv_mode(), words::UvMode::Flipbook | words::UvMode::FlipbookBlend);
    let mapped = props.has_any(&[Texture, Shade]);
    let from_file = matches!(output.texture(), Some(TextureSource::File(_)));
    let trail_type = match props.word(TrailType) {
        words::TrailType::Particle => output.kind,
        words::TrailType::Ribbon => OutputKind::Ribbon,
        words::TrailType::Ribbon3d => OutputKind::Ribbon3d,
    };
    Some(match prop {
        TextureFrame if !from_file => ("without a texture file", "add `texture(\"sheet.png\")`"),
        TextureFrame if !flipbook => ("in this `uv_mode`", "write `uv_mode(\"flipbook\")`"),
        TextureCount | TextureLoop | RandomizeFrames | TexIndex if !flipbook || !props.has(TextureFrame) => {
            ("without a flipbook", "add `texture_frame([columns, rows])`, with `uv_mode(\"flipbook\")` or none")
        }
        TextureLoop | RandomizeFrames if props.has(TexIndex) => ("beside `tex_index`", "remove one of them"),
        UvMode if flipbook && !props.has(TextureFrame) => ("without cells", "add `texture_frame([columns, rows])`"),
        UvScale | UvBias if output.uv_mode() != words::UvMode::ScaleBias => {
            ("in this `uv_mode`", "write `uv_mode(\"scale_bias\")`")
        }
        UvScale | UvBias | RibbonUvMultiplier if !mapped => ("without a texture", "add `texture(…)` or `shade(…)`"),
        SoftParticles if output.is_opaque() => ("on an opaque output", "write `blending(\"normal\")`"),
        ParticleSize if props.has(Size) => ("beside `size`", "remove one of them; `scale` multiplies either"),
        VelocityScaleMinMax if !props.has(VelocityScale) => ("without `velocity_scale`", "add `velocity_scale(1)`"),
        ZTest if !props.flag(DepthTest) => ("with `depth_test(false)`", "remove one of them"),
        TrailType if trail_type != output.kind => (
            "beside `output`, or in an attribute string with no `trailInterval`",
            "write `.output(\"ribbon\")`, or add `trailInterval: 0.1`",
        ),
        TrailInterval | TrailLifeTime
            if emitter.role == Role::Ribbon && !matches!(emitter.course, Course::Follow(..)) =>
        {
            ("on a ribbon that follows nothing", "add `follow(\"node\")`, or use `ribbon_segments`")
        }
        RibbonClosed if !emitter.lies_along_path() => ("but on a lone ribbon along a path", "remove it"),
        RibbonJoin | RibbonCap if output.faces_camera() && !emitter.is_stroked(output) => {
            ("on a ribbon that is twisted, swept between two nodes, or held by a nib", "remove one of them")
        }
        RibbonNib if emitter.is_swept() => ("on a ribbon that is swept between two nodes", "remove one of them"),
        TrailInterval if output.kind.is_ribbon() && props.has(RibbonSegments) => {
            ("beside `ribbon_segments`", "remove one of them")
        }
        TrailLifeTime if emitter.trail(output).is_none() => {
            ("without a trail", "add `trail_interval(0.05)`, or `.output(\"ribbon\")`")
        }
        _ => return None,
    })
}
