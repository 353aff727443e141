//! Prints calls of the built-in functions.

use super::Printer;
use super::expression::parts_of;
use crate::tree::{Base, Expr, Ty};

/// GLSL's name, then WGSL's.
const RENAMED: [(&str, &str); 20] = [
    ("inversesqrt", "inverseSqrt"),
    ("roundEven", "round"),
    ("faceforward", "faceForward"),
    ("dFdx", "dpdx"),
    // Pixels count downward in WGSL.
    ("dFdy", "-dpdy"),
    ("not", "!"),
    ("bitfieldReverse", "reverseBits"),
    ("bitCount", "countOneBits"),
    ("findLSB", "firstTrailingBit"),
    ("findMSB", "firstLeadingBit"),
    ("packSnorm2x16", "pack2x16snorm"),
    ("packUnorm2x16", "pack2x16unorm"),
    ("packHalf2x16", "library_pack_half"),
    ("packSnorm4x8", "pack4x8snorm"),
    ("packUnorm4x8", "pack4x8unorm"),
    ("unpackSnorm2x16", "unpack2x16snorm"),
    ("unpackUnorm2x16", "unpack2x16unorm"),
    ("unpackHalf2x16", "library_unpack_half"),
    ("unpackSnorm4x8", "unpack4x8snorm"),
    ("unpackUnorm4x8", "unpack4x8unorm"),
];
const COMPARISONS: [(&str, &str); 6] = [
    ("lessThan", "<"),
    ("lessThanEqual", "<="),
    ("greaterThan", ">"),
    ("greaterThanEqual", ">="),
    ("equal", "=="),
    ("notEqual", "!="),
];

fn find(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == name).map(|(_, found)| *found)
}

impl Printer<'_> {
    pub(super) fn builtin(&mut self, name: &str, expr: &Expr) -> String {
        if let Some(text) = self.periodic(name, expr) {
            return text;
        }
        let arguments = if expr.parts.is_empty() { Vec::new() } else { self.running_operands(expr) };
        let call = self.builtin_of(name, expr, arguments);
        match (&expr.ty, expr.has_effects) {
            (Ty::Void, _) => {
                self.line(format_args!("{call};"));
                String::new()
            }
            (_, true) => self.kept(call),
            (_, false) => call,
        }
    }

    pub(super) fn builtin_of(&mut self, name: &str, expr: &Expr, mut arguments: Vec<String>) -> String {
        let (ty, result) = (&expr.ty, self.ty(&expr.ty));
        let first = expr.parts.first().map_or(&Ty::Void, |part| &part.ty);
        let listed = arguments.join(", ");
        match (name, &mut arguments[..]) {
            ("pow" | "mod" | "smoothstep", _) => format!("library_{name}{}({listed})", first.cells()),
            ("rand" | "noise", _) => format!("{name}{}({listed})", first.cells()),
            ("atan", [_, _]) => format!("atan2({listed})"),
            ("mix", _) if expr.parts[2].ty.base() == Base::Bool => format!("select({listed})"),
            // WGSL refuses constant limits that are the wrong way round.
            ("clamp", [x, low, high]) if ty.base() != Base::Float => format!("min(max({x}, {low}), {high})"),
            ("floatBitsToInt" | "floatBitsToUint" | "intBitsToFloat" | "uintBitsToFloat", _) => {
                format!("bitcast<{result}>({listed})")
            }
            ("isnan" | "isinf", _) if first.cells() == 1 => format!("library_{name}({listed})"),
            ("isnan" | "isinf", _) => {
                let each =
                    parts_of(&self.kept(listed), first).into_iter().map(|(part, _)| format!("library_{name}({part})"));
                format!("{result}({})", Vec::from_iter(each).join(", "))
            }
            ("matrixCompMult", [left, right]) => self.by_columns("*", [(left, ty), (right, ty)], ty),
            ("outerProduct", [left, right]) => {
                let [left, right] = [left, right].map(|side| self.kept(side.clone()));
                let columns =
                    parts_of(&right, &expr.parts[1].ty).into_iter().map(|(factor, _)| format!("{left} * {factor}"));
                format!("{result}({})", Vec::from_iter(columns).join(", "))
            }
            ("other", _) => {
                self.uses.other = true;
                let other = self.kept(format!("other_particle({listed})"));
                format!("{result}({other}.position, {other}.velocity, {other}.alive)")
            }
            _ => match (find(&COMPARISONS, name), find(&RENAMED, name)) {
                (Some(sign), _) => format!("({})", arguments.join(&format!(" {sign} "))),
                // The bit functions give their argument's type in WGSL.
                (_, Some(renamed)) if ty.base() == Base::Int => format!("{result}({renamed}({listed}))"),
                (_, Some(renamed)) => format!("({renamed}({listed}))"),
                (None, None) => format!("{name}({listed})"),
            },
        }
    }
}
