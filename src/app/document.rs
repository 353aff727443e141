//! The text of the open script and its imports: what is on disk, what is unsaved, and the way back.
//!
//! Every change, a slider's too, is a change of text that goes through the reloader like a save.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::diagnostic::{Diagnostic, Span};
use crate::edit;
use crate::files::{Files, embedded};
use crate::gpu::Gpu;
use crate::host::{Host, Replace};
use crate::reload::{Reload, Reloader};
use crate::share::Bundle;

/// For each file.
const UNDO_STEPS: usize = 200;

/// One file's text. It stays when another script is opened, so nothing unsaved is lost.
#[derive(Default)]
pub struct Buffer {
    pub text: String,
    /// The text on disk from which the changes started.
    base: String,
    /// Whether there is typing in it. A slider then leaves saving to the user.
    typed: bool,
    /// What an outside save has put on disk since, under unsaved typing.
    outside: Option<String>,
}

impl Buffer {
    pub fn is_changed(&self) -> bool {
        self.text != self.base
    }

    pub fn has_unsaved_typing(&self) -> bool {
        self.typed && self.is_changed()
    }
}

/// A text to go back or forward to.
struct UndoStep {
    path: PathBuf,
    text: String,
    typed: bool,
}

/// The literal that is being changed. The next compile may lag behind or fail, so its place is kept here.
struct Tweak {
    span: Span,
    written: String,
    unfinished: bool,
    typed: bool,
}

pub struct Document {
    host: Host,
    path: PathBuf,
    reloader: Reloader,
    /// The files of the last compile, the script first.
    pub files: Vec<PathBuf>,
    /// Every file that it has asked for since its last good compile began.
    inputs: Vec<PathBuf>,
    buffers: BTreeMap<PathBuf, Buffer>,
    undo: Vec<UndoStep>,
    redo: Vec<UndoStep>,
    tweak: Option<Tweak>,
    typing: bool,
    saved: bool,
    /// Sliders are then not written to their files.
    pub is_presenting: bool,
}

fn start(host: &Host, path: &Path, gpu: &Gpu, context: &egui::Context) -> Reloader {
    let context = context.clone();
    Reloader::start_on(host.clone(), path.to_owned(), Some(gpu.clone()), move || context.request_repaint())
}

impl Document {
    pub fn new(host: &Host, path: PathBuf, gpu: &Gpu, context: &egui::Context) -> Self {
        let reloader = start(host, &path, gpu, context);
        let (files, inputs, buffers, undo, redo) = Default::default();
        Self {
            host: host.clone(),
            path,
            reloader,
            files,
            inputs,
            buffers,
            undo,
            redo,
            tweak: None,
            typing: false,
            saved: false,
            is_presenting: false,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn buffer(&self, path: &Path) -> Option<&Buffer> {
        self.buffers.get(path)
    }

    /// The host's files, with the unsaved text.
    pub fn as_files(&self) -> Files {
        self.changes().fold(Files::new(self.host.clone()), |files, (path, _, text)| files.with_text(path, text))
    }

    pub fn open(&mut self, path: PathBuf) {
        // What cannot be written stays in its buffer.
        let _ = self.finish_tweak();
        self.reloader.open(path.clone());
        self.path = path;
        self.inputs.clear();
        (self.tweak, self.typing) = (None, false);
    }

    pub fn replace_gpu(&mut self, gpu: &Gpu, context: &egui::Context) {
        self.reloader = start(&self.host, &self.path, gpu, context);
        self.buffers.iter().filter(|(_, buffer)| buffer.is_changed()).for_each(|(path, _)| self.send(path));
    }

    fn send(&self, path: &Path) {
        let unsaved = self.buffers.get(path).filter(|buffer| buffer.is_changed());
        self.reloader.set_text(path.to_owned(), unsaved.map(|buffer| buffer.text.clone()));
    }

    /// The newest compile of the open script, and whether a save caused it.
    pub fn take(&mut self, wait: Duration) -> Option<(Reload, bool)> {
        let reload = self.reloader.take(wait).filter(|reload| reload.path == self.path)?;
        self.files = reload.sources.iter().map(|source| source.path.clone()).collect();
        self.inputs.retain(|input| reload.compiled.program.is_none() && !reload.inputs.contains(input));
        self.inputs.extend(reload.inputs.iter().cloned());
        for path in self.files.clone() {
            self.look_at_disk(&path);
        }
        Some((reload, std::mem::take(&mut self.saved)))
    }

    fn look_at_disk(&mut self, path: &Path) {
        let Ok(disk) = Files::new(self.host.clone()).text(path) else { return };
        let fresh = || Buffer { text: disk.text.clone(), base: disk.text.clone(), ..Buffer::default() };
        let buffer = self.buffers.entry(path.to_owned()).or_insert_with(fresh);
        if disk.text == buffer.base || embedded::contains(path) && buffer.is_changed() {
            // A newer Sparkloom may have changed a lesson under the user's version.
            (buffer.base, buffer.outside) = (disk.text.clone(), None);
        } else if buffer.has_unsaved_typing() && disk.text != buffer.text {
            buffer.outside = Some(disk.text.clone());
        } else {
            let overridden = std::mem::replace(buffer, fresh()).is_changed();
            self.saved = true;
            self.forget_saves(path);
            if overridden {
                self.send(path);
            }
        }
    }

    /// After an outside save, going back gives unsaved text and never writes over the file.
    fn forget_saves(&mut self, path: &Path) {
        let of_file = self.undo.iter_mut().chain(&mut self.redo).filter(|step| step.path == path);
        of_file.for_each(|step| step.typed = true);
    }

    fn remember(&mut self, path: &Path, typing: bool) {
        if let Some(buffer) = self.buffers.get(path) {
            let typed = typing || buffer.has_unsaved_typing();
            self.undo.push(UndoStep { path: path.to_owned(), text: buffer.text.clone(), typed });
            if self.undo.iter().filter(|step| step.path == path).count() > UNDO_STEPS {
                let oldest = self.undo.iter().position(|step| step.path == path);
                self.undo.remove(oldest.unwrap_or_default());
            }
            self.redo.retain(|step| step.path != path);
        }
        self.typing = typing;
    }

    fn set(&mut self, path: &Path, text: String, typed: bool) {
        let buffer = self.buffers.entry(path.to_owned()).or_default();
        (buffer.text, buffer.typed) = (text, typed);
        self.send(path);
    }

    pub fn type_text(&mut self, path: &Path, text: String) {
        if !self.typing {
            self.remember(path, true);
        }
        self.set(path, text, true);
    }

    /// The place to change for a literal, unless the text has moved on since it was compiled.
    fn place<'a>(&'a self, literal: &'a Span) -> Option<&'a Span> {
        let text = &self.buffers.get(&literal.source.path)?.text;
        let same = |span: &Span| span.source.path == literal.source.path && span.range.start == literal.range.start;
        let going_on = self.tweak.as_ref().filter(|tweak| same(&tweak.span) && tweak.written == *text);
        going_on.map(|tweak| &tweak.span).or((literal.source.text == *text).then_some(literal))
    }

    /// Whether a file's text is still the one that a span lies in.
    pub fn holds(&self, span: &Span) -> bool {
        self.buffer(&span.source.path).is_some_and(|buffer| buffer.text == span.source.text)
    }

    /// Replaces a span as a slider would, so that it reaches the file unless there is unsaved typing.
    pub fn mend(&mut self, span: &Span, new: &str) {
        self.tweak = None;
        self.tweak(span, |_| new.into());
        self.count_tweak_as_typing();
    }

    pub fn can_tweak(&self, literal: &Span) -> bool {
        self.place(literal).is_some()
    }

    pub fn is_tweaking(&self) -> bool {
        self.tweak.as_ref().is_some_and(|tweak| tweak.unfinished)
    }

    /// Replaces a literal by what `write` makes of its text, in memory until [`Self::finish_tweak`].
    pub fn tweak(&mut self, literal: &Span, write: impl FnOnce(&str) -> String) {
        let Some(span) = self.place(literal).cloned() else { return };
        let path = &span.source.path;
        let written = edit::replace(&span.source.text, span.range.clone(), &write(span.text()));
        if written == self.buffers[path].text {
            return;
        }
        if !self.is_tweaking() {
            self.remember(path, false);
        }
        self.set(path, written.clone(), self.buffers[path].has_unsaved_typing());
        self.tweak = Some(Tweak { span, written, unfinished: true, typed: false });
    }

    /// If the literal then cannot be written back, it is kept as carefully as any typing.
    pub fn count_tweak_as_typing(&mut self) {
        self.tweak.iter_mut().for_each(|tweak| tweak.typed = true);
    }

    /// Writes the changed literal into its file, if that can be written and holds no unsaved typing.
    pub fn finish_tweak(&mut self) -> Result<(), Diagnostic> {
        let Some(tweak) = self.tweak.as_mut().filter(|tweak| tweak.unfinished) else { return Ok(()) };
        tweak.unfinished = false;
        let (path, typed) = (tweak.span.source.path.clone(), tweak.typed);
        let written = self.write_back(&path);
        self.buffers.entry(path).and_modify(|buffer| buffer.typed |= typed && buffer.is_changed());
        written
    }

    fn write_back(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let waits = self.buffers.get(path).is_none_or(|buffer| buffer.typed || !buffer.is_changed());
        if waits || self.is_presenting || crate::files::is_packed(path) { Ok(()) } else { self.write(path) }
    }

    fn write(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let Some(buffer) = self.buffers.get_mut(path) else { return Ok(()) };
        let text = edit::save(&self.host, path, &buffer.base, &buffer.text)?;
        *buffer = Buffer { base: text.clone(), text, ..Buffer::default() };
        self.send(path);
        Ok(())
    }

    pub fn save(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.write(path)?;
        (self.saved, self.typing) = (true, false);
        Ok(())
    }

    /// Saves a file's text under a new name, and goes on with the copy if the file was the open script.
    pub fn save_copy(&mut self, from: &Path, to: &Path, replace: Replace) -> Result<(), Diagnostic> {
        let text = self.as_files().text(from)?.text.clone();
        match replace {
            Replace::Nothing => embedded::save_copy_of(&self.host, &text, from, to)?,
            _ => embedded::write_copy(&self.host, &text, from, to, replace)?,
        }
        // The user's version of a lesson stays in the course too.
        if !embedded::contains(from) {
            if self.path() == from {
                self.bundle().copy_files_beside(&self.host, to)?;
            }
            self.revert(from);
        }
        self.forget(to);
        if self.files.first().is_some_and(|script| script == from) {
            self.open(to.to_owned());
        }
        Ok(())
    }

    /// For a file that has been made anew.
    pub fn forget(&mut self, path: &Path) {
        self.buffers.remove(path);
        self.send(path);
    }

    /// Replaces several literals at once, as their sliders would.
    pub fn replace_all(&mut self, mut literals: Vec<(&Span, &str)>) -> Result<(), Diagnostic> {
        literals.retain(|(span, _)| self.holds(span));
        literals.sort_by_key(|(span, _)| (&span.source.path, std::cmp::Reverse(span.range.start)));
        literals.dedup_by(|a, b| a.0 == b.0);
        self.tweak = None;
        for of_file in literals.chunk_by(|a, b| a.0.source.path == b.0.source.path) {
            let source = &of_file[0].0.source;
            let text = of_file
                .iter()
                .fold(source.text.clone(), |text, (span, new)| edit::replace(&text, span.range.clone(), new));
            self.remember(&source.path, false);
            self.set(&source.path, text, self.buffers[&source.path].has_unsaved_typing());
            self.write_back(&source.path)?;
        }
        Ok(())
    }

    /// The open script as it is typed, with its files.
    pub fn bundle(&self) -> Bundle {
        Bundle::gather(&self.as_files(), &self.path, &self.inputs)
    }

    /// Goes back to the text on disk. Undo brings the changes back.
    pub fn revert(&mut self, path: &Path) {
        self.remember(path, false);
        self.accept_outside(path);
        if let Some(buffer) = self.buffers.get(path) {
            self.set(path, buffer.base.clone(), false);
        }
    }

    /// Saves unsaved typing over an outside save. Undo brings that back as unsaved text.
    pub fn overwrite(&mut self, path: &Path) -> Result<(), Diagnostic> {
        self.accept_outside(path);
        let theirs = self.buffers.get(path).map(|buffer| buffer.base.clone());
        self.undo.extend(theirs.map(|text| UndoStep { path: path.to_owned(), text, typed: true }));
        self.save(path)
    }

    fn accept_outside(&mut self, path: &Path) {
        if let Some(buffer) = self.buffers.get_mut(path)
            && let Some(outside) = buffer.outside.take()
        {
            buffer.base = outside;
            self.forget_saves(path);
        }
    }

    /// A file that was saved from outside under unsaved typing.
    pub fn conflict(&self) -> Option<&PathBuf> {
        self.files.iter().find(|path| self.buffer(path).is_some_and(|buffer| buffer.outside.is_some()))
    }

    /// Files with unsaved typing, of scripts that were open earlier too.
    pub fn unsaved(&self) -> impl Iterator<Item = &PathBuf> {
        self.buffers.iter().filter(|(_, buffer)| buffer.has_unsaved_typing()).map(|(path, _)| path)
    }

    /// Each file whose text differs from the saved one, with the saved text and then its own.
    pub fn changes(&self) -> impl Iterator<Item = (&PathBuf, &str, &str)> {
        let changed = self.buffers.iter().filter(|(_, buffer)| buffer.is_changed());
        changed.map(|(path, buffer)| (path, buffer.base.as_str(), buffer.text.as_str()))
    }

    /// Brings back unsaved text. If it was typed and the file no longer holds `base`, that shows as a conflict.
    pub fn restore(&mut self, path: &Path, base: String, text: String, typed: bool) {
        self.buffers.insert(path.to_owned(), Buffer { text, base, typed, outside: None });
        self.send(path);
    }

    pub fn can_travel(&self, forward: bool) -> bool {
        if forward { &self.redo } else { &self.undo }.iter().any(|step| self.files.contains(&step.path))
    }

    /// Undoes a change to one of the open script's files, or with `forward` redoes it. What a slider wrote to the file is written back.
    pub fn travel(&mut self, forward: bool) -> Result<(), Diagnostic> {
        let (from, to) = if forward { (&mut self.redo, &mut self.undo) } else { (&mut self.undo, &mut self.redo) };
        let Some(last) = from.iter().rposition(|step| self.files.contains(&step.path)) else { return Ok(()) };
        let UndoStep { path, text, typed } = from.remove(last);
        let left = |now: &Buffer| UndoStep { path: path.clone(), text: now.text.clone(), typed: typed || now.typed };
        to.extend(self.buffers.get(&path).map(left));
        self.typing = false;
        self.set(&path, text, typed);
        self.write_back(&path)
    }
}

#[cfg(target_arch = "wasm32")]
impl Document {
    /// Shows an error in place of the next compile.
    pub fn refuse_next(&self, error: Diagnostic) {
        self.reloader.refuse_next(error);
    }
}
