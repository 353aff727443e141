//! The window's panels, driven through egui_kittest with no display.

mod coding;
mod drawing;
mod editing;
mod explaining;
mod keyboard;
mod layout;
mod playing;
mod recovering;
mod workspace;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sparkloom::app::App;
use sparkloom::effect::{ParamValue, Prop};
use sparkloom::files::embedded;
use sparkloom::host::{Host, MemoryStorage, Storage};
use tempfile::TempDir;

const SPARKS: &str =
    "let rate = param(\"rate\", 20, 0..100, #{ step: 1 });\r\nemitter(\"sparks\").spawn_rate(rate).size(0.50);\r\n";
const RIBBON: &str = "ribbon(\"band\").ribbon_shape(\"=1. - p\");\n";

fn memory() -> Arc<dyn Storage> {
    Arc::new(MemoryStorage::default())
}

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
        let (folder, mut gpu) = (TempDir::new().unwrap(), crate::rig::own_gpu());
        let (path, mut target) = (path(folder.path()), None);
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            let app = app.get_or_insert_with(|| App::new(ui.ctx(), &gpu, path.clone()).unwrap());
            app.ui(ui);
            if gpu.is_lost() {
                (gpu, target) = (crate::rig::own_gpu(), None);
                app.replace_gpu(&gpu).unwrap();
            }
            let target = target.get_or_insert_with(|| app.player().target([160, 90]));
            app.draw(target);
            // The window goes on with the picture between two frames.
            let drawn = Instant::now();
            gpu.wait();
            while app.work() && drawn.elapsed() < Duration::from_secs(5) {
                gpu.wait();
            }
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05).with_max_steps(1);
        let mut desk = Self { harness: builder.build_ui_state(frame, None), folder };
        desk.see("reload");
        desk
    }

    /// As the program starts with no script named, on a small screen.
    fn starting_with(storage: &Arc<dyn Storage>) -> Self {
        let mut desk = Self::opening(|_| None).recovering_from(storage);
        desk.harness.set_size(vec2(1024.0, 768.0));
        desk.app().remember(storage.clone());
        desk.harness.run_steps(4);
        desk
    }

    fn app(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn lose_device(&mut self) {
        let gpu = self.app().player().gpu();
        gpu.device().destroy();
        gpu.wait();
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

    fn scene(&self) -> Rect {
        self.harness.get_by_role_and_label(Role::Canvas, "Scene").rect()
    }

    fn click_middle(&mut self, modifiers: Modifiers) {
        self.click_picture(self.scene().center(), modifiers);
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
