//! A second window for the class. It shows the scene, and its notes if asked, and never an error.
//!
//! The scene is drawn once, at this window's size. The first window shows the same picture, scaled to fit.

use egui::{Color32, Context, Pos2, RawInput, Rect, UiBuilder, Vec2, pos2};

use super::App;
use super::look::theme::{self, palette};
use super::painter::{Painter, SCENE};
use super::panels::title_and_notes;
use crate::effect::Prop;
use crate::stage::Screen;

/// The window's height in points, whatever its pixels, so that text grows with the screen.
const HEIGHT: f32 = 520.0;
const NOTES_WIDTH: f32 = 280.0;

#[derive(Default)]
pub struct Projecting {
    pub is_open: bool,
    pub shows_notes: bool,
    /// The pixels of its picture, once it has been drawn.
    pub size: Option<[u32; 2]>,
}

pub struct Projector {
    context: Context,
    screen: Screen,
    painter: Painter,
}

pub fn paint_scene(ui: &egui::Ui, rect: Rect) {
    ui.painter().image(SCENE, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
}

impl Projector {
    pub fn new(screen: Screen) -> Self {
        let context = Context::default();
        theme::install(&context);
        Self { context, painter: Painter::new(&screen.gpu), screen }
    }

    /// Shows the last finished picture in a window of so many pixels.
    pub fn frame(&mut self, app: &mut App, picture: &wgpu::Texture, size: [u32; 2]) {
        let scale = (size[1] as f32 / HEIGHT).max(0.2);
        let window = Rect::from_min_size(Pos2::ZERO, Vec2::from(size.map(|side| side as f32)) / scale);
        let max_texture_side = Some(self.screen.gpu.device().limits().max_texture_dimension_2d as usize);
        let mut input = RawInput { screen_rect: Some(window), max_texture_side, ..Default::default() };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        self.context.set_theme(app.context.theme());
        let (effect, projecting) = (app.session.stage.effect(), &mut app.session.projector);
        let has_notes = projecting.shows_notes && effect.scene.has(Prop::Note);
        let width = if has_notes { NOTES_WIDTH.min(window.width() / 2.0) } else { 0.0 };
        let (scene, notes) = window.split_left_right_at_x(window.right() - width);
        let wanted = Some([(scene.width() * scale).round().max(1.0) as u32, size[1].max(1)]);
        if std::mem::replace(&mut projecting.size, wanted) != wanted {
            app.context.request_repaint();
        }
        let mut output = self.context.run_ui(input, |ui| {
            paint_scene(ui, scene);
            if has_notes {
                ui.painter().rect_filled(notes, 0, palette(ui).panel);
                title_and_notes(&mut ui.new_child(UiBuilder::new().max_rect(notes.shrink(16.0))), &effect);
            }
        });
        self.painter.bind(SCENE, picture);
        let meshes = self.painter.prepare(&self.context, &mut output);
        output.textures_delta.clear();
        self.screen.present(size, |encoder, target| self.painter.paint(encoder, &meshes, target));
    }
}
