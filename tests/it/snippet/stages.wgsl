// Calls the snippet `s1` from every stage.

const s1_numbers: u32 = 7u;
const s1_nodes: u32 = 1u;
const s1_salt: u32 = 99u;

@compute @workgroup_size(1) fn compute() { s1(); }
@vertex fn vertex() -> @builtin(position) vec4f { s1(); return vec4f(); }
@fragment fn fragment() -> @location(0) vec4f { s1(); return vec4f(); }
