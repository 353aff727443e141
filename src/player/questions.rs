//! Questions about a player's particles, for the inspector, picking, plots and export.
//!
//! Each is answered along with the next frame, for that frame's time, and a later frame collects its ticket.

use glam::Vec3;
use image::RgbaImage;

use super::frames::{Simulated, emitter_frame};
use super::{Player, RibbonMesh, Sample, Shot, context};
use crate::diagnostic::Diagnostic;
use crate::effect::OutputKind;
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::{BoundView, EmitterFrame};
use crate::gpu::probe::{self, Probe};
use crate::gpu::render::{RenderTarget, unrolled, views};
use crate::gpu::ribbon_mesh;
use crate::gpu::statistics::Counting;
use crate::gpu::ticket::Ticket;
use crate::shader::rows::Launch;

/// Records the commands that answer a question.
type Recorder = Box<dyn FnOnce(&mut Player, &Shot) + Send>;

pub(super) struct Question {
    record: Recorder,
    /// Most name an emitter by its number, which another program may not have.
    pub outlasts_swap: bool,
}

impl Player {
    fn ask<T: Send + 'static>(
        &mut self,
        outlasts_swap: bool,
        record: impl FnOnce(&mut Player, &Shot) -> Ticket<T> + Send + 'static,
    ) -> Ticket<T> {
        let (promise, recorded) = Ticket::promised();
        let record = Box::new(move |player: &mut Player, shot: &Shot| promise.keep(record(player, shot)));
        self.questions.push(Question { record, outlasts_swap });
        Ticket::new(async { recorded.await?.await })
    }

    /// The simulations have reached the shot's time.
    pub(super) fn record_answers(&mut self, shot: &Shot) {
        for question in std::mem::take(&mut self.questions) {
            (question.record)(self, shot);
        }
    }

    pub(crate) fn has_questions(&self) -> bool {
        !self.questions.is_empty()
    }

    /// Asks about one emitter. An error is noted among the problems, and gives the default.
    fn ask_about<T: Default + Send + 'static>(
        &mut self,
        emitter: usize,
        record: impl for<'a> FnOnce(
            &mut FrameContext<'a>,
            &'a EmitterFrame<'a>,
            &BoundView,
        ) -> Result<Ticket<T>, Diagnostic>
        + Send
        + 'static,
    ) -> Ticket<T> {
        self.ask(false, move |player, shot| {
            let program = &player.program;
            let mut cx = context!(player, drawing, program);
            let groups: Vec<_> = player.groups.iter().map(Some).collect();
            let Some(frame) = emitter_frame(&mut cx, &groups, emitter, shot.seconds) else {
                return Ticket::ready(T::default());
            };
            let view = views(&mut cx, shot, None).camera;
            record(&mut cx, &frame, &view).unwrap_or_else(|error| {
                cx.note(emitter, error);
                Ticket::ready(T::default())
            })
        })
    }

    fn ask_samples(&mut self, emitter: usize, output: usize, probe: Probe) -> Ticket<Vec<Sample>> {
        self.ask_about(emitter, move |cx, frame, view| probe::samples(cx, frame, output, view, probe))
    }

    /// The living particles, as the first output shows them, in no order.
    pub(crate) fn ask_particles(&mut self, emitter: usize) -> Ticket<Vec<Sample>> {
        self.ask_samples(emitter, 0, Probe::Particles)
    }

    /// The points of every output's trails, each trail from its head.
    pub(crate) fn ask_trail_points(&mut self, emitter: usize) -> Ticket<Vec<Sample>> {
        let effect = self.program.effect.clone();
        let owner = &effect.emitters[emitter];
        let outputs = owner.outputs.iter().enumerate();
        let trailed = outputs.filter(|(_, output)| output.kind == OutputKind::Strip || owner.trail(output).is_some());
        let each = trailed.map(|(number, _)| self.ask_samples(emitter, number, Probe::Trails)).collect();
        Ticket::all(each).map(|points| points.concat())
    }

    /// Size and colour at even values of `p`, for the emitter's oldest particle. A size is not clamped, and may be NaN.
    pub(crate) fn ask_profile(&mut self, emitter: usize, output: usize, points: u32) -> Ticket<Vec<Sample>> {
        self.ask_samples(emitter, output, Probe::Profile(points))
    }

    /// A living particle, and its start in its emitter's frame.
    pub(crate) fn ask_particle(&mut self, emitter: usize, id: u32) -> Ticket<Option<(Sample, Launch)>> {
        self.ask_about(emitter, move |cx, frame, view| probe::one(cx, frame, view, id))
    }

    /// One for each of the emitter's forces.
    pub(crate) fn ask_forces(&mut self, emitter: usize, id: u32) -> Ticket<Vec<Vec3>> {
        self.ask(false, move |player, _| {
            let program = &player.program;
            let mut cx = context!(player, drawing, program);
            let Some((number, member)) = program.group_of(emitter) else { return Ticket::ready(Vec::new()) };
            player.groups[number].forces(&mut cx, &program.groups[number], member, id).unwrap_or_else(|error| {
                cx.note(emitter, error);
                Ticket::ready(Vec::new())
            })
        })
    }

    /// The ribbons of an output, as the camera of `seen_by` sees them.
    pub(crate) fn ask_ribbons(&mut self, emitter: usize, output: usize, seen_by: &Shot) -> Ticket<Vec<RibbonMesh>> {
        if !self.program.effect.emitters[emitter].outputs[output].kind.is_ribbon() {
            return Ticket::ready(Vec::new());
        }
        let seen_by = seen_by.clone();
        self.ask_about(emitter, move |cx, frame, _| {
            let view = views(cx, &Shot { seconds: frame.seconds, ..seen_by }, None).camera;
            ribbon_mesh::read(cx, frame, output, &view)
        })
    }

    /// The looks of an output's ribbons, laid flat in so many rows of a picture of this size.
    pub(crate) fn ask_unrolled(&mut self, emitter: usize, output: usize, like: &Shot, rows: u32) -> Ticket<RgbaImage> {
        let like = like.clone();
        self.ask_about(emitter, move |cx, frame, _| {
            unrolled(cx, frame, output, &Shot { seconds: frame.seconds, ..like }, rows)
        })
    }

    /// The milliseconds that the device spends on each emitter, in one step and one frame. It draws an extra frame.
    /// The answer is empty if the device has no timestamps.
    pub(crate) fn ask_timings(&mut self) -> Ticket<Vec<f64>> {
        self.ask(false, |player, shot| {
            let Some(timings) = player.drawing.start_timing(player.program.emitters.len()) else {
                return Ticket::ready(Vec::new());
            };
            let program = &player.program;
            let mut cx = context!(player, drawing, program);
            for (group, state) in program.groups.iter().zip(&player.groups) {
                state.rehearse(&mut cx, group);
            }
            let target = player.spare_target(shot.size);
            player.record_frame(shot, RenderTarget::Picture(&target), Simulated::All, Counting::default());
            player.drawing.stop_timing();
            timings
        })
    }

    /// A picture as `like` has it, but for the time, with straight alpha.
    pub(crate) fn ask_picture(&mut self, like: &Shot) -> Ticket<RgbaImage> {
        let like = Shot { hdr: true, budgeted: false, ..like.clone() };
        self.ask(true, move |player, shot| {
            let target = player.target(like.size);
            let shot = Shot { seconds: shot.seconds, ..like };
            player.record_frame(&shot, RenderTarget::Picture(&target), Simulated::All, Counting::default());
            player.read_later(&target)
        })
    }

    /// A texture in the format of the device's own pictures, for which the pipelines have been built.
    fn spare_target(&self, size: [u32; 2]) -> wgpu::Texture {
        crate::gpu::uploads::new_texture(self.gpu(), "spare picture", size, self.gpu().picture_format())
    }

    pub(crate) fn read_later(&mut self, target: &wgpu::Texture) -> Ticket<RgbaImage> {
        let (width, height) = (target.width(), target.height());
        let texels = self.drawing.read_texture(target);
        Ticket::new(async move { RgbaImage::from_raw(width, height, bytemuck::cast_slice(&texels.await?).to_vec()) })
    }
}
