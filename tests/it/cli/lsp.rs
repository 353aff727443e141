//! The language server, with Neovim and the shipped set-up as its client.

use std::path::Path;
use std::process::Command;

use crate::scratch::Scratch;

#[test]
fn neovim_gets_errors_fixes_help_and_completions() {
    let (scratch, root) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let line = r#"emitter("😀").velocty([0, 1, 0]).source("hand").color("red");"#;
    let script = scratch.write("my sparks é.rhai", format!("node(\"hand\");\r\n{line}\r\n"));
    let program_folder = Path::new(env!("CARGO_BIN_EXE_sparkloom")).parent().unwrap().to_owned();
    let folders = [program_folder]
        .into_iter()
        .chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>());
    let mut neovim = Command::new("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u"]).arg(root.join("editors/neovim/sparkloom.lua"));
    neovim.arg(script).arg("-S").arg(root.join("tests/it/cli/lsp.lua"));
    neovim.env("PATH", std::env::join_paths(folders).unwrap()).env("XDG_CACHE_HOME", scratch.folder());
    let output = neovim.output().expect("the tests need Neovim");
    let expected = [
        // Neovim counts bytes.
        "error 1 16 `emitter` has no setting `velocty`",
        &format!("fixed {}", line.replace("velocty", "velocity")),
        "hover m/s",
        "signature velocity(value)",
        "definition 5",
        "colour 1",
        "completion additive",
    ];
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.lines().eq(expected), "{said}{}", String::from_utf8_lossy(&output.stderr));
}
