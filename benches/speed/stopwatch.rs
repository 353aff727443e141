//! What the benchmarks share: the device, timing, and tables.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use sparkloom::compile::Compiler;
use sparkloom::files::Files;
use sparkloom::gpu::Gpu;
use sparkloom::player::{Player, Shot};

pub const SIZE: [u32; 2] = [1280, 720];
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().expect("a graphics driver"));

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn median(times: impl IntoIterator<Item = f64>) -> f64 {
    let mut times: Vec<f64> = times.into_iter().collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

pub fn heading(columns: &[&str]) {
    println!("| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}

/// A line of `/proc/PROCESS/status` in MiB, which only Linux has.
pub fn memory(process: &str, line: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: f64 = status.split_once(line)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes / 1024.0)
}

/// A scene of `benches/scenes`, as many times as large as it is written.
pub fn scene(name: &str, scale: u32) -> String {
    let root = env!("CARGO_MANIFEST_DIR").replace('\\', "/");
    let text = std::fs::read_to_string(format!("{root}/benches/scenes/{name}.rhai")).unwrap();
    text.replace("let scale = 1;", &format!("let scale = {scale};")).replace("../..", &root)
}

/// A script that plays without a window.
pub struct Playing {
    pub player: Player,
    target: wgpu::Texture,
}

impl Playing {
    pub fn open(files: &Files, path: &Path) -> Self {
        let compiled = Compiler::default().compile(files, path, &Arc::default());
        let player =
            Player::new(&GPU, compiled.program.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics))).unwrap();
        Self { target: player.target(SIZE), player }
    }

    pub fn new(script: &str) -> Self {
        Self::open(&Files::default().with_text("bench.rhai", script), Path::new("bench.rhai"))
    }

    pub fn frame_at(&mut self, seconds: f64) -> f64 {
        milliseconds(|| {
            self.player.draw(&Shot::new(seconds, SIZE), &self.target);
            GPU.wait();
        })
    }

    /// The median of the frames that follow 5 s, at 60 a second.
    pub fn frame(&mut self, frames: u32) -> f64 {
        self.frame_at(5.0);
        median((1..=frames).map(|frame| self.frame_at(5.0 + f64::from(frame) / 60.0)))
    }
}
