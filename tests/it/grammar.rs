//! Text values and A-Frame attribute strings, and the tokenizer.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::effect::*;
use sparkloom::script::syntax::{self, TokenKind};

use crate::script::{effect, keys, run};

fn pasted(attributes: &str) -> Emitter {
    let ran = run(&format!("emitter(\"e\").aframe({attributes:?});"));
    assert!(!ran.diagnostics.iter().any(|it| it.is_error()), "{:?}", ran.diagnostics);
    ran.effect.unwrap().emitters.remove(0)
}

/// The ends of each key of a look or birth property.
fn ends<const N: usize>(attributes: &str, prop: Prop) -> Vec<[[f32; N]; 2]> {
    let emitter = pasted(attributes);
    let props = if prop.row().owner == Owner::Look { &emitter.outputs[0].props } else { &emitter.props };
    keys(props, prop).into_iter().map(|(_, choices)| choices[0]).collect()
}

#[test]
fn ranges_split_at_the_leftmost_dots() {
    assert_eq!(ends("scale: 1...5", Prop::Scale), [[[1.0], [0.5]]]);
    assert_eq!(ends("scale: .1...4", Prop::Scale), [[[0.1], [0.4]]]);
    assert_eq!(ends("scale: ..5", Prop::Scale), [[[0.0], [5.0]]]);
    assert_eq!(ends("scale: 1..2..3", Prop::Scale), [[[1.0], [2.0]]]);
    assert_eq!(ends("velocity: 0 .1 0...5 1 0", Prop::Velocity), [[[0.0, 0.1, 0.0], [0.5, 1.0, 0.0]]]);
}

#[test]
fn missing_parts_take_the_default_and_empty_items_are_zero() {
    assert_eq!(ends("velocity: 5", Prop::Velocity), [[[5.0, 0.0, 0.0]; 2]]);
    assert_eq!(ends("velocity: 1 x 3 4", Prop::Velocity), [[[1.0, 0.0, 3.0]; 2]]);
    assert_eq!(ends("velocity: 1  2 3", Prop::Velocity), [[[1.0, 2.0, 3.0]; 2]]);
    assert_eq!(ends("scale: 1,2,,,3", Prop::Scale), [1.0, 2.0, 0.0, 0.0, 3.0].map(|key| [[key]; 2]));
    assert_eq!(ends("scale: big", Prop::Scale), [[[1.0]; 2]]);
    assert_eq!(ends("color: nope,,rgb(255, 0, 0)", Prop::Color), [[[1.0; 3]; 2], [[1.0; 3]; 2], [[1.0, 0.0, 0.0]; 2]]);
    assert_eq!(pasted("textureFrame: 8").outputs[0].cells(), [8, 1]);
}

#[test]
fn names_ignore_case_and_dashes_and_the_last_wins() {
    let rate = |attributes| pasted(attributes).props.number(Prop::SpawnRate);
    assert_eq!(
        ["spawn-rate: 2", "SPAWNRATE:3..9", "spawnRate: 1; spawn_rate: 4;", "spawnRate: 5; spawnRate:"].map(rate),
        [2.0, 3.0, 4.0, 10.0]
    );
    assert_eq!(
        ["enable: false", "enable: 0", "enable: true"].map(|it| pasted(it).props.flag(Prop::Enable)),
        [false, true, true]
    );
    assert_eq!(pasted("ribbonUVMultipler: 3").outputs[0].props.number(Prop::RibbonUvMultiplier), 3.0);
    assert_eq!(pasted("radialType: circleXZ").props.word::<RadialType>(Prop::RadialType), RadialType::CircleXz);
}

#[test]
fn textures_are_files_names_or_nothing() {
    let texture = |attributes| match pasted(attributes).outputs[0].texture() {
        Some(TextureSource::File(file)) => file.path.file_name().unwrap().to_str().unwrap().to_owned(),
        other => format!("{other:?}"),
    };
    let found =
        ["texture: url('a;b.png'); scale: 2", "texture: art/c.jpg", "texture: #blob", "texture: url()"].map(texture);
    assert_eq!(found, ["a;b.png", "c.jpg", "Some(Builtin(Blob))", "None"]);
}

#[test]
fn a_camera_facing_width_is_the_components_at_ten_metres() {
    let width = |more: &str| ends::<1>(&format!("trailInterval: .1; trailType: {more}"), Prop::RibbonWidth)[0][0][0];
    let cases = [
        ("ribbon", 0.083_91),
        ("Ribbon; ribbonWidth: 2", 0.167_82),
        ("ribbon; usePerspective: false", 0.839_1),
        ("ribbon3D; ribbonWidth: 2", 2.0),
    ];
    for (more, metres) in cases {
        assert!((width(more) - metres).abs() < 1e-5, "{more}");
    }
    let set_after =
        effect(r#"emitter("e").aframe("trailType: ribbon; trailInterval: .1; ribbonWidth: 9").ribbon_width(2);"#);
    assert_eq!(set_after.emitters[0].outputs[0].props.extent(Prop::RibbonWidth).unwrap()[0].x, 2.0);
}

#[test]
fn a_string_keeps_the_components_trails_order_and_depth() {
    assert_eq!(pasted("trailType: ribbon").outputs[0].kind, OutputKind::Quad);
    assert_eq!(effect(r#"emitter("e").trail_type("ribbon");"#).emitters[0].outputs[0].kind, OutputKind::Ribbon);
    assert!(!pasted("").outputs[0].is_sorted());
    assert_eq!(
        pasted("particleOrder: oldest").outputs[0].props.word::<ParticleOrder>(Prop::ParticleOrder),
        ParticleOrder::Oldest
    );
    assert!(!pasted("blending: none").outputs[0].writes_depth());
}

#[test]
fn keys_past_the_slots_are_dropped_before_spacing() {
    let places = |attributes| {
        keys::<1>(&pasted(attributes).outputs[0].props, Prop::Scale).iter().map(|key| key.0).collect::<Vec<_>>()
    };
    assert_eq!(places("scale: 1,2,3,4,5,6,7; overTimeSlots: 3"), [0.0, 0.5, 1.0]);
    assert_eq!(places("scale: 1,2,3,4,5,6,7").len(), 7);
}

#[test]
fn draggable_numbers_are_found_in_code_snippets_and_text() {
    let text = r##"e2.size(-1.5..2e3, a - 4, "=vec3(.5 -p * -2., 3. -7.)", "0 -8 1...5", "#123 smoke1.png"); // 9"##;
    let found: Vec<_> = syntax::numbers(text).into_iter().map(|range| &text[range]).collect();
    assert_eq!(found, ["-1.5", "2e3", "4", ".5", "-2.", "3.", "7.", "0", "-8", "1", ".5"]);
}

#[test]
fn code_within_a_string_is_tokenized() {
    let text = "let s = `a${f(#{ b: 1 })}c` /* /* d */ */";
    let found: Vec<_> = syntax::tokens(text)
        .into_iter()
        .filter(|it| it.kind != TokenKind::Symbol)
        .map(|it| (it.kind, &text[it.range]))
        .collect();
    use TokenKind::*;
    let expected = [
        (Keyword, "let"),
        (Name, "s"),
        (Text, "`a${"),
        (Name, "f"),
        (Name, "b"),
        (Number, "1"),
        (Text, "}c`"),
        (Comment, "/* /* d */ */"),
    ];
    assert_eq!(found, expected);
}

fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

const VALUE_PIECES: &[&str] = &[
    "1", "0", "-", ".", "..", ",", " ", "  ", "e", "1e99", "red", "#", "#fa0", "(", ")", "url(", "'", "=", "p", ";",
    ":", "é", "−", "\u{a0}", "\n", "forever", "nan", "false", "rgb(", "%",
];

const SCRIPT_PIECES: &[&str] = &[
    "emitter(\"e\")",
    ".size",
    ".aframe",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "#{",
    "\"",
    "`",
    "${",
    "'",
    "#\"",
    "\\",
    ",",
    ";",
    ".",
    "..",
    "1",
    "|t|",
    "let ",
    "a",
    " = ",
    "fn ",
    "\r\n",
    "\r",
    "é",
    "“",
    "/*",
    "//",
    "::",
    "import ",
    "%",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn text_means_what_the_same_numbers_mean_as_values(
        written in prop::collection::vec(prop::array::uniform6(-9999i16..9999), 2..6),
        gap in "[ ]{0,2}",
    ) {
        let vector = |parts: &[i16], between| parts.iter().map(|part| (f32::from(*part) / 100.0).to_string()).collect::<Vec<_>>().join(between);
        let text: Vec<_> = written.iter().map(|key| format!("{gap}{}{gap}..{gap}{}", vector(&key[..3], " "), vector(&key[3..], " ")).replace(" 0.", " .")).collect();
        let values: Vec<_> = written.iter().map(|key| format!("[{}]..[{}]", vector(&key[..3], ", "), vector(&key[3..], ", "))).collect();
        let expected: Vec<_> = written.iter().map(|key| [0, 3].map(|from| [0, 1, 2].map(|component| f32::from(key[from + component]) / 100.0))).collect();
        for setter in [format!("angles({:?})", text.join(",")), format!("angles([{}])", values.join(", ")), format!("aframe(\"angles: {}\")", text.join(","))] {
            let effect = effect(&format!("emitter(\"e\").{setter};"));
            let found: Vec<_> = keys(&effect.emitters[0].outputs[0].props, Prop::Angles).into_iter().map(|key| key.1[0]).collect();
            prop_assert_eq!(&found, &expected);
        }
    }

    #[test]
    fn any_text_gives_values_within_limits_or_a_located_fault(row in 0..TABLE.len(), text in soup(VALUE_PIECES)) {
        let name = TABLE[row].name;
        let ran = run(&format!("emitter(\"a\").{name}(`{text}`);\nemitter(\"b\").aframe(`{name}: {text}`);"));
        for fault in &ran.diagnostics {
            prop_assert!(fault.hint.is_some() && fault.span.as_ref().is_some_and(|span| span.source.text.get(span.range.clone()).is_some()), "{fault:?}");
        }
        for emitter in ran.effect.unwrap().emitters {
            for props in [&emitter.props, &emitter.outputs[0].props] {
                for (prop, [low, high]) in props.0.keys().filter_map(|prop| Some((prop, props.extent(*prop)?))) {
                    let (least, greatest) = prop.row().limits;
                    let is_numeric = matches!(props.get(*prop), Some(Value::Fixed(_) | Value::Curve(_)));
                    prop_assert!(!is_numeric || (low.x >= least as f32 && high.x <= greatest as f32), "{prop:?}");
                }
            }
        }
    }

    #[test]
    fn any_script_is_tokenized_whole_and_runs_or_is_refused_with_a_hint(text in soup(SCRIPT_PIECES)) {
        let joined: String = syntax::tokens(&text).into_iter().map(|token| &text[token.range]).collect();
        prop_assert!(joined.split_ascii_whitespace().flat_map(str::chars).eq(text.split_ascii_whitespace().flat_map(str::chars)));
        prop_assert!(syntax::numbers(&text).into_iter().all(|range| text[range].parse::<f64>().is_ok()));
        let ran = run(&text);
        prop_assert!(ran.effect.is_some() || !ran.diagnostics.is_empty());
        for fault in &ran.diagnostics {
            prop_assert!(fault.hint.is_some() && fault.span.as_ref().is_some_and(|span| text.get(span.range.clone()).is_some()), "{fault:?}");
        }
    }
}
