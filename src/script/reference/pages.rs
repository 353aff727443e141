//! The reference as a page of the manual, and as definitions for editors.

use std::collections::BTreeSet;

use super::{Entry, GROUPS, entries};
use crate::effect::grammar::listed;
use crate::effect::{BuiltinTexture, OutputKind, Word};
use crate::script::calls::CONSTRUCTORS;

const OPENING: &str = include_str!("opening.md");

/// The text of `docs/reference.md`.
pub fn markdown() -> String {
    let entries = entries();
    let textures = listed(BuiltinTexture::ALL.iter().map(|texture| texture.word()), "and");
    let mut page = OPENING.replace("\r\n", "\n").replace("{textures}", &textures);
    for group in GROUPS {
        page += &format!("\n## {group}\n");
        let (properties, others): (Vec<_>, Vec<_>) =
            entries.iter().filter(|it| it.group == group).partition(|it| it.row.is_some());
        if !properties.is_empty() {
            let on: Vec<_> =
                properties.iter().flat_map(|entry| &entry.on).copied().collect::<BTreeSet<_>>().into_iter().collect();
            page += &format!("\nOn {}.\n", listed(on.iter().copied(), "and"));
            page += &table(
                ["Setter", "Takes", "Default", "Meaning"],
                properties.iter().map(|entry| property(entry, on.len())),
            );
        }
        if !others.is_empty() {
            page += &table(["Name", "Meaning"], merged(&others).into_iter());
        }
    }
    page
}

fn table<const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "));
    format!("\n| {} |\n{}|\n{}", heads.join(" | "), "|---".repeat(N), rows.map(line).collect::<String>())
}

fn property(entry: &Entry, takers_in_group: usize) -> [String; 4] {
    let mut help = entry.help.to_owned();
    if let Some(row) = entry.row.filter(|row| row.outputs.len() < OutputKind::ALL.len()) {
        help += &format!(" Outputs: {}.", row.outputs.iter().map(|kind| kind.word()).collect::<Vec<_>>().join(", "));
    }
    if entry.on.len() < takers_in_group {
        help += &format!(" On {}.", listed(entry.on.iter().copied(), "and"));
    }
    let default = if entry.default.is_empty() { String::new() } else { format!("`{}`", entry.default) };
    [format!("`{}`", entry.name), entry.takes.clone(), default, help]
}

/// One row for each run of entries that have the same help.
fn merged(entries: &[&Entry]) -> Vec<[String; 2]> {
    let row = |run: &[&Entry]| {
        let names: Vec<_> = run.iter().map(|entry| format!("`{}`", entry.signature)).collect();
        let on = if run[0].on.is_empty() {
            String::new()
        } else {
            format!(" On {}.", listed(run[0].on.iter().copied(), "and"))
        };
        [names.join(", "), format!("{}{on}", run[0].help)]
    };
    entries.chunk_by(|a, b| a.help == b.help).map(row).collect()
}

/// The text of `editors/sparkloom.d.rhai`, from which Rhai's language server completes names.
pub fn definitions() -> String {
    let mut text = String::from(
        "/// Sparkloom's functions. This file is generated from the tables that bind them.\nmodule static;\n",
    );
    for entry in entries().iter().filter(|entry| entry.group != "Snippet names") {
        let Some((_, parameters)) = entry.signature.trim_end_matches(')').split_once('(') else {
            text += &format!("\n/// {}\nconst {}: float;\n", entry.help, entry.name);
            continue;
        };
        let takes = if entry.takes.is_empty() { String::new() } else { format!("///\n/// Takes: {}.\n", entry.takes) };
        let gives = match CONSTRUCTORS.iter().find(|it| it.name == entry.name) {
            _ if !entry.on.is_empty() => "Handle",
            Some(constructor) if !constructor.kinds.is_empty() => "Handle",
            _ => "?",
        };
        let mut typed: Vec<_> = entry.on.first().map(|_| "handle: Handle".to_owned()).into_iter().collect();
        typed.extend(parameters.split_terminator(", ").map(|name| format!("{}: ?", name.trim_end_matches('?'))));
        for count in typed.len() - parameters.matches('?').count()..=typed.len() {
            text +=
                &format!("\n/// {}\n{takes}fn {}({}) -> {gives};\n", entry.help, entry.name, typed[..count].join(", "));
        }
    }
    text
}
