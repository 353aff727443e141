//! `sparkloom bench`: the time that a script's frames take.

use std::io::Write;
use std::time::Instant;

use serde_json::json;

use super::arguments::Bench;
use super::playback::Playback;
use super::{Outcome, answer};
use crate::effect::Role;
use crate::gpu::GpuOptions;
use crate::player::Shot;

const FPS: f64 = 60.0;

pub fn run(call: &Bench, options: &GpuOptions) -> Outcome {
    let playback = Playback::open(&call.scene, options)?;
    let mut player = playback.player(&call.scene.send)?;
    let target = player.target(call.size);
    let shot = |frame: u32| Shot::new(call.moment.time + f64::from(frame) / FPS, call.size);
    let mut time_frame = |frame| {
        let started = Instant::now();
        player.draw(&shot(frame), &target);
        playback.gpu.wait();
        started.elapsed().as_secs_f64() * 1000.0
    };
    // The first frame holds the seek and the driver's shader compiles, so it is reported apart.
    let first_ms = time_frame(0);
    let mut times_ms: Vec<f64> = (1..=call.frames).map(time_frame).collect();
    times_ms.sort_by(f64::total_cmp);
    let (median_ms, p95_ms) = (quantile(&times_ms, 0.5), quantile(&times_ms, 0.95));

    player.request_statistics();
    player.draw(&shot(call.frames), &target);
    playback.review(&mut player)?;
    let counts = playback.program.effect.emitters.iter().zip(player.statistics());
    let of_emitters = counts.filter(|(emitter, _)| emitter.role == Role::Emitter);
    let particles: u64 = of_emitters.map(|(_, statistics)| u64::from(statistics.living)).sum();

    let (adapter, frames, [width, height]) = (playback.gpu.name(), call.frames, call.size);
    answer(|out| match call.json {
        true => {
            let result = json!({
                "adapter": adapter, "particles": particles, "median_ms": median_ms, "p95_ms": p95_ms,
                "first_ms": first_ms, "frames": frames,
            });
            writeln!(out, "{result}")
        }
        false => {
            writeln!(out, "{particles} particles, {frames} frames of {width}x{height} on {adapter}")?;
            writeln!(out, "median {median_ms:.2} ms, 95th percentile {p95_ms:.2} ms, first frame {first_ms:.0} ms")
        }
    })
}

/// Between the two nearest ranks of a sorted list.
fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let rank = (sorted.len() - 1) as f64 * fraction;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}
