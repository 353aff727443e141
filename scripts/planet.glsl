// Functions for planet.rhai. Saving this file reloads the scene too.

vec3 on_globe(vec2 uv) {
    float ring = sin(uv.y * PI);
    return vec3(ring * cos(uv.x * TAU), cos(uv.y * PI), ring * sin(uv.x * TAU));
}

// The height of the continents, about -1 to 1, at a longitude and latitude.
float land(vec2 uv) {
    return noise(on_globe(uv) * 1.8);
}

// The same, with hills and ragged coasts.
float ground(vec2 uv) {
    return land(uv) + 0.4 * noise(on_globe(uv) * 5.0) + 0.14 * noise(on_globe(uv) * 15.0);
}

// Deep water, shallows, sand, forest, rock and snow.
vec3 paint(float height, float latitude) {
    vec3 color = mix(vec3(0.03, 0.16, 0.45), vec3(0.1, 0.6, 0.75), smoothstep(-0.35, 0.0, height));
    color = mix(color, vec3(0.9, 0.8, 0.55), smoothstep(0.0, 0.015, height));
    color = mix(color, vec3(0.2, 0.55, 0.25), smoothstep(0.03, 0.12, height));
    color = mix(color, vec3(0.5, 0.4, 0.3), smoothstep(0.25, 0.5, height));
    return mix(color, vec3(1.0), smoothstep(0.62, 0.68, height + 12.0 * pow(latitude - 0.5, 4.0) * 1.6));
}

// Crowds even numbers from 0 to 1 into bands.
float band(float x) {
    return x + 0.035 * sin(x * 25.0) + 0.008 * sin(x * 90.0);
}
