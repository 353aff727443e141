//! Sparkloom: a live-coding playground for particles and ribbons.

pub mod assets;

pub mod color;

pub mod compile;

pub mod diagnostic;

pub mod edit;

pub mod effect;

pub mod export;

pub mod files;

pub mod gpu;

pub mod limits;

pub mod player;

pub mod script;

pub mod shader;

pub mod timeline;

pub mod watch;

pub mod cli;

pub mod reload;

pub mod app;
