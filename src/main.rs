//! The `sparkloom` program.

fn main() -> std::process::ExitCode {
    sparkloom::cli::run()
}
