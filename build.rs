//! Has cargo embed `scripts/` and `samples/` again when they change, which `include_dir` alone does not.

fn main() {
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=samples");
}
