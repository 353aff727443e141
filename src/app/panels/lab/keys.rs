//! The keys of any curve or gradient, to drag, add and remove, and a curve that is sketched freehand.

use egui::emath::RectTransform;
use egui::{Mesh, Pos2, Rect, Ui, pos2};
use glam::Vec4;

use super::handle::{board, handle, is_plain_list, rounded, text_of};
use super::shape::ShapeText;
use crate::app::look::card;
use crate::app::look::theme::{palette, tint};
use crate::app::panels::params::picker;
use crate::app::session::Session;
use crate::edit;
use crate::effect::{Curve, Effect, Form, Key, ParamValue, Prop, Setting, Shape, Value};

/// A sketch is fitted to within this fraction of the board's height, with at most so many keys.
const FIT: f32 = 0.03;
const MOST_FITTED: usize = 9;
/// A key keeps its `p` until it is dragged so many points sideways.
const STICKY: f32 = 3.5;
const MOST_DRAGGED: usize = 64;

struct Subject {
    name: String,
    is_gradient: bool,
    /// None for a ribbon's shape that is no list yet.
    curve: Option<Curve>,
    text: ShapeText,
}

#[derive(Default)]
pub struct Keys {
    chosen: String,
    selected: usize,
    /// While the pointer is down: the curve as it was last written, and the values at the board's bottom and top.
    held: Option<(Option<Curve>, [f32; 2])>,
    sketch: Vec<Pos2>,
}

fn subjects(effect: &Effect) -> Vec<Subject> {
    let mut all: Vec<Subject> = Vec::new();
    for (emitter, output) in effect.emitters.iter().flat_map(|it| it.outputs.iter().map(move |output| (it, output))) {
        let list = |setting: &Setting| match &setting.value {
            Value::Curve(curve) if (2..=MOST_DRAGGED).contains(&curve.keys.len()) && is_plain_list(&setting.span) => {
                Some(curve.clone())
            }
            _ => None,
        };
        let mut add = |prop: Prop, curve, text| {
            let mut name = format!("{}: {}", emitter.name.name, prop.row().name);
            while all.iter().any(|known| known.name == name) {
                name.push('′');
            }
            all.push(Subject { name, is_gradient: prop.row().form == Form::OverLife(Shape::Color), curve, text });
        };
        if output.kind.is_ribbon() {
            add(Prop::RibbonShape, output.props.0.get(&Prop::RibbonShape).and_then(list), ShapeText::of(output));
        }
        for (prop, setting) in output.props.0.iter().filter(|(prop, _)| **prop != Prop::RibbonShape) {
            if let (Form::OverLife(Shape::Number | Shape::Color), Some(curve)) = (prop.row().form, list(setting)) {
                add(*prop, Some(curve), ShapeText::Argument(setting.span.clone()));
            }
        }
    }
    all
}

fn key(at: f32, value: Vec4) -> Key {
    Key { at: rounded(at.clamp(0.0, 1.0), 1.0) as f32, choices: vec![[value; 2]] }
}

/// As a plain list while its keys are evenly spaced.
fn literal(curve: &Curve, is_gradient: bool) -> String {
    let is_even = |(number, key): (usize, &Key)| (key.at - number as f32 / (curve.keys.len() - 1) as f32).abs() < 1e-4;
    let is_placed = curve.placed || !curve.keys.iter().enumerate().all(is_even);
    let item = |(key, value): (&Key, Vec4)| {
        let value = if is_gradient { edit::param("\"", ParamValue::Color(value)) } else { text_of(value.x) };
        if is_placed { format!("[{}, {value}]", text_of(key.at)) } else { value }
    };
    let list = format!("[{}]", curve.keys.iter().zip(curve.means()).map(item).collect::<Vec<_>>().join(", "));
    let list = if is_placed { format!("keys({list})") } else { list };
    if curve.is_smooth { format!("smooth({list})") } else { list }
}

/// A few smooth keys near a line of `p` and values: each is added where those so far are farthest off.
fn fitted(mut line: Vec<Pos2>, height: f32) -> Curve {
    line.sort_by(|a, b| a.x.total_cmp(&b.x));
    let on_line = |point: &Pos2| key(point.x, Vec4::X * rounded(point.y, height) as f32);
    let mut curve =
        Curve { keys: [line[0], line[line.len() - 1]].iter().map(on_line).collect(), placed: true, is_smooth: true };
    while curve.keys.len() < MOST_FITTED {
        let miss = |point: &&Pos2| (curve.at(point.x).x - point.y).abs();
        let is_free = |point: &&Pos2| curve.keys.iter().all(|key| (key.at - point.x).abs() > 0.02);
        let worst = line.iter().filter(is_free).max_by(|a, b| miss(a).total_cmp(&miss(b)));
        let Some(worst) = worst.filter(|worst| miss(worst) > FIT * height).map(on_line) else { break };
        curve.keys.insert(curve.keys.partition_point(|key| key.at < worst.at), worst);
    }
    curve
}

fn paint(ui: &Ui, curve: &Curve, is_gradient: bool, to_screen: RectTransform) {
    let samples = (0..=96u8).map(|step| f32::from(step) / 96.0).map(|p| (p, curve.at(p)));
    if !is_gradient {
        ui.painter().line(samples.map(|(p, value)| to_screen * pos2(p, value.x)).collect(), (2.0, palette(ui).accent));
        return;
    }
    let (mut mesh, rect) = (Mesh::default(), to_screen.to());
    for (number, (p, color)) in (0u32..).zip(samples) {
        [0.0, 1.0].into_iter().for_each(|down| mesh.colored_vertex(rect.lerp_inside([p, down]), tint(color)));
        mesh.indices.extend([0, 1, 2, 1, 3, 2].map(|corner| 2 * number + corner).into_iter().filter(|_| number < 96));
    }
    ui.painter().add(mesh);
}

impl Keys {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let subjects = subjects(&session.stage.effect());
        let Some(subject) = subjects.iter().find(|subject| subject.name == self.chosen).or(subjects.first()) else {
            return;
        };
        card::section(ui, "Keys");
        let choices = egui::ComboBox::from_id_salt("keys")
            .width(ui.available_width() - 8.0)
            .truncate()
            .selected_text(&subject.name);
        let names = |ui: &mut Ui| {
            subjects.iter().for_each(|it| _ = ui.selectable_value(&mut self.chosen, it.name.clone(), &it.name))
        };
        choices.show_ui(ui, names).response.accessible_name("Curve");

        self.held.take_if(|_| ui.input(|input| !input.pointer.any_down() && !input.pointer.any_released()));
        let [low, high] = subject.curve.as_ref().map_or([0.0, 0.8], |curve| curve.extent().map(|end| end.x));
        let fresh = (subject.curve.clone(), [low.min(0.0) * 1.25, if high > 0.0 { high * 1.25 } else { 1.0 }]);
        let (before, range) = self.held.take().unwrap_or(fresh);
        let mut curve = before.clone();
        self.edit(ui, &mut curve, subject.is_gradient, range);
        if let Some(curve) = curve.as_ref().filter(|_| curve != before) {
            subject.text.write(&literal(curve, subject.is_gradient), session);
        }
        self.held = ui.input(|input| input.pointer.any_down()).then_some((curve, range));
    }

    fn edit(&mut self, ui: &mut Ui, shown: &mut Option<Curve>, is_gradient: bool, [low, high]: [f32; 2]) {
        let (rect, response) = board(ui, "Keys", if is_gradient { 56.0 } else { 130.0 });
        let to_screen = RectTransform::from_to(Rect::from_min_max(pos2(0.0, high), pos2(1.0, low)), rect);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() && !is_gradient) {
            let start = ui.input(|input| input.pointer.press_origin()).filter(|_| self.sketch.is_empty());
            self.sketch.extend(start.into_iter().chain([pointer]).map(|point| rect.clamp(point)));
            ui.painter().line(self.sketch.clone(), (2.0, palette(ui).series[0]));
        } else if let line = std::mem::take(&mut self.sketch)
            && Rect::from_points(&line).width() > 20.0
        {
            *shown = Some(fitted(line.into_iter().map(|point| to_screen.inverse() * point).collect(), high - low));
        }
        let Some(curve) = shown else {
            return card::remark(ui, "Draw a profile here. It replaces the shape, as a few smooth keys.");
        };
        paint(ui, curve, is_gradient, to_screen);

        let (means, mut removed) = (curve.means(), None);
        for (number, mut value) in means.iter().copied().enumerate() {
            let own = to_screen * pos2(curve.keys[number].at, if is_gradient { low.midpoint(high) } else { value.x });
            let fill = if is_gradient { tint(value.with_w(1.0)) } else { palette(ui).accent };
            let handled = handle(ui, response.id.with(number), &format!("Key {}", number + 1), own, fill);
            self.selected = if handled.response.has_focus() { number } else { self.selected };
            removed = removed.or(handled.is_removed.then_some(number));
            let Some(place) = handled.moved_to else { continue };
            let wanted = to_screen.inverse() * pos2(place.x, place.y.min(rect.bottom()));
            if !is_gradient && (place.y - own.y).abs() > 0.5 {
                value.x = rounded(wanted.y, high - low) as f32;
            }
            let limit = |other: usize, end| curve.keys.get(other).map_or(end, |key| key.at);
            let slid = key(wanted.x, value).at.clamp(limit(number.wrapping_sub(1), 0.0), limit(number + 1, 1.0));
            let at = if (place.x - own.x).abs() < STICKY { curve.keys[number].at } else { slid };
            curve.keys[number] = Key { at, ..key(0.0, value) };
        }

        let mut added = response
            .interact_pointer_pos()
            .filter(|_| response.double_clicked())
            .map(|it| (to_screen.inverse() * it).x);
        self.selected = self.selected.min(means.len() - 1);
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut curve.is_smooth, "Smooth");
            let widest = curve.keys.array_windows().max_by(|[a, b], [c, d]| (b.at - a.at).total_cmp(&(d.at - c.at)));
            added = added.or(widest.map(|[a, b]| a.at.midpoint(b.at)).filter(|_| ui.button("Add a key").clicked()));
            if is_gradient {
                let mut color = means[self.selected];
                picker(ui, "Colour of the key", &mut color);
                curve.keys[self.selected].choices = vec![[color; 2]];
            }
        });
        if let Some(p) = added.filter(|_| means.len() < MOST_DRAGGED) {
            let new = key(p, curve.at(p).map(|component| rounded(component, high - low) as f32));
            curve.keys.insert(curve.keys.partition_point(|key| key.at < new.at), new);
        } else if let Some(number) = removed.filter(|_| means.len() > 2) {
            curve.keys.remove(number);
        }
        card::remark(
            ui,
            if is_gradient {
                "Double-click adds a key, and Delete removes one."
            } else {
                "Double-click adds a key, and Delete removes one. Draw to start anew."
            },
        );
    }
}
