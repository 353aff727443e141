//! The real window, on an X server of its own, judged by its pixels.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const SIZE: [usize; 2] = [1280, 720];
/// A green ribbon from x = −4 to 4 in a picture 10 m high, which bobs so that a frozen picture shows.
const BAND: &str = r#"camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(10);
ribbon("band").color("lime").ribbon_width(2).ribbon_path("=vec3(p * 8. - 4., 2.5 + .4 * sin(t * 3.), 0)")
    .ribbon_shape("=SHAPE");
"#;
/// In pixels: a tenth of the height between the two bars.
const METRE: f32 = (720.0 - 2.0 * 38.0) / 10.0;
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
/// The dark theme's colour for errors.
const ERROR: [u8; 3] = [255, 107, 107];
/// The dark theme's box around printed lines.
const WELL: [u8; 3] = [13, 15, 20];

/// Ends its process when a test ends, however that is.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

struct Desktop {
    app: Running,
    _server: Running,
    display: String,
    window: String,
    folder: TempDir,
}

#[derive(PartialEq)]
struct Picture(Vec<[u8; 3]>);

impl Picture {
    fn count(&self, color: [u8; 3]) -> usize {
        self.0.iter().filter(|pixel| **pixel == color).count()
    }

    /// The rows of a column that have a colour.
    fn rows(&self, x: usize, color: [u8; 3]) -> Vec<usize> {
        (0..SIZE[1]).filter(|y| self.0[y * SIZE[0] + x] == color).collect()
    }

    /// Whether the band is as wide as `shape` says at p = ¼ and ¾.
    fn has_band(&self, shape: impl Fn(f32) -> f32) -> bool {
        self.has_band_around(640.0, shape)
    }

    fn has_band_around(&self, middle: f32, shape: impl Fn(f32) -> f32) -> bool {
        let width = |p: f32| self.rows((middle + (p * 8.0 - 4.0) * METRE) as usize, GREEN).len() as f32;
        [0.25, 0.75].into_iter().all(|p| (width(p) - 2.0 * METRE * shape(p)).abs() < 4.0)
    }
}

impl Desktop {
    fn open(script: &str, scale: f32) -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24", "-fbdir"]);
        let server = server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Running(server.expect("Xvfb starts"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        fs::create_dir(folder.path().join("work")).unwrap();
        fs::write(folder.path().join("work/scene.rhai"), script).unwrap();
        let mut app = Command::new(env!("CARGO_BIN_EXE_sparkloom"));
        app.arg("work/scene.rhai")
            .current_dir(folder.path())
            .stderr(fs::File::create(folder.path().join("log")).unwrap());
        app.env("XDG_DATA_HOME", folder.path().join("data"));
        app.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let mut desktop =
            Self { app: Running(app.spawn().unwrap()), _server: server, display, window: String::new(), folder };
        desktop.until("the window", |desktop| {
            desktop.window = desktop.xdotool("search --name scene.rhai");
            !desktop.window.is_empty()
        });
        desktop.act("windowfocus WINDOW mousemove 1270 400");
        desktop
    }

    fn script(&self) -> PathBuf {
        self.folder.path().join("work/scene.rhai")
    }

    fn save(&self, script: &str) {
        fs::write(self.script(), script).unwrap();
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool starts").stdout).unwrap().trim().into()
    }

    fn act(&self, words: &str) {
        self.xdotool(&words.replace("WINDOW", &self.window));
    }

    /// Xvfb keeps its screen in an XWD file, which ends with the pixels as B, G, R and a spare byte.
    fn picture(&self) -> Picture {
        let file = fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let (pixels, _) = file[file.len() - SIZE[0] * SIZE[1] * 4..].as_chunks::<4>();
        Picture(pixels.iter().map(|&[b, g, r, _]| [r, g, b]).collect())
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !holds(self) {
            assert!(self.app.0.try_wait().unwrap().is_none(), "it ended before {what}:\n{}", self.log());
            assert!(began.elapsed() < Duration::from_secs(90), "never came: {what}\n{}", self.log());
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn see(&mut self, what: &str, holds: impl Fn(&Picture) -> bool) {
        self.until(what, |desktop| holds(&desktop.picture()));
    }

    #[track_caller]
    fn see_the_band_move(&mut self) {
        let before = self.picture().rows(640, GREEN);
        self.see("movement", |picture| {
            picture.rows(640, GREEN).first().is_some_and(|top| top.abs_diff(before[0]) > 10)
        });
    }

    #[track_caller]
    fn quit(mut self) {
        self.act("windowfocus WINDOW key ctrl+q");
        self.until("the end", |desktop| desktop.app.0.try_wait().unwrap().is_some());
        let log = self.log();
        assert!(self.app.0.wait().unwrap().success() && !log.contains("panic") && !log.contains("alidation"), "{log}");
    }
}

#[test]
fn a_ribbon_changes_breaks_and_is_mended_without_losing_the_picture() {
    let mut desktop = Desktop::open(&BAND.replace("SHAPE", "1. - p"), 1.0);
    desktop.see("the first shape", |picture| picture.has_band(|p| 1.0 - p) && picture.count(ERROR) == 0);
    desktop.save(&BAND.replace("SHAPE", "p * p"));
    desktop.see("the second shape", |picture| picture.has_band(|p| p * p));

    desktop.save(&BAND.replace("SHAPE", "p * q"));
    desktop.see("the overlay", |picture| picture.count(ERROR) > 100 && picture.has_band(|p| p * p));
    desktop.see_the_band_move();
    assert!(desktop.log().contains("scene.rhai:3:25"), "{}", desktop.log());

    desktop.save(&BAND.replace("SHAPE", ".5"));
    desktop.see("the mended shape alone", |picture| picture.has_band(|_| 0.5) && picture.count(ERROR) == 0);
    desktop.quit();
}

#[test]
fn neither_a_runaway_script_nor_a_heavy_scene_keeps_the_next_save_out() {
    let mut desktop = Desktop::open(&BAND.replace("SHAPE", "p"), 1.0);
    desktop.see("the band", |picture| picture.has_band(|p| p));
    for (line, runaway) in ["loop {}", "fn f() { f() } f();", "let s = \"a\"; loop { s += s; }"].iter().enumerate() {
        desktop.save(&format!("{}{runaway}", "\n".repeat(line)));
        desktop.until("the error", |desktop| desktop.log().contains(&format!("scene.rhai:{}:", line + 1)));
        desktop.see_the_band_move();
    }
    desktop.save("emitter(\"a\").burst(1e5).life_time(FOREVER).size(100);");
    desktop.until("the warning", |desktop| desktop.log().contains("too much to draw"));
    desktop.save(&BAND.replace("SHAPE", "1. - p"));
    desktop.see("the mended scene", |picture| picture.has_band(|p| 1.0 - p));
    desktop.quit();
}

#[test]
fn a_slider_changes_the_picture_and_then_only_its_literal() {
    let script = format!("param(\"wide\", 0.50, 0..1); // é\r\n{}", BAND.replace("SHAPE", "wide"));
    let mut desktop = Desktop::open(&script, 1.0);
    // The sliders take the 310 pixels on the right.
    desktop.see("the first width", |picture| picture.has_band_around(485.0, |_| 0.5));
    desktop.act("mousemove 1125 84 sleep 0.3 mousedown 1 sleep 0.1 mousemove 1279 84");
    desktop.see("the full width", |picture| picture.has_band_around(485.0, |_| 1.0));
    assert_eq!(fs::read_to_string(desktop.script()).unwrap(), script);
    desktop.act("mouseup 1");
    desktop
        .until("the write", |desktop| fs::read_to_string(desktop.script()).unwrap() == script.replace("0.50", "1.00"));
    desktop.quit();
}

#[test]
fn what_a_closure_prints_while_it_plays_reaches_the_overlay_and_the_terminal() {
    let script =
        r#"emitter("a").burst(1).life_time(FOREVER).update(|p, dt| { if p.age > 0.5 { print("late " + 6 * 7); } });"#;
    let mut desktop = Desktop::open(script, 1.0);
    desktop.see("the printed lines", |picture| picture.count(WELL) > 5_000);
    assert!(desktop.log().contains("late 42"), "{}", desktop.log());
    desktop.quit();
}

#[test]
fn any_size_and_scale_draws() {
    for scale in [1.25, 1.5, 2.0] {
        let mut desktop = Desktop::open("scene().background(\"blue\"); emitter(\"a\").position([0, 0, 50]);", scale);
        for [width, height] in [[1, 1], [911, 651], [1, 900], [911, 651]] {
            desktop.act(&format!("windowsize WINDOW {width} {height}"));
            let area = width * usize::min(height, SIZE[1]);
            desktop.see("the new size", |picture| (area / 2 + 1..=area).contains(&picture.count(BLUE)));
        }
        desktop.quit();
    }
}

#[test]
fn a_save_that_arrives_while_the_window_is_hidden_shows_when_it_is_back() {
    let mut desktop = Desktop::open("emitter(\"broken at the start\"", 1.0);
    desktop.see("the overlay", |picture| picture.count(ERROR) > 100);
    desktop.act("windowunmap --sync WINDOW");
    desktop.save(&format!("print(\"arrived\");{}", BAND.replace("SHAPE", "p")));
    desktop.until("the save", |desktop| desktop.log().contains("arrived"));
    desktop.act("windowmap --sync WINDOW");
    desktop.see("the new script", |picture| picture.has_band(|p| p));
    desktop.quit();
}

#[test]
fn the_projector_shows_the_scene_and_never_an_error() {
    let mut desktop = Desktop::open(&BAND.replace("SHAPE", "p"), 1.0);
    desktop.see("the band", |picture| picture.has_band(|p| p));
    desktop.save(&BAND.replace("SHAPE", "q"));
    desktop.see("the overlay", |picture| picture.count(ERROR) > 100);
    desktop.act("key w");
    desktop.until("the projector", |desktop| !desktop.xdotool("search --name Projector").is_empty());
    desktop.act("search --name Projector windowmove 0 0 windowsize 1280 720 windowraise");
    // A metre is 72 pixels there, so the tail is 2 m wide at 4 m from the middle.
    let has_tail = |picture: &Picture, pixels: usize| picture.rows(925, GREEN).len().abs_diff(pixels) < 4;
    desktop.see("the scene alone", |picture| picture.count(ERROR) == 0 && has_tail(picture, 144));
    desktop.see_the_band_move();
    desktop.save(&BAND.replace("SHAPE", ".5"));
    desktop.see("the mended scene", |picture| has_tail(picture, 72));
    desktop.quit();
}

#[test]
fn a_lost_device_is_rebuilt_and_the_scene_goes_on() {
    let mut desktop = Desktop::open(&BAND.replace("SHAPE", "p"), 1.0);
    desktop.see("the band", |picture| picture.has_band(|p| p));
    desktop.act("key ctrl+shift+g");
    desktop.until("a new device", |desktop| desktop.log().contains("opened again"));
    desktop.see_the_band_move();
    desktop.save(&BAND.replace("SHAPE", "1. - p"));
    desktop.see("the next save", |picture| picture.has_band(|p| 1.0 - p));
    desktop.quit();
}

#[test]
fn typing_is_in_the_data_folder_when_the_program_is_killed() {
    let mut desktop = Desktop::open(&BAND.replace("SHAPE", "p"), 1.0);
    desktop.see("the band", |picture| picture.has_band(|p| p));
    desktop.act("key e");
    desktop.see("the code panel", |picture| picture.count(WELL) > 50_000);
    desktop.act("mousemove 200 400 click 1 sleep 0.5 type precious");
    let data = desktop.folder.path().join("data/sparkloom");
    let is_kept = || {
        let mut files = fs::read_dir(&data).into_iter().flatten().flatten();
        files.any(|file| {
            let is_backup = file.file_name().to_string_lossy().starts_with("recovery-");
            is_backup && fs::read_to_string(file.path()).is_ok_and(|text| text.contains("precious"))
        })
    };
    desktop.until("a backup", |_| is_kept());
    desktop.app.0.kill().unwrap();
    desktop.app.0.wait().unwrap();
    assert!(is_kept());
}
