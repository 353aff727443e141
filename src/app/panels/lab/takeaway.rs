//! Exports a ribbon's mesh or shape, or copies the shape for A-Frame.

use std::path::{Path, PathBuf};

use egui::{RichText, Ui};

use crate::app::capture::{save_new, save_text};
use crate::app::look::card;
use crate::app::session::Session;
use crate::diagnostic::Diagnostic;
use crate::export::{ribbons, shapes};
use crate::gpu::ticket::Ticket;
use crate::shader::snippet::{Language, export_function};

const KINDS: [(&str, &str); 7] = [
    ("obj", "The mesh as it is now, with texture coordinates"),
    ("glb", "The mesh as it is now, with its look"),
    ("stl", "A tube as a solid, for printing"),
    ("svg", "The outline as it is seen now"),
    ("glsl", "The shape, shade, path, colour and section as functions"),
    ("wgsl", "The shape, shade, path, colour and section as functions"),
    ("hlsl", "The shape, shade, path, colour and section as functions"),
];

pub fn show(ui: &mut Ui, emitter: usize, output: usize, session: &mut Session) {
    card::section(ui, "Export");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        for (ending, help) in KINDS {
            if ui.button(RichText::new(ending.to_uppercase()).small()).on_hover_text(help).clicked() {
                let script = session.document.path().to_owned();
                let saved = save(script, ending, emitter, output, session);
                session.errands.push(Some(saved));
            }
        }
        if ui.button(RichText::new("Copy as A-Frame").small()).clicked() {
            let copied =
                function(emitter, output, Language::AFrame, session).inspect(|text| ui.ctx().copy_text(text.clone()));
            session.report.conclude(copied.map(|text| format!("copied `{text}`")));
        }
    });
}

fn save(
    script: PathBuf,
    ending: &'static str,
    emitter: usize,
    output: usize,
    session: &mut Session,
) -> Ticket<Result<String, Diagnostic>> {
    let host = session.host.clone();
    let name = Path::new("ribbon").with_extension(ending);
    if let Some(format) = ribbons::Format::of(&name) {
        let stage = &mut session.stage;
        let mut shot = stage.clean_shot(stage.size.1);
        shot.hidden = (0..stage.effect().emitters.len()).filter(|other| *other != emitter).collect();
        let camera = stage.own_camera();
        let still = ribbons::ask(&mut stage.player, &shot, format);
        return still.map(move |still| {
            let stills = [still];
            save_new(&host, &script, ending, |path| ribbons::save(&host, path, format, &stills, &camera, &shot))
        });
    }
    let language = shapes::language_of(&name).unwrap_or(Language::Glsl);
    let (effect, files) = (session.stage.effect(), session.document.as_files());
    let functions = shapes::functions_of(&effect, &effect.emitters[emitter].outputs[output], language, &files);
    Ticket::ready(functions.unless_empty().map_err(|mut all| all.swap_remove(0)).and_then(|functions| {
        let saved = save_text(&host, &script, ending, &functions.code)?;
        Ok(functions.warnings.iter().fold(saved, |told, warning| format!("{told}; {}", warning.message)))
    }))
}

fn function(emitter: usize, output: usize, language: Language, session: &Session) -> Result<String, Diagnostic> {
    let (effect, files) = (session.stage.effect(), session.document.as_files());
    export_function(&effect, &effect.emitters[emitter].outputs[output], language, &files)
        .map_err(|mut all| all.swap_remove(0))
}
