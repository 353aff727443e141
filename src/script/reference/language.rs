//! Help for the names that have no table of their own: functions on values, constants, and the names of snippets.

/// Names that share their parameters and their help.
pub const FUNCTIONS: &[(&str, &str, &str)] = &[
    ("vec3", "x, y, z", "A vector, with arithmetic and `.x`, `.y` and `.z`. It also takes one number, or a list."),
    (
        "rgb",
        "red, green, blue, alpha?",
        "A colour from sRGB values, 0 to 1 or more. It has `*` and `.r`, `.g`, `.b` and `.a`. It also takes a CSS colour.",
    ),
    ("hsl", "hue, saturation, lightness, alpha?", "A colour. The hue is in degrees, and the others are from 0 to 1."),
    ("one_of", "items", "Each particle gets one of a list of values or ranges."),
    ("keys", "pairs", "Keys over life at given fractions: `[[0, 0], [0.1, 1], [1, 0]]`."),
    (
        "rand",
        "range?",
        "A number from 0 to 1, or a value in a range. It is fresh on each call, and the same on every run.",
    ),
    ("mix lerp", "from, to, fraction", "Part of the way between two numbers, vectors or colours."),
    ("length", "vector", "A vector's length."),
    ("normalize", "vector", "The vector of length 1 in the same direction, or zero."),
    ("dot cross distance", "a, b", "Of two vectors."),
    ("sin cos tan", "radians", "Trigonometry, in radians."),
    ("asin acos atan sinh cosh tanh", "x", "Inverse and hyperbolic trigonometry, in radians."),
    ("atan2", "y, x", "The angle of a point, in radians."),
    ("radians degrees", "angle", "Converts an angle to this unit."),
    ("sqrt exp log abs sign fract", "x", "As in GLSL. `log` is the natural logarithm."),
    ("floor ceil round", "x", "A whole number, which can index a list."),
    ("pow mod min max hypot", "a, b", "Of two numbers. `mod` has the sign of `b`."),
    ("xor", "a, b", "The exclusive or of two whole numbers' bits, or of two flags. For a power, write `a ** b`."),
    ("clamp", "x, least, greatest", "The nearest number within two limits."),
    ("step", "edge, x", "0 below the edge, and 1 from it on."),
    ("smoothstep", "from, to, x", "0 up to `from`, 1 from `to` on, and an S-curve between."),
    ("range", "from, to, step", "The numbers from `from` up to `to`, for a `for` loop with a step."),
    ("print", "value", "Shows a value in the overlay and on standard error."),
];

pub const CONSTANTS: &[(&str, &str)] = &[
    ("PI", "Half a turn, in radians."),
    ("TAU", "A whole turn, in radians."),
    ("FOREVER", "A `life_time` that never ends."),
];

pub const SNIPPET_NAMES: &[(&str, &str)] = &[
    (
        "p",
        "Progress, 0 to 1: along a ribbon from head to tail, otherwise through the particle's or trail point's life (0 if that is endless).",
    ),
    ("t", "The scene's time in seconds. For a birth property, the time of the birth."),
    ("age", "Seconds since the particle's birth."),
    ("life", "The particle's `life_time`."),
    ("id", "The particle's birth number, as a float. It wraps at 2²⁴."),
    ("position", "The particle's place, in look, force and update snippets."),
    ("velocity", "The particle's velocity, in look, force and update snippets."),
    (
        "event.position",
        "Of what caused the birth. Also `.velocity`, `.color`, `.size`, `.age`, `.life`, `.id`, and its own attributes.",
    ),
    ("other(id).position", "Another particle's last state. Also `.velocity` and `.alive`."),
    ("node_position(\"name\")", "A node's place. A birth snippet gets the place at the birth."),
    ("dt", "In `update`, the length of the step in seconds."),
    ("uv", "In `shade` and `displace`, the texture coordinates."),
    ("normal", "In `shade` and `displace`, the direction that the surface faces."),
    ("color", "In `shade`, the colour that the pixel would have."),
    ("sample(\"image\", uv)", "In `shade`, the colour of an `image` at a point."),
    ("rand()", "From 0 to 1. Each `rand()` in the text is steady for that particle."),
    ("rand(x)", "A hash of a number or vector, from 0 to 1."),
    ("noise(x)", "Smooth noise in one to three dimensions, from −1 to 1."),
    ("curl(v)", "A swirling vector field with no sources or sinks."),
    ("hsv(h, s, v)", "A colour. The hue is from 0 to 1."),
    ("PI", "Half a turn, in radians. `TAU` is a whole one."),
];
