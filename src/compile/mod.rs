//! Files in; a program or diagnostics out. There is no GPU, window or clock here.

mod axes;
mod bounds;
mod group;
mod passes;
mod plan;
mod program;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use group::{Replay, SimulationGroup};
pub(crate) use passes::{BloomPasses, LayerPasses, ListedPass, PassUse, SlicePasses, SortPasses, SplatPass};
pub use program::Program;
pub(crate) use program::{OutputPlan, SimulationPlan};

use crate::assets::Assets;
use crate::diagnostic::Diagnostic;
use crate::effect::check::unstable_integrator;
use crate::effect::{AssetPath, BlendSpace, Effect, ParamValue};
use crate::files::Files;
use crate::shader::LinkContext;
use crate::shader::scene::SceneFeatures;
use crate::shader::snippet::{Library, Translator};
use crate::{limits, script};
use passes::{PassList, Validated};
use plan::Planner;

/// Turns scripts into programs. Keep one for many compiles: it holds the assets and the snippets of the last.
#[derive(Default)]
pub struct Compiler {
    pub(crate) settings: Settings,
    assets: Assets,
    translator: Translator,
    validated: Validated,
    /// What the `glsl` files of the last compile came to.
    library: Option<Arc<Library>>,
}

/// What a program that embeds Sparkloom decides in the script's place.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub params: BTreeMap<String, ParamValue>,
    pub blend_space: Option<BlendSpace>,
    /// Whether outputs are drawn onto its target, among its nodes and before its post effects.
    pub is_embedded: bool,
}

/// The outcome of a compile.
pub struct Compiled {
    /// Absent if there is an error.
    pub program: Option<Arc<Program>>,
    /// Errors, then warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The lines that the script printed.
    pub printed: Vec<String>,
}

impl Compiler {
    /// Compiles the script at `path`. It stops soon after `cancel` is set.
    pub fn compile(&mut self, files: &Files, path: &Path, cancel: &Arc<AtomicBool>) -> Compiled {
        let script::Ran { effect, mut diagnostics, printed } =
            script::run_with(files, path, cancel, &self.settings.params);
        let program = effect.and_then(|effect| self.build(effect, files, cancel, &mut diagnostics));
        let program = program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
        if program.is_some() {
            self.assets.sweep();
            self.translator.sweep();
            self.validated.sweep();
        }
        Compiled { program: program.map(Arc::new), diagnostics: in_reading_order(diagnostics), printed }
    }

    fn build(
        &mut self,
        mut effect: Effect,
        files: &Files,
        cancel: &AtomicBool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Program> {
        axes::add_to(&mut effect);
        noted(self.assets.begin(&effect, cancel), diagnostics)?;
        diagnostics.extend(self.assets.missing_glyphs(&effect));
        // Without its library, every snippet that calls it would seem to have an error too.
        let library = self.library(&effect.glsl, files, diagnostics)?;
        let mut features = SceneFeatures::of(&effect);
        if let Some(space) = self.settings.blend_space {
            features.srgb_blending = space == BlendSpace::Srgb;
        }
        let mut groups = group::find(&effect);
        let mut link = LinkContext {
            effect: &effect,
            library: &library,
            translator: &mut self.translator,
            diagnostics,
            attributes: Vec::new(),
            carried: Vec::new(),
            birth_values: Vec::new(),
            loops: Vec::new(),
        };
        link.find_fields();
        let mut planner = Planner {
            link,
            passes: PassList::new(features, &mut self.validated),
            assets: &mut self.assets,
            files,
            features,
            is_embedded: self.settings.is_embedded,
        };
        let mut plans = Vec::new();
        for (index, emitter) in effect.emitters.iter().enumerate() {
            if cancel.load(Ordering::Relaxed) {
                return None;
            }
            let group = groups.iter().find(|group| group.members.contains(&index));
            let unstable = group.and_then(|group| unstable_integrator(emitter, group.step_rate));
            planner.link.diagnostics.extend(unstable);
            plans.push(planner.emitter(index, group.map(SimulationGroup::dt)));
        }
        planner.check_images();
        let emitters: Vec<_> = plans.into_iter().collect::<Option<_>>()?;
        let carried = planner.link.carried.iter().map(|field| field.name.clone()).collect();
        let scene_passes = planner.passes.scene(&effect.scene);
        let passes = planner.passes.finish();
        for group in &mut groups {
            group.estimate_capacities(&effect, &emitters);
        }
        Some(Program { effect: Arc::new(effect), emitters, groups, features, carried, scene_passes, passes })
    }

    /// The `glsl` files are checked again only if one has changed.
    fn library(&mut self, paths: &[AssetPath], files: &Files, errors: &mut Vec<Diagnostic>) -> Option<Arc<Library>> {
        if !self.library.as_ref().is_some_and(|library| library.is_current(files, paths)) {
            self.library = Some(Arc::new(Library::new(files, paths).map_err(|found| errors.extend(found)).ok()?));
        }
        self.library.clone()
    }
}

/// Gives the value, or keeps the error so that the compile can go on to find the others.
fn noted<T>(result: Result<T, Diagnostic>, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    result.map_err(|error| diagnostics.push(error)).ok()
}

/// Errors first, each once: a snippet is linked into every shader of its emitter.
fn in_reading_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by_cached_key(|diagnostic| {
        let place = diagnostic.span.as_ref().map(|span| (span.source.path.clone(), span.range.start));
        (diagnostic.severity, place, diagnostic.message.clone())
    });
    diagnostics.dedup();
    let kinds = diagnostics.chunk_by(|a, b| a.severity == b.severity);
    kinds.flat_map(|kind| kind.iter().take(limits::DIAGNOSTICS)).cloned().collect()
}
