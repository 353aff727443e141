//! A scene's ribbons at one instant, as a mesh or as outlines.

mod glb;
mod obj;
mod svg;

use std::path::Path;

use super::save_with;
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::gpu::ticket::Ticket;
use crate::host::Host;
use crate::player::{Camera, Player, RibbonMesh, Shot};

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
pub fn ask(player: &mut Player, shot: &Shot) -> Ticket<Vec<Bundle>> {
    let effect = player.program().effect.clone();
    let mut bundles = Vec::new();
    for (index, emitter) in effect.emitters.iter().enumerate().filter(|(index, _)| !shot.hidden.contains(index)) {
        for (output, _) in emitter.outputs.iter().enumerate().filter(|(_, output)| output.kind.is_ribbon()) {
            let name = emitter.name.name.clone();
            bundles.push(player.ask_ribbons(index, output, shot).map(|mut ribbons| {
                ribbons.retain(|ribbon| !ribbon.indices.is_empty());
                Bundle { name, ribbons }
            }));
        }
    }
    Ticket::all(bundles).map(|bundles| bundles.into_iter().filter(|bundle| !bundle.ribbons.is_empty()).collect())
}

/// Writes what [`ask`] gave for this shot. An SVG shows it through the camera.
pub fn save(
    host: &Host,
    path: &Path,
    format: Format,
    bundles: &[Bundle],
    camera: &Camera,
    shot: &Shot,
) -> Result<(), Diagnostic> {
    if bundles.is_empty() {
        let message = format!("there is no ribbon at {} s", shot.seconds);
        return Err(Diagnostic::error(message).hint("choose another time, or add `.output(\"ribbon\")` to an emitter"));
    }
    save_with(host, path, |mut out| match format {
        Format::Obj => obj::write(&mut out, bundles),
        Format::Glb => glb::write(&mut out, bundles),
        Format::Svg => svg::write(&mut out, bundles, camera, shot.size),
    })
}
