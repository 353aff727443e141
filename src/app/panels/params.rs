//! A control for each `param`. Moving one changes its literal in the script's text.

use std::collections::HashMap;
use std::path::PathBuf;

use egui::color_picker::{Alpha, color_edit_button_hsva};
use egui::ecolor::Hsva;
use egui::{DragValue, Rgba, Slider, SliderClamping, Ui};
use glam::Vec4;

use crate::app::look::card;
use crate::app::session::Session;
use crate::color::{to_linear, to_srgb};
use crate::diagnostic::Span;
use crate::edit;
use crate::effect::{Param, ParamValue};

/// What each slider's literal was before it was first moved, by its file and its name.
#[derive(Default)]
pub struct Sliders(HashMap<(PathBuf, String), String>);

fn key(param: &Param) -> (PathBuf, String) {
    (param.name.span.source.path.clone(), param.name.name.clone())
}

impl Sliders {
    pub fn show(&mut self, ui: &mut Ui, params: &[Param], session: &mut Session) {
        if !params.is_empty() {
            ui.add_space(2.0);
        }
        for param in params {
            let literal = param.literal.as_ref().filter(|literal| session.document.can_tweak(literal));
            let mut value = param.value;
            let row = ui.push_id(&param.name.name, |ui| {
                ui.add_enabled_ui(literal.is_some(), |ui| control(ui, param, &mut value))
            });
            row.inner.response.on_disabled_hover_text(match param.literal {
                Some(_) => "Mend the script first",
                None => "Write this value as a plain number, colour or list to change it here",
            });
            if let Some(literal) = literal.filter(|_| value != param.value) {
                self.0.entry(key(param)).or_insert_with(|| literal.text().into());
                session.document.tweak(literal, |old| edit::param(old, value));
            }
        }
    }

    fn moved<'a>(&'a self, params: &'a [Param]) -> impl Iterator<Item = (&'a Span, &'a str)> {
        let first = |param: &'a Param| Some((param.literal.as_ref()?, self.0.get(&key(param))?.as_str()));
        params.iter().filter_map(first).filter(|(literal, first)| literal.text() != *first)
    }

    pub fn have_moved(&self, params: &[Param]) -> bool {
        self.moved(params).next().is_some()
    }

    pub fn reset(&mut self, params: &[Param], session: &mut Session) {
        let written = session.document.replace_all(self.moved(params).collect());
        session.report.check(written);
        params.iter().for_each(|param| _ = self.0.remove(&key(param)));
    }
}

fn control(ui: &mut Ui, param: &Param, value: &mut ParamValue) {
    let name = param.caption();
    let label = |ui: &mut Ui| _ = ui.label(&name);
    ui.spacing_mut().item_spacing.y = 0.0;
    match value {
        ParamValue::Flag(on) => _ = ui.checkbox(on, &name),
        ParamValue::Color(color) => card::ends(ui, label, |ui| picker(ui, &name, color)),
        ParamValue::Vector(vector) => {
            label(ui);
            ui.add_space(3.0);
            ui.columns_const(|columns: &mut [Ui; 3]| {
                for (axis, ui) in columns.iter_mut().enumerate() {
                    let mut component = f64::from(vector[axis]);
                    if ui
                        .add(field(param, &mut component))
                        .accessible_name(format!("{name} {}", ["x", "y", "z"][axis]))
                        .changed()
                    {
                        vector[axis] = component as f32;
                    }
                }
            });
        }
        ParamValue::Number(number) => {
            ui.spacing_mut().interact_size.y = 20.0;
            // egui rounds a value that it is only showing, so nothing counts unless the user moved it.
            let mut moved = *number;
            let mut changed = false;
            card::ends(ui, label, |ui| {
                changed = ui.add(field(param, &mut moved)).accessible_name(format!("{name} value")).changed();
            });
            if let Some((low, high)) = param.range {
                let slider = Slider::new(&mut moved, low..=high).clamping(SliderClamping::Edits);
                changed |= card::slider(ui, &name, slider.step_by(param.step.unwrap_or(0.0))).changed();
            }
            if changed && moved.is_finite() {
                *number = moved;
            }
        }
    }
}

fn field<'a>(param: &Param, value: &'a mut f64) -> DragValue<'a> {
    let speed = param.range.map_or(0.02, |(low, high)| (high - low).abs() / 300.0);
    let unit = param.unit.as_ref().map(|unit| format!(" {unit}")).unwrap_or_default();
    let field = DragValue::new(value).speed(speed).suffix(unit).update_while_editing(false);
    match param.step {
        Some(step) if step.fract() == 0.0 => field.fixed_decimals(0),
        _ => field.custom_formatter(|value, _| edit::number("", value)),
    }
}

pub fn picker(ui: &mut Ui, name: &str, color: &mut Vec4) {
    // A grey has no hue of its own, so the picker's is kept while it still gives this colour.
    let srgb = |hsva: Hsva| Vec4::from((glam::Vec3::from(hsva.to_rgb().map(to_srgb)), hsva.a));
    let kept =
        ui.data(|data| data.get_temp::<Hsva>(ui.scope_id())).filter(|kept| srgb(*kept).abs_diff_eq(*color, 0.004));
    let [r, g, b] = color.truncate().to_array().map(to_linear);
    let mut hsva = kept.unwrap_or(Hsva { a: color.w, ..Rgba::from_rgb(r, g, b).into() });
    let alpha = if color.w < 1.0 { Alpha::OnlyBlend } else { Alpha::Opaque };
    ui.spacing_mut().interact_size = egui::vec2(52.0, 22.0);
    if color_edit_button_hsva(ui, &mut hsva, alpha).accessible_name(name).changed() {
        *color = srgb(hsva);
        ui.data_mut(|data| data.insert_temp(ui.scope_id(), hsva));
    }
}
