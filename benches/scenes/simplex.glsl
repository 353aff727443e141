// Simplex noise with no loop, and its curl by central differences: 18 calls, as it is mostly written.

vec3 gradient(vec3 corner) {
    vec3 mixed = fract(corner * vec3(.1731, .1153, .1379));
    mixed += dot(mixed, mixed.yzx + 21.7);
    mixed = fract((mixed.xxy + mixed.yzz) * mixed.zyx);
    mixed = mod((mixed * 34. + 1.) * mixed * 289., 289.);
    return normalize(fract(mixed * 7.13) * 2. - .999);
}

float share(vec3 corner, vec3 point) {
    vec3 way = point - (corner - dot(corner, vec3(1. / 6.)));
    float weight = max(.5 - dot(way, way), 0.);
    return weight * weight * weight * weight * dot(gradient(mod(corner, 289.)), way);
}

float simplex(vec3 point) {
    vec3 skewed = point + dot(point, vec3(1. / 3.)), cell = floor(skewed), inside = skewed - cell;
    vec3 ahead = step(inside.yzx, inside), behind = 1. - ahead.zxy;
    return 100. * (share(cell, point) + share(cell + min(ahead, behind), point)
        + share(cell + max(ahead, behind), point) + share(cell + 1., point));
}

vec3 potential(vec3 point) {
    return vec3(simplex(point), simplex(point.yzx + 31.4), simplex(point.zxy - 27.1));
}

vec3 simplex_curl(vec3 point) {
    const vec2 h = vec2(.01, 0.);
    vec3 x = potential(point + h.xyy) - potential(point - h.xyy);
    vec3 y = potential(point + h.yxy) - potential(point - h.yxy);
    vec3 z = potential(point + h.yyx) - potential(point - h.yyx);
    return vec3(y.z - z.y, z.x - x.z, x.y - y.x) / (2. * h.x);
}
