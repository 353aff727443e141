//! Interrupts, full disks, closed pipes, missing programs and limits: a clear message, and no file harmed.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::process::Stdio;

use sparkloom::limits;

use super::{PROGRAM, Ran, Running};
use crate::scratch::{Scratch, eventually};

const BUSY: &str = r#"emitter("a").spawn_rate(3000).radial_velocity(1..6).color("red".."cyan").size(0.2);"#;

impl Scratch {
    /// Runs the program after some lines of shell, such as a `ulimit`.
    fn under(&self, setting: &str, arguments: &str) -> Ran {
        let line = format!("{setting}; exec \"$0\" \"$@\"");
        Ran::of(self.command("bash").args(["-c", &line, PROGRAM]).args(arguments.split(' ')))
    }

    #[track_caller]
    fn assert_kept(&self, name: &str) {
        assert_eq!(self.text(name), "precious");
        assert!(!self.names().iter().any(|name| name.starts_with('.')), "{:?}", self.names());
    }
}

#[test]
fn an_interrupted_export_leaves_the_old_file_and_no_litter() {
    for (signal, output, old) in [("INT", "a.gif", "a.gif"), ("TERM", "a.mp4", "a.mp4"), ("INT", "f#.png", "f0.png")] {
        let scratch = Scratch::with_script(BUSY);
        scratch.write(old, "precious");
        let mut command = scratch.command(PROGRAM);
        command.args(["render", "a.rhai", "--time", "0..9999", "--size", "64x64", "-o", output]).stderr(Stdio::null());
        let mut running = Running(command.spawn().unwrap());
        eventually("the draft", || (scratch.names().len() > 2).then_some(()));
        Ran::of(scratch.command("sh").args(["-c", &format!("kill -{signal} {}", running.0.id())])).ok();
        assert_eq!(eventually("the end", || running.0.try_wait().unwrap()).code(), Some(130));
        scratch.assert_kept(old);
        assert_eq!(scratch.names().len(), 2);
    }
}

#[test]
fn under_nohup_an_export_outlives_its_terminal() {
    let scratch = Scratch::with_script(BUSY);
    let mut command = scratch.command("nohup");
    command.arg(PROGRAM).args("render a.rhai --time 0..1 --size 64x64 -o a.gif".split(' '));
    let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    eventually("the draft", || (scratch.names().len() > 1).then_some(()));
    Ran::of(scratch.command("sh").args(["-c", &format!("kill -HUP {}", running.0.id())])).ok();
    assert!(eventually("the end", || running.0.try_wait().unwrap()).success());
    assert_eq!(scratch.names(), ["a.gif", "a.rhai"]);
}

#[test]
fn a_write_that_fails_part_way_leaves_the_old_file() {
    let scratch = Scratch::with_script(&format!("{BUSY} ribbon(\"r\");"));
    // Files may not pass 2 KiB. With the signal ignored, a write fails as it does on a full disk.
    let small_disk = "trap '' XFSZ; ulimit -f 2; export MESA_SHADER_CACHE_DISABLE=true";
    let film = "render a.rhai --size 256x256 --time 1..1.2";
    let cases =
        [("render a.rhai", "a.png"), (film, "a.gif"), (film, "a.apng"), (film, "a.mp4"), ("export a.rhai", "a.glb")];
    for (command, name) in cases {
        scratch.write(name, "precious");
        scratch.under(small_disk, &format!("{command} -o {name}")).fails(1, &format!("cannot write `{name}`"));
        scratch.assert_kept(name);
    }
}

#[test]
fn a_closure_that_fails_part_way_fails_the_export() {
    let scratch =
        Scratch::with_script("emitter(\"a\");\ncamera().position(|t| if t < 1.5 { [0, 2, 9] } else { oops });");
    for (options, name) in [("--time 1..2 --fps 4", "a.gif"), ("--time 1.75", "a.png")] {
        scratch.write(name, "precious");
        scratch.sparkloom(&format!("render a.rhai --size 32x32 {options} -o {name}")).fails(1, "a.rhai:2:");
        scratch.assert_kept(name);
    }
}

#[test]
fn an_output_never_replaces_what_the_script_reads() {
    let scratch = Scratch::with_script(
        r#"glsl("a.glsl"); mesh("m", "a.obj"); ribbon("r").texture("f1.png").ribbon_shape("=half_of(p)");"#,
    );
    scratch.write("a.glsl", "float half_of(float x) { return x / 2.; }");
    scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    image::RgbaImage::new(2, 2).save(scratch.path("f1.png")).unwrap();
    std::os::unix::fs::symlink("a.rhai", scratch.path("link.png")).unwrap();
    let contents = || scratch.names().iter().map(|name| std::fs::read(scratch.path(name)).unwrap()).collect::<Vec<_>>();
    let before = contents();
    let calls = ["-o ./f1.png", "-o link.png", "-o f#.png --time 0..1", "-o f1.png --watch"];
    for call in calls.map(|call| format!("render a.rhai {call}")) {
        scratch.sparkloom(&call).fails(2, "a file that the script reads");
    }
    for name in ["a.glsl", "a.obj"] {
        scratch.sparkloom(&format!("export a.rhai -o {name}")).fails(2, "a file that the script reads");
    }
    assert_eq!(contents(), before);
}

#[test]
fn a_full_or_closed_standard_output_is_an_error_and_a_closed_standard_error_is_not() {
    let scratch = Scratch::with_script(BUSY);
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for arguments in [&["dump", "a.rhai"][..], &["completions", "zsh"], &["definitions"], &["list"]] {
        let full = File::create("/dev/full").unwrap();
        Ran::of(scratch.command(PROGRAM).args(arguments).stdout(full)).fails(1, "standard output: no space left");
    }
    Ran::of(scratch.command(PROGRAM).args(["dump", "a.rhai"]).stdout(closed())).fails(1, "broken pipe");
    Ran::of(scratch.command(PROGRAM).args(["check", "a.rhai"]).stderr(closed())).ok();
}

#[test]
fn a_missing_driver_or_ffmpeg_says_what_to_install() {
    let scratch = Scratch::with_script(BUSY);
    let no_driver = "export VK_DRIVER_FILES=/nonexistent VK_ICD_FILENAMES=/nonexistent";
    scratch.under(no_driver, "render a.rhai -o a.png").fails(1, "mesa-vulkan-drivers");
    scratch.under(no_driver, "check a.rhai").ok();
    scratch.under("PATH=/nonexistent", "render a.rhai --time 0..1 -o a.mp4").fails(1, "install ffmpeg");
    assert_eq!(scratch.names(), ["a.rhai"]);
}

#[test]
fn what_is_past_a_limit_is_refused_within_a_cap_on_memory_and_time() {
    let scratch = Scratch::new();
    File::create(scratch.path("huge.png")).unwrap().set_len(1 << 36).unwrap();
    scratch.write("faces.obj", format!("v 0 0 0\n{}", "f 1 1 1 1 1 1 1 1 1 1 1 1\n".repeat(100_001)));
    scratch.write("long.glsl", " ".repeat(limits::GLSL_FILE_BYTES + 1));
    scratch
        .write("twice.glsl", (1..60).map(|n| format!("#define A{n} A{0} A{0}\n", n - 1)).collect::<String>() + "A59");
    scratch.write(
        "same.glsl",
        (1..100).map(|n| format!("struct S{n} {{ float x; }}; void f(S{n} s) {{}}\n")).collect::<String>(),
    );
    image::GrayImage::new(limits::TEXTURE_SIDE + 1, 1).save(scratch.path("wide.png")).unwrap();
    (0..5).for_each(|n| image::GrayImage::new(64, 64).save(scratch.path(&format!("dot{n}.png"))).unwrap());
    let each = |count: usize, part: fn(usize) -> String| (0..count).map(part).collect::<String>();
    let snippet = |code: String| format!("emitter(\"a\").size(`={code}`);");
    let written = [
        (r#"emitter("a").texture("huge.png");"#, "256 MiB"),
        (r#"emitter("a").texture("wide.png");"#, "8192 a side"),
        (r#"emitter("a").texture("dot0.png").texture_frame([64, 64]);"#, "2048"),
        (r#"glsl("/dev/zero");"#, "not a plain file"),
        (r#"glsl("long.glsl");"#, "longer"),
        (r#"glsl("twice.glsl");"#, "#define"),
        (r#"glsl("same.glsl");"#, "64 functions"),
        (r#"mesh("a", "faces.obj");"#, "1000000 triangles"),
        (r#"emitter("a").burst(1e10);"#, "16000000"),
        (r#"emitter("a").burst(1e6).update(|p, dt| {}, `cpu`);"#, "200000"),
        (r#"emitter("a").spawn_rate(1e4).life_time(100).output("ribbon").ribbon_segments(4000);"#, "trail points"),
        (r#"emitter("a").life_time(1000).output("ribbon").trail_interval(0.001);"#, "16384"),
        (r#"emitter("a").emitter_time(1e12);"#, "100000000"),
        (r#"for i in 0..1000000 { emitter(`e${i}`); }"#, "2000"),
        (r#"let s = "ab"; loop { s += s; }"#, "too large"),
        (r#"let a = [1]; loop { a += a; }"#, "too large"),
        ("fn f() { f() } f();", "itself"),
        ("loop {}", "too long"),
    ];
    let made = [
        (each(50_000, |n| format!("let a{n} = 1; let b{n} = 1; let c{n} = 1;\n")), "too long"),
        ("\n".repeat(1_000_000), "60000 lines"),
        ("(".repeat(1_000_000), "300 deep"),
        (snippet(" ".repeat(100_000) + "p"), "longer"),
        (snippet(format!("{}p{}", "(".repeat(30_000), ")".repeat(30_000))), "nested"),
        (snippet("p + ".repeat(10_000) + "p"), "chains"),
        (snippet("float a[2000000000]; return 1;".into()), "arrays"),
        (
            each(9, |n| {
                format!("send(\"s\").payload(#{{ v{n}: 1 }}); emitter(\"e{n}\").spawn_on(\"s\").size(\"=event.v{n}\");")
            }),
            "8 attributes",
        ),
        (
            each(5, |n| format!("image(\"i{n}\", \"dot{n}.png\");"))
                + &*format!("emitter(\"a\").shade(`=color{}`);", each(5, |n| format!(" * sample(\"i{n}\", uv).rgb"))),
            "at most 4",
        ),
    ];
    let capped = "ulimit -d 500000 -t 20";
    for (script, words) in written.map(|(script, words)| (script.to_owned(), words)).into_iter().chain(made) {
        scratch.write("a.rhai", script);
        scratch.under(capped, "check a.rhai").fails(1, words).fails(1, "--> ");
    }
    scratch.under(capped, "check huge.png").fails(1, "limit of 4 MiB");
}

#[test]
fn a_limit_that_only_playing_meets_is_refused_in_place() {
    let cases = [
        (r#"for i in 0..9 { emitter(`e${i}`).burst(4e6).force(gravity(1)); }"#, 1, "MiB"),
        (r#"send("s").count(1e7).every(0.01); emitter("a").spawn_on("s");"#, 1, "16000000"),
        (r#"for i in 0..2000 { send("s").every(1); } emitter("a").spawn_on("s");"#, 1, "timeline holds"),
        (r#"emitter("a").spawn_rate(|t| 5);"#, 10_000_000, "timeline holds"),
    ];
    for (script, seconds, words) in cases {
        let ran =
            Scratch::with_script(script).under("ulimit -d 2000000 -t 60", &format!("dump a.rhai --time {seconds}"));
        ran.fails(1, words).fails(1, "a.rhai:1:");
    }
}

#[test]
fn an_exports_memory_does_not_grow_with_its_length() {
    let scratch = Scratch::with_script(r#"emitter("a");"#);
    let mut command = scratch.command(PROGRAM);
    command.args("render a.rhai --time 0..9999 --size 256x256 -o f#.png".split(' '));
    let running = Running(command.spawn().unwrap());
    let kib_after = |frames: usize| {
        let staged = || scratch.names().iter().filter_map(|name| scratch.path(name).read_dir().ok()).flatten().count();
        eventually("frames", || (staged() >= frames).then_some(()));
        let status = std::fs::read_to_string(format!("/proc/{}/status", running.0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<i64>().unwrap()
    };
    // Keeping 200 frames would take 50 MiB.
    let early = kib_after(50);
    assert!(kib_after(250) - early < 10 << 10);
}
