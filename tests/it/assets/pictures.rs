//! Decoding, premultiplying, mipmaps, flipbook cells and labels.

use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use sparkloom::assets::{Assets, Cut, Texture};
use sparkloom::diagnostic::Diagnostic;
use sparkloom::files::Files;

use super::{assert_refused, named};
use crate::scratch::Scratch;

const WHOLE: Cut = Cut { cells: [1, 1], premultiply: true, srgb_blending: false };

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn load(bytes: &[u8], cut: Cut) -> Result<Arc<Texture>, Diagnostic> {
    let scratch = Scratch::new();
    Assets::default().picture(&Files::default(), &named(&scratch.write("sprite.png", bytes)), cut)
}

fn row(pixels: &[[u8; 4]]) -> Vec<u8> {
    encoded(RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap(), ImageFormat::Png)
}

#[test]
fn every_form_of_one_grey_picture_gives_the_same_texels() {
    let grey = DynamicImage::from(RgbImage::from_pixel(7, 3, Rgb([100; 3])));
    let mut palette = Vec::new();
    let mut encoder = png::Encoder::new(&mut palette, 7, 3);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(vec![0, 0, 0, 100, 100, 100]);
    encoder.write_header().unwrap().write_image_data(&[0xff; 3]).unwrap();
    let forms = [
        encoded(grey.to_luma8(), ImageFormat::Png),
        encoded(grey.to_luma_alpha16(), ImageFormat::Png),
        encoded(grey.to_rgba16(), ImageFormat::Png),
        encoded(grey.clone(), ImageFormat::Jpeg),
        encoded(grey, ImageFormat::WebP),
        palette,
    ];
    for bytes in forms {
        let texture = load(&bytes, WHOLE).unwrap();
        assert_eq!((texture.size, texture.decode_srgb), ([7, 3], true));
        assert_eq!(texture.mips, [21, 3, 1].map(|texels| [100, 100, 100, 255].repeat(texels)));
    }
}

#[test]
fn a_photograph_is_turned_as_its_exif_says() {
    let picture = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut bytes);
    // One tag: orientation (0x112) is 6, a quarter turn clockwise.
    encoder.set_exif_metadata(b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec()).unwrap();
    encoder.encode_image(&picture).unwrap();
    let texture = load(&bytes, WHOLE).unwrap();
    assert_eq!(texture.size, [16, 32]);
    assert!(texture.mips[0][15 * 4] > 240 && texture.mips[0][31 * 16 * 4] < 15);
}

#[test]
fn mipmaps_average_light_and_ignore_the_colour_of_clear_texels() {
    let bytes = row(&[[255, 128, 0, 255], [0, 0, 255, 0]]);
    // Half of 1 and of 0.2159 in light are 187.5 and 92.4 in sRGB.
    assert_eq!(load(&bytes, WHOLE).unwrap().mips[1], [188, 92, 0, 128]);
    assert_eq!(load(&bytes, Cut { srgb_blending: true, ..WHOLE }).unwrap().mips[1], [128, 64, 0, 128]);
    assert_eq!(load(&bytes, Cut { premultiply: false, ..WHOLE }).unwrap().mips[0][4..], [0, 0, 255, 0]);
}

#[test]
fn a_white_sprite_stays_white_at_every_level_and_loses_no_column() {
    let texture = load(&row(&[[0; 4], [0; 4], [0; 4], [0; 4], [255; 4]]), WHOLE).unwrap();
    assert!(!texture.decode_srgb);
    assert_eq!(texture.mips[1..], [[[0; 4], [102; 4]].concat(), vec![51; 4]]);
}

#[test]
fn flipbook_cells_never_mix_even_in_a_sheet_that_does_not_divide() {
    for (width, height) in [(64, 48), (67, 53)] {
        let cell = |x: u32, y: u32| (y * 6 / height * 8 + x * 8 / width) as u8;
        let sheet = RgbaImage::from_fn(width, height, |x, y| Rgba([cell(x, y) * 5, 0, 0, 255]));
        let texture = load(&encoded(sheet, ImageFormat::Png), Cut { cells: [8, 6], ..WHOLE }).unwrap();
        assert_eq!((texture.size, texture.layers, texture.mips.len()), ([8, 8], 48, 4));
        for level in &texture.mips {
            for (layer, texels) in level.chunks(level.len() / 48).enumerate() {
                assert!(texels.chunks(4).all(|texel| texel == [layer as u8 * 5, 0, 0, 255]));
            }
        }
    }
}

#[test]
fn bad_pictures_are_refused_at_the_line_that_names_them() {
    let noise = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, (x * 37) as u8, (y * y) as u8]));
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
        let bytes = encoded(noise.clone(), format);
        for kept in [20, bytes.len() / 2, bytes.len() * 9 / 10] {
            assert_refused(load(&bytes[..kept], WHOLE), "is damaged");
        }
    }
    assert_refused(load(b"", WHOLE), "not a PNG, JPEG or WebP");
    assert_refused(load(b"GIF89a\x01\0\x01\0", WHOLE), "not a PNG, JPEG or WebP");
    assert_refused(load(&row(&[[0; 4]; 3]), Cut { cells: [4, 1], ..WHOLE }), "too few for 4×1 cells");
    assert_refused(load(&row(&[[0; 4]; 3]), Cut { cells: [64, 64], ..WHOLE }), "1 to 2048 cells");

    // Only a header: the size must be refused before any pixel is asked for.
    let mut huge = Vec::new();
    let mut writer = png::Encoder::new(&mut huge, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    assert_refused(load(&huge, WHOLE), "60000×60000 pixels; the limit is 8192");
}

#[test]
fn a_picture_is_decoded_again_only_when_it_changes_or_was_swept_away() {
    let (scratch, mut assets) = (Scratch::new(), Assets::default());
    let path = named(&scratch.write("a.png", row(&[[255; 4]])));
    let first = assets.picture(&Files::default(), &path, WHOLE).unwrap();
    assets.sweep();

    scratch.write("a.png", row(&[[255; 4]]));
    let files = Files::default();
    assert!(Arc::ptr_eq(&first, &assets.picture(&files, &path, WHOLE).unwrap()));
    assert!(files.asked().contains_key(&path.path));

    scratch.write("a.png", row(&[[0, 255, 0, 255]]));
    let changed = assets.picture(&Files::default(), &path, WHOLE).unwrap();
    assert_eq!(changed.mips[0], [0, 255, 0, 255]);
    assert_ne!(changed.id, first.id);

    assets.sweep();
    assets.sweep();
    assert_eq!(Arc::strong_count(&changed), 1);
}

#[test]
fn a_label_is_white_centred_and_clear_at_its_edges() {
    let mut assets = Assets::default();
    let label = assets.lettering("HÉllo gjy\nI");
    let picture = RgbaImage::from_raw(label.size[0], label.size[1], label.mips[0].clone()).unwrap();
    let (width, height) = picture.dimensions();
    assert_eq!(height, 96);
    assert!(picture.pixels().all(|pixel| pixel.0 == [pixel[3]; 4]));
    let inked: Vec<_> = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0).collect();
    assert!(inked.iter().all(|(x, y, _)| (1..width - 1).contains(x) && (1..height - 1).contains(y)));
    let second_line: Vec<_> = inked.iter().filter(|(_, y, _)| *y >= 48).collect();
    assert!(second_line.len() > 40 && second_line.iter().all(|(x, ..)| x.abs_diff(width / 2) < 6));

    for text in [String::new(), "W".repeat(20_000), "x\n".repeat(20_000)] {
        assert!(assets.lettering(&text).size.iter().all(|side| (1..=8192).contains(side)));
    }
}
