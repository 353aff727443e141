//! What snippets may say, and what a translation reports.

use super::*;
use sparkloom::shader::snippet::event_fields;

/// Each gives a number.
pub const VALID: &[&str] = &[
    "1",
    "1. - p;",
    "sin(p * PI) * (1. + .3 * sin(20. * p - 5. * t)) // a comment, with é",
    "p < .5 ? 2 * p : (p > .9 && on ? 0 : 1)",
    "id % 2 + mod(t, 3) + (position % 2).x + fract(1e-3 + 2.5E+2f)",
    "float life = life * 2.; vec3 color = color.rgb; float number = 1., fn = 2., s1 = 3.; return life + number + fn",
    "float loop = 1., var = 2., a__b = 3., _ = 4., own_entry = 5., gl_x = 6.; return loop + var + a__b + _;",
    "float s = 0; for (int i = 0; i < 5; i++) s += sin(p * i); return s;",
    "float s = 0; for (float i = .5; i < 3.; i += t) { if (i > 2) break; else continue; } return s;",
    "int i = 0, j = 9; for (i = 0, j = 3; i < j; ++i, j--) ; do { i++; } while (i < 3); while (i > 0) i -= 1; return i;",
    "for (;;) { if (p > .5) return 1; }",
    "if (p < .5) return 1; else if (p < .7) { return 2; } else return 3;",
    "switch (id % 3) { case 0: case 1: return 2; case -4: { return 3; } default: return 4; }",
    "float s; switch (int(id)) { case 1: s = 2; break; case 2: if (on) break; s = 3; break; default: } return s;",
    "const int N = 2 * 2 - 1; float a[N] = float[](1, 2, 3.5); a[1] += 1; return a[id % 3] + a[N - 1] + a.length();",
    "vec2[2] a; a[0].x = 1; float b[] = float[2](1, 2); return a[int(t)][1] + float[](4, 5)[id] + b[0];",
    "uint h = uint(id) * 747796405u + 2891336453u; h ^= h >> 16; h = (h << 3u) | 0xff & ~h; return float(-h) / 4294967295.;",
    "int k = on ? 1 : -1; k *= 2; k %= 3; k <<= 1; ivec2 v = ivec2(k, 2) / 2 % 3 << 1 & 7; return v.x + abs(k) + max(k, 1);",
    "int big = 2147483647 + 1, least = -2147483648; return big + least / -1 + (1 << 31);",
    "mat2 m = mat2(cos(t), -sin(t), sin(t), cos(t)); vec2 v = uv; v *= m; m *= 2; return (-m * v * inverse(m)).x;",
    "mat2 m = mat2(cos(t + vec4(0, 11, 33, 0))); return determinant(m + m / 2) + transpose(mat3(1))[1].y + mat3(mat4(2))[0][0];",
    "(mat2x3(position, velocity) * mat3x2(uv, uv, uv) * position).z + (2 * mat2(1) * uv).x",
    "length(pow(position, 2)) + smoothstep(1, 0, uv).x + step(.5, color).a + clamp(uv, 0, 1).y + mix(0, position, p).z",
    "atan(p) + atan(p, t) + dot(normalize(wind), cross(position, velocity)) + distance(p, 1) + length(p) + sign(p)",
    "reflect(position, wind).x + refract(position, wind, 1).y + faceforward(wind, wind, position).z + fma(p, p, 1)",
    "asin(p) + acos(p) + sinh(p) + cosh(p) + tanh(p) + asinh(p) + acosh(p) + atanh(p) + radians(p) + degrees(p) + tan(p)",
    "exp(p) + exp2(p) + log(p) + log2(p) + sqrt(-PI) + inversesqrt(p) + ceil(p) + round(p) + roundEven(p) + trunc(p)",
    "rand() + rand(id) + rand(uv) + rand(wind) + noise(1) + noise(uv) + noise(position) + curl(p).x + hsv(p, 1, 1).g",
    "float(any(lessThan(uv, vec2(1))) ^^ all(not(equal(uv, uv))) || position == velocity || uv != 0 || on == !alive)",
    "mix(uv, vec2(1), greaterThan(uv, vec2(0))).x + mix(1, 2, on) + mix(uv, 2, on).x + float(isnan(p) || isinf(t))",
    "uintBitsToFloat(floatBitsToUint(p) >> 1u) + intBitsToFloat(floatBitsToInt(uv)).x",
    "other(id - 1).alive ? length(other(0).position - other(id).velocity) : event.position.y",
    "node_position(\"hand\").x + sample(\"flame\", uv).a + sample('smoke', .5).r",
    "vec3 v = 1; v.xz = uv; v.zy *= 2; v.y++; highp float x = vec2(v).y + float(v) + vec4(uv, on, 1u).z; return - -x;",
    "float a, b; a = b = 2; { float a = a + 1; b = a; } for (int i = 0; i < 2; i++) { vec3 c; bool d; bvec2 e; } return (a += 1);",
    "1 / 0 + PI / (PI - PI) + 1e38 * 1e38 + smoothstep(1, 1, p) + clamp(p, 1, 0) + normalize(vec3(0)).x",
    "return 1; return 2;",
    "vec3 v; v.zy.x = 1; return v.z + log(uvec2(0)).x;",
    "mat3 m = mat3(1); m[id].x = 1; m[1].y += 2; return m[id].z;",
    "vec3 a[2]; a[id].xy = uv; return (on ? a[0] : a[1]).x + (on ? position : velocity).y;",
    "float s = 0; for (int i = 0; i < gain; i++) float(s += i); return s + (int(p) % ivec2(uv)).x;",
    "const int N = 2; return acos(N) + sqrt(-N) + mod(3u, 0u) + cosh(-3u);",
];

#[test]
fn glsl_is_taken_as_people_write_it() {
    assert_none(VALID.iter().filter_map(|code| Some(format!("{code}: {:?}", translate(Gives::Number, code).err()?))));
}

#[test]
fn literals_and_params_are_data() {
    assert_eq!(good(Gives::Number, "1/2 + sin(20*p) * -.25 - 3").uses.numbers, [0.5, 20.0, -0.25, 3.0]);
    assert_eq!(good(Gives::Vector, "on ? wind * gain : 0").uses.numbers, [1.0, 7.0, 8.0, 9.0, 9.5, 0.0]);
    let counted = "float a[3]; for (int i = 1; i < 3; i += 1) a[i - 1] = float(i << 2) * 7; return a[0];";
    assert_eq!(good(Gives::Number, counted).uses.numbers, [7.0]);
}

#[test]
fn numbers_spaces_comments_and_quoted_names_are_not_structure() {
    let one = good(Gives::Number, "const float k = 2; return pow(p, k) * node_position(\"a\").x;");
    let other = good(Gives::Number, "const float k=(-2.5);/* é */return pow(p,k)\n*node_position(\"hand\").x");
    assert_eq!(one.wgsl, other.wgsl);
}

#[test]
fn a_translation_is_kept_until_a_sweep_passes_it_by() {
    let (variables, library) = (variables(), Library::default());
    let scope =
        Scope { gives: Gives::Number, variables: &variables, other: false, has_pixels: false, library: &library };
    let mut translator = Translator::default();
    let mut after_sweeps = |sweeps, code| {
        (0..sweeps).for_each(|_| translator.sweep());
        translator.translate(&snippet(code), &scope, "s1").unwrap().wgsl
    };
    let first = after_sweeps(0, "p * 2");
    assert!(Arc::ptr_eq(&first, &after_sweeps(1, "p * 3.5")));
    assert!(!Arc::ptr_eq(&first, &after_sweeps(2, "p * 2")));
}

#[test]
fn results_widen_and_keep_their_own_type() {
    for (gives, code, own, returned) in [
        (Gives::Pair, "p", Type::Float, "vec2<f32>"),
        (Gives::Vector, "int(id)", Type::Float, "vec3<f32>"),
        (Gives::Color, "p", Type::Float, "vec4<f32>"),
        (Gives::Color, "if (on) return wind; return color;", Type::Vec3, "vec4<f32>"),
        (Gives::Flag, "p > 1", Type::Bool, "bool"),
        (Gives::Any, "p > 1", Type::Bool, "vec4<f32>"),
        (Gives::Any, "uv", Type::Vec2, "vec4<f32>"),
        (Gives::Any, "color", Type::Vec4, "vec4<f32>"),
    ] {
        let translated = good(gives, code);
        assert_eq!(translated.ty, Some(own), "{code}");
        assert!(translated.wgsl.contains(&format!("fn s1() -> {returned}")), "{code}");
    }
}

#[test]
fn what_is_used_is_reported() {
    let code = "float t = 1; if (p > t) return; velocity.y += node_position(\"hand\").y; alive = other(id).alive";
    let update = good(Gives::Nothing, code).uses;
    assert!(update.reads.iter().eq(["alive", "id", "p", "velocity"]));
    assert!(update.writes.iter().eq(["alive", "velocity"]));
    assert_eq!((update.nodes[0].name.as_str(), update.nodes[0].span.text()), ("hand", "\"hand\""));
    assert!(update.other && !update.has_loops);
    assert!(good(Gives::Nothing, "while (alive) {}").uses.has_loops);
}

#[test]
fn each_rand_has_a_site_of_its_own() {
    let wgsl = good(Gives::Number, "rand() - rand()").wgsl;
    assert!(wgsl.contains("steady_random(s1_salt + 0u)") && wgsl.contains("steady_random(s1_salt + 1u)"), "{wgsl}");
}

#[test]
fn event_fields_are_found_outside_comments() {
    let fields = event_fields(&snippet("event.heat * event . size /* event.age */"));
    assert!(fields.iter().map(|field| field.span.text()).eq(["heat", "size"]));
}
