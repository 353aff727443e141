// --- a Python comment
# a fountain
//< error: a comment starts with `//` | write `//`
emitter("a");

// --- var
var n = 3;
//< error: declared with `let` | write `let n = …;`

// --- a type in place of let
float n = 3.0;
//< error: declared with `let` | write `let n = …;`

// --- no let
n = 3;
//< error: no variable named `n` | `let n = …;`

// --- function
function twice(x) { x * 2 }
//< error: declared with `fn` | write `fn twice(…)

// --- an arrow function
node("n").position(t => [t, 0, 0]);
//                   ^ error: written with bars | `|t| …`

// --- a C loop
for (let i = 0; i < 3; i += 1) {}
//   ^ error: counts through a range | `for i in 0..10

// --- an increment
let count = 0;
count++;
//   ^ error: there is no `++` | write `+= 1`

// --- a conditional
let n = 1 > 2 ? 3 : 4;
//            ^ error: no `? :` | `if condition { a } else { b }`

// --- and
if true and false {}
//      ^ error: written as signs | `&&`

// --- True
emitter("a").lit(True);
//               ^ error: no variable named `True` | did you mean `true`?

// --- Math.sin
let y = Math.sin(1);
//      ^ error: no variable named `Math` | `sin(x)`

// --- random
let y = random();
//      ^ error: no function named `random` | did you mean `rand`?

// --- a caret for a power
let y = 1.5 ^ 2;
//          ^ error: `^` does not raise to a power | write `a ** b`

// --- a map without its hash
send("go").payload({ size: 2 });
//                       ^ error: a map starts with `#{` | `#{ size: … }`

// --- a setter with a colon
emitter("a").size: 2;
//               ^ error: in round brackets | write `.size(…)`

// --- a setter assigned to
let e = emitter("a");
e.size = 2;
//^ error: in round brackets | write `.size(…)`

// --- a setter without brackets
emitter("a").lit;
//           ^ error: in round brackets | write `.lit(…)`

// --- a reserved word
let spawn = 2;
//  ^ error: a reserved word | `my_spawn`

// --- sleep
sleep(100);
//< error: cannot sleep | `delay(seconds)`

// --- eval
eval("1");
//< error: cannot run text as code | `import`

// --- a caret between whole numbers
print(3 ^ 2);
//      ^ error: `^` does not raise to a power | a ** b

// --- a caret between variables
let a = 2.5; let b = 2; print(a ^ b);
//                              ^ error: `^` does not raise to a power | xor(a, b)

// --- a caret that assigns
let a = 3; a ^= 2;
//           ^ error: `^` does not raise to a power | pow(a, b)

// --- a caret in code that runs only later
node("n").at(|t| if t > 5 { [t ^ 2, 0, 0] } else { [0, 0, 0] });
//                             ^ error: `^` does not raise to a power | a ** b

// --- a fraction for xor
print(xor(1.5, 2));
//    ^ error: `xor` takes two whole numbers | floor
