//! Generated programs, and every built-in function, give what the driver's own GLSL compiler gives.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::driver::Driver;
use super::files::library;
use super::running::evaluate_at;

const PROGRAMS: u8 = 60;
const INPUTS: u32 = 24;

/// `Q` keeps floats to small multiples of a quarter, so that all arithmetic is exact and the results must be equal.
const PRELUDE: &str = "#define Q(x) (floor(clamp(x, -16., 16.) * 4.) / 4.)
#define TWICE(f, x) f(f(x))
#define N 7
#if defined(TWICE) && N / 2 == 3 && !defined MISSING
#define LIMIT (N - 4)
#elif 1
#define LIMIT 0
#endif
struct Pair { vec2 place; int counts[2]; };
const float TABLE[4] = float[](.5, -2., 3.25, 1.);
const ivec2 STEPS[2] = ivec2[](ivec2(1, -2), ivec2(N / 2, 5));
float tally = 1.;
float halve(float x) { return Q(x / 2.); }
vec2 halve(vec2 x) { return Q(x.yx / 2.); }
void swap(inout float x, inout float y) { float kept = x; x = y; y = kept; }
bool split(float x, out int whole, out vec2 both) { whole = int(x); both = vec2(x, -x); tally += 1.; return x > 0.; }
Pair moved(Pair pair, vec2 by) { pair.place = Q(pair.place + by); pair.counts[1]++; return pair; }
float[3] turned(float items[3]) { return float[3](items[1], items[2], items[0]); }
";

/// Each sign stands for a kind of part. The forms before the `|` hold no other part.
const GRAMMAR: [(char, &str); 8] = [
    (
        'φ',
        "a § b § u.y § v.z § s.place.x § list[1] § m[1].x § 1.5 § -2. § .25 | Q(φ * φ) § Q(φ + φ) § Q(φ - φ) § -(φ) § \
         min(φ, φ) § abs(φ) § fract(φ) § mod(φ, 2.) § (β ? φ : φ) § float(ι & 7) § float(β) § Q(dot(υ, υ)) § \
         TABLE[ι & 3] § list[ι & 1] § TWICE(halve, φ) § (υ)[ι & 1] § step(φ, φ) § sign(φ) § trunc(φ) § roundEven(φ) § \
         Q(determinant(μ)) § Q(mix(φ, φ, .25)) § turned(list)[ι & 1] § moved(s, υ).place.y § (ν).b § float(ν)",
    ),
    (
        'υ',
        "u § v.zx § s.place § m[0] § vec2(1, -.5) | vec2(φ, φ) § vec2(φ) § Q(υ * φ) § Q(υ + υ) § Q(μ * υ) § Q(υ * μ) § \
         halve(υ) § vec2(ν) § max(υ, φ) § (β ? υ : υ) § mix(υ, υ, lessThan(υ, υ)) § vec2(STEPS[ι & 1]) § (μ)[ι & 1]",
    ),
    ('ν', "v § u.xyx § vec3(2) | vec3(υ, φ) § vec3(β, υ) § Q(cross(ν, ν)) § Q(φ - ν) § (ν).zxy § Q(mat3(μ) * ν)"),
    (
        'μ',
        "m § mat2(1) § mat2(u, v.xy) | mat2(υ, υ) § mat2(φ) § transpose(μ) § -(μ) § mat2(Q((μ * μ)[0]), υ) § \
         mat2(Q(outerProduct(υ, υ)[1]), Q(matrixCompMult(μ, μ)[0])) § mat2(mat3(ν, ν, ν))",
    ),
    (
        'ι',
        "i § j § s.counts[1] § 3 § N § 0x1f § 017 § (N / 2) § list.length() | (ι + ι) § (ι - ι) § (ι * ι) § \
         ((ι & 0xffff) / 3) § ((ι & 255) % LIMIT) § (ι >> 2) § (ι << (ι & 3)) § (ι ^ ι) § ~ι § int(φ) § int(η) § int(β) § \
         clamp(ι, -5, 9) § (β ? ι : ι) § (ivec2(υ) * ι).y § min(ι, ι) § sign(ι)",
    ),
    (
        'η',
        "h § 7u § 0x9e3779b9u | (η * η) § (η + η) § (η >> 5) § (η ^ η) § (η / 7u) § (η % 10u) § uint(ι) § -(η) § max(η, η)",
    ),
    (
        'β',
        "c § true § (a < b) § (i == j) | (φ <= φ) § (ι > ι) § (η < η) § (β && β) § (β || β) § (β ^^ β) § !β § (υ == υ) § \
         (μ != μ) § any(greaterThan(ν, ν)) § all(not(equal(υ, υ))) § bool(ι) § (moved(s, υ) != s) § (turned(list) == list)",
    ),
    (
        'σ',
        "i++; § --j; § swap(a, b); § swap(u.y, v.x); § list = turned(list); § v.zx = u; § c = !c; | a = φ; § b = a = φ; § \
         u = υ; § v = ν; § m = μ; § i += ι; § j *= ι; § h ^= η; § h = η; § c = β; § s = moved(s, υ); § v.yz = υ; § \
         list[ι & 1] = φ; § m[ι & 1].y = φ; § s.counts[j & 1] -= ι; § s.counts[i++ & 1] += 2; § σ σ § σ σ σ § \
         if (β) { σ } § if (β) { σ } else { σ } § c = β && split(φ, j, v.xz); § c = split(φ, i, u) || split(φ, j, u); § \
         j = β ? i++ : (i -= 2, ι); § { float b = 2.; σ a = b; } § if (β && β) return ν; § \
         for (int k = 0; k < LIMIT; k++) { σ if (β) continue; i += k; if (β) break; σ } § \
         { int left = ι & 3; while (left-- > 0) { σ } } § { int n = 0; do { σ if (β) continue; σ } while (++n < 2); } § \
         switch (ι & 3) { case 0: { σ } case 1: { σ } break; default: { σ } if (β) break; case 3: { σ } } § \
         for (int k = 0; k < 2; k++) switch (k + (ι & 1)) { case 0: continue; case 1: { σ } default: j++; }",
    ),
];

fn filled(form: &str, depth: u32, random: &mut TestRng) -> String {
    let part = |sign: char| {
        let Some((_, forms)) = GRAMMAR.iter().find(|(kind, _)| *kind == sign) else { return sign.to_string() };
        let (leaves, branches) = forms.split_once(" | ").unwrap();
        let is_leaf = depth == 0 || random.next_u32().is_multiple_of(5);
        let forms: Vec<&str> = if is_leaf { leaves } else { branches }.split('§').collect();
        filled(forms[random.next_u32() as usize % forms.len()].trim(), depth.saturating_sub(1), random)
    };
    form.chars().map(part).collect()
}

#[test]
fn generated_programs() {
    const BODY: &str = "vec3 f(float id) {
        float a = id / 4. - 3., b = mod(id, 5.), list[3] = float[](a, b, 1.); int i = int(id), j = 9 - i;
        uint h = uint(i) * 747796405u; bool c = i % 3 == 0; vec2 u = vec2(b, -a); vec3 v = vec3(a, 1, b);
        mat2 m = mat2(1, a, b, -1); Pair s = Pair(u, int[2](i, 4));
        σ\nσ\nσ\nσ\nσ\nσ
        int whole = (i + 3 * j + 5 * s.counts[0] + 7 * s.counts[1] + int(h >> 8) + int(c)) & 0xffff;
        return vec3(a + 3. * b + 5. * list[0] + 7. * list[1] + tally, dot(m * u + s.place, vec2(1, 3)), whole) + v;
    }";
    let driver = Driver::new();
    for seed in 0..PROGRAMS {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let file = [PRELUDE, &filled(BODY, 4, &mut random)].concat();
        let expected = driver.evaluate(&file, "f(id)", INPUTS).unwrap_or_else(|log| panic!("{file}\n{log}"));
        assert_eq!(evaluate_at(&library(&file).unwrap(), "f(id)", INPUTS, 0.0), expected, "seed {seed}:\n{file}");
    }
}

/// Each is a vec3, of `x` within ±0.9, `y` from 1.1 up, and the matrix `m`.
const BUILT_IN: &str = "radians(x) § degrees(x) § sin(y) § cos(y) § tan(x) § asin(x) § acos(x) § atan(x) § atan(x, -y) § \
    sinh(x) § cosh(x) § tanh(x) § asinh(x) § acosh(y) § atanh(x) § pow(y, x) § exp(x) § log(y) § exp2(x) § log2(y) § \
    sqrt(y) § inversesqrt(y) § abs(x) + sign(x) § floor(x * y) + ceil(y) § trunc(x * y) + round(y) § fract(x * y) § \
    mod(x, y) + mod(y, -.7) § modf(x * y, whole) * 3. + (whole = trunc(x * y)) § min(x, .1) + max(x, y - 2.) § \
    clamp(y, x, vec3(2)) § mix(x, y, x) § step(.1, x) § smoothstep(x, y, vec3(1)) § vec3(isnan(x)) + vec3(isinf(y)) § \
    vec3(floatBitsToInt(floor(y)) >> 20) § uintBitsToFloat(floatBitsToUint(x) ^ 0x80000000u) § \
    vec3(unpackSnorm2x16(packSnorm2x16(x.xy)), packSnorm2x16(x.xy) >> 24) § \
    vec3(unpackUnorm2x16(packUnorm2x16(x.xy)), packUnorm2x16(x.xy) >> 24) § \
    vec3(unpackHalf2x16(packHalf2x16(x.xy * 300.)), packHalf2x16(y.xy) >> 24) § \
    vec3(length(x), distance(x, y), dot(x, y)) § cross(x, y) § normalize(x) § faceforward(y, x, y) § \
    reflect(y, normalize(x)) § refract(normalize(y), normalize(x), .8) § matrixCompMult(m, m) * x § \
    outerProduct(y, x.xy) * y.xy § transpose(m) * x § vec3(determinant(m), determinant(mat2(m)), determinant(mat4(m))) § \
    inverse(m) * x § vec3(inverse(mat2(m)) * x.xy, 0) § (inverse(mat4(m)) * x.xyzx).xyw § (m / 2. + 1. - m * m) * x § \
    vec3(lessThanEqual(x, x.yzx)) + vec3(notEqual(ivec3(y), ivec3(2))) § vec3(greaterThanEqual(uvec3(y), uvec3(2)))";

#[test]
fn built_in_functions() {
    let driver = Driver::new();
    for call in BUILT_IN.split('§') {
        let file = format!(
            "vec3 f(float id) {{
                vec3 x = fract(vec3(.137, .291, .713) * (id + 1.3)) * 1.8 - .9, y = x.zxy * 2. + 2.93, whole;
                mat3 m = mat3(4.) + mat3(x, x.yzx, y);
                return {call};
            }}"
        );
        let expected = driver.evaluate(&file, "f(id)", INPUTS).unwrap_or_else(|log| panic!("{call}\n{log}"));
        for (got, expected) in evaluate_at(&library(&file).unwrap(), "f(id)", INPUTS, 0.0).into_iter().zip(expected) {
            assert!(got.abs_diff_eq(expected, 1e-3 * expected.length().max(1.0)), "{call}: {got}, not {expected}");
        }
    }
}
