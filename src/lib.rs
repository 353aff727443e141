//! Sparkloom: a live-coding playground for particles and ribbons.

pub mod diagnostic;

pub mod effect;

pub mod files;

pub mod limits;
