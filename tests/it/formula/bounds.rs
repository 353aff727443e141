//! The box that is worked out for culling holds all that an emitter draws.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use super::*;

/// Each `#` is a number from -4 to 4, and each `%` one from 0 to 1.
const SETTERS: [&str; 17] = [
    ".position([#, #, #]..[#, #, #])",
    ".velocity([#, #, #]..[#, #, #])",
    ".acceleration([#, #, #]..[#, #, #])",
    ".radial_position(#..#)",
    ".radial_velocity(#..#)",
    ".radial_acceleration(#..#)",
    ".cone(180 * %, #..#)",
    ".cone(90 * %, 5 * %)",
    ".drag(%)",
    ".angular_velocity([50 * #, 0, 50 * #])",
    ".orbital_acceleration(50 * #)",
    ".destination_offset([#, #, #]).destination_weight(%)",
    ".offset(`# # #,# # #`)",
    ".scale([%, 3 * %])",
    ".direction(`backward`)",
    ".trail_interval(0.3)",
    ".model(`ring`)",
];

fn script() -> impl Strategy<Value = String> {
    let spread = select(&["circle", "circlexz", "sphere"][..]);
    (subsequence(&SETTERS[..], 1..6), spread, prop::collection::vec(0.0..1f32, 40)).prop_map(
        |(setters, spread, draws)| {
            let mut draws = draws.into_iter();
            let fill = |mark: char| match mark {
                '#' => format!("{:.2}", 8.0 * draws.next().unwrap() - 4.0),
                '%' => format!("{:.2}", draws.next().unwrap()),
                mark => mark.into(),
            };
            let setters: String = setters.concat().chars().map(fill).collect();
            // The setters that do nothing keep the number of shaders low.
            format!(
                "mesh(`ring`, `torus`).scale([2, 1, 3]).visible(false);
             emitter(`e`).spawn_rate(200).life_time(0.5..2).size(0.1..0.4).radial_type(`{spread}`)
                .radial_position(0).drag(0).offset([0, 0, 0]){};",
                setters.replace("..", " .. ")
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..ProptestConfig::default()
    })]

    #[test]
    fn worked_out_bounds_hold_every_particle(script in script()) {
        let mut rig = play(&script);
        let [low, high] = rig.0.program().bounds(rig.index("e")).unwrap();
        let found = [rig.particles("e", 4.0), rig.trail_points("e", 4.0)].concat();
        prop_assert!(found.len() > 100);
        for it in found {
            let (least, most) = (it.position - it.size / 2.0, it.position + it.size / 2.0);
            prop_assert!(least.cmpge(low - 1e-3).all() && most.cmple(high + 1e-3).all(), "{it:?} in {low}..{high}");
        }
    }
}

#[test]
fn nothing_is_claimed_where_the_script_alone_cannot_tell() {
    for thing in [
        "emitter(`e`).destination(`n`).destination_weight(1)",
        "emitter(`e`).source(`n`)",
        "emitter(`e`).size(`=t`)",
        "emitter(`e`).force(gravity(1))",
        "emitter(`e`).spawn_on(`go`).inherit([`size`]).wrap([0, 0, 0]..[1, 1, 1])",
        "mesh(`e`, `cube`).scale(0.1).orient(`camera`)",
    ] {
        assert_eq!(program(&format!("node(`n`); send(`go`); {thing};")).bounds(0), None, "{thing}");
    }
}
