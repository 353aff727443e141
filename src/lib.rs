//! A live-coding playground for particles and ribbons.
//!
//! A [`compile::Compiler`] turns a script into a program, with no GPU. A [`player::Player`] brings the program to any
//! time, and draws it or reads its particles back. [`reload::Reloader`] compiles again on every save, and `app` puts
//! all of it in a window. Files, the clock, background work and storage come from a [`host::Host`].
//!
//! The default features are `window`, `cli` and `file-events`. A program that embeds Sparkloom needs none of them.
//!
//! ```
//! use sparkloom::player::{Gpu, Player, Shot};
//! use sparkloom::{compile::Compiler, files::Files};
//!
//! let script = r#"emitter("ball").burst(1).life_time(5).velocity([0, 3, 0]);"#;
//! let files = Files::default().with_text("ball.rhai", script);
//! let compiled = Compiler::default().compile(&files, "ball.rhai".as_ref(), &Default::default());
//! let mut player = Player::new(&Gpu::headless()?, compiled.program.expect("the script is right"))?;
//!
//! let shot = Shot::new(2.0, [320, 180]);
//! assert_eq!(player.particles(0, &shot)[0].position.y, 6.0);
//! assert_eq!(player.picture(&shot).dimensions(), (320, 180));
//! # Ok::<(), sparkloom::diagnostic::Diagnostic>(())
//! ```

#[cfg(feature = "window")]
pub mod app;
pub mod assets;
#[cfg(feature = "cli")]
pub mod cli;
pub mod color;
pub mod compile;
pub mod diagnostic;
pub mod edit;
pub mod effect;
pub mod embed;
pub mod export;
pub mod files;
pub mod gpu;
pub mod host;
pub mod limits;
mod passes;
pub mod player;
pub mod reload;
pub mod script;
pub mod shader;
pub mod timeline;
pub mod watch;
