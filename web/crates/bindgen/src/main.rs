//! `sparkloom-bindgen MODULE FOLDER NAME` writes a module's JavaScript bindings, their types and the bound module.

use std::env;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [module, folder, name] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: sparkloom-bindgen MODULE FOLDER NAME".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.generate(folder)?)
}
