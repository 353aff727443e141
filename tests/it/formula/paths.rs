//! Smooth keys, drawn paths, cross-sections, frames and gaps.

use std::f32::consts::TAU;

use sparkloom::player::RibbonMesh;

use super::ribbons::meshes;
use super::*;

fn middles(mesh: &RibbonMesh) -> Vec<Vec3> {
    let distinct = mesh.ring / 2 * 2;
    mesh.positions.chunks(mesh.ring).map(|ring| ring[..distinct].iter().sum::<Vec3>() / distinct as f32).collect()
}

/// The values are those of SciPy's `PchipInterpolator`.
#[test]
fn smooth_keys_are_the_monotone_cubic() {
    for (keys, values) in [
        ("[0, 1, 0.2]", [0.0, 0.4234, 0.7375, 0.9328, 1.0, 0.9547, 0.8125, 0.5641, 0.2]),
        (
            "keys([[0, 1], [0.1, 1.5], [0.6, 4], [0.7, 4], [1, 0]])",
            [1.0, 1.6309, 2.4075, 3.2153, 3.82, 4.0, 3.8657, 2.4971, 0.0],
        ),
        ("[1, 1.1, 5]", [1.0, 1.0065, 1.0256, 1.057, 1.1, 1.4649, 2.3494, 3.5841, 5.0]),
    ] {
        let mut rig = play(&format!("ribbon(`e`).ribbon_segments(8).ribbon_width(smooth({keys}));"));
        assert_all(rig.trail_points("e", 0.0).iter().map(|point| point.size), &values);
        let sparkloom::effect::Value::Curve(curve) =
            rig.0.program().effect.emitters[0].outputs[0].props.get(sparkloom::effect::Prop::RibbonWidth).unwrap()
        else {
            panic!()
        };
        assert_all((0..=8u8).map(|eighth| curve.at(f32::from(eighth) / 8.0).x), &values);
    }
}

#[test]
fn a_spline_goes_through_its_points_with_p_even_along_it() {
    let mut rig =
        play("ribbon(`e`).at([0, 1, 0]).ribbon_path(spline([[0, 0, 0], [0.5, 1, 0], [6, 0, 2], [7, 3, 0]]));");
    let points = rig.trail_points("e", 0.0);
    for knot in [Vec3::ZERO, vec3(0.5, 1.0, 0.0), vec3(6.0, 0.0, 2.0), vec3(7.0, 3.0, 0.0)] {
        assert!(points.iter().any(|point| point.position.abs_diff_eq(knot + Vec3::Y, 1e-4)), "{knot}");
    }
    let pieces = || points.array_windows().map(|[a, b]| (b.position - a.position, b.p - a.p));
    let whole: f32 = pieces().map(|(way, _)| way.length()).sum();
    assert!(pieces().all(|(way, share)| (way.length() / whole - share).abs() < 1e-5));
    assert!(pieces().zip(pieces().skip(1)).all(|((a, _), (b, _))| a.angle_between(b) < 0.1));
}

#[test]
fn an_svg_is_centred_upright_and_so_high_with_a_gap_between_subpaths() {
    let scratch = crate::scratch::Scratch::new();
    scratch.write(
        "a.svg",
        r#"<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"><defs><path d="M0 0L900 900"/></defs>
        <g transform="translate(7 9) scale(2)"><path d="M0 0v10h5"/><line x1="15" y1="0" x2="20" y2="0"/></g></svg>"#,
    );
    for source in ["a.svg", "M0 0v10h5 M15 0h5"] {
        let mut rig =
            play_in(scratch.folder(), &format!("ribbon(`e`).ribbon_width(0.01).ribbon_path(svg_path(`{source}`, 2));"));
        let found: Vec<_> = rig.0.ribbons(0, 0, &shot(0.0)).iter().map(middles).collect();
        let ends: Vec<Vec3> = found.iter().flat_map(|line| [line[0], line[line.len() - 1]]).collect();
        assert_eq!(ends.len(), 4);
        ends.into_iter()
            .zip([[-2.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [2.0, 1.0]])
            .for_each(|(end, [x, y])| assert_at(end, vec3(x, y, 0.0)));
    }
}

#[test]
fn a_node_goes_along_a_path_and_births_lie_evenly_on_one() {
    let mut rig = play(
        "let hook = svg_path(`M0 0v3h1`, 3); node(`n`).follow(hook, 8); node(`m`).position(|t| point_at(hook, t / 8));
        emitter(`follower`).attach(`n`).burst(1).life_time(9); emitter(`tracked`).attach(`m`).burst(1).life_time(9);
        emitter(`e`).burst(4000).life_time(9).position(hook);",
    );
    ["follower", "tracked"]
        .into_iter()
        .for_each(|name| assert_at(rig.particles(name, 7.0)[0].position, vec3(0.0, -1.5, 0.0)));
    let births = rig.particles("e", 1.0);
    let upright = births.iter().filter(|birth| (birth.position.x + 0.5).abs() < 1e-5).count();
    let level = births.iter().filter(|birth| (birth.position.y + 1.5).abs() < 1e-5).count();
    assert!(upright.abs_diff(3000) < 100 && (upright + level).abs_diff(4000) < 2, "{upright} {level}");
}

#[test]
fn snippets_measure_a_circle() {
    let circle = "ribbon(`e`).ribbon_path(`=2 * vec3(cos(p * TAU), sin(p * TAU), 0)`)";
    let mut rig = play(&format!("{circle}.ribbon_width(`=s`).color(`=vec3(curvature, .5 + .5 * tangent.xy)`);"));
    for point in rig.trail_points("e", 0.0) {
        let (sine, cosine) = (point.p * TAU).sin_cos();
        assert!((point.size - 2.0 * TAU * point.p).abs() < 2e-3, "{point:?}");
        assert!(point.color.truncate().abs_diff_eq(vec3(0.5, 0.5 - sine / 2.0, 0.5 + cosine / 2.0), 0.01), "{point:?}");
    }
}

#[test]
fn a_texture_repeats_by_the_metre_and_keeps_still_behind_a_node() {
    let textured = ".texture(`checker`).ribbon_uv_multiplier(2)";
    let thrown = "emitter(`e`).burst(1).life_time(9).acceleration([2, 0, 0]).output(`ribbon`).ribbon_uv_type(`length`)";
    let mesh = &meshes(&format!("{thrown}{textured}"), 2.0)[0];
    assert!(mesh.positions.iter().zip(&mesh.uvs).all(|(at, uv)| (uv.x - 2.0 * (at.x - 4.0)).abs() < 1e-3));

    let follower = "node(`n`).position(|t| [3 * t, 0, 0]);
        ribbon(`e`).follow(`n`).trail_life_time(1.5).trail_interval(0.5).ribbon_uv_type(`interval`)";
    for seconds in [2.0, 2.2] {
        let mesh = &meshes(&format!("{follower}{textured}"), seconds)[0];
        let off = |(at, uv): (&Vec3, &glam::Vec2)| uv.x - 2.0 * at.x / 1.5;
        assert!(mesh.positions.iter().zip(&mesh.uvs).map(off).all(|off| (off - off.round()).abs() < 1e-3));
    }
}

#[test]
fn every_kind_of_jump_leaves_a_gap_and_a_fast_steady_motion_none() {
    let node = "node(`n`).position(|t| [(t * 8) % 12 - 6, 0, 0]);";
    let particle = "emitter(`e`).at([-6, 0, 0]).burst(1).life_time(9).velocity([8, 0, 0])";
    let trail = ".output(`ribbon`).trail_life_time(0.9)";
    for script in [
        format!("{node} ribbon(`e`).follow(`n`).trail_life_time(0.9)"),
        format!("{node} ribbon(`e`).follow(`n`).trail_life_time(0.9).ribbon_segments(20)"),
        format!("{node} emitter(`e`).source(`n`).spawn_rate(700).life_time(0.9).output(`strip`)"),
        format!("{particle}.update(`=if (position.x > 6) position.x -= 12;`){trail}"),
        format!("{particle}.update(|p| {{ if p.position.x > 6 {{ p.position.x -= 12; }} }}, `cpu`){trail}"),
        format!("{particle}.offset(`=vec3(-12 * step(1.5, age), 0, 0)`){trail}"),
    ] {
        let found = meshes(&script, 1.93);
        let is_aside =
            |mesh: &RibbonMesh| middles(mesh).iter().all(|at| at.x.abs() > 1.5 && at.x * mesh.positions[0].x > 0.0);
        assert!(found.len() == 2 && found.iter().all(is_aside), "{script}: {}", found.len());
    }
    for script in [
        "node(`n`).position(|t| [9000 * t, 0, 0]); ribbon(`e`).follow(`n`)".into(),
        format!("emitter(`e`).burst(1).life_time(9).update(`=position.x += 5;`){trail}"),
        format!("emitter(`e`).burst(1).life_time(9).acceleration([900, 0, 0]){trail}"),
    ] {
        assert!([0.3, 1.93].into_iter().all(|seconds| meshes(&script, seconds).len() == 1), "{script}");
    }
}

#[test]
fn a_fast_source_draws_a_circle() {
    let node = "node(`n`).position(|t| [4 * cos(40 * t), 4 * sin(40 * t), 0]);";
    let mut rig = play(&format!("{node} emitter(`e`).source(`n`).spawn_rate(1200).life_time(0.14);"));
    assert!(rig.particles("e", 2.0).iter().all(|particle| (particle.position.length() - 4.0).abs() < 0.01));
    let follower = middles(&meshes(&format!("{node} ribbon(`e`).follow(`n`).ribbon_width(0.1)"), 2.0)[0]);
    assert!(follower.array_windows().all(|[a, b]| a.midpoint(*b).length() > 3.99));
}

#[test]
fn a_tubes_frame_turns_no_more_than_its_path_and_a_closed_one_meets_itself() {
    let square =
        "output(`tube`).ribbon_width(0.2).ribbon_section([[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]])";
    // The turn of a corner about the tube, from each cross-section to the next, for a metre.
    let twists = |mesh: &RibbonMesh| -> Vec<f32> {
        let rings: Vec<_> = mesh.positions.chunks(mesh.ring).map(|ring| ring[0]).zip(middles(mesh)).collect();
        let twist = |[(first, from), (second, to)]: &[(Vec3, Vec3); 2]| {
            (first - from).cross(second - to).dot(to - from) / 0.02 / from.distance_squared(*to)
        };
        rings.array_windows().map(twist).collect()
    };
    let helix =
        &meshes(&format!("ribbon(`e`).ribbon_path(`=vec3(2 * cos(9 * p), 2 * sin(9 * p), 6 * p)`).{square}"), 0.0)[0];
    assert!(twists(helix).iter().all(|twist| twist.abs() < 0.01));

    let knot = "`=vec3(sin(p * TAU) + 2 * sin(2 * p * TAU), cos(p * TAU) - 2 * cos(2 * p * TAU), -sin(3 * p * TAU))`";
    let knot = &meshes(&format!("ribbon(`e`).ribbon_path({knot}).ribbon_closed().{square}"), 0.0)[0];
    let twists = twists(knot);
    assert!(twists[0].abs() > 0.02 && twists.iter().all(|twist| (twist - twists[0]).abs() < 0.01), "{twists:?}");
    (0..knot.ring).for_each(|corner| {
        assert_at(knot.positions[corner], knot.positions[knot.positions.len() - knot.ring + corner])
    });
}

#[test]
fn a_ribbon_behind_a_node_has_a_point_at_its_corner() {
    for seconds in [1.37, 1.61, 1.93] {
        let hook = format!("node(`n`).follow(svg_path(`M0 0v3h2`, 3), {seconds});");
        let mesh = &meshes(&format!("{hook} ribbon(`e`).follow(`n`).trail_life_time(1)"), 1.3)[0];
        assert!(middles(mesh).into_iter().any(|at| at.distance(vec3(-1.0, -1.5, 0.0)) < 1e-4));
    }
}

#[test]
fn a_level_band_with_half_a_turn_meets_itself_edge_to_edge() {
    let band = "ribbon(`e`).ribbon_path(`=3 * vec3(cos(p * TAU), 0, sin(p * TAU))`).ribbon_closed().output(`ribbon3d`)
        .ribbon_width(2).ribbon_twist(`=180 * p`)";
    let edges = &meshes(band, 0.0)[0].positions;
    assert_at(edges[0], edges[edges.len() - 1]);
    assert_at(edges[1], edges[edges.len() - 2]);
}

#[test]
fn a_tube_and_a_level_ribbon_keep_their_width_round_a_corner() {
    let path = "ribbon(`e`).ribbon_path([[0, 0, 0], [4, 0, 0], [4, 0, 4]]).ribbon_segments(2)";
    let level = &meshes(&format!("{path}.output(`ribbon3d`)"), 0.0)[0];
    assert_at((level.positions[3] - level.positions[2]).abs(), vec3(1.0, 0.0, 1.0));
    let tube = &meshes(&format!("{path}.output(`tube`)"), 0.0)[0];
    for at in &tube.positions[tube.ring..2 * tube.ring] {
        assert_all(vec![at.y.hypot(at.z), at.y.hypot(at.x - 4.0)], &[0.5, 0.5]);
    }
}
