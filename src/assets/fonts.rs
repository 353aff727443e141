//! The fonts of labels, which are those of the window.

use std::path::Path;
use std::sync::Arc;

use epaint::text::{FontData, FontDefinitions, FontFamily, FontProvider, FontTweak, GlyphRasterizer};

use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::files::embedded::IS_LEFT_OUT;
use crate::limits;

/// The fonts for what the first lacks, with the scale that epaint gives each.
const SYMBOLS: [(&str, f32); 3] = [("egui-icons", 0.9), ("NotoEmoji-Regular", 0.81), ("emoji-icon-font", 0.9)];

/// Subscripts, dotted letters, arrows and operators: a part of DejaVu Sans.
const MATHS: (&str, &[u8]) = ("maths", include_bytes!("../../fonts/maths.ttf"));

/// All of them, or only the first and that for mathematics in the small web player.
pub fn built_in() -> FontDefinitions {
    let mut fonts = if IS_LEFT_OUT { FontDefinitions::empty() } else { FontDefinitions::default() };
    if IS_LEFT_OUT {
        add(&mut fonts, "Ubuntu-Light", FontData::from_static(epaint_default_fonts::UBUNTU_LIGHT));
    }
    fonts.font_data.insert(MATHS.0.into(), FontData::from_static(MATHS.1).into());
    fonts.families.values_mut().for_each(|family| family.insert(family.len().min(1), MATHS.0.into()));
    fonts
}

/// The system's fonts, for other scripts. They are listed only once a letter needs them.
pub fn providers() -> Vec<Arc<dyn FontProvider>> {
    #[cfg(feature = "window")]
    {
        use egui_system_font_provider::SystemFontProvider;
        static SYSTEM: std::sync::LazyLock<SystemFontProvider> = std::sync::LazyLock::new(SystemFontProvider::new);
        vec![Arc::new(|request: &epaint::text::FallbackRequest| SYSTEM.font_for(request))]
    }
    #[cfg(not(feature = "window"))]
    Vec::new()
}

/// A page cannot read the system's fonts, but can draw with them.
pub fn rasterizers() -> Vec<GlyphRasterizer> {
    #[cfg(target_arch = "wasm32")]
    return vec![GlyphRasterizer::new("canvas", super::canvas_glyphs::draw)];
    #[cfg(not(target_arch = "wasm32"))]
    Vec::new()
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
