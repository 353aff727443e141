//! A script with all its files as one piece of text, for a link or a page.

mod bundle;
mod page;

pub use bundle::Bundle;
pub use page::{WebPlayer, page};
