// Reads the properties that are the same for every particle.

// A property's header is three rows: its first range's start and span, then where its keys lie and their count.
fn fixed(header: u32) -> vec4f {
    return data_row(header);
}

fn word(header: u32) -> u32 {
    return u32(i32(fixed(header).x));
}
