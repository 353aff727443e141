//! Settings, opening and handing in, and what notes can show.

use super::*;

const SETTINGS: &str = include_str!("../../samples/settings-1.json");

#[test]
fn the_first_format_of_settings_is_read_and_a_later_one_is_left_alone() {
    let storage = memory();
    storage.set("settings", SETTINGS.as_bytes()).unwrap();
    let mut desk = Desk::starting_with(&storage);
    desk.see("2 / 16");
    assert_eq!((desk.harness.ctx.theme(), desk.harness.ctx.zoom_factor()), (egui::Theme::Light, 1.25));
    desk.harness.set_size(vec2(1000.0, 700.0));
    desk.see("Ribbon lab panel");
    assert_eq!(desk.scene().left(), 0.0);
    assert_eq!(desk.harness.get_by_label("Code panel").rect().width(), 400.0);
    desk.click("File");
    desk.see("homework.rhai");

    let later = SETTINGS.replace("\"version\":1", "\"version\":2");
    storage.set("settings", later.as_bytes()).unwrap();
    Desk::starting_with(&storage).key(Key::F7);
    assert_eq!(storage.get("settings").unwrap().unwrap(), later.as_bytes());
}

#[test]
fn reset_puts_back_the_sliders_and_nothing_else() {
    let mut desk = Desk::new(SPARKS);
    let slider = desk.harness.get_by_role_and_label(Role::Slider, "Rate").rect();
    desk.click_picture(slider.center(), Modifiers::NONE);
    desk.until("the new rate", |desk| desk.rate() == 50.0);
    fs::write(desk.script(), desk.on_disk().replace("sparks", "later")).unwrap();
    desk.until("the save", |desk| desk.plays("later"));
    desk.click("Reset");
    assert_eq!(desk.on_disk(), SPARKS.replace("sparks", "later"));
}

#[test]
fn a_zip_is_handed_in_with_its_import_and_opens_again() {
    let mut desk = Desk::opening(|folder| {
        fs::write(folder.join("part.rhai"), "emitter(\"imported\");").unwrap();
        fs::write(folder.join("scene.rhai"), "import \"part\" as part;").unwrap();
        Some(folder.join("scene.rhai"))
    });
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    fs::remove_file(desk.folder.path().join("part.rhai")).unwrap();

    let mut marking = Desk::new(RIBBON);
    marking.press(Modifiers::COMMAND, Key::O);
    marking.type_into("Path", &desk.folder.path().join("scene-001.zip").to_string_lossy());
    marking.key(Key::Enter);
    marking.until("the zip's script", |desk| desk.plays("imported"));
    marking.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    marking.type_into("Path", &marking.folder.path().join("marked.rhai").to_string_lossy());
    marking.key(Key::Enter);
    assert_eq!(fs::read_to_string(marking.folder.path().join("part.rhai")).unwrap(), "emitter(\"imported\");");
}

#[test]
fn a_folder_is_a_course_in_the_order_of_its_names() {
    let mut desk = Desk::new(RIBBON);
    let course = desk.folder.path().join("course");
    fs::create_dir(&course).unwrap();
    for name in ["1-start", "2-more"] {
        fs::write(course.join(format!("{name}.rhai")), format!("scene().note(\"{name}\");")).unwrap();
    }
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    desk.type_into("Path", &course.to_string_lossy());
    desk.key(Key::Enter);
    desk.click("2-more");
    desk.see("2 / 2");
}

#[test]
fn every_built_in_script_has_a_tile() {
    for script in embedded::gallery().into_iter().chain(embedded::lessons()) {
        let tile = embedded::tile(&script).unwrap_or_else(|| panic!("run ./dev tiles for {script:?}"));
        let pixels = image::load_from_memory(tile).unwrap().into_rgb8();
        assert!(pixels.pixels().any(|pixel| pixel != pixels.get_pixel(0, 0)), "{script:?}");
    }
}

#[test]
fn notes_take_markdown_and_leave_formulas_and_html_as_text() {
    let desk =
        Desk::new(r#"scene().note("One **strong** word").note("2*x*y and <b>b</b>").note("1. first\n2. second");"#);
    for text in ["One strong word", "2*x*y and <b>b</b>", "1. first", "2. second"] {
        assert!(desk.labels().iter().any(|label| label == text), "{text}: {:?}", desk.labels());
    }
}

#[test]
fn the_signs_of_mathematics_are_built_in_and_a_letter_that_no_font_has_is_reported() {
    let mut desk = Desk::new("scene().note(\"xₙ₊₁ ẋ ∇ →\"); label(\"xₙ₊₁ ẋ ∇ →\");");
    assert!(!desk.shows("warning"));
    let definitions = desk.harness.ctx.fonts(|fonts| fonts.definitions().clone());
    let mut built_in = egui::epaint::Fonts::new(Default::default(), definitions);
    assert!(built_in.has_glyphs(&egui::FontId::default(), "xₙ₊₁ẋ∇→"));
    desk.harness.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    // Unicode has given this number to no character.
    fs::write(desk.script(), "label(\"a\u{378}\");").unwrap();
    desk.see("has the character U+0378");
}
