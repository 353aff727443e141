//! Works out boxes around an emitter's particles, in its own frame. Where that cannot be done, nothing is culled.

use glam::Vec3;

use super::OutputPlan;
use crate::assets::Mesh;
use crate::effect::Prop::*;
use crate::effect::{Affects, Effect, Emitter, Output, OutputKind, Prop, Props, RadialType as Spread, Role};

type Corners = [Vec3; 2];

fn corners(props: &Props, prop: Prop) -> Option<Corners> {
    props.extent(prop).map(|ends| ends.map(|end| end.truncate()))
}

/// The greatest magnitude of any component.
fn most(props: &Props, prop: Prop) -> Option<f32> {
    props.extent(prop).map(|[low, high]| low.abs().max(high.abs()).max_element())
}

fn grown([low, high]: Corners, margin: Vec3) -> Corners {
    [low - margin, high + margin]
}

/// A vector property with its radial term.
fn launched(props: &Props, prop: Prop, radial: Prop) -> Option<Corners> {
    let spread = match props.word(RadialType) {
        Spread::Circle => Vec3::new(1.0, 1.0, 0.0),
        Spread::CircleXz => Vec3::new(1.0, 0.0, 1.0),
        Spread::Sphere => Vec3::ONE,
    };
    Some(grown(corners(props, prop)?, spread * most(props, radial)?))
}

/// How far from the emitter its model reaches. Nothing is known of births that follow a node or an event.
fn birth_margin(effect: &Effect, emitter: &Emitter, model: Option<&Mesh>) -> Option<Vec3> {
    if emitter.has_source() || !emitter.spawn_on.is_empty() || emitter.inherit != Default::default() {
        return None;
    }
    let Some(mesh) = model else { return Some(Vec3::ZERO) };
    if emitter.props.path(Model).is_some() {
        return Some(Vec3::splat(mesh.radius));
    }
    let node = &effect.nodes[effect.mesh(&emitter.props.name(Model)?.name)?.node].props;
    (!node.has(Attach)).then_some(Vec3::splat(mesh.radius * most(node, NodeScale)?))
}

pub fn of_births(effect: &Effect, emitter: &Emitter, model: Option<&Mesh>) -> Option<Corners> {
    let region = grown(launched(&emitter.props, Position, RadialPosition)?, birth_margin(effect, emitter, model)?);
    (emitter.role == Role::Emitter).then_some(region)
}

/// The greatest of v t + a t² / 2 in each component, for t up to `life`.
fn farthest(velocity: Vec3, acceleration: Vec3, life: f32) -> Vec3 {
    let at = |t: Vec3| velocity * t + acceleration * t * t / 2.0;
    let turning = (-velocity / acceleration).max(Vec3::ZERO).min(Vec3::splat(life));
    at(turning).max(at(Vec3::splat(life))).max(Vec3::ZERO)
}

fn of_paths(effect: &Effect, emitter: &Emitter, model: Option<&Mesh>) -> Option<Corners> {
    let props = &emitter.props;
    if let Some([low, high]) = props.has(Wrap).then(|| corners(props, Wrap)).flatten()
        && low.cmplt(high).all()
        && !props.has(Offset)
    {
        return Some([low, high]);
    }
    let life = if emitter.role.is_static_instance() { 0.0 } else { emitter.life_seconds() as f32 };
    if emitter.integrated_because().is_some() || props.affect(Affects::Bounds) || !life.is_finite() {
        return None;
    }
    let [low, high] = launched(props, Position, RadialPosition)?;
    let [slow, fast] = launched(props, Velocity, RadialVelocity)?;
    let (sine, cosine) = most(props, ConeAngle)?.to_radians().sin_cos();
    let [least, speed] = props.extent(ConeSpeed)?.map(|end| end.x);
    let cone =
        if least < 0.0 || cosine < 0.0 { Vec3::splat(speed.max(-least)) } else { Vec3::new(sine, 1.0, sine) * speed };
    let slow = slow - if least < 0.0 || cosine < 0.0 { cone } else { cone.with_y(0.0) };
    let [back, forth] = launched(props, Acceleration, RadialAcceleration)?;
    let mut path = [low - farthest(-slow, -back, life), high + farthest(fast + cone, forth, life)];
    if props.has_any(&[AngularVelocity, AngularAcceleration, OrbitalVelocity, OrbitalAcceleration]) {
        path = grown([Vec3::ZERO; 2], Vec3::splat(path[0].abs().max(path[1].abs()).length()));
    }
    path = grown(path, birth_margin(effect, emitter, model)?);
    if props.has(DestinationWeight) {
        let ([low, high], [least, weight]) = (corners(props, DestinationOffset)?, props.extent(DestinationWeight)?);
        path = (least.x >= 0.0 && weight.x <= 1.0).then_some([path[0].min(low), path[1].max(high)])?;
    }
    let [low, high] = corners(props, Offset)?;
    Some([path[0] + low, path[1] + high])
}

/// Around the middles of all its sprites, or of the pieces of its ribbons.
pub fn of_centres(effect: &Effect, emitter: &Emitter, model: Option<&Mesh>) -> Option<Corners> {
    if emitter.props.has(Bounds) {
        return corners(&emitter.props, Bounds);
    }
    let is_moved =
        |output: &Output| output.kind == OutputKind::Line || output.props.has_any(&[RibbonPath, ScreenDepthOffset]);
    if emitter.role == Role::Ribbon || emitter.outputs.iter().any(is_moved) {
        return None;
    }
    of_paths(effect, emitter, model).filter(|corners| corners.iter().all(|corner| corner.is_finite()))
}

/// How far an output draws from its particle, in the emitter's frame.
fn reach(effect: &Effect, emitter: &Emitter, output: &Output, plan: &OutputPlan) -> Option<f32> {
    let props = &output.props;
    let unbounded = props.affect(Affects::Bounds);
    // Sizes are in the world, so a node's scale would have to be undone.
    let sized_by_node = emitter.role == Role::Mesh && output.orient() == crate::effect::Orient::Free;
    let scaled = !sized_by_node && effect.nodes[emitter.node].props.has_any(&[NodeScale, Attach]);
    let resized = emitter.inherit.size != 0.0 || emitter.update.is_some();
    if unbounded
        || scaled
        || resized
        || !props.flag(UsePerspective)
        || matches!(emitter.role, Role::Ribbon | Role::Label)
    {
        return None;
    }
    if output.kind.is_ribbon() {
        return Some(most(props, RibbonWidth)? * most(props, RibbonShape)? / 2.0);
    }
    let size = output.size_property(emitter);
    let unit = if size == Size { 1.0 } else { crate::timeline::particle_size_metres(most(&effect.camera, Fov)?) };
    let radius = match &plan.mesh {
        Some(mesh) => mesh.radius,
        None if output.kind == OutputKind::Line => 1.0,
        None => std::f32::consts::FRAC_1_SQRT_2,
    };
    Some(radius * unit * most(props, size)? * most(props, Scale)? * most(props, ScaleXyz)?)
}

pub fn of_all(effect: &Effect, emitter: &Emitter, model: Option<&Mesh>, plans: &[OutputPlan]) -> Option<Corners> {
    if emitter.props.has(Bounds) {
        return corners(&emitter.props, Bounds);
    }
    let mut reaches = emitter.outputs.iter().zip(plans).map(|(output, plan)| reach(effect, emitter, output, plan));
    let margin = reaches.try_fold(0.0, |most, reach| Some(reach?.max(most)))?;
    let bounds = grown(of_paths(effect, emitter, model)?, Vec3::splat(margin));
    (emitter.role != Role::Spawner && bounds.iter().all(|corner| corner.is_finite())).then_some(bounds)
}
