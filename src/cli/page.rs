//! `sparkloom export FILE -o page.html`, and `-o work.zip`.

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
    bundle.check_is_whole(&inputs)?;
    let player = WebPlayer { element: &element, bindings: &bindings, module: &module };
    let html = page(&bundle, &program.effect, &player)?;
    Ok(interrupt::whole(|| save_with(&Host::default(), output, |out| out.write_all(&html)))?)
}

/// A script with errors can be handed in too.
pub fn export_zip(file: &Path, output: &Path) -> Outcome {
    let (files, script) = (Files::default(), playback::locate(file));
    files.text(&script)?;
    Compiler::default().compile(&files, &script, &Arc::default()).diagnostics.iter().for_each(Diagnostic::print);
    let inputs: Vec<_> = files.asked().into_keys().collect();
    playback::protect(&inputs, [output.to_owned()])?;
    let bundle = Bundle::gather(&files, &script, &inputs);
    bundle.check_is_whole(&inputs)?;
    let zip = bundle.to_zip()?;
    Ok(interrupt::whole(|| save_with(&Host::default(), output, |out| out.write_all(&zip)))?)
}
