//! Links what the simulation and the look kernels have in common: birth, motion, colour and size.

use glam::Vec4;

use super::abi::DATA_ROWS;
use super::data::{Data, attribute_header, header};
use super::link::Linker;
use super::rows::RecordLayout;
use super::template::defs;
use crate::diagnostic::Diagnostic;
use crate::effect::Prop::*;
use crate::effect::{Curve, Output, Prop, Value};

const LAUNCH: &[Prop] = &[Position, Velocity, Acceleration];
const RADIAL: &[Prop] = &[RadialPosition, RadialVelocity, RadialAcceleration, ConeAngle, ConeSpeed];
const SWIRL: &[Prop] = &[
    AngularVelocity,
    AngularAcceleration,
    OrbitalVelocity,
    OrbitalAcceleration,
    Drag,
    DestinationOffset,
    DestinationWeight,
];

impl Linker<'_, '_> {
    pub fn link_particle(&mut self, output: &Output, record: &RecordLayout) {
        let emitter = &self.context.effect.emitters[self.emitter];
        let props = &emitter.props;
        self.link_birth_values();
        self.initialise_attributes();
        record.declare(&mut self.key);
        self.property(LifeTime, props, LifeTime);
        self.properties(props, LAUNCH);
        let (radial, swirl) = (self.group(props, RADIAL), self.group(props, SWIRL));
        let earlier_reads = std::mem::take(&mut self.reads);
        let offset = self.group(props, &[Offset]);
        let offset_reads_position = self.reads.contains("position");
        self.reads.extend(earlier_reads);
        self.offer_measures(output);
        self.properties(&output.props, &[Color, Opacity]);
        self.along = &[];
        if !output.kind.is_ribbon() {
            self.property(Size, &output.props, output.size_property(emitter));
            self.properties(&output.props, &[Scale]);
        }

        let settings = props.0.values().chain(output.props.0.values()).map(|setting| &setting.value);
        let values = settings.chain(emitter.attributes.iter().map(|attribute| &attribute.value));
        let curves = values.filter_map(|value| if let Value::Curve(curve) = value { Some(curve) } else { None });
        let smooth_keys = curves.clone().any(|curve| curve.is_smooth);
        let has_table = |curve: &Curve| curve.placed || curve.keys.iter().any(|key| key.choices.len() > 1);
        let key_tables = smooth_keys || curves.into_iter().any(has_table);
        let integrated = emitter.integrated_because().is_some();
        defs!(
            self.key,
            ATTRIBUTES = emitter.attributes.len() as u32,
            RADIAL = radial,
            SWIRL = swirl,
            OFFSET = offset,
            OFFSET_READS_POSITION = offset_reads_position,
            KEY_TABLES = key_tables,
            SMOOTH_KEYS = smooth_keys,
            WRAPPED = props.has(Wrap),
            MODELLED = props.has(Model) && !props.has(Source),
            RECYCLE = props.flag(Recycle),
            STEPPED = self.context.effect.is_stepped(emitter),
            INTEGRATED = integrated,
            AGING = props.flag(Aging),
            HISTORY = integrated && emitter.outputs.iter().any(Output::may_have_trail),
        );
    }

    /// Writes the values in, after all that the structure places.
    pub fn finish_data(&mut self, output: &Output) -> Data {
        let effect = self.context.effect;
        let emitter = &effect.emitters[self.emitter];
        let mut data = std::mem::take(&mut self.data);
        data.earliest_seconds = effect.earliest_seconds(emitter);
        data.set_all(&emitter.props, effect);
        data.set_all(&output.props, effect);
        for (index, attribute) in emitter.attributes.iter().enumerate() {
            data.set_value(attribute_header(index), &attribute.value, effect);
        }
        let size = header(output.size_property(emitter));
        data.rows.copy_within(size..size + 3, header(Size));
        if emitter.role.is_static_instance() {
            data.set_range(header(LifeTime), [Vec4::INFINITY; 2]);
        }
        if !emitter.props.has(CollideRadius) {
            data.set_range(header(CollideRadius), [emitter.props.components(CollideSelf).as_vec4(); 2]);
        }
        if data.rows.len() > DATA_ROWS as usize {
            let message = format!("`{}` has too many keys, choices and numbers in snippets", emitter.name.name);
            let hint = "an output has room for about 1,200 keys or 1,800 choices";
            self.context.diagnostics.push(Diagnostic::error(message).at(&emitter.name.span).hint(hint));
        }
        data
    }
}
