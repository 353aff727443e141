//! A compiled script: its effect, and everything that the GPU needs to play it.

use std::sync::Arc;

use glam::Vec3;

use super::Family;
use crate::assets::{Mesh, Texture};
use crate::effect::{Effect, Word};
use crate::shader::output::{OutputShaders, Scenery};
use crate::shader::rows::RecordLayout;
use crate::shader::simulation::SimulationShader;

#[derive(Default)]
pub struct Program {
    pub effect: Arc<Effect>,
    /// One for each of the effect's emitters.
    pub emitters: Vec<EmitterPlan>,
    pub families: Vec<Family>,
    pub scenery: Scenery,
    /// The attributes that events carry, in the order of their rows.
    pub carried: Vec<String>,
}

pub struct EmitterPlan {
    pub record: RecordLayout,
    pub simulation: Option<SimulationShader>,
    pub outputs: Vec<OutputPlan>,
    pub model: Option<Arc<Mesh>>,
    pub birth_region: Option<[Vec3; 2]>,
    pub bounds: Option<[Vec3; 2]>,
}

pub struct OutputPlan {
    pub shaders: OutputShaders,
    pub texture: Option<Arc<Texture>>,
    /// The pictures that its snippets sample.
    pub images: Vec<Arc<Texture>>,
    pub mesh: Option<Arc<Mesh>>,
}

impl Program {
    /// A program that shows nothing, for a window whose script has not compiled yet.
    pub fn empty() -> Arc<Self> {
        Arc::default()
    }

    /// An emitter's shaders, each with a title.
    pub fn wgsl(&self, emitter: usize) -> Vec<(String, Arc<str>)> {
        let plan = &self.emitters[emitter];
        let step = plan.simulation.iter().map(|simulation| ("step".to_owned(), simulation.shader.text.clone()));
        let outputs = plan.outputs.iter().zip(&self.effect.emitters[emitter].outputs).flat_map(|(plan, output)| {
            [("look", &plan.shaders.look), ("draw", &plan.shaders.draw)]
                .map(|(stage, shader)| (format!("{} {stage}", output.kind.word()), shader.text.clone()))
        });
        step.chain(outputs).collect()
    }

    /// A box in the emitter's frame around all that it draws, if one is given or can be worked out.
    pub fn bounds(&self, emitter: usize) -> Option<[Vec3; 2]> {
        self.emitters[emitter].bounds
    }

    /// A box in the emitter's frame around the places where particles start.
    pub fn birth_region(&self, emitter: usize) -> Option<[Vec3; 2]> {
        self.emitters[emitter].birth_region
    }
}
