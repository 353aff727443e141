//! Pictures whose pixels are worked out from formulas. Each is kept in `target/tmp/pictures`, to be looked at.

mod blending;
mod interleaving;
mod kinds;
mod light;
mod order;
mod piles;
mod post;
mod ribbons;
mod shading;
mod strokes;
mod textures;
mod views;

use std::cell::Cell;
use std::f32::consts::FRAC_PI_4;
use std::path::Path;

use glam::{Vec2, Vec3, vec2, vec3};
use image::RgbaImage;
use sparkloom::color::{to_linear, to_srgb};
use sparkloom::player::Shot;

use crate::rig::*;
use crate::scratch::Scratch;

/// With the opening's camera, there is a pixel centre at every tenth of a metre from -8 to 8.
const SIDE: u32 = 161;
/// `speck` is one still particle, 2 m across.
const OPENING: &str = "camera().position([0, 0, 10]).look_at([0, 0, 0]);
    fn speck(x, y, z) { emitter(`speck ${rand()}`).at([x, y, z]).burst(1).life_time(8).size(2) }";

const BLACK: Vec3 = Vec3::ZERO;
const WHITE: Vec3 = Vec3::ONE;
const RED: Vec3 = Vec3::X;
const GREEN: Vec3 = Vec3::Y;
const BLUE: Vec3 = Vec3::Z;

fn square(seconds: f64) -> Shot {
    Shot::new(seconds, [SIDE; 2])
}

fn flat_in(folder: &Path, script: &str) -> Rig {
    play_in(folder, &format!("{OPENING} camera().orthographic(16.1); {script}"))
}

fn flat(script: &str) -> Rig {
    flat_in(Path::new(""), script)
}

/// The picture at time 0.
fn draw(script: &str) -> Paper {
    Paper::of(&mut flat(script), &square(0.0))
}

/// With perspective, and the same scale at z = 0.
fn draw_deep(script: &str) -> Paper {
    Paper::of(&mut play(&format!("{OPENING} camera().fov(2 * degrees(atan(0.805))); {script}")), &square(0.0))
}

/// A folder with a picture of plain square cells, `cells.png`, listed row by row.
fn with_cells(columns: u32, side: u32, cells: &[[u8; 4]]) -> Scratch {
    let (scratch, rows) = (Scratch::new(), cells.len() as u32 / columns);
    let texel = |x, y| cells[(y / side * columns + x / side) as usize].into();
    RgbaImage::from_fn(columns * side, rows * side, texel).save(scratch.path("cells.png")).unwrap();
    scratch
}

/// Red and green above blue and white.
fn with_quarters() -> Scratch {
    with_cells(2, 32, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]])
}

/// A picture that is read in metres, and in linear light.
struct Paper(RgbaImage);

impl Paper {
    fn of(rig: &mut Rig, shot: &Shot) -> Self {
        thread_local!(static DRAWN: Cell<u32> = const { Cell::new(0) });
        let (picture, folder) = (rig.picture(shot), Path::new(env!("CARGO_TARGET_TMPDIR")).join("pictures"));
        let test = std::thread::current().name().unwrap_or_default().replace("::", "-");
        std::fs::create_dir_all(&folder).unwrap();
        picture.save(folder.join(format!("{test}-{}.png", DRAWN.replace(DRAWN.get() + 1)))).unwrap();
        Self(picture)
    }

    fn points() -> impl Iterator<Item = Vec2> {
        (-80..=80).flat_map(|y| (-80..=80).map(move |x| vec2(x as f32, y as f32) / 10.0))
    }

    fn light(&self, at: impl Into<Vec2>) -> Vec3 {
        let pixel = (at.into() * vec2(10.0, -10.0) + 80.0).round().as_uvec2();
        let [red, green, blue, _] = self.0[pixel.into()].0.map(|byte| to_linear(f32::from(byte) / 255.0));
        vec3(red, green, blue)
    }

    /// Within 2 of 255, or within a tolerance in light.
    #[track_caller]
    fn assert_within(&self, tolerance: f32, at: impl Into<Vec2>, light: Vec3) {
        let (at, wanted) = (at.into(), light.clamp(BLACK, WHITE));
        let found = self.light(at);
        let close = found.map(to_srgb).abs_diff_eq(wanted.map(to_srgb), 2.0 / 255.0);
        assert!(close || found.abs_diff_eq(wanted, tolerance), "the light at {at} is {found}, not {wanted}");
    }

    #[track_caller]
    fn assert(&self, at: impl Into<Vec2>, light: Vec3) {
        self.assert_within(0.0, at, light);
    }

    /// Points 3 m apart, from x = -6.
    #[track_caller]
    fn assert_row(&self, y: f32, lights: &[Vec3]) {
        for (place, light) in lights.iter().enumerate() {
            self.assert([3.0 * place as f32 - 6.0, y], *light);
        }
    }

    /// Every pixel but those at which the formula leaps.
    #[track_caller]
    fn assert_everywhere(&self, tolerance: f32, formula: impl Fn(Vec2) -> Vec3) {
        for at in Self::points() {
            let wanted = formula(at);
            let mut around = (0..8).map(|eighth| formula(at + Vec2::from_angle(eighth as f32 * FRAC_PI_4) * 0.06));
            if around.all(|near| near.abs_diff_eq(wanted, 0.08)) {
                self.assert_within(tolerance, at, wanted);
            }
        }
    }

    /// The width and height of the bright pixels within 2.5 m of a point, which must be their middle.
    #[track_caller]
    fn assert_sides(&self, middle: impl Into<Vec2>, sides: impl Into<Vec2>) {
        let (middle, sides) = (middle.into(), sides.into());
        let bright = Self::points().filter(|at| at.abs_diff_eq(middle, 2.5) && self.light(*at).max_element() > 0.2);
        let (low, high) = bright.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let fits = (high - low + 0.1).abs_diff_eq(sides, 0.11) && low.midpoint(high).abs_diff_eq(middle, 0.11);
        assert!(fits, "{low}..{high} is not {sides} around {middle}");
    }
}
