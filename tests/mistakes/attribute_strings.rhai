// --- slips are warnings
emitter("a").aframe("velocty: 0 1 0; red; blending: addtive; scale: 1..2..3; spawnRate: 3..9");
//                   ^ warning: no property `velocty` | did you mean `velocity`?
//                                   ^ warning: has no colon | `name: value`
//                                                  ^ warning: the word `addtive` | `additive`
//                                                                      ^ warning: `..3` is left over | two ends
//                                                                                       ^ warning: `..9` is left over | one value

// --- a doubled space
emitter("a").aframe("velocity: 0  1 0");
//                              ^ warning: a doubled space | one space

// --- a life that runs the wrong way
emitter("a").aframe("lifeTime: 3..1");
//                             ^ warning: longer life first | `1..3`

// --- an old name
emitter("a").aframe("radialSpeed: 1");
//                   ^ warning: an old name | `radialVelocity`

// --- an unknown node, on a later line
let text = `
    color: red;
    source: #hand`;
//          ^ error: no node named `hand` | declare it
emitter("a").aframe(text);

// --- an address
emitter("a").aframe("texture: url(https://example.com/a;b.png); color: red");
//                                ^ error: nothing is downloaded | beside the script

// --- idle items make one warning
emitter("a").aframe("trailType: ribbon; trailInterval: .1; scale: 2; particleSize: 9");
//                                                         ^ warning: also unused: `particle_size` | `ribbon_width`

// --- a ribbon with no interval
emitter("a").aframe("trailType: ribbon");
//                   ^ warning: no `trailInterval` | `trailInterval: 0.1`
