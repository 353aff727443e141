//! Plots of a value against `p`, which runs from 0 to 1.

use egui::{Color32, Ui};
use egui_plot::{AxisHints, GridMark, Line, Plot, PlotUi};

use super::card;

/// A plot that stands still and shows at least 0 to `top`.
pub fn against_p<'a>(ui: &mut Ui, name: &str, height: f32, top: f32, content: impl FnOnce(&mut PlotUi<'a>) + 'a) {
    card::well(ui, |ui| {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        let plot = Plot::new(name).height(height).include_x(0.0).include_x(1.0).include_y(0.0).include_y(top.max(1e-3));
        let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
        let plot = plot.allow_axis_zoom_drag(false).show_background(false).set_margin_fraction([0.03, 0.12].into());
        let plot = plot
            .x_grid_spacer(|input| marks(input.bounds, 0.25))
            .y_grid_spacer(|input| marks(input.bounds, round_step(input.bounds)));
        let plot = plot.grid_spacing(1.0..=12.0).grid_color(super::theme::palette(ui).edge);
        // Through `f32`, three tenths read 0.3 and not 0.30000000000000004.
        let exact = |axis: AxisHints<'a>| axis.formatter(|mark, _| (mark.value as f32).to_string());
        plot.custom_y_axes(vec![exact(AxisHints::new_y()).label_spacing(6.0..=8.0).min_thickness(30.0)])
            .custom_x_axes(vec![exact(AxisHints::new_x()).label_spacing(20.0..=26.0)])
            .show(ui, content);
    });
}

/// 1, 2 or 5 times a power of ten, which cuts a range into two to four parts.
fn round_step((low, high): (f64, f64)) -> f64 {
    let least = (high - low) / 4.0;
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}

fn marks((low, high): (f64, f64), step_size: f64) -> Vec<GridMark> {
    let steps = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
    steps.take(8).map(|step| GridMark { value: step as f64 * step_size, step_size }).collect()
}

/// A curve, broken where it is not finite.
pub fn curve(plot: &mut PlotUi, name: &str, points: impl Iterator<Item = [f32; 2]>, color: Color32) {
    let points: Vec<_> = points.map(|point| point.map(f64::from)).collect();
    for piece in points.split(|[_, y]| !y.is_finite()).filter(|piece| !piece.is_empty()) {
        plot.line(Line::new(name, piece.to_vec()).color(color).width(2.0));
    }
}
