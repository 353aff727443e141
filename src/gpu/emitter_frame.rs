//! An emitter's particles at the time of a frame, and what passes are told about each of its outputs.

use glam::{UVec2, Vec2, Vec3};

use super::context::FrameContext;
use super::course;
use super::simulate::{Pool, SteppedEmitter};
use crate::diagnostic::Diagnostic;
use crate::effect::{OutputKind, Prop, TextureSource};
use crate::limits;
use crate::passes::binding::{Table, Uniform, UniformRows};
use crate::passes::groups::{ItemBindings, ParticleBindings};
use crate::shader::abi::{EmitterUniforms, OutputUniforms, ViewUniforms};
use crate::shader::layout::Shared;
use crate::timeline::Camera;

pub struct EmitterFrame<'a> {
    pub index: usize,
    pub seconds: f64,
    pub uniforms: EmitterUniforms,
    spawn_batches: Option<Table>,
    /// If it is simulated.
    pub pool: Option<&'a Pool>,
    /// The most particles that may show, and about how many there are.
    pub most_particles: u32,
    pub likely_particles: u32,
}

/// The camera of a frame, as the CPU reads it and as passes bind it.
#[derive(Clone)]
pub struct BoundView {
    pub values: ViewUniforms,
    pub uniform: Uniform<ViewUniforms>,
}

impl From<ViewUniforms> for BoundView {
    fn from(values: ViewUniforms) -> Self {
        Self { values, uniform: values.into() }
    }
}

impl<'a> EmitterFrame<'a> {
    pub fn of_formula(cx: &mut FrameContext, index: usize, seconds: f64) -> Result<Self, Diagnostic> {
        let emitter = cx.emitter(index);
        let after = seconds - emitter.period_seconds();
        if !emitter.role.is_static_instance() && cx.timeline.count(index, after, seconds) > limits::PARTICLES {
            let message = format!("more than {} particles of this emitter are alive at once", limits::PARTICLES);
            return Err(Diagnostic::error(message).hint("lower its rate, or give it a `capacity`"));
        }
        let mut uniforms = cx.emitter_uniforms(index, seconds);
        let spawn_batches = Some(cx.spawn_batches(&mut uniforms, index, [after, seconds], limits::PARTICLES)?);
        let count = uniforms.particle_count;
        let frame = Self {
            index,
            seconds,
            uniforms,
            spawn_batches,
            pool: None,
            most_particles: count,
            likely_particles: count,
        };
        Ok(frame.hidden_until_started(cx))
    }

    pub fn of_stepped(cx: &mut FrameContext, index: usize, seconds: f64, stepped: SteppedEmitter<'a>) -> Self {
        let SteppedEmitter { pool, state_seconds, dt, capacity } = stepped;
        let mut uniforms = cx.emitter_uniforms(index, seconds);
        let ahead = state_seconds - seconds;
        uniforms.dt = dt as f32;
        uniforms.seconds_to_step_end = if ahead > dt * 1e-4 { ahead.min(dt) as f32 } else { 0.0 };
        pool.shape.describe(&mut uniforms);
        let frame = Self {
            index,
            seconds,
            uniforms,
            spawn_batches: None,
            pool: Some(pool),
            most_particles: pool.shape.slots as u32,
            likely_particles: capacity.min(pool.shape.slots) as u32,
        };
        frame.hidden_until_started(cx)
    }

    /// Pre-charged births lie before the start of their emitter, and do not show until then.
    fn hidden_until_started(mut self, cx: &mut FrameContext) -> Self {
        let emitter = cx.emitter(self.index);
        let is_charged = emitter.props.has(Prop::EmitterTime) && !emitter.role.is_static_instance();
        if is_charged && self.seconds + 1e-9 < cx.timeline.shown_from(self.index) {
            self.most_particles = 0;
            self.uniforms.particle_count = 0;
        }
        self
    }

    /// What the kernels that work out one of its outputs bind.
    pub fn item_bindings(
        &self,
        cx: &mut FrameContext,
        number: usize,
        view: &BoundView,
    ) -> (ItemBindings, OutputUniforms) {
        let output = &cx.emitter(self.index).outputs[number];
        let plan = &cx.program.emitters[self.index].outputs[number];
        let size_unit = cx.size_unit(self.index, output, self.seconds);
        let mut uniforms = self.output_uniforms(cx, number, &view.values);
        let course = course::points(cx, self.index, output, self.seconds).map(|points| {
            uniforms.points = points.len() as u32;
            let mut words = Vec::new();
            points.iter().for_each(|point| point.append_to(&mut words));
            Table(words.into())
        });
        let particles = ParticleBindings {
            emitter: EmitterUniforms { size_unit, ..self.uniforms }.into(),
            data: UniformRows(cx.data(&plan.data, self.seconds, 0.0, Some(view.values.eye))),
            images: cx.images(&plan.images),
            spawn_batches: self.spawn_batches.clone(),
            model: cx.model(self.index),
        };
        let bindings = ItemBindings {
            particles,
            view: view.uniform.clone(),
            output: uniforms.into(),
            course,
            pool: self.pool.map(|pool| (&*pool.words).into()),
            records: self.pool.map(|pool| (&*pool.records).into()),
            more_records: self.pool.and_then(|pool| pool.more_records.as_deref()).map(Into::into),
            history: self.pool.and_then(|pool| pool.history.as_deref()).map(Into::into),
            statistics: cx.statistics.into(),
        };
        (bindings, uniforms)
    }

    fn output_uniforms(&self, cx: &mut FrameContext, number: usize, view: &ViewUniforms) -> OutputUniforms {
        let emitter = cx.emitter(self.index);
        let output = &emitter.outputs[number];
        let texture = &cx.program.emitters[self.index].outputs[number].texture;
        let trail = emitter.trail(output);
        let in_metres = output.kind.is_ribbon() || output.size_property(emitter) == Prop::Size;
        let texels = texture.as_ref().map_or(Vec2::ONE, |texture| UVec2::from(texture.size).as_vec2());
        let all_cells = f64::from(output.cells()[0] * output.cells()[1]);
        let played_cells = output.props.number(Prop::TextureCount);
        let wrap_sides = emitter.props.extent(Prop::Wrap).map_or(Vec3::ZERO, |[low, high]| (high - low).truncate());
        OutputUniforms {
            proportion: match output.texture() {
                Some(TextureSource::Lettering(text)) => texels / texels.y * text.lines().count().max(1) as f32,
                _ => Vec2::ONE,
            },
            texels,
            cells: if played_cells > 0.0 { played_cells.min(all_cells) } else { all_cells } as f32,
            flat_gain: view.size.y / (720.0 * cx.particle_size_unit(self.seconds)) / if in_metres { 10.0 } else { 1.0 },
            points: match trail {
                Some(trail) => trail.points as u32,
                None if output.kind == OutputKind::Strip => self.most_particles.max(1),
                None => 1,
            },
            interval: trail.map_or(1.0, |trail| trail.interval_seconds as f32),
            longest_piece: wrap_sides.to_array().into_iter().filter(|side| *side > 0.0).fold(1e18, f32::min) / 2.0,
            depth_shift: Camera::ORTHOGRAPHIC_DEPTH / 8.0,
            ..Default::default()
        }
    }
}
