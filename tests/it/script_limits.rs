//! Nothing that a script does can crash or freeze its caller, or reach outside.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sparkloom::effect::{Prop, ScriptedParticle};
use sparkloom::files::Files;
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
        ("", r#"node("n" + i)"#, limits::DECLARATIONS - 1),
        ("", r#"send("s")"#, limits::DECLARATIONS),
        ("", r#"light("l" + i)"#, limits::POINT_LIGHTS),
        ("", r#"glsl(i + ".glsl")"#, limits::IMPORTS),
        (floor, r#"e.output("quad")"#, limits::OUTPUTS_PER_EMITTER),
        (floor, r#"e.attribute("a" + i, 0)"#, limits::ATTRIBUTES),
        (floor, "e.force(gravity(1))", limits::RULES),
        (floor, r#"e.collide("m")"#, limits::RULES),
        (floor, "e.pin(i, [0, 0, 0])", limits::RULES),
        (floor, r#"e.on_death("x")"#, limits::RAISES),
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
    let cases: [(Script, usize, &str); 7] = [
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
            assert!(props.lanes_at(Prop::SpawnRate, 2.0).unwrap_err().span.is_some());
            assert_eq!(props.lanes_at(Prop::SpawnRate, 0.5).unwrap().x, 5.0);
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
    let effect = effect("let n = 0; emitter(\"e\").update(|p, dt| { n += 1; p.size = n; });");
    let mut particles = [ScriptedParticle::default(), ScriptedParticle::default()];
    step(&effect).run(&mut particles, 0.0, 0.1).unwrap();
    assert_eq!(particles.map(|particle| particle.size), [1.0, 1.0]);
    for change in ["seen.push(1)", "seen[0] += 1", "seen = [2]"] {
        let effect = crate::script::effect(&format!("let seen = [0]; emitter(\"e\").update(|p, dt| {{ {change}; }});"));
        let fault = step(&effect).run(&mut [ScriptedParticle::default()], 0.0, 0.1).unwrap_err();
        assert!(fault.message.contains("cannot be changed"), "{fault:?}");
    }
}

#[test]
fn many_slow_tracks_do_not_hold_up_a_run() {
    let effect =
        effect("for i in 0..9000 { node(`n${i}`).at(|t| { let x = 0; for k in 0..9000 { x += k; } [x, 0, 0] }); }");
    assert_eq!(effect.nodes.len(), 9001);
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
fn scripts_write_no_file_start_no_program_and_reach_no_network() {
    let folder = tempfile::tempdir().unwrap();
    let target = format!("{:?}", folder.path().join("made"));
    for call in [
        "write",
        "open",
        "open_file",
        "write_file",
        "save",
        "system",
        "exec",
        "command",
        "shell",
        "fetch",
        "http_get",
        "env",
    ] {
        refused(&format!("{call}({target});"), "there is no function");
    }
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
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
