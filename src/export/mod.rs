//! Writes what a player draws into files: pictures, films and ribbon meshes.
//!
//! Every file is written beside its place and moved in when it is whole.

mod animation;
mod film;
pub mod ribbons;
mod seam;
pub mod shapes;
mod stills;
mod video;

pub use film::{Film, Format, Reel};
pub use seam::{cross_fade, seam_fraction};
pub use stills::{Numbering, save_png};
pub use video::Container;
