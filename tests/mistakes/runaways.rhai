// --- an endless loop
loop {}
//< error: too long | never ends

// --- an endless loop that catches errors
while true { try { let a = 1; } catch {} }
//< error: too long | never ends

// --- endless recursion
fn f(n) { f(n + 1) }
f(0);
//< error: more than 200 deep | in which it stops

// --- a string doubled in a loop
let s = "x";
loop { s += s; }
//       ^ error: too large | never ends

// --- a list doubled in a loop
let a = [1];
loop { a += a; }
//       ^ error: too large | never ends

// --- an endless track
node("n").position(|t| { loop {} });
//                 ^ error: too long | never ends

// --- a closure that captures itself
let f;
f = |t| f.call(t);
node("n").position(f);
//                 ^ error: uses itself | use a `fn`
