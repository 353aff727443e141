//! Every way that editors save, through the real watcher and reloader.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use sparkloom::effect::Prop;
use sparkloom::host::Host;
use sparkloom::reload::{Reload, Reloader};

use crate::scratch::{Scratch, eventually};

/// Longer than a poll and the doubt about an empty file together.
const QUIET: Duration = Duration::from_millis(1200);

fn script(rate: u32) -> String {
    format!("emitter(\"a\").spawn_rate({rate});\n")
}

struct Session {
    reloader: Reloader,
    scratch: Scratch,
}

impl Session {
    fn start(scratch: Scratch, name: &str) -> Self {
        Self { reloader: Reloader::start(scratch.path(name), None, || {}), scratch }
    }

    /// `a.rhai`, with a rate of 1, loaded.
    fn playing() -> Self {
        let scratch = Scratch::new();
        scratch.write("a.rhai", script(1));
        let session = Self::start(scratch, "a.rhai");
        session.expect_rate(1);
        session
    }

    fn next(&self) -> Reload {
        eventually("a reload", || self.reloader.take(Duration::ZERO))
    }

    /// The very next reload, with no error or empty scene before it.
    #[track_caller]
    fn expect_rate(&self, rate: u32) {
        let compiled = self.next().compiled;
        assert_eq!(compiled.diagnostics, []);
        assert_eq!(compiled.program.unwrap().effect.emitters[0].props.number(Prop::SpawnRate), f64::from(rate));
    }

    #[track_caller]
    fn expect_error(&self, words: &str) {
        let compiled = self.next().compiled;
        assert!(compiled.program.is_none());
        assert!(compiled.diagnostics.iter().any(|error| error.message.contains(words)), "{:?}", compiled.diagnostics);
    }

    #[track_caller]
    fn expect_nothing(&self) {
        sleep(QUIET);
        assert!(self.reloader.take(QUIET).is_none());
    }

    fn run(&self, program: &str, arguments: &[&str], keys: &str) {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.scratch.folder());
        command.env("HOME", self.scratch.folder()).env("TERM", "xterm").env_remove("GIT_DIR");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut keyboard = child.stdin.take().unwrap();
        keyboard.write_all(keys.as_bytes()).unwrap();
        assert!(eventually(program, || child.try_wait().unwrap()).success());
    }
}

#[test]
fn renaming_the_script_away_and_writing_a_new_one_is_one_reload() {
    let session = Session::playing();
    for rate in 2..7 {
        fs::rename(session.scratch.path("a.rhai"), session.scratch.path("a.rhai~")).unwrap();
        sleep(Duration::from_millis(20));
        session.scratch.write("a.rhai", script(rate));
        fs::remove_file(session.scratch.path("a.rhai~")).unwrap();
        session.expect_rate(rate);
    }
    session.expect_nothing();
}

#[test]
fn renaming_a_temporary_file_over_the_script_is_one_reload() {
    let session = Session::playing();
    fs::rename(session.scratch.write(".a.tmp", script(2)), session.scratch.path("a.rhai")).unwrap();
    session.expect_rate(2);
    session.expect_nothing();
}

#[test]
fn truncating_and_writing_the_same_text_does_nothing() {
    let session = Session::playing();
    for pause in [5, 30, 150] {
        session.scratch.write("a.rhai", "");
        sleep(Duration::from_millis(pause));
        session.scratch.write("a.rhai", script(1));
        sleep(Duration::from_millis(600));
    }
    session.expect_nothing();
}

#[test]
fn a_script_that_stays_empty_is_believed() {
    let session = Session::playing();
    session.scratch.write("a.rhai", "");
    assert!(session.next().compiled.program.unwrap().effect.emitters.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_slow_write_is_read_when_it_is_complete() {
    let session = Session::playing();
    // The folder is watched a moment after the first compile.
    session.expect_nothing();
    let mut file = File::create(session.scratch.path("a.rhai")).unwrap();
    for piece in script(2).as_bytes().chunks(2) {
        file.write_all(piece).unwrap();
        sleep(Duration::from_millis(60));
    }
    drop(file);
    session.expect_rate(2);
}

#[test]
fn a_compile_that_meets_a_half_saved_file_is_not_shown() {
    let session = Session::playing();
    session.scratch.write("a.rhai", "");
    session.reloader.set_text(session.scratch.path("other.rhai"), None);
    assert!(session.reloader.take(Duration::from_millis(100)).is_none());
    session.scratch.write("a.rhai", script(1));
    session.expect_rate(1);
}

#[test]
fn each_mend_of_a_script_that_starts_broken_shows() {
    let scratch = Scratch::new();
    let text = "import \"lib/rates\" as rates; emitter(\"a\").spawn_rate(rates::RATE).texture(\"dot.png\");";
    scratch.write("a.rhai", text.replace(");", ""));
    let session = Session::start(scratch, "a.rhai");
    assert!(session.next().compiled.program.is_none());
    session.scratch.write("a.rhai", text);
    session.expect_error("rates");
    session.scratch.write("lib/rates.rhai", "export const RATE = 7;");
    session.expect_error("dot.png");
    image::RgbaImage::new(2, 2).save(session.scratch.path("dot.png")).unwrap();
    session.expect_rate(7);

    session.scratch.write("lib/rates.rhai", "export const RATE = 8;");
    session.expect_rate(8);
    session.scratch.write("dot.png", &fs::read(session.scratch.path("dot.png")).unwrap()[..40]);
    session.expect_error("is damaged");
}

#[cfg(unix)]
#[test]
fn a_link_into_another_folder_is_followed_wherever_it_leads() {
    use std::os::unix::fs::symlink;
    let scratch = Scratch::new();
    symlink(scratch.write("one/real.rhai", script(1)), scratch.path("link.rhai")).unwrap();
    let session = Session::start(scratch, "link.rhai");
    let link = session.scratch.path("link.rhai");
    session.expect_rate(1);
    session.scratch.write("one/real.rhai", script(2));
    session.expect_rate(2);
    sparkloom::edit::save(&Host::default(), &link, &script(2), &script(3)).unwrap();
    session.expect_rate(3);
    fs::remove_file(&link).unwrap();
    symlink(session.scratch.write("two/real.rhai", script(4)), &link).unwrap();
    session.expect_rate(4);
    session.scratch.write("two/real.rhai", script(5));
    session.expect_rate(5);
}

#[test]
fn saves_that_raise_no_event_and_keep_length_and_time_are_found() {
    let session = Session::playing();
    // A write through a hard link raises events only in the link's folder.
    let (path, elsewhere) = (session.scratch.path("a.rhai"), Scratch::new());
    fs::hard_link(&path, elsewhere.path("b.rhai")).unwrap();
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    for rate in [2, 3] {
        let mut file = File::options().write(true).open(elsewhere.path("b.rhai")).unwrap();
        file.write_all(script(rate).as_bytes()).unwrap();
        file.set_modified(time).unwrap();
        session.expect_rate(rate);
    }
}

#[test]
fn a_folder_that_is_deleted_and_made_again_gives_a_notice_and_then_loads() {
    let scratch = Scratch::new();
    scratch.write("work/a.rhai", script(1));
    let session = Session::start(scratch, "work/a.rhai");
    session.expect_rate(1);
    fs::remove_dir_all(session.scratch.path("work")).unwrap();
    session.expect_error("there is no file");
    for rate in [2, 3] {
        session.scratch.write("work/a.rhai", script(rate));
        session.expect_rate(rate);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn real_editors_each_give_one_reload() {
    let session = Session::playing();
    let git = |line: &str| session.run("git", &line.split(' ').collect::<Vec<_>>(), "");
    git("init -q");
    git("add a.rhai");
    session.run("vim", &["-Nes", "-u", "NONE", "+set backupcopy=no", "+%s/1/2/", "+wq", "a.rhai"], "");
    session.expect_rate(2);
    session.run("vim", &["-Nes", "-u", "NONE", "+set backupcopy=yes", "+%s/2/3/", "+wq", "a.rhai"], "");
    session.expect_rate(3);
    session.run("sed", &["-i.bak", "s/3/4/", "a.rhai"], "");
    session.expect_rate(4);
    // Nano wants a terminal, which `script` lends it. Ctrl-D deletes a letter, Ctrl-S saves and Ctrl-X leaves.
    let keys = "(until [ -e .a.rhai.swp ]; do sleep 0.1; done; sleep 1; printf '\\0045\\023\\030')";
    session.run("sh", &["-c", &format!("{keys} | script -qec 'nano -IG +1,25 a.rhai' /dev/null")], "");
    session.expect_rate(5);
    git("checkout a.rhai");
    session.expect_rate(1);
    session.expect_nothing();
}

#[test]
fn unsaved_text_stands_in_until_it_is_taken_back() {
    let session = Session::playing();
    let path = session.scratch.path("a.rhai");
    session.reloader.set_text(path.clone(), Some(script(2)));
    assert_eq!(session.next().sources[0].text, script(2));
    session.scratch.write("a.rhai", script(3));
    session.expect_rate(2);
    session.reloader.set_text(path, None);
    session.expect_rate(3);
}

#[test]
fn a_good_save_that_nobody_took_comes_before_a_later_bad_one() {
    let scratch = Scratch::new();
    let (wake, woken) = std::sync::mpsc::channel();
    let reloader = Reloader::start(scratch.write("a.rhai", script(1)), None, move || wake.send(()).unwrap_or(()));
    for text in [script(2), "one bad".into(), "another bad".into()] {
        woken.recv().unwrap();
        scratch.write("a.rhai", text);
    }
    woken.recv().unwrap();
    let session = Session { reloader, scratch };
    session.expect_rate(2);
    assert_eq!(session.next().sources[0].text, "another bad");
}

#[test]
fn opening_another_script_drops_the_compile_of_the_last() {
    let scratch = Scratch::new();
    scratch.write("endless.rhai", "loop {}");
    let session = Session::start(scratch, "endless.rhai");
    session.reloader.open(session.scratch.write("b.rhai", script(2)));
    session.expect_rate(2);
}
