// Snowflakes that a closure moves.
let scale = 1;
emitter("flakes").burst(5000 * scale).life_time(FOREVER).position([-8..8, -3..7, -3..3]).attribute("phase", 0..TAU)
    .output("point").update(|p, dt| {
        p.position += vec3(0.3 * sin(2 * p.age + p.phase), -0.7, 0) * dt;
        if p.position.y < -3 { p.position.y += 10; }
    });
