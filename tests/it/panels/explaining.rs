//! The inspector, the ribbon lab, the reference, and why a picture is empty.

use super::*;

#[test]
fn an_empty_picture_says_why_but_not_between_bursts() {
    let mut desk = Desk::new("");
    desk.see("has no emitters");
    for (setters, reason) in [
        ("spawn_rate(0)", "Nothing is born"),
        ("opacity(0)", "opacity or size is 0"),
        ("position([0, 0, 50])", "out of view"),
        ("spawn_rate(100).capacity(3)", "dropped"),
    ] {
        fs::write(desk.script(), format!("emitter(\"a\").{setters};")).unwrap();
        desk.see(reason);
    }
    fs::write(desk.script(), "emitter(\"b\").burst(5, 9).life_time(1); scene().restart_on_save(true);").unwrap();
    desk.until("the save", |desk| desk.plays("b"));
    desk.harness.run_steps(10);
    while desk.app().clock().seconds < 10.0 {
        desk.harness.step();
        assert!(!desk.shows("is alive") && !desk.shows("is born"));
    }
}

#[test]
fn a_picked_particle_shows_its_formula_and_stays_picked() {
    let mut desk =
        Desk::new(r#"emitter("ball").burst(1).life_time(4).size(0.3).velocity([0, 3, 0]).acceleration([0, -2, 0]);"#);
    desk.pause_at(1.0);
    desk.click_middle(Modifiers::COMMAND);
    assert!(desk.shows("Particle 0 of ball") && desk.shows("= (0.00, 2.00, 0.00)") && desk.shows("(0.00, 1.00, 0.00)"));
    desk.pause_at(1.5);
    assert!(desk.shows("= (0.00, 2.25, 0.00)"));
    desk.pause_at(5.0);
    assert!(desk.shows("not alive now"));
}

#[test]
fn a_label_or_a_mesh_with_an_emitters_name_is_not_taken_for_it() {
    let mut desk =
        Desk::new(r#"label("ball"); mesh("ball", "cube"); emitter("ball").burst(1).life_time(4).position([0, 2, 0]);"#);
    desk.pause_at(1.0);
    desk.click_middle(Modifiers::COMMAND);
    assert!(desk.shows("(0.00, 2.00, 0.00) m") && desk.shows("A formula on the GPU"));
    desk.click("Mute ball (mesh)");
    desk.click("Let go");
    desk.click_middle(Modifiers::COMMAND);
    assert!(desk.shows("Particle 0 of ball"));
}

#[test]
fn a_lesson_stays_in_sight_between_its_notes_and_a_panel() {
    let mut desk = Desk::new(
        r#"scene().note("Look."); camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
        emitter("edges").burst(2).life_time(9).size(0.1).position("=vec3(12 * id - 6, 0, 0)");"#,
    );
    desk.pause_at(1.0);
    desk.key(Key::I);
    desk.harness.run_steps(3);
    // The room that the panels leave then spans 13 m.
    desk.harness.set_size(vec2(1000.0, 720.0));
    desk.harness.run_steps(3);
    let scene = desk.scene();
    for (id, metres) in [(0, -6.0), (1, 6.0)] {
        desk.click_picture(scene.center() + vec2(metres * scene.width() / 13.0, 0.0), Modifiers::COMMAND);
        assert!(desk.shows(&format!("Particle {id} of edges")));
    }
}

#[test]
fn the_inspector_explains_an_emitter() {
    let mut desk = Desk::new(
        r#"emitter("a").life_time(2); emitter("b").burst(1).life_time(9).position([0, 2, 0]).force(gravity(0.001)).force(wind([4, 0, 0], 0.001));"#,
    );
    desk.pause_at(1.05);
    desk.key(Key::I);
    desk.see("11 of 20");
    assert!(desk.shows("A formula on the GPU"));
    for (section, content) in [("Pool of slots", "used again after 2.00 s"), ("Curves over life", "opacity against p")]
    {
        desk.click(section);
        desk.see(content);
    }
    desk.click("Solo a");
    desk.click_middle(Modifiers::COMMAND);
    assert!(!desk.shows("Particle 0 of b"));
    desk.click("Solo a");
    desk.click_middle(Modifiers::COMMAND);
    assert!(desk.shows("Particle 0 of b") && desk.shows("wind") && desk.shows("because it uses force"));
}

#[test]
fn the_lab_pins_marks_and_puts_back() {
    let mut desk = Desk::new(RIBBON);
    desk.key(Key::L);
    desk.click("Pin this version");
    desk.click("Leaf");
    assert_eq!(desk.on_disk(), RIBBON.replace("1. - p", "sin(p * PI)"));
    desk.until("the leaf", |desk| desk.harness.get_by_label("Shape").value().is_some_and(|text| text.contains("sin")));
    desk.type_into("Shape", "\"=.75 - p\"");
    desk.see("negative between p = 0.76 and 1.00");
    desk.type_into("Shape", "\"=1. / floor(p * 2.)\"");
    desk.see("not a finite number between p = 0.00 and 0.49");
    desk.key(Key::Enter);
    desk.click("Put back");
    assert_eq!(desk.on_disk(), RIBBON);
    desk.until("the old shape", |desk| !desk.shows("not a finite"));
    desk.click("Copy as A-Frame");
    assert!(desk.shows("ribbonShape: ="));
    desk.click("OBJ");
    assert!(fs::read_to_string(desk.folder.path().join("scene-001.obj")).unwrap().contains("\nvt "));
}

#[test]
fn the_shelf_finds_the_place_for_a_shape() {
    let pasted = |shape| {
        format!(r#"emitter("a").aframe("trailType: ribbon; trailInterval: .1; ribbonShape: {shape}; opacity: 1");"#)
    };
    let listed = |shape| format!(r#"for shape in ["{shape}", "=p * p"] {{ ribbon(shape).ribbon_shape(shape); }}"#);
    for (before, after) in [
        (r#"ribbon("a").color("red");"#.into(), r#"ribbon("a").ribbon_shape("=1. - p").color("red");"#.into()),
        (pasted("flat"), pasted("=1. - p")),
        (listed("=p"), listed("=1. - p")),
    ] {
        let mut desk = Desk::new(&before);
        desk.key(Key::L);
        desk.click("Taper");
        assert_eq!(desk.on_disk(), after);
    }
}

#[test]
fn the_reference_searches_names_and_help() {
    let mut desk = Desk::new(RIBBON);
    desk.key(Key::F2);
    desk.type_into("Search", "lifeTime");
    assert!(desk.shows("How long a particle lives") && !desk.shows("bloom"));
    desk.type_into("Search", "glow bright");
    assert!(desk.shows("bloom"));
}

#[test]
fn a_particle_that_is_no_editor_object_cannot_be_picked() {
    let mut desk = Desk::new(
        r#"emitter("near").burst(1).position([0, 2, 1]).editor_object(false); emitter("far").burst(1).position([0.02, 2, 0]);"#,
    );
    desk.pause_at(0.5);
    desk.click_middle(Modifiers::COMMAND);
    assert!(desk.shows("Particle 0 of far"));
}

#[test]
fn a_picked_child_shows_the_step_of_its_parent() {
    let mut desk = Desk::new(
        "emitter(`parent`).burst(1).life_time(0.1).step_rate(20).force(gravity(0)).on_birth(`pop`);
         emitter(`child`).spawn_on(`pop`).life_time(9).size(0.5).position([0, 2, 0]).force(gravity(0));",
    );
    desk.pause_at(1.0);
    desk.click_middle(Modifiers::COMMAND);
    desk.see("dt = 1/20 s");
}
