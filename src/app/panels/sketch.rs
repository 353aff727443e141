//! Boxes, paths and arrows in the world, drawn over the picture and under the panels.

use egui::{Align2, Color32, FontId, LayerId, Painter, Pos2, Shape, Stroke, Ui, Vec2};
use glam::{Affine3A, BVec3, Vec3};

use crate::stage::Stage;

/// Dashing a line takes time by its length, and a point beside the camera lies very far out.
const FARTHEST: f32 = 20_000.0;

pub struct Sketch {
    painter: Painter,
    project: Box<dyn Fn(Vec3) -> Option<Pos2>>,
}

impl Sketch {
    pub fn new(ui: &Ui, stage: &mut Stage) -> Self {
        let (project, scene) = (stage.projector(), egui::Rect::from_min_size(stage.corner, stage.size.0));
        let project = move |point| project(point).filter(|place| place.to_vec2().length() < FARTHEST);
        Self {
            painter: ui.ctx().layer_painter(LayerId::background()).with_clip_rect(scene),
            project: Box::new(project),
        }
    }

    pub fn path(&self, points: impl Iterator<Item = Vec3>, color: Color32, dashed: bool) {
        let places: Vec<_> = points.map(&self.project).collect();
        for piece in places.split(Option::is_none).filter(|piece| piece.len() > 1) {
            let piece: Vec<_> = piece.iter().flatten().copied().collect();
            if dashed {
                self.painter.extend(Shape::dashed_line(&piece, (1.5, color), 6.0, 5.0));
            } else {
                self.painter.line(piece, Stroke::new(1.5, color));
            }
        }
    }

    pub fn cuboid(&self, [low, high]: [Vec3; 2], frame: Affine3A, name: &str, color: Color32, dashed: bool) {
        let corner = |bits: u8| {
            frame.transform_point3(Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), high, low))
        };
        for (from, axis) in
            (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))).filter(|(from, axis)| from & axis == 0)
        {
            self.path([corner(from), corner(from | axis)].into_iter(), color, dashed);
        }
        if low == high {
            self.ring(corner(0), 3.0, color);
        }
        if let Some(place) = (self.project)(corner(7)) {
            self.caption(place + Vec2::new(8.0, 0.0), Align2::LEFT_CENTER, name, color);
        }
    }

    /// Beside a [`Self::ring`].
    pub fn name(&self, center: Vec3, name: &str, color: Color32) {
        if let Some(place) = (self.project)(center) {
            self.caption(place + Vec2::new(16.0, 0.0), Align2::LEFT_CENTER, name, color);
        }
    }

    pub fn ring(&self, center: Vec3, radius: f32, color: Color32) {
        if let Some(place) = (self.project)(center) {
            self.painter.circle_stroke(place, radius + 1.5, (1.5, Color32::from_black_alpha(160)));
            self.painter.circle_stroke(place, radius, (2.0, color));
        }
    }

    pub fn arrow(&self, from: Vec3, along: Vec3, name: &str, color: Color32) {
        let Some((tail, tip)) = (self.project)(from).zip((self.project)(from + along)) else { return };
        if tail.distance(tip) < 3.0 {
            return;
        }
        let ahead = (tip - tail).normalized();
        let neck = tip - ahead * tail.distance(tip).min(10.0);
        self.painter.line_segment([tail, neck], (2.5, color));
        self.painter.add(Shape::convex_polygon(
            vec![tip, neck - ahead.rot90() * 5.0, neck + ahead.rot90() * 5.0],
            color,
            Stroke::NONE,
        ));
        let side = if ahead.x < 0.0 { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
        self.caption(tip + ahead * 8.0, side, name, color);
    }

    fn caption(&self, place: Pos2, anchor: Align2, text: &str, color: Color32) {
        let galley = self.painter.layout_no_wrap(text.into(), FontId::proportional(14.0), color);
        let rect = anchor.anchor_size(place, galley.size());
        self.painter.rect_filled(rect.expand2(Vec2::new(4.0, 1.0)), 4, Color32::from_black_alpha(170));
        self.painter.galley(rect.min, galley, color);
    }
}
