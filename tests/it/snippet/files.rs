//! Functions lent by `glsl("file")`.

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
    Library::new(&[source("toy.glsl", text)])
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
    let mut numbers = other.numbers;
    numbers.sort_by(f32::total_cmp);
    assert_eq!(numbers, [-4.0, 0.5, 1.0]);
}

#[test]
fn a_later_file_builds_on_an_earlier_one() {
    let first = source("a.glsl", "const float PI = 3.; float f() { return PI; }");
    let second = source("b.glsl", "const float PI = 4.; float g() { return f() * PI; }");
    let library = Library::new(&[first.clone(), second, first]).unwrap();
    assert_eq!(translate_with(&library, Gives::Number, "g()").unwrap().numbers, [3.0, 4.0]);
}

#[test]
fn errors_lie_in_the_file() {
    let cases = [
        ("// é\r\nfloat f(float x) {\r\n\treturn ⟦y⟧;\r\n}", "unknown name `y`"),
        ("float f() { return ⟦t⟧; }", "pass it as an argument"),
        ("float ⟦f⟧(float x) { if (x > 0.) return x; }", "without giving a number"),
        ("float f(float x) { return ⟦f(x - 1.)⟧; }", "cannot call itself"),
        ("float f() { return g(); } float g() { return ⟦f()⟧; }", "cannot call itself"),
        ("float f() { return 1.; } float ⟦f⟧() { return 2.; }", "already defined"),
        ("float f() ⟦{⟧ return 1.;", "never closed"),
        ("float f(vec2 v) { return ⟦f(1., 2.)⟧; }", "`f(vec2)`"),
        ("void f(out float x) { x = 1.; } void g() { f(⟦2.⟧); }", "only a variable"),
        ("⟦uniform⟧ float time;", "as an argument"),
        ("#define ⟦SQUARE⟧(x) x * x", "write a function"),
        ("#define K nothing\nfloat f() { return ⟦K⟧; }", "unknown name `nothing`"),
        ("#⟦include⟧ \"other.glsl\"", "glsl("),
        ("#⟦ifdef⟧ A\n", "#endif"),
        ("⟦fn⟧ f(x: f32) -> f32 { return x; }", "float name("),
    ];
    let only_error = |text: &str| library(text).err().filter(|errors| errors.len() == 1)?.pop();
    assert_none(cases.iter().filter_map(|(marked, says)| fault_in(marked, says, only_error)));
}

#[test]
fn each_broken_function_is_reported() {
    let errors = library("float f() { return a; }\nfloat g() { return f() + b; }").unwrap_err();
    assert!(
        errors.iter().map(|error| format!("{:?}", error.span.as_ref().unwrap())).eq(["toy.glsl:1:20", "toy.glsl:2:26"])
    );
}
