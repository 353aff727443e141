//! The language service. In each script, `¦` is the cursor.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::files::{Files, embedded};
use sparkloom::language::Outline;

use crate::scratch::Scratch;

const DECLARED: &str = r#"import "lib" as lib; glsl("shapes.glsl"); image("flame", "flame.png"); node("hand");
    send("launch"); let gain = param("gain", 2); let sparks = emitter("sparks").attribute("heat", 1).on_death("pop");
    fn lamp(name) { let unused = node(name); light(name).at([0, 1, 0]) }
"#;

fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("lib.rhai", "export const SIZE = 1;\nfn glow(it) { it }");
    scratch.write("shapes.glsl", "#define LOBES 3\nfloat wave(float inner) { float local = 1.; return inner; }");
    scratch.write("flame.png", "");
    scratch
}

fn ask<T>(scratch: &Scratch, marked: &str, question: impl FnOnce(&Outline, usize, &Files, &Path) -> T) -> T {
    let text = format!("{DECLARED}{marked}");
    let at = text.find('¦').unwrap();
    question(&Outline::new(&text.replace('¦', "")), at, &Files::default(), &scratch.path("main.rhai"))
}

#[test]
fn completion_knows_its_context() {
    let scratch = folder();
    // The first of what is wanted must also come first, if it ends in `!`.
    for (marked, wanted, unwanted) in [
        (r#"emitter("a").spawn_r¦"#, "spawn_rate!", "spawn_on"),
        ("emitter(\"a\").size(1) // so\n    .¦\nscene();", "velocity force", "fov background emitter"),
        ("camera().¦", "fov look_at", "size"),
        ("sparks.vel¦;", "velocity! radial_velocity", "size"),
        (r#"lamp("l").¦"#, "intensity", "size"),
        (r#"emitter("a").size(; scene().¦"#, "background", "size"),
        (r#"emitter("a").blending("¦"#, "additive masked", "hand"),
        (r#"emitter("a").blending("ad¦").size(1);"#, "additive!", "masked"),
        (r#"emitter("a").blending(¦)"#, "\"additive\" gain", ""),
        (r#"emitter("a").output("¦")"#, "tube", ""),
        (r#"emitter("a").source("¦")"#, "hand sparks mouse", "launch"),
        (r#"emitter("a").force(attract("¦"#, "hand", "launch"),
        (r#"emitter("a").force(gr¦"#, "gravity!", ""),
        (r#"emitter("a").spawn_on("¦")"#, "launch pop OnPlay", "hand"),
        (r#"emitter("a").texture("¦")"#, "flame flame.png smoke", "lib.rhai"),
        (r#"emitter("a").color(["red", "gol¦"])"#, "gold!", ""),
        (r#"glsl("¦")"#, "shapes.glsl!", "flame.png"),
        (r#"import "¦"#, "lib!", ""),
        ("lib::¦", "glow SIZE", "emitter"),
        (
            "for step_number in 0..3 { let inside = 1; } let outside = 2; ¦",
            "outside gain lamp emitter",
            "inside step_number unused",
        ),
        ("fn f(first, second) { ¦ }", "first second", "gain"),
        ("sparks.update(|q, dt| { q.¦ })", "position heat", "spawn_rate"),
        ("sparks.update(|q, dt| { q.position.¦ })", "x!", "heat"),
        (
            r#"sparks.size("=float own = 1; return ¦")"#,
            "own gain heat wave LOBES p smoothstep",
            "dt uv emitter local inner",
        ),
        (r#"sparks.shade(`=${gain} * u¦`)"#, "uv!", ""),
        (r#"sparks.velocity("=¦")"#, "id", "position camera_position"),
        (r#"sparks.offset("=node_position('¦"#, "hand", "p"),
        (r#"sparks.offset("=sample(\"f¦\", 0)")"#, "flame!", "fbm"),
        (r#"sparks.size("=event.¦")"#, "age", "p"),
        ("// emitter.¦", "", "size emitter"),
        ("let x = 1.¦", "", "size x"),
        (r#"label("some ¦")"#, "", "hand emitter"),
    ] {
        let found = ask(&scratch, marked, |outline, at, files, path| outline.completions(at, files, path));
        let found: Vec<&str> = found.items.iter().map(|item| item.text.as_str()).collect();
        let is_there =
            |name: &str| name.strip_suffix('!').map_or(found.contains(&name), |first| found.first() == Some(&first));
        let is_right = wanted.split_whitespace().all(is_there) && !unwanted.split_whitespace().any(is_there);
        assert!(is_right, "{marked}: {found:?}");
    }
}

#[test]
fn help_is_of_this_handles_setter() {
    let scratch = folder();
    let help = |marked| ask(&scratch, marked, |outline, at, _, _| outline.help(at)).unwrap().1;
    let velocity = help("sparks.velo¦city([0, 1, 0]);");
    assert!(
        velocity.text.contains("m/s") && velocity.text.contains("[0, 0, 0]") && velocity.example.contains(".velocity(")
    );
    assert!(help("camera().posi¦tion(1)").text.contains("camera"));
    assert_eq!(help(r#"sparks.size("=rem¦ap(p)")"#).signature, "remap(x, a, b, c, d)");
    assert_eq!(help("la¦mp(1)").signature, "lamp(name)");
}

#[test]
fn the_signature_marks_the_argument_at_hand() {
    let scratch = folder();
    for (marked, parameter) in [
        ("sparks.cone(¦", "half_angle"),
        ("sparks.cone(max(1, 2), [1, 2, ¦", "speed"),
        ("sparks.force(wind([1, 0, 0], ¦))", "strength"),
        (r#"sparks.size("=smoothstep(0, min(1, 2), ¦")"#, "x"),
    ] {
        let found = ask(&scratch, marked, |outline, at, _, _| outline.signature(at)).unwrap();
        assert_eq!(&found.help.signature[found.parameters[found.active].clone()], parameter, "{marked}");
    }
}

#[test]
fn definitions_are_found_in_the_script_and_its_files() {
    let scratch = folder();
    for (marked, place) in [
        ("spa¦rks.size(1)", "main.rhai:2:54"),
        ("la¦mp(1)", "main.rhai:3:8"),
        (r#"sparks.source("ha¦nd")"#, "main.rhai:1:77"),
        (r#"sparks.size("=ga¦in")"#, "main.rhai:2:38"),
        (r#"sparks.size("=wa¦ve(p)")"#, "shapes.glsl:2:7"),
        ("lib::gl¦ow(1)", "lib.rhai:2:4"),
        (r#"import "l¦ib" as again;"#, "lib.rhai:1:1"),
    ] {
        let found = ask(&scratch, marked, |outline, at, files, path| outline.definition(at, files, path));
        assert!(format!("{found:?}").ends_with(&format!("{place})")), "{marked}: {found:?}");
    }
}

#[test]
fn colours_are_found_but_names_are_not_colours() {
    let text = r##"emitter("snow").color(["red", "#00ff0080"]).texture("star");"##;
    let found: Vec<_> = Outline::new(text).colors().into_iter().map(|(bytes, color)| (&text[bytes], color.x)).collect();
    assert_eq!(found, [("\"red\"", 1.0), ("\"#00ff0080\"", 0.0)]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn half_typed_text_gets_answers_within_it(
        script in prop::sample::select([embedded::gallery(), embedded::lessons()].concat()),
        cuts in any::<[prop::sample::Index; 3]>(),
        typed in r#"[.(){}\[\]"'`|;:=,$#é \n\\a]{0,4}"#,
    ) {
        let (files, whole) = (Files::default(), Files::default().text(&script).unwrap());
        let mut cuts = cuts.map(|cut| whole.text.floor_char_boundary(cut.index(whole.text.len())));
        cuts.sort();
        let start = if typed.len().is_multiple_of(2) { 0 } else { cuts[0] };
        let text = [&whole.text[start..cuts[1]], &typed, &whole.text[cuts[2]..]].concat();
        let outline = Outline::new(&text);
        for at in [0, cuts[1] - start, cuts[1] - start + typed.len(), text.len()] {
            let ranges = [Some(outline.completions(at, &files, &script).range), outline.help(at).map(|it| it.0), outline.constructor_at(at)];
            prop_assert!(ranges.into_iter().flatten().all(|range| text.get(range).is_some()));
            prop_assert!(outline.definition(at, &files, &script).is_none_or(|span| span.source.text.get(span.range).is_some()));
            prop_assert!(outline.signature(at).is_none_or(|it| it.parameters.into_iter().all(|part| it.help.signature.get(part).is_some())));
            let is_bracket = |at: usize| "()[]{}".contains(&text[at..=at]);
            prop_assert!(outline.brackets_at(at).into_iter().flatten().all(is_bracket));
        }
    }
}
