//! Checks expressions.

use super::value::Value;
use super::{Checker, operator};
use crate::diagnostic::Diagnostic;
use crate::shader::snippet::at::At;
use crate::shader::snippet::error::{Outcome, SnippetError};
use crate::shader::snippet::library::BUILT_IN;
use crate::shader::snippet::read::{self, Expression, Form, Literal, Token};
use crate::tree::{BOOL, Base, Expr, FLOAT, INT, Op, Ty, floats};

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

    pub(super) fn condition(&mut self, expression: &Expression) -> Outcome<Expr> {
        if let Form::Assign(sign, _) = &expression.form
            && !sign.at.is_in_file()
        {
            return Err(
                SnippetError::new(&sign.at, "this assigns, but a condition is needed").hint("to compare, write `==`")
            );
        }
        Ok(self.value(expression)?.fit(&BOOL)?.expr)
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
            Form::Number(literal) => Ok(self.number(*literal, at)),
            Form::Flag(flag) => Ok(Value::of(Op::Flag(*flag), BOOL, [], at)),
            Form::Text(_) => Err(SnippetError::new(at, "GLSL has no strings").hint(
                "only `node_position`, `sample` and `since` take a name in quotes; write a colour as `vec3(1, 0.5, 0)`",
            )),
            Form::Name(name) => self.name(name, at),
            Form::Brackets(inner) => self.expression(inner).map(|inner| Value { at: at.clone(), ..inner }),
            Form::Prefix(sign, operand) if sign.text.len() == 1 => {
                operator::prefix(&sign.text, self.value(operand)?, at)
            }
            Form::Prefix(sign, target) => self.count(Op::Assign(Some(read::operator(&sign.text[1..]))), target, at),
            Form::Postfix(sign, target) => self.count(Op::Postfix(read::operator(&sign.text[1..])), target, at),
            Form::Binary(sign, sides) => self.binary(sign, sides),
            Form::Assign(sign, sides) => self.assignment(sign, sides, at),
            Form::Choice(parts) => self.choice(parts, at),
            Form::Sequence(parts) => self.sequence(parts, at),
            Form::Call(name, arguments) => self.call(name, arguments, at),
            Form::Array(ty, items) => self.array(ty, items, at),
            Form::Field(owner, field) => member(self.value(owner)?, field, at),
            Form::Index(parts) => self.index(parts, at),
            Form::Length(owner) => self.length(owner, at),
        }
    }

    fn number(&self, literal: Literal, at: &At) -> Value {
        match literal {
            Literal::Float(value) if self.file == BUILT_IN => Value::of(Op::Literal(value), FLOAT, [], at),
            Literal::Float(value) => Value::number(value, at),
            Literal::Whole(value) => Value { loose: true, known: Some(value), ..Value::number(value as f64, at) },
            Literal::Unsigned(value) => Value::integer(value.into(), Base::Uint, at),
        }
    }

    fn length(&mut self, owner: &Expression, at: &At) -> Outcome<Value> {
        let count = match self.value(owner)?.ty {
            Ty::Array(_, count) => count,
            Ty::Components(_, count @ 2..) | Ty::Matrix(count, _) if at.is_in_file() => count,
            _ => {
                return Err(
                    SnippetError::new(at, "only an array has `.length()`").hint("for a vector, write `length(v)`")
                );
            }
        };
        Ok(Value::integer(count as i64, Base::Int, at))
    }

    fn sequence(&mut self, parts: &[Expression], at: &At) -> Outcome<Value> {
        let parts: Vec<Value> = parts.iter().map(|part| self.expression(part)).collect::<Outcome<_>>()?;
        let last = &parts[parts.len() - 1];
        let (loose, ty) = (last.loose, last.ty.clone());
        Ok(Value { loose, ..Value::of(Op::Sequence, ty, parts, at) })
    }

    fn binary(&mut self, sign: &Token, sides: &[Expression; 2]) -> Outcome<Value> {
        let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
        self.spend(if left.ty.numeric().is_none() { left.ty.cells() } else { 0 }, &sign.at)?;
        let result = operator::binary(sign, &sign.text, [left, right])?.result;
        let literal = |side: &Expression| match side.form {
            Form::Number(Literal::Whole(value)) if side.at.origin == sign.at.origin => Some(value),
            _ => None,
        };
        if let ("/", Some(left), Some(right), Some(quotient)) =
            (&*sign.text, literal(&sides[0]), literal(&sides[1]), result.known)
            && result.ty == INT
            && quotient * right != left
        {
            let warning = Diagnostic::warning(format!("in a GLSL file, {left} / {right} is {quotient}"))
                .hint(format!("for the fraction, write `{left}. / {right}.`; for the whole number, `{quotient}`"));
            self.needs.warnings.push(SnippetError::of(&result.at, warning));
        }
        Ok(result)
    }

    /// Something that is about to be assigned.
    fn target(&mut self, expression: &Expression) -> Outcome<Value> {
        let target = self.value(expression)?;
        self.check_target(expression, &target)?;
        Ok(target)
    }

    pub(super) fn check_target(&mut self, expression: &Expression, target: &Value) -> Outcome<()> {
        self.assign(expression)?;
        match &target.expr.op {
            Op::Swizzle(picked) if (1..picked.len()).any(|index| picked[..index].contains(&picked[index])) => {
                Err(SnippetError::new(&target.at, "these parts cannot be assigned")
                    .hint("name each part once, as in `v.xy = …`"))
            }
            _ => Ok(()),
        }
    }

    /// `++` or `--`.
    fn count(&mut self, op: Op, target: &Expression, at: &At) -> Outcome<Value> {
        let target = self.target(target)?;
        if target.ty.numeric().is_none() && !matches!(target.ty, Ty::Matrix(..)) {
            return Err(target.mismatch(&FLOAT));
        }
        let one = match target.ty.base() {
            Base::Float => Value::of(Op::Literal(1.0), FLOAT, [], at),
            base => Value::integer(1, base, at),
        };
        Ok(Value::of(op, target.ty.clone(), [target, one], at))
    }

    fn assignment(&mut self, token: &Token, [left, right]: &[Expression; 2], at: &At) -> Outcome<Value> {
        let (target, value) = (self.target(left)?, self.value(right)?);
        let sign = Some(read::operator(&token.text[..token.text.len() - 1])).filter(|sign| !sign.is_empty());
        let value = match sign.unwrap_or_default() {
            "" => value.fit(&target.ty)?,
            "%" if !target.can_be_integer() => {
                return Err(SnippetError::new(&token.at, "`%=` works on integers only").hint("write `x = mod(x, y);`"));
            }
            sign => {
                let operation = operator::binary(token, sign, [target.clone(), value])?;
                if operation.result.ty != target.ty {
                    return Err(Value { at: right.at.clone(), ..operation.result }.mismatch(&target.ty));
                }
                operation.right
            }
        };
        self.spend(target.ty.cells() / 4, at)?;
        Ok(Value::of(Op::Assign(sign), target.ty.clone(), [target, value], at))
    }

    fn choice(&mut self, [condition, yes, no]: &[Expression; 3], at: &At) -> Outcome<Value> {
        let (condition, yes, no) = (self.condition(condition)?, self.expression(yes)?, self.expression(no)?);
        let (yes, no, ty) = match yes.ty.clone() {
            ty if ty.numeric().is_some() => operator::level(yes, no)?,
            ty => (yes, no, ty),
        };
        let loose = yes.loose && no.loose;
        let parts = [condition, yes.fit(&ty)?.expr, no.fit(&ty)?.expr];
        Ok(Value { loose, ..Value::new(Op::Choice.of(ty, parts), at) })
    }

    fn index(&mut self, [owner, index]: &[Expression; 2], at: &At) -> Outcome<Value> {
        let (owner, index) = (self.value(owner)?, self.ordinal(index)?);
        let (ty, count) = match &owner.ty {
            Ty::Components(base, components @ 2..) => (Ty::Components(*base, 1), *components),
            Ty::Matrix(columns, rows) => (floats(*rows), *columns),
            Ty::Array(item, count) => (Ty::clone(item), *count),
            _ => return Err(owner.refuse("an array or a vector").hint("remove the `[…]`")),
        };
        let last = count as i64 - 1;
        if let Some(known) = index.known.filter(|known| !(0..=last).contains(known)) {
            return Err(SnippetError::new(&index.at, format!("{} has no item {known}", owner.ty.described()))
                .hint(format!("its items are numbered 0 to {last}")));
        }
        Ok(match (index.known, &owner.ty) {
            (Some(known), Ty::Components(..)) => swizzle(owner, vec![known as usize], at),
            _ => Value::of(Op::Index, ty, [owner, index], at),
        })
    }
}

fn member(owner: Value, field: &Token, at: &At) -> Outcome<Value> {
    let name = &field.text;
    let missing = || SnippetError::new(&field.at, format!("{} has no `.{name}`", owner.ty.described()));
    match &owner.ty {
        Ty::Struct(record) => {
            let names = || record.fields.iter().map(|(name, _)| name.as_str());
            let missing =
                || missing().hint(format!("it has `{}`", Vec::from_iter(names()).join("`, `"))).suggest(name, names());
            let index = names().position(|known| known == name).ok_or_else(missing)?;
            Ok(Value::of(Op::Member(index), record.fields[index].1.clone(), [owner], at))
        }
        Ty::Components(_, components) if *components > 1 || at.is_in_file() => {
            let pick = |letters: &&str| {
                name.chars().map(|letter| letters[..*components].find(letter)).collect::<Option<Vec<_>>>()
            };
            let Some(picked) = SWIZZLES.iter().find_map(pick).filter(|picked| picked.len() <= 4) else {
                let [places, colors, _] = SWIZZLES.map(|letters| &letters[..*components]);
                return Err(missing()
                    .hint(format!("pick from the letters `{places}` or `{colors}`"))
                    .hint_if((name == "length").then_some("write `length(v)`")));
            };
            Ok(if *components == 1 { owner.spread(picked.len()) } else { swizzle(owner, picked, at) })
        }
        _ => Err(missing().hint(format!("remove `.{name}`; only vectors and structs have named parts"))),
    }
}

/// A swizzle of a swizzle becomes one, so that it can be assigned.
pub fn swizzle(owner: Value, picked: Vec<usize>, at: &At) -> Value {
    let ty = Ty::Components(owner.ty.base(), picked.len());
    let expr = match &owner.expr.op {
        Op::Swizzle(first) => {
            Op::Swizzle(picked.iter().map(|index| first[*index]).collect()).of(ty, owner.expr.parts.clone())
        }
        _ => Op::Swizzle(picked).of(ty, [owner.expr]),
    };
    Value::new(expr, at)
}
