//! A scene's ribbons as meshes, solids or outlines.

mod glb;
mod obj;
mod outline;
mod stl;
mod svg;

use std::path::{Path, PathBuf};

use glam::Affine3A;
use image::RgbaImage;

use super::save_with;
use crate::diagnostic::Diagnostic;
use crate::effect::{Emitter, Output, OutputKind, Prop, TextureSource, UvMode};
use crate::files;
use crate::gpu::ticket::Ticket;
use crate::host::Host;
use crate::player::{Camera, Player, RibbonMesh, Shot};

/// The most ribbons of an output whose looks are baked apart. The others share those.
const BAKED_RIBBONS: u64 = 64;

/// The ribbons of one output.
pub struct Bundle {
    /// The emitter's.
    pub name: String,
    /// The numbers of the emitter and the output.
    pub id: [usize; 2],
    pub output: Output,
    /// Of the emitter.
    pub pose: Affine3A,
    pub ribbons: Vec<RibbonMesh>,
    pub picture: Option<Picture>,
}

#[derive(PartialEq)]
pub enum Picture {
    /// It repeats, and is tinted by the vertices.
    File(PathBuf),
    /// All of the look, with so many ribbons laid flat one under another.
    Baked(RgbaImage, u32),
}

/// The ribbons of a scene at a time.
pub struct Still {
    pub seconds: f64,
    pub bundles: Vec<Bundle>,
}

impl Still {
    /// About the memory that it takes.
    pub fn bytes(&self) -> u64 {
        const VERTEX_BYTES: usize = 72;
        let vertices =
            self.bundles.iter().flat_map(|bundle| &bundle.ribbons).map(|ribbon| ribbon.positions.len() * VERTEX_BYTES);
        let baked =
            |bundle: &Bundle| if let Some(Picture::Baked(image, _)) = &bundle.picture { image.len() } else { 0 };
        vertices.chain(self.bundles.iter().map(baked)).sum::<usize>() as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Obj,
    Glb,
    Stl,
    Svg,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match files::ending(path).as_str() {
            "obj" => Some(Self::Obj),
            "glb" => Some(Self::Glb),
            "stl" => Some(Self::Stl),
            "svg" => Some(Self::Svg),
            _ => None,
        }
    }
}

fn ask_picture(
    player: &mut Player,
    emitter: &Emitter,
    [index, number]: [usize; 2],
    shot: &Shot,
) -> Ticket<Option<Picture>> {
    let output = &emitter.outputs[number];
    match (output.texture(), output.props.has(Prop::Shade)) {
        (None, false) => Ticket::ready(None),
        (Some(TextureSource::File(file)), false) if output.uv_mode() == UvMode::Simple => {
            Ticket::ready(Some(Picture::File(file.path.clone())))
        }
        _ => {
            let is_one = emitter.role.is_static_instance() || output.kind == OutputKind::Strip;
            let many = Some(emitter.estimated_particles()).filter(|count| *count > 0).unwrap_or(BAKED_RIBBONS);
            let rows = if is_one { 1 } else { many.min(BAKED_RIBBONS) as u32 };
            let size = [if is_one { 2_048 } else { 1_024 }, rows * (256 / rows).max(32)];
            player
                .ask_unrolled(index, number, &Shot { size, ..shot.clone() }, rows)
                .map(move |it| Some(Picture::Baked(it, rows)))
        }
    }
}

/// Every ribbon that a shot shows, in the world. Emitters that the shot hides are left out.
pub fn ask(player: &mut Player, shot: &Shot, format: Format) -> Ticket<Still> {
    let effect = player.program().effect.clone();
    let mut bundles = Vec::new();
    for (index, emitter) in effect.emitters.iter().enumerate().filter(|(index, _)| !shot.hidden.contains(index)) {
        for (number, output) in emitter.outputs.iter().enumerate().filter(|(_, output)| output.kind.is_ribbon()) {
            let (name, id, output) = (emitter.name.name.clone(), [index, number], output.clone());
            let (pose, ribbons) =
                (player.timeline.node(emitter.node, shot.seconds), player.ask_ribbons(index, number, shot));
            let picture =
                if format == Format::Glb { ask_picture(player, emitter, id, shot) } else { Ticket::ready(None) };
            bundles.push(Ticket::new(async move {
                Some(Bundle { name, id, output, pose, ribbons: ribbons.await?, picture: picture.await? })
            }));
        }
    }
    let seconds = shot.seconds;
    Ticket::all(bundles).map(move |mut bundles| {
        bundles.retain(|bundle| !bundle.ribbons.is_empty());
        Still { seconds, bundles }
    })
}

/// Writes what [`ask`] gave. A GLB holds all the stills, as an animation that lasts until the shot's time. An SVG shows the
/// first through the camera.
pub fn save(
    host: &Host,
    path: &Path,
    format: Format,
    stills: &[Still],
    camera: &Camera,
    shot: &Shot,
) -> Result<(), Diagnostic> {
    let Some(Still { bundles, .. }) = stills.iter().find(|still| !still.bundles.is_empty()) else {
        let message = format!("there is no ribbon at {} s", stills.first().map_or(shot.seconds, |still| still.seconds));
        return Err(Diagnostic::error(message).hint("choose another time, or add `.output(\"ribbon\")` to an emitter"));
    };
    match format {
        Format::Obj => save_with(host, path, |mut out| obj::write(&mut out, bundles)),
        Format::Svg => save_with(host, path, |mut out| svg::write(&mut out, bundles, camera, shot.size)),
        Format::Glb => {
            let bytes = glb::encode(host, stills, shot.seconds)?;
            save_with(host, path, |out| out.write_all(&bytes))
        }
        Format::Stl => {
            let tubes = bundles.iter().filter(|bundle| bundle.output.kind == OutputKind::Tube);
            let triangles: Vec<_> = tubes.flat_map(|bundle| &bundle.ribbons).flat_map(stl::solid).collect();
            if triangles.is_empty() {
                let error = Diagnostic::error("an STL holds solids, and a flat ribbon is none");
                return Err(error.hint("add `.output(\"tube\")`, with a thin `ribbon_section` for a band"));
            }
            save_with(host, path, |mut out| stl::write(&mut out, &triangles))
        }
    }
}
