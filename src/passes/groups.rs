//! Sets of bindings and uniforms that several passes take, because they include the same WGSL.

use super::binding::*;
use crate::limits::{FLIPBOOK_CELLS, POINT_LIGHTS, SAMPLED_IMAGES};
use crate::shader::abi::*;
use crate::shader::layout::shared;

/// The array textures that the largest flipbook takes.
pub const PAGES: usize = FLIPBOOK_CELLS.div_ceil(PAGE_LAYERS) as usize;
/// A position and a colour for each.
pub const POINT_LIGHT_ROWS: u32 = 2 * POINT_LIGHTS as u32;

shared! {
    /// Names that end in `_at` are places in `words`.
    struct CompactionParams {
        count_at: u32,
        /// Whether this dispatch counts, and whether it lists: each 0 or 1.
        counts: u32,
        lists: u32,
        block_length: u32,
        flags_at: u32,
        bit: u32,
        /// A pool's slots, to list in place of the items' numbers, or `NOWHERE`.
        slots_at: u32,
        list_at: u32,
        counters_at: u32,
    }

    /// One round of a sort. Names that end in `_at` are places in `words`.
    struct SortParams {
        /// The number of items is the word at `count_at`, or `count` if that is `NOWHERE`.
        count_at: u32,
        count: u32,
        block_length: u32,
        shift: u32,
        keys_at: u32,
        values_at: u32,
        new_keys_at: u32,
        new_values_at: u32,
        counters_at: u32,
    }
}

bindings! {
    /// The pictures that snippets sample.
    struct ImageBindings {
        images: [Option<LayeredTexture>; SAMPLED_IMAGES],
        tiling_sampler: FilterSampler,
    }

    /// What an emitter's particles are worked out from.
    struct ParticleBindings {
        emitter: Uniform<EmitterUniforms>,
        data: UniformRows<DATA_ROWS>,
        images: ImageBindings,
        spawn_batches: Option<Table>,
        model: Option<Read<Vec4F>>,
    }

    /// The items of an output, for kernels that leave a simulation as it is.
    struct ItemBindings {
        particles: ParticleBindings,
        view: Uniform<ViewUniforms>,
        output: Uniform<OutputUniforms>,
        course: Option<Table>,
        pool: Option<Read<U32>>,
        records: Option<Read<Vec4U>>,
        /// The records that do not fit one binding.
        more_records: Option<Read<Vec4U>>,
        history: Option<Read<Vec4F>>,
        statistics: Write<AtomicU32>,
    }

    /// A simulated emitter in a step.
    struct SimulationBindings {
        particles: ParticleBindings,
        stepping: Uniform<StepUniforms>,
        pool: Write<U32>,
        records: Write<Vec4U>,
        more_records: Option<Write<Vec4U>>,
        history: Option<Write<Vec4F>>,
        neighbours: Option<Write<Vec4U>>,
        sweeps: Option<Write<AtomicU32>>,
    }

    /// What the colour of a pixel is worked out from.
    struct SurfaceBindings {
        point_lights: UniformRows<POINT_LIGHT_ROWS>,
        /// The output's texture.
        pages: [Option<LayeredTexture>; PAGES],
        picture_sampler: FilterSampler,
        smooth_sampler: FilterSampler,
        scene_depth: Option<DepthTexture>,
        /// The nearest opaque thing as the light sees it.
        shadow_depth: Option<DepthTexture>,
        /// The light that transparent things let through, and the depth of the nearest.
        shadow_transmittance: Option<ColorTexture>,
        shadow_sampler: CompareSampler,
        behind_glass: Option<ColorTexture>,
    }

    /// An output whose sprites have been made.
    struct SpriteUniforms {
        view: Uniform<ViewUniforms>,
        emitter: Uniform<EmitterUniforms>,
        output: Uniform<OutputUniforms>,
        data: UniformRows<DRAWN_ROWS>,
        images: ImageBindings,
    }

    /// For drawing an output of any kind.
    struct DrawBindings {
        uniforms: SpriteUniforms,
        surface: SurfaceBindings,
        sprites: Read<Vec4U>,
        /// For a depth slice.
        order: Option<Read<U32>>,
        statistics: Write<AtomicU32>,
    }

    /// What the splat path adds its light to.
    struct AccumulationBindings {
        accumulation: Write<AtomicU32>,
        bands: Write<AtomicU32>,
    }

    struct CompactionBindings {
        compaction: Uniform<CompactionParams>,
        words: Write<U32>,
    }

    struct SortBindings {
        params: Uniform<SortParams>,
        words: Write<U32>,
    }
}
