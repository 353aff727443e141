//! Has cargo embed `scripts/` and `samples/` again when they change, which `include_dir` alone does not, and hands the
//! web player to the program if `SPARKLOOM_WEB` names a built site.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=samples");
    println!("cargo::rerun-if-env-changed=SPARKLOOM_WEB");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    for name in ["sparkloom.js", "window.js", "window.bin"] {
        let from = env::var_os("SPARKLOOM_WEB").map(|site| PathBuf::from(site).join(name));
        from.iter().for_each(|from| println!("cargo::rerun-if-changed={}", from.display()));
        fs::write(out.join(name), from.map(fs::read).transpose()?.unwrap_or_default())?;
    }
    Ok(())
}
