//! Takes frames as they are drawn, and encodes them on another thread if the host has one.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use image::RgbaImage;

use super::animation::{Apng, Gif};
use super::output::Output;
use super::stills::{Frames, Numbering, Sheet};
use super::video::{Container, Video};
use crate::diagnostic::Diagnostic;
use crate::files::{self, cannot_write};
use crate::host::Host;
use crate::limits::PICTURE_SIDE;

/// A GIF's delays are hundredths of a second, and viewers slow down any below two.
const GIF_FPS: f64 = 50.0;

/// What a film is made of.
#[derive(Clone, Copy, Debug)]
pub struct Reel {
    pub size: [u32; 2],
    pub fps: f64,
    pub transparent: bool,
    /// Columns and rows, to lay the frames side by side in one picture.
    pub sheet: Option<[u32; 2]>,
    /// The number in the name of the first of numbered frames.
    pub first_number: u32,
}

impl Reel {
    pub fn new(size: [u32; 2], fps: f64) -> Self {
        Self { size, fps, transparent: false, sheet: None, first_number: 0 }
    }
}

/// The kind of film that a file's name asks for.
#[derive(Clone, Debug)]
pub enum Format {
    Gif,
    Apng,
    Frames(Numbering),
    Sheet([u32; 2]),
    Video(Container),
}

impl Format {
    /// Refuses a name or a setting that cannot work, without touching the disk.
    pub fn choose(path: &Path, reel: &Reel) -> Result<Self, Diagnostic> {
        let error = |message: String, hint: &str| Err(Diagnostic::error(message).hint(hint));
        match (files::ending(path).as_str(), reel.sheet) {
            ("png", Some(cells)) => {
                let [width, height] = [0, 1].map(|axis| u64::from(cells[axis]) * u64::from(reel.size[axis]));
                if width.max(height) <= PICTURE_SIDE.into() {
                    return Ok(Self::Sheet(cells));
                }
                let message = format!("the sheet would be {width}×{height} pixels; the limit is {PICTURE_SIDE} a side");
                error(message, "the size is that of one cell, such as 256x256")
            }
            (_, Some(_)) => error("a sheet is a PNG picture".into(), "end the file's name in .png"),
            ("png", None) => Ok(Numbering::find(path).map_or(Self::Apng, Self::Frames)),
            ("apng", None) => Ok(Self::Apng),
            ("gif", None) if reel.fps > GIF_FPS => {
                error(format!("a GIF plays at most {GIF_FPS} frames a second"), "use fewer, or an .apng or .mp4 file")
            }
            ("gif", None) => Ok(Self::Gif),
            ("mp4", None) if reel.transparent => error("an MP4 cannot be transparent".into(), "use .webm or .apng"),
            ("mp4", None) => Ok(Self::Video(Container::Mp4)),
            ("webm", None) => Ok(Self::Video(Container::Webm)),
            _ => error(
                format!("`{}` does not name a kind of picture or film", path.display()),
                "end it in .png, .gif, .apng, .mp4 or .webm; `frame-####.png` gives numbered frames",
            ),
        }
    }
}

/// One kind of film being written. Dropping it unfinished leaves nothing behind.
pub(super) trait Encoder: Send {
    fn add(&mut self, frame: RgbaImage) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

/// A film being made. Until [`Film::finish`] succeeds, the file of that name is as it was.
pub struct Film {
    path: PathBuf,
    size: [u32; 2],
    frames: u32,
    encoding: Option<Encoding>,
}

enum Encoding {
    Aside { queue: SyncSender<RgbaImage>, thread: JoinHandle<io::Result<Box<dyn Encoder>>> },
    InPlace(Box<dyn Encoder>),
}

impl Film {
    pub fn start(path: &Path, reel: Reel) -> Result<Self, Diagnostic> {
        Self::start_on(&Host::default(), path, reel)
    }

    /// Numbered frames and videos go to the desktop's disk whatever the host.
    pub(crate) fn start_on(host: &Host, path: &Path, reel: Reel) -> Result<Self, Diagnostic> {
        let failed = |error| cannot_write(path, &error);
        let file = || Output::create(host, path).map_err(failed);
        let mut encoder: Box<dyn Encoder> = match Format::choose(path, &reel)? {
            Format::Gif => Box::new(Gif::start(file()?, reel).map_err(failed)?),
            Format::Apng => Box::new(Apng::start(file()?, reel).map_err(failed)?),
            Format::Frames(numbering) => Box::new(Frames::start(numbering, reel).map_err(failed)?),
            Format::Sheet(cells) => Box::new(Sheet::start(file()?, cells, reel)),
            Format::Video(container) => Box::new(Video::start(path, container, reel)?),
        };
        let encoding = if host.workers.threads() == 0 {
            Encoding::InPlace(encoder)
        } else {
            // A short queue: drawing runs ahead of encoding, but memory does not grow.
            let (queue, frames) = mpsc::sync_channel(2);
            let encode = move || frames.iter().try_for_each(|frame| encoder.add(frame)).map(|()| encoder);
            Encoding::Aside { queue, thread: thread::spawn(encode) }
        };
        Ok(Self { path: path.to_owned(), size: reel.size, frames: 0, encoding: Some(encoding) })
    }

    /// Adds a frame of the reel's size, with straight alpha. Waits while the encoder is two frames behind.
    pub fn push(&mut self, frame: RgbaImage) -> Result<(), Diagnostic> {
        if [frame.width(), frame.height()] != self.size {
            return Err(cannot_write(&self.path, &io::Error::other("the picture's size has changed")));
        }
        self.frames += 1;
        let added = match &mut self.encoding {
            Some(Encoding::InPlace(encoder)) => encoder.add(frame),
            Some(Encoding::Aside { queue, .. }) => queue.send(frame).or_else(|_| self.drain().map(drop)),
            None => Err(stopped()),
        };
        added.map_err(|error| cannot_write(&self.path, &error))
    }

    pub fn finish(mut self) -> Result<(), Diagnostic> {
        let finished = match self.frames {
            0 => Err(io::Error::other("it has no frames")),
            _ => self.drain().and_then(Encoder::finish),
        };
        finished.map_err(|error| cannot_write(&self.path, &error))
    }

    /// Waits for the frames in the queue, and takes the encoder back.
    fn drain(&mut self) -> io::Result<Box<dyn Encoder>> {
        match self.encoding.take().ok_or_else(stopped)? {
            Encoding::InPlace(encoder) => Ok(encoder),
            Encoding::Aside { queue, thread } => {
                drop(queue);
                thread.join().map_err(|_| stopped())?
            }
        }
    }
}

fn stopped() -> io::Error {
    io::Error::other("the encoder has stopped")
}

impl Drop for Film {
    fn drop(&mut self) {
        // The encoder's staged files must be gone before the program ends.
        drop(self.drain());
    }
}
