//! Sparkloom: a live-coding playground for particles and ribbons.

pub mod assets;

pub mod color;

pub mod diagnostic;

pub mod effect;

pub mod files;

pub mod limits;

pub mod timeline;
