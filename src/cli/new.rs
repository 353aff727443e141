//! `sparkloom new` and `sparkloom list`: scripts to start from.

use std::io::Write;
use std::path::PathBuf;

use super::arguments::New;
use super::{Failure, Outcome, answer};
use crate::diagnostic::{Diagnostic, say};
use crate::files::{embedded, write_on};
use crate::host::{Host, Replace};

pub fn run(New { file, from }: &New) -> Outcome {
    match from {
        Some(name) => embedded::save_copy(&find(name)?, file)?,
        None => write_on(&Host::default(), file, embedded::STARTER.as_bytes(), Replace::Nothing)?,
    }
    say(&format!("wrote {0}; open it with `sparkloom {0}`", file.display()));
    Ok(())
}

pub fn list() -> Outcome {
    answer(|out| built_in().iter().try_for_each(|path| writeln!(out, "{}", embedded::name(path))))
}

fn built_in() -> Vec<PathBuf> {
    [embedded::gallery(), embedded::lessons()].concat()
}

fn find(name: &str) -> Outcome<PathBuf> {
    embedded::find(name).ok_or_else(|| {
        let error = Diagnostic::error(format!("there is no built-in script `{name}`")).hint("see `sparkloom list`");
        Failure::Call(error.suggest(name, built_in().iter().map(|path| embedded::name(path))))
    })
}
