//! An emitter's particles at the time of a frame, and what kernels are told about each of its outputs.

use glam::{UVec2, Vec2, Vec3};

use crate::diagnostic::Diagnostic;
use crate::effect::{Course, Output, Point, Prop, TextureSource};
use crate::gpu::job::Context;
use crate::gpu::simulate::Pool;
use crate::shader::abi::{Job, SCRATCH_HEADER, View};
use crate::timeline::Camera;

#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub index: usize,
    pub seconds: f64,
    pub job: Job,
    pub pool: Option<&'a Pool>,
}

impl<'a> Cast<'a> {
    /// `stepped` is a simulated emitter's pool, with the time of its state and its step.
    pub fn new(
        cx: &mut Context,
        index: usize,
        seconds: f64,
        stepped: Option<(&'a Pool, f64, f64)>,
    ) -> Result<Self, Diagnostic> {
        let mut job = cx.job(index, seconds);
        match stepped {
            Some((pool, state_seconds, dt)) => {
                let back = state_seconds - seconds;
                (job.dt, job.back) = (dt as f32, if back > dt * 1e-4 { back.min(dt) as f32 } else { 0.0 });
                job.count = pool.shape.slots as u32;
                pool.shape.describe(&mut job);
            }
            None => cx.add_living(&mut job, index, seconds)?,
        }
        if !cx.emitter(index).role.is_fixture()
            && seconds + 1e-9 < cx.timeline.shown_from(index)
            && cx.emitter(index).props.has(Prop::EmitterTime)
        {
            job.count = 0;
        }
        Ok(Self { index, seconds, job, pool: stepped.map(|(pool, ..)| pool) })
    }

    /// The job of one of its outputs, and the place of that output's data.
    pub fn output_job(&self, cx: &mut Context, number: usize, view: &View) -> Result<(Job, u32), Diagnostic> {
        let emitter = cx.emitter(self.index);
        let (output, plan) = (&emitter.outputs[number], &cx.program.emitters[self.index].outputs[number]);
        let trail = emitter.trail(output);
        let (size_unit, particle_size_unit) =
            (cx.size_unit(self.index, output, self.seconds), cx.particle_size_unit(self.seconds));
        let in_metres = output.kind.is_ribbon() || output.size_property(emitter) == Prop::Size;
        let texels = plan.texture.as_ref().map_or(Vec2::ONE, |texture| UVec2::from(texture.size).as_vec2());
        let cells = f64::from(output.cells()[0] * output.cells()[1]);
        let wrap =
            emitter.props.extent(Prop::Wrap).map(|[low, high]| (high - low).truncate().to_array()).unwrap_or_default();
        let job = Job {
            size_unit,
            flat_gain: view.size.y / (720.0 * particle_size_unit) / if in_metres { 10.0 } else { 1.0 },
            proportion: match output.texture() {
                Some(TextureSource::Lettering(text)) => texels / texels.y * text.lines().count().max(1) as f32,
                _ => Vec2::ONE,
            },
            texels,
            cells: Some(output.props.number(Prop::TextureCount))
                .filter(|count| *count > 0.0)
                .map_or(cells, |count| count.min(cells)) as f32,
            points: trail.map_or(self.job.count.max(1), |trail| trail.points as u32),
            interval: trail.map_or(1.0, |trail| trail.interval_seconds as f32),
            course_at: self.push_course(cx, output)?,
            leap: wrap.into_iter().filter(|side| *side > 0.0).fold(1e18, f32::min) / 2.0,
            depth_shift: Camera::ORTHOGRAPHIC_DEPTH / 8.0,
            keys_at: SCRATCH_HEADER,
            ..self.job
        };
        Ok((job, cx.push_data(&plan.shaders.data, self.seconds, 0.0)))
    }

    /// For each point of a lone ribbon that follows or spans nodes: its middle, and the way across it.
    fn push_course(&self, cx: &mut Context, output: &Output) -> Result<u32, Diagnostic> {
        let emitter = cx.emitter(self.index);
        let (Some(trail), false) = (emitter.trail(output), matches!(emitter.course, Course::Path)) else {
            return Ok(0);
        };
        let mut place = |point: &Point, seconds: f64| match point {
            Point::Fixed(place) => *place,
            Point::Node(name) => cx
                .program
                .effect
                .node(&name.name)
                .map_or(Vec3::ZERO, |node| cx.timeline.node(node, seconds).translation.into()),
        };
        let mut rows = Vec::new();
        for point in 0..trail.points {
            let p = point as f64 / (trail.points - 1) as f64;
            let (middle, across) = match &emitter.course {
                Course::Between(from, to) => {
                    (place(from, self.seconds).lerp(place(to, self.seconds), p as f32), Vec3::ZERO)
                }
                Course::Follow(first, second) => {
                    let then = self.seconds - p * trail.seconds.min(self.seconds);
                    let [a, b] =
                        [first, second.as_ref().unwrap_or(first)].map(|node| place(&Point::Node(node.clone()), then));
                    (a.midpoint(b), b - a)
                }
                Course::Path => Default::default(),
            };
            rows.extend([middle, across].map(|row| row.extend(0.0).to_array().map(f32::to_bits)));
        }
        cx.push_table(&rows)
    }
}
