//! How a ribbon is built, from the settings that it was given.

use super::*;

/// The facets of a round tube, and of one whose section is a snippet. That hits the corners of most stars and polygons.
const ROUND_SIDES: u32 = 10;
const SNIPPET_SIDES: u32 = 60;

impl Output {
    /// The `spline` or the `svg_path` that a lone ribbon lies along.
    pub fn path(&self) -> Option<&Path> {
        self.props.path(Prop::RibbonPath)
    }

    pub fn faces_camera(&self) -> bool {
        matches!(self.kind, OutputKind::Ribbon | OutputKind::Strip)
    }

    pub fn is_nibbed(&self) -> bool {
        self.props.has(Prop::RibbonNib) && Prop::RibbonNib.row().outputs.contains(&self.kind)
    }

    pub fn repeats_by_length(&self) -> bool {
        self.props.word::<RibbonUv>(Prop::RibbonUvType) == RibbonUv::Length
    }

    /// The facets of a tube, or else 1.
    pub fn sides(&self) -> u32 {
        match self.props.get(Prop::RibbonSection) {
            _ if self.kind != OutputKind::Tube => 1,
            Some(Value::Curve(curve)) => curve.keys.len() as u32,
            Some(_) => SNIPPET_SIDES,
            None => ROUND_SIDES,
        }
    }

    /// The rings of facets in each cap of a tube.
    pub fn cap_bands(&self) -> u32 {
        match self.props.word(Prop::RibbonCap) {
            _ if self.kind != OutputKind::Tube || !self.props.has(Prop::RibbonCap) => 0,
            RibbonCap::Butt => 1,
            RibbonCap::Square => 2,
            RibbonCap::Round => 4,
        }
    }
}

impl Emitter {
    /// Whether a ribbon lies flat in the picture and square to its way, so that it is drawn as a vector program's stroke.
    pub fn is_stroked(&self, output: &Output) -> bool {
        output.faces_camera() && !self.is_swept() && !output.is_nibbed() && !output.props.has(Prop::RibbonTwist)
    }

    /// Whether each of a ribbon's sides follows from the one before.
    pub fn carries_frame(&self, output: &Output) -> bool {
        output.kind.is_ribbon() && !output.faces_camera() && !self.is_swept() && !output.is_nibbed()
    }

    /// Whether it is a lone ribbon along a formula or keys, with one more piece from its end back to its start.
    pub fn closes_itself(&self, output: &Output) -> bool {
        self.lies_along_path() && output.props.flag(Prop::RibbonClosed) && output.path().is_none()
    }

    pub fn lies_along_path(&self) -> bool {
        self.role == Role::Ribbon && matches!(self.course, Course::Path)
    }
}
