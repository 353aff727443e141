//! How nodes place emitters, their births and their destinations.

use super::*;

#[test]
fn at_and_attach_move_every_particle_but_never_its_size() {
    let mut rig = play(
        "node(`arm`).position(|t| [t, 0, 0]).rotation([0, 0, 90]).scale(2);
         node(`hand`).attach(`arm`).position([1, 0, 0]);
         emitter(`e`).attach(`hand`).at([0, 0, 1]).burst(1).velocity([3, 0, 0]).size(0.5);",
    );
    let found = rig.particles("e", 0.5)[0];
    assert_at(found.position, vec3(0.5, 2.0 * (1.0 + 1.5), 2.0));
    assert_eq!(found.size, 0.5);
}

#[test]
fn a_source_lends_its_pose_at_birth_but_not_its_scale() {
    let mut rig = play(
        "node(`hand`).position(|t| [0, 0, t]).rotation(|t| [0, 0, 90 * t]).scale(3);
         mesh(`ball`, `sphere`).scale(9);
         emitter(`e`).at([5, 5, 5]).source(`hand`).model(`ball`).spawn_rate(2).life_time(2).velocity([2, 0, 0]);
         emitter(`world`).at(|t| [0, 0, t]).relative(`world`).spawn_rate(2).life_time(2);",
    );
    let found = rig.particles("e", 1.25);
    assert_eq!(found.len(), 3);
    for it in found {
        let born = 1.25 - it.age;
        let (sine, cosine) = (90.0 * born).to_radians().sin_cos();
        assert_at(it.position, vec3(2.0 * it.age * cosine, 2.0 * it.age * sine, born));
    }
    assert_all(rig.particles("world", 1.25).iter().map(|it| it.position.z), &[0.0, 0.5, 1.0]);
}

#[test]
fn a_turned_emitter_reaches_its_destination_where_that_is_now() {
    let mut rig = play(
        "node(`base`).position([1, 0, 0]).rotation([0, 0, 90]);
         node(`goal`).position(|t| [4, 4 * t, 0]);
         emitter(`e`).attach(`base`).burst(1).destination(`goal`).destination_weight(1).destination_offset([0, 0, 2]);",
    );
    assert_at(rig.particles("e", 0.75)[0].position, Vec3::X.lerp(vec3(4.0, 3.0, 2.0), 0.75));
}

#[test]
fn births_follow_the_recorded_pointer() {
    let mut rig = play("emitter(`e`).source(`mouse`).spawn_rate(1).delay(0.5).life_time(5);");
    for (seconds, place) in [(0.0, Vec3::X), (0.9, Vec3::X), (1.0, Vec3::Y)] {
        rig.0.timeline.record(|recording| recording.point(seconds, place));
    }
    let found = rig.particles("e", 2.0);
    assert_at(found[0].position, Vec3::X);
    assert_at(found[1].position, Vec3::Y);
}

#[test]
fn a_snippet_reads_a_node() {
    let script = "node(`n`).position(|t| [t, 2, 3]); emitter(`e`).burst(1).offset(`=node_position(\"n\")`);";
    assert_at(play(script).particles("e", 0.5)[0].position, vec3(0.5, 2.0, 3.0));
}

#[test]
fn tracks_are_asked_only_for_times_that_their_emitter_has() {
    let mut rig = play(
        "mesh(`floor`, `plane`).at(|t| [0, -9 - sqrt(t), 0]);
         emitter(`e`).at(|t| [sqrt(t), 0, 0]).burst(1).life_time(9).force(gravity(0)).collide(`floor`);
         emitter(`early`).at(|t| [sqrt(t + 3), 0, 0]).emitter_time(3).burst(1).life_time(9).force(gravity(0));",
    );
    assert_at(rig.particles("e", 1.0)[0].position, Vec3::X);
    assert_at(rig.particles("early", 1.0)[0].position, 2.0 * Vec3::X);
}

#[test]
fn births_are_even_on_a_model_after_its_scale() {
    let mut rig = play(
        "mesh(`bar`, `cube`).scale([10, 1, 1]);
         mesh(`growing`, `cube`).scale(|t| [10 * t, 1, 1]);
         emitter(`still`).model(`bar`).burst(8000).life_time(9);
         emitter(`edges`).model(`bar`).model_fill(`edge`).burst(8000).life_time(9);
         emitter(`late`).model(`growing`).delay(1).burst(8000).life_time(9);",
    );
    let is_on_an_end = |it: &Sample| it.position.x.abs() > 4.9999;
    assert_fraction(&rig.particles("still", 1.0), 2.0 / 42.0, is_on_an_end);
    assert_fraction(&rig.particles("late", 1.0), 2.0 / 42.0, is_on_an_end);
    // Each face has a diagonal too.
    let on_ends = 8.0 + 2.0 * 2f32.sqrt();
    assert_fraction(&rig.particles("edges", 1.0), on_ends / (on_ends + 40.0 + 4.0 * 101f32.sqrt()), is_on_an_end);
}

/// Setters for each kind of emitter: formula, simulated, scripted, and born of the particles of `PARENT`.
const KINDS: [&str; 4] =
    ["burst(1)", "burst(1).force(gravity(0))", "burst(1).update(|p, dt| {}, `cpu`)", "spawn_on(`go`)"];
const PARENT: &str = "emitter(`parent`).burst(1).on_birth(`go`)";

#[test]
fn a_world_particle_agrees_with_a_local_one_while_a_sheared_and_mirrored_parent_stands_still() {
    for kind in KINDS {
        let motion = "position([1, 0, 0]).velocity([0, 1, 0]).acceleration([0, 0, 2]).offset([0, 0, 1])";
        let mut rig = play(&format!(
            "node(`outer`).scale([2, 3, -4]); node(`inner`).attach(`outer`).rotation([0, 0, 45]); {PARENT};
             for frame in [`local`, `world`] {{
                 emitter(frame).attach(`inner`).relative(frame).{kind}.life_time(9).size(1).{motion};
             }}"
        ));
        let [local, world] = ["local", "world"].map(|name| rig.particles(name, 1.0)[0]);
        assert_at(world.position, local.position);
        // Euler's method runs ahead by a t dt / 2.
        assert!(world.position.abs_diff_eq(vec3(0.0, 3.0 * 2f32.sqrt(), -8.0), 0.07), "{kind}: {}", world.position);
        assert_eq!(world.size, 1.0);
    }
}

#[test]
fn a_world_particle_keeps_the_scale_of_its_birth() {
    let mut rig = play(
        "node(`rig`).scale(|t| 1 + t);
         emitter(`e`).attach(`rig`).relative(`world`).spawn_rate(500).life_time(2).position([1, 0, 0]);",
    );
    for it in rig.particles("e", 1.0) {
        assert_at(it.position, Vec3::X * (2.0 - it.age));
    }
}

#[test]
fn a_birth_snippet_reads_nodes_at_the_birth_in_every_kind_of_emitter() {
    for kind in KINDS {
        let delay = if kind.starts_with("burst") { 0.505 } else { 0.0 };
        let mut rig = play(&format!(
            "node(`a`).position(|t| [2 * t, 0, 0]); node(`b`).position(|t| [0, 4 * t, 0]); {PARENT}.delay(0.505);
             emitter(`e`).{kind}.delay({delay}).life_time(9).attribute(`home`, `=node_position(\"b\")`)
                 .position(`=node_position(\"a\") + home`).offset(`=node_position(\"a\").zyx`);"
        ));
        assert_at(rig.particles("e", 3.0)[0].position, vec3(2.0 * 0.505, 4.0 * 0.505, 6.0));
    }
    let stream = "node(`a`).position(|t| [sin(t), 0, 0]);
        emitter(`e`).spawn_rate(500).life_time(2).position(`=node_position(\"a\")`);";
    for it in play(stream).particles("e", 3.0) {
        assert_at(it.position, Vec3::X * (3.0 - it.age).sin());
    }
}
