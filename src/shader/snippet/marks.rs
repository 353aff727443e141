//! The names and marks in generated GLSL that later stages replace. A user's text can spell none of them.

/// Starts every name that the user chose or that the generated code defines.
pub const OWN: &str = "own";
/// The snippet's own function.
pub const ENTRY: &str = "own_entry";
/// Stands for the ordinal of a `rand()`.
pub const SITE: char = '§';

/// A user's name. `tag` tells it from others that are spelt the same.
pub fn own(tag: impl std::fmt::Display, name: &str) -> String {
    format!("{OWN}{tag}_{name}")
}

/// The name that [`own`] was given.
pub fn disown(name: &str) -> Option<&str> {
    name.strip_prefix(OWN)?.split_once('_').map(|(_, name)| name)
}

/// A stand-in for something that the surrounding shader declares. naga keeps a name of this form as it is.
pub fn outer(name: &str) -> String {
    format!("outer_{name}_x")
}

/// The name that [`outer`] was given.
pub fn inner(name: &str) -> Option<&str> {
    name.strip_prefix("outer_")?.strip_suffix("_x")
}

/// The stand-in for a variable of the scope.
pub fn variable(index: usize) -> String {
    outer(&format!("variable{index}"))
}

pub fn number(value: f32) -> String {
    format!("«{value:?}»")
}

/// Replaces each [`number`].
pub fn replace_numbers(text: &str, mut replace: impl FnMut(f32) -> String) -> String {
    let piece = |(index, piece): (usize, &str)| match piece.parse() {
        Ok(value) if index % 2 == 1 => replace(value),
        _ => piece.into(),
    };
    text.split(['«', '»']).enumerate().map(piece).collect()
}

/// Writes each [`number`] as a float literal.
pub fn inline_numbers(text: &str) -> String {
    replace_numbers(text, |value| if value.is_sign_negative() { format!("({value:?})") } else { format!("{value:?}") })
}

pub fn ends_name(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '_'
}

/// Replaces some of the names in code.
pub fn replace_names(code: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let piece = |piece: &str| {
        let name = piece.trim_end_matches(ends_name);
        replace(name).map_or_else(|| piece.into(), |new| new + &piece[name.len()..])
    };
    code.split_inclusive(ends_name).map(piece).collect()
}
