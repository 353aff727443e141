// What an exported ribbon shape needs in place of a template.

const ribbon_shape_salt = 0u;
var<private> loop_capped: bool;
var<private> particle: f32;

fn steady_random(site: u32) -> f32 {
    return rand2(vec2f(particle, f32(site)));
}

fn exponent_bits(x: f32) -> u32 {
    return bitcast<u32>(x) & 0x7f800000u;
}
