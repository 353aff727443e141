//! Compiles and plays scripts for the tests, all on one device.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use image::RgbaImage;
use sparkloom::compile::{Compiled, Compiler, Program};
use sparkloom::files::Files;
use sparkloom::gpu::{DevicePath, Gpu, GpuOptions};
use sparkloom::player::{Player, Sample, Shot};

pub static GPU: LazyLock<Gpu> = LazyLock::new(own_gpu);

/// A device with exactly WebGPU's default limits, on the path that `SPARKLOOM_PATH` names.
pub fn own_gpu() -> Gpu {
    let options = GpuOptions { default_limits: true, ..GpuOptions::from_environment().unwrap() };
    Gpu::with_options(&options).expect("the tests need a Vulkan, Metal or DX12 driver")
}

pub fn is_software() -> bool {
    GPU.path() == DevicePath::Software
}

/// Compiles a text as if it were the script `test.rhai` in a folder.
pub fn compile_in(folder: &Path, script: &str) -> Compiled {
    let path = folder.join("test.rhai");
    Compiler::default().compile(&Files::default().with_text(&path, script), &path, &Arc::default())
}

pub fn compile(script: &str) -> Compiled {
    compile_in(Path::new(""), script)
}

pub fn program_in(folder: &Path, script: &str) -> Arc<Program> {
    let Compiled { program, diagnostics, .. } = compile_in(folder, script);
    program.unwrap_or_else(|| panic!("{}", diagnostics.iter().map(|error| error.render(false)).collect::<String>()))
}

pub fn program(script: &str) -> Arc<Program> {
    program_in(Path::new(""), script)
}

/// A player that fails the test on any error while playing.
pub struct Rig(pub Player);

pub fn play_in(folder: &Path, script: &str) -> Rig {
    Rig(Player::new(&GPU, program_in(folder, script)).unwrap())
}

pub fn play(script: &str) -> Rig {
    play_in(Path::new(""), script)
}

pub fn shot(seconds: f64) -> Shot {
    Shot::new(seconds, [1280, 720])
}

impl Rig {
    fn checked<T>(&self, result: T) -> T {
        let errors: Vec<_> = self.0.problems().into_iter().filter(|problem| problem.is_error()).collect();
        assert!(errors.is_empty(), "{errors:#?}");
        result
    }

    pub fn index(&self, name: &str) -> usize {
        self.0.program().effect.emitters.iter().position(|emitter| emitter.name.name == name).expect(name)
    }

    pub fn particles(&mut self, name: &str, seconds: f64) -> Vec<Sample> {
        let samples = self.0.particles(self.index(name), &shot(seconds));
        self.checked(samples)
    }

    pub fn trail_points(&mut self, name: &str, seconds: f64) -> Vec<Sample> {
        let samples = self.0.trail_points(self.index(name), &shot(seconds));
        self.checked(samples)
    }

    pub fn picture(&mut self, shot: &Shot) -> RgbaImage {
        let picture = self.0.picture(shot);
        self.checked(picture)
    }
}
