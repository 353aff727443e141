//! A ribbon's outline as a camera sees it, as a few Bézier curves.

use glam::{Vec2, Vec3, Vec4};
use kurbo::simplify::{SimplifyOptions, simplify_bezpath};
use kurbo::{BezPath, PathEl};

use crate::player::RibbonMesh;
use crate::timeline::Camera;

/// In pixels.
const ACCURACY: f64 = 0.15;
/// The least turn that is kept as a corner, in radians.
const CORNER: f32 = 0.3;
/// The most pieces on each side of a fold among which its crossing is looked for.
const FOLD_PIECES: usize = 96;

/// A cross-section on screen.
#[derive(Clone, Copy)]
pub struct Rib {
    pub middle: Vec2,
    pub edges: [Vec2; 2],
    pub color: Vec4,
}

/// The stretches of a ribbon that are in front of the camera.
pub fn stretches(ribbon: &RibbonMesh, camera: &Camera, size: Vec2) -> Vec<Vec<Rib>> {
    let project = |(ring, colors): (&[Vec3], &[Vec4])| {
        Some((ring.iter().map(|point| camera.project(*point, size)).collect::<Option<Vec<_>>>()?, colors[0]))
    };
    let rings: Vec<_> =
        ribbon.positions.chunks(ribbon.ring).zip(ribbon.colors.chunks(ribbon.ring)).map(project).collect();
    let stretch = |stretch: &[Option<(Vec<Vec2>, Vec4)>]| {
        let rings: Vec<_> = stretch.iter().flatten().collect();
        // A tube's last point is its first again.
        let mean = |ring: &[Vec2]| ring.iter().sum::<Vec2>() / ring.len() as f32;
        let middles: Vec<_> = rings.iter().map(|(ring, _)| mean(&ring[..ring.len() / 2 * 2])).collect();
        let rib = |(at, (ring, color)): (usize, &&(Vec<Vec2>, Vec4))| Rib {
            middle: middles[at],
            edges: edges(ring, &middles, at),
            color: *color,
        };
        let mut ribs: Vec<Rib> = rings.iter().enumerate().map(rib).collect();
        (0..2).for_each(|edge| unfold(&mut ribs, edge));
        ribs
    };
    rings.split(Option::is_none).filter(|stretch| stretch.len() > 1).map(stretch).collect()
}

/// The two sides of a cross-section. A tube's are its points furthest from the way that it runs on screen.
fn edges(ring: &[Vec2], middles: &[Vec2], at: usize) -> [Vec2; 2] {
    if let &[left, right] = ring {
        return [left, right];
    }
    let way = |reach: usize| middles[(at + reach).min(middles.len() - 1)] - middles[at.saturating_sub(reach)];
    let side = (1..4).map(way).find(|way| way.length() > 1e-2).unwrap_or(Vec2::X).perp();
    [side, -side].map(|way| ring.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or_default())
}

fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<Vec2> {
    let [first, second] = [d - c, b - a].map(|other| (c - a).perp_dot(other) / (b - a).perp_dot(d - c));
    [first, second].iter().all(|fraction| (-1e-3..1.001).contains(fraction)).then(|| a.lerp(b, first))
}

/// Inside a tight turn an edge runs backward and makes a loop. Each such loop is drawn together into its crossing.
fn unfold(ribs: &mut [Rib], edge: usize) {
    let piece = |ribs: &[Rib], at: usize| [ribs[at].edges[edge], ribs[at + 1].edges[edge]];
    let runs_back = |ribs: &[Rib], at: usize| {
        let [from, to] = piece(ribs, at);
        from != to && (to - from).dot(ribs[at + 1].middle - ribs[at].middle) <= 1e-4 * from.distance(to)
    };
    let (mut at, pieces) = (1, ribs.len() - 1);
    while at < pieces {
        let end = (at..pieces).find(|later| !runs_back(ribs, *later)).unwrap_or(pieces);
        let (before, after) = ((at.saturating_sub(FOLD_PIECES)..at).rev(), end..pieces.min(end + FOLD_PIECES));
        let pairs = before.filter(|_| end > at).flat_map(|first| after.clone().map(move |second| (first, second)));
        let mut crossings = pairs
            .filter_map(|(first, second)| Some((first, second, crossing(piece(ribs, first), piece(ribs, second))?)));
        if let Some((first, second, point)) = crossings.next() {
            ribs[first + 1..=second].iter_mut().for_each(|rib| rib.edges[edge] = point);
        }
        at = end + 1;
    }
}

/// A closed subpath. The points between two corners are joined smoothly first, which the fitting needs.
fn curves_through(points: &[Vec2]) -> Vec<PathEl> {
    let place = |point: Vec2| kurbo::Point::new(point.x.into(), point.y.into());
    let ways: Vec<Vec2> = points.array_windows().map(|[from, to]| *to - *from).collect();
    let (mut all, mut start) = (vec![PathEl::MoveTo(place(points[0]))], 0);
    for run in ways.chunk_by(|a, b| a.angle_to(*b).abs() < CORNER) {
        // For a piece, at the end that it shares with another.
        let handle = |piece: usize, other: usize| {
            let (own, other) = (run[piece], run.get(other).unwrap_or(&run[piece]));
            let tangent = (own.normalize() * other.length() + other.normalize() * own.length()).normalize();
            tangent * (own.length() / 3.0).min(other.length())
        };
        let curve = |piece: usize| {
            let [from, to] = [points[start + piece], points[start + piece + 1]];
            PathEl::CurveTo(
                place(from + handle(piece, piece.wrapping_sub(1))),
                place(to - handle(piece, piece + 1)),
                place(to),
            )
        };
        let smooth = [PathEl::MoveTo(place(points[start]))].into_iter().chain((0..run.len()).map(curve));
        if run.iter().all(|way| way.angle_to(run[0]).abs() < 1e-3) {
            all.push(PathEl::LineTo(place(points[start + run.len()])));
        } else {
            all.extend(
                simplify_bezpath(smooth, ACCURACY, &SimplifyOptions::default().angle_thresh(0.1)).iter().skip(1),
            );
        }
        start += run.len();
    }
    all.push(PathEl::ClosePath);
    all
}

/// The runs of ribs that show one face of the ribbon, each with whether that is the back.
fn faces(ribs: &[Rib]) -> Vec<(&[Rib], bool)> {
    let area = |[near, far]: &[Rib; 2]| (far.edges[1] - near.edges[0]).perp_dot(far.edges[0] - near.edges[1]);
    let mut turns: Vec<(usize, bool)> = (ribs.array_windows().map(area).enumerate())
        .filter(|(_, area)| area.abs() > 1e-2)
        .map(|(piece, area)| (piece, area < 0.0))
        .collect();
    turns.dedup_by_key(|(_, is_back)| *is_back);
    let run = |(number, &(start, is_back)): (usize, &(usize, bool))| {
        let end = turns.get(number + 1).map_or(ribs.len() - 1, |next| next.0);
        (&ribs[if number == 0 { 0 } else { start }..=end], is_back)
    };
    turns.iter().enumerate().map(run).collect()
}

/// Down one edge and back up the other. A closed ribbon has a subpath for each edge, and one that turns over has one for
/// each face. They all wind alike, or they would cancel where they cross.
pub fn outline(ribs: &[Rib], is_closed: bool) -> BezPath {
    let (mut path, faces) = (BezPath::new(), faces(ribs));
    let is_ring = is_closed && faces.len() == 1;
    for (ribs, is_back) in faces {
        let left: Vec<Vec2> = ribs.iter().map(|rib| rib.edges[usize::from(is_back)]).collect();
        let right = ribs.iter().rev().map(|rib| rib.edges[usize::from(!is_back)]).collect();
        for mut points in if is_ring { vec![left, right] } else { vec![[left, right].concat()] } {
            points.dedup_by(|next, kept| next.distance(*kept) < 0.02);
            path.extend(curves_through(&points));
        }
    }
    path
}
