// How a cross-section lies among its neighbours, and on screen.

// {fn load_section_placement: load SectionPlacement from sprites}

// In half widths along a ribbon: pieces that overlap within this are one stroke. It spans a corner of 14 degrees.
const KNOT_REACH = 16.0;

// The cross-sections among which one has its neighbours: those of its ribbon, or of a closed part of that.
struct Stretch {
    first: i32,
    pieces: i32,
    is_closed: bool,
}

fn placement_at(index: u32) -> SectionPlacement {
    if ROW_PLACEMENT > 0u {
        return load_section_placement(sprite_row(index) + ROW_PLACEMENT);
    }
    return SectionPlacement();
}

fn stretch_of(index: u32) -> Stretch {
    let placement = placement_at(index);
    let is_closed = placement.loop_pieces > 0u;
    let first = index - index % output.points;
    let pieces = min(output.points, sprite_count() - first) - 1u;
    return Stretch(i32(select(first, placement.loop_first, is_closed)), i32(select(pieces, placement.loop_pieces, is_closed)), is_closed);
}

fn has_section(stretch: Stretch, index: i32) -> bool {
    return stretch.is_closed || index >= stretch.first && index <= stretch.first + stretch.pieces;
}

// The cross-section of a number that may lie past the ends: round again in a loop, and otherwise the end.
fn section_at(stretch: Stretch, index: i32) -> u32 {
    var place = clamp(index - stretch.first, 0, stretch.pieces);
    if ROW_PLACEMENT > 0u {
        let pieces = max(stretch.pieces, 1);
        place = select(place, (index - stretch.first + 4096 * pieces) % pieces, stretch.is_closed);
    }
    return u32(stretch.first + place);
}

fn has(core: SectionCore, link: u32) -> bool {
    return (core.links & link) != 0u;
}

// In pixels from the middle of the picture, with y up.
fn on_screen(point: vec3f) -> vec2f {
    let clip = to_clip(point);
    return clip.xy / clip.w * view.size / 2.0;
}

fn is_in_front(point: vec3f) -> bool {
    return view_depth(point) > 1e-3 || view.perspective == 0.0;
}

fn unit2_or(v: vec2f, otherwise: vec2f) -> vec2f {
    let square = dot(v, v);
    return select(otherwise, v * inverseSqrt(square), square > 1e-12);
}

// A quarter turn clockwise.
fn turned(v: vec2f) -> vec2f {
    return vec2f(v.y, -v.x);
}

// What a `ribbon3d` faces: +y, tipped about x.
fn plane_normal(tilt_degrees: f32) -> vec3f {
    let tilt = radians(tilt_degrees);
    return unit_or(transform_vector(emitter.to_world, vec3f(0.0, cos(tilt), -sin(tilt))), view.up);
}

// A stride over pieces that are too far from a point to matter: the last place seen, and the pixels that it may go.
struct Skip {
    start: vec2f,
    allowed: f32,
    stride: i32,
}

// It takes the next pieces to be as long as the last.
fn skip_from(start: vec2f, allowed: f32, piece_length: f32) -> Skip {
    return Skip(start, allowed, i32(clamp(allowed / max(piece_length, 1e-6), 1.0, 2000.0)));
}

fn overshoots(skip: Skip, landing: vec2f) -> bool {
    return skip.stride > 1 && distance(skip.start, landing) > 1.25 * skip.allowed;
}

// Halves the stride, and gives the pieces to go back by.
fn shorten(skip: ptr<function, Skip>) -> i32 {
    let back = skip.stride / 2;
    skip.stride -= back;
    return back;
}
