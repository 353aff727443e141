//! The lines of an SVG, or of the text of one path.

use glam::{Vec3, vec3};
use kurbo::{Affine, BezPath, Ellipse, PathEl, Rect, Shape};
use roxmltree::{Document, Node, ParsingOptions};
use svgtypes::{Length, PointsParser, SimplePathSegment, SimplifyingPathParser, Transform};

use crate::diagnostic::Diagnostic;
use crate::limits;

/// How far a piece may lie from its curve, as a fraction of the drawing's size.
const TOLERANCE: f64 = 5e-5;
/// What is inside these is drawn only where something refers to it.
const DEFINITIONS: [&str; 6] = ["defs", "clipPath", "mask", "marker", "pattern", "symbol"];

fn of_data(data: &str) -> Result<BezPath, Diagnostic> {
    let mut path = BezPath::new();
    for segment in SimplifyingPathParser::from(data) {
        let segment = segment.map_err(|error| {
            Diagnostic::error(format!("this is not an SVG path: {error}"))
                .hint("give a .svg file, or text such as `M 0 0 Q 5 -8 10 0`")
        })?;
        match segment {
            SimplePathSegment::MoveTo { x, y } => path.move_to((x, y)),
            SimplePathSegment::LineTo { x, y } => path.line_to((x, y)),
            SimplePathSegment::Quadratic { x1, y1, x, y } => path.quad_to((x1, y1), (x, y)),
            SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => path.curve_to((x1, y1), (x2, y2), (x, y)),
            SimplePathSegment::ClosePath => path.close_path(),
        }
    }
    Ok(path)
}

fn of_element(element: Node) -> Result<BezPath, Diagnostic> {
    let length = |name| {
        element.attribute(name).and_then(|text| text.parse::<Length>().ok()).map(|it| it.number.clamp(-1e9, 1e9))
    };
    let [x, y, cx, cy, x1, y1, x2, y2, width, height] =
        ["x", "y", "cx", "cy", "x1", "y1", "x2", "y2", "width", "height"].map(|name| length(name).unwrap_or(0.0));
    let radii = [["rx", "ry", "r"], ["ry", "rx", "r"]].map(|names| names.into_iter().find_map(length).unwrap_or(0.0));
    let through = |points: &mut dyn Iterator<Item = (f64, f64)>, is_closed: bool| {
        let segment = |(index, point): (usize, (f64, f64))| {
            if index == 0 { PathEl::MoveTo(point.into()) } else { PathEl::LineTo(point.into()) }
        };
        let mut path: BezPath = points.enumerate().map(segment).collect();
        path.extend((is_closed && !path.is_empty()).then_some(PathEl::ClosePath));
        path
    };
    let tolerance = (radii[0].abs() * TOLERANCE).max(1e-9);
    Ok(match element.tag_name().name() {
        "path" => of_data(element.attribute("d").unwrap_or_default())?,
        "line" => through(&mut [(x1, y1), (x2, y2)].into_iter(), false),
        name @ ("polyline" | "polygon") => {
            through(&mut PointsParser::from(element.attribute("points").unwrap_or_default()), name == "polygon")
        }
        "rect" => Rect::new(x, y, x + width, y + height).to_rounded_rect(radii[0]).to_path(tolerance),
        "circle" | "ellipse" => Ellipse::new((cx, cy), (radii[0], radii[1]), 0.0)
            .path_elements(tolerance)
            .chain([PathEl::ClosePath])
            .collect(),
        _ => BezPath::new(),
    })
}

fn is_drawn(element: Node) -> bool {
    let style = element.attribute("style").unwrap_or_default().replace(' ', "");
    let is_hidden = element.attribute("display") == Some("none") || style.contains("display:none");
    element.is_element() && !is_hidden && !DEFINITIONS.contains(&element.tag_name().name())
}

fn of_document(text: &str) -> Result<BezPath, Diagnostic> {
    let options = ParsingOptions { allow_dtd: true, nodes_limit: 200_000, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        Diagnostic::error(format!("cannot read the SVG: {error}")).hint("save it again as a plain SVG")
    })?;
    let (mut all, mut waiting) = (BezPath::new(), vec![(document.root_element(), Affine::IDENTITY)]);
    while let Some((element, outer)) = waiting.pop() {
        let own = element.attribute("transform").and_then(|text| text.parse().ok()).unwrap_or_default();
        let Transform { a, b, c, d, e, f } = own;
        let transform = outer * Affine::new([a, b, c, d, e, f]);
        all.extend(transform * of_element(element)?);
        waiting.extend(element.children().rev().filter(|child| is_drawn(*child)).map(|child| (child, transform)));
    }
    Ok(all)
}

/// Each subpath with whether it is closed. Together they are centred, upright and `height` high, or as wide if they are flat.
pub fn lines(text: &str, height: f64) -> Result<Vec<(Vec<Vec3>, bool)>, Diagnostic> {
    let path = if text.trim_start().starts_with('<') { of_document(text)? } else { of_data(text)? };
    let bounds = path.bounding_box();
    if path.is_empty() || !path.is_finite() || !(1e-12..1e12).contains(&bounds.size().max_side()) {
        let error = Diagnostic::error("the SVG has no lines to follow");
        return Err(error.hint("turn its text and its clones into paths first"));
    }
    let is_flat = bounds.height() < bounds.width() * 1e-6;
    let scale = height / if is_flat { bounds.width() } else { bounds.height() };
    let place = |point: kurbo::Point| {
        let from_middle = (point - bounds.center()) * scale;
        vec3(from_middle.x as f32, -from_middle.y as f32, 0.0)
    };
    let flattened = |coarseness: f64| {
        let mut lines: Vec<(Vec<Vec3>, bool)> = Vec::new();
        let few = path.iter().take(limits::PATH_POINTS + 1);
        kurbo::flatten(few, bounds.size().max_side() * TOLERANCE * coarseness, |segment| {
            match (segment, lines.last_mut()) {
                (PathEl::LineTo(point), Some((points, _))) => points.push(place(point)),
                (PathEl::ClosePath, Some((_, is_closed))) => *is_closed = true,
                (segment, _) => lines.extend(segment.end_point().map(|point| (vec![place(point)], false))),
            }
        });
        lines
    };
    let fits = |lines: &Vec<(Vec<Vec3>, bool)>| {
        let points: usize = lines.iter().map(|(points, _)| points.len() + 1).sum();
        points < limits::PATH_POINTS * 9 / 10 && path.elements().len() <= limits::PATH_POINTS
    };
    [0.25, 1.0, 4.0].into_iter().map(flattened).find(fits).ok_or_else(|| {
        Diagnostic::error("the SVG has too many curves for one path")
            .hint("simplify it, or share it among several files")
    })
}
