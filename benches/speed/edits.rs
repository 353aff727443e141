//! From a save or a drag to the picture, through the window's own loop and the real watcher.
//! Panels are laid out but not painted.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Event, Key, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use sparkloom::app::App;
use sparkloom::compile::Program;
use sparkloom::files::embedded;

use crate::stopwatch::*;

struct Desk {
    harness: Harness<'static, Option<App>>,
    path: PathBuf,
    _folder: tempfile::TempDir,
}

/// What passed between a change and the end of the first frame that showed it.
struct Delay {
    frames: u32,
    milliseconds: f64,
    pipelines: usize,
}

impl Desk {
    fn open(write: impl FnOnce(&PathBuf)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut target) = (folder.path().join("scene.rhai"), None);
        write(&path);
        let opened = path.clone();
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            let app = app.get_or_insert_with(|| App::new(ui.ctx(), &GPU, Some(opened.clone())).unwrap());
            app.ui(ui);
            let target = target.get_or_insert_with(|| app.player().target(SIZE));
            app.draw(target);
            while app.work() {
                GPU.wait();
            }
            GPU.wait();
        };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).with_max_steps(1);
        let mut desk = Self { harness: builder.build_ui_state(frame, None), path, _folder: folder };
        while desk.program().effect.emitters.is_empty() {
            desk.harness.step();
        }
        desk.harness.state_mut().as_mut().unwrap().clock().seconds = 4.0;
        desk.harness.run_steps(40);
        desk
    }

    fn shipped(name: &str) -> Self {
        Self::open(|path| embedded::save_copy(&embedded::find(name).unwrap(), path).unwrap())
    }

    fn with(script: &str) -> Self {
        Self::open(|path| fs::write(path, script).unwrap())
    }

    fn program(&mut self) -> Arc<Program> {
        self.harness.state_mut().as_mut().unwrap().player().program().clone()
    }

    fn frame(&mut self) -> f64 {
        median([(); 21].map(|()| milliseconds(|| self.harness.step())))
    }

    fn delay(&mut self, change: impl FnOnce(&mut Self)) -> Delay {
        let (before, created, mut frames) = (self.program(), GPU.pipelines_created(), 0);
        change(self);
        let milliseconds = milliseconds(|| {
            while Arc::ptr_eq(&before, &self.program()) {
                self.harness.step();
                frames += 1;
                assert!(frames < 2_000, "the change never showed");
            }
        });
        Delay { frames, milliseconds, pipelines: GPU.pipelines_created() - created }
    }

    fn save(&mut self, text: &str) -> Delay {
        self.delay(|desk| fs::write(&desk.path, text).unwrap())
    }

    fn replace(&mut self, old: &str, new: &str) -> Delay {
        let text = fs::read_to_string(&self.path).unwrap();
        assert!(text.contains(old), "{old}");
        self.save(&text.replacen(old, new, 1))
    }
}

fn report(what: &str, frame: f64, delays: &[Delay]) {
    let frames = delays.iter().map(|delay| delay.frames).max().unwrap_or(0);
    let pipelines = delays.iter().map(|delay| delay.pipelines).max().unwrap_or(0);
    println!(
        "| {what} | {frame:.1} | {frames} | {:.1} | {pipelines} |",
        median(delays.iter().map(|it| it.milliseconds))
    );
}

const DELAYS: [&str; 5] = ["Change", "Frame, ms", "Most frames", "Median, ms", "Most new pipelines"];

pub fn numbers() {
    heading(&DELAYS);
    for path in embedded::gallery().into_iter().chain(embedded::lessons()) {
        let mut desk = Desk::shipped(embedded::name(&path));
        let (frame, text) = (desk.frame(), fs::read_to_string(&desk.path).unwrap());
        let seeds = [1, 2, 3].map(|seed| desk.save(&format!("{text}\nscene().seed({seed});")));
        report(embedded::name(&path), frame, &seeds);
    }
}

pub fn structure() {
    heading(&DELAYS);
    let mut desk = Desk::with("ribbon(`a`).ribbon_shape(`=1. - p`);");
    let frame = desk.frame();
    let mut shape = |code: &str| desk.save(&format!("ribbon(`a`).ribbon_shape(`={code}`);"));
    report("a number in a snippet", frame, &["1.1 - p", "1.2 - p", "1.3 - p"].map(&mut shape));
    report("a snippet", frame, &["sin(p * PI)", "sqrt(p)", "p * p", "fract(3 * p - t)", "exp(-p)"].map(&mut shape));

    let jet = "emitter(`e`).spawn_rate(5000).life_time(2).cone(20, 5..8).acceleration([0, -6, 0]).blending(`additive`)";
    let mut desk = Desk::with(&format!("{jet}.size(0.03);"));
    let frame = desk.frame();
    let mut setters = |setters: &str| desk.save(&format!("{jet}.size(0.03){setters};"));
    let keys = [".size([0.01, 0.05, 0.02])", ".color([`red`, `blue`])", ".opacity([1, 0.5, 0])"];
    report("keys for 10,000 sparks", frame, &keys.map(&mut setters));
    report("their texture", frame, &[".texture(`disc`)", ".texture(`ring`)", ".texture(`star`)"].map(&mut setters));

    let wall = scene("many-emitters", 1);
    let first = milliseconds(|| _ = Playing::new(&wall).frame_at(5.0));
    let mut desk = Desk::with(&wall);
    let frame = desk.frame();
    let rates = [21, 22, 23].map(|rate| desk.replace(&format!("rate({})", rate - 1), &format!("rate({rate})")));
    report("a number among 80 emitters", frame, &rates);
    println!("| their first picture | | | {first:.0} | |");
}

pub fn panels() {
    heading(&DELAYS);
    let mut desk = Desk::shipped("03");
    let frame = desk.frame();
    let pos = desk.harness.get_by_role_and_label(Role::Slider, "Rate").rect().center();
    desk.harness.hover_at(pos);
    desk.harness.event(Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Default::default(),
    });
    desk.harness.run_steps(5);
    let drags = [8.0, 16.0, 24.0].map(|by| desk.delay(|desk| desk.harness.hover_at(pos - egui::vec2(by, 0.0))));
    report("a dragged slider", frame, &drags);

    let mut desk = Desk::shipped("fountain");
    let closed = desk.frame();
    desk.harness.key_press(Key::U);
    println!("| closed panels, against all hidden | {closed:.1} against {:.1} | | | |", desk.frame());
}

pub fn reloads() {
    heading(&["Saves", "Resident, MiB"]);
    let script = |save: u32| {
        format!("emitter(`e`).spawn_rate({}).force(gravity(1)).size(`=.1 + {save}. / 1e4`);", 10 + save % 90)
    };
    let mut desk = Desk::with(&script(0));
    for save in 1..=1_000 {
        desk.save(&script(save));
        if save % 250 == 0 || save == 10 {
            println!("| {save} | {:.1} |", memory("self", "VmRSS:").unwrap_or(f64::NAN));
        }
    }
}
