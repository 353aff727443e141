//! Plays a script inside another program: on its device, onto its target, behind its meshes and through its camera.
//!
//! ```no_run
//! use sparkloom::embed::{Frame, Scene, TargetFormat};
//! # fn game(device: &wgpu::Device, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder, frame: Frame) {
//! let format = TargetFormat {
//!     depth: Some(wgpu::TextureFormat::Depth32Float),
//!     reversed_depth: false,
//!     ..TargetFormat::new(wgpu::TextureFormat::Rgba16Float)
//! };
//! let mut scene = Scene::open(device, queue, format, "fire.rhai");
//!
//! // In each frame, after the opaque things have been drawn:
//! scene.set_time(2.5);
//! scene.render(encoder, &frame);
//! # }
//! ```
//!
//! `examples/embed.rs` is a whole program.

use std::path::PathBuf;
use std::time::Duration;

use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::compile::{Program, Settings};
use crate::diagnostic::Diagnostic;
use crate::effect::{BlendSpace, ParamValue};
use crate::gpu::formats::Destination;
pub use crate::gpu::formats::TargetFormat;
use crate::gpu::render::{RenderTarget, Viewpoint};
use crate::gpu::{Gpu, GpuOptions};
use crate::host::Host;
use crate::limits;
use crate::player::{Player, Shot};
use crate::reload::Reloader;

/// Scene time between two counts of the particles, from which the warnings come.
const STATISTICS_SECONDS: f64 = 0.5;

/// Turns a depth of z into one of 1 − z.
const FLIP_DEPTH: Mat4 = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::new(0.0, 0.0, 1.0, 1.0));

/// A 4×4 matrix, column by column.
pub type Matrix = [[f32; 4]; 4];

/// What one call of [`Scene::render`] draws on, and the camera that it draws for.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// A view of a whole texture, in the scene's [`TargetFormat`]. Glass needs the usage `COPY_SRC`.
    pub color: &'a wgpu::TextureView,
    /// There if the format has a depth. Soft particles need the usage `COPY_SRC`.
    pub depth: Option<&'a wgpu::TextureView>,
    /// From the world to the camera, which looks along −z with +y up.
    pub view: Matrix,
    /// From the camera to clip space, with depth from 0 to 1 or from 1 to 0. With a depth buffer, the format says which.
    pub projection: Matrix,
}

/// A value for one of a script's `param`s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// For a number.
    Number(f64),
    /// For `true` or `false`.
    Flag(bool),
    /// For three numbers.
    Vector([f32; 3]),
    /// For a colour: red, green and blue in sRGB, then opacity.
    Color([f32; 4]),
}

/// A script that plays inside another program. It is compiled on a worker, and again whenever one of its files is
/// saved; the last good version plays meanwhile.
pub struct Scene {
    player: Player,
    reloader: Reloader,
    format: TargetFormat,
    seconds: f64,
    /// The time that the player was last asked for.
    played_seconds: f64,
    counted_at: f64,
    compiles: u64,
    /// Of the last compile.
    diagnostics: Vec<Diagnostic>,
    /// Whether the last frame's projection ran the other way from the depth buffer.
    is_depth_mismatched: bool,
}

impl Scene {
    /// Starts on a script in a file. The device needs WebGPU's default limits, and no feature.
    pub fn open(device: &wgpu::Device, queue: &wgpu::Queue, format: TargetFormat, path: impl Into<PathBuf>) -> Self {
        Self::open_on(Host::default(), device, queue, format, path)
    }

    /// The same, with the files, the clock and the workers of another host than the desktop.
    pub fn open_on(
        host: Host,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: TargetFormat,
        path: impl Into<PathBuf>,
    ) -> Self {
        let options = GpuOptions { host: host.clone(), ..GpuOptions::from_environment().unwrap_or_default() };
        let gpu = Gpu::on_device(device.clone(), queue.clone(), Destination::Embedded(format), &options);
        // A target of plain bytes holds sRGB values. Any other holds light, or converts by itself.
        let holds_srgb = format.color.add_srgb_suffix() != format.color;
        let blend_space = Some(if holds_srgb { BlendSpace::Srgb } else { BlendSpace::Linear });
        let settings = Settings { blend_space, is_embedded: true, ..Settings::default() };
        Self {
            reloader: Reloader::start_with(host, path.into(), Some(gpu.clone()), settings, || {}),
            player: Player::new(&gpu, Program::empty()).expect("a program with no emitters needs no memory"),
            format,
            seconds: 0.0,
            played_seconds: -limits::TIME,
            counted_at: f64::NEG_INFINITY,
            compiles: 0,
            diagnostics: Vec::new(),
            is_depth_mismatched: false,
        }
    }

    /// Sets the time that is drawn, in seconds. It may go back or leap ahead; simulations then replay.
    pub fn set_time(&mut self, seconds: f64) {
        if !seconds.is_nan() {
            self.seconds = seconds.clamp(0.0, limits::TIME);
        }
    }

    /// Sends an event at the present time, from a position in the world if one is given. The script declares it with
    /// `send("name")`, which may also give it a count and a payload.
    ///
    /// It is kept by its time, so that a seek replays it. An event at an earlier time drops the input that came after.
    pub fn send(&mut self, event: &str, position: Option<[f32; 3]>) {
        self.player.send(event, self.player.input_time(self.seconds), position.map(Vec3::from));
    }

    /// Gives a node, an emitter, a mesh or a light a transform from the present time on, in place of the script's.
    /// It moves there evenly from where it was in the last frame. A name that the script does not have does nothing.
    pub fn set_node(&mut self, name: &str, transform: Matrix) {
        let pose = Affine3A::from_mat4(Mat4::from_cols_array_2d(&transform));
        if pose.is_finite() {
            self.player.place_node(name, [self.played_seconds, self.seconds], pose);
        }
    }

    /// Gives a `param` a value in place of the script's. The script runs again, and shows it a frame or two later.
    pub fn set_param(&mut self, name: &str, value: Value) {
        let value = match value {
            Value::Number(number) => ParamValue::Number(number),
            Value::Flag(flag) => ParamValue::Flag(flag),
            Value::Vector(vector) => ParamValue::Vector(vector.into()),
            Value::Color(color) => ParamValue::Color(Vec4::from(color)),
        };
        self.reloader.set_param(name, value);
    }

    /// Records the frame into an encoder. Submit that before you set another time, give input, poll or wait: it holds
    /// steps of the simulations. Several cameras may be drawn for first.
    ///
    /// It clears nothing, waits for nothing, and leaves the script's background and post effects out. While a
    /// simulation replays, its emitters are not drawn.
    ///
    /// # Panics
    /// If the frame has a depth buffer and the scene's format has none, or the other way round.
    pub fn render(&mut self, encoder: &mut wgpu::CommandEncoder, frame: &Frame) {
        assert_eq!(
            frame.depth.is_some(),
            self.format.depth.is_some(),
            "the frame's depth must match the scene's format"
        );
        self.take_reload(Duration::ZERO);
        self.played_seconds = self.seconds;
        if (self.seconds - self.counted_at).abs() >= STATISTICS_SECONDS {
            self.player.request_statistics();
            self.counted_at = self.seconds;
        }
        let texture = frame.color.texture();
        let shot = Shot { budgeted: true, ..Shot::new(self.seconds, [texture.width(), texture.height()]) };
        let mut projection = Mat4::from_cols_array_2d(&frame.projection);
        let is_mismatched = has_reversed_depth(projection) != self.format.reversed_depth;
        self.is_depth_mismatched = is_mismatched && frame.depth.is_some();
        if is_mismatched && frame.depth.is_none() {
            // The script's own meshes still hide each other, in a depth buffer that runs as the format says.
            projection = FLIP_DEPTH * projection;
        }
        let camera = Viewpoint::of_matrices(Mat4::from_cols_array_2d(&frame.view), projection);
        self.player.record_into(
            encoder,
            &shot,
            RenderTarget::Embedded { color: frame.color, depth: frame.depth, camera },
        );
    }

    /// Does some of the work that stands between the scene and its time, without waiting. Gives true if none is left.
    ///
    /// An `update` closure needs a read-back for each step. With one call a frame, a scene that has one falls behind
    /// if frames are fewer than steps; call this in spare moments, or use [`Self::wait`].
    pub fn poll(&mut self) -> bool {
        self.take_reload(Duration::ZERO);
        self.played_seconds = self.seconds;
        self.player.work_towards(self.seconds)
    }

    /// Waits for a compile that is under way, and for simulations to reach the present time: for a loading screen, or
    /// for frames that must be exact.
    pub fn wait(&mut self) {
        self.take_reload(Duration::MAX);
        self.played_seconds = self.seconds;
        self.player.simulate(self.seconds);
    }

    /// The errors and warnings of the last compile, and those that have come up while playing.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = [self.diagnostics.clone(), self.player.problems()].concat();
        if self.is_depth_mismatched {
            let hint = format!("set `reversed_depth` to {} in the scene's format", !self.format.reversed_depth);
            diagnostics
                .push(Diagnostic::error("the projection's depth runs the other way from the format's").hint(hint));
        }
        diagnostics
    }

    /// How many compiles the scene has taken in, failed ones too. When it rises, show [`Self::diagnostics`] again.
    pub fn compiles(&self) -> u64 {
        self.compiles
    }

    fn take_reload(&mut self, wait: Duration) {
        while let Some(reload) = self.reloader.take(wait) {
            self.compiles += 1;
            self.diagnostics = reload.compiled.diagnostics;
            if let Some(program) = reload.compiled.program {
                self.player.adopt(program, true);
            }
        }
    }
}

/// Whether depth falls with distance.
fn has_reversed_depth(projection: Mat4) -> bool {
    let has_perspective = projection.z_axis.w != 0.0;
    if has_perspective { projection.w_axis.z > 0.0 } else { projection.z_axis.z > 0.0 }
}
