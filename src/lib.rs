//! A live-coding playground for particles and ribbons.
//!
//! To play a script inside your own program, on its wgpu device, use an [`embed::Scene`].
//!
//! For pictures and numbers alone, a [`compile::Compiler`] turns a script into a program, with no GPU. A
//! [`player::Player`] brings the program to any time, and draws it or reads its particles back. Files, the clock,
//! background work and storage come from a [`host::Host`].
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

#![warn(missing_docs)]
// Some of the player and the GPU layer serves only the window and the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

pub mod compile;
pub mod diagnostic;
pub mod embed;
pub mod export;
pub mod files;
pub mod gpu;
pub mod host;
pub mod player;

mod passes;
mod stage;
#[cfg(target_arch = "wasm32")]
mod web;

// These are public only for the `sparkloom` program, the tests and the benchmarks. They may change in any release.
#[cfg(feature = "panels")]
#[doc(hidden)]
pub mod app;
#[doc(hidden)]
pub mod assets;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod color;
#[doc(hidden)]
pub mod edit;
#[doc(hidden)]
pub mod effect;
#[cfg(feature = "panels")]
#[doc(hidden)]
pub mod language;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod reload;
#[doc(hidden)]
pub mod script;
#[doc(hidden)]
pub mod shader;
#[doc(hidden)]
pub mod share;
#[doc(hidden)]
pub mod timeline;
#[doc(hidden)]
pub mod tree;
#[doc(hidden)]
pub mod watch;

/// The version of wgpu whose devices and textures Sparkloom takes.
pub use wgpu;
