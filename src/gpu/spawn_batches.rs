//! Writes the timeline's births as the table that `birth.wgsl` reads.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use super::context::{FrameContext, inverse, rotation_of};
use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, Payload, Prop};
use crate::passes::binding::Table;
use crate::shader::abi::{BANK_ROWS, EmitterUniforms};
use crate::shader::birth_values::BirthValue;
use crate::shader::layout::{ROW_WORDS, Shared};
use crate::shader::rows::{Event, GpuSpawnBatch, SpawnPoses};
use crate::timeline::SpawnBatch;
use crate::tree::{EPOCH, in_epochs};

/// The most births of a series, so that their numbers stay exact as floats.
const SERIES: u64 = 1 << 22;
/// Half of what one binding holds, which leaves room for all else that a slice sends along.
const MOST_WORDS: usize = BANK_ROWS as usize * ROW_WORDS / 2;

/// Rounded to about a nanosecond, so that a birth keeps its time to the bit as the window slides.
fn steady(seconds: f64) -> f64 {
    (seconds * f64::from(1 << 30)).round() / f64::from(1 << 30)
}

/// Births are cut into series of no more than about an epoch, so that a float holds their times finely.
fn series_length(batch: &SpawnBatch) -> u64 {
    ((f64::from(EPOCH) / batch.interval_seconds).ceil() as u64).clamp(1, SERIES)
}

impl FrameContext<'_> {
    /// The births within `after < time <= now`, or the first `most` of them. The uniforms get their counts.
    pub fn spawn_batches(
        &mut self,
        uniforms: &mut EmitterUniforms,
        index: usize,
        [after, now]: [f64; 2],
        most: u64,
    ) -> Result<Table, Diagnostic> {
        let mut batches = Vec::new();
        self.timeline.births(index, after, now, &mut batches);
        let mut words = Vec::new();
        for batch in &batches {
            let mut done = 0;
            while done < batch.count && u64::from(uniforms.particle_count) < most {
                let room = most - u64::from(uniforms.particle_count);
                let count = self.births_in_one_batch(index, batch, done).min(batch.count - done).min(room);
                let count = self.births_in_a_line(index, batch, done, count);
                self.write_batch(&mut words, uniforms, index, batch, done..done + count, now);
                if words.len() > MOST_WORDS {
                    return Err(Diagnostic::error("too many separate births are alive at once")
                        .hint("use fewer events, or shorter lives"));
                }
                uniforms.particle_count += count as u32;
                uniforms.batch_count += 1;
                done += count;
            }
        }
        // A kernel always searches at least one batch.
        if words.is_empty() {
            GpuSpawnBatch::default().append_to(&mut words);
            uniforms.batch_count = 1;
        }
        Ok(Table(words.into()))
    }

    fn source(&self, emitter: &Emitter) -> Option<usize> {
        emitter.has_source().then(|| self.program.effect.node_in(&emitter.props, Prop::Source).unwrap_or(emitter.node))
    }

    /// How many births from number `done` on may share a batch. A moving node's path is straight for one step.
    fn births_in_one_batch(&self, index: usize, batch: &SpawnBatch, done: u64) -> u64 {
        let emitter = self.emitter(index);
        let moves = |node| self.timeline.node_moves(node) || self.timeline.node_moves(emitter.node);
        let per_step = 1.0 / (batch.interval_seconds * self.program.effect.scene.number(Prop::SceneStepRate));
        let birth_values = &self.program.emitters[index].birth_values;
        let follows_a_path = self.source(emitter).is_some_and(moves)
            || birth_values.iter().any(|value| self.timeline.node_moves(value.node()));
        let length = if follows_a_path { (per_step as u64).clamp(1, SERIES) } else { SERIES };
        let left = |length: u64| length - (batch.skipped + done) % length;
        left(length).min(left(series_length(batch)))
    }

    /// The same or fewer: halves them until the nodes that they follow go straight. A leap ends up between two batches.
    fn births_in_a_line(&mut self, index: usize, batch: &SpawnBatch, done: u64, mut count: u64) -> u64 {
        /// The middle of an arc that turns by 4.6° lies this fraction of its chord away from that.
        const BULGE: f32 = 0.01;
        let followed = self.program.emitters[index].birth_values.iter().map(|value| value.node());
        for node in self.source(self.emitter(index)).into_iter().chain(followed) {
            while count > 2 && self.timeline.node_moves(node) {
                let [first, middle, last] = [0, count / 2, count - 1].map(|birth| {
                    self.timeline.node(node, self.own_time(index, steady(batch.seconds(done + birth)))).translation
                });
                let on_chord = first.lerp(last, (count / 2) as f32 / (count - 1) as f32);
                if middle.distance(on_chord) <= BULGE * first.distance(last) + 1e-5 * (1.0 + middle.length()) {
                    break;
                }
                count = count.div_ceil(2);
            }
        }
        count
    }

    fn write_batch(
        &mut self,
        words: &mut Vec<u32>,
        uniforms: &EmitterUniforms,
        index: usize,
        batch: &SpawnBatch,
        part: Range<u64>,
        now: f64,
    ) {
        let first = batch.seconds(part.start);
        let id = batch.first_id + part.start;
        let skipped = (batch.skipped + part.start) % series_length(batch);
        let timing = GpuSpawnBatch {
            first_index: uniforms.particle_count,
            first_id: id as u32,
            first_age: (now - first) as f32,
            interval: batch.interval_seconds as f32,
            series_start: in_epochs(steady(first - skipped as f64 * batch.interval_seconds)).1,
            skipped: skipped as u32,
            first_slot: (id % u64::from(uniforms.slots)) as u32,
            count: (part.end - part.start) as u32,
        };
        timing.append_to(words);
        if !self.program.emitters[index].record.has_origin() {
            return;
        }

        let no_payload = Payload::default();
        let payload = batch.payload.as_deref().unwrap_or(&no_payload);
        let (rotation, position) = self.birth_pose(index, payload, steady(first));
        let last = batch.seconds(part.end - 1);
        let (last_rotation, last_position) = self.birth_pose(index, payload, steady(last));
        let nearer_rotation = if rotation.dot(last_rotation) < 0.0 { -last_rotation } else { last_rotation };
        let poses = SpawnPoses {
            first_rotation: rotation.into(),
            first_position: position,
            last_rotation: nearer_rotation.into(),
            last_position,
        };
        poses.append_to(words);
        let event = Event {
            position: payload.position.unwrap_or_else(|| self.frame(index, steady(first)).transform_point3(position)),
            size: payload.size.unwrap_or(1.0),
            velocity: payload.velocity,
            age: payload.age,
            color: payload.color.unwrap_or(Vec4::ONE).truncate(),
            life: payload.life,
            id: 0.0,
        };
        event.append_to(words);
        for name in &self.program.carried {
            let given = payload.attributes.iter().find(|(known, ..)| known == name);
            words.extend(given.map_or(Vec4::ZERO, |(.., value)| *value).to_array().map(f32::to_bits));
        }
        for &value in &self.program.emitters[index].birth_values {
            for (seconds, rotation) in [(first, rotation), (last, last_rotation)] {
                let mut vector = self.birth_value(value, self.own_time(index, steady(seconds)));
                // The rotation is mixed apart from the rest, so that a quick turn does not shrink the axes.
                if matches!(value, BirthValue::Axis { .. }) {
                    vector = rotation.inverse() * vector;
                }
                words.extend(vector.extend(0.0).to_array().map(f32::to_bits));
            }
        }
    }

    /// The rotation and the position of a birth, in the emitter's frame at that time.
    fn birth_pose(&mut self, index: usize, payload: &Payload, seconds: f64) -> (Quat, Vec3) {
        let emitter = self.emitter(index);
        let seconds = self.own_time(index, seconds);
        let starts_at_event = emitter.inherit.position || !emitter.spawn_on.is_empty();
        let source = self.source(emitter).map(|node| self.timeline.node(node, seconds));
        let position = match (payload.position, source) {
            (Some(position), _) if starts_at_event => position,
            (_, Some(source)) => source.translation.into(),
            (_, None) => return (Quat::IDENTITY, Vec3::ZERO),
        };
        let frame = self.frame(index, seconds);
        let rotation = source.map_or(Quat::IDENTITY, |source| rotation_of(frame).inverse() * rotation_of(source));
        (rotation, inverse(frame).transform_point3(position))
    }
}
