//! The passes from the picture in light to the 8-bit picture. Those that a scene does not ask for are not run.

use super::Gpu;
use super::bindings::{Bound, Group};
use super::commands::{Command, Inputs, Shapes, Target};
use super::draw::{Canvas, LIGHT, Layer, Shot, View};
use super::job::Context;
use super::pipelines::Raster;
use crate::compile::Program;
use crate::effect::{Prop, ToneMapping};
use crate::shader::template::{Shader, Template, switches};

const BYTES: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The glow's smallest level is about this many texels high, so that it looks the same at any size.
const SMALLEST_GLOW: u32 = 8;

fn shader(gpu: &Gpu, program: &Program, view: View) -> Shader {
    let (scene, shaded) = (&program.effect.scene, view == View::Shaded);
    let tone_mapping = if shaded { scene.word(Prop::ToneMapping) } else { ToneMapping::None };
    let mut recipe = program.scenery.recipe();
    switches!(
        recipe,
        BLOOM = shaded && scene.has(Prop::Bloom),
        TONE_MAPPING = tone_mapping,
        OVERDRAW = view == View::Overdraw
    );
    gpu.shader(Template::Post, recipe)
}

fn raster(fragment: &'static str, format: wgpu::TextureFormat, adds: bool) -> Raster {
    let one = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    Raster {
        blend: adds.then_some(wgpu::BlendState { color: one, alpha: one }),
        ..Raster::new(&[Group::Post], fragment, format)
    }
}

pub fn prepare(gpu: &Gpu, program: &Program) {
    let shader = shader(gpu, program, View::Shaded);
    gpu.raster(&shader, raster("resolve", BYTES, false));
    if program.effect.scene.has(Prop::Bloom) {
        for (fragment, adds) in [("shrink_bright", false), ("shrink", false), ("spread", true), ("spread", false)] {
            gpu.raster(&shader, raster(fragment, LIGHT, adds));
        }
    }
}

pub fn finish(
    cx: &mut Context,
    canvas: &mut Canvas,
    shot: &Shot,
    view: u32,
    light: &wgpu::TextureView,
    picture: &wgpu::TextureView,
) {
    let (gpu, scene) = (cx.commands.gpu.clone(), &cx.program.effect.scene);
    let shader = shader(&gpu, cx.program, shot.view);
    let mut pass =
        |fragment, adds: bool, source: &wgpu::TextureView, glow: Option<&wgpu::TextureView>, to: &wgpu::TextureView| {
            let glow = glow.unwrap_or(&cx.uploads.blanks.flat).clone();
            let bound = vec![
                Bound::Texture(source.clone()),
                Bound::Texture(glow),
                Bound::Sampler(cx.uploads.samplers.smooth.clone()),
            ];
            let groups = vec![cx.commands.group(Group::Post, bound)];
            let target = cx.commands.target(Target { color: to.clone(), depth: None, clear: None });
            let pipeline = gpu.raster(&shader, raster(fragment, to.texture().format(), adds));
            cx.commands.add(Command::Draw {
                target,
                pipeline,
                inputs: Inputs { view, ..Default::default() },
                groups,
                shapes: Shapes::Vertices(3),
            });
        };

    let mut glows = Vec::new();
    if scene.has(Prop::Bloom) && shot.view == View::Shaded {
        for level in 0..(shot.size[1] / 4 / SMALLEST_GLOW).max(2).ilog2() as usize + 1 {
            let glow = canvas.layer(&gpu, Layer::Glow(level), shot.size.map(|side| side.div_ceil(4 << level)));
            pass(
                if level == 0 { "shrink_bright" } else { "shrink" },
                false,
                glows.last().unwrap_or(light),
                None,
                &glow,
            );
            glows.push(glow);
        }
        // The first level is replaced, not added to: by itself it is blocky.
        for level in (1..glows.len()).rev() {
            pass("spread", level > 1, &glows[level], None, &glows[level - 1]);
        }
    }
    if scene.flag(Prop::Antialias) && shot.view == View::Shaded {
        let unsmoothed = canvas.layer(&gpu, Layer::Bytes(BYTES), shot.size);
        pass("resolve", false, light, glows.first(), &unsmoothed);
        pass("smooth_edges", false, &unsmoothed, None, picture);
    } else {
        pass("resolve", false, light, glows.first(), picture);
    }
}
