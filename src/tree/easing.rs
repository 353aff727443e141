//! The easings, which scripts and snippets have under the same names. The curves are Robert Penner's.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use super::{Expr, FLOAT, Op, UINT};

/// In the order of `library_ease_in`.
const CURVES: [&str; 10] = ["sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"];
const ENDS: [&str; 3] = ["in", "out", "in_out"];

#[derive(Clone, Copy, Debug)]
pub struct Easing {
    pub curve: usize,
    pub ends: usize,
}

/// One with no curve in its name is cubic.
pub static EASINGS: LazyLock<Vec<(String, Easing)>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (ends, word) in ENDS.iter().enumerate() {
        all.push((format!("ease_{word}"), Easing { curve: 2, ends }));
        let named = |(curve, name)| (format!("ease_{word}_{name}"), Easing { curve, ends });
        all.extend(CURVES.iter().enumerate().map(named));
    }
    all
});

impl Easing {
    pub fn named(name: &str) -> Option<Self> {
        EASINGS.iter().find(|(known, _)| known == name).map(|(_, easing)| *easing)
    }

    /// Its call in the tree.
    pub fn of(self, x: Expr) -> Expr {
        let [curve, ends] = [self.curve, self.ends].map(|number| Op::Integer(number as i64).of(UINT, []));
        Op::Builtin("library_ease").of(FLOAT, [curve, ends, x])
    }

    pub fn at(self, x: f64) -> f64 {
        let x = x.clamp(0.0, 1.0);
        match ENDS[self.ends] {
            "in" => self.ease_in(x),
            "out" => 1.0 - self.ease_in(1.0 - x),
            _ if x < 0.5 => self.ease_in(2.0 * x) / 2.0,
            _ => 1.0 - self.ease_in(2.0 - 2.0 * x) / 2.0,
        }
    }

    fn ease_in(self, x: f64) -> f64 {
        let is_half = ENDS[self.ends] == "in_out";
        let rise = if x > 0.0 { (10.0 * x - 10.0).exp2() } else { 0.0 };
        match CURVES[self.curve] {
            "sine" => 1.0 - (x * PI / 2.0).cos(),
            "expo" => rise,
            "circ" => 1.0 - (1.0 - x * x).sqrt(),
            "back" => x * x * (x + (x - 1.0) * if is_half { 2.594_909_5 } else { 1.70158 }),
            "elastic" => rise * ((x - 1.0) * TAU / if is_half { 0.45 } else { 0.3 }).cos(),
            "bounce" => {
                let arcs = [(0.0, 1.0), (1.5, 0.25), (2.25, 0.0625), (2.625, 0.015625)];
                let height = |(middle, top): (f64, f64)| top - (2.75 * (1.0 - x) - middle).powi(2);
                arcs.map(height).into_iter().fold(0.0, f64::max)
            }
            _ => x.powi(self.curve as i32 + 1),
        }
    }
}
