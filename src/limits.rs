//! The limits past which input is refused or cut short. The table in `docs/limits.md` is made from these rows.

/// Declares each limit as a constant, and lists them all for [`table`].
macro_rules! limits {
    ($($area:literal { $($name:ident: $type:ty = $value:expr, $about:literal;)* })*) => {
        $($(#[doc = $about] pub const $name: $type = $value;)*)*

        #[allow(clippy::unnecessary_cast, reason = "the limits are of several types")]
        const ROWS: &[(&str, &str, f64, &str)] = &[$($(($area, stringify!($name), $name as f64, $about),)*)*];
    };
}

limits! {
    "Script" {
        SCRIPT_BYTES: u64 = 4 << 20, "The size of one script";
        SCRIPT_LINES: usize = 60_000, "Lines of a script and all that it imports";
        IMPORTS: usize = 200, "Imported scripts, and `glsl` files";
        SCRIPT_OPERATIONS: u64 = 5_000_000, "Operations of one run; each value, operator and call is about one";
        CLOSURE_OPERATIONS: u64 = 100_000, "Operations of one call of a track or an `update` closure";
        SCRIPT_SECONDS: f64 = 2.0, "Seconds to read a script, to run it, or to run a track or a step of a closure";
        SCRIPT_NESTING: usize = 300, "Brackets within one another, or calls in one chain";
        CALL_DEPTH: usize = 200, "Functions that call one another";
        ARRAY_ITEMS: usize = 20_000, "Items of an array or a map, with those of the arrays and maps in it";
        STRING_BYTES: usize = 1 << 20, "The size of a string";
        NAME_CHARACTERS: usize = 1_000, "Characters of a name or a label; a printed line is cut there";
        KEYS: usize = 1_000, "Keys and choices of one value";
        DIAGNOSTICS: usize = 50, "Errors, and warnings, shown for one save; the rest are left out";
    }
    "Scene" {
        EMITTERS: usize = 2_000, "Emitters, spawners, ribbons, meshes and labels together";
        DECLARATIONS: usize = 10_000, "Each of sends, times of one send, parameters, images, and nodes with all that is placed like one";
        NODE_DEPTH: usize = 256, "Nodes attached to one another";
        POINT_LIGHTS: usize = 16, "Point lights";
        EVENT_ATTRIBUTES: usize = 8, "Values of your own that events carry";
        GPU_BYTES: u64 = 2 << 30, "GPU memory for particles and trails, and as much again for pictures, labels and meshes";
        CHECKPOINT_BYTES: u64 = 256 << 20, "GPU memory for checkpoints; past it they lie further apart";
    }
    "Emitter" {
        PARTICLES: u64 = 16_000_000, "Living particles";
        SCRIPTED_PARTICLES: u64 = 200_000, "Living particles with an `update` closure that runs on the CPU";
        ENDLESS_CAPACITY: u64 = 100_000, "Particles that live for ever, unless `capacity` allows more; later births are dropped";
        OUTPUTS_PER_EMITTER: usize = 16, "Outputs";
        POINTS_PER_TRAIL: u64 = 16_384, "Points of one trail or ribbon";
        MEASURED_POINTS: u32 = 60_000, "Points from the head of a strip for which `s` and `ribbon_uv_type(\"length\")` count the metres";
        PATH_POINTS: usize = 16_000, "Points of a `spline` or an `svg_path`, once its curves are cut into pieces";
        ALL_PATH_POINTS: usize = 4_000_000, "The same, of all that a script makes";
        SECTION_POINTS: usize = 64, "Points in the list of a `ribbon_section`";
        TRAIL_POINTS: u64 = 32_000_000, "Trail points of one output";
        ATTRIBUTES: usize = 8, "Attributes";
        RULES: usize = 64, "Each of forces, colliders and pins";
        EMITTED_EVENTS: usize = 16, "Events raised by `on_birth`, `on_death` and the like";
        EVENT_SOURCES: usize = 1_024, "Repeating sends and spawners that reach one `spawn_on`, by every path";
        SAMPLED_IMAGES: usize = 4, "Pictures that one output's snippets `sample`, and one simulation's";
    }
    "Time" {
        TIME: f64 = 1e8, "The latest time, in seconds: about three years";
        TIMELINE_STEPS: u64 = 5_184_000, "Steps of a rate or enable track, or starts of one emitter: a day at 60 a second";
        TIMELINE_BYTES: usize = 192 << 20, "Memory for the births and events so far";
        POINTER_MOVES: usize = 1_000_000, "Recorded moves of the pointer; past it the older half is forgotten";
    }
    "Snippet" {
        SNIPPET_BYTES: usize = 64 << 10, "The size of a snippet";
        SNIPPET_NESTING: usize = 40, "Brackets, blocks and `else if`s within one another; also calls and includes";
        SNIPPET_LOOP_NESTING: usize = 8, "Loops and switches within one another";
        SNIPPET_CHAIN: usize = 256, "Operations in one expression that each take the result of the one before";
        SNIPPET_OPERATIONS: usize = 100_000, "Operations with every call written out, as drivers do";
        SNIPPET_TABLE_NUMBERS: usize = 8_192, "Numbers in one constant array";
        SNIPPET_ARRAY_NUMBERS: usize = 512, "Numbers in a function's arrays and structs that change; a driver may take time by their square";
        SNIPPET_LOOP_ROUNDS: u32 = 4_096, "Rounds of all loops in one call; they are cut short, with a warning";
        LOWERED_LOOP_ROUNDS: u32 = 16_384, "Rounds of all loops in an `update` closure on the GPU; with more it runs on the CPU";
        GLSL_FILE_BYTES: usize = 512 << 10, "The size of a GLSL file";
        GLSL_FILES: usize = 2_000, "GLSL files, with those that are included";
        GLSL_TOKENS: usize = 1_000_000, "Words and signs read for one `glsl` file or snippet, with its includes and macros";
        GLSL_NESTING: usize = 100, "Macros that use one another, with the includes around them";
        GLSL_PARAMETERS: usize = 100, "Parameters of a function or a macro";
        GLSL_FIELDS: usize = 200, "Fields of a struct";
        GLSL_FILE_ERRORS: usize = 10, "Errors shown for the functions that one snippet calls; the rest are left out";
        GLSL_OVERLOADS: usize = 64, "Functions of one name";
    }
    "Files" {
        ASSET_BYTES: u64 = 256 << 20, "The size of a picture or a mesh file, or of all the buffers of one glTF file";
        TEXTURE_SIDE: u32 = 8_192, "Pixels along a side of a texture";
        FLIPBOOK_CELLS: u32 = 2_048, "Cells of a flipbook";
        MESH_TRIANGLES: usize = 1_000_000, "Triangles of a mesh";
        CONCAVE_CORNERS: usize = 10_000, "Corners of one concave face of an OBJ file";
        GLTF_ELEMENTS: usize = 30_000_000, "Positions, normals, UVs and indices of a glTF file, counted at each use";
    }
    "Window" {
        FRAME_PIXELS: u64 = 8_000_000_000, "Pixels that one frame fills with large sprites, and again with small; the rest are left out";
        SOFTWARE_FRAME_PIXELS: u64 = 250_000_000, "The same with a software driver";
    }
    "Sharing" {
        LINK_CHARACTERS: usize = 30_000, "Characters of a link that \"Copy link\" makes, after its `#bundle=`";
        BUNDLE_BYTES: u64 = 128 << 20, "A script with its files, in a link, a page or a zip, before they are compressed";
        BUNDLE_FILES: usize = 4_000, "Files in a link, a page or a zip";
    }
    "Export" {
        MESH_FRAMES: usize = 10_000, "Frames of an animated GLB";
        ANIMATION_BYTES: u64 = 2 << 30, "Its meshes and baked pictures, before they are compressed";
        PICTURE_SIDE: u32 = 8_192, "Pixels along a side of a picture or a sheet";
        EXPORT_FRAMES: u32 = 1_000_000, "Frames: over four hours at 60 a second";
    }
}

/// Every limit, as a Markdown table.
pub fn table() -> String {
    let row = |(area, name, value, about): &(&str, &str, f64, &str)| {
        let value = *value as u64;
        let unit = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter().find(|(shift, _)| value >> shift > 0);
        let value = match unit.filter(|_| name.ends_with("_BYTES")) {
            Some((shift, unit)) => format!("{} {unit}", value >> shift),
            None => crate::diagnostic::grouped(value),
        };
        format!("| {area} | {about} | {value} |\n")
    };
    format!("| Area | What | At most |\n|---|---|--:|\n{}", ROWS.iter().map(row).collect::<String>())
}
