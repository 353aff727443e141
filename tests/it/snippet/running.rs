//! What snippets and the built-in functions give on the GPU.

use std::sync::{LazyLock, mpsc};

use glam::Vec3;
use sparkloom::limits::SNIPPET_LOOP_ROUNDS;
use sparkloom::shader::snippet::Language;
use wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};

use super::export::export;
use super::files::{TOY, library};
use super::*;

const SAMPLES: u32 = 4_096;
/// A place for each particle, spread over many lattice cells on both sides of 0.
const PLACE: &str = "vec3 v = 20 * vec3(rand(id), rand(id + .25), rand(id + .5)) - 10;";

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
});

/// For each particle, what `s1` gives, and then 1 if a loop was capped.
fn run(s1: &str, numbers: &[f32], count: u32) -> Vec<Vec4> {
    let (device, queue) = &*GPU;
    let source = wgpu::ShaderSource::Wgsl([LIBRARY, SNIPPET_LIBRARY, include_str!("running.wgsl"), s1].concat().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let buffers = [numbers, &vec![0.0; 4 * count as usize]].map(|floats| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(floats), usage })
    });
    let entries = &[0, 1]
        .map(|binding| wgpu::BindGroupEntry { binding, resource: buffers[binding as usize].as_entire_binding() });
    let layout = &pipeline.get_bind_group_layout(0);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }), &[]);
    pass.dispatch_workgroups(count, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);
    let (sender, receiver) = mpsc::channel();
    DownloadBuffer::read_buffer(device, queue, &buffers[1].slice(..), move |bytes| {
        sender.send(bytemuck::cast_slice(&bytes.unwrap()).chunks(4).map(Vec4::from_slice).collect()).unwrap();
    });
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap()
}

#[track_caller]
pub fn evaluate_at(library: &Library, code: &str, count: u32, seconds: f32) -> Vec<Vec4> {
    let translated =
        translate_with(library, Gives::Vector, code).unwrap_or_else(|error| panic!("{}", error.render(false)));
    run(&translated.wgsl, &[vec![seconds; 4], translated.uses.numbers, vec![0.0; 4]].concat(), count)
}

fn evaluate(code: &str, count: u32) -> Vec<Vec3> {
    evaluate_at(&Library::default(), code, count, 0.0).into_iter().map(Vec4::truncate).collect()
}

fn mean(values: &[Vec3], of: impl Fn(Vec3) -> Vec3) -> Vec3 {
    values.iter().copied().map(of).sum::<Vec3>() / values.len() as f32
}

#[track_caller]
fn assert_gives(code: &str, expected: [f32; 3]) {
    assert_file_gives(TOY, code, expected);
}

#[track_caller]
pub fn assert_file_gives(file: &str, code: &str, expected: [f32; 3]) {
    let got = evaluate_at(&library(file).unwrap(), code, 1, 0.0)[0].truncate();
    assert!(got.abs_diff_eq(expected.into(), 1e-4), "{code}: {got}");
}

#[test]
fn whole_literals_are_floats_unless_integers_are_needed() {
    assert_gives("vec3(1/2, (id + 7) % 2, -7 % 2)", [0.5, 1.0, 1.0]);
    assert_gives("int i = 7, half = 7 / 2; return vec3(i / 2, half, i + 1/2);", [3.0, 3.0, 7.5]);
    assert_gives("vec3(float(0xffffffffu >> 28), -(1 << 3), vec2(vec3(1, 2, 3) + 1).y)", [15.0, -8.0, 3.0]);
}

#[test]
fn in_a_file_integers_divide_as_in_glsl() {
    let file = "#define N 9\nvec3 f() { return vec3(N / 2, 1 / 2 + 010, N / 2.); }";
    assert_file_gives(file, "f()", [4.0, 8.0, 4.5]);
    let warnings = translate_with(&library(file).unwrap(), Gives::Vector, "f()").unwrap().warnings;
    assert!(warnings.iter().any(|it| it.span.as_ref().unwrap().text() == "1 / 2"), "{warnings:?}");
}

#[test]
fn a_snippet_has_functions_and_macros_of_its_own() {
    let code = "#define SQUARE(x) ((x) * (x))
        float k = 3;
        float scaled(float x) { return k * x + id; }
        vec2 scaled(vec2 x) { return -x; }
        return vec3(scaled(SQUARE(1 + 1)), scaled(vec2(1 / 2, 1)));";
    assert_gives(code, [12.0, -0.5, -1.0]);
}

#[test]
fn a_uniform_takes_its_param_or_the_time() {
    let file = "uniform float gain, iTime, unused; uniform vec3 wind; uniform sampler2D idle;
        vec3 f() { return gain * wind + iTime; }
        void main() { gl_FragColor = texture2D(idle, gl_FragCoord.xy); }";
    assert_eq!(evaluate_at(&library(file).unwrap(), "f()", 1, 0.5)[0].truncate().to_array(), [67.0, 76.5, 86.0]);
}

#[test]
fn a_table_of_a_thousand_numbers_is_read_right() {
    let squares: Vec<String> = (0..1_000).map(|n| (n * n).to_string()).collect();
    let file = format!("const int SQUARES[1000] = int[]({});", squares.join(", "));
    let values = evaluate_at(&library(&file).unwrap(), "vec3(SQUARES[id])", 1_000, 0.0);
    assert!(values.iter().enumerate().all(|(n, value)| value.x == (n * n) as f32));
}

#[test]
fn the_library_gives_its_formulas() {
    assert_gives("vec3(remap(3, 2, 6, 10, 30), rotate(vec2(2, 0), PI / 2))", [15.0, 0.0, 2.0]);
    assert_gives("rotate(vec3(1, 0, 0), vec3(0, 0, 5), PI / 2)", [0.0, 1.0, 0.0]);
    assert_gives("palette(.25, vec3(.5), vec3(.5), vec3(1), vec3(0, .25, .75))", [0.5, 0.0, 1.0]);
    // From easings.net's formulas.
    assert_gives("vec3(ease_in_cubic(.5), ease_out_quad(.25), ease_in_out_sine(.25))", [0.125, 0.4375, 0.146_447]);
    assert_gives(
        "vec3(ease_out_bounce(.5), ease_in_back(.5), ease_out_elastic(.5))",
        [0.765_625, -0.087_697, 1.015_625],
    );
}

#[test]
fn fbm_voronoi_and_noise_of_four_are_continuous_and_varied() {
    let all = |v: &str| format!("vec3(fbm({v}), voronoi({v}), noise(vec4({v}, {v}.x - {v}.y)))");
    let library = Library::default();
    let values = evaluate_at(&library, &format!("{PLACE} return {};", all("v")), SAMPLES, 0.0);
    let values: Vec<Vec3> = values.into_iter().map(Vec4::truncate).collect();
    let middle = mean(&values, |value| value);
    assert!(mean(&values, |value| (value - middle).abs()).min_element() > 0.05);
    assert!(values.iter().all(|value| value.x.abs() <= 1.0 && value.y >= 0.0 && value.z.abs() <= 1.0));
    let steps = evaluate(&format!("{PLACE} vec3 w = v + .001; return {} - {};", all("w"), all("v")), SAMPLES);
    assert!(steps.iter().all(|step| step.abs().max_element() < 0.03));
}

#[test]
fn pow_is_right_for_whole_exponents() {
    assert_gives("pow(vec3(-3, -2, -2), vec3(2, 3, -1))", [9.0, -8.0, -0.5]);
    assert_gives("vec3(pow(0, 0), pow(0, 2), pow(9, .5))", [1.0, 0.0, 3.0]);
    assert_gives("vec3(smoothstep(1, 0, .25), isnan(pow(-1, .5)), isinf(1 / id))", [0.84375, 1.0, 1.0]);
}

#[test]
fn statements_run_as_in_glsl() {
    let loops = "vec3 sum = 0; int i = 0;
        do { i++; if (i > 1) continue; sum.x += 1; } while (i < 3);
        for (int k = 0; k < 4; k++) {
            float fresh; fresh += 1;
            switch (k) { case 0: case 1: sum.y += fresh; break; case 2: continue; default: sum.y += 10; }
            sum.z += i;
        }
        return sum;";
    assert_gives(loops, [1.0, 12.0, 9.0]);
    let falling = "vec3 v; switch (id) { case 0: v.x = 1; default: v.y = 2; break; case 5: v.z = 3; } return v;";
    assert_gives(falling, [1.0, 2.0, 0.0]);
    assert_gives("float a[] = float[](4, 5, 6); return vec3(a[id + 1], a[id - 9], a[id + 9]);", [5.0, 4.0, 6.0]);
    // `turn` multiplies by the matrix with columns (cos, sin) and (-sin, cos).
    assert_gives("vec3 v = vec3(2, 5, 0); float one; turn(v.xz, radians(90), one); return v * one;", [0.0, 5.0, 2.0]);
    assert_gives("float first = next(); return vec3(first, next(), twice(3) / 4);", [0.618, 0.236, 1.0]);
}

#[test]
fn all_loops_of_a_call_share_one_cap() {
    let cap = SNIPPET_LOOP_ROUNDS as f32;
    let at_time = |code, seconds| evaluate_at(&library(TOY).unwrap(), code, 1, seconds)[0].to_array();
    let stalling = "float n = 0; for (float i = .5; i < 3.; i += t) { n++; } return n;";
    assert_eq!(at_time(stalling, 1.0), [3.0, 3.0, 3.0, 0.0]);
    assert_eq!(at_time(stalling, 0.0), [cap, cap, cap, 1.0]);
    // A round of the outer loop spends one, three in the inner loop, and four in the file's `fbm`.
    let nested = "vec3 n = 0; while (t < 1) { n.x++; for (int i = 0; i < 3; i++) n.y++; fbm(vec2(1)); } return n;";
    assert_eq!(at_time(nested, 0.0), [cap / 8.0, cap * 3.0 / 8.0, 0.0, 1.0]);
}

#[test]
fn an_exported_shape_gives_its_formula() {
    let snippet = export(r#".ribbon_shape("=pow(2 * p - 1, 3) + gain * t")"#, Language::Wgsl).unwrap();
    let keys = export(".ribbon_shape(keys([[0.25, 1], [0.5, 2..4], [1, 0]]))", Language::Wgsl).unwrap();
    for (code, expected) in [(snippet, [-2.0, -1.125, -1.0, -0.875, 0.0]), (keys, [1.0, 1.0, 3.0, 1.5, 0.0])] {
        let widths =
            run(&format!("{code}fn s1() -> vec3f {{ return vec3f(ribbon_shape(id / 4.0, in_time)); }}"), &[2.0], 5);
        assert!(widths.iter().zip(expected).all(|(got, width)| (got.x - width).abs() < 1e-4), "{widths:?}");
    }
}

#[test]
fn rand_is_even_and_its_sites_are_independent() {
    let values = evaluate("vec3(rand(), rand(), rand(id))", SAMPLES);
    // Each eighth of the cube expects 512 of them, give or take 21.
    let mut eighths = [0; 8];
    for value in &values {
        assert!(value.min_element() >= 0.0 && value.max_element() < 1.0);
        eighths[value.cmplt(Vec3::splat(0.5)).bitmask() as usize] += 1;
    }
    assert!(eighths.iter().all(|count| (420..604).contains(count)), "{eighths:?}");
    assert!(mean(&values, |value| value * value).abs_diff_eq(Vec3::splat(1.0 / 3.0), 0.02));
}

#[test]
fn noise_is_smooth_and_spreads_over_its_range() {
    let noises = |v: &str| format!("vec3(noise({v}.x * 50), noise({v}.xy), noise({v}))");
    let values = evaluate(&format!("{PLACE} return {};", noises("v")), SAMPLES);
    let reach = values.iter().fold(Vec3::ZERO, |reach, value| reach.max(value.abs()));
    assert!(reach.min_element() > 0.7 && reach.max_element() <= 1.0, "{reach}");
    assert!(mean(&values, |value| value).abs().max_element() < 0.05);
    let steps = evaluate(&format!("{PLACE} vec3 w = v + .002; return {} - {};", noises("w"), noises("v")), SAMPLES);
    assert!(steps.iter().all(|step| step.abs().cmplt(Vec3::new(0.4, 0.02, 0.02)).all()));
}

#[test]
fn curl_has_no_divergence_and_is_about_unit_size() {
    let code = format!(
        "{PLACE} vec3 slopes;
        for (int i = 0; i < 3; i++) {{ vec3 h = 0; h[i] = .004; slopes[i] = (curl(v + h) - curl(v - h))[i] / .008; }}
        return vec3(abs(slopes.x + slopes.y + slopes.z), length(slopes), length(curl(v)));"
    );
    let [divergence, slope, size] = mean(&evaluate(&code, SAMPLES), |value| value).to_array();
    assert!(divergence < 0.01 * slope && (0.8..1.2).contains(&size), "{divergence} {slope} {size}");
}

#[test]
fn hsv_agrees_with_css() {
    for (id, got) in evaluate("hsv(id / 12 - 1, .8, .9)", 30).into_iter().enumerate() {
        let expected = csscolorparser::Color::from_hsva(id as f32 * 30.0, 0.8, 0.9, 1.0).to_array();
        assert!(got.abs_diff_eq(Vec3::from_slice(&expected), 1e-4), "{id}: {got}");
    }
}
