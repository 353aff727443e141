//! The fonts of labels, which are those of the window.

use std::path::Path;

use epaint::text::{FontData, FontDefinitions, FontFamily, FontTweak};

use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::files::embedded::IS_LEFT_OUT;
use crate::limits;

/// The fonts for what the first lacks, with the scale that epaint gives each.
const SYMBOLS: [(&str, f32); 3] = [("egui-icons", 0.9), ("NotoEmoji-Regular", 0.81), ("emoji-icon-font", 0.9)];

/// All of them, or only the first in the small web player.
pub fn built_in() -> FontDefinitions {
    if !IS_LEFT_OUT {
        return FontDefinitions::default();
    }
    let mut fonts = FontDefinitions::empty();
    add(&mut fonts, "Ubuntu-Light", FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT));
    fonts
}

/// Those, and the rest from the site.
pub fn with_symbols(files: &Files) -> Result<FontDefinitions, Diagnostic> {
    let mut fonts = built_in();
    // Each is asked for before any is missed, so that they come together.
    let read = |(name, _)| files.bytes(Path::new(&format!("site:fonts/{name}.ttf")), limits::ASSET_BYTES);
    for ((name, scale), bytes) in SYMBOLS.into_iter().zip(SYMBOLS.map(read)) {
        add(&mut fonts, name, FontData::from_owned(bytes?).tweak(FontTweak { scale, ..Default::default() }));
    }
    Ok(fonts)
}

fn add(fonts: &mut FontDefinitions, name: &str, font: FontData) {
    fonts.font_data.insert(name.into(), font.into());
    fonts.families.entry(FontFamily::Proportional).or_default().push(name.into());
}
