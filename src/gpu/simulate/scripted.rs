//! Runs an `update` closure after a step: the records come to the CPU and go back, so that births, trails and
//! outputs are those of any simulated emitter. Nothing waits for them, and the closure runs in slices.

use std::time::Duration;

use glam::Vec4;

use super::pool::Pool;
use crate::diagnostic::Diagnostic;
use crate::effect::{ScriptedParticle, Step};
use crate::gpu::Gpu;
use crate::gpu::buffers::ROW;
use crate::gpu::commands::Commands;
use crate::gpu::ticket::{Arrival, Ticket};
use crate::limits;
use crate::shader::abi::*;
use crate::shader::layout::{ROW_WORDS, Shared};
use crate::shader::rows::{RecordCore, RecordLayout, RecordState, RecordStyle};

/// The closure is given more particles at a time, until a call takes this long.
const CALL_LENGTH: Duration = Duration::from_millis(1);
const FIRST_CALL_PARTICLES: usize = 4;

/// The records of a pool, on the CPU.
struct Records {
    words: Vec<u32>,
    layout: RecordLayout,
    dt: f32,
    /// Whether the closure has ended a particle with a value that is not finite.
    has_not_finite: bool,
}

impl Records {
    fn row(&self, slot: u32) -> u32 {
        slot * self.layout.rows
    }

    fn attribute_words(&self, slot: u32) -> std::ops::Range<usize> {
        if self.layout.attributes == 0 {
            return 0..0;
        }
        (self.row(slot) + self.layout.attributes) as usize * ROW_WORDS..self.row(slot + 1) as usize * ROW_WORDS
    }

    /// Nothing if it is dead.
    fn read(&self, slot: u32) -> Option<ScriptedParticle> {
        let core = RecordCore::read_at(&self.words, self.row(slot));
        let state = RecordState::read_at(&self.words, self.row(slot) + self.layout.state);
        let style = RecordStyle::read_at(&self.words, self.row(slot) + self.layout.style);
        let mut attributes = [Vec4::ZERO; limits::ATTRIBUTES];
        let stored = &self.words[self.attribute_words(slot)];
        bytemuck::cast_slice_mut(&mut attributes)[..stored.len()].copy_from_slice(stored);
        (core.steps * self.dt < state.end_seconds * ALMOST_ONE).then_some(ScriptedParticle {
            id: core.id,
            life: if core.life >= ENDLESS { f32::INFINITY } else { core.life },
            age: state.age,
            alive: true,
            before_birth: 1.0 - f64::from(core.steps.min(1.0)),
            position: core.position,
            velocity: core.velocity,
            angles_degrees: style.angles,
            spin_degrees: style.spin,
            color: style.color.truncate(),
            opacity: style.color.w,
            size: style.size,
            attributes,
        })
    }

    /// As `update` in `step.wgsl` does for a snippet. Gives whether the age was set.
    fn write(&mut self, slot: u32, now: &ScriptedParticle) -> bool {
        let row = self.row(slot);
        let mut core = RecordCore::read_at(&self.words, row);
        let mut state = RecordState::read_at(&self.words, row + self.layout.state);
        let was = RecordStyle::read_at(&self.words, row + self.layout.style);
        let style = RecordStyle {
            color: now.color.extend(now.opacity),
            angles: now.angles_degrees,
            size: now.size,
            spin: now.spin_degrees,
        };
        let changes = [
            (OWNS_COLOR, style.color.truncate() != was.color.truncate()),
            (OWNS_OPACITY, style.color.w != was.color.w),
            (OWNS_SIZE, style.size != was.size),
            (OWNS_ROTATION, style.angles != was.angles || style.spin != was.spin),
        ];
        for (part, _) in changes.into_iter().filter(|(_, changed)| *changed) {
            state.marks |= part;
        }
        if now.position.distance(core.position) > LEAP_METRES {
            core.previous_position = core.previous_position + now.position - core.position;
        }
        core.position = now.position;
        core.velocity = now.velocity;
        if !(now.position + now.velocity + now.age).is_finite() {
            state.end_seconds = -ENDLESS;
            self.has_not_finite = true;
        } else if !now.alive {
            state.end_seconds = core.steps * self.dt;
        }
        let has_set_age = std::mem::replace(&mut state.age, now.age) != now.age;
        core.write_at(&mut self.words, row);
        state.write_at(&mut self.words, row + self.layout.state);
        style.write_at(&mut self.words, row + self.layout.style);
        let range = self.attribute_words(slot);
        self.words[range.clone()].copy_from_slice(&bytemuck::cast_slice(&now.attributes)[..range.len()]);
        has_set_age
    }
}

/// One step of a closure, from the request for the records to their return.
pub struct ClosureStep {
    /// The pool's counters and list, and its records.
    arriving: Option<Ticket<Vec<Vec<u32>>>>,
    records: Records,
    /// The slots in use, and how many of them are done.
    slots: Vec<u32>,
    done: usize,
    call_particles: usize,
    spent: Duration,
    pub has_set_age: bool,
}

impl ClosureStep {
    /// Asks for the records, as the commands so far leave them.
    pub fn start(commands: &mut Commands, pool: &Pool, dt: f64) -> Self {
        let layout = pool.shape.record;
        let list = commands.read(&pool.words, 0..u64::from(pool.shape.flags_at()) * 4);
        let records = commands.read(&pool.records, 0..pool.shape.slots * u64::from(layout.rows) * ROW);
        Self {
            arriving: Some(Ticket::all(vec![list, records])),
            records: Records { words: Vec::new(), layout, dt: dt as f32, has_not_finite: false },
            slots: Vec::new(),
            done: 0,
            call_particles: FIRST_CALL_PARTICLES,
            spent: Duration::ZERO,
            has_set_age: false,
        }
    }

    /// Whether it can go on only once the device has done more.
    pub fn is_waiting(&self) -> bool {
        self.arriving.is_some()
    }

    /// Goes on as far as it can without waiting, or until `should_pause`. Gives true once the records are back.
    pub fn resume(
        &mut self,
        gpu: &Gpu,
        pool: &mut Pool,
        closure: &dyn Step,
        [seconds, dt]: [f64; 2],
        should_pause: &dyn Fn() -> bool,
    ) -> Result<bool, Diagnostic> {
        if self.is_waiting() {
            match Ticket::collect(&mut self.arriving) {
                Arrival::Waiting => return Ok(false),
                Arrival::Dropped => {
                    return Err(Diagnostic::error("the graphics device did not give its particles back"));
                }
                Arrival::Ready(mut parts) => {
                    self.records.words = parts.swap_remove(1);
                    let list = &parts[0];
                    self.slots = (0..list[POOL_LISTED as usize])
                        .map(|place| list[(POOL_HEADER + place) as usize] ^ place)
                        .collect();
                    pool.listed = self.slots.len() as u64;
                }
            }
        }
        let allowed = limits::SCRIPT_SECONDS * (1.0 + self.slots.len() as f64 / limits::SCRIPTED_PARTICLES as f64);
        while self.done < self.slots.len() {
            let started = gpu.now();
            self.call(closure, seconds, dt)?;
            let took = gpu.now().saturating_sub(started);
            self.spent += took;
            if took < CALL_LENGTH {
                self.call_particles = (4 * self.call_particles).min(4_096);
            }
            if self.spent.as_secs_f64() > allowed {
                return Err(Diagnostic::timeout()
                    .hint("use fewer particles, or less work for each; an `update` snippet runs on the GPU"));
            }
            if self.done < self.slots.len() && should_pause() {
                return Ok(false);
            }
        }
        if self.records.has_not_finite {
            gpu.queue().write_buffer(&pool.words, u64::from(POOL_NOT_FINITE) * 4, &NOT_FINITE_UPDATE.to_le_bytes());
        }
        gpu.queue().write_buffer(&pool.records, 0, bytemuck::cast_slice(&self.records.words));
        Ok(true)
    }

    fn call(&mut self, closure: &dyn Step, seconds: f64, dt: f64) -> Result<(), Diagnostic> {
        let next = &self.slots[self.done..(self.done + self.call_particles).min(self.slots.len())];
        let living = next.iter().filter_map(|slot| Some((*slot, self.records.read(*slot)?)));
        let (slots, mut particles): (Vec<u32>, Vec<ScriptedParticle>) = living.unzip();
        closure.run(&mut particles, seconds, dt)?;
        for (slot, particle) in slots.into_iter().zip(&particles) {
            self.has_set_age |= self.records.write(slot, particle);
        }
        self.done += next.len();
        Ok(())
    }
}
