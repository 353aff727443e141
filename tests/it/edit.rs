//! Writing a value back into a script.

use std::fs;

use glam::{vec3, vec4};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::edit;
use sparkloom::effect::ParamValue::{Color, Flag, Number, Vector};
use sparkloom::host::Host;

use crate::scratch::{Scratch, encodings};

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn only_the_literals_bytes_change(
        before in "([a-zé𝄞\t\" ]|\n|\r\n){0,30}",
        literal in "-?[0-9]{1,3}(\\.[0-9]{1,3})?",
        after in "([a-zé𝄞\t\" ]|\n|\r\n){0,30}",
        value in -1e4..1e4f64,
    ) {
        let scratch = Scratch::new();
        let written = edit::number(&literal, value);
        prop_assert!((written.parse::<f64>().unwrap() - value).abs() <= 5e-6 * value.abs());
        let old = format!("{before}{literal}{after}");
        let new = edit::replace(&old, before.len()..before.len() + literal.len(), &written);
        for (old_bytes, expected) in encodings(&old).into_iter().zip(encodings(&format!("{before}{written}{after}"))) {
            let path = scratch.write("a.rhai", old_bytes);
            edit::save(&Host::default(), &path, &old, &new).unwrap();
            prop_assert_eq!(fs::read(path).unwrap(), expected);
        }
        prop_assert_eq!(scratch.names(), ["a.rhai"]);
    }
}

#[test]
fn a_value_keeps_the_style_of_its_literal() {
    let cases = [
        ("9.80", Number(0.1 + 0.2), "0.30"),
        ("400", Number(1_234_567.0), "1234567"),
        ("-1.0", Number(-0.0), "0.0"),
        (".5", Number(0.0), ".0"),
        (".5", Number(10.5), "10.5"),
        ("1e3", Number(2e18), "2000000000000000000.0"),
        ("false", Flag(true), "true"),
        ("vec3(0,1.0,  2)", Vector(vec3(0.1, 2.0, -3.0)), "vec3(0.1,2.0,  -3)"),
        ("\"0 1 0\"", Vector(vec3(1.0, 2.0, 3.0)), "[1, 2, 3]"),
        ("\"red\"", Color(vec4(1.0, 0.2, 0.0, 1.0)), "\"#ff3300\""),
        ("\"red\"", Color(vec4(2.0, 0.2, 0.0, 1.0)), "rgb(2, 0.2, 0)"),
        ("rgb(1.0, 1, 1)", Color(vec4(0.0, 0.5, 1.0, 1.0)), "rgb(0.0, 0.5, 1)"),
        ("hsl(30, 1, 0.5)", Color(vec4(0.0, 0.5, 1.0, 0.25)), "rgb(0, 0.5, 1, 0.25)"),
    ];
    for (literal, value, expected) in cases {
        assert_eq!(edit::param(literal, value), expected);
    }
}

#[test]
fn a_file_that_saving_would_harm_is_left_alone() {
    let scratch = Scratch::new();
    let refusal = |content: &[u8], read_as: &str, read_only: bool| {
        let path = scratch.write("a.rhai", content);
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(read_only);
        fs::set_permissions(&path, permissions).unwrap();
        let error = edit::save(&Host::default(), &path, read_as, "new").unwrap_err();
        assert_eq!(fs::read(path).unwrap(), content);
        error.message
    };
    assert!(refusal(b"theirs", "old", false).contains("changed on disk"));
    assert!(refusal(b"caf\xe9", "caf\u{fffd}", false).contains("not UTF-8"));
    assert!(refusal(b"old", "old", true).contains("read-only"));
    assert_eq!(scratch.names(), ["a.rhai"]);
}

#[test]
fn new_lines_end_like_the_old_ones() {
    let scratch = Scratch::new();
    let saved = edit::save(&Host::default(), &scratch.write("a.rhai", "a\r\n"), "a\r\n", "a\r\nb\n").unwrap();
    assert_eq!((&*saved, &*scratch.text("a.rhai")), ("a\r\nb\r\n", "a\r\nb\r\n"));
    let saved = edit::save(&Host::default(), &scratch.write("a.rhai", "a\r"), "a\n", "a\nb\n").unwrap();
    assert_eq!((&*saved, &*scratch.text("a.rhai")), ("a\nb\n", "a\rb\r"));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::new();
    let real = scratch.write("elsewhere/real.rhai", "1");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("elsewhere/real.rhai", scratch.path("link.rhai")).unwrap();
    edit::save(&Host::default(), &scratch.path("link.rhai"), "1", "2").unwrap();
    assert!(scratch.path("link.rhai").is_symlink());
    assert_eq!(scratch.text("elsewhere/real.rhai"), "2");
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o750);
}
