//! Which parts an emitter's records and an output's sprites have, and the rows at which they start.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::*;
use crate::effect::{Effect, Emitter, Form, Orient, Output, OutputKind, Prop, Trigger, UvMode, Value};
use crate::shader::abi::BANK_ROWS;
use crate::shader::birth_values::BirthValue;
use crate::shader::snippet::reads_birth;
use crate::shader::template::{ShaderKey, defs};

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
