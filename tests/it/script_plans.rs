//! Closures of plain arithmetic run without Rhai. They must do what Rhai does.

use std::cell::Cell;

use glam::{Vec3, Vec4};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use sparkloom::effect::{Prop, ScriptedParticle, Value};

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

/// Runs 400 cases. Each gives whether its closure had a plan, which at least a third must, or little was compared.
fn compare<S: Strategy>(cases: S, case: impl Fn(S::Value) -> Result<bool, TestCaseError>) {
    let config =
        ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() };
    let planned = Cell::new(0);
    TestRunner::new(config)
        .run(&cases, |value| case(value).map(|was| planned.set(planned.get() + u32::from(was))))
        .unwrap();
    assert!(planned.get() > 400 / 3, "only {} had a plan", planned.get());
}

#[test]
fn a_track_gives_what_rhai_gives() {
    compare(expression(TRACK_LEAVES), |body| {
        let [(quick, has_plan), (slow, slow_has_plan)] = ["", IDLE_LOOP].map(|idle| {
            let effect = run(&format!("{START} node(\"n\").scale(|t| {{ {idle} {body} }});")).effect.unwrap();
            let Some(Value::Track(track)) = effect.nodes[1].props.get(Prop::NodeScale) else { panic!("no track") };
            ([0.0, 0.7, 12.0].map(|seconds| track.at(seconds).map_err(|error| error.message)), track.is_planned())
        });
        prop_assert!(!slow_has_plan);
        prop_assert_eq!(quick, slow);
        Ok(has_plan)
    });
}

#[test]
fn an_update_does_what_rhai_does() {
    compare(prop::collection::vec(filled(STATEMENTS, expression(STEP_LEAVES)), 1..4), |body| {
        let [(quick, has_plan), (slow, slow_has_plan)] = ["", IDLE_LOOP].map(|idle| {
            let closure = format!("|p, dt, t| {{ {idle} let n = 1.5; {} p.angles.x = n; }}", body.concat());
            let attributes = r#".attribute("heat", 0).attribute("home", [0, 0, 0])"#;
            let effect = run(&format!("{START} emitter(\"e\"){attributes}.update({closure});")).effect.unwrap();
            let mut particles = [0, 5].map(|id| ScriptedParticle {
                id,
                age: 0.3,
                position: Vec3::new(1.0, -2.0, 3.0),
                velocity: Vec3::ONE,
                color: Vec3::splat(0.6),
                attributes: [Vec4::X * 0.9; 8],
                ..Default::default()
            });
            let outcome = step(&effect).run(&mut particles, 2.2, 0.1).map_err(|error| error.message);
            let seen = format!("{outcome:?} {particles:?}").replace("-0.0,", "0.0,").replace("-0.0)", "0.0)");
            (seen, step(&effect).is_planned())
        });
        prop_assert!(!slow_has_plan);
        prop_assert_eq!(quick, slow);
        Ok(has_plan)
    });
}

#[test]
fn a_newborn_takes_only_its_part_of_the_step() {
    for idle in ["", IDLE_LOOP] {
        let effect = run(&format!("emitter(\"e\").update(|p, dt| {{ {idle} p.size = dt; }});")).effect.unwrap();
        let mut particles =
            [0.0, 0.75, 0.0].map(|before_birth| ScriptedParticle { before_birth, ..Default::default() });
        step(&effect).run(&mut particles, 1.0, 0.5).unwrap();
        assert_eq!(particles.map(|particle| particle.size), [0.5, 0.125, 0.5]);
    }
}
