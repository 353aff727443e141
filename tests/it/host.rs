//! The core on a host other than the desktop, and the desktop's storage.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sparkloom::effect::Prop;
use sparkloom::host::desktop::{DataFolder, Threads};
use sparkloom::host::{FileSystem, Host, MemoryFiles, MemoryStorage, Replace, Storage, Workers};
use sparkloom::reload::Reloader;

use crate::scratch::{Scratch, eventually};

/// Notes the name of each job.
#[derive(Default)]
struct NotingWorkers(Mutex<Vec<String>>);

impl Workers for NotingWorkers {
    fn spawn(&self, name: &str, job: Box<dyn FnOnce() + Send>) {
        self.0.lock().unwrap().push(name.into());
        Threads.spawn(name, job);
    }
}

/// Files that send no events.
struct Silent(Arc<MemoryFiles>);

impl FileSystem for Silent {
    fn read(&self, path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
        self.0.read(path, limit)
    }

    fn write(&self, path: &Path, bytes: &[u8], replace: Replace) -> std::io::Result<()> {
        self.0.write(path, bytes, replace)
    }

    fn exists(&self, path: &Path) -> bool {
        self.0.exists(path)
    }

    fn list(&self, folder: &Path, limit: usize) -> Vec<String> {
        self.0.list(folder, limit)
    }
}

#[test]
fn a_script_compiles_and_reloads_in_memory_with_or_without_events() {
    for has_events in [true, false] {
        let memory = Arc::new(MemoryFiles::default());
        let script = r#"import "../lib/rates" as rates; emitter("a").spawn_rate(rates::RATE); mesh("m", "shape.obj");"#;
        memory.insert("scene/a.rhai", script);
        memory.insert("scene/shapes.obj", "");
        memory.insert("lib/rates.rhai", "export const RATE = 7;");
        let files: Arc<dyn FileSystem> = if has_events { memory.clone() } else { Arc::new(Silent(memory.clone())) };
        let workers = Arc::new(NotingWorkers::default());
        let host =
            Host { files, workers: workers.clone(), storage: Arc::new(MemoryStorage::default()), ..Host::default() };

        let reloader = Reloader::start_on(host.clone(), "scene/a.rhai".into(), None, || {});
        let next = || eventually("a reload", || reloader.take(Duration::ZERO)).compiled;
        let next_rate = || next().program.unwrap().effect.emitters[0].props.number(Prop::SpawnRate);
        assert_eq!(next().diagnostics[0].hint.as_deref(), Some("did you mean `shapes.obj`?"));
        memory.insert("scene/shape.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
        assert_eq!(next_rate(), 7.0);
        sparkloom::edit::save(&host, Path::new("lib/rates.rhai"), "export const RATE = 7;", "export const RATE = 8;")
            .unwrap();
        assert_eq!(next_rate(), 8.0);
        assert_eq!(*workers.0.lock().unwrap(), ["watch", "compile"]);
    }
}

#[test]
fn storage_keeps_replaces_lists_and_removes() {
    let scratch = Scratch::new();
    let on_disk = DataFolder::at(scratch.path("not/yet"));
    for storage in [&on_disk as &dyn Storage, &MemoryStorage::default()] {
        assert_eq!((storage.keys().unwrap(), storage.get("a").unwrap()), (vec![], None));
        for (key, value) in [("b", "old"), ("a", "one"), ("b", "new")] {
            storage.set(key, value.as_bytes()).unwrap();
        }
        assert_eq!(storage.keys().unwrap(), ["a", "b"]);
        assert_eq!(storage.get("b").unwrap().unwrap(), b"new");
        storage.remove("a").unwrap();
        storage.remove("a").unwrap();
        assert_eq!(storage.keys().unwrap(), ["b"]);
    }
    assert_eq!(scratch.text("not/yet/b"), "new");
    assert!(on_disk.set("../outside", b"").is_err());
}

#[cfg(unix)]
#[test]
fn a_write_back_keeps_hard_links_and_extended_attributes() {
    let scratch = Scratch::new();
    let path = scratch.write("a.rhai", "first");
    let tagged = xattr::set(&path, "user.tag", b"red").is_ok();
    sparkloom::edit::save(&Host::default(), &path, "first", "the second").unwrap();
    std::fs::hard_link(&path, scratch.path("b.rhai")).unwrap();
    sparkloom::edit::save(&Host::default(), &path, "the second", "third").unwrap();
    assert_eq!([scratch.text("a.rhai"), scratch.text("b.rhai")], ["third"; 2]);
    assert_eq!(scratch.names(), ["a.rhai", "b.rhai"]);
    // Not every file system has them.
    if tagged {
        assert_eq!(xattr::get(&path, "user.tag").unwrap().unwrap(), b"red");
    }
}
