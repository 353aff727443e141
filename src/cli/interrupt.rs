//! Lets Ctrl-C end an export at once, even in the middle of a long frame, and leave no staged file behind.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::diagnostic::{Diagnostic, say};
use crate::export::Film;

/// What shells report for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The film being made, where the signal's handler can reach it. The program does not end while this is locked.
static FILM: Mutex<Option<Film>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Film>> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(listen);
    FILM.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen() {
    // SAFETY: ignoring a signal runs no code.
    #[cfg(unix)]
    let ignore_hangup = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let under_nohup = ignore_hangup() == libc::SIG_IGN;
    // Without the handler an export still works; an interrupted one leaves its staged file.
    let _ = ctrlc::set_handler(abandon);
    // The handler takes hangups too, but `nohup` asks for a long export to outlive its terminal.
    #[cfg(unix)]
    if under_nohup {
        ignore_hangup();
    }
}

fn abandon() {
    let mut film = lock();
    if film.take().is_some() {
        say("\ninterrupted; nothing was written");
    }
    std::process::exit(INTERRUPTED);
}

/// Runs a write that an interrupt must wait for.
pub fn whole<T>(write: impl FnOnce() -> T) -> T {
    let _held = lock();
    write()
}

/// A film that is abandoned on an interrupt, or when this is dropped.
pub struct Guarded(());

impl Guarded {
    pub fn start(start: impl FnOnce() -> Result<Film, Diagnostic>) -> Result<Self, Diagnostic> {
        let mut film = lock();
        *film = Some(start()?);
        Ok(Self(()))
    }

    pub fn push(&self, frame: image::RgbaImage) -> Result<(), Diagnostic> {
        lock().as_mut().map_or(Ok(()), |film| film.push(frame))
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        let mut film = lock();
        film.take().map_or(Ok(()), Film::finish)
    }
}

impl Drop for Guarded {
    fn drop(&mut self) {
        *lock() = None;
    }
}
