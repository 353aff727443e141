//! One frame in the making: the target, and the draws that go onto it.

use super::view::Views;
use super::{Batch, Shot, state};
use crate::compile::OutputPlan;
use crate::effect::{Output, Prop};
use crate::gpu::bindings::{Bound, Group};
use crate::gpu::commands::{Command, Inputs, Orders, Shapes};
use crate::gpu::job::Context;
use crate::gpu::pipelines::Raster;
use crate::limits::SAMPLED_IMAGES;
use crate::shader::abi::BAND;
use crate::shader::template::Template;

/// The textures that outputs may read besides their own.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub depth: Option<wgpu::TextureView>,
    pub shadow_depth: Option<wgpu::TextureView>,
    pub shadow_veil: Option<wgpu::TextureView>,
    pub behind_glass: Option<wgpu::TextureView>,
}

fn surface_group(cx: &mut Context, output: &Output, plan: &OutputPlan, around: &Surroundings) -> wgpu::BindGroup {
    let picture = cx.uploads.texture(plan.texture.as_deref());
    let images: [_; SAMPLED_IMAGES] =
        std::array::from_fn(|index| cx.uploads.texture(plan.images.get(index).map(AsRef::as_ref)));
    let (samplers, blanks) = (&cx.uploads.samplers, &cx.uploads.blanks);
    let sampler = match output.tiles() {
        true if output.kind.is_ribbon() && !output.props.has(Prop::UvScale) => &samplers.lengthwise,
        true => &samplers.tiling,
        false => &samplers.clamped,
    };
    let texture = |view: &Option<wgpu::TextureView>, blank| Bound::Texture(view.as_ref().unwrap_or(blank).clone());
    let mut bound = vec![
        Bound::Texture(picture),
        Bound::Sampler(sampler.clone()),
        texture(&around.depth, &blanks.depth),
        texture(&around.shadow_depth, &blanks.depth),
        texture(&around.shadow_veil, &blanks.flat),
        Bound::Sampler(samplers.shadow.clone()),
        texture(&around.behind_glass, &blanks.flat),
        Bound::Sampler(samplers.smooth.clone()),
        Bound::Sampler(samplers.tiling.clone()),
    ];
    bound.extend(images.map(Bound::Texture));
    cx.commands.group(Group::Surface, bound)
}

pub fn draw_batch(
    cx: &mut Context,
    batch: &mut Batch,
    target: usize,
    view: u32,
    raster: Raster,
    around: &Surroundings,
) {
    let pipeline = cx.commands.gpu.raster(&batch.plan.shaders.draw, raster);
    let groups = vec![
        cx.commands.buffers(Group::Sprites, [Some(&batch.sprites)]),
        surface_group(cx, batch.output, batch.plan, around),
    ];
    let (vertices, indices) = match batch.plan.mesh.as_ref().map(|mesh| cx.uploads.mesh(mesh, batch.edges)) {
        Some([vertices, indices]) => (Some(vertices), indices),
        None => (None, cx.uploads.quads(batch.sprites_per_chunk(), batch.edges)),
    };
    for chunk in 0..batch.tiling.chunks() {
        let shapes =
            Shapes::Indexed { indices: indices.clone(), vertices: vertices.clone(), orders: batch.fill(cx, chunk).1 };
        cx.commands.add(Command::Owner(Some(batch.cast.index)));
        let inputs = Inputs { view, ..batch.inputs };
        cx.commands.add(Command::Draw { target, pipeline: pipeline.clone(), inputs, groups: groups.clone(), shapes });
    }
    cx.commands.add(Command::Owner(None));
}

pub struct Painting<'s> {
    pub shot: &'s Shot,
    pub views: Views,
    pub view_at: u32,
    pub target: usize,
    pub light: wgpu::TextureView,
    pub depth: Option<wgpu::TextureView>,
    /// As `Job::census`.
    pub census: u32,
}

impl Painting<'_> {
    pub fn format(&self) -> wgpu::TextureFormat {
        self.light.texture().format()
    }

    pub fn pixels(&self) -> u64 {
        self.shot.size.map(u64::from).into_iter().product()
    }

    pub fn draw_output(&self, cx: &mut Context, batch: &mut Batch, around: &Surroundings) {
        let raster = state::raster(batch.output, self.shot.view, self.depth.is_some());
        draw_batch(cx, batch, self.target, self.view_at, Raster { format: self.format(), ..raster }, around);
    }

    /// Draws with a shader that holds nothing of a script's.
    pub fn draw_aid(
        &self,
        cx: &mut Context,
        template: Template,
        raster: Raster,
        groups: Vec<wgpu::BindGroup>,
        shapes: Shapes,
    ) {
        let gpu = &cx.commands.gpu;
        let raster = Raster { format: self.format(), ..raster };
        let pipeline = gpu.raster(&gpu.shader(template, cx.program.scenery.recipe()), raster);
        let inputs = Inputs { view: self.view_at, ..Default::default() };
        cx.commands.add(Command::Draw { target: self.target, pipeline, inputs, groups, shapes });
    }

    /// The textures that a fast path's kernel reads.
    pub fn kernel_surface(&self, cx: &mut Context, output: &Output, plan: &OutputPlan) -> wgpu::BindGroup {
        surface_group(cx, output, plan, &Surroundings { depth: self.depth.clone(), ..Default::default() })
    }

    /// Makes the depth buffer ready for a kernel to read.
    pub fn settle_depth(&self, cx: &mut Context) {
        if self.depth.is_some() {
            cx.commands.add(Command::Open(self.target));
        }
    }

    fn bands(&self) -> u32 {
        self.shot.size[1].div_ceil(BAND)
    }

    /// The size of a buffer for `mark` in `screen.wgsl`.
    pub fn band_bytes(&self) -> u64 {
        u64::from(self.bands()) * 3 * 4
    }

    /// Lays the marked parts of a buffer of pixels over the picture.
    pub fn merge(&self, cx: &mut Context, fragment: &'static str, bands: &wgpu::Buffer, pixels: &wgpu::Buffer) {
        let quads = 4 * self.bands();
        let orders = Orders::Pushed(cx.commands.push(&[0, 0, 0, 6 * quads, 1, 0, 0, 0]));
        let shapes = Shapes::Indexed { indices: cx.uploads.quads(quads, false), vertices: None, orders };
        let groups = vec![cx.commands.buffers(Group::Merge, [Some(bands), Some(pixels)])];
        self.draw_aid(cx, Template::Merge, state::merge(fragment, self.depth.is_some()), groups, shapes);
    }
}
