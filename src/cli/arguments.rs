//! The commands and their options. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use super::values::{self, Sending, Times};
use crate::limits;

const USAGE: &str = "sparkloom [OPTIONS] [FILE]\n       sparkloom <COMMAND>";

const EXAMPLES: &str = "\
Examples:
  sparkloom                        browse the gallery and the lessons
  sparkloom new sparks.rhai        write a script to start from
  sparkloom sparks.rhai            play it, and show each save at once
  sparkloom render sparks.rhai --time 2..5 --loop -o sparks.gif

Exit status: 0 done, 1 the script or a file is at error, 2 a wrong call.";

const RENDER_EXAMPLES: &str = "\
Examples:
  sparkloom render fire.rhai --time 3 --transparent -o fire.png
  sparkloom render fire.rhai --time 2..6 --fps 60 -o fire.mp4
  sparkloom render fire.rhai --time 2..4 -o 'frames/fire-####.png'
  sparkloom render fire.rhai --time 2..4 --loop --sheet 8x8 --size 128x128 -o sheet.png";

/// A live-coding playground for particles and ribbons
#[derive(Parser)]
#[command(version, override_usage = USAGE, after_help = EXAMPLES)]
pub struct Arguments {
    /// The script to open in the window, or the name of a built-in one [default: the gallery]
    pub file: Option<PathBuf>,
    /// A part of the name of the graphics adapter to use (see `sparkloom info`) [default: the best that works]
    #[arg(long, global = true, value_name = "NAME")]
    pub adapter: Option<String>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a commented script to start from
    New(New),
    /// List the built-in scripts and lessons
    List,
    /// Report the errors and warnings of scripts; needs no GPU
    Check(Check),
    /// Draw a picture, an animation, a video or a flipbook sheet
    #[command(after_help = RENDER_EXAMPLES)]
    Render(Render),
    /// Print every living particle as a line of JSON
    Dump(Dump),
    /// Time the frames of a script
    Bench(Bench),
    /// Write ribbons as a mesh or an outline, or their shapes as shader functions
    Export(Export),
    /// Print the version, the system and the graphics adapters, for a bug report
    Info,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Serve an editor as a language server, on standard input and output
    Lsp {
        /// Some editors pass this; it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the Rhai definition file, from which editors complete names
    Definitions,
}

#[derive(Args)]
pub struct New {
    /// The script to write; it must not exist yet
    pub file: PathBuf,
    /// Copy a built-in script or lesson (see `sparkloom list`)
    #[arg(long, value_name = "NAME")]
    pub from: Option<String>,
}

#[derive(Args)]
pub struct Check {
    /// Scripts, or names of built-in ones
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// How to print what is found
    #[arg(long, value_enum, default_value_t)]
    pub format: Style,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Style {
    /// With the source line, on standard error
    #[default]
    Text,
    /// One line each, as FILE:LINE:COLUMN: SEVERITY: MESSAGE
    Short,
    /// One object a line: severity, file, line, column, message, hint
    Json,
}

#[derive(Args, Default)]
pub struct Scene {
    /// The script, or the name of a built-in one
    pub file: PathBuf,
    /// Send an event, as a key or a click would; `mouse@TIME:x,y,z` moves the pointer. May be repeated
    #[arg(long, value_name = "NAME@TIME[:x,y,z]", value_parser = values::sending)]
    pub send: Vec<Sending>,
}

#[derive(Args)]
pub struct Moment {
    /// The scene's time, in seconds
    #[arg(short, long, value_name = "T", default_value_t = values::DEFAULT_SECONDS, value_parser = values::seconds)]
    #[arg(allow_negative_numbers = true)]
    pub time: f64,
}

#[derive(Args, Default)]
pub struct Render {
    #[command(flatten)]
    pub scene: Scene,
    /// A .png; for a range also .gif, .apng, .mp4, .webm, or numbered frames such as f-####.png
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// A time in seconds, or a range that ends just before B [default: 2]
    #[arg(short, long, value_name = "T|A..B", value_parser = values::times, allow_negative_numbers = true)]
    pub time: Option<Times>,
    /// Pixels of a frame [default: 1280x720, or 256x256 in a sheet]
    #[arg(short, long, value_name = "WxH", value_parser = values::size)]
    pub size: Option<[u32; 2]>,
    /// Frames a second of a range [default: 30]
    #[arg(long, value_name = "N", value_parser = values::fps, conflicts_with = "sheet")]
    pub fps: Option<f64>,
    /// Spread the range over a flipbook of this many columns and rows
    #[arg(long, value_name = "CxR", value_parser = values::size)]
    pub sheet: Option<[u32; 2]>,
    /// Leave out the background
    #[arg(long)]
    pub transparent: bool,
    /// Make the range repeat without a jump
    #[arg(long = "loop")]
    pub seamless: bool,
    /// The number of the first of numbered frames
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub first_number: u32,
    /// Draw again after each save, until Ctrl-C
    #[arg(short, long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct Dump {
    #[command(flatten)]
    pub scene: Scene,
    #[command(flatten)]
    pub moment: Moment,
    /// Print the points of trails and ribbons instead
    #[arg(long)]
    pub trails: bool,
}

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    pub scene: Scene,
    #[command(flatten)]
    pub moment: Moment,
    /// Pixels of a frame
    #[arg(short, long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
    /// Frames to time, a sixtieth of a second apart
    #[arg(long, value_name = "N", default_value_t = 120)]
    #[arg(value_parser = value_parser!(u32).range(1..=limits::EXPORT_FRAMES.into()))]
    pub frames: u32,
    /// Print one JSON object: adapter, particles, median_ms, p95_ms
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub scene: Scene,
    /// .obj, .glb or .stl for meshes, .svg for outlines, .glsl, .wgsl or .hlsl for functions, .html for a page, or .zip
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// A time in seconds, or for a .glb a range that ends just before B [default: 2]
    #[arg(short, long, value_name = "T|A..B", value_parser = values::times, allow_negative_numbers = true)]
    pub time: Option<Times>,
    /// Frames a second of a range
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = values::fps)]
    pub fps: f64,
    /// The size of an SVG
    #[arg(short, long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
}
