//! What lies in storage buffers, as rows of four words: records, spawn batches, events and sprites.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::{Vec2, Vec3, Vec4};

use super::abi::BANK_ROWS;
use super::birth_values::BirthValue;
use super::layout::{Shared, StructLayout, shared};
use super::snippet::reads_birth;
use super::template::{ShaderKey, defs};
use crate::effect::{Effect, Emitter, Form, Orient, Output, OutputKind, Prop, Trigger, UvMode, Value};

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

    /// The pose and the time of a birth. Its [`Event`] follows it, and then a row for each [`BirthValue`].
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
    /// for each [`BirthValue`]: at the first birth, and at the last.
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

/// Hands out rows one after another.
struct Rows(u32);

impl Rows {
    fn take(&mut self, count: u32, wanted: bool) -> u32 {
        if !wanted {
            return 0;
        }
        self.0 += count;
        self.0 - count
    }
}

/// The row at which each part of a record starts, after its [`RecordCore`]. 0 means that the part is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordLayout {
    pub state: u32,
    pub style: u32,
    pub contact: u32,
    /// For a ball: the time since its last impact.
    pub straight_path: u32,
    /// Its last velocity that had a direction.
    pub heading: u32,
    /// Its position and its velocity at birth.
    pub start: u32,
    pub origin: u32,
    pub attributes: u32,
    pub rows: u32,
    /// The attributes that events carry.
    pub carried: u32,
    birth_values: u32,
    /// A hash of what the rows mean: the names of its own and the carried attributes, and the kinds of birth values.
    names: u64,
    /// Whether the records need a second binding.
    pub banked: bool,
}

impl RecordLayout {
    pub fn new(effect: &Effect, emitter: &Emitter, carried: &[&str], birth_values: &[BirthValue]) -> Self {
        let stepped = effect.is_stepped(emitter);
        let emissions =
            |wanted: fn(&Trigger) -> bool| emitter.emissions.iter().any(|emission| wanted(&emission.trigger));
        let own_state = emitter.update.is_some()
            || emitter.props.has_any(&[Prop::Aging, Prop::Reap])
            || emissions(|trigger| matches!(trigger, Trigger::Condition(_)));
        let props = std::iter::once(&emitter.props).chain(emitter.outputs.iter().map(|output| &output.props));
        // A birth snippet may run again later, and needs the time of birth to be the same to the bit.
        let birth_snippets = props.flat_map(|props| &props.0).any(|(prop, setting)| {
            let once = [Prop::Position, Prop::Velocity].contains(prop) && emitter.integrated_because().is_some();
            matches!((prop.row().form, &setting.value), (Form::Birth(_), Value::Snippet(_))) && !once
        });
        let caused = !emitter.spawn_on.is_empty() || !emitter.start_on.is_empty();
        let own_names: Vec<&str> = emitter.attributes.iter().map(|attribute| &*attribute.name.name).collect();
        let carried_rows = carried.len() as u32;
        let mut rows = Rows(RecordCore::ROWS);
        let state = rows.take(RecordState::ROWS, own_state);
        let style = rows.take(RecordStyle::ROWS, emitter.update.is_some());
        let contact = rows.take(Contact::ROWS, emissions(|trigger| matches!(trigger, Trigger::Collision)));
        let straight_path = rows.take(1, emitter.props.has(Prop::CollideSelf));
        let faces_velocity = emitter.outputs.iter().any(|output| output.orient() == Orient::Velocity);
        let heading = rows.take(1, faces_velocity && emitter.integrated_because().is_some());
        let start = rows.take(2, stepped && emitter.snippets().any(reads_birth));
        let has_origin = caused || emitter.has_source() || (birth_snippets && stepped) || !birth_values.is_empty();
        let birth_kinds: Vec<_> = birth_values.iter().map(std::mem::discriminant).collect();
        let birth_values = birth_values.len() as u32;
        let origin = rows.take(RecordOrigin::ROWS + Event::ROWS + carried_rows + birth_values, has_origin);
        let attributes = rows.take(emitter.attributes.len() as u32, true);
        let banked = stepped && emitter.estimated_particles() * u64::from(rows.0) > u64::from(BANK_ROWS) * 9 / 10;
        let names = BuildHasherDefault::<DefaultHasher>::default().hash_one((own_names, carried, birth_kinds));
        Self {
            state,
            style,
            contact,
            straight_path,
            heading,
            start,
            origin,
            attributes,
            rows: rows.0,
            carried: carried_rows,
            birth_values,
            names,
            banked,
        }
    }

    pub fn has_origin(&self) -> bool {
        self.origin > 0
    }

    /// The rows of a [`GpuSpawnBatch`] with all that follows it.
    fn batch_rows(&self) -> u32 {
        let origin_rows = SpawnPoses::ROWS + Event::ROWS + self.carried + 2 * self.birth_values;
        GpuSpawnBatch::ROWS + if self.has_origin() { origin_rows } else { 0 }
    }

    /// The rows that one event takes in an event buffer.
    pub fn event_entry_rows(&self) -> u32 {
        EventHeader::ROWS + Event::ROWS + self.carried
    }

    pub fn declare(&self, key: &mut ShaderKey) {
        defs!(
            key,
            ROW_STATE = self.state,
            ROW_STYLE = self.style,
            ROW_CONTACT = self.contact,
            ROW_STRAIGHT_PATH = self.straight_path,
            ROW_HEADING = self.heading,
            ROW_START = self.start,
            ROW_ORIGIN = self.origin,
            ROW_ATTRIBUTES = self.attributes,
            RECORD_ROWS = self.rows,
            HAS_ORIGIN = self.has_origin(),
            CARRIED = self.carried,
            BIRTH_VALUES = self.birth_values,
            BATCH_ROWS = self.batch_rows(),
            EVENT_ENTRY_ROWS = self.event_entry_rows(),
            BANKED = self.banked,
        );
    }
}

/// The row at which each part of a sprite starts, after its [`SpriteCore`] or [`SectionCore`]. 0 means that it is absent.
#[derive(Clone, Copy, Debug)]
pub struct SpriteLayout {
    /// A sprite's third axis, or a cross-section's normal.
    pub z: u32,
    pub uv: u32,
    pub particle: u32,
    /// Its particle's position and velocity at birth.
    pub birth: u32,
    pub placement: u32,
    pub measures: u32,
    /// The corners of a tube's `ribbon_section`.
    pub ring: u32,
    pub rows: u32,
}

impl SpriteLayout {
    /// `shade_measures` if its `shade` reads `s`, `tangent` or `curvature`.
    pub fn new(emitter: &Emitter, output: &Output, shade_measures: bool) -> Self {
        let props = &output.props;
        let deep = match output.kind {
            OutputKind::Quad | OutputKind::Point | OutputKind::Line => false,
            OutputKind::Ribbon | OutputKind::Strip => {
                emitter.is_swept() || props.has_any(&[Prop::Lit, Prop::Shade, Prop::CastShadows])
            }
            _ => true,
        };
        let mut rows = Rows(SpriteCore::ROWS);
        let z = rows.take(1, deep);
        let uv = rows.take(1, output.uv_mode() == UvMode::ScaleBias);
        let particle_rows = SpriteParticle::ROWS + emitter.attributes.len() as u32;
        let particle = rows.take(particle_rows, props.has_any(&[Prop::Shade, Prop::Displace]));
        let birth = rows
            .take(2, [Prop::Shade, Prop::Displace].iter().any(|prop| props.snippet(*prop).is_some_and(reads_birth)));
        let is_ribbon = output.kind.is_ribbon();
        let may_close = output.path().is_some() || emitter.closes_itself(output);
        let placement = rows.take(SectionPlacement::ROWS, is_ribbon && (may_close || props.has(Prop::RibbonOffset)));
        let measures = rows.take(SectionMeasures::ROWS, is_ribbon && (shade_measures || output.repeats_by_length()));
        let ring = rows.take(output.sides() / 2 + 1, output.kind == OutputKind::Tube && props.has(Prop::RibbonSection));
        Self { z, uv, particle, birth, placement, measures, ring, rows: rows.0 }
    }

    pub fn declare(&self, key: &mut ShaderKey) {
        defs!(
            key,
            ROW_Z = self.z,
            ROW_UV = self.uv,
            ROW_PARTICLE = self.particle,
            ROW_SPRITE_BIRTH = self.birth,
            ROW_PLACEMENT = self.placement,
            ROW_MEASURES = self.measures,
            ROW_RING = self.ring,
            SPRITE_ROWS = self.rows
        );
    }
}
