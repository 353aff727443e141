//! Runs the bad scripts in `tests/mistakes/`.
//!
//! Each case starts with `// --- title`. Under a line at fault, `//  ^ error: message | hint` marks the column and
//! gives a part of the message and of the hint; `//<` marks the first column. A case has no other diagnostics.

use std::path::Path;
use std::sync::Arc;

use sparkloom::compile::Compiler;
use sparkloom::diagnostic::Diagnostic;
use sparkloom::files::Files;

/// Words of Rust, Rhai or naga that must not reach a user.
const JARGON: [&str; 8] = ["i64", "f64", "ImmutableString", "Dynamic", "::Range", "glam", "anon$", "Handle"];

struct Expected<'a> {
    place: (usize, usize),
    severity: &'a str,
    message: &'a str,
    hint: &'a str,
}

impl Expected<'_> {
    fn is(&self, found: &Diagnostic) -> bool {
        found.span.as_ref().is_some_and(|span| span.line_column() == self.place)
            && found.is_error() == (self.severity == "error")
            && found.message.contains(self.message)
            && found.hint.as_ref().is_some_and(|hint| hint.contains(self.hint))
            && !JARGON.iter().any(|word| format!("{} {:?}", found.message, found.hint).contains(word))
    }
}

fn parse(case: &str) -> (String, Vec<Expected<'_>>) {
    let (mut lines, mut expected) = (Vec::new(), Vec::new());
    for line in case.lines().skip(1) {
        let Some(mark) = line.find(['^', '<']).filter(|_| line.starts_with("//")) else {
            lines.push(line);
            continue;
        };
        let column = if line.starts_with("//<") { 1 } else { mark + 1 };
        let (severity, rest) = line[mark + 2..].split_once(": ").unwrap();
        let (message, hint) = rest.split_once(" |").unwrap();
        expected.push(Expected { place: (lines.len(), column), severity, message, hint: hint.trim() });
    }
    (lines.join("\n"), expected)
}

#[test]
fn each_mistake_is_pointed_at_with_what_to_type() {
    let (mut compiler, mut cases, mut failures) = (Compiler::default(), 0, Vec::new());
    for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes")).unwrap() {
        for case in std::fs::read_to_string(file.unwrap().path()).unwrap().split("// --- ").skip(1) {
            let (script, expected) = parse(case);
            for script in ["\r\n", "\r", "\n"].map(|end| script.replace('\n', end)) {
                let files = Files::default().with_text("main.rhai", script);
                let found = compiler.compile(&files, Path::new("main.rhai"), &Arc::default()).diagnostics;
                if expected.is_empty()
                    || found.len() != expected.len()
                    || !expected.iter().all(|it| found.iter().any(|found| it.is(found)))
                {
                    failures.push(format!("{}\n{found:?}", case.trim_end()));
                    break;
                }
            }
            cases += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(cases >= 50);
}

#[test]
fn each_quick_fix_makes_its_error_go_away() {
    let (mut compiler, mut fixes, mut failures) = (Compiler::default(), 0, Vec::new());
    let mut check = |script: &str| {
        let files = Files::default().with_text("main.rhai", script);
        compiler.compile(&files, Path::new("main.rhai"), &Arc::default()).diagnostics
    };
    for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes")).unwrap() {
        for case in std::fs::read_to_string(file.unwrap().path()).unwrap().split("// --- ").skip(1) {
            let (script, _) = parse(case);
            let before = check(&script);
            for fix in before.iter().filter_map(sparkloom::language::quick_fix) {
                let mended = sparkloom::edit::replace(&script, fix.span.range, &fix.text);
                let after = check(&mended);
                // A line may have a second slip of the same kind, further on.
                let place = |found: &Diagnostic| found.span.as_ref().map(|span| span.range.start);
                let is_next =
                    |found: &Diagnostic| found.message == before[0].message && place(found) > place(&before[0]);
                if after.len() >= before.len() && !after.iter().all(is_next) {
                    failures.push(format!("{}\n{}\n{after:?}", script.trim_end(), mended.trim_end()));
                }
                fixes += 1;
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(fixes >= 25, "{fixes}");
}
