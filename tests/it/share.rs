//! The format of links, and what goes into one.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sparkloom::compile::Compiler;
use sparkloom::files::{Files, embedded};
use sparkloom::limits;
use sparkloom::share::Bundle;

use crate::scratch::Scratch;

/// The bundle must compile with no other file.
fn gather(script: &Path) -> Bundle {
    let files = Files::default();
    assert_eq!(Compiler::default().compile(&files, script, &Arc::default()).diagnostics, []);
    let inputs: Vec<_> = files.asked().into_keys().collect();
    let bundle = Bundle::gather(&files, script, &inputs);
    let alone = Compiler::default().compile(&bundle.as_files(), bundle.script().as_ref(), &Arc::default());
    assert_eq!(alone.diagnostics, [], "{}", script.display());
    bundle
}

/// Python's zlib and base64 made the sample.
#[test]
fn a_link_of_version_1_opens() {
    let bundle = Bundle::decode(include_str!("../samples/link-1.txt")).unwrap();
    assert_eq!((bundle.script(), bundle.files.len()), ("sky.rhai", 2));
    assert_eq!(bundle.files[1], ("parts/tönung.rhai".into(), br#"export const SKY = "lime";"#.to_vec()));
}

#[test]
fn a_bundle_has_what_the_script_reads_and_tells_nothing_of_where_it_lay() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("private/week")).unwrap();
    scratch.write("private/common.rhai", "export const SIZE = 2;");
    scratch.write("private/week/marks.csv", "");
    let script = scratch.write("private/week/a.rhai", r#"import "../common" as c; emitter("a").size(c::SIZE);"#);
    let paths: Vec<_> = gather(&script).files.into_iter().map(|(path, _)| path).collect();
    assert_eq!(paths, ["week/a.rhai", "common.rhai"]);
}

#[test]
fn every_built_in_script_can_be_shared() {
    for bundle in embedded::gallery().iter().chain(&embedded::lessons()).map(|script| gather(script)) {
        let has_assets = bundle.files.iter().any(|(path, _)| !path.ends_with(".rhai"));
        if has_assets { bundle.encode() } else { bundle.encode_for_link() }.unwrap();
    }
}

#[test]
fn a_link_that_swells_or_is_too_new_is_refused() {
    let mut zeros = Vec::new();
    let endless = std::io::Read::take(std::io::repeat(0), limits::BUNDLE_BYTES + 1);
    std::io::copy(&mut flate2::read::ZlibEncoder::new(endless, flate2::Compression::fast()), &mut zeros).unwrap();
    for (link, words) in [(format!("1.{}", BASE64.encode(zeros)), "at most 128 MiB"), ("2.AAAA".into(), "newer")] {
        assert!(Bundle::decode(&link).unwrap_err().message.contains(words));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_link_gives_back_its_files_and_a_cut_one_never_gives_others(
        files in vec((".{1,12}", vec(any::<u8>(), 0..200)), 1..5),
        kept in any::<prop::sample::Index>(),
    ) {
        let bundle = Bundle { files };
        let link = bundle.encode().unwrap();
        prop_assert_eq!(Bundle::decode(&link), Ok(bundle.clone()));
        prop_assert!(Bundle::decode(&link[..kept.index(link.len())]).ok().is_none_or(|read| read == bundle));
    }
}
