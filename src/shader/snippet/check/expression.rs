//! Checks expressions.

use std::ops::Range;

use super::value::{Swizzle, Value};
use super::{Checker, operator};
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::marks;
use crate::shader::snippet::read::{Expression, Form, Literal, Token};
use crate::shader::snippet::ty::{BOOL, Base, FLOAT, Ty, floats};

const SWIZZLES: [&str; 3] = ["xyzw", "rgba", "stpq"];

impl Checker<'_> {
    /// An expression that gives something.
    pub(super) fn value(&mut self, expression: &Expression) -> Outcome<Value> {
        let value = self.expression(expression)?;
        if value.ty == Ty::Void {
            return Err(value.refuse("a value").hint("call a `void` function in a statement of its own"));
        }
        Ok(value)
    }

    pub(super) fn values(&mut self, expressions: &[Expression]) -> Outcome<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    pub(super) fn condition(&mut self, expression: &Expression) -> Outcome<String> {
        if let Form::Assign(sign, _) = &expression.form {
            return Err(
                SnippetError::new(&sign.at, "this assigns, but a condition is needed").hint("to compare, write `==`")
            );
        }
        Ok(self.value(expression)?.fit(&BOOL)?.glsl)
    }

    /// A subscript or the subject of a `switch`. A float is cut to an integer, so that `a[id % 3]` works.
    pub(super) fn ordinal(&mut self, expression: &Expression) -> Outcome<Value> {
        let value = self.value(expression)?;
        match value.ty.numeric() {
            Some((_, 1)) => Ok(value.cast(Base::Int)),
            _ => Err(value.mismatch(&FLOAT)),
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> Outcome<Value> {
        let at = &expression.at;
        self.spend(1, at)?;
        if let Some(name) = self.dotted_name(expression) {
            return self.name(&name, at);
        }
        match &expression.form {
            Form::Number(literal) => self.lift(1, at).map(|()| number(*literal, at)),
            Form::Flag(flag) => Ok(Value::new(flag.to_string(), BOOL, at)),
            Form::Text(_) => Err(SnippetError::new(at, "GLSL has no strings")
                .hint("only `node_position` and `sample` take a name in quotes; write a colour as `vec3(1, 0.5, 0)`")),
            Form::Name(name) => self.name(name, at),
            Form::Brackets(inner) => {
                self.value(inner).map(|inner| Value { glsl: format!("({})", inner.glsl), at: at.clone(), ..inner })
            }
            Form::Prefix(sign, operand) if sign.text.len() == 1 => {
                operator::prefix(&sign.text, self.value(operand)?, at)
            }
            Form::Prefix(sign, target) => self.count(target, at, |target| format!("({}{target})", sign.text)),
            Form::Postfix(sign, target) => self.count(target, at, |target| format!("({target}{})", sign.text)),
            Form::Binary(sign, sides) => self.binary(sign, sides),
            Form::Assign(sign, sides) => self.assignment(sign, sides, at),
            Form::Choice(parts) => self.choice(parts, at),
            Form::Call(name, arguments) => self.call(name, arguments, at),
            Form::Array(ty, items) => self.array(ty, items, at),
            Form::Field(owner, field) => member(self.value(owner)?, field, at),
            Form::Index(parts) => self.index(parts, at),
            Form::Length(owner) => match self.value(owner)?.ty {
                Ty::Array(_, count) => Ok(Value::integer(count as i64, Base::Int, at)),
                _ => {
                    Err(SnippetError::new(at, "only an array has `.length()`").hint("for a vector, write `length(v)`"))
                }
            },
        }
    }

    fn binary(&mut self, sign: &Token, [left, right]: &[Expression; 2]) -> Outcome<Value> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        Ok(operator::binary(sign, &sign.text, [left, right], |ty| self.float_mod(ty))?.result)
    }

    fn float_mod(&mut self, ty: &Ty) -> String {
        self.outer_function(&format!("library_mod{}", ty.cells()), &[ty.clone(), ty.clone()], ty)
    }

    /// Something that is about to be assigned.
    fn target(&mut self, expression: &Expression) -> Outcome<Value> {
        let target = self.value(expression)?;
        self.check_target(expression, &target)?;
        Ok(target)
    }

    pub(super) fn check_target(&mut self, expression: &Expression, target: &Value) -> Outcome<()> {
        self.assign(expression)?;
        match target.swizzle {
            Swizzle::Tangled => Err(SnippetError::new(&target.at, "these parts cannot be assigned")
                .hint("name each part once, after one dot, as in `v.xy = …`")),
            Swizzle::None | Swizzle::Plain => Ok(()),
        }
    }

    /// `++` or `--`.
    fn count(&mut self, target: &Expression, at: &Range<usize>, write: impl Fn(&str) -> String) -> Outcome<Value> {
        let target = self.target(target)?;
        target.ty.numeric().ok_or_else(|| target.mismatch(&FLOAT))?;
        Ok(Value::new(write(&target.glsl), target.ty, at))
    }

    fn assignment(&mut self, token: &Token, [left, right]: &[Expression; 2], at: &Range<usize>) -> Outcome<Value> {
        let (target, value) = (self.target(left)?, self.value(right)?);
        let value = match &token.text[..token.text.len() - 1] {
            "" => value.fit(&target.ty)?,
            "%" if !target.can_be_integer() => {
                return Err(SnippetError::new(&token.at, "`%=` works on integers only").hint("write `x = mod(x, y);`"));
            }
            sign => {
                let operation = operator::binary(token, sign, [target.clone(), value], |ty| self.float_mod(ty))?;
                if operation.result.ty != target.ty {
                    return Err(Value { at: right.at.clone(), ..operation.result }.mismatch(&target.ty));
                }
                operation.right
            }
        };
        Ok(Value::new(format!("{} {} {}", target.glsl, token.text, value.glsl), target.ty, at))
    }

    fn choice(&mut self, [condition, yes, no]: &[Expression; 3], at: &Range<usize>) -> Outcome<Value> {
        let (condition, yes, no) = (self.condition(condition)?, self.value(yes)?, self.value(no)?);
        let (yes, no, ty) = match yes.ty.clone() {
            ty if ty.numeric().is_some() => operator::level(yes, no)?,
            ty => (yes, no, ty),
        };
        let loose = yes.loose && no.loose;
        let glsl = format!("{condition} ? {} : {}", yes.fit(&ty)?.glsl, no.fit(&ty)?.glsl);
        Ok(Value { loose, ..Value::new(glsl, ty, at) })
    }

    fn index(&mut self, [owner, index]: &[Expression; 2], at: &Range<usize>) -> Outcome<Value> {
        let (owner, index) = (self.value(owner)?, self.ordinal(index)?);
        let (ty, count) = match &owner.ty {
            Ty::Components(base, components @ 2..) => (Ty::Components(*base, 1), *components),
            Ty::Matrix(columns, rows) => (floats(*rows), *columns),
            Ty::Array(item, count) => (Ty::clone(item), *count),
            _ => return Err(owner.refuse("an array or a vector").hint("remove the `[…]`")),
        };
        let last = count as i64 - 1;
        let subscript = match index.known {
            Some(known) if (0..=last).contains(&known) => index.glsl,
            Some(known) => {
                return Err(SnippetError::new(&index.at, format!("{} has no item {known}", owner.ty.described()))
                    .hint(format!("its items are numbered 0 to {last}")));
            }
            // Drivers differ in what they read past the end.
            None => {
                self.spend(count, at)?;
                format!("clamp({}, 0, {last})", index.glsl)
            }
        };
        Ok(Value { swizzle: owner.swizzle.within(), ..Value::new(format!("{}[{subscript}]", owner.glsl), ty, at) })
    }
}

fn number(literal: Literal, at: &Range<usize>) -> Value {
    match literal {
        Literal::Float(value) => Value::new(marks::number(value), FLOAT, at),
        Literal::Whole(value) => Value { loose: true, known: Some(value), ..number(Literal::Float(value as f32), at) },
        Literal::Unsigned(value) => Value::integer(value.into(), Base::Uint, at),
    }
}

fn member(owner: Value, field: &Token, at: &Range<usize>) -> Outcome<Value> {
    let name = &field.text;
    let missing = SnippetError::new(&field.at, format!("{} has no `.{name}`", owner.ty.described()));
    let (glsl, ty) = match &owner.ty {
        Ty::Struct(record) => {
            let names: Vec<&str> = record.fields.iter().map(|field| field.name.as_str()).collect();
            let missing = || missing.hint(format!("it has `{}`", names.join("`, `"))).suggest(name, names.clone());
            let field = record.fields.iter().find(|field| field.name == *name).ok_or_else(missing)?;
            (format!(".{}", field.glsl), field.ty.clone())
        }
        Ty::Components(base, components @ 2..) => {
            let spells = |letters: &&str| name.chars().all(|letter| letters[..*components].contains(letter));
            if name.len() > 4 || !SWIZZLES.iter().any(spells) {
                let [places, colors, _] = SWIZZLES.map(|letters| &letters[..*components]);
                return Err(missing
                    .hint(format!("pick from the letters `{places}` or `{colors}`"))
                    .hint_if((name == "length").then_some("write `length(v)`")));
            }
            // naga can assign `m[i][0]` but not `m[i].x`.
            let component = SWIZZLES.iter().find_map(|letters| letters.find(name)).filter(|_| name.len() == 1);
            let component = component.filter(|_| owner.glsl.ends_with(']'));
            (
                component.map_or_else(|| format!(".{name}"), |component| format!("[{component}]")),
                Ty::Components(*base, name.len()),
            )
        }
        _ => return Err(missing.hint(format!("remove `.{name}`; only vectors and structs have named parts"))),
    };
    let swizzle = match (owner.swizzle.within(), &owner.ty) {
        (Swizzle::None, Ty::Components(..)) if name.len() > 1 => {
            let repeats = name.char_indices().any(|(index, letter)| name[..index].contains(letter));
            if repeats { Swizzle::Tangled } else { Swizzle::Plain }
        }
        (swizzle, _) => swizzle,
    };
    Ok(Value { swizzle, ..Value::new(format!("{}{glsl}", owner.glsl), ty, at) })
}
