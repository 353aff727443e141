//! The tutorial and the first lessons, at 1024 × 768 and with no pointer.

use egui_kittest::kittest::NodeT;

use super::recovering::holds;
use super::*;

impl Desk {
    fn focused(&self) -> String {
        let node = self.harness.root().children_recursive().find(|node| node.is_focused());
        node.and_then(|node| node.accesskit_node().label()).unwrap_or_default()
    }

    #[track_caller]
    fn tab_to(&mut self, name: &str) {
        let mut passed = Vec::new();
        while self.focused() != name {
            assert!(passed.len() < 120, "Tab never came to {name}: {passed:?}");
            self.key(Key::Tab);
            passed.push(self.focused());
        }
    }

    fn replace_text(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Paste(text.into()));
        self.harness.run_steps(2);
    }

    fn param(&mut self, name: &str) -> Option<ParamValue> {
        self.app().player().program().effect.params.iter().find(|it| it.name.name == name).map(|it| it.value)
    }

    /// One step up on a slider of the open lesson.
    #[track_caller]
    fn raise(&mut self, label: &str, name: &str, to: f64) {
        self.see(label);
        self.key(Key::S);
        self.tab_to(label);
        self.key(Key::ArrowRight);
        self.until(name, |desk| desk.param(name) == Some(ParamValue::Number(to)));
    }
}

#[test]
fn the_tutorial_can_be_followed() {
    let tutorial = include_str!("../../../docs/tutorial.md").replace('\r', "");
    let scripts: Vec<_> = tutorial.split("```rhai\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let storage = memory();
    let mut desk = Desk::starting_with(&storage);
    desk.tab_to("New script");
    desk.key(Key::Enter);
    desk.replace_text(&desk.script().to_string_lossy());
    desk.key(Key::Enter);
    desk.until("the new script", |desk| desk.plays("streamers") && desk.focused() == "Script");

    desk.replace_text(&scripts[0].replace("size", "sise"));
    desk.see("did you mean size?");
    desk.press(Modifiers::COMMAND, Key::Period);
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(desk.on_disk(), scripts[0]);
    [Key::Escape, Key::Space, Key::R, Key::ArrowRight].into_iter().for_each(|key| desk.key(key));
    assert_eq!(desk.app().clock().seconds, 1.0 / 60.0);

    desk.key(Key::E);
    desk.replace_text(scripts[1]);
    desk.press(Modifiers::COMMAND, Key::S);
    desk.key(Key::Escape);
    desk.see("Spread");
    desk.key(Key::S);
    desk.tab_to("Spread value");
    desk.replace_text("45");
    desk.key(Key::Enter);
    desk.until("the write", |desk| desk.on_disk() == scripts[1].replace("\", 20,", "\", 45,"));

    desk.key(Key::E);
    desk.replace_text(scripts[2]);
    desk.press(Modifiers::COMMAND, Key::S);
    desk.until("the ribbons", |desk| desk.plays("streamers"));
    [Key::Escape, Key::L].into_iter().for_each(|key| desk.key(key));
    desk.tab_to("Taper");
    desk.key(Key::Enter);
    desk.until("the taper", |desk| desk.on_disk() == scripts[2].replace("sin(p * PI)", "1. - p"));

    desk.key(Key::E);
    desk.replace_text(scripts[3]);
    desk.press(Modifiers::COMMAND, Key::S);
    desk.until("the balls", |desk| desk.plays("balls"));
    desk.key(Key::Escape);
    desk.tab_to("Seconds");
    desk.replace_text("1.2");
    [Key::Enter, Key::N].into_iter().for_each(|key| desk.key(key));
    desk.see(" of balls");
    desk.key(Key::F12);
    assert!(desk.folder.path().join("scene-001.png").exists());

    let mut again = Desk::starting_with(&storage);
    again.until("the same script", |again| again.plays("balls"));
    assert!(again.app().path() == desk.script() && again.shows("Code panel") && again.shows("Inspector panel"));
}

#[test]
fn three_lessons_can_be_worked_and_are_as_they_were_left_after_a_restart() {
    let (storage, lessons) = (memory(), embedded::lessons());
    let mut desk = Desk::starting_with(&storage);
    assert!(["Welcome", "Lessons", "Gallery", "New script"].into_iter().all(|name| desk.shows(name)));
    desk.tab_to("01-one-particle");
    desk.key(Key::Enter);
    desk.raise("Life", "lasts", 3.1);
    desk.key(Key::S);
    desk.pause_at(1.0);
    desk.key(Key::N);
    desk.see("Particle 0 of particle");

    desk.key(Key::PageDown);
    desk.raise("Angle", "angle", 36.0);
    desk.key(Key::PageDown);
    desk.see("3 / 16");
    desk.key(Key::E);
    desk.press(Modifiers::COMMAND, Key::End);
    desk.harness.event(Event::Text("emitter(\"mine\");".into()));
    desk.key(Key::Escape);
    desk.press(Modifiers::COMMAND, Key::S);
    desk.until("the typing", |desk| desk.plays("mine") && holds(&storage, "mine"));
    assert_eq!(desk.app().path(), lessons[2]);
    desk.press(Modifiers::COMMAND, Key::Q);
    assert!(desk.app().is_closed());
    drop(desk);

    let mut desk = Desk::starting_with(&storage);
    desk.until("the third lesson", |desk| desk.plays("mine"));
    assert!(!desk.shows("Welcome") && !desk.shows("Restore"));
    for (name, value) in [("angle", 36.0), ("lasts", 3.1)] {
        desk.key(Key::PageUp);
        desk.until(name, |desk| desk.param(name) == Some(ParamValue::Number(value)));
    }
    desk.key(Key::B);
    desk.tab_to("My work");
    desk.key(Key::Enter);
    assert_eq!(lessons.iter().filter(|lesson| desk.shows(embedded::name(lesson))).count(), 3);
}

#[test]
fn tab_reaches_every_control_of_every_panel() {
    let mut desk = Desk::new(&format!("{SPARKS}{RIBBON}"));
    desk.pause_at(1.0);
    for key in [Key::I, Key::L, Key::V] {
        desk.key(key);
        assert!(desk.focused().ends_with(" panel"), "{key:?}");
        let controls = |desk: &Desk| -> Vec<String> {
            let nodes = desk.harness.root().children_recursive().map(|node| node.accesskit_node());
            let works = nodes
                .filter(|it| !it.is_disabled() && [Role::Button, Role::CheckBox, Role::Slider].contains(&it.role()));
            works.map(|it| it.label().unwrap_or_default()).collect()
        };
        let (mut left, start) = (controls(&desk), desk.focused());
        for _ in 0..200 {
            desk.key(Key::Tab);
            left.retain(|name| *name != desk.focused());
            if desk.focused() == start {
                break;
            }
        }
        assert!(left.is_empty() && desk.focused() == start, "{key:?}: {left:?}");
    }
}

#[test]
fn keys_that_come_in_one_slow_frame_act_in_their_order() {
    let mut desk = Desk::new("");
    let strokes =
        [(Key::E, "e"), (Key::Num1, "1"), (Key::Enter, ""), (Key::Num2, "2"), (Key::Escape, ""), (Key::I, "i")];
    for (key, text) in strokes.into_iter().chain([(Key::Tab, ""), (Key::Tab, ""), (Key::Tab, "")]) {
        let stroke =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        let typed = (!text.is_empty()).then(|| Event::Text(text.into()));
        desk.harness.input_mut().events.extend([stroke(true)].into_iter().chain(typed).chain([stroke(false)]));
    }
    desk.see("Inspector panel");
    desk.harness.run_steps(12);
    assert_eq!(desk.harness.get_by_label("Script").value().unwrap(), "1\n2");
    for _ in 0..3 {
        desk.press(Modifiers::SHIFT, Key::Tab);
    }
    assert_eq!(desk.focused(), "Inspector panel");
}
