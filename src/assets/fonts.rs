//! The fonts of labels, which are those of the window.

use std::sync::Arc;

use epaint::text::{FontData, FontDefinitions, FontProvider, GlyphRasterizer};

use crate::files::embedded::IS_LEFT_OUT;

const TEXT: (&str, &[u8]) = ("Ubuntu-Light", epaint_default_fonts::UBUNTU_LIGHT);
/// Subscripts, dotted letters, arrows and operators: a part of DejaVu Sans.
const MATHS: (&str, &[u8]) = ("maths", include_bytes!("../../fonts/maths.ttf"));

/// A page has no emoji among them, and the small web player has no use for a font of code.
pub fn built_in() -> FontDefinitions {
    let mut fonts = if IS_LEFT_OUT { FontDefinitions::empty() } else { FontDefinitions::default() };
    if IS_LEFT_OUT {
        fonts.font_data.insert(TEXT.0.into(), FontData::from_static(TEXT.1).into());
        fonts.families.values_mut().for_each(|family| family.push(TEXT.0.into()));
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
