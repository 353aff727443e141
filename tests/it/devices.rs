//! What every device must do: build each pass within WebGPU's limits, take work in slices, and get lost without a panic.

use std::sync::Arc;
use std::time::Duration;

use sparkloom::compile::Compiler;
use sparkloom::files::{Files, embedded};
use sparkloom::gpu::{DevicePath, Gpu, GpuOptions};
use sparkloom::player::{Player, Progress, Shot};

use crate::rig::*;

/// Minutes of work for a software driver in each step, and seconds for a GPU.
const ENDLESS_STEPS: &str = "emitter(`e`).burst(1000000).life_time(FOREVER).position([-1..1, 0..2, -1..1]).size(0.02)
    .collide_self(0.05).force(gravity(9.8));";

#[test]
fn the_tests_device_has_exactly_the_default_limits() {
    let (found, default) = (GPU.device().limits(), wgpu::Limits::default());
    assert!(found.check_limits(&default));
    assert_eq!((found.max_storage_buffers_per_shader_stage, found.max_texture_array_layers), (8, 256));
    assert_eq!((found.max_storage_buffer_binding_size, found.max_texture_dimension_2d), (128 << 20, 8192));
}

/// Those of the inspector, the views and the exports too, which no picture runs.
#[test]
fn every_pass_of_every_shipped_script_builds() {
    let mut compiler = Compiler::default();
    for path in embedded::gallery().into_iter().chain(embedded::lessons()) {
        let program = compiler.compile(&Files::default(), &path, &Arc::default()).program.unwrap();
        assert_eq!(GPU.check_every_pass(&program), [], "{}", path.display());
    }
}

#[test]
fn a_frame_drawn_in_slices_is_the_frame_drawn_whole() {
    let script = "emitter(`e`).burst(60000).life_time(9).position([-4..4, 0..4, -2..2]).size(0.05..0.3).opacity(0.5)
        .color(`red`..`blue`).force(gravity(1)).sort(true);
        emitter(`slow`).burst(1).life_time(9).size(9).position([0, 2, -3])
            .shade(`=float s = 0; for (int i = 0; i < 60; i++) s += noise(uv * i); return vec3(s / 9);`);";
    let shot = Shot::new(0.2, [320, 180]);
    let mut whole = play(script).0;
    let target = whole.target(shot.size);
    whole.draw(&shot, &target);
    let expected = whole.read(&target);

    // A new device has measured nothing, so it begins with its shortest slices.
    let mut sliced = Player::new(&own_gpu(), program(script)).unwrap();
    let (target, mut slices) = (sliced.target(shot.size), 0);
    while sliced.draw_slice(&shot, &target, Duration::ZERO) != Progress::Done {
        slices += 1;
        sliced.gpu().wait();
    }
    assert!(slices > 12 && sliced.read(&target) == expected, "{slices} slices");
    assert_eq!(sliced.problems(), []);
}

#[test]
fn a_new_program_drops_the_work_that_the_last_one_left() {
    let mut player = Player::new(&own_gpu(), program(ENDLESS_STEPS)).unwrap();
    let (shot, target) = (Shot::new(600.0, [32, 32]), player.target([32, 32]));
    while player.steps_taken() < 2 {
        assert_ne!(player.draw_slice(&shot, &target, Duration::from_millis(20)), Progress::Done);
        player.gpu().wait();
    }
    player.swap(program("scene().background(`lime`);"), true).unwrap();
    let slices = (1..=20).find(|_| {
        player.gpu().wait();
        std::thread::sleep(Duration::from_millis(50));
        player.draw_slice(&shot, &target, Duration::from_millis(20)) == Progress::Done
    });
    assert!(slices.is_some());
    assert_eq!(player.read(&target)[(16, 16)].0, [0, 255, 0, 255]);
}

#[test]
fn calls_on_a_lost_device_return_and_it_says_so() {
    let gpu = own_gpu();
    let script =
        "emitter(`e`).burst(9).life_time(9).force(gravity(1)); emitter(`s`).burst(1).update(|p, dt| {}, `cpu`);";
    let mut player = Player::new(&gpu, program(script)).unwrap();
    assert_eq!(player.particles(0, &shot(0.1)).len(), 9);
    gpu.device().destroy();
    assert_eq!(player.particles(0, &shot(0.5)), []);
    assert_eq!(player.picture(&Shot::new(1.0, [8, 8])).dimensions(), (8, 8));
    assert!(gpu.is_lost());
}

#[test]
fn the_two_paths_sort_alike() {
    let script = "emitter(`e`).burst(70000).life_time(9).position([-4..4, 0..4, -2..2]).size(0.2).color(`red`..`blue`)
        .sort(true);";
    let [gpu, software] = [DevicePath::Gpu, DevicePath::Software].map(|path| {
        let gpu = Gpu::with_options(&GpuOptions { path: Some(path), default_limits: true, ..Default::default() });
        let mut player = Player::new(&gpu.unwrap(), program(script)).unwrap();
        player.picture(&Shot { fast_paths: false, ..Shot::new(0.0, [320, 180]) })
    });
    assert!(gpu == software && gpu[(160, 90)].0 != [0, 0, 0, 255]);
}
