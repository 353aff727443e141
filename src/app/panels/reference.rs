//! Every name of the script language, with a search.

use egui::{RichText, TextEdit, TextStyle, Ui};

use crate::app::look::theme::palette;
use crate::app::look::{card, highlight};
use crate::diagnostic::nearest;
use crate::script::reference::{Entry, GROUPS, entries};

#[derive(Default)]
pub struct Reference {
    pub wants_focus: bool,
    search: String,
    entries: Vec<Entry>,
}

impl Reference {
    pub fn show(&mut self, ui: &mut Ui) {
        if self.entries.is_empty() {
            self.entries = entries();
        }
        let field = TextEdit::singleline(&mut self.search).hint_text("Search names and help").margin(7);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            field.request_focus();
        }
        card::body(ui, |ui| {
            if self.search.trim().is_empty() {
                for group in GROUPS {
                    let members = self.entries.iter().filter(|entry| entry.group == group);
                    ui.collapsing(group, |ui| members.for_each(|entry| describe(ui, entry)));
                }
                return;
            }
            let found = self.found();
            if found.is_empty() {
                ui.weak("Nothing has that in its name or its help.");
            }
            found.into_iter().for_each(|entry| describe(ui, entry));
        });
    }

    /// Names that match come first, then help that holds every word.
    fn found(&self) -> Vec<&Entry> {
        let search = self.search.to_lowercase();
        let plain = |name: &str| name.to_lowercase().replace(['_', ' '], "");
        let (wanted, slip) = (plain(&search), nearest(search.trim(), self.entries.iter().map(|entry| entry.name)));
        let rank = |entry: &Entry| {
            let (name, all) =
                (plain(entry.name), format!("{} {} {}", entry.signature, entry.takes, entry.help).to_lowercase());
            let has_words = search.split_whitespace().all(|word| all.contains(word));
            let ways = [
                name == wanted,
                name.starts_with(&wanted),
                name.contains(&wanted),
                has_words,
                slip == Some(entry.name),
            ];
            ways.iter().position(|matches| *matches)
        };
        let mut found: Vec<_> = self.entries.iter().filter_map(|entry| Some((rank(entry)?, entry))).collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, entry)| entry).collect()
    }
}

fn describe(ui: &mut Ui, entry: &Entry) {
    let palette = palette(ui);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add(
            egui::Label::new(RichText::new(&entry.signature).monospace().size(14.0).color(palette.accent))
                .selectable(true),
        );
        ui.label(highlight::prose(ui, entry.help, TextStyle::Button, palette.text));

        let facts = [("Takes", entry.takes.as_str()), ("Default", &entry.default), ("On", &entry.on.join(", "))];
        let facts: Vec<_> =
            facts.iter().filter(|(_, fact)| !fact.is_empty()).map(|(name, fact)| format!("{name}: {fact}.")).collect();
        if !facts.is_empty() {
            ui.label(highlight::prose(ui, &facts.join("  "), TextStyle::Small, palette.weak));
        }
        ui.add(egui::Label::new(highlight::script(ui, &entry.example(), &[])).selectable(true));
    });
    ui.add_space(5.0);
}
