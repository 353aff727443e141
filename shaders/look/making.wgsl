// The buffer of sprites, for the kernels that write it.

@group(1) @binding(6) var<storage, read_write> sprites: array<vec4u>;
