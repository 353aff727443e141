//! The numbers of an output, as the rows of the `data` buffer. Changing them compiles nothing.
//!
//! First come a header for each property and attribute, then what snippets and rules need, and last the keys.
//! So every place that a shader names follows from the structure alone.

use std::sync::LazyLock;

use glam::{Vec4, vec4};

use super::abi::{ENDLESS, SMOOTH};
use super::birth_values::BirthValue;
use super::layout::Shared;
use super::rows::ColliderPose;
use crate::effect::{BuiltinShape, Curve, Effect, Owner, Point, Prop, Props, TABLE, Value};
use crate::limits;

const HEADER_ROWS: usize = 3;

/// The first row of a property's header.
pub fn header(prop: Prop) -> usize {
    prop as usize * HEADER_ROWS
}

/// Attributes take the headers of the properties that no emitter has.
pub fn attribute_header(index: usize) -> usize {
    header(Prop::NodePosition) + index * HEADER_ROWS
}

/// Rows that follow a node, and are filled in for each frame or step.
#[derive(Clone, Copy, Debug)]
pub enum Live {
    Place {
        node: usize,
    },
    /// Where it was one step before.
    EarlierPlace {
        node: usize,
    },
    /// Where it is at time 0.
    FirstPlace {
        node: usize,
    },
    /// Where the camera is.
    Camera,
    /// Two rows: the value now, and one step before.
    Birth(BirthValue),
    Collider {
        node: usize,
        shape: BuiltinShape,
    },
}

/// An event that `since` asks about. Its row says where its sendings lie, after all other rows, and how many there are,
/// and then has the answer for the present.
#[derive(Clone, Debug)]
pub struct HeardEvent {
    pub row: usize,
    pub name: String,
    /// How far before the present it may be asked about.
    pub seconds_back: f64,
}

#[derive(Clone, Debug)]
pub struct Data {
    pub rows: Vec<Vec4>,
    pub live: Vec<(usize, Live)>,
    pub events: Vec<HeardEvent>,
    /// Before this time, the live rows are as they are then.
    pub earliest_seconds: f64,
}

impl Default for Data {
    fn default() -> Self {
        static DEFAULTS: LazyLock<Data> = LazyLock::new(|| {
            let rows = vec![Vec4::ZERO; attribute_header(limits::ATTRIBUTES)];
            let mut data = Data { rows, live: Vec::new(), events: Vec::new(), earliest_seconds: 0.0 };
            for row in TABLE.iter().take_while(|row| row.owner != Owner::Node) {
                data.set_range(header(row.prop), [row.default_components().as_vec4(); 2]);
            }
            data
        });
        DEFAULTS.clone()
    }
}

fn start_and_span(range: [Vec4; 2]) -> [Vec4; 2] {
    let [low, high] = range.map(|end| end.min(Vec4::splat(ENDLESS)));
    [low, high - low]
}

impl Data {
    /// Makes a header stand for one key of one range. Its third row serves as that key's entry too.
    pub fn set_range(&mut self, header: usize, range: [Vec4; 2]) {
        self.rows[header..header + 2].copy_from_slice(&start_and_span(range));
        self.rows[header + 2] = vec4((header + 2) as f32, 1.0, header as f32, 1.0);
    }

    /// Appends an entry for each key (its place, then where its choices lie and their count), then the choices.
    pub fn set_curve(&mut self, header: usize, curve: &Curve) {
        self.set_range(header, curve.keys[0].choices[0]);
        if curve.keys.len() == 1 && curve.keys[0].choices.len() == 1 {
            return;
        }
        let entries = self.rows.len();
        let mut ranges = entries + curve.keys.len();
        self.rows[header + 2] =
            vec4(entries as f32, curve.keys.len() as f32, ranges as f32, if curve.is_smooth { SMOOTH } else { 1.0 });
        for key in &curve.keys {
            self.rows.push(vec4(key.at, 0.0, ranges as f32, key.choices.len() as f32));
            ranges += 2 * key.choices.len();
        }
        self.rows.extend(curve.keys.iter().flat_map(|key| &key.choices).flat_map(|range| start_and_span(*range)));
    }

    pub fn set_value(&mut self, header: usize, value: &Value, effect: &Effect) {
        match value {
            Value::Fixed(components) => self.set_range(header, [components.as_vec4(); 2]),
            Value::Interval(low, high) => self.set_range(header, [low.as_vec4(), high.as_vec4()]),
            Value::Curve(curve) => self.set_curve(header, curve),
            Value::Word(index) => self.set_range(header, [Vec4::splat(*index as f32); 2]),
            Value::Name(name) => self.live.extend(effect.node(&name.name).map(|node| (header, Live::Place { node }))),
            Value::Snippet(_)
            | Value::Track(_)
            | Value::Texture(_)
            | Value::Mesh(_)
            | Value::Path(_)
            | Value::Text(_) => {}
        }
    }

    pub fn set_all(&mut self, props: &Props, effect: &Effect) {
        for (prop, setting) in &props.0 {
            self.set_value(header(*prop), &setting.value, effect);
        }
    }

    /// Appends a struct, and gives its first row.
    pub fn push_struct<T: Shared>(&mut self, value: &T) -> usize {
        let first = self.rows.len();
        self.rows.resize(first + T::ROWS as usize, Vec4::ZERO);
        value.write(bytemuck::cast_slice_mut(&mut self.rows[first..]));
        first
    }

    fn push(&mut self, row: Vec4) -> usize {
        self.rows.push(row);
        self.rows.len() - 1
    }

    /// Appends numbers four to a row, and gives the first row.
    pub fn push_numbers(&mut self, numbers: &[f32]) -> usize {
        let first = self.rows.len();
        let row = |four: &[f32]| Vec4::from_array(std::array::from_fn(|index| four.get(index).copied().unwrap_or(0.0)));
        self.rows.extend(numbers.chunks(4).map(row));
        first
    }

    pub fn push_point(&mut self, point: &Point, w: f32, effect: &Effect) -> usize {
        match point {
            Point::Fixed(place) => self.push(place.extend(w)),
            Point::Node(name) => {
                let row = self.push(Vec4::W * w);
                self.live.extend(effect.node(&name.name).map(|node| (row, Live::Place { node })));
                row
            }
        }
    }

    pub fn push_camera(&mut self) -> usize {
        self.live.push((self.rows.len(), Live::Camera));
        self.push(Vec4::ZERO)
    }

    /// Each use has a row of its own, since the name is no part of a shader's structure.
    pub fn push_event(&mut self, name: &str, seconds_back: f64) -> usize {
        self.events.push(HeardEvent { row: self.rows.len(), name: name.into(), seconds_back });
        self.push(Vec4::ZERO)
    }

    pub fn push_earlier_place(&mut self, node: usize) {
        let row = self.push(Vec4::ZERO);
        self.live.push((row, Live::EarlierPlace { node }));
    }

    pub fn push_first_place(&mut self, node: usize) {
        let row = self.push(Vec4::ZERO);
        self.live.push((row, Live::FirstPlace { node }));
    }

    pub fn push_birth_value(&mut self, value: BirthValue) {
        self.live.push((self.rows.len(), Live::Birth(value)));
        self.rows.extend([Vec4::ZERO; 2]);
    }

    pub fn push_collider(&mut self, node: usize, shape: BuiltinShape) -> usize {
        let first = self.push_struct(&ColliderPose::default());
        self.live.push((first, Live::Collider { node, shape }));
        first
    }
}
