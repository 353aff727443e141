//! What a frame is to show.

use crate::timeline::Camera;

/// The picture itself, or a view for debugging.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// The picture.
    #[default]
    Shaded,
    /// The edges of every triangle.
    Wireframe,
    /// How many times each pixel is drawn.
    Overdraw,
    /// The distance of the nearest thing.
    Depth,
}

/// A quicker way to the same picture, which a frame on the software path takes by itself where it pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FastPath {
    /// Kernels sum the light of small additive sprites and ribbons.
    Splat,
    /// A kernel blends a deep pile of large sprites.
    Layer,
    /// A scene that blends next to nothing is drawn straight into an 8-bit target, on any path.
    EightBit,
}

/// What to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    /// The time in the scene.
    pub seconds: f64,
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// In place of the script's.
    pub camera: Option<Camera>,
    /// Leaves the background out.
    pub transparent: bool,
    /// Draws a grid on the floor.
    pub grid: bool,
    /// The picture, or a view for debugging.
    pub view: View,
    /// Below 1, the frame is left unfinished, to show the order in which it is drawn.
    pub fraction_drawn: f32,
    /// Emitters that are not drawn.
    pub hidden: Vec<usize>,
    /// The width of points and lines. It is 2 on a display that has two pixels to a point.
    pub line_pixels: f32,
    /// Leaves out the sprites that come after a budget of pixels, so that no frame takes minutes.
    pub budgeted: bool,
    /// Whether the frame may choose a quicker way to the same picture.
    pub fast_paths: bool,
    /// Keeps light as floats to the end even where bytes would be within two steps of them.
    pub hdr: bool,
}

impl Shot {
    /// The whole scene at a time, as the script's camera sees it.
    pub fn new(seconds: f64, size: [u32; 2]) -> Self {
        Self {
            seconds,
            size,
            camera: None,
            transparent: false,
            grid: false,
            view: View::Shaded,
            fraction_drawn: 1.0,
            hidden: Vec::new(),
            line_pixels: 1.0,
            budgeted: false,
            fast_paths: true,
            hdr: false,
        }
    }
}
