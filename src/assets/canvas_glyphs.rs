//! Draws the letters that no built-in font has, with the browser's own fonts.

use epaint::text::{GlyphBitmap, GlyphRasterizerRequest, RasterizedGlyph};
use epaint::{Color32, ColorImage, vec2};
use wasm_bindgen::JsCast;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

/// A letter with a tower of accents is cut off at this many times the font's size.
const LARGEST: f64 = 6.0;

pub fn draw(request: &GlyphRasterizerRequest) -> Option<RasterizedGlyph> {
    let (text, size) = (request.cluster, f64::from(request.font_size_px));
    let side = (LARGEST * size).ceil() as u32 + 4;
    let pen: OffscreenCanvasRenderingContext2d =
        OffscreenCanvas::new(side, side).ok()?.get_context("2d").ok()??.unchecked_into();
    pen.set_font(&format!("{size}px sans-serif"));
    pen.set_fill_style_str("white");
    let extent = pen.measure_text(text).ok()?;
    let [left, right, up, down] = [
        extent.actual_bounding_box_left(),
        extent.actual_bounding_box_right(),
        extent.actual_bounding_box_ascent(),
        extent.actual_bounding_box_descent(),
    ]
    .map(|reach| reach.min(LARGEST / 2.0 * size).ceil() + 1.0);
    pen.fill_text(text, left, up).ok()?;
    let pixels = pen.get_image_data(0.0, 0.0, (left + right).max(1.0), (up + down).max(1.0)).ok()?;
    let coverage = pixels.data().as_chunks::<4>().0.iter().map(|pixel| Color32::from_white_alpha(pixel[3])).collect();
    let image = ColorImage::new([pixels.width() as usize, pixels.height() as usize], coverage);
    let bitmap = GlyphBitmap { image, offset_px: vec2(-left as f32, -up as f32), is_color: false };
    Some(RasterizedGlyph { bitmap, advance_px: extent.width() as f32 })
}
