//! The limits past which input is refused. `docs/limits.md` states them for users.

pub const EMITTERS: usize = 2_000;
pub const OUTPUTS_PER_EMITTER: usize = 16;
/// Living particles of one emitter.
pub const PARTICLES: u64 = 16_000_000;
/// Living particles of an emitter whose lives have no end, unless it gives a `capacity`.
pub const ENDLESS_CAPACITY: u64 = 100_000;
pub const SCRIPTED_PARTICLES: u64 = 200_000;
pub const POINTS_PER_TRAIL: u64 = 16_384;
/// Trail points of one output.
pub const TRAIL_POINTS: u64 = 32_000_000;
pub const ATTRIBUTES: usize = 8;
/// Names that a scene's snippets read from events, beyond the built-in ones.
pub const EVENT_ATTRIBUTES: usize = 8;
/// Of each of forces, colliders and pins on one emitter.
pub const RULES: usize = 64;
/// GPU events that one emitter raises.
pub const RAISES: usize = 16;
pub const POINT_LIGHTS: usize = 16;
/// Pictures that one output's snippets `sample`.
pub const SAMPLED_IMAGES: usize = 4;
pub const GPU_BYTES: u64 = 2 << 30;
pub const CHECKPOINT_BYTES: u64 = 256 << 20;
/// The latest time, in seconds: about three years.
pub const TIME: f64 = 1e8;
/// Steps of one rate or enable track, and starts and stops of one emitter: a day at 60 a second.
pub const TIMELINE_STEPS: u64 = 5_184_000;
pub const TIMELINE_BYTES: usize = 192 << 20;
/// Repeating `send`s and spawners that reach one `spawn_on`, by every path.
pub const EVENT_SOURCES: usize = 1_024;
/// Recorded pointer moves. Past it the older half is forgotten.
pub const POINTER_MOVES: usize = 1_000_000;

pub const SCRIPT_BYTES: u64 = 4 << 20;
/// Lines of a script and all that it imports.
pub const SCRIPT_LINES: usize = 60_000;
pub const IMPORTS: usize = 200;
/// Steps of one run of a script. Each value, operator and call is about one.
pub const SCRIPT_OPERATIONS: u64 = 5_000_000;
/// Steps of one call of a track or an `update` closure.
pub const CLOSURE_OPERATIONS: u64 = 100_000;
/// The time that a script, a track or a step of a closure may take, however few its operations.
pub const SCRIPT_SECONDS: f64 = 2.0;
/// Nested brackets, or calls in one chain.
pub const SCRIPT_NESTING: usize = 300;
pub const CALL_DEPTH: usize = 200;
/// Items of an array or a map, with those of the arrays and maps in it.
pub const ARRAY_ITEMS: usize = 20_000;
pub const STRING_BYTES: usize = 1 << 20;
/// Characters of a name or a label.
pub const NAME_CHARACTERS: usize = 1_000;
/// Keys and choices of one value.
pub const KEYS: usize = 1_000;
/// Of each of nodes, sends, times of one send, parameters, images and GLSL files.
pub const DECLARATIONS: usize = 10_000;
pub const NODE_DEPTH: usize = 256;
/// Errors, and warnings, that one run of a script reports.
pub const DIAGNOSTICS: usize = 50;

pub const SNIPPET_BYTES: usize = 64 << 10;
/// Brackets, blocks and `else if`s within one another; also calls, `#define`s and `#if`s.
pub const SNIPPET_NESTING: usize = 40;
/// Loops and switches within one another.
pub const SNIPPET_LOOP_NESTING: usize = 8;
/// Operations in one expression that each take the result of the one before.
pub const SNIPPET_CHAIN: usize = 128;
/// Operations of a snippet with every call written out, as drivers do. A number counts as 20.
pub const SNIPPET_OPERATIONS: usize = 20_000;
/// Numbers in all of a snippet's arrays and structs.
pub const SNIPPET_ARRAY_NUMBERS: usize = 128;
/// Rounds of all loops in one call of a snippet.
pub const SNIPPET_LOOP_ROUNDS: u32 = 4_096;
/// Of one `glsl` file, before and after its `#define`s are replaced.
pub const GLSL_FILE_BYTES: usize = 512 << 10;
/// Errors reported for one `glsl` file.
pub const GLSL_FILE_ERRORS: usize = 10;
/// Functions of one name.
pub const GLSL_OVERLOADS: usize = 64;

pub const TEXTURE_SIDE: u32 = 8_192;
pub const FLIPBOOK_CELLS: u32 = 2_048;
/// A picture or mesh file, and all the buffers of one glTF file together.
pub const ASSET_BYTES: u64 = 256 << 20;
pub const MESH_TRIANGLES: usize = 1_000_000;

pub const PICTURE_SIDE: u32 = 8_192;
/// Frames of one export: over four hours at 60 a second.
pub const EXPORT_FRAMES: u32 = 1_000_000;
