//! What closures cost beside snippets, and what long GLSL costs to check and to build.

use std::path::Path;
use std::sync::Arc;

use sparkloom::compile::Compiler;
use sparkloom::files::Files;

use crate::stopwatch::*;

/// In each frame.
const STEPS: f64 = 30.0;
/// One job, as a closure's body and as a snippet.
const UPDATES: [(&str, &str, &str); 2] = [
    (
        "snow",
        "p.position += vec3(0.3 * sin(2 * p.age + p.phase), -0.7, 0) * dt; if p.position.y < -3 { p.position.y += 10; }",
        "position += vec3(.3 * sin(2 * age + phase), -.7, 0) * dt; if (position.y < -3) position.y += 10;",
    ),
    (
        "a loop of eight waves",
        "let sum = 0; for i in 1..9 { sum += sin(i * p.position.y + p.phase) / i; } p.position.x += sum * dt;",
        "float sum = 0; for (int i = 1; i < 9; i++) sum += sin(i * position.y + phase) / i; position.x += sum * dt;",
    ),
];

/// The particles lie behind the camera, so that the time is the update's. The two take turns.
pub fn closures() {
    heading(&["Update", "Particles", "Snippet, ms a step", "Closure", "Ratio", "Closure in Rhai"]);
    for (name, closure, snippet) in UPDATES {
        for count in [5_000, 500_000] {
            let open = |update: String| {
                Playing::new(&format!(
                    "emitter(`e`).at([0, 0, 999]).burst({count}).life_time(FOREVER).position([-8..8, -3..7, -3..3])
                        .attribute(`phase`, 0..TAU).output(`point`).blending(`additive`).update({update});"
                ))
            };
            let step = |playing: &mut Playing, frame: u32| playing.frame_at(f64::from(frame) * STEPS / 60.0) / STEPS;
            let mut both = [format!("`={snippet}`"), format!("|p, dt| {{ {closure} }}")].map(open);
            let times: Vec<[f64; 2]> = (0..15).map(|frame| both.each_mut().map(|it| step(it, frame))).collect();
            let [as_snippet, as_closure] = [0, 1].map(|side| median(times.iter().map(|pair| pair[side])));
            let in_rhai = (count == 5_000).then(|| {
                let mut playing = open(format!("|p, dt| {{ {closure} }}, `cpu`"));
                format!("{:.1}", median((0..3).map(|frame| step(&mut playing, frame))))
            });
            let (ratio, in_rhai) = (as_closure / as_snippet, in_rhai.unwrap_or_default());
            println!("| {name} | {count} | {as_snippet:.2} | {as_closure:.2} | {ratio:.2} | {in_rhai} |");
        }
    }
}

/// 250 functions of eight lines, all of which `every` reaches.
fn long_file() -> String {
    let function = |n: usize| {
        format!(
            "float f{n}(vec3 v) {{
    vec3 q = v * {n}.5 + vec3(1., 2., 3.);
    float d = length(max(abs(q) - .5, 0.));
    if (d > 2.) {{
        d = mix(d, q.y, .25);
    }}
    return d * sin(q.x);
}}\n"
        )
    };
    let calls: String = (0..250).map(|n| format!("sum += f{n}(v); ")).collect();
    format!(
        "{}float every(vec3 v) {{ float sum = 0.; {calls}return sum; }}",
        (0..250).map(function).collect::<String>()
    )
}

/// The first picture needs `MESA_SHADER_CACHE_DISABLE=true`.
pub fn glsl() {
    heading(&["GLSL", "Check, ms", "After a slider moves", "To the first picture"]);
    let table: Vec<String> = (0..1_000).map(|n| format!("{:?}", f64::from(n).sin())).collect();
    let table = format!("const float TABLE[1000] = float[]({});", table.join(", "));
    for (name, file, setters) in [
        ("2,000 lines, one function called", long_file(), "size(`=gain * f7(position)`)"),
        ("2,000 lines, all called", long_file(), "size(`=gain * every(position)`)"),
        ("a table of 1,000 numbers", table, "size(`=gain * TABLE[id % 1000]`)"),
        (
            "curl of simplex noise under `rk4`",
            include_str!("../scenes/simplex.glsl").into(),
            "force(`=gain * simplex_curl(position)`).integrator(`rk4`)",
        ),
    ] {
        let files = |gain: u32| {
            let script = format!("glsl(`a.glsl`); param(`gain`, 0.0{gain}); emitter(`e`).burst(100).{setters};");
            Files::default().with_text("a.rhai", script).with_text("a.glsl", file.clone())
        };
        let check = |compiler: &mut Compiler, gain| {
            let files = files(gain);
            milliseconds(|| assert!(compiler.compile(&files, Path::new("a.rhai"), &Arc::default()).program.is_some()))
        };
        let mut kept = Compiler::default();
        let fresh = median((1..8).map(|gain| check(&mut Compiler::default(), gain)));
        let slid = median((1..8).map(|gain| check(&mut kept, gain)));
        let first = milliseconds(|| _ = Playing::open(&files(1), Path::new("a.rhai")).frame_at(0.02));
        println!("| {name} | {fresh:.1} | {slid:.1} | {first:.0} |");
    }
}
