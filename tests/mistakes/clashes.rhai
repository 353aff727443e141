// --- a life of 0
emitter("a").life_time(0);
//                     ^ error: no particle is ever seen | above 0

// --- a range up to FOREVER
emitter("a").life_time(1..FOREVER);
//                     ^ error: cannot end at `FOREVER` | life_time(FOREVER)

// --- ten thousand million a second
emitter("a").spawn_rate(1e10);
//                      ^ error: cannot be as high as 1e10 | use 1e9 or less

// --- a burst of ten thousand million
emitter("a").burst(1e10);
//                 ^ error: cannot be as high | 16000000 or less

// --- too many at once
emitter("a").spawn_rate(1e6).life_time(100);
//                      ^ error: 100000000 particles at once | `capacity`

// --- too many for a closure
emitter("a").burst(300000).update(|p, dt| {}, "cpu");
//                 ^ error: with an `update` closure on the CPU is 200000 | make fewer

// --- too fine a trail
emitter("a").trail_interval(0.00001);
//                          ^ error: each trail would have | longer `trail_interval`

// --- too many trail points
emitter("a").spawn_rate(1e6).output("ribbon");
//                                  ^ error: trail points | fewer particles

// --- nodes that carry each other
node("a").attach("b");
//               ^ error: `a` is attached to itself through `b` | break the cycle
node("b").attach("a");

// --- spawners that start each other
spawner("a").start_on("b");
spawner("b").start_on("a");
//                    ^ error: set off by its own events | break the cycle

// --- a torus as a collider
mesh("m", "torus");
emitter("a").collide("m");
//                   ^ error: not a built-in plane, cube or sphere | a distance

// --- an event that nothing sends
send("launch");
emitter("a").start_on("lanch");
//                    ^ warning: nothing sends the event `lanch` | did you mean `launch`?

// --- starting on a particle's event
emitter("a").on_death("pop");
emitter("b").start_on("pop");
//                    ^ error: raised by particles | use `spawn_on` on an emitter

// --- drag beside a force
emitter("a").drag(0.5).force(gravity(1));
//                ^ error: `force` makes this emitter move step by step | `force(linear_drag(1))`

// --- recycle beside a force
emitter("a").recycle(true).max_speed(1);
//                   ^ error: `max_speed` makes | remove `recycle`

// --- backward with events
emitter("a").direction("backward").on_death("pop");
//                     ^ error: it raises the event `pop` | remove `direction`

// --- backward for ever
emitter("a").direction("backward").life_time(FOREVER);
//                     ^ error: no end to play backward from | a finite

// --- a closure beside a force
emitter("a").update(|p, dt| { print(p.id); }).force(gravity(1));
//                                                  ^ error: cannot go with a force | as a snippet

// --- two step rates in one family
emitter("a").step_rate(30).on_death("x");
emitter("b").spawn_on("x").on_death("y");
emitter("c").spawn_on("y").step_rate(90);
//                                   ^ error: must step at one rate | `step_rate(30)`

// --- two of one flocking force
emitter("a").force(align(1, 1)).force(align(2, 1));
//                                    ^ error: at most one `align` | keep one

// --- a chain of particles born of particles
emitter("a").on_death("pop");
emitter("b").spawn_on("pop").force(chain(1, 1));
//                                 ^ error: needs ids that count up | `burst`

// --- inheriting from nothing
emitter("a").inherit(["color"]);
//      ^ warning: without an event | `spawn_on(

// --- mass without a force
emitter("a").mass(2);
//                ^ warning: `mass` does nothing without a force | add one

// --- a width without a ribbon
emitter("a").ribbon_width(2);
//                        ^ warning: does nothing on a quad output | `.output("ribbon")`

// --- a size on a ribbon
emitter("a").output("quad").output("ribbon").size(2);
//                                                ^ warning: does nothing on a ribbon output | use `ribbon_width`

// --- cells without a file
emitter("a").texture("blob").texture_frame([4, 4]);
//                                         ^ warning: without a texture file | `texture("sheet.png")`

// --- a flipbook setting without cells
emitter("a").texture("blob").texture_loop(2);
//                                        ^ warning: without a flipbook | `texture_frame(

// --- soft edges on an opaque thing
emitter("a").output("cube").blending("opaque").soft_particles(1);
//                                                            ^ warning: on an opaque output | `blending("normal")`

// --- a trail's life without a trail
emitter("a").trail_life_time(1);
//                           ^ warning: without a trail | `trail_interval(

// --- a textbook's step in a snippet
emitter("a").update("=velocity.y -= 9.8 * dt; position += velocity * dt;");
//                                            ^ error: it would move twice | .integrator("none")

// --- a textbook's step in a closure
emitter("a").update(|p, dt| { p.position += p.velocity * dt; });
//                  ^ error: it would move twice | .integrator("none")

// --- a light that is meant to ride a particle
emitter("bolt").burst(1).velocity([3, 0, 0]);
light("glow").attach("bolt");
//                   ^ warning: stays at the emitter `bolt` | give it a track

// --- an axis for a ribbon to face
ribbon("r").orient([0, 0, 1]);
//                 ^ warning: `orient` does nothing on a ribbon | remove it
