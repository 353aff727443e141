//! The language service's answers, at the end of a long script.

use std::hint::black_box;
use std::path::Path;

use sparkloom::files::Files;
use sparkloom::language::Outline;

use crate::stopwatch::*;

/// Each time includes reading the script.
pub fn answers() {
    heading(&["Answer", "2,000 lines, ms", "20,000 lines"]);
    let (files, path) = (Files::default(), Path::new("a.rhai"));
    let complete = |outline: &Outline, at| _ = black_box(outline.completions(at, &files, path));
    type Question<'a> = &'a dyn Fn(&Outline, usize);
    let questions: [(&str, &str, Question); 7] = [
        ("setters", "e0.", &complete),
        ("names", "let x = ", &complete),
        ("nodes", "e0.source(\"", &complete),
        ("a snippet's names", "e0.size(\"=", &complete),
        ("signature", "e0.cone(1, ", &|outline, at| _ = black_box(outline.signature(at))),
        ("definition", "e0", &|outline, at| _ = black_box(outline.definition(at, &files, path))),
        ("colours", "", &|outline, _| _ = black_box(outline.colors())),
    ];
    let emitter = |n| {
        format!(
            "let e{n} = emitter(\"e{n}\").spawn_rate(param(\"rate{n}\", 20, 0..100))\n    .cone(20, 4..6).force(gravity(9.8))
    .color([\"gold\", \"red\"]).opacity([1, 0])\n    .size(\"=.1 * sin(p * PI)\");\n"
        )
    };
    for (name, typed, ask) in questions {
        let [short, long] = [2_000, 20_000].map(|lines| {
            let text = (0..lines / 4).map(emitter).collect::<String>() + typed;
            median((0..5).map(|_| milliseconds(|| ask(&Outline::new(&text), text.len()))))
        });
        println!("| {name} | {short:.1} | {long:.1} |");
    }
}
