//! The dark and the light theme.

use egui::style::{HandleShape, ScrollStyle};
use egui::{Color32, Context, FontId, Shadow, Stroke, Style, TextStyle, Theme, Ui, vec2};
use glam::Vec4;

use crate::assets::fonts;

pub struct Palette {
    pub panel: Color32,
    /// Behind fields, code and plots.
    pub well: Color32,
    pub edge: Color32,
    pub control: Color32,
    pub hover: Color32,
    pub text: Color32,
    pub weak: Color32,
    pub accent: Color32,
    pub error: Color32,
    pub warning: Color32,
    /// For things that must be told apart: curves, arrows and kinds of token.
    pub series: [Color32; 5],
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// Also for what is drawn straight onto the picture, whatever the theme.
pub const DARK: Palette = Palette {
    panel: rgb(0x15171f),
    well: rgb(0x0d0f14),
    edge: rgb(0x2c303c),
    control: rgb(0x292d39),
    hover: rgb(0x394050),
    text: rgb(0xe8eaf0),
    weak: rgb(0x9aa1b3),
    accent: rgb(0xffb454),
    error: rgb(0xff6b6b),
    warning: rgb(0xf2d264),
    series: [rgb(0x6cc7ff), rgb(0x8fdc9a), rgb(0xd2a6ff), rgb(0xff8fb1), rgb(0x6fe0d2)],
};

const LIGHT: Palette = Palette {
    panel: rgb(0xf5f4f0),
    well: rgb(0xffffff),
    edge: rgb(0xd3d2cc),
    control: rgb(0xe1e0da),
    hover: rgb(0xcfcec7),
    text: rgb(0x14161c),
    weak: rgb(0x555b69),
    accent: rgb(0xb35400),
    error: rgb(0xc42a2a),
    warning: rgb(0x8a6a00),
    series: [rgb(0x0b62b0), rgb(0x1d7a35), rgb(0x7339b8), rgb(0xb8285f), rgb(0x08776d)],
};

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

/// A script's colour, which is sRGB and then opacity.
pub fn tint(color: Vec4) -> Color32 {
    let [r, g, b, a] = color.to_array().map(|component| (component * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub fn install(context: &Context) {
    context.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    context.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
    context.set_theme(Theme::Dark);
    context.set_fonts(fonts::built_in());
    context.set_font_providers(fonts::providers());
    context.set_glyph_rasterizers(fonts::rasterizers());
}

fn apply(style: &mut Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, FontId::proportional(13.0)),
        (TextStyle::Body, FontId::proportional(15.0)),
        (TextStyle::Button, FontId::proportional(14.5)),
        (TextStyle::Heading, FontId::proportional(19.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(9.0, 3.0);
    spacing.interact_size = vec2(32.0, 24.0);
    spacing.slider_rail_height = 4.0;
    spacing.icon_width = 16.0;
    spacing.indent = 16.0;
    spacing.scroll = ScrollStyle { floating_allocated_width: 8.0, bar_width: 6.0, ..ScrollStyle::thin() };
    spacing.scroll.dormant_background_opacity = 0.0;
    spacing.scroll.dormant_handle_opacity = 0.4;

    let visuals = &mut style.visuals;
    // egui's one text face is thin, and a projector washes thin letters out.
    visuals.text_options.color_transfer_function = egui::epaint::FontColorTransferFunction::TwoCoverageMinusCoverageSq;
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.error_fg_color = palette.error;
    visuals.warn_fg_color = palette.warning;
    visuals.extreme_bg_color = palette.well;
    visuals.window_fill = palette.panel;
    visuals.window_stroke = Stroke::new(1.0, palette.edge);
    visuals.menu_corner_radius = 8.into();
    // The software driver pays for every pixel of a shadow.
    (visuals.window_shadow, visuals.popup_shadow) = (Shadow::NONE, Shadow::NONE);
    visuals.selection.bg_fill = palette.control.lerp_to_gamma(palette.accent, 0.3);
    visuals.selection.stroke = Stroke::new(1.0, palette.text);
    // A blinking cursor would keep a paused window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(2.0, palette.accent);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = HandleShape::Circle;
    visuals.indent_has_left_vline = false;

    let widgets = &mut visuals.widgets;
    for (widget, fill) in [
        (&mut widgets.noninteractive, palette.control),
        (&mut widgets.inactive, palette.control),
        (&mut widgets.hovered, palette.hover),
        (&mut widgets.active, palette.hover),
        (&mut widgets.open, palette.hover),
    ] {
        (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
        widget.bg_stroke = Stroke::NONE;
        widget.fg_stroke = Stroke::new(1.5, palette.text);
        widget.corner_radius = 6.into();
        widget.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.edge);
}
