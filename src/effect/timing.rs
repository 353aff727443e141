//! How long particles and their trails last, and the size of the pool that follows from it.

use glam::Vec4;

use super::{Course, Effect, Emitter, Output, OutputKind, Prop, Props, Role, Setting, Value};

/// The points that an output draws for each particle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trail {
    /// The longest that a point lasts.
    pub seconds: f64,
    pub interval_seconds: f64,
    pub points: u64,
}

/// Pieces of a ribbon that chooses for itself.
const SMOOTH_PIECES: f64 = 48.0;
const LONE_RIBBON_PIECES: f64 = 256.0;
/// The parts into which a follower's piece may be cut where it turns.
const FOLLOWER_REFINEMENT: f64 = 4.0;
/// The turn of one piece that still looks smooth.
const SMOOTH_DEGREES: f64 = 6.0;
/// No more points than this are made for the sake of detail.
const DETAILED_POINTS: f64 = 2e6;

/// The decimal that a script wrote, from the `f32` that holds it, so that 10 × 0.3 is 3.
fn as_written(value: f32) -> f64 {
    if !value.is_normal() {
        return value.into();
    }
    let scale = 10f64.powi(6 - value.abs().log10().floor() as i32);
    let short = (f64::from(value) * scale).round() / scale;
    if short as f32 == value { short } else { value.into() }
}

/// Rounds up, but not for a rounding error. Such an error is never taken to be more than a quarter.
pub fn whole_above(value: f64) -> f64 {
    (value - (value * 1e-7).min(0.25)).ceil()
}

impl Effect {
    /// The earliest time that an emitter has. It is below 0 only by its `emitter_time`, or by that of a possible parent.
    pub fn earliest_seconds(&self, emitter: &Emitter) -> f64 {
        let charged = if emitter.spawn_on.is_empty() { std::slice::from_ref(emitter) } else { &self.emitters };
        let start = |emitter: &Emitter| emitter.props.number(Prop::Delay) - emitter.props.number(Prop::EmitterTime);
        charged.iter().map(start).fold(0.0, f64::min)
    }
}

impl Emitter {
    /// The longest `life_time`, which may be infinite.
    pub fn life_seconds(&self) -> f64 {
        match self.props.extent(Prop::LifeTime) {
            Some([_, longest]) if !self.role.is_static_instance() => as_written(longest.x),
            _ => f64::INFINITY,
        }
    }

    /// In a range of `trail_life_time` with just one end at or below 0, that end stands for `life_time`'s.
    pub fn inherit_trail_ends(&self, look: &mut Props) {
        let Some(Setting { value: Value::Curve(curve), .. }) = look.0.get_mut(&Prop::TrailLifeTime) else { return };
        let lives = self.props.extent(Prop::LifeTime).filter(|_| self.life_seconds().is_finite());
        for range in curve.keys[0].choices.iter_mut().filter(|range| range.iter().any(|end| end.x > 0.0)) {
            for (end, life) in range.iter_mut().zip(lives.unwrap_or([Vec4::X; 2])).filter(|(end, _)| end.x <= 0.0) {
                *end = life;
            }
        }
    }

    /// The trail that an output draws, if any.
    pub fn trail(&self, output: &Output) -> Option<Trail> {
        let props = &output.props;
        let interval = props.number(Prop::TrailInterval);
        if output.kind == OutputKind::Strip || (!output.kind.is_ribbon() && interval <= 0.0) {
            return None;
        }
        let life = self.life_seconds();
        let inherited = if life.is_finite() { life } else { 1.0 };
        let ends = match props.get(Prop::TrailLifeTime) {
            Some(Value::Curve(curve)) => curve.keys[0].choices.concat(),
            _ => Vec::new(),
        };
        let lasting = ends.iter().map(|end| if end.x > 0.0 { as_written(end.x) } else { inherited });
        let seconds = lasting.reduce(f64::max).unwrap_or(inherited);
        let length = seconds.min(life);
        let still = self.role == Role::Ribbon && !matches!(self.course, Course::Follow(..));
        let even = |pieces: f64| (length / pieces, pieces + 1.0);
        let (interval_seconds, points) = if let Some(path) = output.path() {
            even(path.point_count() as f64 - 1.0)
        } else if output.kind.is_ribbon() && props.has(Prop::RibbonSegments) {
            even(props.number(Prop::RibbonSegments) + f64::from(self.closes_itself(output)))
        } else if still {
            even(LONE_RIBBON_PIECES + f64::from(self.closes_itself(output)))
        } else if interval > 0.0 {
            (interval, whole_above(length / interval) + 2.0)
        } else if self.role == Role::Ribbon {
            let pieces = (length * 120.0).clamp(SMOOTH_PIECES, 4.0 * LONE_RIBBON_PIECES).round();
            (length / pieces, FOLLOWER_REFINEMENT * (pieces + 2.0))
        } else {
            let by_time = (length * SMOOTH_PIECES).clamp(SMOOTH_PIECES / 4.0, 4.0 * SMOOTH_PIECES);
            let pieces = by_time.max(self.pieces_for_detail(output, length)).round();
            (length / pieces, pieces + 2.0)
        };
        Some(Trail { seconds, interval_seconds: interval_seconds.max(1e-9), points: points as u64 })
    }

    /// The pieces that a trail of this length needs for its shape and for its turns, while there are not too many trails.
    fn pieces_for_detail(&self, output: &Output, seconds: f64) -> f64 {
        let shaping = [Prop::RibbonShape, Prop::RibbonWidth, Prop::RibbonPath, Prop::RibbonTwist, Prop::RibbonOffset];
        let by_shape =
            shaping.iter().map(|prop| output.props.get(*prop)).chain([self.props.get(Prop::Offset)]).map(|value| {
                match value {
                    Some(Value::Snippet(_)) => SMOOTH_PIECES,
                    Some(Value::Curve(curve)) => 12.0 * (curve.keys.len() - 1) as f64,
                    _ => 0.0,
                }
            });
        let turning = [Prop::AngularVelocity, Prop::OrbitalVelocity].map(|prop| self.props.extent(prop));
        let degrees = turning.into_iter().flatten().flatten().map(|rate| f64::from(rate.length()) * seconds);
        let trails = self.props.number(Prop::SpawnRate) * self.life_seconds().min(60.0)
            + self.burst.as_ref().map_or(0.0, |it| it.count as f64);
        let wanted = by_shape.chain(degrees.map(|degrees| degrees / SMOOTH_DEGREES)).fold(0.0, f64::max);
        wanted.min(LONE_RIBBON_PIECES).min(DETAILED_POINTS / trails)
    }

    /// The mass of its lightest particle, on which a force acts most quickly. It is 1 if a snippet gives the mass.
    pub fn lightest_mass(&self) -> f32 {
        self.props.extent(Prop::Mass).map_or(1.0, |[low, _]| low.x)
    }

    /// How long trails outlast their particle.
    pub fn trail_seconds(&self) -> f64 {
        self.outputs.iter().filter_map(|output| self.trail(output)).map(|trail| trail.seconds).fold(0.0, f64::max)
    }

    /// The longest that anything of one particle is drawn.
    pub fn span_seconds(&self) -> f64 {
        self.life_seconds() + self.trail_seconds()
    }

    /// Slots in the pool of a steady rate, N = ⌈r(L + T)⌉, and the period N / r after which a slot is used again.
    pub fn pool(&self) -> Option<(u64, f64)> {
        let steady = self.burst.is_none() && self.spawn_on.is_empty() && !self.props.is_track(Prop::SpawnRate);
        let (rate, span) = (self.props.number(Prop::SpawnRate), self.span_seconds());
        (steady && rate > 0.0 && span.is_finite()).then(|| {
            let slots = whole_above(rate * span).max(1.0);
            (slots as u64, slots / rate)
        })
    }

    /// How many particles its rate and its bursts keep alive, as far as the script alone tells.
    pub fn estimated_particles(&self) -> u64 {
        let batches = |every: f64| whole_above(self.span_seconds() / every).min(1e9) as u64;
        let finite = self.span_seconds().is_finite();
        let bursts = self
            .burst
            .as_ref()
            .map(|burst| burst.count.saturating_mul(burst.every_seconds.filter(|_| finite).map_or(1, batches)));
        let foreseen = bursts.or(self.pool().map(|(slots, _)| slots));
        let capacity = self.props.has(Prop::Capacity).then(|| self.props.number(Prop::Capacity) as u64);
        foreseen.into_iter().chain(capacity).min().unwrap_or(0)
    }

    /// After how many births a formula emitter's slot comes round again.
    pub fn slots(&self) -> u64 {
        Some(self.estimated_particles()).filter(|slots| *slots > 0).unwrap_or(1 << 24).min(1 << 24)
    }

    /// How long after its birth a particle may show. Backward play starts from this age.
    pub fn period_seconds(&self) -> f64 {
        self.pool().map_or_else(|| self.span_seconds(), |(_, period)| period)
    }
}
