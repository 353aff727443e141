//! Prints expressions. The text of each can stand as an operand with no more brackets.

use super::data::literal;
use super::{Printer, Purpose, Slot};
use crate::effect::Named;
use crate::tree::{Base, Expr, FLOAT, Op, Passing, Subject, Ty, Variable};

/// Longer text goes into a variable, so that no shader compiler meets deep nesting.
const LONGEST_TEXT: usize = 400;
/// Both sides of a `?:` are worked out if neither has more nodes.
const CHEAP_NODES: usize = 8;
const LETTERS: [&str; 4] = ["x", "y", "z", "w"];

/// Something that can be assigned.
pub struct Place {
    text: String,
    /// WGSL assigns one component at a time.
    picked: Option<Vec<usize>>,
}

impl Place {
    fn read(&self) -> String {
        self.picked.iter().fold(self.text.clone(), |text, picked| swizzled(&text, picked))
    }
}

pub fn swizzled(vector: &str, picked: &[usize]) -> String {
    format!("{vector}.{}", String::from_iter(picked.iter().map(|index| LETTERS[*index])))
}

/// The text of each of a value's [`Ty::parts`].
pub fn parts_of(text: &str, ty: &Ty) -> Vec<(String, Ty)> {
    let part = |(index, part)| match ty {
        Ty::Struct(_) => (format!("{text}.m{index}"), part),
        _ => (format!("{text}[{index}]"), part),
    };
    ty.parts().into_iter().enumerate().map(part).collect()
}

fn scalars_of(text: &str, ty: &Ty) -> Vec<String> {
    match ty {
        Ty::Components(_, 1) => vec![text.into()],
        _ => parts_of(text, ty).iter().flat_map(|(text, ty)| scalars_of(text, ty)).collect(),
    }
}

fn is_cheap(expr: &Expr, nodes: &mut usize) -> bool {
    *nodes += 1;
    let is_plain = !matches!(expr.op, Op::Call(_) | Op::Builtin(_) | Op::Scene(..) | Op::Choice) && !expr.has_effects;
    is_plain && *nodes <= CHEAP_NODES && expr.parts.iter().all(|part| is_cheap(part, nodes))
}

impl Printer<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> String {
        let is_folded = expr.ty == FLOAT && matches!(expr.op, Op::Unary(_) | Op::Binary(_)) && !self.is_literal(expr);
        if let Some(constant) =
            is_folded.then(|| self.constant(expr)).flatten().filter(|_| matches!(self.purpose, Purpose::Template))
        {
            return self.numbers(&constant);
        }
        let text = self.unfolded(expr);
        if text.len() > LONGEST_TEXT { self.kept(text) } else { text }
    }

    /// In their order: each is kept before a later one can change it.
    pub(super) fn operands(&mut self, exprs: &[Expr]) -> Vec<String> {
        let last_effect = exprs.iter().rposition(|expr| expr.has_effects).unwrap_or(0);
        let operand = |(index, expr)| {
            let text = self.expression(expr);
            if index < last_effect { self.kept(text) } else { text }
        };
        exprs.iter().enumerate().map(operand).collect()
    }

    /// The same, but never all constants of which one is an integer: WGSL refuses an overflow that it can see.
    pub(super) fn running_operands(&mut self, expr: &Expr) -> Vec<String> {
        let mut texts = self.operands(&expr.parts);
        if expr.parts.iter().any(|part| part.ty.base() != Base::Float) && self.is_literal(expr) {
            texts[0] = self.variable(&texts[0]);
        }
        texts
    }

    fn unfolded(&mut self, expr: &Expr) -> String {
        let (ty, parts) = (&expr.ty, &expr.parts[..]);
        match &expr.op {
            Op::Number(value) => self.number(*value),
            Op::Literal(value) => literal(*value),
            Op::Integer(value) if ty.base() == Base::Uint => format!("{value}u"),
            Op::Integer(value @ 0..) => format!("{value}i"),
            Op::Integer(value) => format!("i32({value})"),
            Op::Flag(flag) => flag.to_string(),
            Op::Variable(variable) => self.read(variable, ty),
            Op::Unary(sign) => self.unary(sign, expr),
            Op::Binary(sign @ ("&&" | "||")) => self.short_circuit(sign, parts),
            Op::Binary("%") if self.is_timed(&parts[0]) => self.builtin("mod", expr),
            Op::Binary(sign) => {
                let operands = self.running_operands(expr);
                self.binary(sign, [(&operands[0], &parts[0].ty), (&operands[1], &parts[1].ty)], ty)
            }
            Op::Choice => self.choice(parts, ty),
            Op::Sequence => parts.iter().map(|part| self.expression(part)).last().unwrap_or_default(),
            Op::Assign(sign) => self.assignment(*sign, parts, false),
            Op::Postfix(sign) => self.assignment(Some(sign), parts, true),
            Op::Construct => self.construct(expr),
            Op::Swizzle(picked) => swizzled(&self.expression(&parts[0]), picked),
            Op::Member(index) => format!("{}.m{index}", self.expression(&parts[0])),
            Op::Index => self.index(parts),
            Op::Builtin(name) => self.builtin(name, expr),
            Op::Call(key) => self.call(*key, expr),
            Op::Random(site) => {
                self.uses.is_random = true;
                format!("steady_random({}_salt + {}u)", self.name, self.frame.first_random + site)
            }
            Op::Scene(Subject::Event, name, _) if matches!(self.purpose, Purpose::Export(_)) => {
                self.input(&super::since_input(name))
            }
            Op::Scene(subject, name, span) => {
                let (uv, prefix) = (self.operands(parts).concat(), self.name);
                let (list, opening, closing) = match subject {
                    Subject::Node => (&mut self.uses.nodes, format!("node_place({prefix}_nodes + "), "u)".into()),
                    Subject::Image => (&mut self.uses.images, format!("{prefix}_sample_"), format!("({uv})")),
                    Subject::Event => (&mut self.uses.events, format!("{prefix}_since_"), "()".into()),
                };
                list.push(Named { name: name.clone(), span: span.clone() });
                format!("{opening}{}{closing}", list.len() - 1)
            }
        }
    }

    fn read(&mut self, variable: &Variable, ty: &Ty) -> String {
        match (variable, self.slot(variable).cloned()) {
            (Variable::Input(name), _) => self.input(name),
            (_, Some(Slot::Named(name) | Slot::Constant(name, _))) => name,
            (_, Some(Slot::Table(table))) => format!("{table}_whole()"),
            (_, Some(Slot::Timed(timed))) => self.whole_of(&timed),
            // A function reads a variable of the snippet's that is declared after its `return`.
            (_, None) => {
                let zero = self.zero(ty);
                self.variable(&zero)
            }
        }
    }

    fn short_circuit(&mut self, sign: &str, parts: &[Expr]) -> String {
        let left = self.expression(&parts[0]);
        let (code, right) = self.nested(|printer| printer.expression(&parts[1]));
        if code.is_empty() {
            return format!("({left} {sign} {right})");
        }
        let result = self.variable(&left);
        let (store, ()) = self.nested(|printer| printer.line(format_args!("{result} = {right};")));
        self.block(format_args!("if {}{result} ", if sign == "||" { "!" } else { "" }), &format!("{code}{store}"));
        result
    }

    fn choice(&mut self, parts: &[Expr], ty: &Ty) -> String {
        if ty.components().is_some() && parts[1..].iter().all(|side| is_cheap(side, &mut 0)) {
            let [condition, yes, no] = [0, 1, 2].map(|index| self.expression(&parts[index]));
            return format!("select({no}, {yes}, {condition})");
        }
        let (condition, zero) = (self.expression(&parts[0]), self.zero(ty));
        let result = (*ty != Ty::Void).then(|| self.variable(&zero));
        let [yes, no] = [1, 2].map(|side| {
            let store = |printer: &mut Self| {
                let value = printer.expression(&parts[side]);
                result.iter().for_each(|result| printer.line(format_args!("{result} = {value};")));
            };
            self.nested(store).0
        });
        self.branches(&condition, &yes, &no);
        result.unwrap_or_default()
    }

    /// Drivers differ in what they read past the end.
    fn subscript(&mut self, owner: &Ty, index: &Expr) -> String {
        let (Ty::Components(_, count) | Ty::Matrix(count, _) | Ty::Array(_, count)) = owner else {
            return String::new();
        };
        let text = self.expression(index);
        if matches!(index.op, Op::Integer(_)) { text } else { format!("clamp({text}, 0i, {}i)", count - 1) }
    }

    fn index(&mut self, parts: &[Expr]) -> String {
        if let Some(table) = self.table(&parts[0]) {
            return format!("{table}({})", self.subscript(&parts[0].ty, &parts[1]));
        }
        let owner = self.expression(&parts[0]);
        let owner = if parts[1].has_effects { self.kept(owner) } else { owner };
        format!("{owner}[{}]", self.subscript(&parts[0].ty, &parts[1]))
    }

    fn place(&mut self, expr: &Expr) -> Place {
        let whole = |text| Place { text, picked: None };
        match &expr.op {
            Op::Swizzle(picked) => Place { picked: Some(picked.clone()), ..self.place(&expr.parts[0]) },
            Op::Member(index) => whole(format!("{}.m{index}", self.place(&expr.parts[0]).text)),
            Op::Index => {
                let Place { text, picked } = self.place(&expr.parts[0]);
                let subscript = self.subscript(&expr.parts[0].ty, &expr.parts[1]);
                let through = |picked: Vec<usize>| {
                    let listed: Vec<_> = picked.iter().map(usize::to_string).collect();
                    format!("vec{}<i32>({})[{subscript}]", listed.len(), listed.join(", "))
                };
                let subscript = picked.map(through).unwrap_or(subscript);
                whole(format!("{text}[{}]", self.kept(subscript)))
            }
            op => {
                if let Op::Variable(Variable::Input(name)) = op {
                    self.uses.writes.insert(name.clone());
                }
                whole(self.expression(expr))
            }
        }
    }

    fn store(&mut self, place: &Place, value: &str) {
        match place.picked.as_deref() {
            Some(picked @ [_, _, ..]) => {
                for (from, to) in picked.iter().enumerate() {
                    self.line(format_args!("{}.{} = {value}.{};", place.text, LETTERS[*to], LETTERS[from]));
                }
            }
            _ => self.line(format_args!("{} = {value};", place.read())),
        }
    }

    fn assignment(&mut self, sign: Option<&str>, parts: &[Expr], gives_old: bool) -> String {
        let (place, mut value) = (self.place(&parts[0]), self.expression(&parts[1]));
        let old = if gives_old { self.kept(place.read()) } else { place.read() };
        if let Some(sign) = sign {
            value = self.binary(sign, [(&old, &parts[0].ty), (&value, &parts[1].ty)], &parts[0].ty);
        }
        let value = self.kept(value);
        self.store(&place, &value);
        if gives_old { old } else { value }
    }

    fn call(&mut self, key: usize, expr: &Expr) -> String {
        let function = &*self.program.functions[&key].code;
        let last_effect = expr.parts.iter().rposition(|part| part.has_effects).unwrap_or(0);
        let (mut arguments, mut timed, mut results) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (part, passing)) in expr.parts.iter().zip(&function.parameters).enumerate() {
            timed.push(*passing == Passing::In && !function.locals[index].is_written && self.is_timed(part));
            let texts = if *passing == Passing::Out {
                let place = self.place(part);
                let copy = self.variable(&place.read());
                arguments.push(format!("&{copy}"));
                results.push((place, copy));
                continue;
            } else if timed[index] {
                self.timed_arguments(part).into()
            } else {
                vec![self.expression(part)]
            };
            arguments.extend(texts.into_iter().map(|text| if index < last_effect { self.kept(text) } else { text }));
        }
        let call = format!("{}({})", self.function_name(key, timed), arguments.join(", "));
        let result = match (&expr.ty, expr.has_effects) {
            (Ty::Void, _) => {
                self.line(format_args!("{call};"));
                String::new()
            }
            (_, true) => self.kept(call),
            (_, false) => call,
        };
        results.iter().for_each(|(place, copy)| self.store(place, copy));
        result
    }

    fn construct(&mut self, expr: &Expr) -> String {
        if let Some(table) = self.table(expr) {
            return format!("{table}_whole()");
        }
        let (ty, name) = (&expr.ty, self.ty(&expr.ty));
        let converts = matches!(&expr.parts[..], [only] if ty.depth() == 0 && only.ty.base() != ty.base());
        let texts = if converts { self.running_operands(expr) } else { self.operands(&expr.parts) };
        let types: Vec<Ty> = expr.parts.iter().map(|part| part.ty.clone()).collect();
        let count: usize = types.iter().map(Ty::cells).sum();
        let is_direct = match ty {
            Ty::Components(_, size) => types.iter().all(|ty| ty.components().is_some()) && [1, *size].contains(&count),
            Ty::Matrix(..) => types == ty.parts(),
            _ => true,
        };
        if is_direct || types.is_empty() {
            return format!("{name}({})", texts.join(", "));
        }
        let texts: Vec<String> = texts.into_iter().map(|text| self.kept(text)).collect();
        let scalars: Vec<String> = match (ty, &types[..]) {
            (Ty::Matrix(columns, rows), [only @ (Ty::Matrix(..) | Ty::Components(_, 1))]) => {
                let cell = |(column, row): (usize, usize)| match only {
                    Ty::Matrix(had_columns, had_rows) if column < *had_columns && row < *had_rows => {
                        format!("{}[{column}][{row}]", texts[0])
                    }
                    Ty::Components(..) if column == row => texts[0].clone(),
                    _ => literal(f64::from(column == row)),
                };
                (0..columns * rows).map(|index| cell((index / rows, index % rows))).collect()
            }
            _ => {
                let base = self.ty(&Ty::Components(ty.base(), 1));
                let all = texts.iter().zip(&types).flat_map(|(text, ty)| scalars_of(text, ty));
                all.take(ty.cells()).map(|scalar| format!("{base}({scalar})")).collect()
            }
        };
        format!("{name}({})", scalars.join(", "))
    }
}
