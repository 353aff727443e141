// Lit, tumbling meshes that cast shadows on a floor.
let scale = 1;
mesh("floor", "plane").scale(14).at([0, -1, 0]);
emitter("birds").spawn_rate(200 * scale).life_time(3).cone(30, 6..8).acceleration([0, -5, 0])
    .output("mesh").shape("../../samples/bird.obj").size(0.3).spin([0..200, 0..200, 0])
    .material_side("double").lit().cast_shadows();
