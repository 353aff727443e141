//! Keeps a copy of all unsaved text in the host's storage, and finds the copies that earlier windows left.
//!
//! Each file of each window has a key of its own, so that two windows never write over each other.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use serde_json::{Value, json};

use super::document::Document;
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files, embedded};
use crate::host::{Host, Storage};

const KEY_PREFIX: &str = "recovery-";
/// Of the format. A copy of another version is left alone.
const VERSION: u64 = 1;
/// How often a failed write is tried again, and a copy that another window has removed is put back.
const CHECK_INTERVAL: Duration = Duration::from_millis(500);
/// How long a closing window waits for the last write.
const CLOSE_WAIT: Duration = Duration::from_millis(800);

/// The unsaved text of one file.
#[derive(Clone, PartialEq)]
pub struct Backup {
    pub path: PathBuf,
    /// The script that was open: the file itself, or one that uses it.
    pub script: PathBuf,
    /// What the file held when the changes began. It shows whether the file has been saved since.
    pub base: String,
    pub text: String,
}

impl Backup {
    fn encode(&self) -> Vec<u8> {
        let (path, script) = (self.path.to_string_lossy(), self.script.to_string_lossy());
        let object =
            json!({ "version": VERSION, "path": path, "script": script, "base": self.base, "text": self.text });
        object.to_string().into_bytes()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let object: Value = serde_json::from_slice(bytes).ok()?;
        if object["version"] != VERSION {
            return None;
        }
        let field = |name: &str| object[name].as_str().map(String::from);
        let (path, script) = (field("path")?.into(), field("script")?.into());
        Some(Self { path, script, base: field("base")?, text: field("text")? })
    }
}

/// A window's backups, and those that it found.
pub struct Recovery {
    /// What earlier windows left, each with its key. The last is offered first.
    found: Vec<(String, Backup)>,
    /// What the writer was last told to keep, by the document's name for each file.
    current: BTreeMap<PathBuf, Backup>,
    requests: Sender<Request>,
    /// It disconnects when the writer has ended.
    errors: Receiver<io::Error>,
    has_failed: bool,
}

enum Request {
    /// Keep these backups, in place of this window's earlier ones.
    Keep(Vec<Backup>),
    /// Remove another window's backup, once ours are safe.
    Remove(String),
    Close,
}

impl Recovery {
    /// `wake` is called when there is an error for [`Self::update`] to give.
    pub fn start(host: &Host, wake: impl Fn() + Send + 'static) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (error_sender, errors) = mpsc::channel();
        let storage = host.storage.clone();
        let report = move |error| {
            let _ = error_sender.send(error);
            wake();
        };
        let found = find(host);
        host.workers.spawn("recovery", Box::new(move || write_until_closed(&*storage, &inbox, report)));
        Self { found, current: BTreeMap::new(), requests, errors, has_failed: false }
    }

    pub fn works(&self) -> bool {
        !self.has_failed
    }

    /// Puts the user's versions of built-in scripts back in their places. A second, other version of one is offered.
    pub fn take_own_versions(&mut self, document: &mut Document) {
        let mut taken = Vec::new();
        for (key, backup) in std::mem::take(&mut self.found) {
            let known = self.current.get(&backup.path);
            if !embedded::contains(&backup.path) || known.is_some_and(|known| known.text != backup.text) {
                self.found.push((key, backup));
                continue;
            }
            document.restore(&backup.path, backup.base.clone(), backup.text.clone(), true);
            self.current.insert(backup.path.clone(), backup);
            taken.push(key);
        }
        self.send_current();
        taken.into_iter().for_each(|key| _ = self.requests.send(Request::Remove(key)));
    }

    /// The backup to ask about.
    pub fn offer(&self) -> Option<&Backup> {
        self.found.last().map(|(_, backup)| backup)
    }

    /// Puts the offered text into the document as unsaved typing, and opens its script.
    pub fn restore(&mut self, document: &mut Document) {
        let Some((key, backup)) = self.found.pop() else { return };
        // Another text for the same file would replace this one, so it waits for the next start.
        self.found.retain(|(_, other)| other.path != backup.path);
        document.open(backup.script.clone());
        document.restore(&backup.path, backup.base.clone(), backup.text.clone(), true);
        self.current.insert(backup.path.clone(), backup);
        self.send_current();
        let _ = self.requests.send(Request::Remove(key));
    }

    /// Deletes the offered text.
    pub fn discard(&mut self) {
        if let Some((key, _)) = self.found.pop() {
            let _ = self.requests.send(Request::Remove(key));
        }
    }

    /// Leaves all that was found for the next start.
    pub fn postpone(&mut self) {
        self.found.clear();
    }

    /// Has the document's changes written in the background. Fails once each time that writing stops working.
    pub fn update(&mut self, document: &Document) -> Result<(), Diagnostic> {
        let kept = self.current.iter().map(|(path, backup)| (path, backup.base.as_str(), backup.text.as_str()));
        if !document.changes().eq(kept) {
            let backups = document.changes().map(|(path, base, text)| {
                let script = self.script_of(path, document);
                (path.clone(), Backup { path: absolute(path), script, base: base.into(), text: text.into() })
            });
            self.current = backups.collect();
            self.send_current();
        }
        let Ok(error) = self.errors.try_recv() else { return Ok(()) };
        self.has_failed = true;
        let message = format!("cannot keep a recovery copy of unsaved text: {}", files::reason(&error));
        Err(Diagnostic::warning(message).hint("save soon, or save a copy"))
    }

    fn script_of(&self, path: &PathBuf, document: &Document) -> PathBuf {
        match self.current.get(path) {
            Some(earlier) => earlier.script.clone(),
            None if document.files.contains(path) => absolute(document.path()),
            None => absolute(path),
        }
    }

    fn send_current(&self) {
        let _ = self.requests.send(Request::Keep(self.current.values().cloned().collect()));
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        let _ = self.requests.send(Request::Close);
        while self.errors.recv_timeout(CLOSE_WAIT).is_ok() {}
    }
}

/// The next start may be in another folder.
pub fn absolute(path: &Path) -> PathBuf {
    if embedded::contains(path) { path.to_owned() } else { std::path::absolute(path).unwrap_or(path.to_owned()) }
}

/// The stored backups. Those whose text has reached its file since are removed.
fn find(host: &Host) -> Vec<(String, Backup)> {
    let mut found = Vec::new();
    let keys = host.storage.keys().unwrap_or_default();
    for key in keys.into_iter().filter(|key| key.starts_with(KEY_PREFIX)) {
        let Some(backup) = host.storage.get(&key).ok().flatten().and_then(|bytes| Backup::decode(&bytes)) else {
            continue;
        };
        if Files::new(host.clone()).text(&backup.path).is_ok_and(|file| file.text == backup.text) {
            let _ = host.storage.remove(&key);
        } else {
            found.push((key, backup));
        }
    }
    found
}

fn write_until_closed(storage: &dyn Storage, inbox: &Receiver<Request>, report: impl Fn(io::Error)) {
    // Its random seed sets this window's keys apart.
    let hasher = RandomState::new();
    let key_of = |backup: &Backup| format!("{KEY_PREFIX}{:016x}", hasher.hash_one(&backup.path));
    let mut wanted: BTreeMap<String, Backup> = BTreeMap::new();
    let mut obsolete = Vec::new();
    let (mut is_failing, mut is_closed) = (false, false);
    while !is_closed {
        let first = match wanted.is_empty() && !is_failing {
            true => inbox.recv().map_err(RecvTimeoutError::from),
            false => inbox.recv_timeout(CHECK_INTERVAL),
        };
        is_closed = first.as_ref().is_err_and(|error| *error == RecvTimeoutError::Disconnected);
        // Typing can outpace the disk, so only the newest text is written.
        for request in first.into_iter().chain(inbox.try_iter()) {
            match request {
                Request::Keep(backups) => {
                    obsolete.extend(std::mem::take(&mut wanted).into_keys());
                    wanted.extend(backups.into_iter().map(|backup| (key_of(&backup), backup)));
                    obsolete.retain(|key| !wanted.contains_key(key));
                }
                Request::Remove(key) => obsolete.push(key),
                Request::Close => is_closed = true,
            }
        }
        let written = write(storage, &wanted, &mut obsolete);
        let was_failing = std::mem::replace(&mut is_failing, written.is_err());
        if let (Err(error), false) = (written, was_failing) {
            report(error);
        }
    }
}

fn write(storage: &dyn Storage, wanted: &BTreeMap<String, Backup>, obsolete: &mut Vec<String>) -> io::Result<()> {
    for (key, backup) in wanted {
        let bytes = backup.encode();
        if storage.get(key)?.as_ref() != Some(&bytes) {
            storage.set(key, &bytes)?;
        }
    }
    obsolete.iter().try_for_each(|key| storage.remove(key))?;
    obsolete.clear();
    Ok(())
}
