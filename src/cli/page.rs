//! `sparkloom export FILE -o page.html`.

use std::path::Path;
use std::sync::Arc;
use std::{env, fs};

use super::{Outcome, interrupt, playback};
use crate::compile::Compiler;
use crate::diagnostic::Diagnostic;
use crate::export::save_with;
use crate::files::Files;
use crate::host::Host;
use crate::share::{Bundle, WebPlayer, page};

/// The files of the site that a page needs, in the order of [`WebPlayer`]'s fields.
const PARTS: [&str; 3] = ["sparkloom.js", "window.js", "window.bin"];
/// `build.rs` leaves them empty unless `SPARKLOOM_WEB` names the site.
const BUILT_IN: [&[u8]; 3] = [
    include_bytes!(concat!(env!("OUT_DIR"), "/sparkloom.js")),
    include_bytes!(concat!(env!("OUT_DIR"), "/window.js")),
    include_bytes!(concat!(env!("OUT_DIR"), "/window.bin")),
];

/// Those that are built in, or else those of `target/web`, for a program in `target/release`.
fn parts() -> Option<[Vec<u8>; 3]> {
    if BUILT_IN.iter().all(|part| !part.is_empty()) {
        return Some(BUILT_IN.map(<[u8]>::to_vec));
    }
    let site = env::current_exe().ok()?.parent()?.with_file_name("web");
    let [element, bindings, module] = PARTS.map(|name| fs::read(site.join(name)).ok());
    Some([element?, bindings?, module?])
}

pub fn export(file: &Path, output: &Path) -> Outcome {
    let (program, inputs) = playback::compile(file)?;
    playback::protect(&inputs, [output.to_owned()])?;
    let Some([element, bindings, module]) = parts() else {
        let error = Diagnostic::error("this build of Sparkloom has no web player to put into a page");
        let hint = "use a downloaded release, or run `./dev web --build` and then `./dev run export …` in the source";
        return Err(error.hint(hint).into());
    };
    let bundle = Bundle::gather(&Files::default(), &playback::locate(file), &inputs);
    check_plays_alone(&bundle)?;
    let player = WebPlayer { element: &element, bindings: &bindings, module: &module };
    let html = page(&bundle, &program.effect, &player)?;
    Ok(interrupt::whole(|| save_with(&Host::default(), output, |out| out.write_all(&html)))?)
}

/// A file that is named by its full path is not found among the page's own.
fn check_plays_alone(bundle: &Bundle) -> Outcome {
    let compiled = Compiler::default().compile(&bundle.as_files(), bundle.script().as_ref(), &Arc::default());
    match compiled.diagnostics.into_iter().find(Diagnostic::is_error) {
        Some(error) => Err(error.hint("a page can hold only files that are named from the script's folder").into()),
        None => Ok(()),
    }
}
