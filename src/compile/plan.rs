//! Makes each emitter's plan: links its shaders, lists its passes and loads its assets.

use std::sync::Arc;

use super::passes::PassList;
use super::program::{EmitterPlan, OutputPlan, SimulationPlan};
use super::{bounds, noted};
use crate::assets::{Assets, Cut, Mesh, Texture};
use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, MeshSource, Output, Prop, TextureSource};
use crate::files::Files;
use crate::shader::output::{LinkedOutput, premultiplies};
use crate::shader::rows::RecordLayout;
use crate::shader::scene::SceneFeatures;
use crate::shader::{LinkContext, SampledImage};

pub struct Planner<'a> {
    pub link: LinkContext<'a>,
    pub passes: PassList<'a>,
    pub assets: &'a mut Assets,
    pub files: &'a Files,
    pub features: SceneFeatures,
    pub is_embedded: bool,
}

impl Planner<'_> {
    /// `dt` is its group's step, if it is simulated. Errors go into the diagnostics.
    pub fn emitter(&mut self, index: usize, dt: Option<f64>) -> Option<EmitterPlan> {
        let effect = self.link.effect;
        let emitter = &effect.emitters[index];
        self.link.find_birth_values(index);
        let birth_values = self.link.birth_values.clone();
        let carried: Vec<&str> = self.link.carried.iter().map(|field| &*field.name).collect();
        let record = RecordLayout::new(effect, emitter, &carried, &birth_values);
        let outputs: Vec<_> = emitter.outputs.iter().map(|output| self.output(index, output, &record)).collect();
        let simulation = match dt {
            Some(dt) => Some(self.simulation(index, &record, dt)?),
            None => None,
        };
        let model = match emitter.props.name(Prop::Model).and_then(|name| effect.mesh(&name.name)) {
            Some(mesh) => Some(noted(self.assets.mesh(self.files, &mesh.outputs[0].mesh()?), self.link.diagnostics)?),
            None => emitter.props.path(Prop::Model).map(|path| Arc::new(Mesh::along(path))),
        };
        let outputs: Vec<OutputPlan> = outputs.into_iter().collect::<Option<_>>()?;
        let birth_region = bounds::of_births(effect, emitter, model.as_deref());
        let bounds = bounds::of_all(effect, emitter, model.as_deref(), &outputs);
        let centres = bounds::of_centres(effect, emitter, model.as_deref());
        let loop_span = self.link.loops.drain(..).min_by_key(|span| span.range.start);
        Some(EmitterPlan { record, birth_values, simulation, outputs, model, birth_region, centres, bounds, loop_span })
    }

    /// Loads every `image`, so that a bad one is reported even if nothing uses it.
    pub fn check_images(&mut self) {
        for (_, image) in &self.link.effect.images {
            if !self.assets.uses_picture(&image.path) {
                noted(self.assets.picture(self.files, image, self.whole()), self.link.diagnostics);
            }
        }
    }

    fn at_emitter<T>(&mut self, emitter: &Emitter, result: Result<T, Diagnostic>) -> Option<T> {
        noted(result.map_err(|error| error.at(&emitter.name.span)), self.link.diagnostics)
    }

    fn simulation(&mut self, index: usize, record: &RecordLayout, dt: f64) -> Option<SimulationPlan> {
        let emitter = &self.link.effect.emitters[index];
        let linked = self.link.simulation(index, record, dt, self.is_embedded);
        let linked = self.at_emitter(emitter, linked)?;
        let passes = self.passes.simulation(emitter, &linked);
        let (passes, images) = (self.at_emitter(emitter, passes)?, self.images(&linked.images)?);
        Some(SimulationPlan { passes, data: linked.data, images, rules: linked.rules })
    }

    fn images(&mut self, images: &[SampledImage]) -> Option<Vec<Arc<Texture>>> {
        let whole = self.whole();
        let load = |SampledImage { file, is_data }: &SampledImage| {
            self.assets.picture(self.files, file, Cut { srgb_blending: whole.srgb_blending || *is_data, ..whole })
        };
        noted(images.iter().map(load).collect(), self.link.diagnostics)
    }

    fn output(&mut self, index: usize, output: &Output, record: &RecordLayout) -> Option<OutputPlan> {
        let emitter = &self.link.effect.emitters[index];
        let linked = self.link.output(index, output, record, &self.features);
        let linked = self.at_emitter(emitter, linked)?;
        let passes = self.passes.output(emitter, output, &linked);
        let passes = self.at_emitter(emitter, passes)?;
        if let Some(other) = output.with_other_alpha()
            && let Ok(other_linked) = self.link.output(index, &other, record, &self.features)
        {
            self.passes.standby_output(emitter, &other, &other_linked);
        }

        let LinkedOutput { data, sprite, timeless, images, .. } = linked;
        let whole = self.whole();
        let cut = Cut { cells: output.cells(), premultiply: premultiplies(output.blending()), ..whole };
        let texture = match output.texture() {
            Some(TextureSource::File(file)) => Some(self.assets.picture(self.files, file, cut)),
            Some(TextureSource::Lettering(text)) => Some(Ok(self.assets.lettering(text))),
            Some(TextureSource::Builtin(_)) | None => None,
        };
        let texture = noted(texture.transpose(), self.link.diagnostics);
        let mesh = output.mesh().map(|source| match source {
            // A lone mesh can afford far more vertices than one that is drawn for each particle.
            MeshSource::Builtin(shape) if output.props.has(Prop::Displace) => {
                Ok(self.assets.shape(shape, if emitter.role.is_static_instance() { 96 } else { 12 }))
            }
            source => self.assets.mesh(self.files, &source),
        });
        let mesh = noted(mesh.transpose(), self.link.diagnostics);
        let images = self.images(&images);
        Some(OutputPlan { passes, data, sprite, timeless, texture: texture?, images: images?, mesh: mesh? })
    }

    /// As `sample` reads a picture: its alpha may be data, which must leave the colour alone.
    fn whole(&self) -> Cut {
        Cut { cells: [1, 1], premultiply: false, srgb_blending: self.features.srgb_blending }
    }
}
