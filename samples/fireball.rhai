// The fireball of fireball.webp: hot puffs that swell, cool into smoke and thin out in one second.
camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(4);

emitter("puffs")
    .burst(420).life_time(1)
    .attribute("way", "=normalize(vec3(rand(), rand(), rand()) - .5) * pow(rand(), .25)")
    .offset("=way * (1.25 + .45 * noise(way * 2.2)) * (1.02 - exp(-6 * p)) + curl(way * 1.5) * .16 * p")
    .texture("smoke").size([0.4, 0.75, 0.85, 0.9]).rotation(0..360)
    .color(`=
        float heat = 1.55 - 1.5 * p - .55 * dot(way.xy, way.xy) + .55 * noise(way * 3.5) - .15 * rand();
        vec3 smoke = vec3(.2, .18, .19) * (1 + .6 * way.y + .5 * rand());
        return smoke + smoothstep(vec3(0, .25, .75), vec3(.55, 1.15, 1.7), vec3(heat));
    `)
    .opacity([1, 1, 0.8, 0.2, 0]);
