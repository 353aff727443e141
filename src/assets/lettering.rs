//! Draws a label's text into a texture, in the window's own font.

use epaint::text::{Fonts, LayoutJob, TextOptions, ViewportKey};
use epaint::{Color32, ColorImage, FontId, Vec2, vec2};
use epaint::{FontColorTransferFunction, Galley};
use image::{Rgba, RgbaImage};

use super::{Cut, Texture, fonts};
use crate::limits::TEXTURE_SIDE;

const LINE_PIXELS: u32 = 48;
/// The font's size as a fraction of a line. The rest is the margin that keeps a filter off the texture's edge.
const FONT_FRACTION: f32 = 0.75;
/// Long texts get smaller letters, so that no label takes more than about this many pixels.
const MOST_PIXELS: u32 = 1 << 22;

/// Lays labels out and draws them.
pub(super) struct TextRasterizer(Fonts);

struct Layout {
    lines: Vec<Galley>,
    line_pixels: u32,
    size: [u32; 2],
}

impl TextRasterizer {
    pub fn new() -> Self {
        let mut fonts = Fonts::new(options(), fonts::built_in()).with_font_providers(fonts::providers());
        fonts.set_glyph_rasterizers(fonts::rasterizers());
        Self(fonts)
    }

    /// The first letter that no font has.
    pub fn missing(&mut self, text: &str) -> Option<char> {
        // Joiners and selectors have no shape.
        let has_shape =
            |letter: &char| !letter.is_ascii() && !matches!(letter, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}');
        text.chars().filter(has_shape).find(|letter| !self.0.has_glyph(&FontId::default(), *letter))
    }

    /// The size of the texture that [`Self::draw`] gives.
    pub fn measure(&mut self, text: &str) -> [u32; 2] {
        self.lay_out(text).size
    }

    /// Each line is centred.
    pub fn draw(&mut self, text: &str) -> Texture {
        let Layout { lines, line_pixels, size: [width, height] } = self.lay_out(text);
        let mut page = RgbaImage::from_pixel(width, height, Rgba([255, 255, 255, 0]));
        for (index, galley) in lines.iter().enumerate() {
            let middle = vec2(width as f32 / 2.0, (index as f32 + 0.5) * line_pixels as f32);
            stamp(galley, middle - galley.size() / 2.0, self.0.texture_atlas().image(), &mut page);
        }
        Texture::new(page, Cut { cells: [1, 1], premultiply: true, srgb_blending: false })
    }

    fn lay_out(&mut self, text: &str) -> Layout {
        let side = TEXTURE_SIDE as usize;
        let lines: Vec<String> = text.lines().take(side).map(|line| line.chars().take(side).collect()).collect();
        let count = lines.len().max(1) as u32;
        let longest = lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) as u32 + 1;
        let fitting = (TEXTURE_SIDE / count.max(longest)).min((MOST_PIXELS / (count * longest)).isqrt());
        let line_pixels = fitting.clamp(1, LINE_PIXELS);

        self.0.begin_pass(options(), ViewportKey::default());
        let font = FontId::proportional(line_pixels as f32 * FONT_FRACTION);
        let lay_out =
            |line| self.0.layout_uncached(1.0, LayoutJob::simple_singleline(line, font.clone(), Color32::WHITE).into());
        let lines: Vec<Galley> = lines.into_iter().map(lay_out).collect();
        let widest = lines.iter().map(|galley| galley.size().x).fold(1.0, f32::max);
        let width = (widest.ceil() as u32 + line_pixels / 3).min(TEXTURE_SIDE);
        Layout { lines, line_pixels, size: [width, count * line_pixels] }
    }
}

fn options() -> TextOptions {
    TextOptions { color_transfer_function: FontColorTransferFunction::Off, font_hinting: false, ..Default::default() }
}

/// Copies each glyph's coverage from the atlas into the page's alpha.
fn stamp(galley: &Galley, origin: Vec2, atlas: &ColorImage, page: &mut RgbaImage) {
    for row in &galley.rows {
        for glyph in &row.glyphs {
            let cell = glyph.uv_rect;
            let corner = (row.pos + glyph.pos.to_vec2() + cell.offset).round() + origin.round();
            for v in cell.min[1]..cell.max[1] {
                for u in cell.min[0]..cell.max[0] {
                    let at = corner + vec2(f32::from(u - cell.min[0]), f32::from(v - cell.min[1]));
                    if let Some(pixel) = page.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                        pixel[3] = pixel[3].max(atlas[(u.into(), v.into())].a());
                    }
                }
            }
        }
    }
}
