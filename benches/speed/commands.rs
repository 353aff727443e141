//! Whole commands, from start to exit, on scenes that no fast path was made for.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::stopwatch::*;

const SCENES: [&str; 9] =
    ["mid-sized", "textured", "many-emitters", "long-ribbons", "meshes", "forces", "flock", "crowd", "scripted"];

/// The milliseconds that a call takes in a folder, and its peak memory in MiB.
fn run(folder: &Path, call: &str) -> (f64, f64) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sparkloom"));
    command.args(call.split(' ')).current_dir(folder).stdout(Stdio::null()).stderr(Stdio::null());
    let mut peak = f64::NAN;
    let took = milliseconds(|| {
        let mut child = command.spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            peak = memory(&child.id().to_string(), "VmHWM:").unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(2));
        }
        assert!(child.wait().unwrap().success(), "sparkloom {call}");
    });
    (took, peak)
}

pub fn scenes() {
    heading(&["Scene", "Frame, ms", "Ten times as large", "Ratio", "`check`, ms", "`dump`, ms", "`render`, ms"]);
    let folder = tempfile::tempdir().unwrap();
    for name in SCENES {
        let [small, large] = [1, 10].map(|scale| {
            std::fs::write(folder.path().join(format!("{scale}.rhai")), scene(name, scale)).unwrap();
            Playing::new(&scene(name, scale)).frame(15)
        });
        let calls = ["check #.rhai", "dump #.rhai --time 3", "render #.rhai --time 3 -o out.png"].map(|call| {
            let [small, large] = ["1", "10"].map(|scale| run(folder.path(), &call.replace('#', scale)).0);
            format!("{small:.0} / {large:.0}")
        });
        println!("| {name} | {small:.1} | {large:.1} | {:.1} | {} |", large / small, calls.join(" | "));
    }
}

/// A frame's cost is the difference between a long film and a short one.
pub fn export() {
    heading(&["Format", "Frame, ms", "Peak for 30 frames, MiB", "Peak for 300, MiB"]);
    let folder = tempfile::tempdir().unwrap();
    for output in ["out.gif", "out.apng", "out.mp4", "out-###.png"] {
        let [short, long] =
            [3, 12].map(|end| run(folder.path(), &format!("render ribbons --time 2..{end} -o {output}")));
        println!("| `{output}` | {:.1} | {:.0} | {:.0} |", (long.0 - short.0) / 270.0, short.1, long.1);
    }
    let mut playing = Playing::open(&Default::default(), &sparkloom::files::embedded::find("ribbons").unwrap());
    let draw =
        |frame| milliseconds(|| drop(playing.player.picture(&sparkloom::player::Shot::new(f64::from(frame), SIZE))));
    println!("| drawing and reading back alone | {:.1} | | |", median((2..32).map(draw)));
}
