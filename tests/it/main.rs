//! The one integration test binary, with a module for each topic.

mod script;

mod snippet;

mod grammar;

mod mistakes;

mod reference;

mod script_limits;

mod script_plans;

mod assets;

mod edit;

mod files;

mod film;

mod scratch;
mod timeline;

mod rig;

mod cli;

mod saving;

mod panels;

mod drawing;
mod formula;
mod window;

mod simulation;
