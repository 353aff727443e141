//! Shares the window out among the panels, and leaves the rest to the scene. Dividers move by pointer or by arrow keys.

use std::collections::BTreeMap;

use egui::accesskit::Role;
use egui::{Align, CursorIcon, EventFilter, Id, Key, Layout, Rect, Sense, Ui, UiBuilder, Vec2, WidgetInfo, vec2};

use crate::app::look::focus;
use crate::app::look::theme::palette;

const PADDING: Vec2 = vec2(12.0, 8.0);
const LEAST_SCENE: Vec2 = vec2(300.0, 170.0);
const LEAST_PANEL: Vec2 = vec2(270.0, 130.0);
/// From this width the code, the scene and the notes stand side by side.
const THREE_COLUMNS: f32 = 1_150.0;
const KEY_STEP: f32 = 24.0;

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

/// Something for each place of the dock.
#[derive(Clone, Copy, Default)]
pub struct Places<T> {
    /// The code or the browser.
    pub main: T,
    pub notes: T,
    pub tool: T,
}

pub struct Dock<'a> {
    pub sizes: &'a mut BTreeMap<String, f32>,
    /// Whether left and right change places.
    pub is_mirrored: bool,
    /// Each divider's name and line, with the way in which its size grows.
    pub dividers: Vec<(String, Rect, Vec2)>,
}

impl Dock<'_> {
    /// Takes a part off a rectangle, and leaves at least `least_rest` if the room allows.
    fn cut(&mut self, rest: &mut Rect, edge: Edge, name: &str, usual: f32, least_rest: Vec2) -> Rect {
        let edge = match edge {
            Edge::Left if self.is_mirrored => Edge::Right,
            Edge::Right if self.is_mirrored => Edge::Left,
            other => other,
        };
        let axis = usize::from(matches!(edge, Edge::Top | Edge::Bottom));
        let name = format!("{} of the {name}", ["Width", "Height"][axis]);
        let (room, is_first) = (rest.size()[axis], matches!(edge, Edge::Left | Edge::Top));
        let (least, most) = (LEAST_PANEL[axis], room - least_rest[axis]);
        let wanted = self.sizes.get(&name).copied().unwrap_or(usual);
        let size = if least <= most { wanted.clamp(least, most) } else { room * least / (least + least_rest[axis]) };
        let at = (if is_first { rest.min[axis] + size } else { rest.max[axis] - size }).round();
        let (mut low, mut high, mut line, mut way) = (*rest, *rest, *rest, Vec2::ZERO);
        (low.max[axis], high.min[axis], line.min[axis], line.max[axis]) = (at, at, at, at);
        way[axis] = if is_first { size } else { -size };
        self.dividers.push((name, line, way));
        *rest = if is_first { high } else { low };
        if is_first { low } else { high }
    }

    /// Gives each open panel its place, and what is left. The browser is the wider of the main panels.
    pub fn arrange(&mut self, room: Rect, open: Places<bool>, is_browsing: bool) -> (Places<Option<Rect>>, Rect) {
        let (mut scene, mut places) = (room, Places::<Option<Rect>>::default());
        let (name, share) = if is_browsing { ("browser", 0.68) } else { ("code", 0.44) };
        let (has_side, is_upright) =
            (open.notes || open.tool, room.width() < room.height() * 0.9 || room.width() < 570.0);
        let mut side = None;
        if is_upright && (open.main || has_side) {
            let mut rest = self.cut(
                &mut scene,
                Edge::Bottom,
                "panels",
                room.height() * if open.main { 0.62 } else { 0.42 },
                LEAST_SCENE,
            );
            if open.main && has_side {
                let edge = if room.width() >= 680.0 { Edge::Right } else { Edge::Bottom };
                side = Some(self.cut(&mut rest, edge, "notes and tools", 290.0, LEAST_PANEL));
            }
            (places.main, side) = if open.main { (Some(rest), side) } else { (None, Some(rest)) };
        } else if open.main && (is_browsing || room.width() < THREE_COLUMNS) {
            let mut main =
                self.cut(&mut scene, Edge::Left, name, (room.width() * share).clamp(380.0, 1_260.0), LEAST_SCENE);
            places.tool =
                open.tool.then(|| self.cut(&mut main, Edge::Bottom, "tool", room.height() / 2.0, LEAST_PANEL));
            places.notes =
                open.notes.then(|| self.cut(&mut scene, Edge::Bottom, "notes", room.height() * 0.42, LEAST_SCENE));
            places.main = Some(main);
        } else {
            let for_main = vec2(if open.main { LEAST_PANEL.x } else { 0.0 }, 0.0);
            let (column, usual) = if open.tool { ("tools", 370.0) } else { ("notes", 310.0) };
            side = has_side.then(|| self.cut(&mut scene, Edge::Right, column, usual, LEAST_SCENE + for_main));
            places.main = open.main.then(|| {
                self.cut(&mut scene, Edge::Left, name, (room.width() * 0.38).clamp(380.0, 720.0), LEAST_SCENE)
            });
        }
        if let Some(mut side) = side {
            if open.notes && open.tool {
                let (edge, usual) = if side.width() >= 600.0 {
                    (Edge::Left, side.width() / 2.0)
                } else {
                    (Edge::Top, side.height() * 0.38)
                };
                places.notes = Some(self.cut(&mut side, edge, "notes beside a tool", usual, LEAST_PANEL));
            }
            *(if open.tool { &mut places.tool } else { &mut places.notes }) = Some(side);
        }
        (places, scene)
    }

    /// Call it after the panels, so that the dividers lie on top and come last in the order of Tab.
    pub fn show_dividers(self, ui: &Ui) {
        for (name, line, way) in self.dividers {
            let (axis, size) = (usize::from(way.y != 0.0), way.length());
            let response = ui.interact(line.expand2(way.normalized().abs() * 3.0), Id::unique(&name), Sense::drag());
            response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, &name));
            let mut moved = response.drag_delta()[axis];
            if response.has_focus() {
                let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
                ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
                let keys = [[Key::ArrowLeft, Key::ArrowRight], [Key::ArrowUp, Key::ArrowDown]][axis];
                let [back, on] = keys.map(|key| ui.input(|input| input.num_presses(key)) as f32);
                moved += (on - back) * KEY_STEP;
            }
            if moved != 0.0 {
                self.sizes.insert(name, size + moved * way[axis].signum());
                ui.ctx().request_repaint();
            }
            let is_hot = response.hovered() || response.dragged();
            let stroke = if is_hot { (2.0, palette(ui).accent) } else { (1.0, palette(ui).edge) };
            ui.painter().line_segment([line.min, line.max], stroke);
            response.on_hover_and_drag_cursor([CursorIcon::ResizeHorizontal, CursorIcon::ResizeVertical][axis]);
        }
    }
}

pub fn id_of(panel: &str) -> Id {
    Id::unique(("panel", panel))
}

fn filled(ui: &mut Ui, name: &str, rect: Rect, padding: Vec2, layout: Layout) -> Ui {
    ui.painter().rect_filled(rect, 0, palette(ui).panel);
    let mut inside = ui.new_child(UiBuilder::new().id_salt(name).max_rect(rect.shrink2(padding)).layout(layout));
    inside.set_clip_rect(rect);
    inside
}

pub fn panel<R>(ui: &mut Ui, name: &str, rect: Rect, content: impl FnOnce(&mut Ui) -> R) -> R {
    focus::region(ui, id_of(name), rect, &format!("{name} panel"));
    content(&mut filled(ui, name, rect, PADDING, Layout::top_down(Align::Min)))
}

/// A panel of one row.
pub fn bar(ui: &mut Ui, name: &str, rect: Rect, content: impl FnOnce(&mut Ui)) {
    let mut inside = filled(ui, name, rect, vec2(8.0, 4.0), Layout::left_to_right(Align::Center));
    (inside.spacing_mut().item_spacing.x, inside.spacing_mut().interact_size.y) = (4.0, 28.0);
    content(&mut inside);
}
