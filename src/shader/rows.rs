//! Which rows of four words a particle's record, a volley and a sprite have. A place of 0 means that a row is absent.

use super::abi::BANK_ROWS;
use super::template::{Recipe, switches};
use crate::effect::{Effect, Emitter, Form, Output, OutputKind, Prop, Trigger, UvMode, Value};

/// The rows of an event, before the attributes that it carries.
pub const EVENT_ROWS: u32 = 4;

/// Hands out rows one after another.
struct Rows(u32);

impl Rows {
    fn take(&mut self, count: u32, wanted: bool) -> u32 {
        if !wanted {
            return 0;
        }
        self.0 += count;
        self.0 - count
    }
}

/// Every record starts with position and id, velocity and life, and the previous position and its count of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RecordLayout {
    /// Age, the time of death, and marks.
    pub state: u32,
    /// Colour and opacity, angles and size, and spin.
    pub style: u32,
    pub contact: u32,
    /// The pose, the time and the event of its birth.
    pub origin: u32,
    pub attributes: u32,
    pub rows: u32,
    pub event_rows: u32,
    /// Whether the records need a second binding.
    pub banked: bool,
}

impl RecordLayout {
    pub fn new(effect: &Effect, emitter: &Emitter, carried: usize) -> Self {
        let stepped = effect.is_stepped(emitter);
        let raises = |wanted: fn(&Trigger) -> bool| emitter.raises.iter().any(|raise| wanted(&raise.trigger));
        let own_state = emitter.update.is_some()
            || emitter.props.has_any(&[Prop::Aging, Prop::Reap])
            || raises(|trigger| matches!(trigger, Trigger::Condition(_)));
        let props = std::iter::once(&emitter.props).chain(emitter.outputs.iter().map(|output| &output.props));
        // A birth snippet may run again later, and needs the time of birth to be the same to the bit.
        let birth_snippets = props.flat_map(|props| &props.0).any(|(prop, setting)| {
            let once = [Prop::Position, Prop::Velocity].contains(prop) && emitter.integrated_because().is_some();
            matches!((prop.row().form, &setting.value), (Form::Birth(_), Value::Snippet(_))) && !once
        });
        let caused = !emitter.spawn_on.is_empty() || !emitter.start_on.is_empty();
        let event_rows = EVENT_ROWS + carried as u32;
        let mut rows = Rows(3);
        let state = rows.take(1, own_state);
        let style = rows.take(3, emitter.update.is_some());
        let contact = rows.take(1, raises(|trigger| matches!(trigger, Trigger::Collision)));
        let origin = rows.take(2 + event_rows, caused || emitter.has_source() || (birth_snippets && stepped));
        let attributes = rows.take(emitter.attributes.len() as u32, true);
        let banked = stepped && emitter.foreseen_particles() * u64::from(rows.0) > u64::from(BANK_ROWS) * 9 / 10;
        Self { state, style, contact, origin, attributes, rows: rows.0, event_rows, banked }
    }

    pub fn has_origin(&self) -> bool {
        self.origin > 0
    }

    /// Two rows of timing, then the poses of the first and the last birth and the event.
    pub fn volley_rows(&self) -> u32 {
        2 + if self.has_origin() { 4 + self.event_rows } else { 0 }
    }

    pub fn inbox_rows(&self) -> u32 {
        1 + self.event_rows
    }

    pub fn declare(&self, recipe: &mut Recipe) {
        switches!(
            recipe,
            ROW_STATE = self.state,
            ROW_STYLE = self.style,
            ROW_CONTACT = self.contact,
            ROW_ORIGIN = self.origin,
            ROW_ATTRIBUTES = self.attributes,
            RECORD_ROWS = self.rows,
            HAS_ORIGIN = self.has_origin(),
            EVENT_ROWS = self.event_rows,
            VOLLEY_ROWS = self.volley_rows(),
            INBOX_ROWS = self.inbox_rows(),
            BANKED = self.banked,
        );
    }
}

/// Every sprite starts with its centre, and its x and y axes with its tint.
#[derive(Clone, Copy, Debug)]
pub struct SpriteLayout {
    pub z: u32,
    pub uv: u32,
    /// What `shade` and `displace` see of the particle.
    pub own: u32,
    pub rows: u32,
}

impl SpriteLayout {
    pub fn new(emitter: &Emitter, output: &Output) -> Self {
        let props = &output.props;
        let deep = match output.kind {
            OutputKind::Quad | OutputKind::Point | OutputKind::Line => false,
            OutputKind::Ribbon | OutputKind::Strip => {
                emitter.is_swept() || props.has_any(&[Prop::Lit, Prop::Shade, Prop::CastShadows])
            }
            _ => true,
        };
        let mut rows = Rows(3);
        let z = rows.take(1, deep);
        let uv = rows.take(1, output.uv_mode() == UvMode::ScaleBias);
        let own = rows.take(2 + emitter.attributes.len() as u32, props.has_any(&[Prop::Shade, Prop::Displace]));
        Self { z, uv, own, rows: rows.0 }
    }

    pub fn declare(&self, recipe: &mut Recipe) {
        switches!(recipe, ROW_Z = self.z, ROW_UV = self.uv, ROW_SELF = self.own, SPRITE_ROWS = self.rows);
    }
}
