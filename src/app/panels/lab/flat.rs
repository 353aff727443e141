//! A ribbon laid flat, with its texture and its `shade`.

use egui::epaint::Vertex;
use egui::{Color32, ColorImage, Mesh, Sense, TextureHandle, TextureId, Ui, pos2, vec2};
use image::RgbaImage;

use crate::app::latest::Latest;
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
    /// By the output and the moment.
    unrolled: Latest<Asked, RgbaImage>,
    shaded: Option<(Asked, TextureHandle)>,
}

type Asked = ([usize; 2], (u64, f64));

#[derive(Clone, Copy)]
pub enum Look {
    Plain,
    /// It is tinted by the ribbon's colour.
    Texture(TextureId),
    /// It has that colour already, and runs from the tail.
    Shaded(TextureId),
}

impl Flat {
    pub fn look(&mut self, ui: &Ui, id: [usize; 2], output: &Output, session: &mut Session) -> Look {
        if !output.props.has(Prop::Shade) {
            return self.texture(ui, output, session).map_or(Look::Plain, Look::Texture);
        }
        let stage = &mut session.stage;
        let (asked, shot) = ((id, stage.moment()), stage.clean_shot([512, 64]));
        let answer = self.unrolled.get(ui.ctx(), asked, || stage.player.ask_unrolled(id[0], id[1], &shot, 1));
        let is_new = |(asked, picture): &&(Asked, RgbaImage)| {
            !picture.is_empty() && self.shaded.as_ref().is_none_or(|(shown, _)| shown != asked)
        };
        if let Some((asked, picture)) = answer.filter(is_new) {
            let image = ColorImage::from_rgba_unmultiplied(
                [picture.width(), picture.height()].map(|side| side as usize),
                picture,
            );
            self.shaded = Some((*asked, ui.ctx().load_texture("shade", image, Default::default())));
        }
        self.shaded
            .as_ref()
            .filter(|((shown, _), _)| *shown == id)
            .map_or(Look::Plain, |(_, texture)| Look::Shaded(texture.id()))
    }

    fn texture(&mut self, ui: &Ui, output: &Output, session: &mut Session) -> Option<TextureId> {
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
pub fn show(ui: &mut Ui, samples: &[Sample], widest: f32, look: Look) {
    let (strip, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    ui.painter().rect_filled(strip, 7, DARK.well);
    let strip = strip.shrink2(vec2(10.0, 6.0));
    let mut mesh =
        if let Look::Texture(id) | Look::Shaded(id) = look { Mesh::with_texture(id) } else { Mesh::default() };
    let mut edges = [Vec::new(), Vec::new()];
    for sample in samples {
        let half = if sample.size.is_finite() { sample.size.max(0.0) / widest / 2.0 } else { 0.0 };
        let first = mesh.vertices.len() as u32;
        for (v, edge) in [0.0, 1.0].into_iter().zip(&mut edges) {
            let pos = strip.lerp_inside([sample.p, 0.5 + (v * 2.0 - 1.0) * half]);
            let (uv, color) = match look {
                Look::Plain => (egui::epaint::WHITE_UV, tint(sample.color)),
                Look::Texture(_) => (pos2(sample.p, v), tint(sample.color)),
                Look::Shaded(_) => (pos2(1.0 - sample.p, v), Color32::WHITE),
            };
            mesh.vertices.push(Vertex { pos, uv, color });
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
