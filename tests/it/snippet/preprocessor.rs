//! Macros, conditions and includes. Expected values follow from the rules of C's preprocessor, which GLSL takes over.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::files::{errors_of, library_of};
use super::properties::assert_presentable;
use super::running::{assert_file_gives, evaluate_at};
use super::*;

#[test]
fn macros_take_arguments_paste_and_do_not_recurse() {
    let file = "#define ADD(a, b) a + b
        #define NAME(prefix, n) prefix ## n
        #define APPLY(f, x) f(x)
        #define CALL ADD
        #define NONE() 4.
        const float v2 = 5., self = 1.;
        #define self (self + 1.)
        vec3 f() { return vec3(2. * CALL(max(1., 3.),
            1.), NAME(v, 2) + NAME(1, 0.), APPLY(abs, -self) * NONE()); }";
    assert_file_gives(file, "f()", [7.0, 15.0, 8.0]);
}

#[test]
fn conditions_are_expressions() {
    for (condition, holds) in [
        ("1 + 2 * 3 == 7", true),
        ("defined(A) && !defined B", true),
        ("defined GONE", false),
        ("UNKNOWN", false),
        ("A / 2 == 1 && A % 2 && (A << 1 | 1) == 7", true),
        ("-A < 0 ? ~0 : 0", true),
        ("0 && 1 / 0", false),
        ("SUM(A, 1) > 4", false),
        ("__VERSION__ >= 300", true),
    ] {
        let file = format!(
            "#define A 3\n#define GONE\n#undef GONE\n#define SUM(a, b) (a + b)
            #if 0\n#if 1\n#error skipped\n#endif\n#elif {condition}\n#define K 1\n#else\n#define K 2\n#endif"
        );
        assert_file_gives(&file, "vec3(K)", [if holds { 1.0 } else { 2.0 }; 3]);
    }
}

#[test]
fn includes_are_relative_to_their_file_and_may_come_twice() {
    let texts = [
        ("main.glsl", "#include \"lib/a.glsl\"\n#include \"lib/b.glsl\"\nfloat f() { return a() + b(); }"),
        ("lib/a.glsl", "#include \"../lib/b.glsl\"\nfloat a() { return 10. * b(); }"),
        ("lib/b.glsl", "#ifndef B\n#define B\n#include \"a.glsl\"\nfloat b() { return 2.; }\n#endif"),
    ];
    assert_eq!(evaluate_at(&library_of(&texts, &["main.glsl"]).unwrap(), "f()", 1, 0.0)[0].x, 22.0);
}

#[test]
fn an_included_file_is_watched_and_read_again() {
    let scratch = crate::scratch::Scratch::new();
    let script = scratch.write("a.rhai", r#"glsl("main.glsl"); emitter("a").size("=SIZE");"#);
    scratch.write("main.glsl", "#include \"size.glsl\"");
    let mut compiler = sparkloom::compile::Compiler::default();
    for (size, is_good) in [("1.", true), ("1.", true), ("nothing", false), ("2.5", true)] {
        let included = scratch.write("size.glsl", format!("#define SIZE {size}"));
        let files = sparkloom::files::Files::default();
        assert_eq!(compiler.compile(&files, &script, &Arc::default()).program.is_some(), is_good);
        assert!(files.sources().iter().any(|source| source.path == included));
    }
}

#[test]
fn an_error_in_a_macro_or_an_include_points_there_and_at_the_use() {
    let texts = [
        ("main.glsl", "\n#include \"macros.glsl\"\nfloat f() {\n  return WRONG(1.);\n}"),
        ("macros.glsl", "#define WRONG(x) x * oops\nfloat g() { return slip; }"),
    ];
    let library = library_of(&texts, &["main.glsl"]).unwrap();
    for (code, place, used) in
        [("f()", "macros.glsl:1:22", "main.glsl:4:10"), ("g()", "macros.glsl:2:20", "main.glsl:2:")]
    {
        let error = translate_with(&library, Gives::Number, code).unwrap_err();
        assert_eq!(format!("{:?}", error.span.as_ref().unwrap()), place);
        assert!(format!("{:?}", error.related).contains(used), "{error:?}");
    }
}

#[test]
fn what_swells_is_refused() {
    let nested = format!("#define D(x) x x\nfloat f() {{ {}1{} }}", "D(".repeat(60), ")".repeat(60));
    let pasted = format!("#define P(x) x ## x\n#define Q(x) P(x)\nfloat {}a{};", "Q(".repeat(45), ")".repeat(45));
    let chained: String = (0..5_000).map(|n| format!("#define A{n} A{}\n", n + 1)).collect();
    for file in [nested, pasted, chained + "A0", "#if 1\n".repeat(50_000), format!("#if {}", "(".repeat(50_000))] {
        assert!(errors_of(&file, "1").pop().is_some_and(|error| error.span.is_some()), "{}", &file[..40]);
    }
    assert!(errors_of("#include \"toy.glsl\"", "1")[0].message.contains("nested"));
    let twice = |n: usize| (format!("{n}.glsl"), format!("#include \"{0}.glsl\"\n#include \"{0}.glsl\"\n", n + 1));
    let texts: Vec<_> = (0..35).map(twice).chain([("35.glsl".into(), String::new())]).collect();
    let texts: Vec<_> = texts.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    assert!(library_of(&texts, &["0.glsl"]).unwrap_err()[0].message.contains("too large"));
}

const SOUP: &str = "\n#define \n#define \n#undef \n#if \n#ifdef \n#ifndef \n#elif \n#else \n#endif \n#include \n#error \
    \n#pragma \n#line \n# \n \n \\\n A A B F F( F(x) F(x,y) x y ## # ( ) , defined 0 1 -1 64 / % << ! && ? : ... \
    \"toy.glsl\" <a> /* */ // é __LINE__ 9223372036854775807 float f() { return ; }";

proptest! {
    #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_directives_give_a_value_or_a_located_error(
        words in prop::collection::vec(select(SOUP.split(' ').collect::<Vec<_>>()), 0..24),
    ) {
        let text = format!("#define F(x) x A\n{}", words.join(" "));
        for error in [errors_of(&text, "A + F(p)"), errors_of("", &text)].concat() {
            assert_presentable(&error, &text);
        }
    }
}
