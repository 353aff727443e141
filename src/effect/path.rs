//! A path that is drawn and not worked out: a spline through points, or the lines of an SVG.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;

use super::Curve;
use crate::diagnostic::Span;

/// No piece is longer than the whole by this, so that a ribbon's width and colour can change along a straight line.
const LEAST_PIECES: f32 = 256.0;
/// Shared out among the spans of a spline.
const SPLINE_PIECES: usize = 2_048;

/// An unbroken part of a path.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    /// At least two, each with the fraction of the whole path's length that lies before it.
    pub points: Vec<(Vec3, f32)>,
    /// Whether it runs on from its last point, which is at its first.
    pub is_closed: bool,
}

#[derive(Clone, Debug)]
pub struct Path {
    stretches: Vec<Stretch>,
    /// The points that a spline goes through, each with its place in the script if it is written out there.
    pub knots: Vec<(Vec3, Option<Span>)>,
    pub metres: f32,
    /// Equal for paths through the same points.
    pub hash: u64,
}

impl Path {
    /// Each line comes with whether it is closed. Nothing if they have no length.
    pub fn of_lines(lines: impl IntoIterator<Item = (Vec<Vec3>, bool)>) -> Option<Self> {
        let tidy = |(mut points, is_closed): (Vec<Vec3>, bool)| {
            points.extend(points.first().copied().filter(|_| is_closed));
            points.dedup();
            (points.len() > 1).then_some((points, is_closed))
        };
        let lines: Vec<_> = lines.into_iter().filter_map(tidy).collect();
        let pieces = || lines.iter().flat_map(|(points, _)| points.array_windows());
        let metres: f64 = pieces().map(|[a, b]| f64::from(a.distance(*b))).sum();
        if !(metres > 0.0 && metres.is_finite()) {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        pieces().for_each(|piece| piece.map(|end| end.to_array().map(f32::to_bits)).hash(&mut hasher));
        let mut so_far = 0.0;
        let mut measure = |(corners, is_closed): &(Vec<Vec3>, bool)| {
            let mut points = vec![(corners[0], so_far as f32)];
            for [from, to] in corners.array_windows() {
                let share = f64::from(from.distance(*to)) / metres;
                let parts = (share as f32 * LEAST_PIECES - 1e-3).ceil().max(1.0);
                let fractions = (1..=parts as u32).map(|part| part as f32 / parts);
                points.extend(fractions.map(|it| (from.lerp(*to, it), (so_far + share * f64::from(it)) as f32)));
                so_far += share;
            }
            Stretch { points, is_closed: *is_closed }
        };
        let stretches = lines.iter().map(&mut measure).collect();
        Some(Self { stretches, knots: Vec::new(), metres: metres as f32, hash: hasher.finish() })
    }

    /// The natural cubic spline, whose bend changes smoothly. Its spans take times by the root of their lengths, so that
    /// uneven points make no loops.
    pub fn spline(knots: Vec<(Vec3, Option<Span>)>, is_closed: bool) -> Option<Self> {
        let mut points: Vec<Vec3> = knots.iter().map(|(point, _)| *point).collect();
        points.dedup();
        if is_closed && points.first() == points.last() {
            points.pop();
        }
        let count = Some(points.len()).filter(|count| *count > 1)?;
        let spans = count - usize::from(!is_closed);
        let chord = |span: usize| points[(span + 1) % count] - points[span];
        let times: Vec<f32> = (0..spans).map(|span| chord(span).length().sqrt().max(f32::MIN_POSITIVE)).collect();
        // Each round of Gauss and Seidel's method at least halves the error.
        let mut slopes = vec![Vec3::ZERO; count];
        for point in (0..24 * count).map(|turn| turn % count) {
            let (before, after) = ((point + count - 1) % count, (point + 1) % count);
            let beside = [(before, before), (point, after)].into_iter().filter(|(span, _)| *span < spans);
            let pulls =
                beside.clone().map(|(span, other)| (3.0 * chord(span) / times[span] - slopes[other]) / times[span]);
            slopes[point] = pulls.sum::<Vec3>() / beside.map(|(span, _)| 2.0 / times[span]).sum::<f32>();
        }
        let steps = (SPLINE_PIECES / count).clamp(8, 64);
        let point = |number: usize| {
            let (span, x) = (number / steps, (number % steps) as f32 / steps as f32);
            let [start, end] = [span, (span + 1) % count].map(|point| slopes[point] * times[span] - chord(span));
            points[span] + chord(span) * x + x * (1.0 - x) * start.lerp(-end, x)
        };
        let line = (0..spans * steps).map(point).chain((!is_closed).then_some(points[count - 1])).collect();
        Some(Self { knots, ..Self::of_lines([(line, is_closed)])? })
    }

    /// With the ends of each stretch joined: smoothly for a spline, and otherwise by a line.
    pub fn closed(&self) -> Option<Self> {
        if !self.knots.is_empty() {
            return Self::spline(self.knots.clone(), true);
        }
        Self::of_lines(
            self.stretches.iter().map(|stretch| (stretch.points.iter().map(|(point, _)| *point).collect(), true)),
        )
    }

    /// In so many even pieces, less those that would span a gap.
    pub fn in_pieces(&self, pieces: usize) -> Self {
        let places: Vec<f32> = (0..=pieces).map(|point| point as f32 / pieces as f32).collect();
        let stretch = |run: &[f32]| Stretch {
            points: run.iter().map(|p| (self.at(*p), *p)).collect(),
            is_closed: matches!(&self.stretches[..], [only] if only.is_closed),
        };
        let runs = places.chunk_by(|a, b| std::ptr::eq(self.stretch_at(*a), self.stretch_at(*b)));
        let stretches: Vec<_> = runs.filter(|run| run.len() > 1).map(stretch).collect();
        Self { stretches: if stretches.is_empty() { vec![stretch(&[0.0, 0.0])] } else { stretches }, ..self.clone() }
    }

    /// As evenly spaced keys.
    pub fn as_curve(&self) -> Curve {
        const PIECES: u8 = 128;
        Curve::even((0..=PIECES).map(|key| [self.at(f32::from(key) / f32::from(PIECES)).extend(0.0); 2]))
    }

    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    pub fn point_count(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.points.len()).sum()
    }

    fn stretch_at(&self, p: f32) -> &Stretch {
        &self.stretches[self.stretches.partition_point(|stretch| stretch.points[0].1 <= p).saturating_sub(1)]
    }

    /// The point at a fraction of its length.
    pub fn at(&self, p: f32) -> Vec3 {
        let points = &self.stretch_at(p).points;
        let next = points.partition_point(|(_, place)| *place < p).clamp(1, points.len() - 1);
        let [(from, start), (to, end)] = [points[next - 1], points[next]];
        from.lerp(to, ((p - start) / (end - start).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0))
    }
}
