//! The encoders, each read back by ffmpeg or the image crate.

use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};
use sparkloom::export::{Film, Reel, cross_fade, seam_fraction};

use crate::scratch::Scratch;

const COLORS: [[u8; 4]; 6] =
    [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [200, 120, 40, 255], [255; 4], [0, 0, 0, 255]];

/// A frame of each colour. On a transparent reel the right half is clear.
fn shoot(path: &Path, reel: Reel) -> Film {
    let mut film = Film::start(path, reel).unwrap();
    let [width, height] = reel.size;
    for color in COLORS {
        let pixel = |x, _| Rgba(if reel.transparent && x >= width / 2 { [0; 4] } else { color });
        film.push(RgbaImage::from_fn(width, height, pixel)).unwrap();
    }
    film
}

fn tool(program: &str, before: &str, path: &Path, after: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    let output = command.args(before.split(' ')).arg(path).args(after.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// A film's frames and its length in seconds, as ffmpeg reads them.
pub fn read_back(path: &Path) -> (Vec<RgbaImage>, f64) {
    let probed =
        tool("ffprobe", "-v error -i", path, "-of json -show_entries stream=width,height:packet=duration_time");
    let probed: serde_json::Value = serde_json::from_slice(&probed).unwrap();
    let [width, height] = ["width", "height"].map(|side| probed["streams"][0][side].as_u64().unwrap() as u32);
    let packets = probed["packets"].as_array().unwrap().iter();
    let seconds = packets.map(|packet| packet["duration_time"].as_str().unwrap().parse::<f64>().unwrap()).sum();
    // ffmpeg's own VP9 decoder drops alpha.
    let input = if path.extension().unwrap() == "webm" { "-v error -c:v libvpx-vp9 -i" } else { "-v error -i" };
    let raw = tool("ffmpeg", input, path, "-vsync passthrough -f rawvideo -pix_fmt rgba -");
    let frame = |bytes: &[u8]| RgbaImage::from_raw(width, height, bytes.to_vec()).unwrap();
    (raw.chunks((width * height * 4) as usize).map(frame).collect(), seconds)
}

#[test]
fn each_kind_of_film_holds_its_frames_colours_and_length() {
    let scratch = Scratch::new();
    let kinds = [("a.gif", 0), ("a.apng", 0), ("a.png", 0), ("-i $(a); pipe:%d é.mp4", 4), ("a.webm", 4)];
    for (name, tolerance) in kinds {
        for transparent in [false, !name.ends_with("mp4")] {
            shoot(&scratch.path(name), Reel { transparent, ..Reel::new([33, 17], 30.0) }).finish().unwrap();
            let (frames, seconds) = read_back(&scratch.path(name));
            assert_eq!(frames.len(), COLORS.len(), "{name}");
            assert!((seconds - 0.2).abs() < 0.005, "{name} lasts {seconds}");
            for (frame, color) in frames.iter().zip(COLORS) {
                let seen = frame[(4, 4)].0;
                assert!(seen.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= tolerance), "{name}: {seen:?}");
                assert_eq!(frame[(28, 4)][3] > 127, !transparent, "{name}");
            }
        }
    }
    assert_eq!(scratch.names().len(), kinds.len());
}

#[test]
fn frames_are_numbered_and_a_sheet_runs_row_by_row() {
    let (scratch, reel) = (Scratch::new(), Reel::new([4, 2], 30.0));
    shoot(&scratch.path("f-###.png"), reel).finish().unwrap();
    shoot(&scratch.path("g%02d.png"), Reel { first_number: 98, ..reel }).finish().unwrap();
    shoot(&scratch.path("sheet.png"), Reel { sheet: Some([3, 2]), ..reel }).finish().unwrap();
    assert_eq!(scratch.names().len(), 13);
    let sheet = scratch.picture("sheet.png");
    assert_eq!(sheet.dimensions(), (12, 4));
    for (index, color) in (0..).zip(COLORS) {
        assert_eq!(scratch.picture(&format!("f-00{index}.png"))[(0, 0)].0, color);
        assert_eq!(scratch.picture(&format!("g{}.png", 98 + index))[(0, 0)].0, color);
        assert_eq!(sheet[(index % 3 * 4 + 3, index / 3 * 2 + 1)].0, color);
    }
}

#[test]
fn an_abandoned_film_leaves_the_old_file_and_nothing_else() {
    for (name, old) in [("a.gif", "a.gif"), ("a.apng", "a.apng"), ("a.mp4", "a.mp4"), ("f#.png", "f0.png")] {
        let scratch = Scratch::new();
        scratch.write(old, "precious");
        drop(shoot(&scratch.path(name), Reel::new([16, 16], 30.0)));
        assert_eq!((scratch.names(), &*scratch.text(old)), (vec![old.to_owned()], "precious"));
    }
}

#[test]
fn one_frame_that_cannot_be_written_keeps_all_the_old_frames() {
    let scratch = Scratch::new();
    scratch.write("f0.png", "precious");
    scratch.write("f5.png/inside", "");
    assert!(shoot(&scratch.path("f#.png"), Reel::new([4, 4], 30.0)).finish().is_err());
    assert_eq!((scratch.names().len(), &*scratch.text("f0.png")), (2, "precious"));
}

#[test]
fn a_seam_fades_in_light_and_takes_no_colour_from_clear_pixels() {
    assert_eq!([0.0, 0.5, 1.0, 3.0].map(|seconds| seam_fraction(seconds, 4.0)), [1.0, 0.5, 0.0, 0.0]);
    assert_eq!(seam_fraction(0.25, 0.5), 0.0);
    let row = |pixels: [[u8; 4]; 2]| RgbaImage::from_raw(2, 1, pixels.concat()).unwrap();
    let mut picture = row([[255; 4], [255; 4]]);
    cross_fade(&mut picture, &row([[0, 0, 0, 255], [0; 4]]), 0.5);
    assert_eq!(picture, row([[188, 188, 188, 255], [255, 255, 255, 128]]));
}

#[test]
fn an_mp4_is_h264_and_names_its_colours() {
    let scratch = Scratch::new();
    shoot(&scratch.path("a.mp4"), Reel::new([16, 16], 30.0)).finish().unwrap();
    let entries = "-of csv=p=0 -show_entries stream=codec_name,color_space,color_transfer,color_primaries";
    let probed = tool("ffprobe", "-v error -i", &scratch.path("a.mp4"), entries);
    assert_eq!(String::from_utf8(probed).unwrap().trim(), "h264,bt709,iec61966-2-1,bt709");
}

#[test]
fn a_finished_film_that_cannot_take_its_name_is_kept_under_a_free_one() {
    for ending in ["gif", "apng", "mp4"] {
        let scratch = Scratch::new();
        let film = shoot(&scratch.path(&format!("A.{ending}")), Reel::new([16, 16], 30.0));
        scratch.write(&format!("A.{ending}/in the way"), "");
        scratch.write(&format!("A-kept-1.{ending}"), "precious");
        let kept = format!("A-kept-2.{ending}");
        assert!(film.finish().unwrap_err().message.contains(&kept));
        assert_eq!(read_back(&scratch.path(&kept)).0.len(), COLORS.len());
        assert_eq!((scratch.names().len(), &*scratch.text(&format!("A-kept-1.{ending}"))), (3, "precious"));
    }
}
