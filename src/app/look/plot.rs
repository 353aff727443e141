//! Plots of a value against `p`, which runs from 0 to 1.

use egui::{Color32, Ui};
use egui_plot::{Line, Plot, PlotUi};

use super::card;

/// A plot that stands still and always shows 0.
pub fn against_p<'a>(ui: &mut Ui, name: &str, height: f32, content: impl FnOnce(&mut PlotUi<'a>) + 'a) {
    card::well(ui, |ui| {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        let plot = Plot::new(name).height(height).include_x(0.0).include_x(1.0).include_y(0.0).include_y(1e-3);
        let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
        let plot = plot.allow_axis_zoom_drag(false).show_background(false).set_margin_fraction([0.03, 0.12].into());
        let plot = plot.grid_spacing(12.0..=120.0).grid_color(super::theme::palette(ui).hover);
        plot.custom_y_axes(vec![egui_plot::AxisHints::new_y().label_spacing(12.0..=16.0).min_thickness(24.0)])
            .custom_x_axes(vec![egui_plot::AxisHints::new_x().label_spacing(20.0..=26.0)])
            .show(ui, content);
    });
}

/// A curve, broken where it is not finite.
pub fn curve(plot: &mut PlotUi, name: &str, points: impl Iterator<Item = [f32; 2]>, color: Color32) {
    let points: Vec<_> = points.map(|point| point.map(f64::from)).collect();
    for piece in points.split(|[_, y]| !y.is_finite()).filter(|piece| !piece.is_empty()) {
        plot.line(Line::new(name, piece.to_vec()).color(color).width(2.0));
    }
}
