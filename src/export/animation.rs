//! Animated GIF and PNG files, which both repeat for ever.

use std::io::{self, BufWriter, Seek, Write};

use image::RgbaImage;

use super::film::{Encoder, Reel};
use super::output::Output;
use super::stills::{png_encoder, png_error};

/// The palette is learnt from one pixel in this many.
const GIF_SAMPLING: i32 = 10;

pub(super) struct Gif {
    encoder: gif::Encoder<BufWriter<Output>>,
    file: Output,
    fps: f64,
    added: u32,
}

impl Gif {
    pub fn start(file: Output, reel: Reel) -> io::Result<Self> {
        let [width, height] = reel.size.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(BufWriter::new(file.clone()), width, height, &[]).map_err(gif_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
        Ok(Self { encoder, file, fps: reel.fps, added: 0 })
    }
}

impl Encoder for Gif {
    fn add(&mut self, mut picture: RgbaImage) -> io::Result<()> {
        // A GIF's pixel is either there or not.
        for pixel in picture.pixels_mut().filter(|pixel| pixel[3] < 128) {
            pixel.0 = [0; 4];
        }
        let (width, height) = (picture.width() as u16, picture.height() as u16);
        let mut frame = gif::Frame::from_rgba_speed(width, height, &mut picture, GIF_SAMPLING);
        // Rounding each frame's start, not its length, keeps the whole from drifting.
        let start = |frame: u32| (f64::from(frame) * 100.0 / self.fps).round();
        frame.delay = (start(self.added + 1) - start(self.added)) as u16;
        frame.dispose = gif::DisposalMethod::Background;
        self.added += 1;
        self.encoder.write_frame(&frame).map_err(gif_error)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.encoder.into_inner().map_err(gif_error)?.flush()?;
        self.file.commit()
    }
}

fn gif_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

pub(super) struct Apng {
    writer: png::Writer<Output>,
    file: Output,
    reel: Reel,
    added: u32,
}

impl Apng {
    pub fn start(file: Output, reel: Reel) -> io::Result<Self> {
        let writer = apng_header(file.clone(), reel, u32::MAX)?;
        Ok(Self { writer, file, reel, added: 0 })
    }
}

impl Encoder for Apng {
    fn add(&mut self, frame: RgbaImage) -> io::Result<()> {
        self.added += 1;
        self.writer.write_image_data(&frame).map_err(png_error)
    }

    /// The header holds the count of frames, which a recording does not know when it starts. So it is written again.
    fn finish(self: Box<Self>) -> io::Result<()> {
        const END_CHUNK_BYTES: usize = 12;
        let Self { writer, mut file, reel, added } = *self;
        writer.finish().map_err(png_error)?;
        let mut header = Vec::new();
        apng_header(&mut header, reel, added)?.finish().map_err(png_error)?;
        file.rewind()?;
        file.write_all(&header[..header.len() - END_CHUNK_BYTES])?;
        file.commit()
    }
}

fn apng_header<W: Write>(out: W, reel: Reel, frames: u32) -> io::Result<png::Writer<W>> {
    // The delay is a fraction of two 16-bit numbers.
    let ticks = (f64::from(u16::MAX) / reel.fps).floor().min(1000.0);
    let mut encoder = png_encoder(out, reel.size);
    encoder.set_animated(frames, 0).map_err(png_error)?;
    encoder.set_frame_delay(ticks as u16, (ticks * reel.fps).round() as u16).map_err(png_error)?;
    encoder.write_header().map_err(png_error)
}
