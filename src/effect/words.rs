//! The properties that take one of a few words, as enums. The first variant is the default.

/// An enum whose variants are written as words in scripts.
pub trait Word: Copy + 'static {
    const ALL: &'static [Self];
    /// For each variant, its word and then other spellings that mean the same.
    const SPELLINGS: Spellings;

    fn index(self) -> usize;

    fn word(self) -> &'static str {
        Self::SPELLINGS[self.index()][0]
    }

    fn parse(written: &str) -> Option<Self> {
        find_word(Self::SPELLINGS, written).map(|index| Self::ALL[index])
    }
}

pub type Spellings = &'static [&'static [&'static str]];

/// The index of the variant that `written` spells, whatever its letter case.
pub fn find_word(spellings: Spellings, written: &str) -> Option<usize> {
    spellings.iter().position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(written)))
}

macro_rules! words {
    ($($name:ident { $($variant:ident = $($word:literal)|+),+ $(,)? })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),+ }

        impl Word for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const SPELLINGS: Spellings = &[$(&[$($word),+]),+];

            fn index(self) -> usize {
                self as usize
            }
        }
    )+};
}

words! {
    SpawnType { Continuous = "continuous", Burst = "burst" }
    Direction { Forward = "forward", Backward = "backward" }
    Relative { Local = "local", World = "world" }
    RadialType { Circle = "circle" | "circlexy", CircleXz = "circlexz", Sphere = "sphere" }
    ModelFill { Triangle = "triangle", Edge = "edge", Vertex = "vertex" }
    Integrator { Auto = "auto", Euler = "euler", ExplicitEuler = "explicit_euler", Midpoint = "midpoint", Rk4 = "rk4", None = "none" }
    OutputKind {
        Quad = "quad", Mesh = "mesh", Sphere = "sphere", Cube = "cube", Point = "point", Line = "line",
        Ribbon = "ribbon", Ribbon3d = "ribbon3d", Tube = "tube", Strip = "strip",
    }
    TrailType { Particle = "particle", Ribbon = "ribbon", Ribbon3d = "ribbon3d" }
    Orient { Camera = "camera", CameraPosition = "camera_position", Velocity = "velocity", Free = "free", Axis = "axis" }
    RibbonShape { Flat = "flat", TaperIn = "taperin", TaperOut = "taperout", Taper = "taper" }
    RibbonUv { OverTime = "overtime", Interval = "interval", Length = "length" }
    RibbonJoin { Miter = "miter" | "mitre", Round = "round", Bevel = "bevel" }
    RibbonCap { Butt = "butt", Round = "round", Square = "square" }
    UvMode { Simple = "simple", Flipbook = "flipbook", FlipbookBlend = "flipbook_blend", ScaleBias = "scale_bias" }
    Side { Front = "front", Back = "back", Double = "double" }
    ParticleOrder { Newest = "newest", Oldest = "oldest", Original = "original" }
    Sort { Auto = "auto", Always = "true", Never = "false" }
    Blending {
        Normal = "normal" | "alpha", None = "none" | "opaque", Additive = "additive", Subtractive = "subtractive",
        Multiply = "multiply", Masked = "masked", Premultiplied = "premultiplied",
    }
    ZTest {
        LessEqual = "less_equal", Less = "less", Greater = "greater", GreaterEqual = "greater_equal",
        Equal = "equal", NotEqual = "not_equal", Always = "always",
    }
    BlendSpace { Linear = "linear", Srgb = "srgb" }
    ToneMapping { None = "none", Aces = "aces", Reinhard = "reinhard" }
    MousePlane { Xy = "xy", Xz = "xz" }
    BuiltinTexture {
        Blob = "blob", Disc = "disc", Ring = "ring", Spark = "spark", Star = "star", Smoke = "smoke",
        Snowflake = "snowflake", Checker = "checker",
    }
    BuiltinShape { Cube = "cube", Plane = "plane", Sphere = "sphere", Torus = "torus" }
}

impl OutputKind {
    /// Whether it is a band of joined cross-sections.
    pub fn is_ribbon(self) -> bool {
        matches!(self, Self::Ribbon | Self::Ribbon3d | Self::Tube | Self::Strip)
    }

    /// Whether it draws a copy of a mesh for each particle.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Mesh | Self::Cube)
    }
}

impl RibbonShape {
    /// The factor on the width, as evenly spaced keys from head to tail.
    pub fn keys(self) -> &'static [f32] {
        match self {
            Self::Flat => &[1.0],
            Self::TaperIn => &[0.0, 1.0],
            Self::TaperOut => &[1.0, 0.0],
            Self::Taper => &[0.0, 1.0, 0.0],
        }
    }
}
