//! Walks the window's sizes and panels, and looks for controls that are cut off or that cover each other.

use std::collections::HashMap;

use egui::{Order, WidgetRect};
use egui_kittest::kittest::NodeT;

use super::*;

const SIZES: [[f32; 2]; 6] =
    [[800.0, 600.0], [1024.0, 768.0], [768.0, 1024.0], [1366.0, 768.0], [1920.0, 1080.0], [3840.0, 2160.0]];
const SCRIPT: &str = r#"scene().title("A title that is longer than most").note("One `note`, **strong**.\n- and a list")
    .note("Try: a second note, which is long enough to need several rows in any of the places where it may be shown.");
param("rate", 20, 0..100, #{ label: "A slider with a label that goes on and on", unit: "m/s²" });
param("tint", "red"); param("way", [1, 2, 3]); param("glow", true);
emitter("a").spawn_on("pop"); send("pop").on_key("J").every(1); ribbon("band").ribbon_shape("=1. - p");
"#;
const CONTROLS: [Role; 10] = [
    Role::Button,
    Role::CheckBox,
    Role::ColorWell,
    Role::Label,
    Role::Link,
    Role::MultilineTextInput,
    Role::RadioButton,
    Role::Slider,
    Role::SpinButton,
    Role::TextInput,
];

struct Widget {
    role: Role,
    name: String,
    place: WidgetRect,
}

fn widgets(desk: &Desk) -> Vec<Widget> {
    let places: HashMap<_, _> = desk.harness.ctx.viewport(|viewport| {
        let all = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        all.map(|widget| (widget.id.accesskit_id(), *widget)).collect()
    });
    let described = |node: egui_kittest::Node| {
        let node = node.accesskit_node();
        let name = node.label().or(node.value()).unwrap_or_default();
        Some(Widget { role: node.role(), name, place: *places.get(&node.locate().0)? })
    };
    desk.harness.root().children_recursive().filter_map(described).collect()
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.intersect(b).size().min_elem() > 1.0
}

fn faults(desk: &Desk) -> Vec<String> {
    let (all, window, mut faults) = (widgets(desk), desk.harness.ctx.content_rect(), Vec::new());
    let of = |roles: &[Role]| all.iter().filter(|it| roles.contains(&it.role)).collect::<Vec<_>>();
    let mut panels = of(&[Role::Pane, Role::Canvas]);
    panels.retain(|it| it.name.ends_with(" panel") || it.name == "Scene");
    let controls = of(&CONTROLS);
    assert!(controls.len() > 15 && panels.len() > 1);

    for Widget { name, role, place } in &controls {
        let (whole, seen) = (place.rect, place.interact_rect.intersect(window));
        let beside = |bar: &&Widget| {
            let column = panels.iter().map(|it| it.place.rect).filter(|it| it.contains(bar.place.rect.center()));
            column.into_iter().any(|it| it.x_range().contains(whole.center().x))
        };
        let scrolls = of(&[Role::ScrollBar]).iter().any(beside);
        if whole.width() > seen.width() + 1.0 || whole.height() > seen.height() + 1.0 && !scrolls {
            faults.push(format!("{name:?} is cut off: {whole:?} shows as {seen:?}"));
        }
        if name.is_empty() && *role != Role::Label {
            faults.push(format!("a {role:?} at {whole:?} has no name"));
        }
        if place.layer_id.order != Order::Background && seen.is_positive() && !desk.scene().contains_rect(seen) {
            faults.push(format!("{name:?} of the overlay lies outside the scene"));
        }
    }
    // Text that begins beside a link and goes on below it has a box that holds the link.
    let goes_round = |a: &Widget, b: &Widget| a.role == Role::Link && b.role == Role::Label;
    for group in [&panels, &controls] {
        for (a, b) in group.iter().enumerate().flat_map(|(at, a)| group[at + 1..].iter().map(move |b| (a, b))) {
            if overlap(a.place.interact_rect, b.place.interact_rect) && !goes_round(a, b) {
                faults.push(format!("{:?} and {:?} overlap", a.name, b.name));
            }
        }
    }
    for needed in ["Notes and sliders panel", "Scene"] {
        if !panels.iter().any(|it| it.name == needed && it.place.rect.size().min_elem() >= 120.0) {
            faults.push(format!("{needed} has no room"));
        }
    }
    if !controls.iter().any(|it| it.name == "1 error" && it.place.interact_rect == it.place.rect) {
        faults.push("the error is not in sight".into());
    }
    faults
}

#[test]
fn nothing_is_cut_off_or_covered_at_any_size_with_any_panel() {
    let mut desk = Desk::new(SCRIPT);
    desk.pause_at(1.0);
    fs::write(desk.script(), format!("{SCRIPT}emitter(\"b\").velocty([0, 1, 0]);")).unwrap();
    desk.see("did you mean");
    let mut all = Vec::new();
    for (has_code, theme) in [(false, "dark"), (false, "light"), (true, "light"), (true, "dark")] {
        desk.harness.ctx.set_theme(egui::Theme::from_dark_mode(theme == "dark"));
        if has_code {
            [Key::E, Key::Escape].into_iter().for_each(|key| desk.key(key));
        }
        for size in SIZES {
            desk.harness.set_size(size.into());
            for key in [Key::I, Key::L, Key::F2, Key::V, Key::F1, Key::F1, Key::B, Key::B] {
                desk.key(key);
                let found = faults(&desk).into_iter();
                all.extend(found.map(|fault| format!("{size:?}, {theme}, code {has_code}, {key:?}: {fault}")));
                if key == Key::F2 {
                    desk.key(Key::Escape);
                }
            }
        }
    }
    assert!(all.is_empty(), "{} faults:\n{}", all.len(), all.join("\n"));
}

#[test]
fn a_divider_moves_by_pointer_and_by_key_and_the_scene_takes_the_rest() {
    let mut desk = Desk::new(SPARKS);
    let (before, divider) = (desk.scene(), desk.harness.get_by_label("Width of the notes").rect().center());
    desk.button(divider, true, Modifiers::NONE);
    desk.harness.hover_at(divider - vec2(100.0, 0.0));
    desk.harness.run_steps(2);
    desk.button(divider - vec2(100.0, 0.0), false, Modifiers::NONE);
    assert_eq!(desk.scene(), before.with_max_x(before.right() - 100.0));
    desk.harness.get_by_label("Width of the notes").focus();
    desk.harness.run_steps(3);
    desk.key(Key::ArrowRight);
    assert_eq!(desk.scene().right(), before.right() - 76.0);
}
