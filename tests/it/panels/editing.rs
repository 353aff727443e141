//! Sliders, the code panel, and text that must not be lost.

use super::*;

#[test]
fn a_slider_acts_while_dragged_writes_on_release_and_can_be_undone() {
    let mut desk = Desk::new(SPARKS);
    let slider = desk.harness.get_by_role_and_label(Role::Slider, "Rate").rect();
    desk.button(slider.center(), true, Modifiers::NONE);
    desk.until("the new rate", |desk| desk.rate() == 50.0);
    assert_eq!(desk.on_disk(), SPARKS);
    desk.button(slider.center(), false, Modifiers::NONE);
    assert_eq!(desk.on_disk(), SPARKS.replace("20", "50"));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.on_disk(), SPARKS);
    desk.until("the old rate", |desk| desk.rate() == 20.0);
}

#[test]
fn a_slider_never_writes_over_an_outside_save() {
    let mut desk = Desk::new(SPARKS);
    let slider = desk.harness.get_by_role_and_label(Role::Slider, "Rate").rect();
    desk.button(slider.center(), true, Modifiers::NONE);
    fs::write(desk.script(), "emitter(\"theirs\");").unwrap();
    desk.button(slider.center(), false, Modifiers::NONE);
    desk.until("their script", |desk| desk.plays("theirs"));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.on_disk(), "emitter(\"theirs\");");
}

#[test]
fn a_read_only_script_can_still_be_tweaked() {
    let script = "param(\"glow\", false); emitter(\"a\");";
    let mut desk = Desk::new(script);
    let mut permissions = fs::metadata(desk.script()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(desk.script(), permissions).unwrap();
    desk.click("Glow");
    desk.until("the tick", |desk| desk.app().player().program().effect.params[0].value == ParamValue::Flag(true));
    assert!(desk.shows("read-only"));
    assert_eq!(desk.on_disk(), script);
}

#[test]
fn a_number_in_a_snippet_can_be_dragged_with_ctrl_and_is_only_selected_without() {
    let mut desk = Desk::new("emitter(\"a\").size(\"=.50\");");
    desk.key(Key::E);
    // The gutter, then 21 letters of a 13-point font whose letters are 0.6 of that wide.
    let number = desk.harness.get_by_label("Script").rect().left_top() + vec2(34.0 + 21.5 * 13.0 * 0.602, 7.0);
    for (keys, written) in [(Modifiers::NONE, ".50"), (Modifiers::COMMAND, ".55")] {
        desk.harness.event(Event::ModifiersChanged(keys));
        desk.harness.hover_at(number);
        desk.harness.run_steps(2);
        for (pos, pressed) in [(number, true), (number + vec2(30.0, 0.0), false)] {
            desk.harness.hover_at(pos);
            desk.harness.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: keys });
            desk.harness.step();
        }
        assert_eq!(desk.on_disk(), format!("emitter(\"a\").size(\"={written}\");"));
    }
}

#[test]
fn a_new_line_keeps_the_indent_of_the_one_above() {
    let mut desk = Desk::new(RIBBON);
    desk.key(Key::E);
    desk.type_into("Script", "emitter(\"é\")\n    .size(1)");
    desk.key(Key::Enter);
    desk.harness.event(Event::Text(".drag(1);".into()));
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(desk.on_disk(), "emitter(\"é\")\n    .size(1)\n    .drag(1);");
}

#[test]
fn unsaved_text_outlasts_an_outside_save_another_script_and_closing() {
    let mut desk = Desk::new("emitter(\"old\");");
    desk.key(Key::E);
    desk.type_into("Script", "emitter(\"mine\");");
    desk.until("the typed text", |desk| desk.plays("mine"));

    fs::write(desk.script(), "emitter(\"theirs\");").unwrap();
    desk.see("was saved by another program");
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(desk.plays("mine") && desk.on_disk().contains("theirs"));

    let (other, script) = (desk.folder.path().join("other.rhai"), desk.script());
    fs::write(&other, "emitter(\"other\");").unwrap();
    desk.app().open(other);
    desk.until("the other script", |desk| desk.plays("other"));
    desk.app().request_close();
    desk.click("Cancel");
    assert!(!desk.app().is_closed());
    desk.app().open(script);
    desk.until("the typed text", |desk| desk.plays("mine"));

    desk.click("Save mine over it");
    assert_eq!(desk.on_disk(), "emitter(\"mine\");");
    desk.type_into("Script", "emitter(\"last\");");
    desk.app().request_close();
    desk.click("Save all");
    assert!(desk.app().is_closed() && desk.on_disk().contains("last"));
}

#[test]
fn unsaved_text_is_rescued_if_the_window_ends_without_asking() {
    let mut desk = Desk::new(RIBBON);
    desk.key(Key::E);
    desk.type_into("Script", "// an hour's work");
    *desk.harness.state_mut() = None;
    assert_eq!(fs::read_to_string(desk.folder.path().join("scene-001.rhai")).unwrap(), "// an hour's work");
    assert_eq!(desk.on_disk(), RIBBON);
}

#[test]
fn the_first_script_offers_a_copy_that_replaces_nothing() {
    let mut desk = Desk::opening(|_| None);
    assert_eq!(desk.app().path(), embedded::gallery()[0]);
    let (taken, free) = (desk.script(), desk.folder.path().join("copy.rhai"));
    fs::write(&taken, "precious").unwrap();
    desk.click("Save a copy and watch it");
    desk.type_into("Path", taken.to_str().unwrap());
    desk.click("Save and watch");
    assert!(desk.shows("exists already") && desk.on_disk() == "precious");
    desk.type_into("Path", free.to_str().unwrap());
    desk.click("Save and watch");
    fs::write(&free, "emitter(\"watched\");").unwrap();
    desk.until("the copy's save", |desk| desk.plays("watched"));
}

#[test]
fn undo_belongs_to_its_file_and_outlasts_paging() {
    let mut desk = Desk::new("param(\"glow\", false); emitter(\"first\");");
    fs::write(desk.folder.path().join("second.rhai"), "emitter(\"second\");").unwrap();
    desk.click("Glow");
    desk.key(Key::PageDown);
    desk.until("the next script", |desk| desk.plays("second"));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(desk.on_disk().contains("true"));
    desk.key(Key::PageUp);
    desk.until("the first script", |desk| desk.plays("first"));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(desk.on_disk().contains("false"));
}

#[test]
fn while_presenting_only_a_save_writes_the_sliders() {
    let mut desk = Desk::new("param(\"glow\", false); emitter(\"a\");");
    desk.key(Key::F5);
    desk.click("Glow");
    desk.see("Reset");
    assert!(desk.on_disk().contains("false"));
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(desk.on_disk().contains("true"));
}
