//! The points of a lone ribbon that the CPU works out: along a drawn path, between two points, or behind nodes.

use glam::Vec3;

use super::context::FrameContext;
use crate::effect::{Course, Output, Path, Point, Prop, Trail};
use crate::shader::abi::LINK_BREAKS;
use crate::shader::rows::CoursePoint;

/// A follower's pieces are cut until they turn by no more than this, in radians.
const SMOOTH_TURN: f32 = 0.07;
/// A way that a node covers within this time is a leap.
const INSTANT_SECONDS: f64 = 1e-6;

/// Nothing if the GPU lays the ribbon along its `ribbon_path`.
pub fn points(cx: &mut FrameContext, index: usize, output: &Output, seconds: f64) -> Option<Vec<CoursePoint>> {
    let emitter = cx.emitter(index);
    let trail = emitter.trail(output)?;
    let mut points = match &emitter.course {
        Course::Path => along(output.path()?, cx.frame(index, seconds)),
        Course::Between(from, to) => {
            let [from, to] = [from, to].map(|point| place(cx, point, seconds));
            let point = |point: u64| {
                let p = point as f32 / (trail.points - 1) as f32;
                CoursePoint {
                    middle: from.lerp(to, p),
                    p,
                    intervals: (trail.points - 1 - point) as f32,
                    ..Default::default()
                }
            };
            (0..trail.points).map(point).collect()
        }
        Course::Follow(first, second) => {
            let nodes = [first, second.as_ref().unwrap_or(first)].map(|name| Point::Node(name.clone()));
            follow(
                &mut |seconds| Moment { seconds, ends: nodes.each_ref().map(|node| place(cx, node, seconds)) },
                output,
                trail,
                seconds,
            )
        }
    };
    for next in 1..points.len() {
        let CoursePoint { middle, metres, links, .. } = points[next - 1];
        points[next].metres = metres + if links == 0 { middle.distance(points[next].middle) } else { 0.0 };
    }
    Some(points)
}

fn place(cx: &mut FrameContext, point: &Point, seconds: f64) -> Vec3 {
    match point {
        Point::Fixed(position) => *position,
        Point::Node(name) => cx
            .program
            .effect
            .node(&name.name)
            .map_or(Vec3::ZERO, |node| cx.timeline.node(node, seconds).translation.into()),
    }
}

fn along(path: &Path, to_world: glam::Affine3A) -> Vec<CoursePoint> {
    let (mut points, count) = (Vec::new(), path.point_count());
    for stretch in path.stretches() {
        let (loop_first, last) = (points.len() as u32, stretch.points.len() - 1);
        for (number, &(position, p)) in stretch.points.iter().enumerate() {
            points.push(CoursePoint {
                middle: to_world.transform_point3(position),
                p,
                intervals: (count - 1 - points.len()) as f32,
                links: if number == last { LINK_BREAKS } else { 0 },
                loop_first,
                loop_pieces: if stretch.is_closed { last as u32 } else { 0 },
                ..Default::default()
            });
        }
    }
    points
}

/// Where the two nodes that a ribbon follows are at a time.
#[derive(Clone, Copy)]
struct Moment {
    seconds: f64,
    ends: [Vec3; 2],
}

impl Moment {
    fn distance(&self, other: &Self) -> f32 {
        self.ends[0].distance(other.ends[0]).max(self.ends[1].distance(other.ends[1]))
    }
}

/// The moments just before and after a leap between two others, found by halving the time.
fn find_leap(at: &mut dyn FnMut(f64) -> Moment, [mut newer, mut older]: [Moment; 2]) -> Option<[Moment; 2]> {
    let whole = newer.distance(&older);
    while newer.seconds - older.seconds > INSTANT_SECONDS.max(newer.seconds * 1e-14) {
        let middle = at(newer.seconds.midpoint(older.seconds));
        *(if newer.distance(&middle) > middle.distance(&older) { &mut older } else { &mut newer }) = middle;
        if newer.distance(&older) < whole * 0.3 {
            return None;
        }
    }
    Some([newer, older])
}

/// The moment in the middle one of three pieces at which the other two would meet, if the node is there then.
/// On a smooth curve it is only a quarter of the way there from the chord.
fn find_corner(at: &mut dyn FnMut(f64) -> Moment, [newest, newer, older, oldest]: [Moment; 4]) -> Option<Moment> {
    let seconds = newer.seconds - older.seconds;
    let way = |a: Moment, b: Moment| (a.ends[0] - b.ends[0]) * (seconds / (a.seconds - b.seconds)) as f32;
    let [after, chord, before] = [way(newest, newer), way(newer, older), way(older, oldest)];
    let fraction = (chord - after).dot(before - after) / before.distance_squared(after);
    if !(1e-4..1.0 - 1e-4).contains(&fraction) {
        return None;
    }
    let corner = at(older.seconds + seconds * f64::from(fraction));
    let is_met = corner.ends[0].distance(older.ends[0] + before * fraction) < 0.2 * fraction * before.distance(chord);
    is_met.then_some(corner)
}

/// The times of its points, from the head. Without `ribbon_segments` they are whole intervals, so that they keep still.
fn times(output: &Output, trail: Trail, now: f64) -> Vec<f64> {
    let tail = now - trail.seconds.min(now);
    if output.props.has(Prop::RibbonSegments) {
        return (0..trail.points).map(|point| now + (tail - now) * point as f64 / (trail.points - 1) as f64).collect();
    }
    let newest = (now / trail.interval_seconds - 1e-3).ceil() - 1.0;
    let marks = (0..trail.points - 2).map(|back| (newest - back as f64) * trail.interval_seconds);
    let marks = marks.take_while(|mark| *mark > tail + trail.interval_seconds * 1e-3);
    [now].into_iter().chain(marks).chain([tail]).collect()
}

fn follow(at: &mut dyn FnMut(f64) -> Moment, output: &Output, trail: Trail, now: f64) -> Vec<CoursePoint> {
    let moments: Vec<Moment> = times(output, trail, now).into_iter().map(&mut *at).collect();
    let is_free = !output.props.has_any(&[Prop::RibbonSegments, Prop::TrailInterval]);
    let mut spare = if is_free { trail.points as usize - moments.len() } else { 0 };
    let most_parts = spare / moments.len() + 1;
    let piece = |newer: usize| moments.get(newer).zip(moments.get(newer.wrapping_add(1)));
    let speed = |(newer, older): (&Moment, &Moment)| newer.distance(older) / (newer.seconds - older.seconds) as f32;
    let tail = moments[moments.len() - 1].seconds;
    // Whole repeats are left out, so that the rest keeps its digits.
    let multiplier = output.props.number(Prop::RibbonUvMultiplier);
    let left_out = Some((tail / trail.interval_seconds * multiplier).floor() / multiplier).filter(|it| it.is_finite());
    let point = |Moment { seconds, ends: [a, b] }, links| CoursePoint {
        middle: a.midpoint(b),
        p: ((now - seconds) / (now - tail).max(1e-12)) as f32,
        across: b - a,
        intervals: (seconds / trail.interval_seconds - left_out.unwrap_or(0.0)) as f32,
        links,
        ..Default::default()
    };

    let mut points = Vec::new();
    for (number, &[newer, older]) in moments.array_windows().enumerate() {
        let beside = || [number.wrapping_sub(1), number + 1].into_iter().filter_map(piece);
        let slowest = beside().map(speed).reduce(f32::min).unwrap_or(0.0);
        let may_leap = speed((&newer, &older)) > 2.0 * slowest;
        if let Some([after, before]) = may_leap.then(|| find_leap(at, [newer, older])).flatten() {
            if spare >= 2 {
                points.extend([point(newer, 0), point(after, LINK_BREAKS), point(before, 0)]);
                spare -= 2;
            } else {
                points.push(point(newer, LINK_BREAKS));
            }
            continue;
        }
        let turn = |(a, b): (&Moment, &Moment), end: usize| {
            (a.ends[end] - b.ends[end]).angle_between(newer.ends[end] - older.ends[end])
        };
        let turn = beside().flat_map(|other| [turn(other, 0), turn(other, 1)]).fold(0.0, f32::max);
        let around = moments.get(number.wrapping_sub(1)..).and_then(<[_]>::first_chunk);
        if let Some(corner) = around.filter(|_| spare > 0 && turn > SMOOTH_TURN).and_then(|it| find_corner(at, *it)) {
            points.extend([point(newer, 0), point(corner, 0)]);
            spare -= 1;
            continue;
        }
        let parts = ((turn / SMOOTH_TURN).ceil() as usize).next_power_of_two().min(most_parts).min(spare + 1);
        spare -= parts - 1;
        points.push(point(newer, 0));
        let between =
            (1..parts).map(|part| newer.seconds + (older.seconds - newer.seconds) * part as f64 / parts as f64);
        points.extend(between.map(|seconds| point(at(seconds), 0)));
    }
    points.push(CoursePoint { p: 1.0, ..point(moments[moments.len() - 1], 0) });
    points
}
