//! A script that plays with no editor. The page makes its notes and sliders, from the description that it is given.

use std::time::Duration;

use epaint::{Vec2, pos2, vec2};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::host::{Owner, PageHost};
use super::{Device, thrown};
use crate::compile::Settings;
use crate::diagnostic::Diagnostic;
use crate::effect::notes;
use crate::effect::{Effect, Param, ParamValue, Prop};
use crate::reload::Reloader;
use crate::stage::input::{event_buttons, takes_events};
use crate::stage::{LONGEST_FRAME_SECONDS, Screen, Stage};

/// What the user does. Places and ways are in CSS pixels.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum Action {
    Turn { x: f32, y: f32 },
    Pan { x: f32, y: f32 },
    Zoom { amount: f32 },
    Point { x: f32, y: f32 },
    Click { x: f32, y: f32 },
    Key { name: String },
    Send { name: String },
    Param { name: String, value: Vec<f64> },
    Play { playing: bool },
    Restart,
}

#[wasm_bindgen]
pub struct Viewer {
    owner: Owner,
    page: PageHost,
    canvas: HtmlCanvasElement,
    script: String,
    screen: Screen,
    stage: Stage,
    reloader: Reloader,
    settings: Settings,
    /// Of the last compile.
    diagnostics: Vec<Diagnostic>,
    /// What the page was last told.
    shown_errors: Vec<Diagnostic>,
}

fn reloader(owner: &Owner, page: &PageHost, script: &str, device: &Device, settings: &Settings) -> Reloader {
    let owner = owner.clone();
    let wake = move || owner.wake(0.0);
    Reloader::start_with(page.host.clone(), script.into(), Some(device.gpu.clone()), settings.clone(), wake)
}

#[wasm_bindgen]
impl Viewer {
    #[wasm_bindgen(constructor)]
    pub fn new(device: &Device, owner: Owner, canvas: HtmlCanvasElement, script: String) -> Result<Self, JsError> {
        let (page, settings) = (PageHost::new(owner.clone()), Settings::default());
        Ok(Self {
            screen: device.screen(&canvas).map_err(thrown)?,
            stage: Stage::new(&device.gpu).map_err(thrown)?,
            reloader: reloader(&owner, &page, &script, device, &settings),
            owner,
            page,
            canvas,
            script,
            settings,
            diagnostics: Vec::new(),
            shown_errors: Vec::new(),
        })
    }

    /// Shows why the script crashed the module, in place of running it again.
    pub fn refuse(&self, reason: &str) {
        self.reloader.refuse_next(super::crash_error(reason));
    }

    #[wasm_bindgen(js_name = filesChanged)]
    pub fn files_changed(&self) {
        self.page.files_changed();
    }

    #[wasm_bindgen(js_name = replaceDevice)]
    pub fn replace_device(&mut self, device: &Device) -> Result<(), JsError> {
        self.screen = device.screen(&self.canvas).map_err(thrown)?;
        self.reloader = reloader(&self.owner, &self.page, &self.script, device, &self.settings);
        self.stage.note_lost_device();
        self.stage.replace_gpu(&device.gpu).map_err(thrown)
    }

    /// Takes a list of actions, lets some real time pass, and draws. It gives a `ViewerOutput`.
    pub fn frame(&mut self, size: &[u32], scale: f32, seconds: f64, actions: &str) -> Result<String, JsError> {
        let size = [size[0], size[1]];
        (self.stage.size.0, self.stage.pixels_per_point) = (Vec2::from(size.map(|side| side as f32)) / scale, scale);
        serde_json::from_str::<Vec<Action>>(actions)?.into_iter().for_each(|action| self.act(action));
        self.stage.player.collect();
        let mut description = None;
        while let Some(reload) = self.reloader.take(Duration::ZERO) {
            reload.compiled.diagnostics.iter().for_each(Diagnostic::print);
            self.diagnostics = reload.compiled.diagnostics;
            if let Some(program) = reload.compiled.program {
                description = Some(describe(&program.effect));
                self.stage.swap(program);
            }
        }
        let is_loaded = self.stage.revision > 0;
        if is_loaded {
            self.stage.tick(seconds.min(LONGEST_FRAME_SECONDS));
        }
        let was_unsettled = self.stage.is_unsettled();
        self.stage.draw(self.screen.picture(size, was_unsettled), None);
        self.screen.present_picture();

        let all = [self.diagnostics.clone(), self.stage.player.problems()].concat();
        let errors: Vec<_> = all.into_iter().filter(Diagnostic::is_error).collect();
        let news = (errors != self.shown_errors).then(|| errors.iter().map(|it| it.render(false)).collect::<Vec<_>>());
        self.shown_errors = errors;
        let playing = self.stage.clock.playing;
        if playing && is_loaded || was_unsettled || self.stage.is_unsettled() {
            self.owner.wake(0.0);
        }
        Ok(json!({ "description": description, "errors": news, "playing": playing }).to_string())
    }

    /// Goes on with the picture between two frames. True if there is more to do.
    pub fn work(&mut self) -> bool {
        self.stage.work();
        self.stage.has_work()
    }

    fn act(&mut self, action: Action) {
        let stage = &mut self.stage;
        match action {
            Action::Turn { x, y } => stage.turn(vec2(x, y)),
            Action::Pan { x, y } => stage.pan(vec2(x, y)),
            Action::Zoom { amount } => stage.orbit.zoom_in(amount),
            Action::Point { x, y } => stage.point_at(pos2(x, y)),
            Action::Click { x, y } => stage.click(pos2(x, y)),
            Action::Key { name } => {
                let short = |name: &str| name.trim_start_matches("Arrow").to_lowercase();
                stage.press(|key| short(key) == short(&name));
            }
            Action::Send { name } => stage.send_by_button(&name),
            Action::Param { name, value } => {
                let effect = stage.effect();
                let param = effect.params.iter().find(|param| param.name.name == name);
                if let Some(value) = param.and_then(|param| changed(param.value, &value)) {
                    self.reloader.set_param(&name, value);
                    self.settings.params.insert(name, value);
                }
            }
            Action::Play { playing } => stage.clock.playing = playing,
            Action::Restart => {
                stage.restart();
                stage.orbit = Default::default();
            }
        }
    }
}

/// A value of the same kind.
fn changed(old: ParamValue, numbers: &[f64]) -> Option<ParamValue> {
    match (old, numbers) {
        (ParamValue::Number(_), &[number]) => Some(ParamValue::Number(number)),
        (ParamValue::Flag(_), &[number]) => Some(ParamValue::Flag(number != 0.0)),
        (ParamValue::Vector(_), &[x, y, z]) => Some(ParamValue::Vector(glam::dvec3(x, y, z).as_vec3())),
        (ParamValue::Color(old), &[r, g, b]) => Some(ParamValue::Color(glam::dvec3(r, g, b).as_vec3().extend(old.w))),
        _ => None,
    }
}

fn describe_param(param: &Param) -> Value {
    let (kind, value) = match param.value {
        ParamValue::Number(number) => ("number", json!([number])),
        ParamValue::Flag(flag) => ("flag", json!([u8::from(flag)])),
        ParamValue::Vector(vector) => ("vector", json!(vector.to_array())),
        ParamValue::Color(color) => ("color", json!(color.truncate().to_array())),
    };
    json!({
        "name": param.name.name, "label": param.caption(), "kind": kind, "value": value,
        "range": param.range, "step": param.step, "unit": param.unit,
    })
}

fn describe(effect: &Effect) -> Value {
    let note = |paragraph: &notes::Paragraph| {
        let run = |(text, style): &(String, notes::Style)| {
            let tags = [
                ("code", style.is_code),
                ("strong", style.is_strong || paragraph.is_heading),
                ("em", style.is_slanted),
            ];
            json!({ "text": text, "tags": tags.iter().filter(|(_, is_on)| *is_on).map(|(tag, _)| tag).collect::<Vec<_>>() })
        };
        json!({ "marker": paragraph.marker, "isTask": paragraph.is_task(), "runs": paragraph.runs.iter().map(run).collect::<Vec<_>>() })
    };
    json!({
        "title": effect.scene.text(Prop::Title),
        "notes": notes::notes(effect).iter().map(note).collect::<Vec<_>>(),
        "params": effect.params.iter().map(describe_param).collect::<Vec<_>>(),
        "events": if takes_events(effect) { event_buttons(effect) } else { Vec::new() },
    })
}
