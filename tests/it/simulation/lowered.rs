//! Closures that are lowered to the GPU. They must do what Rhai does.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use sparkloom::effect::Update;
use sparkloom::player::Sample;
use sparkloom::shader::snippet::{Access, Translator, Type, Variable};

use super::{assert_close, only};
use crate::rig::{compile, play};
use crate::script::run;

const CASES: usize = 300;
/// This many bodies share a closure, and so a shader. Each is for one particle.
const BATCH: usize = 12;

fn filled(templates: &'static [&'static str], part: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (prop::sample::select(templates), prop::collection::vec(part, 3))
        .prop_map(|(template, parts)| template.replace('A', &parts[0]).replace('B', &parts[1]).replace('C', &parts[2]))
}

/// Mostly numbers, with enough vectors and lists among them that some are ill-typed.
fn expression() -> impl Strategy<Value = String> {
    const LEAVES: &[&str] = &[
        "t",
        "dt",
        "k",
        "0",
        "2",
        "-7",
        "0.5",
        "n",
        "n",
        "p.id",
        "p.id",
        "p.age",
        "p.position.y",
        "p.heat",
        "p.color.g",
        "rand()",
        "v.z",
        "table[1]",
        "options.gain",
        "p.velocity",
    ];
    const FORMS: &[&str] = &[
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / 4)",
        "(A / (abs(B) + 1))",
        "(A % 3)",
        "(A % -0.75)",
        "((A) ** 2)",
        "(-(A))",
        "sin(A)",
        "floor(A)",
        "round(A)",
        "abs(A)",
        "min(A, B)",
        "mod(A, 3)",
        "clamp(A, -1, 4)",
        "smoothstep(0, 3, A)",
        "mix(A, B, 0.25)",
        "ease_out_cubic(A)",
        "noise([A, B])",
        "vec3(A, B, C).y",
        "length([A, B, C])",
        "(vec3(A, 1, 2) * 3).normalize().x",
        "dot(cross(v, [A, 0, 1]), [1, 2, 3])",
        "(if A < B && !(C >= 1) || k == 2 { A } else { C })",
        "half(A)",
        "[A, B, C][-1]",
        "table[p.id % 4]",
        "((p.id * 7919 + 13) % 101)",
    ];
    prop::sample::select(LEAVES).prop_map(String::from).prop_recursive(3, 12, 3, |inner| filled(FORMS, inner))
}

const START: &str = "let k = 3; let v = vec3(1, 2, 0.5); let table = [1, -2.5, 4, 8]; let options = #{ gain: 1.25 };
    fn half(x) { let y = x / 2; if y > 9 { return 9; } y } fn grow(q, by) { q.size += abs(by); }";
const STATEMENTS: &[&str] = &[
    "p.position.y += A;",
    "p.position += v * A;",
    "p.velocity = [A, B, 0];",
    "p.heat = A;",
    "n *= A;",
    "let n = A;",
    "p.alive = A < B + 3;",
    "p.color = rgb(abs(A), 0, 1) * 2;",
    "if A > B { p.size = abs(C); return; }",
    "{ let n = A; p.position.z = n; }",
    "grow(p, A);",
    "p.position.z += rand(1..2) + rand();",
    "for i in 0..4 { n += i * A; }",
    "for i in 1..=k { if i == 2 { continue; } n -= A; if n > B { break; } }",
    "for (x, i) in table { p.heat += x * i + A; }",
    "for x in range(0.0, 1.0, 0.25) { n += x; }",
    "for i in 0..p.id % 5 { n += rand(); }",
    "let i = 0; while i < 5 { n += A; i += 2; }",
    "let list = [A, B, 1, 2]; list[p.id % 4] = C; n = list[0] + list[3];",
];

fn script(body: &str, place: &str) -> String {
    format!(
        r#"{START} emitter("e").burst({BATCH}).step_rate(8).life_time(9).position([1, -2, 3]).velocity([1, 0.5, 0])
            .color(rgb(0.5, 0.25, 1)).attribute("heat", 0.75).update(|p, dt, t| {{ {body} }}{place});"#
    )
}

fn is_lowered(script: &str) -> bool {
    run(script).effect.is_some_and(|effect| matches!(effect.emitters[0].update, Some(Update::Lowered(..))))
}

fn numbers(particle: &Sample) -> Vec<f32> {
    [&particle.position.to_array()[..], &particle.velocity.to_array(), &particle.color.to_array(), &[particle.size]]
        .concat()
}

#[test]
fn a_lowered_closure_does_what_rhai_does() {
    let mut runner = TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() });
    let statements = prop::collection::vec(filled(STATEMENTS, expression()), 1..4);
    let bodies = (0..CASES).map(|_| statements.new_tree(&mut runner).unwrap().current().concat());
    let bodies = bodies.map(|body| format!("let n = 1.5; {body} p.position.x += n + p.heat;"));
    let lowered: Vec<String> = bodies.filter(|body| is_lowered(&script(body, ""))).collect();
    assert!(lowered.len() > CASES * 2 / 3, "only {} were lowered", lowered.len());
    for batch in lowered.chunks(BATCH) {
        let all: String =
            batch.iter().enumerate().map(|(id, body)| format!("if p.id == {id} {{ {body} }}\n")).collect();
        assert!(is_lowered(&script(&all, "")) && !is_lowered(&script(&all, r#", "cpu""#)), "{all}");
        let [on_gpu, in_rhai] = ["", r#", "cpu""#].map(|place| play(&script(&all, place)).particles("e", 0.25));
        let ids = |particles: &[Sample]| particles.iter().map(|it| it.id).collect::<Vec<_>>();
        assert_eq!(ids(&on_gpu), ids(&in_rhai), "{all}");
        for (got, expected, id) in on_gpu.iter().zip(&in_rhai).map(|(a, b)| (numbers(a), numbers(b), a.id as usize)) {
            let within = 1e-4 * expected.iter().fold(1f32, |most, number| most.max(number.abs()));
            let is_near = got.iter().zip(&expected).all(|(got, expected)| (got - expected).abs() <= within);
            assert!(is_near, "{:?}\n{got:?}\n{expected:?}", batch.get(id));
        }
    }
}

#[test]
fn what_the_gpu_cannot_match_runs_in_rhai_and_its_line_is_named() {
    for (statement, reason) in [
        ("p.size = (p.id * 6364136223846793 + 1) % 7;", "64 bits"),
        ("p.size = xor(p.id, 5);", "64 bits"),
        ("while p.size > 2 { p.size /= 2; }", "length is not known"),
        ("for i in 0..20000 { p.size += 0.001; }", "16,384"),
        ("p.size = [1, 2][p.id];", "outside its list"),
        ("p.size = `${p.id}`.len();", "text"),
    ] {
        let effect = run(&format!("emitter(\"e\").burst(1).update(|p, dt| {{\n p.size = 1;\n {statement}\n}});"))
            .effect
            .unwrap();
        let Some(Update::Closure(step, _)) = &effect.emitters[0].update else { panic!("{statement} was lowered") };
        let (span, why) = step.reason();
        assert!(why.contains(reason) && format!("{span:?}").contains(":3:"), "{statement}: {span:?} {why}");
    }
}

#[test]
fn a_long_loop_runs_to_its_end() {
    let script = r#"emitter("e").burst(1).step_rate(1).life_time(9).update(|p, dt| {
        let n = 0; for i in 0..100 { for j in 0..100 { n += 1; } } p.position.x = n; });"#;
    assert!(is_lowered(script));
    assert_eq!(only(&mut play(script), "e", 1.0).position.x, 10_000.0);
}

#[test]
fn it_goes_with_forces_colliders_and_events_and_in_great_numbers() {
    let script = r#"emitter("e").burst(1).life_time(9).position([0, 1, 0]).force(gravity(10)).collide("=position.y").bounce(0)
            .on_collision("hit", 1).update(|p, dt| { p.size += dt; });
        emitter("sparks").spawn_on("hit").life_time(9);"#;
    let mut rig = play(script);
    let ball = only(&mut rig, "e", 2.0);
    assert!(ball.position.y.abs() < 0.1 && !rig.particles("sparks", 2.0).is_empty());
    assert_close(ball.size - only(&mut rig, "e", 1.0).size, 1.0, 1e-4);
    assert!(compile(&script.replace("dt; })", "dt; }, \"cpu\")")).program.is_none());
    assert!(compile(r#"emitter("e").burst(500000).update(|p, dt| { p.size += dt; });"#).program.is_some());
}

#[test]
fn its_numbers_are_data() {
    let shaders = |rate: &str| {
        let script =
            format!(r#"let k = {rate}; emitter("e").burst(1).update(|p, dt| {{ p.size += k * dt * {rate}; }});"#);
        let Some(Update::Lowered(program, _)) = run(&script).effect.unwrap().emitters.remove(0).update else {
            panic!()
        };
        let variable = |name| Variable::new(name, Type::Float, Access::Write(format!("in_{name}")));
        let variables =
            [variable("size"), variable("dt"), Variable::new(sparkloom::tree::TIME, Type::Float, Access::Time)];
        Translator::default().print(&program, &variables, "s1").unwrap().wgsl
    };
    assert_eq!(shaders("2"), shaders("0.37"));
}

#[test]
fn a_newborn_takes_only_its_part_of_the_step() {
    for place in ["", r#", "cpu""#] {
        let script = format!(
            r#"emitter("e").spawn_rate(8).step_rate(2).life_time(9).update(|p, dt| {{ p.size = dt; }}{place});"#
        );
        let sizes: Vec<f32> = play(&script).particles("e", 0.5).iter().map(|it| it.size).collect();
        assert_eq!(sizes[..4], [0.5, 0.375, 0.25, 0.125]);
    }
}
