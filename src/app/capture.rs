//! Screenshots and films of the picture, under names that no file has yet.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::stage::Stage;
use crate::diagnostic::Diagnostic;
use crate::export::{Film, Reel, save_png};
use crate::files::{self, embedded};
use crate::gpu::ticket::{Arrival, Ticket};
use crate::player::Shot;

/// Each kind of film: its ending, frames a second, and greatest height.
pub const FILMS: [(&str, f64, u32); 4] =
    [("gif", 25.0, 480), ("apng", 30.0, 720), ("mp4", 30.0, 1080), ("webm", 30.0, 1080)];

/// An empty file that holds a name, so that nothing else can come to lie there. It goes unless it is filled.
struct Claim(PathBuf);

impl Claim {
    /// `NAME-001.ENDING` or the next free one, beside the script, or in the current folder for an embedded one.
    fn new(script: &Path, ending: &str) -> Result<Self, Diagnostic> {
        let folder = script.parent().filter(|_| !embedded::contains(script)).unwrap_or(Path::new(""));
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(format!("{}-{number:03}.{ending}", embedded::name(script)));
            match File::create_new(&path) {
                Ok(_) => return Ok(Self(path)),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(files::cannot_write(&path, &error)),
            }
        }
    }

    fn saved(&self) -> String {
        format!("saved `{}`", std::path::absolute(&self.0).as_ref().unwrap_or(&self.0).display())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.0.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(&self.0);
        }
    }
}

/// Lets `write` fill a new file that is named after the script, and says where it is.
pub fn save_new(
    script: &Path,
    ending: &str,
    write: impl FnOnce(&Path) -> Result<(), Diagnostic>,
) -> Result<String, Diagnostic> {
    let claim = Claim::new(script, ending)?;
    write(&claim.0)?;
    Ok(claim.saved())
}

pub fn screenshot(script: &Path, stage: &mut Stage) -> Ticket<Result<String, Diagnostic>> {
    let shot = Shot { line_pixels: stage.pixels_per_point, ..stage.clean_shot(stage.size.1) };
    let script = script.to_owned();
    stage.player.ask_picture(&shot).map(move |picture| save_new(&script, "png", |path| save_png(path, &picture)))
}

/// A film being made. The clock moves by whole frames meanwhile, so the film is even however slow the machine.
pub struct Recorder {
    film: Film,
    reel: Reel,
    claim: Claim,
    frames: u32,
    /// Real time that has passed and is in no frame yet.
    owed_seconds: f64,
    /// The frame that is on its way back. The clock waits for it.
    arriving: Option<Ticket<image::RgbaImage>>,
}

impl Recorder {
    pub fn start(script: &Path, kind: usize, window: [u32; 2]) -> Result<Self, Diagnostic> {
        let (ending, fps, height) = FILMS[kind];
        let shrink = (f64::from(height) / f64::from(window[1])).min(1.0);
        // Video codecs want even sides.
        let reel = Reel::new(window.map(|side| ((f64::from(side) * shrink / 2.0).round() as u32).max(1) * 2), fps);
        let claim = Claim::new(script, ending)?;
        Ok(Self { film: Film::start(&claim.0, reel)?, reel, claim, frames: 0, owed_seconds: 1.0 / fps, arriving: None })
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
            let shot = stage.clean_shot(self.reel.size);
            self.arriving = Some(stage.player.ask_picture(&shot));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<String, Diagnostic> {
        self.film.finish()?;
        Ok(self.claim.saved())
    }
}
