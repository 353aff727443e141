//! A compiled script: its effect, and everything that the GPU needs to play it.

use std::sync::Arc;

use glam::Vec3;

use super::SimulationGroup;
use super::passes::{ListedPass, OutputPasses, PassList, ScenePasses, SimulationPasses, Validated};
use crate::assets::{Mesh, Texture};
use crate::diagnostic::Span;
use crate::effect::{Effect, Word};
use crate::passes::AnyPass;
use crate::shader::birth_values::BirthValue;
use crate::shader::data::Data;
use crate::shader::rows::{RecordLayout, SpriteLayout};
use crate::shader::scene::SceneFeatures;
use crate::shader::simulation::StepRules;

/// A compiled script, which any number of players can play.
pub struct Program {
    /// What the script declared.
    #[doc(hidden)]
    pub effect: Arc<Effect>,
    /// One for each of the effect's emitters.
    pub(crate) emitters: Vec<EmitterPlan>,
    pub(crate) groups: Vec<SimulationGroup>,
    pub(crate) features: SceneFeatures,
    /// The attributes that events carry, in the order of their rows.
    pub(crate) carried: Vec<String>,
    pub(crate) scene_passes: ScenePasses,
    /// Every pass that the plans hold, once.
    pub(crate) passes: Vec<ListedPass>,
}

pub struct EmitterPlan {
    pub record: RecordLayout,
    pub birth_values: Vec<BirthValue>,
    pub simulation: Option<SimulationPlan>,
    pub outputs: Vec<OutputPlan>,
    pub model: Option<Arc<Mesh>>,
    /// Boxes in its frame around the places where particles start, the middles of what it draws, and all of that.
    pub birth_region: Option<[Vec3; 2]>,
    pub centres: Option<[Vec3; 2]>,
    pub bounds: Option<[Vec3; 2]>,
    /// Its first snippet that has a loop.
    pub loop_span: Option<Span>,
}

pub struct SimulationPlan {
    pub passes: SimulationPasses,
    pub data: Data,
    /// The pictures that its snippets sample.
    pub images: Vec<Arc<Texture>>,
    pub rules: StepRules,
}

pub struct OutputPlan {
    pub passes: OutputPasses,
    pub data: Data,
    pub sprite: SpriteLayout,
    /// Whether it has the same sprite at any time.
    pub timeless: bool,
    pub texture: Option<Arc<Texture>>,
    /// The pictures that its snippets sample.
    pub images: Vec<Arc<Texture>>,
    pub mesh: Option<Arc<Mesh>>,
}

impl Program {
    /// A program that shows nothing, to play until a script has compiled.
    pub fn empty() -> Arc<Self> {
        let effect = Arc::new(Effect::default());
        let features = SceneFeatures::of(&effect);
        let mut validated = Validated::default();
        let mut list = PassList::new(features, &mut validated);
        let scene_passes = list.scene(&effect.scene);
        let passes = list.finish();
        let (emitters, groups, carried) = (Vec::new(), Vec::new(), Vec::new());
        Arc::new(Self { effect, emitters, groups, features, carried, scene_passes, passes })
    }

    /// The number by which a player knows the emitter of this name. Emitters count from 0, in the script's order.
    pub fn emitter(&self, name: &str) -> Option<usize> {
        self.effect.emitters.iter().position(|emitter| emitter.name.name == name)
    }

    /// An emitter's main passes, each with a title.
    pub(crate) fn main_passes(&self, emitter: usize) -> Vec<(String, &AnyPass)> {
        let plan = &self.emitters[emitter];
        let mut passes: Vec<(String, &AnyPass)> = Vec::new();
        if let Some(simulation) = &plan.simulation {
            passes.push(("step".into(), &simulation.passes.step));
        }
        for (plan, output) in plan.outputs.iter().zip(&self.effect.emitters[emitter].outputs) {
            passes.push((format!("{} look", output.kind.word()), &plan.passes.look));
            passes.push((format!("{} draw", output.kind.word()), &plan.passes.shaded));
        }
        passes
    }

    /// A box in the emitter's frame around all that it draws, if one is given or can be worked out.
    pub fn bounds(&self, emitter: usize) -> Option<[Vec3; 2]> {
        self.emitters[emitter].bounds
    }

    /// A box in the emitter's frame around the places where particles start.
    pub fn birth_region(&self, emitter: usize) -> Option<[Vec3; 2]> {
        self.emitters[emitter].birth_region
    }

    /// The group of a simulated emitter, and its number among the members.
    pub(crate) fn group_of(&self, emitter: usize) -> Option<(usize, usize)> {
        self.groups.iter().enumerate().find_map(|(number, group)| Some((number, group.member_of(emitter)?)))
    }
}
