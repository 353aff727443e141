// Sparks under three forces.
let scale = 1;
emitter("sparks").spawn_rate(5000 * scale).life_time(3).cone(40, 3..6).size(0.03).blending("additive").opacity([0.5, 0])
    .force(gravity(3)).force(vortex([0, 1, 0], 4)).force(turbulence(3, 2));
