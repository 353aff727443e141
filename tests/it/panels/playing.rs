//! The overlay, the clock, input, opening scripts and taking pictures.

use super::*;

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
fn keys_clicks_and_buttons_send_events_and_a_scripts_key_wins() {
    let mut desk = Desk::new(r#"emitter("a").spawn_on("pop"); send("pop").on_key("L").on_click().count(3);"#);
    desk.see("Click the picture to send pop");
    desk.pause_at(1.0);
    desk.key(Key::L);
    assert!(desk.births(2.0) == 3 && !desk.shows("has no ribbon"));
    desk.click("pop L, click");
    // At 10 m, a 60° picture is 20 tan 30° metres high.
    desk.click_picture(desk.scene().center() + vec2(desk.scene().height() / 2.0, 0.0), Modifiers::NONE);
    let mut batches = Vec::new();
    desk.app().player().timeline.births(0, 0.0, 2.0, &mut batches);
    let place = batches[2].payload.as_ref().unwrap().position.unwrap();
    assert!(place.abs_diff_eq(glam::vec3(10.0 * 30f32.to_radians().tan(), 2.0, 0.0), 0.01), "{place}");
    desk.pause_at(1.25);
    desk.click("Stop");
    desk.pause_at(1.5);
    desk.key(Key::L);
    assert_eq!(desk.births(2.0), 9);
}

#[test]
fn a_click_lands_on_the_mouse_plane() {
    let mut desk = Desk::new(
        r#"scene().mouse_plane("xz"); camera().position([0, 4, 10]); emitter("a").spawn_on("pop"); send("pop").on_click();"#,
    );
    desk.pause_at(1.0);
    desk.click_middle(Modifiers::NONE);
    let mut batches = Vec::new();
    desk.app().player().timeline.births(0, 0.0, 2.0, &mut batches);
    let place = batches[0].payload.as_ref().unwrap().position.unwrap();
    assert!(place.abs_diff_eq(glam::vec3(0.0, 0.0, -10.0), 0.05), "{place}");
}

#[test]
fn the_pointer_is_recorded_only_for_a_scene_that_uses_it() {
    for (script, recorded) in [(r#"emitter("a");"#, false), (r#"emitter("a").source("mouse");"#, true)] {
        let mut desk = Desk::new(script);
        for step in 0..4u8 {
            desk.harness.hover_at(desk.scene().center() + vec2(step.into(), 0.0));
            desk.harness.step();
        }
        assert_eq!(desk.app().player().timeline.recording().end_seconds().is_some(), recorded);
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
fn a_recorded_sheet_ends_by_itself_with_a_frame_in_each_cell() {
    let mut desk = Desk::new(r#"emitter("a").burst(1).life_time(FOREVER).size(2).color("red");"#);
    desk.key(Key::V);
    desk.click("Sheet");
    desk.key(Key::F9);
    desk.see("scene-001.png");
    let sheet = image::open(desk.folder.path().join("scene-001.png")).unwrap().into_rgba8();
    assert_eq!(sheet.dimensions(), (2048, 2048));
    for [x, y] in (0..64).map(|cell| [cell % 8 * 256, cell / 8 * 256]) {
        let reds = (0..256).filter(|row| sheet.get_pixel(x + 128, y + row).0 == [255, 0, 0, 255]).count();
        assert!(reds > 10 && sheet.get_pixel(x, y)[3] == 0, "{x}, {y}");
    }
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
fn escape_closes_a_panel_and_then_ends_the_presentation() {
    let mut desk = Desk::new(SPARKS);
    [Key::F5, Key::I, Key::Escape].into_iter().for_each(|key| desk.key(key));
    assert!(desk.harness.ctx.zoom_factor() > 1.0 && !desk.shows("Ctrl-click a particle"));
    desk.key(Key::Escape);
    assert_eq!(desk.harness.ctx.zoom_factor(), 1.0);
}

#[test]
fn one_key_hides_all_but_the_way_back_and_every_panel_lays_out_in_any_window() {
    let mut desk = Desk::new(&format!("{SPARKS}{RIBBON}"));
    desk.key(Key::F1);
    assert!(desk.shows("Hide all panels"));
    desk.key(Key::U);
    assert!(desk.shows("Show the panels (U)"));
    desk.until("the scene alone", |desk| desk.harness.query_all_by_role(Role::Button).next().is_none());
    [Key::U, Key::E, Key::Escape].into_iter().for_each(|key| desk.key(key));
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

#[test]
fn commands_on_function_keys_have_keys_that_need_no_fn() {
    let mut desk = Desk::new(SPARKS);
    desk.key(Key::K);
    desk.see("F11, F");
    desk.key(Key::A);
    assert!(desk.harness.ctx.zoom_factor() > 1.0);
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    assert!(desk.folder.path().join("scene-001.png").exists());
}

#[test]
fn a_lost_device_plays_on_once_and_pauses_the_second_time() {
    let mut desk = Desk::new("emitter(`e`).burst(9).life_time(FOREVER).force(gravity(0));");
    desk.app().clock().seconds = 3.0;
    desk.lose_device();
    desk.see("has been opened again");
    desk.until("more time", |desk| desk.app().clock().seconds > 3.5);
    assert_eq!(desk.app().player().particles(0, &crate::rig::shot(4.0)).len(), 9);

    desk.lose_device();
    desk.see("lost the graphics device twice");
    assert!(!desk.app().clock().playing);
    fs::write(desk.script(), "emitter(`e`);").unwrap();
    desk.until("a save that plays", |desk| desk.app().clock().playing);
}
