//! Turns `scene().axes(true)` into three ribbons, so that it needs no drawing code of its own.

use glam::{DVec4, Vec3, Vec4, vec4};

use crate::effect::*;

const METRES: f32 = 5.0;
const AXES: [(&str, Vec3, Vec4); 3] = [
    ("x axis", Vec3::X, vec4(0.95, 0.3, 0.3, 1.0)),
    ("y axis", Vec3::Y, vec4(0.35, 0.85, 0.35, 1.0)),
    ("z axis", Vec3::Z, vec4(0.35, 0.5, 1.0, 1.0)),
];

pub fn add_to(effect: &mut Effect) {
    let Some(span) = effect.scene.span(Prop::Axes).filter(|_| effect.scene.flag(Prop::Axes)).cloned() else { return };
    for (name, direction, color) in AXES {
        let name = Named { name: name.into(), span: span.clone() };
        let mut props = Props::default();
        props.set(Prop::Color, Value::Curve(Curve::constant(color)), &span);
        props.set(Prop::RibbonWidth, Value::Curve(Curve::constant(Vec4::X * 0.03)), &span);
        props.set(Prop::RibbonSegments, Value::Fixed(DVec4::X * 8.0), &span);
        props.set(Prop::UsePerspective, Value::Fixed(DVec4::ZERO), &span);
        props.set(Prop::SortPriority, Value::Fixed(DVec4::NEG_X), &span);
        let mut ribbon = Emitter::new(name.clone(), Role::Ribbon, effect.nodes.len());
        ribbon.course = Course::Between(Point::Fixed(direction * METRES), Point::Fixed(Vec3::ZERO));
        ribbon.outputs.push(Output { kind: OutputKind::Ribbon, span: span.clone(), props });
        effect.nodes.push(Node { name, kind: NodeKind::Plain, props: Props::default() });
        effect.emitters.push(ribbon);
    }
}
