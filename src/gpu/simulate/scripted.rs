//! Runs an `update` closure after a step: the records come to the CPU and go back, so that births, trails and
//! outputs are those of any simulated emitter.

use bytemuck::{cast, cast_slice};
use glam::{BVec4A, Vec4};

use super::pool::Pool;
use crate::diagnostic::Diagnostic;
use crate::effect::{ScriptedParticle, Step};
use crate::gpu::commands::{Commands, read_staged, staging};
use crate::gpu::store::ROW;
use crate::shader::abi::*;
use crate::shader::rows::RecordLayout;

fn read(record: &[Vec4], layout: &RecordLayout) -> ScriptedParticle {
    let (state, style) = (record[layout.state as usize], &record[layout.style as usize..]);
    let own = &record[layout.attributes as usize..];
    ScriptedParticle {
        id: record[0].w.to_bits(),
        life: if record[1].w >= ENDLESS { f32::INFINITY } else { record[1].w },
        age: state.x,
        alive: true,
        before_birth: 0.0,
        position: record[0].truncate(),
        velocity: record[1].truncate(),
        angles_degrees: style[1].truncate(),
        spin_degrees: style[2].truncate(),
        color: style[0].truncate(),
        opacity: style[0].w,
        size: style[1].w,
        attributes: std::array::from_fn(|index| own.get(index).copied().unwrap_or_default()),
    }
}

/// As `update` in `step.wgsl` does for a snippet.
fn write(record: &mut [Vec4], layout: &RecordLayout, now: &ScriptedParticle, dt: f32) {
    let was = read(record, layout);
    let turned = (now.angles_degrees, now.spin_degrees) != (was.angles_degrees, was.spin_degrees);
    let changes = [
        (OWNS_COLOR, now.color != was.color),
        (OWNS_OPACITY, now.opacity != was.opacity),
        (OWNS_SIZE, now.size != was.size),
        (OWNS_TURN, turned),
    ];
    let xyz = |row: &mut Vec4, value: glam::Vec3| {
        *row = Vec4::select(BVec4A::new(true, true, true, false), value.extend(0.0), *row)
    };
    if now.position.distance(was.position) > LEAP_METRES {
        let previous = record[2].truncate() + now.position - was.position;
        xyz(&mut record[2], previous);
    }
    xyz(&mut record[0], now.position);
    xyz(&mut record[1], now.velocity);
    let [_, mut end, marks, _] = record[layout.state as usize].to_array();
    if !(now.position + now.velocity + now.age).is_finite() {
        end = -ENDLESS;
    } else if !now.alive {
        end = record[2].w * dt;
    }
    let marks = changes.iter().filter(|(_, changed)| *changed).fold(marks.to_bits(), |marks, (part, _)| marks | part);
    record[layout.state as usize] = cast([now.age.to_bits(), end.to_bits(), marks, 0]);
    let style = [now.color.extend(now.opacity), now.angles_degrees.extend(now.size), now.spin_degrees.extend(0.0)];
    record[layout.style as usize..][..style.len()].copy_from_slice(&style);
    record[layout.attributes as usize..].iter_mut().zip(now.attributes).for_each(|(row, value)| *row = value);
}

/// Gives whether the closure set an age.
pub fn run(
    commands: &mut Commands,
    pool: &mut Pool,
    closure: &dyn Step,
    seconds: f64,
    dt: f64,
) -> Result<bool, Diagnostic> {
    let layout = &pool.shape.record;
    let staged = staging(&commands.gpu, pool.shape.slots * u64::from(layout.rows) * ROW);
    commands.copy(&pool.records, 0..staged.size(), &staged, 0);
    let words: Vec<u32> = commands.read(&pool.words, 0..u64::from(pool.shape.flags_at()) * 4);
    let mut rows: Vec<Vec4> = read_staged(&commands.gpu, &staged);
    let mut records: Vec<&mut [Vec4]> = rows.chunks_exact_mut(layout.rows as usize).collect();

    pool.listed = words[POOL_LISTED as usize].into();
    let listed = (0..words[POOL_LISTED as usize]).map(|place| (words[(POOL_HEADER + place) as usize] ^ place) as usize);
    let lives = |slot: &usize| records[*slot][2].w * (dt as f32) < records[*slot][layout.state as usize].y * ALMOST_ONE;
    let slots: Vec<usize> = listed.filter(lives).collect();
    let mut particles: Vec<_> = slots.iter().map(|slot| read(records[*slot], layout)).collect();
    // A newborn has lived through only a part of this step.
    let part = |slot: &usize| records[*slot][2].w.min(1.0);
    let mut waiting = particles.as_mut_slice();
    for alike in slots.chunk_by(|a, b| part(a) == part(b)) {
        let (these, rest) = waiting.split_at_mut(alike.len());
        closure.run(these, seconds, dt * f64::from(part(&alike[0])))?;
        waiting = rest;
    }
    let mut set_age = false;
    for (slot, particle) in slots.iter().zip(&particles) {
        set_age |= particle.age != records[*slot][layout.state as usize].x;
        write(records[*slot], layout, particle, dt as f32);
    }
    commands.gpu.queue.write_buffer(&pool.records, 0, cast_slice(&rows));
    Ok(set_age)
}
