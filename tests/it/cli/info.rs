//! `sparkloom info`, and the choice of an adapter.

use super::{PROGRAM, Ran};
use crate::rig::GPU;
use crate::scratch::Scratch;

#[test]
fn info_names_the_version_the_system_and_the_adapter_in_use() {
    let out = Scratch::new().sparkloom("info").ok().out;
    for words in [env!("CARGO_PKG_VERSION"), std::env::consts::OS, "driver: ", &format!("in use: {}", GPU.name())] {
        assert!(out.contains(words), "{words} is not in {out}");
    }
}

#[test]
fn an_adapter_is_chosen_by_a_part_of_its_name_and_the_option_outranks_the_variable() {
    let scratch = Scratch::with_script("emitter(`e`);");
    let part = GPU.name().split(' ').next().unwrap().to_uppercase();
    let with_variable = |name: &str, arguments: &str| {
        Ran::of(scratch.command(PROGRAM).env("WGPU_ADAPTER_NAME", name).args(arguments.split(' ')))
    };
    with_variable(&part, "dump a.rhai").ok();
    with_variable("absent", &format!("dump a.rhai --adapter {part}")).ok();
    with_variable("absent", "dump a.rhai").fails(1, GPU.name());
    scratch.sparkloom("render a.rhai -o a.png --adapter absent").fails(1, "absent");
}

#[test]
fn a_switch_forces_each_path_and_refuses_another_word() {
    let scratch = Scratch::new();
    let info = |path| Ran::of(scratch.command(PROGRAM).env("SPARKLOOM_PATH", path).arg("info"));
    assert!(info("gpu").ok().out.contains("on the gpu path"));
    assert!(info("software").ok().out.contains("on the software path"));
    assert!(info("fast").err.contains("`gpu` or `software`"));
}
