//! The command line: arguments in, exit codes out.

mod arguments;
mod bench;
mod check;
#[cfg(windows)]
mod console;
mod dump;
mod export;
mod info;
mod interrupt;
mod lsp;
mod new;
mod page;
mod playback;
mod render;
mod values;
mod window;

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::diagnostic::Diagnostic;
use crate::files::{self, embedded};
use crate::gpu::GpuOptions;
use crate::script;
use arguments::{Arguments, Command};

/// Why a command did not do its job.
enum Failure {
    /// The script or a file is at error. Status 1.
    Input(Diagnostic),
    /// The same, and it has been said.
    Reported,
    /// The driver lost the device. Status 1.
    LostDevice,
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
        match self {
            Self::Input(error) | Self::Call(error) => error.print(),
            Self::LostDevice => Diagnostic::error("the graphics device was lost")
                .hint("try again with a lighter scene, or on another adapter; `sparkloom info` lists them")
                .print(),
            Self::Reported => {}
        }
    }
}

/// Runs the command that the process was called with.
pub fn run() -> ExitCode {
    #[cfg(windows)]
    console::attach();
    match parse().and_then(dispatch).inspect_err(Failure::print) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Input(_) | Failure::Reported | Failure::LostDevice) => ExitCode::from(1),
        Err(Failure::Call(_)) => ExitCode::from(2),
    }
}

fn parse() -> Outcome<Arguments> {
    // clap would take a misspelt command for the script, and complain of what follows it.
    if let Some(first) = std::env::args_os().nth(1) {
        refuse_unknown_word(&first.to_string_lossy())?;
    }
    Ok(Arguments::parse())
}

/// A bare word that names nothing is more likely a slip than a script that is yet to be written.
fn refuse_unknown_word(word: &str) -> Outcome {
    let (program, gallery) = (Arguments::command(), embedded::gallery());
    let commands = || program.get_subcommands().map(|command| command.get_name()).chain(["help"]);
    let is_bare = !word.starts_with('-') && !word.contains(['.', '/', '\\']);
    if !is_bare || commands().any(|name| name == word) || Path::new(word).exists() || embedded::find(word).is_some() {
        return Ok(());
    }
    let error = Diagnostic::error(format!("`{word}` is not a command, a file or a built-in script"));
    let script = format!("{word}.rhai");
    Err(Failure::Call(match Path::new(&script).exists() {
        true => error.hint(format!("did you mean `{script}`?")),
        false => {
            let known = commands().chain(gallery.iter().map(|path| embedded::name(path)));
            error.hint("see `sparkloom --help` and `sparkloom list`").suggest(word, known)
        }
    }))
}

fn dispatch(Arguments { file, adapter, command }: Arguments) -> Outcome {
    if let (Some(file), Some(_)) = (&file, &command) {
        return Err(Failure::call(format!("`{}` stands before the command", file.display()), "name the command first"));
    }
    let gpu = || -> Outcome<GpuOptions> {
        let options = GpuOptions::from_environment().map_err(Failure::Call)?;
        Ok(GpuOptions { adapter: adapter.clone().or(options.adapter), ..options })
    };
    match command {
        None => window::run(file.as_deref(), gpu()?),
        Some(Command::New(call)) => new::run(&call),
        Some(Command::List) => new::list(),
        Some(Command::Check(call)) => check::run(&call),
        Some(Command::Render(call)) => render::run(&call, &gpu()?),
        Some(Command::Dump(call)) => dump::run(&call, &gpu()?),
        Some(Command::Bench(call)) => bench::run(&call, &gpu()?),
        Some(Command::Export(call)) => export::run(&call, &gpu()?),
        Some(Command::Info) => info::run(&gpu()?),
        Some(Command::Completions { shell }) => answer(|out| out.write_all(completions(shell).as_bytes())),
        Some(Command::Lsp { .. }) => lsp::run(),
        Some(Command::Definitions) => answer(|out| out.write_all(script::reference::definitions().as_bytes())),
    }
}

fn completions(shell: Shell) -> String {
    // In clap's script for zsh, a FILE before the command swallows the command's name. So it is left out, and files
    // are offered among the commands.
    let bare = || Command::augment_subcommands(clap::Command::new("sparkloom"));
    let mut program = if shell == Shell::Zsh { bare() } else { Arguments::command() };
    // Into memory first, because clap_complete panics if a write fails.
    let mut text = Vec::new();
    clap_complete::generate(shell, &mut program, "sparkloom", &mut text);
    files::decode(&text).replace(":: :_sparkloom_commands", ":: :{_sparkloom_commands; _files}")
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
