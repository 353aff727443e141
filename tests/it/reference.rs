//! The generated reference is current, and names only what exists.

use std::path::Path;

use sparkloom::script::reference;
use sparkloom::{edit, limits};

#[test]
fn the_generated_files_are_current() {
    let place = |path| Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let page = std::fs::read_to_string(place("docs/limits.md")).unwrap();
    let table = page.find('|').unwrap()..page.rfind("|\n").unwrap() + 2;
    for (path, text) in [
        ("docs/reference.md", reference::markdown()),
        ("editors/sparkloom.d.rhai", reference::definitions()),
        ("docs/limits.md", edit::replace(&page, table, &limits::table())),
    ] {
        let file = place(path);
        if std::env::var_os("UPDATE_REFERENCE").is_some() {
            std::fs::write(&file, &text).unwrap();
        }
        let saved = std::fs::read_to_string(&file).unwrap();
        assert!(saved.lines().eq(text.lines()), "{path} is stale: run `UPDATE_REFERENCE=1 cargo test reference`");
    }
}

#[test]
fn every_documented_function_can_be_called() {
    for entry in reference::entries().iter().filter(|entry| entry.group == "Functions") {
        let count = entry.signature.split(',').count();
        let call = |argument: &str| format!("{}({})", entry.name, vec![argument; count].join(", "));
        let in_a_track = format!("node(`n`).scale(|t| 2 + {});", call("`OnPlay`"));
        let mut scripts =
            ["1", "[1, 2, 3]", "[[0, 1]]", "1..2"].map(call).into_iter().chain([in_a_track, entry.example()]);
        assert!(scripts.any(|script| crate::script::run(&script).diagnostics.is_empty()), "{}", entry.signature);
    }
}

#[test]
fn every_documented_method_is_known_to_its_handles() {
    for entry in reference::entries() {
        for constructor in &entry.on {
            let arguments = match *constructor {
                "camera" | "scene" => "",
                "mesh" => "\"m\", \"cube\"",
                _ => "\"a\"",
            };
            let found = crate::script::run(&format!("{constructor}({arguments}).{}(());", entry.name)).diagnostics;
            assert!(
                found.len() == 1 && !found[0].message.contains("no setting"),
                "{constructor}.{}: {found:?}",
                entry.name
            );
        }
    }
}

#[test]
fn every_entry_has_an_example_that_uses_it_and_compiles_with_no_warning() {
    let scratch = crate::scratch::Scratch::new();
    image::RgbaImage::new(16, 16).save(scratch.path("map.png")).unwrap();
    scratch.write("shapes.glsl", "float wave(float p) { return sin(9. * p); }");
    let fault = |entry: &reference::Entry| {
        let example = entry.example();
        let found = crate::rig::compile_in(scratch.folder(), &example).diagnostics;
        (!example.contains(entry.name) || !found.is_empty()).then(|| format!("{}: {example}\n{found:?}", entry.name))
    };
    let faults: Vec<String> = reference::entries().iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
