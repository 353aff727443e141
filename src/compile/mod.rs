//! Files in; a program or diagnostics out. There is no GPU, window or clock here.

mod axes;
mod bounds;
mod family;
mod program;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use family::{Family, Replay, Room};
pub use program::{EmitterPlan, OutputPlan, Program};

use crate::assets::{Assets, Cut};
use crate::diagnostic::Diagnostic;
use crate::effect::{Effect, MeshSource, Output, Prop, Role, TextureSource};
use crate::files::Files;
use crate::shader::Workshop;
use crate::shader::output::{OutputShaders, Scenery, weighs_by_alpha};
use crate::shader::rows::RecordLayout;
use crate::shader::snippet::{Library, Translator};
use crate::shader::template::Shaders;
use crate::{limits, script};

/// Holds what one compile can save the next: assets, translated snippets and shaders.
#[derive(Default)]
pub struct Compiler {
    assets: Assets,
    translator: Translator,
    shaders: Shaders,
}

pub struct Compiled {
    /// Absent if there is an error.
    pub program: Option<Arc<Program>>,
    pub diagnostics: Vec<Diagnostic>,
    pub printed: Vec<String>,
}

impl Compiler {
    pub fn compile(&mut self, files: &Files, path: &Path, cancel: &Arc<AtomicBool>) -> Compiled {
        let script::Ran { effect, mut diagnostics, printed, .. } = script::run(files, path, cancel);
        let program = effect.and_then(|effect| self.build(effect, files, cancel, &mut diagnostics));
        let program = program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
        if program.is_some() {
            self.assets.sweep();
            self.translator.sweep();
            self.shaders.sweep();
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
        let read = |file: &crate::effect::AssetPath| files.text(&file.path).map_err(|fault| fault.at(&file.span));
        let sources: Vec<_> = effect.glsl.iter().filter_map(|file| noted(read(file), diagnostics)).collect();
        // Without its library, every snippet that calls it would seem to be at fault too.
        let library = Library::new(&sources).map_err(|faults| diagnostics.extend(faults)).ok()?;
        if sources.len() < effect.glsl.len() {
            return None;
        }
        let scenery = Scenery::of(&effect);
        let mut families = family::find(&effect);
        let Self { assets, translator, shaders } = self;
        let (attributes, carried) = Default::default();
        let mut shop =
            Workshop { effect: &effect, library: &library, translator, shaders, diagnostics, attributes, carried };
        shop.find_fields();
        let mut loader = Loader { assets, files, scenery };
        let mut plan = |index| {
            let dt = families.iter().find(|family| family.members.contains(&index)).map(Family::dt);
            (!cancel.load(Ordering::Relaxed)).then(|| plan_emitter(&mut shop, &mut loader, index, dt))?
        };
        let plans: Vec<_> = (0..effect.emitters.len()).map(&mut plan).collect();
        for (_, image) in &effect.images {
            noted(loader.assets.picture(files, image, loader.whole()), shop.diagnostics);
        }
        let emitters: Vec<EmitterPlan> = plans.into_iter().collect::<Option<_>>()?;
        let carried = shop.carried.iter().map(|field| field.name.clone()).collect();
        for family in &mut families {
            family.foresee(&effect, &emitters);
        }
        Some(Program { effect: Arc::new(effect), emitters, families, scenery, carried })
    }
}

/// Gives the value, or keeps the fault so that the compile can go on to find the others.
fn noted<T>(result: Result<T, Diagnostic>, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    result.map_err(|fault| diagnostics.push(fault)).ok()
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

/// `dt` is its family's step, if it is simulated.
fn plan_emitter(shop: &mut Workshop, loader: &mut Loader, index: usize, dt: Option<f64>) -> Option<EmitterPlan> {
    let effect = shop.effect;
    let emitter = &effect.emitters[index];
    let record = RecordLayout::new(effect, emitter, shop.carried.len());
    let at = |fault: Diagnostic| fault.at(&emitter.name.span);
    let mut plan_output = |output| {
        let shaders = noted(shop.output(index, output, &record, &loader.scenery).map_err(at), shop.diagnostics)?;
        loader.output(emitter.role, output, shaders, shop.diagnostics)
    };
    let outputs: Vec<_> = emitter.outputs.iter().map(&mut plan_output).collect();
    let simulation = match dt {
        Some(dt) => Some(noted(shop.simulation(index, &record, dt).map_err(at), shop.diagnostics)?),
        None => None,
    };
    let model = match emitter.props.name(Prop::Model).and_then(|name| effect.mesh(&name.name)) {
        Some(mesh) => Some(noted(loader.mesh(&mesh.outputs[0].mesh()?), shop.diagnostics)?),
        None => None,
    };
    let outputs: Vec<OutputPlan> = outputs.into_iter().collect::<Option<_>>()?;
    let birth_region = bounds::of_births(effect, emitter, model.as_deref());
    let bounds = bounds::of_all(effect, emitter, model.as_deref(), &outputs);
    Some(EmitterPlan { record, simulation, outputs, model, birth_region, bounds })
}

struct Loader<'a> {
    assets: &'a mut Assets,
    files: &'a Files,
    scenery: Scenery,
}

impl Loader<'_> {
    fn whole(&self) -> Cut {
        Cut { cells: [1, 1], premultiply: true, srgb_blending: self.scenery.srgb_blending }
    }

    fn mesh(&mut self, source: &MeshSource) -> Result<Arc<crate::assets::Mesh>, Diagnostic> {
        self.assets.mesh(self.files, source)
    }

    fn output(
        &mut self,
        role: Role,
        output: &Output,
        shaders: OutputShaders,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<OutputPlan> {
        let whole = self.whole();
        let cut = Cut { cells: output.cells(), premultiply: weighs_by_alpha(output.blending()), ..whole };
        let texture = match output.texture() {
            Some(TextureSource::File(file)) => Some(self.assets.picture(self.files, file, cut)),
            Some(TextureSource::Lettering(text)) => Some(Ok(self.assets.lettering(text))),
            Some(TextureSource::Builtin(_)) | None => None,
        };
        let texture = noted(texture.transpose(), diagnostics);
        let mesh = output.mesh().map(|source| match source {
            // A lone mesh can afford far more vertices than one that is drawn for each particle.
            MeshSource::Builtin(shape) if output.props.has(Prop::Displace) => {
                Ok(self.assets.shape(shape, if role.is_fixture() { 96 } else { 12 }))
            }
            source => self.mesh(&source),
        });
        let mesh = noted(mesh.transpose(), diagnostics);
        let images = shaders.images.iter().map(|file| self.assets.picture(self.files, file, whole)).collect();
        let images = noted(images, diagnostics);
        Some(OutputPlan { shaders, texture: texture?, images: images?, mesh: mesh? })
    }
}
