//! `sparkloom check`.

use serde_json::json;

use super::{PROGRAM, Ran};
use crate::scratch::{Scratch, encodings};

const MISSPELT: &str = "// é\r\nemitter(\"é\")\r\n\t.velocty([0, 1, 0]);\r\n";

#[test]
fn json_gives_the_place_in_every_encoding_and_goes_on_to_the_next_file() {
    for bytes in encodings(MISSPELT) {
        let scratch = Scratch::new();
        scratch.write("é.rhai", bytes);
        let rows = scratch.sparkloom("check é.rhai gone.rhai fountain --format json").fails(1, "").rows();
        let place = |row: usize| ["severity", "file", "line", "column"].map(|key| rows[row][key].clone());
        assert_eq!(json!([place(0), place(1)]), json!([["error", "é.rhai", 3, 3], ["error", "gone.rhai", null, null]]));
        assert!(rows.len() == 2 && rows[0]["hint"].as_str().unwrap().contains("`velocity`"));
    }
}

#[test]
fn text_and_prints_go_to_standard_error_and_a_warning_is_not_a_failure() {
    let scratch = Scratch::with_script("print(6 * 7);\nemitter(\"a\").spawn_on(\"nothing\");");
    let ran = scratch.sparkloom("check a.rhai").ok();
    assert!(ran.out.is_empty() && ran.err.starts_with("42\nwarning: ") && ran.err.contains("a.rhai:2:"), "{}", ran.err);
}

#[test]
fn the_vs_code_task_matches_what_check_prints() {
    let tasks: serde_json::Value = serde_json::from_str(include_str!("../../../editors/vscode/tasks.json")).unwrap();
    let (task, scratch) = (&tasks["tasks"][0], Scratch::with_script(MISSPELT));
    let arguments = task["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    let ran = Ran::of(scratch.command(PROGRAM).args(arguments.map(|word| word.replace("${file}", "a.rhai"))));
    scratch.write("said", ran.out);
    let pattern = task["problemMatcher"]["pattern"]["regexp"].as_str().unwrap();
    let groups = Ran::of(scratch.command("sed").args(["-E", &format!(r"s/{pattern}/\1 \2 \3 \4/"), "said"]));
    assert_eq!(groups.out, "a.rhai 3 3 error\n");
}

#[test]
fn bad_assets_are_each_located_at_the_line_that_names_them() {
    let scratch = Scratch::with_script(
        "emitter(\"a\").texture(\"gone.png\");\nemitter(\"b\").texture(\"text.png\");\nmesh(\"c\", \"flat.obj\");",
    );
    scratch.write("text.png", "not a picture");
    scratch.write("flat.obj", "v 0 0 0\n");
    let rows = scratch.sparkloom("check a.rhai --format json").fails(1, "").rows();
    assert_eq!(rows.len(), 3, "{rows:?}");
    for ((row, line), words) in rows.iter().zip(1..).zip(["there is no file", "is not a PNG", "has no triangles"]) {
        assert!(row["line"] == line && row["message"].as_str().unwrap().contains(words), "{row}");
    }
}

#[test]
fn control_characters_in_names_do_not_reach_the_terminal() {
    let scratch = Scratch::new();
    let codes = "\u{1b}[2J\u{9b}1m\u{7}\u{7f}";
    let name = if cfg!(windows) { "a\u{9b}1m.rhai".into() } else { format!("a{codes}.rhai") };
    let scripts =
        ["".into(), format!("print(\"{codes}\"); emitter(\"{codes}\").attach(\"x{codes}\").texture(\"{codes}.png\");")];
    for script in scripts {
        scratch.write(&name, script);
        for format in ["text", "short", "json"] {
            let mut command = scratch.command(super::PROGRAM);
            let ran = super::Ran::of(command.args(["check", "--format", format, &name]).env("CLICOLOR_FORCE", "1"));
            let written = [ran.out, ran.err].concat();
            // Our own colours start with an escape too.
            assert!(!written.contains("\u{1b}[2J") && !written.contains(['\u{9b}', '\u{7}', '\u{7f}']), "{written:?}");
        }
    }
}
