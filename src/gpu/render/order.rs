//! Puts a frame's outputs in order, and finds those whose particles may lie among each other's.

use glam::{Affine3A, Vec2, Vec3};

use super::frame::Frame;
use super::view::{WHOLE_PICTURE, out_of_sight, rectangle_around, world_corners};
use super::{Chunks, View};
use crate::compile::OutputPlan;
use crate::effect::{Course, Output, Point, Prop, Role};
use crate::gpu::buffers::ROW;
use crate::gpu::context::FrameContext;
use crate::gpu::emitter_frame::EmitterFrame;
use crate::shader::abi::{BANK_ROWS, ViewUniforms};

/// The outputs that can share depth slices. Their ranks fill the byte that a depth key leaves.
const LARGEST_GROUP: usize = 256;
/// A mesh is flat if it is at most so thick for its length.
const FLAT: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Opaque,
    BehindGlass,
    Glass,
    Transparent,
}

impl Phase {
    fn of(output: &Output) -> Self {
        if output.is_opaque() {
            Self::Opaque
        } else if output.is_glass() {
            Self::Glass
        } else if output.props.flag(Prop::PreRefraction) {
            Self::BehindGlass
        } else {
            Self::Transparent
        }
    }
}

/// An output in one frame.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub frame: &'a EmitterFrame<'a>,
    /// Among its emitter's outputs.
    pub number: usize,
    pub output: &'a Output,
    pub plan: &'a OutputPlan,
    pub chunks: Chunks,
    pub is_shown: bool,
    /// Whether it is shown and in sight.
    pub is_drawn: bool,
    pub phase: Phase,
    /// That of the middle of its births.
    pub depth: f32,
    /// Whether it is drawn all at once, at that depth.
    pub is_whole: bool,
    /// The same for the neighbours in the order that share depth slices.
    pub group: Option<usize>,
    /// The least and the greatest depth that one of its items may have.
    depths: [f32; 2],
    rectangle: [Vec2; 2],
}

impl<'a> Placed<'a> {
    /// Each output of an emitter.
    pub fn all(cx: &mut FrameContext<'a>, frame: &Frame, emitter_frame: &'a EmitterFrame<'a>) -> Vec<Self> {
        let EmitterFrame { index, seconds, .. } = *emitter_frame;
        let (emitter, plan) = (cx.emitter(index), &cx.program.emitters[index]);
        let view = &frame.views.camera.values;
        let depth_of = |point: Vec3| view.forward.dot(point - view.eye);
        let to_world = cx.frame(index, seconds);
        let corners = plan.bounds.map(|bounds| world_corners(to_world, bounds));
        let is_culled =
            emitter.props.flag(Prop::FrustumCulled) && corners.is_some_and(|corners| out_of_sight(view, corners));
        let has_path = |output: &Output| output.props.has(Prop::RibbonPath);
        let centres = match emitter.course {
            Course::Between(Point::Fixed(from), Point::Fixed(to)) if !emitter.outputs.iter().any(has_path) => {
                Some(world_corners(Affine3A::IDENTITY, [from, to]))
            }
            _ => plan.centres.map(|centres| world_corners(to_world, centres)),
        };
        let depths = centres.map_or([f32::MIN, f32::MAX], |centres| {
            let depths = centres.map(depth_of);
            [depths.into_iter().fold(f32::MAX, f32::min), depths.into_iter().fold(f32::MIN, f32::max)]
        });
        let middle = plan.birth_region.map(|[low, high]| low.midpoint(high)).unwrap_or_default();
        let node = cx.timeline.node(emitter.node, seconds);
        let birth_depth = depth_of(node.transform_point3(middle));
        let place = |(number, (output, plan)): (usize, (&'a Output, &'a OutputPlan))| {
            let is_shown = output.props.flag(Prop::Visible) && !frame.shot.hidden.contains(&index);
            let is_whole = !output.goes_by_depth() || emitter.role == Role::Mesh && is_slanted(view, node, plan);
            Self {
                frame: emitter_frame,
                number,
                output,
                plan,
                chunks: Chunks::new(emitter, output, emitter_frame.most_particles.into()),
                is_shown,
                is_drawn: is_shown && !is_culled,
                phase: Phase::of(output),
                depth: if is_whole { birth_depth } else { birth_depth.max(depths[0]).min(depths[1]) },
                is_whole,
                group: None,
                depths,
                rectangle: corners.map_or(WHOLE_PICTURE, |corners| rectangle_around(view, corners)),
            }
        };
        emitter.outputs.iter().zip(&plan.outputs).enumerate().map(place).collect()
    }

    /// The most pixels that one of its items can cover.
    pub fn most_pixels(&self, frame: &Frame) -> f32 {
        ((self.rectangle[1] - self.rectangle[0]) / 2.0).element_product() * frame.target.pixels() as f32
    }

    fn priority(&self) -> f64 {
        self.output.props.number(Prop::SortPriority)
    }

    /// Its sprites must all be there at once, in a buffer that any device can bind.
    fn can_be_sliced(&self) -> bool {
        let bytes = self.chunks.interleaved(self.output).sprite_bytes(self.plan);
        self.plan.passes.slices.is_some() && bytes <= u64::from(BANK_ROWS) * ROW
    }

    /// Whether drawing one after the other may give a wrong picture.
    fn conflicts_with(&self, other: &Self) -> bool {
        let ([near, far], [other_near, other_far]) = (self.depths, other.depths);
        let are_level = near == far && other_near == other_far;
        let ([low, high], [other_low, other_high]) = (self.rectangle, other.rectangle);
        [self, other].iter().all(|placed| placed.is_drawn && !placed.is_whole)
            && (near <= other_far && other_near <= far && !are_level)
            && (low.cmplt(other_high).all() && other_low.cmplt(high).all())
            && !self.output.commutes_with(other.output)
    }
}

/// Whether a mesh is flat and seen from over 45° aside, as a floor is. The depth of its middle then says nothing of
/// what is behind it.
fn is_slanted(view: &ViewUniforms, node: Affine3A, plan: &OutputPlan) -> bool {
    let Some(mesh) = &plan.mesh else { return false };
    let axes = [node.x_axis, node.y_axis, node.z_axis].map(Vec3::from);
    let sides = mesh.sides * Vec3::from(axes.map(Vec3::length));
    let facing = axes[sides.min_position()].normalize_or_zero().dot(view.forward).abs();
    sides.min_element() <= FLAT * sides.max_element() && facing < std::f32::consts::FRAC_1_SQRT_2
}

/// Takes the outputs in the script's order, which then holds among those at one depth.
pub fn arrange(outputs: &mut [Placed], view: View) {
    let depth = |placed: &Placed| if placed.phase == Phase::Opaque { 0.0 } else { placed.depth };
    outputs.sort_by(|a, b| {
        a.phase.cmp(&b.phase).then(a.priority().total_cmp(&b.priority())).then(depth(b).total_cmp(&depth(a)))
    });
    if view != View::Shaded {
        return;
    }
    let mut groups = 0..;
    let may_share = |a: &Placed, b: &Placed| {
        a.phase == b.phase && a.priority() == b.priority() && a.can_be_sliced() && b.can_be_sliced()
    };
    for mut rest in outputs.chunk_by_mut(may_share) {
        while !rest.is_empty() {
            let (members, others) = rest.split_at_mut(first_group(rest));
            if members.len() > 1 {
                let group = groups.next();
                for member in members.iter_mut().filter(|member| member.is_drawn) {
                    member.group = group;
                    member.chunks = member.chunks.interleaved(member.output);
                }
            }
            rest = others;
        }
    }
}

/// The length of the shortest start that has no conflict with the rest.
fn first_group(outputs: &[Placed]) -> usize {
    let outputs = &outputs[..outputs.len().min(LARGEST_GROUP)];
    let (mut checked, mut length) = (0, 1);
    while checked < length {
        let last_conflict = outputs[length..].iter().rposition(|other| outputs[checked].conflicts_with(other));
        length += last_conflict.map_or(0, |last| last + 1);
        checked += 1;
    }
    length
}
