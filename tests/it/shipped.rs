//! The gallery, the lessons and the scripts in the manual: each is free of warnings and draws something.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use sparkloom::compile::{Compiled, Compiler};
use sparkloom::diagnostic::Diagnostic;
use sparkloom::effect::Role;
use sparkloom::files::{Files, embedded};
use sparkloom::player::{Player, Shot};

use crate::rig::{GPU, compile_in};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn assert_silent(name: &str, diagnostics: &[Diagnostic]) {
    assert!(diagnostics.is_empty(), "{name}\n{}", diagnostics.iter().map(|it| it.render(false)).collect::<String>());
}

/// A floor or a label is not enough: the picture must change when the particles and ribbons are taken out of it.
fn assert_plays(name: &str, compiled: Compiled) {
    assert_silent(name, &compiled.diagnostics);
    let program = compiled.program.unwrap();
    let emitters = program.effect.emitters.iter().enumerate();
    let (mut subjects, props): (Vec<_>, Vec<_>) =
        emitters.partition(|(_, emitter)| matches!(emitter.role, Role::Emitter | Role::Ribbon));
    if subjects.is_empty() {
        subjects = props;
    }
    let hidden = subjects.into_iter().map(|(index, _)| index).collect();

    let mut player = Player::new(&GPU, program).unwrap();
    let shot = Shot::new(0.6, [320, 180]);
    let whole = player.still(&shot);
    assert_silent(name, &player.problems());
    assert!(whole != player.still(&Shot { hidden, ..shot }), "{name} draws nothing");
}

fn assert_built_in_plays(path: &Path) {
    assert_plays(embedded::name(path), Compiler::default().compile(&Files::default(), path, &Arc::default()));
}

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

#[test]
fn the_gallery_plays() {
    embedded::gallery().iter().for_each(|path| assert_built_in_plays(path));
}

#[test]
fn the_lessons_play() {
    embedded::lessons().iter().for_each(|path| assert_built_in_plays(path));
}

/// A block runs as if it lay in `scripts/`, so it may name the files there and in `../samples/`.
#[test]
fn every_script_in_the_manual_plays() {
    let root = Path::new(ROOT);
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let pages = docs.map(|name| format!("docs/{}", name.display())).chain(["README.md".into()]);
    let mut blocks = 0;
    for name in pages.filter(|name| name.ends_with(".md")) {
        let text = page(&name);
        for (at, fence) in text.match_indices("```rhai") {
            let (script, _) = text[at + fence.len()..].split_once("\n```").expect("a block ends");
            let place = format!("{name}:{}", text[..at].matches('\n').count() + 1);
            assert_plays(&place, compile_in(&root.join("scripts"), script));
            blocks += 1;
        }
    }
    assert!(blocks > 0, "the manual has no scripts");
}

#[test]
fn the_manual_lists_the_gallery_in_order_and_every_lesson() {
    let listed = |name, start| -> Vec<String> {
        let text = page(name);
        let rows = text.lines().filter_map(|row| row.strip_prefix(start)?.split(['`', ' ']).next());
        rows.map(Into::into).collect()
    };
    let gallery = embedded::gallery();
    assert_eq!(listed("docs/gallery.md", "| [`"), gallery.iter().map(|path| embedded::name(path)).collect::<Vec<_>>());
    let numbers = listed("docs/teaching.md", "| ");
    for lesson in embedded::lessons() {
        assert!(numbers.iter().any(|number| *number == embedded::name(&lesson)[..2]), "{}", lesson.display());
    }
}
