//! Work that would take minutes, or never end, is cut short, and a warning says so.

use image::RgbaImage;
use sparkloom::limits;
use sparkloom::player::Shot;

use crate::rig::{GPU, Rig, is_software, play};

fn budgeted(rig: &mut Rig, size: [u32; 2]) -> RgbaImage {
    let shot = Shot { budgeted: true, ..Shot::new(1.0, size) };
    let target = rig.0.target(size);
    rig.0.request_statistics();
    rig.0.draw(&shot, &target);
    rig.0.read(&target)
}

/// Drawn in full, each of these would take a software driver many minutes.
#[test]
fn too_much_to_draw_is_cut_short_with_a_warning_at_its_emitter() {
    let cases = [
        ".burst(1e5).size(100)",
        ".burst(2e5).size(100).blending(\"additive\").force(gravity(0))",
        ".burst(1e5).output(\"ribbon\").ribbon_segments(2).ribbon_width(100).ribbon_path(\"=vec3(p * 30 - 15, 0, 0)\")",
        ".burst(1e6).size(0.3).output(\"mesh\").shape(\"torus\")",
    ];
    for setters in cases {
        let mut rig = play(&format!(
            "emitter(\"light\").size(0.3).sort_priority(1);\nemitter(\"heavy\").life_time(FOREVER).position([0, 2, 0]).color(\"red\"){setters};"
        ));
        assert_eq!(budgeted(&mut rig, [1280, 720])[(640, 360)].0, [255, 0, 0, 255], "{setters}");
        let [warning] = &rig.0.problems()[..] else { panic!("{setters}: {:?}", rig.0.problems()) };
        assert!(!warning.is_error() && warning.message.contains("too much to draw"), "{warning:?}");
        assert_eq!(warning.span.as_ref().unwrap().line_column().0, 2);
    }
}

#[test]
fn what_fits_or_is_out_of_sight_is_drawn_in_full_on_every_frame() {
    let is_slow = is_software() || GPU.device().adapter_info().device_type == wgpu::DeviceType::Cpu;
    let budget = if is_slow { limits::SOFTWARE_FRAME_PIXELS } else { limits::FRAME_PIXELS };
    // Each sprite fills the picture, and only the newest is green.
    let count = budget * 2 / 5 / (640 * 360);
    let mut rig = play(&format!(
        r#"emitter("a").burst({count}).life_time(9).size(100).color("=vec3(0, step({count} - 1.5, id), 0)");
        emitter("behind").burst(1e4).life_time(9).size(100).position("=vec3(0, 0, 900)");
        emitter("aside").burst(1e4).life_time(9).size(100).position("=vec3(900, 0, 0)");"#
    ));
    for _ in 0..3 {
        assert_eq!(budgeted(&mut rig, [640, 360])[(9, 9)].0, [0, 255, 0, 255]);
        assert_eq!(rig.0.problems(), []);
    }
}

#[test]
fn a_loop_that_stalls_at_time_zero_is_capped_with_a_warning_at_its_snippet() {
    let mut rig = play("ribbon(\"a\")\n.ribbon_shape(\"=for (float i = .5; i < 3.; i += t) {} return 1;\");");
    rig.picture(&Shot::new(1.0, [64, 64]));
    assert_eq!(rig.0.problems(), []);
    rig.picture(&Shot::new(0.0, [64, 64]));
    let [warning] = &rig.0.problems()[..] else { panic!("{:?}", rig.0.problems()) };
    assert!(warning.message.contains("reached its cap") && warning.span.as_ref().unwrap().line_column().0 == 2);
}
