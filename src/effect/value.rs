//! The values that properties hold.

use std::fmt::Debug;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec4, Vec3, Vec4};

use super::BuiltinShape;
use super::BuiltinTexture;
use crate::diagnostic::{Diagnostic, Span};

/// What a value is made of. Every shape is stored in four components, from x on; unused components are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Number,
    Pair,
    Vector,
    /// A vector that may be written as one number for all three components.
    Scale,
    /// sRGB, then opacity.
    Color,
    /// 0 or 1.
    Flag,
}

impl Shape {
    pub fn components(self) -> usize {
        match self {
            Self::Number | Self::Flag => 1,
            Self::Pair => 2,
            Self::Vector | Self::Scale => 3,
            Self::Color => 4,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Value {
    /// One value for the whole emitter or scene.
    Fixed(DVec4),
    /// Two corners or ends, lowest first.
    Interval(DVec4, DVec4),
    /// A value for each particle. Even a plain number is a curve on a per-particle property.
    Curve(Curve),
    Snippet(Snippet),
    Track(Arc<dyn Track>),
    /// The index of a variant of one of the enums in `words`.
    Word(usize),
    Name(Named),
    Texture(TextureSource),
    Mesh(MeshSource),
    Path(Arc<super::Path>),
    Text(String),
}

/// Keys over a life, in rising order. A value that does not change has one key.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub keys: Vec<Key>,
    /// Whether the keys' places were given with `keys(…)` rather than spaced evenly.
    pub placed: bool,
    /// Whether a monotone cubic joins them, and not straight lines.
    pub is_smooth: bool,
}

/// Each particle picks one of a key's choices, then a point in that range.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub at: f32,
    pub choices: Vec<[Vec4; 2]>,
}

impl Curve {
    pub fn constant(value: Vec4) -> Self {
        Self::even([[value; 2]])
    }

    /// Evenly spaced keys of one range each.
    pub fn even(ranges: impl IntoIterator<Item = [Vec4; 2], IntoIter: ExactSizeIterator>) -> Self {
        let ranges = ranges.into_iter();
        let gaps = ranges.len().saturating_sub(1).max(1) as f32;
        let key = |(index, range)| Key { at: index as f32 / gaps, choices: vec![range] };
        Self { keys: ranges.enumerate().map(key).collect(), placed: false, is_smooth: false }
    }

    /// The mean of each key's choices.
    pub fn means(&self) -> Vec<Vec4> {
        self.keys
            .iter()
            .map(|key| key.choices.iter().flatten().sum::<Vec4>() / (2 * key.choices.len()) as f32)
            .collect()
    }

    /// For the span after a key: how far from its chord the curve of the means sets out and arrives. At the fraction `x` of
    /// the span it lies `x * (1 - x) * mix(first, second, x)` above that. `particle.wgsl` does the same for a particle.
    pub fn bulge(&self, means: &[Vec4], key: usize) -> [Vec4; 2] {
        let span = |key: usize| {
            let run = self.keys.get(key.checked_add(1)?)?.at - self.keys[key].at;
            (run > 0.0).then(|| (run, (means[key + 1] - means[key]) / run))
        };
        let Some((run, own)) = span(key).filter(|_| self.is_smooth) else { return [Vec4::ZERO; 2] };
        let slope = |near: Option<(f32, Vec4)>, far: Option<(f32, Vec4)>| match (near, far) {
            (Some((other_run, other)), _) => {
                let [first, second] = [run + 2.0 * other_run, other_run + 2.0 * run];
                let mean = (first + second) * own * other / (first * other + second * own);
                Vec4::select((own * other).cmpgt(Vec4::ZERO), mean, Vec4::ZERO)
            }
            (_, Some((other_run, other))) => {
                let extended = own + (own - other) * run / (run + other_run);
                own.signum() * (extended * own.signum()).clamp(Vec4::ZERO, 3.0 * own.abs())
            }
            _ => own,
        };
        let (before, after) = (span(key.wrapping_sub(1)), span(key + 1));
        [(slope(before, after) - own) * run, (own - slope(after, before)) * run]
    }

    /// The value of the means.
    pub fn at(&self, p: f32) -> Vec4 {
        let (means, key) = (self.means(), self.keys.partition_point(|key| key.at <= p).saturating_sub(1));
        let next = (key + 1).min(self.keys.len() - 1);
        let x = ((p - self.keys[key].at) / (self.keys[next].at - self.keys[key].at).max(1e-9)).clamp(0.0, 1.0);
        let [first, second] = self.bulge(&means, key);
        means[key].lerp(means[next], x) + x * (1.0 - x) * first.lerp(second, x)
    }

    /// The least and the greatest value in each component.
    pub fn extent(&self) -> [Vec4; 2] {
        let ends = self.keys.iter().flat_map(|key| &key.choices).flatten();
        ends.fold([Vec4::INFINITY, Vec4::NEG_INFINITY], |[low, high], end| [low.min(*end), high.max(*end)])
    }
}

/// GLSL text without its leading `=`, and where it stands in a file.
#[derive(Clone, Debug)]
pub struct Snippet {
    pub code: Arc<str>,
    /// The whole snippet, or the argument that it came from if the script computed it.
    pub span: Span,
    /// The place in the file of each byte of `code` and of its end. Empty if the script computed it.
    pub offsets: Arc<[u32]>,
}

impl Snippet {
    /// The place in the file of a part of the code.
    pub fn locate(&self, part: Range<usize>) -> Span {
        match (self.offsets.get(part.start), self.offsets.get(part.end)) {
            (Some(&start), Some(&end)) => Span::new(&self.span.source, start as usize..end as usize),
            _ => self.span.clone(),
        }
    }
}

/// A name, and where the script wrote it.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub span: Span,
}

/// A file that a script names, already joined to that script's folder.
#[derive(Clone, Debug)]
pub struct AssetPath {
    pub path: PathBuf,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TextureSource {
    Builtin(BuiltinTexture),
    File(AssetPath),
    /// White lettering, for a label.
    Lettering(String),
}

#[derive(Clone, Debug)]
pub enum MeshSource {
    Builtin(BuiltinShape),
    File(AssetPath),
}

/// A place in the world.
#[derive(Clone, Debug)]
pub enum Point {
    Fixed(Vec3),
    Node(Named),
}

/// A closure of scene time. The same time and events always give the same value, finite and within the property's limits.
pub trait Track: Debug + Send + Sync {
    /// `since` gives the seconds from an event's last sending to that time.
    fn at(&self, seconds: f64, since: &Since) -> Result<DVec4, Diagnostic>;

    /// Equal for two tracks, across reloads too, only if they give the same values.
    fn fingerprint(&self) -> u64;
}

/// It gives [`NEVER_SENT`] before an event's first sending.
pub type Since<'a> = dyn Fn(&str) -> Result<f64, Diagnostic> + 'a;
pub const NEVER_SENT: f64 = -1.0;

/// The closure given to `update`.
pub trait Step: Debug + Send + Sync {
    /// Runs the closure on each particle, for the step that ends at `seconds`. A particle's own `dt` is the part of the
    /// step that it has lived: `dt * (1 - before_birth)`.
    fn run(&self, particles: &mut [ScriptedParticle], seconds: f64, dt: f64) -> Result<(), Diagnostic>;

    /// Why it does not run on the GPU: a place, and the end of a sentence that starts "the closure".
    fn reason(&self) -> &(Span, String);
}

/// A particle as an `update` closure sees it. `id` and `life` are read-only.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptedParticle {
    pub id: u32,
    pub life: f32,
    pub age: f32,
    pub alive: bool,
    /// The fraction of this step that lay before its birth.
    pub before_birth: f64,
    pub position: Vec3,
    pub velocity: Vec3,
    pub angles_degrees: Vec3,
    pub spin_degrees: Vec3,
    /// In sRGB.
    pub color: Vec3,
    pub opacity: f32,
    pub size: f32,
    /// In the order of the emitter's `attributes`.
    pub attributes: [Vec4; crate::limits::ATTRIBUTES],
}
