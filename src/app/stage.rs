//! The scene as the window plays it: the player, its clock, and the way it is looked at.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Pos2, Vec2};
use glam::Vec3;

use super::orbit::{self, Orbit};
use crate::compile::Program;
use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, Emitter, Payload, Prop, Role};
use crate::gpu::Gpu;
use crate::player::{Player, Shot, View};
use crate::timeline::{Camera, Clock, Recording};

/// Time for a replay in each frame.
const REPLAY_SLICE: Duration = Duration::from_millis(40);
/// Real time between two counts of the particles, while playing.
const CENSUS_SECONDS: f64 = 0.25;

pub struct Stage {
    pub gpu: Gpu,
    pub player: Player,
    pub clock: Clock,
    /// The latest time that the clock has shown since it was restarted.
    pub furthest: f64,
    pub orbit: Orbit,
    pub grid: bool,
    pub view: View,
    pub share_drawn: f32,
    /// By [`listed_name`], so that they outlast a reload.
    pub muted: BTreeSet<String>,
    pub solo: Option<String>,
    /// The share of a replay that is done, and when it began.
    pub replay: Option<(f32, Instant)>,
    /// The picture's size in points and in pixels.
    pub size: (Vec2, [u32; 2]),
    /// Points by which the picture's middle is moved to the right, out from under panels.
    pub aside: f32,
    /// The factor by which the picture is made smaller, to fit between panels.
    pub shrink: f32,
    /// Rises with every change of the program or the recorded events.
    pub revision: u64,
    /// Rises with every count of the particles.
    pub counts: u64,
    counted: Option<(f64, Moment)>,
}

/// All that decides which particles are in view.
type Moment = (u64, f64, Option<Camera>, [u32; 2]);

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
            share_drawn: 1.0,
            muted: BTreeSet::new(),
            solo: None,
            replay: None,
            size: (Vec2::splat(1.0), [1; 2]),
            aside: 0.0,
            shrink: 1.0,
            revision: 0,
            counts: 0,
            counted: None,
        })
    }

    pub fn effect(&self) -> Arc<Effect> {
        self.player.program().effect.clone()
    }

    /// Clears the stage for another script.
    pub fn reset(&mut self) -> Result<(), Diagnostic> {
        let Self { grid, size, aside, shrink, revision, .. } = *self;
        *self = Self { grid, size, aside, shrink, revision: revision + 1, ..Self::new(&self.gpu)? };
        Ok(())
    }

    pub fn swap(&mut self, program: Arc<Program>) -> Result<(), Diagnostic> {
        self.revision += 1;
        self.player.swap(program, self.clock.playing)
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
        self.revision += 1;
        Ok(())
    }

    pub fn loop_seconds(&self) -> Option<f64> {
        let scene = &self.player.program().effect.scene;
        scene.has(Prop::LoopTime).then(|| scene.number(Prop::LoopTime))
    }

    /// Lets real time pass. The clock waits for a replay.
    pub fn tick(&mut self, real_seconds: f64) {
        if self.replay.is_none() && self.clock.tick(real_seconds, self.loop_seconds()) {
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
    fn own_camera(&mut self) -> Camera {
        self.orbit.apply(self.player.timeline.camera(self.clock.seconds))
    }

    /// The camera of the window's picture.
    pub fn camera(&mut self) -> Camera {
        let camera = orbit::backed(self.own_camera(), 1.0 / self.shrink);
        let slide = orbit::slide(&camera, glam::vec2(self.aside / self.size.0.y, 0.0));
        Camera { position: camera.position + slide, look_at: camera.look_at + slide, ..camera }
    }

    /// Gives the place in the window of a point in the world.
    pub fn projector(&mut self) -> impl Fn(Vec3) -> Option<Pos2> + use<> {
        let (camera, size) = (self.camera(), glam::vec2(self.size.0.x, self.size.0.y));
        move |point| camera.project(point, size).map(|pixel| pixel.to_array().into())
    }

    /// What goes into a file: the user's point of view, without the window's aids.
    pub fn clean_shot(&mut self, size: [u32; 2]) -> Shot {
        let effect = self.effect();
        let hidden = (0..effect.emitters.len()).filter(|&index| self.hides(&effect.emitters[index]));
        let (hidden, camera) = (hidden.collect(), Some(self.own_camera()));
        Shot { camera, hidden, view: self.view, share_drawn: self.share_drawn, ..Shot::new(self.clock.seconds, size) }
    }

    /// What the window shows. No question about it waits for a long replay.
    pub fn shot(&mut self) -> Shot {
        let deadline = Some(Instant::now() + REPLAY_SLICE);
        Shot { camera: Some(self.camera()), grid: self.grid, deadline, ..self.clean_shot(self.size.1) }
    }

    /// Draws the picture, and counts its particles if that is due. True if the panels need another frame.
    pub fn draw(&mut self, target: &wgpu::Texture, now: Option<f64>) -> bool {
        self.size.1 = [target.width(), target.height()];
        let shot = self.shot();
        let moment = (self.revision, shot.seconds, shot.camera, shot.size);
        let playing = self.clock.playing;
        let is_due = |now: &f64| match self.counted {
            Some((at, _)) if playing => now - at >= CENSUS_SECONDS,
            counted => counted.is_none_or(|(_, counted)| counted != moment),
        };
        let due = now.filter(is_due);
        if due.is_some() {
            self.player.request_census();
        }
        let was_replaying = self.replay.take();
        let began = was_replaying.map_or_else(Instant::now, |(_, began)| began);
        self.replay = self.player.draw(&shot, target).map(|share| (share, began));
        if let Some(now) = due.filter(|_| self.replay.is_none()) {
            self.player.settle();
            self.counted = Some((now, moment));
            self.counts += 1;
        }
        due.is_some() || self.replay.or(was_replaying).is_some()
    }
}
