//! What the code panel does for one who types.

use super::*;

fn coding(script: &str) -> Desk {
    let mut desk = Desk::new(RIBBON);
    desk.key(Key::E);
    desk.type_into("Script", script);
    desk
}

impl Desk {
    pub fn write(&mut self, text: &str) {
        for letter in text.chars() {
            self.harness.event(Event::Text(letter.into()));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    fn saved(&mut self) -> String {
        self.press(Modifiers::COMMAND, Key::S);
        self.on_disk()
    }
}

#[test]
fn completions_are_taken_by_enter_tab_and_click_and_left_by_escape() {
    let mut desk = coding("emitter(\"a\")");
    desk.write(".spawn_r");
    desk.see("Births a second");
    desk.key(Key::Enter);
    desk.write("(5).blending(\"");
    desk.see("Takes");
    desk.key(Key::ArrowDown);
    desk.key(Key::Tab);
    desk.write("\").opa");
    let row = desk.harness.get_by_label_contains("opacity").rect().center();
    desk.click_picture(row, Modifiers::NONE);
    desk.write("(1).siz");
    desk.key(Key::Escape);
    desk.key(Key::Enter);
    desk.write(".size");
    desk.key(Key::Enter);
    assert_eq!(desk.saved(), "emitter(\"a\").spawn_rate(5).blending(\"alpha\").opacity(1).siz\n.size\n");
}

#[test]
fn a_hint_is_applied_by_its_key_or_its_button() {
    let mut desk = coding("emitter(\"a\").velocty([0, 1, 0]);");
    desk.see("did you mean");
    desk.press(Modifiers::COMMAND, Key::Period);
    assert_eq!(desk.saved(), "emitter(\"a\").velocity([0, 1, 0]);");
    fs::write(desk.script(), "emitter(\"b\").size(5 m);").unwrap();
    desk.click("Write 5");
    assert_eq!(desk.on_disk(), "emitter(\"b\").size(5);");
}

#[test]
fn blocks_are_indented_and_lines_commented() {
    let mut desk = coding("if true {");
    desk.key(Key::Enter);
    desk.write("node(\"é\");");
    desk.key(Key::Enter);
    desk.write("}");
    let block = "if true {\n    node(\"é\");\n}";
    assert_eq!(desk.saved(), block);
    desk.press(Modifiers::COMMAND, Key::A);
    desk.press(Modifiers::COMMAND, Key::Slash);
    assert_eq!(desk.saved(), "// if true {\n//     node(\"é\");\n// }");
    desk.press(Modifiers::COMMAND, Key::Slash);
    desk.key(Key::Tab);
    assert_eq!(desk.saved(), "    if true {\n        node(\"é\");\n    }");
    desk.press(Modifiers::SHIFT, Key::Tab);
    assert_eq!(desk.saved(), block);
}

#[test]
fn text_is_found_and_replaced() {
    let mut desk = coding("// Red é\nlet red = \"red\";");
    desk.press(Modifiers::COMMAND, Key::F);
    desk.write("red");
    desk.see("1 of 3");
    desk.key(Key::Enter);
    desk.see("2 of 3");
    desk.type_into("Replace with", "tint");
    desk.key(Key::Enter);
    assert_eq!(desk.saved(), "// Red é\nlet tint = \"red\";");
    desk.click("Replace all");
    assert_eq!(desk.saved(), "// tint é\nlet tint = \"tint\";");
}

#[test]
fn the_caret_goes_to_a_definition_and_from_the_inspector_to_its_emitter() {
    let mut desk = coding("let speed = 2;\nemitter(\"a\");\nspeed");
    desk.press(Modifiers::COMMAND, Key::B);
    desk.write("/**/");
    assert!(desk.saved().starts_with("let /**/speed"));
    desk.until("the emitter", |desk| desk.plays("a"));
    desk.key(Key::Escape);
    desk.key(Key::I);
    desk.click("scene.rhai, line 2");
    desk.write(" ");
    assert!(desk.saved().contains("emitter( \"a\")"), "{}", desk.on_disk());
}

#[test]
fn a_name_under_the_pointer_shows_its_help_and_the_call_at_the_caret_its_signature() {
    let mut desk = coding("camera().fov(");
    desk.see("fov(value)");
    // The gutter, then four letters.
    let name = desk.harness.get_by_label("Script").rect().left_top() + vec2(34.0 + 30.0, 7.0);
    desk.harness.hover_at(name);
    desk.see("camera().position([0, 3, 8]);");
}
