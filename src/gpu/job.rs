//! Tells kernels about an emitter at a moment: its frame, its volleys, and the nodes that it refers to.

use bytemuck::cast;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::bindings::Group;
use super::commands::Commands;
use super::simulate::Pool;
use super::store::{self, ROW};
use super::uploads::Uploads;
use crate::compile::Program;
use crate::diagnostic::Diagnostic;
use crate::effect::{BuiltinShape, Emitter, Output, Payload, Prop, Relative};
use crate::limits;
use crate::shader::abi::{EPOCH, Job, STATUS_WORDS};
use crate::shader::data::{COLLIDER_ROWS, Data, Live};
use crate::timeline::{Timeline, Volley, particle_size_metres};

/// A series is cut at multiples of this many births, so that their numbers stay exact as floats.
const SERIES: u64 = 1 << 22;
/// A plane collides as a box this thick, lying under it.
const PLANE_METRES: f32 = 0.002;

/// What the work of a frame needs at hand.
pub struct Context<'a> {
    pub program: &'a Program,
    pub timeline: &'a mut Timeline,
    pub commands: &'a mut Commands,
    pub uploads: &'a mut Uploads,
    /// What went wrong while playing.
    pub faults: &'a mut Vec<Diagnostic>,
}

type Row = [u32; 4];

fn row(lanes: Vec4) -> Row {
    cast(lanes.to_array())
}

/// A frame that is flattened to nothing has no inverse; it then counts as only moved.
fn inverse(frame: Affine3A) -> Affine3A {
    Some(frame.inverse())
        .filter(Affine3A::is_finite)
        .unwrap_or(Affine3A::from_translation(-Vec3::from(frame.translation)))
}

fn turn_of(frame: Affine3A) -> Quat {
    let axes = frame.matrix3;
    let (x, y) = (axes.x_axis.normalize_or_zero(), axes.y_axis.normalize_or_zero());
    let z = x.cross(y).try_normalize().unwrap_or(axes.z_axis.normalize_or_zero());
    let y = Some(z.cross(x)).filter(|y| y.length() > 0.5);
    y.map_or(Quat::IDENTITY, |y| Quat::from_rotation_axes(x.into(), y.normalize().into(), z.into()).normalize())
}

impl<'a> Context<'a> {
    pub fn emitter(&self, index: usize) -> &'a Emitter {
        &self.program.effect.emitters[index]
    }

    /// Keeps a fault of an emitter's, once.
    pub fn note(&mut self, index: usize, fault: Diagnostic) {
        let fault = fault.at(&self.emitter(index).name.span);
        if !self.faults.iter().any(|known| known.span == fault.span) {
            self.faults.push(fault);
        }
    }

    /// From the frame in which an emitter's particles move to the world.
    pub fn frame(&mut self, index: usize, seconds: f64) -> Affine3A {
        let emitter = self.emitter(index);
        match emitter.props.word(Prop::Relative) {
            Relative::Local => self.timeline.node(emitter.node, seconds),
            Relative::World => Affine3A::IDENTITY,
        }
    }

    /// The metres that a `particle_size` of 1 stands for.
    pub fn particle_size_unit(&mut self, seconds: f64) -> f32 {
        particle_size_metres(self.timeline.track(&self.program.effect.camera, Prop::Fov, seconds).x as f32)
    }

    /// The metres that an output's sizes are given in.
    pub fn size_unit(&mut self, index: usize, output: &Output, seconds: f64) -> f32 {
        if output.size_property(self.emitter(index)) == Prop::Size { 1.0 } else { self.particle_size_unit(seconds) }
    }

    pub fn job(&mut self, index: usize, seconds: f64) -> Job {
        let (effect, emitter) = (&self.program.effect, self.emitter(index));
        let frame = self.frame(index, seconds);
        let props = &emitter.props;
        let model = props.name(Prop::Model).and_then(|name| effect.mesh(&name.name));
        let model_axes = model.map(|mesh| self.timeline.node(mesh.node, seconds).matrix3).unwrap_or_default();
        let destination =
            effect.node_in(props, Prop::Destination).map(|node| self.timeline.node(node, seconds).translation);
        Job {
            frame: frame.into(),
            inverse: inverse(frame).into(),
            carry: Mat4::IDENTITY,
            inherit: Vec3::new(emitter.inherit.velocity, emitter.inherit.color, emitter.inherit.size),
            time: seconds as f32,
            epochs: (seconds / f64::from(EPOCH)) as u32,
            epoch_seconds: (seconds % f64::from(EPOCH)) as f32,
            model_scale: Vec3::new(model_axes.x_axis.length(), model_axes.y_axis.length(), model_axes.z_axis.length()),
            destination: destination.map_or(Vec3::ZERO, |place| inverse(frame).transform_point3(place.into())),
            seed: emitter.seed,
            slots: emitter.slots() as u32,
            period: emitter.period_seconds().min(1e30) as f32,
            size_unit: emitter.outputs.first().map_or(1.0, |output| self.size_unit(index, output, seconds)),
            status_at: index as u32 * STATUS_WORDS,
            not_finite: f32::NAN,
            ..Default::default()
        }
    }

    /// How an emitter's frame moved between two times.
    pub fn carry(&mut self, index: usize, before: f64, now: f64) -> Mat4 {
        (self.frame(index, now) * inverse(self.frame(index, before))).into()
    }

    /// Pushes an output's or a simulation's data, with its nodes where they are now and were `dt` before.
    pub fn push_data(&mut self, data: &Data, seconds: f64, dt: f64) -> u32 {
        if data.live.is_empty() {
            return self.commands.push(&data.rows);
        }
        let mut rows = data.rows.clone();
        for &(at, live) in &data.live {
            match live {
                Live::Place { node } => rows[at] = self.timeline.node(node, seconds).translation.extend(rows[at].w),
                Live::Collider { node, shape } => {
                    let [now, before] = [seconds, seconds - dt].map(|seconds| self.timeline.node(node, seconds));
                    rows[at..at + COLLIDER_ROWS].copy_from_slice(&collider_rows(now, before, shape));
                }
            }
        }
        self.commands.push(&rows)
    }

    /// Pushes rows for kernels to read from `table`, and gives the index of the first.
    pub fn push_table(&mut self, rows: &[Row]) -> Result<u32, Diagnostic> {
        if self.commands.pushed_bytes() + rows.len() as u64 * ROW > store::largest(&self.commands.gpu) / 2 {
            return Err(Diagnostic::error("too many separate births are alive at once")
                .hint("use fewer events, or shorter lives"));
        }
        Ok(self.commands.push(rows) / ROW as u32)
    }

    /// Gives a job the births with `after < time <= now`, or the first `most` of them.
    pub fn add_births(
        &mut self,
        job: &mut Job,
        index: usize,
        after: f64,
        now: f64,
        most: u64,
    ) -> Result<(), Diagnostic> {
        let mut volleys = Vec::new();
        self.timeline.births(index, after, now, &mut volleys);
        let mut rows = Vec::new();
        (job.count, job.volleys) = (0, 0);
        for volley in &volleys {
            let mut done = 0;
            while done < volley.count && u64::from(job.count) < most {
                let count =
                    self.piece_of(index, volley, done).min(volley.count - done).min(most - u64::from(job.count));
                self.volley_rows(&mut rows, job, index, volley, done..done + count, now);
                (job.count, job.volleys, done) = (job.count + count as u32, job.volleys + 1, done + count);
            }
        }
        // A kernel always searches at least one volley.
        job.volleys = job.volleys.max(1);
        job.volleys_at = self.push_table(&rows)?;
        Ok(())
    }

    fn source(&self, emitter: &Emitter) -> Option<usize> {
        emitter.has_source().then(|| self.program.effect.node_in(&emitter.props, Prop::Source).unwrap_or(emitter.node))
    }

    /// How many births from number `done` on may share a row. A moving source's path is straight for one step.
    fn piece_of(&self, index: usize, volley: &Volley, done: u64) -> u64 {
        let emitter = self.emitter(index);
        let moves = self
            .source(emitter)
            .is_some_and(|node| self.timeline.node_moves(node) || self.timeline.node_moves(emitter.node));
        let per_step = 1.0 / (volley.interval_seconds * self.program.effect.scene.number(Prop::SceneStepRate));
        let length = if moves { (per_step as u64).clamp(1, SERIES) } else { SERIES };
        length - (volley.skipped + done) % length
    }

    /// The rows that `bear` in `birth.wgsl` reads.
    fn volley_rows(
        &mut self,
        rows: &mut Vec<Row>,
        job: &Job,
        index: usize,
        volley: &Volley,
        part: std::ops::Range<u64>,
        now: f64,
    ) {
        let (first, interval) = (volley.seconds(part.start), volley.interval_seconds);
        let (id, skipped) = (volley.first_id + part.start, (volley.skipped + part.start) % SERIES);
        // Rounded to about a nanosecond, so that a birth keeps its time to the bit as the window slides.
        let steady = |seconds: f64| (seconds * f64::from(1 << 30)).round() / f64::from(1 << 30);
        let bits = |seconds: f64| (seconds as f32).to_bits();
        let series_start = steady(first - skipped as f64 * interval);
        rows.push([job.count, id as u32, bits(now - first), bits(interval)]);
        rows.push([
            bits(series_start),
            skipped as u32,
            (id % u64::from(job.slots)) as u32,
            (part.end - part.start) as u32,
        ]);
        if !self.program.emitters[index].record.has_origin() {
            return;
        }
        let none = Payload::default();
        let payload = volley.payload.as_deref().unwrap_or(&none);
        let [(turn, place), (last_turn, last_place)] =
            [first, volley.seconds(part.end - 1)].map(|seconds| self.birth_pose(index, payload, steady(seconds)));
        let last_turn = if turn.dot(last_turn) < 0.0 { -last_turn } else { last_turn };
        rows.extend([turn.into(), place.extend(0.0), last_turn.into(), last_place.extend(0.0)].map(row));
        let position = payload.position.unwrap_or_else(|| self.frame(index, steady(first)).transform_point3(place));
        let color = payload.color.unwrap_or(Vec4::ONE).truncate();
        rows.extend(
            [
                position.extend(payload.size.unwrap_or(1.0)),
                payload.velocity.extend(payload.age),
                color.extend(payload.life),
            ]
            .map(row),
        );
        rows.push([0; 4]);
        let value =
            |name: &String| payload.attributes.iter().find(|(known, ..)| known == name).map(|(.., value)| *value);
        rows.extend(self.program.carried.iter().map(|name| row(value(name).unwrap_or_default())));
    }

    /// The turn and the place of a birth, in the emitter's frame at that time.
    fn birth_pose(&mut self, index: usize, payload: &Payload, seconds: f64) -> (Quat, Vec3) {
        let emitter = self.emitter(index);
        let at_event = payload.position.filter(|_| emitter.inherit.position || !emitter.spawn_on.is_empty());
        let source = self.source(emitter).map(|node| self.timeline.node(node, seconds));
        let Some(place) = at_event.or(source.map(|source| source.translation.into())) else {
            return (Quat::IDENTITY, Vec3::ZERO);
        };
        let frame = self.frame(index, seconds);
        (
            source.map_or(Quat::IDENTITY, |source| turn_of(frame).inverse() * turn_of(source)),
            inverse(frame).transform_point3(place),
        )
    }

    /// Gives a formula emitter's job the particles that may show at a time.
    pub fn add_living(&mut self, job: &mut Job, index: usize, seconds: f64) -> Result<(), Diagnostic> {
        let emitter = self.emitter(index);
        let after = seconds - emitter.period_seconds();
        if !emitter.role.is_fixture() && self.timeline.count(index, after, seconds) > limits::PARTICLES {
            let message = format!("more than {} particles of this emitter are alive at once", limits::PARTICLES);
            return Err(Diagnostic::error(message).hint("lower its rate, or give it a `capacity`"));
        }
        self.add_births(job, index, after, seconds, limits::PARTICLES)
    }

    /// The group that step and look kernels bind: the emitter's own buffers, then the kernel's.
    pub fn particles(&mut self, index: usize, pool: Option<&Pool>, own: [Option<&wgpu::Buffer>; 4]) -> wgpu::BindGroup {
        let fill = self.emitter(index).props.word(Prop::ModelFill);
        let model = self.program.emitters[index].model.as_ref().map(|mesh| self.uploads.fill(mesh, fill));
        let model = model.unwrap_or_else(|| self.commands.unused[1].clone());
        let [words, records, more, history] = pool.map_or([None; 4], |pool| pool.state().map(Some));
        self.commands
            .buffers(Group::Particles, [words, records, more, history, Some(&model), own[0], own[1], own[2], own[3]])
    }
}

/// The rows that `hit_shape` in `collide.wgsl` reads.
fn collider_rows(now: Affine3A, before: Affine3A, shape: BuiltinShape) -> [Vec4; COLLIDER_ROWS] {
    let axes = now.matrix3;
    let mut reach =
        Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length()).max(Vec3::splat(1e-6)) / 2.0;
    let mut centre = Vec3::ZERO;
    if shape == BuiltinShape::Plane {
        (reach.y, centre.y) = (PLANE_METRES / 2.0, -PLANE_METRES / 2.0);
    }
    let [(turn, place), (turn_before, place_before)] =
        [now, before].map(|pose| (turn_of(pose), Vec3::from(pose.translation) + turn_of(pose) * centre));
    [turn.into(), place.extend(0.0), turn_before.into(), place_before.extend(0.0), reach.extend(0.0)]
}
