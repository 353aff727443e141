//! What a save costs: no pipeline for a changed number, and no memory that stays.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::path::PathBuf;

use sparkloom::compile::{Compiler, Program};
use sparkloom::files::{Files, embedded};
use sparkloom::player::{Player, Shot};
use sparkloom::{edit, script};

/// Takes saves as the window does, on a device of its own so that other tests do not count.
struct Editor {
    compiler: Compiler,
    player: Player,
    target: wgpu::Texture,
    path: PathBuf,
}

impl Editor {
    fn new() -> Self {
        let player = Player::new(&crate::rig::own_gpu(), Program::empty()).unwrap();
        Self { compiler: Compiler::default(), target: player.target([16, 16]), player, path: "test.rhai".into() }
    }

    /// Tells whether the text was good.
    fn save(&mut self, text: &str) -> bool {
        let files = Files::default().with_text(&self.path, text);
        let program = self.compiler.compile(&files, &self.path, &Default::default()).program;
        program.is_some_and(|program| self.player.swap(program, true).is_ok())
    }

    fn draw(&mut self, seconds: f64) {
        self.player.request_statistics();
        self.player.draw(&Shot::new(seconds, [16, 16]), &self.target);
        self.player.settle();
    }

    fn pipelines(&self) -> usize {
        self.player.gpu().pipelines_created()
    }
}

/// Both ways of moving, a ribbon and a track, with `N` wherever a number may stand.
const SCENE: &str = r#"
    scene().background(rgb(0, 0, N)).bloom(N);
    node("hand").position(|t| [t * N, 0, 0]);
    emitter("formula").source("hand").spawn_rate(10 + 9000 * N).velocity([0, N..1, 0]).acceleration([N, 0, 0])
        .size("=.1 * N * p").opacity([1, N, 0]).blending("additive");
    emitter("stepped").spawn_rate(10 + N).force(gravity(param("pull", N))).update("=velocity.x += N * pull;");
    emitter("lowered").spawn_rate(10).update(|p, dt, t| { p.velocity.y += N * sin(N * t) * dt; });
    ribbon("band").ribbon_width(N).ribbon_shape("=pow(p, N) + sin(N * t)");
"#;

#[test]
fn a_changed_number_builds_no_pipeline_and_a_changed_snippet_does() {
    let mut editor = Editor::new();
    assert!(editor.save(&SCENE.replace('N', "0.01")));
    editor.draw(0.5);
    let built = editor.pipelines();
    for number in ["0.5", "1", "0", "0.999"] {
        assert!(editor.save(&SCENE.replace('N', number)));
        editor.draw(0.5);
        assert_eq!(editor.pipelines(), built, "{number}");
    }
    assert!(editor.save(&SCENE.replace('N', "1").replace("sin", "cos")));
    assert!(editor.pipelines() > built);
}

#[test]
fn a_number_that_crosses_a_threshold_builds_no_pipeline() {
    let cases = [
        ("emitter(`e`).color(rgb(N, 0, 0));", ["0.5", "3"]),
        ("emitter(`e`).blending(`additive`).color(rgb(N, 0, 0));", ["0.5", "3"]),
        ("mesh(`m`, `cube`).opacity(N);", ["1", "0.5"]),
        ("emitter(`e`).output(`cube`).opacity(N);", ["1", "0.5"]),
        ("emitter(`e`).trail_interval(N);", ["0", "0.1"]),
        ("emitter(`e`).force(gravity(1)).trail_interval(N);", ["0", "0.1"]),
    ];
    for (script, [low, high]) in cases {
        for [first, second] in [[low, high], [high, low]] {
            let mut editor = Editor::new();
            assert!(editor.save(&script.replace('N', first)));
            editor.draw(0.5);
            let built = editor.pipelines();
            assert!(editor.save(&script.replace('N', second)));
            editor.draw(0.5);
            assert_eq!(editor.pipelines(), built, "{script} from {first} to {second}");
        }
    }
}

#[test]
fn a_long_drag_keeps_the_pipelines_that_an_undo_needs() {
    let (mut editor, before) = (Editor::new(), SCENE.replace('N', "1").replace("sin", "cos"));
    assert!(editor.save(&before));
    (0..40).for_each(|step| assert!(editor.save(&SCENE.replace('N', &format!("0.5{step}")))));
    let built = editor.pipelines();
    assert!(editor.save(&before));
    assert_eq!(editor.pipelines(), built);
}

/// The text with each number that has a point, and each whole one from 20 up, a little lower. Smaller whole
/// numbers count loops and index lists, and so may make another scene.
fn nudged(text: &str) -> String {
    script::syntax::numbers(text).into_iter().rev().fold(text.to_owned(), |changed, place| {
        let (literal, value) = (&text[place.clone()], text[place.clone()].parse::<f64>().unwrap());
        let value = if literal.contains('.') { value * 0.99 } else { value - f64::from(value >= 20.0) };
        edit::replace(&changed, place, &edit::number(literal, value))
    })
}

#[test]
fn no_shipped_script_builds_a_pipeline_when_its_numbers_change() {
    let mut editor = Editor::new();
    for path in embedded::gallery().into_iter().chain(embedded::lessons()) {
        let text = &Files::default().text(&path).unwrap().text;
        editor.path = path;
        assert!(editor.save(text));
        let built = editor.pipelines();
        assert!(nudged(text) != *text && editor.save(&nudged(text)), "{}", nudged(text));
        assert_eq!(editor.pipelines(), built, "{}", editor.path.display());
    }
}

/// Counts the bytes that each thread holds. Unlike the size of the process, that leaves out the driver and other tests.
struct Counting;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn emitters_of_one_structure_share_their_pipelines() {
    let mut editor = Editor::new();
    let [few, many] = [2, 80].map(|count| {
        assert!(editor.save(&format!(
            "for i in 1..={count} {{
                let one = emitter(`${{i}}`).spawn_rate(i).velocity([i, 1, 0]).size(`=${{i}} * p`).color(hsl(i, 1, 0.5));
                if i % 2 == 0 {{ one.force(gravity(i)); }}
            }}"
        )));
        editor.draw(0.1);
        editor.pipelines()
    });
    assert_eq!(few, many);
}

#[test]
fn a_thousand_reloads_leave_memory_flat() {
    let mut editor = Editor::new();
    let mut held_after = |saves: std::ops::Range<u32>| {
        for save in saves {
            let text = SCENE.replace('N', &format!("0.001{save:04}"));
            match save % 50 {
                // A snippet, a name and a label that were never seen before.
                0 => assert!(editor.save(&format!(
                    r#"{text} label("{save}"); param("q{save}", 1); ribbon("r{save}").size("=q{save}{}");"#,
                    (5..11).map(|bit| [" + p", " * p"][(save >> bit & 1) as usize]).collect::<String>()
                ))),
                10 | 20 => assert!(!editor.save(&text.replace("sin", &format!("sin{save}")))),
                30 | 40 => assert!(!editor.save(&text.replace(';', ""))),
                _ => assert!(editor.save(&text)),
            }
            editor.draw(f64::from(save) / 60.0);
        }
        HELD.get()
    };
    // The caches fill first. After that, a leak of 100 bytes a save would show.
    let (early, late) = (held_after(0..200), held_after(200..1200));
    assert!(late - early < 100_000, "{early} bytes grew to {late}");
}
