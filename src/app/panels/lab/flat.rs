//! A ribbon laid flat, with its texture.

use egui::epaint::Vertex;
use egui::{Mesh, Sense, TextureId, Ui, pos2, vec2};

use crate::app::look::theme::{DARK, tint};
use crate::app::session::Session;
use crate::app::thumbnails::Request;
use crate::effect::{Output, Prop, TextureSource, Word};
use crate::player::Sample;

const HEIGHT: f32 = 52.0;

/// The texture as it lies along a whole ribbon. Built-in textures exist only as shader code, so a script draws it.
#[derive(Default)]
pub struct Flat {
    request: Option<Request>,
}

impl Flat {
    pub fn texture(&mut self, ui: &Ui, output: &Output, session: &mut Session) -> Option<TextureId> {
        let name = match output.texture()? {
            TextureSource::Builtin(texture) => texture.word().into(),
            TextureSource::File(file) => file.path.to_string_lossy().replace('\\', "/").replace('"', "\\\""),
            TextureSource::Lettering(_) => return None,
        };
        let repeats = output.props.number(Prop::RibbonUvMultiplier);
        let text = format!(
            r#"camera().position([0, 0, 5]).look_at([0, 0, 0]).orthographic(1);
            ribbon("flat").ribbon_path("=vec3(p * 8. - 4., 0, 0)").ribbon_width(1).texture("{name}").ribbon_uv_multiplier({repeats:?});"#
        );
        let request = Request { path: "flat ribbon.rhai".into(), text: Some(text), size: [512, 64], transparent: true };
        if let Some(old) = self.request.replace(request.clone()).filter(|old| *old != request) {
            session.thumbnails.forget(&old);
        }
        session.thumbnails.get(ui.ctx(), &session.stage.gpu, request).map(|thumbnail| thumbnail.texture.id())
    }
}

/// Paints the ribbon from head to tail, so that a width of `widest` fills its strip.
pub fn show(ui: &mut Ui, samples: &[Sample], widest: f32, texture: Option<TextureId>) {
    let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    ui.painter().rect_filled(strip, 7, DARK.well);
    let strip = strip.shrink2(vec2(10.0, 6.0));
    let mut mesh = Mesh::with_texture(texture.unwrap_or_default());
    let mut edges = [Vec::new(), Vec::new()];
    for sample in samples {
        let half = if sample.size.is_finite() { sample.size.max(0.0) / widest / 2.0 } else { 0.0 };
        let first = mesh.vertices.len() as u32;
        for (v, edge) in [0.0, 1.0].into_iter().zip(&mut edges) {
            let pos = strip.lerp_inside([sample.p, 0.5 + (v * 2.0 - 1.0) * half]);
            let uv = texture.map_or(egui::epaint::WHITE_UV, |_| pos2(sample.p, v));
            mesh.vertices.push(Vertex { pos, uv, color: tint(sample.color) });
            edge.push(pos);
        }
        if first > 0 {
            mesh.indices.extend([first - 2, first - 1, first, first - 1, first + 1, first]);
        }
    }
    ui.painter().add(mesh);
    for edge in edges {
        ui.painter().line(edge, egui::Stroke::new(1.0, DARK.weak));
    }
}
