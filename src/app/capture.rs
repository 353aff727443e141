//! Screenshots and films of the picture, under names that no file has yet.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::export::{Film, Reel, save_with, write_png};
use crate::files::{self, embedded};
use crate::gpu::ticket::{Arrival, Ticket};
use crate::host::{Host, Reservation};
use crate::player::Shot;
use crate::stage::Stage;

/// Something that the record button makes.
#[derive(Clone, Copy, PartialEq)]
pub struct FilmKind {
    pub name: &'static str,
    ending: &'static str,
    pub fps: f64,
    /// The most, in pixels.
    pub height: u32,
    /// The columns and rows of a flipbook, whose cells are square and transparent.
    pub sheet: Option<[u32; 2]>,
    pub needs_ffmpeg: bool,
}

const GIF: FilmKind = FilmKind { name: "GIF", ending: "gif", fps: 25.0, height: 480, sheet: None, needs_ffmpeg: false };
const MP4: FilmKind = FilmKind { name: "MP4", ending: "mp4", fps: 30.0, height: 1080, needs_ffmpeg: true, ..GIF };
pub const FILMS: [FilmKind; 5] = [
    GIF,
    FilmKind { name: "APNG", ending: "apng", fps: 30.0, height: 720, ..GIF },
    FilmKind { name: "Sheet", ending: "png", fps: 30.0, height: 256, sheet: Some([8, 8]), ..GIF },
    MP4,
    FilmKind { name: "WEBM", ending: "webm", ..MP4 },
];

/// `NAME-001.ENDING` or the next free one, beside the script, or in the current folder for an embedded one.
fn reserve(host: &Host, script: &Path, ending: &str) -> Result<(PathBuf, Box<dyn Reservation>), Diagnostic> {
    let folder = crate::host::archive::around(script)
        .unwrap_or(script)
        .parent()
        .filter(|_| !embedded::contains(script))
        .unwrap_or(Path::new(""));
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{}-{number:03}.{ending}", embedded::name(script)));
        match host.exports.reserve(&path) {
            Ok(reservation) => return Ok((path, reservation)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(files::cannot_write(&path, &error)),
        }
    }
}

/// Lets `write` fill a new file that is named after the script, and says where it is.
pub fn save_new(
    host: &Host,
    script: &Path,
    ending: &str,
    write: impl FnOnce(&Path) -> Result<(), Diagnostic>,
) -> Result<String, Diagnostic> {
    let (path, reservation) = reserve(host, script, ending)?;
    write(&path)?;
    Ok(reservation.saved())
}

pub fn save_text(host: &Host, script: &Path, ending: &str, text: &str) -> Result<String, Diagnostic> {
    save_new(host, script, ending, |path| save_with(host, path, |out| out.write_all(text.as_bytes())))
}

pub fn screenshot(host: &Host, script: &Path, stage: &mut Stage) -> Ticket<Result<String, Diagnostic>> {
    let shot = Shot { line_pixels: stage.pixels_per_point, ..stage.clean_shot(stage.window_pixels()) };
    let (host, script) = (host.clone(), script.to_owned());
    stage.player.ask_picture(&shot).map(move |picture| {
        save_new(&host, &script, "png", |path| save_with(&host, path, |out| write_png(out, &picture)))
    })
}

/// A film being made. The clock moves by whole frames meanwhile, so the film is even however slow the machine.
pub struct Recorder {
    film: Film,
    reel: Reel,
    reservation: Box<dyn Reservation>,
    frames: u32,
    /// Real time that has passed and is in no frame yet.
    owed_seconds: f64,
    /// The frame that is on its way back. The clock waits for it.
    arriving: Option<Ticket<image::RgbaImage>>,
}

impl Recorder {
    pub fn start(host: &Host, script: &Path, kind: usize, window: [u32; 2]) -> Result<Self, Diagnostic> {
        let FilmKind { ending, fps, height, sheet, .. } = FILMS[kind];
        let shrink = (f64::from(height) / f64::from(window[1])).min(1.0);
        // Video codecs want even sides.
        let fitted = window.map(|side| ((f64::from(side) * shrink / 2.0).round() as u32).max(1) * 2);
        let size = if sheet.is_some() { [height; 2] } else { fitted };
        let reel = Reel { sheet, transparent: sheet.is_some(), ..Reel::new(size, fps) };
        let (path, reservation) = reserve(host, script, ending)?;
        let film = Film::start_on(host, &path, reel)?;
        Ok(Self { film, reel, reservation, frames: 0, owed_seconds: 1.0 / fps, arriving: None })
    }

    /// Whether it is a sheet with a frame in every cell.
    pub fn is_full(&self) -> bool {
        self.reel.sheet.is_some_and(|[columns, rows]| self.frames >= columns * rows)
    }

    pub fn seconds(&self) -> f64 {
        f64::from(self.frames) / self.reel.fps
    }

    /// Takes the place of [`Stage::tick`].
    pub fn tick(&mut self, stage: &mut Stage, real_seconds: f64) -> Result<(), Diagnostic> {
        let frame_seconds = 1.0 / self.reel.fps;
        self.owed_seconds += real_seconds;
        match Ticket::collect(&mut self.arriving) {
            Arrival::Waiting => return Ok(()),
            Arrival::Dropped => {}
            Arrival::Ready(picture) => {
                self.frames += 1;
                self.film.push(picture)?;
                stage.tick(frame_seconds);
            }
        }
        // A frame that is still being simulated may be of an earlier time than the clock's.
        if self.owed_seconds >= frame_seconds && !stage.pacing.is_simulating() {
            self.owed_seconds %= frame_seconds;
            let shot = Shot { transparent: self.reel.transparent, ..stage.clean_shot(self.reel.size) };
            self.arriving = Some(stage.player.ask_picture(&shot));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<String, Diagnostic> {
        self.film.finish()?;
        Ok(self.reservation.saved())
    }
}
