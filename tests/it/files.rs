//! Reading files, embedded ones too, and the views of a diagnostic.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde_json::json;
use sparkloom::diagnostic::{Diagnostic, Source, Span};
use sparkloom::files::{Files, embedded};
use sparkloom::host::Host;

use crate::scratch::{Scratch, encodings};

#[test]
fn text_is_the_same_in_every_encoding() {
    let scratch = Scratch::new();
    for bytes in encodings("é 𝄞\r\n\tb\n") {
        assert_eq!(Files::default().text(&scratch.write("a é.rhai", bytes)).unwrap().text, "é 𝄞\r\n\tb\n");
    }
}

#[test]
fn what_cannot_be_read_is_explained_and_still_counts_as_asked_for() {
    let (scratch, files) = (Scratch::new(), Files::default());
    File::create(scratch.path("huge.rhai")).unwrap().set_len(1 << 30).unwrap();
    let refusal = |path: &Path| files.text(path).unwrap_err().render(false);
    assert!(refusal(&scratch.path("huge.rhai")).contains("larger than the limit of 4 MiB"));
    assert!(refusal(&scratch.path("Hugo.rhai")).contains("did you mean `huge.rhai`?"));
    scratch.write("mine.rhai.txt", "");
    assert!(refusal(&scratch.path("mine.rhai")).contains("saved as `mine.rhai.txt`"));
    assert!(refusal(scratch.folder()).contains("it is a folder"));
    assert_eq!(files.asked().len(), 4);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_rather_than_waited_on() {
    let scratch = Scratch::new();
    assert!(std::process::Command::new("mkfifo").arg(scratch.path("pipe")).status().unwrap().success());
    assert!(Files::default().text(&scratch.path("pipe")).unwrap_err().message.contains("not a plain file"));
}

#[test]
fn a_large_file_replaced_by_one_of_equal_length_and_time_is_noticed() {
    let scratch = Scratch::new();
    let long_ago = SystemTime::now() - Duration::from_secs(3600);
    let put = |byte: u8| {
        let draft = scratch.write("draft", vec![byte; 1 << 20]);
        File::options().write(true).open(&draft).unwrap().set_modified(long_ago).unwrap();
        std::fs::rename(draft, scratch.path("big")).unwrap();
    };
    put(1);
    let files = Files::default();
    files.bytes(&scratch.path("big"), 1 << 20).unwrap();
    assert!(Files::default().unchanged(&mut files.asked()));
    put(2);
    assert!(!Files::default().unchanged(&mut files.asked()));
}

#[test]
fn embedded_paths_resolve_their_dots_and_never_reach_the_disk() {
    let fountain = &embedded::gallery()[0];
    assert_eq!(embedded::find("fountain").as_ref(), Some(fountain));
    let source = Files::default().text(Path::new("embedded:/samples/.././scripts/fountain.rhai")).unwrap();
    assert_eq!((&source.path, &*source.text), (fountain, include_str!("../../scripts/fountain.rhai")));
    assert!(Files::default().text(Path::new("embedded:/scripts/../../Cargo.toml")).is_err());
}

#[test]
fn a_copy_takes_along_the_files_that_it_names() {
    let scratch = Scratch::new();
    let text = "import \"../fountain\" as f; // see ../fountain.rhai\nlet a = \"x: ../../samples/README.md; y: 0.5\";";
    embedded::save_copy_of(
        &Host::default(),
        text,
        Path::new("embedded:/scripts/lessons/a.rhai"),
        &scratch.path("mine.rhai"),
    )
    .unwrap();
    let expected = "import \"assets/fountain\" as f; // see ../fountain.rhai\nlet a = \"x: assets/README.md; y: 0.5\";";
    assert_eq!(scratch.text("mine.rhai"), expected);
    assert_eq!(scratch.text("assets/README.md"), include_str!("../../samples/README.md"));
    assert!(scratch.path("assets/fountain.rhai").exists());
}

#[test]
fn every_view_of_a_diagnostic_gives_one_place_in_characters() {
    let source = Arc::new(Source { path: "a.rhai".into(), text: "one\r\n\té = wrong;\r\nthree".into() });
    let error = Diagnostic::error("bad").hint("mend \x1b[2J").at(&Span::new(&source, 11..16));
    let text = error.render(false);
    let column = |mark: &str| text.lines().find_map(|line| Some(line[..line.find(mark)?].chars().count()));
    assert!(text.contains("a.rhai:2:6") && !text.contains(['\x1b', '\r']), "{text}");
    assert_eq!(column("^^^^^"), column("wrong"));
    assert!(error.to_line(Path::new("other")).starts_with("a.rhai:2:6: error: bad (mend"));
    let object = json!({
        "severity": "error", "file": "a.rhai", "line": 2, "column": 6, "message": "bad", "hint": "mend \x1b[2J",
    });
    assert_eq!(error.to_json(), object);

    let edges: Vec<usize> = (0..=source.text.len()).filter(|at| source.text.is_char_boundary(*at)).collect();
    for (index, start) in edges.iter().enumerate() {
        for end in &edges[index..] {
            let text = Diagnostic::error("bad").at(&Span::new(&source, *start..*end)).render(false);
            assert!(text.contains("a.rhai:"), "{text}");
        }
    }
}

#[test]
fn a_path_written_on_windows_is_found_on_any_system() {
    let scratch = Scratch::new();
    scratch.write("lib/sizes.rhai", "export const RATE = 7;");
    let program =
        crate::rig::program_in(scratch.folder(), r#"import "lib\\sizes" as sizes; scene().seed(sizes::RATE);"#);
    assert_eq!(program.effect.scene.number(sparkloom::effect::Prop::SceneSeed), 7.0);
}
