//! What the last save and the playing scene have to say, for the overlay and the terminal alike.

use std::collections::HashSet;
use std::time::Duration;

use crate::diagnostic::{Diagnostic, echo, say};

/// Lines of `print` that the overlay keeps.
const PRINTED_LINES: usize = 100;

#[derive(Default)]
pub struct Report {
    /// Of the last compile.
    pub diagnostics: Vec<Diagnostic>,
    /// Of the scene that plays.
    pub problems: Vec<Diagnostic>,
    pub printed: Vec<String>,
    /// Whether this script has ever run.
    pub has_good_version: bool,
    pub took: Option<Duration>,
    /// The outcome of something that the user did, and whether it failed.
    pub notice: Option<(String, bool)>,
    /// What the terminal has shown since the last save, less the numbers, which may change on every frame.
    told: HashSet<String>,
}

impl Report {
    pub fn is_broken(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn all(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().chain(&self.problems)
    }

    /// The terminal hears of files on disk, but not of each keystroke or move of a slider.
    pub fn compiled(&mut self, diagnostics: Vec<Diagnostic>, printed: Vec<String>, took: Duration, is_on_disk: bool) {
        let was_broken = self.is_broken();
        (self.diagnostics, self.took) = (diagnostics, Some(took));
        self.has_good_version |= !self.is_broken();
        self.printed.clear();
        if is_on_disk {
            self.told.clear();
            self.diagnostics.iter().for_each(Diagnostic::print);
            if was_broken && !self.is_broken() {
                say("mended");
            }
        }
        self.print(printed, is_on_disk);
    }

    pub fn print(&mut self, lines: Vec<String>, aloud: bool) {
        if aloud {
            echo(&lines);
        }
        self.printed.extend(lines);
        self.printed.drain(..self.printed.len().saturating_sub(PRINTED_LINES));
    }

    pub fn set_problems(&mut self, problems: Vec<Diagnostic>) {
        for problem in &problems {
            if self.told.insert(problem.message.replace(|letter: char| letter.is_ascii_digit() || letter == ',', "")) {
                problem.print();
            }
        }
        self.problems = problems;
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        let text = text.into();
        say(&text);
        self.notice = Some((text, false));
    }

    /// Tells of a success or a failure.
    pub fn conclude(&mut self, outcome: Result<String, Diagnostic>) {
        if let Some(text) = self.check(outcome) {
            self.tell(text);
        }
    }

    /// Tells of a failure, and passes on a success.
    pub fn check<T>(&mut self, outcome: Result<T, Diagnostic>) -> Option<T> {
        let failed = |failure: Diagnostic| {
            failure.print();
            self.notice = Some((failure.sentence(), true));
        };
        outcome.map_err(failed).ok()
    }
}
