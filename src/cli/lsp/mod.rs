//! `sparkloom lsp`: the language service, for any editor that speaks the Language Server Protocol.

mod answers;
mod checker;
mod places;

use std::collections::BTreeMap;
use std::path::PathBuf;

use lsp_server::{Connection, Message, Notification};
use lsp_types::Uri;
use lsp_types::notification::{self, Notification as Kind};

use super::Outcome;
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use checker::Checker;

/// The texts that the editor has open, with its own name for each.
#[derive(Clone, Default)]
struct Documents(BTreeMap<PathBuf, (Uri, String)>);

impl Documents {
    fn as_files(&self) -> Files {
        self.0.iter().fold(Files::default(), |files, (path, (_, text))| files.with_text(path, text))
    }

    fn uri(&self, path: &std::path::Path) -> Option<Uri> {
        self.0.get(path).map(|(uri, _)| uri.clone()).or_else(|| places::uri(path))
    }

    fn set(&mut self, uri: Uri, text: String) {
        self.0.insert(places::path(&uri), (uri, text));
    }

    /// True if any file may have changed.
    fn take(&mut self, notice: &Notification) -> bool {
        fn of<N: Kind>(notice: &Notification) -> Option<N::Params> {
            notice.clone().extract(N::METHOD).ok()
        }
        if let Some(opened) = of::<notification::DidOpenTextDocument>(notice) {
            self.set(opened.text_document.uri, opened.text_document.text);
        } else if let Some(mut changed) = of::<notification::DidChangeTextDocument>(notice) {
            let Some(last) = changed.content_changes.pop() else { return false };
            self.set(changed.text_document.uri, last.text);
        } else if let Some(closed) = of::<notification::DidCloseTextDocument>(notice) {
            self.0.remove(&places::path(&closed.text_document.uri));
        } else {
            return [notification::DidSaveTextDocument::METHOD, notification::DidChangeWatchedFiles::METHOD]
                .contains(&&*notice.method);
        }
        true
    }
}

pub fn run() -> Outcome {
    let (connection, threads) = Connection::stdio();
    let failure = |error: &dyn std::fmt::Display| {
        Diagnostic::error(format!("the editor's connection failed: {error}"))
            .hint("`sparkloom lsp` is for an editor to start")
    };
    serve(connection).map_err(|error| failure(&error))?;
    Ok(threads.join().map_err(|error| failure(&error))?)
}

fn serve(connection: Connection) -> Result<(), lsp_server::ProtocolError> {
    connection.initialize(answers::capabilities())?;
    let sender = connection.sender.clone();
    let mut checker = Checker::start(move |notice| _ = sender.send(notice.into()));
    let mut documents = Documents::default();
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => _ = connection.sender.send(answers::answer(request, &documents).into()),
            Message::Notification(notice) if documents.take(&notice) => checker.check(documents.clone()),
            _ => {}
        }
    }
    Ok(())
}
