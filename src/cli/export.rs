//! `sparkloom export`: ribbons as meshes, outlines or shader functions.

use super::arguments::Export;
use super::stage::{self, Stage};
use super::{Failure, Outcome, interrupt, report};
use crate::diagnostic::say;
use crate::export::{ribbons, shapes};
use crate::files::{self, Files};
use crate::player::Shot;

pub fn run(call: &Export) -> Outcome {
    let output = &call.output;
    if let Some(format) = ribbons::Format::of(output) {
        let stage = Stage::open(&call.scene)?;
        stage::protect(&stage.inputs, [output.clone()])?;
        let mut player = stage.player(&call.scene.send)?;
        let shot = Shot::new(call.moment.time, call.size);
        let bundles = ribbons::gather(&mut player, &shot);
        stage.review(&mut player)?;
        interrupt::whole(|| ribbons::save(output, format, &bundles, &mut player, &shot))?;
    } else if let Some(language) = shapes::language_of(output) {
        let (program, inputs) = stage::compile(&call.scene.file)?;
        stage::protect(&inputs, [output.clone()])?;
        match shapes::functions(&program.effect, language, &Files::default()) {
            Ok(code) => interrupt::whole(|| files::write(output, code.as_bytes()))?,
            Err(errors) => report(&errors)?,
        }
    } else {
        let message = format!("`{}` does not name a kind of file that `export` writes", output.display());
        return Err(Failure::call(
            message,
            "end it in .obj, .glb, .svg, .glsl, .wgsl or .hlsl; `render` makes pictures",
        ));
    }
    say(&format!("wrote {}", output.display()));
    Ok(())
}
