//! PNG pictures: one alone, numbered frames, or a flipbook sheet.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::{RgbaImage, imageops};
use tempfile::TempDir;

use super::film::{Encoder, Reel};
use super::output::{Output, save_with};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::host::Host;
use crate::host::desktop::{StagedFile, deliver};

/// Saves a picture with straight alpha.
pub fn save_png(path: &Path, picture: &RgbaImage) -> Result<(), Diagnostic> {
    save_with(&Host::default(), path, |out| write_png(out, picture))
}

pub(super) fn png_encoder<W: Write>(out: W, [width, height]: [u32; 2]) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

/// Keeps the kind of a failed write, which says whether the disk is full.
pub(super) fn png_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

/// Writes a picture with straight alpha.
pub fn write_png(out: impl Write, picture: &RgbaImage) -> io::Result<()> {
    let mut writer = png_encoder(out, picture.dimensions().into()).write_header().map_err(png_error)?;
    writer.write_image_data(picture).and_then(|()| writer.finish()).map_err(png_error)
}

/// A file name with a place for a number: `frame-####.png` or `frame-%04d.png`.
#[derive(Clone, Debug)]
pub struct Numbering {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

impl Numbering {
    /// Nothing if the name has no such place.
    pub fn find(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let printf = || {
            let (before, rest) = name.rsplit_once('%')?;
            let (digits, after) = rest.split_once('d')?;
            Some((before, usize::from(format!("0{digits}").parse::<u8>().ok()?), after))
        };
        let hashes = || {
            let (marked, after) = name.split_at(name.rfind('#')? + 1);
            let before = marked.trim_end_matches('#');
            Some((before, marked.len() - before.len(), after))
        };
        let (before, digits, after) = printf().or_else(hashes)?;
        Some(Self { folder: path.parent()?.to_owned(), before: before.into(), digits, after: after.into() })
    }

    /// The file of one frame.
    pub fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits))
    }
}

/// Numbered frames, gathered in a hidden folder until the last is written.
pub(super) struct Frames {
    numbering: Numbering,
    staging: TempDir,
    numbers: std::ops::Range<u64>,
}

impl Frames {
    pub fn start(numbering: Numbering, reel: Reel) -> io::Result<Self> {
        let first = numbering.path(reel.first_number.into());
        // Fails in the system's own words, to which tempfile would add its random name.
        drop(StagedFile::create(&first)?);
        let staging = tempfile::Builder::new().prefix(".sparkloom-").tempdir_in(files::folder_of(&first))?;
        Ok(Self { numbering, staging, numbers: reel.first_number.into()..reel.first_number.into() })
    }

    fn staged(&self, number: u64) -> PathBuf {
        self.staging.path().join(number.to_string())
    }
}

impl Encoder for Frames {
    fn add(&mut self, frame: RgbaImage) -> io::Result<()> {
        // Found out now, while no frame has replaced anything.
        StagedFile::replaceable(&self.numbering.path(self.numbers.end))?;
        write_png(File::create(self.staged(self.numbers.end))?, &frame)?;
        self.numbers.end += 1;
        Ok(())
    }

    /// A frame that cannot be moved in does not hold up the others.
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        let mut errors = Vec::new();
        for number in self.numbers.clone() {
            let staged = self.staged(number);
            errors.extend(deliver(&staged, &self.numbering.path(number)).err());
            if staged.exists() {
                self.staging.disable_cleanup(true);
            }
        }
        match errors.len() {
            0 => Ok(()),
            1 => Err(errors.remove(0)),
            count => Err(io::Error::other(format!("{}, and {} more likewise", errors[0], count - 1))),
        }
    }
}

/// Frames side by side, row by row from the top left, as `texture_frame` reads them.
pub(super) struct Sheet {
    file: Output,
    picture: RgbaImage,
    columns: u32,
    added: u32,
}

impl Sheet {
    pub fn start(file: Output, [columns, rows]: [u32; 2], reel: Reel) -> Self {
        Self { file, picture: RgbaImage::new(columns * reel.size[0], rows * reel.size[1]), columns, added: 0 }
    }
}

impl Encoder for Sheet {
    fn add(&mut self, frame: RgbaImage) -> io::Result<()> {
        let (left, top) = (self.added % self.columns * frame.width(), self.added / self.columns * frame.height());
        imageops::replace(&mut self.picture, &frame, left.into(), top.into());
        self.added += 1;
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        write_png(self.file.clone(), &self.picture)?;
        self.file.commit()
    }
}
