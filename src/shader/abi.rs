//! The uniforms and the constants that several passes share. A pass's own uniforms stand in its file.

use glam::{Mat4, Vec2, Vec3};

use super::layout::shared;

shared! {
    /// What every pass is given, as `constants`.
    struct PassConstants {
        /// The number of the first thread, if this is a piece of a longer dispatch.
        first_thread: u32,
        /// The bits of a float's exponent.
        exponent_mask: u32,
        /// WGSL has no way to write a NaN.
        not_finite: f32,
    }

    /// The camera, or the light while shadows are drawn, and the scene's settings. Colours are in the blend space.
    struct ViewUniforms {
        to_clip: Mat4,
        to_shadow: Mat4,
        eye: Vec3,
        /// 1 or 0.
        perspective: f32,
        right: Vec3,
        /// Metres across a pixel, at a depth of 1 m.
        pixel: f32,
        up: Vec3,
        /// The projection's factor on z, and its constant term, from which the depth buffer's values come.
        depth_scale: f32,
        forward: Vec3,
        depth_bias: f32,
        light_direction: Vec3,
        ambient: f32,
        light_color: Vec3,
        shadow_texel: f32,
        fog_color: Vec3,
        fog_density: f32,
        /// White or black, whichever shows on the background.
        ink: Vec3,
        /// The distance to the point that the camera looks at.
        focus: f32,
        size: Vec2,
        fog_near: f32,
        fog_far: f32,
        bloom: f32,
        exposure: f32,
        /// The width of the columns that fast paths mark.
        column_pixels: f32,
        is_light: u32,
        /// The width of a point or a line.
        line_pixels: f32,
        /// The integer that stands for white in the accumulation buffer.
        light_unit: f32,
    }

    /// An emitter at one time.
    struct EmitterUniforms {
        /// From the frame in which its particles move.
        to_world: Mat4,
        from_world: Mat4,
        model_scale: Vec3,
        time: f32,
        destination: Vec3,
        /// The time again, as whole epochs and the rest.
        epochs: u32,
        epoch_seconds: f32,
        dt: f32,
        /// From the time that is shown to the end of the last step.
        seconds_to_step_end: f32,
        /// The fractions of its event's values that a particle takes.
        inherited_velocity: f32,
        inherited_color: f32,
        inherited_size: f32,
        /// The metres that a size of 1 stands for.
        size_unit: f32,
        seed: u32,
        /// After how many births, and how long, a formula emitter's slot comes round again.
        slots: u32,
        period: f32,
        /// The spawn batches that are bound, and the particles in them.
        batch_count: u32,
        particle_count: u32,
        /// The length of each slot's ring of past positions, and the time between two.
        history_rows: u32,
        history_seconds: f32,
        /// Its first word among the statistics.
        statistics_at: u32,
    }

    /// One output of an emitter.
    struct OutputUniforms {
        /// A label's width and height, in lines.
        proportion: Vec2,
        /// The size of a cell of its texture.
        texels: Vec2,
        cells: f32,
        /// The factor on sizes that ignore perspective.
        flat_gain: f32,
        /// The points of each trail, and the time between two.
        points: u32,
        interval: f32,
        /// A longer piece of a ribbon is a leap across the `wrap` box.
        longest_piece: f32,
        /// Makes every depth that an orthographic camera sees positive.
        depth_shift: f32,
        /// 1 if it shares depth slices with other outputs, and then the word of `order` that says where a slice starts.
        is_interleaved: u32,
        slice_at: u32,
        /// The ribbons that lie one under another in a picture of their looks.
        unrolled_rows: u32,
    }

    /// One step of a simulated emitter. Names that end in `_at` are places in the pool, unless they say otherwise.
    struct StepUniforms {
        /// How the emitter's frame moved during the step.
        frame_motion: Mat4,
        /// For `separate`, `align` and `cohere`.
        flock_radii: Vec3,
        ball_diameter: f32,
        /// How long the dead keep their slots.
        trail_seconds: f32,
        pins: u32,
        flags_at: u32,
        list_at: u32,
        cell_metres: f32,
        cell_mask: u32,
        cell_keys_at: u32,
        cell_list_at: u32,
        cell_starts_at: u32,
        substeps: u32,
        /// Its number within the step.
        substep: u32,
        /// Of the integrator, within the substep.
        stage: u32,
        slots: u32,
        /// The first neighbours of the half of that buffer that is read, and of the half that is written.
        neighbours_at: u32,
        next_neighbours_at: u32,
        /// More parts of it: the states and the properties of balls at the start of the step, and the states and the
        /// sums of stages since the start of the substep.
        starts_at: u32,
        details_at: u32,
        stage_starts_at: u32,
        stage_sums_at: u32,
        contacts_at: u32,
    }
}

macro_rules! constants {
    ($($(#[$about:meta])* $name:ident: $ty:ty = $value:expr;)+) => {
        $($(#[$about])* pub const $name: $ty = $value;)+

        /// Every constant's WGSL declaration.
        pub fn constants() -> String {
            [$(format!("const {}: {} = {:?};\n", stringify!($name), stringify!($ty), $name)),+].concat()
        }
    };
}

constants! {
    /// The threads of a workgroup, and the workgroups along the first axis of a dispatch.
    GROUP: u32 = 64;
    GROUPS_ACROSS: u32 = 32_768;
    /// The same for kernels in which each thread takes a whole block of items.
    SERIAL_GROUP: u32 = 32;
    DIGIT_BITS: u32 = 8;
    /// The items that one workgroup of the parallel sort takes.
    SORT_BLOCK: u32 = 1_024;
    NOWHERE: u32 = u32::MAX;
    /// The rows of a uniform binding, and of a storage binding, of WebGPU's default limit.
    DATA_ROWS: u32 = 4_096;
    BANK_ROWS: u32 = 8 << 20;
    /// The part of the data that drawing stages see. A software driver copies all of it for every draw.
    DRAWN_ROWS: u32 = 1_024;
    /// WebGPU's default limit on the layers of an array texture.
    PAGE_LAYERS: u32 = 256;
    /// Stands for an infinite life, which would turn sums into NaN.
    ENDLESS: f32 = 1e30;
    EPOCH: f32 = crate::tree::EPOCH;
    /// Lets a time that lies on a boundary but for rounding count as on it.
    ALMOST_ONE: f32 = 1.0 - 2e-6;
    /// An `update` that moves a particle farther has put it elsewhere, and it is not drawn on the way.
    LEAP_METRES: f32 = 1.0;
    NEIGHBOURS_PER_ROW: u32 = 512;
    /// The near balls that a ball's list holds, and its words in the pool with its counts of contacts and its partners.
    LISTED_CONTACTS: u32 = 16;
    CONTACT_WORDS: u32 = LISTED_CONTACTS + 4;
    /// The balls of a row of three cells that can touch others.
    CONTACTS_PER_ROW: u32 = 4_096;
    SWEEPS_HEADER: u32 = 2;
    /// Marks a sprite or a cross-section that is not there.
    GAP: f32 = 3e38;
    /// A piece of a trail or a strip that is so many times as long as those around it is a leap.
    LEAP_RATIO: f32 = 8.0;
    /// SVG's default: a miter that would be longer, in widths, becomes a bevel.
    MITER_LIMIT: f32 = 4.0;
    MEASURED_POINTS: u32 = crate::limits::MEASURED_POINTS;
    /// Marks the header of keys that `smooth` has made.
    SMOOTH: f32 = 2.0;

    /// Of a cross-section: its course has a gap after it; the ribbon runs on to the next; that is no way off.
    LINK_BREAKS: u32 = 1;
    LINK_RUNS_ON: u32 = 2;
    LINK_TINY: u32 = 4;
    /// A piece is drawn from it to the next; the splat path has drawn that already.
    LINK_PIECE: u32 = 8;
    LINK_SPLATTED: u32 = 16;
    /// The ribbon has some length on that side of it.
    LINK_NEWER: u32 = 32;
    LINK_OLDER: u32 = 64;
    /// It is the very first or last of a run.
    LINK_HEAD: u32 = 128;
    LINK_TAIL: u32 = 256;
    /// Two quads that meet at its side do not draw the ribbon rightly there.
    LINK_KNOT: u32 = 512;
    /// Its join, unless that is a miter.
    LINK_ROUNDED: u32 = 1024;
    LINK_BEVELLED: u32 = 2048;

    GRID_METRES: u32 = 20;
    BLOOM_SPREAD: f32 = 0.8;
    /// The unit in which a frame's budget is counted. Smaller things cost too little to count.
    BUDGET_PIXELS: u32 = 64;
    /// The sprites whose cost one thread sums.
    BUDGET_BLOCK: u32 = 256;

    /// The bits of a depth key, and the key of an item that is not drawn.
    DEPTH_KEY_BITS: u32 = 24;
    HIDDEN_KEY: u32 = (1 << DEPTH_KEY_BITS) - 1;
    /// The thicknesses of depth slice that are tried: one for each number of low bits that the keys may lose.
    SLICINGS: u32 = DEPTH_KEY_BITS + 1;

    /// The columns that fast paths mark.
    COLUMNS: u32 = u32::BITS;
    /// The height of the bands that fast paths mark, in pixels.
    BAND: u32 = 16;
    /// The pixels that a layer's eight threads share.
    CELL_WIDTH: u32 = 16;
    CELL_HEIGHT: u32 = 8;
    /// The width of a texture that holds a buffer's rows.
    ROWS_ACROSS: u32 = 256;
    /// Up to this many pixels, splatting a thing is quicker than setting its triangles up.
    SPLAT_PIXELS: f32 = 96.0;
    FULL_LIGHT: u32 = 0x7fff_ffff;
    /// The bits of 2^-47, up to which a packed light counts as none, and the bits of a float that packing drops.
    FAINTEST_BITS: u32 = 0x2800_0000;
    LIGHT_SHIFT: u32 = 13;
    /// The most by which an opacity is dithered: four steps of a float just below 1.
    OPACITY_DITHER: f32 = 2.0 * f32::EPSILON;
    BRIGHTEST_SPLAT: f32 = 256.0;

    /// A pool starts with counters. This one counts the places in use after the last step, with those that died in it.
    POOL_LISTED: u32 = 0;
    POOL_KEPT: u32 = 1;
    /// The places that this step fills from the new list, which is made only if a particle has left.
    POOL_REORDERED: u32 = 2;
    /// This step's timed births, and the events that it hears.
    POOL_TIMED: u32 = 3;
    POOL_EVENTS: u32 = 4;
    POOL_DROPPED: u32 = 5;
    POOL_LOOP_CAPPED: u32 = 6;
    /// The cause for which a particle last ended with a value that is not finite, or 0.
    POOL_NOT_FINITE: u32 = 7;
    /// The events being emitted, and where they and their births start in the buffer that takes them.
    POOL_EMITTED: u32 = 11;
    POOL_FIRST_EVENT: u32 = 8;
    POOL_FIRST_BIRTH: u32 = 9;
    POOL_NEIGHBOURS: u32 = 10;
    POOL_HEADER: u32 = 16;
    FLAG_KEPT: u32 = 1;
    /// It is not known to end in the next step, and so counts against the capacity. It must be the next bit up.
    FLAG_LASTING: u32 = 2;

    NOT_FINITE_BIRTH: u32 = 1;
    NOT_FINITE_MOTION: u32 = 2;
    NOT_FINITE_UPDATE: u32 = 3;
    /// The first force. The others follow.
    NOT_FINITE_FORCE: u32 = 4;

    /// The radians of its quickest swing that a chain may go through in a substep. From about twice as many, its swings
    /// pump each other up.
    CHAIN_RADIANS: f32 = 0.6;
    /// The fraction of their relative speed that a link may take from its ends in a substep.
    CHAIN_DAMPING: f32 = 0.25;

    OWNS_COLOR: u32 = 1;
    OWNS_OPACITY: u32 = 2;
    OWNS_SIZE: u32 = 4;
    OWNS_ROTATION: u32 = 8;

    TRIGGER_AT_END: u32 = 0;
    TRIGGER_BIRTH: u32 = 1;
    TRIGGER_COLLISION: u32 = 2;
    TRIGGER_INTERVAL: u32 = 3;

    /// An output's scratch buffer starts with the length of its compacted list, and the number of its keys.
    SCRATCH_LISTED: u32 = 0;
    SCRATCH_KEYED: u32 = 1;
    SCRATCH_HEADER: u32 = 4;

    LOOK_UNORDERED: u32 = 0;
    LOOK_KEYS: u32 = 1;
    LOOK_SORTED: u32 = 2;
    LOOK_COMPACTED: u32 = 3;

    PROBE_PARTICLES: u32 = 0;
    PROBE_TRAILS: u32 = 1;
    PROBE_ONE: u32 = 2;
    PROBE_PROFILE: u32 = 3;

    STATISTIC_LIVING: u32 = 0;
    STATISTIC_SEEN: u32 = 1;
    STATISTIC_LOOP_CAPPED: u32 = 2;
    STATISTIC_OVER_BUDGET: u32 = 3;
    /// Copies of `POOL_DROPPED`, `POOL_LOOP_CAPPED` and `POOL_NOT_FINITE`.
    STATISTIC_DROPPED: u32 = 4;
    STATISTIC_STEP_LOOP_CAPPED: u32 = 5;
    STATISTIC_NOT_FINITE: u32 = 6;
    /// A `HIDDEN_BY_` code, if a value that is not finite has hidden a sprite.
    STATISTIC_HIDDEN: u32 = 7;
    STATISTIC_WORDS: u32 = 8;
    HIDDEN_BY_COLOR: u32 = 1;
    HIDDEN_BY_SHAPE: u32 = 2;
    HIDDEN_BY_PATH: u32 = 3;
    HIDDEN_BY_VELOCITY: u32 = 4;
    HIDDEN_BY_POSITION: u32 = 5;
    SEEN_VISIBLE: u32 = 1;
    SEEN_IN_VIEW: u32 = 2;

    /// Past the built-in textures.
    TEXTURE_NONE: u32 = 100;
    TEXTURE_PICTURE: u32 = 101;
}
