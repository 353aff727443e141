//! Ribbons as SVG: each one's outline as the camera sees it, filled with its mean colour.

use std::io::{self, Write};

use glam::{UVec2, Vec2, Vec4};

use super::Bundle;
use crate::player::RibbonMesh;
use crate::timeline::Camera;

pub fn write(out: &mut impl Write, bundles: &[Bundle], camera: &Camera, size: [u32; 2]) -> io::Result<()> {
    let [width, height] = size;
    let canvas = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    writeln!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {canvas}>"#)?;
    for bundle in bundles {
        writeln!(out, "<g><title>{}</title>", escape(&bundle.name))?;
        for ribbon in &bundle.ribbons {
            let mean = (ribbon.colors.iter().sum::<Vec4>() / ribbon.colors.len() as f32).clamp(Vec4::ZERO, Vec4::ONE);
            let [red, green, blue] = mean.truncate().to_array().map(|component| (component * 255.0).round() as u8);
            for outline in outlines(ribbon, camera, UVec2::from(size).as_vec2()) {
                write!(out, r##"<path fill="#{red:02x}{green:02x}{blue:02x}" fill-opacity="{:.3}" d="M"##, mean.w)?;
                outline.iter().try_for_each(|point| write!(out, " {:.2},{:.2}", point.x, point.y))?;
                writeln!(out, r#" Z"/>"#)?;
            }
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// Down one edge and back up the other, for each stretch that is in front of the camera.
fn outlines(ribbon: &RibbonMesh, camera: &Camera, size: Vec2) -> Vec<Vec<Vec2>> {
    let project = |ring: &[glam::Vec3]| ring.iter().map(|point| camera.project(*point, size)).collect();
    let rings: Vec<Option<Vec<Vec2>>> = ribbon.positions.chunks(ribbon.ring).map(project).collect();
    let outline = |stretch: &[Option<Vec<Vec2>>]| {
        let rings: Vec<&[Vec2]> = stretch.iter().flatten().map(Vec::as_slice).collect();
        let (left, right): (Vec<Vec2>, Vec<Vec2>) = (0..rings.len()).map(|at| edges(&rings, at)).unzip();
        left.into_iter().chain(right.into_iter().rev()).collect()
    };
    rings.split(Option::is_none).filter(|stretch| stretch.len() > 1).map(outline).collect()
}

/// The two sides of a cross-section. A tube's are its points furthest from the way that it runs on screen.
fn edges(rings: &[&[Vec2]], at: usize) -> (Vec2, Vec2) {
    if let [left, right] = rings[at] {
        return (*left, *right);
    }
    let middle = |ring: &[Vec2]| ring.iter().sum::<Vec2>() / ring.len() as f32;
    let side = (middle(rings[(at + 1).min(rings.len() - 1)]) - middle(rings[at.saturating_sub(1)])).perp();
    let furthest = |way: Vec2| rings[at].iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    (furthest(side).unwrap_or_default(), furthest(-side).unwrap_or_default())
}

/// XML has no way to write most control codes, so they are left out.
fn escape(text: &str) -> String {
    let forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(forbidden, "").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
