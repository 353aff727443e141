//! What holds for any text.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::files::{TOY, TOY_CALLS, errors_of, library};
use super::language::VALID;
use super::*;

const SOUP: &str = "p t uv position on a i 0 1 -1 2.5 31u ( ) ( ) [ ] { } , ; ; . .x .xy + - * / % << & ^ < == = += ++ ! ? : \
                    float int vec2 vec3 mat2 const return if else for while do switch case break sin pow mix rand \
                    other sample \"a\" event # é //";

/// A refusal has a place and a hint, and shows nothing generated.
#[track_caller]
pub fn assert_presentable(error: &Diagnostic, code: &str) {
    let text = format!("{} {}", error.message, error.hint.as_ref().expect(code));
    let is_clean = ["s1_", "library_", "naga", "«", "cannot be translated"].iter().all(|word| !text.contains(word));
    assert!(is_clean && error.span.as_ref().is_some_and(|span| span.text().len() <= code.len()), "{code}: {error:?}");
}

#[track_caller]
fn assert_value_or_error(library: &Library, gives: Gives, code: &str) {
    if let Err(error) = translate_with(library, gives, code) {
        assert_presentable(&error, code);
    }
}

pub fn prefixes(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(end, _)| &text[..end])
}

#[test]
fn every_prefix_gives_a_value_or_a_located_error() {
    let toy = library(TOY).unwrap();
    for code in VALID.iter().chain(TOY_CALLS).flat_map(|code| prefixes(code)) {
        assert_value_or_error(&toy, Gives::Number, code);
    }
    for code in ["", "(", "++p", "float(1 << -1)"] {
        assert_value_or_error(&toy, Gives::Number, code);
    }
    for text in prefixes(TOY) {
        library(text).err().iter().flatten().for_each(|error| assert_presentable(error, text));
    }
}

/// Expressions with a `#` for each number.
fn formula() -> impl Strategy<Value = String> {
    const SHAPES: [&str; 10] = [
        "A + B",
        "A - B",
        "(A) * B",
        "A / B",
        "A % B",
        "(A < B ? # : #)",
        "pow(A, B)",
        "max(A, B)",
        "vec2(A, B).y",
        "-(A + B)",
    ];
    select(&["#", "#", "p", "gain"][..]).prop_map(String::from).prop_recursive(4, 16, 2, |inner| {
        (select(&SHAPES[..]), inner.clone(), inner).prop_map(|(shape, a, b)| shape.replace('A', &a).replace('B', &b))
    })
}

fn literal() -> impl Strategy<Value = String> {
    prop_oneof![
        (-3..4i32).prop_map(|n| n.to_string()),
        any::<i32>().prop_map(|n| n.to_string()),
        (-1e9f32..1e9).prop_map(|x| format!("{x:e}"))
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn numbers_never_change_the_wgsl(formula in formula(), literals in prop::collection::vec(literal(), 8)) {
        let mut literals = literals.iter().cycle();
        let filled: String = formula.split_inclusive('#').map(|part| part.replace('#', literals.next().unwrap())).collect();
        prop_assert_eq!(good(Gives::Number, &filled).wgsl, good(Gives::Number, &formula.replace('#', "0.5")).wgsl);
    }

    #[test]
    fn any_tokens_give_a_value_or_a_located_error(
        base in select(VALID),
        cut in any::<prop::sample::Index>(),
        words in prop::collection::vec(select(SOUP.split(' ').collect::<Vec<_>>()), 0..8),
    ) {
        let (before, after) = base.split_at(base.floor_char_boundary(cut.index(base.len())));
        for code in [words.join(" "), format!("{before}{}{after}", words.join(" "))] {
            assert_value_or_error(&Library::default(), Gives::Any, &code);
            for file in [format!("float f() {{ return 1.; }} {code}"), format!("float f() {{ {code} }}")] {
                errors_of(&file, "f()").iter().for_each(|error| assert_presentable(error, &file));
            }
        }
    }
}
