//! The time of a frame: in the shipped scripts, with each kind of output, and after a seek.

use sparkloom::files::{Files, embedded};

use crate::stopwatch::*;

pub fn shipped() {
    heading(&["Script", "Frame, ms", "Fast paths"]);
    for path in embedded::gallery().into_iter().chain(embedded::lessons()) {
        let mut playing = Playing::open(&Files::default(), &path);
        println!("| {} | {:.1} | {:?} |", embedded::name(&path), playing.frame(30), playing.player.fast_paths());
    }
}

const SETTINGS: [&str; 27] = [
    ".sort(false)",
    ".sort(true)",
    ".blending(`additive`)",
    ".blending(`masked`)",
    ".blending(`none`)",
    ".blending(`multiply`).sort(false)",
    ".sort(false).texture(`snowflake`)",
    ".sort(false).texture(`sheet`)",
    ".sort(false).texture(`sheet`).texture_frame([6, 6]).uv_mode(`flipbook_blend`)",
    ".sort(false).uv_scale([2, 2])",
    ".sort(false).orient(`velocity`).stretch(0.02)",
    ".sort(false).orient(`free`).spin([90, 0..90, 0])",
    ".sort(false).lit()",
    ".sort(false).lit().cast_shadows()",
    ".sort(false).soft_particles(0.5)",
    ".sort(false).shade(`=color * noise(uv * 4)`)",
    ".sort(false).output(`quad`).output(`quad`)",
    ".sort(false).output(`point`)",
    ".sort(false).output(`line`)",
    ".sort(false).output(`strip`).ribbon_width(0.01)",
    ".output(`sphere`).lit()",
    ".output(`cube`).lit()",
    ".output(`mesh`).shape(`plane`).lit()",
    ".sort(false).trail_life_time(0.1).trail_interval(0.05)",
    ".sort(false).output(`ribbon`).trail_life_time(0.1).ribbon_segments(2).ribbon_width(0.03)",
    ".sort(false).output(`ribbon3d`).trail_life_time(0.1).ribbon_segments(2).ribbon_width(0.03)",
    ".sort(false).output(`tube`).trail_life_time(0.1).ribbon_segments(2).ribbon_width(0.03)",
];

/// Sprites of two or three pixels, around a cube that hides some of them.
pub fn outputs() {
    heading(&["Setters", "1,000, ms", "100,000, ms"]);
    let opening = format!(
        "image(`sheet`, {:?}); mesh(`block`, `cube`);",
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/fireball.webp")
    );
    let time = |scene: &str, setters: &str| {
        [1_000, 100_000].map(|count| {
            let jet =
                "life_time(2).position([0, 0, 0]).cone(20, 5..8).acceleration([0, -6, 0]).size(0.04).opacity(0.6)";
            Playing::new(&format!("{opening} {scene}; emitter(`e`).spawn_rate({}).{jet}{setters};", count / 2)).frame(7)
        })
    };
    for setters in SETTINGS {
        let [few, many] = time("scene()", setters);
        println!("| `{}` | {few:.1} | {many:.1} |", setters.replace('`', "\""));
    }
    for scene in ["scene().bloom(0.5)", "scene().tone_mapping(`aces`)", "scene().antialias(true)"] {
        let [few, many] = time(scene, SETTINGS[0]);
        println!("| `{}` | {few:.1} | {many:.1} |", scene.replace('`', "\""));
    }
}

pub fn seeks() {
    heading(&["Scene", "Frame, ms", "Seek to a minute, ms", "Seek to an hour, ms"]);
    let fireworks = || Playing::open(&Files::default(), &embedded::find("fireworks").unwrap());
    let scenes: [(&str, &dyn Fn() -> Playing); 3] = [
        ("mid-sized (formula)", &|| Playing::new(&scene("mid-sized", 1))),
        ("forces", &|| Playing::new(&scene("forces", 1))),
        ("fireworks", &fireworks),
    ];
    for (name, open) in scenes {
        let seek = |seconds: f64| {
            let mut playing = open();
            playing.frame_at(5.0);
            playing.frame_at(seconds)
        };
        let frame = open().frame(30);
        let [minute, hour] = [60.0, 3600.0].map(|seconds| median([seconds; 3].map(seek)));
        println!("| {name} | {frame:.1} | {minute:.1} | {hour:.1} |");
    }
}
