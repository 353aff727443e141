//! The lab as a drawing board. All that is drawn is written into the script.

use sparkloom::effect::Value;

use super::*;

fn lab(script: &str) -> Desk {
    let mut desk = Desk::new(script);
    desk.harness.set_size(vec2(1280.0, 1400.0));
    desk.key(Key::L);
    desk.see("EXPORT");
    desk
}

impl Desk {
    fn drag(&mut self, line: &[Pos2]) {
        self.button(line[0], true, Modifiers::NONE);
        for place in line {
            self.harness.hover_at(*place);
            self.harness.run_steps(2);
        }
        self.button(line[line.len() - 1], false, Modifiers::NONE);
        self.harness.run_steps(3);
    }

    fn place_of(&self, name: &str) -> Pos2 {
        self.harness.get_by_label(name).rect().center()
    }

    fn board(&self, name: &str) -> Rect {
        self.harness.get_by_role_and_label(Role::Canvas, name).rect().shrink(12.0)
    }
}

#[test]
fn a_key_is_dragged_added_removed_and_undone() {
    let script = "ribbon(\"a\").ribbon_shape([0, 0.8, 0]);";
    let mut desk = lab(script);
    // The board is a quarter higher than the highest key.
    let (board, key) = (desk.board("Keys"), desk.place_of("Key 2"));
    desk.drag(&[key, board.lerp_inside([0.5, 0.5])]);
    assert_eq!(desk.on_disk(), script.replace("0.8", "0.5"));
    desk.until("the new height", |desk| desk.place_of("Key 2").distance(key) < 1.0);
    desk.drag(&[key, key - vec2(board.width() / 4.0, 0.0)]);
    assert!(desk.on_disk().contains("(keys([[0, 0], [0.25, 0.5], [1, 0]]))"), "{}", desk.on_disk());
    desk.until("the new place", |desk| desk.place_of("Key 2").x < key.x - 10.0);
    desk.click("Add a key");
    desk.see("Key 4");
    desk.harness.get_by_label("Key 2").focus();
    desk.harness.run_steps(2);
    desk.key(Key::Delete);
    assert!(desk.on_disk().contains("[0, 0], [0.6"), "{}", desk.on_disk());
    (0..4).for_each(|_| desk.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(desk.on_disk(), script);
}

#[test]
fn the_gradient_of_any_emitter_can_be_edited_but_not_a_list_with_a_variable() {
    let mut desk = Desk::new("let dim = 0.5; emitter(\"a\").opacity([1, dim]).color([\"red\", \"blue\"]);");
    desk.key(Key::L);
    desk.click("Smooth");
    assert!(
        desk.on_disk().ends_with(".opacity([1, dim]).color(smooth([\"#ff0000\", \"#0000ff\"]));"),
        "{}",
        desk.on_disk()
    );
}

#[test]
fn a_sketch_becomes_a_few_smooth_keys() {
    let mut desk = lab(RIBBON);
    let (board, height) = (desk.board("Keys"), |p: f32| 0.9 * (p * std::f32::consts::PI).sin());
    let places = || (0..=30u8).map(|step| f32::from(step) / 30.0);
    desk.drag(&Vec::from_iter(places().map(|p| board.lerp_inside([p, 1.0 - height(p)]))));
    desk.see("Key 3");
    let effect = desk.app().player().program().effect.clone();
    let Some(Value::Curve(curve)) = effect.emitters[0].outputs[0].props.get(Prop::RibbonShape) else { panic!() };
    assert!(curve.is_smooth && curve.keys.len() <= 7 && desk.on_disk().contains("smooth(keys("));
    assert!(places().all(|p| (curve.at(p).x - height(p)).abs() < 0.04), "{}", desk.on_disk());
}

#[test]
fn a_splines_point_is_dragged_in_the_scene_and_a_sections_in_the_lab() {
    let script = "camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
        ribbon(\"a\").at([1, 0, 0]).ribbon_path(spline([[-2, 0, 0], [0, 1, 0], [2, 0, 0]]))
            .output(\"tube\").ribbon_section([[0, 0.5], [-0.5, -0.5], [0.5, -0.5]]);";
    let mut desk = lab(script);
    let point = desk.place_of("Point 2 of a");
    let metre = desk.place_of("Point 1 of a").y - point.y;
    desk.drag(&[point, point + vec2(0.5, -2.0) * metre]);
    let script = script.replace("[0, 1, 0]", "[0.5, 3, 0]");
    assert_eq!(desk.on_disk(), script);
    desk.until("the new path", |desk| desk.place_of("Point 2 of a").y < point.y - metre);
    desk.drag(&[desk.place_of("Corner 1"), desk.board("Cross-section").center()]);
    assert_eq!(desk.on_disk(), script.replace("[0, 0.5]", "[0, 0]"));
}

#[test]
fn the_field_takes_a_bare_expression_and_a_variation_is_taken_by_a_click() {
    let mut desk = lab(RIBBON);
    desk.type_into("Shape", "sin(p * 4)");
    desk.key(Key::Enter);
    assert_eq!(desk.on_disk(), RIBBON.replace("1. - p", "sin(p * 4)"));
    desk.click("Variations");
    desk.click("Take 6");
    assert_eq!(desk.on_disk(), RIBBON.replace("1. - p", "sin(p * 6)"));
    (0..6).for_each(|_| desk.click("Pin this version"));
    assert_eq!(desk.harness.get_all_by_label("Put back").count(), 6);
}
