//! Just inside each limit a snippet works, on a test thread's small stack; far past it comes a located refusal.

use super::files::{errors_of, library};
use super::*;
use sparkloom::limits::*;

#[track_caller]
fn assert_refused(error: Option<Diagnostic>, says: &str) {
    let error = error.expect("it is refused");
    assert!(error.message.contains(says) && error.span.is_some() && error.hint.is_some(), "{error:?}");
}

#[test]
fn nesting() {
    let shapes: [fn(usize) -> String; 7] = [
        |n| format!("{}p{}", "sin(".repeat(n), ")".repeat(n)),
        |n| format!("{}p{}", "p + p * (".repeat(n), ")".repeat(n)),
        |n| format!("{}p", "- ".repeat(n)),
        |n| format!("{}p", "on ? p : ".repeat(n)),
        |n| format!("{}return p;{}", "{".repeat(n), "}".repeat(n)),
        |n| format!("{}return p;", "if (on) return t; else ".repeat(n)),
        |n| {
            format!(
                "{}{}return p; return t;",
                "while (on) ".repeat(SNIPPET_LOOP_NESTING),
                "if (on) ".repeat(n - SNIPPET_LOOP_NESTING)
            )
        },
    ];
    for shape in shapes {
        good(Gives::Number, &shape(SNIPPET_NESTING - 3));
        assert_refused(translate(Gives::Number, &shape(2_000)).err(), "nested");
    }
    assert_refused(
        translate(Gives::Nothing, &format!("{};", "while (on) ".repeat(SNIPPET_LOOP_NESTING + 1))).err(),
        "nested",
    );
}

#[test]
fn chains() {
    for link in [" + p", " * 2", ".xy", " % t"] {
        good(Gives::Pair, &format!("uv{}", link.repeat(SNIPPET_CHAIN - 1)));
        assert_refused(translate(Gives::Pair, &format!("uv{}", link.repeat(10_000))).err(), "chains");
    }
}

#[test]
fn length() {
    good(Gives::Number, &format!("float a = 0; {} return a;", "a += sin(p * 2.);\n".repeat(700)));
    let long = format!("float f(float a) {{ {} return a; }}", "a += a;".repeat(SNIPPET_OPERATIONS / 2));
    assert_refused(errors_of(&long, "f(p)").pop(), "operations");
    assert_refused(translate(Gives::Number, &format!("p{}", " ".repeat(SNIPPET_BYTES))).err(), "longer");
    assert_refused(library(&" ".repeat(GLSL_FILE_BYTES + 1)).unwrap_err().pop(), "longer");
}

#[test]
fn arrays() {
    let table = |count: usize| format!("const float a[] = float[]({}1); return a[id];", "1, ".repeat(count - 1));
    good(Gives::Number, &table(SNIPPET_TABLE_NUMBERS));
    assert_refused(translate(Gives::Number, &table(SNIPPET_TABLE_NUMBERS + 1)).err(), "arrays");
    good(Gives::Number, &format!("float a[{SNIPPET_ARRAY_NUMBERS}]; a[id] = 1; return a[2];"));
    for code in ["float a[513];", "mat4 a[2000000000];", "float a[300], b[300];"] {
        assert_refused(translate(Gives::Nothing, code).err(), "arrays");
    }
    let doubling: String = (1..60).map(|n| format!("struct S{n} {{ S{} a, b; }};", n - 1)).collect();
    assert_refused(errors_of(&format!("struct S0 {{ float a; }}; {doubling}"), "S59 s; return 1;").pop(), "arrays");
}

#[test]
fn calls_that_multiply_or_go_too_deep() {
    let tower = |count: usize, body: &str| {
        let level = |n: usize| format!("float f{n}() {{ return {}; }}\n", body.replace('f', &format!("f{}", n + 1)));
        format!("{}float f{count}() {{ return 1.; }}", (0..count).map(level).collect::<String>())
    };
    assert_eq!(errors_of(&tower(SNIPPET_NESTING - 1, "f()"), "f0()"), []);
    assert_refused(errors_of(&tower(10_000, "f()"), "f0()").pop(), "nested");
    assert_refused(errors_of(&tower(30, "f() + f()"), "f0()").pop(), "operations");
    assert_refused(errors_of(&tower(12, "f() + f()"), &["f0()"; 20].join("+")).pop(), "operations");
}

#[test]
fn defines_that_multiply() {
    let doubling: String = (1..35).map(|n| format!("#define A{n} A{0} A{0}\n", n - 1)).collect();
    let text = format!("#define A0\n{doubling}");
    assert_refused(translate_with(&library(&text).unwrap(), Gives::Number, "A34 p").err(), "too large");
    assert_refused(library(&format!("{text} A34")).unwrap_err().pop(), "too large");
}
