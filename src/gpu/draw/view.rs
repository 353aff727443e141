//! Works out what shaders are told of the camera, the lights and the fog.

use glam::camera::rh::proj::directx;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::Shot;
use crate::color::to_linear;
use crate::effect::{NodeKind, Prop};
use crate::gpu::job::Context;
use crate::shader::abi::{Lamps, View};
use crate::timeline::Camera;

pub const SHADOW_SIDE: u32 = 1024;

pub struct Views {
    pub camera: View,
    pub light: View,
    pub lamps: Lamps,
    /// Premultiplied, in the blend space.
    pub background: Vec4,
}

fn seen_by(camera: &Camera, size: [u32; 2], projection: Mat4, base: View) -> View {
    let [right, up, forward] = camera.axes();
    let perspective = camera.orthographic_height.is_none();
    View {
        to_clip: projection * camera.view(),
        eye: camera.position,
        perspective: f32::from(perspective),
        right,
        up,
        forward,
        pixel: camera.height_at(1.0) / size[1] as f32,
        depth_scale: 0.5 / Camera::ORTHOGRAPHIC_DEPTH,
        depth_bias: if perspective { Camera::NEAR } else { 0.5 },
        focus: camera.position.distance(camera.look_at).max(1e-3),
        size: UVec2::from(size).as_vec2(),
        column_pixels: size[0].div_ceil(u32::BITS) as f32,
        ..base
    }
}

pub fn world_corners(frame: Affine3A, [low, high]: [Vec3; 2]) -> [Vec3; 8] {
    let corner = |index: usize| Vec3::select(glam::BVec3::from_array([1, 2, 4].map(|bit| index & bit != 0)), high, low);
    std::array::from_fn(|index| frame.transform_point3(corner(index)))
}

/// The ball that the shadow map covers: all that casts shadows if that is known and small, or else what the
/// script's camera looks at.
fn shadowed_ball(cx: &mut Context, seconds: f64) -> (Vec3, f32) {
    let camera = cx.timeline.camera(seconds);
    let seen = (camera.look_at, camera.height_at(camera.position.distance(camera.look_at)).max(1.0));
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for (index, emitter) in cx.program.effect.emitters.iter().enumerate() {
        if emitter.outputs.iter().any(|output| output.props.flag(Prop::CastShadows)) {
            let Some(bounds) = cx.program.bounds(index) else { return seen };
            for corner in world_corners(cx.frame(index, seconds), bounds) {
                (low, high) = (low.min(corner), high.max(corner));
            }
        }
    }
    Some(((low + high) / 2.0, low.distance(high) / 2.0 + 1e-3)).filter(|casters| casters.1 < seen.1).unwrap_or(seen)
}

pub fn views(cx: &mut Context, shot: &Shot) -> Views {
    let (effect, seconds) = (&cx.program.effect, shot.seconds);
    let scene = &effect.scene;
    let linear = |color: Vec3| color.map(to_linear);
    let blended = |color: Vec3| if cx.program.scenery.srgb_blending { color } else { linear(color) };
    let backdrop = scene.lanes(Prop::Background).as_vec4();
    let [fog_near, fog_far] = scene.extent(Prop::FogRange).unwrap_or_default().map(|end| end.x);
    let mut base = View {
        light_direction: cx
            .timeline
            .track(scene, Prop::LightDirection, seconds)
            .as_vec4()
            .truncate()
            .normalize_or(Vec3::Y),
        light_color: linear(scene.vector(Prop::LightColor)),
        ambient: scene.number(Prop::Ambient) as f32,
        fog_color: blended(scene.vector(if scene.has(Prop::FogColor) { Prop::FogColor } else { Prop::Background })),
        fog_density: scene.number(Prop::FogDensity) as f32,
        fog_near: if scene.has(Prop::FogRange) { fog_near } else { 1e20 },
        fog_far: if scene.has(Prop::FogRange) { fog_far.max(fog_near * 1.000_01 + 1e-6) } else { 2e20 },
        ink: Vec3::splat(f32::from(backdrop.truncate().element_sum() < 1.5)),
        bloom: scene.number(Prop::Bloom) as f32,
        exposure: if shot.view == super::View::Shaded { scene.number(Prop::Exposure) as f32 } else { 1.0 },
        ..Default::default()
    };
    let mut lamps = Lamps::default();
    let lights = effect.nodes.iter().enumerate().filter(|(_, node)| node.kind == NodeKind::Light);
    for ((index, node), (place, color)) in lights.zip(lamps.places.iter_mut().zip(&mut lamps.colors)) {
        let [tint, strength] =
            [Prop::LampColor, Prop::LampIntensity].map(|prop| cx.timeline.track(&node.props, prop, seconds).as_vec4());
        *place = cx.timeline.node(index, seconds).translation.extend(0.0);
        *color = (linear(tint.truncate()) * strength.x).extend(0.0);
    }
    let background = match shot.view {
        super::View::Overdraw | super::View::Depth => Vec4::W,
        _ if shot.transparent => Vec4::ZERO,
        _ => blended(backdrop.truncate()).extend(1.0),
    };

    let (centre, radius) = if cx.program.scenery.shadows { shadowed_ball(cx, seconds) } else { (Vec3::ZERO, 1.0) };
    let sun = Camera {
        position: centre,
        look_at: centre - base.light_direction,
        fov_degrees: 1.0,
        orthographic_height: Some(2.0 * radius),
    };
    let projection = directx::orthographic(-radius, radius, -radius, radius, 2.0 * radius, -2.0 * radius);
    let light = View { is_light: 1, ..seen_by(&sun, [SHADOW_SIDE; 2], projection, base) };
    (base.to_shadow, base.shadow_texel) = (light.to_clip, light.pixel);
    let camera = shot.camera.unwrap_or_else(|| cx.timeline.camera(seconds));
    let size = shot.size.map(|side| side.max(1));
    Views {
        camera: seen_by(&camera, size, camera.projection(size[0] as f32 / size[1] as f32), base),
        light,
        lamps,
        background,
    }
}

/// Whether a box lies wholly beyond one side of the picture.
pub fn out_of_sight(view: &View, corners: [Vec3; 8]) -> bool {
    // A little wider than the picture, for points and smoothed edges, which reach a pixel past their bounds.
    let clip = corners.map(|corner| view.to_clip * corner.extend(1.0));
    let slack = 1.0 + 4.0 / view.size.min_element();
    [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y]
        .iter()
        .any(|side| clip.iter().all(|corner| corner.dot(*side) > corner.w * slack))
        || clip.iter().all(|corner| corner.w <= 0.0)
}

/// The most pixels that anything within a box can cover.
pub fn pixels_within(view: &View, corners: [Vec3; 8]) -> f32 {
    let clip = corners.map(|corner| view.to_clip * corner.extend(1.0));
    let ndc = clip.map(|corner| (corner.xy() / corner.w).clamp(Vec2::NEG_ONE, Vec2::ONE));
    let sides = ndc.into_iter().fold(Vec2::NEG_ONE, Vec2::max) - ndc.into_iter().fold(Vec2::ONE, Vec2::min);
    let share = if clip.iter().all(|corner| corner.w > 0.0) { sides / 2.0 } else { Vec2::ONE };
    (share * view.size).element_product()
}
