//! What lies in storage buffers, as rows of four words: records, spawn batches, events and sprites.

mod parts;

use glam::{Vec2, Vec3, Vec4};

use super::layout::{Shared, StructLayout, shared};
pub use parts::{RecordLayout, SpriteLayout};

shared! {
    /// The part of a record that every simulated particle has.
    struct RecordCore {
        position: Vec3,
        id: u32,
        velocity: Vec3,
        life: f32,
        previous_position: Vec3,
        /// Time since birth, in steps.
        steps: f32,
    }

    struct RecordState {
        age: f32,
        /// The time after birth at which it dies or died.
        end_seconds: f32,
        marks: u32,
    }

    /// What `update` has made of a particle's look.
    struct RecordStyle {
        color: Vec4,
        angles: Vec3,
        size: f32,
        spin: Vec3,
    }

    /// The pose and the time of a birth. Its [`Event`] follows it, and then a row for each `BirthValue`.
    struct RecordOrigin {
        rotation: Vec4,
        position: Vec3,
        born: f32,
    }

    /// The first impact of a step.
    struct Contact {
        position: Vec3,
        /// Negative if there was none.
        seconds_to_step_end: f32,
    }

    /// What snippets read as `event`. The attributes that it carries follow it, a row each.
    struct Event {
        position: Vec3,
        size: f32,
        velocity: Vec3,
        age: f32,
        color: Vec3,
        life: f32,
        id: f32,
    }

    /// The start of an event buffer.
    struct EventCounters {
        events: u32,
        births: u32,
        dropped_births: u32,
    }

    /// Stands before each [`Event`] in an event buffer.
    struct EventHeader {
        first_birth: u32,
        /// The ids of its births are hashes of this.
        id_seed: u32,
        /// Of its births, at the end of their first step.
        age: f32,
    }

    /// Which bits of a particle's flags say that it raised an event in a step, once for each time.
    struct EventRule {
        first_bit: f32,
        bits: f32,
        interval: f32,
    }

    /// Evenly spaced births. If the records have an origin, [`SpawnPoses`] and an [`Event`] follow, and then two rows
    /// for each `BirthValue`: at the first birth, and at the last.
    struct GpuSpawnBatch {
        /// Among the particles of all the batches that are bound.
        first_index: u32,
        first_id: u32,
        first_age: f32,
        interval: f32,
        /// The time of the first birth of its series, less whole epochs, and the births of the series that came before this batch.
        series_start: f32,
        skipped: u32,
        first_slot: u32,
        count: u32,
    }

    /// Of the first and the last birth of a batch, in the emitter's frame.
    struct SpawnPoses {
        first_rotation: Vec4,
        first_position: Vec3,
        last_rotation: Vec4,
        last_position: Vec3,
    }

    /// Evenly spaced times at which an event was sent: the last as whole epochs and the rest, and the seconds between
    /// two, and from the first to the last.
    struct Sending {
        epochs: f32,
        rest: f32,
        interval: f32,
        length: f32,
    }

    /// A particle's start, in its emitter's frame.
    struct Launch {
        position: Vec3,
        velocity: Vec3,
        acceleration: Vec3,
    }

    /// A particle as the others see it during a step.
    struct Neighbour {
        position: Vec3,
        id: u32,
        velocity: Vec3,
        /// 0 if it is dead.
        mass: f32,
    }

    /// What a ball brings to its contacts throughout a step. It takes the rows of a `Neighbour`.
    struct BallProperties {
        /// The acceleration that its forces give it.
        pull: Vec3,
        /// How many balls are near it, up to one more than its list holds.
        near: u32,
        bounce: f32,
        friction: f32,
    }

    /// A box or an ellipsoid, now and one step before.
    struct ColliderPose {
        rotation: Vec4,
        position: Vec3,
        previous_rotation: Vec4,
        previous_position: Vec3,
        half_size: Vec3,
        previous_half_size: Vec3,
    }

    /// It starts with its position, so that it can follow a node.
    struct PinTarget {
        position: Vec3,
        id: f32,
    }

    /// A point of a lone ribbon that follows or spans nodes, or lies along a drawn path.
    struct CoursePoint {
        middle: Vec3,
        p: f32,
        /// From one node to the other.
        across: Vec3,
        /// The texture coordinate for `ribbon_uv_type("interval")`.
        intervals: f32,
        /// From the head.
        metres: f32,
        /// `LINK_BREAKS` or 0.
        links: u32,
        /// As in [`SectionPlacement`].
        loop_first: u32,
        loop_pieces: u32,
    }

    /// The part that every sprite has. The tint is as `pack_light` leaves it.
    struct SpriteCore {
        centre: Vec3,
        cell: f32,
        x: Vec3,
        red_green: u32,
        y: Vec3,
        blue_alpha: u32,
    }

    /// The same for a cross-section of a ribbon or a tube.
    struct SectionCore {
        centre: Vec3,
        /// The texture coordinate along the ribbon.
        along: f32,
        /// It is longer than 1 at a miter. Until it is joined, the twist, the tilt and the nib in degrees.
        side: Vec3,
        red_green: u32,
        half_width: f32,
        cell: f32,
        /// The `LINK_` constants.
        links: u32,
        blue_alpha: u32,
    }

    struct SectionPlacement {
        /// Along its side, in metres.
        offset: f32,
        /// The closed part of a lone ribbon that it lies in, if that has any pieces.
        loop_first: u32,
        loop_pieces: u32,
    }

    /// What `shade` reads as `tangent`, `s` and `curvature`.
    struct SectionMeasures {
        tangent: Vec3,
        metres: f32,
        curvature: f32,
    }

    /// What `shade` and `displace` see of a sprite's particle. Its attributes follow.
    struct SpriteParticle {
        p: f32,
        age: f32,
        life: f32,
        number: f32,
        velocity: Vec3,
        seed: u32,
    }

    /// A sprite on screen, which the layer path writes over its [`SpriteCore`].
    struct BinnedSprite {
        centre: Vec2,
        depth: f32,
        cell: f32,
        slopes: Vec4,
        tint: Vec4,
    }

    /// An output that shares depth slices with others.
    struct SlicedOutput {
        /// Its sorted keys, and its sprites in that order.
        keys_at: u32,
        list_at: u32,
        /// Its place among the others in the script.
        script_rank: u32,
        indices_each: u32,
        /// 0 for one instance an item.
        instances: u32,
    }

    /// A particle or a trail point, on its way to the CPU.
    struct ProbeSample {
        position: Vec3,
        id: u32,
        velocity: Vec3,
        age: f32,
        color: Vec4,
        size: f32,
        life: f32,
        p: f32,
        /// 0 if it does not show.
        slot_from_one: u32,
    }

    /// Those of a dispatch, then those of an indexed draw.
    struct IndirectArguments {
        groups_across: u32,
        groups_down: u32,
        groups_deep: u32,
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        base_vertex: u32,
        first_instance: u32,
    }
}

/// The structs above, which every shader may name.
pub fn layouts() -> Vec<StructLayout> {
    vec![
        RecordCore::layout(),
        RecordState::layout(),
        RecordStyle::layout(),
        RecordOrigin::layout(),
        Contact::layout(),
        Event::layout(),
        EventCounters::layout(),
        EventHeader::layout(),
        EventRule::layout(),
        GpuSpawnBatch::layout(),
        SpawnPoses::layout(),
        Sending::layout(),
        Launch::layout(),
        Neighbour::layout(),
        ColliderPose::layout(),
        BallProperties::layout(),
        PinTarget::layout(),
        CoursePoint::layout(),
        SpriteCore::layout(),
        SectionCore::layout(),
        SectionPlacement::layout(),
        SectionMeasures::layout(),
        SpriteParticle::layout(),
        BinnedSprite::layout(),
        SlicedOutput::layout(),
        ProbeSample::layout(),
        IndirectArguments::layout(),
    ]
}
