//! Draws a frame: shadows, opaque outputs, glass, then clear outputs by priority and far to near, then post effects.

mod batch;
mod bytes;
mod canvas;
mod cast;
mod frame;
mod layer;
mod painting;
mod ration;
mod splat;
mod state;
mod view;

use std::time::Instant;

pub use batch::{Batch, Sheet, Tiling};
pub use canvas::{Canvas, Layer};
pub use cast::Cast;
pub use frame::Easel;
pub use view::views;

use super::Gpu;
use super::bindings::Group;
use super::order::{self, SORT_KERNELS};
use super::pipelines::Raster;
use crate::compile::Program;
use crate::effect::{OutputKind, Prop};
use crate::shader::template::Template;
use crate::timeline::Camera;

/// Premultiplied, in the blend space.
pub const LIGHT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Shaded,
    Wireframe,
    /// How many times each pixel is drawn.
    Overdraw,
    Depth,
}

/// A quicker way to the same picture, which a frame takes by itself where it pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FastPath {
    /// Kernels sum the light of small additive sprites and ribbons.
    Splat,
    /// A kernel blends a deep pile of large sprites.
    Layer,
    /// Outputs blend straight into the 8-bit picture.
    Bytes,
}

/// What to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    pub seconds: f64,
    pub size: [u32; 2],
    /// In place of the script's.
    pub camera: Option<Camera>,
    /// Leaves the background out.
    pub transparent: bool,
    pub grid: bool,
    pub view: View,
    /// Below 1, the frame is left unfinished, to show the order in which it is drawn.
    pub share_drawn: f32,
    /// Emitters that are not drawn.
    pub hidden: Vec<usize>,
    /// A replay that is not done by then goes on at the next draw. A frame with one is rationed.
    pub deadline: Option<Instant>,
    /// Whether the program may choose a quicker way to the same picture.
    pub fast_paths: bool,
    /// Keeps light as floats to the end even where that is slow, so that deep piles of faint layers are not rounded.
    pub fine: bool,
}

impl Shot {
    pub fn new(seconds: f64, size: [u32; 2]) -> Self {
        let (camera, view, hidden, deadline) = Default::default();
        Self {
            seconds,
            size,
            camera,
            transparent: false,
            grid: false,
            view,
            share_drawn: 1.0,
            hidden,
            deadline,
            fast_paths: true,
            fine: false,
        }
    }

    /// Whether kernels may take the rasteriser's place. A GPU's own is quick, and they could lose to it.
    fn allows_kernels(&self, gpu: &Gpu) -> bool {
        self.fast_paths && self.view == View::Shaded && self.share_drawn >= 1.0 && gpu.is_software()
    }
}

/// Builds every pipeline that some value of the program's numbers would draw with.
pub fn prepare(gpu: &Gpu, program: &Program) {
    let scenery = &program.scenery;
    let format =
        if bytes::suit(gpu, program) { bytes::format(program, wgpu::TextureFormat::Rgba8Unorm) } else { LIGHT };
    let ordering =
        |entries: &[&'static str]| entries.iter().for_each(|entry| drop(order::kernel(gpu, Template::Order, entry)));
    for (emitter, plan) in program.effect.emitters.iter().zip(&program.emitters) {
        for (output, plan) in
            emitter.outputs.iter().zip(&plan.outputs).filter(|(output, _)| output.props.flag(Prop::Visible))
        {
            let shaders = &plan.shaders;
            gpu.kernel(&shaders.look, "look", &[Group::Particles]);
            gpu.kernel(&shaders.survey, "survey", &[Group::Particles]);
            gpu.raster(&shaders.draw, Raster { format, ..state::raster(output, View::Shaded, scenery.depth) });
            if let Some(join) = &shaders.join {
                gpu.kernel(join, "join", &[Group::Particles]);
            }
            if scenery.shadows && output.props.flag(Prop::CastShadows) {
                gpu.raster(&shaders.draw, state::shadow(output));
            }
            let merge = |fragment| {
                let raster = Raster { format, ..state::merge(fragment, scenery.depth) };
                gpu.raster(&gpu.shader(Template::Merge, scenery.recipe()), raster)
            };
            let splat = shaders.splat.as_ref().filter(|_| gpu.is_software());
            if let Some(splat) = splat {
                let packing = splat::Packing::for_format(format);
                packing.kernel(gpu, splat);
                merge(packing.merge_entry());
            }
            if let Some(shader) = shaders.layer.as_ref().filter(|_| gpu.is_software()) {
                layer::kernels(gpu, shader);
                merge(layer::MERGE_ENTRY);
            }
            if splat.is_some() || output.kind == OutputKind::Strip {
                order::kernel(gpu, Template::Ledger, "pick");
                order::kernel(gpu, Template::Ledger, "plan");
            }
            if (output.is_sorted() || output.is_drawn_by_slot()) && !emitter.role.is_fixture() {
                ordering(&SORT_KERNELS);
                ordering(&["rank"]);
            }
        }
    }
    super::post::prepare(gpu, program);
}
