//! Events that particles raise, what they hand on, and capacities.

use glam::{Vec3, vec3};

use super::{assert_close, assert_near, only, statistics};
use crate::rig::play;

#[test]
fn each_trigger_falls_as_often_as_it_should_at_its_own_time_and_place() {
    let mut rig = play(
        r#"mesh("wall", "cube").scale([1, 9, 9]).at([1.21, 0, 0]).visible(false);
           emitter("a").spawn_rate(7).duration(0.99).life_time(1.01).velocity([1, 0, 0]).collide("wall").bounce(1)
               .on_birth("birth", 2).on_death("death", 3).on_collision("collision", 4)
               .on_interval(0.3, "slow", 1).on_interval(0.007, "quick", 1).on_condition("=position.x > 0.5", "past", 5);
           for event in ["birth", "death", "collision", "slow", "quick", "past"] {
               emitter(event).spawn_on(event).life_time(9);
           }"#,
    );
    // The event, its births for each parent, and the parent's age and place when it first falls.
    for (event, each, age, x, within) in [
        ("birth", 2, 0.0, 0.0, 1e-4),
        ("death", 3, 1.01, 0.41, 1e-3),
        ("collision", 4, 0.71, 0.71, 1e-3),
        ("slow", 3, 0.3, 0.3, 1e-4),
        ("quick", 144, 0.007, 0.007, 1e-4),
        ("past", 5, 0.5, 0.5, 0.02),
    ] {
        let born = rig.particles(event, 3.0);
        assert_eq!(born.len(), 7 * each, "{event}");
        assert!(born.windows(2).all(|pair| pair[0].id != pair[1].id), "{event}");
        let oldest = born.iter().max_by(|a, b| a.age.total_cmp(&b.age)).unwrap();
        assert_close(oldest.age, 3.0 - age, within);
        assert_near(oldest.position, [x, 0.0, 0.0], within);
    }
}

#[test]
fn counts_are_exact_through_three_levels_of_random_lives() {
    let mut rig = play(
        r#"emitter("a").burst(50).life_time(0.1..0.6).on_death("b", 20);
           emitter("c").spawn_on("c").life_time(0.1..0.6).on_death("d", 3);
           emitter("d").spawn_on("d").life_time(9);
           emitter("b").spawn_on("b").life_time(0.001..0.6).on_death("c", 10);"#,
    );
    assert_eq!(rig.particles("d", 2.0).len(), 50 * 20 * 10 * 3);
}

#[test]
fn children_inherit_and_read_their_parents_and_payloads() {
    let mut rig = play(
        r#"send("go").at(0.5).count(1).payload(#{ position: [1, 2, 3], power: 4 });
           emitter("parent").spawn_on("go").life_time(1).velocity("=vec3(event.power, 0, 0)").color(rgb(1, 0.5, 0.25)).size(0.5)
               .attribute("charge", "=vec3(7, 8, 9)").on_death("end", 1);
           emitter("heir").spawn_on("end").life_time(9).velocity([0, 1, 0]).color(rgb(0.5, 1, 1)).size(3)
               .inherit(#{ velocity: 0.5, color: 1, size: 1 });
           emitter("reader").spawn_on("end").life_time(9).force(gravity(0))
               .velocity("=event.charge + vec3(event.age, event.power, event.size)");"#,
    );
    let (heir, end) = (only(&mut rig, "heir", 2.5), vec3(5.0, 2.0, 3.0));
    assert_near(heir.position, end + vec3(2.0, 1.0, 0.0), 1e-4);
    assert_near(heir.color.truncate(), [0.5, 0.5, 0.25], 1e-6);
    assert_close(heir.size, 1.5, 1e-6);
    assert_near(only(&mut rig, "reader", 2.5).position, end + vec3(8.0, 12.0, 9.5), 1e-3);
}

#[test]
fn a_spawner_chain_starts_and_stops_a_simulated_emitter() {
    let mut rig = play(
        r#"send("launch").at(1).payload(#{ position: [2, 0, 0] });
           send("halt").at(1.35);
           spawner("volley").start_on("launch").stop_on("halt").spawn_rate(10);
           emitter("a").spawn_on("volley").life_time(9).force(gravity(0));"#,
    );
    assert_eq!(rig.particles("a", 0.99).len(), 0);
    assert_eq!(rig.particles("a", 3.0).iter().map(|it| it.position).collect::<Vec<_>>(), [2.0 * Vec3::X; 4]);
}

#[test]
fn a_burst_fills_a_capacity_exactly_and_the_rest_are_counted() {
    for capacity in [1, 63, 64, 65] {
        let mut rig = play(&format!(
            r#"emitter("a").burst(1000).capacity({capacity}).on_birth("b", 100);
               emitter("b").spawn_on("b").capacity(70);"#
        ));
        let (parents, children) = (statistics(&mut rig, "a", 0.5), statistics(&mut rig, "b", 0.5));
        assert_eq!((u64::from(parents.living), parents.dropped), (capacity, 1000 - capacity));
        assert_eq!((children.living, children.dropped), (70, 100 * capacity - 70));
    }
}

#[test]
fn a_capacity_that_just_fits_drops_nothing() {
    for births in ["spawn_rate(120)", "burst(120, 1)"] {
        let mut rig = play(&format!(r#"emitter("a").{births}.life_time(1).capacity(120).force(gravity(1));"#));
        for seconds in [1.5, 2.0, 2.5] {
            let counts = statistics(&mut rig, "a", seconds);
            assert_eq!((counts.living, counts.dropped), (120, 0), "{births} at {seconds} s");
        }
    }
}

#[test]
fn emitters_that_feed_each_other_stay_within_their_capacity() {
    let mut rig = play(
        r#"send("ping").at(0);
           emitter("a").spawn_on("ping").life_time(0.05..0.1).capacity(500).on_death("pong", 9);
           emitter("b").spawn_on("pong").life_time(0.05..0.1).capacity(300).on_death("ping", 9);
           send("more").at(0);
           emitter("boundless").spawn_on("more").life_time(9).on_birth("more", 1000);"#,
    );
    assert_eq!(rig.particles("boundless", 0.1).len() as u64, sparkloom::limits::ENDLESS_CAPACITY);
    assert_eq!(rig.particles("a", 0.8).len(), 500);
    assert!((1..=300).contains(&rig.particles("b", 0.8).len()));
}
