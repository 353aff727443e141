// --- WGSL in a snippet
emitter("a").opacity("=let a = 1. - p; return a;");
//                     ^ error: snippets are GLSL | float a = 1.;

// --- a WGSL type
emitter("a").velocity("=vec3f(0., 1., 0.)");
//                      ^ error: `vec3f` | vec3

// --- a misspelt name
emitter("a").opacity("=1. - agee");
//                          ^ error: `agee` | `age`

// --- a misspelt name after escapes
emitter("a").opacity("=\t1. \u002d agee");
//                                 ^ error: `agee` | `age`

// --- a misspelt name on a later line
let fade = `=
	float a = 1.; // é
	return a - agee;
//          ^ error: `agee` | `age`
`;
emitter("a").opacity(fade);

// --- a misspelt function in an attribute string
emitter("a").aframe("trailType: ribbon; trailInterval: .1; ribbonShape: =sinn(p)");
//                                                                       ^ error: `sinn` | `sin

// --- a pasted minus sign
emitter("a").opacity("=1. − p");
//                        ^ error: minus | `-`

// --- a script's variable in a snippet
let amount = 2;
emitter("a").size("=amount * p");
//                  ^ error: `amount` |

// --- a bad setter and a bad snippet in one save
emitter("a").sise(1).opacity("=agee");
//           ^ error: `sise` | `size`
//                             ^ error: `agee` | `age`

// --- an unknown node
node("hand");
emitter("a").position("=node_position(\"hnad\")");
//                                    ^ error: `hnad` | `hand`

// --- a missing texture
emitter("a").texture("missing.png");
//                    ^ error: missing.png |
