// A sum of light in one word: 11 bits each of red and green, and 10 of blue.

const PACKED_WHITE = vec3u(2047u, 2047u, 1023u);
const PACKED_SHIFTS = vec3u(0u, 11u, 22u);

fn packed_fields(word: u32) -> vec3u {
    return (vec3u(word) >> PACKED_SHIFTS) & PACKED_WHITE;
}
