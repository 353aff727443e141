//! Builds pipelines, and keeps them by their shader's text so that equal structures share one.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Gpu;
use super::bindings::Group;
use crate::shader::template::{Recipe, Shader, Template};

/// A pipeline is forgotten once this many programs have been prepared without it.
const KEPT_FOR: usize = 16;

/// The state of a render pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Raster {
    pub groups: &'static [Group],
    pub fragment: &'static str,
    pub format: wgpu::TextureFormat,
    pub blend: Option<wgpu::BlendState>,
    pub writes: wgpu::ColorWrites,
    /// The test, and whether depth is written.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
    pub cull: Option<wgpu::Face>,
    pub topology: wgpu::PrimitiveTopology,
    /// Whether it reads a mesh's vertices.
    pub mesh: bool,
}

impl Raster {
    pub fn new(groups: &'static [Group], fragment: &'static str, format: wgpu::TextureFormat) -> Self {
        let (writes, topology) = (wgpu::ColorWrites::ALL, wgpu::PrimitiveTopology::TriangleList);
        Self { groups, fragment, format, blend: None, writes, depth: None, cull: None, topology, mesh: false }
    }
}

/// Values with the round in which each was last wanted.
struct Cache<K, V>(Mutex<HashMap<K, (V, usize)>>);

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn entries(&self) -> std::sync::MutexGuard<'_, HashMap<K, (V, usize)>> {
        self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The lock is not held while building, so that frames go on while a save is prepared.
    fn get(&self, key: K, round: usize, build: impl FnOnce(&K) -> V) -> V {
        if let Some((value, wanted)) = self.entries().get_mut(&key) {
            *wanted = round;
            return value.clone();
        }
        let value = build(&key);
        self.entries().insert(key, (value.clone(), round));
        value
    }

    fn forget_before(&self, round: usize) {
        self.entries().retain(|_, (_, wanted)| *wanted >= round);
    }
}

pub struct Pipelines {
    pub layouts: [wgpu::BindGroupLayout; Group::ALL.len()],
    fixed: Cache<(Template, Recipe), Shader>,
    modules: Cache<u64, wgpu::ShaderModule>,
    kernels: Cache<(u64, &'static str), wgpu::ComputePipeline>,
    rasters: Cache<(u64, Raster), wgpu::RenderPipeline>,
    round: AtomicUsize,
    created: AtomicUsize,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let (round, created) = Default::default();
        let layouts = Group::ALL.map(|group| group.layout(device));
        Self {
            layouts,
            fixed: Cache::new(),
            modules: Cache::new(),
            kernels: Cache::new(),
            rasters: Cache::new(),
            round,
            created,
        }
    }

    pub fn forget_unused(&self) {
        self.forget_before(self.round.fetch_add(1, Ordering::Relaxed).saturating_sub(KEPT_FOR));
    }

    pub fn forget_all(&self) {
        self.forget_before(usize::MAX);
    }

    fn forget_before(&self, round: usize) {
        self.modules.forget_before(round);
        self.kernels.forget_before(round);
        self.rasters.forget_before(round);
    }
}

impl Gpu {
    /// How many pipelines have been built on this device.
    pub fn pipelines_created(&self) -> usize {
        self.pipelines.created.load(Ordering::Relaxed)
    }

    fn round(&self) -> usize {
        self.pipelines.round.load(Ordering::Relaxed)
    }

    /// A shader that holds nothing of a script's.
    pub(super) fn shader(&self, template: Template, recipe: Recipe) -> Shader {
        self.pipelines.fixed.get((template, recipe), 0, |(template, recipe)| recipe.assemble(*template))
    }

    fn module(&self, shader: &Shader) -> wgpu::ShaderModule {
        self.pipelines.modules.get(shader.key, self.round(), |_| {
            // An empty module lacks the entry point, which the pipeline then reports.
            let source = wgpu::ShaderSource::Naga(Cow::Owned(shader.module().unwrap_or_default()));
            let descriptor = wgpu::ShaderModuleDescriptor { label: None, source };
            let checks =
                wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: the templates' loops all end, and the snippet pass gives every loop of a user's a budget.
            // wgpu's own guard on loops would keep the driver from unrolling ours.
            unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
        })
    }

    fn layout(&self, groups: &[Group]) -> wgpu::PipelineLayout {
        self.pipelines.created.fetch_add(1, Ordering::Relaxed);
        let all = std::iter::once(&Group::Frame).chain(groups);
        let bind_group_layouts = &all.map(|group| Some(&self.pipelines.layouts[*group as usize])).collect::<Vec<_>>();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts,
            immediate_size: 0,
        })
    }

    pub(super) fn kernel(&self, shader: &Shader, entry: &'static str, groups: &[Group]) -> wgpu::ComputePipeline {
        self.pipelines.kernels.get((shader.key, entry), self.round(), |_| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&self.layout(groups)),
                module: &self.module(shader),
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    pub(super) fn raster(&self, shader: &Shader, raster: Raster) -> wgpu::RenderPipeline {
        self.pipelines.rasters.get((shader.key, raster), self.round(), |_| {
            let module = &self.module(shader);
            let vertices = [Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<crate::assets::Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2],
            })];
            let target =
                wgpu::ColorTargetState { format: raster.format, blend: raster.blend, write_mask: raster.writes };
            self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(raster.fragment),
                layout: Some(&self.layout(raster.groups)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("vertex"),
                    compilation_options: Default::default(),
                    buffers: if raster.mesh { &vertices } else { &[] },
                },
                primitive: wgpu::PrimitiveState {
                    topology: raster.topology,
                    cull_mode: raster.cull,
                    ..Default::default()
                },
                depth_stencil: raster.depth.map(|(test, writes)| wgpu::DepthStencilState {
                    format: super::draw::DEPTH,
                    depth_write_enabled: Some(writes),
                    depth_compare: Some(test),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(raster.fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(target)],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
