//! A script with its files in one zip.

use std::io::{Cursor, Write};

use ::zip::write::{SimpleFileOptions, ZipWriter};

use super::*;

/// As another program makes it.
fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(*path, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn is_lime(scratch: &Scratch, zip: &str) -> bool {
    scratch.sparkloom(&format!("render {zip} --size 8x8 -o out.png")).ok();
    scratch.picture("out.png").get_pixel(0, 0).0 == [0, 255, 0, 255]
}

/// Python's zipfile made the sample.
#[test]
fn a_zip_of_version_1_opens() {
    let scratch = Scratch::new();
    scratch.write("a.zip", include_bytes!("../../samples/zip-1.zip"));
    assert!(is_lime(&scratch, "a.zip"));
}

#[test]
fn an_export_holds_all_that_the_script_reads() {
    let scratch = Scratch::new();
    scratch.write("week/a.rhai", r#"import "../common/sky" as sky; scene().background(sky::SKY);"#);
    scratch.write("common/sky.rhai", r#"export const SKY = "lime";"#);
    scratch.sparkloom("export week/a.rhai -o work.zip").ok();
    scratch.write("common/sky.rhai", r#"export const SKY = "red";"#);
    assert!(is_lime(&scratch, "work.zip"));
}

#[test]
fn a_folder_that_the_system_has_zipped_opens_at_the_script_that_none_imports() {
    let scratch = Scratch::new();
    let files: [(&str, &[u8]); 3] = [
        ("__MACOSX/work/._a.rhai", b"\0\x05"),
        ("work/a.rhai", br#"export const SKY = "lime";"#),
        ("work/b.rhai", br#"import "a" as a; scene().background(a::SKY);"#),
    ];
    scratch.write("Work.ZIP", zip_of(&files));
    assert!(is_lime(&scratch, "Work.ZIP"));
}

#[test]
fn a_zip_reaches_nothing_outside_itself_and_does_not_swell() {
    let scratch = Scratch::new();
    let outside = scratch.write("secret.rhai", "print(\"leaked\");").display().to_string().replace('\\', "/");
    let importing = |path: &str| zip_of(&[("a.rhai", format!("import \"{path}\" as a;").as_bytes())]);
    // The size stands 24 bytes into a file's record in the zip's directory.
    let stating = |size: u32| {
        let mut zip = zip_of(&[("a.rhai", &[b' '; 9_000])]);
        let record = zip.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        zip[record + 24..record + 28].copy_from_slice(&size.to_le_bytes());
        zip
    };
    for (zip, words) in [
        (zip_of(&[("a.rhai", b""), ("../b.rhai", b"")]), "lies outside it"),
        (zip_of(&[("a.rhai", b""), ("C:\\b.rhai", b"")]), "lies outside it"),
        (importing("../secret"), "only the files in that zip"),
        (importing(&outside), "only the files in that zip"),
        (stating(1 << 30), "at most 128 MiB"),
        (stating(10), "cannot read"),
        (zip_of(&[("a.txt", b"")]), "no .rhai script"),
        (zip_of(&[("a.rhai", b"")])[..40].to_vec(), "cut short"),
    ] {
        scratch.write("a.zip", zip);
        let ran = scratch.sparkloom("check a.zip").fails(1, words);
        assert!(!ran.err.contains("leaked") && !ran.out.contains("leaked"));
    }
}
