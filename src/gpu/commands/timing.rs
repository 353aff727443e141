//! Times each emitter's passes with the device's timestamps, for the inspector.

use std::sync::{Arc, Mutex, PoisonError};

use crate::gpu::Gpu;
use crate::gpu::buffers::buffer;
use crate::gpu::ticket::Promise;

/// Each emitter's milliseconds. They are handed over when the last timed command has been measured or dropped.
pub struct Timing {
    milliseconds: Mutex<Vec<f64>>,
    promise: Option<Promise<Vec<f64>>>,
}

impl Timing {
    pub fn new(emitters: usize, promise: Promise<Vec<f64>>) -> Self {
        Self { milliseconds: Mutex::new(vec![0.0; emitters]), promise: Some(promise) }
    }
}

impl Drop for Timing {
    fn drop(&mut self) {
        let milliseconds = std::mem::take(self.milliseconds.get_mut().unwrap_or_else(PoisonError::into_inner));
        if let Some(promise) = self.promise.take() {
            promise.keep(milliseconds);
        }
    }
}

/// The timestamps of one slice: two for each timed pass.
pub struct Timestamps {
    queries: wgpu::QuerySet,
    passes: Vec<(Arc<Timing>, usize)>,
}

impl Timestamps {
    pub fn new(gpu: &Gpu, most_passes: usize) -> Self {
        let count = (2 * most_passes as u32).min(wgpu::QUERY_SET_MAX_QUERIES);
        let descriptor = wgpu::QuerySetDescriptor { label: Some("timestamps"), ty: wgpu::QueryType::Timestamp, count };
        Self { queries: gpu.device().create_query_set(&descriptor), passes: Vec::new() }
    }

    /// The queries, and the first of the two for a pass of this emitter.
    pub fn next(&mut self, timing: Arc<Timing>, emitter: usize) -> (&wgpu::QuerySet, u32) {
        self.passes.push((timing, emitter));
        (&self.queries, 2 * (self.passes.len() as u32 - 1))
    }

    /// Has the device's times added up once the encoder has run.
    pub fn resolve(self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        use wgpu::BufferUsages as Usage;
        let count = 2 * self.passes.len() as u32;
        let bytes = u64::from(count) * 8;
        let resolved = buffer(gpu, "timestamps", bytes, Usage::QUERY_RESOLVE | Usage::COPY_SRC);
        encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
        let tick_ms = f64::from(gpu.queue().get_timestamp_period()) / 1e6;
        super::encode::read_buffer(gpu, encoder, &resolved, 0..bytes, move |words| {
            let ticks: Vec<u64> = bytemuck::pod_collect_to_vec(words);
            for ((timing, emitter), ends) in self.passes.iter().zip(ticks.chunks(2)) {
                let mut milliseconds = timing.milliseconds.lock().unwrap_or_else(PoisonError::into_inner);
                milliseconds[*emitter] += ends[1].saturating_sub(ends[0]) as f64 * tick_ms;
            }
        });
    }
}
