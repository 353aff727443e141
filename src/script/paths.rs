//! `spline` and `svg_path`, and a node that goes along one.

use std::any::TypeId;
use std::sync::Arc;

use glam::DVec4;
use rhai::{Dynamic, Module};

use super::argument::Call;
use super::engine::{ANY, NUMBERS, bind};
use super::reading::{scalar, single};
use super::values::{describe, number, own};
use super::{random, run};
use crate::assets::svg;
use crate::diagnostic::{Diagnostic, grouped};
use crate::effect::grammar::{Excerpt, Wanted, beside, unwrap_url};
use crate::effect::{Form, Path, Shape, Since, Track};
use crate::files::Files;
use crate::limits;

fn spline(call: &Call) -> Result<Option<Path>, Diagnostic> {
    let given = &call.arguments[0];
    let items = given.items().filter(|items| (2..=limits::KEYS).contains(&items.len())).ok_or_else(|| {
        Diagnostic::error(format!(
            "`spline` takes a list of 2 to {} points, not {}",
            limits::KEYS,
            given.items().map_or_else(|| describe(&given.value), |items| items.len().to_string())
        ))
        .hint("write something like `spline([[-3, 0, 0], [0, 2, 0], [3, 0, 0]])`")
    })?;
    let mut knots = Vec::new();
    for item in items {
        let is_pair = item.value.as_array_ref().is_ok_and(|parts| parts.len() == 2);
        let point =
            single(&item, Wanted::new("spline", Form::Fixed(if is_pair { Shape::Pair } else { Shape::Vector })))?;
        knots.push((
            point.truncate().as_vec3(),
            (item.is_literal() && item.tokens != given.tokens).then(|| item.span()),
        ));
    }
    Ok(Path::spline(knots, false))
}

fn svg_path(call: &Call, files: &Files) -> Result<Option<Path>, Diagnostic> {
    let given = &call.arguments[0];
    let text = given.text().ok_or_else(|| {
        Diagnostic::error(format!("`svg_path` takes a file's name or a path's text, not {}", describe(&given.value)))
            .hint("write something like `svg_path(\"M 0 0 Q 5 -8 10 0\", 2)`")
    })?;
    let height = call.arguments.get(1).map_or(Ok(1.0), |height| scalar(height, "height", 1e-6, 1e6))?;
    let drawing = if text.code.trim_end().to_lowercase().ends_with(".svg") {
        let file = beside(&unwrap_url(Excerpt::new(&text))?.named());
        files
            .bytes(&file.path, limits::SCRIPT_BYTES)
            .and_then(|bytes| svg::lines(&crate::files::decode(&bytes), height))
    } else {
        svg::lines(&text.code, height)
    };
    Ok(Path::of_lines(drawing.map_err(|error| error.at(&given.span()))?))
}

pub fn register(module: &mut Module) {
    module.set_custom_type::<Arc<Path>>("path");
    for (name, count) in [("spline", 1), ("svg_path", 1), ("svg_path", 2)] {
        bind(module, name, &vec![ANY; count], move |position, values| {
            run::with(|run| {
                let call = Call::new(name, &run.code.sources, position, values);
                let path = if name == "spline" { spline(&call) } else { svg_path(&call, &run.files) };
                let error = |message: String, hint| Diagnostic::error(message).hint(hint).at(&call.span());
                match path.map_err(|error| error.at(&call.span()))? {
                    None => Err(error("this path has no length".into(), "give it two points that lie apart")),
                    Some(path) if path.point_count() > limits::PATH_POINTS => {
                        let most = grouped(limits::PATH_POINTS as u64);
                        Err(error(
                            format!("this path needs more than {most} points"),
                            "simplify it, or share it among several ribbons",
                        ))
                    }
                    Some(path) => {
                        run.path_points += path.point_count();
                        match run.path_points > limits::ALL_PATH_POINTS {
                            true => Err(error(
                                "this script makes too many paths".into(),
                                "make each path once, and keep it in a variable",
                            )),
                            false => Ok(Dynamic::from(Arc::new(path))),
                        }
                    }
                }
            })
        });
    }
    for fraction in NUMBERS {
        bind(module, "point_at", &[TypeId::of::<Arc<Path>>(), fraction], |_, arguments| {
            let point = own::<Arc<Path>>(arguments[0]).zip(number(arguments[1])).map(|(path, p)| path.at(p as f32));
            Ok(Dynamic::from(point.unwrap_or_default().as_dvec3()))
        });
    }
}

/// Goes along a path at an even speed, again and again.
#[derive(Debug)]
pub struct Journey {
    pub path: Arc<Path>,
    pub seconds: f64,
}

impl Track for Journey {
    fn at(&self, seconds: f64, _: &Since) -> Result<DVec4, Diagnostic> {
        Ok(self.path.at((seconds / self.seconds).rem_euclid(1.0) as f32).as_dvec3().extend(0.0))
    }

    fn fingerprint(&self) -> u64 {
        random::mix(self.path.hash, self.seconds.to_bits())
    }
}
