//! MP4 and WebM, through the user's ffmpeg.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};

use image::RgbaImage;

use super::film::{Encoder, Reel};
use crate::diagnostic::Diagnostic;
use crate::files::{self, cannot_write};
use crate::host::desktop::StagedFile;

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// Players want even sides, and guess the colours unless they are named. Newer versions of ffmpeg take the names only
/// from `setparams`.
const PICTURE: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0,scale=out_color_matrix=bt709,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

#[derive(Clone, Copy, Debug)]
pub enum Container {
    Mp4,
    Webm,
}

pub(super) struct Video {
    ffmpeg: Ffmpeg,
    staged: StagedFile,
}

/// Ends the process when it is dropped.
struct Ffmpeg {
    process: Child,
    errors: Option<JoinHandle<String>>,
}

impl Video {
    pub fn start(path: &Path, container: Container, reel: Reel) -> Result<Self, Diagnostic> {
        let (staged, _) = StagedFile::create(path).map_err(|error| cannot_write(path, &error))?;
        let [width, height] = reel.size;
        let input = format!("-v error -y -f rawvideo -pix_fmt rgba -s {width}x{height} -r {} -i pipe:0", reel.fps);
        let pixels = if reel.transparent { "-pix_fmt yuva420p" } else { "-pix_fmt yuv420p" };
        let output = match container {
            // Any H.264 encoder. Left to choose, an ffmpeg without libx264 writes MPEG-4, which browsers do not play.
            Container::Mp4 => "-c:v h264 -crf 17 -movflags +faststart -f mp4",
            Container::Webm => "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
        };
        // With `file:` in front, no name can be taken for an option or a protocol.
        let mut target = OsString::from("file:");
        target.push(staged.path());
        let mut command = Command::new("ffmpeg");
        command.args([input.as_str(), PICTURE, pixels, output].into_iter().flat_map(str::split_whitespace)).arg(target);
        // Windows would open a console for it, since the window has none.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut process = started.map_err(|error| match error.kind() {
            ErrorKind::NotFound => Diagnostic::error("a video needs ffmpeg, which is not installed")
                .hint("install it (`sudo apt install ffmpeg`, `brew install ffmpeg`), or write a .gif or .apng"),
            _ => Diagnostic::error(format!("cannot start ffmpeg: {}", files::reason(&error))),
        })?;
        // Read all along, since a full pipe would stop ffmpeg.
        let errors = process.stderr.take().map(|mut pipe| {
            thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = pipe.read_to_end(&mut bytes);
                files::decode(&bytes)
            })
        });
        Ok(Self { ffmpeg: Ffmpeg { process, errors }, staged })
    }
}

impl Encoder for Video {
    fn add(&mut self, frame: RgbaImage) -> io::Result<()> {
        let input = self.ffmpeg.process.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?;
        input.write_all(&frame).or_else(|error| self.ffmpeg.end().and(Err(error)))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.ffmpeg.end()?;
        self.staged.commit_or_keep()
    }
}

impl Ffmpeg {
    /// Closes the input and waits. Some versions exit with 0 after a failed write, so any error is a failure.
    fn end(&mut self) -> io::Result<()> {
        let status = self.process.wait()?;
        let errors = self.errors.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        match errors.lines().next() {
            None if status.success() => Ok(()),
            None => Err(io::Error::other(format!("ffmpeg failed ({status})"))),
            Some(_) if errors.contains("No space left") => Err(ErrorKind::StorageFull.into()),
            Some(first) => Err(io::Error::other(format!("ffmpeg says: {first}"))),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
