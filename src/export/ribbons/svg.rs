//! Ribbons as SVG: each one's outline as the camera sees it, filled with its colours.

use std::io::{self, Write};

use glam::{UVec2, Vec4};
use kurbo::PathEl;

use super::Bundle;
use super::outline::{Rib, outline, stretches};
use crate::timeline::Camera;

/// A gradient is straight, so a ribbon whose colour changes is cut where it has turned by the angle of this cosine.
const STRAIGHT_ENOUGH: f32 = 0.5;
const ONE_STEP: f32 = 1.0 / 255.0;

pub fn write(out: &mut impl Write, bundles: &[Bundle], camera: &Camera, size: [u32; 2]) -> io::Result<()> {
    let [width, height] = size;
    let canvas = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {canvas}>"#)?;
    let mut gradients = 0;
    for bundle in bundles {
        writeln!(out, "<g><title>{}</title>", escape(&bundle.name))?;
        for ribbon in &bundle.ribbons {
            let first = ribbon.colors[0];
            let is_plain = ribbon.colors.iter().all(|color| color.abs_diff_eq(first, ONE_STEP));
            for mut ribs in stretches(ribbon, camera, UVec2::from(size).as_vec2()).iter().map(Vec::as_slice) {
                if is_plain {
                    let is_whole = ribs.len() * ribbon.ring == ribbon.positions.len();
                    path(out, &paint("fill", "fill-opacity", first), ribs, ribbon.is_closed && is_whole)?;
                    continue;
                }
                while ribs.len() > 1 {
                    let part = &ribs[..=straight_pieces(ribs)];
                    gradients += 1;
                    gradient(out, gradients, part)?;
                    path(out, &format!(r#"fill="url(#along-{gradients})""#), part, false)?;
                    ribs = &ribs[part.len() - 1..];
                }
            }
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn paint(color_name: &str, opacity_name: &str, color: Vec4) -> String {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    let [red, green, blue] = color.truncate().to_array().map(|component| (component * 255.0).round() as u8);
    format!(r##"{color_name}="#{red:02x}{green:02x}{blue:02x}" {opacity_name}="{:.3}""##, color.w)
}

fn path(out: &mut impl Write, fill: &str, ribs: &[Rib], is_closed: bool) -> io::Result<()> {
    let segment = |segment: PathEl| {
        let (letter, points) = match segment {
            PathEl::MoveTo(point) => ('M', vec![point]),
            PathEl::LineTo(point) => ('L', vec![point]),
            PathEl::QuadTo(control, point) => ('Q', vec![control, point]),
            PathEl::CurveTo(first, second, point) => ('C', vec![first, second, point]),
            PathEl::ClosePath => ('Z', Vec::new()),
        };
        points.iter().fold(letter.to_string(), |text, point| format!("{text} {:.2},{:.2}", point.x, point.y))
    };
    let segments: Vec<String> = outline(ribs, is_closed).iter().map(segment).collect();
    if segments.is_empty() { Ok(()) } else { writeln!(out, r#"<path {fill} d="{}"/>"#, segments.join(" ")) }
}

/// The pieces from the first on that one gradient can colour: at least one.
fn straight_pieces(ribs: &[Rib]) -> usize {
    let ways = ribs.array_windows().map(|[from, to]| Some(to.middle - from.middle).filter(|way| way.length() > 1e-2));
    let first = ways.clone().flatten().next().unwrap_or_default().normalize_or_zero();
    ways.take_while(|way| way.is_none_or(|way| way.normalize().dot(first) > STRAIGHT_ENOUGH)).count().max(1)
}

/// A stop is left out if it lies on the line between its neighbours.
fn gradient(out: &mut impl Write, id: u32, ribs: &[Rib]) -> io::Result<()> {
    let (from, to) = (ribs[0].middle, ribs[ribs.len() - 1].middle);
    let ends = format!(r#"x1="{:.2}" y1="{:.2}" x2="{:.2}" y2="{:.2}""#, from.x, from.y, to.x, to.y);
    writeln!(out, r#"<linearGradient id="along-{id}" gradientUnits="userSpaceOnUse" {ends}>"#)?;
    let offset = |rib: &Rib| (rib.middle - from).dot(to - from) / from.distance_squared(to).max(1e-9);
    let mut kept = 0;
    for (at, rib) in ribs.iter().enumerate() {
        let is_between = |next: &Rib| {
            let fraction =
                |rib: &Rib| (offset(rib) - offset(&ribs[kept])) / (offset(next) - offset(&ribs[kept])).max(1e-9);
            let checked = [&ribs[kept.midpoint(at)], rib];
            checked.iter().all(|rib| rib.color.abs_diff_eq(ribs[kept].color.lerp(next.color, fraction(rib)), ONE_STEP))
        };
        if at == 0 || !ribs.get(at + 1).is_some_and(is_between) {
            writeln!(out, r#"<stop offset="{:.4}" {}/>"#, offset(rib), paint("stop-color", "stop-opacity", rib.color))?;
            kept = at;
        }
    }
    writeln!(out, "</linearGradient>")
}

/// XML has no way to write most control codes, so they are left out.
fn escape(text: &str) -> String {
    let forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(forbidden, "").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
