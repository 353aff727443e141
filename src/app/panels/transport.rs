//! The bottom row: play, step, speed and the time slider.

use egui::accesskit::Role;
use egui::{Align2, RichText, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::app::commands::Command;
use crate::app::look::theme::palette;
use crate::app::look::{card, focus, icons};
use crate::app::session::Session;
use crate::stage::Stage;

const SPEEDS: [f64; 8] = [0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
/// The time that the slider spans, at least and at most. Past the most it shows the time around the clock.
const SPAN_SECONDS: [f64; 2] = [10.0, 120.0];

pub fn next_speed(speed: f64, notches: i32) -> f64 {
    let now = SPEEDS.partition_point(|notch| *notch < speed);
    SPEEDS[now.saturating_add_signed(notches as isize).min(SPEEDS.len() - 1)]
}

#[derive(Default)]
pub struct Transport {
    pub scrubbing: bool,
    /// The times at the slider's ends. They hold still during a drag.
    ends: [f64; 2],
}

impl Transport {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let Session { stage, commands, .. } = session;
        commands.button(ui, icons::RESTART, Command::Restart, false);
        commands.button(ui, icons::STEP_BACK, Command::Step(-1), false);
        commands.button(ui, if stage.clock.playing { icons::PAUSE } else { icons::PLAY }, Command::PlayOrPause, true);
        commands.button(ui, icons::STEP_ON, Command::Step(1), false);
        self.slider(ui, stage, (ui.available_width() - 150.0).max(30.0));

        ui.spacing_mut().interact_size.y = 24.0;
        let mut seconds = stage.clock.seconds;
        let field = egui::DragValue::new(&mut seconds).speed(0.01).fixed_decimals(2).suffix(" s");
        if ui.add_sized([84.0, 24.0], field.update_while_editing(false)).accessible_name("Seconds").changed()
            && seconds.is_finite()
        {
            stage.clock.seek(seconds);
        }
        let speed = ui.add_sized([56.0, 24.0], egui::Button::new(format!("{}×", stage.clock.speed)));
        egui::Popup::menu(&speed.on_hover_text("Speed (Up, Down)")).show(|ui| {
            for speed in SPEEDS.into_iter().rev() {
                ui.selectable_value(&mut stage.clock.speed, speed, format!("{speed}×"));
            }
        });
    }

    fn slider(&mut self, ui: &mut Ui, stage: &mut Stage, width: f32) {
        let (rect, response) = ui.allocate_exact_size(vec2(width, 28.0), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Time"));
        focus::leave_keys(&response);
        let rail = rect.shrink2(vec2(12.0, 12.0));
        self.scrubbing = response.is_pointer_button_down_on();
        if let Some(pointer) = response.interact_pointer_pos() {
            let fraction = ((pointer.x - rail.left()) / rail.width()).clamp(0.0, 1.0);
            stage.clock.seek(egui::lerp(self.ends[0]..=self.ends[1], f64::from(fraction)));
        } else {
            self.ends = ends(stage);
        }

        let [start, end] = self.ends;
        let x = |seconds: f64| rail.left() + rail.width() * ((seconds - start) / (end - start)).clamp(0.0, 1.0) as f32;
        let (palette, painter) = (palette(ui), ui.painter());
        let replay = stage.pacing.replay();
        let now = x(stage.clock.seconds);
        painter.rect_filled(rail, 2, palette.hover);
        painter.rect_filled(rail.with_max_x(egui::lerp(rail.left()..=now, replay.unwrap_or(1.0))), 2, palette.accent);
        let recorded = stage.player.timeline.recording().event_seconds();
        for seconds in recorded.filter(|seconds| (start..=end).contains(seconds)).take(500) {
            painter.circle_filled(pos2(x(seconds), rail.bottom() + 6.0), 1.8, palette.series[0]);
        }
        painter.circle_filled(pos2(now, rail.center().y), if response.hovered() { 7.5 } else { 6.0 }, palette.text);
        if let Some(done) = replay.or(stage.pacing.slow_frame()) {
            let work = if replay.is_some() { "Replaying the simulation" } else { "Drawing the frame" };
            let scene = egui::Rect::from_min_size(stage.corner, stage.size.0).shrink(card::GAP);
            let text = RichText::new(format!("{work}: {:.0}%", done * 100.0)).small();
            card::snug(ui, "replay", scene, Align2::LEFT_TOP, |ui| _ = ui.label(text));
        }
    }
}

fn ends(stage: &Stage) -> [f64; 2] {
    let [least, most] = SPAN_SECONDS;
    let now = stage.clock.seconds;
    if let Some(end) = stage.loop_seconds().filter(|end| now <= *end) {
        return [0.0, end];
    }
    let end = (stage.furthest.min(now + most / 2.0).max(now) / least + 0.1).ceil() * least;
    [(end - most).max(0.0), end]
}
