//! The names of the keys that `on_key` takes.

/// Each key's name, as `Sender::keys` holds it.
const NAMES: &str = "Down Left Right Up Escape Tab Backspace Enter Insert Delete Home End PageUp PageDown Copy Cut \
    Paste Space Colon Comma Minus Period Plus Equals Semicolon Backslash Slash Pipe Questionmark \
    Exclamationmark OpenBracket CloseBracket OpenCurlyBracket CloseCurlyBracket Backtick Quote 0 1 2 \
    3 4 5 6 7 8 9 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 \
    F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24 F25 F26 F27 F28 F29 F30 F31 F32 F33 F34 \
    F35 BrowserBack BrowserForward BrowserRefresh BrowserSearch BrowserHome BrowserFavorites \
    BrowserStop MediaPlayPause MediaTrackNext MediaTrackPrevious MediaStop AudioVolumeMute \
    AudioVolumeDown AudioVolumeUp LaunchMail LaunchApp1 LaunchApp2 ShiftLeft ShiftRight ControlLeft \
    ControlRight AltLeft AltRight SuperLeft SuperRight IntlBackslash CapsLock NumLock ScrollLock \
    PrintScreen Pause Menu Fn Eject Help Power Sleep Clear";

/// Other spellings: a key's symbol, or its name in a browser.
#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("⏷", "Down"), ("⏴", "Left"), ("⏵", "Right"), ("⏶", "Up"), ("Esc", "Escape"), ("Return", "Enter"),
    ("NumpadEnter", "Enter"), (" ", "Space"), (":", "Colon"), (",", "Comma"), ("NumpadComma", "Comma"),
    ("-", "Minus"), ("−", "Minus"), ("NumpadSubtract", "Minus"), (".", "Period"), ("NumpadDecimal", "Period"),
    ("+", "Plus"), ("NumpadAdd", "Plus"), ("=", "Equals"), ("Equal", "Equals"), ("NumpadEqual", "Equals"),
    (";", "Semicolon"), ("\\", "Backslash"), ("/", "Slash"), ("NumpadDivide", "Slash"), ("|", "Pipe"),
    ("?", "Questionmark"), ("!", "Exclamationmark"), ("[", "OpenBracket"), ("BracketLeft", "OpenBracket"),
    ("]", "CloseBracket"), ("BracketRight", "CloseBracket"), ("{", "OpenCurlyBracket"), ("}", "CloseCurlyBracket"),
    ("`", "Backtick"), ("Backquote", "Backtick"), ("Grave", "Backtick"), ("'", "Quote"), ("MetaLeft", "SuperLeft"),
    ("OSLeft", "SuperLeft"), ("MetaRight", "SuperRight"), ("OSRight", "SuperRight"), ("ContextMenu", "Menu"),
    ("Apps", "Menu"), ("FnLock", "Fn"), ("Globe", "Fn"), ("Standby", "Sleep"),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    NAMES.split(' ')
}

/// The name of the key that `written` stands for.
pub fn find(written: &str) -> Option<&'static str> {
    if let Some((_, name)) = ALIASES.iter().find(|(alias, _)| *alias == written) {
        return Some(name);
    }
    // As in a browser's `KeyA`, `Digit1` and `ArrowUp`.
    let bare = ["Key", "Digit", "Numpad", "Arrow"].into_iter().find_map(|prefix| written.strip_prefix(prefix));
    names().find(|name| name.eq_ignore_ascii_case(bare.unwrap_or(written)))
}

#[cfg(all(test, feature = "window"))]
mod tests {
    use super::*;

    #[test]
    fn the_names_are_those_that_the_window_knows() {
        assert_eq!(names().count(), egui::Key::ALL.len());
        for key in egui::Key::ALL {
            assert_eq!(find(key.name()), Some(key.name()));
            assert_eq!(find(key.symbol_or_name()), Some(key.name()));
        }
        for written in ALIASES.iter().map(|(alias, _)| *alias).chain(["KeyA", "a", "Digit1", "Numpad1", "ArrowUp"]) {
            assert_eq!(find(written), egui::Key::from_name(written).map(egui::Key::name));
        }
    }
}
