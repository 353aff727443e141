//! The whole window on a canvas.

use std::path::PathBuf;

use egui::{CursorIcon, OutputCommand, Rect, Vec2, ViewportCommand, ViewportId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use super::host::{Owner, PageHost};
use super::input::{Input, PageEvent};
use super::{Device, crash_error, thrown};
use crate::app::App;
use crate::app::page::{EarlierWork, Page, Request};
use crate::app::painter::Painter;
use crate::app::projector::Projector;
use crate::app::session::file_name;
use crate::diagnostic::Diagnostic;
use crate::files::embedded;
use crate::limits;
use crate::share::{self, WebPlayer};
use crate::stage::Screen;

/// What the page keeps of the user's work, besides its files.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    script: PathBuf,
    drafts: Vec<Draft>,
}

/// A file's unsaved text, and what it held when the changes began.
#[derive(PartialEq, Serialize, Deserialize)]
struct Draft {
    path: PathBuf,
    base: String,
    text: String,
    typed: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Opening {
    progress: Progress,
    user_agent: String,
    can_watch: bool,
    shows_code: bool,
    /// Whether the address names nothing, and there is no work to go on with.
    is_blank: bool,
}

#[wasm_bindgen]
pub struct Editor {
    app: App,
    context: egui::Context,
    owner: Owner,
    page: PageHost,
    canvas: HtmlCanvasElement,
    screen: Screen,
    painter: Painter,
    projector: Option<(Projector, HtmlCanvasElement)>,
    input: Input,
    caret: egui::Pos2,
    /// What the page was last told.
    progress: Progress,
}

#[wasm_bindgen]
impl Editor {
    /// `opening` is an `Opening`.
    #[wasm_bindgen(constructor)]
    pub fn new(device: &Device, owner: Owner, canvas: HtmlCanvasElement, opening: &str) -> Result<Self, JsError> {
        let Opening { progress, user_agent, can_watch, shows_code, is_blank } = serde_json::from_str(opening)?;
        let (context, page, for_repaints) = (egui::Context::default(), PageHost::new(owner.clone()), owner.clone());
        context.set_os(egui::os::OperatingSystem::from_user_agent(&user_agent));
        // Those keys zoom the whole page.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.set_request_repaint_callback(move |wish| for_repaints.wake(wish.delay.as_secs_f64() * 1e3));
        let mut app = App::on(&page.host, &context, &device.gpu, Some(progress.script.clone())).map_err(thrown)?;
        app.session.page = Some(Page { can_watch, ..Page::default() });
        for draft in &progress.drafts {
            app.session.document.restore(&draft.path, draft.base.clone(), draft.text.clone(), draft.typed);
        }
        if shows_code {
            app.show_code();
        } else {
            if is_blank {
                app.note_no_script_was_given();
            }
            app.remember(std::sync::Arc::new(super::host::LocalStorage));
        }
        let (screen, painter) = (device.screen(&canvas).map_err(thrown)?, Painter::new(&device.gpu));
        let (input, caret) = Default::default();
        let mut editor =
            Self { app, context, owner, page, canvas, screen, painter, projector: None, input, caret, progress };
        editor.files_changed();
        Ok(editor)
    }

    /// Shows why the script crashed the module, in place of running it again.
    pub fn refuse(&self, reason: &str) {
        self.app.session.document.refuse_next(crash_error(reason));
    }

    #[wasm_bindgen(js_name = filesChanged)]
    pub fn files_changed(&mut self) {
        self.page.files_changed();
        let paths = self.owner.paths().into_iter().map(PathBuf::from).collect();
        self.with_page(|page| page.files = paths);
    }

    /// `list` has an id, a name and a date for each.
    #[wasm_bindgen(js_name = listEarlierWork)]
    pub fn list_earlier_work(&mut self, list: &str) -> Result<(), JsError> {
        let list: Vec<(String, String, String)> = serde_json::from_str(list)?;
        let earlier = list.into_iter().map(|(id, name, date)| EarlierWork { id, name, date }).collect();
        self.with_page(|page| page.earlier = earlier);
        Ok(())
    }

    fn with_page(&mut self, change: impl FnOnce(&mut Page)) {
        self.app.session.page.as_mut().map(change);
        self.context.request_repaint();
    }

    /// Shows a notice.
    pub fn tell(&mut self, text: String, has_failed: bool) {
        self.app.session.report.conclude(if has_failed { Err(Diagnostic::error(text)) } else { Ok(text) });
        self.context.request_repaint();
    }

    #[wasm_bindgen(js_name = leftFullScreen)]
    pub fn left_full_screen(&mut self) {
        self.app.note_left_full_screen();
    }

    /// Downloads the open script as a page, with these parts of the site in it.
    #[wasm_bindgen(js_name = savePage)]
    pub fn save_page(&mut self, element: &[u8], bindings: &[u8], module: &[u8]) {
        let session = &mut self.app.session;
        let name = format!("{}.html", embedded::name(session.document.path()));
        let html =
            share::page(&session.document.bundle(), &session.stage.effect(), &WebPlayer { element, bindings, module });
        session
            .report
            .conclude(html.map(|html| self.owner.download(&name, &html)).map(|()| format!("downloaded `{name}`")));
        self.context.request_repaint();
    }

    #[wasm_bindgen(js_name = replaceDevice)]
    pub fn replace_device(&mut self, device: &Device) -> Result<(), JsError> {
        self.screen = device.screen(&self.canvas).map_err(thrown)?;
        if let Some((_, canvas)) = self.projector.take() {
            self.project(device, Some(canvas));
        }
        self.painter = Painter::in_place_of_lost(&device.gpu, &self.context);
        self.app.replace_gpu(&device.gpu).map_err(thrown)
    }

    /// Gives it the canvas of the projector's window, or tells that there is none.
    pub fn project(&mut self, device: &Device, canvas: Option<HtmlCanvasElement>) {
        self.projector = canvas.and_then(|canvas| Some((Projector::new(device.screen(&canvas).ok()?), canvas)));
        if self.projector.is_none() {
            self.app.close_projector();
        }
        self.context.request_repaint();
    }

    /// Stands in for the frames while nobody can see the canvas.
    pub fn rest(&mut self) {
        self.app.rest();
    }

    /// Takes a list of `PageEvent`s at a real time, and draws. It gives an `EditorOutput`.
    pub fn frame(&mut self, size: &[u32], scale: f32, time: f64, events: &str) -> Result<String, JsError> {
        let size = [size[0], size[1]];
        let events: Vec<PageEvent> = serde_json::from_str(events)?;
        let points = Vec2::from(size.map(|side| side as f32)) / scale / self.context.zoom_factor();
        let mut input = egui::RawInput {
            events: events.into_iter().filter_map(|event| self.input.translate(event, &self.context)).collect(),
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, points)),
            max_texture_side: Some(self.screen.gpu.device().limits().max_texture_dimension_2d as usize),
            time: Some(time),
            focused: self.input.is_focused,
            ..Default::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui));
        self.app.draw_on(&mut self.screen, &mut self.painter);
        let panels = self.painter.prepare(&self.context, &mut output);
        self.screen.present(size, |encoder, target| self.painter.paint(encoder, &panels, target));
        let is_projecting = self.app.session.projector.is_open;
        self.projector.take_if(|_| !is_projecting);
        if let Some((projector, canvas)) = &mut self.projector {
            let size =
                [canvas.client_width(), canvas.client_height()].map(|side| (side as f32 * scale).max(1.0) as u32);
            projector.frame(&mut self.app, self.screen.last_picture(), size);
        }

        let platform = output.platform_output;
        let asked = self.app.session.page.as_mut().map(|page| std::mem::take(&mut page.requests));
        let mut requests: Vec<Value> = asked.into_iter().flatten().filter_map(|it| self.pass_on(it)).collect();
        for command in platform.commands {
            if let OutputCommand::CopyText(text) = command {
                requests.push(json!({ "type": "copy", "text": text }));
            }
        }
        for command in output.viewport_output.into_values().flat_map(|viewport| viewport.commands) {
            if let ViewportCommand::Fullscreen(on) = command {
                requests.push(json!({ "type": "fullScreen", "on": on }));
            }
        }
        // A field that has the keyboard tells of its cursor only in the frames in which it is painted.
        self.caret =
            platform.ime.as_ref().map_or(self.caret, |ime| ime.cursor_rect.left_top() * self.context.zoom_factor());
        let interrupts = platform.ime.is_some_and(|ime| ime.should_interrupt_composition);
        let caret = json!({ "x": self.caret.x, "y": self.caret.y, "interrupts": interrupts });
        let caret = self.context.text_edit_focused().then_some(caret);
        let progress = self.note_progress().then_some(&self.progress);
        let cursor = cursor_name(platform.cursor_icon);
        Ok(json!({ "cursor": cursor, "caret": caret, "requests": requests, "progress": progress, "isProjecting": is_projecting }).to_string())
    }

    /// Goes on with the picture between two frames. True if there is more to do.
    pub fn work(&mut self) -> bool {
        self.app.work()
    }

    /// Gives whether it has changed.
    fn note_progress(&mut self) -> bool {
        let document = &self.app.session.document;
        let draft = |(path, base, text): (&PathBuf, &str, &str)| {
            let typed = document.unsaved().any(|unsaved| unsaved == path);
            Draft { path: path.clone(), base: base.into(), text: text.into(), typed }
        };
        let now = Progress { script: document.path().to_owned(), drafts: document.changes().map(draft).collect() };
        std::mem::replace(&mut self.progress, now) != self.progress
    }

    /// Gives what is left of a request for the page to do.
    fn pass_on(&mut self, request: Request) -> Option<Value> {
        let session = &mut self.app.session;
        self.context.request_repaint();
        match request {
            Request::Link => {
                let encoded = session.document.bundle().encode_for_link();
                let bundle = session.report.check(encoded);
                if bundle.is_none() {
                    self.app.show_files();
                }
                Some(json!({ "type": "copyLink", "bundle": bundle? }))
            }
            Request::Download(path) => {
                let bytes = session.document.as_files().bytes(&path, limits::ASSET_BYTES);
                self.owner.download(&file_name(&path), &session.report.check(bytes)?);
                None
            }
            Request::SavePage => Some(json!({ "type": "savePage" })),
            Request::PickFiles => Some(json!({ "type": "pick", "folder": false })),
            Request::PickFolder => Some(json!({ "type": "pick", "folder": true })),
            Request::OpenWork(id) => Some(json!({ "type": "openWork", "id": id })),
            Request::DeleteWork(id) => Some(json!({ "type": "deleteWork", "id": id })),
        }
    }
}

/// As CSS has it.
fn cursor_name(icon: CursorIcon) -> &'static str {
    match icon {
        CursorIcon::Text => "text",
        CursorIcon::PointingHand => "pointer",
        CursorIcon::Grab => "grab",
        CursorIcon::Grabbing => "grabbing",
        CursorIcon::Crosshair => "crosshair",
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeEast | CursorIcon::ResizeWest => "ew-resize",
        CursorIcon::ResizeVertical => "ns-resize",
        _ => "default",
    }
}

/// The path of a built-in script, by its name or a lesson's number. The first of the gallery has an empty name too.
#[wasm_bindgen(js_name = findBuiltIn)]
pub fn find_built_in(name: &str) -> Option<String> {
    let found = match name {
        "" => embedded::gallery().into_iter().next(),
        _ => embedded::find(name).or_else(|| embedded::find(&format!("0{name}"))),
    };
    found.map(|path| path.display().to_string())
}
