//! The structs and constants that Rust and WGSL share. Each is declared once, here, and written out as WGSL.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::limits::POINT_LIGHTS;

trait Wgsl {
    fn wgsl_type() -> String;
}

macro_rules! wgsl_types {
    ($($rust:ty = $wgsl:literal),+) => {$(
        impl Wgsl for $rust {
            fn wgsl_type() -> String {
                $wgsl.into()
            }
        }
    )+};
}

wgsl_types!(u32 = "u32", f32 = "f32", Vec2 = "vec2f", Vec3 = "vec3f", Vec4 = "vec4f", Mat4 = "mat4x4f");

impl<const N: usize> Wgsl for [Vec4; N] {
    fn wgsl_type() -> String {
        format!("array<vec4f, {N}>")
    }
}

macro_rules! structs {
    ($($(#[$about:meta])* $name:ident { $($(#[$field_about:meta])* $field:ident: $ty:ty,)+ })+) => {
        $(
            $(#[$about])*
            #[repr(C)]
            #[derive(Clone, Copy, Default, Pod, Zeroable)]
            pub struct $name { $($(#[$field_about])* pub $field: $ty,)+ }
        )+

        /// Each struct's name and its declaration.
        pub fn structs() -> Vec<(&'static str, String)> {
            vec![$((stringify!($name), {
                let fields = [$(format!("    {}: {},\n", stringify!($field), <$ty>::wgsl_type())),+].concat();
                format!("struct {} {{\n{fields}}}\n", stringify!($name))
            })),+]
        }

        #[test]
        fn both_languages_lay_the_fields_out_alike() {
            let offsets = [$(vec![$(std::mem::offset_of!($name, $field) as u32),+]),+];
            for ((name, text), offsets) in structs().into_iter().zip(offsets) {
                let module = naga::front::wgsl::parse_str(&text).unwrap();
                let (_, declared) = module.types.iter().last().unwrap();
                let naga::TypeInner::Struct { members, .. } = &declared.inner else { panic!("{name}") };
                assert_eq!(members.iter().map(|member| member.offset).collect::<Vec<_>>(), offsets, "{name}");
            }
        }
    };
}

structs! {
    /// The camera, or the light while shadows are drawn, and the scene's settings. Colours are in the blend space.
    View {
        to_clip: Mat4,
        to_shadow: Mat4,
        eye: Vec3,
        /// 1 or 0.
        perspective: f32,
        right: Vec3,
        /// Metres across a pixel, at a depth of 1 m.
        pixel: f32,
        up: Vec3,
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
    }

    /// The point lights. They are bound just after the view.
    Lamps {
        places: [Vec4; POINT_LIGHTS],
        colors: [Vec4; POINT_LIGHTS],
    }

    /// What one dispatch or draw of an emitter is to do. Names that end in `_at` are places in a buffer.
    Job {
        /// From the emitter's frame to the world.
        frame: Mat4,
        inverse: Mat4,
        /// How the frame moved during this step.
        carry: Mat4,
        /// For `separate`, `align`, `cohere` and touching.
        reach: Vec4,
        /// The shares of the event's velocity, colour and size.
        inherit: Vec3,
        time: f32,
        model_scale: Vec3,
        dt: f32,
        destination: Vec3,
        /// From the time shown to the end of the last step.
        back: f32,
        /// A label's width and height, in lines.
        proportion: Vec2,
        texels: Vec2,
        seed: u32,
        step: u32,
        /// Particles in the volleys; for `raise`, births for each event.
        count: u32,
        volleys_at: u32,
        volleys: u32,
        slots: u32,
        period: f32,
        size_unit: f32,
        flat_gain: f32,
        history_rows: u32,
        history_seconds: f32,
        linger_seconds: f32,
        points: u32,
        interval: f32,
        course_at: u32,
        leap: f32,
        cells: f32,
        depth_shift: f32,
        mode: u32,
        first: u32,
        most: u32,
        wanted: u32,
        census: u32,
        status_at: u32,
        keys_at: u32,
        list_at: u32,
        cell_metres: f32,
        cell_mask: u32,
        cell_keys_at: u32,
        cell_list_at: u32,
        cell_starts_at: u32,
        pins: u32,
        trigger: u32,
        repeat: u32,
        salt: u32,
        delay: f32,
        /// The time again, as whole epochs and the rest.
        epochs: u32,
        epoch_seconds: f32,
        /// The parts into which this dispatch cuts a step.
        substeps: u32,
        crowd_at: u32,
        next_crowd_at: u32,
        /// WGSL has no way to write a NaN.
        not_finite: f32,
        /// For a layer: the rows of a column's or a row's mask, and the bits of a row's number.
        mask_rows: u32,
        row_bits: u32,
        /// For `ration.wgsl`: the work that a frame may do, and the items whose triangles there is time for.
        ration: u32,
        affordable: u32,
        sprite_rows: u32,
        /// The width of the shape that a sprite of size 1 draws.
        sprite_extent: f32,
    }

    /// A task of `ledger.wgsl`.
    Tally {
        orders_at: u32,
        count_at: u32,
        each: u32,
        first: u32,
        most: u32,
        share: f32,
        indices: u32,
        /// 0 for one instance an item.
        instances: u32,
        /// A pick's two stages, each 0 or 1, and the items that a thread takes.
        counts: u32,
        lists: u32,
        block: u32,
        flags_at: u32,
        bit: u32,
        slots_at: u32,
        list_at: u32,
        counters_at: u32,
        total_at: u32,
    }

    /// A task of `order.wgsl`.
    Ordering {
        /// The number of items is the word at `count_at`, or `count` if there is none.
        count_at: u32,
        count: u32,
        block: u32,
        shift: u32,
        keys_at: u32,
        values_at: u32,
        new_keys_at: u32,
        new_values_at: u32,
        counters_at: u32,
    }
}

macro_rules! constants {
    ($($(#[$about:meta])* $name:ident: $ty:ty = $value:expr;)+) => {
        $($(#[$about])* pub const $name: $ty = $value;)+

        /// Each constant's name and its declaration.
        pub fn constants() -> Vec<(&'static str, String)> {
            vec![$((stringify!($name), format!("const {}: {} = {:?};\n", stringify!($name), stringify!($ty), $name))),+]
        }
    };
}

constants! {
    GROUP: u32 = 64;
    GROUPS_ACROSS: u32 = 32_768;
    ORDER_GROUP: u32 = 32;
    DIGIT_BITS: u32 = 8;
    NOWHERE: u32 = u32::MAX;
    /// The most that a uniform buffer may hold.
    DATA_ROWS: u32 = 4_096;
    /// The part of the data that drawing stages see. A software driver copies all of it for every draw.
    DRAWN_ROWS: u32 = 1_024;
    /// The rows of one storage binding of the default size.
    BANK_ROWS: u32 = 8 << 20;
    /// Stands for an infinite life, which would turn sums into NaN.
    ENDLESS: f32 = 1e30;
    /// Seconds that 32 bits hold finely. A power of two, so that multiplying by it is exact.
    EPOCH: f32 = 256.0;
    /// Lets a time that lies on a boundary but for rounding count as on it.
    ALMOST_ONE: f32 = 1.0 - 2e-6;
    /// An `update` that moves a particle farther has put it elsewhere, and it is not drawn on the way.
    LEAP_METRES: f32 = 1.0;
    NEIGHBOURS_PER_ROW: u32 = 512;
    /// The `cell` of a sprite or a cross-section that is not there.
    GAP: f32 = 3e38;
    TUBE_SIDES: u32 = 10;
    GRID_METRES: u32 = 20;
    BLOOM_SPREAD: f32 = 0.8;
    /// The unit in which a frame's work is counted. Smaller things cost too little to count.
    RATION_PIXELS: u32 = 64;

    /// The height of the bands that fast paths mark, in pixels.
    BAND: u32 = 16;
    /// The pixels that a layer's eight threads share.
    CELL_WIDTH: u32 = 16;
    CELL_HEIGHT: u32 = 8;
    /// The width of a texture that holds a buffer's rows.
    ROWS_ACROSS: u32 = 256;
    /// Up to this many pixels, splatting a thing is quicker than setting its triangles up.
    SPLAT_PIXELS: f32 = 96.0;
    /// The integer that stands for white in a sum of light.
    LIGHT_UNIT: f32 = 65_536.0;
    FULL_LIGHT: u32 = 0x7fff_ffff;
    /// The bits of 2^-15, up to which a packed light counts as none.
    FAINTEST_BITS: u32 = 0x3800_0000;
    BRIGHTEST_SPLAT: f32 = 256.0;

    /// Places in the list after the last step, with those that died in it.
    POOL_LISTED: u32 = 0;
    POOL_KEPT: u32 = 1;
    /// The places that this step fills from the new list, which is made only if a particle has left.
    POOL_REORDERED: u32 = 2;
    POOL_TIMED: u32 = 3;
    POOL_HEARD: u32 = 4;
    POOL_DROPPED: u32 = 5;
    POOL_RAISED: u32 = 6;
    POOL_FIRST_ENTRY: u32 = 7;
    POOL_FIRST_BIRTH: u32 = 8;
    POOL_CROWD: u32 = 9;
    POOL_HEADER: u32 = 16;
    FLAG_KEPT: u32 = 1;
    /// It is not known to end in the next step, and so counts against the capacity. It must be the next bit up.
    FLAG_LASTING: u32 = 2;

    OWNS_COLOR: u32 = 1;
    OWNS_OPACITY: u32 = 2;
    OWNS_SIZE: u32 = 4;
    OWNS_TURN: u32 = 8;

    TRIGGER_AT_END: u32 = 0;
    TRIGGER_BIRTH: u32 = 1;
    TRIGGER_COLLISION: u32 = 2;
    TRIGGER_INTERVAL: u32 = 3;

    SCRATCH_LISTED: u32 = 0;
    SCRATCH_KEYED: u32 = 1;
    SCRATCH_HEADER: u32 = 4;

    MODE_PLAIN: u32 = 0;
    MODE_KEYS: u32 = 1;
    MODE_SORTED: u32 = 2;
    MODE_PICKED: u32 = 3;

    PROBE_PARTICLES: u32 = 0;
    PROBE_TRAILS: u32 = 1;
    PROBE_ONE: u32 = 2;
    PROBE_PROFILE: u32 = 3;

    STATUS_LIVING: u32 = 0;
    STATUS_SEEN: u32 = 1;
    STATUS_DROPPED: u32 = 2;
    STATUS_CAPPED: u32 = 3;
    STATUS_RATIONED: u32 = 4;
    STATUS_WORDS: u32 = 5;
    /// Bits of `Job::census`.
    CENSUS_SIGHT: u32 = 1;
    CENSUS_COUNT: u32 = 2;
    SEEN_VISIBLE: u32 = 1;
    SEEN_IN_VIEW: u32 = 2;

    /// Past the built-in textures.
    TEXTURE_NONE: u32 = 100;
    TEXTURE_PICTURE: u32 = 101;
}
