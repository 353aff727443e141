//! `sparkloom render`: a picture or a film, once or after every save.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::arguments::Render;
use super::interrupt::{self, Guarded};
use super::playback::{self, Playback};
use super::values::{DEFAULT_SECONDS, Times};
use super::{Failure, Outcome};
use crate::diagnostic::{Diagnostic, say};
use crate::effect::{Blending, Effect, Prop, whole_above};
use crate::export::{Film, Format, Reel, cross_fade, save_png, seam_fraction};
use crate::files;
use crate::gpu::{Gpu, GpuOptions};
use crate::limits::EXPORT_FRAMES;
use crate::player::{Player, Shot};
use crate::reload::Reloader;

const DEFAULT_SIZE: [u32; 2] = [1280, 720];
const DEFAULT_CELL: [u32; 2] = [256, 256];
const DEFAULT_FPS: f64 = 30.0;

/// What the options ask for, checked before any work is done.
struct RenderRequest<'a> {
    call: &'a Render,
    reel: Reel,
    start_seconds: f64,
    /// `None` for a single picture.
    film: Option<(Format, u32)>,
    /// A single picture under a numbered name is that name's first frame.
    output: PathBuf,
}

pub fn run(call: &Render, options: &GpuOptions) -> Outcome {
    let request = RenderRequest::new(call)?;
    let attempt =
        || if call.watch { watch(&request, options) } else { request.run(&Playback::open(&call.scene, options)?) };
    // Nothing has been written yet, and a driver that was reset for another program's sake works again.
    match attempt() {
        Err(Failure::LostDevice) => {
            say("the graphics device was lost; trying once more");
            attempt()
        }
        outcome => outcome,
    }
}

fn watch(request: &RenderRequest, options: &GpuOptions) -> Outcome {
    let scene = &request.call.scene;
    let gpu = Gpu::with_options(options)?;
    let (wake, woken) = mpsc::channel();
    let is_outdated = Arc::new(AtomicBool::new(false));
    let on_save = is_outdated.clone();
    let reloader = Reloader::start(playback::locate(&scene.file), Some(gpu.clone()), move || {
        on_save.store(true, Ordering::Relaxed);
        let _ = wake.send(());
    });
    say(&format!("watching {}; Ctrl-C stops", scene.file.display()));
    for reload in woken.iter().filter_map(|()| reloader.take(Duration::ZERO)) {
        is_outdated.store(false, Ordering::Relaxed);
        let drawn = playback::announce(reload.compiled).and_then(|program| {
            playback::warn_of_unheard(&program.effect, &scene.send);
            request.run(&Playback {
                gpu: gpu.clone(),
                program,
                inputs: reload.inputs,
                is_outdated: is_outdated.clone(),
            })
        });
        match drawn {
            Err(failure @ (Failure::Call(_) | Failure::LostDevice)) => return Err(failure),
            Err(Failure::Reported) if is_outdated.load(Ordering::Relaxed) => {}
            Err(failure) => {
                failure.print();
                say(&format!("{} stays as it was", request.output.display()));
            }
            Ok(()) => {}
        }
    }
    Ok(())
}

impl<'a> RenderRequest<'a> {
    fn new(call: &'a Render) -> Outcome<Self> {
        let size = call.size.unwrap_or(if call.sheet.is_some() { DEFAULT_CELL } else { DEFAULT_SIZE });
        let Render { transparent, sheet, first_number, .. } = *call;
        let mut reel = Reel { size, fps: call.fps.unwrap_or(DEFAULT_FPS), transparent, sheet, first_number };
        let format = Format::choose(&call.output, &reel).map_err(Failure::Call)?;
        let (start_seconds, end_seconds) = match call.time.unwrap_or(Times::At(DEFAULT_SECONDS)) {
            Times::Range(start, end) => (start, end),
            Times::At(_) if files::ending(&call.output) != "png" || call.seamless || sheet.is_some() => {
                return Err(Failure::call("a film needs a range of time", "add one, such as `--time 2..5`"));
            }
            Times::At(start_seconds) => {
                let output = match format {
                    Format::Frames(numbering) => numbering.path(first_number.into()),
                    _ => call.output.clone(),
                };
                return Ok(Self { call, reel, start_seconds, film: None, output });
            }
        };
        let frames = match sheet {
            Some([columns, rows]) => f64::from(columns * rows),
            None => whole_above((end_seconds - start_seconds) * reel.fps),
        };
        if frames > EXPORT_FRAMES.into() {
            let message = format!("that is {frames} frames; the limit is {EXPORT_FRAMES}");
            return Err(Failure::call(message, "split it into several ranges"));
        }
        if sheet.is_some() {
            reel.fps = frames / (end_seconds - start_seconds);
        }
        Ok(Self { call, reel, start_seconds, film: Some((format, frames as u32)), output: call.output.clone() })
    }

    fn run(&self, playback: &Playback) -> Outcome {
        let output = &self.output;
        playback::protect(&playback.inputs, self.outputs())?;
        if self.reel.transparent {
            warn_of_darkening(&playback.program.effect);
        }
        let mut player = playback.player(&self.call.scene.send)?;
        match self.film {
            Some((_, frames)) => self.film(playback, &mut player, frames)?,
            None => {
                let picture = player.still(&self.shot(0.0));
                playback.review(&mut player)?;
                interrupt::whole(|| save_png(output, &picture))?;
            }
        }
        say(&format!("wrote {}", output.display()));
        Ok(())
    }

    fn film(&self, playback: &Playback, player: &mut Player, frames: u32) -> Outcome {
        let film = Guarded::start(|| Film::start(&self.call.output, self.reel))?;
        // A player of its own runs a loop ahead, so that neither has to seek.
        let mut ahead = self.call.seamless.then(|| playback.player(&self.call.scene.send)).transpose()?;
        let length_seconds = f64::from(frames) / self.reel.fps;
        let progress = progress_bar(frames);
        for frame in 0..frames {
            let elapsed = f64::from(frame) / self.reel.fps;
            let mut picture = player.picture(&self.shot(elapsed));
            let fraction = seam_fraction(elapsed, length_seconds);
            if let Some(ahead) = ahead.as_mut().filter(|_| fraction > 0.0) {
                cross_fade(&mut picture, &ahead.picture(&self.shot(elapsed + length_seconds)), fraction);
                progress.suspend(|| playback.verify(ahead))?;
            }
            progress.suspend(|| playback.verify(player))?;
            film.push(picture)?;
            progress.inc(1);
        }
        drop(progress);
        playback.review(player)?;
        Ok(film.finish()?)
    }

    fn shot(&self, elapsed_seconds: f64) -> Shot {
        Shot { transparent: self.reel.transparent, ..Shot::new(self.start_seconds + elapsed_seconds, self.reel.size) }
    }

    fn outputs(&self) -> Box<dyn Iterator<Item = PathBuf> + '_> {
        match &self.film {
            Some((Format::Frames(numbering), frames)) => {
                let first = u64::from(self.reel.first_number);
                Box::new((first..first + u64::from(*frames)).map(|number| numbering.path(number)))
            }
            _ => Box::new([self.output.clone()].into_iter()),
        }
    }
}

/// Two blend modes only darken what is behind them, each channel by its own factor, which one alpha cannot hold.
fn warn_of_darkening(effect: &Effect) {
    let mut warned = Vec::new();
    for output in effect.emitters.iter().flat_map(|emitter| &emitter.outputs) {
        let mode = match output.blending() {
            Blending::Multiply => "multiply",
            Blending::Subtractive => "subtractive",
            _ => continue,
        };
        let span = output.props.span(Prop::Blending).unwrap_or(&output.span);
        if output.props.flag(Prop::Visible) && !warned.contains(&span) {
            warned.push(span);
            Diagnostic::warning(format!("a transparent picture cannot hold `{mode}` blending"))
                .at(span)
                .hint(
                    "it will not darken the background; use `normal` with a dark colour, or leave out `--transparent`",
                )
                .print();
        }
    }
}

/// It shows only on a terminal.
fn progress_bar(frames: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} frames, {eta} left");
    let bar = ProgressBar::new(frames.into()).with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
