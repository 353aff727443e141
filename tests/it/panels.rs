//! The window's panels, driven through egui_kittest with no display.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sparkloom::app::App;
use sparkloom::effect::{ParamValue, Prop};
use sparkloom::files::embedded;
use sparkloom::gpu::Gpu;
use tempfile::TempDir;

const SPARKS: &str =
    "let rate = param(\"rate\", 20, 0..100, #{ step: 1 });\r\nemitter(\"sparks\").spawn_rate(rate).size(0.50);\r\n";
const RIBBON: &str = "ribbon(\"band\").ribbon_shape(\"=1. - p\");\n";
const MIDDLE: Pos2 = pos2(640.0, 360.0);

struct Desk {
    harness: Harness<'static, Option<App>>,
    folder: TempDir,
}

impl Desk {
    fn new(script: &str) -> Self {
        Self::opening(|folder| {
            fs::write(folder.join("scene.rhai"), script).unwrap();
            Some(folder.join("scene.rhai"))
        })
    }

    fn opening(path: impl FnOnce(&std::path::Path) -> Option<PathBuf>) -> Self {
        let (folder, gpu) = (TempDir::new().unwrap(), Gpu::headless().unwrap());
        let (path, mut target) = (path(folder.path()), None);
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            let app = app.get_or_insert_with(|| App::new(ui.ctx(), &gpu, path.clone()).unwrap());
            app.ui(ui);
            let target = target.get_or_insert_with(|| app.player().target([160, 90]));
            app.draw(target);
            gpu.wait();
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).with_max_steps(1);
        let mut desk = Self { harness: builder.build_ui_state(frame, None), folder };
        desk.see("reload");
        desk
    }

    fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn script(&self) -> PathBuf {
        self.folder.path().join("scene.rhai")
    }

    fn on_disk(&self) -> String {
        fs::read_to_string(self.script()).unwrap()
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < Duration::from_secs(90), "never came: {what}\n{:?}", self.labels());
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    fn labels(&self) -> Vec<String> {
        self.harness.query_all_by_role(Role::Label).filter_map(|label| label.value()).collect()
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn see(&mut self, text: &str) {
        self.until(text, |desk| desk.shows(text));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.see(label);
        self.harness.get_all_by_label(label).last().unwrap().click_accesskit();
        self.harness.run_steps(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn button(&mut self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.harness.hover_at(pos);
        self.harness.event_modifiers(
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers },
            modifiers,
        );
        self.harness.step();
    }

    fn click_picture(&mut self, pos: Pos2, modifiers: Modifiers) {
        self.button(pos, true, modifiers);
        self.button(pos, false, modifiers);
        self.harness.run_steps(2);
    }

    fn pause_at(&mut self, seconds: f64) {
        (self.app().clock().playing, self.app().clock().seconds) = (false, seconds);
        self.harness.run_steps(3);
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.harness.get_by_label(label).focus();
        self.harness.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Paste(text.into()));
        self.harness.run_steps(2);
    }

    fn plays(&mut self, emitter: &str) -> bool {
        self.app().player().program().effect.emitters.iter().any(|it| it.name.name == emitter)
    }

    fn rate(&mut self) -> f64 {
        self.app().player().program().effect.emitters[0].props.number(Prop::SpawnRate)
    }

    fn births(&mut self, until: f64) -> u64 {
        self.app().player().timeline.count(0, f64::NEG_INFINITY, until)
    }
}

#[test]
fn the_overlay_locates_an_error_and_goes_when_it_is_mended() {
    let mut desk = Desk::new("emitter(\"a\").velocty([0, 1, 0]);");
    desk.see("The picture starts when the script is mended");
    fs::write(desk.script(), "print(\"hello \" + 7); emitter(\"a\");").unwrap();
    desk.see("hello 7");
    assert!(!desk.shows("1 error"));

    fs::write(desk.script(), "emitter(\"b\")\n  .velocty([0, 1, 0]);").unwrap();
    desk.see("last good version");
    assert!(desk.shows("scene.rhai:2:4") && desk.shows("did you mean velocity?") && desk.plays("a"));
    desk.click("scene.rhai:2:4");
    assert!(desk.harness.get_by_label("Script").is_focused());
}

#[test]
fn the_clock_obeys_keys_and_the_slider_and_outlasts_a_save() {
    let mut desk = Desk::new("emitter(\"a\");");
    desk.key(Key::Space);
    desk.key(Key::R);
    [Key::ArrowRight, Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft, Key::ArrowDown]
        .into_iter()
        .for_each(|key| desk.key(key));
    assert_eq!((desk.app().clock().seconds, desk.app().clock().speed), (2.0 / 60.0, 0.5));

    let slider = desk.harness.get_by_label("Time").rect();
    desk.button(slider.right_center() - vec2(5.0, 0.0), true, Modifiers::NONE);
    assert_eq!(desk.app().clock().seconds, 10.0);
    desk.button(slider.center(), false, Modifiers::NONE);
    assert!((desk.app().clock().seconds - 5.0).abs() < 0.01);

    fs::write(desk.script(), "emitter(\"b\");").unwrap();
    desk.until("the save", |desk| desk.plays("b"));
    assert!(desk.app().clock().seconds > 4.9);
    fs::write(desk.script(), "emitter(\"c\"); scene().restart_on_save(true).loop_time(0.3);").unwrap();
    desk.until("the save", |desk| desk.plays("c"));
    assert_eq!(desk.app().clock().seconds, 0.0);
    desk.key(Key::Space);
    desk.harness.run_steps(30);
    assert!(desk.app().clock().seconds < 0.3);
}

#[test]
fn a_slider_acts_while_dragged_writes_on_release_and_can_be_undone() {
    let mut desk = Desk::new(SPARKS);
    let slider = desk.harness.get_by_role_and_label(Role::Slider, "rate").rect();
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
    let slider = desk.harness.get_by_role_and_label(Role::Slider, "rate").rect();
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
    desk.click("glow");
    desk.until("the tick", |desk| desk.app().player().program().effect.params[0].value == ParamValue::Flag(true));
    assert!(desk.shows("read-only"));
    assert_eq!(desk.on_disk(), script);
}

#[test]
fn a_number_in_a_snippet_can_be_dragged() {
    let mut desk = Desk::new("emitter(\"a\").size(\"=.50\");");
    desk.key(Key::E);
    // The gutter, then 21 letters of a 13-point font whose letters are 0.6 of that wide.
    let number = desk.harness.get_by_label("Script").rect().left_top() + vec2(34.0 + 21.5 * 13.0 * 0.602, 7.0);
    desk.harness.hover_at(number);
    desk.harness.run_steps(2);
    desk.button(number, true, Modifiers::NONE);
    desk.button(number + vec2(30.0, 0.0), false, Modifiers::NONE);
    assert_eq!(desk.on_disk(), "emitter(\"a\").size(\"=.55\");");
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
    desk.click("Save and close");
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
fn a_dropped_script_opens_and_a_dropped_picture_does_not() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let mut desk = Desk::new(RIBBON);
    let other = desk.folder.path().join("other.rhai");
    fs::write(&other, "emitter(\"other\");").unwrap();
    desk.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped("smoke.png".into())));
    desk.see("is not a script");
    desk.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(other)));
    desk.until("the dropped script", |desk| desk.plays("other"));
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
fn keys_clicks_and_buttons_send_events_and_a_scripts_key_wins() {
    let mut desk = Desk::new(r#"emitter("a").spawn_on("pop"); send("pop").on_key("L").on_click().count(3);"#);
    desk.see("Click the picture to send pop");
    desk.pause_at(1.0);
    desk.key(Key::L);
    assert!(desk.births(2.0) == 3 && !desk.shows("has no ribbon"));
    desk.click("pop L, click");
    // At 10 m, a 60° picture is 20 tan 30° metres high.
    desk.click_picture(MIDDLE + vec2(360.0, 0.0), Modifiers::NONE);
    let mut volleys = Vec::new();
    desk.app().player().timeline.births(0, 0.0, 2.0, &mut volleys);
    let place = volleys[2].payload.as_ref().unwrap().position.unwrap();
    assert!(place.abs_diff_eq(glam::vec3(10.0 * 30f32.to_radians().tan(), 2.0, 0.0), 0.01), "{place}");
    desk.pause_at(1.25);
    desk.click("Stop");
    desk.pause_at(1.5);
    desk.key(Key::L);
    assert_eq!(desk.births(2.0), 9);
}

#[test]
fn the_pointer_is_recorded_only_for_a_scene_that_uses_it() {
    for (script, recorded) in [(r#"emitter("a");"#, false), (r#"emitter("a").source("mouse");"#, true)] {
        let mut desk = Desk::new(script);
        for step in 0..4u8 {
            desk.harness.hover_at(MIDDLE + vec2(step.into(), 0.0));
            desk.harness.step();
        }
        assert_eq!(desk.app().player().timeline.recording().end_seconds().is_some(), recorded);
    }
}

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
    desk.click_picture(MIDDLE, Modifiers::COMMAND);
    assert!(desk.shows("Particle 0 of ball") && desk.shows("= (0.00, 2.00, 0.00)") && desk.shows("(0.00, 1.00, 0.00)"));
    desk.pause_at(1.5);
    assert!(desk.shows("= (0.00, 2.25, 0.00)"));
    desk.pause_at(5.0);
    assert!(desk.shows("not alive now"));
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
    // The picture moves out from under the panel.
    let middle = MIDDLE - vec2(190.0, 0.0);
    for (section, content) in [("Pool of slots", "used again after 2.00 s"), ("Curves over life", "opacity against p")]
    {
        desk.click(section);
        desk.see(content);
    }
    desk.click("Solo a");
    desk.click_picture(middle, Modifiers::COMMAND);
    assert!(!desk.shows("Particle 0 of b"));
    desk.click("Solo a");
    desk.click_picture(middle, Modifiers::COMMAND);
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
    for (before, after) in [
        (r#"ribbon("a").color("red");"#.into(), r#"ribbon("a").ribbon_shape("=1. - p").color("red");"#.into()),
        (pasted("flat"), pasted("=1. - p")),
    ] {
        let mut desk = Desk::new(&before);
        desk.key(Key::L);
        desk.click("Taper");
        assert_eq!(desk.on_disk(), after);
    }
}

#[test]
fn screenshots_and_films_never_replace_a_file() {
    let mut desk = Desk::new("scene().background(\"red\"); emitter(\"a\");");
    let [taken, shot, film] =
        ["scene-001.png", "scene-002.png", "scene-001.gif"].map(|name| desk.folder.path().join(name));
    fs::write(&taken, "precious").unwrap();
    desk.key(Key::F12);
    assert_eq!(fs::read(taken).unwrap(), b"precious");
    assert_eq!(image::open(shot).unwrap().into_rgba8().get_pixel(0, 0).0, [255, 0, 0, 255]);

    desk.pause_at(0.0);
    desk.key(Key::F9);
    desk.key(Key::Space);
    desk.until("half a second", |desk| desk.app().clock().seconds > 0.5);
    desk.key(Key::F9);
    let frames = gif::DecodeOptions::new().read_info(fs::File::open(film).unwrap()).unwrap().into_iter();
    assert!(frames.map(|frame| frame.unwrap().delay).sum::<u16>() >= 50);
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
fn the_browser_and_the_page_keys_open_scripts() {
    let mut desk = Desk::new("scene().title(\"First\").note(\"Try `this`.\");");
    assert!(desk.shows("First") && desk.shows("Try this."));
    fs::write(desk.folder.path().join("second.rhai"), "emitter(\"second\");").unwrap();
    desk.key(Key::PageDown);
    desk.until("the next script", |desk| desk.plays("second"));
    desk.key(Key::B);
    let first = embedded::gallery().remove(0);
    desk.click(embedded::name(&first));
    assert_eq!(desk.app().path(), first);
}

#[test]
fn tab_hides_all_and_every_panel_lays_out_in_any_window() {
    let mut desk = Desk::new(&format!("{SPARKS}{RIBBON}"));
    desk.key(Key::F1);
    assert!(desk.shows("Hide all panels"));
    desk.key(Key::Tab);
    assert!(desk.harness.query_all_by_role(Role::Button).next().is_none());
    desk.key(Key::Tab);
    desk.key(Key::E);
    desk.key(Key::F7);
    for size in [[0.0, 0.0], [1.0, 900.0], [230.0, 150.0], [455.0, 325.0], [1280.0, 720.0]] {
        desk.harness.set_size(size.into());
        [Key::I, Key::L, Key::V, Key::B, Key::F1].into_iter().for_each(|key| desk.key(key));
    }
    assert!(desk.shows("Hide all panels"));
}

#[test]
fn a_paused_window_stops_asking_for_frames_and_a_hidden_one_does_not_catch_up() {
    let mut desk = Desk::new(SPARKS);
    let before = desk.app().clock().seconds;
    fs::write(desk.script(), RIBBON).unwrap();
    let began = Instant::now();
    while !desk.plays("band") && began.elapsed() < Duration::from_secs(60) {
        desk.app().rest();
    }
    desk.harness.input_mut().time = Some(desk.harness.ctx.time() + 60.0);
    desk.harness.step();
    desk.harness.input_mut().time = None;
    assert_eq!(desk.app().clock().seconds, before);

    desk.key(Key::L);
    desk.key(Key::Space);
    desk.until("rest", |desk| !desk.harness.ctx.has_requested_repaint());
    assert!(!desk.harness.ctx.has_requested_repaint());
}
