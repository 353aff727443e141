// Takes a random number from each kind of stream. `particles.jsonl` holds what version 0.1.0 dumps at 1 s.
scene().seed(7);
emitter("formula").burst(3).life_time(2..5).position([-1..1, 0..2, -3..3]).velocity([0..1, 1..2, 2..3])
    .acceleration([0..1, 0, -1..0]).drag(0..0.5).size(0.1..0.9).opacity(0.2..0.8).color("red".."blue");
emitter("snippets").burst(3).life_time(3..4).position("=vec3(rand(), rand(), rand())").size("=rand()");
emitter("stepped").burst(3).life_time(9).cone(30, 2..4).mass(1..3).force(wind([2, 0, 0], 1)).on_birth("pop");
emitter("child").spawn_on("pop").life_time(3..4).radial_type("sphere").radial_position(0..1).radial_velocity(1..2);
emitter("script").burst(1).life_time(9).position([rand(), rand(), 0]);
