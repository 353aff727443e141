//! Functions lent by `glsl("file")`.

use sparkloom::effect::AssetPath;
use sparkloom::files::Files;

use super::*;

pub const TOY: &str = "#version 300 es
#ifdef GL_ES
precision mediump float;
#else
#define OCTAVES 4
#endif
#if 0
not GLSL at all
#endif
precision highp float;
// Größe — naïve comments are fine
#define PI 3.14159
#define HALF_PI \\
    (PI / 2.)
const float TAU = 2. * PI;
const int N = OCTAVES / 2;
const vec3 SUN = normalize(vec3(1, 2, 3));
const float WEIGHTS[N] = float[](.25, .75);
float seed;
struct Ray { vec3 origin, direction; float t[2]; };

float fbm(vec2);
float rand(vec2 co) { return fract(sin(dot(co, vec2(12.9898, 78.233))) * 43758.5453); }
float noise(in vec2 p) { p = floor(p); return rand(p) + noise(p.x); }
vec3 hsv(float h, float s, float v) { return vec3(h, s, v); }
float clouds(vec2 p, float t) { return fbm(p + t) * WEIGHTS[1]; }
float fbm(vec2 p) {
    float sum = 0.;
    for (int i = 0; i < OCTAVES; i++) { sum += noise(p) / float(1 << i); p *= 2.; }
    return sum;
}
float next(void) { return fract(seed += .618); }
void turn(inout vec2 v, const float a, out float length_) { v = mat2(cos(a), sin(a), -sin(a), cos(a)) * v; length_ = 1.; }
vec3 along(Ray ray, int which) { return ray.origin + ray.direction * ray.t[which]; }
float twice(float x) { return 2. * x; }
int twice(int x) { return 2 * x; }
float number(float position) { return position; }
";

pub const TOY_CALLS: &[&str] = &[
    "clouds(uv, t) * HALF_PI + TAU + SUN.y + N",
    "rand() + rand(uv) + rand(p) + noise(uv) + noise(position) + hsv(1, 1, 1).x + next() + number(2)",
    "vec3 v = position; float l; turn(v.xz, t, l); turn(velocity.xy, 1, seed); return v.x + twice(l) + twice(3);",
    "Ray ray = Ray(position, SUN, float[](1, 2)); ray.t[0] = 3; return along(ray, 1).x;",
    "Ray r, all[2]; all[id].origin.x += 1; return 1;",
    "Ray r, q; return (on ? r : q).origin.x;",
];

pub fn library(text: &str) -> Result<Library, Vec<Diagnostic>> {
    library_of(&[("toy.glsl", text)], &["toy.glsl"])
}

/// What a script gets that names some of these files.
pub fn library_of(texts: &[(&str, &str)], named: &[&str]) -> Result<Library, Vec<Diagnostic>> {
    let files = texts.iter().fold(Files::default(), |files, (path, text)| files.with_text(*path, *text));
    let asset = |path: &&str| AssetPath { path: path.into(), span: snippet(path).span };
    Library::new(&files, &named.iter().map(asset).collect::<Vec<_>>())
}

/// The errors of a file, or those of a snippet that uses it.
pub fn errors_of(file: &str, code: &str) -> Vec<Diagnostic> {
    let translate = |library: Library| {
        let scope =
            Scope { gives: Gives::Number, variables: &variables(), other: true, has_pixels: false, library: &library };
        Translator::default().translate(&snippet(code), &scope, "s1")
    };
    library(file).and_then(translate).err().unwrap_or_default()
}

#[test]
fn a_shader_toy_file_works_as_it_is() {
    for text in [TOY.into(), TOY.replace('\n', "\r\n")] {
        let library = library(&text).unwrap();
        let fault = |code: &&str| Some(format!("{code}: {:?}", translate_with(&library, Gives::Number, code).err()?));
        assert_none(TOY_CALLS.iter().filter_map(fault));
    }
}

#[test]
fn a_files_numbers_are_data_and_only_what_is_used_counts() {
    let wave = |text: &str| translate_with(&library(text).unwrap(), Gives::Number, "wave(p) + 1").unwrap();
    let one = wave("const float K = 3.; float wave(float p) { return K * p / 2; } float unused() { return 8.; }");
    let other = wave("const float K = -4; float wave(float p) { return K * p / .5; } vec2 idle() { return vec2(0); }");
    assert_eq!(one.wgsl, other.wgsl);
    let mut numbers = other.uses.numbers;
    numbers.sort_by(f32::total_cmp);
    assert_eq!(numbers, [-4.0, 0.5, 1.0]);
}

#[test]
fn a_later_file_builds_on_an_earlier_one() {
    let first = ("a.glsl", "const float PI = 3.; float f() { return PI; }");
    let second = ("b.glsl", "const float PI = 4.; float g() { return f() * PI; }");
    let library = library_of(&[first, second], &["a.glsl", "b.glsl", "a.glsl"]).unwrap();
    assert_eq!(super::running::evaluate_at(&library, "g()", 1, 0.0)[0].x, 12.0);
}

#[test]
fn errors_lie_in_the_file() {
    let cases = [
        ("// é\r\nfloat f(float x) {\r\n\treturn ⟦y⟧;\r\n}", "unknown name `y`"),
        ("float f(float x) { return ⟦t⟧; }", "pass it as an argument"),
        ("float ⟦f⟧(float x) { x += 1.; }", "without giving a number"),
        ("float f(float x) { return ⟦f(x - 1.)⟧; }", "cannot call itself"),
        ("float f(float x) { return g(); } float g() { return ⟦f(1.)⟧; }", "cannot call itself"),
        ("float f(float x) { return 1.; } float ⟦f⟧(float x) { return 2.; }", "already defined"),
        ("float f(float x) ⟦{⟧ return 1.;", "never closed"),
        ("float g(vec2 v) { return 1.; } float f(float x) { return ⟦g(1., 2.)⟧; }", "`g(vec2)`"),
        ("void g(out float x) { x = 1.; } float f(float x) { g(⟦2.⟧); return x; }", "only a variable"),
        ("uniform float ⟦speed⟧; float f(float x) { return speed; }", "param(\"speed\""),
        ("#define K ⟦nothing⟧\nfloat f(float x) { return K; }", "unknown name `nothing`"),
        ("#include ⟦\"other.glsl\"⟧", "other.glsl"),
        ("#⟦ifdef⟧ A\n", "#endif"),
        ("⟦fn⟧ f(x: f32) -> f32 { return x; }", "float name("),
    ];
    let only_error = |text: &str| Some(errors_of(text, "f(p)")).filter(|errors| errors.len() == 1)?.pop();
    assert_none(cases.iter().filter_map(|(marked, says)| fault_in(marked, says, only_error)));
}

#[test]
fn what_nothing_calls_refuses_nothing() {
    let file = "in vec2 place; out vec4 pixel; uniform samplerCube sky;
        float f(float x) { return x; }
        float broken() { return nothing + ; }
        void main() { if (place.x < 0.) discard; pixel = texture(sky, vec3(dFdx(place), 1)); }";
    assert_eq!(errors_of(file, "f(p)"), []);
}

#[test]
fn each_broken_function_is_reported() {
    let errors = errors_of("float f() { return a; }\nfloat g() { return f() + b; }", "f() + g()");
    assert!(
        errors.iter().map(|error| format!("{:?}", error.span.as_ref().unwrap())).eq(["toy.glsl:1:20", "toy.glsl:2:26"])
    );
}
