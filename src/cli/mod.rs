//! The command line: arguments in, exit codes out.

mod arguments;
mod bench;
mod check;
mod dump;
mod export;
mod interrupt;
mod new;
mod render;
mod stage;
mod values;
mod window;

use std::io::{self, BufWriter, StdoutLock, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::diagnostic::Diagnostic;
use crate::{files, script};
use arguments::{Arguments, Command};

/// Why a command did not do its job.
enum Failure {
    /// The script or a file is at fault. Status 1.
    Input(Diagnostic),
    /// The same, and it has been said.
    Reported,
    /// The command was called wrongly. Status 2.
    Call(Diagnostic),
}

type Outcome<T = ()> = Result<T, Failure>;

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Input(error)
    }
}

impl Failure {
    fn call(message: impl Into<String>, hint: &str) -> Self {
        Self::Call(Diagnostic::error(message).hint(hint))
    }

    fn print(&self) {
        if let Self::Input(error) | Self::Call(error) = self {
            error.print();
        }
    }
}

/// Runs the command that the process was called with.
pub fn run() -> ExitCode {
    let Arguments { file, command } = Arguments::parse();
    let outcome = match command {
        None => window::run(file.as_deref()),
        Some(Command::New(call)) => new::run(&call),
        Some(Command::List) => new::list(),
        Some(Command::Check(call)) => check::run(&call),
        Some(Command::Render(call)) => render::run(&call),
        Some(Command::Dump(call)) => dump::run(&call),
        Some(Command::Bench(call)) => bench::run(&call),
        Some(Command::Export(call)) => export::run(&call),
        Some(Command::Completions { shell }) => {
            // Into memory first, because clap_complete panics if a write fails.
            let mut text = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "sparkloom", &mut text);
            answer(|out| out.write_all(&text))
        }
        Some(Command::Definitions) => answer(|out| out.write_all(script::reference::definitions().as_bytes())),
    };
    match outcome.inspect_err(Failure::print) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Input(_) | Failure::Reported) => ExitCode::from(1),
        Err(Failure::Call(_)) => ExitCode::from(2),
    }
}

type Out = BufWriter<StdoutLock<'static>>;

/// Writes a command's result to standard output.
fn answer(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(|error| {
        Diagnostic::error(format!("cannot write to standard output: {}", files::reason(&error))).into()
    })
}

/// Prints diagnostics, and fails if one is an error.
fn report(diagnostics: &[Diagnostic]) -> Outcome {
    diagnostics.iter().for_each(Diagnostic::print);
    if diagnostics.iter().any(Diagnostic::is_error) { Err(Failure::Reported) } else { Ok(()) }
}
