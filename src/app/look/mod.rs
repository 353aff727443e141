//! How the window looks: its colours and type, its icons, and the pieces that panels are made of.

pub mod card;
pub mod focus;
pub mod highlight;
pub mod icons;
pub mod plot;
pub mod theme;
