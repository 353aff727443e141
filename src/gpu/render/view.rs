//! Works out what passes are told of the camera, the lights and the fog.

use glam::camera::rh::proj::directx;
use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{Shot, View};
use crate::color::to_linear;
use crate::effect::{NodeKind, Prop};
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::BoundView;
use crate::passes::binding::UniformRows;
use crate::passes::groups::POINT_LIGHT_ROWS;
use crate::shader::abi::{COLUMNS, ViewUniforms};
use crate::timeline::Camera;

pub const SHADOW_SIDE: u32 = 1024;
pub const WHOLE_PICTURE: [Vec2; 2] = [Vec2::NEG_ONE, Vec2::ONE];
/// The steps of accumulated light up to the picture's white. It leaves room for 4,096 times as much.
const LIGHT_UNIT: f32 = (1 << 19) as f32;
/// How far ahead another program's camera is taken to look.
const HOST_FOCUS_METRES: f32 = 10.0;

/// A camera as its two right-handed matrices, with depth from 0 to 1.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    view: Mat4,
    projection: Mat4,
    eye: Vec3,
    /// Right, up and forward.
    axes: [Vec3; 3],
    /// The metres that the picture spans at a distance of 1 m, and the distance to what it looks at.
    height: f32,
    focus: f32,
}

impl Viewpoint {
    fn of_camera(camera: &Camera, projection: Mat4) -> Self {
        Self {
            view: camera.view(),
            projection,
            eye: camera.position,
            axes: camera.axes(),
            height: camera.height_at(1.0),
            focus: camera.position.distance(camera.look_at).max(1e-3),
        }
    }

    pub fn of_matrices(view: Mat4, projection: Mat4) -> Self {
        let pose = view.inverse();
        Self {
            view,
            projection,
            eye: pose.w_axis.truncate(),
            axes: [pose.x_axis, pose.y_axis, -pose.z_axis].map(|axis| axis.truncate().normalize_or_zero()),
            height: 2.0 / projection.y_axis.y.abs(),
            focus: HOST_FOCUS_METRES,
        }
    }

    fn has_perspective(&self) -> bool {
        self.projection.z_axis.w != 0.0
    }

    /// The centre and the radius of a ball around what it looks at.
    fn subject(&self) -> (Vec3, f32) {
        let height = if self.has_perspective() { self.height * self.focus } else { self.height };
        (self.eye + self.axes[2] * self.focus, height.max(1.0))
    }

    fn uniforms(&self, size: [u32; 2], scene: ViewUniforms) -> ViewUniforms {
        let [right, up, forward] = self.axes;
        ViewUniforms {
            to_clip: self.projection * self.view,
            eye: self.eye,
            perspective: f32::from(self.has_perspective()),
            right,
            up,
            forward,
            pixel: self.height / size[1] as f32,
            depth_scale: self.projection.z_axis.z,
            depth_bias: self.projection.w_axis.z,
            focus: self.focus,
            size: UVec2::from(size).as_vec2(),
            column_pixels: size[0].div_ceil(COLUMNS) as f32,
            ..scene
        }
    }
}

pub struct Views {
    pub camera: BoundView,
    pub light: BoundView,
    pub point_lights: UniformRows<POINT_LIGHT_ROWS>,
    /// Premultiplied, in the blend space.
    pub background: Vec4,
}

impl Views {
    /// The pixels that so many metres span at a depth.
    pub fn pixels_across(&self, metres: f32, depth: f32) -> f32 {
        let view = &self.camera.values;
        metres / view.pixel / if view.perspective > 0.0 { depth.abs() } else { 1.0 }
    }
}

pub fn world_corners(frame: Affine3A, [low, high]: [Vec3; 2]) -> [Vec3; 8] {
    let corner = |index: usize| Vec3::select(glam::BVec3::from_array([1, 2, 4].map(|bit| index & bit != 0)), high, low);
    std::array::from_fn(|index| frame.transform_point3(corner(index)))
}

/// The ball that the shadow map covers: all that casts shadows if that is known and smaller than `subject`.
fn shadowed_ball(cx: &mut FrameContext, seconds: f64, subject: (Vec3, f32)) -> (Vec3, f32) {
    let mut low = Vec3::INFINITY;
    let mut high = Vec3::NEG_INFINITY;
    for (index, emitter) in cx.program.effect.emitters.iter().enumerate() {
        if emitter.outputs.iter().any(|output| output.props.flag(Prop::CastShadows)) {
            let Some(bounds) = cx.program.bounds(index) else { return subject };
            for corner in world_corners(cx.frame(index, seconds), bounds) {
                low = low.min(corner);
                high = high.max(corner);
            }
        }
    }
    let radius = low.distance(high) / 2.0 + 1e-3;
    if radius < subject.1 { ((low + high) / 2.0, radius) } else { subject }
}

fn linear(color: Vec3) -> Vec3 {
    color.map(to_linear)
}

fn in_blend_space(cx: &FrameContext, color: Vec3) -> Vec3 {
    if cx.program.features.srgb_blending { color } else { linear(color) }
}

/// All but the camera.
fn scene_uniforms(cx: &mut FrameContext, shot: &Shot) -> ViewUniforms {
    let scene = &cx.program.effect.scene;
    let [fog_near, fog_far] = scene.extent(Prop::FogRange).unwrap_or_default().map(|end| end.x);
    let light_direction = cx.timeline.track(scene, Prop::LightDirection, shot.seconds).as_vec4().truncate();
    let exposure = if shot.view == View::Shaded { scene.number(Prop::Exposure) as f32 } else { 1.0 };
    ViewUniforms {
        light_direction: light_direction.normalize_or(Vec3::Y),
        light_color: linear(scene.vector(Prop::LightColor)),
        ambient: scene.number(Prop::Ambient) as f32,
        fog_color: in_blend_space(
            cx,
            scene.vector(if scene.has(Prop::FogColor) { Prop::FogColor } else { Prop::Background }),
        ),
        fog_density: scene.number(Prop::FogDensity) as f32,
        fog_near: if scene.has(Prop::FogRange) { fog_near } else { 1e20 },
        fog_far: if scene.has(Prop::FogRange) { fog_far.max(fog_near * 1.000_01 + 1e-6) } else { 2e20 },
        ink: Vec3::splat(f32::from(scene.vector(Prop::Background).element_sum() < 1.5)),
        bloom: scene.number(Prop::Bloom) as f32,
        exposure,
        light_unit: LIGHT_UNIT * exposure.clamp(1.0 / 1024.0, 8.0),
        line_pixels: shot.line_pixels,
        ..Default::default()
    }
}

fn point_lights(cx: &mut FrameContext, seconds: f64) -> UniformRows<POINT_LIGHT_ROWS> {
    let mut rows: Vec<Vec4> = Vec::new();
    for (index, node) in cx.program.effect.nodes.iter().enumerate().filter(|(_, node)| node.kind == NodeKind::Light) {
        let color = cx.timeline.track(&node.props, Prop::LampColor, seconds).as_vec4().truncate();
        let intensity = cx.timeline.track(&node.props, Prop::LampIntensity, seconds).x as f32;
        rows.push(cx.timeline.node(index, seconds).translation.extend(0.0));
        rows.push((linear(color) * intensity).extend(0.0));
    }
    rows.resize(POINT_LIGHT_ROWS as usize, Vec4::ZERO);
    UniformRows(bytemuck::cast_slice(&rows).into())
}

/// `host` is another program's camera, which takes the place of the shot's.
pub fn views(cx: &mut FrameContext, shot: &Shot, host: Option<Viewpoint>) -> Views {
    let size = shot.size.map(|side| side.max(1));
    let of_camera = |camera: Camera| Viewpoint::of_camera(&camera, camera.projection(size[0] as f32 / size[1] as f32));
    let mut scene = scene_uniforms(cx, shot);

    let (centre, radius) = if cx.program.features.shadows {
        // The script's own camera, so that shadows keep still while the user orbits.
        let subject = host.unwrap_or_else(|| of_camera(cx.timeline.camera(shot.seconds))).subject();
        shadowed_ball(cx, shot.seconds, subject)
    } else {
        (Vec3::ZERO, 1.0)
    };
    let sun = Camera {
        position: centre,
        look_at: centre - scene.light_direction,
        fov_degrees: 1.0,
        orthographic_height: Some(2.0 * radius),
    };
    let projection = directx::orthographic(-radius, radius, -radius, radius, 2.0 * radius, -2.0 * radius);
    let light = ViewUniforms {
        is_light: 1,
        line_pixels: 1.0,
        ..Viewpoint::of_camera(&sun, projection).uniforms([SHADOW_SIDE; 2], scene)
    };
    scene.to_shadow = light.to_clip;
    scene.shadow_texel = light.pixel;

    let camera = host.unwrap_or_else(|| of_camera(shot.camera.unwrap_or_else(|| cx.timeline.camera(shot.seconds))));
    let background = match shot.view {
        View::Overdraw | View::Depth => Vec4::W,
        _ if shot.transparent => Vec4::ZERO,
        _ => in_blend_space(cx, cx.program.effect.scene.vector(Prop::Background)).extend(1.0),
    };
    Views {
        camera: camera.uniforms(size, scene).into(),
        light: light.into(),
        point_lights: point_lights(cx, shot.seconds),
        background,
    }
}

/// Whether a box lies wholly beyond one side of the picture.
pub fn out_of_sight(view: &ViewUniforms, corners: [Vec3; 8]) -> bool {
    // A little wider than the picture, for points and smoothed edges, which reach a pixel past their bounds.
    let slack = 1.0 + 4.0 * view.line_pixels / view.size.min_element();
    let clip = corners.map(|corner| view.to_clip * corner.extend(1.0));
    let is_beyond = |side: &Vec4| clip.iter().all(|corner| corner.dot(*side) > corner.w * slack);
    [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y].iter().any(is_beyond) || clip.iter().all(|corner| corner.w <= 0.0)
}

/// The part of the picture that anything within a box lies in, from -1 to 1.
pub fn rectangle_around(view: &ViewUniforms, corners: [Vec3; 8]) -> [Vec2; 2] {
    let clip = corners.map(|corner| view.to_clip * corner.extend(1.0));
    if !clip.iter().all(|corner| corner.w > 0.0) {
        return WHOLE_PICTURE;
    }
    let ndc = clip.map(|corner| (corner.xy() / corner.w).clamp(Vec2::NEG_ONE, Vec2::ONE));
    [ndc.into_iter().fold(Vec2::ONE, Vec2::min), ndc.into_iter().fold(Vec2::NEG_ONE, Vec2::max)]
}
