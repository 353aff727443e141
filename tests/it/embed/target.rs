//! The other program's target, depth buffer and camera.

use glam::Vec3;
use sparkloom::embed::{Scene, TargetFormat};
use sparkloom::files::embedded;
use wgpu::TextureFormat;

use super::game::{DEVICE, DISTANCE, Game, Lens, WALL, looking_from, projection, submit};
use super::{HDR, SQUARE, assert_centre, assert_color, open};

/// Each lens, with depth either way round.
fn walled_games(format: TargetFormat) -> Vec<Game> {
    let mut games = Vec::new();
    for reversed_depth in [false, true] {
        for lens in [Lens::Perspective, Lens::Orthographic] {
            let mut game = Game::new(TargetFormat { reversed_depth, ..format });
            game.projection = projection(lens, reversed_depth);
            game.has_wall = true;
            games.push(game);
        }
    }
    games
}

/// The upper one is behind the wall, and the lower one before it.
fn either_side(output: &str) -> String {
    format!(
        r#"for side in [-1, 1] {{
            emitter("e" + side).burst(1).life_time(9).position([0, -2 * side, 1.5 * side])
                .output("{output}").size(2).color("red").lit(false);
        }}"#
    )
}

fn assert_wall_hides(format: TargetFormat, output: &str) {
    for game in walled_games(format) {
        let picture = game.exact(&mut open(game.format, &either_side(output)), 1.0);
        assert_color(picture.at(-0.3, 1.9), WALL);
        assert_color(picture.at(0.3, 1.9), Vec3::X);
        assert_color(picture.at(-0.3, -2.2), Vec3::X);
        assert_color(picture.at(0.3, -2.2), Vec3::X);
        assert_color(picture.at(-3.0, 0.0), WALL);
        assert_color(picture.at(3.0, 0.0), Vec3::ZERO);
    }
}

#[test]
fn a_wall_hides_what_is_behind_it_whichever_way_depth_runs() {
    for output in ["quad", "sphere", "cube"] {
        assert_wall_hides(HDR, output);
    }
}

#[test]
fn a_wall_hides_with_four_samples_and_with_a_stencil() {
    assert_wall_hides(TargetFormat { samples: 4, ..HDR }, "quad");
    assert_wall_hides(TargetFormat { depth: Some(TextureFormat::Depth24PlusStencil8), ..HDR }, "quad");
}

#[test]
fn a_particle_lands_where_the_matrices_put_it() {
    let mut scene = open(HDR, &format!("camera().position([5, 5, 5]).fov(10); {SQUARE}.position([1, -1.5, 4]);"));
    let mut game = Game::new(HDR);
    let nearer = DISTANCE / (DISTANCE - 4.0);
    let picture = game.exact(&mut scene, 1.0);
    assert_centre(&picture, nearer, -1.5 * nearer);
    assert!((picture.red_area() - nearer * nearer).abs() < 0.1, "{}", picture.red_area());

    game.projection = projection(Lens::Orthographic, false);
    let picture = game.exact(&mut scene, 1.0);
    assert_centre(&picture, 1.0, -1.5);
    assert!((picture.red_area() - 1.0).abs() < 0.05, "{}", picture.red_area());

    // From behind, +x is to the left.
    game.view = looking_from(Vec3::NEG_Z * DISTANCE);
    assert_centre(&game.exact(&mut scene, 1.0), -1.0, -1.5);
}

#[test]
fn each_kind_of_target_gets_the_values_that_it_holds() {
    let linear = |srgb: f32| ((srgb + 0.055) / 1.055).powf(2.4);
    let script = format!("scene().background(\"white\").exposure(4); {SQUARE}.color(rgb(0.5, 2, 0));");
    let cases = [
        (TextureFormat::Rgba16Float, Vec3::new(linear(0.5), linear(2.0), 0.0)),
        (TextureFormat::Rgba8UnormSrgb, Vec3::new(linear(0.5), 1.0, 0.0)),
        (TextureFormat::Bgra8UnormSrgb, Vec3::new(linear(0.5), 1.0, 0.0)),
        (TextureFormat::Rgba8Unorm, Vec3::new(0.5, 1.0, 0.0)),
        (TextureFormat::Bgra8Unorm, Vec3::new(0.5, 1.0, 0.0)),
    ];
    for (color, expected) in cases {
        let format = TargetFormat { color, ..HDR };
        let picture = Game::new(format).exact(&mut open(format, &script), 1.0);
        assert_color(picture.at(0.0, 0.0), expected);
        assert_color(picture.at(2.0, 2.0), Vec3::ZERO);
    }
}

#[test]
fn without_a_depth_buffer_the_scripts_meshes_still_hide_each_other() {
    let script = r#"
        mesh("near", "cube").at([0, 0, 1]).color("red").lit(false);
        mesh("far", "cube").scale([4, 4, 1]).at([0, 0, -2]).color("lime").lit(false);"#;
    for samples in [1, 4] {
        let format = TargetFormat { samples, ..TargetFormat::new(HDR.color) };
        let mut scene = open(format, script);
        for lens in [Lens::Perspective, Lens::Orthographic] {
            for is_reversed in [false, true] {
                let mut game = Game::new(format);
                game.projection = projection(lens, is_reversed);
                game.has_wall = true;
                let picture = game.exact(&mut scene, 1.0);
                assert_color(picture.at(0.0, 0.0), Vec3::X);
                assert_color(picture.at(-1.2, 0.0), Vec3::Y);
                assert_color(picture.at(-3.0, 0.0), WALL);
            }
        }
    }
}

#[test]
fn a_projection_that_runs_against_the_format_is_an_error() {
    let mut scene = open(HDR, SQUARE);
    let mut game = Game::new(HDR);
    game.projection = projection(Lens::Perspective, true);
    game.play(&mut scene, 1.0);
    assert_eq!(scene.diagnostics()[0].hint.as_deref(), Some("set `reversed_depth` to true in the scene's format"));
}

#[test]
fn soft_particles_fade_near_the_wall() {
    // Half way through the fade, a straight line and an S-curve both give a half.
    let script = format!("{SQUARE}.size(2).position([0, 0, 0.5]).soft_particles(1);");
    for depth in [TextureFormat::Depth32Float, TextureFormat::Depth24Plus, TextureFormat::Depth24PlusStencil8] {
        for game in walled_games(TargetFormat { depth: Some(depth), ..HDR }) {
            let picture = game.exact(&mut open(game.format, &script), 1.0);
            assert_color(picture.at(-0.5, 0.0), Vec3::X.midpoint(WALL));
            assert_color(picture.at(0.5, 0.0), Vec3::X);
        }
    }
}

#[test]
fn glass_shows_the_wall_behind_it() {
    let script = r#"mesh("pane", "cube").scale([4, 4, 0.1]).at([0, 0, 1]).lit(false).refraction(0.1);"#;
    for color in [TextureFormat::Rgba16Float, TextureFormat::Bgra8UnormSrgb] {
        let mut game = Game::new(TargetFormat { color, ..HDR });
        game.has_wall = true;
        let picture = game.exact(&mut open(game.format, script), 1.0);
        assert!(picture.at(-1.0, 0.0).z > picture.at(1.0, 0.0).z + 0.5);
    }
}

#[test]
fn a_target_that_cannot_be_copied_is_an_error_for_what_reads_it() {
    let cases = [
        ("soft_particles", format!("{SQUARE}.soft_particles(1);")),
        ("refraction", r#"mesh("m", "cube").refraction(1);"#.into()),
    ];
    for (setter, script) in cases {
        for samples in [1, 4] {
            let game = Game::with_usage(TargetFormat { samples, ..HDR }, wgpu::TextureUsages::empty());
            let mut scene = open(game.format, &script);
            game.play(&mut scene, 1.0);
            assert_eq!(scene.diagnostics()[0].message, format!("`{setter}` cannot read this program's target"));
        }
    }
}

#[test]
fn two_scenes_and_two_cameras_share_one_encoder() {
    let mut moving = open(HDR, &format!("{SQUARE}.velocity([2, 0, 0]).force(gravity(0));"));
    let mut still = open(HDR, &format!(r#"{SQUARE}.position([1, 2, 0]).color("lime");"#));
    let front = Game::new(HDR);
    let mut back = Game::new(HDR);
    back.view = looking_from(Vec3::NEG_Z * DISTANCE);
    front.exact(&mut moving, 0.9);
    moving.set_time(1.0);
    still.set_time(1.0);
    submit(|encoder| {
        for game in [&front, &back] {
            game.begin(encoder);
            moving.render(encoder, &game.frame());
            still.render(encoder, &game.frame());
        }
    });
    for (game, side) in [(front, 1.0), (back, -1.0)] {
        let picture = game.read();
        assert_centre(&picture, 2.0 * side, 0.0);
        assert_color(picture.at(side, 2.0), Vec3::Y);
        assert_color(picture.at(-side, 2.0), Vec3::ZERO);
    }
}

#[test]
fn shipped_scripts_draw_without_an_error() {
    let game = Game::new(HDR);
    for name in ["fireworks", "flock", "glass", "mist", "outputs", "ribbons", "rope", "shadows", "splash"] {
        let mut scene = Scene::open(&DEVICE.0, &DEVICE.1, HDR, embedded::find(name).unwrap());
        game.exact(&mut scene, 1.9);
        for frame in 1..6 {
            game.play(&mut scene, 1.9 + f64::from(frame) / 60.0);
        }
        let picture = game.exact(&mut scene, 2.0);
        assert!(picture.0.iter().all(|texel| texel.is_finite()), "{name}");
        assert!(picture.0.iter().any(|texel| texel.truncate().max_element() > 0.01), "{name}");
    }
}
