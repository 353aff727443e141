// Every property of A-Frame's sprite-particles at work, one cell each. A cell's text is both its label and its setting.
scene().title("Wall of properties").background("#10131f").fog("#10131f", 24..34);
camera().position([0, -0.05, 20]).look_at([0, -0.05, 0]).orthographic(16.4);

image("fireball", "../samples/fireball.webp");
mesh("box", "cube").scale(0.9).visible(false);

// What each row's cells start from. Cells that set the same groups of properties share their shaders.
let common = "lifeTime: 1.5; emitterTime: 3; radialVelocity: 0; drag: 0";
let sprite = "rotation: 0; texture: disc; particleSize: 70";
let jet = "position: 0 -.5 0; velocity: -.3 .6 0...3 .7 0";
let round = "radialPosition: .5; spawnRate: 30; particleSize: 50";
let big = jet + "; spawnRate: 4; particleSize: 190";
let book = "texture: fireball; textureFrame: 6 6; color: white; spawnRate: .66; particleSize: 600";
let whirl = "spawnRate: 2; radialPosition: .45; angularVelocity: 0 0 240";
let band = whirl + "; spawnRate: 1; trailType: ribbon; trailInterval: .04; trailLifeTime: 1; ribbonWidth: 2.4; texture: checker";

let cells = [
    [jet, ["spawnRate: 60", "spawnType: burst", "lifeTime: .3..1.5", "delay: 2", "duration: 8", "emitterTime: 0",
        "enable: false", "direction: backward", "seed: 7", "position: -.6 -.5 0...6 -.5 0"]],
    [jet, ["velocity: .5 .7 0", "acceleration: 0 -.8 0", "drag: 1", "angularVelocity: 0 400 0", "angularAcceleration: 0 0 120"]],
    ["spawnRate: 30; particleSize: 50", ["radialPosition: .5", "radialVelocity: .4", "radialAcceleration: .5"]],
    [round + "; spawnRate: 80", ["radialType: circlexz", "radialType: sphere"]],
    [round, ["orbitalVelocity: 120", "orbitalAcceleration: 200"]],
    ["spawnRate: 30; particleSize: 50", ["source: hand", "relative: world"]],
    [round + "; destinationWeight: 1", ["destination: goal", "destinationOffset: .7 .4 0", "destinationWeight: .5"]],
    ["model: box; spawnRate: 150; particleSize: 30", ["model: box", "modelFill: edge", "modelFill: vertex"]],
    [jet, ["color: red,yellow,blue", "color: black..white", "emitterColor: lime", "opacity: 1,0", "scale: 0,3,0",
        "particleSize: 140", "overTimeSlots: 1"]],
    [jet + "; particleSize: 8", ["usePerspective: false"]],
    [big + "; texture: star", ["rotation: 0,360", "velocityScale: 3"]],
    [big + "; texture: star; velocityScale: 3", ["velocityScaleMinMax: 0 .5"]],
    [big, ["texture: ring", "texture: snowflake"]],
    [book + "; textureFrame: 1 1", ["texture: fireball"]],
    [book, ["textureFrame: 6 6", "textureCount: 8", "textureLoop: 3"]],
    [book + "; " + big + "; particleSize: 280", ["randomizeFrames: true"]],
    [whirl + "; spawnRate: 1; trailInterval: .1; scale: 1.4,0", ["trailInterval: .2", "trailLifeTime: .4"]],
    [band, ["trailType: ribbon", "ribbonWidth: .6", "ribbonShape: taperout", "ribbonShape: taperin", "ribbonShape: taper",
        "ribbonShape: =sin(p*PI)", "ribbonUVMultiplier: 3"]],
    [band + "; ribbonUVMultiplier: .125", ["ribbonUVType: interval"]],
    [band + "; trailType: ribbon3d; ribbonWidth: .4", ["trailType: ribbon3d", "materialSide: back"]],
    [big, ["particleOrder: newest", "particleOrder: oldest", "blending: normal", "blending: additive", "blending: none"]],
    [big + "; color: orange,cyan", ["blending: subtractive", "blending: multiply"]],
    [big, ["transparent: false"]],
    [big + "; texture: blob", ["texture: blob", "alphaTest: .5"]],
    [big, ["depthTest: true", "depthTest: false", "depthWrite: true"]],
    [big + "; depthWrite: true; particleOrder: oldest", ["screenDepthOffset: 100"]],
    [jet + "; velocity: -.3 .6 -9...3 .7 -9", ["fog: true", "fog: false"]],
    [jet, ["frustumCulled: false", "editorObject: false", "enableInEditor: true", "particleOrder: original"]],
];

let count = 0;
for group in cells {
    for text in group[1] {
        let place = vec3(count % 10 * 2.75 - 12.4, 6.6 - floor(count / 10) * 1.85, 0);
        let stand = node("stand " + count).at(place);
        label(text).at(place - vec3(0, 0.85, 0)).size(0.27).color("#aab0d6").fog(false);
        let cell = emitter(text).attach(stand).spawn_rate(12).color(["#ffe9a8", hsl(count * 4.5 + 320, 0.9, 0.6)])
            .aframe(common).aframe(if group[0].contains("ribbon") { "" } else { sprite }).aframe(group[0]).aframe(text);

        // Some cells need a prop.
        let wander = |t| [0.6 * sin(3 * t), 0.4 * sin(4 * t), 0];
        if text == "source: hand" { node("hand").attach(stand).position(wander); }
        if text == "destination: goal" { node("goal").attach(stand).position(wander); }
        if text == "relative: world" { cell.at(wander); }
        if text == "enable: false" { cell.enable(|t| t % 1 < 0.5); }
        if ["model", "radialType", "trailType: ribbon3d", "materialSide"].some(|word| text.starts_with(word)) {
            stand.rotation(|t| [25, 30 * t, 0]);
        }
        if text.starts_with("depthTest") { mesh("bar " + count, "cube").at(place + vec3(0, 0, 1)).scale([1.6, 0.25, 0.1]).lit(false).color("#566089"); }
        if ["subtractive", "multiply"].some(|word| text.ends_with(word)) { mesh("sheet " + count, "cube").at(place - vec3(0, 0, 1)).scale([1.6, 1.3, 0.1]).lit(false); }
        count += 1;
    }
}
