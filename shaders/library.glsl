// The built-in functions that are plain GLSL. A snippet takes in only those that it calls, and its own names hide them.

#define EACH_SIZE(define) define(float) define(vec2) define(vec3) define(vec4)

#define MODF(T) T modf(T x, out T whole) { whole = trunc(x); return x - whole; }
EACH_SIZE(MODF)

#define REMAP(T) T remap(T x, T from_low, T from_high, T to_low, T to_high) { \
    return to_low + (x - from_low) / (from_high - from_low) * (to_high - to_low); \
}
EACH_SIZE(REMAP)

// Each octave is twice as fine as the last and half as strong. The shift keeps their lattices apart.
#define FBM(T) \
float fbm(T v, float octaves) { \
    float sum = 0., total = 0.; \
    for (float octave = 0.; octave < octaves; octave += 1.) { \
        float strength = exp2(-octave) * min(octaves - octave, 1.); \
        sum += strength * noise(v * exp2(octave) + 17.3 * octave); \
        total += strength; \
    } \
    return sum / max(total, 1.); \
} \
float fbm(T v) { return fbm(v, 5.); }
EACH_SIZE(FBM)

// Each cell of the lattice has one point.
float voronoi(vec2 v) {
    vec2 cell = floor(v), inside = fract(v);
    float nearest = 9.;
    for (int index = 0; index < 9; index++) {
        vec2 way = vec2(ivec2(index % 3, index / 3) - 1);
        float first = rand(cell + way);
        nearest = min(nearest, distance(way + vec2(first, rand(first)), inside));
    }
    return nearest;
}

float voronoi(vec3 v) {
    vec3 cell = floor(v), inside = fract(v);
    float nearest = 9.;
    for (int index = 0; index < 27; index++) {
        vec3 way = vec3(ivec3(index % 3, index / 3 % 3, index / 9) - 1);
        float first = rand(cell + way);
        nearest = min(nearest, distance(way + vec3(first, rand(first), rand(first + 1.)), inside));
    }
    return nearest;
}

vec2 rotate(vec2 v, float angle) {
    return cos(angle) * v + sin(angle) * vec2(-v.y, v.x);
}

// Rodrigues's formula.
vec3 rotate(vec3 v, vec3 axis, float angle) {
    vec3 unit = normalize(axis), along = dot(v, unit) * unit;
    return along + cos(angle) * (v - along) + sin(angle) * cross(unit, v);
}

// Inigo Quilez's cosine palette.
vec3 palette(float x, vec3 middle, vec3 reach, vec3 frequency, vec3 phase) {
    return middle + reach * cos(TAU * (frequency * x + phase));
}

vec3 palette(float x) {
    return .5 + .5 * cos(TAU * (x + vec3(0., 1., 2.) / 3.));
}

mat2 inverse(mat2 m) {
    return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / determinant(m);
}

mat3 inverse(mat3 m) {
    return transpose(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) / determinant(m);
}

// Each row of the inverse is at right angles to three of the columns.
#define ACROSS(a, b, c) vec4(a.w * cross(b.xyz, c.xyz) + b.w * cross(c.xyz, a.xyz) + c.w * cross(a.xyz, b.xyz), \
    -dot(a.xyz, cross(b.xyz, c.xyz)))
mat4 inverse(mat4 m) {
    vec4 a = m[0], b = m[1], c = m[2], d = m[3];
    mat4 rows = mat4(ACROSS(b, c, d), -ACROSS(a, c, d), ACROSS(a, b, d), -ACROSS(a, b, c));
    return transpose(rows) / dot(rows[0], a);
}
