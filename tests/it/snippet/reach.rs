//! What snippets can read of the scene, in whole scripts.

use std::f64::consts::TAU;

use glam::{Vec3, vec3};
use image::RgbaImage;

use crate::rig::{Rig, compile, play, play_in};
use crate::scratch::Scratch;

#[track_caller]
fn assert_at(rig: &mut Rig, name: &str, seconds: f64, expected: Vec3, within: f32) {
    let found = rig.particles(name, seconds)[0].position;
    assert!(found.abs_diff_eq(expected, within), "`{name}` at {seconds} s is at {found}, not {expected}");
}

/// The place and the message of a script's first error.
#[track_caller]
fn error_of(script: &str) -> (String, String) {
    let error = compile(script).diagnostics.remove(0);
    assert!(error.is_error(), "{error:?}");
    (error.span.unwrap().text().to_owned(), error.message)
}

#[test]
fn a_picture_is_read_in_births_forces_colliders_and_looks() {
    let scratch = Scratch::new();
    RgbaImage::from_pixel(4, 4, [51, 102, 255, 0].into()).save(scratch.path("map.png")).unwrap();
    let script = r#"image("map", "map.png");
        let texel = "sample('map', vec2(.5))";
        fn one(name) { emitter(name).burst(1).life_time(9) }
        one("born").position(`=${texel}.rgb`).size(`=${texel}.g`).color(`=${texel}.bgr`);
        one("pushed").force(`=${texel}.rgb`).integrator("rk4");
        one("landed").position([0, 1, 0]).force(gravity(10)).collide(`=position.y - ${texel}.g`).bounce(0);
        one("moved").offset(`=${texel}.rgb * age`);"#;
    let (mut rig, texel) = (play_in(scratch.folder(), script), vec3(0.2, 0.4, 1.0));
    assert_at(&mut rig, "born", 1.0, texel, 1e-3);
    assert!((rig.particles("born", 1.0)[0].size - 0.4).abs() < 1e-3);
    assert_at(&mut rig, "pushed", 2.0, 2.0 * texel, 5e-3);
    assert_at(&mut rig, "landed", 2.0, Vec3::Y * 0.4, 1e-2);
    assert_at(&mut rig, "moved", 3.0, 3.0 * texel, 5e-3);
}

#[test]
fn curl_of_simplex_noise_is_within_the_limits() {
    let script = r#"glsl("simplex.glsl"); emitter("a").burst(1).position([0.3, 0.2, 0.1])
        .force("=simplex_curl(position)").integrator("rk4");"#;
    let mut rig = play_in(&std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/scenes"), script);
    assert!(rig.particles("a", 0.1)[0].velocity.length() > 0.01);
}

#[test]
fn the_birth_is_remembered() {
    let mut rig = play(
        r#"fn one(name) { emitter(name).burst(1).life_time(9).position([1, 2, 3]).velocity([4, 0, 0]) }
        one("formula").offset("=birth_position - position + birth_velocity.yxz");
        one("stepped").force(linear_drag(1)).update("=position = birth_position + birth_velocity.yxz * age;");
        one("spring").force("=PI * PI * (birth_position - position)").integrator("rk4");"#,
    );
    assert_at(&mut rig, "formula", 2.0, vec3(1.0, 6.0, 3.0), 1e-4);
    assert_at(&mut rig, "spring", 0.5, vec3(1.0 + 4.0 / std::f32::consts::PI, 2.0, 3.0), 1e-3);
    assert!((rig.particles("stepped", 2.0)[0].position.y - 10.0).abs() < 0.1);
    assert_eq!(error_of(r#"emitter("a").velocity("=birth_position");"#).0, "birth_position");
}

#[test]
fn looks_know_where_the_camera_is() {
    let mut rig = play(
        r#"camera().position(|t| [0, 0, 3 + t]); emitter("a").burst(1).life_time(9).position([4, 0, 0])
            .size("=distance(position, camera_position)");"#,
    );
    assert!((rig.particles("a", 0.0)[0].size - 5.0).abs() < 1e-4);
    assert_eq!(error_of(r#"emitter("a").force("=camera_position");"#).0, "camera_position");
}

#[test]
fn since_counts_from_the_last_sending_in_snippets_and_tracks() {
    let mut rig = play(
        r#"send("fire").at([1, 4]); send("tick").at(0.5).every(2);
        spawner("volley").start_on("fire").spawn_rate(4).duration(0.6);
        fn one(name) { emitter(name).burst(1).life_time(FOREVER) }
        one("snippet").offset("=vec3(since('fire'), since('tick'), since('volley'))");
        one("stepped").update("=position = vec3(since('fire'), since('tick'), since('volley'));");
        node("hand").position(|t| [since("fire"), since("tick"), since("volley")]);
        one("track").offset("=node_position('hand')");"#,
    );
    for name in ["snippet", "stepped", "track"] {
        assert!(rig.particles(name, 0.25)[0].position.max_element() < 0.0, "{name}");
        assert_at(&mut rig, name, 3.0, vec3(2.0, 0.5, 1.5), 1e-3);
        assert_at(&mut rig, name, 4.3, vec3(0.3, 1.8, 0.05), 1e-3);
        assert_at(&mut rig, name, 1.3, vec3(0.3, 0.8, 0.05), 1e-3);
    }
    for user in [r#"ribbon("r").ribbon_width("=since('pop')");"#, r#"node("n").scale(|t| since("pop"));"#] {
        let (_, message) =
            error_of(&format!(r#"emitter("a").on_death("pop", 1); emitter("b").spawn_on("pop"); {user}"#));
        assert!(message.contains("particle"), "{message}");
    }
}

#[test]
fn periodic_functions_of_the_time_are_as_exact_after_a_week() {
    let mut rig = play(
        r#"param("rate", 7.3);
        emitter("a").burst(1).life_time(FOREVER).offset("=vec3(sin(rate * t + 1), fract(t / 3), mod(2 * t - .5, 5))");
        emitter("b").burst(1).life_time(FOREVER).offset(`=
            float wave(float phase) { return cos(phase); }
            float turn = t * (id + 2);
            return vec3(wave(turn), sin(vec2(1, 3) * t));`);"#,
    );
    for seconds in [0.37, 604_800.37, 604_800.387, 31_536_000.123] {
        let first = [(7.3 * seconds + 1.0f64).sin(), (seconds / 3.0).fract(), (2.0 * seconds - 0.5) % 5.0];
        let second = [(2.0 * seconds % TAU).cos(), seconds.sin(), (3.0 * seconds).sin()];
        for (name, expected) in [("a", first), ("b", second)] {
            assert_at(&mut rig, name, seconds, Vec3::from(expected.map(|it| it as f32)), 2e-3);
        }
    }
}

#[test]
fn scripts_and_snippets_agree_on_noise_and_easings() {
    let curves = ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"];
    let easings = curves.map(|curve| ["in", "out", "in_out"].map(|ends| format!("ease_{ends}_{curve}(x)")));
    let in_script = ["noise(9 * x)", "noise([9 * x, -4 * x])", "noise([x, 7 * x, -3]) + noise([x, 1, -5 * x, 2 * x])"];
    let in_snippet =
        ["noise(9 * x)", "noise(vec2(9, -4) * x)", "noise(vec3(x, 7 * x, -3)) + noise(vec4(x, 1, -5 * x, 2 * x))"];
    let pairs = easings.iter().map(|three| (three.join(", "), three.join(", ")));
    for (script, snippet) in pairs.chain([(in_script.join(", "), in_snippet.join(", "))]) {
        let mut rig = play(&format!(
            r#"node("n").position(|x| [{script}]);
            emitter("a").burst(1).life_time(9).offset("=float x = t; return vec3({snippet}) - node_position('n');");"#
        ));
        (0..=12).for_each(|tenth| assert_at(&mut rig, "a", f64::from(tenth) / 10.0, Vec3::ZERO, 1e-3));
    }
}

#[test]
fn own_names_hide_new_built_in_ones() {
    let mut rig = play(
        r#"fn noise(x) { 5 } fn since(x) { 6 } fn ease_in_quad(x) { 7 } param("view", 2); param("birth_position", 3);
        node("n").position(|t| [noise(t), since(t), ease_in_quad(t)]);
        emitter("a").burst(1).life_time(9).attribute("camera_position", 4).attribute("fbm", 1)
            .offset("=float rotate = view; return node_position('n') + vec3(rotate, birth_position, camera_position * fbm);");"#,
    );
    assert_at(&mut rig, "a", 1.0, vec3(7.0, 9.0, 11.0), 1e-5);
}

#[test]
fn an_error_is_exact_beside_interpolated_text() {
    for code in ["=${k} * oops", "=oops + ${k}", "=${k} +\n ${k * 1000} * oops - ${`${k}`}"] {
        assert_eq!(error_of(&format!("let k = 1.25; emitter(\"a\").size(`{code}`);")).0, "oops", "{code}");
    }
    assert_eq!(error_of("let k = \"oops\"; emitter(\"a\").size(`=1 + ${k} * 2`);").0, "${k}");
}
