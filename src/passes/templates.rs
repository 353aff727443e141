//! The WGSL files in `shaders/` that passes include, in the sets that go together.

macro_rules! files {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl")), "\n"),+) };
}

pub const MATH: &str = files!("math");
pub const VIEW: &str = files!("view");
pub const SETTINGS: &str = files!("particle/settings");
/// Properties and snippets.
pub const PARTICLE: &str =
    files!("particle/settings", "particle/particle", "particle/snippets", "particle/textures", "library");
/// Birth, motion and style.
pub const LIFE: &str = files!("particle/birth", "particle/record", "particle/motion", "particle/style");
pub const SIMULATE: &str = files!(
    "simulate/store",
    "simulate/travel",
    "simulate/forces",
    "simulate/integrate",
    "simulate/neighbours",
    "simulate/balls",
    "simulate/impacts",
    "simulate/sweeps",
    "simulate/collide"
);
pub const ITEM: &str = files!("look/item", "look/lone_ribbon");
pub const SPRITE: &str = files!("look/sprite");
pub const MAKE_SPRITE: &str = files!("look/make_sprite");
pub const SIGHT: &str = files!("look/sight");
pub const SURFACE: &str = files!("draw/pictures", "draw/surface");
pub const DRAW: &str = files!("draw/draw");
/// How cross-sections lie along their ribbon, and on screen.
pub const SECTION: &str = files!("look/section");
pub const PIECE: &str = files!("look/section", "draw/piece");
pub const STROKE: &str = files!("draw/stroke", "draw/tube");
pub const SCREEN: &str = files!("fast/screen");
pub const SPLAT: &str = files!("fast/splat");
pub const OCCLUDERS: &str = files!("fast/occluders");
pub const COUNTS: &str = files!("lists/counts");
pub const COMPACTION: &str = files!("lists/compaction");
pub const RADIX: &str = files!("lists/radix");
