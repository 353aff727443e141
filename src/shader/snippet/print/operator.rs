//! Prints operators, with those that GLSL has for matrices, arrays and structs and WGSL lacks.

use super::Printer;
use super::expression::parts_of;
use crate::tree::{BOOL, Base, Expr, FLOAT, Ty};

type Operand<'t> = (&'t str, &'t Ty);

impl Printer<'_> {
    pub(super) fn unary(&mut self, sign: &str, expr: &Expr) -> String {
        let operand = self.running_operands(expr).concat();
        match (sign, &expr.ty) {
            ("-", Ty::Matrix(..)) => format!("({operand} * -1.0)"),
            ("-", Ty::Components(Base::Uint, _)) => format!("(0u - {operand})"),
            _ => format!("({sign}{operand})"),
        }
    }

    pub(super) fn binary(&mut self, sign: &str, operands: [Operand; 2], ty: &Ty) -> String {
        let [(left, left_ty), (right, right_ty)] = operands;
        match (sign, ty) {
            ("==", _) if *left_ty != BOOL && left_ty.cells() > 1 => self.equal(left, right, left_ty),
            ("!=", _) if *left_ty != BOOL && left_ty.cells() > 1 => format!("(!{})", self.equal(left, right, left_ty)),
            ("^^", _) => format!("({left} != {right})"),
            ("%", Ty::Components(Base::Float, size)) => format!("library_mod{size}({left}, {right})"),
            ("/", Ty::Matrix(..)) => self.by_columns(sign, operands, ty),
            ("+" | "-", Ty::Matrix(..)) if left_ty != right_ty => self.by_columns(sign, operands, ty),
            _ => format!("({left} {sign} {right})"),
        }
    }

    fn equal(&mut self, left: &str, right: &str, ty: &Ty) -> String {
        match ty {
            Ty::Components(_, 1) => return format!("({left} == {right})"),
            Ty::Components(..) => return format!("all({left} == {right})"),
            _ => {}
        }
        let [left, right] = [left, right].map(|side| parts_of(&self.kept(side.into()), ty));
        let result = self.variable("true");
        for ((left, ty), (right, _)) in left.iter().zip(&right) {
            let equal = self.equal(left, right, ty);
            self.line(format_args!("{result} &= {equal};"));
        }
        result
    }

    /// An operator on each column of a matrix, and the other's or a number.
    pub(super) fn by_columns(&mut self, sign: &str, operands: [Operand; 2], ty: &Ty) -> String {
        let sides = operands.map(|(text, ty)| (self.kept(text.into()), ty));
        let column = |column: usize| {
            let [left, right] = sides
                .each_ref()
                .map(|(text, ty)| if **ty == FLOAT { text.clone() } else { format!("{text}[{column}]") });
            format!("{left} {sign} {right}")
        };
        format!("{}({})", self.ty(ty), Vec::from_iter((0..ty.parts().len()).map(column)).join(", "))
    }
}
