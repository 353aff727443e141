//! In a page: links, downloads, the user's own files, and earlier work.

use std::path::PathBuf;

use egui::{Button, RichText, Ui};

use crate::app::commands::Command;
use crate::app::look::card;
use crate::app::page::Request;
use crate::app::session::Session;
use crate::files::{self, embedded};

pub const TITLE: &str = "Files and sharing";
/// Of a folder's files.
const MOST_LISTED: usize = 200;

fn small(ui: &mut Ui, caption: &str) -> bool {
    ui.button(RichText::new(caption).small()).clicked()
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let Session { page: Some(page), document, commands, .. } = session else { return };
    let mut requests = Vec::new();
    card::body(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            requests.extend(ui.button("Copy link").clicked().then_some(Request::Link));
            requests.extend(ui.button("Save as page").clicked().then_some(Request::SavePage));
            commands.0.extend(ui.button("Save as zip").clicked().then_some(Command::HandIn));
        });
        card::remark(ui, "Each holds the script as it is typed, with its files. A page plays with no network.");

        card::section(ui, "Files");
        let built_in = document.files.iter().filter(|path| embedded::contains(path));
        let listed: Vec<PathBuf> = built_in.chain(&page.files).take(MOST_LISTED).cloned().collect();
        for path in listed {
            let name = path.strip_prefix("embedded:/scripts").unwrap_or(&path).display().to_string();
            let mut downloads = false;
            let file = |ui: &mut Ui| {
                let button = Button::selectable(path == document.path(), name).truncate();
                if ui.add_enabled(files::ending(&path) == "rhai", button).clicked() {
                    document.open(path.clone());
                }
            };
            card::ends(ui, file, |ui| downloads = small(ui, "Download"));
            requests.extend(downloads.then_some(Request::Download(path)));
        }
        ui.horizontal_wrapped(|ui| {
            requests.extend(ui.button("Open files…").clicked().then_some(Request::PickFiles));
            requests.extend(ui.button("Open a folder…").clicked().then_some(Request::PickFolder));
            commands.0.extend(ui.button("Save a copy").clicked().then_some(Command::Ask(super::Errand::SaveAs)));
        });
        let watching = if page.can_watch { " A save in another editor then shows here at once." } else { "" };
        card::remark(ui, format!("Or drop scripts, pictures and meshes on the page.{watching}"));

        card::section(ui, "Earlier work");
        for work in &page.earlier {
            let (mut opens, mut deletes) = (false, false);
            let name = |ui: &mut Ui| opens = ui.add(Button::selectable(false, &work.name).truncate()).clicked();
            ui.push_id(&work.id, |ui| {
                card::ends(ui, name, |ui| {
                    deletes = small(ui, "Delete");
                    card::remark(ui, &work.date);
                });
            });
            requests.extend(opens.then(|| Request::OpenWork(work.id.clone())));
            requests.extend(deletes.then(|| Request::DeleteWork(work.id.clone())));
        }
        card::remark(ui, "All that you type is kept in this browser, until its site data is cleared.");
    });
    page.requests.extend(requests);
}
