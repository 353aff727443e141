//! Each mistake is marked where it stands, between ⟦ and ⟧, beside words that its message or hint must have.

use super::*;

#[track_caller]
fn assert_errors(gives: Gives, cases: &[(&str, &str)]) {
    assert_none(cases.iter().filter_map(|(marked, says)| fault_in(marked, says, |code| translate(gives, code).err())));
}

#[test]
fn broken_syntax() {
    assert_errors(
        Gives::Number,
        &[
            ("⟦⟧", "empty"),
            ("⟦⟧ ; // nothing", "empty"),
            ("⟦(⟧", "never closed"),
            ("1. + sin⟦(⟧p * (2.)", "add `)`"),
            ("p⟦)⟧", "closes nothing"),
            ("1.; ⟦}⟧ void x() {", "closes nothing"),
            ("p ⟦+⟧", "a value is missing"),
            ("p * ⟦/⟧ 2", "a value is needed"),
            ("sin(p,⟦)⟧", "a value is needed"),
            ("⟦2p⟧", "`2. * p`"),
            ("2 ⟦p⟧", "to multiply"),
            ("2⟦(⟧p + 1)", "to multiply"),
            ("⟦p⟧(1 - p)", "to multiply"),
            ("⟦1e99⟧", "too large"),
            ("float a = ⟦1.⟧\nreturn a;", "add `;`"),
            ("p > 1 ? ⟦2⟧", "add `:`"),
            ("p ⟦/*⟧ 2", "never closed"),
            ("node_position(⟦\"⟧hand)", "never closed"),
            ("⟦#⟧ff0000", "vec3("),
            ("⟦=⟧p", "one `=`"),
            ("⟦break;⟧ return 1;", "not inside a loop"),
            ("switch (id) { case 0: ⟦case 0⟧: return 1; } return 0;", "twice"),
        ],
    );
}

#[test]
fn characters_pasted_from_slides() {
    assert_errors(
        Gives::Number,
        &[
            ("1. ⟦−⟧ p", "plain `-`"),
            ("node_position(⟦“⟧hand”).x", "curly quote"),
            ("1.⟦\u{a0}⟧- p", "no-break space"),
            ("2 ⟦×⟧ p", "`*`"),
            ("p * ⟦π⟧", "`PI`"),
            ("p⟦²⟧", "pow("),
            ("0⟦,⟧5 * p", "decimal comma"),
            ("(p * 0⟦,⟧5)", "decimal comma"),
            ("float a = 0⟦,⟧5; return a;", "decimal comma"),
            ("⟦sin(p * 0,5)⟧", "with a point"),
            ("⟦vec3(0,5, 1, 0)⟧.x", "with a point"),
        ],
    );
}

#[test]
fn habits_of_other_languages() {
    assert_errors(
        Gives::Number,
        &[
            ("⟦let⟧ a = 1.; return a;", "`float a = 1.;`"),
            ("⟦var⟧ a: f32 = 1.; return a;", "GLSL"),
            ("for (⟦var⟧ i = 0; i < 2; i++) {} return 1;", "start with the type"),
            ("⟦vec3f⟧(1).x", "`vec3`"),
            ("⟦f32⟧ a = 1; return a;", "`float`"),
            ("⟦vec3⟧<f32>(1).x", "`vec3(…)`"),
            ("⟦[⟧0, 1, 0]", "`vec3(0, 1, 0)`"),
            ("(0⟦,⟧ 1, 0)", "`vec3(0, 1, 0)`"),
            ("1⟦..⟧2", "rand()"),
            ("⟦|⟧t| t", "not a closure"),
            ("if ⟦p⟧ > 1 { return 1; }", "brackets"),
            ("⟦Math⟧.sin(p)", "`sin` without"),
            ("p.⟦sin⟧()", "`sin(x)`"),
            ("⟦position.length()⟧", "`length(v)`"),
            ("p ⟦^⟧ 2", "pow("),
            ("2 ⟦^⟧ 3", "pow("),
            ("p ⟦**⟧ 2", "pow("),
            ("⟦lerp⟧(0, 1, p)", "`mix`"),
            ("⟦iTime⟧", "`t`"),
            ("⟦\"red\"⟧", "no strings"),
            ("⟦0. < p⟧ < 1. ? 1 : 0", "&&"),
            ("(on ⟦and⟧ on) ? 1 : 0", "&&"),
        ],
    );
}

#[test]
fn wrong_names() {
    assert_errors(
        Gives::Number,
        &[
            ("p * ⟦pi⟧", "did you mean `PI`"),
            ("⟦positon⟧.x", "did you mean `position`"),
            ("float width = 1; return ⟦widht⟧;", "did you mean `width`"),
            ("⟦zebra⟧", "knows `p`, `t`"),
            ("⟦smothstep⟧(0, 1, p)", "did you mean `smoothstep`"),
            ("⟦flaot⟧ a = 1; return a;", "did you mean `float`"),
            ("⟦event.postion⟧.x", "did you mean `event.position`"),
            ("other(id).⟦velocty⟧.x", "did you mean `velocity`"),
            ("⟦rand⟧", "`rand(…)`"),
            ("⟦dt⟧", "not available here | only `update` has it"),
            ("{ float a = 1; } return ⟦a⟧;", "unknown name"),
            ("float a; float ⟦a⟧; return a;", "twice"),
            ("++⟦p⟧", "read-only"),
            ("⟦gain⟧ = 2; return 1;", "read-only"),
            ("const float k = 1; ⟦k⟧ = 2; return k;", "constant"),
            ("⟦dFdx⟧(p)", "no neighbouring pixels"),
            ("⟦texture⟧(a, uv).r", "sample("),
            ("⟦barrier⟧(); return 1;", "share no memory"),
            ("⟦discard⟧;", "alpha 0"),
        ],
    );
}

#[test]
fn wrong_types() {
    assert_errors(
        Gives::Number,
        &[
            ("⟦position * 2⟧", "this gives a vec3, but a number is needed"),
            ("⟦p > 1⟧", "float(…)"),
            ("(position + ⟦uv⟧).x", "a vec2, but a vec3"),
            ("⟦p⟧ ? 1 : 0", "compare it"),
            ("⟦position⟧ > 1 ? 1 : 0", "a number is needed"),
            ("float a; if (a ⟦=⟧ 1) return 1; return 0;", "`==`"),
            ("⟦sin(p, p)⟧", "`sin` takes 1 argument, not 2"),
            ("⟦mix(0, 1)⟧", "`mix(a, b, fraction)`"),
            ("⟦rand(1, 2)⟧", "`mix(a, b, rand())`"),
            ("⟦noise(p, t)⟧", "noise(vec2("),
            ("⟦vec3(0, 1)⟧.x", "3 numbers, not 2"),
            ("uv.⟦z⟧", "`xy`"),
            ("p.⟦x⟧", "a number has no `.x`"),
            ("int n = ⟦p * 3⟧; return n;", "`int(…)`"),
            ("int n = 1; n += ⟦.5⟧; return n;", "an int is needed"),
            ("⟦id⟧ & 1", "`int(…)`"),
            ("float(1 << ⟦-1⟧)", "0 to 31"),
            ("(uvec3(wind) % ⟦0⟧).x", "divided by 0"),
            ("int(id) / ⟦0⟧", "divided by 0"),
            ("float a[2]; return a[⟦2⟧];", "0 to 1"),
            ("float a[⟦id⟧]; return 1;", "whole number"),
            ("node_position(⟦p⟧).x", "in quotes"),
            ("⟦ivec2(1) / ivec2(0) == ivec2(1) ? 1 : 0⟧", "division by 0"),
        ],
    );
    assert_errors(Gives::Color, &[("⟦uv⟧", "a colour is needed")]);
    assert_errors(Gives::Vector, &[("⟦color⟧", "`v.xyz`"), ("⟦uv⟧", "`vec3(v, 0)`")]);
    assert_errors(Gives::Flag, &[("⟦p⟧", "true or false")]);
    assert_errors(Gives::Any, &[("if (on) return uv; return ⟦wind⟧;", "a vec2 is needed")]);
}

#[test]
fn missing_and_unwanted_results() {
    assert_errors(
        Gives::Number,
        &[
            ("⟦float a = 1.;⟧", "`return …;`"),
            ("float a = 1.; ⟦a * 2.⟧", "`return` before it"),
            ("⟦if (p > .5) return 1.;⟧", "without giving a value"),
            ("⟦for (int i = 0; i < 2; i++) return 1.;⟧", "without giving a value"),
            ("⟦return;⟧", "no value"),
        ],
    );
    assert_errors(
        Gives::Nothing,
        &[
            ("⟦velocity * 2⟧", "assign it"),
            ("return ⟦position⟧;", "returns no value"),
            ("⟦life⟧ = 2", "may assign `position`"),
            ("⟦position.xx⟧ = uv", "each part once"),
        ],
    );
}

#[test]
fn other_and_fwidth_need_their_place() {
    let library = Library::default();
    let scope = Scope { gives: Gives::Any, variables: &[], other: false, has_pixels: false, library: &library };
    let run = |code: &str| translate_in(&scope, code).err();
    assert_none(fault_in("⟦other⟧(1).alive", "simulated", run));
    assert_none(fault_in("⟦fwidth⟧(1.)", "`shade`", run));
}
