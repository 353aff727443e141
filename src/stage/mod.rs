//! The scene as a window or a page plays it: the player, its clock, and the way it is looked at. It needs no egui.

pub mod input;
pub mod orbit;
mod pacing;
#[cfg(any(feature = "panels", target_arch = "wasm32"))]
mod screen;
mod trace;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use epaint::{Pos2, Vec2};
use glam::Vec3;
use web_time::Instant;

#[cfg(any(feature = "panels", target_arch = "wasm32"))]
pub use screen::Screen;
pub use trace::Trace;

use crate::compile::Program;
use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, Emitter, Payload, Prop, Role};
use crate::gpu::Gpu;
use crate::player::{Player, Shot, View};
use crate::timeline::{Camera, Clock, Recording};
use orbit::Orbit;
use pacing::{Pacing, Wanted};

/// The processor time that one call spends on tracing a particle's path.
const TRACE_ALLOWANCE: Duration = Duration::from_millis(10);
/// Real time between two counts of the particles, while playing.
const STATISTICS_SECONDS: f64 = 0.25;
/// Two losses of the device further apart than this, such as two sleeps of a laptop, are not blamed on the scene.
const UNRELATED_LOSSES: Duration = Duration::from_secs(600);
/// A longer gap between two frames is a stall, which the scene does not catch up with.
pub const LONGEST_FRAME_SECONDS: f64 = 0.5;

pub struct Stage {
    pub gpu: Gpu,
    pub player: Player,
    pub clock: Clock,
    /// The latest time that the clock has shown since it was restarted.
    pub furthest: f64,
    pub orbit: Orbit,
    pub grid: bool,
    pub view: View,
    pub fraction_drawn: f32,
    /// By [`listed_name`], so that they outlast a reload.
    pub muted: BTreeSet<String>,
    pub solo: Option<String>,
    pub pacing: Pacing,
    /// The path of the picked particle, while it is being worked out.
    pub trace: Option<Trace>,
    /// Whether the scene is left undrawn, because it keeps losing the device.
    pub is_suspended: bool,
    lost_device_at: Option<Instant>,
    pub pixels_per_point: f32,
    /// The picture's size in points and in pixels.
    pub size: (Vec2, [u32; 2]),
    /// In points: the picture's upper left corner in the window, and what the panels add to its size.
    pub corner: Pos2,
    pub surround: Vec2,
    /// The factor by which the picture is made smaller, to fit between panels.
    pub shrink: f32,
    /// Rises with every change of the program or the recorded events.
    pub revision: u64,
    counted: Option<(f64, Seen)>,
}

/// All that decides which particles are in view.
type Seen = (u64, f64, Option<Camera>, [u32; 2]);

/// What the inspector calls a thing, if it lists it. A mesh or a label may have the name of an emitter.
pub fn listed_name(emitter: &Emitter) -> Option<String> {
    match emitter.role {
        Role::Emitter | Role::Ribbon => Some(emitter.name.name.clone()),
        Role::Mesh => Some(format!("{} (mesh)", emitter.name.name)),
        Role::Spawner | Role::Label => None,
    }
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Result<Self, Diagnostic> {
        Ok(Self {
            gpu: gpu.clone(),
            player: Player::new(gpu, Program::empty())?,
            clock: Clock::default(),
            furthest: 0.0,
            orbit: Orbit::default(),
            grid: false,
            view: View::Shaded,
            fraction_drawn: 1.0,
            muted: BTreeSet::new(),
            solo: None,
            pacing: Pacing::default(),
            trace: None,
            is_suspended: false,
            lost_device_at: None,
            pixels_per_point: 1.0,
            size: (Vec2::splat(1.0), [1; 2]),
            corner: Pos2::ZERO,
            surround: Vec2::ZERO,
            shrink: 1.0,
            revision: 0,
            counted: None,
        })
    }

    pub fn effect(&self) -> Arc<Effect> {
        self.player.program().effect.clone()
    }

    /// Clears the stage for another script.
    pub fn reset(&mut self) -> Result<(), Diagnostic> {
        let Self { grid, size, corner, surround, shrink, revision, .. } = *self;
        *self = Self { grid, size, corner, surround, shrink, revision: revision + 1, ..Self::new(&self.gpu)? };
        Ok(())
    }

    /// The reloader has built its pipelines.
    pub fn swap(&mut self, program: Arc<Program>) {
        self.revision += 1;
        self.trace = None;
        self.pacing.program_changed();
        self.player.adopt(program, self.clock.playing);
    }

    /// Another player of the same program and recording.
    pub fn twin(&self) -> Result<Player, Diagnostic> {
        let mut twin = Player::new(&self.gpu, self.player.program().clone())?;
        twin.timeline.record(|recording| recording.clone_from(self.player.timeline.recording()));
        Ok(twin)
    }

    pub fn replace_gpu(&mut self, gpu: &Gpu) -> Result<(), Diagnostic> {
        self.gpu = gpu.clone();
        self.player = self.twin()?;
        self.pacing = Pacing::default();
        self.trace = None;
        self.revision += 1;
        Ok(())
    }

    /// Plays on after the first loss. A scene that loses the device again is probably the cause, so it is suspended.
    pub fn note_lost_device(&mut self) {
        if self.lost_device_at.replace(Instant::now()).is_some_and(|earlier| earlier.elapsed() <= UNRELATED_LOSSES) {
            self.clock.playing = false;
            self.is_suspended = true;
        }
    }

    pub fn forget_lost_devices(&mut self) {
        self.lost_device_at = None;
        self.clock.playing |= std::mem::take(&mut self.is_suspended);
    }

    pub fn loop_seconds(&self) -> Option<f64> {
        let scene = &self.player.program().effect.scene;
        scene.has(Prop::LoopTime).then(|| scene.number(Prop::LoopTime))
    }

    /// Lets real time pass. The clock waits for a replay.
    pub fn tick(&mut self, real_seconds: f64) {
        if !self.pacing.holds_clock() && self.clock.tick(real_seconds, self.loop_seconds()) {
            self.forget_input();
        }
        self.furthest = self.furthest.max(self.clock.seconds);
    }

    pub fn step(&mut self, steps: i32) {
        self.clock.step(steps, self.effect().scene.number(Prop::SceneStepRate));
    }

    pub fn restart(&mut self) {
        (self.clock.seconds, self.furthest) = (0.0, 0.0);
        self.forget_input();
    }

    fn forget_input(&mut self) {
        self.revision += u64::from(self.player.timeline.recording().end_seconds().is_some());
        self.player.timeline.record(Recording::clear);
    }

    pub fn send(&mut self, name: &str, count: u64, payload: Payload) {
        let seconds = self.player.input_time(self.clock.seconds);
        self.player.timeline.record(|recording| recording.send(name, seconds, count, payload));
        self.revision += 1;
    }

    /// Whether recorded input lies ahead of the clock.
    pub fn replays_input(&self) -> bool {
        self.player.timeline.recording().end_seconds() > Some(self.player.input_time(self.clock.seconds))
    }

    /// Whether an emitter is left out by solo or mute.
    pub fn hides(&self, emitter: &Emitter) -> bool {
        listed_name(emitter)
            .is_some_and(|name| self.solo.as_ref().map_or(self.muted.contains(&name), |solo| *solo != name))
    }

    /// The script's camera with the user's orbit.
    pub fn own_camera(&mut self) -> Camera {
        self.orbit.apply(self.player.timeline.camera(self.clock.seconds))
    }

    /// The camera of the window's picture.
    pub fn camera(&mut self) -> Camera {
        orbit::backed(self.own_camera(), 1.0 / self.shrink)
    }

    /// The size of the picture if there were no panels, which is that of screenshots and films.
    pub fn window_pixels(&self) -> [u32; 2] {
        let factors = (self.size.0 + self.surround) / self.size.0;
        let most = self.gpu.device().limits().max_texture_dimension_2d;
        [0, 1].map(|axis| ((self.size.1[axis] as f32 * factors[axis]).round() as u32).clamp(1, most))
    }

    /// Gives the place in the window of a point in the world.
    pub fn projector(&mut self) -> impl Fn(Vec3) -> Option<Pos2> + use<> {
        let (camera, size) = (self.camera(), glam::vec2(self.size.0.x, self.size.0.y));
        let corner = self.corner;
        move |point| camera.project(point, size).map(|pixel| corner + Vec2::from(pixel.to_array()))
    }

    /// What goes into a file: the user's point of view, without the window's aids.
    pub fn clean_shot(&mut self, size: [u32; 2]) -> Shot {
        let effect = self.effect();
        let hidden = (0..effect.emitters.len()).filter(|&index| self.hides(&effect.emitters[index]));
        let (hidden, camera) = (hidden.collect(), Some(self.own_camera()));
        Shot {
            camera,
            hidden,
            view: self.view,
            fraction_drawn: self.fraction_drawn,
            ..Shot::new(self.clock.seconds, size)
        }
    }

    /// What the window shows.
    pub fn shot(&mut self) -> Shot {
        let camera = Some(self.camera());
        Shot {
            camera,
            grid: self.grid,
            budgeted: true,
            line_pixels: self.pixels_per_point,
            ..self.clean_shot(self.size.1)
        }
    }

    /// What answers about the particles depend on.
    pub fn moment(&self) -> (u64, f64) {
        (self.revision, self.clock.seconds)
    }

    /// Works towards the picture of the present moment, and has its particles counted if that is due.
    /// `now` is the real time, unless no panel shows the counts.
    pub fn draw(&mut self, target: &wgpu::Texture, now: Option<f64>) {
        self.size.1 = [target.width(), target.height()];
        self.is_suspended &= !self.clock.playing;
        if self.is_suspended {
            return;
        }
        let shot = self.shot();
        let seen = (self.revision, shot.seconds, shot.camera, shot.size);
        let is_due = |now: &f64| match self.counted {
            Some((at, _)) if self.clock.playing => now - at >= STATISTICS_SECONDS,
            counted => counted.is_none_or(|(_, counted)| counted != seen),
        };
        if let Some(now) = now.filter(is_due) {
            self.player.request_statistics();
            self.counted = Some((now, seen));
        }
        self.pacing.draw(&mut self.player, Wanted { shot, target: target.clone(), revision: self.revision });
        self.trace_on();
    }

    /// Goes on with the work in hand, between two frames.
    pub fn work(&mut self) {
        self.pacing.work(&mut self.player);
        self.trace_on();
    }

    fn trace_on(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.work(TRACE_ALLOWANCE);
        }
    }

    /// Whether [`Self::work`] has anything to do.
    pub fn has_work(&self) -> bool {
        self.pacing.is_working() || self.trace.as_ref().is_some_and(|trace| !trace.is_whole())
    }

    /// Whether the picture or the panels will change without any input.
    pub fn is_unsettled(&self) -> bool {
        let is_behind = !self.pacing.shows(self.clock.seconds) || self.player.wants_statistics();
        !self.is_suspended && (self.has_work() || is_behind || self.player.awaits_statistics())
    }
}
