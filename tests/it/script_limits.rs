//! Nothing that a script does can crash or freeze its caller, or reach outside.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use sparkloom::effect::{Prop, ScriptedParticle};
use sparkloom::files::Files;
use sparkloom::host::desktop::Threads;
use sparkloom::host::{Clock, Host, Workers};
use sparkloom::{limits, script};

use crate::script::{effect, run, run_with, step};

#[track_caller]
fn refused(text: &str, message: &str) {
    let found = run(text).diagnostics;
    let is_refusal =
        |it: &sparkloom::diagnostic::Diagnostic| it.is_error() && it.span.is_some() && it.message.contains(message);
    assert!(found.iter().any(is_refusal), "{found:?}");
}

/// Runs a test on less stack than any thread of the program has.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn each_count_may_reach_its_limit_and_not_pass_it() {
    let floor = r#"mesh("m", "plane"); let e = emitter("e");"#;
    let cases = [
        ("", r#"emitter("e" + i)"#, limits::EMITTERS),
        ("", r#"node("n" + i)"#, limits::DECLARATIONS),
        ("", r#"send("s")"#, limits::DECLARATIONS),
        ("", r#"light("l" + i)"#, limits::POINT_LIGHTS),
        ("", r#"glsl(i + ".glsl")"#, limits::IMPORTS),
        (floor, r#"e.output("quad")"#, limits::OUTPUTS_PER_EMITTER),
        (floor, r#"e.attribute("a" + i, 0)"#, limits::ATTRIBUTES),
        (floor, "e.force(gravity(1))", limits::RULES),
        (floor, r#"e.collide("m")"#, limits::RULES),
        (floor, "e.pin(i, [0, 0, 0])", limits::RULES),
        (floor, r#"e.on_death("x")"#, limits::EMITTED_EVENTS),
        (r#"let s = send("s");"#, "s.at(i)", limits::DECLARATIONS),
    ];
    for (before, each, limit) in cases {
        effect(&format!("{before} for i in 0..{limit} {{ {each}; }}"));
        refused(&format!("{before} for i in 0..={limit} {{ {each}; }}"), "at most");
    }
}

#[test]
fn each_size_may_reach_its_limit_and_not_pass_it() {
    type Script = fn(usize) -> String;
    fn nested(open: &str, close: &str, depth: usize) -> String {
        format!("let a = {}1{};", open.repeat(depth), close.repeat(depth))
    }
    let cases: [(Script, usize, &str); 14] = [
        (|n| nested("(", ")", n), limits::SCRIPT_NESTING, "more than 300 deep"),
        (|n| nested("[", "]", n), limits::SCRIPT_NESTING, "more than 300 deep"),
        (|n| nested("sin(", ")", n), limits::SCRIPT_NESTING, "more than 300 deep"),
        (|n| nested("#{a: ", "}", n), limits::SCRIPT_NESTING, "more than 300 deep"),
        (|n| nested("if true { ", "}", n), limits::SCRIPT_NESTING, "more than 300 deep"),
        (|n| format!("emitter(\"e\"){};", ".size(1)".repeat(n)), limits::SCRIPT_NESTING, "more than 300 calls"),
        (|n| format!("fn f(n) {{ if n > 1 {{ f(n - 1) }} }} f({n});"), limits::CALL_DEPTH, "more than 200 deep"),
        (|n| format!("let a = []; a.pad({n}, 0);"), limits::ARRAY_ITEMS, "too large"),
        (|n| format!("let s = \"\"; s.pad({n}, \"xxxxxxxxxxxxxxxx\");"), limits::STRING_BYTES, "too large"),
        (|n| format!("let a = []; a.pad({n}, 1); emitter(\"e\").size(a);"), limits::KEYS, "keys"),
        (|n| format!("emitter(\"e\").size(\"{}1\");", "1,".repeat(n - 1)), limits::KEYS, "keys"),
        (|n| format!("label(\"{}\");", "é".repeat(n)), limits::NAME_CHARACTERS, "characters"),
        (|n| "\n".repeat(n - 1), limits::SCRIPT_LINES, "lines"),
        (
            |n| format!("node(\"n0\"); for i in 0..{n} {{ node(`n${{i + 1}}`).attach(`n${{i}}`); }}"),
            limits::NODE_DEPTH,
            "deep",
        ),
    ];
    for (script, limit, message) in cases {
        effect(&script(limit));
        refused(&script(limit + 1), message);
    }
}

#[test]
fn long_chains_work_and_deep_nesting_is_refused() {
    on_small_stack(|| {
        effect(&format!("fn f() {{ for i in 0..2 {{ emitter(`e${{i}}`){}; }} }} f();", ".size(1)".repeat(250)));
        effect("fn down(n) { if n > 0 { down(n - 1) } } down(90);");
        refused(&format!("emitter(\"e\"){};", ".size(1)".repeat(100_000)), "deep");
        for (open, close) in [
            ("(", ")"),
            ("[", "]"),
            ("-", ""),
            ("{", "}"),
            ("|| ", ""),
            ("1 + ", ""),
            ("`${", "}`"),
            ("if true {} else ", ""),
        ] {
            refused(&format!("let a = {}1{};", open.repeat(50_000), close.repeat(50_000)), "");
        }
    });
}

#[test]
fn imports_are_limited() {
    let files: Vec<_> = (0..=limits::IMPORTS)
        .map(|index| (format!("scene/f{index}.rhai"), format!("import \"f{}\";", index + 1)))
        .collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    assert!(run_with("import \"f0\";", &files).diagnostics[0].message.contains("at most"));
}

const NESTERS: [&str; 3] = [
    "let a = []; loop { a = [take(a)]; }",
    "let f = || 1; loop { let g = f; f = || g; }",
    "let f = || 1; loop { let g = [[[f, f]]]; f = || g; }",
];

#[test]
fn data_nested_without_end_is_refused() {
    on_small_stack(|| NESTERS.iter().for_each(|text| refused(text, "too")));
}

#[test]
fn closures_that_run_away_while_playing_fail_alone() {
    on_small_stack(|| {
        for body in NESTERS.into_iter().chain(["loop {}", "f(0)", "sleep(100)", "let s = \"x\"; loop { s += s; }"]) {
            let effect = effect(&format!(
                "fn f(n) {{ f(n + 1) }} emitter(\"e\").update(|p, dt| {{ if p.id == 1 {{ {body} }} }}).spawn_rate(|t| {{ if t > 1 {{ {body} }} 5 }});"
            ));
            let props = &effect.emitters[0].props;
            assert!(props.components_at(Prop::SpawnRate, 2.0).unwrap_err().span.is_some());
            assert_eq!(props.components_at(Prop::SpawnRate, 0.5).unwrap().x, 5.0);
            let mut particles = [0, 1].map(|id| ScriptedParticle { id, ..Default::default() });
            assert!(step(&effect).run(&mut particles, 0.0, 0.1).unwrap_err().span.is_some());
        }
    });
}

#[test]
fn an_effect_that_holds_deep_constants_can_be_dropped_anywhere() {
    on_small_stack(|| {
        let effect = effect(
            "fn deep() { let f = || 1; for i in 0..50000 { let g = f; f = || g; } f } const D = deep(); node(\"n\").at(|t| [t, 0, 0]);",
        );
        assert!(effect.nodes[1].props.is_track(Prop::NodePosition));
    });
}

#[test]
fn a_closure_cannot_keep_state_from_one_particle_to_the_next() {
    let effect = effect("let n = 0; emitter(\"e\").update(|p, dt| { n += 1; p.size = n; }, `cpu`);");
    let mut particles = [ScriptedParticle::default(), ScriptedParticle::default()];
    step(&effect).run(&mut particles, 0.0, 0.1).unwrap();
    assert_eq!(particles.map(|particle| particle.size), [1.0, 1.0]);
    for change in ["seen.push(1)", "seen[0] += 1", "seen = [2]"] {
        let effect =
            crate::script::effect(&format!("let seen = [0]; emitter(\"e\").update(|p, dt| {{ {change}; }}, `cpu`);"));
        let fault = step(&effect).run(&mut [ScriptedParticle::default()], 0.0, 0.1).unwrap_err();
        assert!(fault.message.contains("cannot be changed"), "{fault:?}");
    }
}

/// Moves on by a fixed time whenever it is read.
struct TickingClock(Duration, AtomicU32);

impl Clock for TickingClock {
    fn now(&self) -> Duration {
        self.0 * self.1.fetch_add(1, Ordering::Relaxed)
    }
}

#[test]
fn many_slow_tracks_do_not_hold_up_a_run() {
    let tries_the_last = |tick: Duration| {
        let host = Host { clock: Arc::new(TickingClock(tick, 0.into())), ..Host::default() };
        let text = "for i in 1..=100 { node(`n${i}`).at(|t| { while false {} [1 / (100 - i), 0, 0] }); }";
        let ran = script::run(&Files::new(host).with_text("a.rhai", text), Path::new("a.rhai"), &Arc::default());
        assert_eq!(ran.effect.unwrap().nodes.len(), 101);
        !ran.diagnostics.is_empty()
    };
    assert!(tries_the_last(Duration::ZERO));
    // Each trial takes at least a tick, and half a second is allowed for all.
    assert!(!tries_the_last(Duration::from_millis(10)));
}

/// Counts the visits to the large stack.
#[derive(Default)]
struct CountingWorkers(AtomicU32);

impl Workers for CountingWorkers {
    fn spawn(&self, name: &str, job: Box<dyn FnOnce() + Send>) {
        Threads.spawn(name, job);
    }

    fn run_on_large_stack(&self, job: &mut (dyn FnMut() + Send)) {
        self.0.fetch_add(1, Ordering::Relaxed);
        Threads.run_on_large_stack(job);
    }
}

#[test]
fn only_a_long_track_that_may_nest_data_leaves_its_callers_thread() {
    let cases = [
        ("", 0),
        ("let a = [1, [2]]; a.push(a);", 0),
        ("let x = 0; for i in 0..500 { x += wave(t * i); }", 0),
        ("let v = vec3(0); for i in 0..500 { v += [cos(i), sin(i), 0]; }", 0),
        ("let a = 1; for i in 0..500 { a = [a]; }", 1),
        ("let a = [1, 2, 3]; for i in 0..500 { let b = []; b += a..a; }", 1),
        ("let a = 1; for i in 0..500 { a = wrap(a); }", 1),
        ("let a = 1; for i in 0..500 { a = [cosh(a)]; }", 1),
        ("let a = [1]; for i in 0..500 { a[0] = a; }", 1),
        ("let a = [1]; for i in 0..500 { let b = []; b.push(a); a = b; }", 1),
        ("let a = 1; for i in 0..500 { a = loop { break [a] }; }", 1),
    ];
    for (body, visits) in cases {
        let workers = Arc::new(CountingWorkers::default());
        let functions = "fn wave(x) { sin(x) / 2 } fn wrap(x) { [x] } fn cosh(x) { x }";
        let text = format!("{functions} node(\"n\").at(|t| {{ {body} [t, 0, 0] }});");
        let files = Files::new(Host { workers: workers.clone(), ..Host::default() }).with_text("a.rhai", text);
        let effect = script::run(&files, Path::new("a.rhai"), &Arc::default()).effect.unwrap();
        workers.0.store(0, Ordering::Relaxed);
        assert_eq!(effect.nodes[1].props.components_at(Prop::NodePosition, 2.0).unwrap().x, 2.0);
        assert_eq!(workers.0.load(Ordering::Relaxed), visits, "{body}");
    }
}

#[test]
fn a_closure_that_outgrows_a_small_stack_gives_its_value_and_acts_once() {
    let wrap = |depth: usize| format!("let a = []; for i in 0..{depth} {{ a = [[[[[[[[take(a)]]]]]]]]; }}");
    let brackets = format!("{}1{}", "#{a: ".repeat(280), "}".repeat(280));
    let mut bodies = vec![
        "down(150);".to_owned(),
        format!("let a = {brackets}; a.to_json();"),
        format!("parse_json({:?});", brackets.replace("#{a", "{\"a\"")),
        "let a = lib::DEEP;".into(),
        "let a = global::DEEP;".into(),
    ];
    for depth in (0..40).chain([300]) {
        bodies.push(format!("{} let b = a; b.to_string();", wrap(depth)));
        bodies.push(format!("{} #{{a: a}}.to_json();", wrap(depth)));
    }
    on_small_stack(move || {
        let deep = format!("const DEEP = {{ {} take(a) }};", wrap(600));
        let library = format!("export {deep}");
        for body in bodies {
            let start = match () {
                () if body.contains("lib::") => "import \"lib\" as lib;",
                () if body.contains("global::") => &deep,
                () => "",
            };
            let track = format!("|t| {{ if t > 1 {{ {body} }} [t, 0, 0] }}");
            let text = format!("{start} fn down(n) {{ if n > 0 {{ down(n - 1) }} }} node(\"n\").at({track});");
            let effect = run_with(&text, &[("scene/lib.rhai", &library)]).effect.unwrap();
            assert_eq!(
                effect.nodes[1].props.components_at(Prop::NodePosition, 2.0).map(|place| place.x),
                Ok(2.0),
                "{body}"
            );
        }
    });

    // The second particle is the first to need the large stack.
    let effect = effect("emitter(\"e\").update(|p, dt| { p.size += 1; for i in 0..p.id {} });");
    let mut particles = [1, 5000, 2].map(|id| ScriptedParticle { id, ..Default::default() });
    step(&effect).run(&mut particles, 0.0, 0.1).unwrap();
    assert_eq!(particles.map(|particle| particle.size), [1.0; 3]);
}

#[test]
fn too_many_labels_are_refused_before_any_is_drawn_and_the_next_save_is_taken() {
    let text = r#"let s = ""; for i in 0..49 { s += "a long line of text\n"; } for i in 0..2000 { label(s + i); }"#;
    let mut compiler = sparkloom::compile::Compiler::default();
    let mut compile = |text: &str| {
        compiler.compile(&Files::default().with_text("a.rhai", text), Path::new("a.rhai"), &Arc::default())
    };
    let found = compile(text).diagnostics;
    assert!(found.len() == 1 && found[0].message.contains("labels and meshes take more than 2 GiB"), "{found:?}");
    assert_eq!(found[0].span.as_ref().unwrap().text(), "s + i");
    assert!(compile("label(\"one\");").program.is_some());

    let cancelled = AtomicBool::new(true);
    assert_eq!(sparkloom::assets::Assets::default().begin(&effect(text), &cancelled), Ok(()));
}

#[test]
fn a_cancelled_run_stops() {
    let files = Files::default().with_text("a.rhai", "loop {}");
    let ran = script::run(&files, Path::new("a.rhai"), &Arc::new(AtomicBool::new(true)));
    assert!(ran.effect.is_none() && ran.diagnostics[0].message.contains("cancelled"));
}

#[test]
fn floods_of_errors_and_prints_are_cut_short() {
    assert_eq!(run(&"scene().oops(1);\n".repeat(1000)).diagnostics.len(), limits::DIAGNOSTICS);
    let missing: String = (0..100).map(|i| format!("emitter(\"e{i}\").texture(\"{i}.png\");\n")).collect();
    assert_eq!(crate::rig::compile(&missing).diagnostics.len(), limits::DIAGNOSTICS);
    assert_eq!(run("for i in 0..1000 { scene().ambient(-1 - i); }").diagnostics.len(), 1);
    assert_eq!(run("for i in 0..100000 { print(i); }").printed.len(), 201);
}

#[test]
fn scripts_run_no_text_never_sleep_and_download_nothing() {
    refused("let f = Fn(\"x\"); loop { f = f.curry(f); }", "no `curry`");
    refused("eval(\"1\");", "cannot run text");
    refused("Fn(\"ev\" + \"al\").call(\"1\");", "");
    refused("Fn(\"sleep\").call(100);", "cannot sleep");
    for text in [
        "import \"https://example.invalid/a\";",
        "glsl(\"//example.invalid/a\");",
        r#"glsl("\\??\\UNC\\example.invalid\\a");"#,
        "mesh(\"m\", \"ftp://example.invalid/a.obj\");",
    ] {
        refused(text, "nothing is downloaded");
    }
}
