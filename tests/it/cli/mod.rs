//! The real program, called as a user calls it.

mod check;
mod dump;
mod export;
mod faults;
mod info;
mod lsp;
mod render;
mod zip;

use std::process::{Child, Command, Stdio};

use serde_json::Value;
use sparkloom::files::embedded;

use crate::scratch::Scratch;

const PROGRAM: &str = env!("CARGO_BIN_EXE_sparkloom");

struct Ran {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), out, err }
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    fn fails(self, status: i32, words: &str) -> Self {
        assert!(self.status == Some(status) && self.err.contains(words), "{:?}: {}", self.status, self.err);
        assert!(!self.err.contains("panicked"), "{}", self.err);
        self
    }

    fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A program that runs until the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Scratch {
    fn with_script(text: &str) -> Self {
        let scratch = Self::new();
        scratch.write("a.rhai", text);
        scratch
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder()).stdin(Stdio::null());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("CLICOLOR_FORCE");
        command
    }

    fn sparkloom(&self, arguments: &str) -> Ran {
        Ran::of(self.command(PROGRAM).args(arguments.split_whitespace()))
    }
}

#[test]
fn a_new_script_is_clean_has_particles_and_never_replaces_a_file() {
    let scratch = Scratch::new();
    scratch.sparkloom("new a.rhai").ok();
    assert_eq!(scratch.sparkloom("check --format json a.rhai").ok().out, "");
    assert!(scratch.sparkloom("dump a.rhai --time 3").ok().rows().len() > 100);

    scratch.write("a.rhai", "mine");
    scratch.sparkloom("new a.rhai").fails(1, "exists already");
    scratch.sparkloom("new a.rhai --from fountain").fails(1, "exists already");
    scratch.sparkloom("new b.rhai --from fontain").fails(2, "did you mean `fountain`?");
    scratch.sparkloom("new nowhere/b.rhai").fails(1, "no such folder");
    assert_eq!((scratch.names(), &*scratch.text("a.rhai")), (vec!["a.rhai".to_owned()], "mine"));
}

#[test]
fn a_copy_of_every_built_in_script_is_clean_in_any_folder() {
    let scratch = Scratch::new();
    let names = scratch.sparkloom("list").ok().out;
    assert_eq!(names.lines().count(), embedded::gallery().len() + embedded::lessons().len());
    let copies: String = names.lines().map(|name| format!(" {name}.rhai")).collect();
    for name in names.lines() {
        scratch.sparkloom(&format!("new {name}.rhai --from {name}")).ok();
    }
    assert_eq!(scratch.sparkloom(&format!("check --format short {copies}")).ok().out, "");
}

#[test]
fn wrong_calls_exit_with_2_and_say_what_to_type() {
    let scratch = Scratch::with_script("emitter(\"a\");");
    let cases = [
        ("rendr a.rhai -o a.png", "did you mean `render`?"),
        ("a", "did you mean `a.rhai`?"),
        ("check", "FILE"),
        ("render a.rhai", "--output"),
        ("render a.rhai -o a.bmp", "end it in .png"),
        ("render a.rhai -o a.gif", "--time 2..5"),
        ("render a.rhai -o a.png --loop", "--time 2..5"),
        ("render a.rhai -o a.png --time -1", "seconds from 0"),
        ("render a.rhai -o a.png --time nan", "seconds from 0"),
        ("render a.rhai -o a.png --time 3..1", "end after it starts"),
        ("render a.rhai -o a.png --size 0x10", "from 1 to 8192"),
        ("render a.rhai -o a.png --size 9000x10", "from 1 to 8192"),
        ("render a.rhai -o a.gif --time 0..1 --fps 60", "at most 50"),
        ("render a.rhai -o a.gif --time 0..1e7", "the limit is 1000000"),
        ("render a.rhai -o a.mp4 --time 0..1 --transparent", ".webm"),
        ("render a.rhai -o a.png --time 0..1 --sheet 8x8 --size 1280x720", "one cell"),
        ("dump a.rhai --send go", "launch@1.5"),
        ("dump a.rhai --send go@1:1,2", "launch@1.5:0,2,0"),
        ("bench a.rhai --frames 0", "--frames"),
        ("export a.rhai -o a.fbx", ".obj, .glb"),
    ];
    for (arguments, words) in cases {
        assert_eq!(scratch.sparkloom(arguments).fails(2, words).out, "");
    }
    assert_eq!(scratch.names(), ["a.rhai"]);
}

#[cfg(unix)]
#[test]
fn completions_and_definitions_name_what_there_is() {
    let scratch = Scratch::new();
    let completions = scratch.write("completions", scratch.sparkloom("completions bash").ok().out);
    let complete = "source $0; COMP_WORDS=(sparkloom render --tr); COMP_CWORD=2; \
        _sparkloom sparkloom --tr render; echo ${COMPREPLY[@]}";
    assert_eq!(Ran::of(scratch.command("bash").args(["-c", complete]).arg(completions)).out, "--transparent\n");
    // zsh numbers the words after the program's name from 1, and the command is the first.
    let zsh = scratch.sparkloom("completions zsh").ok().out;
    assert!(zsh.contains("case $line[1] in") && !zsh.contains("$line[2]") && zsh.contains("; _files}"));
    assert!(scratch.sparkloom("definitions").ok().out.contains("fn ribbon_shape("));
}

#[test]
fn bench_counts_the_particles_after_its_last_frame() {
    let scratch = Scratch::with_script(
        r#"emitter("a").spawn_rate(100).life_time(10); mesh("floor", "plane"); label("not a particle");"#,
    );
    let rows = scratch.sparkloom("bench a.rhai --time 1.005 --frames 6 --size 64x64 --json").ok().rows();
    // Born at 0, 0.01, … 1.10.
    assert_eq!(rows[0]["particles"], 111);
    let [median, p95] = ["median_ms", "p95_ms"].map(|key| rows[0][key].as_f64().unwrap());
    assert!(0.0 < median && median <= p95 && rows[0]["adapter"].is_string());
}
