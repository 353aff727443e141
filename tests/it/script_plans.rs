//! Closures of plain arithmetic run without Rhai. They must do what Rhai does.

use glam::{Vec3, Vec4};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::effect::{Prop, ScriptedParticle};

use crate::script::{run, step};

/// A loop, however idle, leaves a closure to Rhai.
const IDLE_LOOP: &str = "while false {}";

fn filled(templates: &'static [&'static str], part: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    (prop::sample::select(templates), prop::collection::vec(part, 3))
        .prop_map(|(template, parts)| template.replace('A', &parts[0]).replace('B', &parts[1]).replace('C', &parts[2]))
}

/// Mostly numbers, with enough vectors, lists and flags among them that some are ill-typed.
fn expression(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A / B)",
        "(A % B)",
        "(A ** 2)",
        "(-A)",
        "sin(A)",
        "floor(A)",
        "abs(A)",
        "min(A, B)",
        "mod(A, B)",
        "clamp(A, B, C)",
        "smoothstep(0, 3, A)",
        "mix(A, B, 0.25)",
        "vec3(A, B, C).y",
        "length([A, B, C])",
        "(vec3(A, 1, 2) * B).normalize().x",
        "dot(cross(v, [A, 0, 1]), v)",
        "(if A < B && !(C >= 1) || k == 2 { A } else { C })",
        "half(A)",
        "[A, B, C]",
        "(A * 4611686018427387)",
    ];
    prop::sample::select(leaves).prop_map(String::from).prop_recursive(3, 12, 3, |inner| filled(FORMS, inner))
}

const START: &str =
    "let k = 3; let v = vec3(1, 2, 0.5); fn half(x) { let y = x / 2; y } fn grow(q, by) { q.size += by; }";
const TRACK_LEAVES: &[&str] = &["t", "t", "k", "0", "1", "7", "0.5", "PI", "v.z", "v"];
const STEP_LEAVES: &[&str] =
    &["t", "dt", "k", "0", "2", "0.5", "n", "p.id", "p.age", "p.position.y", "p.heat", "p.color.g", "p.velocity"];
const STATEMENTS: &[&str] = &[
    "p.position.y += A;",
    "p.position += v * A;",
    "p.velocity = [A, B, 0];",
    "p.heat = A;",
    "p.home.x -= A;",
    "n *= A;",
    "let n = A;",
    "p.age = A;",
    "p.alive = A < B;",
    "p.color = rgb(A, 0, 1) * 2;",
    "if A > B { p.size = C; return; }",
    "{ let n = A; p.opacity = n; }",
    "grow(p, A);",
    "p.spin.z = rand(1..2) + rand();",
    "p.id = A;",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_track_gives_what_rhai_gives(body in expression(TRACK_LEAVES)) {
        let [quick, slow] = ["", IDLE_LOOP].map(|idle| {
            let effect = run(&format!("{START} node(\"n\").scale(|t| {{ {idle} {body} }});")).effect.unwrap();
            [0.0, 0.7, 12.0].map(|seconds| effect.nodes[1].props.lanes_at(Prop::NodeScale, seconds).map_err(|fault| fault.message))
        });
        prop_assert_eq!(quick, slow);
    }

    #[test]
    fn an_update_does_what_rhai_does(body in prop::collection::vec(filled(STATEMENTS, expression(STEP_LEAVES)), 1..4)) {
        let [quick, slow] = ["", IDLE_LOOP].map(|idle| {
            let closure = format!("|p, dt, t| {{ {idle} let n = 1.5; {} p.angles.x = n; }}", body.concat());
            let effect = run(&format!("{START} emitter(\"e\").attribute(\"heat\", 0).attribute(\"home\", [0, 0, 0]).update({closure});")).effect.unwrap();
            let mut particles = [0, 5].map(|id| ScriptedParticle {
                id, age: 0.3, position: Vec3::new(1.0, -2.0, 3.0), velocity: Vec3::ONE, color: Vec3::splat(0.6), attributes: [Vec4::X * 0.9; 8], ..Default::default()
            });
            let outcome = step(&effect).run(&mut particles, 2.2, 0.1).map_err(|fault| fault.message);
            format!("{outcome:?} {particles:?}").replace("-0.0,", "0.0,").replace("-0.0)", "0.0)")
        });
        prop_assert_eq!(quick, slow);
    }
}
