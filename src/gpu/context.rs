//! What recording a frame's or a step's commands needs at hand, and what it tells passes about an emitter.

use std::sync::Arc;

use bytemuck::cast_slice;
use glam::{Affine3A, Quat, Vec3, Vec4};

use super::commands::Commands;
use super::uploads::Uploads;
use crate::assets::Texture;
use crate::compile::Program;
use crate::diagnostic::Diagnostic;
use crate::effect::{BuiltinShape, Emitter, Output, Prop, Relative};
use crate::passes::binding::{FilterSampler, LayeredTexture, Read, Vec4F, Words};
use crate::passes::groups::ImageBindings;
use crate::shader::abi::{DATA_ROWS, EmitterUniforms, STATISTIC_WORDS};
use crate::shader::birth_values::BirthValue;
use crate::shader::data::{Data, HeardEvent, Live};
use crate::shader::layout::Shared;
use crate::shader::rows::{ColliderPose, Sending};
use crate::timeline::{Timeline, particle_size_metres};
use crate::tree::in_epochs;

/// A plane collides as a box this thick, lying under it.
const PLANE_METRES: f32 = 0.002;

pub struct FrameContext<'a> {
    pub program: &'a Program,
    pub timeline: &'a mut Timeline,
    pub commands: &'a mut Commands,
    pub uploads: &'a mut Uploads,
    /// Counts and flags that passes leave for the CPU, `STATISTIC_WORDS` for each emitter.
    pub statistics: &'a wgpu::Buffer,
    /// What has gone wrong while playing.
    pub errors: &'a mut Vec<Diagnostic>,
}

/// A frame that is flattened to nothing has no inverse; it then counts as only moved.
pub fn inverse(frame: Affine3A) -> Affine3A {
    let inverse = frame.inverse();
    if inverse.is_finite() { inverse } else { Affine3A::from_translation(-Vec3::from(frame.translation)) }
}

/// The rotation of a transform that may be scaled, sheared or flattened.
pub fn rotation_of(frame: Affine3A) -> Quat {
    let axes = frame.matrix3;
    let x = axes.x_axis.normalize_or_zero();
    let z = x.cross(axes.y_axis.normalize_or_zero()).try_normalize().unwrap_or(axes.z_axis.normalize_or_zero());
    let y = z.cross(x);
    if y.length() > 0.5 {
        Quat::from_rotation_axes(x.into(), y.normalize().into(), z.into()).normalize()
    } else {
        Quat::IDENTITY
    }
}

fn scale_of(frame: Affine3A) -> Vec3 {
    let axes = frame.matrix3;
    Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length())
}

impl<'a> FrameContext<'a> {
    pub fn emitter(&self, index: usize) -> &'a Emitter {
        &self.program.effect.emitters[index]
    }

    /// Keeps an error of an emitter's, once.
    pub fn note(&mut self, index: usize, error: Diagnostic) {
        let error = error.at(&self.emitter(index).name.span);
        if !self.errors.iter().any(|known| known.span == error.span) {
            self.errors.push(error);
        }
    }

    /// The nearest time that an emitter has. Its first step starts earlier, where a track need have no value.
    pub fn own_time(&self, index: usize, seconds: f64) -> f64 {
        if seconds >= 0.0 { seconds } else { seconds.max(self.program.effect.earliest_seconds(self.emitter(index))) }
    }

    /// From the frame in which an emitter's particles move to the world.
    pub fn frame(&mut self, index: usize, seconds: f64) -> Affine3A {
        let seconds = self.own_time(index, seconds);
        let emitter = self.emitter(index);
        match emitter.props.word(Prop::Relative) {
            Relative::Local => self.timeline.node(emitter.node, seconds),
            Relative::World => Affine3A::IDENTITY,
        }
    }

    /// The metres that a `particle_size` of 1 stands for.
    pub fn particle_size_unit(&mut self, seconds: f64) -> f32 {
        particle_size_metres(self.timeline.track(&self.program.effect.camera, Prop::Fov, seconds).x as f32)
    }

    /// The metres that an output's sizes are given in.
    pub fn size_unit(&mut self, index: usize, output: &Output, seconds: f64) -> f32 {
        if output.size_property(self.emitter(index)) == Prop::Size { 1.0 } else { self.particle_size_unit(seconds) }
    }

    /// With no spawn batches and no step yet.
    pub fn emitter_uniforms(&mut self, index: usize, seconds: f64) -> EmitterUniforms {
        let effect = &self.program.effect;
        let emitter = self.emitter(index);
        let own_seconds = self.own_time(index, seconds);
        let frame = self.frame(index, seconds);
        let model = emitter.props.name(Prop::Model).and_then(|name| effect.mesh(&name.name));
        let destination = effect.node_in(&emitter.props, Prop::Destination);
        let destination = destination.map(|node| Vec3::from(self.timeline.node(node, own_seconds).translation));
        let (epochs, epoch_seconds) = in_epochs(seconds);
        EmitterUniforms {
            to_world: frame.into(),
            from_world: inverse(frame).into(),
            model_scale: model.map_or(Vec3::ONE, |mesh| scale_of(self.timeline.node(mesh.node, own_seconds))),
            time: seconds as f32,
            destination: destination.map_or(Vec3::ZERO, |position| inverse(frame).transform_point3(position)),
            epochs,
            epoch_seconds,
            inherited_velocity: emitter.inherit.velocity,
            inherited_color: emitter.inherit.color,
            inherited_size: emitter.inherit.size,
            size_unit: emitter.outputs.first().map_or(1.0, |output| self.size_unit(index, output, own_seconds)),
            seed: emitter.seed,
            slots: emitter.slots() as u32,
            period: emitter.period_seconds().min(1e30) as f32,
            statistics_at: index as u32 * STATISTIC_WORDS,
            ..Default::default()
        }
    }

    /// An output's or a simulation's data, with its nodes where they are now and were `dt` before. With no `eye`, the
    /// camera is the script's, so that a simulation does not depend on how it is looked at.
    pub fn data(&mut self, data: &Data, seconds: f64, dt: f64, eye: Option<Vec3>) -> Words {
        if data.live.is_empty() && data.events.is_empty() {
            return cast_slice(&data.rows).into();
        }
        let earlier = (seconds - dt).max(data.earliest_seconds);
        let seconds = seconds.max(data.earliest_seconds);
        let mut rows = data.rows.clone();
        for &(at, live) in &data.live {
            match live {
                Live::Place { node } => rows[at] = self.timeline.node(node, seconds).translation.extend(rows[at].w),
                Live::EarlierPlace { node } => rows[at] = self.timeline.node(node, earlier).translation.extend(0.0),
                Live::FirstPlace { node } => rows[at] = self.timeline.node(node, 0.0).translation.extend(0.0),
                Live::Camera => {
                    rows[at] = eye.unwrap_or_else(|| self.timeline.camera(seconds.max(0.0)).position).extend(0.0)
                }
                Live::Birth(value) => {
                    rows[at] = self.birth_value(value, seconds).extend(0.0);
                    rows[at + 1] = self.birth_value(value, earlier).extend(0.0);
                }
                Live::Collider { node, shape } => {
                    let now = self.timeline.node(node, seconds);
                    let before = self.timeline.node(node, earlier);
                    collider_pose(now, before, shape).write(bytemuck::cast_slice_mut::<Vec4, _>(&mut rows[at..]));
                }
            }
        }
        let room = (DATA_ROWS as usize).saturating_sub(rows.len()) / data.events.len().max(1);
        for HeardEvent { row, name, seconds_back } in &data.events {
            let (first, now) = (rows.len(), self.timeline.since(name, seconds));
            for sent in self.timeline.sendings(name, seconds - seconds_back - dt..seconds, room) {
                let (epochs, rest) = in_epochs(sent.last);
                let sending =
                    Sending { epochs: epochs as f32, rest, interval: sent.interval as f32, length: sent.length as f32 };
                let mut row = [Vec4::ZERO];
                sending.write(bytemuck::cast_slice_mut(&mut row));
                rows.extend(row);
            }
            rows[*row] = Vec4::new(first as f32, (rows.len() - first) as f32, now as f32, 0.0);
        }
        cast_slice(&rows).into()
    }

    pub fn images(&mut self, pictures: &[Arc<Texture>]) -> ImageBindings {
        ImageBindings {
            images: std::array::from_fn(|index| {
                Some(LayeredTexture(self.uploads.pages(pictures.get(index)?)[0].clone()))
            }),
            tiling_sampler: FilterSampler(self.uploads.samplers.tiling.clone()),
        }
    }

    /// In the world.
    pub fn birth_value(&mut self, value: BirthValue, seconds: f64) -> Vec3 {
        let pose = self.timeline.node(value.node(), seconds);
        match value {
            BirthValue::Axis { axis, .. } => pose.matrix3.col(axis).into(),
            BirthValue::ModelScale { .. } => scale_of(pose),
            BirthValue::Place { .. } => pose.translation.into(),
        }
    }

    /// The mesh that an emitter's births lie on.
    pub fn model(&mut self, index: usize) -> Option<Read<Vec4F>> {
        let props = &self.emitter(index).props;
        let plan = &self.program.emitters[index];
        let mesh = plan.model.as_ref()?;
        let Some(name) = props.name(Prop::Model) else {
            return Some((&self.uploads.fill(mesh, props.word(Prop::ModelFill), Vec3::ONE)).into());
        };
        let node = self.program.effect.mesh(&name.name)?.node;
        // A scale that changes is made up for at each birth, in `model_point`.
        let resizes = plan.birth_values.contains(&BirthValue::ModelScale { node });
        let scale = if resizes { Vec3::ONE } else { scale_of(self.timeline.node(node, 0.0)) };
        Some((&self.uploads.fill(mesh, props.word(Prop::ModelFill), proportions(scale))).into())
    }
}

/// A scale whose largest component is 1. An even one gives exactly 1, whatever rounding a rotation has brought in.
fn proportions(scale: Vec3) -> Vec3 {
    let proportions = scale / scale.max_element();
    if !proportions.is_finite() || proportions.abs_diff_eq(Vec3::ONE, 1e-5) { Vec3::ONE } else { proportions }
}

fn collider_pose(now: Affine3A, before: Affine3A, shape: BuiltinShape) -> ColliderPose {
    let is_plane = shape == BuiltinShape::Plane;
    let half_size = |pose| {
        let size = scale_of(pose).max(Vec3::splat(1e-6));
        if is_plane { size.with_y(PLANE_METRES) / 2.0 } else { size / 2.0 }
    };
    let centre = if is_plane { Vec3::NEG_Y * PLANE_METRES / 2.0 } else { Vec3::ZERO };
    let position = |pose: Affine3A| Vec3::from(pose.translation) + rotation_of(pose) * centre;
    ColliderPose {
        rotation: rotation_of(now).into(),
        position: position(now),
        previous_rotation: rotation_of(before).into(),
        previous_position: position(before),
        half_size: half_size(now),
        previous_half_size: half_size(before),
    }
}
