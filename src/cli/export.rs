//! `sparkloom export`: ribbons as meshes, outlines or shader functions, or the scene as a web page.

use super::arguments::Export;
use super::playback::{self, Playback};
use super::{Failure, Outcome, interrupt, page, report};
use crate::diagnostic::say;
use crate::export::{ribbons, shapes};
use crate::files::{self, Files};
use crate::gpu::GpuOptions;
use crate::player::Shot;

pub fn run(call: &Export, options: &GpuOptions) -> Outcome {
    let output = &call.output;
    if let Some(format) = ribbons::Format::of(output) {
        let playback = Playback::open(&call.scene, options)?;
        playback::protect(&playback.inputs, [output.clone()])?;
        let mut player = playback.player(&call.scene.send)?;
        let shot = Shot::new(call.moment.time, call.size);
        let asked = ribbons::ask(&mut player, &shot);
        let bundles = player.answer(&shot, asked).unwrap_or_default();
        let camera = player.timeline.camera(shot.seconds);
        playback.review(&mut player)?;
        interrupt::whole(|| ribbons::save(&options.host, output, format, &bundles, &camera, &shot))?;
    } else if let Some(language) = shapes::language_of(output) {
        let (program, inputs) = playback::compile(&call.scene.file)?;
        playback::protect(&inputs, [output.clone()])?;
        match shapes::functions(&program.effect, language, &Files::default()) {
            Ok(code) => interrupt::whole(|| files::write(output, code.as_bytes()))?,
            Err(errors) => report(&errors)?,
        }
    } else if ["html", "htm"].contains(&files::ending(output).as_str()) {
        page::export(&call.scene.file, output)?;
    } else if files::ending(output) == "zip" {
        page::export_zip(&call.scene.file, output)?;
    } else {
        let message = format!("`{}` does not name a kind of file that `export` writes", output.display());
        return Err(Failure::call(
            message,
            "end it in .obj, .glb, .svg, .glsl, .wgsl, .hlsl, .html or .zip; `render` makes pictures",
        ));
    }
    say(&format!("wrote {}", output.display()));
    Ok(())
}
