//! `sparkloom check`: compiles scripts and prints what is wrong with them.

use std::io::Write;
use std::sync::Arc;

use super::arguments::{Check, Style};
use super::{Failure, Outcome, answer, playback};
use crate::compile::Compiler;
use crate::diagnostic::{Diagnostic, echo, json_line, say};
use crate::files::Files;

pub fn run(call: &Check) -> Outcome {
    let mut compiler = Compiler::default();
    let mut outcome = Ok(());
    for file in &call.files {
        let compiled = compiler.compile(&Files::default(), &playback::locate(file), &Arc::default());
        let found = &compiled.diagnostics;
        echo(&compiled.printed);
        let json = |diagnostic: &Diagnostic| {
            let mut object = diagnostic.to_json();
            if diagnostic.span.is_none() {
                object["file"] = file.to_string_lossy().into();
            }
            json_line(&object)
        };
        match call.format {
            Style::Text if found.is_empty() => say(&format!("{}: ok", file.display())),
            Style::Text => found.iter().for_each(Diagnostic::print),
            Style::Short => answer(|out| found.iter().try_for_each(|one| writeln!(out, "{}", one.to_line(file))))?,
            Style::Json => answer(|out| found.iter().try_for_each(|one| writeln!(out, "{}", json(one))))?,
        }
        if compiled.program.is_none() {
            outcome = Err(Failure::Reported);
        }
    }
    outcome
}
