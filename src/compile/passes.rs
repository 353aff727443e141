//! Lists the passes that a program needs.
//!
//! A pass enters the list as it is made, and drawing has no passes but those that are made here. So what is built
//! before a swap cannot drift from what a frame runs.

use std::collections::HashSet;

use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, Integrator, Output, OutputKind, Prop, Props, ToneMapping, ZTest};
use crate::passes::allocate_spawns::{ALLOCATE_SPAWNS, AllocateSpawnsBindings};
use crate::passes::cell_starts::{CELL_STARTS, CellStartsBindings};
use crate::passes::depth_keys::{DEPTH_KEYS, DepthKeysBindings};
use crate::passes::depth_slices::{DEPTH_SLICES, DepthSlicesBindings};
use crate::passes::emit_events::{EMIT_EVENTS, EmitEventsBindings};
use crate::passes::explain_force::{EXPLAIN_FORCE, ExplainForceBindings};
use crate::passes::find_contacts::FIND_CONTACTS;
use crate::passes::frame_budget::{FRAME_BUDGET, FrameBudgetBindings};
use crate::passes::grid::{GRID, GridBindings};
use crate::passes::groups::{CompactionBindings, DrawBindings, SimulationBindings, SortBindings};
use crate::passes::indirect::{INDIRECT, IndirectBindings};
use crate::passes::join_ribbons::{JOIN_RIBBONS, JoinRibbonsBindings};
use crate::passes::layer::{LAYER, LayerBindings};
use crate::passes::look::{LOOK, LookBindings};
use crate::passes::merge::{MERGE, MergeBindings};
use crate::passes::post::{POST, PostBindings};
use crate::passes::probe::{PROBE, ProbeBindings};
use crate::passes::render_state::{ADD_WITH_ALPHA, Attachment, OVER, RenderState};
use crate::passes::reserve_events::{RESERVE_EVENTS, ReserveEventsBindings};
use crate::passes::splat_ribbons::{SPLAT_RIBBONS, SplatRibbonsBindings};
use crate::passes::splat_sprites::{SPLAT_SPRITES, SplatSpritesBindings};
use crate::passes::step::{STEP, StepBindings};
use crate::passes::substep::{SUBSTEP, SubstepBindings};
use crate::passes::survey::{SURVEY, SurveyBindings};
use crate::passes::walk_ribbons::WALK_RIBBONS;
use crate::passes::{
    AnyPass, Declaration, Pass, compact, copy_neighbours, draw_meshes, draw_quads, draw_ribbons, draw_spheres,
    parallel_sort, rank_sort, serial_sort,
};
use crate::shader::output::LinkedOutput;
use crate::shader::scene::SceneFeatures;
use crate::shader::simulation::LinkedSimulation;
use crate::shader::template::{ShaderKey, defs};

/// Rough counts of operations: to work a particle out, to colour a pixel, and to move an item from list to list.
const PARTICLE: f64 = 400.0;
const PIXEL: f64 = 20.0;
const ITEM: f64 = 40.0;

/// When a pass is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PassUse {
    Always,
    /// Where the fast paths are taken. These are optional: the plain passes can do their job.
    Splat,
    Layer,
    /// By the one sort that suits the device.
    SerialSort,
    ParallelSort,
    /// Only if the scene goes through the HDR target on its way to an 8-bit picture.
    Post,
    /// Only for the inspector, a debugging view or a read-back. It is built when it is first asked for.
    OnRequest,
}

pub struct ListedPass {
    pub pass: AnyPass,
    pub usage: PassUse,
    /// Whether only another value of one of the script's numbers would run it.
    pub is_standby: bool,
}

pub struct SortPasses {
    pub rank: Pass<SortBindings>,
    /// Each counts the digits, sums the counts and scatters the items.
    pub serial: [Pass<SortBindings>; 3],
    pub parallel: [Pass<SortBindings>; 3],
}

pub struct SimulationPasses {
    pub allocate_spawns: Pass<AllocateSpawnsBindings>,
    pub step: Pass<StepBindings>,
    pub indirect: Pass<IndirectBindings>,
    pub explain_force: Pass<ExplainForceBindings>,
    pub copy_neighbours: Option<Pass<SimulationBindings>>,
    pub grid: Option<(SortPasses, Pass<CellStartsBindings>)>,
    /// The list of near balls, and the choice of partners.
    pub contacts: Option<(Pass<SimulationBindings>, Pass<SimulationBindings>)>,
    pub substep: Option<Pass<SubstepBindings>>,
    pub events: Option<(Pass<ReserveEventsBindings>, Pass<EmitEventsBindings>)>,
}

pub enum SplatPass {
    Sprites(Pass<SplatSpritesBindings>),
    Ribbons(Pass<SplatRibbonsBindings>),
}

pub struct SplatPasses {
    pub splat: SplatPass,
    pub merge: Pass<MergeBindings>,
}

pub struct LayerPasses {
    pub bin: Pass<LayerBindings>,
    pub paint: Pass<LayerBindings>,
    pub merge: Pass<MergeBindings>,
}

/// For an output that shares depth slices with others.
pub struct SlicePasses {
    pub depth_keys: Pass<DepthKeysBindings>,
    pub sort: SortPasses,
    pub try_slicings: Pass<DepthSlicesBindings>,
    pub write_slices: Pass<DepthSlicesBindings>,
    pub shaded: Pass<DrawBindings>,
}

pub struct OutputPasses {
    pub look: Pass<LookBindings>,
    pub indirect: Pass<IndirectBindings>,
    pub sort: Option<SortPasses>,
    pub compact: Option<Pass<CompactionBindings>>,
    pub frame_budget: Pass<FrameBudgetBindings>,
    pub survey: Pass<SurveyBindings>,
    pub join: Option<Pass<JoinRibbonsBindings>>,
    pub walk: Option<Pass<JoinRibbonsBindings>>,
    pub unrolled: Option<Pass<DrawBindings>>,
    pub shaded: Pass<DrawBindings>,
    pub shadow: Option<Pass<DrawBindings>>,
    pub slices: Option<SlicePasses>,
    pub splat: Option<SplatPasses>,
    pub layer: Option<LayerPasses>,
    pub probe: Pass<ProbeBindings>,
    pub wireframe: Pass<DrawBindings>,
    pub overdraw: Pass<DrawBindings>,
    pub depth: Pass<DrawBindings>,
}

pub struct BloomPasses {
    pub shrink_bright: Pass<PostBindings>,
    pub shrink: Pass<PostBindings>,
    pub spread_adding: Pass<PostBindings>,
    pub spread: Pass<PostBindings>,
}

pub struct ScenePasses {
    pub grid: Pass<GridBindings>,
    pub bloom: Option<BloomPasses>,
    pub resolve: Pass<PostBindings>,
    pub smooth_edges: Option<Pass<PostBindings>>,
    /// For the debugging views: with no effects, and as a heat map.
    pub resolve_plain: Pass<PostBindings>,
    pub resolve_overdraw: Pass<PostBindings>,
}

/// The shaders with snippets that naga has accepted in this compile and in the last good one.
#[derive(Default)]
pub struct Validated {
    used: HashSet<u64>,
    earlier: HashSet<u64>,
}

impl Validated {
    pub fn sweep(&mut self) {
        self.earlier = std::mem::take(&mut self.used);
    }

    fn check(&mut self, pass: &AnyPass) -> Result<(), Diagnostic> {
        use naga::valid::{Capabilities, ValidationFlags, Validator};
        let shader = &pass.shader;
        if shader.key.snippets.is_empty() {
            return Ok(());
        }
        if !self.used.contains(&shader.id) && !self.earlier.contains(&shader.id) {
            let text = shader.wgsl();
            let refuse = |message: String| {
                Diagnostic::error("these snippets do not make a valid shader together").hint(format!(
                    "this is a bug in Sparkloom; try writing the last change another way. naga says: {message}"
                ))
            };
            let module = naga::front::wgsl::parse_str(&text).map_err(|error| refuse(error.emit_to_string(&text)))?;
            let mut validator = Validator::new(ValidationFlags::all(), Capabilities::default());
            validator.validate(&module).map_err(|error| refuse(error.emit_to_string(&text)))?;
        }
        self.used.insert(shader.id);
        Ok(())
    }
}

pub struct PassList<'a> {
    features: SceneFeatures,
    validated: &'a mut Validated,
    listed: Vec<ListedPass>,
    /// While the passes of an output that another number would give are listed.
    is_standby: bool,
    /// While those of an output with `visible(false)` are.
    is_hidden: bool,
}

impl<'a> PassList<'a> {
    pub fn new(features: SceneFeatures, validated: &'a mut Validated) -> Self {
        Self { features, validated, listed: Vec::new(), is_standby: false, is_hidden: false }
    }

    /// Each pass once for each use, those that are not standby first.
    pub fn finish(mut self) -> Vec<ListedPass> {
        self.listed.sort_by_key(|listed| listed.is_standby);
        let mut seen = HashSet::new();
        self.listed.retain(|listed| seen.insert((listed.pass.id, listed.usage)));
        self.listed
    }

    fn add<B>(&mut self, usage: PassUse, pass: Pass<B>) -> Pass<B> {
        let usage = if self.is_hidden { PassUse::OnRequest } else { usage };
        self.listed.push(ListedPass { pass: AnyPass::clone(&pass), usage, is_standby: self.is_standby });
        pass
    }

    /// For a pass that holds all the snippets of its kind.
    fn add_validated<B>(&mut self, pass: Pass<B>) -> Result<Pass<B>, Diagnostic> {
        self.validated.check(&pass)?;
        Ok(self.add(PassUse::Always, pass))
    }

    fn indirect(&mut self, usage: PassUse) -> Pass<IndirectBindings> {
        self.add(usage, INDIRECT.entry("write_indirect", ShaderKey::default(), ITEM))
    }

    fn sort(&mut self) -> SortPasses {
        let mut round = |declaration: &'static Declaration<SortBindings>, usage| {
            ["count_digits", "sum_digits", "scatter"]
                .map(|entry| self.add(usage, declaration.entry(entry, ShaderKey::default(), ITEM)))
        };
        let serial = round(&serial_sort::SERIAL_SORT, PassUse::SerialSort);
        let parallel = round(&parallel_sort::PARALLEL_SORT, PassUse::ParallelSort);
        let rank = self.add(PassUse::Always, rank_sort::RANK_SORT.kernel(ShaderKey::default(), ITEM));
        SortPasses { rank, serial, parallel }
    }

    pub fn simulation(&mut self, emitter: &Emitter, linked: &LinkedSimulation) -> Result<SimulationPasses, Diagnostic> {
        use PassUse::{Always, OnRequest};
        let (rules, plain) = (&linked.rules, ShaderKey::default);
        let stages = f64::from(emitter.props.word::<Integrator>(Prop::Integrator).stages());
        // A distance collider is marched along, for each of a step's bounces.
        let marches = if emitter.colliders.is_empty() { 1.0 } else { 16.0 };
        let motion = PARTICLE * (1 + emitter.forces.len() + emitter.colliders.len()) as f64 * stages;
        let on_grid = rules.cell_metres() > 0.0;
        let moving = |pass: Pass<_>| pass.repeating_snippets(stages * marches).varying(on_grid);
        let step = STEP.entry("step_particles", linked.step.clone(), motion);
        let mut passes = SimulationPasses {
            allocate_spawns: self.add(Always, ALLOCATE_SPAWNS.kernel(plain(), ITEM)),
            step: self.add_validated(moving(step))?,
            indirect: self.indirect(Always),
            explain_force: self.add(OnRequest, EXPLAIN_FORCE.kernel(linked.motion.clone(), ITEM)),
            copy_neighbours: None,
            grid: None,
            contacts: None,
            substep: None,
            events: None,
        };
        if rules.has_neighbours() || rules.substeps.is_some() {
            let pass = copy_neighbours::COPY_NEIGHBOURS.kernel(linked.motion.clone(), PARTICLE);
            passes.copy_neighbours = Some(self.add(Always, pass));
        }
        if on_grid {
            passes.grid = Some((self.sort(), self.add(Always, CELL_STARTS.kernel(plain(), 4.0 * ITEM))));
        }
        if rules.has_contacts() {
            let [list, choose] = ["list_contacts", "choose_partners"]
                .map(|entry| FIND_CONTACTS.entry(entry, linked.motion.clone(), PARTICLE).varying(true));
            passes.contacts = Some((self.add(Always, list), self.add(Always, choose)));
        }
        if rules.substeps.is_some() {
            let pass = SUBSTEP.kernel(linked.motion.clone(), motion).repeating_snippets(stages * marches);
            passes.substep = Some(self.add(Always, pass.varying(on_grid)));
        }
        if !emitter.emissions.is_empty() {
            let reserve = self.add(Always, RESERVE_EVENTS.kernel(plain(), ITEM));
            passes.events = Some((reserve, self.add(Always, EMIT_EVENTS.kernel(linked.emit_events.clone(), PARTICLE))));
        }
        Ok(passes)
    }

    /// Lists the passes of an output that a changed number would turn one of the script's into.
    pub fn standby_output(&mut self, emitter: &Emitter, output: &Output, linked: &LinkedOutput) {
        self.is_standby = true;
        // An error in it is reported if the script comes to that number.
        drop(self.output(emitter, output, linked));
        self.is_standby = false;
    }

    pub fn output(
        &mut self,
        emitter: &Emitter,
        output: &Output,
        linked: &LinkedOutput,
    ) -> Result<OutputPasses, Diagnostic> {
        self.is_hidden = !output.props.flag(Prop::Visible);
        let passes = self.output_passes(emitter, output, linked);
        self.is_hidden = false;
        passes
    }

    fn output_passes(
        &mut self,
        emitter: &Emitter,
        output: &Output,
        linked: &LinkedOutput,
    ) -> Result<OutputPasses, Diagnostic> {
        use PassUse::{Always, OnRequest};
        let declaration = match output.kind {
            OutputKind::Sphere => &draw_spheres::DRAW_SPHERES,
            kind if kind.is_solid() => &draw_meshes::DRAW_MESHES,
            kind if kind.is_ribbon() => &draw_ribbons::DRAW_RIBBONS,
            _ => &draw_quads::DRAW_QUADS,
        };
        let unlit = |fragment, state| declaration.render(fragment, linked.draw_unlit.clone(), state, PIXEL);
        let has_many = !emitter.role.is_static_instance();
        let is_sorted = has_many && (output.is_sorted() || output.is_drawn_by_slot());
        let is_compacted = output.kind == OutputKind::Strip || linked.splat.is_some();
        let casts_shadows = self.features.shadows && output.props.flag(Prop::CastShadows);
        let shaded = |key: &ShaderKey| declaration.render("shaded", key.clone(), RenderState::shaded(output), PIXEL);
        let join = || JOIN_RIBBONS.kernel(linked.join.clone(), PARTICLE);
        let flat = |key: &ShaderKey| {
            declaration.render("unrolled", key.clone(), RenderState::new(Attachment::Unsmoothed), PIXEL)
        };
        Ok(OutputPasses {
            look: self.add_validated(LOOK.kernel(linked.look.clone(), PARTICLE))?,
            shaded: self.add_validated(shaded(&linked.draw))?,
            // A simulation lists it for its own outputs.
            indirect: self.indirect(if is_compacted { Always } else { OnRequest }),
            sort: is_sorted.then(|| self.sort()),
            compact: is_compacted.then(|| self.add(Always, compact::COMPACT.kernel(ShaderKey::default(), ITEM))),
            frame_budget: self.add(Always, FRAME_BUDGET.kernel(self.features.key(), ITEM)),
            survey: self.add(Always, SURVEY.kernel(linked.sprites.clone(), ITEM)),
            join: output.kind.is_ribbon().then(|| self.add(Always, join())),
            walk: linked.walks.then(|| self.add(Always, WALK_RIBBONS.kernel(linked.join.clone(), PARTICLE))),
            unrolled: linked.draw_unrolled.as_ref().map(|key| self.add(OnRequest, flat(key))),
            shadow: casts_shadows.then(|| self.add(Always, unlit("shadow", RenderState::shadow(output)))),
            slices: linked.draw_slice.as_ref().map(|key| SlicePasses {
                depth_keys: self.add(Always, DEPTH_KEYS.kernel(linked.sprites.clone(), 2.0 * ITEM)),
                sort: self.sort(),
                try_slicings: self.add(Always, DEPTH_SLICES.entry("try_slicings", ShaderKey::default(), PARTICLE)),
                write_slices: self.add(Always, DEPTH_SLICES.entry("write_slices", ShaderKey::default(), ITEM)),
                shaded: self.add(Always, shaded(key)),
            }),
            splat: linked.splat.clone().map(|key| self.splat(output, key)),
            layer: linked.layer.as_ref().map(|key| LayerPasses {
                bin: self.add(PassUse::Layer, LAYER.entry("bin", key.clone(), PARTICLE)),
                paint: self.add(PassUse::Layer, LAYER.entry("paint", key.clone(), PARTICLE)),
                merge: self.merge(PassUse::Layer, "merge_layer"),
            }),
            probe: self.add(OnRequest, PROBE.kernel(linked.look.clone(), PARTICLE)),
            wireframe: self.add(OnRequest, unlit("wireframe", RenderState::wireframe(output))),
            overdraw: self.add(OnRequest, unlit("overdraw", RenderState::overdraw(output))),
            depth: self.add(OnRequest, unlit("depth", RenderState::depth(output))),
        })
    }

    fn splat(&mut self, output: &Output, key: ShaderKey) -> SplatPasses {
        let usage = PassUse::Splat;
        let splat = match output.kind.is_ribbon() {
            true => SplatPass::Ribbons(self.add(usage, SPLAT_RIBBONS.kernel(key, 4.0 * PARTICLE))),
            false => SplatPass::Sprites(self.add(usage, SPLAT_SPRITES.kernel(key, 2.0 * PARTICLE))),
        };
        SplatPasses { splat, merge: self.merge(usage, "merge_splats") }
    }

    /// Added light has no alpha, so one blend serves accumulated light and layers.
    fn merge(&mut self, usage: PassUse, fragment: &'static str) -> Pass<MergeBindings> {
        let state = RenderState { blend: Some(OVER), ..RenderState::new(Attachment::Scene) };
        self.add(usage, MERGE.render(fragment, ShaderKey::default(), state, PIXEL))
    }

    pub fn scene(&mut self, scene: &Props) -> ScenePasses {
        let features = self.features;
        let post_key = |has_bloom: bool, tone_mapping: ToneMapping, is_overdraw: bool| {
            let mut key = features.key();
            defs!(key, BLOOM = has_bloom, TONE_MAPPING = tone_mapping, OVERDRAW = is_overdraw);
            key
        };
        let key = post_key(scene.has(Prop::Bloom), scene.word(Prop::ToneMapping), false);
        let post = |fragment, key: &ShaderKey, state| POST.render(fragment, key.clone(), state, 2.0 * PIXEL);
        let picture = RenderState::new(Attachment::Picture);
        let glow = RenderState::new(Attachment::Hdr);
        let is_smoothed = scene.flag(Prop::Antialias);
        let resolved = if is_smoothed { RenderState::new(Attachment::Unsmoothed) } else { picture };
        let lines = RenderState {
            blend: Some(OVER),
            depth_test: ZTest::LessEqual,
            topology: wgpu::PrimitiveTopology::LineList,
            ..RenderState::new(Attachment::Scene)
        };
        let [plain, overdraw] = [false, true].map(|is_overdraw| post_key(false, ToneMapping::None, is_overdraw));
        let bloom = scene.has(Prop::Bloom).then(|| BloomPasses {
            shrink_bright: self.add(PassUse::Post, post("shrink_bright", &plain, glow)),
            shrink: self.add(PassUse::Post, post("shrink", &plain, glow)),
            spread_adding: self
                .add(PassUse::Post, post("spread", &plain, RenderState { blend: Some(ADD_WITH_ALPHA), ..glow })),
            spread: self.add(PassUse::Post, post("spread", &plain, glow)),
        });
        ScenePasses {
            grid: self.add(PassUse::OnRequest, GRID.render("fragment", features.key(), lines, PIXEL)),
            bloom,
            resolve: self.add(PassUse::Post, post("resolve", &key, resolved)),
            smooth_edges: is_smoothed.then(|| self.add(PassUse::Post, post("smooth_edges", &plain, picture))),
            resolve_plain: self.add(PassUse::OnRequest, post("resolve", &plain, picture)),
            resolve_overdraw: self.add(PassUse::OnRequest, post("resolve", &overdraw, picture)),
        }
    }
}
