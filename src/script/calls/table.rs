//! The calls that are not rows of the property table. The binding, the reference and the hints all read this.

use super::Kind::{self, *};
use super::{Constructor, Handle, Method, Special, constructors as new, methods as on, param};
use crate::effect::{NodeKind, Prop, Role, Trigger};

macro_rules! calls {
    ($($name:ident $parameters:literal $kinds:expr, $run:expr, $help:literal;)+) => {
        &[$(Special { name: stringify!($name), parameters: $parameters, kinds: &$kinds, help: $help, run: $run }),+]
    };
}

const SPAWNING: [Kind; 2] = [Emitter, Spawner];

pub static CONSTRUCTORS: &[Constructor] = calls! {
    emitter "name" [Emitter], |draft, call| new::emitter(draft, call, Emitter, Role::Emitter),
        "A source of particles.";
    ribbon "name" [Ribbon], |draft, call| new::emitter(draft, call, Ribbon, Role::Ribbon),
        "A ribbon that stands alone: along `ribbon_path`, behind a node, or between two points.";
    spawner "name" [Spawner], |draft, call| new::emitter(draft, call, Spawner, Role::Spawner),
        "Draws nothing. Each of its births is an event of its name, with the payload that started it.";
    node "name" [Node], |draft, call| new::node(draft, call, Node, NodeKind::Plain),
        "A place that other things attach to, come from or aim at. The node `mouse` is built in.";
    mesh "name, shape" [Mesh], new::mesh,
        "A node with a shape: `plane` (1 m, in xz), `cube` (1 m), `sphere` (1 m across), `torus`, or a glTF, GLB or OBJ file.";
    light "name" [Light], |draft, call| new::node(draft, call, Light, NodeKind::Light),
        "A point light, which is a node too.";
    label "text" [Label], new::label,
        "Text that faces the camera. Its `size` is the height of a line, 0.3 m if not given.";
    camera "" [Camera], |_, _| Ok(Handle { kind: Camera, index: 0 }.into()),
        "The camera.";
    scene "" [Scene], |_, _| Ok(Handle { kind: Scene, index: 0 }.into()),
        "The background, light, fog and clock.";
    send "event" [Send], new::send,
        "Sends an event: at times, on keys or clicks, and by a button in the window.";
    image "name, file" [], new::image,
        "Names a picture, for `texture` and for `sample` in snippets.";
    glsl "file" [], new::glsl,
        "Lends a GLSL file's functions and constants to snippets.";
    param "name, value, range?, options?" [], param::declare,
        "Gives its value, adds a slider, colour picker or tick box, and is a name in snippets. Options: `#{ step, label, unit }`.";
};

pub static METHODS: &[Method] = calls! {
    at "place" [Emitter, Ribbon, Mesh, Label, Node, Light], |draft, call| on::set(draft, Prop::NodePosition, &call.arguments[0]),
        "Places the whole thing. It takes a vector or a track.";
    at "place" [Camera], |draft, call| on::set(draft, Prop::CameraPosition, &call.arguments[0]),
        "The same as `position`.";
    aframe "attributes" [Emitter], on::aframe,
        "Applies an attribute string of A-Frame's `sprite-particles`.";
    burst "count, every_seconds?" SPAWNING, on::burst,
        "Makes this many at once, in place of the default rate: one time, or again and again.";
    start_on "event" SPAWNING, |draft, call| on::listen(draft, call, |it| &mut it.start_on),
        "Sets its clock to 0 and keeps the event's payload. `OnPlay` if not given.";
    stop_on "event" SPAWNING, |draft, call| on::listen(draft, call, |it| &mut it.stop_on),
        "Ends births, not lives. `OnStop` if not given.";
    spawn_on "event" SPAWNING, |draft, call| on::listen(draft, call, |it| &mut it.spawn_on),
        "Makes the event's count of particles for every such event, at its position, and none otherwise.";
    cone "half_angle, speed" [Emitter], |draft, call| on::set_each(draft, call, &[Prop::ConeAngle, Prop::ConeSpeed]),
        "Adds a velocity in a random direction within a cone about +y.";
    inherit "values" [Emitter], on::inherit,
        "Takes values from the event: `[\"position\", \"velocity\", \"color\", \"size\"]`, or fractions, as in `#{ velocity: 0.3 }`. Velocity adds; colour and size multiply.";
    attribute "name, value" [Emitter], on::attribute,
        "Gives each particle a number, vector or colour of your own, set at birth. Snippets and `update` use it by name.";
    force "force" [Emitter], on::force,
        "Adds a built-in force, or a snippet that gives one.";
    collide "surface" [Emitter], on::collide,
        "Bounces off a `mesh` that is a built-in plane, cube or sphere, or off a snippet's signed distance.";
    pin "id, point" [Emitter], on::pin,
        "Holds one particle at a point or a node.";
    update "statements, cpu?" [Emitter], on::update,
        "Runs after each step: a snippet of statements, or a closure `|p, dt| …` or `|p, dt, t| …`. A closure runs on the GPU if it can, unless `\"cpu\"` follows it.";
    on_birth "event, count?" [Emitter], |draft, call| on::emit_event(draft, &call.arguments, Trigger::Birth),
        "Each particle raises an event when it is born.";
    on_death "event, count?" [Emitter], |draft, call| on::emit_event(draft, &call.arguments, Trigger::Death),
        "Each particle raises an event when it ends.";
    on_collision "event, count?" [Emitter], |draft, call| on::emit_event(draft, &call.arguments, Trigger::Collision),
        "Each particle raises an event when it hits something.";
    on_interval "seconds, event, count?" [Emitter], on::interval,
        "Each particle raises an event again and again as it ages.";
    on_condition "condition, event, count?" [Emitter], on::condition,
        "Each particle raises an event whenever a snippet turns from false to true.";
    output "kind" [Emitter, Ribbon], on::output,
        "Adds a way of drawing: `quad`, `mesh`, `sphere`, `cube`, `point`, `line`, `ribbon`, `ribbon3d`, `tube` or `strip`. Look setters after it are its own; those before the first are shared.";
    follow "node, second_node?" [Ribbon], on::follow,
        "Trails a node for `trail_life_time`, or sweeps between two, like a sword.";
    follow "path, seconds?" [Node, Mesh, Light], on::follow_path,
        "Goes along a `spline` or an `svg_path` in this time, again and again. Its speed is 1 m/s if no time is given.";
    ribbon_trim "from, to" [Emitter, Ribbon], |draft, call| on::set_each(draft, call, &[Prop::RibbonFrom, Prop::RibbonTo]),
        "Shows only this span of `p`. With a snippet of `t` for an end, it draws a stroke on.";
    between "from, to" [Ribbon], on::between,
        "Spans two points or nodes.";
    fog "color, reach" [Scene], on::fog,
        "Fog over a range of distances, `near..far`, or of a density.";
    light "direction, color?" [Scene], on::light,
        "The direction towards the light, its colour, or both.";
    at "seconds" [Send], on::at,
        "Sends at a time, or at each of a list of times.";
    every "seconds" [Send], on::every,
        "Sends again and again, from each `at`, or from 0.";
    on_key "key" [Send], on::key,
        "Sends when a key is pressed: `\"L\"`, `\"1\"`, `\"Space\"`, `\"Up\"`.";
    on_click "" [Send], |draft, _| on::click(draft),
        "Sends on a click, with its place on the mouse plane as the position.";
    count "count" [Send], on::count,
        "The particles that `spawn_on` makes for each event. 1 if not given.";
    payload "values" [Send], on::payload,
        "What the event carries: `#{ position, velocity, color, size, age, life }`, and values under names of your own.";
};
