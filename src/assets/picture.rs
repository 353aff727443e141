//! Decodes a PNG, JPEG or WebP file, whatever its name says it is.

use std::io::Cursor;
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{Cut, Texture, damaged};
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::limits::{ASSET_BYTES, FLIPBOOK_CELLS, TEXTURE_SIDE};

pub(super) fn load(files: &Files, path: &Path, cut: Cut) -> Result<Texture, Diagnostic> {
    let [columns, rows] = cut.cells;
    if !(1..=FLIPBOOK_CELLS).contains(&columns.saturating_mul(rows)) {
        let message = format!("a flipbook has 1 to {FLIPBOOK_CELLS} cells, not {columns}×{rows}");
        return Err(Diagnostic::error(message).hint("give `texture_frame` the columns and rows, such as `[8, 8]`"));
    }
    let picture = decode(path, &files.bytes(path, ASSET_BYTES)?)?.into_rgba8();
    let (width, height) = picture.dimensions();
    if width < columns || height < rows {
        let message = format!("`{}` is {width}×{height} pixels, too few for {columns}×{rows} cells", path.display());
        return Err(Diagnostic::error(message).hint("give `texture_frame` the columns and rows of the sheet"));
    }
    Ok(Texture::new(picture, cut))
}

fn decode(path: &Path, bytes: &[u8]) -> Result<DynamicImage, Diagnostic> {
    let shown = path.display();
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
        _ => {
            let message = format!("`{shown}` is not a PNG, JPEG or WebP picture");
            return Err(Diagnostic::error(message).hint("save it as a PNG"));
        }
    };
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(damaged(path, "it is cut short"));
    }
    let explain = |error| match error {
        ImageError::IoError(_) => damaged(path, "it is cut short"),
        ImageError::Unsupported(_) => {
            Diagnostic::error(format!("`{shown}` is a rare kind of picture")).hint("save it as a PNG")
        }
        _ => damaged(path, "its pixels cannot be decoded"),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > TEXTURE_SIDE {
        let message = format!("`{shown}` is {width}×{height} pixels; the limit is {TEXTURE_SIDE} a side");
        return Err(Diagnostic::error(message).hint("scale it down; 512 pixels is plenty for most sprites"));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(explain)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// Whether the end marker follows the pixels. The decoder paints missing ones grey and says nothing.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const SCAN: u8 = 0xda;
    const END: [u8; 2] = [0xff, 0xd9];
    // The segments before the scan are stepped over, because a thumbnail in one has an end marker of its own.
    let mut rest = &bytes[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && marker != SCAN
    {
        let step = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(step..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END)
}
