//! A program's numbers and tables, which go into the data so that changing one compiles no shader.

use std::fmt::Write;

use super::{Printer, Purpose, Slot};
use crate::tree::{Base, Expr, Op, Ty, Variable, arithmetic, floats};

/// A float holds the integers up to this exactly.
const EXACT: f64 = (1 << 24) as f64;

/// The bases of all the scalars in a value, in their order.
fn leaves(ty: &Ty) -> Vec<Base> {
    match ty {
        Ty::Components(base, count) => vec![*base; *count],
        _ => ty.parts().iter().flat_map(leaves).collect(),
    }
}

pub fn literal(value: f64) -> String {
    let value = value as f32;
    if value.is_sign_negative() { format!("({value:?}f)") } else { format!("{value:?}f") }
}

impl Printer<'_> {
    pub(super) fn number(&mut self, value: f64) -> String {
        if matches!(self.purpose, Purpose::Export(_)) {
            return literal(value);
        }
        let index = self.uses.numbers.len();
        self.uses.numbers.push(value as f32);
        format!("{}_n{}.{}", self.name, index / 4, ["x", "y", "z", "w"][index % 4])
    }

    /// A float or a vector of them.
    pub(super) fn numbers(&mut self, components: &[f64]) -> String {
        let texts: Vec<String> = components.iter().map(|value| self.number(*value)).collect();
        if texts.len() == 1 { texts.concat() } else { format!("vec{}<f32>({})", texts.len(), texts.join(", ")) }
    }

    /// The statements that read all numbers at the start of a call, so that a driver meets each read only once, however
    /// often it writes their function out. The tables follow them in the data.
    pub(super) fn load_numbers(&mut self) -> String {
        let (name, rows) = (self.name, self.uses.numbers.len().div_ceil(4));
        (0..rows).for_each(|row| self.private(&format!("{name}_n{row}"), &floats(4)));
        if !self.tables.is_empty() {
            let _ =
                writeln!(self.definitions, "const {name}_tables = 4u * {name}_numbers + {}u;", self.uses.numbers.len());
            self.uses.numbers.append(&mut self.tables);
        }
        (0..rows).map(|row| format!("    {name}_n{row} = fixed({name}_numbers + {row}u);\n")).collect()
    }

    pub(super) fn slot(&self, variable: &Variable) -> Option<&Slot> {
        match variable {
            Variable::Local(local) => self.frame.slots.get(local),
            Variable::Outer(local) => self.outer.get(local),
            Variable::Global(key) => self.globals.get(key),
            Variable::Input(_) => None,
        }
    }

    /// Whether WGSL would take it for a constant expression.
    pub(super) fn is_literal(&self, expr: &Expr) -> bool {
        match expr.op {
            Op::Number(_) => matches!(self.purpose, Purpose::Export(_)),
            Op::Variable(_) | Op::Call(_) | Op::Random(_) | Op::Scene(..) => false,
            _ => expr.parts.iter().all(|part| self.is_literal(part)),
        }
    }

    /// All its scalars, if they follow from literals by arithmetic. Whether they do never rests on their values.
    pub(super) fn constant(&self, expr: &Expr) -> Option<Vec<f64>> {
        let is_float = matches!(expr.ty, Ty::Components(Base::Float, _));
        let part = |index: usize| self.constant(&expr.parts[index]);
        match &expr.op {
            Op::Number(value) | Op::Literal(value) => Some(vec![*value]),
            Op::Integer(value) => Some(vec![*value as f64]),
            Op::Flag(flag) => Some(vec![f64::from(*flag)]),
            Op::Variable(variable) => match self.slot(variable)? {
                Slot::Constant(_, components) => Some(components.clone()),
                _ => None,
            },
            Op::Unary("-") if is_float => Some(part(0)?.iter().map(|value| -value).collect()),
            Op::Builtin("radians") => Some(part(0)?.into_iter().map(f64::to_radians).collect()),
            Op::Binary(sign) if is_float && expr.parts.iter().all(|part| part.ty.components().is_some()) => {
                let right = part(1)?;
                combined(sign, &part(0)?, &right)
            }
            Op::Swizzle(picked) => part(0).map(|all| picked.iter().map(|index| all[*index]).collect()),
            Op::Construct => {
                let is_kept =
                    |part: &Expr| expr.ty.depth() > 0 || [part.ty.base(), Base::Float].contains(&expr.ty.base());
                let parts = expr.parts.iter().map(|part| self.constant(part).filter(|_| is_kept(part)));
                let all = parts.collect::<Option<Vec<_>>>()?.concat();
                match (&expr.ty, &expr.parts[..]) {
                    (Ty::Components(_, count), _) if all.len() == 1 => Some(vec![all[0]; *count]),
                    (Ty::Matrix(..), [_]) | (_, []) => None,
                    (ty, _) => (ty.depth() > 0 || all.len() == ty.cells()).then_some(all),
                }
            }
            _ => None,
        }
    }

    /// The function that gives an item of a constant array.
    pub(super) fn table(&mut self, expr: &Expr) -> Option<String> {
        let (Ty::Array(item, _), Purpose::Template) = (&expr.ty, self.purpose) else { return None };
        if let Op::Variable(variable) = &expr.op {
            let Slot::Table(table) = self.slot(variable)? else { return None };
            return Some(table.clone());
        }
        let (values, bases) = (self.constant(expr)?, leaves(item));
        let scalars = || values.iter().zip(bases.iter().cycle());
        let is_split = scalars().any(|(value, base)| *base != Base::Float && value.abs() > EXACT);
        let first = self.tables.len();
        for (value, base) in scalars() {
            let bits = *value as i64 as u32;
            match is_split && *base != Base::Float {
                true => self.tables.extend([bits >> 16, bits & 0xffff].map(|half| half as f32)),
                false => self.tables.push(*value as f32),
            }
        }
        let mut stride = 0;
        let value = self.table_item(item, is_split, &mut stride);
        let (name, table, item, whole) =
            (self.name, format!("{}_t{first}", self.name), self.ty(item), self.ty(&expr.ty));
        let count = values.len() / bases.len();
        let _ = writeln!(
            self.definitions,
            "fn {table}(index: i32) -> {item} {{
    let at = {name}_tables + {first}u + u32(index) * {stride}u;
    return {value};
}}
fn {table}_whole() -> {whole} {{
    var items: {whole};
    for (var index = 0; index < {count}; index++) {{ items[index] = {table}(index); }}
    return items;
}}"
        );
        Some(table)
    }

    fn table_item(&mut self, ty: &Ty, is_split: bool, read: &mut usize) -> String {
        let name = self.ty(ty);
        let mut next = || format!("number(at + {}u)", std::mem::replace(read, *read + 1));
        match ty {
            Ty::Components(base, 1) if is_split && *base != Base::Float => {
                format!("{name}((u32({}) << 16u) | u32({}))", next(), next())
            }
            Ty::Components(_, 1) => format!("{name}({})", next()),
            _ => {
                let parts: Vec<_> = ty.parts().iter().map(|part| self.table_item(part, is_split, read)).collect();
                format!("{name}({})", parts.join(", "))
            }
        }
    }
}

/// An operator on each pair of components. A lone one goes with each of the other side's.
pub fn combined(sign: &str, left: &[f64], right: &[f64]) -> Option<Vec<f64>> {
    let pairs = left.iter().cycle().zip(right.iter().cycle()).take(left.len().max(right.len()));
    pairs.map(|(left, right)| arithmetic(sign, *left, *right)).collect()
}
