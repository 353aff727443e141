//! Points to drag: those of a spline in the scene, and those of a tube's cross-section in the lab.

use egui::emath::RectTransform;
use egui::{Id, Pos2, Rect, Ui, UiBuilder, Vec2, pos2};
use glam::{DVec3, Vec3};

use super::handle::{board, handle, is_plain_list, rounded, text_of};
use crate::app::look::card;
use crate::app::look::theme::{DARK, palette};
use crate::app::session::Session;
use crate::effect::{Output, ParamValue, Prop, Setting, Value};
use crate::{edit, limits};

/// A loop in a script may make thousands.
const MOST_HANDLES: usize = 400;

/// A point moves in the plane through it that faces the camera.
pub fn splines(ui: &mut Ui, session: &mut Session) {
    let Session { stage, document, .. } = session;
    let (effect, scene) = (stage.effect(), Rect::from_min_size(stage.corner, stage.size.0));
    let (project, camera) = (stage.projector(), stage.camera());
    let mut over_scene = ui.new_child(UiBuilder::new().max_rect(scene));
    over_scene.set_clip_rect(scene);
    let mut shown = Vec::new();
    for emitter in &effect.emitters {
        let paths = emitter.outputs.iter().filter_map(Output::path).chain(emitter.props.path(Prop::Model));
        for (number, (point, literal)) in paths.flat_map(|path| path.knots.iter().enumerate()) {
            let Some(literal) = literal.as_ref().filter(|it| shown.len() < MOST_HANDLES && !shown.contains(it)) else {
                continue;
            };
            let pose = stage.player.timeline.node(emitter.node, stage.clock.seconds);
            let in_world = pose.transform_point3(*point);
            let Some(place) = project(in_world) else { continue };
            shown.push(literal);
            let name = format!("Point {} of {}", number + 1, emitter.name.name);
            let Some(to) = handle(&over_scene, Id::unique(("spline", shown.len())), &name, place, DARK.accent).moved_to
            else {
                continue;
            };
            let in_scene = |place: Vec2| glam::vec2(place.x, place.y);
            let ((start, way), [.., forward]) =
                (camera.ray(in_scene(to - scene.min), in_scene(scene.size())), camera.axes());
            let moved =
                pose.inverse().transform_point3(start + way * (in_world - start).dot(forward) / way.dot(forward));
            let scale = camera.height_at((in_world - start).dot(forward)) / 10.0;
            let moved: Vec3 = DVec3::from(moved.to_array().map(|component| rounded(component, scale))).as_vec3();
            if moved.is_finite() {
                document.tweak(literal, |old| edit::param(old, ParamValue::Vector(moved)));
            }
        }
    }
}

/// While the pointer is down: the points as they were last written, and how far the board reaches from its middle.
#[derive(Default)]
pub struct Section(Option<(Vec<Pos2>, f32)>);

impl Section {
    pub fn show(&mut self, ui: &mut Ui, output: &Output, session: &mut Session) {
        let Some(Setting { value: Value::Curve(curve), span }) = output.props.0.get(&Prop::RibbonSection) else {
            return;
        };
        if !is_plain_list(span) {
            return;
        }
        card::section(ui, "Cross-section");
        let written: Vec<Pos2> = curve.means().iter().map(|point| pos2(point.x, point.y)).collect();
        let reach = written.iter().map(|point| point.to_vec2().abs().max_elem()).fold(0.5, f32::max) * 1.2;
        let (before, reach) = self.0.take().unwrap_or((written, reach));
        let (rect, response) = board(ui, "Cross-section", 190.0);
        let square = Rect::from_center_size(rect.center(), Vec2::splat(rect.size().min_elem()));
        let to_screen = RectTransform::from_to(Rect::from_min_max(pos2(-reach, reach), pos2(reach, -reach)), square);
        let from_screen = |place: Pos2| {
            let point = to_screen.inverse() * rect.clamp(place);
            pos2(rounded(point.x, reach) as f32, rounded(point.y, reach) as f32)
        };
        let places: Vec<Pos2> = before.iter().map(|point| to_screen * *point).collect();
        ui.painter().circle_stroke(square.center(), square.width() / reach / 4.0, (1.0, palette(ui).edge));
        ui.painter().add(egui::Shape::closed_line(places.clone(), (2.0, palette(ui).accent)));

        let mut points = before.clone();
        for (number, place) in places.iter().enumerate() {
            let handled =
                handle(ui, response.id.with(number), &format!("Corner {}", number + 1), *place, palette(ui).accent);
            if handled.is_removed && points.len() == before.len() && before.len() > 3 {
                points.remove(number);
            } else if let Some((point, to)) = points.get_mut(number).zip(handled.moved_to) {
                *point = from_screen(to);
            }
        }
        let edge = |number: usize| [places[number], places[(number + 1) % places.len()]];
        let longest = (0..places.len()).map(edge).max_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)));
        let by_button = longest.filter(|_| ui.button("Add a corner").clicked()).map(|[a, b]| a.lerp(b, 0.5));
        let added = response.interact_pointer_pos().filter(|_| response.double_clicked()).or(by_button);
        if let Some(place) = added.filter(|_| points.len() == before.len() && points.len() < limits::SECTION_POINTS) {
            let detour = |number: &usize| {
                let [from, to] = edge(*number);
                from.distance(place) + place.distance(to) - from.distance(to)
            };
            let nearest = (0..places.len()).min_by(|a, b| detour(a).total_cmp(&detour(b))).unwrap_or(0);
            points.insert(nearest + 1, from_screen(place));
        }
        if points != before {
            let pair = |point: &Pos2| format!("[{}, {}]", text_of(point.x), text_of(point.y));
            session.document.tweak(span, |_| format!("[{}]", points.iter().map(pair).collect::<Vec<_>>().join(", ")));
        }
        self.0 = ui.input(|input| input.pointer.any_down()).then_some((points, reach));
    }
}
