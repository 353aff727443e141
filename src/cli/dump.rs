//! `sparkloom dump`: particles or trail points as lines of JSON.

use std::io::{self, Write};

use serde_json::to_writer;

use super::arguments::Dump;
use super::playback::Playback;
use super::{Out, Outcome, answer};
use crate::effect::Role;
use crate::gpu::GpuOptions;
use crate::player::{Sample, Shot};

/// Nothing is drawn, but `particle_size` and camera-facing ribbons depend on a picture's size.
const SIZE: [u32; 2] = [1280, 720];

pub fn run(call: &Dump, options: &GpuOptions) -> Outcome {
    let playback = Playback::open(&call.scene, options)?;
    let mut player = playback.player(&call.scene.send)?;
    let shot = Shot::new(call.moment.time, SIZE);
    for (index, emitter) in playback.program.effect.emitters.iter().enumerate() {
        let samples = match emitter.role {
            Role::Emitter | Role::Ribbon if call.trails => player.trail_points(index, &shot),
            Role::Emitter => player.particles(index, &shot),
            _ => continue,
        };
        playback.verify(&player)?;
        let opening =
            format!("{{\"emitter\":{},\"id\":", crate::diagnostic::json_line(&emitter.name.name.as_str().into()));
        answer(|out| samples.iter().try_for_each(|sample| write_line(out, &opening, sample, call.trails)))?;
    }
    // Only a drawn frame counts dropped births and capped loops.
    player.picture(&Shot { size: [1, 1], fraction_drawn: 0.0, fast_paths: false, ..shot });
    playback.review(&mut player)
}

/// Field by field, since a million `json!` objects would take seconds. What is not finite comes out as null.
fn write_line(out: &mut Out, opening: &str, sample: &Sample, trail: bool) -> io::Result<()> {
    let Sample { birth_number, age, life, p, position, velocity, size, color, .. } = *sample;
    let (position, velocity, color) = (position.to_array(), velocity.to_array(), color.to_array());
    let fields: &[(&str, &[f32])] = match trail {
        true => &[("p", &[p]), ("position", &position), ("size", &[size]), ("color", &color)],
        false => &[
            ("age", &[age]),
            ("life", &[life]),
            ("position", &position),
            ("velocity", &velocity),
            ("size", &[size]),
            ("color", &color),
        ],
    };
    write!(out, "{opening}{birth_number}")?;
    for (name, components) in fields {
        [",\"", name, "\":"].iter().try_for_each(|piece| out.write_all(piece.as_bytes()))?;
        match components {
            [number] => to_writer(&mut *out, number)?,
            _ => to_writer(&mut *out, components)?,
        }
    }
    out.write_all(b"}\n")
}
