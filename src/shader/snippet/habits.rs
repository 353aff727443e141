//! What to type in place of the habits that people bring from WGSL, HLSL, JavaScript, Rhai and shader toys.

pub const DECIMAL_POINT: &str = "write decimals with a point: `0.5`";
pub const DECLARE: &str = "start with the type: `float a = 1.;` or `vec3 v = vec3(0, 1, 0);`";
pub const POWER: &str = "for a power, write `pow(x, 2.)`";
pub const VECTOR: &str = "write a vector as `vec3(0, 1, 0)`";

/// Names between spaces, and the hint that they share.
const WORDS: &[(&str, &str)] = &[
    ("f32 f16 f64 double half", "GLSL calls it `float`"),
    ("i32", "GLSL calls it `int`"),
    ("u32", "GLSL calls it `uint`"),
    ("vec2f float2", "GLSL calls it `vec2`"),
    ("vec3f float3 rgb", "GLSL calls it `vec3`"),
    ("vec4f float4 rgba", "GLSL calls it `vec4`"),
    ("dFdxFine dFdxCoarse dpdx ddx", "write `dFdx`"),
    ("dFdyFine dFdyCoarse dpdy ddy", "write `dFdy`"),
    ("fwidthFine fwidthCoarse", "write `fwidth`"),
    ("lerp", "GLSL calls it `mix`"),
    ("frac", "GLSL calls it `fract`"),
    ("fmod", "GLSL calls it `mod`"),
    ("ln", "GLSL calls it `log`"),
    ("atan2", "write `atan(y, x)`"),
    ("saturate", "write `clamp(x, 0., 1.)`"),
    ("select", "write `condition ? a : b`"),
    ("random", "write `rand()`"),
    ("hsl hsb", "write `hsv(h, s, v)`, with a hue from 0 to 1"),
    ("time iTime u_time", "the time is `t` in a snippet; in a file, declare `uniform float u_time;`"),
    ("pos", "did you mean `position`?"),
    ("vel", "did you mean `velocity`?"),
    ("life_time lifeTime", "in a snippet it is `life`"),
    ("and", "write `&&`"),
    ("or", "write `||`"),
    ("event", "write `event.position`, `event.velocity` and so on, in an emitter that is born of events"),
];

/// Built-in functions of GLSL that snippets cannot have, why, and what to do.
const REFUSED: &[(&str, &str, &str)] = &[
    (
        "texture texture2D textureLod textureGrad textureProj textureSize textureSample texelFetch imageLoad \
         imageStore sampler2D sampler3D samplerCube textureCube texture2DLod",
        "pictures are read by name",
        "declare `image(\"name\", \"file.png\");` in the script, and write `sample(\"name\", uv)`",
    ),
    (
        "barrier memoryBarrier memoryBarrierShared groupMemoryBarrier atomicAdd",
        "particles share no memory",
        "read another particle's last state with `other(id)`",
    ),
];

pub fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

pub fn word(name: &str) -> Option<&'static str> {
    if name.starts_with("gl_") {
        return Some(
            "a snippet gives its result with `return`; `shade` has `uv`, `normal` and `position` to work from",
        );
    }
    WORDS.iter().find(|(names, _)| is_among(name, names)).map(|(_, hint)| *hint)
}

pub fn refusal(name: &str) -> Option<(&'static str, &'static str)> {
    REFUSED.iter().find(|(names, ..)| is_among(name, names)).map(|(_, reason, hint)| (*reason, *hint))
}

/// For a sign that stands where a value should.
pub fn sign(text: &str) -> Option<&'static str> {
    match text {
        "[" => Some(VECTOR),
        "{" => Some("write an array as `float[](1., 2.)`, and a vector as `vec3(0, 1, 0)`"),
        "|" | "||" => Some("a snippet is not a closure: `t` and `p` are there already, as in `=sin(t)`"),
        "=" => Some("a snippet starts with one `=`; to compare, write `==`"),
        "if" => Some("to choose a value, write `condition ? a : b`"),
        _ => None,
    }
}
