// A word that writes itself with a broad pen. Press L, and drag its points in the scene.
scene().title("Calligraphy").background("#f4ecd9").loop_time(9);
camera().position([0, 0.9, 10]).look_at([0, 0.9, 0]).orthographic(7.6);

let angle = param("angle", 38, 0..90, #{ label: "Angle of the nib", unit: "°" });
let nib = param("nib", 0.24, 0.05..0.5, #{ label: "Width of the nib", unit: "m" });
let ink = param("ink", "#182350");

let word = spline([
    [-5, 0], [-3.9, 0.9], [-2.9, 2.5], [-2.9, 3.3], [-3.45, 2.7], [-3.85, 1], [-4.05, 0], [-3.6, 0.95],
    [-3, 1.2], [-3, 0.5], [-2.7, 0], [-1.8, 0.45], [-1.35, 1], [-1.7, 1.2], [-2.05, 0.5], [-1.5, 0],
    [-0.5, 0.8], [0.45, 2.5], [0.45, 3.3], [-0.1, 2.7], [-0.45, 0.8], [0, 0], [0.95, 0.8], [1.9, 2.5],
    [1.9, 3.3], [1.35, 2.7], [1, 0.8], [1.45, 0], [2.2, 0.55], [2.85, 1.2], [2.35, 0.75], [2.6, 0],
    [3.3, 0.45], [3.15, 1.15], [2.95, 1], [3.6, 0.85], [4.7, 1.4],
]);

ribbon("word").ribbon_path(word).ribbon_nib(angle).ribbon_width(nib).color(ink)
    .ribbon_trim(0, "=t / 2.5");
// The pen's own thickness keeps the thinnest strokes from vanishing.
ribbon("hairline").ribbon_path(word).ribbon_width(0.03).ribbon_cap("round").color(ink)
    .ribbon_trim(0, "=t / 2.5");

ribbon("flourish").at([0, -1, 0]).ribbon_path(svg_path("M 0 2 C 14 -3 34 -1 26 2 S 30 -2 56 0", 0.55))
    .ribbon_width(0.13).ribbon_shape(smooth([0, 1, 0.35, 0.9, 0])).color("#b3302a")
    .ribbon_trim(0, "=ease_out(t - 2.2)");
