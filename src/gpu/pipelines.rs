//! Builds a pass's pipeline, and keeps it, so that equal structures share one.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use wgpu::{BindingType, BufferBindingType, CompareFunction as Compare, ShaderStages, TextureSampleType};

use super::formats::TargetFormat;
use super::prepare::BuildQueue;
use super::{Gpu, llvmpipe};
use crate::diagnostic::Diagnostic;
use crate::effect::ZTest;
use crate::passes::binding::{Slot, SlotKind, TextureKind};
use crate::passes::render_state::RenderState;
use crate::passes::{AnyPass, PassKind};
use crate::shader::prune::prune;

/// A pipeline is forgotten once this many programs that needed new ones have been prepared without it.
const KEPT_FOR: usize = 16;

pub enum RawPipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub struct Pipeline {
    pub raw: RawPipeline,
    pub layout: wgpu::BindGroupLayout,
    /// The slots that its shader reaches, each with its binding number.
    pub slots: Vec<(usize, Slot)>,
    /// A driver may put off compiling until then, so the time of its first run says nothing.
    pub has_run: AtomicBool,
}

/// A pass, with the format that it draws on if it is a render pass.
#[derive(Clone)]
pub struct PipelineKey {
    pub pass: AnyPass,
    pub format: Option<TargetFormat>,
}

pub type Built = Result<Arc<Pipeline>, Diagnostic>;

/// Whoever needs the pipeline first builds it, and others wait or come back later.
#[derive(Default)]
pub struct PipelineCell {
    pub built: OnceLock<Built>,
    pub is_queued: AtomicBool,
    last_wanted: AtomicUsize,
}

type Cells = HashMap<(u64, Option<TargetFormat>), Arc<PipelineCell>>;

#[derive(Default)]
pub struct Pipelines {
    cells: Mutex<Cells>,
    generation: AtomicUsize,
    created: AtomicUsize,
    pub queue: BuildQueue,
}

impl Pipelines {
    fn cells(&self) -> MutexGuard<'_, Cells> {
        self.cells.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cell(&self, key: &PipelineKey) -> Arc<PipelineCell> {
        let cell = self.cells().entry((key.pass.id, key.format)).or_default().clone();
        cell.last_wanted.store(self.generation.load(Ordering::Relaxed), Ordering::Relaxed);
        cell
    }

    /// Only a new structure ages the others, so no number of slider moves evicts what an undo needs.
    pub fn age(&self) {
        let oldest = self.generation.fetch_add(1, Ordering::Relaxed).saturating_sub(KEPT_FOR);
        self.cells().retain(|_, cell| cell.last_wanted.load(Ordering::Relaxed) >= oldest);
    }
}

impl Gpu {
    /// How many pipelines have been built on this device.
    #[doc(hidden)]
    pub fn pipelines_created(&self) -> usize {
        self.0.pipelines.created.load(Ordering::Relaxed)
    }

    /// Builds it now, unless it has been built.
    pub(super) fn pipeline(&self, key: &PipelineKey) -> Built {
        self.0.pipelines.cell(key).built.get_or_init(|| pollster::block_on(self.build(key))).clone()
    }

    /// The work is done at once. The future gives the driver's verdict.
    pub(super) fn build(&self, key: &PipelineKey) -> impl Future<Output = Built> + Send + use<> {
        self.0.pipelines.created.fetch_add(1, Ordering::Relaxed);
        let label = key.pass.label();
        let made = self.module(&key.pass).map(|module| {
            let filters = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::OutOfMemory];
            let scopes = filters.map(|filter| self.device().push_error_scope(filter));
            let pipeline = self.create(key, module, &label);
            (pipeline, scopes.into_iter().rev().map(wgpu::ErrorScopeGuard::pop).collect::<Vec<_>>())
        });
        async move {
            let refuse = |who: &str, message: String| {
                Diagnostic::error(format!("{who} refused this script's `{label}` shader"))
                    .hint(format!("try a simpler snippet, or a newer driver. Its message: {}", message.trim()))
            };
            let (pipeline, verdicts) = made.map_err(|message| refuse("naga", message))?;
            for verdict in verdicts {
                if let Some(error) = verdict.await {
                    return Err(refuse("the graphics driver", error.to_string()));
                }
            }
            Ok(Arc::new(pipeline))
        }
    }

    /// What the driver is given.
    fn module(&self, pass: &AnyPass) -> Result<naga::Module, String> {
        let is_adapted = self.0.is_llvmpipe || self.0.info.driver == "llvmpipe" && llvmpipe::may_crash_on(pass);
        let text = if is_adapted { llvmpipe::wgsl(&pass.shader) } else { pass.shader.wgsl() };
        let mut module = naga::front::wgsl::parse_str(&text).map_err(|error| error.emit_to_string(&text))?;
        if is_adapted {
            llvmpipe::copy_uniforms_first(&mut module);
        }
        prune(&mut module, &pass.entry_points());
        Ok(module)
    }

    fn create(&self, key: &PipelineKey, module: naga::Module, label: &str) -> Pipeline {
        let (device, label) = (self.device(), Some(label));
        let is_reached = |index: usize| {
            let mut bindings = module.global_variables.iter().filter_map(|(_, global)| global.binding.as_ref());
            bindings.any(|bound| bound.binding as usize == index)
        };
        let slots: Vec<_> =
            key.pass.shader.slots().into_iter().enumerate().filter(|(index, _)| is_reached(*index)).collect();
        let entries: Vec<_> =
            slots.iter().map(|(index, slot)| layout_entry(*index, slot.kind, key.pass.kind)).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&layout)],
            immediate_size: 0,
        });
        let descriptor = wgpu::ShaderModuleDescriptor { label, source: shader_source(module) };
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: the templates' loops all end, and the snippet pass gives every loop of a user's a budget.
        // wgpu's own guard on loops would keep the driver from unrolling ours.
        let module = &unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let raw = match (key.pass.kind, key.format) {
            (PassKind::Render(state), Some(format)) => {
                RawPipeline::Render(self.create_render(key, module, &pipeline_layout, state, format))
            }
            _ => RawPipeline::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&pipeline_layout),
                module,
                entry_point: Some(key.pass.entry),
                compilation_options: Default::default(),
                cache: None,
            })),
        };
        Pipeline { raw, layout, slots, has_run: AtomicBool::new(false) }
    }

    fn create_render(
        &self,
        key: &PipelineKey,
        module: &wgpu::ShaderModule,
        layout: &wgpu::PipelineLayout,
        state: RenderState,
        format: TargetFormat,
    ) -> wgpu::RenderPipeline {
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<crate::assets::Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
        })];
        let target =
            wgpu::ColorTargetState { format: format.color, blend: state.blend, write_mask: state.color_writes };
        self.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&key.pass.label()),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: if state.has_vertices { &vertices } else { &[] },
            },
            primitive: wgpu::PrimitiveState { topology: state.topology, cull_mode: state.cull, ..Default::default() },
            depth_stencil: format.depth.map(|depth| wgpu::DepthStencilState {
                format: depth,
                depth_write_enabled: Some(state.writes_depth),
                depth_compare: Some(compare(state.depth_test, format.reversed_depth)),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: format.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(key.pass.entry),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Scripts compare distances, and a reversed depth buffer falls with distance.
fn compare(test: ZTest, is_reversed: bool) -> Compare {
    match (test, is_reversed) {
        (ZTest::Less, false) | (ZTest::Greater, true) => Compare::Less,
        (ZTest::LessEqual, false) | (ZTest::GreaterEqual, true) => Compare::LessEqual,
        (ZTest::Greater, false) | (ZTest::Less, true) => Compare::Greater,
        (ZTest::GreaterEqual, false) | (ZTest::LessEqual, true) => Compare::GreaterEqual,
        (ZTest::Equal, _) => Compare::Equal,
        (ZTest::NotEqual, _) => Compare::NotEqual,
        (ZTest::Always, _) => Compare::Always,
    }
}

/// A browser refuses `fwidth` inside a branch unless it is told not to, and naga does not write that directive.
fn shader_source(module: naga::Module) -> wgpu::ShaderSource<'static> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let text = || {
        let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module).ok()?;
        naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty()).ok()
    };
    match cfg!(target_arch = "wasm32").then(text).flatten() {
        Some(text) => wgpu::ShaderSource::Wgsl(format!("diagnostic(off, derivative_uniformity);\n{text}").into()),
        None => wgpu::ShaderSource::Naga(Cow::Owned(module)),
    }
}

fn layout_entry(index: usize, kind: SlotKind, pass: PassKind) -> wgpu::BindGroupLayoutEntry {
    use wgpu::TextureViewDimension::{D2, D2Array};
    let buffer = |ty, has_dynamic_offset| BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    let texture =
        |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
    let color = TextureSampleType::Float { filterable: true };
    let ty = match kind {
        SlotKind::Uniform(_) | SlotKind::UniformRows(_) => buffer(BufferBindingType::Uniform, true),
        SlotKind::Table => buffer(BufferBindingType::Storage { read_only: true }, true),
        SlotKind::Storage { is_written, .. } => buffer(BufferBindingType::Storage { read_only: !is_written }, false),
        SlotKind::Texture(TextureKind::Color) => texture(color, D2),
        SlotKind::Texture(TextureKind::Layers) => texture(color, D2Array),
        SlotKind::Texture(TextureKind::Depth) => texture(TextureSampleType::Depth, D2),
        SlotKind::Texture(TextureKind::Rows) => texture(TextureSampleType::Uint, D2),
        SlotKind::Sampler { compares: false } => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        SlotKind::Sampler { compares: true } => BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
    };
    let visibility = match (pass, kind) {
        (PassKind::Compute, _) => ShaderStages::COMPUTE,
        (PassKind::Render(_), SlotKind::Storage { is_written: true, .. }) => ShaderStages::FRAGMENT,
        (PassKind::Render(_), _) => ShaderStages::VERTEX_FRAGMENT,
    };
    wgpu::BindGroupLayoutEntry { binding: index as u32, visibility, ty, count: None }
}
