//! The vertices of ribbons and tubes.

use sparkloom::player::RibbonMesh;

use super::*;

const ALONG_X: &str = "emitter(`e`).burst(1).life_time(2).velocity([1, 0, 0]).trail_life_time(1).trail_interval(0.25)";

pub fn meshes(script: &str, seconds: f64) -> Vec<RibbonMesh> {
    let mut rig = play(&format!("camera().position([0, 0, 10]).look_at([0, 0, 0]); {script};"));
    rig.0.ribbons(rig.index("e"), 0, &shot(seconds))
}

/// From the edge at the bottom of the texture to the edge at its top, for each cross-section.
fn sides(mesh: &RibbonMesh) -> Vec<Vec3> {
    mesh.positions.chunks(2).map(|edges| edges[1] - edges[0]).collect()
}

#[test]
fn the_side_is_square_to_the_travel_and_to_what_the_ribbon_faces() {
    let (sine, cosine) = 30f32.to_radians().sin_cos();
    for (setters, side) in [
        (".output(`ribbon`)", Vec3::Y),
        (".output(`ribbon3d`)", Vec3::Y.cross(Vec3::X)),
        (".output(`ribbon3d`).rotation(30)", vec3(0.0, cosine, -sine).cross(Vec3::X)),
        (".output(`ribbon`).ribbon_twist(30)", vec3(0.0, cosine, sine)),
    ] {
        let found = sides(&meshes(&format!("{ALONG_X}{setters}.ribbon_width(0.5)"), 1.6)[0]);
        assert_eq!(found.len(), 6);
        found.into_iter().for_each(|found| assert_at(found, side * 0.5));
    }
}

#[test]
fn a_texture_spans_the_ribbon_or_each_interval() {
    let along = |attributes: &str| -> Vec<f32> {
        let script = format!("{ALONG_X}.output(`ribbon`).texture(`checker`).aframe(`{attributes}`)");
        meshes(&script, 1.6)[0].uvs.iter().step_by(2).map(|uv| uv.x).collect()
    };
    let times = [1.6, 1.5, 1.25, 1.0, 0.75, 0.6];
    assert_all(along("ribbonUVMultiplier: 3"), &times.map(|time| 3.0 * (time - 0.6)));
    assert_all(along("ribbonUVType: interval; ribbonUVMultipler: 2"), &times.map(|time| 2.0 * time / 0.25));
}

#[test]
fn a_tube_is_a_ring_around_each_point() {
    let tube = &meshes(&format!("{ALONG_X}.output(`tube`).ribbon_width(0.5)"), 1.6)[0];
    assert_eq!(tube.positions.len(), 6 * tube.ring);
    for (position, normal) in tube.positions.iter().zip(&tube.normals) {
        assert_at(position.with_x(0.0), normal.normalize() * 0.25);
    }
    assert_at(tube.normals[1..tube.ring].iter().sum(), Vec3::ZERO);
}

#[test]
fn a_sweep_has_an_edge_on_each_node() {
    let script = "node(`hilt`).rotation(|t| [0, 0, 90 * t]); node(`tip`).attach(`hilt`).position([2, 0, 0]);
        ribbon(`e`).follow(`hilt`, `tip`).trail_life_time(1).ribbon_segments(2)";
    let edges = [Vec3::Y, vec3(1.0, 1.0, 0.0).normalize(), Vec3::X].map(|blade| [Vec3::ZERO, blade * 2.0]).concat();
    let numbers = |points: &[Vec3]| points.iter().flat_map(Vec3::to_array).collect::<Vec<_>>();
    assert_all(numbers(&meshes(script, 1.0)[0].positions), &numbers(&edges));
}

#[test]
fn no_ribbon_runs_on_to_the_next_owner_of_its_slot_or_across_a_wrap() {
    let by_turns = "emitter(`e`).capacity(4).life_time(0.3).spawn_rate(12).velocity([0, 1, 0])
        .position(`=vec3(mod(id, 2.) * 10. - 5., 0, 0)`).output(`ribbon`)";
    let wrapped = "emitter(`e`).burst(1).life_time(9).position([5, 0, 0]).velocity([2, 0, 0])
        .wrap([-6, -1, -1]..[6, 1, 1]).output(`ribbon`)";
    for (script, seconds) in [(by_turns, 0.4), (by_turns, 0.93), (by_turns, 2.31), (wrapped, 1.0)] {
        let found = meshes(script, seconds);
        assert!(found.len() >= 2);
        assert!(found.iter().all(|mesh| mesh.positions.iter().all(|at| at.x * mesh.positions[0].x > 0.0)));
    }
}

#[test]
fn awkward_paths_keep_their_width_and_never_flip() {
    let paths = [
        ".position([2, 0, 0]).angular_velocity([0, 0, 200])",
        ".position([0, 0, 2]).angular_velocity([200, 0, 0])",
        ".velocity([0, 0, 3])",
        ".velocity([0, 5, 0]).acceleration([0, -5, 0])",
        ".velocity([0.1, 5, 0]).acceleration([0, -5, 0])",
    ];
    for (path, kind) in paths.iter().flat_map(|path| [(path, "ribbon"), (path, "ribbon3d")]) {
        let script = format!("emitter(`e`).burst(1).life_time(2).drag(0){path}.output(`{kind}`).ribbon_width(0.5)");
        let found = meshes(&script, 1.9);
        let sides = sides(&found[0]);
        assert!(found.len() == 1 && sides.iter().all(|side| (side.length() - 0.5).abs() < 1e-3), "{script}");
        assert!(sides.windows(2).all(|pair| pair[0].dot(pair[1]) > 0.1), "{script}: {sides:?}");
    }
}
