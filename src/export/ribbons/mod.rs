//! A scene's ribbons at one instant, as a mesh or as outlines.

mod glb;
mod obj;
mod svg;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::diagnostic::Diagnostic;
use crate::files::{self, cannot_write};
use crate::host::desktop::StagedFile;
use crate::player::{Player, RibbonMesh, Shot};

/// The ribbons of one output.
pub struct Bundle {
    /// The emitter's.
    pub name: String,
    pub ribbons: Vec<RibbonMesh>,
}

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Obj,
    Glb,
    Svg,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match files::ending(path).as_str() {
            "obj" => Some(Self::Obj),
            "glb" => Some(Self::Glb),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }
}

/// Every ribbon that a shot shows, in the world. Emitters that the shot hides are left out.
pub fn gather(player: &mut Player, shot: &Shot) -> Vec<Bundle> {
    let effect = player.program().effect.clone();
    let mut bundles = Vec::new();
    for (index, emitter) in effect.emitters.iter().enumerate().filter(|(index, _)| !shot.hidden.contains(index)) {
        for (output, _) in emitter.outputs.iter().enumerate().filter(|(_, output)| output.kind.is_ribbon()) {
            let mut ribbons = player.ribbons(index, output, shot);
            ribbons.retain(|ribbon| !ribbon.indices.is_empty());
            bundles.extend((!ribbons.is_empty()).then(|| Bundle { name: emitter.name.name.clone(), ribbons }));
        }
    }
    bundles
}

/// Writes what [`gather`] gave for this shot. An SVG shows it through the shot's camera.
pub fn save(
    path: &Path,
    format: Format,
    bundles: &[Bundle],
    player: &mut Player,
    shot: &Shot,
) -> Result<(), Diagnostic> {
    if bundles.is_empty() {
        let message = format!("there is no ribbon at {} s", shot.seconds);
        return Err(Diagnostic::error(message).hint("choose another time, or add `.output(\"ribbon\")` to an emitter"));
    }
    let camera = shot.camera.unwrap_or_else(|| player.timeline.camera(shot.seconds));
    let write = || -> io::Result<()> {
        let (staged, file) = StagedFile::create(path)?;
        let mut out = BufWriter::new(file);
        match format {
            Format::Obj => obj::write(&mut out, bundles)?,
            Format::Glb => glb::write(&mut out, bundles)?,
            Format::Svg => svg::write(&mut out, bundles, &camera, shot.size)?,
        }
        out.flush()?;
        drop(out);
        staged.commit_or_keep()
    };
    write().map_err(|error| cannot_write(path, &error))
}
