//! Uses Sparkloom as a library, with no window: compiles a script, reads its particles and saves a picture.
//!
//! Run it with `cargo run --release --example headless -- sparks.png`.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use sparkloom::compile::Compiler;
use sparkloom::diagnostic::Diagnostic;
use sparkloom::export::save_png;
use sparkloom::files::Files;
use sparkloom::gpu::Gpu;
use sparkloom::player::{Player, Shot};

const SCRIPT: &str = r#"
    emitter("sparks").spawn_rate(500).life_time(2).cone(20, 5..7).acceleration([0, -6, 0])
        .texture("blob").size(0.12).blending("additive").color(["white", "orange"]);
"#;

fn main() -> ExitCode {
    let output = std::env::args_os().nth(1).unwrap_or("sparks.png".into());
    draw(Path::new(&output)).inspect_err(Diagnostic::print).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn draw(output: &Path) -> Result<(), Diagnostic> {
    // Leave out `with_text` to read the script from disk.
    let files = Files::default().with_text("sparks.rhai", SCRIPT);
    let compiled = Compiler::default().compile(&files, Path::new("sparks.rhai"), &Arc::default());
    compiled.diagnostics.iter().for_each(Diagnostic::print);
    let program = compiled.program.ok_or_else(|| Diagnostic::error("the script has errors"))?;

    let mut player = Player::new(&Gpu::headless()?, program)?;
    let shot = Shot::new(3.0, [1280, 720]);
    let particles = player.particles(0, &shot);
    let highest = particles.iter().map(|particle| particle.position.y).fold(0.0, f32::max);
    println!("{} particles, the highest at {highest:.2} m", particles.len());
    save_png(output, &player.picture(&shot))
}
