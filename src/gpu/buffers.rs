//! Storage buffers that grow with a scene, within the limits on GPU memory.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wgpu::BufferUsages;

use super::Gpu;
use super::render::Chunks;
use super::simulate::PoolShape;
use crate::compile::Program;
use crate::diagnostic::Diagnostic;
use crate::effect::Emitter;
use crate::limits;

/// The bytes of four words.
pub const ROW: u64 = 16;

pub fn buffer(gpu: &Gpu, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    gpu.device().create_buffer(&wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false })
}

/// A buffer of zeros that counts towards `limits::GPU_BYTES`.
pub struct StorageBuffer {
    buffer: wgpu::Buffer,
    held: Arc<AtomicU64>,
}

impl StorageBuffer {
    pub fn new(gpu: &Gpu, label: &str, bytes: u64) -> Result<Self, Diagnostic> {
        let bytes = bytes.max(16 * ROW).next_multiple_of(ROW);
        check_one(gpu, bytes)?;
        check_total(gpu.0.held.load(Ordering::Relaxed) + bytes)?;
        gpu.0.held.fetch_add(bytes, Ordering::Relaxed);
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(Self { buffer: buffer(gpu, label, bytes, usage), held: gpu.0.held.clone() })
    }

    /// A buffer of at least this size. What it held is lost if it has to be replaced.
    pub fn fit(kept: &mut Option<Self>, gpu: &Gpu, label: &str, bytes: u64) -> Result<wgpu::Buffer, Diagnostic> {
        let fitting = match kept.take().filter(|kept| kept.size() >= bytes) {
            Some(fitting) => fitting,
            None => Self::new(gpu, label, (bytes + bytes / 8).min(largest(gpu)).max(bytes))?,
        };
        Ok(kept.insert(fitting).buffer.clone())
    }
}

impl Deref for StorageBuffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}

impl Drop for StorageBuffer {
    fn drop(&mut self) {
        self.held.fetch_sub(self.buffer.size(), Ordering::Relaxed);
    }
}

/// The size of the largest buffer that a shader can bind.
pub fn largest(gpu: &Gpu) -> u64 {
    gpu.0.limits.max_storage_buffer_binding_size.min(gpu.0.limits.max_buffer_size) / ROW * ROW
}

const FEWER: &str = "use fewer particles, shorter trails or a lower `capacity`";

fn check_one(gpu: &Gpu, bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= largest(gpu) {
        return Ok(());
    }
    let message =
        format!("this needs a buffer of {} MiB, and this graphics driver allows {}", bytes >> 20, largest(gpu) >> 20);
    Err(Diagnostic::error(message).hint(FEWER))
}

fn check_total(bytes: u64) -> Result<(), Diagnostic> {
    if bytes <= limits::GPU_BYTES {
        return Ok(());
    }
    Err(Diagnostic::error(format!("the scene needs more than {} MiB of GPU memory", limits::GPU_BYTES >> 20))
        .hint(FEWER))
}

/// Refuses a program whose rates and bursts alone show that it cannot fit, so that the last good one plays on.
pub fn check_memory(gpu: &Gpu, program: &Program) -> Result<(), Diagnostic> {
    let mut total = 0;
    for (index, emitter) in program.effect.emitters.iter().enumerate() {
        let at = |error: Diagnostic| error.at(&emitter.name.span);
        for bytes in estimated_buffers(program, index, emitter) {
            total += bytes;
            check_one(gpu, bytes).and_then(|()| check_total(total)).map_err(at)?;
        }
    }
    Ok(())
}

fn estimated_buffers(program: &Program, index: usize, emitter: &Emitter) -> Vec<u64> {
    let particles = emitter.estimated_particles();
    let mut sizes = Vec::new();
    for (output, plan) in emitter.outputs.iter().zip(&program.emitters[index].outputs) {
        let chunks = Chunks::new(emitter, output, particles);
        sizes.extend([chunks.scratch_bytes(false), chunks.sprite_bytes(plan)]);
    }
    if let Some((group, _)) = program.group_of(index) {
        sizes.extend(PoolShape::new(program, &program.groups[group], index).holding(particles).sizes().all());
    }
    sizes
}
