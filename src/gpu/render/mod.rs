//! Draws a frame: shadows, opaque outputs, glass, then transparent outputs by priority and far to near, then post effects.

mod batch;
mod budget;
mod chunks;
mod frame;
mod layer;
mod order;
mod post;
mod renderer;
mod shot;
mod slices;
mod splat;
mod targets;
mod unrolled;
mod view;

pub use batch::{Batch, OutputBuffers};
pub use chunks::Chunks;
pub use renderer::{RenderTarget, Renderer};
pub use shot::{FastPath, Shot, View};
pub use unrolled::unrolled;
pub use view::{Viewpoint, views};
