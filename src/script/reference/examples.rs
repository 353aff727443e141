//! A short script for each entry of the reference.

use super::Entry;
use crate::effect::{Owner, Prop};

/// Each line is a section's heading, or a name and its example. `examples.txt` says how they are completed.
const EXAMPLES: &str = include_str!("examples.txt");

/// What an example needs, by the word with which it names that.
const DECLARATIONS: [(&str, &str); 5] = [
    ("hand", "node(\"hand\").position(|t| [cos(t), 2, sin(t)]);"),
    ("floor", "mesh(\"floor\", \"plane\").scale(10);"),
    ("ball", "mesh(\"ball\", \"sphere\");"),
    ("launch", "send(\"launch\").every(2);"),
    ("map", "image(\"map\", \"map.png\");"),
];

fn find(section: &str, name: &str) -> Option<&'static str> {
    let lines = EXAMPLES.lines().skip_while(|line| line.strip_prefix("# ") != Some(section)).skip(1);
    lines.take_while(|line| !line.starts_with('#')).find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

impl Entry {
    /// A whole script. It is empty only if `examples.txt` lacks one, which a test forbids.
    pub fn example(&self) -> String {
        let handle = match self.row {
            Some(row) if row.owner == Owner::Node => "node",
            Some(row) if (Prop::RibbonWidth..=Prop::RibbonOffset).contains(&row.prop) => "ribbon",
            _ => self.on.first().copied().unwrap_or(self.group),
        };
        let Some(given) = find(handle, self.name) else { return String::new() };
        let statement = match handle {
            _ if given.ends_with(';') => given.into(),
            "Functions" => format!("print({given});"),
            "Forces" => format!("emitter(\"a\").force({given});"),
            "Snippet names" => format!("emitter(\"a\").{given};"),
            "camera" | "scene" => format!("{handle}().{given};"),
            _ => format!("{handle}(\"a\").{given};"),
        };
        let is_needed = |(word, declaration): &&(&str, &str)| {
            let is_named = ['"', '\''].iter().any(|quote| statement.contains(&format!("{quote}{word}{quote}")));
            let declares = declaration.split([',', ')']).next().is_some_and(|start| statement.starts_with(start));
            is_named && !declares
        };
        let needed = DECLARATIONS.iter().filter(is_needed).map(|(_, declaration)| *declaration);
        needed.chain([statement.as_str()]).collect::<Vec<_>>().join("\n")
    }
}
