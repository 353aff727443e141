// --- every fault of a save
emitter("a").sise(1).life_time(-1)
//           ^ error: `sise` | `size`
//                             ^ error: cannot be as low as -1 | use 0 or more
    .color("bleu").lifeTime(2);
//          ^ error: `bleu` | `blue`
//                 ^ error: `lifeTime` | `life_time`

// --- a vector of two
emitter("a").velocity([0, 1]);
//                    ^ error: not a list of 2 | add z: `[0, 1, 0]`

// --- a number for a vector
emitter("a").velocity(5);
//                    ^ error: takes a vector of three numbers, not a number | `[0, 5, 0]`

// --- a vector without brackets
emitter("a").velocity(0, 1, 0);
//           ^ error: takes one value, and is given 3 | write `velocity([0, 1, 0])`

// --- a place without brackets
emitter("a").at(0, 1, 0);
//           ^ error: too many values | write `at([0, 1, 0])`

// --- a range with a comma
emitter("a").life_time(1, 2);
//           ^ error: takes one value | write `life_time(1..2)`

// --- a list for a range
emitter("a").life_time([1, 2]);
//                     ^ error: takes a number, not a list of 2 | write `1..2`

// --- keys without brackets
emitter("a").opacity(1, 0);
//           ^ error: takes one value | write `opacity([1, 0])`

// --- a list for a colour
emitter("a").color([1, 0.5, 0]);
//                 ^ error: takes a colour, not a list of 3 | write `rgb(1, 0.5, 0)`

// --- commas in a text vector
emitter("a").velocity("0, 1, 0");
//                      ^ error: is left over | spaces separate

// --- a range for a plain number
emitter("a").spawn_rate(10..20);
//                      ^ error: takes a number, not a range | `1.5`

// --- a fraction of a particle
emitter("a").burst(2.5);
//                 ^ error: takes a whole number | write `2`

// --- one value for a cone
emitter("a").cone(15);
//           ^ error: too few values | write `cone(half_angle, speed)`

// --- a division by zero
emitter("a").size(1 / 0);
//                ^ error: must be finite | a division by 0

// --- the root of a negative number
emitter("a").size(sqrt(-1));
//                ^ error: not a number | negative number

// --- arithmetic on a range
emitter("a").size((1..2) * 2);
//                       ^ error: does not work on a range and a number | each end

// --- keys out of order
emitter("a").opacity(keys([[0.5, 1], [0.2, 0]]));
//                                    ^ error: comes earlier | rising order

// --- a choice without its list
emitter("a").color(one_of("red", "gold"));
//                 ^ error: `one_of` does not work on text and text | one_of(items)

// --- a forgotten =
emitter("a").opacity("1. - p");
//                    ^ error: a snippet starts with `=` | write `"=1. - p"`

// --- a forgotten = in a shape
ribbon("r").ribbon_shape("sin(p * PI)");
//                        ^ error: a snippet starts with `=` | `"=sin(p * PI)"`

// --- a forgotten = in update
emitter("a").update("size += dt;");
//                   ^ error: a snippet starts with `=` | `"=size += dt;"`

// --- a snippet without quotes
emitter("a").opacity(=1.0 - p);
//                   ^ error: a snippet needs quotes | `"=…"`

// --- a snippet without = or quotes
emitter("a").opacity(1.0 - p);
//                         ^ error: no variable named `p` | `"=…"`

// --- a snippet for a life
emitter("a").life_time("=rand()");
//                      ^ error: does not take a snippet | use a range

// --- a snippet for a track
node("n").position("=vec3(t)");
//                  ^ error: does not take a snippet | `position(|t| …)`

// --- a closure for a snippet
emitter("a").size(|t| t);
//                ^ error: not a closure | `"=sin(t)"`

// --- a track that gives nothing
node("n").position(|t| { let x = t; });
//                 ^ error: not nothing | its last expression

// --- a track with two parameters
node("n").position(|t, dt| [t, 0, 0]);
//                 ^ error: the right parameters | write `|t| …`

// --- a setter in a track
let e = emitter("a");
node("n").position(|t| { e.size(t); [0, 0, 0] });
//                         ^ error: cannot be changed from a track | move this out

// --- a number for a force
emitter("a").force(9.8);
//                 ^ error: takes a force or a snippet | force(gravity(

// --- an index past the end
let a = [1, 2];
print(a[2]);
//      ^ error: there are 2 items | index 0

// --- a fractional index
let a = [1, 2];
print(a[0.5]);
//      ^ error: a whole number is needed | `floor(…)`

// --- a number as a condition
if 1 {}
// ^ error: a condition is `true` or `false` | `x > 0`

// --- a loop through fractions
for x in 0..0.5 {}
//        ^ error: counts through whole numbers | `for i in 0..10`

// --- a colour out of 255
emitter("a").color(rgb(255, 128, 0));
//                 ^ warning: far brighter than white | "rgb(255, 128, 0)"

// --- the wrong kind for one of Rhai's functions
let a = [];
a.pad("3", 0);
//^ error: `pad` does not work on a list and text and a number | kinds of its values

// --- a path that is no path
ribbon("a").ribbon_path(svg_path("hello", 2));
//                               ^ error: not an SVG path | give a .svg file

// --- a spline that goes nowhere
ribbon("a").ribbon_path(spline([[1, 1, 0], [1, 1, 0]]));
//                      ^ error: has no length | two points

// --- a section of two points
ribbon("a").output("tube").ribbon_section([[0, 1], [1, 0]]);
//                                        ^ error: from 3 to 64 points | something like

// --- a path for a number
emitter("a").size(spline([[0, 0], [1, 1]]));
//                ^ error: not a path | `point_at(path, p)`
