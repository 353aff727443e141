//! The keys that do more in code than in prose.

use egui::{Event, Key, Modifiers, Ui};

use super::field::Field;

const INDENT: &str = "    ";

pub fn take_keys(ui: &Ui, field: &mut Field) {
    if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Slash)) {
        toggle_comment(field);
    }
    // Other events of the frame must keep their order, so Enter is changed where it stands.
    let line = &field.text[line_start(field, field.selection.start)..field.selection.start];
    let indent = &line[..line.len() - line.trim_start().len()];
    let deeper = if line.trim_end().ends_with(['{', '(', '[']) { INDENT } else { "" };
    let closes_block = line.trim().is_empty() && line.ends_with(INDENT) && field.selection.is_empty();
    let mut outdents = false;
    ui.input_mut(|input| {
        outdents = closes_block
            && input.events.iter().any(|event| matches!(event, Event::Text(text) if text.starts_with(['}', ')', ']'])));
        for event in &mut input.events {
            if matches!(event, Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none()) {
                *event = Event::Paste(format!("\n{indent}{deeper}"));
            }
        }
    });
    if outdents {
        field.replace(field.caret() - INDENT.len()..field.caret(), "");
    } else if ui.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::Tab)) {
        change_lines(field, |line| line.strip_prefix(INDENT).unwrap_or(line.trim_start_matches([' ', '\t'])).into());
    } else if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab)) {
        match field.selection.is_empty() {
            true => field.replace(field.selection.clone(), INDENT),
            false => change_lines(field, |line| format!("{INDENT}{line}")),
        }
    }
}

fn line_start(field: &Field, at: usize) -> usize {
    field.text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// The whole lines that the selection touches.
fn selected_lines(field: &Field) -> std::ops::Range<usize> {
    let last = field.selection.end - usize::from(field.text[field.selection.clone()].ends_with('\n'));
    line_start(field, field.selection.start)
        ..field.text[last..].find('\n').map_or(field.text.len(), |length| last + length)
}

/// Blank lines stay as they are.
fn change_lines(field: &mut Field, change: impl Fn(&str) -> String) {
    let (lines, selection) = (selected_lines(field), field.selection.clone());
    let changed = |line: &str| if line.trim().is_empty() { line.into() } else { change(line) };
    let new = field.text[lines.clone()].split('\n').map(changed).collect::<Vec<_>>().join("\n");
    field.replace(lines.clone(), &new);
    let caret = (selection.end + new.len()).saturating_sub(lines.len()).max(lines.start);
    field.select(if selection.is_empty() { caret..caret } else { lines.start..lines.start + new.len() });
}

fn toggle_comment(field: &mut Field) {
    let filled = || field.text[selected_lines(field)].lines().filter(|line| !line.trim().is_empty());
    let indent = filled().map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
    if filled().all(|line| line.trim_start().starts_with("//")) {
        change_lines(field, |line| {
            line.replacen(if line.trim_start().starts_with("// ") { "// " } else { "//" }, "", 1)
        });
    } else {
        change_lines(field, |line| format!("{}// {}", &line[..indent], &line[indent..]));
    }
}
