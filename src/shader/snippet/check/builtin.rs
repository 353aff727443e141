//! The functions that every snippet may call, and the types that they take and give.

use std::ops::Range;

use super::Checker;
use super::value::{Value, common_base, common_components, listed};
use crate::shader::snippet::error::Outcome;
use crate::shader::snippet::ty::{BOOL, Base, FLOAT, Ty, UINT, floats};
use crate::shader::snippet::{habits, marks};

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Floats in, as many components out.
    Componentwise,
    /// The same, but integers stay integers.
    AnyBase,
    /// Componentwise, by a function of the WGSL library for each size.
    Mended,
    /// Vectors in, a vector out.
    Direction,
    /// Floats in, one number out.
    Measure,
    Comparison,
    Logic,
    Matrix,
    /// The bits of one base as another.
    Bits(Base, Base),
    /// One to three components in, one number out.
    Field,
    /// Floats of these sizes in, a vec3 out.
    Fixed(&'static [usize]),
    /// A number in, true or false out.
    Test,
    /// Reaches into the scene; checked in `call`.
    Scene,
}

/// Names between spaces; the ways to call them, between `|`; their rule.
const FUNCTIONS: &[(&str, &str, Rule)] = &[
    (
        "sin cos tan asin acos sinh cosh tanh asinh acosh atanh radians degrees exp exp2 log log2 sqrt inversesqrt \
         floor ceil round roundEven trunc fract",
        "x",
        Rule::Componentwise,
    ),
    ("atan", "y, x|x", Rule::Componentwise),
    ("mod", "x, y", Rule::Mended),
    ("step", "edge, x", Rule::Componentwise),
    ("mix", "a, b, fraction", Rule::Componentwise),
    ("fma", "a, b, c", Rule::Componentwise),
    ("abs sign", "x", Rule::AnyBase),
    ("min max", "a, b", Rule::AnyBase),
    ("clamp", "x, low, high", Rule::AnyBase),
    ("pow", "x, exponent", Rule::Mended),
    ("smoothstep", "low, high, x", Rule::Mended),
    ("normalize", "v", Rule::Direction),
    ("reflect", "v, normal", Rule::Direction),
    ("refract", "v, normal, ratio", Rule::Direction),
    ("faceforward", "normal, v, reference", Rule::Direction),
    ("length", "v", Rule::Measure),
    ("distance dot", "a, b", Rule::Measure),
    ("lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual", "a, b", Rule::Comparison),
    ("any all not", "flags", Rule::Logic),
    ("transpose inverse determinant", "matrix", Rule::Matrix),
    ("floatBitsToInt", "x", Rule::Bits(Base::Float, Base::Int)),
    ("floatBitsToUint", "x", Rule::Bits(Base::Float, Base::Uint)),
    ("intBitsToFloat", "bits", Rule::Bits(Base::Int, Base::Float)),
    ("uintBitsToFloat", "bits", Rule::Bits(Base::Uint, Base::Float)),
    ("isnan isinf", "x", Rule::Test),
    ("cross", "a, b", Rule::Fixed(&[3, 3])),
    ("rand", "|x", Rule::Field),
    ("noise", "x", Rule::Field),
    ("curl", "v", Rule::Fixed(&[3])),
    ("hsv", "h, s, v", Rule::Fixed(&[1, 1, 1])),
    ("other", "id", Rule::Scene),
    ("node_position", "\"node\"", Rule::Scene),
    ("sample", "\"image\", uv", Rule::Scene),
];

/// About how many operations a noise or a read of a picture is, and a curl.
pub const NOISE_WEIGHT: usize = 100;
const CURL_WEIGHT: usize = 400;

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    FUNCTIONS.iter().flat_map(|(names, ..)| names.split(' '))
}

/// A function's lists of parameters, and its rule.
pub fn find(name: &str) -> Option<(Vec<&'static str>, Rule)> {
    let (_, ways, rule) = FUNCTIONS.iter().find(|(names, ..)| habits::is_among(name, names))?;
    Some((ways.split('|').collect(), *rule))
}

impl Checker<'_> {
    /// The count of arguments is known to be right.
    pub(super) fn builtin(&mut self, name: &str, rule: Rule, given: Vec<Value>, at: &Range<usize>) -> Outcome<Value> {
        if given.is_empty() {
            self.needs.is_random = true;
            let function = self.outer_function("steady_random", &[UINT], &FLOAT);
            return Ok(Value::new(format!("{function}({})", marks::SITE), FLOAT, at));
        }
        let (parameters, result) = signature(name, rule, &given)?;
        let arguments: Vec<Value> =
            given.into_iter().zip(&parameters).map(|(value, ty)| value.fit(ty)).collect::<Outcome<_>>()?;
        let components = parameters[0].cells();
        let outer = match rule {
            Rule::Mended => Some(format!("library_{name}{components}")),
            Rule::Test => Some(format!("library_{name}")),
            Rule::Field => Some(format!("{name}{components}")),
            Rule::Fixed(_) if name != "cross" => Some(name.into()),
            _ => None,
        };
        let weight = match name {
            "noise" => NOISE_WEIGHT,
            "curl" => CURL_WEIGHT,
            _ => 10 * usize::from(outer.is_some()),
        };
        self.spend(weight, at)?;
        let function = outer.map_or_else(|| name.into(), |outer| self.outer_function(&outer, &parameters, &result));
        Ok(Value::new(format!("{function}({})", listed(&arguments)), result, at))
    }
}

/// The types that the arguments must be fitted to, and the result's.
fn signature(name: &str, rule: Rule, given: &[Value]) -> Outcome<(Vec<Ty>, Ty)> {
    let first = &given[0];
    let all = |ty: Ty| vec![ty; given.len()];
    let vector_components = |values| match common_components(values)? {
        1 => Err(first.refuse("a vector").hint(habits::VECTOR)),
        components => Ok(components),
    };
    Ok(match rule {
        Rule::Componentwise
            if name == "mix" && given[2].ty.components().is_some_and(|(base, _)| base == Base::Bool) =>
        {
            let ty = floats(common_components(&given[..2])?);
            (vec![ty.clone(), ty.clone(), Ty::Components(Base::Bool, ty.cells())], ty)
        }
        Rule::Componentwise | Rule::Mended | Rule::AnyBase => {
            let base = if rule == Rule::AnyBase { common_base(given) } else { Base::Float };
            let ty = Ty::Components(
                if name == "sign" && base == Base::Uint { Base::Float } else { base },
                common_components(given)?,
            );
            (all(ty.clone()), ty)
        }
        Rule::Direction if name == "refract" => {
            let ty = floats(vector_components(&given[..2])?);
            (vec![ty.clone(), ty.clone(), FLOAT], ty)
        }
        Rule::Direction => (all(floats(vector_components(given)?)), floats(vector_components(given)?)),
        Rule::Measure if name == "dot" => (all(floats(vector_components(given)?)), FLOAT),
        Rule::Measure => (all(floats(common_components(given)?)), FLOAT),
        Rule::Comparison => {
            let components = vector_components(given)?;
            (all(Ty::Components(common_base(given), components)), Ty::Components(Base::Bool, components))
        }
        Rule::Logic => match first.ty {
            Ty::Components(Base::Bool, 2..) => {
                (all(first.ty.clone()), if name == "not" { first.ty.clone() } else { BOOL })
            }
            _ => return Err(first.refuse("a bvec").hint("make one with `lessThan(a, b)`; turn a condition with `!`")),
        },
        Rule::Matrix => match (name, &first.ty) {
            ("transpose", Ty::Matrix(columns, rows)) => (all(first.ty.clone()), Ty::Matrix(*rows, *columns)),
            (_, Ty::Matrix(columns, rows)) if columns == rows => {
                (all(first.ty.clone()), if name == "inverse" { first.ty.clone() } else { FLOAT })
            }
            _ => return Err(first.refuse("a square matrix").hint("make one with `mat2(…)` or `mat3(…)`")),
        },
        Rule::Bits(from, to) => {
            (all(Ty::Components(from, common_components(given)?)), Ty::Components(to, common_components(given)?))
        }
        Rule::Field => (all(floats(common_components(given)?.min(3))), FLOAT),
        Rule::Fixed(sizes) => (sizes.iter().copied().map(floats).collect(), floats(3)),
        Rule::Test | Rule::Scene => (all(FLOAT), BOOL),
    })
}
