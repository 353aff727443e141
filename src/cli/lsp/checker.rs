//! Compiles the open scripts on a thread of its own, and publishes what is wrong with them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use lsp_server::Notification;
use lsp_types::notification::{Notification as _, PublishDiagnostics};
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, PublishDiagnosticsParams, TextEdit, Uri};

use super::Documents;
use super::places::Lines;
use crate::compile::Compiler;
use crate::diagnostic::{Diagnostic, Span};
use crate::{files, language};

pub struct Checker {
    jobs: mpsc::Sender<(Documents, Arc<AtomicBool>)>,
    /// Of the last job.
    cancel: Arc<AtomicBool>,
}

impl Checker {
    pub fn start(send: impl Fn(Notification) + Send + 'static) -> Self {
        let (jobs, inbox) = mpsc::channel::<(Documents, Arc<AtomicBool>)>();
        std::thread::spawn(move || {
            let (mut compilers, mut published) = (BTreeMap::new(), BTreeMap::<PathBuf, Uri>::new());
            for (documents, cancel) in inbox {
                let Some(mut found) = check(&documents, &mut compilers, &cancel) else { continue };
                // A file that is no longer at fault is told so once.
                let earlier = std::mem::take(&mut published);
                published.extend(found.keys().filter_map(|path| Some((path.clone(), documents.uri(path)?))));
                for (path, uri) in earlier.into_iter().chain(published.clone()).collect::<BTreeMap<_, _>>() {
                    let diagnostics = found.remove(&path).unwrap_or_default();
                    send(Notification::new(
                        PublishDiagnostics::METHOD.into(),
                        PublishDiagnosticsParams::new(uri, diagnostics, None),
                    ));
                }
            }
        });
        Self { jobs, cancel: Arc::default() }
    }

    pub fn check(&mut self, documents: Documents) {
        std::mem::take(&mut self.cancel).store(true, Ordering::Relaxed);
        let _ = self.jobs.send((documents, self.cancel.clone()));
    }
}

impl Drop for Checker {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// By file. Nothing if it was cancelled.
fn check(
    documents: &Documents,
    compilers: &mut BTreeMap<PathBuf, Compiler>,
    cancel: &Arc<AtomicBool>,
) -> Option<BTreeMap<PathBuf, Vec<lsp_types::Diagnostic>>> {
    compilers.retain(|path, _| documents.0.contains_key(path));
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in documents.0.keys().filter(|path| files::ending(path) == "rhai" && !cancel.load(Ordering::Relaxed)) {
        found.entry(path.clone()).or_default();
        for diagnostic in
            compilers.entry(path.clone()).or_default().compile(&documents.as_files(), path, cancel).diagnostics
        {
            let file = diagnostic.span.as_ref().map_or(path, |span| &span.source.path);
            let (known, converted) = (found.entry(file.clone()).or_default(), converted(&diagnostic, documents));
            if !known.contains(&converted) {
                known.push(converted);
            }
        }
    }
    (!cancel.load(Ordering::Relaxed)).then_some(found)
}

/// Its quick fix travels in `data`, which the editor sends back when it asks for actions.
fn converted(diagnostic: &Diagnostic, documents: &Documents) -> lsp_types::Diagnostic {
    let range = |span: &Span| Lines::new(&span.source.text).range(&span.range);
    let related = |(span, message): &(Span, String)| {
        let location = Location::new(documents.uri(&span.source.path)?, range(span));
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    };
    let fix = language::quick_fix(diagnostic).map(|fix| (fix.title, TextEdit::new(range(&fix.span), fix.text)));
    lsp_types::Diagnostic {
        range: diagnostic.span.as_ref().map(range).unwrap_or_default(),
        severity: Some(if diagnostic.is_error() { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
        source: Some("sparkloom".into()),
        message: [diagnostic.message.as_str()]
            .into_iter()
            .chain(diagnostic.hint.as_deref())
            .collect::<Vec<_>>()
            .join("\n"),
        related_information: Some(diagnostic.related.iter().filter_map(related).collect()),
        data: fix.map(|fix| serde_json::json!(fix)),
        ..Default::default()
    }
}
