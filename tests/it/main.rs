//! The one integration test binary, with a module for each topic.

mod assets;
mod cli;
mod devices;
mod drawing;
mod edit;
mod embed;
mod fast_paths;
mod files;
mod film;
mod formula;
mod grammar;
mod heavy;
mod host;
mod language;
mod mistakes;
mod panels;
mod reference;
mod reloading;
mod rig;
mod saving;
mod scratch;
mod script;
mod script_limits;
mod share;
mod shipped;
mod simulation;
mod snippet;
mod timeline;
#[cfg(target_os = "linux")]
mod window;
