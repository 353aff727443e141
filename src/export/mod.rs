//! Writes what a player draws into files.
//!
//! Every file is written beside its place and moved in when it is whole.

mod animation;
#[doc(hidden)]
mod film;
mod output;
#[doc(hidden)]
pub mod ribbons;
mod seam;
#[doc(hidden)]
pub mod shapes;
mod stills;
#[doc(hidden)]
mod video;

#[doc(hidden)]
pub use film::{Film, Format, Reel};
pub(crate) use output::save_with;
#[doc(hidden)]
pub use seam::{cross_fade, seam_fraction};
pub use stills::save_png;
#[doc(hidden)]
pub use stills::{Numbering, write_png};
#[doc(hidden)]
pub use video::Container;
