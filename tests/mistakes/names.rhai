// --- camel case
emitter("a").lifeTime(2);
//           ^ error: has no setting `lifeTime` | did you mean `life_time`?

// --- a misspelt setter
emitter("a").velocty([0, 1, 0]);
//           ^ error: has no setting `velocty` | did you mean `velocity`?

// --- a word from another system
emitter("a").alpha(0.5);
//           ^ error: has no setting `alpha` | did you mean `opacity`?

// --- a misspelt constructor
emiter("a");
//< error: no function named `emiter` | did you mean `emitter`?

// --- a constructor without brackets
camera.fov(40);
//< error: no variable named `camera` | write `camera(…)`

// --- an emitter without a name
emitter().size(1);
//< error: too few values | write `emitter(name)`

// --- a name without quotes
emitter(fountain);
//      ^ error: no variable named `fountain` | `"fountain"`

// --- a colour without quotes
emitter("a").color(red);
//                 ^ error: no variable named `red` | in quotes: `"red"`

// --- a misspelt variable
let speed = 2;
emitter("a").cone(10, sped);
//                    ^ error: no variable named `sped` | did you mean `speed`?

// --- a variable used too early
emitter("a").size(big);
//                ^ error: no variable named `big` | move its `let` up
let big = 2;

// --- a top-level let inside a fn
let big = 2;
fn make() { emitter("a").size(big) }
//                            ^ error: a `fn` cannot see `big` | pass it as an argument
make();

// --- time outside a track
node("n").position([sin(t), 0, 0]);
//                      ^ error: no variable named `t` | `|t| …`

// --- a closure called like a function
let f = |x| x;
f(1);
//< error: no function named `f` | write `f.call(…)`

// --- too few values for one's own function
fn f(a, b) { a }
f(1);
//< error: wrong number of values | `f(a, b)`

// --- a setter on the wrong handle
emitter("a").fov(40);
//           ^ error: has no setting `fov` | belongs to `camera`

// --- a force as a setter
emitter("a").gravity(9.8);
//           ^ error: has no setting `gravity` | write `.force(gravity(…))`

// --- a misplaced bracket
emitter("a").color("red".size(1));
//                       ^ error: `size` is a setter, and cannot follow text | a `)`

// --- a misspelt colour
emitter("a").color(["white", "orang"]);
//                            ^ error: `orang` is not a colour | did you mean `orange`?

// --- a colour code without its hash
emitter("a").color("ff8800");
//                  ^ error: is not a colour | write `#ff8800`

// --- a misspelt word
emitter("a").blending("aditive");
//                     ^ error: does not know the word `aditive` | did you mean `additive`?

// --- an unknown word
emitter("a").output("triangle");
//                   ^ error: does not know the word | use `quad`, `mesh`

// --- a misspelt texture
emitter("a").texture("snowflak");
//                    ^ error: no texture or image named | did you mean `snowflake`?

// --- an address as a texture
emitter("a").texture("https://example.com/a.png");
//                    ^ error: nothing is downloaded | save the file beside the script

// --- a misspelt shape
mesh("m", "cub");
//         ^ error: no built-in shape `cub` | did you mean `cube`?

// --- a misspelt node
node("hand");
emitter("a").source("hnad");
//                   ^ error: no node named `hnad` | did you mean `hand`?

// --- an unknown point
emitter("a").force(attract("sun", 1));
//                         ^ error: no node named `sun` | node("sun")

// --- an unknown model
node("n");
emitter("a").model("n");
//                  ^ error: no mesh named `n` | mesh("n", "cube")

// --- a name used twice
emitter("a");
emitter("a");
//      ^ error: the name `a` is taken | choose another

// --- one name in a loop
for i in 0..100 { emitter("a"); }
//                        ^ error: the name `a` is taken | `"name" + i`

// --- a node named mouse
node("mouse");
//   ^ error: is taken | built-in node

// --- a parameter with a space
param("wind speed", 1);
//    ^ error: cannot be a name in snippets | `wind_speed`

// --- a parameter that hides a snippet's name
param("life", 1);
//    ^ error: already has a meaning | `my_life`

// --- a closure for a key
send("go").on_key(|t| "L");
//                ^ error: not a closure | on_key("Space")

// --- an unknown key
send("go").on_key("Spcae");
//                ^ error: no key named | did you mean `Space`?

// --- an unknown value to inherit
send("go");
emitter("a").spawn_on("go").inherit(["colour"]);
//                                   ^ error: cannot be inherited | did you mean `color`?

// --- a misspelt field in a closure
emitter("a").update(|p, dt| { p.postion.y += dt; });
//                              ^ error: a particle has no `postion` | did you mean `position`?

// --- a missing import
import "shapes" as shapes;
//     ^ error: shapes.rhai |

// --- an import that was never made
shapes::star();
//< error: no import named `shapes` | import "shapes" as shapes;

// --- a force without its values
emitter("a").force(gravity);
//                 ^ error: no variable named `gravity` | write `gravity(…)`

// --- one's own function after a dot
fn glow(e) { e.size(2) }
emitter("a").glow();
//           ^ error: has no setting `glow` | write `glow(handle)`
