/// Sparkloom's functions. This file is generated from the tables that bind them.
module static;

/// A source of particles.
fn emitter(name: ?) -> Handle;

/// A ribbon that stands alone: along `ribbon_path`, behind a node, or between two points.
fn ribbon(name: ?) -> Handle;

/// Draws nothing. Each of its births is an event of its name, with the payload that started it.
fn spawner(name: ?) -> Handle;

/// A place that other things attach to, come from or aim at. The node `mouse` is built in.
fn node(name: ?) -> Handle;

/// A node with a shape: `plane` (1 m, in xz), `cube` (1 m), `sphere` (1 m across), `torus`, or a glTF, GLB or OBJ file.
fn mesh(name: ?, shape: ?) -> Handle;

/// A point light, which is a node too.
fn light(name: ?) -> Handle;

/// Text that faces the camera. Its `size` is the height of a line, 0.3 m if not given.
fn label(text: ?) -> Handle;

/// The camera.
fn camera() -> Handle;

/// The background, light, fog and clock.
fn scene() -> Handle;

/// Sends an event: at times, on keys or clicks, and by a button in the window.
fn send(event: ?) -> Handle;

/// Names a picture, for `texture` and for `sample` in snippets.
fn image(name: ?, file: ?) -> ?;

/// Lends a GLSL file's functions and constants to snippets.
fn glsl(file: ?) -> ?;

/// Gives its value, adds a slider, colour picker or tick box, and is a name in snippets. Options: `#{ step, label, unit }`.
fn param(name: ?, value: ?) -> ?;

/// Gives its value, adds a slider, colour picker or tick box, and is a name in snippets. Options: `#{ step, label, unit }`.
fn param(name: ?, value: ?, range: ?) -> ?;

/// Gives its value, adds a slider, colour picker or tick box, and is a name in snippets. Options: `#{ step, label, unit }`.
fn param(name: ?, value: ?, range: ?, options: ?) -> ?;

/// A vector, with arithmetic and `.x`, `.y` and `.z`. It also takes one number, or a list.
fn vec3(x: ?, y: ?, z: ?) -> ?;

/// A colour from sRGB values, 0 to 1 or more. It has `*` and `.r`, `.g`, `.b` and `.a`. It also takes a CSS colour.
fn rgb(red: ?, green: ?, blue: ?) -> ?;

/// A colour from sRGB values, 0 to 1 or more. It has `*` and `.r`, `.g`, `.b` and `.a`. It also takes a CSS colour.
fn rgb(red: ?, green: ?, blue: ?, alpha: ?) -> ?;

/// A colour. The hue is in degrees, and the others are from 0 to 1.
fn hsl(hue: ?, saturation: ?, lightness: ?) -> ?;

/// A colour. The hue is in degrees, and the others are from 0 to 1.
fn hsl(hue: ?, saturation: ?, lightness: ?, alpha: ?) -> ?;

/// Each particle gets one of a list of values or ranges.
fn one_of(items: ?) -> ?;

/// Keys over life at given fractions: `[[0, 0], [0.1, 1], [1, 0]]`.
fn keys(pairs: ?) -> ?;

/// The same keys, joined by a smooth curve that does not overshoot: `smooth([0, 1, 0.2])`, or `smooth(keys(…))`.
fn smooth(keys: ?) -> ?;

/// A smooth path through a list of points, for `ribbon_path`, `model` or a node's `follow`.
fn spline(points: ?) -> ?;

/// The lines of a `.svg` file, or of a path's text, as a path: centred, upright and this many metres high.
fn svg_path(text_or_file: ?) -> ?;

/// The lines of a `.svg` file, or of a path's text, as a path: centred, upright and this many metres high.
fn svg_path(text_or_file: ?, height: ?) -> ?;

/// The point at a fraction of a path's length.
fn point_at(path: ?, p: ?) -> ?;

/// A number from 0 to 1, or a value in a range. It is fresh on each call, and the same on every run.
fn rand() -> ?;

/// A number from 0 to 1, or a value in a range. It is fresh on each call, and the same on every run.
fn rand(range: ?) -> ?;

/// Part of the way between two numbers, vectors or colours.
fn mix(from: ?, to: ?, fraction: ?) -> ?;

/// Part of the way between two numbers, vectors or colours.
fn lerp(from: ?, to: ?, fraction: ?) -> ?;

/// A vector's length.
fn length(vector: ?) -> ?;

/// The vector of length 1 in the same direction, or zero.
fn normalize(vector: ?) -> ?;

/// Of two vectors.
fn dot(a: ?, b: ?) -> ?;

/// Of two vectors.
fn cross(a: ?, b: ?) -> ?;

/// Of two vectors.
fn distance(a: ?, b: ?) -> ?;

/// Trigonometry, in radians.
fn sin(radians: ?) -> ?;

/// Trigonometry, in radians.
fn cos(radians: ?) -> ?;

/// Trigonometry, in radians.
fn tan(radians: ?) -> ?;

/// Inverse and hyperbolic trigonometry, in radians.
fn asin(x: ?) -> ?;

/// Inverse and hyperbolic trigonometry, in radians.
fn acos(x: ?) -> ?;

/// Inverse and hyperbolic trigonometry, in radians.
fn atan(x: ?) -> ?;

/// Inverse and hyperbolic trigonometry, in radians.
fn sinh(x: ?) -> ?;

/// Inverse and hyperbolic trigonometry, in radians.
fn cosh(x: ?) -> ?;

/// Inverse and hyperbolic trigonometry, in radians.
fn tanh(x: ?) -> ?;

/// The angle of a point, in radians.
fn atan2(y: ?, x: ?) -> ?;

/// Converts an angle to this unit.
fn radians(angle: ?) -> ?;

/// Converts an angle to this unit.
fn degrees(angle: ?) -> ?;

/// As in GLSL. `log` is the natural logarithm.
fn sqrt(x: ?) -> ?;

/// As in GLSL. `log` is the natural logarithm.
fn exp(x: ?) -> ?;

/// As in GLSL. `log` is the natural logarithm.
fn log(x: ?) -> ?;

/// As in GLSL. `log` is the natural logarithm.
fn abs(x: ?) -> ?;

/// As in GLSL. `log` is the natural logarithm.
fn sign(x: ?) -> ?;

/// As in GLSL. `log` is the natural logarithm.
fn fract(x: ?) -> ?;

/// A whole number, which can index a list.
fn floor(x: ?) -> ?;

/// A whole number, which can index a list.
fn ceil(x: ?) -> ?;

/// A whole number, which can index a list.
fn round(x: ?) -> ?;

/// Of two numbers. `mod` has the sign of `b`.
fn pow(a: ?, b: ?) -> ?;

/// Of two numbers. `mod` has the sign of `b`.
fn mod(a: ?, b: ?) -> ?;

/// Of two numbers. `mod` has the sign of `b`.
fn min(a: ?, b: ?) -> ?;

/// Of two numbers. `mod` has the sign of `b`.
fn max(a: ?, b: ?) -> ?;

/// Of two numbers. `mod` has the sign of `b`.
fn hypot(a: ?, b: ?) -> ?;

/// The exclusive or of two whole numbers' bits, or of two flags. For a power, write `a ** b`.
fn xor(a: ?, b: ?) -> ?;

/// The nearest number within two limits.
fn clamp(x: ?, least: ?, greatest: ?) -> ?;

/// 0 below the edge, and 1 from it on.
fn step(edge: ?, x: ?) -> ?;

/// 0 up to `from`, 1 from `to` on, and an S-curve between.
fn smoothstep(from: ?, to: ?, x: ?) -> ?;

/// Smooth noise from −1 to 1, as in snippets: of a number, a vector, or a list of up to four numbers.
fn noise(point: ?) -> ?;

/// From 0 to 1 along a cubic. For another curve add `_sine`, `_quad`, `_cubic`, `_quart`, `_quint`, `_expo`, `_circ`, `_back`, `_elastic` or `_bounce` to the name.
fn ease_in(x: ?) -> ?;

/// From 0 to 1 along a cubic. For another curve add `_sine`, `_quad`, `_cubic`, `_quart`, `_quint`, `_expo`, `_circ`, `_back`, `_elastic` or `_bounce` to the name.
fn ease_out(x: ?) -> ?;

/// From 0 to 1 along a cubic. For another curve add `_sine`, `_quad`, `_cubic`, `_quart`, `_quint`, `_expo`, `_circ`, `_back`, `_elastic` or `_bounce` to the name.
fn ease_in_out(x: ?) -> ?;

/// In a track, the seconds since a `send` or a `spawner` last sent the event, or −1 before the first.
fn since(event: ?) -> ?;

/// The numbers from `from` up to `to`, for a `for` loop with a step.
fn range(from: ?, to: ?, step: ?) -> ?;

/// Shows a value in the overlay and on standard error.
fn print(value: ?) -> ?;

/// Half a turn, in radians.
const PI: float;

/// A whole turn, in radians.
const TAU: float;

/// A `life_time` that never ends.
const FOREVER: float;

/// Places the whole thing. It takes a vector or a track.
fn at(handle: Handle, place: ?) -> Handle;

/// Applies an attribute string of A-Frame's `sprite-particles`.
fn aframe(handle: Handle, attributes: ?) -> Handle;

/// Makes this many at once, in place of the default rate: one time, or again and again.
fn burst(handle: Handle, count: ?) -> Handle;

/// Makes this many at once, in place of the default rate: one time, or again and again.
fn burst(handle: Handle, count: ?, every_seconds: ?) -> Handle;

/// Adds a velocity in a random direction within a cone about +y.
fn cone(handle: Handle, half_angle: ?, speed: ?) -> Handle;

/// Takes values from the event: `["position", "velocity", "color", "size"]`, or fractions, as in `#{ velocity: 0.3 }`. Velocity adds; colour and size multiply.
fn inherit(handle: Handle, values: ?) -> Handle;

/// Gives each particle a number, vector or colour of your own, set at birth. Snippets and `update` use it by name.
fn attribute(handle: Handle, name: ?, value: ?) -> Handle;

/// Adds a built-in force, or a snippet that gives one.
fn force(handle: Handle, force: ?) -> Handle;

/// Bounces off a `mesh` that is a built-in plane, cube or sphere, or off a snippet's signed distance.
fn collide(handle: Handle, surface: ?) -> Handle;

/// Holds one particle at a point or a node.
fn pin(handle: Handle, id: ?, point: ?) -> Handle;

/// Runs after each step: a snippet of statements, or a closure `|p, dt| …` or `|p, dt, t| …`. A closure runs on the GPU if it can, unless `"cpu"` follows it.
fn update(handle: Handle, statements: ?) -> Handle;

/// Runs after each step: a snippet of statements, or a closure `|p, dt| …` or `|p, dt, t| …`. A closure runs on the GPU if it can, unless `"cpu"` follows it.
fn update(handle: Handle, statements: ?, cpu: ?) -> Handle;

/// Adds a way of drawing: `quad`, `mesh`, `sphere`, `cube`, `point`, `line`, `ribbon`, `ribbon3d`, `tube` or `strip`. Look setters after it are its own; those before the first are shared.
fn output(handle: Handle, kind: ?) -> Handle;

/// Goes along a `spline` or an `svg_path` in this time, again and again. Its speed is 1 m/s if no time is given.
fn follow(handle: Handle, path: ?) -> Handle;

/// Goes along a `spline` or an `svg_path` in this time, again and again. Its speed is 1 m/s if no time is given.
fn follow(handle: Handle, path: ?, seconds: ?) -> Handle;

/// Shows only this span of `p`. With a snippet of `t` for an end, it draws a stroke on.
fn ribbon_trim(handle: Handle, from: ?, to: ?) -> Handle;

/// A steady stream, or bursts of a whole life's births at once.
///
/// Takes: `continuous` or `burst`.
fn spawn_type(handle: Handle, value: ?) -> Handle;

/// Births a second.
///
/// Takes: number; track (1/s).
fn spawn_rate(handle: Handle, value: ?) -> Handle;

/// The wait before the first birth.
///
/// Takes: number (s).
fn delay(handle: Handle, value: ?) -> Handle;

/// Births end after this long. Negative: never.
///
/// Takes: number (s).
fn duration(handle: Handle, value: ?) -> Handle;

/// Starts as if it had already run this long.
///
/// Takes: number (s).
fn emitter_time(handle: Handle, value: ?) -> Handle;

/// Births are skipped while this is false.
///
/// Takes: true or false; track.
fn enable(handle: Handle, value: ?) -> Handle;

/// How long a particle lives. `FOREVER` never ends.
///
/// Takes: number; random (s).
fn life_time(handle: Handle, value: ?) -> Handle;

/// The most particles alive at once. Births past it are dropped. Worked out if not given.
///
/// Takes: whole number.
fn capacity(handle: Handle, value: ?) -> Handle;

/// Picks the random values. It comes from the name if not given; `"random"` or a negative number differs on every start.
///
/// Takes: number.
fn seed(handle: Handle, value: ?) -> Handle;

/// Each slot of the pool repeats its particle.
///
/// Takes: true or false.
fn recycle(handle: Handle, value: ?) -> Handle;

/// Where a particle starts.
///
/// Takes: vector; at birth (m).
fn position(handle: Handle, value: ?) -> Handle;

/// Its velocity at birth.
///
/// Takes: vector; at birth (m/s).
fn velocity(handle: Handle, value: ?) -> Handle;

/// Its constant acceleration.
///
/// Takes: vector; at birth (m/s²).
fn acceleration(handle: Handle, value: ?) -> Handle;

/// The half-angle about +y within which `cone_speed` points. `cone(angle, speed)` sets both.
///
/// Takes: number; at birth (°).
fn cone_angle(handle: Handle, value: ?) -> Handle;

/// Speed in a random direction within the cone, added to `velocity`.
///
/// Takes: number; at birth (m/s).
fn cone_speed(handle: Handle, value: ?) -> Handle;

/// Where the random direction of the radial terms lies. `circle` is in the xy plane.
///
/// Takes: `circle`, `circlexy`, `circlexz` or `sphere`.
fn radial_type(handle: Handle, value: ?) -> Handle;

/// Start offset along the random direction.
///
/// Takes: number; at birth (m).
fn radial_position(handle: Handle, value: ?) -> Handle;

/// Speed along the random direction.
///
/// Takes: number; at birth (m/s).
fn radial_velocity(handle: Handle, value: ?) -> Handle;

/// Acceleration along the random direction.
///
/// Takes: number; at birth (m/s²).
fn radial_acceleration(handle: Handle, value: ?) -> Handle;

/// Births take this node's place and turn at that moment, and are then left behind.
///
/// Takes: node.
fn source(handle: Handle, value: ?) -> Handle;

/// With `world`, a particle keeps the place, rotation and scale that the emitter had at its birth.
///
/// Takes: `local` or `world`.
fn relative(handle: Handle, value: ?) -> Handle;

/// Births lie evenly on this mesh, at its scale but around the emitter; or along a `spline` or an `svg_path`.
///
/// Takes: node.
fn model(handle: Handle, value: ?) -> Handle;

/// The part of the model on which births lie.
///
/// Takes: `triangle`, `edge` or `vertex`.
fn model_fill(handle: Handle, value: ?) -> Handle;

/// A box around all that the emitter draws, for culling. Worked out where it can be.
///
/// Takes: vector range (m).
fn bounds(handle: Handle, value: ?) -> Handle;

/// Skips drawing while the bounds are out of view.
///
/// Takes: true or false.
fn frustum_culled(handle: Handle, value: ?) -> Handle;

/// The inspector shows the emitter's bounds and lets its particles be picked.
///
/// Takes: true or false.
fn editor_object(handle: Handle, value: ?) -> Handle;

/// Accepted for A-Frame strings. A paused scene always shows its particles.
///
/// Takes: true or false.
fn enable_in_editor(handle: Handle, value: ?) -> Handle;

/// `backward` plays each life from its end to its start.
///
/// Takes: `forward` or `backward`.
fn direction(handle: Handle, value: ?) -> Handle;

/// Turns the position about the emitter's z, x and y axes, in that order.
///
/// Takes: vector; at birth (°/s).
fn angular_velocity(handle: Handle, value: ?) -> Handle;

/// Growth of `angular_velocity`.
///
/// Takes: vector; at birth (°/s²).
fn angular_acceleration(handle: Handle, value: ?) -> Handle;

/// Orbits the emitter, about a random axis square to the start position.
///
/// Takes: number; at birth (°/s).
fn orbital_velocity(handle: Handle, value: ?) -> Handle;

/// Growth of `orbital_velocity`.
///
/// Takes: number; at birth (°/s²).
fn orbital_acceleration(handle: Handle, value: ?) -> Handle;

/// Slows motion over life: 0 not at all, 1 to rest at death. Clamped to that range.
///
/// Takes: number; at birth.
fn drag(handle: Handle, value: ?) -> Handle;

/// The node towards which `destination_weight` pulls.
///
/// Takes: node.
fn destination(handle: Handle, value: ?) -> Handle;

/// Added to the destination.
///
/// Takes: vector; at birth (m).
fn destination_offset(handle: Handle, value: ?) -> Handle;

/// The fraction of the way to the destination that is covered at death.
///
/// Takes: number; at birth.
fn destination_weight(handle: Handle, value: ?) -> Handle;

/// Added to the position. Trails follow it.
///
/// Takes: vector; over life (m).
fn offset(handle: Handle, value: ?) -> Handle;

/// A particle that leaves this box comes back on the far side.
///
/// Takes: vector range (m).
fn wrap(handle: Handle, value: ?) -> Handle;

/// Forces are divided by it; `gravity` and `acceleration` are not.
///
/// Takes: number; at birth (kg).
fn mass(handle: Handle, value: ?) -> Handle;

/// The fraction of its speed into a surface that a particle keeps.
///
/// Takes: number; at birth.
fn bounce(handle: Handle, value: ?) -> Handle;

/// The fraction of its speed along a surface that an impact takes; while sliding, the coefficient of friction.
///
/// Takes: number; at birth.
fn friction(handle: Handle, value: ?) -> Handle;

/// Particles collide with each other, as balls of this radius.
///
/// Takes: number (m).
fn collide_self(handle: Handle, value: ?) -> Handle;

/// The distance that a particle keeps from colliders. It is the radius of `collide_self` if not given.
///
/// Takes: number; at birth (m).
fn collide_radius(handle: Handle, value: ?) -> Handle;

/// How a step turns forces into motion. `auto` is `euler`, which changes velocity first, but solves strong drags and springs exactly.
///
/// Takes: `auto`, `euler`, `explicit_euler`, `midpoint`, `rk4` or `none`.
fn integrator(handle: Handle, value: ?) -> Handle;

/// Steps a second, in place of the scene's.
///
/// Takes: number (1/s).
fn step_rate(handle: Handle, value: ?) -> Handle;

/// Speed is cut to this after each step.
///
/// Takes: number; at birth (m/s).
fn max_speed(handle: Handle, value: ?) -> Handle;

/// Whether age grows by itself.
///
/// Takes: true or false.
fn aging(handle: Handle, value: ?) -> Handle;

/// Whether a particle ends when its age reaches its life.
///
/// Takes: true or false.
fn reap(handle: Handle, value: ?) -> Handle;

/// Accelerates downward by g, or by a vector, whatever the mass.
fn gravity(g: ?) -> ?;

/// strength × (wind − v).
fn wind(velocity: ?, strength: ?) -> ?;

/// −k × v.
fn linear_drag(k: ?) -> ?;

/// −k × speed × v.
fn quadratic_drag(k: ?) -> ?;

/// A pull of constant strength towards a point.
fn attract(point: ?, strength: ?) -> ?;

/// k × (point − position).
fn spring(point: ?, k: ?) -> ?;

/// A push of constant strength around an axis through the emitter.
fn vortex(axis: ?, strength: ?) -> ?;

/// Curl noise, with swirls about `scale` metres across.
fn turbulence(strength: ?, scale: ?) -> ?;

/// Steers towards a point: the wanted velocity less the present one.
fn seek(point: ?, speed: ?) -> ?;

/// Pushes away from each neighbour, from `strength` at no distance to 0 at the radius.
fn separate(radius: ?, strength: ?) -> ?;

/// strength × (the neighbours' mean velocity − v).
fn align(radius: ?, strength: ?) -> ?;

/// strength × (the neighbours' mean position − position).
fn cohere(radius: ?, strength: ?) -> ?;

/// Springs to the particles whose ids are one lower and one higher, with dampers beside them.
fn chain(rest_length: ?, k: ?) -> ?;

/// Springs to the particles whose ids are one lower and one higher, with dampers beside them.
fn chain(rest_length: ?, k: ?, damping: ?) -> ?;

/// The tint.
///
/// Takes: colour; over life.
fn color(handle: Handle, value: ?) -> Handle;

/// A second tint, shared by all particles.
///
/// Takes: colour.
fn emitter_color(handle: Handle, value: ?) -> Handle;

/// 0 is clear and 1 is solid.
///
/// Takes: number; over life.
fn opacity(handle: Handle, value: ?) -> Handle;

/// The side or diameter, or a line's length. It takes the place of `particle_size`.
///
/// Takes: number; over life (m).
fn size(handle: Handle, value: ?) -> Handle;

/// The side in pixels of a picture 720 high, at a distance of 1 m.
///
/// Takes: number; over life (px·m).
fn particle_size(handle: Handle, value: ?) -> Handle;

/// A factor on the size.
///
/// Takes: number; over life.
fn scale(handle: Handle, value: ?) -> Handle;

/// A factor on the size along each of the particle's own axes.
///
/// Takes: number or vector; over life.
fn scale_xyz(handle: Handle, value: ?) -> Handle;

/// If false, distance does not shrink it: `particle_size` is in pixels, and metres look as they do at 10 m.
///
/// Takes: true or false.
fn use_perspective(handle: Handle, value: ?) -> Handle;

/// An anticlockwise turn in the particle's plane. A `ribbon3d` tips about x.
///
/// Takes: number; over life (°).
fn rotation(handle: Handle, value: ?) -> Handle;

/// What the particle faces. A vector means that axis. Meshes and cubes are `free` unless told.
///
/// Takes: `camera`, `camera_position`, `velocity`, `free` or `axis`.
fn orient(handle: Handle, value: ?) -> Handle;

/// The direction of a line, or of the particle's own y axis.
///
/// Takes: vector; over life.
fn axis(handle: Handle, value: ?) -> Handle;

/// Turns the particle about its z, x and y axes, in that order.
///
/// Takes: vector; over life (°).
fn angles(handle: Handle, value: ?) -> Handle;

/// Growth of `angles`.
///
/// Takes: vector; at birth (°/s).
fn spin(handle: Handle, value: ?) -> Handle;

/// Lies along the velocity, longer by the distance covered in this time.
///
/// Takes: number; over life (s).
fn stretch(handle: Handle, value: ?) -> Handle;

/// The far end of a line, in the world: a point or a node's name.
///
/// Takes: vector; over life (m).
fn target(handle: Handle, value: ?) -> Handle;

/// Scales a sprite by its speed on screen, and turns its top forward.
///
/// Takes: number.
fn velocity_scale(handle: Handle, value: ?) -> Handle;

/// The least and the greatest factor from `velocity_scale`.
///
/// Takes: two numbers.
fn velocity_scale_min_max(handle: Handle, value: ?) -> Handle;

/// `cube`, `plane`, `sphere`, `torus`, or a glTF, GLB or OBJ file.
///
/// Takes: name or file.
fn shape(handle: Handle, value: ?) -> Handle;

/// A built-in texture, an `image`'s name, or a PNG, JPEG or WebP file.
///
/// Takes: name or file.
fn texture(handle: Handle, value: ?) -> Handle;

/// Columns and rows of a flipbook.
///
/// Takes: two numbers (cells).
fn texture_frame(handle: Handle, value: ?) -> Handle;

/// How many cells to play. 0: all.
///
/// Takes: whole number (cells).
fn texture_count(handle: Handle, value: ?) -> Handle;

/// Times through the flipbook in one life.
///
/// Takes: number.
fn texture_loop(handle: Handle, value: ?) -> Handle;

/// Each particle keeps one random cell.
///
/// Takes: true or false.
fn randomize_frames(handle: Handle, value: ?) -> Handle;

/// How the texture is laid on. It follows from the other settings if not given.
///
/// Takes: `simple`, `flipbook`, `flipbook_blend` or `scale_bias`.
fn uv_mode(handle: Handle, value: ?) -> Handle;

/// The flipbook cell, row by row from the top left, in place of playing over life.
///
/// Takes: number; over life (cells).
fn tex_index(handle: Handle, value: ?) -> Handle;

/// A factor on texture coordinates. The texture repeats.
///
/// Takes: two numbers; over life.
fn uv_scale(handle: Handle, value: ?) -> Handle;

/// Added to texture coordinates after `uv_scale`.
///
/// Takes: two numbers; over life.
fn uv_bias(handle: Handle, value: ?) -> Handle;

/// Keys past this many are dropped.
///
/// Takes: whole number (keys).
fn over_time_slots(handle: Handle, value: ?) -> Handle;

/// The kind of the default output.
///
/// Takes: `particle`, `ribbon` or `ribbon3d`.
fn trail_type(handle: Handle, value: ?) -> Handle;

/// The time between trail points. 0: no trail of particles, and a smooth ribbon.
///
/// Takes: number (s).
fn trail_interval(handle: Handle, value: ?) -> Handle;

/// How long a trail point lasts. 0: as long as the particle, or 1 s if that is endless.
///
/// Takes: number; random (s).
fn trail_life_time(handle: Handle, value: ?) -> Handle;

/// The full width.
///
/// Takes: number; over life (m).
fn ribbon_width(handle: Handle, value: ?) -> Handle;

/// A factor on the width, from head to tail: `flat`, `taperin`, `taperout`, `taper`, keys or a snippet.
///
/// Takes: number; over life.
fn ribbon_shape(handle: Handle, value: ?) -> Handle;

/// A turn about the ribbon's own direction.
///
/// Takes: number; over life (°).
fn ribbon_twist(handle: Handle, value: ?) -> Handle;

/// The path of a lone `ribbon`, which may be a `spline` or an `svg_path`. Otherwise it is added to each point.
///
/// Takes: vector; over life (m).
fn ribbon_path(handle: Handle, value: ?) -> Handle;

/// Joins the ends of a lone ribbon's path.
///
/// Takes: true or false.
fn ribbon_closed(handle: Handle, value: ?) -> Handle;

/// The `p` from which it shows. `ribbon_trim(from, to)` sets both ends.
///
/// Takes: number; over life.
fn ribbon_from(handle: Handle, value: ?) -> Handle;

/// The `p` up to which it shows.
///
/// Takes: number; over life.
fn ribbon_to(handle: Handle, value: ?) -> Handle;

/// The outside of a corner, as in SVG. A miter of over four widths becomes a bevel.
///
/// Takes: `miter`, `mitre`, `round` or `bevel`.
fn ribbon_join(handle: Handle, value: ?) -> Handle;

/// The shape of its ends, as in SVG. A tube is open unless this is given.
///
/// Takes: `butt`, `round` or `square`.
fn ribbon_cap(handle: Handle, value: ?) -> Handle;

/// A tube's cross-section: a list of points, or a snippet of `q`, which runs from 0 to 1 round it.
///
/// Takes: two numbers; over life (widths).
fn ribbon_section(handle: Handle, value: ?) -> Handle;

/// Holds the width at this angle from the x axis, as a broad pen does.
///
/// Takes: number; over life (°).
fn ribbon_nib(handle: Handle, value: ?) -> Handle;

/// Moves it to the left of its way towards the head.
///
/// Takes: number; over life (m).
fn ribbon_offset(handle: Handle, value: ?) -> Handle;

/// How many even pieces a ribbon has.
///
/// Takes: whole number.
fn ribbon_segments(handle: Handle, value: ?) -> Handle;

/// The texture spans the whole ribbon, or repeats at each trail point, or by the metre.
///
/// Takes: `overtime`, `interval` or `length`.
fn ribbon_uv_type(handle: Handle, value: ?) -> Handle;

/// Repeats of the texture along the ribbon.
///
/// Takes: number.
fn ribbon_uv_multiplier(handle: Handle, value: ?) -> Handle;

/// How it is laid over what is behind it. Meshes, cubes, spheres and tubes are opaque unless given an opacity.
///
/// Takes: `normal`, `alpha`, `none`, `opaque`, `additive`, `subtractive`, `multiply`, `masked` or `premultiplied`.
fn blending(handle: Handle, value: ?) -> Handle;

/// If false, `normal` blending becomes `none`.
///
/// Takes: true or false.
fn transparent(handle: Handle, value: ?) -> Handle;

/// Texels of less alpha are not drawn. With `masked` it is the cut-off, 0.5 if not given.
///
/// Takes: number.
fn alpha_test(handle: Handle, value: ?) -> Handle;

/// Whether nearer things hide it.
///
/// Takes: true or false.
fn depth_test(handle: Handle, value: ?) -> Handle;

/// It is drawn where its distance compares so with the distance there.
///
/// Takes: `less_equal`, `less`, `greater`, `greater_equal`, `equal`, `not_equal` or `always`.
fn z_test(handle: Handle, value: ?) -> Handle;

/// Whether it hides farther things drawn later. On for opaque and masked outputs if not given.
///
/// Takes: true or false.
fn depth_write(handle: Handle, value: ?) -> Handle;

/// The faces that are drawn. Flat things show both unless told.
///
/// Takes: `front`, `back` or `double`.
fn material_side(handle: Handle, value: ?) -> Handle;

/// Which particle is drawn last. `original` draws by slot in the pool.
///
/// Takes: `newest`, `oldest` or `original`.
fn particle_order(handle: Handle, value: ?) -> Handle;

/// Draws far to near. `auto` does so if the blending needs it and no `particle_order` is set.
///
/// Takes: `auto`, `true` or `false`.
fn sort(handle: Handle, value: ?) -> Handle;

/// Outputs of higher priority are drawn later.
///
/// Takes: number.
fn sort_priority(handle: Handle, value: ?) -> Handle;

/// Brings newer particles slightly forward in depth, against flicker.
///
/// Takes: number.
fn screen_depth_offset(handle: Handle, value: ?) -> Handle;

/// Fades within this distance of an opaque thing behind it.
///
/// Takes: number (m).
fn soft_particles(handle: Handle, value: ?) -> Handle;

/// Whether the scene's fog tints it.
///
/// Takes: true or false.
fn fog(handle: Handle, value: ?) -> Handle;

/// Whether lights and shadows act on it. On for a `mesh(…)` if not given.
///
/// Takes: true or false.
fn lit(handle: Handle, value: ?) -> Handle;

/// Shades lit things from the scene's light.
///
/// Takes: true or false.
fn cast_shadows(handle: Handle, value: ?) -> Handle;

/// The colour of each pixel, from `uv`, `normal`, `position` and `color`.
///
/// Takes: colour snippet.
fn shade(handle: Handle, value: ?) -> Handle;

/// Added to each vertex, from its `position`, `normal` and `uv`. A number moves it along the normal.
///
/// Takes: vector snippet (m).
fn displace(handle: Handle, value: ?) -> Handle;

/// Makes glass, which bends what is behind it by this strength.
///
/// Takes: number.
fn refraction(handle: Handle, value: ?) -> Handle;

/// Draws it before glass, so that glass bends it.
///
/// Takes: true or false.
fn pre_refraction(handle: Handle, value: ?) -> Handle;

/// If false it is not drawn, but still collides and serves as a model.
///
/// Takes: true or false.
fn visible(handle: Handle, value: ?) -> Handle;

/// Trails a node for `trail_life_time`, or sweeps between two, like a sword.
fn follow(handle: Handle, node: ?) -> Handle;

/// Trails a node for `trail_life_time`, or sweeps between two, like a sword.
fn follow(handle: Handle, node: ?, second_node: ?) -> Handle;

/// Spans two points or nodes.
fn between(handle: Handle, from: ?, to: ?) -> Handle;

/// Sets its clock to 0 and keeps the event's payload. `OnPlay` if not given.
fn start_on(handle: Handle, event: ?) -> Handle;

/// Ends births, not lives. `OnStop` if not given.
fn stop_on(handle: Handle, event: ?) -> Handle;

/// Makes the event's count of particles for every such event, at its position, and none otherwise.
fn spawn_on(handle: Handle, event: ?) -> Handle;

/// Each particle raises an event when it is born.
fn on_birth(handle: Handle, event: ?) -> Handle;

/// Each particle raises an event when it is born.
fn on_birth(handle: Handle, event: ?, count: ?) -> Handle;

/// Each particle raises an event when it ends.
fn on_death(handle: Handle, event: ?) -> Handle;

/// Each particle raises an event when it ends.
fn on_death(handle: Handle, event: ?, count: ?) -> Handle;

/// Each particle raises an event when it hits something.
fn on_collision(handle: Handle, event: ?) -> Handle;

/// Each particle raises an event when it hits something.
fn on_collision(handle: Handle, event: ?, count: ?) -> Handle;

/// Each particle raises an event again and again as it ages.
fn on_interval(handle: Handle, seconds: ?, event: ?) -> Handle;

/// Each particle raises an event again and again as it ages.
fn on_interval(handle: Handle, seconds: ?, event: ?, count: ?) -> Handle;

/// Each particle raises an event whenever a snippet turns from false to true.
fn on_condition(handle: Handle, condition: ?, event: ?) -> Handle;

/// Each particle raises an event whenever a snippet turns from false to true.
fn on_condition(handle: Handle, condition: ?, event: ?, count: ?) -> Handle;

/// Sends at a time, or at each of a list of times.
fn at(handle: Handle, seconds: ?) -> Handle;

/// Sends again and again, from each `at`, or from 0.
fn every(handle: Handle, seconds: ?) -> Handle;

/// Sends when a key is pressed: `"L"`, `"1"`, `"Space"`, `"Up"`.
fn on_key(handle: Handle, key: ?) -> Handle;

/// Sends on a click, with its place on the mouse plane as the position.
fn on_click(handle: Handle) -> Handle;

/// The particles that `spawn_on` makes for each event. 1 if not given.
fn count(handle: Handle, count: ?) -> Handle;

/// What the event carries: `#{ position, velocity, color, size, age, life }`, and values under names of your own.
fn payload(handle: Handle, values: ?) -> Handle;

/// Its place in its parent. `at` sets this on anything.
///
/// Takes: vector; track (m).
fn position(handle: Handle, value: ?) -> Handle;

/// Its turn about z, x and y, in that order.
///
/// Takes: vector; track (°).
fn rotation(handle: Handle, value: ?) -> Handle;

/// Its scale: one number or three.
///
/// Takes: number or vector; track.
fn scale(handle: Handle, value: ?) -> Handle;

/// The parent node, with which it moves.
///
/// Takes: node.
fn attach(handle: Handle, value: ?) -> Handle;

/// The colour of a point light.
///
/// Takes: colour; track.
fn color(handle: Handle, value: ?) -> Handle;

/// Its strength at 1 m. It falls with the square of the distance.
///
/// Takes: number; track.
fn intensity(handle: Handle, value: ?) -> Handle;

/// The same as `position`.
fn at(handle: Handle, place: ?) -> Handle;

/// Where the camera stands.
///
/// Takes: vector; track (m).
fn position(handle: Handle, value: ?) -> Handle;

/// The point in the middle of the picture.
///
/// Takes: vector; track (m).
fn look_at(handle: Handle, value: ?) -> Handle;

/// The vertical field of view.
///
/// Takes: number; track (°).
fn fov(handle: Handle, value: ?) -> Handle;

/// No perspective: the picture is this high.
///
/// Takes: number; track (m).
fn orthographic(handle: Handle, value: ?) -> Handle;

/// Fog over a range of distances, `near..far`, or of a density.
fn fog(handle: Handle, color: ?, reach: ?) -> Handle;

/// The direction towards the light, its colour, or both.
fn light(handle: Handle, direction: ?) -> Handle;

/// The direction towards the light, its colour, or both.
fn light(handle: Handle, direction: ?, color: ?) -> Handle;

/// The colour behind everything.
///
/// Takes: colour.
fn background(handle: Handle, value: ?) -> Handle;

/// The colour of fog. `fog(color, near..far)` or `fog(color, density)` sets all of it.
///
/// Takes: colour.
fn fog_color(handle: Handle, value: ?) -> Handle;

/// Fog starts at the first distance and is full at the second.
///
/// Takes: number range (m).
fn fog_range(handle: Handle, value: ?) -> Handle;

/// Fog that thickens with distance, in place of a range.
///
/// Takes: number (1/m).
fn fog_density(handle: Handle, value: ?) -> Handle;

/// The direction towards the light. `light(direction, color)` sets both.
///
/// Takes: vector; track.
fn light_direction(handle: Handle, value: ?) -> Handle;

/// The colour of the light.
///
/// Takes: colour.
fn light_color(handle: Handle, value: ?) -> Handle;

/// Light that reaches every face.
///
/// Takes: number.
fn ambient(handle: Handle, value: ?) -> Handle;

/// The strength of the glow around bright things.
///
/// Takes: number.
fn bloom(handle: Handle, value: ?) -> Handle;

/// Eases very bright light into the screen's range.
///
/// Takes: `none`, `aces` or `reinhard`.
fn tone_mapping(handle: Handle, value: ?) -> Handle;

/// A factor on all light, before tone mapping.
///
/// Takes: number.
fn exposure(handle: Handle, value: ?) -> Handle;

/// Smooths the edges of meshes and untextured quads.
///
/// Takes: true or false.
fn antialias(handle: Handle, value: ?) -> Handle;

/// Blends in linear light, or in sRGB values as WebGL does.
///
/// Takes: `linear` or `srgb`.
fn blend_space(handle: Handle, value: ?) -> Handle;

/// Changes the random values of every emitter that has no seed of its own.
///
/// Takes: number.
fn seed(handle: Handle, value: ?) -> Handle;

/// Steps a second, for simulations, events and rate tracks.
///
/// Takes: number (1/s).
fn step_rate(handle: Handle, value: ?) -> Handle;

/// The window's clock goes back to 0 at this time.
///
/// Takes: number (s).
fn loop_time(handle: Handle, value: ?) -> Handle;

/// Each save sets the clock to 0.
///
/// Takes: true or false.
fn restart_on_save(handle: Handle, value: ?) -> Handle;

/// The plane on which the `mouse` node and clicks lie.
///
/// Takes: `xy` or `xz`.
fn mouse_plane(handle: Handle, value: ?) -> Handle;

/// Draws the x, y and z axes in red, green and blue.
///
/// Takes: true or false.
fn axes(handle: Handle, value: ?) -> Handle;

/// The name of the scene or lesson.
///
/// Takes: text.
fn title(handle: Handle, value: ?) -> Handle;

/// A paragraph shown beside the picture. Notes add up.
///
/// Takes: text.
fn note(handle: Handle, value: ?) -> Handle;
