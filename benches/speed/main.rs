//! The benchmarks of `docs/performance.md`, as Markdown tables. `cargo bench -- NAME…` runs some of them.

mod commands;
mod edits;
mod frames;
mod language;
mod snippets;
mod stopwatch;

const PARTS: [(&str, fn()); 12] = [
    ("shipped", frames::shipped),
    ("outputs", frames::outputs),
    ("seeks", frames::seeks),
    ("scenes", commands::scenes),
    ("closures", snippets::closures),
    ("glsl", snippets::glsl),
    ("language", language::answers),
    ("export", commands::export),
    ("numbers", edits::numbers),
    ("structure", edits::structure),
    ("panels", edits::panels),
    ("reloads", edits::reloads),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("On {}.", stopwatch::GPU.name());
    for (name, run) in PARTS.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        println!("\n## {name}\n");
        run();
    }
}
