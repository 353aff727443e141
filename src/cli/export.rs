//! `sparkloom export`: ribbons as meshes, outlines or shader functions, or the scene as a web page.

use super::arguments::Export;
use super::playback::{self, Playback};
use super::values::{DEFAULT_SECONDS, Times};
use super::{Failure, Outcome, interrupt, page, report};
use crate::diagnostic::{Diagnostic, say};
use crate::effect::whole_above;
use crate::export::{ribbons, shapes};
use crate::files::{self, Files};
use crate::gpu::GpuOptions;
use crate::limits;
use crate::player::Shot;

fn meshes(call: &Export, format: ribbons::Format, options: &GpuOptions) -> Outcome {
    let (start, end) = match call.time.unwrap_or(Times::At(DEFAULT_SECONDS)) {
        Times::At(seconds) => (seconds, seconds),
        Times::Range(start, end) if format == ribbons::Format::Glb => (start, end),
        Times::Range(..) => {
            return Err(Failure::call(
                "only a .glb can hold a range of times",
                "give one time, or end the name in .glb",
            ));
        }
    };
    let too_large = || {
        Diagnostic::error("this animation is too large for a GLB")
            .hint("use a shorter range, a lower `--fps`, or fewer ribbons")
    };
    let frames = whole_above((end - start) * call.fps).max(1.0) as usize;
    if frames > limits::MESH_FRAMES {
        return Err(too_large().into());
    }
    let playback = Playback::open(&call.scene, options)?;
    playback::protect(&playback.inputs, [call.output.clone()])?;
    let mut player = playback.player(&call.scene.send)?;
    let (mut stills, mut bytes) = (Vec::new(), 0);
    for frame in 0..frames {
        let shot = Shot::new(start + frame as f64 / call.fps, call.size);
        let asked = ribbons::ask(&mut player, &shot, format);
        stills.extend(player.answer(&shot, asked).inspect(|still| bytes += still.bytes()));
        if frame > 0 && bytes > limits::ANIMATION_BYTES {
            return Err(too_large().into());
        }
    }
    let camera = player.timeline.camera(start);
    playback.review(&mut player)?;
    Ok(interrupt::whole(|| {
        ribbons::save(&options.host, &call.output, format, &stills, &camera, &Shot::new(end, call.size))
    })?)
}

pub fn run(call: &Export, options: &GpuOptions) -> Outcome {
    let output = &call.output;
    if let Some(format) = ribbons::Format::of(output) {
        meshes(call, format, options)?;
    } else if let Some(language) = shapes::language_of(output) {
        let (program, inputs) = playback::compile(&call.scene.file)?;
        playback::protect(&inputs, [output.clone()])?;
        match shapes::functions(&program.effect, language, &Files::default()) {
            Ok(functions) => {
                report(&functions.warnings)?;
                interrupt::whole(|| files::write(output, functions.code.as_bytes()))?;
            }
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
            "end it in .obj, .glb, .stl, .svg, .glsl, .wgsl, .hlsl, .html or .zip; `render` makes pictures",
        ));
    }
    say(&format!("wrote {}", output.display()));
    Ok(())
}
