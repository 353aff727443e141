// --- a missing semicolon
emitter("a").size(1)
//                  ^ error: a `;` is missing | end the statement with `;`
emitter("b");

// --- a missing semicolon after let
let r = 2
//       ^ error: a `;` is missing | `;`
emitter("a").size(r);

// --- a semicolon in the middle of a chain
emitter("a").size(1);
//                  ^ error: ends the chain too early | delete it
    .color("red");

// --- a missing closing quote
emitter("a").color("red);
//                 ^ error: no closing quote | add `"`

// --- a missing closing quote before other strings
emitter("a).color("red").texture("blob");
//      ^ error: no closing quote | add `"`

// --- a missing opening quote
emitter("a").color(red");
//                 ^ error: an opening quote is missing | write `"red"`

// --- a missing backtick
emitter("a").opacity(`=1. - p);
//                   ^ error: no closing quote | add a backtick
scene();

// --- a string over two lines
emitter("a").aframe("color: red;
//                  ^ error: no closing quote | use backticks
    scale: 2");

// --- single quotes
emitter('sparks');
//      ^ error: text needs double quotes | write `"sparks"`

// --- one letter in single quotes
emitter('a');
//      ^ error: not a character in single quotes | "hand"

// --- a missing round bracket
emitter("a").size(1.color("red");
//               ^ error: this `(` is never closed | add `)`

// --- a missing square bracket
emitter("a").velocity([0, 1, 0);
//                    ^ error: this `[` is never closed | add `]`

// --- a missing brace
for i in 0..3 {
//            ^ error: this `{` is never closed | add `}`
    emitter("a" + i);

// --- one bracket too many
emitter("a").size(1));
//                  ^ error: this `)` closes nothing | delete it

// --- a vector without commas
emitter("a").velocity([0 1 0]);
//                      ^ error: a comma is missing | write `0, 1`

// --- a forgotten dot
emitter("a")
    size(1);
//  ^ error: a dot is missing before `size` | write `.size(…)`

// --- a forgotten dot after a semicolon
emitter("a");
size(1);
//< error: a dot is missing before `size` | with no `;` before it

// --- commas between setters
emitter("a").size(1),
//                  ^ error: not separated by commas | delete it
    .color("red");

// --- no digit before the point
emitter("a").size(.5);
//                ^ error: needs a digit before its point | write `0.5`

// --- no digit before the point, in a range
emitter("a").velocity([0, -.25, 0]);
//                         ^ error: needs a digit before its point | write `0.25`

// --- three dots in a range
emitter("a").size(1...2);
//                 ^ error: a range has two dots | write `1..2`

// --- a decimal comma
emitter("a").size(0,5);
//                ^ error: a point, not a comma | write `0.5`

// --- a decimal comma in a vector
emitter("a").acceleration([0, -9,8, 0]);
//                             ^ error: a point, not a comma | write `9.8`

// --- a decimal comma in let
let g = 9,81;
//      ^ error: a point, not a comma | write `9.81`

// --- a decimal comma in vec3
let v = vec3(0, 1,5, 0);
//              ^ error: a point, not a comma | write `1.5`

// --- a decimal comma in a force
emitter("a").force(gravity(9,8));
//                         ^ error: a point, not a comma | write `9.8`

// --- curly quotes
emitter(“a”);
//      ^ error: a curly quote | a straight quote

// --- one curly quote
emitter("a”);
//        ^ error: a curly quote | a straight quote

// --- a no-break space
let size = 1;
// ^ error: a no-break space | an ordinary space

// --- a pasted minus sign
emitter("a").acceleration([0, −9.8, 0]);
//                            ^ error: a typeset minus sign | a plain `-`

// --- a pasted minus sign in a text value
emitter("a").acceleration("0 −9.8 0");
//                           ^ error: a typeset minus sign | a plain `-`

// --- a unit
emitter("a").life_time(2s);
//                     ^ error: `2s` is not a number | write `2` alone

// --- a degree sign
emitter("a").rotation(45°);
//                      ^ error: a number has no unit | degrees

// --- a percentage
emitter("a").opacity(50%);
//                     ^ error: a number has no unit | 50% is `0.5`

// --- a colour code without quotes
emitter("a").color(#ff8800);
//                 ^ error: a colour needs quotes | write `"#ff8800"`

// --- a backslash in a path
emitter("a").texture("art\spark.png");
//                   ^ error: a backslash | write `/`

// --- a name with an accent
let größe = 1;
//  ^ error: cannot be a name | a to z

// --- pi from a slide
let turn = 2 * π;
//             ^ error: a Greek letter | `PI`

// --- a square from a slide
let area = 3.14 * (2)²;
//                   ^ error: a typeset power | `pow(x, 2)`

// --- a division sign
let half = 1 ÷ 2;
//           ^ error: a typeset division sign | `/`

// --- curly quotes saved as Windows-1252
emitter(�a�);
//      ^ error: the file is not UTF-8 | save the file as UTF-8

// --- an accent saved as Windows-1252
label("caf�");
//    ^ warning: the file is not UTF-8 | save the file as UTF-8

// --- the fences of a Markdown block
```rhai
//< error: marks code in Markdown | delete both lines
emitter("a");
```

// --- saved by TextEdit as rich text
{\rtf1\ansi emitter("a");}
//< error: a word processor's document | plain text

// --- a bracket from a Chinese or Japanese keyboard
emitter（"a");
//     ^ error: a full-width sign | its plain form

// --- a vector in round brackets
emitter("a").velocity((1, 2, 0));
//                    ^ error: square brackets | write `[1, 2, 0]`

// --- a unit after a space
emitter("a").size(5 m);
//                ^ error: no unit | write `5`

// --- a unit with a stroke
emitter("a").radial_velocity(2.5 m/s);
//                           ^ error: no unit | write `2.5`

// --- an unfinished setter
emitter("a").spawn_r(5);
//           ^ error: no setting | did you mean `spawn_rate`

// --- tight keys with a word too many
emitter("a").size(keys([[0,0],[1,1]], "smooth"));
//                ^ error: `keys` does not work on | keys(pairs)

// --- opacity as a byte
emitter("a").opacity(255);
//                   ^ warning: from 0 to 1 | write `1`

// --- opacity in per cent
emitter("a").opacity([80, 0]);
//                   ^ warning: from 0 to 1 | divide its values by 100
