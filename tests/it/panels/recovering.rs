//! Unsaved text outlives its window.

use sparkloom::host::desktop::DataFolder;

use super::*;

impl Desk {
    pub fn recovering_from(mut self, storage: &Arc<dyn Storage>) -> Self {
        self.app().start_recovery(&Host { storage: storage.clone(), ..Host::default() });
        self.harness.run_steps(3);
        self
    }

    pub fn retype(&mut self, text: &str) {
        self.key(Key::E);
        self.type_into("Script", text);
    }
}

pub fn holds(storage: &Arc<dyn Storage>, words: &str) -> bool {
    let mut values = storage.keys().unwrap().into_iter().filter_map(|key| storage.get(&key).unwrap());
    values.any(|value| String::from_utf8(value).unwrap().contains(words))
}

#[test]
fn typing_is_stored_at_once_and_restored_though_its_folder_is_gone() {
    let storage = memory();
    let mut first = Desk::new(SPARKS).recovering_from(&storage);
    first.retype("emitter(\"typed\");");
    first.until("a backup", |_| holds(&storage, "typed"));
    let script = first.script();
    drop(first);
    assert!(!script.exists());

    let mut second = Desk::new(RIBBON).recovering_from(&storage);
    second.click("Restore");
    second.until("the typed scene", |desk| desk.plays("typed"));
    assert_eq!(second.app().path(), script);
    assert!(holds(&storage, "typed"));

    fs::create_dir(script.parent().unwrap()).unwrap();
    second.press(Modifiers::COMMAND, Key::S);
    let saved = fs::read_to_string(&script);
    fs::remove_dir_all(script.parent().unwrap()).unwrap();
    assert_eq!(saved.unwrap().trim(), "emitter(\"typed\");");
    second.until("no backup", |_| storage.keys().unwrap().is_empty());
}

#[test]
fn the_first_format_is_read_and_others_are_left_alone() {
    let storage = memory();
    let sample = include_str!("../../samples/recovery-1.json");
    storage.set("recovery-a", sample.as_bytes()).unwrap();
    storage.set("recovery-b", sample.replace(":1,", ":2,").replace("recovered", "newer").as_bytes()).unwrap();
    storage.set("recovery-c", b"{ cut sho").unwrap();

    storage.set("recovery-d", sample.replace("embedded:", "gone").replace("recovered", "offered").as_bytes()).unwrap();

    let mut desk = Desk::opening(|_| None).recovering_from(&storage);
    desk.until("the recovered scene", |desk| desk.plays("recovered"));
    desk.click("Later");
    desk.until("the old key's removal", |_| storage.get("recovery-a").unwrap().is_none());
    drop(desk);
    assert!(["recovered", "offered", "newer", "cut sho"].into_iter().all(|words| holds(&storage, words)));

    let mut desk = Desk::new(RIBBON).recovering_from(&storage);
    desk.click("Restore");
    desk.until("the offered scene", |desk| desk.plays("offered"));
    // Closing with the text unsaved would write it into the current folder.
    desk.app().request_close();
    desk.click("Discard");
    desk.until("no backup", |_| !holds(&storage, "offered"));
    assert!(holds(&storage, "recovered"));
}

#[test]
fn a_backup_that_another_window_discards_comes_back() {
    let storage = memory();
    let mut first = Desk::new(SPARKS).recovering_from(&storage);
    first.retype("emitter(\"typed\");");
    first.until("a backup", |_| holds(&storage, "typed"));
    storage.remove(&storage.keys().unwrap()[0]).unwrap();
    first.until("the backup again", |_| holds(&storage, "typed"));
    drop(first);

    let mut second = Desk::new(RIBBON).recovering_from(&storage);
    second.click("Discard");
    second.until("no backup", |_| storage.keys().unwrap().is_empty());
    assert!(second.plays("band"));
}

#[test]
fn storage_that_cannot_be_written_is_reported() {
    let desk = Desk::new(SPARKS);
    let storage: Arc<dyn Storage> = Arc::new(DataFolder::at(desk.script().join("inside a file")));
    let mut desk = desk.recovering_from(&storage);
    desk.retype("emitter(\"typed\");");
    desk.see("cannot keep a recovery copy");
}

#[test]
fn a_slider_change_in_a_built_in_script_is_in_its_place_at_the_next_start() {
    let storage = memory();
    let values = |desk: &mut Desk| -> Vec<ParamValue> {
        desk.app().player().program().effect.params.iter().map(|param| param.value).collect()
    };
    let mut first = Desk::opening(|_| embedded::lessons().into_iter().next()).recovering_from(&storage);
    let before = values(&mut first);
    let slider = first.harness.get_all_by_role(Role::Slider).map(|it| it.rect()).min_by_key(|rect| rect.top() as i32);
    first.click_picture(slider.unwrap().right_center() - vec2(9.0, 0.0), Modifiers::NONE);
    first.until("the change", |desk| values(desk) != before);
    let changed = values(&mut first);
    drop(first);

    let mut second = Desk::new(RIBBON).recovering_from(&storage);
    second.app().open(embedded::lessons().remove(0));
    second.until("the changed lesson", |desk| values(desk) == changed);
    second.click("Back to the original");
    second.until("the original", |desk| values(desk) == before);
    second.press(Modifiers::COMMAND, Key::Z);
    second.until("the changed lesson", |desk| values(desk) == changed);
    second.app().request_close();
    assert!(second.app().is_closed());
}
