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
