scene().title("Randomness").background("#10131f")
    .note("Each particle hashes its number with a seed. The values look random, but the same seed always gives the same picture.")
    .note("How they are drawn matters. An even radius crowds the middle of a disc; its square root fills the disc evenly. A sum of random numbers piles up like a bell.")
    .note("Try: change the seed, and change it back.");
camera().position([0, 0, 10]).look_at([0, 0, 0]).orthographic(9);

let seed = param("seed", 1, 1..20, #{ step: 1, label: "Seed" });
let count = param("count", 1500, 10..6000, #{ step: 10, label: "Particles" });

fn cloud(title, place, color, count, seed) {
    label(title).at(place - vec3(0, 1.65, 0)).color("#aab0d6");
    emitter(title).at(place).seed(seed).burst(count).life_time(FOREVER).texture("disc").size(0.045).color(color)
}

cloud("x and y even", vec3(-2.2, 2.2, 0), "#4cb4ff", count, seed).position([-1.3..1.3, -1.3..1.3, 0]);
cloud("sums of three", vec3(2.2, 2.2, 0), "#2fd6a5", count, seed)
    .position("=vec3(rand() + rand() + rand() - 1.5, rand() + rand() + rand() - 1.5, 0)");
cloud("radius = rand()", vec3(-2.2, -1.3, 0), "#ff5c8f", count, seed).radial_position(0..1.3);
cloud("radius = sqrt(rand())", vec3(2.2, -1.3, 0), "#ffc23d", count, seed).radial_position("=1.3 * sqrt(rand())");
