//! Checks calls: of constructors, of a file's functions, and of those that reach into the scene.

use std::ops::Range;
use std::sync::Arc;

use super::Checker;
use super::builtin::{self, Rule};
use super::value::{Value, listed};
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::library::Signature;
use crate::shader::snippet::read::{Expression, Form, Literal, Passing, Token, TypeName};
use crate::shader::snippet::ty::{BOOL, Base, FLOAT, Field, Struct, Ty, UINT, floats};
use crate::shader::snippet::{habits, marks};

impl Checker<'_> {
    pub(super) fn call(&mut self, token: &Token, arguments: &[Expression], at: &Range<usize>) -> Outcome<Value> {
        let name = token.text.as_str();
        if let Some(ty) = self.library.ty(name) {
            let given = self.values(arguments)?;
            // `vec3(0,5, 1, 0)` is told from `vec3(0,1,0,1)` by its spaces.
            let is_spaced = arguments.windows(2).any(|two| two[0].at.end + 1 < two[1].at.start);
            let hint = decimal_comma(arguments).filter(|_| is_spaced && arguments.len() > ty.cells());
            return self.construct(ty, given, at).map_err(|error| error.hint_if(hint));
        }
        let builtin = builtin::find(name);
        let overloads = self.library.functions(name);
        if builtin.is_none() && overloads.is_empty() {
            return Err(self.unknown_function(token));
        }
        let is_named = |argument: &Expression| matches!(argument.form, Form::Text(_));
        let (quoted, plain) = arguments.split_at(usize::from(arguments.first().is_some_and(is_named)));
        let given = self.values(plain)?;
        if let Some(signature) = nearest_overload(overloads, &given).filter(|_| quoted.is_empty()) {
            return self.call_file(signature, given, arguments, at);
        }
        // A file's `noise(vec2)` leaves the built-in `noise(float)` within reach.
        let Some((ways, rule)) = builtin else {
            let ways: Vec<_> = overloads.iter().map(|signature| format!("`{name}({signature})`")).collect();
            let types: Vec<_> = given.iter().map(|value| value.ty.to_string()).collect();
            return Err(SnippetError::new(at, format!("`{name}` does not take ({})", types.join(", ")))
                .hint(format!("write {}", ways.join(" or "))));
        };
        count_arguments(name, &ways, arguments, at)?;
        if rule == Rule::Scene && name != "other" {
            return self.named_thing(token, ways[0], &arguments[0], given, at);
        }
        self.values(quoted)?;
        if rule == Rule::Scene { self.other(token, given, at) } else { self.builtin(name, rule, given, at) }
    }

    fn unknown_function(&self, Token { text: name, at, .. }: &Token) -> SnippetError {
        if let Some((reason, hint)) = habits::refusal(name) {
            return SnippetError::new(at, format!("`{name}` cannot be used, because {reason}")).hint(hint);
        }
        if self.is_value(name) {
            return SnippetError::new(at, format!("`{name}` is not a function"))
                .hint(format!("to multiply, write `{name} * (…)`"));
        }
        let mut known: Vec<&str> = self.library.function_names().collect();
        known.sort_unstable();
        SnippetError::new(at, format!("unknown function `{name}`"))
            .hint("functions of your own go in a file that the script names with `glsl(\"file\");`")
            .suggest(name, builtin::names().chain(["vec3", "vec2", "vec4", "float", "int"]).chain(known))
            .hint_if(habits::word(name))
    }

    fn call_file(
        &mut self,
        signature: &Signature,
        given: Vec<Value>,
        written: &[Expression],
        at: &Range<usize>,
    ) -> Outcome<Value> {
        let mut arguments = Vec::new();
        for ((value, (passing, ty)), written) in given.into_iter().zip(&signature.parameters).zip(written) {
            if *passing == Passing::Out {
                self.check_target(written, &value)?;
            }
            arguments.push(value.fit(ty)?);
        }
        self.needs.items.push((signature.item, at.clone()));
        Ok(Value::new(format!("{}({})", signature.glsl, listed(&arguments)), signature.result.clone(), at))
    }

    fn other(&mut self, token: &Token, mut given: Vec<Value>, at: &Range<usize>) -> Outcome<Value> {
        self.allow(
            token,
            self.scope.is_some_and(|scope| scope.other),
            "it works in the snippets of a simulated emitter, such as `force` and `update`",
        )?;
        let field = |name: &str, ty| Field { name: name.into(), glsl: name.into(), ty };
        let fields = vec![field("position", floats(3)), field("velocity", floats(3)), field("alive", BOOL)];
        let members: String = fields.iter().map(|field| format!("{} {}; ", field.ty, field.glsl)).collect();
        let (glsl, function) = (marks::outer("Other"), marks::outer("other_particle"));
        self.needs
            .definitions
            .insert(format!("struct {glsl} {{ {members}}};\n{glsl} {function}(float id) {{ {glsl} r; return r; }}"));
        self.uses.other = true;
        let ty = Ty::Struct(Arc::new(Struct { name: "particle".into(), glsl, fields }));
        Ok(Value::new(format!("{function}({})", given.remove(0).fit(&FLOAT)?.glsl), ty, at))
    }

    /// `node_position` or `sample`.
    fn named_thing(
        &mut self,
        token: &Token,
        way: &str,
        first: &Expression,
        mut given: Vec<Value>,
        at: &Range<usize>,
    ) -> Outcome<Value> {
        let is_node = token.text == "node_position";
        self.allow(token, self.scope.is_some_and(|scope| is_node || scope.sample), "it works in `shade`")?;
        let Form::Text(name) = &first.form else {
            return Err(SnippetError::new(&first.at, "a name in quotes is needed here")
                .hint(format!("write `{}({way})`", token.text)));
        };
        let list = if is_node { &mut self.uses.nodes } else { &mut self.uses.images };
        let index = list.len();
        list.push((name.clone(), first.at.clone()));
        Ok(if is_node {
            Value::new(format!("{}({index}u)", self.outer_function("node_place", &[UINT], &floats(3))), floats(3), at)
        } else {
            self.spend(builtin::NOISE_WEIGHT, at)?;
            let function = self.outer_function(&format!("sample_{index}"), &[floats(2)], &floats(4));
            Value::new(format!("{function}({})", given.remove(0).fit(&floats(2))?.glsl), floats(4), at)
        })
    }

    fn allow(&self, token: &Token, allowed: bool, whereabouts: &str) -> Outcome<()> {
        let hint = if self.scope.is_some() {
            whereabouts
        } else {
            "call it in the snippet, and pass its result as an argument"
        };
        if allowed {
            Ok(())
        } else {
            Err(SnippetError::new(&token.at, format!("`{}` is not available here", token.text)).hint(hint))
        }
    }

    pub(super) fn array(&mut self, name: &TypeName, items: &[Expression], at: &Range<usize>) -> Outcome<Value> {
        let ty = self.resolve(name, None, Some(items.len()))?;
        self.hold(&ty, at)?;
        let given = self.values(items)?;
        self.construct(ty, given, at)
    }

    fn construct(&mut self, ty: Ty, given: Vec<Value>, at: &Range<usize>) -> Outcome<Value> {
        let parts: Vec<Ty> = match &ty {
            Ty::Array(item, count) => vec![Ty::clone(item); *count],
            Ty::Struct(record) => record.fields.iter().map(|field| field.ty.clone()).collect(),
            Ty::Void => return Err(SnippetError::new(at, "`void` has no values").hint("write `float(…)`")),
            Ty::Matrix(..) if matches!(given[..], [Value { ty: Ty::Matrix(..), .. }]) => vec![given[0].ty.clone()],
            _ => return self.gather(ty, given, at),
        };
        if parts.len() != given.len() {
            let types: Vec<_> = parts.iter().map(Ty::to_string).collect();
            return Err(SnippetError::new(
                at,
                format!("{} is made of {} values, not {}", ty.described(), parts.len(), given.len()),
            )
            .hint(format!("write `{ty}({})`", types.join(", "))));
        }
        let parts: Vec<Value> =
            given.into_iter().zip(&parts).map(|(value, ty)| value.fit(ty)).collect::<Outcome<_>>()?;
        Ok(Value::new(format!("{}({})", ty.glsl(), listed(&parts)), ty, at))
    }

    /// A scalar, vector or matrix from numbers and vectors.
    fn gather(&mut self, ty: Ty, given: Vec<Value>, at: &Range<usize>) -> Outcome<Value> {
        if let Some(odd) = given.iter().find(|value| value.ty.components().is_none()) {
            return Err(odd.refuse("a number or a vector").hint("use one of its parts"));
        }
        let (count, needed) = (given.iter().map(|value| value.ty.cells()).sum::<usize>(), ty.cells());
        let is_cut = given.len() == 1 && count > needed;
        if count != 1 && count != needed && !is_cut {
            let plural = if needed == 1 { "" } else { "s" };
            return Err(SnippetError::new(at, format!("`{ty}` takes {needed} number{plural}, not {count}"))
                .hint(format!("write `{ty}({})`", vec!["0"; needed].join(", "))));
        }
        let base = ty.components().map_or(Base::Float, |(base, _)| base);
        let is_cast =
            matches!(&given[..], [only] if only.ty != ty && only.ty.cells() == needed && ty.components().is_some());
        let mut parts: Vec<Value> = given.into_iter().map(|value| value.cast(base)).collect();
        let mut function = ty.to_string();
        match &parts[..] {
            _ if is_cast => return Ok(Value { at: at.clone(), ..parts.remove(0) }),
            [only] if is_cut => return Ok(Value::new(format!("({}).{}", only.glsl, &"xyzw"[..needed]), ty, at)),
            // naga does not make a matrix of one vector.
            [only] if only.ty.cells() == 4 && ty == Ty::Matrix(2, 2) => {
                function = marks::own("", "matrix");
                self.needs.definitions.insert(format!("mat2 {function}(const vec4 v) {{ return mat2(v.xy, v.zw); }}"));
            }
            _ => {}
        }
        Ok(Value::new(format!("{function}({})", listed(&parts)), ty, at))
    }
}

fn count_arguments(name: &str, ways: &[&str], arguments: &[Expression], at: &Range<usize>) -> Outcome<()> {
    let mut counts: Vec<usize> = ways.iter().map(|way| way.split_terminator(',').count()).collect();
    if counts.contains(&arguments.len()) {
        return Ok(());
    }
    counts.sort_unstable();
    let plural = if counts == [1] { "" } else { "s" };
    let counts = counts.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
    let ways: Vec<_> = ways.iter().map(|way| format!("`{name}({way})`")).collect();
    let likelier = match name {
        "rand" => Some("for a value from a to b, write `mix(a, b, rand())`"),
        "noise" if !arguments.is_empty() => Some("pass one vector, as in `noise(vec2(p, t))`"),
        _ => decimal_comma(arguments),
    };
    let error = SnippetError::new(at, format!("`{name}` takes {counts} argument{plural}, not {}", arguments.len()));
    Err(error.hint(format!("write {}", ways.join(" or "))).hint_if(likelier))
}

/// Of equally near ones, the one defined last.
fn nearest_overload<'a>(overloads: &'a [Signature], given: &[Value]) -> Option<&'a Signature> {
    let distance = |signature: &Signature| -> Option<usize> {
        let each = signature.parameters.iter().zip(given).map(|((passing, ty), value)| match passing {
            Passing::In => value.distance(ty),
            Passing::Out => (value.ty == *ty).then_some(0),
        });
        (signature.parameters.len() == given.len()).then(|| each.sum())?
    };
    let ranked = overloads.iter().rev().filter_map(|signature| Some((distance(signature)?, signature)));
    ranked.min_by_key(|(distance, _)| *distance).map(|(_, signature)| signature)
}

/// A hint, if two arguments look like the halves of `0,5`.
fn decimal_comma(arguments: &[Expression]) -> Option<&'static str> {
    let is_whole = |part: &Expression| matches!(part.form, Form::Number(Literal::Whole(_)));
    let ends_whole =
        |part: &Expression| is_whole(part) || matches!(&part.form, Form::Binary(_, sides) if is_whole(&sides[1]));
    let starts_whole =
        |part: &Expression| is_whole(part) || matches!(&part.form, Form::Binary(_, sides) if is_whole(&sides[0]));
    let is_split =
        |two: &[Expression]| ends_whole(&two[0]) && starts_whole(&two[1]) && two[0].at.end + 1 == two[1].at.start;
    arguments.windows(2).any(is_split).then_some(habits::DECIMAL_POINT)
}
